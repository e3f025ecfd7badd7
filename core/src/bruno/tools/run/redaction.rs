//! The only place that opens a run's result. Every text that leaves here is redacted.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Map, Value};

use super::login::oauth::{self, Tokens};
use super::pieces::clipped;
use super::run_variables::RunVariables;
use super::validation::Validation;
use super::{Runner, json_bodies};
use crate::bruno::analysis::credentials::redact::{Hidden, Redactor, without_scheme};
use crate::bruno::analysis::credentials::{looks_like_credential, members};
use crate::bruno::analysis::variables::follow;
use crate::ports::bru::{
    Body, BodyBytes, Check, JsonText, Observed, PreparedRun, RequestResult, Response, RunResult, Skip,
    Stream, Unredacted,
};
use crate::text::encoding::BOM;
use crate::text::json::{pointer, spelled, steps, strings_in};
use crate::text::marks::REDACTED;
use crate::{Code, Error, Result};

/// A run's result without its secrets.
pub(super) struct Redacted {
    pub(super) failure: Option<Error>,
    pub(super) requests: Vec<RequestResult>,
    pub(super) stray_stop: Option<String>,
    /// The variables that made a JSON body invalid, each with a request.
    pub(super) broken_bodies: BTreeMap<String, String>,
    pub(super) report_bytes: usize,
    /// What was printed to stderr, and to stdout.
    pub(super) output: Vec<String>,
    /// The environment variables that scripts set in this run, and in earlier ones.
    pub(super) variables_set: Vec<String>,
    pub(super) variables_recalled: Vec<String>,
    pub(super) warnings: Vec<String>,
}

/// Adds what `validation` finds to a result, where it is redacted with all the rest.
#[expect(clippy::disallowed_methods, reason = "what it opens, it wraps again")]
pub(super) fn validate(
    validation: &Validation,
    result: Unredacted<RunResult>,
    run: &dyn PreparedRun,
) -> Result<Unredacted<RunResult>> {
    let mut result = result.expose();
    let gaps = validation.check(&mut result.requests, &|response| run.received_body(response).expose())?;
    result.remarks.extend(gaps);
    Ok(Unredacted::new(result))
}

/// The tokens in the result of a request to a token endpoint, which go to the keychain and into no reply. Or
/// else why there are none, without any of the values of `hidden`.
pub(super) fn open_tokens(result: Unredacted<RunResult>, mut hidden: Hidden) -> Result<Tokens> {
    #[expect(clippy::disallowed_methods, reason = "only secrets and redacted text leave")]
    let result = result.expose();
    let Some(request) = result.requests.first() else {
        let lost = || Error::new(Code::RunFailed, "bru did not send the token request.", "Try again.");
        return Err(result.failure.unwrap_or_else(lost));
    };
    let (code, message, hint) = match (&request.response, request.stopped.as_ref().or(request.error.as_ref()))
    {
        (Some(response), None) => {
            let body = response.body.value();
            if let (200..300, Some(tokens)) = (response.status, Tokens::read(&body)) {
                return Ok(tokens);
            }
            members::credentials(&body).iter().for_each(|text| hidden.add_secret(text));
            let message = format!(
                "The token endpoint answered {} and gave no token: {}",
                response.status,
                spelled(&body)
            );
            let code = if oauth::is_invalid_grant(&body) { Code::Refused } else { Code::RunFailed };
            (code, message, "Check clientId, clientSecret, credentialsPlacement and the URLs of the login.")
        }
        (_, cause) => (
            Code::RunFailed,
            format!("The token endpoint was not reached: {}", cause.map_or("", String::as_str)),
            "Check the token URL, the network and the host rules.",
        ),
    };
    Err(Error::new(code, clipped(&Redactor::new(&hidden)?.text(&message), 600), hint))
}

