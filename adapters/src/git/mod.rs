//! Git, read in-process with gix.

mod reftable;
#[cfg(test)]
mod tests;
mod working_tree;

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use brukit_ports::RelPath;
use brukit_ports::revisions::{Checkout, Head, Repositories};
use gix::{Commit, ObjectId, Repository};
use working_tree::{NotOpened, WorkingTree};

const LARGEST_FILE: u64 = 32 << 20;
/// How much older than its ancestor a commit may claim to be, because a machine's clock was wrong.
const CLOCK_SKEW_SECONDS: i64 = 7 * 24 * 60 * 60;

pub(crate) struct Git;

impl Repositories for Git {
    fn checkout(&self, folder: &Path) -> Option<Checkout> {
        let tree = WorkingTree::holding(folder).ok()?;
        let main = if tree.is_linked() { tree.main_checkout().ok() } else { None };
        Some(Checkout { top: tree.top, main })
    }

    fn commit(&self, folder: &Path) -> Option<String> {
        self.head(folder).commit
    }

    fn head(&self, folder: &Path) -> Head {
        let mut head = Head::default();
        let tree = match WorkingTree::holding(folder) {
            Ok(tree) => tree,
            Err(NotOpened::NoRepository) => return head,
            Err(NotOpened::Because(reason)) => {
                head.why_no_commit = Some(reason.into());
                return head;
            }
        };
        if tree.is_linked() {
            head.worktree = tree.name();
            head.why_no_main_checkout = tree.main_checkout().err().map(str::to_owned);
        }
        let Some(position) = tree.head() else {
            head.why_no_commit = Some("the repository's HEAD cannot be read".into());
            return head;
        };
        head.branch = position.branch;
        match position.commit {
            Some(commit) => head.commit = Some(commit.to_string()),
            None => head.why_no_commit = Some("the branch has no commit yet".into()),
        }
        head
    }

    fn contains(&self, folder: &Path, revision: &str) -> Option<bool> {
        let tree = WorkingTree::holding(folder).ok()?;
        let (Some(tip), Some(wanted)) = (tree.head()?.commit, tree.find_commit(revision)) else {
            return Some(false);
        };
        descends_from(&tree.repository, tip, &wanted)
    }

    fn file_at(&self, folder: &Path, revision: &str, path: &RelPath) -> Option<Vec<u8>> {
        let tree = WorkingTree::holding(folder).ok()?;
        let folder = canonical(folder)?;
        let folders = folder.strip_prefix(&tree.top).ok()?.iter().map(|name| name.as_encoded_bytes());
        let names = folders.chain(path.parts().map(str::as_bytes));
        let entry = tree.find_commit(revision)?.tree().ok()?.lookup_entry(names).ok()??;
        if !entry.mode().is_blob() || entry.id().header().ok()?.size() > LARGEST_FILE {
            return None;
        }
        Some(entry.object().ok()?.detach().data)
    }
}

/// `None` if a commit on the way cannot be read. The walk of gix would take that one for too old, and say no.
fn descends_from(repository: &Repository, tip: ObjectId, ancestor: &Commit<'_>) -> Option<bool> {
    // Only a later commit can descend from it, so the older history need not be read.
    let cutoff = ancestor.time().ok()?.seconds.saturating_sub(CLOCK_SKEW_SECONDS);
    let shallow_ends = repository.shallow_commits().ok()?;
    let (mut queue, mut seen) = (VecDeque::from([tip]), HashSet::from([tip]));
    while let Some(id) = queue.pop_front() {
        if id == ancestor.id() {
            return Some(true);
        }
        let commit = repository.find_commit(id).ok()?;
        if commit.time().ok()?.seconds < cutoff
            || shallow_ends.as_ref().is_some_and(|ends| ends.contains(&id))
        {
            continue;
        }
        for parent in commit.parent_ids() {
            if seen.insert(parent.detach()) {
                queue.push_back(parent.detach());
            }
        }
    }
    Some(false)
}

fn canonical(path: &Path) -> Option<PathBuf> {
    crate::filesystem::confined::real_path(path).ok()
}
