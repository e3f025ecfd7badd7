//! What a sync did, request by request.

use serde::Serialize;

use crate::RelPath;
use crate::bruno::analysis::contract::merge::Merged;
use crate::bruno::tools::reply::short;

/// The most phrases in one item.
const MOST_DETAILS: usize = 8;

#[derive(Default)]
pub(super) struct Report {
    pub(super) counts: Counts,
    pub(super) items: Vec<Item>,
}

/// Requests, and the settings files that changed. One that took some changes and refused others counts twice.
#[derive(Default, Serialize)]
pub(crate) struct Counts {
    added: usize,
    changed: usize,
    removed: usize,
    pub(super) unchanged: usize,
    pub(super) conflicts: usize,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Item {
    change: Change,
    /// `None` for a folder's or the collection's settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<String>,
    relative_path: String,
    details: Vec<String>,
}

/// In the order in which a reply lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Change {
    Conflict,
    Removed,
    Changed,
    Added,
}

impl Counts {
    pub(super) fn has_written(&self) -> bool {
        self.added + self.changed > 0
    }
}

impl Report {
    pub(super) fn add(
        &mut self,
        change: Change,
        operation: Option<&str>,
        path: &RelPath,
        mut details: Vec<String>,
    ) {
        *match change {
            Change::Conflict => &mut self.counts.conflicts,
            Change::Removed => &mut self.counts.removed,
            Change::Changed => &mut self.counts.changed,
            Change::Added => &mut self.counts.added,
        } += 1;
        if details.len() > MOST_DETAILS {
            let more = details.drain(MOST_DETAILS - 1..).count();
            details.push(format!("and {more} more"));
        }
        self.items.push(Item {
            change,
            operation: operation.map(short),
            relative_path: path.to_string(),
            details,
        });
    }

    pub(super) fn add_merged(&mut self, operation: Option<&str>, path: &RelPath, merged: Merged) {
        if operation.is_some() && merged.changes.is_empty() && merged.conflicts.is_empty() {
            self.counts.unchanged += 1;
        }
        for (change, details) in [(Change::Changed, merged.changes), (Change::Conflict, merged.conflicts)] {
            if !details.is_empty() {
                self.add(change, operation, path, details);
            }
        }
    }

    pub(super) fn sort(&mut self) {
        self.items.sort_by_key(|item| item.change);
    }
}
