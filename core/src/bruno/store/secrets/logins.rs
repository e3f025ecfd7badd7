//! The tokens of the user's OAuth 2 logins. A keychain cannot be listed, so all those of one collection's folder
//! are one JSON list, and `logout` finds even a login whose token URL has been edited since.

use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

use crate::bruno::store::Store;
use crate::ports::secrets::{Secret, SecretError};
use crate::ports::storage::{Access, Lock};
use crate::revision::Revision;
use crate::{Location, Result};

/// The folder in the state folder that is locked. Nothing is written into it.
const LOCK: &str = "logins";
/// Ends each entry that the next one continues. JSON cannot hold it unescaped.
const CONTINUED: char = '\u{1f}';

/// One login. It is a stored format, so members are only ever added.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoredLogin {
    pub(crate) token_url: String,
    pub(crate) client_id: String,
    /// The only place that the refresh token is ever sent to, whatever a file says later.
    pub(crate) refresh_url: String,
    /// The digest of the collection's own proxy at the time, if it had one.
    pub(crate) proxy: Option<String>,
    pub(crate) scope: String,
    #[serde(serialize_with = "exposed")]
    pub(crate) access_token: Secret,
    #[serde(serialize_with = "exposed_if_any")]
    pub(crate) refresh_token: Option<Secret>,
    #[serde(serialize_with = "exposed_if_any")]
    pub(crate) id_token: Option<Secret>,
    /// In seconds since 1970.
    pub(crate) obtained_at: i64,
    /// The seconds for which the access token holds, if the server said that.
    pub(crate) lifetime: Option<i64>,
}

/// The logins of one collection. Nobody else reads or changes any while this lives, since many servers revoke
/// a login whose refresh token is used twice.
pub(crate) struct Logins<'a> {
    store: &'a Store,
    digest: Revision,
    /// How many entries hold them.
    parts: usize,
    pub(crate) all: Vec<StoredLogin>,
    _lock: Lock,
}

impl Store {
    /// The logins of the collection in `folder`, which may be gone. A linked git worktree has the main checkout's.
    pub(crate) fn logins(&self, folder: &Path) -> Result<Logins<'_>> {
        let storage = &self.ports.storage;
        let folder = storage.canonicalize(folder)?;
        let in_main =
            self.ports.repositories.checkout(&folder).and_then(|checkout| checkout.in_main(&folder));
        let digest = digest(&in_main.unwrap_or(folder));

        let lock = Location::trusted(self.settings.state_folder.as_path()).join(LOCK);
        storage.create_folder(&lock, Access::Private)?;
        let mut logins =
            Logins { store: self, digest, parts: 0, all: Vec::new(), _lock: storage.lock(&lock)? };
        let mut text = String::new();
        while let Some(part) = self.entries(&[logins.account(logins.parts)])?.pop().flatten() {
            logins.parts += 1;
            text += part.expose().trim_end_matches(CONTINUED);
            if !part.expose().ends_with(CONTINUED) {
                break;
            }
        }
        // What a killed writer left in pieces is no login, and the user is asked for a new one.
        logins.all = serde_json::from_str(&text).unwrap_or_default();
        Ok(logins)
    }
}

impl Logins<'_> {
    /// Checks that the keychain could keep a login now.
    pub(crate) fn check(&self) -> Result<()> {
        Ok(self.store.secrets.check()?)
    }

    pub(crate) fn find(&self, token_url: &str, client_id: &str) -> Option<&StoredLogin> {
        self.all.iter().find(|login| login.is_for(token_url, client_id))
    }

    /// Stores a login in the place of an earlier one.
    pub(crate) fn put(&mut self, login: StoredLogin) -> Result<()> {
        self.all.retain(|earlier| !earlier.is_for(&login.token_url, &login.client_id));
        self.all.push(login);
        self.save()
    }

    /// Removes some, and gives them.
    pub(crate) fn remove(&mut self, is_meant: impl Fn(&StoredLogin) -> bool) -> Result<Vec<StoredLogin>> {
        let removed = self.all.extract_if(.., |login| is_meant(login)).collect();
        self.save()?;
        Ok(removed)
    }

    /// Windows holds less in one entry than some servers' tokens take.
    fn save(&mut self) -> Result<()> {
        let text = if self.all.is_empty() { String::new() } else { serde_json::json!(self.all).to_string() };
        let parts = match self.write(&text, usize::MAX) {
            Err(SecretError::TooLong { limit }) => self.write(&text, limit.max(8) - CONTINUED.len_utf8())?,
            parts => parts?,
        };
        for spare in (parts..self.parts).rev() {
            self.store.put_entry(&self.account(spare), None)?;
        }
        self.parts = parts;
        Ok(())
    }

    /// Writes `text` in pieces of at most `room` bytes, and says how many.
    fn write(&self, mut text: &str, room: usize) -> Result<usize, SecretError> {
        let mut parts = 0;
        while !text.is_empty() {
            let (part, rest) = text.split_at(text.floor_char_boundary(room));
            let entry = if rest.is_empty() { part.to_owned() } else { format!("{part}{CONTINUED}") };
            self.store.put_entry(&self.account(parts), Some(&Secret::new(entry)))?;
            (text, parts) = (rest, parts + 1);
        }
        Ok(parts)
    }

    /// Users' tokens are stored under it, so it can never change.
    fn account(&self, part: usize) -> String {
        format!("logins-v1:{}:{part}", self.digest)
    }
}

impl StoredLogin {
    pub(crate) fn is_for(&self, token_url: &str, client_id: &str) -> bool {
        self.token_url == token_url && self.client_id == client_id
    }
}

fn digest(folder: &Path) -> Revision {
    Revision::of_parts([folder.as_os_str().as_encoded_bytes()])
}

fn exposed<S: Serializer>(token: &Secret, serializer: S) -> Result<S::Ok, S::Error> {
    token.expose().serialize(serializer)
}

fn exposed_if_any<S: Serializer>(token: &Option<Secret>, serializer: S) -> Result<S::Ok, S::Error> {
    token.as_ref().map(Secret::expose).serialize(serializer)
}
