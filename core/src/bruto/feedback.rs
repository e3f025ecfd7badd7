//! Which feedback an answer may clear: only what its author has been shown.
//!
//! The user can add feedback while an agent works. Clearing that would erase a request that nobody
//! has read.

use std::collections::HashSet;
use std::sync::Mutex;

use serde_json::Value;

use super::board::{Author, Note};
use super::change::Change;
use super::history::Backwards;
use super::lock;
use super::project::Project;
use super::words::quote;
use crate::Location;
use crate::revision::Revision;

/// How far back in the log a claim is looked for.
const MOST_LOG_LINES: usize = 10_000;

/// What a writing tool did with a note's feedback. The log records it.
pub(super) enum Feedback {
    /// A claim showed all of it. Holds its [`fingerprint`].
    Shown(Revision),
    /// An answer removed this text from the board.
    Cleared(String),
}

/// The feedback that this server has shown in full.
#[derive(Default)]
pub(super) struct Shown(Mutex<HashSet<(Location, Revision, Audience)>>);

#[derive(PartialEq, Eq, Hash)]
enum Audience {
    /// Reading tools are not told which agent calls them.
    Anyone,
    Claimant(Option<String>),
}

impl Shown {
    /// Records the feedback of `note` if a reading tool's `reply` has all of it.
    pub(super) fn record_read(&self, project: &Project, note: &Note, reply: &str) {
        if let Some(fingerprint) = shown_in(reply, note) {
            lock(&self.0).insert((project.root.clone(), fingerprint, Audience::Anyone));
        }
    }

    pub(super) fn record_claim(&self, project: &Project, author: &Author, fingerprint: Revision) {
        lock(&self.0).insert((project.root.clone(), fingerprint, Audience::Claimant(author.agent.clone())));
    }
}

/// Identifies one text as the feedback of one note.
fn fingerprint(note: &Note) -> Revision {
    Revision::of_parts([&note.id, &note.feedback])
}

/// The fingerprint of a note's feedback, if it has some and `reply` quotes all of it.
pub(super) fn shown_in(reply: &str, note: &Note) -> Option<Revision> {
    if note.feedback.trim().is_empty() || !reply.contains(&quote(&note.feedback, usize::MAX, "")) {
        return None;
    }
    Some(fingerprint(note))
}

impl Change<'_> {
    /// Whether `note` has feedback that the caller was not shown.
    pub(super) fn has_unseen_feedback(&self, note: &Note) -> bool {
        !note.feedback.trim().is_empty() && !self.has_seen_feedback(note)
    }

    fn has_seen_feedback(&self, note: &Note) -> bool {
        let fingerprint = fingerprint(note);
        let is_recorded = |audience| {
            lock(&self.bruto.shown.0).contains(&(self.project.root.clone(), fingerprint, audience))
        };
        is_recorded(Audience::Anyone)
            || is_recorded(Audience::Claimant(self.author.agent.clone()))
            || self.is_claim_logged(fingerprint)
    }

    /// An agent with an id may have claimed through another server, or before a restart. If the log
    /// cannot be read, the feedback stays, which loses nothing.
    fn is_claim_logged(&self, fingerprint: Revision) -> bool {
        let Some(agent) = &self.author.agent else { return false };
        let Ok(Some(log)) = self.bruto.ports.storage.open(&self.project.log()) else { return false };
        let Ok(mut lines) = Backwards::new(log, u64::MAX) else { return false };
        let fingerprint = fingerprint.to_string();
        std::iter::from_fn(|| lines.previous().ok().flatten())
            .take(MOST_LOG_LINES)
            .filter_map(|line| serde_json::from_slice::<Value>(&line.bytes?).ok())
            .any(|entry| {
                entry["feedbackShown"] == *fingerprint
                    && entry["agent"] == **agent
                    && entry["client"] == *self.author.client
            })
    }
}
