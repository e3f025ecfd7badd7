//! Which feedback an answer may clear: only what its author has been shown.
//!
//! The user can add feedback while an agent works. Clearing that would erase a request that nobody
//! has read.

use std::collections::HashSet;
use std::sync::Mutex;

use super::board::Note;
use super::change::Change;
use super::lock;
use super::log::{Entry, Trail};
use super::project::Project;
use super::words::{READ_ON, USUAL_REPLY, quote};
use crate::Location;
use crate::revision::Revision;

/// The feedback that this server's reading tools have shown in full. They are not told which agent calls them.
#[derive(Default)]
pub(super) struct Shown(Mutex<HashSet<(Location, Revision)>>);

impl Shown {
    /// Records the feedback of `note` if a reading tool's `reply` has all of it.
    pub(super) fn record_read(&self, project: &Project, note: &Note, reply: &str) {
        if let Some(fingerprint) = shown_in(reply, note) {
            lock(&self.0).insert((project.root.clone(), fingerprint));
        }
    }
}

/// Identifies one text as the feedback of one note.
fn fingerprint(note: &Note) -> Revision {
    Revision::of_parts([&note.id, &note.details().feedback])
}

/// The fingerprint of a note's feedback, if it has some and `reply` quotes all of it.
pub(super) fn shown_in(reply: &str, note: &Note) -> Option<Revision> {
    if note.details().feedback.trim().is_empty()
        || !reply.contains(&quote(&note.details().feedback, usize::MAX, ""))
    {
        return None;
    }
    Some(fingerprint(note))
}

/// Whether `entry` is a claim that showed the feedback which `note` has now.
pub(super) fn was_shown_by(entry: &Entry, note: &Note) -> bool {
    entry.text("feedbackShown").is_some_and(|shown| shown == fingerprint(note).to_string())
}

pub(super) fn quoted_feedback(note: &Note) -> String {
    format!("Feedback:\n{}", quote(&note.details().feedback, USUAL_REPLY / 2, READ_ON))
}

impl Change<'_> {
    /// Whether `note` has feedback that the caller was not shown. If the log cannot be read, a claim does not
    /// count and the feedback stays, which loses nothing.
    pub(super) fn has_unseen_feedback(&self, trail: &Trail<'_>, note: &Note) -> bool {
        let showed_it =
            |entry: &Entry| was_shown_by(entry, note) && self.bruto.has_logged(&self.author, entry);
        !note.details().feedback.trim().is_empty()
            && !lock(&self.bruto.shown.0).contains(&(self.project.root.clone(), fingerprint(note)))
            && !trail.entries.iter().any(showed_it)
    }
}
