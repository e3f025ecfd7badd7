//! Carrying the difference between two documents over to the one in the file, which may have
//! further keys and rows, other spellings and another order.

use serde_json::{Map, Value};

use super::{is_empty_section, without_empty_sections};
use crate::bruno::format::yml::vocabulary::{self, CERTIFICATE_TYPES};
use crate::text::yaml::pairing;

/// `actual`, changed where `after` differs from `before`.
pub(in crate::bruno::format::yml) fn merge(actual: Value, mut before: Value, mut after: Value) -> Value {
    // An `auth` that stands under `runtime`, as in the format's first preview, is edited there.
    let main = before["info"]["type"].as_str().unwrap_or_default().to_owned();
    if !actual["runtime"]["auth"].is_null()
        && actual[&main]["auth"].is_null()
        && after["info"]["type"] == main
    {
        for document in [&mut before, &mut after] {
            if let Some(auth) =
                document.get_mut(&main).and_then(|main| main.as_object_mut()?.shift_remove("auth"))
            {
                document["runtime"]["auth"] = auth;
            }
        }
    }
    merge_value("", actual, &before, &after)
}

fn merge_value(key: &str, actual: Value, before: &Value, after: &Value) -> Value {
    if before == after {
        return actual;
    }
    // A description, the docs and a variable's value can each be bare text, or text in a mapping.
    let wraps = |wrapper: &Value, text: &Value| {
        ["content", "data"].into_iter().find(|inner| text.is_string() && wrapper[inner] == *text)
    };
    match (actual, after) {
        (mut actual, Value::String(_)) if let Some(inner) = wraps(&actual, before) => {
            actual[inner] = after.clone();
            actual
        }
        (actual, Value::Object(_)) if key == "docs" && wraps(before, &actual).is_some() => {
            after["content"].clone()
        }
        (Value::Object(members), Value::Object(wanted)) => merge_members(members, before, wanted).into(),
        (Value::Array(scripts), Value::Array(wanted)) if key == "scripts" => {
            merge_scripts(scripts, before, wanted)
        }
        (Value::Array(rows), Value::Array(wanted)) => merge_rows(key, rows, elements(before), wanted),
        _ => without_empty_sections(after),
    }
}

fn merge_members(
    mut members: Map<String, Value>,
    before: &Value,
    after: &Map<String, Value>,
) -> Map<String, Value> {
    for key in before.as_object().into_iter().flat_map(Map::keys).filter(|key| !after.contains_key(*key)) {
        members.shift_remove(key);
    }
    let order: Vec<_> = after.keys().map(String::as_str).collect();
    for (key, wanted) in after.iter().filter(|(key, wanted)| before[key] != **wanted) {
        let actual = members.get_mut(key).map(Value::take).unwrap_or_default();
        let merged = merge_value(key, actual, &before[key], wanted);
        if is_empty_section(key, &merged) {
            members.shift_remove(key);
        } else {
            insert_in_order(&mut members, &order, key, merged);
        }
    }
    members
}

/// Sets `key`. A new one goes after the nearest key that precedes it in `order`.
pub(in crate::bruno::format::yml) fn insert_in_order(
    members: &mut Map<String, Value>,
    order: &[&str],
    key: &str,
    value: Value,
) {
    if let Some(existing) = members.get_mut(key) {
        *existing = value;
        return;
    }
    let mut earlier = order.iter().rev().skip_while(|other| **other != key);
    let previous = earlier.find_map(|other| members.keys().position(|present| present == other));
    members.shift_insert(previous.map_or(0, |previous| previous + 1), key.to_owned(), value);
}

fn merge_rows(key: &str, rows: Vec<Value>, before: &[Value], after: &[Value]) -> Value {
    let is_complete = rows.len() == before.len();
    let (mut seen, unseen): (Vec<_>, Vec<_>) =
        rows.into_iter().enumerate().partition(|(_, row)| is_complete || is_seen_by_bruno(key, row));
    if seen.len() != before.len() {
        return after.iter().map(without_empty_sections).collect();
    }
    let mut unseen = unseen.into_iter().peekable();
    let mut merged = Vec::with_capacity(after.len());
    for (source, wanted) in pairing::pair(before, after).into_iter().zip(after) {
        // Rows that Bruno skips stay above the row that followed them, and above new last rows.
        let limit =
            source.map(|source| seen[source].0).or((merged.len() >= seen.len()).then_some(usize::MAX));
        while let Some((_, row)) = unseen.next_if(|(position, _)| Some(*position) < limit) {
            merged.push(row);
        }
        merged.push(match source {
            Some(source) => merge_value("", seen[source].1.take(), &before[source], wanted),
            None => without_empty_sections(wanted),
        });
    }
    merged.into_iter().chain(unseen.map(|(_, row)| row)).collect()
}

/// Whether a row is in the model, for the lists of which Bruno skips some.
fn is_seen_by_bruno(key: &str, row: &Value) -> bool {
    match key {
        "actions" => row["type"] == "set-variable" && row["phase"] == "after-response",
        "clientCertificates" => vocabulary::in_model(CERTIFICATE_TYPES, row["type"].as_str()).is_some(),
        "openapi" => is_filled(&row["sourceUrl"]),
        "variables" => is_filled(&row["name"]),
        _ => row.is_string(),
    }
}

/// Scripts are told apart by their type, and of several that have one, the last with code counts.
fn merge_scripts(mut scripts: Vec<Value>, before: &Value, after: &[Value]) -> Value {
    let has_type = |list: &[Value], script: &Value| list.iter().any(|other| other["type"] == script["type"]);
    scripts.retain(|script| has_type(after, script) || !has_type(elements(before), script));
    let mut next = 0;
    for wanted in after {
        let of_type = scripts.iter().enumerate().filter(|(_, script)| script["type"] == wanted["type"]);
        match of_type.max_by_key(|(_, script)| is_filled(&script["code"])).map(|(position, _)| position) {
            Some(position) => {
                if !elements(before).contains(wanted) {
                    scripts[position]["code"] = wanted["code"].clone();
                }
                next = position + 1;
            }
            None => {
                scripts.insert(next, wanted.clone());
                next += 1;
            }
        }
    }
    scripts.into()
}

fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn is_filled(value: &Value) -> bool {
    !value.is_null() && *value != ""
}
