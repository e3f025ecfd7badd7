//! Byte-preserving TOML, read and changed as a JSON value.
//!
//! `toml_edit` keeps comments and spacing, but drops a BOM, writes every line break as LF and regroups dotted
//! keys. So only the lines that it changes are taken from it, and all others from the file.

use std::collections::HashMap;

use serde_json::{Map, Value};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::encoding::BOM;
use super::json::EditError;
use super::{ParseError, lines};

/// The table that `text` holds. A date reads as its text.
pub(crate) fn read(text: &str) -> Result<Value, ParseError> {
    Ok(to_json(parse(text)?.as_item()))
}

/// `text` changed so that it holds `after`. A new table goes last, and no line that is a comment is removed.
pub(crate) fn edit(text: &str, after: &Value) -> Result<String, EditError> {
    let mut document = parse(text)?;
    let unchanged = document.to_string();
    let trailing = document.trailing().as_str().unwrap_or_default().to_owned();
    let mut last = Last { is_first: text.trim_start_matches(BOM).is_empty(), trailing: Some(trailing) };
    assign(document.as_table_mut(), after.as_object().ok_or(EditError::Unverified)?, Some(&mut last));
    if last.trailing.is_none() {
        document.set_trailing("");
    }
    let edited = carry_over(text, &unchanged, &document.to_string());
    if read(&edited).is_ok_and(|read| pruned(read) == pruned(after.clone())) {
        Ok(edited)
    } else {
        Err(EditError::Unverified)
    }
}

fn parse(text: &str) -> Result<DocumentMut, ParseError> {
    let body = text.trim_start_matches(BOM);
    body.parse().map_err(|error: toml_edit::TomlError| {
        ParseError::at(
            body,
            error.span().map_or(0, |span| span.start),
            error.message().trim().replace('\n', ", "),
        )
    })
}

/// A table that was only named in the headers of others goes with the last of them.
fn pruned(mut value: Value) -> Value {
    if let Some(members) = value.as_object_mut() {
        members.retain(|_, member| !member.as_object().is_some_and(Map::is_empty));
    }
    value
}

fn to_json(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table_to_json(table)).collect(),
        Item::Value(value) => value_to_json(value),
    }
}

fn table_to_json(table: &dyn TableLike) -> Value {
    table.iter().map(|(key, item)| (key, to_json(item))).collect()
}

fn value_to_json(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(switch) => (*switch.value()).into(),
        toml_edit::Value::Datetime(date) => date.value().to_string().into(),
        toml_edit::Value::Array(values) => values.iter().map(value_to_json).collect(),
        toml_edit::Value::InlineTable(table) => table_to_json(table),
    }
}

/// TOML has no null, so one is written as its text and fails the check of the result.
fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(switch) => (*switch).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into)
        }
        Value::Array(values) => values.iter().map(to_toml).collect(),
        Value::Object(members) => members.iter().map(|(key, value)| (key, to_toml(value))).collect(),
        Value::String(_) | Value::Null => super::json::spelled(value).into(),
    }
}

/// The end of the file, where new tables go.
struct Last {
    /// Whether nothing stands above it yet.
    is_first: bool,
    /// The comments after the last key, until a new table takes them above its header.
    trailing: Option<String>,
}

/// Makes `table` hold `members`. Without `last`, it is inline, and so are new tables in it.
fn assign(table: &mut dyn TableLike, members: &Map<String, Value>, mut last: Option<&mut Last>) {
    let gone: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in gone.iter().filter(|key| !members.contains_key(*key)) {
        table.remove(key);
    }
    for (key, value) in members {
        match (table.get_mut(key), value, last.as_deref_mut()) {
            (Some(item), ..) if to_json(item) == *value => {}
            (Some(Item::Table(inner)), Value::Object(members), last) => assign(inner, members, last),
            (Some(Item::Value(toml_edit::Value::InlineTable(inner))), Value::Object(members), _) => {
                assign(inner, members, None);
            }
            (Some(Item::Value(toml_edit::Value::Array(old))), Value::Array(new), _) => assign_items(old, new),
            (Some(Item::Value(old)), ..) => {
                let decor = old.decor().clone();
                *old = to_toml(value);
                *old.decor_mut() = decor;
            }
            (_, Value::Object(members), Some(last)) => {
                drop(table.insert(key, new_table(members, last).into()))
            }
            _ => drop(table.insert(key, to_toml(value).into())),
        }
    }
}

/// Goes by position, so that the comments between the items stay.
fn assign_items(array: &mut toml_edit::Array, items: &[Value]) {
    while array.len() > items.len() {
        array.remove(items.len());
    }
    for (index, item) in items.iter().enumerate() {
        match array.get(index) {
            Some(old) if value_to_json(old) == *item => {}
            Some(_) => drop(array.replace(index, to_toml(item))),
            None => array.push(to_toml(item)),
        }
    }
}

