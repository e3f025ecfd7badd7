//! Whether the code that a line of the log describes is what the caller's checkout has.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::Bruto;
use super::files::fingerprint_of;
use super::log::Entry;
use super::project::Project;
use super::words::{inline, some_of};
use crate::RelPath;
use crate::ports::revisions::Head;

/// The caller's checkout, with what one call has found out about it.
pub(super) struct Checkout<'a> {
    bruto: &'a Bruto,
    project: &'a Project,
    head: OnceCell<Head>,
    /// What each file hashes to now.
    hashes: HashMap<String, Option<String>>,
    /// Whether each commit or branch is in its history.
    merged: HashMap<String, Option<bool>>,
}

impl<'a> Checkout<'a> {
    pub(super) fn new(bruto: &'a Bruto, project: &'a Project) -> Self {
        Self { bruto, project, head: OnceCell::new(), hashes: HashMap::new(), merged: HashMap::new() }
    }

    /// The first `most` files that `entry` hashed, those that differ now first and marked.
    pub(super) fn marked_files(&mut self, entry: &Entry, most: usize) -> Option<String> {
        let mut marked = Vec::new();
        for (path, hash) in entry.get("files")?.members() {
            let (bruto, work) = (self.bruto, &self.project.work);
            let now =
                self.hashes.entry(path.to_string()).or_insert_with(|| bruto.fingerprint(work, &path)).clone();
            let mark = match (hash.as_str().as_deref(), now.as_deref()) {
                (then, now) if then == now => "",
                (then, now) if !self.ever_had(entry, &path, then, now) => " (not in this checkout)",
                (_, None) => " (changed since: deleted)",
                (None, _) => " (changed since: created)",
                _ => " (changed since)",
            };
            marked.push((mark, path));
        }
        if marked.is_empty() {
            return None;
        }
        marked.sort_by_key(|(mark, _)| mark.is_empty());
        Some(some_of(marked.iter().map(|(mark, path)| format!("{}{mark}", inline(path))), most))
    }

    pub(super) fn lacks_commit_of(&mut self, entry: &Entry) -> bool {
        entry.text("commit").is_some_and(|commit| self.contains(&commit) == Some(false))
    }

    /// Whether a file that hashes to `now` was once here as `entry` hashed it, to `then`.
    fn ever_had(&mut self, entry: &Entry, path: &str, then: Option<&str>, now: Option<&str>) -> bool {
        let (repositories, folder) = (&self.bruto.ports.repositories, self.project.work.root());
        let (Some(commit), Ok(path)) = (entry.text("commit"), RelPath::parse(path)) else { return true };
        let head = self.head.get_or_init(|| repositories.head(folder));
        let (branch, is_same_worktree) = (entry.text("branch"), entry.text("worktree") == head.worktree);
        if is_same_worktree && branch.is_some() && branch == head.branch {
            return true;
        }
        match self.contains(&commit) {
            Some(true) => {}
            contains => return contains.is_none(),
        }
        let hash_at = |revision: &str| fingerprint_of(&*repositories.file_at(folder, revision, &path)?);
        let committed = hash_at(&commit);
        if committed.as_deref() == then {
            return true;
        }
        // The change was not committed yet. It came here only if its branch has carried it.
        if committed.as_deref() == now {
            return false;
        }
        let Some(branch) = branch else { return true };
        match self.contains(&branch) {
            Some(true) => is_same_worktree || hash_at(&branch) != committed,
            // A branch that is gone was most likely merged.
            _ => hash_at(&branch).is_none(),
        }
    }

    fn contains(&mut self, revision: &str) -> Option<bool> {
        let ask = || self.bruto.ports.repositories.contains(self.project.work.root(), revision);
        *self.merged.entry(revision.to_owned()).or_insert_with(ask)
    }
}
