//! The rows of the model: headers, parameters, form fields, variables and assertions.

use serde_json::{Map, Value, json};

use super::auth::file_reference;
use super::blocks::{EXTERNAL_SECRETS, Grammar, Role, RowKind};
use super::tree::{Annotation, Block, Pair};
use crate::bruno::model::schema::secret_locator;
use crate::text::javascript;

const DESCRIPTION: &str = "description";
pub(super) const DATA_TYPES: [&str; 4] = ["string", "number", "boolean", "object"];

/// The rows that a pair reads as. That is one, except in an environment.
pub(super) fn read(grammar: Grammar, block: &Block, pair: &Pair) -> Vec<Value> {
    let Role::Rows(kind) = block.spec.role else { return Vec::new() };
    // Bruno keeps a pair in a JavaScript object, which swallows this one key.
    let is_lost = pair.key == "__proto__" && kind != RowKind::Secret;
    let (key, value) = if is_lost { ("", "".into()) } else { (&*pair.key, pair.value()) };
    let name = key.strip_prefix('~').unwrap_or(key);
    let mut row = json!({"name": name, "value": value, "enabled": name.len() == key.len()});
    let annotations: Vec<Value> = pair.annotations.iter().map(Annotation::model).collect();
    if !annotations.is_empty() {
        row["annotations"] = annotations.as_slice().into();
        row[DESCRIPTION] = description_in(&annotations).into();
    }
    if let Some(data_type) = data_type_in(&annotations).filter(|_| kind.is_typed()) {
        row["dataType"] = data_type.into();
        row["value"] = typed(row["value"].take(), data_type);
    }
    match kind {
        RowKind::Plain | RowKind::Assertion => {}
        RowKind::Param(place) => row["type"] = place.into(),
        RowKind::Extra(place) => row["sendIn"] = place.into(),
        RowKind::Multipart => read_multipart(&mut row, grammar.is_in_example()),
        RowKind::File => read_file(&mut row),
        RowKind::PreRequestVariable | RowKind::PostResponseVariable => {
            row["name"] = name.strip_prefix('@').unwrap_or(name).into();
            row["local"] = name.starts_with('@').into();
        }
        RowKind::EnvironmentVariable | RowKind::Secret => {
            row["secret"] = (kind == RowKind::Secret).into();
            row["type"] = "text".into();
            if kind == RowKind::EnvironmentVariable {
                return split_descriptions(row, annotations);
            }
        }
        RowKind::ExternalSecret => {
            let member = block.name.strip_prefix(EXTERNAL_SECRETS).and_then(secret_locator);
            let Some(member) = member.filter(|_| !name.is_empty()) else { return Vec::new() };
            let reference = typed(pair.value(), data_type_in(&annotations).unwrap_or_default());
            let own = split_descriptions(row, annotations).pop().unwrap_or_default();
            row = json!({
                "name": name, member: reference.as_str(), "enabled": own["enabled"],
                "annotations": own["annotations"],
            });
        }
    }
    vec![row]
}

fn read_multipart(row: &mut Value, keeps_empty_paths: bool) {
    row["type"] = "text".into();
    let Value::String(text) = row["value"].clone() else { return };
    let (value, content_type) = split_content_type(&text);
    row["contentType"] = content_type.into();
    row["value"] = value.into();
    if let Some(paths) = file_reference(value) {
        row["type"] = "file".into();
        row["value"] = paths.split('|').filter(|path| keeps_empty_paths || !path.is_empty()).collect();
    }
}

fn read_file(row: &mut Value) {
    let text = javascript::string(&row["value"]);
    let (value, content_type) = split_content_type(&text);
    row["contentType"] = javascript::trim(content_type).into();
    row["value"] = value.into();
    if let Some(path) = file_reference(value) {
        row["filePath"] = path.into();
        row["selected"] = row["enabled"].take();
        row["name"].take();
        row["value"].take();
    }
}

/// A value and what its `@contentType(...)` suffix holds.
pub(super) fn split_content_type(text: &str) -> (&str, &str) {
    let parts = text.strip_suffix(')').and_then(|text| text.split_once("@contentType("));
    parts.map_or((text, ""), |(value, content_type)| {
        (value.trim_end_matches(javascript::is_space), content_type)
    })
}

/// Of several descriptions above one variable, all but the last are nameless rows of their own.
fn split_descriptions(mut row: Value, annotations: Vec<Value>) -> Vec<Value> {
    let (mut descriptions, mut others): (Vec<_>, Vec<_>) =
        annotations.into_iter().partition(|annotation| annotation["name"] == DESCRIPTION);
    let Some(last) = descriptions.pop().filter(|_| !descriptions.is_empty()) else { return vec![row] };
    let nameless = descriptions.iter().map(|annotation| {
        json!({
            "enabled": row["enabled"], "annotations": [annotation], DESCRIPTION: annotation["value"],
            "secret": false, "type": "text",
        })
    });
    let mut rows: Vec<Value> = nameless.collect();
    row[DESCRIPTION] = last["value"].clone();
    others.push(last);
    row["annotations"] = others.into();
    rows.push(row);
    rows
}

