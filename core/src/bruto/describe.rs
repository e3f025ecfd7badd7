//! Notes and ghosts as text for a model.

use jiff::Timestamp;

use super::board::{Board, CrossLink, Environment, Ghost, Kind, Note, Signature, Status, Zone};
use super::evidence::{CitedRun, resembles_evidence};
use super::view::{Obstacle, View};
use super::words::{READ_ON, ago, count, fitting, inline, inline_up_to, quote, some_of, span, who};
use crate::text::time::iso;

/// Describes the notes of one board at one time.
#[derive(Clone, Copy)]
pub(super) struct Describer<'a> {
    pub view: &'a View<'a>,
    /// The most bytes shown of any one text or list of a note.
    pub longest: usize,
}

impl Describer<'_> {
    /// A heading and all that the note holds.
    pub(super) fn note(&self, note: &Note) -> String {
        let mut lines = vec![self.fields(note)];
        if resembles_evidence(&note.details().answer) {
            lines.extend(self.evidence(note));
        }
        lines.join("\n")
    }

    fn fields(&self, note: &Note) -> String {
        let (board, details) = (self.view.board, note.details());
        let mut lines = vec![format!("### {}", board.name(note))];
        if note.kind != Kind::Task {
            lines.push(format!("Kind: {}", note.kind.name()));
        }
        lines.extend(note.status.map(|status| format!("Status: {status}")));
        lines.extend(environment_of(board, note).map(|environment| {
            let protected = if environment.is_protected { " (protected)" } else { "" };
            let since = details.environment_at.map(|at| format!(", moved there {}", ago(at, self.view.now)));
            format!("Environment: {}{protected}{}", inline(&environment.name), since.unwrap_or_default())
        }));
        if note.is_read_only {
            lines.push("Access: read only for agents; do not answer or move it".into());
        }
        lines.extend(details.created_at.map(|at| format!("Created: {}", ago(at, self.view.now))));
        if details.sent_back > 0 {
            lines.push(format!("Sent back: {}", count(details.sent_back as usize, "time")));
        }
        lines.extend(reverted(note));
        lines.extend(note.holder().map(|holder| format!("Held by: {}", holding(holder, self.view.now))));
        lines.extend(self.view.question(note).map(|question| format!("Blocked: {question}")));
        lines.extend(self.text("Description", &details.description));
        lines.extend(self.list("Files", &details.files));
        lines.extend(self.list("Links", &details.links));
        lines.extend(self.list("Images", &details.images));
        lines.extend(self.text("Answer", &details.answer));
        lines.extend(self.list("Files changed", &details.answer_files));
        lines.extend(self.text("Feedback", &details.feedback));
        lines.extend(self.cross_links(&note.cross_links));
        lines.join("\n")
    }

    /// The note, the evidence for its answer, who changed it last, and the notes at the other ends of its arrows.
    pub(super) fn note_in_full(&self, note: &Note) -> String {
        let board = self.view.board;
        let mut lines = vec![self.fields(note)];
        lines.extend(self.evidence(note));
        lines.extend(note.details().signature.as_ref().map(|signature| {
            format!(
                "Last agent change: {} by {} at {}",
                signature.action.name(),
                author(signature),
                iso(signature.at)
            )
        }));
        let standing = |other: &Note, waits: bool| {
            let loose = if waits { "" } else { ", by a loose arrow" };
            format!("{} ({}){loose}", board.name(other), status_name(other.status))
        };
        let successors = board.successors(note).map(|other| standing(other, board.waits_for(other, note)));
        lines.extend(self.bullets("Points to", successors));
        let predecessors =
            board.predecessors(note).map(|other| standing(other, board.waits_for(note, other)));
        lines.extend(self.bullets("Pointed to from", predecessors));
        lines.join("\n")
    }

    /// The runs come from the log. The answer has them too, but anyone can write there what looks the same.
    fn evidence(&self, note: &Note) -> Option<String> {
        if !note.has_answer() {
            return None;
        }
        let runs = self.view.trail(note).standing_runs();
        if runs.is_empty() {
            return Some("Evidence: none. No run's receipt backs this answer.".to_owned());
        }
        self.bullets("Evidence from the log", runs.iter().map(CitedRun::item))
    }

    /// A heading and all that was copied of a ghost.
    pub(super) fn ghost(&self, zone: &Zone, ghost: &Ghost) -> String {
        let mut lines = vec![
            format!("### {}", self.view.board.name_of(&ghost.id, &ghost.title)),
            format!("Ghost, read only: it is worked on in the project {}", self.origin(zone)),
        ];
        if ghost.kind != Kind::Task {
            lines.push(format!("Kind: {}", ghost.kind.name()));
        }
        lines.extend(ghost.status.map(|status| format!("Status: {status}")));
        lines.extend(ghost.environment.as_ref().map(|name| format!("Environment: {}", inline(name))));
        lines.extend(self.text("Description", &ghost.description));
        lines.extend(self.list("Files", &ghost.files));
        lines.extend(self.cross_links(&ghost.cross_links));
        lines.join("\n")
    }

    /// A zone's project and the age of its copy.
    pub(super) fn origin(&self, zone: &Zone) -> String {
        let age = zone.synced_at.map_or("at an unknown time".into(), |at| ago(at, self.view.now));
        format!("\"{}\" (copied {age})", inline(&zone.project))
    }

    /// The rules in force as a section of about `room` bytes at most, if there are any.
    pub(super) fn rules(&self, room: usize) -> Option<String> {
        let rules = self.view.board.notes().filter(|note| note.is_rule_in_force());
        let mut parts = fitting(rules.clone().map(|rule| self.note(rule)), room);
        let left_out: Vec<&Note> = rules.skip(parts.len()).collect();
        if !left_out.is_empty() {
            let ids =
                some_of(left_out.iter().map(|rule| format!("[{}]", self.view.board.short_id(&rule.id))), 40);
            parts.push(format!("More rules apply that did not fit: {ids}. List them with list_notes and kind [\"rule\"], and read each with get_note."));
        }
        let lead = "## STANDING RULES\n\nThese hold for every task. Never answer or move them.";
        (!parts.is_empty()).then(|| format!("{lead}\n\n{}", parts.join("\n\n")))
    }

    fn text(&self, label: &str, text: &str) -> Option<String> {
        (!text.trim().is_empty()).then(|| format!("{label}:\n{}\n", quote(text, self.longest, READ_ON)))
    }

    fn list(&self, label: &str, items: &[String]) -> Option<String> {
        // The backticks keep an item from passing for a line of a list of notes.
        self.bullets(
            label,
            items.iter().map(|item| format!("`{}`", inline_up_to(item, self.longest.min(4_000)))),
        )
    }

    fn cross_links(&self, links: &[CrossLink]) -> Option<String> {
        let line = |link: &CrossLink| format!("{} {}", inline(&link.kind), linked_note(self.view, link));
        self.bullets("Cross-project links", links.iter().map(line))
    }

    fn bullets(&self, label: &str, items: impl ExactSizeIterator<Item = String>) -> Option<String> {
        let all = items.len();
        if all == 0 {
            return None;
        }
        let mut lines = fitting(items.map(|item| format!("- {item}")), self.longest);
        let more = all - lines.len();
        if more > 0 {
            lines.push(format!("({more} more. {READ_ON})"));
        }
        Some(format!("{label}:\n{}", lines.join("\n")))
    }
}

