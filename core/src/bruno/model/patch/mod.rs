//! From what a caller supplies to the model that is written.

mod desktop;
mod merge;
mod modes;
pub(crate) mod params;
pub(crate) mod proxy;
mod replace;
pub(super) mod rows;
mod unknown;

use std::borrow::Cow;
use std::collections::HashSet;

pub(crate) use replace::{Replacement, replace_text};
use serde_json::{Map, Value, json};

use self::merge::merge_object;
use super::schema;
use super::view::{Item, is_in_token};
use crate::Result;
use crate::bruno::model::FieldPath;
use crate::bruno::model::schema::{OPERATORS, is_operator};
use crate::bruno::model::{FileKind, Format};
use crate::text::lines::clip;
use crate::text::{Unrepresentable, marks};

/// The model `before` with a caller's `patch` checked and applied.
pub(crate) fn apply_patch(
    format: Format,
    kind: FileKind,
    before: &Value,
    patch: &Map<String, Value>,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let mut after = merge(format, kind, before, patch, warnings)?;
    if kind == FileKind::Request {
        keep_url_encoding(before, &mut after);
    }
    let after = settle(format, kind, before, after, patch, warnings)?;
    marks::refuse_overwrite(before, &after)?;
    Ok(after)
}

/// The model of a new file: what a caller gave, checked, with Desktop's defaults for the rest.
pub(crate) fn normalize(
    format: Format,
    kind: FileKind,
    given: &Map<String, Value>,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let mut model = merge(format, kind, &Value::Null, given, warnings)?;
    match kind {
        FileKind::Request => add_request_defaults(&mut model, warnings),
        FileKind::Folder => set_default(&mut model["request"]["auth"]["mode"], "inherit"),
        FileKind::Collection | FileKind::Environment => {}
    }
    settle(format, kind, &Value::Null, model, given, warnings)
}

/// Gives the model of a request or a folder a display name, a `seq`, or both.
pub(crate) fn set_header(model: &mut Value, kind: FileKind, name: Option<&str>, seq: Option<u64>) {
    let header = if kind == FileKind::Folder { &mut model["meta"] } else { model };
    if let Some(name) = name {
        header["name"] = name.into();
    }
    if let Some(seq) = seq {
        header["seq"] = seq.into();
    }
}

/// Refuses a new value that is the mask, or has the mark of a cut field, whatever it replaces.
fn refuse_marks(text: &str, at: &FieldPath) -> Result<()> {
    if text.contains(marks::FIELD_CUT) {
        let hint = "Leave the field out to keep it, edit it with replaceText, or read it whole with field and offset.";
        return Err(at.invalid("holds the mark of a text that was cut for display", hint));
    }
    if text == marks::MASKED {
        let hint =
            "Leave the member out to keep its value; certificates can be patched as an object by domain.";
        return Err(at.invalid("is the mask that stands for a hidden value", hint));
    }
    Ok(())
}

/// A request as callers see it. A file without `settings` does not encode its URL while a new
/// request does, so a copy would be sent differently if this were left unsaid.
pub(crate) fn with_effective_settings(model: &Value) -> Value {
    let mut model = model.clone();
    if model["request"].is_object() && (model["settings"].is_object() || model["settings"].is_null()) {
        set_default(&mut model["settings"]["encodeUrl"], false);
    }
    model
}

fn merge(
    format: Format,
    kind: FileKind,
    before: &Value,
    patch: &Map<String, Value>,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let mut patch = Cow::Borrowed(patch);
    match kind {
        FileKind::Request if format == Format::Bru && patch.contains_key("description") => {
            describe_in_docs(before, patch.to_mut(), &["request", "docs"], warnings)?
        }
        FileKind::Request | FileKind::Environment => {}
        FileKind::Folder | FileKind::Collection => {
            let patch = patch.to_mut();
            describe_in_docs(before, patch, &["docs"], warnings)?;
            let (home, members) = if kind == FileKind::Folder {
                ("meta", &["name", "seq", "tags"][..])
            } else {
                ("config", &["name"][..])
            };
            for member in members {
                if let Some(value) = patch.shift_remove(*member) {
                    put(patch, &[home, member], value);
                }
            }
        }
    }
    Ok(merge_object(schema::members(kind), before, &patch, &FieldPath::default(), warnings)?.into())
}

