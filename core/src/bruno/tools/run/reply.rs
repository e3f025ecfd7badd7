//! A run as a model sees it: the verdict and its cause first, and the rest in pieces on request.

use serde::Serialize;
use serde_json::{Value, json};

use super::GetRun;
use super::history::{Finished, Outcome, Record};
use super::pieces::{TEXT, at_pointer, body_piece, clipped, list, piece, within};
use super::shown::{BRIEF, LEFT_OUT, LISTED, PAGE, SINGLE, ShownResult};
use super::transcript;
use super::verdict::Verdict;
use crate::bruno::tools::paging::fitting;
use crate::ports::bru::Body;
use crate::{Code, Error, Result};

/// What the tools that run, and `get_run`, say.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RunReply {
    run_id: String,
    status: RunStatus,
    #[serde(flatten)]
    view: View,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum RunStatus {
    Running,
    Passed,
    Failed,
}

/// The part of a run that was asked for.
#[derive(Serialize)]
#[serde(untagged)]
enum View {
    Results {
        summary: Summary,
        results: Vec<ShownResult>,
        /// Only on the first page.
        #[serde(flatten)]
        remarks: Option<Remarks>,
    },
    /// A run that is under way, or that did not reach its end. Only the second has results.
    Progress {
        summary: ProgressSummary,
        results: Vec<ShownResult>,
        finished: Vec<Finished>,
        #[serde(flatten)]
        remarks: Remarks,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        hint: Option<&'static str>,
    },
    Output {
        output: String,
    },
    Messages {
        index: usize,
        messages: String,
    },
    One {
        result: Box<ShownResult>,
    },
    Body {
        index: usize,
        body: Value,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    pub(super) requests: usize,
    #[serde(flatten)]
    pub(super) verdicts: Verdicts,
    pub(super) checks_passed: usize,
    pub(super) checks_failed: usize,
    pub(super) duration_ms: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProgressSummary {
    finished: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    requests: Option<u64>,
    #[serde(flatten)]
    verdicts: Option<Verdicts>,
}

#[derive(Serialize)]
pub(super) struct Verdicts {
    pub(super) passed: usize,
    pub(super) failed: usize,
    pub(super) errors: usize,
    pub(super) skipped: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Remarks {
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables_set: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables_from_earlier_runs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
}

/// The reply of the call that started a run. Only a run that did not reach its end is an error.
pub(super) fn verdict(record: &Record) -> Result<RunReply> {
    let Some(outcome @ Outcome { failure: Some(failure), .. }) = record.outcome() else {
        return Ok(overview(record, 0));
    };
    let (count, finished) = record.progress();
    Err(failure
        .clone()
        .with("runId", record.id.as_str())
        .with("finishedCount", count)
        .with("finished", json!(within(PAGE / 2, finished.iter()).0))
        .with("summary", json!(Verdicts::new(outcome)))
        .with("results", json!(page_of_results(outcome, 0).0))
        .with("warnings", warnings_for_page(&outcome.warnings))
        .with("output", piece(&outcome.output, 0, PAGE / 3).0))
}

/// The reply of the call that started a run in the background.
pub(super) fn started(record: &Record, warnings: &[String]) -> RunReply {
    progress(record, 0, Remarks { warnings: warnings_for_page(warnings), ..Remarks::default() })
}

/// The reply of `get_run`.
pub(super) fn part(record: &Record, input: &GetRun) -> Result<RunReply> {
    let from = input.cursor.as_deref().map_or(Ok(0), str::parse::<usize>).map_err(|_| {
        Error::invalid(
            "The cursor is not one of this run.",
            "Pass nextCursor unchanged, with the same other arguments.",
        )
    })?;
    let Some(outcome) = record.outcome() else { return Ok(overview(record, from)) };
    if input.output == Some(true) {
        let (text, next) = piece(&outcome.output, from, PAGE);
        return Ok(RunReply::new(record, View::Output { output: text.to_owned() }, next));
    }
    let wants_messages = input.messages == Some(true);
    if input.index.is_none() && input.pointer.is_none() && !wants_messages {
        return Ok(overview(record, from));
    }
    let (index, entry) = outcome.entry(input.index)?;
    if wants_messages {
        let stream = entry.response.as_ref().and_then(|response| response.stream.as_ref());
        let all = [entry.messages(), stream.map(transcript::lines).unwrap_or_default()].concat().join("\n");
        let (text, next) = piece(&all, from, PAGE);
        return Ok(RunReply::new(record, View::Messages { index, messages: text.to_owned() }, next));
    }
    let kept = entry.response.as_ref().map_or(&Body::Absent, |response| &response.body);
    let body = &kept.value();
    if input.pointer.is_none() && input.cursor.is_none() {
        let result = Box::new(ShownResult::in_full(index, entry));
        let shows_body = !entry.response.as_ref().is_some_and(transcript::is_made_of_messages);
        let next = if shows_body { body_piece(body, 0, PAGE).1 } else { None };
        return Ok(RunReply::new(record, View::One { result }, next));
    }
    match kept {
        Body::LeftOut => return Err(Error::new(Code::LimitExceeded, "That body is not there.", LEFT_OUT)),
        Body::Binary { .. } => {
            let hint = "With only the index, get_run gives its type, size and SHA-256.";
            return Err(Error::invalid("That body is binary.", hint));
        }
        _ => {}
    }
    let (body, next) =
        body_piece(at_pointer(body, input.pointer.as_deref().unwrap_or_default())?, from, PAGE);
    Ok(RunReply::new(record, View::Body { index, body }, next))
}

impl RunReply {
    fn new(record: &Record, view: View, next: Option<usize>) -> Self {
        let status = match (&view, record.outcome()) {
            (View::Progress { error: None, .. }, _) | (_, None) => RunStatus::Running,
            (_, Some(outcome)) if outcome.has_passed() => RunStatus::Passed,
            (_, Some(_)) => RunStatus::Failed,
        };
        Self {
            run_id: record.id.clone(),
            status,
            view,
            truncated: next.is_some(),
            next_cursor: next.map(|next| next.to_string()),
        }
    }
}

fn overview(record: &Record, from: usize) -> RunReply {
    let outcome = match record.outcome() {
        None => return progress(record, from, Remarks::default()),
        Some(outcome) if outcome.failure.is_some() => return progress(record, from, Remarks::new(outcome)),
        Some(outcome) => outcome,
    };
    let (results, left) = page_of_results(outcome, from);
    let remarks = if from == 0 { Some(Remarks::new(outcome)) } else { None };
    RunReply::new(
        record,
        View::Results { summary: Summary::new(outcome), results, remarks },
        next_page(outcome.entries.len(), left),
    )
}

/// A page of the results, those that did not pass first, and how many are left.
fn page_of_results(outcome: &Outcome, from: usize) -> (Vec<ShownResult>, usize) {
    let mut order: Vec<_> = outcome.entries.iter().enumerate().collect();
    order.sort_by_key(|(index, entry)| (entry.verdict >= Verdict::Passed, Some(*index) != outcome.single));
    let mut shown = order.iter().skip(from).map(|&(index, entry)| {
        let room = if Some(index) == outcome.single {
            SINGLE
        } else if entry.verdict < Verdict::Passed
            || entry.response.as_ref().is_some_and(|response| response.status >= 400)
        {
            BRIEF
        } else {
            LISTED
        };
        ShownResult::new(index, entry, room)
    });
    // Showing a result parses its body, so those past the page are only counted.
    let results = fitting(PAGE, &mut shown);
    let left = order.len().saturating_sub(from.saturating_add(results.len()));
    (results, left)
}

/// One cursor goes through both the list of finished requests and their results.
fn progress(record: &Record, from: usize, remarks: Remarks) -> RunReply {
    let (count, all) = record.progress();
    let (mut finished, left) = within(PAGE, all.iter().skip(from).cloned());
    let mut next = next_page(all.len(), left);
    let mut summary = ProgressSummary { finished: count, requests: record.total, verdicts: None };
    let (mut results, mut error) = (Vec::new(), None);
    if let Some(outcome @ Outcome { failure: Some(failure), .. }) = record.outcome() {
        let (page, left) = page_of_results(outcome, from);
        next = next.into_iter().chain(next_page(outcome.entries.len(), left)).min();
        (results, error, summary.verdicts) = (page, Some(failure.to_json()), Some(Verdicts::new(outcome)));
    }
    if let Some(next) = next {
        finished.truncate(next - from);
        results.truncate(next - from);
    }
    let hint = if error.is_none() { Some("Call get_run with this runId and waitMs.") } else { None };
    RunReply::new(record, View::Progress { summary, results, finished, remarks, error, hint }, next)
}

fn next_page(total: usize, left: usize) -> Option<usize> {
    if left > 0 { Some(total - left) } else { None }
}

impl Verdicts {
    fn new(outcome: &Outcome) -> Self {
        let count = |verdict| outcome.entries.iter().filter(|entry| entry.verdict == verdict).count();
        Self {
            passed: count(Verdict::Passed),
            failed: count(Verdict::Failed),
            errors: count(Verdict::Error),
            skipped: count(Verdict::Skipped),
        }
    }
}

impl Summary {
    pub(super) fn new(outcome: &Outcome) -> Self {
        let checks = |passed| {
            outcome
                .entries
                .iter()
                .flat_map(|entry| &entry.checks)
                .filter(|check| check.passed == passed)
                .count()
        };
        Self {
            requests: outcome.entries.len(),
            verdicts: Verdicts::new(outcome),
            checks_passed: checks(true),
            checks_failed: checks(false),
            duration_ms: u64::try_from(outcome.duration.as_millis()).unwrap_or(u64::MAX),
        }
    }
}

impl Remarks {
    fn new(outcome: &Outcome) -> Self {
        let output = match piece(&outcome.output, 0, PAGE / 5) {
            ("", _) => None,
            (whole, None) => Some(whole.to_owned()),
            (start, Some(_)) => Some(format!("{start}… (get_run with output: true has the rest)")),
        };
        Self {
            warnings: warnings_for_page(&outcome.warnings),
            variables_set: list(2 * TEXT, outcome.variables_set.iter()),
            variables_from_earlier_runs: list(2 * TEXT, outcome.variables_recalled.iter()),
            output,
        }
    }
}

pub(super) fn warnings_for_page(all: &[String]) -> Vec<String> {
    let (mut shown, left) = within(PAGE / 2, all.iter().map(|warning| clipped(warning, 2 * TEXT)));
    if left > 0 {
        shown.push(format!("There are {left} more warnings; check_collection lists what is wrong."));
    }
    shown
}
