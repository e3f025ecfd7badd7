//! From a model to the document that Bruno would save for it.
//!
//! Nothing is judged here. A value of the wrong type is written as it is and one without a place is
//! left out; reading the result again finds both. Sections and lists are there even when they are
//! empty, so that [`merge`] can tell an emptied section from one that has to go.

mod auth;
mod collection;
mod merge;
mod request;
mod rows;

use serde_json::Value;

pub(super) use self::merge::{insert_in_order, merge};
pub(super) use self::rows::split_assertion;
use super::vocabulary::{self, Names};
use crate::bruno::model::FileKind;

/// The document for a model, with its keys in Bruno's order.
pub(super) fn file(kind: FileKind, model: &Value) -> Value {
    match kind {
        FileKind::Request => request::item(model),
        FileKind::Folder => collection::folder(model),
        FileKind::Collection => collection::collection(model),
        FileKind::Environment => collection::environment(model),
    }
}

/// A document, or a part of one, as it goes into a file.
pub(super) fn without_empty_sections(document: &Value) -> Value {
    match document {
        Value::Array(elements) => elements.iter().map(without_empty_sections).collect(),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| (key, without_empty_sections(value)));
            members.filter(|(key, value)| !is_empty_section(key, value)).collect()
        }
        _ => document.clone(),
    }
}

/// An empty `pkce` switches PKCE on, and Bruno always writes `extensions`.
fn is_empty_section(key: &str, value: &Value) -> bool {
    let is_empty =
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|map| map.is_empty());
    is_empty && !matches!(key, "pkce" | "extensions")
}

type Entry = (&'static str, Value);

/// A mapping of the entries that are not null.
fn map(entries: impl IntoIterator<Item = Entry>) -> Value {
    entries.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

fn list(rows: &Value, row: impl FnMut(&Value) -> Value) -> Value {
    rows.as_array().into_iter().flatten().map(row).collect()
}

/// The member of `model` that has the same name in YAML.
fn copy(model: &Value, key: &'static str) -> Entry {
    (key, model[key].clone())
}

/// Like [`copy`], for a key that is written even when the model lacks it.
fn copy_or(model: &Value, key: &'static str, default: impl Into<Value>) -> Entry {
    (key, or(&model[key], default))
}

fn or(value: &Value, default: impl Into<Value>) -> Value {
    if value.is_null() { default.into() } else { value.clone() }
}

/// What YAML calls the model's `name`, or null.
fn renamed(names: Names, name: &Value) -> Value {
    name.as_str().and_then(|name| vocabulary::in_yaml(names, name)).into()
}

/// The entry that switches a row off, if it is.
fn disabled(row: &Value) -> Entry {
    ("disabled", (row["enabled"] == false).then_some(true).into())
}
