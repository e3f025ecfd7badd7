//! Bodies and auth: objects whose `mode` says which of their members counts.

use serde_json::{Map, Value};

use crate::Result;
use crate::bruno::model::FieldPath;
use crate::bruno::model::prune;
use crate::bruno::model::view::mode_of;
use crate::text::Unrepresentable;

/// Sets the mode from the members that a patch gives, unless it names a mode itself.
pub(super) fn infer(
    after: &mut Map<String, Value>,
    before: &Value,
    patch: &Map<String, Value>,
    at: &FieldPath,
) -> Result<()> {
    if patch.get("mode").is_some_and(|mode| !mode.is_null()) {
        return Ok(());
    }
    let is_given = |(member, value): &(&String, &Value)| {
        let only_removes = value.as_object().is_some_and(|patch| patch.values().all(Value::is_null));
        after.get(*member).is_some_and(|merged| has_content(merged) && (merged.is_string() || !only_removes))
    };
    let given: Vec<&str> = patch.iter().filter(is_given).map(|(member, _)| mode_of(member)).collect();
    let mode = match (given.as_slice(), before["mode"].as_str()) {
        ([], _) => return Ok(()),
        ([only], _) => only,
        (several, Some(current)) if several.contains(&current) => current,
        (several, _) => {
            let hint = format!("Say which of {} is sent.", several.join(" and "));
            return Err(at.member("mode").invalid("is needed", hint));
        }
    };
    after.insert("mode".into(), mode.into());
    Ok(())
}

/// YAML holds the active member alone. One that the file had is dropped with a warning; one that
/// the caller supplies is refused.
pub(super) fn keep_only_active(
    after: &mut Value,
    before: &Value,
    at: &FieldPath,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mode = after["mode"].as_str().unwrap_or("none").to_owned();
    let Some(members) = after.as_object_mut() else { return Ok(()) };
    let is_active = |member: &str| member == "mode" || mode_of(member) == mode;
    for (member, value) in members.iter().filter(|(member, value)| !is_active(member) && has_content(value)) {
        let field = at.member(member);
        if *value != before[member] {
            let reason = format!("YAML holds only what belongs to the active mode, which is {mode:?}");
            let advice = format!("Leave it out, or set {at}.mode to {:?}.", mode_of(member));
            return Err(Unrepresentable::new(field.to_string(), reason, advice).into());
        }
        warnings
            .push(format!("{field} is removed, because YAML holds only what belongs to the active mode."));
    }
    members.retain(|member, _| is_active(member));
    Ok(())
}

/// `.bru` keeps a member of another mode, which a caller who supplies one may not expect to lie idle.
pub(super) fn warn_of_inactive(after: &Value, before: &Value, at: &FieldPath, warnings: &mut Vec<String>) {
    let mode = after["mode"].as_str().unwrap_or("none");
    for (member, value) in after.as_object().into_iter().flatten() {
        if member != "mode" && mode_of(member) != mode && *value != before[member] && has_content(value) {
            warnings.push(format!(
                "{} is stored but not sent, because {at}.mode is {mode:?}.",
                at.member(member)
            ));
        }
    }
}

pub(super) fn has_content(value: &Value) -> bool {
    let mut holder = serde_json::json!({ "member": value });
    prune(&mut holder);
    !holder["member"].is_null()
}
