//! Changing a text as little as possible so that it reads as another model.
//!
//! Each kind of block is dealt with in turn, and only if its part of the model differs. Nothing
//! that stays is spelled again, so a file may keep what we would refuse to write.

mod align;
mod examples;
mod keys;
mod page;
mod rows;
mod spelling;
mod texts;

use serde_json::Value;

use self::page::{Draft, Page};
use super::blocks::{Grammar, Role, RowKind, Spec};
use super::read;
use crate::text::{Unrepresentable, json};

type Outcome<T = ()> = Result<T, Unrepresentable>;

/// Both models are completed. For a new file, `before` is null.
pub(super) fn edit(grammar: Grammar, text: &str, before: &Value, after: &Value) -> Outcome<String> {
    if grammar == Grammar::Request && after.get("description").is_some() {
        let reason = "a .bru request has no description";
        return Err(Unrepresentable::new("description", reason, "Put the text in request.docs."));
    }
    edit_within("", grammar, text, before, after)
}

/// The part of the model that one kind of block holds, before and after.
struct Change<'m> {
    spec: &'static Spec,
    /// `None` if the file is new, or was a type of request that does not read such blocks.
    old: Option<&'m Value>,
    new: &'m Value,
    /// Where `new` is in the model.
    field: String,
}

/// Edits a file, or the part of an example that is at `field` in the model.
fn edit_within(field: &str, grammar: Grammar, text: &str, before: &Value, after: &Value) -> Outcome<String> {
    let mut draft = Draft::new(grammar, text);
    let mut previous: Option<&Spec> = None;
    for spec in grammar.specs() {
        if previous.replace(spec).is_some_and(|previous| previous.is_like(spec)) {
            continue;
        }
        let pointer = pointer(grammar, spec);
        let part = |model| part(grammar, spec, &pointer, model);
        let (old, Some(new)) = (part(before), part(after)) else {
            if part(before).is_some() {
                draft.change(|page| {
                    page.remove_all(spec);
                    Ok(())
                })?;
            }
            continue;
        };
        // An example without a method has that of its request.
        let is_affected =
            spec.role == Role::Example && before["request"]["method"] != after["request"]["method"];
        // A new file has no block to take out. An environment gets its `vars` even if there are none.
        let is_empty = text.is_empty()
            && grammar != Grammar::Environment
            && new.is_null()
            && matches!(spec.role, Role::Rows(_) | Role::Text | Role::Auth(_));
        if (old != Some(new) || is_affected) && !is_empty {
            let change = Change { spec, old, new, field: member(field, &pointer) };
            draft.change(|page| apply(page, &change, after))?;
        }
    }
    if grammar == Grammar::ExampleRequest {
        examples::settle_mode(&mut draft, field, &after["body"]["mode"])?;
    }
    Ok(draft.finish())
}

fn apply(page: &mut Page, change: &Change, model: &Value) -> Outcome {
    match change.spec.role {
        Role::Rows(RowKind::ExternalSecret) => rows::external_secrets(page, change),
        Role::Rows(kind) => rows::rows(page, change, kind),
        Role::Text if page.grammar == Grammar::Example => examples::half(page, change),
        Role::Text => texts::text(page, change),
        Role::Line => texts::line(page, change),
        Role::Extends => texts::extends(page, change),
        Role::Example => examples::examples(page, change),
        Role::Message => keys::messages(page, change),
        Role::Method => keys::method(page, change),
        Role::Auth(scheme) => keys::auth(page, change, scheme, &model["request"]["auth"]["mode"]),
        Role::Meta | Role::Connection | Role::AuthMode | Role::App | Role::Settings => {
            keys::block(page, change)
        }
        Role::Status | Role::ResponseBody => keys::block(page, change),
    }
}

/// Where in the model a block's content is.
fn pointer(grammar: Grammar, spec: &Spec) -> String {
    match (grammar, spec.path) {
        (Grammar::Request, "/meta") => String::new(),
        (Grammar::Request, "/http" | "/grpc" | "/ws") => "/request".into(),
        (Grammar::Request, "/metadata") => "/request/headers".into(),
        (Grammar::Request, "/app" | "/settings" | "/examples") | (Grammar::Collection, "/meta" | "/docs") => {
            spec.path.into()
        }
        (Grammar::Request | Grammar::Collection, path) => ["/request", path].concat(),
        (_, "/externalSecrets/variables") => "/externalSecrets".into(),
        (_, path) => path.into(),
    }
}

/// What a model has for a kind of block, or `None` if such blocks mean nothing to it.
fn part<'m>(grammar: Grammar, spec: &Spec, pointer: &str, model: &'m Value) -> Option<&'m Value> {
    if model.is_null() {
        return None;
    }
    let item_type = model["type"].as_str().unwrap_or_default();
    let stream = read::stream_of(item_type);
    let is_read = match (grammar, spec.path) {
        (Grammar::Request, "/meta" | "/app" | "/settings") => true,
        (Grammar::Request, _) if item_type == "app" => false,
        (Grammar::Request, "/http" | "/params") => stream.is_none(),
        (Grammar::Request, "/grpc" | "/metadata") => stream == Some("grpc"),
        (Grammar::Request, "/ws") => stream == Some("ws"),
        (Grammar::Request, "/headers") => stream != Some("grpc"),
        (Grammar::Collection, "/params") => false,
        _ => true,
    };
    if is_read { Some(json::member_at(model, pointer).unwrap_or(&Value::Null)) } else { None }
}

/// The name of what is at `pointer`, or at one key, below `field`.
fn member(field: &str, pointer: &str) -> String {
    let steps = std::iter::once(field).chain(pointer.split('/')).filter(|step| !step.is_empty());
    steps.collect::<Vec<_>>().join(".")
}

fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
