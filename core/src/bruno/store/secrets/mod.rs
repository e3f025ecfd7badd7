//! Where in the keychain a secret's value is, and how to tell a person to put one there.

mod binding;
mod logins;
mod plan;
mod repair;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Collection, OwnerKind, Store};
use crate::ports::secrets::{Secret, SecretError};
use crate::ports::windows;
use crate::revision::Revision;
use crate::text::shell::{option, quote};
use crate::{Error, Result};

pub(crate) use binding::Rebind;
pub(crate) use logins::{Logins, StoredLogin};
pub(super) use plan::{KeychainWrite, SecretChange};

/// What identifies one secret. Nothing inside a file chooses the folder, or a cloned repository
/// could claim the secrets of another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SecretKey {
    kind: OwnerKind,
    folder: PathBuf,
    pub(crate) environment: String,
    pub(crate) name: String,
}

impl Collection {
    /// The secret `name` that `environment` declares.
    pub(crate) fn secret(&self, environment: &str, name: &str) -> SecretKey {
        SecretKey {
            kind: self.kind,
            folder: self.location.absolute(),
            environment: environment.to_owned(),
            name: name.to_owned(),
        }
    }
}

impl SecretKey {
    /// The keychain account. Users' values are stored under it, so it can never change.
    fn account(&self) -> String {
        format!("v1:{}", self.digest())
    }

    /// The account of its binding, which can never change either.
    fn binding_account(&self) -> String {
        format!("hosts-v1:{}", self.digest())
    }

    fn digest(&self) -> Revision {
        // Values are stored under the `\\?\` spelling of a share or a long path.
        let verbatim = self.folder.to_str().and_then(windows::verbatim_if_unusual);
        let parts = [
            self.kind.word().as_bytes(),
            verbatim.as_ref().map_or(self.folder.as_os_str().as_encoded_bytes(), String::as_bytes),
            self.environment.as_bytes(),
            self.name.as_bytes(),
        ];
        Revision::of_parts(parts)
    }

    /// The same secret of the same kind of owner in another folder.
    pub(crate) fn in_folder(&self, folder: PathBuf) -> Self {
        Self { folder, ..self.clone() }
    }

    /// Whole sentences for a secret that has no value: why that may be, and the command that sets it.
    pub(crate) fn missing_hint(&self) -> String {
        format!(
            "The secret {:?} has no value here; Bruno Desktop keeps its own, which this server cannot read. \
             Ask the user to run: {}",
            self.name,
            self.set_command()
        )
    }

    /// The refusal of an edit that would put this secret's value in a file. It `is_plain` if it is not
    /// a secret yet.
    pub(crate) fn needs_set_secret(&self, is_plain: bool) -> Error {
        let message = match is_plain {
            true => format!(
                "{:?} is a plain variable, and becomes a secret only together with its value.",
                self.name
            ),
            false => format!("{:?} is a secret, so its value does not belong in a file.", self.name),
        };
        let command = self.set_command();
        Error::invalid(
            message,
            format!("Use set_secret, or keep the value from the model by having the user run: {command}"),
        )
    }

    /// The shell command that asks for the value, so that it never passes through a model.
    pub(crate) fn set_command(&self) -> String {
        // A word that starts with a dash would be taken for an option.
        let end_of_options = if self.name.starts_with('-') { quote("--") + " " } else { String::new() };
        format!(
            "bruno-mcp secret set --{} {} {} {end_of_options}{}",
            self.kind.word(),
            quote(&self.folder.to_string_lossy()),
            option("--environment", &self.environment),
            quote(&self.name),
        )
    }
}

impl Store {
    /// The value of each secret, in order. In a linked git worktree, a secret with no value of its
    /// own has the main checkout's. With no keys, the keychain is not asked.
    pub(crate) fn secret_values(&self, keys: &[SecretKey]) -> Result<Vec<Option<Secret>>> {
        self.here_or_in_main(keys, |store, keys| store.entries(&accounts(keys, SecretKey::account)))
    }

