//! Tables of named rows: headers, params, form fields, variables and assertions.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::merge::{merge_object, replace_list};
use super::set_default;
use crate::bruno::model::FieldPath;
use crate::bruno::model::shape::{LARGEST_EXACT, Rows, Shape, spell, to_json_text};
use crate::bruno::model::view::is_enabled;
use crate::text::Unrepresentable;
use crate::{Result, nearest};

/// Looking for the nearest name reads every row, and no reply has room for more warnings than this.
const MOST_SUGGESTIONS: usize = 20;

/// The table that a whole list describes.
pub(super) fn replace(
    rows: &Rows,
    before: &Value,
    list: &[Value],
    at: &FieldPath,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    replace_list(before, list, at, |given, at| match given {
        Value::Object(given) => patch_row(rows, &Value::Null, given, at, warnings),
        _ => Err(Shape::Object(rows.members).mismatch(given, at)),
    })
}

/// The table with the rows that `patch` names set, changed or removed.
pub(super) fn patch_by_name(
    rows: &Rows,
    before: &Value,
    patch: &Map<String, Value>,
    at: &FieldPath,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let mut table = before.as_array().cloned().unwrap_or_default();
    if [rows.key, rows.value].iter().all(|member| patch.get(*member).is_some_and(Value::is_string)) {
        warnings.push(format!(
            "{at} is an object by name, so it sets rows called {:?} and {:?}. A single row goes in a list.",
            rows.key, rows.value
        ));
    }
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, row) in table.iter().enumerate() {
        by_name.entry(lookup_key(rows, row)).or_default().push(index);
    }
    let mut suggestions = 0;
    let mut suggest = |table: &[Value], name: &str| {
        suggestions += 1;
        if suggestions > MOST_SUGGESTIONS { String::new() } else { nearest_row(rows, table, name) }
    };
    let mut removed = vec![false; table.len() + patch.len()];
    for (name, given) in patch {
        let at = at.member(name);
        let mut change = match given {
            Value::Object(change) => change.clone(),
            value => Map::from_iter([(rows.value.to_owned(), value.clone())]),
        };
        let key = fold(rows, name);
        let named = by_name.get(&key).into_iter().flatten().map(|&index| (index, &table[index]));
        let named = named.filter(|(index, row)| !removed[*index] && lookup_key(rows, row) == key);
        let written = match (select(named.collect(), given, &at)?, given) {
            (Some(index), Value::Null) => {
                removed[index] = true;
                continue;
            }
            (None, Value::Null) => {
                warnings.push(format!("{at} was not there to remove.{}", suggest(&table, name)));
                continue;
            }
            (Some(index), _) => {
                if !given.is_object() && !is_enabled(&table[index]) {
                    change.insert("enabled".into(), true.into());
                    warnings.push(format!("{at} was disabled; setting its value enabled it."));
                }
                table[index] = patch_row(rows, &table[index], &change, &at, warnings)?;
                index
            }
            (None, _) => {
                if change.len() == 1 && change.contains_key("enabled") {
                    let guess = suggest(&table, name);
                    warnings.push(format!("{at} was not there, so it was added without a value.{guess}"));
                }
                let mut row = Map::from_iter([(rows.key.to_owned(), Value::from(name.as_str()))]);
                row.extend(change);
                table.push(patch_row(rows, &Value::Null, &row, &at, warnings)?);
                table.len() - 1
            }
        };
        // The row is new, or the patch may have renamed it.
        let namesakes = by_name.entry(lookup_key(rows, &table[written])).or_default();
        if !namesakes.contains(&written) {
            namesakes.push(written);
        }
    }
    Ok(table.into_iter().zip(removed).filter(|(_, is_removed)| !is_removed).map(|(row, _)| row).collect())
}

fn lookup_key(rows: &Rows, row: &Value) -> String {
    fold(rows, row[rows.key].as_str().unwrap_or_default())
}

fn fold(rows: &Rows, name: &str) -> String {
    if rows.ignores_case { name.to_ascii_lowercase() } else { name.to_owned() }
}

