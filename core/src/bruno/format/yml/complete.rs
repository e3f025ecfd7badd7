//! What a model will read as once it is written, and the check that it did.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::read::typed_value;
use super::vocabulary::DATA_TYPES;
use super::write::split_assertion;
use super::{Yml, contents, print, read_back, style, unreadable};
use crate::bruno::format::{Reading, Syntax};
use crate::bruno::model::{FileKind, prune, pruned};
use crate::text::javascript::{self, may_be_rounded};
use crate::text::{Unrepresentable, yaml};

/// `model` with the reader's defaults and spellings.
///
/// The defaults are taken from the reader itself, by writing the model and reading it, so the two
/// cannot drift apart. Only members that the model lacks are taken, so no loss is covered up.
pub(super) fn completed(kind: FileKind, model: &Value) -> Value {
    let mut model = respelled(kind, model);
    if let Ok(read) = read_back(kind, &print(kind, &model)) {
        add_missing(&mut model, &read);
    }
    model
}

/// The text of a new file for `model`, and its reading, which is the completed model.
pub(super) fn created(kind: FileKind, model: &Value) -> Result<(String, Reading), Unrepresentable> {
    let read = |text: &str| Yml.read(kind, text).map_err(unreadable);
    let mut model = respelled(kind, model);
    let draft = contents(kind, &model);
    let mut text = yaml::print(&draft, style(kind));
    let mut reading = read(&text)?;
    add_missing(&mut model, &reading.model);
    if contents(kind, &model) != draft {
        text = print(kind, &model);
        reading = read(&text)?;
    }
    if reading.model != model {
        check(kind, &reading.model, &model)?;
    }
    Ok((text, reading))
}

fn add_missing(model: &mut Value, read: &Value) {
    match (model, read) {
        (Value::Object(members), Value::Object(read)) => {
            for (key, value) in read {
                match members.get_mut(key) {
                    Some(_) if key == "value" => {}
                    Some(member) => add_missing(member, value),
                    None => drop(members.insert(key.clone(), value.clone())),
                }
            }
        }
        (Value::Array(elements), Value::Array(read)) if elements.len() == read.len() => {
            elements.iter_mut().zip(read).for_each(|(element, read)| add_missing(element, read));
        }
        _ => {}
    }
}

/// `model` with the spelling that the reader gives to things that have several.
fn respelled(kind: FileKind, model: &Value) -> Value {
    let mut model = pruned(model);
    drop_empty_fractions(&mut model);
    drop_mirroring_annotations(&mut model);
    for list in ["/request/vars/req", "/variables"] {
        rows(&mut model, list).for_each(respell_variable);
    }
    for assertion in rows(&mut model, "/request/assertions") {
        if let Some(Value::String(value)) = assertion.get_mut("value") {
            let (operator, operand) = split_assertion(value);
            *value = operand.map_or_else(|| operator.to_owned(), |operand| format!("{operator} {operand}"));
        }
    }
    if let Some(Value::Array(tags)) = model.pointer_mut("/meta/tags") {
        let mut seen = HashSet::new();
        tags.retain(|tag| seen.insert(tag.clone()));
    }
    if kind == FileKind::Collection {
        respell_collection(&mut model);
    }
    prune(&mut model);
    model
}

fn rows<'a>(model: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    model.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}

/// JavaScript does not tell `2.0` from `2`.
fn drop_empty_fractions(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => javascript::round_numbers(value),
        Value::Array(elements) => elements.iter_mut().for_each(drop_empty_fractions),
        Value::Object(members) => members.values_mut().for_each(drop_empty_fractions),
        _ => {}
    }
}

/// A model from a `.bru` file repeats each row's description and data type as annotations.
fn drop_mirroring_annotations(model: &mut Value) {
    match model {
        Value::Array(elements) => elements.iter_mut().for_each(drop_mirroring_annotations),
        Value::Object(members) => {
            if let Some(Value::Array(annotations)) = members.get_mut("annotations") {
                let mirrors = ["description", "string"].into_iter().chain(DATA_TYPES);
                annotations.retain(|annotation| !mirrors.clone().any(|name| annotation["name"] == name));
            }
            let inner = members.iter_mut().filter(|(key, _)| *key != "value");
            inner.for_each(|(_, member)| drop_mirroring_annotations(member));
        }
        _ => {}
    }
}

