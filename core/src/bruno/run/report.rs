//! From the report of `bru` to the verdict on each request, with every text redacted.

use serde::Serialize;
use serde_json::{Map, Value};

use super::comparison;
use super::redact::{Hidden, MASK, Redactor};
use crate::bruno::insight::variables::text;
use crate::bruno::model::credentials::looks_like_credential;

/// What became of one request.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) relative_path: String,
    /// Counted from 1, in a run that has several.
    pub(super) iteration: Option<usize>,
    pub(super) verdict: Verdict,
    /// Why it was skipped, or got no response, or failed with no check to say so.
    pub(super) reason: Option<String>,
    pub(super) checks: Vec<Check>,
    pub(super) request: Option<Sent>,
    pub(super) response: Option<Received>,
}

/// In the order in which a reply lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Failed,
    Error,
    Passed,
    #[default]
    Skipped,
}

/// An assertion or a test, or a script that threw.
#[derive(Debug)]
pub(super) struct Check {
    pub(super) name: String,
    pub(super) has_passed: bool,
    pub(super) message: Option<String>,
    pub(super) expected: Option<Value>,
    pub(super) actual: Option<Value>,
}

#[derive(Debug)]
pub(super) struct Sent {
    pub(super) method: String,
    pub(super) url: String,
    pub(super) headers: Map<String, Value>,
    pub(super) body: Value,
}

#[derive(Debug)]
pub(super) struct Received {
    pub(super) status: u64,
    pub(super) status_text: String,
    pub(super) time_ms: Option<u64>,
    pub(super) size_bytes: Option<u64>,
    pub(super) headers: Map<String, Value>,
    pub(super) body: Value,
}

/// Reads results, and hides what must not be seen in them.
pub(super) struct Reader<'a> {
    pub(super) redactor: &'a Redactor,
    /// The folder of the copy and that of the collection, which messages should name instead.
    pub(super) folders: (&'a str, &'a str),
}

/// Adds the credentials in the headers of a report.
pub(super) fn hide_headers(report: &Value, hidden: &mut Hidden) {
    let sides = results(report).flat_map(|(_, result)| [&result["request"], &result["response"]]);
    for (name, value) in sides.filter_map(|side| side["headers"].as_object()).flatten() {
        hidden.add_header(name, value);
    }
}

