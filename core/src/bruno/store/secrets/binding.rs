//! The hosts that a secret is bound to. They are in a keychain entry beside its value, where no edit of a
//! file can change them.

use super::SecretKey;
use crate::bruno::model::Hosts;
use crate::bruno::store::Store;
use crate::ports::secrets::Secret;
use crate::{Code, Error, Result};

/// A secret's value with its binding. Whatever moves the one moves the other.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct StoredSecret {
    pub(crate) value: Secret,
    /// The text of its entry, which is a JSON list of hosts.
    pub(super) binding: Option<Secret>,
}

/// What to do with a secret's binding.
#[derive(Clone, Debug)]
pub(crate) enum Rebind {
    /// Bind it to these hosts, unless that lets it go to one that it could not before.
    Narrow(Hosts),
    /// The user's own word: these hosts, or with `None` any.
    Replace(Option<Hosts>),
}

impl StoredSecret {
    /// Where the secret may go; `None` is anywhere.
    pub(crate) fn hosts(&self, key: &SecretKey) -> Result<Option<Hosts>> {
        let Some(binding) = &self.binding else { return Ok(None) };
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
        self.binding = hosts.map(|hosts| Secret::new(serde_json::json!(hosts.to_vec()).to_string()));
        Ok(())
    }
}

impl Store {
    /// Like [`Store::secret_values`], with the binding from where each value is.
    pub(crate) fn stored_secrets(&self, keys: &[SecretKey]) -> Result<Vec<Option<StoredSecret>>> {
        self.here_or_in_main(keys, Self::own_secrets)
    }

    /// What is stored under exactly these keys.
    ///
    /// A writer stores a binding before its value and deletes it after. So it is read on both sides of the
    /// value, and a move in another process cannot make a bound secret look free.
    pub(super) fn own_secrets(&self, keys: &[SecretKey]) -> Result<Vec<Option<StoredSecret>>> {
        let mut accounts = Vec::new();
        for key in keys {
            accounts.extend([key.binding_account(), key.account(), key.binding_account()]);
        }
        let entries = self.entries(&accounts)?;
        let stored = |[before, value, after]: &[Option<Secret>; 3]| {
            Some(StoredSecret { value: value.clone()?, binding: after.clone().or(before.clone()) })
        };
        Ok(entries.as_chunks().0.iter().map(stored).collect())
    }
}

/// The writes, in order, that give `key` this value and binding; `None` deletes. Wherever they stop, the
/// value is not there without its binding.
pub(super) fn writes(key: &SecretKey, secret: Option<&StoredSecret>) -> [(String, Option<Secret>); 2] {
    let value = (key.account(), secret.map(|secret| secret.value.clone()));
    match secret.and_then(|secret| secret.binding.clone()) {
        Some(binding) => [(key.binding_account(), Some(binding)), value],
        None => [value, (key.binding_account(), None)],
    }
}