/// Only a YAML request has a place for `description`; elsewhere it stands for the docs.
fn describe_in_docs(
    before: &Value,
    patch: &mut Map<String, Value>,
    docs: &[&str],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let Some(description) = patch.shift_remove("description") else { return Ok(()) };
    let field = docs.join(".");
    match put(patch, docs, description.clone()) {
        Some(given) if description.is_null() || description == "" => drop(put(patch, docs, given)),
        Some(given) if given != description && !given.is_null() && given != "" => {
            let reason = format!("this file has one place for both it and {field}");
            return Err(
                Unrepresentable::new("description", reason, format!("Put all the text in {field}.")).into()
            );
        }
        _ => {
            let had_docs = docs.iter().fold(before, |value, member| &value[member]).is_string();
            let effect = if had_docs { "replaced" } else { "set" };
            warnings.push(format!("This file has no place for a description, so it {effect} {field}."));
        }
    }
    Ok(())
}

/// Sets a member of a patch and returns what was there. Something in the way that is no object
/// stays, for the merge to refuse.
fn put(patch: &mut Map<String, Value>, path: &[&str], value: Value) -> Option<Value> {
    match path {
        [] => None,
        [last] => patch.insert((*last).to_owned(), value),
        [first, rest @ ..] => put(patch.entry(*first).or_insert(json!({})).as_object_mut()?, rest, value),
    }
}

fn set_default(place: &mut Value, default: impl Into<Value>) {
    if place.is_null() || *place == "" {
        *place = default.into();
    }
}

fn add_request_defaults(item: &mut Value, warnings: &mut Vec<String>) {
    let implied = match item["request"]["body"]["mode"].as_str() {
        Some("graphql") => "graphql-request",
        Some("grpc") => "grpc-request",
        Some("ws") => "ws-request",
        _ => "http-request",
    };
    set_default(&mut item["type"], implied);
    let (method, body) = match item["type"].as_str() {
        Some("http-request") => (Some("GET"), "none"),
        Some("graphql-request") => (Some("POST"), "graphql"),
        Some("grpc-request") => (None, "grpc"),
        Some("ws-request") => (None, "ws"),
        _ => return,
    };
    set_default(&mut item["request"]["auth"]["mode"], "inherit");
    set_default(&mut item["request"]["body"]["mode"], body);
    match method {
        Some(method) => {
            let request = &item["request"];
            if method == "GET" && request["method"].is_null() && request["body"]["mode"] != "none" {
                warnings.push("No request.method was given, so this is a GET with a body.".into());
            }
            set_default(&mut item["request"]["method"], method);
            set_default(&mut item["settings"]["encodeUrl"], true);
        }
        None => forget_encode_url(item),
    }
}

/// A new `settings` block must say that URLs are not encoded, as YAML would otherwise start to. Saying
/// only that needs no block.
fn keep_url_encoding(before: &Value, after: &mut Value) {
    if !before["settings"]["encodeUrl"].is_null() {
        return;
    }
    forget_encode_url(after);
    let has_settings = after["settings"].as_object().is_some_and(|settings| !settings.is_empty());
    if has_settings && is_http(after) {
        set_default(&mut after["settings"]["encodeUrl"], false);
    }
}

fn forget_encode_url(item: &mut Value) {
    if let Some(Value::Object(settings)) = item.get_mut("settings") {
        settings.retain(|name, value| name != "encodeUrl" || *value != false);
    }
}

fn is_http(item: &Value) -> bool {
    Item::new(item).is_http()
}

