//! Credentials: finding them in a model, masking them in a reply, redacting them from a run, and
//! replacing them in an import.

pub(crate) mod detect;
pub(crate) mod mask;
pub(crate) mod members;
mod names;
pub(crate) mod redact;
pub(crate) mod replace;

use std::ops::Range;

use detect::{by_form, in_script, inside, is_setting, without_overlaps};
pub(crate) use names::looks_like_credential;
use serde_json::Value;

use super::variables::{Field, Role};
use crate::bruno::model::schema::is_secret_member;
use crate::text::lines::replace_ranges;
use crate::text::marks::MASKED;

/// The parts of a field of `model` that are credentials, in order and apart from each other.
pub(crate) fn credentials_in(model: &Value, field: &Field<'_>) -> Vec<Range<usize>> {
    let value = field.text;
    if is_held_as_credential(model, field) && is_literal(value) {
        return std::iter::once(0..value.len()).collect();
    }
    let mut found = by_form(value);
    match field.role {
        Role::Script => found.extend(in_script(value)),
        Role::Prose | Role::Expression | Role::Operand => {}
        _ if field.pointer.contains("/response/") => {}
        _ => found.extend(inside(value)),
    }
    found.retain(|find| is_literal(&value[find.range.clone()]));
    without_overlaps(found).into_iter().map(|find| find.range).collect()
}

/// A field's text without the credentials in it, so that a search neither shows nor confirms one.
pub(crate) fn masked(model: &Value, field: &Field<'_>) -> String {
    replace_ranges(field.text, credentials_in(model, field).into_iter().map(|range| (range, MASKED)))
}

/// Whether the field's place, or the name of its row, says that it holds a credential.
fn is_held_as_credential(model: &Value, field: &Field<'_>) -> bool {
    match field.key() {
        _ if !matches!(field.role, Role::Template | Role::VariableValue) => false,
        "value" => field.is_api_key() || field.row_name(model).is_some_and(looks_like_credential),
        key => is_secret_member(key) && !field.names_a_file(model),
    }
}

/// Whether a value is spelled out, and is not plainly a stand-in for the real one.
pub(crate) fn is_literal(value: &str) -> bool {
    let lower = value.trim().to_lowercase();
    let bare = ["bearer", "basic", "token"]
        .iter()
        .find_map(|scheme| lower.strip_prefix(scheme).filter(|rest| rest.is_empty() || rest.starts_with(' ')))
        .map_or(lower.as_str(), str::trim);
    let is_stand_in = bare.starts_with('<') && bare.ends_with('>')
        || ["your-", "your_", "your "].iter().any(|start| bare.starts_with(start))
        || bare.chars().all(|c| matches!(c, 'x' | '*' | '.' | '-'))
        || is_setting(bare)
        || matches!(bare, "0" | "1" | "string" | "todo" | "[object object]");
    !is_stand_in && !bare.contains("{{") && !bare.contains("${")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::variables::fields;
    use super::*;

    fn found(request: Value) -> Vec<String> {
        let model = json!({"request": request});
        let in_field = |field: &Field<'_>| -> Vec<String> {
            credentials_in(&model, field).into_iter().map(|range| field.text[range].to_owned()).collect()
        };
        fields(&model).iter().flat_map(in_field).collect()
    }

    #[test]
    fn credentials_are_found_by_place_name_and_form() {
        let key = format!("AKIA{}", "A1".repeat(8));
        let request = json!({
            "url": "http://me:one@host/a?page=1&api_key=two",
            "headers": [{"name": "Authorization", "value": "Bearer three"}],
            "auth": {"mode": "none", "basic": {"username": "me", "password": "four"}},
            "body": {"mode": "json", "json": r#"{"user": "me", "password": "fi\"ve"}"#},
            "tests": format!("const id = '{key}';"),
        });
        assert_eq!(found(request), ["one", "two", "Bearer three", "four", "fi\\\"ve", &key]);
    }

    #[test]
    fn so_are_they_in_markup_forms_cookies_and_scripts() {
        let request = json!({
            "headers": [{"name": "Cookie", "value": "lang={{lang}}; sessionid=one"}],
            "body": {"xml": "<password>two</password>", "text": "user=a&password=three", "json": r#"{"pin": 4444}"#},
            "script": {"req": "req.setHeader('Authorization', 'Bearer five'); req.setHeader('X-Token', 'a' + b)"},
        });
        assert_eq!(found(request), ["one", "two", "three", "4444", "five"]);
    }

    #[test]
    fn a_setting_is_no_credential_whatever_its_name() {
        let request = json!({
            "url": "http://host/a?auth=off&token=offer",
            "headers": [{"name": "X-Auth", "value": "Disabled"}],
            "body": {"json": r#"{"secrets": "read", "cookies": "ON", "password": "enabled1"}"#},
        });
        assert_eq!(found(request), ["offer", "enabled1"]);
    }

    #[test]
    fn variables_and_stand_ins_are_no_credentials() {
        let request = json!({
            "url": "http://me:{{password}}@host:80/a@b?token=&api_key=<key>",
            "headers": [{"name": "Authorization", "value": "Bearer {{token}}"}],
            "auth": {"mode": "bearer", "bearer": {"token": "YOUR_TOKEN"}},
            "vars": {"res": [{"name": "token", "value": "res.body.token"}]},
            "assertions": [{"name": "res.body.token", "value": "isString"}],
        });
        assert_eq!(found(request), [""; 0]);
    }
}
