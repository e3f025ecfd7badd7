//! Checking arguments against a tool's schema.
//!
//! Clients and models send a list, object, number or boolean as a JSON string, and null or "" for an
//! argument that they mean to leave out. Both are put right here. Messages name the type of a
//! wrong value and never the value, which could be a secret.

use brukit_core::{Error, Result, nearest};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Object;

pub(super) fn conform(tool: &str, schema: &Object, arguments: &mut Object) -> Result<()> {
    members(schema, arguments, tool, "")
}

pub(super) fn typed<Input: DeserializeOwned>(arguments: &Object) -> Result<Input> {
    serde_path_to_error::deserialize(Value::Object(arguments.clone())).map_err(|error| {
        let message = format!("The argument {} is not valid: {}.", error.path(), error.inner());
        Error::invalid(message, "Compare it with the tool's input schema.")
    })
}

/// `owner` names the object in messages, and `prefix` goes before its members' names.
fn members(schema: &Object, object: &mut Object, owner: &str, prefix: &str) -> Result<()> {
    let Some(Value::Object(properties)) = schema.get("properties") else {
        return Ok(());
    };
    let known = || properties.keys().map(String::as_str);
    let is_open = schema.contains_key("additionalProperties");
    if let Some(unknown) = object.keys().find(|name| !is_open && !properties.contains_key(*name)) {
        let all = known().collect::<Vec<_>>().join(", ");
        let hint = match nearest(unknown, known(), 1).first() {
            Some(near) => format!("Did you mean {near}? It takes: {all}."),
            None => format!("It takes: {all}."),
        };
        return Err(Error::invalid(format!("{owner} has no argument {unknown:?}."), hint));
    }
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    let required: Vec<&str> = required.filter_map(Value::as_str).collect();
    object.retain(|name, value| match properties.get(name) {
        Some(_) if value.is_null() => false,
        // A `minLength` of 0 marks an argument for which the empty text has a meaning.
        Some(property) if value == "" => required.contains(&name.as_str()) || property["minLength"] == 0,
        _ => true,
    });
    let missing: Vec<&str> = required.into_iter().filter(|name| !object.contains_key(*name)).collect();
    if let Some(first) = missing.first() {
        let about = properties.get(*first).and_then(|property| property["description"].as_str());
        let hint = about.map_or("Add it and call again.".into(), |about| {
            format!("Add it and call again. {first}: {about}")
        });
        return Err(Error::invalid(format!("{owner} needs {}.", missing.join(" and ")), hint));
    }
    for (name, value) in object {
        if let Some(Value::Object(schema)) = properties.get(name) {
            argument(schema, value, &format!("{prefix}{name}"))?;
        }
    }
    Ok(())
}

fn argument(schema: &Object, value: &mut Value, name: &str) -> Result<()> {
    let options: Vec<&Object> = match schema.get("anyOf") {
        Some(Value::Array(options)) => options.iter().filter_map(Value::as_object).collect(),
        _ => vec![schema],
    };
    let fitting = |value: &Value| options.iter().find(|option| fits(option, value));
    if fitting(value).is_none()
        && let Some(parsed) = value.as_str().and_then(|text| serde_json::from_str(text).ok())
        && fitting(&parsed).is_some()
    {
        *value = parsed;
    }
    let Some(schema) = fitting(value) else {
        let expected: Vec<_> =
            options.iter().filter_map(|option| option.get("type")?.as_str()).map(noun).collect();
        let expected = expected.join(" or ");
        let message = format!("{name} must be {expected}, but is {}.", noun(type_of(value)));
        return Err(Error::invalid(message, format!("Send {name} as {expected}.")));
    };
    match value {
        Value::Object(object) => members(schema, object, name, &format!("{name}.")),
        Value::Array(elements) => match schema.get("items") {
            Some(Value::Object(schema)) => {
                let mut elements = elements.iter_mut().enumerate();
                elements
                    .try_for_each(|(index, element)| argument(schema, element, &format!("{name}[{index}]")))
            }
            _ => Ok(()),
        },
        Value::String(text) => choice(schema, text, name),
        Value::Number(_) => number(schema, value, name),
        Value::Null | Value::Bool(_) => Ok(()),
    }
}

fn choice(schema: &Object, text: &str, name: &str) -> Result<()> {
    let Some(Value::Array(choices)) = schema.get("enum") else {
        return Ok(());
    };
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    if choices.contains(&text) {
        return Ok(());
    }
    let near = nearest(text, choices.iter().copied(), 1).first().map(|near| format!("Did you mean {near}? "));
    let hint = format!("{}Use one of: {}.", near.unwrap_or_default(), choices.join(", "));
    Err(Error::invalid(format!("{name} cannot be {text:?}."), hint))
}

fn number(schema: &Object, value: &mut Value, name: &str) -> Result<()> {
    let given = value.as_f64().unwrap_or_default();
    let bound = |key| schema.get(key).and_then(Value::as_f64);
    let broken = match (bound("minimum"), bound("maximum")) {
        (Some(least), _) if given < least => Some(format!("at least {least}")),
        (_, Some(most)) if given > most => Some(format!("at most {most}")),
        _ => None,
    };
    if let Some(rule) = broken {
        return Err(Error::invalid(
            format!("{name} must be {rule}, but is {value}."),
            format!("Send {rule}."),
        ));
    }
    if value.is_f64() && schema.get("type").is_some_and(|name| name == "integer") {
        *value = Value::from(given as i64);
    }
    Ok(())
}

fn fits(schema: &Object, value: &Value) -> bool {
    match schema.get("type").and_then(Value::as_str) {
        None => true,
        Some("integer") => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some(name) => name == type_of(value),
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn noun(type_name: &str) -> &str {
    match type_name {
        "boolean" => "a boolean",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a string",
        "array" => "an array",
        "object" => "an object",
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(schemars::JsonSchema)]
    #[serde(rename_all = "camelCase")]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Input {
        relative_path: String,
        #[schemars(range(min = 1, max = 200))]
        limit: Option<u32>,
        dry_run: Option<bool>,
        patch: Option<Object>,
        rows: Option<Vec<Row>>,
    }

    #[derive(schemars::JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Row {
        name: String,
    }

    fn conformed(arguments: Value) -> Result<Value> {
        let mut arguments = arguments.as_object().unwrap().clone();
        conform("tool", &crate::catalogue::schema::of::<Input>(), &mut arguments).map(|()| arguments.into())
    }

    #[test]
    fn stringified_values_and_nulls_are_put_right() {
        let given = json!({"relativePath": "[1]", "limit": "3.0", "dryRun": null, "patch": "{\"a\":null}", "rows": "[{\"name\":\"5\"}]"});
        let expected =
            json!({"relativePath": "[1]", "limit": 3, "patch": {"a": null}, "rows": [{"name": "5"}]});
        assert_eq!(conformed(given), Ok(expected));
    }

    #[test]
    fn mistakes_are_named() {
        for (given, expected) in [
            (
                json!({"relative_path": "a"}),
                "tool has no argument \"relative_path\". Did you mean relativePath?",
            ),
            (json!({"relativePath": null}), "tool needs relativePath."),
            (json!({"relativePath": 123}), "relativePath must be a string, but is a number."),
            (json!({"relativePath": "a", "limit": 201}), "limit must be at most 200, but is 201."),
            (json!({"relativePath": "a", "limit": 1.5}), "limit must be a whole number, but is a number."),
            (
                json!({"relativePath": "a", "rows": [{"nme": "a"}]}),
                "rows[0] has no argument \"nme\". Did you mean name?",
            ),
        ] {
            let message = conformed(given).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
