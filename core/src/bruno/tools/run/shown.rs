//! One request's result as a reply shows it, with as much of its response as there is room for.

use serde::Serialize;
use serde_json::{Map, Value};

use super::pieces::{TEXT, body_piece, bounded, clipped, list, within};
use super::transcript::{Transcript, is_made_of_messages};
use super::verdict::{Entry, Verdict};
use crate::ports::bru::{Body, Check, Response};

/// The bytes of one page of results, or one piece of a body or of the output.
pub(super) const PAGE: usize = 6000;

/// What to do about a body that was not kept.
pub(super) const LEFT_OUT: &str = "The run's bodies were past BRUNO_MCP_RUN_REPORT_LIMIT_BYTES, so this one was not \
    kept. Run the request by itself, or have the user raise that.";

/// The bytes that each part of a result may have.
#[derive(Clone, Copy)]
pub(super) struct Room {
    body: usize,
    /// The messages of a stream.
    stream: usize,
    headers: usize,
    checks: usize,
    /// One message.
    message: usize,
}

/// For a request that passed, among others.
pub(super) const LISTED: Room = Room { body: 0, stream: 500, ..BRIEF };
/// For one that needs a look.
pub(super) const BRIEF: Room = Room { body: 800, stream: 800, headers: 0, checks: 1500, message: TEXT };
/// For the only target of a run.
pub(super) const SINGLE: Room = Room { body: 3500, stream: 3500, headers: 1500, checks: 2000, message: 1500 };
const FULL: Room = Room { body: PAGE, stream: PAGE, headers: 4000, checks: 7_000, message: 6_500 };
/// For a file.
const WHOLE: Room = Room {
    body: usize::MAX,
    stream: usize::MAX,
    headers: usize::MAX,
    checks: usize::MAX,
    message: usize::MAX,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ShownResult {
    index: usize,
    relative_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    iteration: Option<usize>,
    status: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_failures: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<ShownRequest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response: Option<ShownResponse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks_passed: Option<Vec<String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    check: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownRequest {
    method: String,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Value>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownResponse {
    status: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    binary: Option<Binary>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    body_truncated: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    body_omitted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(flatten)]
    transcript: Option<Transcript>,
}

/// What stands for a body that is no text.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Binary {
    content_type: Option<String>,
    size_bytes: Option<u64>,
    sha256: String,
}

impl ShownResult {
    pub(super) fn new(index: usize, entry: &Entry, room: Room) -> Self {
        let failed = entry.checks.iter().filter(|check| !check.passed);
        let (failures, more) = within(room.checks, failed.clone().map(|check| Failure::new(check, room)));
        let reason = entry.reason.as_deref().map(|reason| clipped(reason, room.message.max(2 * TEXT)));
        let is_whole =
            |(shown, check): (&Failure, &Check)| shown.message == check.message && shown.check == check.name;
        let is_cut = more > 0 || reason != entry.reason || !failures.iter().zip(failed).all(is_whole);
        let request = match &entry.request {
            Some(sent) if room.body > 0 => Some(ShownRequest {
                method: clipped(&sent.method, TEXT),
                url: clipped(&sent.url, TEXT),
                headers: None,
                body: None,
            }),
            _ => None,
        };
        Self {
            index,
            relative_path: entry.relative_path.clone(),
            iteration: entry.iteration,
            status: entry.verdict,
            reason,
            failures,
            more_failures: if more > 0 { Some(more) } else { None },
            hint: if is_cut {
                Some(format!("get_run with index {index} and messages: true has all of it."))
            } else {
                None
            },
            request,
            response: entry.response.as_ref().map(|response| ShownResponse::new(index, response, room)),
            checks_passed: None,
        }
    }

    /// With what was sent and what passed.
    pub(super) fn in_full(index: usize, entry: &Entry) -> Self {
        Self::detailed(index, entry, FULL)
    }

    /// The same with its bodies and messages uncut.
    pub(super) fn whole(index: usize, entry: &Entry) -> Self {
        Self::detailed(index, entry, WHOLE)
    }

    fn detailed(index: usize, entry: &Entry, room: Room) -> Self {
        let mut result = Self::new(index, entry, room);
        if let (Some(shown), Some(sent)) = (&mut result.request, &entry.request) {
            shown.url = clipped(&sent.url, room.headers);
            shown.headers = Some(headers(&sent.headers, room.headers));
            shown.body = sent.body.as_ref().map(|body| bounded(&body.parse(), room.body / 3));
        }
        let passed = entry.checks.iter().filter(|check| check.passed);
        result.checks_passed = Some(list(room.body / 3, passed.map(|check| &check.name)));
        result
    }
}

impl Failure {
    fn new(check: &Check, room: Room) -> Self {
        Self {
            check: clipped(&check.name, TEXT),
            pointer: check.pointer.as_deref().map(|pointer| clipped(pointer, TEXT)),
            expected: check.expected.as_ref().map(|value| bounded(value, TEXT)),
            actual: check.actual.as_ref().map(|value| bounded(value, TEXT)),
            message: check.message.as_deref().map(|message| clipped(message, room.message)),
        }
    }
}

impl ShownResponse {
    fn new(index: usize, response: &Response, room: Room) -> Self {
        let mut shown = Self { status: response.status, time_ms: response.time_ms, ..Self::default() };
        if room.headers > 0 {
            shown.status_text = Some(clipped(&response.status_text, TEXT));
            shown.size_bytes = response.size_bytes;
            shown.headers = Some(headers(&response.headers, room.headers));
        }
        shown.transcript = Transcript::new(index, response, room.stream);
        match &response.body {
            _ if room.body == 0 => {}
            // A file has it all the same, since a comparison reads it.
            _ if is_made_of_messages(response) && room.body != WHOLE.body => {}
            Body::Text(text) => {
                let (body, next) = body_piece(&text.parse(), 0, room.body);
                shown.body = Some(body);
                if next.is_some() {
                    shown.body_truncated = true;
                    shown.hint =
                        Some(format!("get_run with index {index} and a pointer or cursor has the rest."));
                }
            }
            Body::Binary { sha256 } => {
                let content_type = response.headers.get("content-type").and_then(Value::as_str);
                shown.binary = Some(Binary {
                    content_type: content_type.map(|text| clipped(text, TEXT)),
                    size_bytes: response.size_bytes,
                    sha256: sha256.clone(),
                });
            }
            Body::LeftOut => (shown.body_omitted, shown.hint) = (true, Some(LEFT_OUT.to_owned())),
            _ => {}
        }
        shown
    }
}

fn headers(all: &Map<String, Value>, room: usize) -> Map<String, Value> {
    let (pairs, left) =
        within(room, all.iter().map(|(name, value)| (clipped(name, TEXT), bounded(value, room / 4))));
    let mut shown = Map::from_iter(pairs);
    if left > 0 {
        shown.insert("…".to_owned(), format!("{left} more").into());
    }
    shown
}
