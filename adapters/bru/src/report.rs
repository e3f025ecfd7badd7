//! A result in the shape of `bru`'s JSON report, which the guards use too, and that report itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use brukit_ports::bru::{Body, BodyBytes, Check, JsonText, Request, RequestResult, Response, Skip, Stream};
use serde::Deserialize;
use serde_json::Value;

use crate::comparison;
use crate::json::{Loose, well_formed};

#[derive(Deserialize)]
struct Iteration {
    results: Vec<ReportedResult>,
}

/// Its `status` says only that a response arrived, so it is not read.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ReportedResult {
    /// Marks what is left of a result that the guards have told of.
    was_told: bool,
    test: ReportedFile,
    request: Option<ReportedRequest>,
    response: Option<ReportedResponse>,
    error: Loose,
    skipped: Loose,
    skip_reason: Loose,
    next_request_name: Loose,
    should_stop_runner_execution: Loose,
    pre_request_test_results: Option<Vec<ReportedCheck>>,
    post_response_test_results: Option<Vec<ReportedCheck>>,
    assertion_results: Option<Vec<ReportedCheck>>,
    test_results: Option<Vec<ReportedCheck>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReportedFile {
    filename: Loose,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReportedRequest {
    method: Loose,
    url: Loose,
    headers: Loose,
    data: Loose,
    /// What the guards give in place of `data`.
    json: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ReportedResponse {
    /// A word such as `error` if none arrived.
    status: Loose,
    status_text: Loose,
    response_time: Loose,
    size: Loose,
    headers: Loose,
    data: Loose,
    /// The guards give one of these three in place of `data`.
    json: Option<String>,
    sha256: Option<String>,
    is_left_out: bool,
    /// Only the guards tell these.
    base64: Option<String>,
    was_redirected: bool,
    kept_as: Option<u64>,
    stream: Option<Stream>,
    is_web_socket: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ReportedCheck {
    status: Loose,
    description: Loose,
    error: Loose,
    expected: Loose,
    actual: Loose,
    lhs_expr: Loose,
    rhs_expr: Loose,
    rhs_operand: Loose,
}

/// Rewrites a text that `bru` or a script wrote.
pub(crate) type Reword<'a> = &'a dyn Fn(&str) -> String;

/// The results that the guards have not told of, in the order of the run, unless the report is not whole.
/// With the guards in place, those are the requests that the CLI never started.
pub(crate) fn read(bytes: &[u8], reword: Reword<'_>) -> Option<Vec<RequestResult>> {
    let iterations: Vec<Iteration> = serde_json::from_str(&well_formed(bytes)).ok()?;
    let (has_several, mut results) = (iterations.len() > 1, Vec::new());
    for (index, iteration) in iterations.into_iter().enumerate() {
        for reported in iteration.results.into_iter().filter(|reported| !reported.was_told) {
            let mut result = reported.into_result(reword);
            result.iteration = has_several.then_some(index + 1);
            results.push(result);
        }
    }
    Some(results)
}

impl ReportedResult {
    /// How much of it is the exact bytes of its response.
    pub(crate) fn base64_length(&self) -> usize {
        self.response.as_ref().and_then(|response| response.base64.as_ref()).map_or(0, String::len)
    }

    pub(crate) fn into_result(self, reword: Reword<'_>) -> RequestResult {
        let checks = |list: Option<Vec<ReportedCheck>>| {
            list.into_iter().flatten().map(|check| check.into_check(reword))
        };
        let mut result = RequestResult::default();
        result.path = self.test.filename.text().replace('\\', "/");
        result.error = self.error.as_str().map(reword);
        result.steers =
            self.next_request_name.0.is_some() || *self.should_stop_runner_execution.value() == true;
        if *self.skipped.value() == true {
            result.skipped = Some(self.why_skipped(reword));
        }
        result.checks_before = checks(self.pre_request_test_results).collect();
        let later = [self.post_response_test_results, self.assertion_results, self.test_results];
        result.checks_after = later.into_iter().flat_map(checks).collect();
        result.request = self.request.and_then(ReportedRequest::into_request);
        result.response = self.response.and_then(ReportedResponse::into_response);
        result
    }

    fn why_skipped(&self, reword: Reword<'_>) -> Skip {
        let said = self.response.as_ref().map_or("", |response| response.status_text.text());
        match (self.skip_reason.text(), said.split_once("Prompts: ")) {
            ("bail", _) => Skip::Bail,
            ("stopExecution", _) => Skip::Stopped,
            (_, Some((_, prompts))) => Skip::Prompts(reword(prompts)),
            _ if self.error.as_str().is_some() => Skip::Unreadable,
            _ if said.contains("pre-request") => Skip::ByScript,
            _ => Skip::Other(reword(said)),
        }
    }
}

impl ReportedRequest {
    fn into_request(self) -> Option<Request> {
        // A buffer is reported byte by byte, and a stream with all its internals.
        let body = self.data.value();
        let is_file =
            body["0"].is_u64() || body.get("_streams").is_some() || body.get("_readableState").is_some();
        let mut request = Request::default();
        request.url = self.url.as_str()?.to_owned();
        request.method = self.method.text().to_owned();
        request.headers = self.headers.into_object();
        request.body = if is_file { None } else { body_text(self.json, &self.data) };
        Some(request)
    }
}

impl ReportedResponse {
    fn into_response(self) -> Option<Response> {
        let mut response = Response::default();
        response.status = self.status.value().as_u64()?;
        response.status_text = self.status_text.text().to_owned();
        response.time_ms = self.response_time.value().as_f64().map(|ms| ms.round() as u64);
        response.size_bytes = self.size.value().as_u64();
        response.headers = self.headers.into_object();
        (response.was_redirected, response.kept_as) = (self.was_redirected, self.kept_as);
        (response.stream, response.answers_web_socket) = (self.stream, self.is_web_socket);
        if let Some(bytes) = self.base64.and_then(|text| BASE64.decode(text).ok()) {
            response.bytes = BodyBytes::Kept(bytes);
        }
        response.body = match (body_text(self.json, &self.data), self.sha256) {
            (Some(text), _) => Body::Text(text),
            (None, Some(sha256)) => Body::Binary { sha256 },
            (None, None) if self.is_left_out => Body::LeftOut,
            (None, None) => Body::Absent,
        };
        Some(response)
    }
}

fn body_text(json: Option<String>, data: &Loose) -> Option<JsonText> {
    match (json, data.value()) {
        (Some(json), _) => Some(JsonText::new(well_formed(json.as_bytes()).into_owned())),
        (None, Value::Null) => None,
        (None, data) => Some(data.into()),
    }
}

impl ReportedCheck {
    fn into_check(self, reword: Reword<'_>) -> Check {
        let mut check = Check::default();
        check.name = match self.lhs_expr.as_str() {
            Some(subject) => reword(&format!("{subject}: {}", self.rhs_expr.text())),
            None => reword(self.description.text()),
        };
        check.passed = self.status.text() == "pass";
        check.message = self.error.as_str().map(reword);
        check.expected = self.expected.0;
        check.actual = self.actual.0;
        comparison::complete(&mut check, self.lhs_expr.text(), self.rhs_operand.as_str());
        check
    }
}
