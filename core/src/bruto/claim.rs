//! `claim_note`: how several agents share out the work of one board.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Action, Board, Draft, Kind, Note, Status};
use super::change::{Change, Report, Writing};
use super::context::ROOM_FOR_RULES;
use super::describe::{Describer, holding, obstacles, reverted, status_name};
use super::feedback::{Feedback, shown_in};
use super::files::{overlap, tidy};
use super::words::{USUAL_REPLY, count, inline, some_of};
use crate::{Call, Code, Error, Result};

/// How many notes or cycles a warning names before it only counts them.
const MOST_NAMED: usize = 5;

/// The arguments of [`Bruto::claim_note`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimNote {
    /// Default: the next note.
    id: Option<String>,
    /// Take the named note even if another agent holds it.
    take_over: Option<bool>,
    #[serde(flatten)]
    writing: Writing,
}

impl Bruto {
    /// Takes a note for the caller alone, and returns it with the standing rules.
    pub fn claim_note(&self, call: &Call, input: ClaimNote) -> Result<String> {
        let change = self.change(call, &input.writing)?;
        change.apply(|draft| {
            let board = draft.board;
            let note = match input.id.as_deref().filter(|id| !id.trim().is_empty()) {
                Some(id) => Some(change.named_note(draft, id, input.take_over == Some(true))?),
                None => board.next_on_offer().inspect(|note| draft.subjects.push(note.id.clone())),
            };
            let mut report = note.map_or_else(|| nothing_to_take(board), |note| change.take(draft, note));
            let position = note.map(|note| note.position);
            Ok(move |after: &Board| {
                report.warnings.extend(cycles(after));
                if let Some(position) = position {
                    let describer =
                        Describer { board: after, now: self.ports.clock.now(), longest: USUAL_REPLY / 2 };
                    let described = describer.note_in_full(after.note(position));
                    report.feedback = shown_in(&described, after.note(position)).map(Feedback::Shown);
                    report.details.push(described);
                    report
                        .details
                        .extend(Describer { longest: ROOM_FOR_RULES / 3, ..describer }.rules(ROOM_FOR_RULES));
                }
                report
            })
        })
    }
}

impl Change<'_> {
    fn named_note<'b>(&self, draft: &mut Draft<'b>, id: &str, take_over: bool) -> Result<&'b Note> {
        let note = self.note_to_change(draft, id)?;
        match self.bruto.holders.rival(&self.project, &self.author, note) {
            Some(rival) if !take_over => Err(Error::new(
                Code::Refused,
                format!("{} is held by another agent, {}.", draft.board.name(note), holding(rival)),
                "Call claim_note without an id for the next free note. If that agent has stopped, pass takeOver: true.",
            )),
            _ => Ok(note),
        }
    }

    fn take(&self, draft: &mut Draft<'_>, note: &Note) -> Report {
        let board = draft.board;
        let mut report = Report::from(format!("You already hold {}.", board.name(note)));
        report.warnings.extend(self.displaced(note));
        if note.holder().is_none() || !report.warnings.is_empty() {
            draft.set_status(note, Status::InProgress);
            draft.sign(note, Action::Status);
            report.summary = format!(
                "Claimed {}: it was \"{}\" and is now \"in-progress\".",
                board.name(note),
                status_name(note.status)
            );
            // The new stamp wipes this from the note, so it is said here.
            report.warnings.extend(reverted(note));
        }
        if note.is_closed() || note.status == Some(Status::Review) {
            report.warnings.push(
                "Warning: this note was finished already. Read its answer before you redo any of it.".into(),
            );
        }
        report.warnings.extend(
            obstacles(board, note)
                .map(|obstacles| format!("Warning: it is not ready, as it waits for {obstacles}.")),
        );
        report.warnings.extend(self.shared_files(board, note));
        report
    }

    /// A warning for each note of another agent that is about the same files as `note`.
    fn shared_files(&self, board: &Board, note: &Note) -> Vec<String> {
        let ours: Vec<String> = note.all_files().map(tidy).collect();
        let warning = |other: &Note| {
            let rival = self.bruto.holders.rival(&self.project, &self.author, other)?;
            let mut shared: Vec<String> = other.all_files().map(tidy).collect();
            shared.retain(|theirs| ours.iter().any(|ours| overlap(ours, theirs)));
            shared.sort();
            shared.dedup();
            (!shared.is_empty()).then(|| {
                let files = some_of(shared.iter().map(|file| inline(file)), MOST_NAMED);
                format!(
                    "Warning: its files overlap those of {}, held by {}: {files}.",
                    board.name(other),
                    holding(rival)
                )
            })
        };
        at_most_a_few(
            board.notes().filter(|other| other.position != note.position).filter_map(warning),
            "such overlap",
        )
    }
}

/// Why the queue is empty.
fn nothing_to_take(board: &Board) -> Report {
    let with =
        |status| board.notes().filter(move |note| note.kind != Kind::Rule && note.status == Some(status));
    let waiting = with(Status::Todo).filter(|note| !note.is_read_only);
    let read_only = with(Status::Todo).chain(with(Status::ChangesRequested)).filter(|note| note.is_read_only);
    let mut tally = vec![(waiting.clone().count(), "todo but waiting"), (read_only.count(), "read only")];
    tally.extend(
        [Status::InProgress, Status::Blocked, Status::Review, Status::Idea]
            .map(|status| (with(status).count(), status.name())),
    );
    let tally: Vec<String> =
        tally.iter().filter(|(notes, _)| *notes > 0).map(|(notes, what)| format!("{notes} {what}")).collect();

    let mut report = Report::from("Nothing to claim: no note is sent back, or todo and ready.".to_owned());
    if !tally.is_empty() {
        report.summary += &format!(" Open notes: {}.", tally.join(", "));
    }
    let reason = |note| Some(format!("{} waits for {}.", board.name(note), obstacles(board, note)?));
    report.warnings.extend(waiting.take(MOST_NAMED).filter_map(reason));
    report
}

fn cycles(board: &Board) -> Vec<String> {
    let warning = |ring: Vec<&Note>| {
        format!(
            "Warning: a cycle of arrows keeps these notes from ever being ready: {}. Claim one of them by its id, or ask the user to remove an arrow.",
            some_of(ring.iter().map(|note| board.name(note)), MOST_NAMED)
        )
    };
    at_most_a_few(board.cycles().into_iter().map(warning), "cycle")
}

fn at_most_a_few(mut warnings: impl Iterator<Item = String>, noun: &str) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(MOST_NAMED).collect();
    let more = warnings.count();
    shown.extend((more > 0).then(|| format!("And {}.", count(more, &format!("more {noun}")))));
    shown
}
