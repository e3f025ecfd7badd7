//! The parts of an environment's model that several tools write.

use serde_json::{Value, json};

use super::Format;

/// Gives the model of an environment the `name` of its file. Only YAML repeats that inside the file.
pub(crate) fn set_name(model: &mut Value, format: Format, name: &str) {
    if format == Format::Yml {
        model["name"] = name.into();
    } else if let Some(members) = model.as_object_mut() {
        members.shift_remove("name");
    }
}

/// The row that declares a secret. Its value is in the keychain.
pub(crate) fn secret_row(name: &str, is_enabled: bool) -> Value {
    json!({"name": name, "enabled": is_enabled, "secret": true, "type": "text"})
}
