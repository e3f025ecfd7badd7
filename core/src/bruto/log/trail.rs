//! What the log says about one note: who has worked on it, and what changed meanwhile.

use super::{Entry, Field, State};
use crate::bruto::Bruto;
use crate::bruto::board::{Author, Note, Status};
use crate::bruto::project::Project;

/// The successful calls about a note, oldest first.
pub(in crate::bruto) struct Trail<'a> {
    pub entries: Vec<Entry>,
    note: &'a Note,
}

/// An agent's work on a note, from its claim until it moves the note on. The numbers are indices of the trail.
#[derive(Clone, Copy)]
pub(in crate::bruto) struct Work {
    pub began: usize,
    /// The latest claim, which showed the note again.
    pub claimed: usize,
    /// The claim by which another agent took the note over.
    pub taken_over: Option<usize>,
}

/// A change of one field.
pub(in crate::bruto) struct Edit<'a> {
    pub field: Field,
    /// The call that made it. Without one, the user did.
    pub by: Option<&'a Entry>,
    /// The note's status before it and after it.
    pub statuses: [Option<Status>; 2],
}

impl Bruto {
    /// A log that cannot be read gives an empty trail, since no tool may fail for that.
    pub(in crate::bruto) fn trail<'a>(&self, project: &Project, note: &'a Note) -> Trail<'a> {
        let log = project.log();
        let entries = match self.ports.storage.open(&log) {
            Ok(Some(stream)) => self.log_index.entries(&log, stream, &note.id).unwrap_or_default(),
            _ => Vec::new(),
        };
        Trail { entries, note }
    }

    /// Tells the lines of this process from those of others that have no agent id either.
    pub(super) fn server_id(&self) -> &str {
        self.server_id.get_or_init(|| self.ports.clock.new_id().chars().take(8).collect())
    }

    /// Whether `author`, calling this server, wrote `entry`.
    pub(in crate::bruto) fn has_logged(&self, author: &Author, entry: &Entry) -> bool {
        has_name(entry, author)
            && (author.agent.is_some() || entry.text("server").as_deref() == Some(self.server_id()))
    }
}

fn has_name(entry: &Entry, author: &Author) -> bool {
    entry.text("client").as_ref() == Some(&author.client) && entry.text("agent") == author.agent
}

impl Trail<'_> {
    /// A test for the lines of `author`. One without an id that is new to the note counts as the others of its
    /// client that have none, because that is how it looks after a restart.
    pub(in crate::bruto) fn lines_of<'b>(
        &self,
        bruto: &'b Bruto,
        author: &'b Author,
    ) -> impl Fn(&Entry) -> bool + use<'b> {
        let is_new = !self.entries.iter().any(|entry| bruto.has_logged(author, entry));
        move |entry| if is_new { has_name(entry, author) } else { bruto.has_logged(author, entry) }
    }

    /// The unfinished work of the agent whose lines pass `is_own`.
    pub(in crate::bruto) fn work(&self, is_own: impl Fn(&Entry) -> bool) -> Option<Work> {
        let mut work: Option<Work> = None;
        // The status that somebody else had set, and that the agent's last answer left alone.
        let mut answered_in = None;
        for (index, entry) in self.entries.iter().enumerate() {
            if !is_own(entry) {
                if let Some(work) = &mut work
                    && entry.takes_hold()
                {
                    work.taken_over = Some(index);
                }
            } else if entry.takes_hold() {
                let was_held = entry.found().status() == Some(Status::InProgress);
                let began = match work {
                    Some(Work { began, taken_over: None, .. }) if was_held => began,
                    _ => index,
                };
                (work, answered_in) = (Some(Work { began, claimed: index, taken_over: None }), None);
            } else if entry.ends_work() {
                work = None;
            } else if entry.is_answer() {
                answered_in = entry.left().status();
            }
        }
        // Such an answer was the end of the work, if the note has moved on since.
        let has_moved_on = answered_in
            .is_some_and(|status| status != Status::InProgress && Some(status) != self.note.status);
        work.filter(|work| work.taken_over.is_some() || !has_moved_on)
    }

    /// The unfinished work of whoever claimed the note last.
    pub(in crate::bruto) fn latest_work(&self) -> Option<Work> {
        let claim = self.entries.iter().rposition(Entry::takes_hold)?;
        if self.entries[claim..].iter().any(Entry::ends_work) {
            return None;
        }
        self.work(|entry| entry.has_same_author(&self.entries[claim]))
    }

    /// All that changed after the line at `index`, oldest first.
    pub(in crate::bruto) fn edits_since(&self, index: usize) -> Vec<Edit<'_>> {
        let Some((first, later)) = self.entries.get(index..).and_then(<[Entry]>::split_first) else {
            return Vec::new();
        };
        let mut edits = Vec::new();
        let mut add = |before: &State, after: &State, by| {
            let statuses = [before.status(), after.status()];
            edits.extend(before.differences(after).into_iter().map(|field| Edit { field, by, statuses }));
        };
        let mut known = first.left();
        for entry in later {
            let (found, left) = (entry.found(), entry.left());
            if left == State::default() {
                continue;
            }
            add(&known, &found, None);
            add(&found, &left, Some(entry));
            known = left;
        }
        add(&known, &State::of(self.note), None);
        edits
    }

    /// The fields that are now as the line at `index` left them, whatever happened in between.
    pub(in crate::bruto) fn unchanged_since(&self, index: usize) -> Vec<Field> {
        let left = self.entries[index].left();
        Field::ALL.into_iter().filter(|field| left.get(*field) == Some(&field.of(self.note))).collect()
    }

    /// The answers whose text the note still has, oldest first.
    pub(in crate::bruto) fn standing_answers(&self) -> Vec<&Entry> {
        let mut answers: Vec<&Entry> = Vec::new();
        if self.note.answer.trim().is_empty() {
            return answers;
        }
        for entry in self.entries.iter().filter(|entry| entry.is_answer()) {
            let start = entry.answer_start();
            answers.retain(|earlier| start == usize::MAX || earlier.answer_start() < start);
            answers.push(entry);
        }
        answers
    }

    /// Whether the note's answer has text that a new one must not replace: the user's, or what another
    /// agent wrote and nobody has had for review.
    pub(in crate::bruto) fn has_text_of_others(
        &self,
        work: Option<Work>,
        is_own: impl Fn(&Entry) -> bool,
    ) -> bool {
        let replaced = self.entries.iter().rposition(|entry| entry.is_answer() && entry.answer_start() == 0);
        let edits = self.edits_since(replaced.unwrap_or(0));
        let before_work = &self.entries[..work.map_or(self.entries.len(), |work| work.began)];
        let handed_in = before_work.iter().rposition(|entry| entry.is_answer() && entry.ends_work());
        let unreviewed = &self.entries[handed_in.map_or(0, |index| index + 1).max(replaced.unwrap_or(0))..];
        edits.iter().any(|edit| edit.by.is_none() && edit.field == Field::Answer)
            || unreviewed.iter().any(|entry| entry.is_answer() && !is_own(entry))
    }

    /// The line by which an agent set the note to `blocked`, if no later one moved it.
    pub(in crate::bruto) fn blocking(&self) -> Option<usize> {
        let index = self.entries.iter().rposition(Entry::sets_status)?;
        let entry = &self.entries[index];
        // An answer that only left the user's own `blocked` alone has asked nothing.
        let has_asked = entry.ends_work() || entry.argument("status").is_some();
        if has_asked && entry.left().status() == Some(Status::Blocked) { Some(index) } else { None }
    }
}
