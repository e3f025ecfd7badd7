//! `claim_note`: how several agents share out the work of one board.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Action, Board, Draft, Kind, Note, Status};
use super::change::{Applied, Change, Report, Writing};
use super::context::ROOM_FOR_RULES;
use super::describe::{Describer, holding, line, obstacles, reverted, status_name};
use super::feedback::shown_in;
use super::files::{overlap, tidy};
use super::handover::{earlier_answers, whereabouts};
use super::news::News;
use super::view::{Question, View};
use super::wait::Wait;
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
    /// Get back the note that you hold, if any; else the next.
    resume: Option<bool>,
    /// Wait this long for a note to take.
    #[schemars(range(max = 600_000))]
    wait_ms: Option<u64>,
    #[serde(flatten)]
    writing: Writing,
}

/// One call of `claim_note`.
struct Claim<'a> {
    change: &'a Change<'a>,
    id: Option<&'a str>,
    takes_over: bool,
    resumes: bool,
    waits: bool,
}

impl Bruto {
    /// Takes a note for the caller alone, and returns it with the answers that lead to it and the standing rules.
    pub fn claim_note(&self, call: &Call, input: ClaimNote) -> Result<String> {
        let change = self.change(call, &input.writing)?;
        let wait = Wait::new(self, &*call.caller, &change.project, input.wait_ms);
        let claim = Claim {
            change: &change,
            id: input.id.as_deref().filter(|id| !id.trim().is_empty()),
            takes_over: input.take_over == Some(true),
            resumes: input.resume == Some(true),
            waits: wait.is_some(),
        };
        let applied = match wait {
            Some(wait) => claim.wait_and_attempt(wait)?,
            None => claim.attempt()?,
        };
        Ok(claim.reply(applied))
    }
}

