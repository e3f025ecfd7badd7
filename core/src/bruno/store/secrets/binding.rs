//! The hosts that a secret is bound to. They are in a keychain entry beside its value, where no edit of a
//! file can change them.

use super::{SecretKey, accounts};
use crate::bruno::model::Hosts;
use crate::bruno::store::Store;
use crate::ports::secrets::Secret;
use crate::{Code, Error, Result};

/// A secret's value with its binding. Whatever moves the one moves the other.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct StoredSecret {
    pub(crate) value: Secret,
    pub(crate) binding: StoredBinding,
}

/// The text of a binding's entry, if there is one. It is a JSON list of hosts.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct StoredBinding(Option<Secret>);

/// What to do with a secret's binding.
#[derive(Clone, Debug)]
pub(crate) enum Rebind {
    /// Bind it to these hosts, unless that lets it go to one that it could not before.
    Narrow(Hosts),
    /// The user's own word: these hosts, or with `None` any.
    Replace(Option<Hosts>),
}

impl StoredBinding {
    /// Where the secret may go; `None` is anywhere.
    pub(crate) fn hosts(&self, key: &SecretKey) -> Result<Option<Hosts>> {
        let Some(binding) = &self.0 else { return Ok(None) };
        let listed: Vec<String> = serde_json::from_str(binding.expose()).unwrap_or_default();
        let hosts = Hosts::parse(&listed).map_err(|_| {
            Error::new(
                Code::ParseError,
                format!("The keychain entry with the hosts of the secret {:?} is damaged.", key.name),
                format!("Ask the user to run this with --host or --any-host: {}", key.set_command()),
            )
        })?;
        Ok(Some(hosts))
    }

    pub(super) fn rebind(&mut self, key: &SecretKey, change: &Rebind) -> Result<()> {
        let hosts = match change {
            Rebind::Replace(hosts) => hosts.as_ref(),
            Rebind::Narrow(hosts) => {
                if let Some(bound) = self.hosts(key)?
                    && let Some(further) = hosts.iter().find(|host| !bound.include(host))
                {
                    return Err(Error::new(
                        Code::Refused,
                        format!(
                            "The secret {:?} is bound to {bound}, which does not include {further}.",
                            key.name
                        ),
                        format!(
                            "A tool can only narrow a binding. To widen it, the user runs this with --host: {}",
                            key.set_command()
                        ),
                    ));
                }
                Some(hosts)
            }
        };
        self.0 = hosts.map(|hosts| Secret::new(serde_json::json!(hosts.to_vec()).to_string()));
        Ok(())
    }
}

impl Store {
    /// Like [`Store::secret_values`], with the binding from where each value is.
    pub(crate) fn stored_secrets(&self, keys: &[SecretKey]) -> Result<Vec<Option<StoredSecret>>> {
        self.here_or_in_main(keys, Self::own_secrets)
    }

    /// The binding of each secret that has a value. No value is read.
    pub(crate) fn stored_bindings(&self, keys: &[SecretKey]) -> Result<Vec<Option<StoredBinding>>> {
        self.here_or_in_main(keys, |store, keys| {
            let have_values = store.have_entries(&accounts(keys, SecretKey::account))?;
            let bindings = store.entries(&accounts(keys, SecretKey::binding_account))?;
            let of_value = |(has_value, binding)| if has_value { Some(StoredBinding(binding)) } else { None };
            Ok(have_values.into_iter().zip(bindings).map(of_value).collect())
        })
    }

    /// What is stored under exactly these keys.
    ///
    /// A writer stores a binding before its value and deletes it after. So it is looked for before the value
    /// is read too, and a move in another process cannot make a bound secret look free.
    pub(super) fn own_secrets(&self, keys: &[SecretKey]) -> Result<Vec<Option<StoredSecret>>> {
        let were_bound = self.have_entries(&accounts(keys, SecretKey::binding_account))?;
        let pairs: Vec<String> = keys.iter().flat_map(|key| [key.account(), key.binding_account()]).collect();
        let entries = self.entries(&pairs)?;
        let stored = |([value, binding], was_bound): (&[Option<Secret>; 2], bool)| match binding {
            None if was_bound => None,
            _ => Some(StoredSecret { value: value.clone()?, binding: StoredBinding(binding.clone()) }),
        };
        Ok(entries.as_chunks().0.iter().zip(were_bound).map(stored).collect())
    }
}

/// The writes, in order, that give `key` this value and binding; `None` deletes. Wherever they stop, the
/// value is not there without its binding.
pub(super) fn writes(key: &SecretKey, secret: Option<&StoredSecret>) -> [(String, Option<Secret>); 2] {
    let value = (key.account(), secret.map(|secret| secret.value.clone()));
    match secret.and_then(|secret| secret.binding.0.clone()) {
        Some(binding) => [(key.binding_account(), Some(binding)), value],
        None => [value, (key.binding_account(), None)],
    }
}
