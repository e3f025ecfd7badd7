//! The JSON report of `bru`, and the notes of the preloaded module.

use brukit_ports::bru::{Check, Observed, Request, RequestResult, Response, Skip};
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
struct ReportedResult {
    test: ReportedFile,
    request: Option<ReportedRequest>,
    response: Option<ReportedResponse>,
    error: Loose,
    skipped: Loose,
    skip_reason: Loose,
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

/// The results in the order of the run, unless the report is not whole.
pub(crate) fn read(bytes: &[u8], reword: Reword<'_>) -> Option<Vec<RequestResult>> {
    let iterations: Vec<Iteration> = serde_json::from_str(&well_formed(bytes)).ok()?;
    let (has_several, mut results) = (iterations.len() > 1, Vec::new());
    for (index, iteration) in iterations.into_iter().enumerate() {
        for reported in iteration.results {
            let mut result = reported.into_result(reword);
            result.iteration = has_several.then_some(index + 1);
            results.push(result);
        }
    }
    Some(results)
}

/// The values that the preloaded module saw pass. A line that a kill cut short is left out.
pub(crate) fn read_notes(bytes: &[u8]) -> Vec<Observed> {
    let observed = |line: &str| {
        let (kind, name, value): (String, String, Loose) = serde_json::from_str(line).ok()?;
        Some(match kind.as_str() {
            "secret" => Observed::Secret(value.text().to_owned()),
            "header" => Observed::Header(name, value.0?),
            _ => Observed::Variable(name, value.0?),
        })
    };
    well_formed(bytes).lines().filter_map(observed).collect()
}

impl ReportedResult {
    fn into_result(self, reword: Reword<'_>) -> RequestResult {
        let checks = |list: Option<Vec<ReportedCheck>>| {
            list.into_iter().flatten().map(|check| check.into_check(reword))
        };
        let mut result = RequestResult::default();
        result.path = self.test.filename.text().replace('\\', "/");
        result.error = self.error.as_str().map(reword);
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
        request.body = if is_file { Value::Null } else { self.data.0.unwrap_or_default() };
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
        response.body = self.data.0.unwrap_or_default();
        Some(response)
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
