//! `answer_note`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Bruto;
use super::board::{Action, Board, Draft, Note, Status};
use super::change::{Change, Report, Writing};
use super::describe::status_name;
use super::evidence::{CitedRun, resembles_evidence, with_evidence};
use super::feedback::quoted_feedback;
use super::files::unlisted;
use super::log::{Entry, Field, Trail, Work};
use super::news::News;
use super::words::{count, who};
use crate::text::marks;
use crate::{Call, Error, Result};

/// The arguments of [`Bruto::answer_note`].
#[derive(Deserialize, JsonSchema)]
pub struct AnswerNote {
    id: String,
    /// What you did, in Markdown.
    response: String,
    /// The files you created or changed.
    files: Option<Vec<String>>,
    /// runIds from bruno-mcp. Their receipts are added as evidence.
    runs: Option<Vec<String>>,
    /// Default: review. in-progress keeps your hold; blocked asks the user.
    #[schemars(with = "Option<Status>")]
    status: Option<String>,
    /// Add to the earlier answer instead of replacing it.
    append: Option<bool>,
    #[serde(flatten)]
    writing: Writing,
}

/// One answer, with what the log says about its note.
struct Answer<'a> {
    change: &'a Change<'a>,
    input: &'a AnswerNote,
    note: &'a Note,
    trail: &'a Trail<'a>,
    is_own: &'a dyn Fn(&Entry) -> bool,
    /// The work that this answer is part of.
    work: Option<Work>,
    news: News<'a>,
}

impl Bruto {
    /// Writes what was done, and sends the note to review.
    pub fn answer_note(&self, call: &Call, input: AnswerNote) -> Result<String> {
        let mut change = self.change(call, &input.writing)?;
        change.files = self.board_paths(&change.project, input.files.as_deref().unwrap_or_default());
        let runs = change.cited_runs(input.runs.as_deref().unwrap_or_default());
        change.apply(|draft| {
            let note = change.note_to_change(draft, &input.id)?;
            let asked = input.status.as_deref().map(Status::from_argument).transpose()?;
            if input.response.trim().is_empty() {
                return Err(Error::invalid(
                    "The response is blank.",
                    "Say what you did. To only move the note, use set_status.",
                ));
            }
            let trail = self.trail(&change.project, note);
            let is_own = trail.lines_of(self, &change.author);
            let work = trail.work(&is_own).or_else(|| trail.open_work());
            let news = News::since(&trail, work, &is_own);
            let answer =
                Answer { change: &change, input: &input, note, trail: &trail, is_own: &is_own, work, news };
            let report = answer.give(draft, asked, runs.clone()?)?;
            Ok(|_: &Board| report)
        })
    }
}

