//! Changing the keychain together with files: store first, write the files, delete last.

use std::collections::BTreeMap;

use crate::Result;
use crate::bruno::store::{Editor, SecretKey, Store};
use crate::ports::secrets::Secret;

const DESKTOP_WARNING: &str = "Bruno Desktop keeps its own secret values by collection path, environment and \
    name. They do not follow this change, so any that were entered there must be entered again.";

/// A step of a plan that concerns the keychain.
#[derive(Debug)]
pub(in crate::bruno::store) enum SecretChange {
    Set(SecretKey, Secret),
    Move { from: SecretKey, to: SecretKey },
    Delete(SecretKey),
}

impl Editor<'_> {
    /// Plans to give a secret this value.
    pub(crate) fn set_secret(&mut self, key: SecretKey, value: Secret) {
        self.secret_changes.push(SecretChange::Set(key, value));
    }

    /// Plans that a value follows its secret to a new name or place.
    pub(crate) fn move_secret(&mut self, from: SecretKey, to: SecretKey) {
        if from != to {
            self.secret_changes.push(SecretChange::Move { from, to });
        }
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
    /// The accounts that were given a value, each with the one that it had.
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
        let (keys, values): (Vec<SecretKey>, Vec<Option<Secret>>) =
            self.final_values(changes)?.into_iter().unzip();
        self.to_remove.clear();
        for ((key, value), previous) in keys.iter().zip(values).zip(self.store.own_values(&keys)?) {
            match value {
                _ if self.dry_run => {}
                Some(value) => {
                    self.store.secrets.set(&key.account(), &value)?;
                    self.stored.push((key.account(), previous));
                }
                None if previous.is_some() => self.to_remove.push(key.account()),
                None => {}
            }
        }
        Ok(())
    }

    /// Puts back what was stored. If that fails too, a spare copy remains, and the first failure is
    /// the one to report.
    pub(in crate::bruno::store) fn roll_back(&mut self) {
        let keychain = &self.store.secrets;
        let _: Result<(), _> =
            self.stored.drain(..).rev().try_for_each(|(account, previous)| match previous {
                Some(previous) => keychain.set(&account, &previous),
                None => keychain.delete(&account),
            });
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

    /// Plays the changes in order, and gives each secret that they touch with the value that it ends with.
    fn final_values(&self, changes: &[SecretChange]) -> Result<Vec<(SecretKey, Option<Secret>)>> {
        let mut sources = Vec::new();
        for change in changes {
            if let SecretChange::Move { from, .. } = change {
                sources.push(from.clone());
            }
        }
        let mut stored = self.store.secret_values(&sources)?.into_iter();
        let mut state: BTreeMap<String, (SecretKey, Option<Secret>)> = BTreeMap::new();
        let mut assign = |key: &SecretKey, value| state.insert(key.account(), (key.clone(), value));
        for change in changes {
            match change {
                SecretChange::Set(key, value) => drop(assign(key, Some(value.clone()))),
                SecretChange::Delete(key) => drop(assign(key, None)),
                SecretChange::Move { from, to } => {
                    let stored = stored.next().flatten();
                    // A secret without a value leaves one that waits at its destination alone.
                    if let Some(value) = assign(from, None).map_or(stored, |(_, planned)| planned) {
                        assign(to, Some(value));
                    }
                }
            }
        }
        Ok(state.into_values().collect())
    }
}
