//! Input schemas in the small subset of JSON Schema that every MCP client takes.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Object;

pub(super) fn of<Input: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = match settings.into_generator().into_root_schema_for::<Input>().to_value() {
        Value::Object(schema) => schema,
        _ => Object::new(),
    };
    schema.shift_remove("description");
    schema.entry("properties").or_insert(json!({}));
    simplify(&mut schema);
    schema
}

/// `schema` for `tools/list`: without the bounds that a model would not think of passing. They are still checked.
pub(super) fn listed(mut schema: Object) -> Object {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for property in properties.into_iter().flat_map(Object::values_mut).filter_map(Value::as_object_mut) {
        property.retain(|key, bound| match key.as_str() {
            "minimum" | "minLength" => bound.as_u64().is_none_or(|least| least > 1),
            "maximum" => bound.as_u64().is_none_or(|most| most < 10_000),
            _ => true,
        });
    }
    schema
}

/// An optional argument is simply left out, so null goes from the types. What says nothing to a
/// model goes too, because the whole catalogue is in its context for the whole conversation.
fn simplify(schema: &mut Object) {
    if let Some(Value::Array(options)) = schema.get_mut("anyOf") {
        options.retain(|option| option["type"] != "null");
        if let [Value::Object(only)] = options.as_mut_slice() {
            let only = std::mem::take(only);
            schema.shift_remove("anyOf");
            for (key, value) in only {
                schema.entry(key).or_insert(value);
            }
        }
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_mut_slice() {
            let only = only.take();
            schema.insert("type".into(), only);
        }
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    let is_empty =
        |value: &Value| [json!(null), json!(false), json!(""), json!([]), json!({})].contains(value);
    schema.retain(|key, value| match key.as_str() {
        "title" | "format" => false,
        "default" => !is_empty(value),
        "additionalProperties" => value.is_object(),
        _ => true,
    });
    for (key, value) in schema {
        let nested: Vec<&mut Value> = match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("anyOf" | "oneOf", Value::Array(options)) => options.iter_mut().collect(),
            ("items" | "additionalProperties", nested) => vec![nested],
            _ => Vec::new(),
        };
        nested.into_iter().filter_map(Value::as_object_mut).for_each(simplify);
    }
}
