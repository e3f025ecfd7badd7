//! The rows of an environment's model.

use serde_json::Value;

pub(super) fn rows(model: &Value) -> &[Value] {
    model["variables"].as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn with_rows(model: &Value, rows: Vec<Value>) -> Value {
    let mut model = model.clone();
    model["variables"] = rows.into();
    model
}

pub(super) fn name_of(row: &Value) -> &str {
    row["name"].as_str().unwrap_or_default()
}

pub(super) fn is_secret(row: &Value) -> bool {
    row["secret"] == true
}

/// The names that have a secret row, enabled or not, each once.
pub(super) fn secret_names(model: &Value) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    rows(model).iter().filter(|row| is_secret(row)).map(name_of).filter(|name| seen.insert(*name)).collect()
}
