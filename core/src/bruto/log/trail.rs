//! What the log says about one note: who has worked on it, and what changed meanwhile.

use super::{Entry, Field, State};
use crate::bruto::Bruto;
use crate::bruto::board::{Author, Note, Status, text};
use crate::bruto::project::Project;

/// The successful calls about a note, oldest first.
pub(in crate::bruto) struct Trail<'a> {
    pub entries: Vec<Entry>,
    pub note: &'a Note,
}

/// An agent's latest work on a note. The numbers are indices of the trail.
#[derive(Clone, Copy)]
pub(in crate::bruto) struct Work {
    /// Its first claim.
    pub began: usize,
    /// The last line at which the agent knew the note: its latest claim, or the call that ended the work.
    pub knew: usize,
    /// Whether the agent has moved the note on.
    pub is_over: bool,
    /// The claim by which another agent took the note since.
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
    /// client that have none, because that is how it looks after a restart. A takeover shows that they are several.
    pub(in crate::bruto) fn lines_of<'b>(
        &self,
        bruto: &'b Bruto,
        author: &'b Author,
    ) -> impl Fn(&Entry) -> bool + use<'b> {
        let is_exact = self
            .entries
            .iter()
            .any(|entry| bruto.has_logged(author, entry) || entry.has_argument("takeOver"));
        move |entry| if is_exact { bruto.has_logged(author, entry) } else { has_name(entry, author) }
    }

    /// The latest work of the agent whose lines pass `is_own`.
    pub(in crate::bruto) fn work(&self, is_own: impl Fn(&Entry) -> bool) -> Option<Work> {
        let mut work: Option<Work> = None;
        // The agent's last answer, if it left alone a status that somebody else had set.
        let mut deferred = None;
        for (index, entry) in self.entries.iter().enumerate() {
            let is_own = is_own(entry);
            if is_own && entry.takes_hold() {
                let was_held = entry.found().status() == Some(Status::InProgress);
                let began = match work {
                    Some(Work { began, is_over: false, taken_over: None, .. }) if was_held => began,
                    _ => index,
                };
                (work, deferred) =
                    (Some(Work { began, knew: index, is_over: false, taken_over: None }), None);
            } else if let Some(work) = &mut work {
                if entry.takes_hold() {
                    work.taken_over = Some(index);
                } else if is_own && entry.ends_work() {
                    (*work, deferred) =
                        (Work { knew: index, is_over: true, taken_over: None, ..*work }, None);
                } else if is_own && entry.is_answer() && !entry.sets_status() {
                    deferred = Some(index);
                }
            }
        }
        let work = work?;
        match (work.taken_over, deferred) {
            // Once both have finished, the note is anybody's again.
            (Some(_), _) if work.is_over && self.note.holder().is_none() => None,
            // If the note has moved on since such an answer, that was the end of the work.
            (None, Some(knew)) if self.entries[knew].left().status() != self.note.status => {
                Some(Work { knew, is_over: true, ..work })
            }
            _ => Some(work),
        }
    }

    /// The work of whoever claimed the note last, unless somebody has moved it on.
    pub(in crate::bruto) fn open_work(&self) -> Option<Work> {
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
            // Such a line is from a server that logs no states, and about an environment or an arrow.
            if left == State::default() {
                known.forget(Field::Environment);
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
        if !self.note.has_answer() {
            return answers;
        }
        for entry in self.entries.iter().filter(|entry| entry.is_answer()) {
            if entry.answer_start() == 0 {
                answers.clear();
            } else if entry.has_flag("replacesOwn") {
                answers.pop();
            }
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
            || self.differs_from_stateless_answers()
    }

    /// Lines without a state show an edit of the answer only by their own texts.
    fn differs_from_stateless_answers(&self) -> bool {
        let answers = self.standing_answers();
        if answers.last().is_none_or(|last| last.has_state()) {
            return false;
        }
        let written: Vec<String> = answers.iter().map(|entry| text(entry.argument("response"))).collect();
        !written.iter().flat_map(|text| text.split_whitespace()).eq(self
            .note
            .details()
            .answer
            .split_whitespace())
    }

    /// The line by which an agent set the note to `blocked`, if no later one moved it.
    pub(in crate::bruto) fn blocking(&self) -> Option<usize> {
        let index = self.entries.iter().rposition(Entry::sets_status)?;
        if self.entries[index].left().status() == Some(Status::Blocked) { Some(index) } else { None }
    }
}
