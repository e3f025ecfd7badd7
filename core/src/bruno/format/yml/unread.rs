//! What a file has that is in no model: comments, and keys that Bruno does not read.

use serde_json::Value;

use super::{read_back, style, write};
use crate::bruno::model::{FieldPath, FileKind};
use crate::text::json;
use crate::text::yaml::{self, Document};

/// Each costs a reading of the file.
const MOST_TRIED: usize = 20;

pub(super) fn phrases(kind: FileKind, text: &str, model: &Value) -> Vec<String> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let mut phrases = Vec::new();
    if document.has_comments() {
        phrases.push("its comments".to_owned());
    }
    let (contents, mut pointers) = (document.root().to_json(), Vec::new());
    not_written(&contents, &write::file(kind, model), &mut Vec::new(), &mut pointers);
    for (index, pointer) in pointers.iter().enumerate() {
        // A key may also be an older spelling, or say what is the default.
        let mut without = contents.clone();
        without.pointer_mut(pointer).map(Value::take);
        if index >= MOST_TRIED
            || read_back(kind, &yaml::print(&without, style(kind))).is_ok_and(|it| it == *model)
        {
            phrases.push(format!("the key {}, which Bruno does not read", FieldPath::from_pointer(pointer)));
        }
    }
    phrases
}

/// Adds the pointer of each member of `own` that says something, and that Bruno would not write.
fn not_written(own: &Value, written: &Value, way: &mut Vec<String>, pointers: &mut Vec<String>) {
    let members: Vec<(String, &Value, &Value)> = match (own, written) {
        (Value::Object(own), Value::Object(_) | Value::Null) => {
            own.iter().map(|(key, member)| (key.clone(), member, &written[key])).collect()
        }
        (Value::Array(own), Value::Array(written)) if own.len() == written.len() => own
            .iter()
            .zip(written)
            .enumerate()
            .map(|(index, (own, written))| (index.to_string(), own, written))
            .collect(),
        (Value::Array(own), _) if own.is_empty() => return,
        (own, Value::Null) if !own.is_null() && own != "" && own != false => {
            return pointers.push(json::pointer(way));
        }
        _ => return,
    };
    for (step, own, written) in members {
        way.push(step);
        not_written(own, written, way, pointers);
        way.pop();
    }
}
