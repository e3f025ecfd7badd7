//! A run as a model sees it: the verdict and its cause first, and the rest in pieces on request.

use serde_json::{Map, Value, json};

use super::GetRun;
use super::history::{Outcome, Record};
use super::report::{Check, Entry, Verdict};
use crate::{Code, Error, Result, nearest};

/// The bytes of one page of results, or one piece of a body or of the output.
const PAGE: usize = 6000;
/// The bytes of one message, URL or header.
const TEXT: usize = 400;

/// The bytes that each part of a result may have.
#[derive(Clone, Copy)]
struct Room {
    body: usize,
    headers: usize,
    checks: usize,
}

const BRIEF: Room = Room { body: 800, headers: 0, checks: 1500 };
const SINGLE: Room = Room { body: 3500, headers: 1500, checks: 2000 };
const FULL: Room = Room { body: PAGE, headers: 4000, checks: 12_000 };

/// The reply of the call that started a run. Only a run without a report is an error.
pub(super) fn verdict(record: &Record) -> Result<Value> {
    let Some((outcome, failure)) =
        record.outcome().and_then(|outcome| Some((outcome, outcome.failure.clone()?)))
    else {
        return Ok(overview(record, 0));
    };
    let (count, finished) = record.progress();
    let (finished, _) = within(PAGE / 2, finished.iter().map(|request| json!(request)));
    Err(failure
        .with("runId", record.id.as_str())
        .with("finishedCount", count)
        .with("finished", finished)
        .with("warnings", warnings(&outcome.warnings))
        .with("output", piece(&outcome.output, 0, PAGE / 3).0))
}

/// The reply of `get_run`.
pub(super) fn part(record: &Record, input: &GetRun) -> Result<Value> {
    let from = input.cursor.as_deref().map_or(Ok(0), str::parse::<usize>).map_err(|_| {
        Error::invalid(
            "The cursor is not one of this run.",
            "Pass nextCursor unchanged, with the same other arguments.",
        )
    })?;
    let Some(outcome) = record.outcome() else { return Ok(overview(record, from)) };
    let mut reply = json!({ "runId": record.id, "status": status(record) });
    if input.output == Some(true) {
        let (text, next) = piece(&outcome.output, from, PAGE);
        reply["output"] = text.into();
        return Ok(with_cursor(reply, next));
    }
    let only = outcome.single.or((outcome.entries.len() == 1).then_some(0));
    let index = match (input.index, &input.pointer) {
        (None, None) => return Ok(overview(record, from)),
        (index, _) => index
            .or(only)
            .ok_or_else(|| Error::invalid("pointer needs an index.", "Add the index of a result."))?,
    };
    let entry = outcome.entries.get(index).ok_or_else(|| {
        let message = format!("There is no result {index}; the run has {}.", outcome.entries.len());
        Error::new(Code::NotFound, message, "Use the index of one of its results, which count from 0.")
    })?;
    let body = entry.response.as_ref().map_or(&Value::Null, |response| &response.body);
    if input.pointer.is_none() && input.cursor.is_none() {
        reply["result"] = in_full(index, entry);
        return Ok(with_cursor(reply, body_piece(body, 0, FULL.body).1));
    }
    let (shown, next) = body_piece(follow(body, input.pointer.as_deref().unwrap_or_default())?, from, PAGE);
    reply["index"] = index.into();
    reply["body"] = shown;
    Ok(with_cursor(reply, next))
}

pub(super) fn warnings(all: &[String]) -> Value {
    let (mut shown, left) = within(PAGE / 2, all.iter().map(|warning| clipped(warning, 2 * TEXT)));
    shown
        .extend((left > 0).then(|| {
            format!("There are {left} more warnings; check_collection lists what is wrong.").into()
        }));
    shown.into()
}

fn status(record: &Record) -> &'static str {
    record.outcome().map_or("running", |outcome| if outcome.has_passed() { "passed" } else { "failed" })
}

fn overview(record: &Record, from: usize) -> Value {
    let Some(outcome) = record.outcome().filter(|outcome| outcome.failure.is_none()) else {
        return without_report(record, from);
    };
    let mut order: Vec<_> = outcome.entries.iter().enumerate().collect();
    order.sort_by_key(|(index, entry)| (entry.verdict >= Verdict::Passed, Some(*index) != outcome.single));
    let shown = order.iter().skip(from).map(|&(index, entry)| match Some(index) == outcome.single {
        true => result(index, entry, SINGLE),
        false
            if entry.verdict < Verdict::Passed
                || entry.response.as_ref().is_some_and(|r| r.status >= 400) =>
        {
            result(index, entry, BRIEF)
        }
        false => result(index, entry, Room { body: 0, ..BRIEF }),
    });
    let (results, left) = within(PAGE, shown);
    let mut reply = json!({ "runId": record.id, "status": status(record), "summary": summary(outcome), "results": results });
    if from == 0 {
        add_remarks(&mut reply, outcome);
    }
    with_cursor(reply, (left > 0).then(|| order.len() - left))
}

