//! The parts of a model that a description has a say in, arranged so that they merge one by one: rows
//! by their names, and a JSON body by its members. Lock files store prints of this arrangement.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::inert::BRACES_IN_JSON;
use crate::bruno::analysis::variables::placeholders;
use crate::bruno::model::view::{Item, Row, Rows};
use crate::revision::Revision;
use crate::text::json;
use crate::text::lines::replace_ranges;

/// A table of rows, or the rows of one type in it.
#[derive(Clone, Copy)]
pub(super) struct Table {
    /// Its key among the parts.
    pub(super) part: &'static str,
    /// The way to it in a model.
    way: &'static [&'static str],
}

pub(super) const PATH: Table = Table { part: "path", way: &["request", "params"] };
pub(super) const QUERY: Table = Table { part: "query", way: &["request", "params"] };
pub(super) const HEADERS: Table = Table { part: "header", way: &["request", "headers"] };
pub(super) const VARIABLES: Table = Table { part: "variable", way: &["request", "vars", "req"] };
pub(super) const EXAMPLES: Table = Table { part: "example", way: &["examples"] };
pub(super) const FORMS: [Table; 2] = [
    Table { part: "formUrlEncoded", way: &["request", "body", "formUrlEncoded"] },
    Table { part: "multipartForm", way: &["request", "body", "multipartForm"] },
];

/// The record has the shape of a JSON body, and must not nest deeper than it can be read.
const DEEPEST_MERGED: usize = 64;

fn is_shallow(value: &Value, depth: usize) -> bool {
    value.as_object().is_none_or(|members| depth > 0 && members.values().all(|it| is_shallow(it, depth - 1)))
}

/// The parts of a request or a folder.
pub(super) fn of(model: &Value, masks: &mut Masks) -> Value {
    let request = &model["request"];
    let tags: Map<String, Value> = Item::new(model).tags().map(|tag| (tag.to_owned(), true.into())).collect();
    let mut parts = json!({
        "method": request["method"],
        "auth": request["auth"],
        "body": request["body"],
        "docs": request.get("docs").unwrap_or(&model["docs"]),
        "tag": tags,
    });
    for table in [PATH, QUERY, HEADERS, VARIABLES, EXAMPLES] {
        parts[table.part] = table.by_name(model);
    }
    if let Some(body) = parts["body"].as_object_mut() {
        let mode = body.get("mode").cloned().unwrap_or_default();
        for form in FORMS {
            if mode == form.part || body.contains_key(form.part) {
                body.insert(form.part.to_owned(), form.by_name(model));
            }
        }
        // A text that does not parse stays one part.
        if let Some(text) = body.get_mut("json")
            && let Some(value) = text.as_str().and_then(|text| json::read(&masks.hide(text)).ok())
            && is_shallow(&value, DEEPEST_MERGED)
        {
            *text = json!({ "value": value });
        }
    }
    if let Some(members) = parts.as_object_mut() {
        members.retain(|_, part| !part.is_null());
    }
    parts
}

impl Table {
    pub(super) fn rows(self, model: &Value) -> Rows<'_> {
        Rows::new(self.way.iter().fold(model, |value, key| &value[key]))
    }

    pub(super) fn set_rows(self, model: &mut Value, rows: Vec<Value>) {
        *self.way.iter().fold(model, |value, key| &mut value[key]) = rows.into();
    }

    /// The name by which a row goes among the parts, if it belongs to this table.
    pub(super) fn key(self, row: Row<'_>) -> Option<String> {
        match self.part {
            "path" | "query" if row.is_path() != (self.part == "path") => None,
            "header" => Some(row.name().to_ascii_lowercase()),
            _ => Some(row.name().to_owned()),
        }
    }

    /// A row by its members, so that the user's value and the description's switch can meet. Rows that
    /// share a name, and an example, are one part as a list.
    fn by_name(self, model: &Value) -> Value {
        let mut named = Map::new();
        for row in self.rows(model).iter() {
            let Some(key) = self.key(row) else { continue };
            let mut own = row.model().as_object().cloned().unwrap_or_default();
            own.shift_remove("name");
            if let Some(list) = named.entry(key).or_insert(json!([])).as_array_mut() {
                list.push(own.into());
            }
        }
        for group in named.values_mut().filter(|group| group.get(1).is_none() && self.part != "example") {
            *group = group[0].take();
        }
        named.into()
    }

    /// Makes the rows of `model` those of `merged`. Rows that stay are not touched, changed ones keep
    /// their places, and new ones come last, spelled as in `theirs`.
    pub(super) fn write(self, model: &mut Value, merged: &Value, theirs: &Value) {
        let before = self.by_name(model);
        if before == *merged {
            return;
        }
        let (mut rows, mut written) = (Vec::new(), HashSet::new());
        let ours = self.rows(model).iter().map(|row| (row, true));
        for (row, is_ours) in ours.chain(self.rows(theirs).iter().map(|row| (row, false))) {
            match self.key(row).filter(|key| before[key] != merged[key]) {
                None if is_ours => rows.push(row.model().clone()),
                Some(key) if written.insert(key.clone()) && !merged[&key].is_null() => {
                    for own in
                        merged[&key].as_array().map_or(std::slice::from_ref(&merged[&key]), Vec::as_slice)
                    {
                        let mut whole = Map::from_iter([("name".to_owned(), row.name().into())]);
                        whole.extend(own.as_object().cloned().unwrap_or_default());
                        rows.push(whole.into());
                    }
                }
                _ => {}
            }
        }
        self.set_rows(model, rows);
    }
}

/// Numbers that stand in a JSON text for its `{{variables}}`, which need not be in quotes, and for its
/// escaped braces, whose spelling an edit must keep. The same text always gets the same number.
#[derive(Default)]
pub(super) struct Masks(HashMap<String, String>);

impl Masks {
    pub(super) fn hide(&mut self, text: &str) -> String {
        let variables = placeholders(text).map(|name| name.start - 2..name.end + 2);
        let variables: Vec<_> = variables.map(|range| (range.clone(), self.number(&text[range]))).collect();
        let mut text = replace_ranges(text, variables);
        for braces in [BRACES_IN_JSON, &BRACES_IN_JSON[1..]] {
            if text.contains(braces) {
                text = text.replace(braces, &self.number(braces));
            }
        }
        text
    }

    pub(super) fn reveal(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (number, hidden)| text.replace(number, hidden))
    }

    fn number(&mut self, hidden: &str) -> String {
        let digits = Revision::of(hidden)
            .as_ref()
            .iter()
            .take(14)
            .map(|byte| char::from(b'0' + byte % 10))
            .collect::<String>();
        let number = format!("7{digits}");
        self.0.insert(number.clone(), hidden.to_owned());
        number
    }
}
