//! `connect_notes`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Board, Draft, Note};
use super::change::{Report, Writing};
use crate::{Call, Code, Error, Result};

/// The arguments of [`Bruto::connect_notes`].
#[derive(Deserialize, JsonSchema)]
pub struct ConnectNotes {
    from: String,
    to: String,
    /// Default: add. For an existing arrow from→to: reverse turns it round, loosen ends the waiting.
    mode: Option<Mode>,
    #[serde(flatten)]
    writing: Writing,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Add,
    Reverse,
    Loosen,
}

impl Bruto {
    /// Draws an arrow, turns one round, or keeps one from holding its note up.
    pub fn connect_notes(&self, call: &Call, input: ConnectNotes) -> Result<String> {
        self.change(call, &input.writing)?.apply(|draft| {
            let board = draft.board;
            let from = board.find_note(&input.from)?;
            draft.subjects.push(from.id.clone());
            let to = board.find_note(&input.to)?;
            if from.position == to.position {
                let message = format!("{} cannot point at itself.", board.name(from));
                return Err(Error::invalid(message, "Give the ids of two different notes."));
            }
            let mode = input.mode.unwrap_or_default();
            let summary = match mode {
                Mode::Add => add(draft, from, to),
                Mode::Reverse => reverse(draft, from, to)?,
                Mode::Loosen => loosen(draft, from, to)?,
            };
            // The arrow as it is afterwards.
            let (start, end) = match mode {
                Mode::Reverse => (to.position, from.position),
                Mode::Add | Mode::Loosen => (from.position, to.position),
            };
            Ok(move |after: &Board| {
                let mut report = Report::from(summary);
                if after.waits_for(after.note(end), after.note(start))
                    && after.held_up_by([end]).contains(&start)
                {
                    report.warnings.push(
                        "Warning: this arrow closes a cycle, and todo notes in a cycle never become ready."
                            .into(),
                    );
                }
                report
            })
        })
    }
}

fn add(draft: &mut Draft<'_>, from: &Note, to: &Note) -> String {
    let [start, end] = [from, to].map(|note| draft.board.name(note));
    match draft.board.arrow(from, to) {
        None => {
            draft.add_arrow(&from.id, &to.id);
            format!("{start} now points to {end}.")
        }
        Some(arrow) if arrow.waits => format!("{start} already points to {end}."),
        Some(_) => {
            draft.set_arrow_waits(from, to, true);
            format!("The arrow from {start} to {end} was loose, and holds that note up again.")
        }
    }
}

fn reverse(draft: &mut Draft<'_>, from: &Note, to: &Note) -> Result<String> {
    let board = draft.board;
    require_arrow(board, from, to)?;
    let [start, end] = [from, to].map(|note| board.name(note));
    // The app would drop one of two equal arrows.
    if board.arrow(to, from).is_some() {
        return Err(Error::new(
            Code::AlreadyExists,
            format!("{end} points to {start} as well, so this arrow cannot be turned round."),
            "To end the cycle, give the wrong one of the two the mode loosen.",
        ));
    }
    draft.reverse_arrow(from, to);
    Ok(format!("The arrow was turned round: {end} now points to {start}."))
}

fn loosen(draft: &mut Draft<'_>, from: &Note, to: &Note) -> Result<String> {
    let board = draft.board;
    let waits = require_arrow(board, from, to)?;
    if waits {
        draft.set_arrow_waits(from, to, false);
    }
    let when = if waits { "now" } else { "already" };
    Ok(format!(
        "The arrow from {} to {} is {when} loose, and holds nothing up.",
        board.name(from),
        board.name(to)
    ))
}

/// Whether the arrow, which must be there, makes `to` wait.
fn require_arrow(board: &Board, from: &Note, to: &Note) -> Result<bool> {
    if let Some(arrow) = board.arrow(from, to) {
        return Ok(arrow.waits);
    }
    let hint = match board.arrow(to, from) {
        Some(_) => {
            "There is one the other way. from and to name an arrow as it is now, so to change that one, swap them."
        }
        None => "get_note shows a note's arrows.",
    };
    let message = format!("There is no arrow from {} to {}.", board.name(from), board.name(to));
    Err(Error::new(Code::NotFound, message, hint))
}
