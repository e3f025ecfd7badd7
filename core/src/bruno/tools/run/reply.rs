//! A run as a model sees it: the verdict and its cause first, and the rest in pieces on request.

use serde::Serialize;
use serde_json::{Value, json};

use super::GetRun;
use super::history::{Finished, Outcome, Record};
use super::pieces::{TEXT, at_pointer, body_piece, clipped, list, piece, within};
use super::shown::{BRIEF, LISTED, PAGE, SINGLE, ShownResult};
use super::verdict::Verdict;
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
    /// A run that is under way, or that ended without results.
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
struct Summary {
    requests: usize,
    passed: usize,
    failed: usize,
    errors: usize,
    skipped: usize,
    checks_passed: usize,
    checks_failed: usize,
    duration_ms: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProgressSummary {
    finished: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    requests: Option<u64>,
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

/// The reply of the call that started a run. Only a run without results is an error.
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
    let index = match (input.index, &input.pointer, outcome.single) {
        (None, None, _) => return Ok(overview(record, from)),
        (Some(index), _, _) | (None, _, Some(index)) => index,
        _ if outcome.entries.len() == 1 => 0,
        _ => return Err(Error::invalid("pointer needs an index.", "Add the index of a result.")),
    };
    let entry = outcome.entries.get(index).ok_or_else(|| {
        let message = format!("There is no result {index}; the run has {}.", outcome.entries.len());
        Error::new(Code::NotFound, message, "Use the index of one of its results, which count from 0.")
    })?;
    let body = entry.response.as_ref().map_or(&Value::Null, |response| &response.body);
    if input.pointer.is_none() && input.cursor.is_none() {
        let result = Box::new(ShownResult::in_full(index, entry));
        return Ok(RunReply::new(record, View::One { result }, body_piece(body, 0, PAGE).1));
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

/// A page of the results, those that did not pass first.
fn overview(record: &Record, from: usize) -> RunReply {
    let outcome = match record.outcome() {
        None => return progress(record, from, Remarks::default()),
        Some(outcome) if outcome.failure.is_some() => return progress(record, from, Remarks::new(outcome)),
        Some(outcome) => outcome,
    };
    let mut order: Vec<_> = outcome.entries.iter().enumerate().collect();
    order.sort_by_key(|(index, entry)| (entry.verdict >= Verdict::Passed, Some(*index) != outcome.single));
    let shown = order.iter().skip(from).map(|&(index, entry)| {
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
    let (results, left) = within(PAGE, shown);
    let remarks = if from == 0 { Some(Remarks::new(outcome)) } else { None };
    RunReply::new(
        record,
        View::Results { summary: Summary::new(outcome), results, remarks },
        next_page(order.len(), left),
    )
}

fn progress(record: &Record, from: usize, remarks: Remarks) -> RunReply {
    let (count, all) = record.progress();
    let (finished, left) = within(PAGE, all.iter().skip(from).cloned());
    let error = record.outcome().and_then(|outcome| outcome.failure.as_ref()).map(Error::to_json);
    let hint = if error.is_none() { Some("Call get_run with this runId and waitMs.") } else { None };
    let summary = ProgressSummary { finished: count, requests: record.total };
    RunReply::new(
        record,
        View::Progress { summary, results: Vec::new(), finished, remarks, error, hint },
        next_page(all.len(), left),
    )
}

fn next_page(total: usize, left: usize) -> Option<usize> {
    if left > 0 { Some(total - left) } else { None }
}

impl Summary {
    fn new(outcome: &Outcome) -> Self {
        let count = |verdict| outcome.entries.iter().filter(|entry| entry.verdict == verdict).count();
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
            passed: count(Verdict::Passed),
            failed: count(Verdict::Failed),
            errors: count(Verdict::Error),
            skipped: count(Verdict::Skipped),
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

fn warnings_for_page(all: &[String]) -> Vec<String> {
    let (mut shown, left) = within(PAGE / 2, all.iter().map(|warning| clipped(warning, 2 * TEXT)));
    if left > 0 {
        shown.push(format!("There are {left} more warnings; check_collection lists what is wrong."));
    }
    shown
}
