//! The verdict on each request. It works on results that are already redacted.

use serde::{Deserialize, Serialize};

use super::transcript::answers_stream_request;
use crate::RelPath;
use crate::ports::bru::{Check, Request, RequestResult, Response, Skip, Stream, StreamKind, StreamLimit};

/// What became of one request.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) relative_path: String,
    /// Counted from 1, in a run that has several.
    pub(super) iteration: Option<usize>,
    pub(super) verdict: Verdict,
    /// Why it was skipped, or got no response, or failed with no check to say so.
    pub(super) reason: Option<String>,
    pub(super) checks: Vec<Check>,
    pub(super) request: Option<Request>,
    pub(super) response: Option<Response>,
}

/// In the order in which a reply lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Failed,
    Error,
    Passed,
    #[default]
    Skipped,
}

impl Entry {
    /// A target that `bru` has no result for.
    pub(super) fn unsent(path: &RelPath, verdict: Verdict, reason: &str) -> Self {
        Self { relative_path: path.to_string(), verdict, reason: Some(reason.to_owned()), ..Self::default() }
    }

    /// For a WebSocket or gRPC request that ended badly and passed all the same, a warning. Checks on its messages
    /// say nothing of that end, as those on an HTTP body would.
    pub(super) fn overlooked_end(&self) -> Option<String> {
        let response = self.response.as_ref().filter(|it| answers_stream_request(it))?;
        if self.verdict != Verdict::Passed
            || self.checks.iter().any(|check| check.name.starts_with("res.status"))
        {
            return None;
        }
        Some(format!(
            "{}. If that is a failure, check res.status or res.statusText too.",
            bad_status(response)?
        ))
    }

    /// Why it did not pass: the reason, then each failed check with its whole message.
    pub(super) fn messages(&self) -> Vec<String> {
        let failed = self.checks.iter().filter(|check| !check.passed);
        let failed = failed.map(|check| {
            let place = check.pointer.as_ref().filter(|it| !it.is_empty()).map(|it| format!(" at {it}"));
            let message = check.message.as_deref().unwrap_or("failed");
            format!("{}{}: {message}", check.name, place.unwrap_or_default())
        });
        self.reason.iter().cloned().chain(failed).collect()
    }
}

/// Judges one request by its checks and, if nobody wrote one, by its status. That a description lists
/// an error does not make it the answer that was hoped for.
pub(super) fn judge(result: RequestResult) -> Entry {
    let is_unchecked = result.checks_after.is_empty();
    let checks = [result.checks_before, result.checks_after, result.checks_of_description];
    let checks: Vec<Check> = checks.into_iter().flatten().collect();
    let (verdict, reason) = match (&result.response, result.skipped) {
        _ if result.stopped.is_some() => (Verdict::Error, result.stopped),
        (None, Some(Skip::Unreadable)) => {
            (Verdict::Error, Some(format!("bru cannot read it: {}", result.error.unwrap_or_default())))
        }
        (Some(Response { stream: Some(_), .. }), _) if result.error.is_some() => {
            (Verdict::Error, result.error)
        }
        _ if checks.iter().any(|check| !check.passed) => (Verdict::Failed, result.error),
        (None, Some(skip)) => (Verdict::Skipped, Some(describe(skip))),
        (None, None) => {
            (Verdict::Error, Some(result.error.unwrap_or_else(|| "No response arrived.".to_owned())))
        }
        (Some(response), _) if is_unchecked && let Some(fault) = bad_status(response) => {
            (Verdict::Failed, Some(format!("{fault}, and no assertion or test expects it.")))
        }
        (Some(_), _) => (Verdict::Passed, None),
    };
    Entry {
        relative_path: result.path,
        iteration: result.iteration,
        verdict,
        reason,
        checks,
        request: if verdict == Verdict::Skipped { None } else { result.request },
        response: result.response,
    }
}

/// A clause that says why the response is no success, if it is not.
fn bad_status(response: &Response) -> Option<String> {
    /// Done, going away, and no code at all.
    const NORMAL_CLOSES: [u16; 3] = [1000, 1001, 1005];
    let status = response.status;
    match &response.stream {
        Some(stream) if stream.kind == StreamKind::Grpc => {
            if status == 0 {
                return None;
            }
            Some(format!("The gRPC status is {status} {}", response.status_text))
        }
        // At the limit of size, it is our side that closes with an error.
        Some(Stream { close_code: Some(code), stopped_at, .. })
            if !NORMAL_CLOSES.contains(code) && *stopped_at != Some(StreamLimit::Size) =>
        {
            Some(format!("The server closed the WebSocket with the code {code}"))
        }
        None if response.answers_web_socket => {
            Some(format!("The server answered {status} and opened no WebSocket"))
        }
        _ if status >= 400 => Some(format!("The status is {status}")),
        _ => None,
    }
}

fn describe(skip: Skip) -> String {
    match skip {
        Skip::Bail => "bail ended the run at an earlier failure.".to_owned(),
        Skip::Stopped => "A script ended the run.".to_owned(),
        Skip::ByScript => "Its pre-request script skipped it.".to_owned(),
        Skip::Prompts(prompts) => format!("bru cannot ask for the prompt variables {prompts}."),
        Skip::Other(words) => words,
        _ => "bru skipped it.".to_owned(),
    }
}
