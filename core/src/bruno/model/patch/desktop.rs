//! What Bruno Desktop demands of several members together. It loads a request that breaks these rules
//! and then cannot save it, and it hides such an environment.
//!
//! Only what a change brings about is completed or refused, so a file that is like that already
//! stays editable.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::modes::has_content;
use super::set_default;
use crate::Result;
use crate::bruno::model::schema::{BODY_MODES, secret_locator};
use crate::bruno::model::view::{EnvironmentView, GRPC_SCRIPTS, Item, elements, text};
use crate::bruno::model::{FieldPath, Format};
use crate::text::Unrepresentable;

const HTTP_SCRIPTS: &[&str] = &["req", "res"];
const STREAMS: &[&str] = &["grpc", "ws"];

/// Completes the model `after` where the rest follows from it, and refuses it otherwise.
pub(super) fn complete_or_refuse(format: Format, before: &Value, after: &mut Value) -> Result<()> {
    place_api_key(before, after);
    complete_examples(format, before, after)?;
    refuse_foreign_members(before, after)?;
    refuse_unlocated_secrets(before, after)
}

fn place_api_key(before: &Value, after: &mut Value) {
    let (old, new) = (Item::new(before).request().auth(), Item::new(after).request().auth());
    let was_unplaced = old.mode() == "apikey" && old.setting("placement").is_empty();
    if new.mode() == "apikey" && !was_unplaced {
        set_default(&mut after["request"]["auth"]["apikey"]["placement"], "header");
    }
}

/// An example needs a name and a URL. One that has no URL is an example of the request as it is.
fn complete_examples(format: Format, before: &Value, after: &mut Value) -> Result<()> {
    let request = Item::new(after).request();
    let (url, method) = (request.url().to_owned(), request.method().to_owned());
    let Some(Value::Array(examples)) = after.get_mut("examples") else { return Ok(()) };
    let old = elements(&before["examples"]);
    let old_by_name: HashMap<&str, &Value> = old.iter().map(|it| (text(&it["name"]), it)).collect();
    let unchanged: HashSet<&Value> = old.iter().collect();
    let has_same_places = old.len() == examples.len();
    for (index, example) in examples.iter_mut().enumerate() {
        if unchanged.contains(example) {
            continue;
        }
        let earlier = match old_by_name.get(text(&example["name"])) {
            None if has_same_places => old.get(index),
            namesake => namesake.copied(),
        };
        let is_newly_blank = |example: &Value, pointer: &str| {
            let is_blank = |example: &Value| example.pointer(pointer).is_none_or(|member| member == "");
            is_blank(example) && !earlier.is_some_and(is_blank)
        };
        let at = FieldPath::default().member("examples").element(index).member("request");
        if is_newly_blank(example, "/name") {
            example["name"] = "Untitled Example".into();
        }
        if is_newly_blank(example, "/request/url") {
            if !url.is_empty() {
                example["request"]["url"] = url.as_str().into();
                set_default(&mut example["request"]["method"], method.as_str());
            } else if format == Format::Bru {
                let hint = "Give the example a URL, or the request one for it to take.";
                return Err(at
                    .member("url")
                    .invalid("is needed, or Bruno Desktop cannot save the request", hint));
            }
        }
        let mode = text(&example["request"]["body"]["mode"]);
        if STREAMS.contains(&mode) && earlier.is_none_or(|it| it["request"]["body"]["mode"] != mode) {
            let reason = "Bruno Desktop cannot save an example with gRPC or WebSocket messages";
            let field = at.member("body").member("mode").to_string();
            return Err(
                Unrepresentable::new(field, reason, "Give the message as a json or text body.").into()
            );
        }
    }
    Ok(())
}

fn refuse_foreign_members(before: &Value, after: &Value) -> Result<()> {
    let known = foreign_members(before);
    let Some(pointer) = foreign_members(after).into_iter().find(|pointer| !known.contains(pointer)) else {
        return Ok(());
    };
    let reason =
        format!("Bruno Desktop cannot save an item of the type {} with it", Item::new(after).item_type());
    let owner = match pointer.rsplit('/').next().unwrap_or_default() {
        "keepAliveInterval" | "ws" => "a ws-request",
        name if name == "grpc" || GRPC_SCRIPTS.contains(&name) => "a grpc-request",
        _ => "an http-request",
    };
    let advice = format!("It belongs to {owner}. Leave it out, or remove it with null.");
    Err(Unrepresentable::new(FieldPath::from_pointer(&pointer).to_string(), reason, advice).into())
}

/// The JSON pointers of the members of a request that belong to another type of request.
fn foreign_members(item: &Value) -> Vec<String> {
    let has = |pointer: &str| item.pointer(pointer).is_some_and(|member| has_content(member) && *member != 0);
    // Without messages of its own, any other body keeps a stream from having its mode.
    let (scripts, settings, bodies): (_, &[&str], &[&str]) = match Item::new(item).item_type() {
        "http-request" | "graphql-request" => (GRPC_SCRIPTS, &["keepAliveInterval"], STREAMS),
        "grpc-request" if has("/request/body/grpc") => (HTTP_SCRIPTS, &["keepAliveInterval"], &["ws"]),
        "grpc-request" => (HTTP_SCRIPTS, &["keepAliveInterval"], BODY_MODES),
        "ws-request" if has("/request/body/ws") => (GRPC_SCRIPTS, &[], &[]),
        "ws-request" => (GRPC_SCRIPTS, &[], BODY_MODES),
        _ => return Vec::new(),
    };
    let mut pointers = Vec::new();
    for (parent, names) in [("/request/script", scripts), ("/settings", settings), ("/request/body", bodies)]
    {
        pointers.extend(names.iter().map(|name| format!("{parent}/{name}")));
    }
    pointers.retain(|pointer| has(pointer));
    pointers
}

fn refuse_unlocated_secrets(before: &Value, after: &Value) -> Result<()> {
    let known: HashSet<&str> = unlocated_secrets(before).into_iter().map(|(_, name, _)| name).collect();
    let Some((index, _, locator)) =
        unlocated_secrets(after).into_iter().find(|(_, name, _)| !known.contains(name))
    else {
        return Ok(());
    };
    Err(FieldPath::from_pointer("/externalSecrets/variables").element(index).member(locator).invalid(
        "is needed, or Bruno Desktop hides the environment",
        format!("Give the row a {locator}, which says where this provider keeps the secret."),
    ))
}

/// The index and the name of each external secret that does not say where it is, and the member that it lacks.
fn unlocated_secrets(environment: &Value) -> Vec<(usize, &str, &'static str)> {
    let Some(locator) = secret_locator(text(&environment["externalSecrets"]["type"])) else {
        return Vec::new();
    };
    let rows = EnvironmentView::new(environment).external_variables().iter().enumerate();
    let unlocated = rows.filter(|(_, row)| text(&row.model()[locator]).is_empty());
    unlocated.map(|(index, row)| (index, row.name(), locator)).collect()
}
