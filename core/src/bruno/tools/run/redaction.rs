//! The only place that opens a run's result. Every text that leaves here is redacted.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::run_variables::RunVariables;
use crate::bruno::analysis::credentials::looks_like_credential;
use crate::bruno::analysis::credentials::redact::{Hidden, Redactor};
use crate::bruno::analysis::variables::follow;
use crate::bruno::store::Store;
use crate::ports::bru::{Check, Observed, RequestResult, RunResult, Skip, Unredacted};
use crate::text::marks::REDACTED;
use crate::{Error, Result};

/// A run's result without its secrets.
pub(super) struct Redacted {
    pub(super) failure: Option<Error>,
    pub(super) requests: Vec<RequestResult>,
    pub(super) report_bytes: usize,
    /// What was printed to stderr, and to stdout.
    pub(super) output: Vec<String>,
    /// The environment variables that scripts set in this run, and in earlier ones.
    pub(super) variables_set: Vec<String>,
    pub(super) variables_recalled: Vec<String>,
    pub(super) warnings: Vec<String>,
}

/// Redacts a result, and keeps what scripts set for later runs. `hidden` has the values that were known
/// before the run, and `listed` the paths that were to be sent. All values to hide are gathered
/// before any text is touched.
pub(super) fn redact(
    store: &Store,
    result: Unredacted<RunResult>,
    values: &RunVariables,
    mut hidden: Hidden,
    listed: &BTreeSet<&str>,
) -> Result<Redacted> {
    #[expect(clippy::disallowed_methods, reason = "this is the redactor")]
    let mut result = result.expose();
    let mut warnings = std::mem::take(&mut result.warnings);
    let mut changed = Vec::new();
    let global = values.global.as_ref().map(|global| (global, result.global_environment.take()));
    for (environment, left) in global.into_iter().chain([(&values.own, result.environment.take())]) {
        match left {
            Some(left) => changed.push((environment, environment.differences(left))),
            None => warnings.push(
                "The variables that scripts set could not be read back, so later runs lack them.".to_owned(),
            ),
        }
    }
    let mut set = BTreeSet::new();
    for (name, value) in changed.iter().flat_map(|(_, differences)| differences) {
        if let Some(value) = value {
            values.hide_if_set(name, value, &mut hidden);
            set.insert(name.clone());
        }
    }
    hide_observed(&result, values, &mut hidden);

    let redactor = Redactor::new(&hidden)?;
    for (environment, differences) in changed {
        environment.remember(store, differences, |value| hidden.behind(value, &redactor));
    }
    let mut requests = Vec::new();
    for mut request in result.requests {
        if !listed.contains(request.path.as_str()) {
            // `bru` reports every file that it cannot parse, also one that is only uploaded.
            if request.skipped.is_some() {
                continue;
            }
            request.path = redactor.text(&request.path);
        }
        redact_request(&redactor, &mut request);
        requests.push(request);
    }
    let recalled = values.environments().flat_map(|environment| &environment.recalled);
    Ok(Redacted {
        failure: result.failure,
        requests,
        report_bytes: result.report_bytes,
        output: result.output.iter().map(|text| redactor.text(text)).collect(),
        variables_set: set.iter().map(|name| redactor.key(name)).collect(),
        variables_recalled: recalled.map(|name| redactor.key(name)).collect(),
        warnings,
    })
}

/// Adds the credentials that passed through the run.
fn hide_observed(result: &RunResult, values: &RunVariables, hidden: &mut Hidden) {
    for observed in &result.observed {
        match observed {
            Observed::Secret(value) => hidden.add_secret(value),
            Observed::Header(name, value) => hidden.add_header(name, value),
            Observed::Variable(name, value) => values.hide_if_set(name, value, hidden),
            _ => {}
        }
    }
    for request in &result.requests {
        let sent = request.request.iter().flat_map(|sent| &sent.headers);
        for (name, value) in sent.chain(request.response.iter().flat_map(|response| &response.headers)) {
            hidden.add_header(name, value);
        }
    }
}

fn redact_request(redactor: &Redactor, result: &mut RequestResult) {
    let body = result.response.as_ref().map_or(&Value::Null, |response| &response.body);
    for check in result.checks_before.iter_mut().chain(&mut result.checks_after) {
        redact_check(redactor, check, body);
    }
    if let Some(error) = &mut result.error {
        *error = redactor.text(error);
    }
    if let Some(Skip::Prompts(words) | Skip::Other(words)) = &mut result.skipped {
        *words = redactor.text(words);
    }
    if let Some(sent) = &mut result.request {
        sent.method = redactor.key(&sent.method);
        sent.url = redactor.text(&sent.url);
        sent.headers = redact_headers(redactor, &sent.headers);
        sent.body = redactor.value(&sent.body);
    }
    if let Some(response) = &mut result.response {
        response.status_text = redactor.key(&response.status_text);
        response.headers = redact_headers(redactor, &response.headers);
        response.body = redactor.value(&response.body);
    }
}

fn redact_check(redactor: &Redactor, check: &mut Check, body: &Value) {
    let whole = check.actual_in_body.take().and_then(|path| follow(body, &path));
    check.actual = whole.or(check.actual.as_ref()).map(|value| redactor.value(value));
    check.expected = check.expected.as_ref().map(|value| redactor.value(value));
    check.message = check.message.as_deref().map(|message| redactor.text(message));
    check.name = redactor.text(&check.name);
}

fn redact_headers(redactor: &Redactor, headers: &Map<String, Value>) -> Map<String, Value> {
    let mut redacted = Map::new();
    for (name, value) in headers {
        let shown = match value {
            Value::Null => continue,
            // The names of cookies say much and give nothing away.
            Value::Array(cookies) if name.eq_ignore_ascii_case("set-cookie") => {
                let names = cookies.iter().map(|cookie| {
                    cookie.as_str().and_then(|cookie| cookie.split_once('=')).map_or("", |(name, _)| name)
                });
                names.map(|name| format!("{}={REDACTED}", redactor.key(name))).collect()
            }
            _ if looks_like_credential(name) => REDACTED.into(),
            value => redactor.value(value),
        };
        redacted.insert(redactor.key(name), shown);
    }
    redacted
}
