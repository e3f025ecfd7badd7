//! Which state a project is in, according to version control.

use std::path::{Path, PathBuf};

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
    #[doc(hidden)]
    pub fn in_main(&self, folder: &Path) -> Option<PathBuf> {
        let mut path = self.main.clone()?;
        path.extend(folder.strip_prefix(&self.top).ok()?);
        Some(path)
    }
}