/// A run that is under way, or that ended without a report.
fn without_report(record: &Record, from: usize) -> Value {
    let (count, finished) = record.progress();
    let (shown, left) = within(PAGE, finished.iter().skip(from).map(|request| json!(request)));
    let mut reply = json!({
        "runId": record.id,
        "status": "running",
        "summary": without_nulls(json!({ "finished": count, "requests": record.total })),
        "results": [],
        "finished": shown,
        "warnings": [],
    });
    match record.outcome().and_then(|outcome| Some((outcome, outcome.failure.as_ref()?))) {
        Some((outcome, failure)) => {
            reply["status"] = "failed".into();
            reply["error"] = failure.to_json();
            add_remarks(&mut reply, outcome);
        }
        None => reply["hint"] = "Call get_run with this runId and waitMs.".into(),
    }
    with_cursor(reply, (left > 0).then(|| finished.len() - left))
}

fn summary(outcome: &Outcome) -> Value {
    let count = |verdict| outcome.entries.iter().filter(|entry| entry.verdict == verdict).count();
    let checks = |passed| {
        outcome.entries.iter().flat_map(|entry| &entry.checks).filter(|c| c.has_passed == passed).count()
    };
    json!({
        "requests": outcome.entries.len(),
        "passed": count(Verdict::Passed),
        "failed": count(Verdict::Failed),
        "errors": count(Verdict::Error),
        "skipped": count(Verdict::Skipped),
        "checksPassed": checks(true),
        "checksFailed": checks(false),
        "durationMs": u64::try_from(outcome.duration.as_millis()).unwrap_or(u64::MAX),
    })
}

fn add_remarks(reply: &mut Value, outcome: &Outcome) {
    reply["warnings"] = warnings(&outcome.warnings);
    for (key, names) in
        [("variablesSet", &outcome.variables_set), ("variablesFromEarlierRuns", &outcome.variables_recalled)]
    {
        if !names.is_empty() {
            reply[key] = list(2 * TEXT, names.iter());
        }
    }
    if !outcome.output.is_empty() {
        let (text, next) = piece(&outcome.output, 0, PAGE / 5);
        reply["output"] =
            [text, next.map_or("", |_| "… (get_run with output: true has the rest)")].concat().into();
    }
}

/// A result with as much of its response as `room` allows.
fn result(index: usize, entry: &Entry, room: Room) -> Value {
    let (failures, more) =
        within(room.checks, entry.checks.iter().filter(|check| !check.has_passed).map(failure));
    let request = entry.request.as_ref().filter(|_| room.body > 0);
    let response = entry.response.as_ref().map(|response| {
        let mut shown = json!({ "status": response.status, "timeMs": response.time_ms });
        if room.headers > 0 {
            shown["statusText"] = clipped(&response.status_text, TEXT);
            shown["sizeBytes"] = response.size_bytes.into();
            shown["headers"] = headers(&response.headers, room.headers);
        }
        if room.body > 0 {
            let (body, next) = body_piece(&response.body, 0, room.body);
            shown["body"] = body;
            if next.is_some() {
                shown["bodyTruncated"] = true.into();
                shown["hint"] =
                    format!("get_run with index {index} and a pointer or cursor has the rest.").into();
            }
        }
        without_nulls(shown)
    });
    without_nulls(json!({
        "index": index,
        "relativePath": entry.relative_path,
        "iteration": entry.iteration,
        "status": entry.verdict,
        "reason": entry.reason.as_deref().map(|reason| clipped(reason, 2 * TEXT)),
        "failures": (!failures.is_empty()).then_some(failures),
        "moreFailures": (more > 0).then_some(more),
        "request": request.map(|sent| json!({ "method": clipped(&sent.method, TEXT), "url": clipped(&sent.url, TEXT) })),
        "response": response,
    }))
}

/// A result with what was sent and what passed.
fn in_full(index: usize, entry: &Entry) -> Value {
    let mut shown = result(index, entry, FULL);
    if let Some(sent) = &entry.request {
        shown["request"]["url"] = clipped(&sent.url, FULL.headers);
        shown["request"]["headers"] = headers(&sent.headers, FULL.headers);
        if !sent.body.is_null() {
            shown["request"]["body"] = bounded(&sent.body, PAGE / 3);
        }
    }
    let passed = entry.checks.iter().filter(|check| check.has_passed);
    shown["checksPassed"] = list(PAGE / 3, passed.map(|check| &check.name));
    shown
}

