//! Predicting what a model reads as once it is written.
//!
//! Rows of one list that live in different blocks are put in Bruno's order of those blocks. A file
//! may have them in another, so a model that was read is completed too before it is compared.

use serde_json::{Map, Value, json};

use super::blocks::{Grammar, Role, RowKind};
use super::{read, rows};
use crate::bruno::model::prune;
use crate::text::javascript;
use crate::text::json::member_at_mut;

pub(super) fn complete(grammar: Grammar, model: &mut Value) {
    prune(model);
    let Value::Object(members) = model else { return };
    match grammar {
        Grammar::Request => item(members),
        Grammar::Environment => {
            // An environment's name is that of its file.
            members.shift_remove("name");
            blocks(grammar, model);
        }
        _ => {
            if let Some(Value::Object(meta)) = members.get_mut("meta") {
                whole_numbers(meta);
                meta.entry("tags").and_modify(|tags| *tags = read::distinct(tags));
            }
            members.entry("request").and_modify(|request| blocks(grammar, request));
        }
    }
    prune(model);
}

fn item(item: &mut Map<String, Value>) {
    let item_type = javascript::string(item.entry("type").or_insert("http-request".into()));
    item.entry("seq").or_insert(1.into());
    whole_numbers(item);
    if let Some(Value::Object(settings)) = item.get_mut("settings") {
        defaults(settings, [("encodeUrl", false.into()), ("timeout", 0.into())]);
        whole_numbers(settings);
        settings.retain(|key, value| key != "keepAliveInterval" || *value != 0);
    }
    if let Some(Value::Object(app)) = item.get_mut("app") {
        defaults(app, [("enabled", false.into())]);
        app.retain(|key, _| key != "enabled" || item_type != "app");
    }
    if item_type == "app" {
        return;
    }
    let Some(request) = object(item, "request") else { return };
    if let Some(Value::String(method)) = request.get_mut("method").filter(|_| item_type != "grpc-request") {
        *method = method.to_uppercase();
    }
    let method = request.get("method").cloned().unwrap_or_else(|| "GET".into());
    if let Some(auth) = object(request, "auth") {
        defaults(auth, [("mode", "none".into())]);
    }
    if let Some(members) = object(request, "body") {
        body(members, read::stream_of(&item_type));
    }
    item.entry("request").and_modify(|request| blocks(Grammar::Request, request));
    for members in objects(item.get_mut("examples")) {
        example(members, &method);
    }
}

fn body(body: &mut Map<String, Value>, stream: Option<&str>) {
    let has_own_mode = body.get("mode").is_some_and(|mode| mode != "none" && mode != "grpc" && mode != "ws");
    match stream {
        None => defaults(body, [("mode", "none".into())]),
        Some(_) if has_own_mode => {}
        Some(stream) => {
            if body.keys().all(|key| key == "mode")
                && let Value::Object(first) = read::first_message(stream)
            {
                *body = first;
            }
            let mode = ["ws", "grpc"].into_iter().find(|stream| body.contains_key(*stream));
            body.insert("mode".into(), mode.into());
        }
    }
    objects(body.get_mut("ws")).for_each(|message| defaults(message, [("selected", false.into())]));
}

pub(super) fn example(example: &mut Map<String, Value>, method: &Value) {
    // Bruno gives every example this type, whatever its request's is.
    example.insert("type".into(), "http-request".into());
    if let Some(request) = object(example, "request") {
        defaults(request, [("method", method.clone())]);
        object(request, "body").into_iter().for_each(|body| defaults(body, [("mode", "none".into())]));
    }
    example.entry("request").and_modify(|request| blocks(Grammar::ExampleRequest, request));
    let Some(response) = object(example, "response") else { return };
    defaults(response, [("status", 200.into()), ("statusText", "OK".into())]);
    response.entry("status").and_modify(|status| *status = rows::typed(status.take(), "number"));
    whole_numbers(response);
    object(response, "body").into_iter().for_each(|body| defaults(body, [("type", "json".into())]));
    for header in objects(response.get_mut("headers")) {
        rows::complete(Grammar::ExampleResponse, RowKind::Plain, header);
        header.retain(|key, value| key != "enabled" || *value != true);
    }
}

/// Completes the rows and the auth schemes in `root`, where the paths of the blocks start.
fn blocks(grammar: Grammar, root: &mut Value) {
    for spec in grammar.specs() {
        if !matches!(spec.role, Role::Auth(_) | Role::Rows(_)) {
            continue;
        }
        match (spec.role, member_at_mut(root, spec.path)) {
            (Role::Auth(scheme), Some(Value::Object(members))) => {
                scheme.complete(members);
                whole_numbers(members);
            }
            (Role::Rows(kind), Some(Value::Array(list))) => {
                list.iter_mut()
                    .filter_map(Value::as_object_mut)
                    .for_each(|row| rows::complete(grammar, kind, row));
                // Each block in turn moves its rows to the end.
                list.sort_by_key(|row| kind.holds(row));
            }
            _ => {}
        }
    }
}

fn defaults<const N: usize>(members: &mut Map<String, Value>, defaults: [(&str, Value); N]) {
    for (key, default) in defaults {
        members.entry(key).or_insert(default);
    }
}

fn whole_numbers(members: &mut Map<String, Value>) {
    for value in members.values_mut().filter(|value| value.is_f64()) {
        *value = value.as_f64().map(javascript::float).unwrap_or_default();
    }
}

/// The object under `key`, made if it is missing.
fn object<'m>(members: &'m mut Map<String, Value>, key: &str) -> Option<&'m mut Map<String, Value>> {
    members.entry(key).or_insert(json!({})).as_object_mut()
}

fn objects(list: Option<&mut Value>) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}
