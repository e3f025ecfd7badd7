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
                (then, _) if !self.ever_had(entry, &path, then) => " (not in this checkout)",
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

    /// Whether the file was once here as `entry` hashed it. Work from another worktree or branch was, if a
    /// commit with it has been merged. That is the logged commit, or a later one of its branch.
    fn ever_had(&mut self, entry: &Entry, path: &str, hash: Option<&str>) -> bool {
        let (repositories, folder) = (&self.bruto.ports.repositories, self.project.work.root());
        let head = self.head.get_or_init(|| repositories.head(folder));
        let (branch, worktree) = (entry.text("branch"), entry.text("worktree"));
        if branch.is_none() && worktree.is_none() {
            return !self.lacks_commit_of(entry);
        }
        let Ok(path) = RelPath::parse(path) else { return true };
        if branch == head.branch && worktree == head.worktree {
            return true;
        }
        [entry.text("commit"), branch].into_iter().flatten().any(|revision| {
            self.contains(&revision) == Some(true)
                && repositories
                    .file_at(folder, &revision, &path)
                    .and_then(|bytes| fingerprint_of(&*bytes))
                    .as_deref()
                    == hash
        })
    }

    fn contains(&mut self, revision: &str) -> Option<bool> {
        let ask = || self.bruto.ports.repositories.contains(self.project.work.root(), revision);
        *self.merged.entry(revision.to_owned()).or_insert_with(ask)
    }
}
