//! What to tell a caller who names a member that the model does not have.

use crate::bruno::model::FieldPath;
use crate::bruno::model::shape::{Member, Shape, names};
use crate::{Error, nearest};

/// What other API clients, and Bruno's own files, call a member of the model.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("name", &["key", "expression"]),
    ("mode", &["type"]),
    ("params", &["query", "queryParams", "pathParams"]),
    ("headers", &["metadata"]),
    ("vars", &["variables"]),
    ("multipartForm", &["formData", "multipart"]),
    ("req", &["pre", "preRequest", "pre-request", "beforeRequest", "before-request"]),
    ("res", &["post", "postResponse", "post-response", "afterResponse", "after-response"]),
];

/// The error for a member that `members` lacks, with what the caller may have meant.
pub(super) fn unknown_member(members: &[Member], name: &str, at: &FieldPath) -> Error {
    let advice = advice(members, name, at).map(|advice| advice + " ").unwrap_or_default();
    let place = if at.is_top() { "The top level".to_owned() } else { at.to_string() };
    at.member(name).invalid("is not a known member", format!("{advice}{place} takes {}.", names(members)))
}

fn advice(members: &[Member], name: &str, at: &FieldPath) -> Option<String> {
    let has = |wanted: &str| members.iter().any(|member| member.name == wanted);
    if at.is_top() && matches!(name, "item" | "folder" | "patch") {
        return Some(format!("Give its members directly, without {name} around them."));
    }
    if name.split_once('.').is_some_and(|(outer, _)| has(outer)) {
        return Some(r#"Nest the members in place of the dots, as in {"request": {"url": "…"}}."#.into());
    }
    for (given, opposite) in [("disabled", "enabled"), ("enabled", "disabled")] {
        if name == given && has(opposite) {
            return Some(format!("Give {} the opposite value.", at.member(opposite)));
        }
    }
    let synonym = SYNONYMS.iter().find(|(own, others)| has(own) && others.contains(&name));
    let nearby = || nearest(name, members.iter().map(|member| member.name), 1).pop();
    let guess = (synonym.map(|(own, _)| at.member(own)))
        .or_else(|| find_below(members, name, at, 2))
        .or_else(|| nearby().map(|name| at.member(name)));
    match guess {
        Some(field) => Some(format!("Did you mean {field}?")),
        None if has("json") => Some(format!("What is sent goes in a mode's member, such as {at}.json.")),
        None => None,
    }
}

fn find_below(members: &[Member], name: &str, at: &FieldPath, depth: usize) -> Option<FieldPath> {
    if members.iter().any(|member| member.name == name) {
        return Some(at.member(name));
    }
    members.iter().find_map(|member| match member.shape {
        Shape::Object(inner) | Shape::Modal(inner) if depth > 0 => {
            find_below(inner, name, &at.member(member.name), depth - 1)
        }
        _ => None,
    })
}