fn failure(check: &Check) -> Value {
    let mut shown = json!({ "check": clipped(&check.name, TEXT) });
    let message = check.message.as_deref().map(Value::from);
    for (key, value) in [("expected", &check.expected), ("actual", &check.actual), ("message", &message)] {
        if let Some(value) = value {
            shown[key] = bounded(value, TEXT);
        }
    }
    shown
}

fn headers(all: &Map<String, Value>, room: usize) -> Value {
    let pairs = all.iter().map(|(name, value)| json!([clipped(name, TEXT), bounded(value, room / 4)]));
    let (pairs, left) = within(room, pairs);
    let mut shown: Map<_, _> =
        pairs.iter().filter_map(|pair| Some((pair[0].as_str()?.to_owned(), pair[1].clone()))).collect();
    shown.extend((left > 0).then(|| ("…".to_owned(), format!("{left} more").into())));
    shown.into()
}

/// What a JSON pointer leads to, or what there is where it goes astray.
fn follow<'v>(body: &'v Value, pointer: &str) -> Result<&'v Value> {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(Error::invalid("A JSON pointer starts with a slash.", "Write it like /items/0/id."));
    }
    pointer.split('/').skip(1).try_fold(body, |value, step| {
        value.pointer(&format!("/{step}")).ok_or_else(|| {
            let hint = match value {
                Value::Object(members) => {
                    let mut keys = nearest(step, members.keys().map(String::as_str), 3);
                    if keys.is_empty() {
                        keys.extend(members.keys().take(30).map(String::as_str));
                    }
                    format!("The object there has {}.", piece(&keys.join(", "), 0, TEXT).0)
                }
                Value::Array(elements) => {
                    format!("The list there has {} elements, which count from 0.", elements.len())
                }
                _ => "There is no JSON object or list at that place. Use a shorter pointer, or a cursor."
                    .to_owned(),
            };
            Error::new(
                Code::NotFound,
                format!("The body has nothing at the step {}.", clipped(step, TEXT)),
                hint,
            )
        })
    })
}

/// A body as it is if it fits, and otherwise a piece of its text with the start of the next.
fn body_piece(body: &Value, from: usize, room: usize) -> (Value, Option<usize>) {
    let text = body.as_str().map_or_else(|| body.to_string().into(), std::borrow::Cow::from);
    if from == 0 && !body.is_string() && text.len() <= room {
        return (body.clone(), None);
    }
    let (shown, next) = piece(&text, from, room);
    (shown.into(), next)
}

fn bounded(value: &Value, room: usize) -> Value {
    match body_piece(value, 0, room) {
        (Value::String(start), Some(_)) => (start + "…").into(),
        (whole, _) => whole,
    }
}

fn list<'a>(room: usize, names: impl Iterator<Item = &'a String>) -> Value {
    let (mut shown, left) = within(room, names.map(|name| clipped(name, TEXT)));
    shown.extend((left > 0).then(|| format!("… and {left} more").into()));
    shown.into()
}

fn clipped(text: &str, room: usize) -> Value {
    let (start, next) = piece(text, 0, room);
    [start, next.map_or("", |_| "…")].concat().into()
}

/// As much of `text`, from byte `from` on, as takes `room` bytes in JSON, and where the rest starts.
fn piece(text: &str, from: usize, room: usize) -> (&str, Option<usize>) {
    let from = text.floor_char_boundary(from);
    let mut used = 0;
    let end = text[from..].char_indices().find(|(_, character)| {
        used += match character {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            '\0'..' ' => 6,
            other => other.len_utf8(),
        };
        used > room
    });
    let end = end.map(|(offset, _)| from + offset);
    (&text[from..end.unwrap_or(text.len())], end)
}

/// The first values that fit into `room` bytes, at least one, and how many are left.
fn within(room: usize, mut values: impl Iterator<Item = Value>) -> (Vec<Value>, usize) {
    let (mut kept, mut used) = (Vec::new(), 0);
    while let Some(value) = values.next() {
        used += value.to_string().len() + 1;
        if used > room && !kept.is_empty() {
            return (kept, 1 + values.count());
        }
        kept.push(value);
    }
    (kept, 0)
}

fn with_cursor(mut reply: Value, next: Option<usize>) -> Value {
    if let Some(next) = next {
        reply["truncated"] = true.into();
        reply["nextCursor"] = next.to_string().into();
    }
    reply
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, member| !member.is_null());
    }
    object
}
