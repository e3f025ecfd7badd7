//! Telling a damaged request from a YAML file of another tool, such as a CI workflow.

use serde_json::Value;

use super::read::{INFO_KEYS, MAIN_KEYS, RUNTIME_KEYS};
use crate::text::yaml::Document;

/// API descriptions have an `info` too.
const SPECIFICATION_KEYS: [&str; 3] = ["openapi", "swagger", "asyncapi"];

/// Whether a text that does not read as a request was never meant to be one. In doubt it was, so
/// that damage is reported. A file that `is_hidden`, or a Helm template, need not even be valid YAML.
pub(crate) fn is_foreign(text: &str, is_hidden: bool) -> bool {
    // Bruno's files are one document each, while those of other tools may be several.
    let first = text.split("\n---").next().unwrap_or(text);
    // Bruno's own placeholders start with a name.
    let is_template = text.contains("{{-") || text.contains("{{ .");
    let members: Vec<(String, Value)> = match Document::parse(first).map(|document| document.root().to_json())
    {
        Ok(Value::Object(members)) if members.values().any(|value| !value.is_null()) => {
            members.into_iter().collect()
        }
        Ok(Value::Array(elements)) if !elements.is_empty() => return true,
        _ if is_hidden || is_template => {
            text.lines().filter_map(|line| Some((line.split_once(':')?.0.to_owned(), Value::Null))).collect()
        }
        _ => return false,
    };
    members.iter().any(|(key, _)| SPECIFICATION_KEYS.contains(&key.as_str()))
        || !members.iter().any(|(key, value)| may_be_of_a_request(key, value))
}

/// Other tools use these top-level keys too, as Traefik does `http`, but put other things under them.
fn may_be_of_a_request(key: &str, value: &Value) -> bool {
    let inner_keys = match key {
        "info" => INFO_KEYS,
        "http" | "graphql" | "grpc" | "websocket" => MAIN_KEYS,
        "runtime" => RUNTIME_KEYS,
        _ => return false,
    };
    match value {
        Value::Object(members) => {
            members.is_empty() || members.keys().any(|key| inner_keys.contains(&key.as_str()))
        }
        Value::Array(elements) => elements.is_empty(),
        _ => true,
    }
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
            "http:\n  routers: {a: b}\n",
            "info:\n  app: {name: a}\nserver: {port: 1}\n",
            "graphql:\n  - gql/**\n",
            "{{- if .Values.a }}\nkind: A\n{{- end }}\n",
        ] {
            assert!(is_foreign(text, false), "{text}");
        }
        for text in [
            "",
            "info:\n  name: a\n",
            "http:\n  url: a\n",
            "a: [",
            "any words:",
            "<<<<<<< HEAD\ninfo:\n",
            "info: a\n",
            "info:\n  nmae: a\nhttp:\n  url: a\n",
            "info: [\nhttp:\n  url: {{ .base }}\n",
        ] {
            assert!(!is_foreign(text, false), "{text}");
        }
        assert!(is_foreign("a: [", true) && !is_foreign("info: [", true));
    }
}
