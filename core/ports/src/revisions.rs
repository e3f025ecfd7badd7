//! Which state a project is in, according to version control.

use std::path::{Path, PathBuf};

use crate::RelPath;

/// Read-only questions to version control. Whatever cannot be answered is `None`, because no use
/// case may fail for the state of a repository.
pub trait Repositories: Send + Sync {
    /// The checkout that holds `folder`.
    fn checkout(&self, folder: &Path) -> Option<Checkout>;

    /// The commit that the checkout holding `folder` is on.
    fn commit(&self, folder: &Path) -> Option<String>;

    /// Where the checkout holding `folder` stands. Outside a repository every member is `None`.
    fn head(&self, folder: &Path) -> Head {
        Head { commit: self.commit(folder), ..Head::default() }
    }

    /// Whether `revision`, a whole commit id or a branch's name, is in the history of the checkout holding `folder`.
    /// A revision that the repository does not have is not.
    fn contains(&self, _folder: &Path, _revision: &str) -> Option<bool> {
        None
    }

    /// The contents that the file at `path` below `folder` has in `revision`, if it has 32 MiB at most.
    fn file_at(&self, _folder: &Path, _revision: &str, _path: &RelPath) -> Option<Vec<u8>> {
        None
    }
}

/// Where a checkout stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Head {
    /// The whole id of its commit.
    pub commit: Option<String>,
    /// The short name of its branch.
    pub branch: Option<String>,
    /// The name by which its repository knows it, if it is a linked worktree.
    pub worktree: Option<String>,
    /// Why a repository gave no commit, such as "the branch has no commit yet".
    pub why_no_commit: Option<String>,
    /// Why a linked worktree has no main checkout, such as "its repository is bare".
    pub why_no_main_checkout: Option<String>,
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
