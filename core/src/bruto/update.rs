//! `set_status`, `set_environment` and `answer_note`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Action, Board, Draft, Note, Status};
use super::change::{Change, Report, Writing};
use super::describe::{environment_of, holding};
use super::feedback::Feedback;
use super::files::tidy;
use super::words::{USUAL_REPLY, count, inline, quote};
use crate::text::marks;
use crate::{Call, Code, Error, Result};

/// The arguments of [`Bruto::set_status`].
#[derive(Deserialize, JsonSchema)]
pub struct SetStatus {
    id: String,
    #[schemars(with = "Status")]
    status: String,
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

/// The arguments of [`Bruto::answer_note`].
#[derive(Deserialize, JsonSchema)]
pub struct AnswerNote {
    id: String,
    /// What you did, in Markdown.
    response: String,
    /// The files you created or changed.
    files: Option<Vec<String>>,
    /// Default: review.
    #[schemars(with = "Option<Status>")]
    status: Option<String>,
    /// Add to the earlier answer instead of replacing it.
    append: Option<bool>,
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
            let is_repeat = note.status == Some(status)
                && note.reverted().is_empty()
                && note.signature.as_ref().is_some_and(|signature| signature.action == Action::Status)
                && self.holders.has_signed(&change.project, draft.author, note);
            if !is_repeat {
                draft.set_status(note, status);
                draft.sign(note, Action::Status);
            }
            let summary = format!(
                "{} is {} \"{status}\".",
                draft.board.name(note),
                if is_repeat { "already" } else { "now" }
            );
            let mut report = Report::from(summary);
            report.warnings.extend(change.displaced(note));
            // The next answer will clear the feedback, as if the user had sent the note back with it.
            if status == Status::ChangesRequested && change.has_unseen_feedback(note) {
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

    /// Writes what was done, and sends the note to review.
    pub fn answer_note(&self, call: &Call, input: AnswerNote) -> Result<String> {
        let mut change = self.change(call, &input.writing)?;
        change.files = self.board_paths(&change.project, input.files.as_deref().unwrap_or_default());
        change.apply(|draft| {
            let note = change.note_to_change(draft, &input.id)?;
            let status = input.status.as_deref().map_or(Ok(Status::Review), Status::from_argument)?;
            if input.response.trim().is_empty() {
                return Err(Error::invalid(
                    "The response is blank.",
                    "Say what you did. To only move the note, use set_status.",
                ));
            }
            let listed: Vec<String> = note.answer_files.iter().map(|file| tidy(file)).collect();
            let new_files: Vec<&str> =
                change.files.iter().filter(|file| !listed.contains(file)).map(String::as_str).collect();
            draft.set_status(note, status);
            let appends = input.append == Some(true);
            if !appends {
                marks::refuse_overwrite(&note.answer.as_str().into(), &input.response.as_str().into())?;
            }
            draft.set_answer(note, &input.response, appends);
            draft.add_answer_files(note, &new_files);
            draft.sign(note, Action::Answer);

            let files = match change.files.len() {
                0 => String::new(),
                files => format!(" and {}", count(files, "file")),
            };
            let mut report = Report::from(format!(
                "{} is now \"{status}\", with your answer{files}.",
                draft.board.name(note)
            ));
            report.warnings.extend(change.displaced(note));
            if status == Status::InProgress {
                report.warnings.push(
                    "After an answer nobody holds the note. To go on with it, call claim_note with its id."
                        .into(),
                );
            }
            change.settle_feedback(draft, note, status, &mut report);
            Ok(|_: &Board| report)
        })
    }
}

impl Change<'_> {
    /// Clears the feedback that an answer deals with, and quotes any that its author has not seen.
    fn settle_feedback(&self, draft: &mut Draft<'_>, note: &Note, status: Status, report: &mut Report) {
        // A claim would have put the note in progress.
        let is_unclaimed = note.status == Some(Status::ChangesRequested);
        if !is_unclaimed && self.has_unseen_feedback(note) {
            report
                .warnings
                .push("Warning: the note has feedback that you were not shown, so it stays.".into());
            let feedback = quoted_feedback(note);
            report.details.push(format!(
                "{feedback}\n\nTo act on it, claim the note, and answer again when you are done."
            ));
        } else if is_unclaimed || status == Status::Review {
            draft.clear_feedback(note);
            if !note.feedback.trim().is_empty() {
                report.feedback = Some(Feedback::Cleared(note.feedback.clone()));
            }
        }
    }

    /// A warning, if signing `note` ends another agent's hold on it.
    pub(super) fn displaced(&self, note: &Note) -> Option<String> {
        let rival = self.bruto.holders.rival(&self.project, &self.author, note)?;
        Some(format!("Warning: it was held by another agent, {}, who no longer holds it.", holding(rival)))
    }
}

fn quoted_feedback(note: &Note) -> String {
    format!("Feedback:\n{}", quote(&note.feedback, USUAL_REPLY / 2, "get_note has the rest."))
}
