//! Git, read in-process with gix.

use std::path::{Path, PathBuf};

use brukit_ports::revisions::{Checkout, Repositories};
use gix::Repository;

pub(crate) struct Git;

impl Repositories for Git {
    fn checkout(&self, folder: &Path) -> Option<Checkout> {
        let repository = discover(folder)?;
        let top = canonical(repository.workdir()?)?;
        let main = main_checkout(&repository, &top);
        Some(Checkout { top, main })
    }

    fn commit(&self, folder: &Path) -> Option<String> {
        Some(discover(folder)?.head_id().ok()?.to_string())
    }
}

/// The user's own git configuration has no say in these answers, so it is not read: that is
/// faster, and a mistake in it cannot hide the repository.
fn discover(folder: &Path) -> Option<Repository> {
    gix::open::Options::isolated().discover(folder).ok()
}

/// Any folder can hold a `.git` file that claims to be a worktree of some repository, and with
/// that claim its board and its secrets. So the repository must name this worktree in return.
fn main_checkout(repository: &Repository, top: &Path) -> Option<PathBuf> {
    let own_folder = canonical(repository.git_dir())?;
    if own_folder.parent()? != canonical(repository.common_dir())?.join("worktrees") {
        return None;
    }
    let named = std::fs::read_to_string(own_folder.join("gitdir")).ok()?;
    if canonical(own_folder.join(named.trim_end_matches(['\r', '\n'])).parent()?)? != top {
        return None;
    }
    canonical(repository.main_repo().ok()?.workdir()?)
}

fn canonical(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}
