//! Changing the keychain together with files: copy first, write the files, delete last.

use serde_json::Value;

use super::{Owner, SecretKey};
use crate::bruno::Bruno;
use crate::ports::secrets::{Secret, SecretStore};
use crate::write::Session;
use crate::{Location, Result};

const DESKTOP_WARNING: &str = "Bruno Desktop keeps its own secret values by collection path, environment and \
    name. They do not follow this change, so any that were entered there must be entered again.";

/// What must happen in the keychain when some files change.
#[derive(Debug)]
pub(in crate::bruno) enum SecretChange {
    /// The value follows a secret to its new name or place.
    Move { from: SecretKey, to: SecretKey },
    /// The value goes for good.
    Delete(SecretKey),
    /// The secret gets this value.
    Set(SecretKey, Secret),
}

impl Bruno {
    /// What must happen to all of an owner's secrets when its folder moves to the canonical
    /// `destination`, or is deleted if there is none. Ask while holding its lock.
    pub(in crate::bruno) fn secrets_leaving(
        &self,
        owner: &Owner,
        destination: Option<&Location>,
    ) -> Result<Vec<SecretChange>> {
        let change = |from: SecretKey| match destination {
            Some(folder) => SecretChange::Move { to: from.in_folder(folder.absolute()), from },
            None => SecretChange::Delete(from),
        };
        Ok(self.declared_secrets(owner)?.into_iter().map(change).collect())
    }

    /// Makes `changes` around `write`, which changes the files under `_lock` and returns the tool's
    /// reply; warnings are added to that. `write` is told whether to make a dry run, and makes one
    /// first, so that a call that would be refused does not touch the keychain.
    ///
    /// New entries are stored before the files change and old ones removed afterwards, so that
    /// whichever files a failure or a crash leaves, their values are there. With no changes, no
    /// keychain is needed.
    pub(in crate::bruno) fn with_secrets(
        &self,
        _lock: &Session<'_>,
        dry_run: bool,
        changes: &[SecretChange],
        mut write: impl FnMut(bool) -> Result<Value>,
    ) -> Result<Value> {
        if changes.is_empty() {
            return write(dry_run);
        }
        let rehearsal = write(true)?;
        let Work { stores, removals, moves } = self.work_for(changes)?;
        let mut reply =
            if dry_run { rehearsal } else { store_then(&*self.secrets, &stores, || write(false))? };
        if moves {
            warn(&mut reply, DESKTOP_WARNING.to_owned());
        }
        if !dry_run && let Err(error) = removals.iter().try_for_each(|account| self.secrets.delete(account)) {
            warn(&mut reply, format!("The change was made, but old values remain in the keychain. {error}."));
        }
        Ok(reply)
    }

    fn work_for(&self, changes: &[SecretChange]) -> Result<Work> {
        let (mut sources, mut destinations, mut values, mut removals) = (vec![], vec![], vec![], vec![]);
        for change in changes {
            match change {
                SecretChange::Move { from, to } if from == to => {}
                SecretChange::Move { from, to } => {
                    sources.push(from.clone());
                    destinations.push(to.clone());
                }
                SecretChange::Delete(key) => removals.push(key.clone()),
                SecretChange::Set(key, value) => values.push((key.clone(), value.clone())),
            }
        }
        let moves = !sources.is_empty();
        let moved = destinations.into_iter().zip(self.secret_values(&sources)?);
        values.extend(moved.filter_map(|(key, value)| Some((key, value?))));
        let (keys, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let stores = keys.iter().zip(values).zip(self.own_values(&keys)?);
        let stores = stores.map(|((key, value), previous)| Store { account: key.account(), value, previous });

        // Reading these first also shows that the keychain is there, before any file changes.
        removals.extend(sources);
        removals.retain(|key| !keys.contains(key));
        let stored = removals.iter().zip(self.own_values(&removals)?).filter(|(_, value)| value.is_some());
        Ok(Work { stores: stores.collect(), removals: stored.map(|(key, _)| key.account()).collect(), moves })
    }
}

/// Stores all of `stores` and then writes the files. If either fails, the keychain is put back.
fn store_then(
    keychain: &dyn SecretStore,
    stores: &[Store],
    write: impl FnOnce() -> Result<Value>,
) -> Result<Value> {
    let mut stored = Vec::new();
    let outcome = stores
        .iter()
        .try_for_each(|store| keychain.set(&store.account, &store.value).map(|()| stored.push(store)));
    outcome.map_err(Into::into).and_then(|()| write()).inspect_err(|_| {
        // If this fails too, a spare copy remains, and the first failure is the one to report.
        let _ = stored.iter().rev().try_for_each(|store| match &store.previous {
            Some(previous) => keychain.set(&store.account, previous),
            None => keychain.delete(&store.account),
        });
    })
}

struct Work {
    stores: Vec<Store>,
    removals: Vec<String>,
    moves: bool,
}

struct Store {
    account: String,
    value: Secret,
    previous: Option<Secret>,
}

fn warn(reply: &mut Value, warning: String) {
    let warnings =
        reply.as_object_mut().map(|reply| reply.entry("warnings").or_insert(Value::Array(Vec::new())));
    if let Some(Value::Array(warnings)) = warnings {
        warnings.push(warning.into());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::sync::Mutex;

    use super::*;
    use crate::Code;
    use crate::ports::secrets::SecretError;

    /// A keychain that takes short values only, as the one of Windows does.
    struct Small(Mutex<BTreeMap<String, Secret>>);

    impl SecretStore for Small {
        fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError> {
            Ok(accounts.iter().map(|account| self.0.lock().unwrap().get(account).cloned()).collect())
        }

        fn set(&self, account: &str, value: &Secret) -> Result<(), SecretError> {
            if value.expose().len() > 3 {
                return Err(SecretError::TooLong { limit: 3 });
            }
            self.0.lock().unwrap().insert(account.into(), value.clone());
            Ok(())
        }

        fn delete(&self, account: &str) -> Result<(), SecretError> {
            self.0.lock().unwrap().remove(account);
            Ok(())
        }

        fn check(&self) -> Result<(), SecretError> {
            Ok(())
        }
    }

    #[test]
    fn a_store_that_fails_half_way_is_put_back_and_no_file_is_written() {
        let secret = |text: &str| Secret::new(text.into());
        let before = BTreeMap::from([("a".to_owned(), secret("old"))]);
        let keychain = Small(Mutex::new(before.clone()));
        let stores = [("a", "new"), ("b", "new"), ("c", "too long")].map(|(account, value)| Store {
            account: account.into(),
            value: secret(value),
            previous: before.get(account).cloned(),
        });
        let error = store_then(&keychain, &stores, || panic!("files were written")).unwrap_err();
        assert_eq!(error.code(), Code::LimitExceeded);
        assert_eq!(keychain.0.into_inner().unwrap(), before);
    }
}
