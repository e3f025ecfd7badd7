//! Telling a damaged request from a YAML file of another tool, such as a CI workflow.

use crate::text::yaml::Document;

/// The top-level keys of which a request has at least one.
const REQUEST_KEYS: [&str; 6] = ["info", "http", "graphql", "grpc", "websocket", "runtime"];
/// API descriptions have an `info` too.
const SPECIFICATION_KEYS: [&str; 3] = ["openapi", "swagger", "asyncapi"];

/// Whether a text that does not read as a request was never meant to be one. In doubt it was, so
/// that damage is reported. A file that `is_hidden` need not even be valid YAML.
pub(crate) fn is_foreign(text: &str, is_hidden: bool) -> bool {
    // Bruno's files are one document each, while those of other tools may be several.
    let first = text.split("\n---").next().unwrap_or(text);
    let keys: Vec<String> = match Document::parse(first).map(|document| document.root().to_json()) {
        Ok(serde_json::Value::Object(members)) if members.values().any(|value| !value.is_null()) => {
            members.keys().cloned().collect()
        }
        Ok(serde_json::Value::Array(elements)) if !elements.is_empty() => return true,
        _ if is_hidden => text.lines().filter_map(|line| Some(line.split_once(':')?.0.to_owned())).collect(),
        _ => return false,
    };
    let has_any = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.as_str()));
    has_any(&SPECIFICATION_KEYS) || !has_any(&REQUEST_KEYS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_tools_files_are_foreign_and_damaged_requests_are_not() {
        for text in [
            "on: push\njobs: {}\n",
            "openapi: 3.0.0\ninfo: {}\n",
            "kind: a\n---\nkind: b\n",
            "- hosts: all\n",
        ] {
            assert!(is_foreign(text, false), "{text}");
        }
        for text in
            ["", "info:\n  name: a\n", "http:\n  url: a\n", "a: [", "any words:", "<<<<<<< HEAD\ninfo:\n"]
        {
            assert!(!is_foreign(text, false), "{text}");
        }
        assert!(is_foreign("a: [", true) && !is_foreign("info: [", true));
    }
}
