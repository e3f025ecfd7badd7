//! Changing the keychain together with files: store first, write the files, delete last.

use std::collections::BTreeMap;

use super::binding::{self, Rebind, StoredSecret};
use crate::Result;
use crate::bruno::store::{Editor, SecretKey, Store};
use crate::ports::secrets::Secret;

const DESKTOP_WARNING: &str = "Bruno Desktop keeps its own secret values by collection path, environment and \
    name. They do not follow this change, so any that were entered there must be entered again.";

/// A step of a plan that concerns the keychain.
#[derive(Debug)]
pub(in crate::bruno::store) enum SecretChange {
    Set(SecretKey, Secret, Option<Rebind>),
    Move { from: SecretKey, to: SecretKey },
    Copy { from: SecretKey, to: SecretKey },
    Delete(SecretKey),
}

impl Editor<'_> {
    /// Plans to give a secret this value. Without `rebind` it keeps its binding.
    pub(crate) fn set_secret(&mut self, key: SecretKey, value: Secret, rebind: Option<Rebind>) {
        self.secret_changes.push(SecretChange::Set(key, value, rebind));
    }

    /// Plans that a value and its binding follow their secret to a new name or place.
    pub(crate) fn move_secret(&mut self, from: SecretKey, to: SecretKey) {
        if from != to {
            self.secret_changes.push(SecretChange::Move { from, to });
        }
    }

    /// Plans that another secret gets the value and binding that `from` had before the plan.
    pub(crate) fn copy_secret(&mut self, from: SecretKey, to: SecretKey) {
        self.secret_changes.push(SecretChange::Copy { from, to });
    }

    /// Whether the secret `copy` has a value that `original` has not, once the plan so far is carried out.
    pub(in crate::bruno::store) fn has_own_value(
        &self,
        copy: &SecretKey,
        original: &SecretKey,
    ) -> Result<bool> {
        let planned = final_secrets(self.store, &self.secret_changes)?;
        let value_of = |key: &SecretKey| match planned.iter().find(|(own, _)| own == key) {
            Some((_, secret)) => Ok(secret.as_ref().map(|secret| secret.value.clone())),
            None => self.store.secret_values(std::slice::from_ref(key)).map(|mut all| all.pop().flatten()),
        };
        let value = value_of(copy)?;
        Ok(value.is_some() && value != value_of(original)?)
    }

    /// Plans to delete a value for good.
    pub(crate) fn delete_secret(&mut self, key: SecretKey) {
        self.secret_changes.push(SecretChange::Delete(key));
    }
}

/// The keychain's side of one commit.
pub(in crate::bruno::store) struct KeychainWrite<'a> {
    store: &'a Store,
    dry_run: bool,
    /// The accounts that were written, each with the entry that it had.
    stored: Vec<(String, Option<Secret>)>,
    /// The accounts whose values go once the files are written.
    to_remove: Vec<String>,
    has_moves: bool,
}

impl<'a> KeychainWrite<'a> {
    pub(in crate::bruno::store) fn new(store: &'a Store, dry_run: bool) -> Self {
        Self { store, dry_run, stored: Vec::new(), to_remove: Vec::new(), has_moves: false }
    }

    /// Stores the values that the changes end with. A dry run only reads, which shows that the keychain is there.
    pub(in crate::bruno::store) fn store_new_values(&mut self, changes: &[SecretChange]) -> Result<()> {
        self.has_moves = changes.iter().any(|change| matches!(change, SecretChange::Move { .. }));
        self.to_remove.clear();
        let (mut gone, mut writes) = (Vec::new(), Vec::new());
        for (key, secret) in final_secrets(self.store, changes)? {
            match &secret {
                Some(secret) => writes.extend(binding::writes(&key, Some(secret))),
                None => gone.extend(binding::writes(&key, None).map(|(account, _)| account)),
            }
        }
        let are_there = self.store.have_entries(&gone)?;
        if self.dry_run {
            return Ok(());
        }
        self.to_remove
            .extend(gone.into_iter().zip(are_there).filter(|(_, is_there)| *is_there).map(|it| it.0));
        let accounts: Vec<String> = writes.iter().map(|(account, _)| account.clone()).collect();
        for ((account, entry), previous) in writes.into_iter().zip(self.store.entries(&accounts)?) {
            if entry != previous {
                self.store.put_entry(&account, entry.as_ref())?;
                self.stored.push((account, previous));
            }
        }
        Ok(())
    }

    /// Puts back what was stored. If that fails too, a spare copy remains, and the first failure is
    /// the one to report.
    pub(in crate::bruno::store) fn roll_back(&mut self) {
        let mut newest_first = self.stored.drain(..).rev();
        let _: Result<(), _> = newest_first
            .try_for_each(|(account, previous)| self.store.put_entry(&account, previous.as_ref()));
    }

    /// Ends a commit whose files are written, and returns its warnings.
    pub(in crate::bruno::store) fn remove_old_values(self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.has_moves {
            warnings.push(DESKTOP_WARNING.to_owned());
        }
        if let Err(error) = self.to_remove.iter().try_for_each(|account| self.store.secrets.delete(account)) {
            warnings.push(format!("The change was made, but old values remain in the keychain. {error}."));
        }
        warnings
    }
}

/// Plays the changes in order, and gives each secret that they touch with what it ends with.
fn final_secrets(store: &Store, changes: &[SecretChange]) -> Result<Vec<(SecretKey, Option<StoredSecret>)>> {
    let (mut sources, mut replaced) = (Vec::new(), Vec::new());
    for change in changes {
        match change {
            SecretChange::Move { from, .. } | SecretChange::Copy { from, .. } => sources.push(from.clone()),
            SecretChange::Set(key, ..) => replaced.push(key.clone()),
            SecretChange::Delete(_) => {}
        }
    }
    let mut stored = store.stored_secrets(&sources)?.into_iter();
    let mut bindings = store.stored_bindings(&replaced)?.into_iter();
    let mut state: BTreeMap<String, (SecretKey, Option<StoredSecret>)> = BTreeMap::new();
    let mut assign = |key: &SecretKey, secret| state.insert(key.account(), (key.clone(), secret));
    for change in changes {
        match change {
            SecretChange::Set(key, value, rebind) => {
                let stored = bindings.next().flatten();
                let before = assign(key, None).map_or(stored, |(_, planned)| planned.map(|it| it.binding));
                let mut binding = before.unwrap_or_default();
                if let Some(rebind) = rebind {
                    binding.rebind(key, rebind)?;
                }
                assign(key, Some(StoredSecret { value: value.clone(), binding }));
            }
            SecretChange::Delete(key) => drop(assign(key, None)),
            SecretChange::Move { from, to } => {
                let stored = stored.next().flatten();
                // A secret without a value leaves one that waits at its destination alone.
                if let Some(secret) = assign(from, None).map_or(stored, |(_, planned)| planned) {
                    assign(to, Some(secret));
                }
            }
            SecretChange::Copy { to, .. } => {
                if let Some(secret) = stored.next().flatten() {
                    assign(to, Some(secret));
                }
            }
        }
    }
    Ok(state.into_values().collect())
}