/// A note as a line of a list.
pub(super) fn line(view: &View<'_>, note: &Note) -> String {
    let mut parts = marks(view, note);
    if note.kind != Kind::Rule || note.status.is_some() {
        parts.insert(0, status_name(note.status).to_owned());
    }
    if view.cites_failed_run(note) {
        parts.push("cites a failed run".to_owned());
    }
    format!("- {} — {}", view.board.name(note), parts.join(" · "))
}

/// What a list says of a note after its status.
pub(super) fn marks(view: &View<'_>, note: &Note) -> Vec<String> {
    let sent_back = note.details().sent_back;
    let held = |holder: &Signature| {
        let span = span(holder.at, view.now).unwrap_or_else(|| "less than a minute".to_owned());
        format!("held by {} for {span}", author(holder))
    };
    let marks = [
        (note.kind != Kind::Task).then(|| note.kind.name().to_owned()),
        environment_of(view.board, note).map(|environment| inline(&environment.name)),
        note.is_read_only.then(|| "read only".to_owned()),
        (sent_back > 0).then(|| format!("sent back {sent_back}×")),
        (!note.reverted().is_empty()).then(|| "agent change reverted".to_owned()),
        note.holder().map(held),
        view.question(note).map(|question| question.to_string()),
    ];
    marks.into_iter().flatten().collect()
}

/// What `note` waits for, if anything.
pub(super) fn obstacles<'a>(view: &View<'a>, note: &'a Note) -> Option<String> {
    let name = |obstacle: &Obstacle<'_>| match obstacle {
        Obstacle::Note(other) => format!("{} ({})", view.board.name(other), status_name(other.status)),
        Obstacle::Link(link) => linked_note(view, link),
    };
    let all: Vec<_> = view.obstacles(note).collect();
    (!all.is_empty()).then(|| some_of(all.iter().map(name), 3))
}

/// Who holds a note, and since when.
pub(super) fn holding(holder: &Signature, now: Timestamp) -> String {
    format!("{} since {} ({})", author(holder), iso(holder.at), ago(holder.at, now))
}

pub(super) fn status_name(status: Option<Status>) -> &'static str {
    status.map_or("no status", Status::name)
}

pub(super) fn environment_of<'a>(board: &'a Board, note: &Note) -> Option<&'a Environment> {
    board.environments.find(note.environment.as_deref()?)
}

fn author(Signature { author, .. }: &Signature) -> String {
    who(&author.client, author.version.as_deref(), author.agent.as_deref())
}

fn linked_note(view: &View<'_>, link: &CrossLink) -> String {
    let target = view.target_of(link);
    let status = match target.status {
        status if target.is_live => format!(" ({})", status_name(status)),
        Some(status) => format!(" ({status} in a copy, which may be out of date)"),
        None => String::new(),
    };
    format!("{} in \"{}\"{status}", view.board.name_of(&link.note_id, &link.title), inline(&link.project))
}

/// The line that tells an agent which of its changes did not go through.
pub(super) fn reverted(note: &Note) -> Option<String> {
    let lost = note.reverted().iter().map(|(field, value)| match value {
        Some(value) => format!("{} (the agent wrote {})", inline(field), inline(&value.to_string())),
        None => inline(field),
    });
    (lost.len() > 0).then(|| {
        let lost = some_of(lost, 8);
        format!("Reverted: {lost}. The user was editing at the same time, so their value stayed and the agent's did not.")
    })
}