fn new_table(members: &Map<String, Value>, last: &mut Last) -> Table {
    let mut table = Table::new();
    table.set_position(Some(isize::MAX));
    if !members.is_empty() && members.values().all(Value::is_object) {
        table.set_implicit(true);
    } else {
        let gap = if std::mem::take(&mut last.is_first) { "" } else { "\n" };
        let trailing = last.trailing.take().unwrap_or_default();
        let end_of_line = if trailing.is_empty() || trailing.ends_with('\n') { "" } else { "\n" };
        table.decor_mut().set_prefix([&trailing, end_of_line, gap].concat());
    }
    assign(&mut table, members, Some(last));
    table
}

/// `text` with the difference between the two ways in which `toml_edit` wrote it.
fn carry_over(text: &str, unchanged: &str, changed: &str) -> String {
    let body = text.trim_start_matches(BOM);
    let [own, unchanged, changed] = [body, unchanged, changed].map(|text| text.lines().collect::<Vec<_>>());
    // For each line of `unchanged`, its number in the file. Lines that were regrouped are found by their text.
    let mut numbers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (number, line) in own.iter().enumerate().rev() {
        numbers.entry(line).or_default().push(number);
    }
    let in_file: Vec<Option<usize>> = unchanged.iter().map(|line| numbers.get_mut(line)?.pop()).collect();

    let (mut removed, mut inserted) = (vec![false; own.len()], vec![Vec::new(); own.len() + 1]);
    let mut passed = 0;
    for step in capture_diff_slices(Algorithm::Myers, &unchanged, &changed) {
        let old = passed..passed + step.old_range().len();
        passed = old.end;
        if step.tag() == DiffTag::Equal {
            continue;
        }
        let new = &changed[step.new_range()];
        for &number in in_file[old.clone()].iter().flatten() {
            removed[number] = !own[number].trim_start().starts_with('#') || new.contains(&own[number]);
        }
        let before = match in_file[..old.end].iter().flatten().next_back() {
            _ if old.end == unchanged.len() => own.len(),
            Some(number) => number + 1,
            None => 0,
        };
        inserted[before].extend(new);
    }

    let newline = lines::ending(body);
    let mut edited = text[..text.len() - body.len()].to_owned();
    let mut kept = body.split_inclusive('\n').zip(removed);
    let mut is_open = false;
    for new in inserted {
        for line in new {
            edited.extend([if std::mem::take(&mut is_open) { newline } else { "" }, line, newline]);
        }
        if let Some((line, false)) = kept.next() {
            edited += line;
            is_open = !line.ends_with('\n');
        }
    }
    edited
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_new_table_goes_last_and_every_other_byte_stays() {
        let added = "[s.new]\nargs = [\"a\"]\n\n[s.new.env]\nK = \"v\"\n";
        for (before, gap) in [
            ("", ""),
            ("a.x = 1\nb   = 'two' # why\na.y = 2024-01-01\n", "\n"),
            ("[s.old]\nargs = [\n  1, # one\n]\n\n[other]\n# model = 1\n", "\n"),
            ("text = '''\n[s.new]\n'''\n# end", "\n\n"),
        ] {
            for newline in ["\n", "\r\n"].into_iter().take(if before.is_empty() { 1 } else { 2 }) {
                let before = format!("{BOM}{}", before.replace('\n', newline));
                let mut value = read(&before).unwrap();
                value["s"]["new"] = json!({"args": ["a"], "env": {"K": "v"}});
                let after = edit(&before, &value).unwrap();
                assert_eq!(after, before.clone() + &[gap, added].concat().replace('\n', newline));
                value["s"].as_object_mut().unwrap().remove("new");
                assert_eq!(edit(&after, &value).unwrap().trim_end(), before.trim_end());
            }
        }
    }

    #[test]
    fn a_change_keeps_the_comments_around_it() {
        let before = "[s.a]\nx = 1 # one\nenv = { K = 'v' }\n\n# [s.off]\n[s.b]\ny = 2\n";
        let after = edit(before, &json!({"s": {"a": {"x": 3, "env": {"K": "v"}, "on": true}}})).unwrap();
        assert!(after.starts_with("[s.a]\nx = 3 # one\nenv = { K = 'v' }\n"), "{after}");
        assert!(after.contains("# [s.off]\n") && !after.contains("y = 2"), "{after}");
        let list = edit("a = [\r\n  'x', # why\r\n  1,\r\n]\r\n", &json!({"a": ["x", 2]})).unwrap();
        assert_eq!(list, "a = [\r\n  'x', # why\r\n  2,\r\n]\r\n");
        let inline = edit("s = { a = { x = 1 } }\n", &json!({"s": {"a": {"x": 1}, "b": {"y": 2}}})).unwrap();
        assert_eq!(inline.lines().count(), 1);
    }

    #[test]
    fn a_fault_has_its_line() {
        assert_eq!(read("\u{feff}a = 1\r\nb = open\r\n").unwrap_err().line, 2);
    }
}
