//! A board as one call sees it: together with its log, the boards that it links to, and the time.

use std::fmt;

use jiff::Timestamp;

use super::Bruto;
use super::board::{Action, Board, CrossLink, Note, Status};
use super::feedback::was_shown_by;
use super::linked::Linked;
use super::log::{Field, Trail};
use super::project::Project;

pub(super) struct View<'a> {
    pub bruto: &'a Bruto,
    pub project: &'a Project,
    pub board: &'a Board,
    pub now: Timestamp,
    pub(super) linked: Linked,
}

/// Something that has to be finished before a note is ready.
pub(super) enum Obstacle<'a> {
    Note(&'a Note),
    Link(&'a CrossLink),
}

/// Where a note stands that an agent has blocked.
pub(super) enum Question {
    Open,
    /// The user has changed these fields since.
    Answered(Vec<Field>),
}

impl fmt::Display for Question {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => formatter.write_str("waiting for the user"),
            Self::Answered(fields) => {
                let fields: Vec<&str> = fields.iter().map(|field| field.name()).collect();
                write!(formatter, "answered by the user, in its {}", fields.join(" and "))
            }
        }
    }
}

impl Bruto {
    pub(super) fn view<'a>(&'a self, project: &'a Project, board: &'a Board) -> View<'a> {
        View { bruto: self, project, board, now: self.ports.clock.now(), linked: Linked::default() }
    }
}

impl<'a> View<'a> {
    pub(super) fn trail<'n>(&self, note: &'n Note) -> Trail<'n> {
        self.bruto.trail(self.project, note)
    }

    /// What `note` waits for.
    pub(super) fn obstacles(&self, note: &'a Note) -> impl Iterator<Item = Obstacle<'a>> {
        let blocks = |link: &&CrossLink| {
            link.kind == "blocked-by" && !self.target_of(link).status.is_some_and(Status::is_closed)
        };
        let notes = self.board.unfinished_before(note).map(Obstacle::Note);
        notes.chain(note.cross_links.iter().filter(blocks).map(Obstacle::Link))
    }

    pub(super) fn is_ready(&self, note: &'a Note) -> bool {
        self.obstacles(note).next().is_none()
    }

    /// Whether an agent that asks for work may be handed `note`.
    pub(super) fn is_on_offer(&self, note: &'a Note) -> bool {
        note.is_open_to_agents()
            && match note.status {
                Some(Status::ChangesRequested) => true,
                Some(Status::Todo) => self.is_ready(note),
                _ => false,
            }
    }

    /// The note to hand out next: those sent back come first, and then reading order decides.
    pub(super) fn next_on_offer(&self) -> Option<&'a Note> {
        let first =
            |status| self.board.notes().find(|note| note.status == Some(status) && self.is_on_offer(note));
        first(Status::ChangesRequested).or_else(|| first(Status::Todo))
    }

    /// `None` unless the note is `blocked`, and an agent made it so.
    pub(super) fn question(&self, note: &Note) -> Option<Question> {
        if note.status != Some(Status::Blocked) {
            return None;
        }
        let signature = note.details().signature.as_ref()?;
        let trail = self.trail(note);
        let mut fields = Vec::new();
        match trail.blocking() {
            Some(index) if trail.entries[index].has_state() => {
                fields
                    .extend(trail.edits_since(index).iter().filter(|it| it.by.is_none()).map(|it| it.field));
                // Sorting a note, or emptying a field, answers nothing.
                fields.retain(|field| field.is_content() && !field.of(note).is_empty());
                fields.sort();
                fields.dedup();
            }
            None if !trail.entries.is_empty() || signature.action != Action::Answer => return None,
            // With no state in the log, only feedback that no claim showed can be known as new.
            _ => {
                if !note.details().feedback.trim().is_empty()
                    && !trail.entries.iter().any(|it| was_shown_by(it, note))
                {
                    fields.push(Field::Feedback);
                }
            }
        }
        Some(if fields.is_empty() { Question::Open } else { Question::Answered(fields) })
    }

    pub(super) fn is_answered(&self, note: &Note) -> bool {
        matches!(self.question(note), Some(Question::Answered(_)))
    }

    /// The blocked notes that the user has answered, and that agents may take.
    pub(super) fn answered(&self) -> impl Iterator<Item = &'a Note> {
        self.board.notes().filter(|note| note.is_open_to_agents() && self.is_answered(note))
    }
}
