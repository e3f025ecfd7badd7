//! The one model behind both file formats: what it may hold, how it is read, and how a patch changes it.
//!
//! A model is a JSON value, so that members which brukit does not know survive an edit. Code outside
//! the formats and [`patch`] reads it through the views in [`view`].

pub(crate) mod environment;
mod field_path;
mod hosts;
mod kind;
pub(crate) mod meaning;
pub(crate) mod patch;
pub(crate) mod schema;
mod shape;
pub(crate) mod url;
pub(crate) mod view;

pub(crate) use field_path::{FieldPath, find_field, steps_of};
pub(crate) use hosts::Host;
pub use hosts::Hosts;
pub(crate) use kind::{FileKind, Format};
use serde_json::Value;
pub(crate) use shape::choose;

/// A copy of `model` without what [`prune`] removes.
pub(crate) fn pruned(model: &Value) -> Value {
    let mut model = model.clone();
    prune(&mut model);
    model
}

/// Removes, at every depth, the members that are null, `""`, `[]` or `{}`. Elements of lists stay,
/// and so does the inside of a row's `value`, which is the user's own data.
/// The `[]` of an `object` variable stays too, because such a variable without a value means `{}`.
pub(crate) fn prune(model: &mut Value) {
    match model {
        Value::Array(elements) => elements.iter_mut().for_each(prune),
        Value::Object(members) => {
            let is_typed = members.get("dataType").is_some_and(|data_type| data_type == "object");
            members.retain(|key, value| {
                if key != "value" {
                    prune(value);
                }
                match value {
                    Value::Null => false,
                    Value::String(text) => !text.is_empty(),
                    Value::Array(elements) => !elements.is_empty() || (is_typed && key == "value"),
                    Value::Object(members) => !members.is_empty(),
                    Value::Bool(_) | Value::Number(_) => true,
                }
            });
        }
        _ => {}
    }
}