/// A value as its declared type, or unchanged if it is not of that type.
pub(super) fn typed(value: Value, data_type: &str) -> Value {
    let Some(text) = value.as_str().filter(|text| !text.is_empty()) else { return value };
    let converted = match data_type {
        "number" => javascript::number(text),
        "boolean" => text.parse::<bool>().ok().map(Value::from),
        "object" => {
            serde_json::from_str(text).ok().filter(|json: &Value| json.is_object() || json.is_array())
        }
        _ => None,
    };
    // With an integer that not even 64 bits hold it stays text, so that no digit is lost.
    let is_too_wide = |integer: &str| integer.parse::<i64>().is_err() && integer.parse::<u64>().is_err();
    converted.filter(|_| !javascript::big_integers(text).any(is_too_wide)).unwrap_or(value)
}

fn description_in(annotations: &[Value]) -> String {
    let annotation = annotations.iter().find(|annotation| annotation["name"] == DESCRIPTION);
    unescape_description(annotation.and_then(|annotation| annotation["value"].as_str()).unwrap_or_default())
}

fn unescape_description(text: &str) -> String {
    if text.contains('\n') { text.replace(r"\'\'\'", "'''").replace(r"\\'", r"\'") } else { text.to_owned() }
}

fn data_type_in(annotations: &[Value]) -> Option<&'static str> {
    let declared = |annotation: &Value| DATA_TYPES.into_iter().find(|name| annotation["name"] == *name);
    annotations.iter().rev().find_map(declared).filter(|name| *name != "string")
}

/// Gives a pruned row the members that it has when it is read back.
pub(super) fn complete(grammar: Grammar, kind: RowKind, row: &mut Map<String, Value>) {
    let switch = if kind == RowKind::File && !row.contains_key("name") { "selected" } else { "enabled" };
    row.entry(switch).or_insert(true.into());
    let defaults: &[(&str, Value)] = match kind {
        RowKind::Param(_) => &[("type", "query".into())],
        RowKind::Extra(_) => &[("sendIn", "headers".into())],
        RowKind::Multipart => &[("type", "text".into())],
        RowKind::PreRequestVariable | RowKind::PostResponseVariable => &[("local", false.into())],
        RowKind::EnvironmentVariable | RowKind::Secret => {
            &[("secret", false.into()), ("type", "text".into())]
        }
        _ => &[],
    };
    for (member, default) in defaults {
        row.entry(*member).or_insert_with(|| default.clone());
    }
    row.retain(|member, value| member != "dataType" || value != "string");
    let data_type = row.get("dataType").map(javascript::string).filter(|_| kind.is_typed());
    let is_file = kind == RowKind::Multipart && row.get("type").is_some_and(|kind| kind == "file");
    if let Some(value) = row.get_mut("value") {
        match value {
            Value::String(path) if is_file => *value = json!([path]),
            Value::Array(paths) if is_file => paths.retain(|path| path != ""),
            Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
            _ => {}
        }
        *value = typed(value.take(), data_type.as_deref().unwrap_or_default());
    }
    if is_file && grammar.is_in_example() && row.get("value").is_none_or(|paths| paths.get(0).is_none()) {
        row.insert("value".into(), json!([""]));
    }
    if !grammar.is_in_example() && kind != RowKind::ExternalSecret {
        complete_annotations(row, kind.is_typed().then_some(data_type.as_deref()));
    }
}

/// A row's `description` and `dataType` are stored as annotations, and decide what those say.
fn complete_annotations(row: &mut Map<String, Value>, data_type: Option<Option<&str>>) {
    let mut annotations = row.get("annotations").and_then(Value::as_array).cloned().unwrap_or_default();
    let is_type = |annotation: &Value| DATA_TYPES.iter().any(|name| annotation["name"] == *name);
    if let Some(data_type) = data_type.filter(|data_type| *data_type != data_type_in(&annotations)) {
        let place = annotations.iter().position(is_type).unwrap_or_default();
        annotations.retain(|annotation| !is_type(annotation));
        annotations.splice(place..place, data_type.map(|name| json!({"name": name})));
    }
    let description = row.get(DESCRIPTION).map(javascript::string).unwrap_or_default();
    if description != description_in(&annotations) {
        let place = annotations.iter().position(|annotation| annotation["name"] == DESCRIPTION);
        let place = place.unwrap_or_else(|| annotations.iter().take_while(|first| is_type(first)).count());
        annotations.retain(|annotation| annotation["name"] != DESCRIPTION);
        let needs_escapes = unescape_description(&description) != description;
        let stored = if needs_escapes { description.replace(r"\'", r"\\'") } else { description };
        if !stored.is_empty() {
            annotations.insert(place, json!({"name": DESCRIPTION, "value": stored}));
        }
    }
    row.insert("annotations".into(), annotations.into());
}

impl RowKind {
    pub(super) fn is_typed(self) -> bool {
        matches!(self, Self::PreRequestVariable | Self::EnvironmentVariable | Self::Secret)
    }

    /// Whether a completed row goes in a block of this kind, where several kinds share a list.
    pub(super) fn holds(self, row: &Value) -> bool {
        match self {
            Self::Param(place) => row["type"] == place,
            Self::Extra(place) => row["sendIn"] == place,
            Self::EnvironmentVariable => row["secret"] != true,
            Self::Secret => row["secret"] == true,
            _ => true,
        }
    }
}
