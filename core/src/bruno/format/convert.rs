//! A file in the other format.

use serde_json::Value;

use super::Document;
use crate::Result;
use crate::bruno::model::patch::with_effective_settings;
use crate::bruno::model::view::mode_of;
use crate::bruno::model::{FileKind, Format, prune};

/// A converted file.
pub(crate) struct Converted {
    pub(crate) document: Document,
    /// What the new format has no place for, each as a phrase. None of it is sent or run.
    pub(crate) losses: Vec<String>,
}

impl Document {
    /// What this file says, in `format`. An environment gets the `name` that YAML wants. Comments and keys that
    /// Bruno does not know are in no model, and are left behind. Any other value that the format cannot hold is
    /// an error.
    pub(crate) fn convert(&self, format: Format, name: &str) -> Result<Converted> {
        let (mut model, mut losses) = (self.model().clone(), Vec::new());
        match self.kind() {
            // The formats differ in what a missing setting means.
            FileKind::Request if self.item().is_http() => model = with_effective_settings(&model),
            FileKind::Environment if format == Format::Yml => model["name"] = name.into(),
            FileKind::Environment => model["name"] = Value::Null,
            _ => {}
        }
        match format {
            Format::Yml => {
                drop_annotations(&mut model, &mut losses);
                drop_idle_modes(&mut model, &mut losses);
                for example in model.get_mut("examples").and_then(Value::as_array_mut).into_iter().flatten() {
                    drop_idle_modes(example, &mut losses);
                }
            }
            Format::Bru => describe_in_docs(&mut model),
        }
        prune(&mut model);
        losses.dedup();
        Ok(Converted { document: Document::create(format, self.kind(), &model)?, losses })
    }
}

/// Annotations are how .bru spells a row's description and type, which the row has as members too.
fn drop_annotations(value: &mut Value, losses: &mut Vec<String>) {
    match value {
        Value::Array(rows) => rows.iter_mut().for_each(|row| drop_annotations(row, losses)),
        Value::Object(members) => {
            for annotation in members.shift_remove("annotations").iter().filter_map(Value::as_array).flatten()
            {
                let name = annotation["name"].as_str().unwrap_or_default();
                if !["description", "string", "number", "boolean", "object"].contains(&name) {
                    losses.push(format!("the annotation @{name}"));
                }
            }
            // A value is the user's own data, in which no key has a meaning.
            for (_, member) in members.iter_mut().filter(|(key, _)| *key != "value") {
                drop_annotations(member, losses);
            }
        }
        _ => {}
    }
}

/// YAML holds only the body and the auth of the active mode.
fn drop_idle_modes(item: &mut Value, losses: &mut Vec<String>) {
    for part in ["body", "auth"] {
        let Some(Value::Object(members)) = item.pointer_mut(&format!("/request/{part}")) else { continue };
        let mode = members.get("mode").and_then(Value::as_str).unwrap_or("none").to_owned();
        members.retain(|member, _| {
            let is_active = member == "mode" || mode_of(member) == mode;
            if !is_active {
                losses.push(format!("the unused {member} {part}"));
            }
            is_active
        });
    }
}

/// Only YAML has a place for a request's description.
fn describe_in_docs(item: &mut Value) {
    let Some(Value::String(description)) = item.get_mut("description").map(Value::take) else { return };
    item["request"]["docs"] = match item["request"]["docs"].as_str() {
        Some(docs) => format!("{description}\n\n{docs}").into(),
        None => description.into(),
    };
}