impl Answer<'_> {
    fn give(&self, draft: &mut Draft<'_>, asked: Option<Status>, mut runs: Vec<CitedRun>) -> Result<Report> {
        let (change, note) = (self.change, self.note);
        for run in &mut runs {
            run.compare_with_claim(self.work.map(|work| self.trail.entries[work.began].at));
        }
        let mut report = Report::default();
        let status = self.move_note(draft, asked, &mut report);
        self.write_text(draft, &with_evidence(&self.input.response, &runs), &mut report)?;
        draft.add_to_list(note, "aiFilePaths", unlisted(&change.files, &note.details().answer_files));
        if status.is_none() {
            report.logged.push(("keepsStatus", true.into()));
        }
        if self.successor().is_some() {
            report.logged.push(("late", true.into()));
        } else {
            self.sign(draft, status, &mut report);
            self.settle_feedback(draft, status, &mut report);
        }
        self.news.tell(note, &mut report);

        let extras = match (change.files.len(), runs.len()) {
            (0, 0) => String::new(),
            (files, 0) => format!(" and {}", count(files, "file")),
            (0, runs) => format!(" and {}", count(runs, "run")),
            (files, runs) => format!(", {} and {}", count(files, "file"), count(runs, "run")),
        };
        let standing = match status {
            Some(status) => format!("is now \"{status}\""),
            None => format!("stays \"{}\"", status_name(note.status)),
        };
        report.summary = format!("{} {standing}, with your answer{extras}.", draft.board.name(note));
        self.report_runs(&runs, &mut report);
        Ok(report)
    }

    /// The claim by which another agent took the note from the one who answers.
    fn successor(&self) -> Option<&Entry> {
        Some(&self.trail.entries[self.work?.taken_over?])
    }

    /// Returns the note's new status, or `None` if it keeps the one that somebody else gave it.
    fn move_note(&self, draft: &mut Draft<'_>, asked: Option<Status>, report: &mut Report) -> Option<Status> {
        let note = self.note;
        let was_moved = self.news.has(Field::Status) && note.status != Some(Status::InProgress);
        if let Some(claim) = self.successor() {
            let holds = if note.holder().is_some() { ", and holds it" } else { "" };
            report.warnings.push(format!(
                "Warning: another agent, {}, took this note over{holds}. Your text was added to its answer, and \
                 nothing else changed. Stop working on it, and call claim_note for the next note.",
                claim.author()
            ));
            return None;
        }
        if was_moved && asked.is_none() {
            report.warnings.push(
                "Warning: the note was moved meanwhile, and that status stays. Pass status only if you were \
                 asked to move it."
                    .into(),
            );
            return None;
        }
        let status = asked.unwrap_or(Status::Review);
        if note.is_closed() && !status.is_closed() {
            report
                .warnings
                .push(format!("Warning: it was \"{}\", and is open again.", status_name(note.status)));
        }
        report.warnings.extend(self.change.closed_early(draft.board, note, status));
        draft.set_status(note, status);
        Some(status)
    }

    /// Stores `text` after as much of the earlier answer as has to stay.
    fn write_text(&self, draft: &mut Draft<'_>, text: &str, report: &mut Report) -> Result<()> {
        let note = self.note;
        let standing = self.trail.standing_answers();
        let whole = if note.has_answer() { note.details().answer.len() } else { 0 };
        let is_shared = whole > 0
            && (self.successor().is_some() || self.trail.has_text_of_others(self.work, self.is_own));
        // Only the caller's own last part may go, and only if nobody has touched the answer since.
        let own_part = standing.last().filter(|last| {
            (self.is_own)(last) && last.left().get(Field::Answer) == Some(&Field::Answer.of(note))
        });
        let start = match own_part {
            _ if self.input.append == Some(true) => whole,
            _ if !is_shared => 0,
            Some(last) if self.successor().is_none() => {
                note.details().answer.floor_char_boundary(last.answer_start())
            }
            _ => whole,
        };
        marks::refuse_overwrite(&note.details().answer[start..].into(), &text.into())?;
        if is_shared && start > 0 && (self.successor().is_some() || self.input.append != Some(true)) {
            let author = &self.change.author;
            let name = who(&author.client, author.version.as_deref(), author.agent.as_deref());
            draft.write_after(note, "aiResponse", start, &format!("**From {name}:**\n\n{text}"));
            if self.successor().is_none() {
                report
                    .warnings
                    .push("The answer had text of the user or of another agent. Yours follows it.".into());
            }
        } else {
            draft.write_after(note, "aiResponse", start, text);
        }
        report.logged.push(("answerStart", start.into()));
        if 0 < start && start < whole {
            report.logged.push(("replacesOwn", true.into()));
        }
        // The log has every answer, but not what stood there before the first.
        if start < whole && standing.first().is_none_or(|first| first.answer_start() > start) {
            report.logged.push(("replaced", json!({"answer": note.details().answer})));
        }
        Ok(())
    }

    fn sign(&self, draft: &mut Draft<'_>, status: Option<Status>, report: &mut Report) {
        let note = self.note;
        let displaced = self.change.displaced(note);
        if status != Some(Status::InProgress) {
            draft.sign(note, Action::Answer);
            report.warnings.extend(displaced);
        } else if note.holder().is_none() {
            draft.sign(note, Action::Answer);
            report
                .warnings
                .push("Nobody holds the note. To go on with it, call claim_note with its id.".into());
        } else if displaced.is_none() && !note.reverted().is_empty() {
            // The stamp is the hold, so it stays. Only its list of reverted changes is out of date now.
            draft.sign(note, Action::Status);
        }
    }

    /// Clears the feedback that the answer deals with, and quotes any that its author has not seen.
    fn settle_feedback(&self, draft: &mut Draft<'_>, status: Option<Status>, report: &mut Report) {
        let note = self.note;
        // A claim would have put the note in progress.
        let is_unclaimed =
            note.status == Some(Status::ChangesRequested) && self.work.is_none_or(|work| work.is_over);
        if !is_unclaimed && self.change.has_unseen_feedback(self.trail, note) {
            report
                .warnings
                .push("Warning: the note has feedback that you were not shown, so it stays.".into());
            let feedback = quoted_feedback(note);
            report.details.push(format!(
                "{feedback}\n\nTo act on it, claim the note, and answer again when you are done."
            ));
        } else if is_unclaimed || status.or(note.status) == Some(Status::Review) {
            draft.clear_feedback(note);
            if !note.details().feedback.trim().is_empty() {
                report.logged.push(("feedback", note.details().feedback.as_str().into()));
            }
        }
    }

    fn report_runs(&self, runs: &[CitedRun], report: &mut Report) {
        if resembles_evidence(&self.input.response) {
            report.warnings.push(
                "Warning: your text looks like evidence, so the answer says that you wrote it. Cite runs with runs."
                    .into(),
            );
        }
        if runs.is_empty() {
            return;
        }
        report.warnings.extend(runs.iter().map(|run| format!("{}.", run.verdict())));
        if !runs.iter().all(CitedRun::has_passed) {
            report.warnings.push("Warning: a run failed, and the note shows that under your answer. Fix it and answer again, or \
                 set the status blocked.".into());
        }
        if runs.iter().any(CitedRun::is_before_claim) {
            report.warnings.push(
                "Warning: a run from before the claim says nothing about your work. Run it again.".into(),
            );
        }
        report.logged.push(("runs", json!(runs)));
    }
}