impl Claim<'_> {
    fn wait_and_attempt(&self, mut wait: Wait<'_>) -> Result<Applied> {
        let mut old_answers = None;
        loop {
            let mut has_new_answer = false;
            let is_in_time = wait.until(|view| {
                has_new_answer = self.id.is_none() && self.has_new_answer(view, &mut old_answers);
                // The attempt reports a wrong id.
                has_new_answer || !matches!(self.choose(view), Ok(None))
            })?;
            let mut applied = self.attempt()?;
            if !applied.report.is_idle || has_new_answer {
                return Ok(applied);
            }
            if !is_in_time {
                applied.report.summary += &format!(" Waited {}.", wait.time_taken());
                return Ok(applied);
            }
            // Another agent was faster.
        }
    }

    /// Whether the user has answered the caller's own question, or any question since the wait began. An older
    /// answer to another agent does not count, or no wait would last until somebody took that note.
    fn has_new_answer(&self, view: &View<'_>, old: &mut Option<HashSet<String>>) -> bool {
        let answered: Vec<&Note> = view.answered().collect();
        let old = old.get_or_insert_with(|| {
            answered.iter().filter(|note| !self.change.has_signed(note)).map(|note| note.id.clone()).collect()
        });
        answered.iter().any(|note| !old.contains(&note.id))
    }

    /// The note to take now, if there is one.
    fn choose<'b>(&self, view: &View<'b>) -> Result<Option<&'b Note>> {
        let Some(id) = self.id else {
            let own = if self.resumes { self.held(view.board).next() } else { None };
            return Ok(own.or_else(|| view.next_on_offer()));
        };
        let note = view.board.find_note(id)?;
        let is_free = match note.status {
            _ if !self.waits || !note.is_open_to_agents() => true,
            Some(Status::InProgress) => self.takes_over || self.change.rival(note).is_none(),
            Some(Status::Blocked) => view.is_answered(note),
            Some(Status::Review | Status::Done | Status::Wontfix) => false,
            Some(Status::ChangesRequested) => true,
            Some(Status::Idea | Status::Todo) | None => view.is_ready(note),
        };
        Ok(if is_free { Some(note) } else { None })
    }

    fn held<'b>(&self, board: &'b Board) -> impl Iterator<Item = &'b Note> {
        board.notes().filter(|note| {
            note.holder().is_some() && note.is_open_to_agents() && self.change.has_signed(note)
        })
    }

    fn attempt(&self) -> Result<Applied> {
        let change = self.change;
        change.carry_out(|draft| {
            let view = change.view(draft.board);
            let chosen = self.choose(&view)?;
            let mut report = match chosen {
                Some(note) => self.take(draft, &view, note)?,
                None => self.nothing_to_take(&view)?,
            };
            let position = chosen.map(|note| note.position);
            Ok(move |after: &Board| {
                if let Some(note) = position.map(|position| after.note(position)) {
                    let described =
                        Describer { view: &change.view(after), longest: USUAL_REPLY / 2 }.note_in_full(note);
                    report.logged.extend(
                        shown_in(&described, note).map(|it| ("feedbackShown", it.to_string().into())),
                    );
                    report.details.push(described);
                }
                report
            })
        })
    }

    /// Adds what needs no lock.
    fn reply(&self, Applied { mut report, board, subjects }: Applied) -> String {
        let view = self.change.view(&board);
        let taken = subjects.first().and_then(|id| board.with_id(id));
        let others =
            self.held(&board).filter(|note| taken.is_none_or(|taken| taken.position != note.position));
        let others: Vec<String> = others.map(|note| board.name(note)).collect();
        if !others.is_empty() {
            report.warnings.push(format!(
                "Warning: you still hold {}. To go on there, call claim_note with resume: true or with the id.",
                some_of(others.into_iter(), MOST_NAMED)
            ));
        }
        let is_anonymous = |note: &Note| self.change.rival(note).is_some_and(|it| it.author.agent.is_none());
        if self.resumes && self.change.author.agent.is_none() && board.notes().any(is_anonymous) {
            report.warnings.push(
                "Without an agent id, resume finds only what this server claimed. If a note in list_notes was \
                 yours before a restart, claim it with its id and takeOver: true."
                    .into(),
            );
        }
        let answered: Vec<String> = view.answered().map(|note| board.name(note)).collect();
        if !answered.is_empty() {
            report.warnings.insert(
                0,
                format!(
                    "Blocked, and answered by the user: {}. Take such a note with claim_note and its id.",
                    some_of(answered.into_iter(), MOST_NAMED)
                ),
            );
        }
        report.warnings.extend(cycles(&board));
        if let Some(note) = taken {
            report.details.extend(whereabouts(&view, note));
            report.details.extend(earlier_answers(&view, note));
            report
                .details
                .extend(Describer { view: &view, longest: ROOM_FOR_RULES / 3 }.rules(ROOM_FOR_RULES));
        }
        self.change.reply(report)
    }

    fn take<'b>(&self, draft: &mut Draft<'_>, view: &View<'b>, note: &'b Note) -> Result<Report> {
        let (change, board) = (self.change, draft.board);
        change.require_open(draft, note)?;
        let rival = change.rival(note);
        if let Some(rival) = rival.filter(|_| !self.takes_over) {
            return Err(Error::new(
                Code::Refused,
                format!("{} is held by another agent, {}.", board.name(note), holding(rival, view.now)),
                "Call claim_note without an id for the next free note. If that agent has stopped, pass takeOver: true.",
            ));
        }
        let mut report = Report::from(format!("You already hold {}.", board.name(note)));
        if note.holder().is_none() || rival.is_some() {
            draft.set_status(note, Status::InProgress);
            draft.sign(note, Action::Status);
            report.summary = format!(
                "Claimed {}: it was \"{}\" and is now \"in-progress\".",
                board.name(note),
                status_name(note.status)
            );
            report.warnings.extend(change.displaced(note));
            // The new stamp wipes this from the note, so it is said here.
            report.warnings.extend(reverted(note));
        }
        let trail = view.trail(note);
        let is_own = trail.lines_of(change.bruto, &change.author);
        let open_work = trail.work(&is_own).filter(|work| !work.is_over);
        News::since(&trail, open_work, &is_own).warn(note, &mut report);
        if note.is_closed() || note.status == Some(Status::Review) {
            report.warnings.push(
                "Warning: this note was finished already. Read its answer before you redo any of it.".into(),
            );
        }
        match view.question(note) {
            Some(Question::Open) => {
                report
                    .warnings
                    .push("Warning: it was waiting for the user, who has not answered yet.".into());
            }
            Some(answered) => report.warnings.push(format!("It was {answered}.")),
            None => {}
        }
        if let Some(obstacles) = obstacles(view, note) {
            report.warnings.push(format!("Warning: it is not ready, as it waits for {obstacles}."));
        }
        report.warnings.extend(self.shared_files(view, note));
        Ok(report)
    }

    /// A warning for each note of another agent that is about the same files as `note`.
    fn shared_files(&self, view: &View<'_>, note: &Note) -> Vec<String> {
        let ours: Vec<String> = note.all_files().map(tidy).collect();
        let warning = |other: &Note| {
            let rival = self.change.rival(other)?;
            let mut shared: Vec<String> = other.all_files().map(tidy).collect();
            shared.retain(|theirs| ours.iter().any(|ours| overlap(ours, theirs)));
            shared.sort();
            shared.dedup();
            (!shared.is_empty()).then(|| {
                let files = some_of(shared.iter().map(|file| inline(file)), MOST_NAMED);
                format!(
                    "Warning: its files overlap those of {}, held by {}: {files}.",
                    view.board.name(other),
                    holding(rival, view.now)
                )
            })
        };
        let others = view.board.notes().filter(|other| other.position != note.position);
        at_most_a_few(others.filter_map(warning), "such overlap")
    }

    /// Why nothing was taken.
    fn nothing_to_take(&self, view: &View<'_>) -> Result<Report> {
        let board = view.board;
        let with =
            |status| board.notes().filter(move |note| note.kind != Kind::Rule && note.status == Some(status));
        let reason = |note| Some(format!("{} waits for {}.", board.name(note), obstacles(view, note)?));
        let mut report = Report { is_idle: true, ..Report::default() };
        if let Some(id) = self.id {
            let note = board.find_note(id)?;
            report.summary = "Nothing to claim: that note is not free to take yet.".to_owned();
            report.warnings.push(line(view, note));
            report.warnings.extend(reason(note));
            return Ok(report);
        }
        let waiting = with(Status::Todo).filter(|note| !note.is_read_only);
        let read_only =
            with(Status::Todo).chain(with(Status::ChangesRequested)).filter(|note| note.is_read_only);
        let mut tally = vec![(waiting.clone().count(), "todo but waiting"), (read_only.count(), "read only")];
        tally.extend(
            [Status::InProgress, Status::Blocked, Status::Review, Status::Idea]
                .map(|status| (with(status).count(), status.name())),
        );
        let tally: Vec<String> = tally
            .iter()
            .filter(|(notes, _)| *notes > 0)
            .map(|(notes, what)| format!("{notes} {what}"))
            .collect();

        report.summary = "Nothing to claim: no note is sent back, or todo and ready.".to_owned();
        if !tally.is_empty() {
            report.summary += &format!(" Open notes: {}.", tally.join(", "));
        }
        report.warnings.extend(waiting.take(MOST_NAMED).filter_map(reason));
        Ok(report)
    }
}

fn cycles(board: &Board) -> Vec<String> {
    let warning = |ring: Vec<&Note>| {
        format!(
            "Warning: a cycle of arrows keeps these notes from ever being ready: {}. Reverse or loosen an arrow with connect_notes, or claim one of them by its id.",
            some_of(ring.iter().map(|note| board.name(note)), MOST_NAMED)
        )
    };
    at_most_a_few(board.cycles().into_iter().map(warning), "cycle")
}

fn at_most_a_few(mut warnings: impl Iterator<Item = String>, noun: &str) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(MOST_NAMED).collect();
    let more = warnings.count();
    if more > 0 {
        shown.push(format!("And {}.", count(more, &format!("more {noun}"))));
    }
    shown
}
