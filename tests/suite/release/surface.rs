//! The released tools, arguments, flags and variables.

use std::collections::BTreeSet;

use brukit_config::{Invocation, load};
use brukit_tests::{Outcome, Sandbox, Server};
use serde_json::Value;

use super::{assert_keeps, record};

const BINARIES: [&str; 2] = ["bruno-mcp", "bruto-mcp"];

/// Fails unless `today` accepts whatever the schema `released` did.
fn assert_accepts(released: &Value, today: &Value, place: &str) {
    let list = |schema: &Value, key: &str| schema[key].as_array().cloned().unwrap_or_default();
    if let Some(options) = released["anyOf"].as_array() {
        return options.iter().for_each(|option| assert_accepts(option, today, place));
    }
    let options = list(today, "anyOf");
    let today = options.iter().find(|option| option["type"] == released["type"]).unwrap_or(today);
    assert_eq!(today["type"], released["type"], "the type of {place}");
    for name in list(today, "required") {
        assert!(list(released, "required").contains(&name), "{place} now requires {name}");
    }
    if today["enum"].is_array() {
        let (before, now) = (list(released, "enum"), list(today, "enum"));
        assert!(!before.is_empty() && before.iter().all(|word| now.contains(word)), "the words of {place}");
    }
    let bound = |schema: &Value, key: &str, none: f64| schema[key].as_f64().unwrap_or(none);
    assert!(bound(today, "minimum", f64::MIN) <= bound(released, "minimum", f64::MIN), "{place}");
    assert!(bound(today, "maximum", f64::MAX) >= bound(released, "maximum", f64::MAX), "{place}");
    if released["items"].is_object() {
        assert_accepts(&released["items"], &today["items"], &format!("{place}[]"));
    }
    for (name, property) in released["properties"].as_object().into_iter().flatten() {
        assert_accepts(property, &today["properties"][name], &format!("{place}.{name}"));
    }
}

#[test]
fn every_tool_takes_the_arguments_that_it_took() {
    let sandbox = Sandbox::new();
    for binary in BINARIES {
        let today = Server::start(&mut sandbox.command(binary)).tools();
        let released: Value = serde_json::from_str(&record(&format!("{binary}.json"))).unwrap();
        for tool in released.as_array().or(released["tools"].as_array()).unwrap() {
            let name = tool["name"].as_str().unwrap();
            let now =
                today.iter().find(|now| now["name"] == name).unwrap_or_else(|| panic!("{name} is gone"));
            assert_accepts(&tool["inputSchema"], &now["inputSchema"], name);
        }
    }
}

fn add_commands(sandbox: &Sandbox, words: &[String], found: &mut BTreeSet<String>) {
    let help = Outcome::of(sandbox.command(&words[0]).args(&words[1..]).arg("--help")).success();
    found.insert(words.join(" "));
    let mut section = "";
    for line in help.lines() {
        let indent = line.len() - line.trim_start().len();
        let mut parts = line.split([' ', ',']).filter(|part| !part.is_empty());
        if indent == 0 && line.ends_with(':') {
            section = line;
        } else if section == "Commands:" && indent == 2 {
            let command = parts.next().unwrap();
            if command != "help" {
                add_commands(sandbox, &[words, &[command.to_owned()]].concat(), found);
            }
        } else if indent <= 6 {
            for flag in parts.take_while(|part| part.starts_with('-') && part.len() > 1) {
                found.insert(format!("{} {flag}", words.join(" ")));
            }
        }
    }
}

#[test]
fn every_command_has_the_flags_that_it_had() {
    let (sandbox, mut found) = (Sandbox::new(), BTreeSet::new());
    for binary in BINARIES {
        add_commands(&sandbox, &[binary.to_owned()], &mut found);
    }
    assert_keeps("flags.txt", &found);
}

#[test]
fn every_variable_sets_what_it_set() {
    let sandbox = Sandbox::new();
    for line in record("variables.txt").lines() {
        let [variable, key, value] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let value = if value == "/x" { sandbox.path("x").into_os_string() } else { value.into() };
        let invocation = Invocation {
            file: Some(sandbox.write("empty.toml", "")),
            variables: vec![(variable.into(), value)],
            flags: Vec::new(),
            working_folder: sandbox.path("."),
        };
        let server = if key.starts_with("bruto.") {
            brukit_config::Server::Bruto
        } else {
            brukit_config::Server::Bruno
        };
        let config = load(server, &invocation).unwrap();
        let setting = config.provenance.iter().find(|setting| setting.key == key).unwrap();
        assert!(setting.source.contains(variable), "{line}: {}", setting.source);
    }
}
