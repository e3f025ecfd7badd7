//! The lists that several kinds of file have.

use serde_json::{Value, json};

use super::{Entry, copy, copy_or, disabled, list, map, or, renamed};
use crate::bruno::format::yml::vocabulary::{BODY_MODES, Names};
use crate::bruno::model::schema::is_operator;
use crate::text::javascript;

/// Headers, parameters and form fields. Only parameters have a `type`.
pub(super) fn pairs(rows: &Value) -> Value {
    list(rows, |row| described(row, [copy_or(row, "name", ""), copy_or(row, "value", ""), copy(row, "type")]))
}

fn described(row: &Value, first: impl IntoIterator<Item = Entry>) -> Value {
    map(first.into_iter().chain([copy(row, "description"), disabled(row)]))
}

pub(super) fn variables(request: &Value) -> Entry {
    let variable = |row: &Value| described(row, [copy_or(row, "name", ""), variable_value(row)]);
    ("variables", list(&request["vars"]["req"], variable))
}

pub(super) fn variable_value(row: &Value) -> Entry {
    let (implied, data) = match &row["value"] {
        // An empty object is pruned from the model.
        Value::Null if row["dataType"] == "object" => (None, "{}".to_owned()),
        Value::Null => (None, String::new()),
        Value::String(text) => (None, text.clone()),
        Value::Bool(flag) => (Some("boolean"), flag.to_string()),
        Value::Number(number) => (Some("number"), number.to_string()),
        object => (Some("object"), format!("{object:#}")),
    };
    let data_type = row["dataType"].as_str().or(implied);
    (
        "value",
        data_type
            .map_or_else(|| data.as_str().into(), |data_type| json!({ "type": data_type, "data": data })),
    )
}

pub(super) fn actions(request: &Value) -> Entry {
    let action = |row: &Value| {
        let entries = [
            ("type", "set-variable".into()),
            ("phase", "after-response".into()),
            ("selector", json!({ "expression": or(&row["value"], ""), "method": "jsonq" })),
            ("variable", json!({ "name": or(&row["name"], ""), "scope": "runtime" })),
        ];
        described(row, entries)
    };
    ("actions", list(&request["vars"]["res"], action))
}

pub(super) fn scripts(request: &Value, types: Names) -> Entry {
    let scripts = types.iter().map(|&(name, declared)| (declared, &request["script"][name]));
    let written = scripts.chain([("tests", &request["tests"])]).filter(|(_, code)| !code.is_null());
    ("scripts", written.map(|(declared, code)| json!({ "type": declared, "code": code })).collect())
}

pub(super) fn assertions(request: &Value) -> Entry {
    let assertion = |row: &Value| {
        let (operator, operand) = row["value"].as_str().map(split_assertion).unzip();
        let expression = ("expression", or(&row["name"], ""));
        described(row, [expression, ("operator", operator.into()), ("value", operand.flatten().into())])
    };
    ("assertions", list(&request["assertions"], assertion))
}

/// An assertion's operator and operand. One that names no operator means `eq`.
pub(in crate::bruno::format::yml) fn split_assertion(value: &str) -> (&str, Option<&str>) {
    let trimmed = javascript::trim(value);
    let start = value.trim_start();
    let (word, operand) = start.split_once(' ').map_or((trimmed, None), |(word, rest)| (word, Some(rest)));
    if is_operator(word) { (word, operand) } else { ("eq", Some(value)) }
}

pub(super) fn body(body: &Value) -> Entry {
    let Some(mode) = body["mode"].as_str().filter(|mode| BODY_MODES.iter().any(|(known, _)| known == mode))
    else {
        return ("body", Value::Null);
    };
    let content = &body[mode];
    let data = match mode {
        "formUrlEncoded" => pairs(content),
        "multipartForm" => list(content, |row| {
            let value = if row["type"] == "file" { copy(row, "value") } else { copy_or(row, "value", "") };
            described(row, [copy_or(row, "name", ""), copy(row, "type"), value, copy(row, "contentType")])
        }),
        "file" => list(content, |row| {
            let [path, content_type] = ["filePath", "contentType"].map(|key| copy_or(row, key, ""));
            map([path, content_type, copy_or(row, "selected", false), copy(row, "description")])
        }),
        _ => or(content, ""),
    };
    ("body", map([("type", renamed(BODY_MODES, &body["mode"])), ("data", data)]))
}
