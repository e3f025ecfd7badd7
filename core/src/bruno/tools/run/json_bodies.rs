//! JSON bodies that a variable broke, where only the run could know its value.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::run_variables::RunVariables;
use crate::ports::bru::{Observed, Request, RunResult};
use crate::text::json::is_json;

/// Each body is searched for each variable, and a few show the fault.
const MOST_BODIES: usize = 20;

/// The names of the variables that made a body invalid, each with the first such request.
pub(super) fn broken_by(result: &RunResult, values: &RunVariables) -> BTreeMap<String, String> {
    let mut seen = BTreeSet::new();
    let invalid =
        result.requests.iter().filter_map(|it| Some((&it.path, invalid_json(it.request.as_ref()?)?)));
    let invalid: Vec<_> = invalid.filter(|(path, _)| seen.insert(*path)).take(MOST_BODIES).collect();
    let mut names = BTreeMap::new();
    if invalid.is_empty() {
        return names;
    }
    let mut consider = |name: &str, value: &Value| {
        let Some(text) = value.as_str().filter(|text| text.contains(['"', '\\', '\n', '\r', '\t'])) else {
            return;
        };
        if let Some((path, _)) = invalid.iter().find(|(_, body)| body.contains(text))
            && !is_json(text)
        {
            names.insert(name.to_owned(), (*path).clone());
        }
    };
    values.given().for_each(|(name, value)| consider(name, value));
    for observed in &result.observed {
        if let Observed::Variable(name, value) = observed {
            consider(name, &value.parse());
        }
    }
    names
}

fn invalid_json(sent: &Request) -> Option<String> {
    let (_, content_type) =
        sent.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"))?;
    if !content_type.as_str()?.contains("json") {
        return None;
    }
    match sent.body.as_ref()?.parse() {
        Value::String(text) if !is_json(&text) => Some(text),
        _ => None,
    }
}
