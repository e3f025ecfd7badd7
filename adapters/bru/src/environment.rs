//! The files that carry variables to `bru`, and in which it saves what scripts set.

use brukit_ports::bru::JobEnvironment;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::json::{Loose, well_formed};

/// The collection's environment. `bru` names one without a name after this file.
pub(crate) const FILE: &str = "no-environment.json";
/// A workspace of the run's own, which has only the global environment.
pub(crate) const WORKSPACE: &str = "workspace";
pub(crate) const GLOBAL_NAME: &str = "global";
pub(crate) const GLOBAL_FILE: &str = "workspace/environments/global.yml";

#[derive(Deserialize)]
struct Saved<V: Default> {
    variables: Option<Vec<Row<V>>>,
}

#[derive(Deserialize)]
struct Row<V: Default> {
    name: String,
    #[serde(default)]
    value: V,
    enabled: Option<bool>,
    disabled: Option<bool>,
}

/// The text of [`FILE`], or of [`GLOBAL_FILE`], where JSON serves as YAML. No row is marked secret,
/// because `bru` drops the value of such a row when it reads YAML or saves what a script set.
pub(crate) fn write(environment: &JobEnvironment, is_global: bool) -> String {
    let row = |(name, value): (&String, &Value)| {
        let typed = |kind: &str| json!({ "type": kind, "data": value.to_string() });
        let value = match value {
            Value::Number(_) if is_global => typed("number"),
            Value::Bool(_) if is_global => typed("boolean"),
            Value::Array(_) | Value::Object(_) if is_global => typed("object"),
            _ => value.clone(),
        };
        json!({ "name": name, "value": value })
    };
    let mut file = json!({ "name": environment.name, "variables": environment.values.iter().map(row).collect::<Value>() });
    if let Some(external) = &environment.external_secrets {
        file["externalSecrets"] = external.clone();
    }
    file.to_string()
}

/// The values in the file that `bru` left, having been `given` that environment.
pub(crate) fn read(bytes: &[u8], given: &JobEnvironment, is_global: bool) -> Option<Map<String, Value>> {
    if bytes == write(given, is_global).as_bytes() {
        return Some(given.values.clone());
    }
    if is_global {
        return Some(values(serde_yaml::from_slice(bytes).ok()?, untyped));
    }
    Some(values(serde_json::from_str(&well_formed(bytes)).ok()?, |value: Loose| value.0.unwrap_or("".into())))
}

fn values<V: Default>(saved: Saved<V>, convert: fn(V) -> Value) -> Map<String, Value> {
    let rows = saved.variables.into_iter().flatten();
    let enabled = rows.filter(|row| row.enabled != Some(false) && row.disabled != Some(true));
    enabled.map(|row| (row.name, convert(row.value))).collect()
}

/// In YAML a value is text, or `{type, data}` with its JSON as the data.
fn untyped(value: Value) -> Value {
    match (value["type"].as_str(), value["data"].as_str()) {
        (Some("number" | "boolean" | "object"), Some(data)) => {
            serde_json::from_str(data).unwrap_or_else(|_| data.into())
        }
        (_, Some(data)) => data.into(),
        _ if value.is_null() => "".into(),
        _ if value.is_string() => value,
        _ => value.to_string().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn null_stays_null_and_a_row_without_a_value_is_empty() {
        let saved = br#"{"variables": [{"name": "a", "value": null}, {"name": "b"}, {"name": "c", "enabled": false}]}"#;
        assert_eq!(json!(read(saved, &JobEnvironment::default(), false)), json!({"a": null, "b": ""}));
    }
}
