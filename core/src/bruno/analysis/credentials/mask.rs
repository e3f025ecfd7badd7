//! Hiding the credentials that a collection's configuration holds in plain text: the passphrases
//! of client certificates and the proxy's password.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::Location;
use crate::bruno::model::Format;
use crate::bruno::model::schema::is_secret_member;
use crate::text::marks::MASKED;

/// The secret members of a configuration, for text that may not parse.
const KEYS: [&str; 2] = ["passphrase", "password"];

/// Masks a collection's `config`, wherever in it the credentials are.
pub(crate) fn config(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(config),
        Value::Object(members) => {
            for (name, member) in members {
                if !is_secret_member(name) {
                    config(member);
                } else if !member.is_null() && !member.as_str().is_some_and(hides_nothing) {
                    *member = MASKED.into();
                }
            }
        }
        _ => {}
    }
}

/// The text of the file at `at`, fit for a diff. It goes by the text alone, so that it also hides
/// what is in a broken file, or in a block that Bruno ignores.
pub(crate) fn text(at: &Location, text: &str) -> String {
    match at.path().name() {
        name if name == Format::Bru.marker_file() => mask_json(text),
        name if name == Format::Yml.marker_file() => mask_yaml(text),
        _ => text.to_owned(),
    }
}

/// A `{{reference}}` tells where the value is, and not what it is.
fn hides_nothing(value: &str) -> bool {
    let name = value.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
    value.is_empty() || name.is_some_and(|name| !name.contains(['{', '}']))
}

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("KEY", &KEYS.join("|"))).expect("the pattern is a valid literal")
}

fn mask_json(text: &str) -> String {
    static MEMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"("(?:KEY)"\s*:\s*)(?:"((?:[^"\\\n]|\\.)*)"?|-?\d[\w.+-]*)"#));
    let mask = |found: &Captures<'_>| match found.get(2) {
        Some(value) if hides_nothing(value.as_str()) => found[0].to_owned(),
        _ => format!("{}\"{MASKED}\"", &found[1]),
    };
    MEMBER.replace_all(text, mask).into_owned()
}

/// Hides the rest of the key's line, and the deeper lines that continue its value. The shared
/// request settings and the docs are left as reads show them.
fn mask_yaml(text: &str) -> String {
    static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["']?\b(?:KEY)["']?[ \t]*:"#));
    let mut masked = String::with_capacity(text.len());
    let mut is_shown_by_reads = false;
    let mut hidden_below: Option<usize> = None;
    for line in text.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        let ending = &line[content.len()..];
        let indent = content.len() - content.trim_start().len();
        if content.trim().is_empty() {
            masked.push_str(line);
            continue;
        }
        if hidden_below.is_some_and(|column| indent > column) {
            masked.extend([&content[..indent], MASKED, ending]);
            continue;
        }
        if indent == 0 && !content.starts_with('#') {
            is_shown_by_reads = content.starts_with("request:") || content.starts_with("docs:");
        }
        let key = KEY.find(content).filter(|_| !is_shown_by_reads);
        hidden_below = key.map(|_| content.len() - content.trim_start_matches([' ', '-']).len());
        match key {
            Some(key) if !hides_nothing(content[key.end()..].trim().trim_matches(['"', '\''])) => {
                masked.extend([&content[..key.end()], " \"", MASKED, "\"", ending]);
            }
            _ => masked.push_str(line),
        }
    }
    masked
}
