//! What only `bruno-mcp secret` does. A person at a shell names the folder, so no tool offers this.

use std::path::{Path, PathBuf};

use super::rows::secret_names;
use super::{Owner, Scope, SecretKey};
use crate::bruno::Bruno;
use crate::bruno::collection::stem;
use crate::{Location, Result};

/// A declared secret, and whether it has a value.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SecretState {
    /// The environment that declares it.
    pub environment: String,
    /// Its name.
    pub name: String,
    /// Whether the keychain has its value.
    pub present: bool,
}

/// What secrets were stored under before something was renamed from outside.
#[derive(Clone, Debug)]
pub struct SecretOrigin {
    /// The absolute folder that the collection or workspace had, if that changed.
    pub folder: Option<PathBuf>,
    /// The name that the environment had, if that changed.
    pub environment: Option<String>,
}

impl Bruno {
    /// The secrets of one environment or of all, and why any environment was left out.
    pub fn list_secrets(
        &self,
        scope: &Scope,
        environment: Option<&str>,
    ) -> Result<(Vec<SecretState>, Vec<String>)> {
        let (keys, unreadable) = self.readable_secrets(&scope.open(self)?, environment)?;
        let values = self.secret_values(&keys)?;
        Ok((
            keys.into_iter().zip(values).map(|(key, value)| state(key, value.is_some())).collect(),
            unreadable,
        ))
    }

    /// The revision of an environment that parses, and whether it declares the secret `name`.
    pub fn declares_secret(&self, scope: &Scope, environment: &str, name: &str) -> Result<(String, bool)> {
        let owner = scope.open(self)?;
        let file = self.reading(&owner.as_collection(), |editing| owner.find(editing, environment))?;
        Ok((file.revision().to_string(), secret_names(file.parse()?.model()).contains(&name)))
    }

    /// Deletes a value and changes no file. It says whether there was one.
    pub fn forget_secret(&self, scope: &Scope, environment: &str, name: &str) -> Result<bool> {
        let owner = scope.open(self)?;
        let _session = self.writer.begin(std::slice::from_ref(&owner.location))?;
        let key = owner.secret(environment, name);
        let was_there = self.own_values(std::slice::from_ref(&key))?.iter().any(Option::is_some);
        self.secrets.delete(&key.account())?;
        Ok(was_there)
    }

    /// Brings the values from `origin` to the secrets that have none, and names those. A value
    /// also stays at its origin if that still declares the secret, as after a copy.
    pub fn adopt_secrets(
        &self,
        scope: &Scope,
        environment: Option<&str>,
        origin: &SecretOrigin,
    ) -> Result<Vec<SecretState>> {
        let owner = scope.open(self)?;
        let _session = self.writer.begin(std::slice::from_ref(&owner.location))?;
        let (keys, _) = self.readable_secrets(&owner, environment)?;
        let folder = match &origin.folder {
            Some(folder) => self.former_folder(folder, &owner)?,
            None => owner.location.absolute(),
        };
        let former = |key: &SecretKey| {
            let mut former = key.in_folder(folder.clone());
            former.environment = origin.environment.clone().unwrap_or(former.environment);
            former
        };
        let sources: Vec<_> = keys.iter().map(former).collect();
        let is_there = self.ports.storage.canonicalize(&folder).is_ok_and(|real| real == folder);
        let old_owner = Owner { location: Location::trusted(folder), ..owner };
        let in_use = if is_there { self.declared_secrets(&old_owner)? } else { Vec::new() };

        let mut adopted = Vec::new();
        let values = self.own_values(&sources)?.into_iter().zip(self.own_values(&keys)?);
        for ((source, key), values) in sources.iter().zip(keys).zip(values) {
            let (Some(value), own) = values else { continue };
            // The same value at both places is a move that was cut short.
            if own.is_none_or(|own| own == value) && *source != key {
                self.secrets.set(&key.account(), &value)?;
                if !in_use.contains(source) {
                    self.secrets.delete(&source.account())?;
                }
                adopted.push(state(key, true));
            }
        }
        Ok(adopted)
    }

    /// The canonical form that `folder` had. If a link to the new place was left there, it is not followed.
    fn former_folder(&self, folder: &Path, owner: &Owner) -> Result<PathBuf> {
        let storage = &self.ports.storage;
        Ok(match (storage.canonicalize(folder)?, folder.parent().zip(folder.file_name())) {
            (real, Some((parent, name))) if real == owner.location.absolute() => {
                let beside = storage.canonicalize(parent)?.join(name);
                if beside == real { folder.components().collect() } else { beside }
            }
            (real, _) => real,
        })
    }

    fn readable_secrets(&self, owner: &Owner, only: Option<&str>) -> Result<(Vec<SecretKey>, Vec<String>)> {
        self.reading(&owner.as_collection(), |editing| {
            let paths = owner.paths(editing)?;
            let (mut keys, mut unreadable) = (Vec::new(), Vec::new());
            for name in only.map_or_else(|| paths.iter().map(stem).collect(), |name| vec![name]) {
                match owner.find(editing, name).and_then(|file| Ok((file.parse()?, file.name))) {
                    Ok((document, name)) => {
                        keys.extend(
                            secret_names(document.model()).iter().map(|secret| owner.secret(&name, secret)),
                        );
                    }
                    Err(error) if only.is_none() => unreadable.push(error.message().to_owned()),
                    Err(error) => return Err(error),
                }
            }
            Ok((keys, unreadable))
        })
    }
}

fn state(key: SecretKey, present: bool) -> SecretState {
    SecretState { environment: key.environment, name: key.name, present }
}