    /// Whether each has a value. None is read, because for that macOS may ask the user.
    pub(crate) fn have_values(&self, keys: &[SecretKey]) -> Result<Vec<bool>> {
        let found = self.here_or_in_main(keys, |store, keys| {
            let are_there = store.have_entries(&accounts(keys, SecretKey::account))?;
            Ok(are_there.into_iter().map(|is_there| if is_there { Some(()) } else { None }).collect())
        })?;
        Ok(found.iter().map(Option::is_some).collect())
    }

    fn here_or_in_main<T>(
        &self,
        keys: &[SecretKey],
        read: impl Fn(&Self, &[SecretKey]) -> Result<Vec<Option<T>>>,
    ) -> Result<Vec<Option<T>>> {
        let mut values = read(self, keys)?;
        let mut main: Option<(&PathBuf, Option<PathBuf>)> = None;
        let (mut gaps, mut fallbacks) = (Vec::new(), Vec::new());
        for (key, value) in keys.iter().zip(&mut values).filter(|(_, value)| value.is_none()) {
            if main.as_ref().is_none_or(|(folder, _)| **folder != key.folder) {
                let checkout = self.ports.repositories.checkout(&key.folder);
                main = Some((&key.folder, checkout.and_then(|checkout| checkout.in_main(&key.folder))));
            }
            if let Some((_, Some(folder))) = &main {
                gaps.push(value);
                fallbacks.push(key.in_folder(folder.clone()));
            }
        }
        for (gap, value) in gaps.into_iter().zip(read(self, &fallbacks)?) {
            *gap = value;
        }
        Ok(values)
    }

    fn entries(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>> {
        if accounts.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.secrets.get(accounts)?)
    }

    fn have_entries(&self, accounts: &[String]) -> Result<Vec<bool>> {
        if accounts.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.secrets.contains(accounts)?)
    }

    /// Stores an entry, or with `None` deletes it.
    fn put_entry(&self, account: &str, entry: Option<&Secret>) -> Result<(), SecretError> {
        match entry {
            Some(entry) => self.secrets.set(account, entry),
            None => self.secrets.delete(account),
        }
    }
}

fn accounts(keys: &[SecretKey], account: fn(&SecretKey) -> String) -> Vec<String> {
    keys.iter().map(account).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(kind: OwnerKind, folder: &str, environment: &str, name: &str) -> SecretKey {
        SecretKey { kind, folder: folder.into(), environment: environment.into(), name: name.into() }
    }

    /// The literals come from Python's `hashlib`. If this test fails, users lose their secrets.
    #[test]
    fn accounts_never_change() {
        assert_eq!(
            key(OwnerKind::Collection, "/apis/shop", "dev", "token").account(),
            "v1:9a4c1d0f0a1a2685f6b0e8db93d306467415513ed3919251cb698a1b14221e43"
        );
        assert_eq!(
            key(OwnerKind::Collection, "/apis/shop", "dev", "token").binding_account(),
            "hosts-v1:9a4c1d0f0a1a2685f6b0e8db93d306467415513ed3919251cb698a1b14221e43"
        );
        assert_eq!(
            key(OwnerKind::Workspace, "C:\\Büro", "prod eu", "clé").account(),
            "v1:46414e4db8d2bd64c313cfe1d984a78798054f76a1b5e64bfacf75397c19040d"
        );
        let in_folder = |folder| key(OwnerKind::Collection, folder, "dev", "token").account();
        assert_eq!(in_folder(r"\\files\apis"), in_folder(r"\\?\UNC\files\apis"));
    }

    #[cfg(unix)]
    #[test]
    fn the_command_keeps_every_word_as_text() {
        assert_eq!(
            key(OwnerKind::Collection, "/apis/shop", "dev", "token").set_command(),
            "bruno-mcp secret set --collection /apis/shop --environment dev token"
        );
        assert_eq!(
            key(OwnerKind::Workspace, "/it's $HOME", "-x", "-a b").set_command(),
            r"bruno-mcp secret set --workspace '/it'\''s $HOME' --environment=-x -- '-a b'"
        );
    }
}