/// Redacts a result, and keeps what scripts set for later runs. `hidden` has the values that were known
/// before the run, and `listed` the paths that were to be sent. All values to hide are gathered
/// before any text is touched.
pub(super) fn redact(
    Runner { store, policy, .. }: &Runner,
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
    hide_in_responses(&result, policy.mask_response_credentials, &mut hidden);
    let broken_bodies = json_bodies::broken_by(&result, values);

    let redactor = Redactor::new(&hidden)?;
    for (environment, differences) in changed {
        environment.remember(store, differences, &values.bindings, |value| hidden.behind(value, &redactor));
    }
    let path = |path: &str| if listed.contains(path) { path.to_owned() } else { redactor.text(path) };
    let mut requests = Vec::new();
    for mut request in result.requests {
        // `bru` reports every file that it cannot parse, also one that is only uploaded.
        if request.skipped.is_some() && request.called_by.is_none() && !listed.contains(request.path.as_str())
        {
            continue;
        }
        request.path = path(&request.path);
        request.called_by = request.called_by.as_deref().map(path);
        redact_request(&redactor, &mut request, policy.mask_response_credentials);
        requests.push(request);
    }
    warnings.extend(result.remarks.iter().map(|remark| redactor.text(remark)));
    let recalled = values.environments().flat_map(|environment| &environment.recalled);
    Ok(Redacted {
        failure: result.failure,
        requests,
        stray_stop: result.stray_stop.map(|reason| redactor.text(&reason)),
        broken_bodies: broken_bodies
            .iter()
            .map(|(name, request)| (redactor.key(name), path(request)))
            .collect(),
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
            Observed::Variable(name, value) => values.hide_if_set(name, &value.parse(), hidden),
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

/// Adds the credentials in the responses: in `all` of them, or else in those from which a script stored one.
/// That is a login, and what came with its token, such as a refresh token, is worth as much.
fn hide_in_responses(result: &RunResult, all: bool, hidden: &mut Hidden) {
    let stored = || {
        result.observed.iter().filter_map(|observed| match observed {
            Observed::Variable(_, value) => Some(value),
            _ => None,
        })
    };
    if !all && stored().next().is_none() {
        return;
    }
    let mut by_response = Vec::new();
    for response in result.requests.iter().filter_map(|request| request.response.as_ref()) {
        by_response.push(members::credentials(&response.body.value()));
        for message in response.stream.iter().flat_map(|stream| &stream.messages) {
            by_response.push(members::credentials(&message.data.parse()));
        }
    }
    for observed in &result.observed {
        if let Observed::Response(body) = observed {
            by_response.push(members::credentials(&body.parse()));
        }
    }
    let mut not_stored: HashSet<&str> = by_response.iter().flatten().map(String::as_str).collect();
    for value in stored() {
        for text in strings_in(&value.parse()) {
            not_stored.remove(without_scheme(text));
        }
    }
    for credentials in &by_response {
        if all || credentials.iter().any(|text| !not_stored.contains(text.as_str())) {
            credentials.iter().for_each(|text| hidden.add_secret(text));
        }
    }
}

fn redact_request(redactor: &Redactor, result: &mut RequestResult, masks_credentials: bool) {
    let mut body = result.response.as_ref().map_or(Value::Null, |response| response.body.value());
    mask(&mut body, masks_credentials);
    for check in result
        .checks_before
        .iter_mut()
        .chain(&mut result.checks_after)
        .chain(&mut result.checks_of_description)
    {
        redact_check(redactor, check, &body);
    }
    for text in result.error.iter_mut().chain(&mut result.stopped) {
        *text = redactor.text(text);
    }
    if let Some(Skip::Prompts(words) | Skip::Other(words)) = &mut result.skipped {
        *words = redactor.text(words);
    }
    if let Some(sent) = &mut result.request {
        sent.method = redactor.key(&sent.method);
        sent.url = redactor.text(&sent.url);
        sent.headers = redact_headers(redactor, &sent.headers);
        if let Some(text) = &mut sent.body {
            let mut body = text.parse();
            members::mask_headers(&mut body);
            *text = JsonText::from(&redactor.value(&body));
        }
    }
    if let Some(response) = &mut result.response {
        response.status_text = redactor.key(&response.status_text);
        response.headers = redact_headers(redactor, &response.headers);
        if let Body::Text(text) = &mut response.body {
            *text = JsonText::from(&redactor.value(&body));
        }
        if holds_secret(redactor, response, masks_credentials) {
            response.bytes = BodyBytes::Withheld;
        }
        if let Some(stream) = &mut response.stream {
            redact_stream(redactor, stream, masks_credentials);
        }
    }
}

fn redact_stream(redactor: &Redactor, stream: &mut Stream, masks_credentials: bool) {
    stream.close_reason = stream.close_reason.as_deref().map(|text| redactor.text(text));
    for message in &mut stream.messages {
        let mut data = message.data.parse();
        mask(&mut data, masks_credentials);
        message.data = JsonText::from(&redactor.value(&data));
        for text in message.event.iter_mut().chain(&mut message.id) {
            *text = redactor.text(text);
        }
    }
}

fn mask(body: &mut Value, masks_credentials: bool) {
    members::mask_headers(body);
    if masks_credentials {
        members::mask_all(body);
    }
}

/// Whether redaction would change the bytes that were kept of a response. They are looked at on their own,
/// because a script may have replaced the body.
fn holds_secret(redactor: &Redactor, response: &Response, masks_credentials: bool) -> bool {
    let BodyBytes::Kept(bytes) = &response.bytes else { return false };
    let text = String::from_utf8_lossy(bytes);
    if let Body::Binary { .. } = response.body {
        // Any short value turns up by chance in enough binary data.
        return redactor.key(&text) != text;
    }
    if redactor.text(&text) != text {
        return true;
    }
    let Ok(parsed) = serde_json::from_str::<Value>(text.trim_start_matches(BOM)) else { return false };
    let mut masked = parsed.clone();
    mask(&mut masked, masks_credentials);
    redactor.value(&masked) != parsed
}

fn redact_check(redactor: &Redactor, check: &mut Check, body: &Value) {
    if let Some(place) = &mut check.pointer {
        // No value is shown that the body does not show, which a script or a mask may have changed.
        check.actual.take_if(|actual| body.pointer(place) != Some(actual));
        *place = pointer(&Vec::from_iter(steps(place).map(|step| redactor.key(&step))));
    }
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
