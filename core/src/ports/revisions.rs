//! Which state a file or a project is in: content hashes and version control.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// Read-only questions to version control. Whatever cannot be answered is `None`, because no use
/// case may fail for the state of a repository.
pub trait Repositories: Send + Sync {
    /// The checkout that holds `folder`.
    fn checkout(&self, folder: &Path) -> Option<Checkout>;

    /// The commit that the checkout holding `folder` is on.
    fn commit(&self, folder: &Path) -> Option<String>;
}

/// A working tree of a repository. Both paths are canonical.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The top folder of this working tree.
    pub top: PathBuf,
    /// The top folder of the main checkout, when this one is a linked worktree.
    pub main: Option<PathBuf>,
}

impl Checkout {
    /// The place in the main checkout that matches `folder` in this linked worktree.
    pub(crate) fn in_main(&self, folder: &Path) -> Option<PathBuf> {
        let mut path = self.main.clone()?;
        path.extend(folder.strip_prefix(&self.top).ok()?);
        Some(path)
    }
}

/// A SHA-256, shown as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Revision([u8; 32]);

impl Revision {
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Hashes a list. Each part is prefixed with its length as eight big-endian bytes, so that no
    /// two lists collide. Keychain accounts are made this way, so the encoding must never change.
    pub(crate) fn of_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_be_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }

    pub(crate) fn of_stream(mut stream: impl Read) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        io::copy(&mut stream, &mut hasher)?;
        Ok(Self(hasher.finalize().into()))
    }
}

impl AsRef<[u8]> for Revision {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

impl serde::Serialize for Revision {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
