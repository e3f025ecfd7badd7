//! Responses set against the operations that describe them. It sees them before redaction, which
//! would change their values, and so only `redaction` calls it.

use super::conclusion::by_reason;
use super::transcript::answers_stream_request;
use super::{Options, Selection};
use crate::Result;
use crate::bruno::analysis::contract::matcher::Matcher;
use crate::bruno::store::Contracts;
use crate::openapi::{Api, Checker, Findings, Received};
use crate::ports::bru::{Body, Check, RequestResult, Response};
use crate::text::json::spelled;

/// The name of the checks that this adds.
const CHECK: &str = "OpenAPI";

/// The descriptions that a run is held to.
pub(super) struct Validation(Contracts);

impl Validation {
    /// Reads them if the options ask for that, so that a broken one refuses the run before it starts.
    pub(super) fn new(
        selection: &Selection<'_>,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        if !options.validates() {
            return Ok(None);
        }
        let folder = selection.folder.as_ref().map(|(folder, _)| folder.clone()).unwrap_or_default();
        let contracts = selection.reader.contracts(options.spec_path.as_deref(), &folder)?;
        let contracts = contracts.require_description()?;
        warnings.extend(contracts.apis()?.iter().flat_map(Api::problems));
        Ok(Some(Self(contracts)))
    }

    /// Adds checks to the results, and gives sentences on what could not be checked. `body_of` gives a
    /// body as it arrived.
    pub(super) fn check(
        &self,
        results: &mut [RequestResult],
        body_of: &dyn Fn(&Response) -> Option<String>,
    ) -> Result<Vec<String>> {
        let apis = self.0.apis()?;
        let (matcher, checker) = (self.0.matcher(&apis), Checker::new());
        let mut gaps = Vec::new();
        for result in results.iter_mut().filter(|result| result.called_by.is_none()) {
            let Some(response) = &result.response else { continue };
            if answers_stream_request(response) {
                continue;
            }
            let body = body_of(response).or_else(|| reported_body(response));
            let received = Received {
                status: response.status,
                headers: &response.headers,
                body: body.as_deref(),
                was_redirected: response.was_redirected,
            };
            let Findings { violations, gap } = findings(&apis, &matcher, &checker, result, &received);
            if violations.is_empty() && gap.is_none() {
                let mut check = Check::default();
                (check.name, check.passed) = (CHECK.to_owned(), true);
                result.checks_of_description.push(check);
            }
            for violation in violations {
                let mut check = Check::default();
                (check.name, check.message) = (CHECK.to_owned(), Some(violation.message));
                (check.pointer, check.actual) = (Some(violation.pointer), violation.actual);
                result.checks_of_description.push(check);
            }
            gaps.extend(gap.map(|gap| (result.path.clone(), gap)));
        }
        Ok(by_reason("Could not validate", gaps.iter().map(|(path, gap)| (path.as_str(), gap.as_str()))))
    }
}

fn findings(
    apis: &[Api<'_>],
    matcher: &Matcher<'_>,
    checker: &Checker,
    result: &RequestResult,
    received: &Received<'_>,
) -> Findings {
    let gap = |reason: &str| Findings { violations: Vec::new(), gap: Some(reason.to_owned()) };
    let Some(sent) = &result.request else { return gap("what was sent is not known.") };
    match matcher.receiver(&result.path, &sent.method, &sent.url) {
        Some((api, index)) => checker.check(&apis[api].operations[index], received),
        None => gap("no operation has the method and path that were sent."),
    }
}

/// What a CLI without the guards tells of a body.
fn reported_body(response: &Response) -> Option<String> {
    match &response.body {
        Body::Text(text) => Some(spelled(&text.parse())),
        Body::Absent => Some(String::new()),
        _ => None,
    }
}
