//! `set_status` and `set_environment`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Action, Board, Note, Status};
use super::change::{Change, Report, Writing};
use super::describe::{environment_of, obstacles};
use super::feedback::quoted_feedback;
use super::words::inline;
use crate::{Call, Code, Error, Result};

/// The arguments of [`Bruto::set_status`].
#[derive(Deserialize, JsonSchema)]
pub struct SetStatus {
    id: String,
    #[schemars(with = "Status")]
    status: String,
    /// With changes-requested: what to put right.
    feedback: Option<String>,
    #[serde(flatten)]
    writing: Writing,
}

/// The arguments of [`Bruto::set_environment`].
#[derive(Deserialize, JsonSchema)]
pub struct SetEnvironment {
    id: String,
    /// An environment's id or name, such as dev.
    environment: String,
    #[serde(flatten)]
    writing: Writing,
}

impl Bruto {
    /// Moves a note without answering it.
    pub fn set_status(&self, call: &Call, input: SetStatus) -> Result<String> {
        let change = self.change(call, &input.writing)?;
        change.apply(|draft| {
            let note = change.note_to_change(draft, &input.id)?;
            let status = Status::from_argument(&input.status)?;
            let feedback = input.feedback.as_deref().filter(|feedback| !feedback.trim().is_empty());
            if feedback.is_some() && status != Status::ChangesRequested {
                return Err(Error::invalid(
                    "feedback goes only with the status changes-requested.",
                    "Send the note back with that status, or add to it with update_note or answer_note.",
                ));
            }
            // A call that is repeated must not say it twice.
            let new_feedback =
                feedback.filter(|feedback| !ends_with_paragraph(&note.details().feedback, feedback));
            let is_repeat = new_feedback.is_none()
                && note.status == Some(status)
                && note.reverted().is_empty()
                && note
                    .details()
                    .signature
                    .as_ref()
                    .is_some_and(|signature| signature.action == Action::Status)
                && change.has_signed(note);
            if !is_repeat {
                draft.set_status(note, status);
                draft.sign(note, Action::Status);
            }
            draft.edit_text(note, "feedback", Vec::new(), new_feedback);
            let summary = format!(
                "{} is {} \"{status}\"{}.",
                draft.board.name(note),
                if is_repeat { "already" } else { "now" },
                if feedback.is_some() { ", with your feedback" } else { "" }
            );
            let mut report = Report::from(summary);
            report.warnings.extend(change.displaced(note));
            report.warnings.extend(change.closed_early(draft.board, note, status));
            // The next answer will clear the feedback, as if the user had sent the note back with it.
            if status == Status::ChangesRequested
                && change.has_unseen_feedback(&self.trail(&change.project, note), note)
            {
                report.details.push(quoted_feedback(note));
            }
            Ok(|_: &Board| report)
        })
    }

    /// Records where a note's work is deployed.
    pub fn set_environment(&self, call: &Call, input: SetEnvironment) -> Result<String> {
        let change = self.change(call, &input.writing)?;
        change.apply(|draft| {
            let board = draft.board;
            let note = change.note_to_change(draft, &input.id)?;
            let (from, to) = (environment_of(board, note), board.environments.require(&input.environment)?);
            let mut report =
                Report::from(format!("{} is already in {}.", board.name(note), inline(&to.name)));
            if from != Some(to) {
                if let Some(protected) = from.into_iter().chain([to]).find(|end| end.is_protected) {
                    let way = if protected == to { "into" } else { "out of" };
                    return Err(Error::new(
                        Code::Refused,
                        format!(
                            "{} cannot be moved {way} {}, which is protected.",
                            board.name(note),
                            inline(&protected.name)
                        ),
                        "Only the user makes that move. Tell them when the note is ready for it.",
                    ));
                }
                draft.set_environment(note, to);
                // Another stamp would end the work that this client is doing on the note.
                if note.holder().is_none_or(|holder| holder.author.client != draft.author.client) {
                    draft.sign(note, Action::Environment);
                    report.warnings.extend(change.displaced(note));
                }
                report.summary = format!("{} is now in {}.", board.name(note), inline(&to.name));
            }
            Ok(|_: &Board| report)
        })
    }
}

impl Change<'_> {
    /// A warning, if `status` calls a note done while it still waits for others.
    pub(super) fn closed_early(&self, board: &Board, note: &Note, status: Status) -> Option<String> {
        if status != Status::Done {
            return None;
        }
        Some(format!("Warning: it is done while it still waits for {}.", obstacles(&self.view(board), note)?))
    }
}

fn ends_with_paragraph(text: &str, paragraph: &str) -> bool {
    text.trim_end().strip_suffix(paragraph.trim()).is_some_and(|rest| rest.is_empty() || rest.ends_with('\n'))
}