fn respell_variable(row: &mut Value) {
    let typed = row["dataType"].as_str().zip(row["value"].as_str()).and_then(|(data_type, text)| {
        typed_value(data_type, text).filter(|typed| !typed.is_null() && !may_be_rounded(typed))
    });
    if let Some(typed) = typed {
        row["value"] = typed;
    }
    remove_if(row, "dataType", &json!("string"));
}

fn respell_collection(model: &mut Value) {
    // The reader gives this for an empty `request`, and nothing for a file without one.
    remove_if(model, "request", &json!({ "auth": { "mode": "none" } }));
    if let Some(Value::Object(config)) = model.get_mut("config")
        && let Some(version) = config.shift_remove("collectionVersion")
    {
        config.insert("version".to_owned(), version);
    }
    for certificate in rows(model, "/config/clientCertificates/certs") {
        remove_if(certificate, "disabled", &json!(false));
    }
    for pointer in ["/config/proxy", "/config/proxy/config/auth"] {
        model.pointer_mut(pointer).into_iter().for_each(|part| remove_if(part, "disabled", &json!(false)));
    }
}

fn remove_if(object: &mut Value, key: &str, default: &Value) {
    if let Some(members) = object.as_object_mut().filter(|members| members.get(key) == Some(default)) {
        members.shift_remove(key);
    }
}

/// Refuses a text whose model, `read`, is not the completed model that was `wanted`.
pub(super) fn check(kind: FileKind, read: &Value, wanted: &Value) -> Result<(), Unrepresentable> {
    let Some(difference) = Difference::find(&respelled(kind, read), wanted) else { return Ok(()) };
    let field = difference.steps.iter().rev().map(String::as_str).collect::<String>();
    let field = field.trim_start_matches('.');
    let (reason, advice) = explain(field, &difference);
    Err(Unrepresentable::new(field, reason, advice))
}

/// The first place where two models differ.
struct Difference {
    /// The path to it, from the inside out.
    steps: Vec<String>,
    is_lost: bool,
    is_rounded: bool,
}

impl Difference {
    fn find(read: &Value, wanted: &Value) -> Option<Self> {
        let within = |step: String, mut difference: Self| {
            difference.steps.push(step);
            difference
        };
        match (read, wanted) {
            (Value::Object(found), Value::Object(members)) => {
                (members.keys().chain(found.keys())).find_map(|key| {
                    Self::find(&read[key], &wanted[key]).map(|inner| within(format!(".{key}"), inner))
                })
            }
            (Value::Array(found), Value::Array(elements)) => {
                (0..found.len().max(elements.len())).find_map(|at| {
                    Self::find(&read[at], &wanted[at]).map(|inner| within(format!("[{at}]"), inner))
                })
            }
            _ if read == wanted => None,
            _ => Some(Self { steps: Vec::new(), is_lost: read.is_null(), is_rounded: may_be_rounded(read) }),
        }
    }
}

fn explain(field: &str, difference: &Difference) -> (&'static str, &'static str) {
    let (parent, member) = field.rsplit_once('.').unwrap_or(("", field));
    match member {
        _ if difference.is_rounded => {
            ("Bruno rounds numbers this large", "Store it as text, without a dataType.")
        }
        "local" => ("YAML collections have no local variables", "Leave `local` out."),
        "enabled" if parent.contains("additionalParameters") => {
            ("YAML cannot switch an OAuth 2 parameter off", "Remove the row instead.")
        }
        "mode" if parent.ends_with("body") => (
            "this type of request cannot have that body mode in YAML",
            "Use graphql-request, grpc-request or ws-request for those bodies, and http-request for the others.",
        ),
        _ if !difference.is_lost => (
            "Bruno would read another value from the YAML file",
            "Check its type and spelling, and that it has no spaces at either end.",
        ),
        _ if matches!(parent, "request.auth" | "request.body") => (
            "YAML holds only the body or auth of the active mode",
            "Set `mode` to use it, or set it to null to give it up.",
        ),
        _ if field == "request.assertions" => (
            "Bruno's YAML format has no assertions for this type of item",
            "Write the checks as request.tests, with test() and expect().",
        ),
        _ if parent.ends_with("oauth2") => {
            ("YAML holds only what this grant type and token placement use", "Set it to null.")
        }
        _ => ("Bruno's YAML format has no place for it here, or skips such a value", "Leave it out."),
    }
}