impl Reader<'_> {
    /// The entries in the order of the run. `is_listed` tells the paths that were to be sent.
    pub(super) fn entries(&self, report: &Value, is_listed: &dyn Fn(&str) -> bool) -> Vec<Entry> {
        let has_iterations = report.as_array().is_some_and(|iterations| iterations.len() > 1);
        let entry = |(iteration, result): (usize, &Value)| {
            let path = text(&result["test"]["filename"]).replace('\\', "/");
            let relative_path = match is_listed(&path) {
                true => path,
                // `bru` reports every file that it cannot parse, also one that is only uploaded.
                false if result["skipped"] == true => return None,
                false => self.redactor.text(&path),
            };
            Some(Entry {
                relative_path,
                iteration: has_iterations.then_some(iteration + 1),
                ..self.entry(result)
            })
        };
        results(report).filter_map(entry).collect()
    }

    /// A text that `bru` or a script wrote.
    pub(super) fn message(&self, text: &str) -> String {
        self.redactor.text(&text.replace(self.folders.0, self.folders.1))
    }

    /// The `status` of a result says only that a response arrived, so it is not looked at.
    fn entry(&self, result: &Value) -> Entry {
        let checks_in = |list: &str| result[list].as_array().into_iter().flatten();
        let later: Vec<_> = ["postResponseTestResults", "assertionResults", "testResults"]
            .into_iter()
            .flat_map(checks_in)
            .collect();
        let is_unchecked = later.is_empty();
        let checks: Vec<Check> = checks_in("preRequestTestResults")
            .chain(later)
            .map(|check| self.check(check, &result["response"]))
            .collect();
        let response = self.received(&result["response"]);
        let error = result["error"].as_str().map(|error| self.message(error));
        let (verdict, reason) = match &response {
            _ if checks.iter().any(|check| !check.has_passed) => (Verdict::Failed, error),
            None if result["skipped"] == true => {
                (Verdict::Skipped, Some(error.unwrap_or_else(|| self.why_skipped(result))))
            }
            None => (Verdict::Error, Some(error.unwrap_or_else(|| "No response arrived.".to_owned()))),
            Some(response) if response.status >= 400 && is_unchecked => (
                Verdict::Failed,
                Some(format!("The status is {}, and no assertion or test expects it.", response.status)),
            ),
            Some(_) => (Verdict::Passed, None),
        };
        let request = self.sent(&result["request"]).filter(|_| verdict != Verdict::Skipped);
        Entry { verdict, reason, checks, request, response, ..Entry::default() }
    }

    fn why_skipped(&self, result: &Value) -> String {
        let said = text(&result["response"]["statusText"]);
        match (text(&result["skipReason"]), said.split_once("Prompts: ")) {
            ("bail", _) => "bail ended the run at an earlier failure.".to_owned(),
            ("stopExecution", _) => "A script ended the run.".to_owned(),
            (_, Some((_, prompts))) => {
                format!("bru cannot ask for the prompt variables {}.", self.message(prompts))
            }
            _ if said.contains("pre-request") => "Its pre-request script skipped it.".to_owned(),
            _ => self.message(said),
        }
    }

    fn check(&self, check: &Value, response: &Value) -> Check {
        let message = check["error"].as_str().map(|message| self.message(message));
        let assertion = check["lhsExpr"].as_str().map(|subject| (subject, text(&check["rhsExpr"])));
        let name = match assertion {
            Some((subject, condition)) => self.message(&format!("{subject}: {condition}")),
            None => self.message(text(&check["description"])),
        };
        let (expected, actual) = comparison::sides(check, response);
        Check {
            name,
            has_passed: check["status"] == "pass",
            expected: expected.map(|value| self.redactor.value(&value)),
            actual: actual.map(|value| self.redactor.value(&value)),
            message,
        }
    }

    fn sent(&self, request: &Value) -> Option<Sent> {
        let body = &request["data"];
        let is_file =
            body["0"].is_u64() || body.get("_streams").is_some() || body.get("_readableState").is_some();
        Some(Sent {
            method: self.redactor.key(text(&request["method"])),
            url: self.redactor.text(request["url"].as_str()?),
            headers: self.headers(&request["headers"]),
            body: if is_file { Value::Null } else { self.redactor.value(body) },
        })
    }

    fn received(&self, response: &Value) -> Option<Received> {
        Some(Received {
            status: response["status"].as_u64()?,
            status_text: self.redactor.key(text(&response["statusText"])),
            time_ms: response["responseTime"].as_f64().map(|ms| ms.round() as u64),
            size_bytes: response["size"].as_u64(),
            headers: self.headers(&response["headers"]),
            body: self.redactor.value(&response["data"]),
        })
    }

    fn headers(&self, headers: &Value) -> Map<String, Value> {
        let shown = |(name, value): (&String, &Value)| {
            let value = match value {
                // The names of cookies say much and give nothing away.
                Value::Array(cookies) if name.eq_ignore_ascii_case("set-cookie") => {
                    let name_of = |cookie| text(cookie).split_once('=').map_or("", |(name, _)| name);
                    cookies
                        .iter()
                        .map(|cookie| format!("{}={MASK}", self.redactor.key(name_of(cookie))))
                        .collect()
                }
                _ if looks_like_credential(name) => MASK.into(),
                value => self.redactor.value(value),
            };
            (self.redactor.key(name), value)
        };
        headers.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).map(shown).collect()
    }
}

/// Each result with the index of its iteration.
fn results(report: &Value) -> impl Iterator<Item = (usize, &Value)> {
    report.as_array().into_iter().flatten().enumerate().flat_map(|(index, iteration)| {
        iteration["results"].as_array().into_iter().flatten().map(move |result| (index, result))
    })
}
