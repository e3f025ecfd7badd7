//! A file in the other format.

use serde_json::{Value, json};

use super::{Config, Document};
use crate::Result;
use crate::bruno::model::patch::proxy::modernize_proxy;
use crate::bruno::model::patch::with_effective_settings;
use crate::bruno::model::view::{Item, mode_of};
use crate::bruno::model::{FileKind, Format, environment, prune};

/// A converted file.
pub(crate) struct Converted {
    pub(crate) document: Document,
    /// What the new format has no place for, each as a phrase. None of it is sent or run.
    pub(crate) losses: Vec<String>,
}

impl Document {
    /// What this file says, in `format`. Comments and keys that Bruno does not know are in no model, and are left
    /// behind. Any other value that the format cannot hold is an error.
    pub(crate) fn convert(&self, format: Format, name: &str) -> Result<Converted> {
        let (model, losses) = convert_model(self.kind(), self.model().clone(), format, name);
        Ok(Converted { document: Document::create(format, self.kind(), &model)?, losses })
    }
}

/// The model of a collection, which in `.bru` is spread over two files.
pub(crate) fn collection_model(config: &Config, settings: &Document) -> Value {
    let mut model = settings.model().clone();
    model["config"] = config.model().clone();
    model
}

/// A model as `format` spells it, and what that has no place for. An environment, and a folder that has none,
/// get the `name` that YAML wants.
pub(crate) fn convert_model(
    kind: FileKind,
    mut model: Value,
    format: Format,
    name: &str,
) -> (Value, Vec<String>) {
    let mut losses = Vec::new();
    match kind {
        // The formats differ in what a missing setting means.
        FileKind::Request if Item::new(&model).is_http() => {
            model = with_effective_settings(&model);
            if format == Format::Yml {
                // Only there does the type decide which bodies a request can have.
                let is_graphql = Item::new(&model).request().body().mode() == "graphql";
                model["type"] = if is_graphql { "graphql-request" } else { "http-request" }.into();
            }
        }
        FileKind::Folder if Item::new(&model).name().is_empty() => model["meta"]["name"] = name.into(),
        FileKind::Environment => environment::set_name(&mut model, format, name),
        FileKind::Collection => {
            // Some versions of Bruno repeat the collection's name in `collection.bru`. None reads it there.
            model["meta"].take();
            convert_config(&mut model["config"], format);
        }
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
    (model, losses)
}

/// In `bruno.json`, `version` is that of the format, and in YAML that of the collection.
fn convert_config(config: &mut Value, format: Format) {
    if format == Format::Bru {
        let mut converted = json!({"version": "1", "name": config["name"], "type": "collection"});
        converted["collectionVersion"] = config["version"].take();
        config["opencollection"].take();
        // YAML reads this where a file says nothing.
        if config["proxy"] == json!({"inherit": true, "config": {"protocol": "http"}}) {
            config["proxy"].take();
        }
        for (key, member) in config.as_object().into_iter().flatten().filter(|(_, member)| !member.is_null())
        {
            converted[key] = member.clone();
        }
        *config = converted;
        return;
    }
    config["version"].take();
    modernize_proxy(config);
    // There is no other type, so YAML reads none.
    for file in config.pointer_mut("/protobuf/protoFiles").and_then(Value::as_array_mut).into_iter().flatten()
    {
        file.get_mut("type").map(Value::take);
    }
    let Some(Value::Object(certificates)) = config.get_mut("clientCertificates") else { return };
    if certificates.shift_remove("enabled").is_some_and(|enabled| enabled == false) {
        let rows = certificates.get_mut("certs").and_then(Value::as_array_mut).into_iter().flatten();
        rows.filter(|row| row.is_object()).for_each(|row| row["disabled"] = true.into());
    }
}

/// Annotations are how .bru spells a row's description and type, which the row has as members too. The
/// `@` before a variable's name has no effect.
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
            if members.get("local").is_some_and(|is_local| is_local == true) {
                members.shift_remove("local");
                losses.push("the @ mark of a variable".to_owned());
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
