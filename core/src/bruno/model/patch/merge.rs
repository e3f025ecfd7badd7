//! JSON merge patch, guided by a shape.
//!
//! Only what differs from the file is checked, so a file with odd contents stays editable and can be
//! sent back as it was read. The depth of the recursion is that of the shape.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::unknown::unknown_member;
use super::{modes, refuse_marks, rows};
use crate::Result;
use crate::bruno::model::FieldPath;
use crate::bruno::model::shape::{Member, Preset, Shape};

/// `before`, which is null where there was nothing, with `patch` applied.
pub(super) fn merge(
    shape: &Shape,
    before: &Value,
    patch: &Value,
    at: &FieldPath,
    warnings: &mut Vec<String>,
) -> Result<Value> {
    if patch == before {
        return Ok(before.clone());
    }
    if let Value::String(text) = patch {
        refuse_marks(text, at)?;
    }
    match (shape, patch) {
        (Shape::Object(members), Value::Object(patch)) => {
            Ok(merge_object(members, before, patch, at, warnings)?.into())
        }
        (Shape::Modal(members), Value::Object(patch)) => {
            let mut after = merge_object(members, before, patch, at, warnings)?;
            modes::infer(&mut after, before, patch, at)?;
            Ok(after.into())
        }
        (Shape::Modal(_), Value::String(mode)) => {
            merge(shape, before, &serde_json::json!({ "mode": mode }), at, warnings)
        }
        (Shape::Rows(rows), Value::Array(list)) => rows::replace(rows, before, list, at, warnings),
        (Shape::Rows(rows), Value::Object(patch)) => rows::patch_by_name(rows, before, patch, at, warnings),
        (Shape::List(element) | Shape::OneOrList(element), Value::Array(list)) => {
            replace_list(before, list, at, |given, at| match given {
                Value::Null => Err(element.mismatch(given, at)),
                _ => merge(element, &Value::Null, given, at, warnings),
            })
        }
        (Shape::List(Shape::Name), Value::Object(patch)) => add_and_remove(before, patch, at),
        // Some clients send a nested object or list as its JSON.
        (Shape::Object(_) | Shape::Rows(_) | Shape::List(_), Value::String(text)) => {
            match serde_json::from_str(text) {
                Ok(parsed @ (Value::Object(_) | Value::Array(_))) => {
                    merge(shape, before, &parsed, at, warnings)
                }
                _ => Err(shape.mismatch(patch, at)),
            }
        }
        (Shape::OneOrList(element), _) => element.accept(patch, at),
        // A text inside a typed variable's value can be cut too.
        (Shape::Any | Shape::Json, Value::Object(_) | Value::Array(_)) => {
            refuse_marks(&patch.to_string(), at)?;
            if matches!(shape, Shape::Json) && leaves_members_out(before, patch) {
                warnings.push(format!(
                    "{at} is one text, so the object replaced it and was not merged into it. \
                     replaceText changes a part."
                ));
            }
            shape.accept(patch, at)
        }
        _ => shape.accept(patch, at),
    }
}

/// A list of names, such as tags, with those that are `true` in the patch and without the others.
fn add_and_remove(before: &Value, patch: &Map<String, Value>, at: &FieldPath) -> Result<Value> {
    let mut names = before.as_array().cloned().unwrap_or_default();
    names.retain(|name| name.as_str().and_then(|name| patch.get(name)).is_none_or(|wanted| wanted == true));
    let known: HashSet<&str> = before.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    for (name, wanted) in patch {
        match wanted {
            Value::Bool(true) if !known.contains(name.as_str()) => {
                refuse_marks(name, at)?;
                names.push(Shape::Name.accept(&name.as_str().into(), &at.member(name))?);
            }
            Value::Bool(_) | Value::Null => {}
            _ => {
                return Err(at
                    .member(name)
                    .invalid("must be true or null", "true adds it, and null removes it."));
            }
        }
    }
    Ok(names.into())
}

/// Whether the object `given` may lack something of the object that the text `before` spells. The rest
/// of a patch merges, so its author may expect that to stay.
fn leaves_members_out(before: &Value, given: &Value) -> bool {
    fn lacks(old: &Value, new: &Value) -> bool {
        old.as_object().zip(new.as_object()).is_some_and(|(old, new)| {
            old.iter().any(|(name, old)| new.get(name).is_none_or(|new| lacks(old, new)))
        })
    }
    let text = before.as_str().filter(|text| given.is_object() && text.trim_start().starts_with('{'));
    // With comments or bare variables it is no JSON, and there is no telling.
    text.is_some_and(|text| serde_json::from_str(text).ok().is_none_or(|old: Value| lacks(&old, given)))
}

pub(super) fn merge_object(
    members: &[Member],
    before: &Value,
    patch: &Map<String, Value>,
    at: &FieldPath,
    warnings: &mut Vec<String>,
) -> Result<Map<String, Value>> {
    let mut after = before.as_object().cloned().unwrap_or_default();
    for (name, given) in patch {
        let member = members.iter().find(|member| member.name == name);
        if let Some(Member { default: Some(Preset::Word(word)), .. }) = member
            && (given.is_null() || given == "")
        {
            // Desktop demands a choice here, so taking one back leaves the default.
            if let Some(chosen) = after.get_mut(name) {
                *chosen = (*word).into();
            } else if given == "" {
                after.insert(name.clone(), (*word).into());
            }
            continue;
        }
        match (member, given) {
            (Some(_), Value::Null) => drop(after.shift_remove(name)),
            (Some(member), _) => {
                let value = match given.as_str() {
                    // An empty word is how Bruno's own model says that nothing was chosen.
                    Some("") if matches!(member.shape, Shape::Choice(_)) && name != "mode" => given.clone(),
                    _ => merge(&member.shape, &before[name], given, &at.member(name), warnings)?,
                };
                after.insert(name.clone(), value);
            }
            (None, Value::Null) if after.contains_key(name) => drop(after.shift_remove(name)),
            (None, _) if after.get(name) == Some(given) => {}
            // Ids are made anew whenever Bruno loads a file, so an exported item may keep them.
            (None, _) if name == "uid" || name == "itemUid" => {}
            (None, _) => return Err(unknown_member(members, name, at)),
        }
    }
    if !before.is_object() && !after.is_empty() {
        add_defaults(members, &mut after);
    }
    Ok(after)
}

/// A whole list. Elements that it had before are taken as they are; `make` builds the others.
pub(super) fn replace_list(
    before: &Value,
    list: &[Value],
    at: &FieldPath,
    mut make: impl FnMut(&Value, &FieldPath) -> Result<Value>,
) -> Result<Value> {
    let known: HashSet<&Value> = before.as_array().into_iter().flatten().collect();
    list.iter()
        .enumerate()
        .map(
            |(index, given)| {
                if known.contains(given) { Ok(given.clone()) } else { make(given, &at.element(index)) }
            },
        )
        .collect()
}

fn add_defaults(members: &[Member], object: &mut Map<String, Value>) {
    for member in members {
        let default = match member.default {
            Some(Preset::Flag(flag)) => Value::from(flag),
            Some(Preset::Word(word)) => Value::from(word),
            None => continue,
        };
        object.entry(member.name).or_insert(default);
    }
}
