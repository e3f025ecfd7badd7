//! Changes to the keychain alone, for a person who repairs it from a terminal.

use std::path::{Path, PathBuf};

use super::binding::{self, StoredSecret};
use crate::bruno::store::{Collection, SecretKey, Store};
use crate::{Location, Result};

impl Store {
    /// Deletes a value and changes no file. It says whether there was one.
    pub(crate) fn forget_secret(&self, owner: &Collection, environment: &str, name: &str) -> Result<bool> {
        let _session = self.writer.begin(std::slice::from_ref(&owner.location))?;
        let key = owner.secret(environment, name);
        let was_there = self.have_entries(&[key.account()])?.contains(&true);
        self.put_secret(&key, None)?;
        Ok(was_there)
    }

    /// Brings values to those of `keys` that have none, from where they were stored under an earlier
    /// `folder` or `environment`, and returns those keys. A value also stays at its origin if that
    /// still declares the secret, as after a copy.
    pub(crate) fn adopt_secrets(
        &self,
        owner: &Collection,
        keys: Vec<SecretKey>,
        folder: Option<&Path>,
        environment: Option<&str>,
    ) -> Result<Vec<SecretKey>> {
        let _session = self.writer.begin(std::slice::from_ref(&owner.location))?;
        let folder = match folder {
            Some(folder) => self.former_folder(folder, owner)?,
            None => owner.location.absolute(),
        };
        let is_there = self.ports.storage.canonicalize(&folder).is_ok_and(|real| real == folder);
        let former = Collection { location: Location::trusted(folder), ..owner.clone() };
        let in_use = if is_there { self.reader(&former).declared_secrets()? } else { Vec::new() };
        let sources: Vec<_> = keys
            .iter()
            .map(|key| former.secret(environment.unwrap_or(&key.environment), &key.name))
            .collect();

        let mut adopted = Vec::new();
        let values = self.own_secrets(&sources)?.into_iter().zip(self.own_secrets(&keys)?);
        for ((source, key), values) in sources.iter().zip(keys).zip(values) {
            let (Some(value), own) = values else { continue };
            // The same value at both places is a move that was cut short.
            if own.is_none_or(|own| own == value) && *source != key {
                self.put_secret(&key, Some(&value))?;
                if !in_use.contains(source) {
                    self.put_secret(source, None)?;
                }
                adopted.push(key);
            }
        }
        Ok(adopted)
    }

    fn put_secret(&self, key: &SecretKey, secret: Option<&StoredSecret>) -> Result<()> {
        for (account, entry) in binding::writes(key, secret) {
            self.put_entry(&account, entry.as_ref())?;
        }
        Ok(())
    }

    /// The canonical form that `folder` had. If a link to the new place was left there, it is not followed.
    fn former_folder(&self, folder: &Path, owner: &Collection) -> Result<PathBuf> {
        let storage = &self.ports.storage;
        Ok(match (storage.canonicalize(folder)?, folder.parent().zip(folder.file_name())) {
            (real, Some((parent, name))) if real == owner.location.absolute() => {
                let beside = storage.canonicalize(parent)?.join(name);
                if beside == real { folder.components().collect() } else { beside }
            }
            (real, _) => real,
        })
    }
}
