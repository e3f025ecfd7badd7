//! Finding collections that no workspace registers.

use std::cell::Cell;
use std::collections::VecDeque;

use super::Store;
use super::names::is_never_entered;
use crate::bruno::model::Format;
use crate::ports::storage::{Kind, Limit, Visit};
use crate::{Location, RelPath};

/// A root may be a whole home folder, so the search has bounds.
const DEEPEST: usize = 10;
const MOST_FOLDERS: usize = 20_000;
const MOST_NAMES: usize = 500_000;

/// The outcome of a search.
pub(crate) struct Discovery {
    /// The folders with a marker file, sorted.
    pub(crate) found: Vec<Location>,
    /// Set if a bound ended the search early.
    pub(crate) warning: Option<String>,
}

impl Store {
    /// Searches the allowed roots level by level, so that one large tree cannot hide
    /// what lies near the top of another.
    pub(crate) fn discover(&self) -> Discovery {
        let mut pending: VecDeque<(Location, usize)> =
            self.allowed_roots().iter().map(|root| (Location::trusted(root.as_path()), 0)).collect();
        let (mut found, mut searched, mut is_cut) = (Vec::new(), 0, false);
        let names = Cell::new(0);
        let visit = |path: &RelPath, kind: Kind| {
            names.set(names.get() + 1);
            let is_wanted = match kind {
                Kind::Folder => may_hold_collections(path.name()),
                _ => Format::of_marker(path.name()).is_some(),
            };
            if is_wanted { Visit::List } else { Visit::Skip }
        };
        while let Some((folder, depth)) = pending.pop_front() {
            searched += 1;
            if depth > DEEPEST || searched > MOST_FOLDERS || names.get() > MOST_NAMES {
                is_cut = true;
                break;
            }
            // A folder that cannot be read holds nothing that could be used.
            let mut entries = self.ports.storage.scan(&folder, Limit::NONE, &visit).unwrap_or_default();
            entries.sort_by(|a, b| a.path.cmp(&b.path));
            let (folders, markers): (Vec<_>, Vec<_>) =
                entries.into_iter().partition(|entry| entry.metadata.kind == Kind::Folder);
            pending.extend(folders.into_iter().map(|entry| (folder.join(entry.path), depth + 1)));
            if !markers.is_empty() {
                found.push(folder);
            }
        }
        found.sort();
        let warning = is_cut.then(|| {
            format!(
                "The search for collections ends after {DEEPEST} levels, {MOST_FOLDERS} folders or {MOST_NAMES} names, \
                 so some may be missing. One that is not listed can still be used by its path."
            )
        });
        Discovery { found, warning }
    }
}

/// Hidden folders are caches and trash cans, unless they are named for Bruno. Build output and
/// installed packages hold copies at best.
fn may_hold_collections(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && !name.to_lowercase().contains("bru");
    !is_hidden
        && !is_never_entered(name)
        && !matches!(name, "target" | "__pycache__" | "site-packages" | "$RECYCLE.BIN")
}