/// A sentence about the row that `name` may have meant, or nothing.
fn nearest_row(rows: &Rows, table: &[Value], name: &str) -> String {
    let names = table.iter().filter_map(|row| row[rows.key].as_str());
    nearest(name, names, 1).pop().map(|near| format!(" The nearest is {near:?}.")).unwrap_or_default()
}

/// The one row that is meant among those `found` by a name: the enabled one, or else the only one.
fn select(mut found: Vec<(usize, &Value)>, given: &Value, at: &FieldPath) -> Result<Option<usize>> {
    let is_meant =
        |row: &Value| ["type", "secret"].iter().all(|key| given[key].is_null() || given[key] == row[key]);
    for narrow in [&is_meant as &dyn Fn(&Value) -> bool, &is_enabled] {
        if found.iter().any(|(_, row)| narrow(row)) {
            found.retain(|(_, row)| narrow(row));
        }
    }
    match found.as_slice() {
        [] => Ok(None),
        [(index, _)] => Ok(Some(*index)),
        several => Err(at.invalid(
            format_args!("matches {} rows", several.len()),
            "Send the whole list in place of an object by name.",
        )),
    }
}

fn patch_row(
    rows: &Rows,
    before: &Value,
    patch: &Map<String, Value>,
    at: &FieldPath,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let mut row = merge_object(rows.members, before, patch, at, warnings)?;
    if before.as_object() == Some(&row) {
        return Ok(row.into());
    }
    if row.is_empty() {
        return Err(at.invalid("is an empty row", format!("Give it a {}, or leave it out.", rows.key)));
    }
    if row.get(rows.key).and_then(Value::as_str).is_some_and(|name| name.contains(['\n', '\r'])) {
        return Err(at.member(rows.key).invalid("holds a line break", "Keep it to one line."));
    }
    (rows.settle)(&mut row, at)?;
    Ok(row.into())
}

pub(in crate::bruno::model) fn settle_nothing(_: &mut Map<String, Value>, _: &FieldPath) -> Result<()> {
    Ok(())
}

/// A file part holds a list of paths and a text part a text.
pub(in crate::bruno::model) fn settle_multipart(row: &mut Map<String, Value>, at: &FieldPath) -> Result<()> {
    let is_list = row.get("value").is_some_and(Value::is_array);
    let part_type = row.entry("type").or_insert(Value::Null);
    set_default(part_type, if is_list { "file" } else { "text" });
    let is_file = *part_type == "file";
    match row.get_mut("value") {
        Some(path @ Value::String(_)) if is_file && *path != "" => *path = vec![path.take()].into(),
        Some(Value::Array(_)) if !is_file => {
            return Err(at
                .member("value")
                .invalid("is a list in a text part", "Give a string, or set type to \"file\"."));
        }
        _ => {}
    }
    Ok(())
}

/// A variable is text unless its `dataType` asks for more, which Bruno 3.4.2 would not understand.
pub(in crate::bruno::model) fn settle_variable(row: &mut Map<String, Value>, at: &FieldPath) -> Result<()> {
    if row.get("dataType").is_some_and(|data_type| data_type == "string") {
        row.shift_remove("dataType");
    }
    let data_type = row.get("dataType").and_then(Value::as_str).unwrap_or_default().to_owned();
    let Some(value) = row.get_mut("value") else { return Ok(()) };
    let at = at.member("value");
    let text = match spell(value, &at)? {
        Some(text) => text,
        None => to_json_text(value, &at)?,
    };
    *value = match (data_type.as_str(), serde_json::from_str(&text)) {
        ("number", Ok(Value::Number(number))) if number.as_f64().is_some_and(|n| n.abs() > LARGEST_EXACT) => {
            let advice = "Store it as text: give it as a string, with dataType null.";
            return Err(
                Unrepresentable::new(at.to_string(), "Bruno would round so large a number", advice).into()
            );
        }
        ("number", Ok(typed @ Value::Number(_)))
        | ("boolean", Ok(typed @ Value::Bool(_)))
        | ("object", Ok(typed @ (Value::Object(_) | Value::Array(_)))) => typed,
        _ => text.into(),
    };
    Ok(())
}