/// The rules that span several members.
fn settle(
    format: Format,
    kind: FileKind,
    before: &Value,
    mut after: Value,
    patch: &Map<String, Value>,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    let required: &[&str] = match kind {
        FileKind::Request => &["/name", "/type", "/request"],
        FileKind::Folder => &["/meta/name"],
        FileKind::Collection => &["/config/name"],
        FileKind::Environment => &[],
    };
    let is_lost = |pointer: &str| {
        before.pointer(pointer).is_some() && after.pointer(pointer).is_none_or(|value| value == "")
    };
    if let Some(pointer) = required.iter().find(|pointer| is_lost(pointer)) {
        return Err(FieldPath::from_pointer(pointer)
            .invalid("cannot be removed", "Leave it out of the patch to keep it."));
    }
    let at = FieldPath::default().member("request");
    for part in ["body", "auth"] {
        let old = &before["request"][part];
        if let Some(new) = after.get_mut("request").and_then(|request| request.get_mut(part))
            && new != old
        {
            match format {
                Format::Bru => modes::warn_of_inactive(new, old, &at.member(part), warnings),
                Format::Yml => modes::keep_only_active(new, old, &at.member(part), warnings)?,
            }
        }
    }
    let oauth2 = &after["request"]["auth"]["oauth2"];
    if oauth2.is_object() && *oauth2 != before["request"]["auth"]["oauth2"] && oauth2["grantType"].is_null() {
        let hint = "It is one of client_credentials, password, authorization_code, implicit.";
        return Err(at.member("auth").member("oauth2").member("grantType").invalid("is needed", hint));
    }
    if kind == FileKind::Request {
        check_request(format, before, &after, &at)?;
        warn_of_unknown_operators(
            &before["request"]["assertions"],
            &after["request"]["assertions"],
            warnings,
        );
        if is_http(&after) {
            let named = patch.get("request").and_then(|request| request["params"].as_object());
            params::keep_in_step(before, &mut after, named, warnings)?;
        }
    }
    desktop::complete_or_refuse(format, before, &mut after)?;
    Ok(after)
}

/// Bruno takes `equals 200` for `eq "equals 200"`, which then fails for no visible reason.
fn warn_of_unknown_operators(before: &Value, after: &Value, warnings: &mut Vec<String>) {
    let known: HashSet<&Value> = before.as_array().into_iter().flatten().collect();
    for row in after.as_array().into_iter().flatten().filter(|row| !known.contains(row)) {
        if let Some((word, _)) = row["value"].as_str().and_then(|value| value.trim().split_once(' '))
            && !is_operator(word)
        {
            warnings.push(format!(
                "{:?} is no assertion operator, so the whole text is compared for equality. The operators are: {OPERATORS}.",
                clip(word, 40)
            ));
        }
    }
}

/// Checks the method and the body against the request's type, if any of them changed.
fn check_request(format: Format, before: &Value, after: &Value, at: &FieldPath) -> Result<()> {
    let is_changed =
        |pointer| before.pointer(pointer) != after.pointer(pointer) || before["type"] != after["type"];
    let method = after["request"]["method"].as_str().unwrap_or_default();
    let is_token = |c: char| is_in_token(c) || matches!(c, '{' | '}');
    if is_http(after) && is_changed("/request/method") && (method.is_empty() || !method.chars().all(is_token))
    {
        return Err(at.member("method").invalid(
            "is not an HTTP method",
            "Give one word, such as GET or PROPFIND. A gRPC call needs the type grpc-request.",
        ));
    }
    let item_type = after["type"].as_str().unwrap_or_default();
    let mode = after["request"]["body"]["mode"].as_str();
    let own_mode = item_type.strip_suffix("-request").filter(|_| !is_http(after));
    let fits = match (own_mode, mode) {
        (_, None | Some("none")) => true,
        (Some(own), Some(mode)) => own == mode,
        (None, Some(mode)) => mode != "grpc" && mode != "ws",
    };
    if !fits && is_changed("/request/body/mode") {
        let hint = "A grpc-request takes body.grpc, a ws-request body.ws, and HTTP and GraphQL requests the other modes.";
        return Err(at
            .member("body")
            .member("mode")
            .invalid(format_args!("does not suit the type {item_type}"), hint));
    }
    let has_body = mode.is_some_and(|mode| mode != "none") && is_changed("/request/body/mode");
    if format == Format::Yml
        && has_body
        && is_http(after)
        && (mode == Some("graphql")) != (item_type == "graphql-request")
    {
        let reason = "in YAML a graphql-request has a GraphQL body, and no other type can";
        let advice =
            format!("Set type to {}-request.", if mode == Some("graphql") { "graphql" } else { "http" });
        return Err(
            Unrepresentable::new(format!("{at}.body.{}", mode.unwrap_or_default()), reason, advice).into()
        );
    }
    Ok(())
}
