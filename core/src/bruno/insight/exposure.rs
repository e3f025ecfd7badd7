//! Credentials that stand in a file as plain text.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::variables::{Field, Role, text};
use crate::bruno::model::credentials::looks_like_credential;

/// Tokens that give themselves away by their form, wherever they stand.
static SHAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?-u:\b(?:eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|gh[pousr]_\w{30,}",
        r"|github_pat_\w{30,}|glpat-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|sk-[\w-]{32,}|xox[abprs]-[\w-]{16,}",
        r"|AIza[\w-]{35}))|-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)*[A-Za-z0-9+/]{16}[^-]*",
    ))
    .ok()
});

/// A member of a JSON object whose value is a string.
static MEMBER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""([^"\\\n]{1,64})"[ \t]*:[ \t]*"((?:[^"\\\n]|\\.)*)""#).ok());

/// The parts of a field of `model` that are credentials, in order and apart from each other.
pub(in crate::bruno) fn credentials_in(model: &Value, field: &Field<'_>) -> Vec<Range<usize>> {
    let value = field.text;
    if is_held_as_credential(model, field) && is_literal(value) {
        return std::iter::once(0..value.len()).collect();
    }
    let mut found = Vec::new();
    if value.len() >= 20 {
        found.extend(SHAPE.iter().flat_map(|shape| shape.find_iter(value)).map(|token| token.range()));
    }
    let is_request_data =
        !matches!(field.role, Role::Script | Role::Prose | Role::Expression | Role::Operand);
    if is_request_data && !field.pointer.contains("/response/") {
        found.extend(in_url(value));
        if value.contains('"') {
            let members = MEMBER.iter().flat_map(|member| member.captures_iter(value));
            let held = members.filter(|member| looks_like_credential(&member[1]) && is_literal(&member[2]));
            found.extend(held.filter_map(|member| Some(member.get(2)?.range())));
        }
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
        overlaps
    });
    found
}

/// Whether the field's place, or the name of its row, says that it holds a credential.
fn is_held_as_credential(model: &Value, field: &Field<'_>) -> bool {
    let Some((parent, key)) = field.pointer.rsplit_once('/') else { return false };
    if !matches!(field.role, Role::Template | Role::VariableValue) {
        return false;
    }
    let holder = || model.pointer(parent).unwrap_or(&Value::Null);
    match key {
        "value" => parent.ends_with("/auth/apikey") || looks_like_credential(text(&holder()["name"])),
        "privateKey" => holder()["privateKeyType"] != "file",
        "password" | "passphrase" | "token" | "secretAccessKey" | "sessionToken" | "accessToken"
        | "accessTokenSecret" | "clientSecret" | "clientToken" | "consumerSecret" => true,
        _ => false,
    }
}

/// The password before a URL's host, and the values of query parameters with telling names.
fn in_url(url: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if url.contains('\n') {
        return found;
    }
    if let Some(start) = url.find("://").map(|scheme| scheme + 3) {
        let authority = url[start..].split(['/', '?', '#', ' ']).next().unwrap_or_default();
        if let Some(at) = authority.rfind('@')
            && let Some(colon) = authority[..at].find(':')
        {
            found.push(start + colon + 1..start + at);
        }
    }
    if let Some(mark) = url.find('?') {
        let mut start = mark + 1;
        for pair in url[start..].split('&') {
            if let Some((name, _)) = pair.split_once('=').filter(|(name, _)| looks_like_credential(name)) {
                found.push(start + name.len() + 1..start + pair.len());
            }
            start += pair.len() + 1;
        }
    }
    found.retain(|range| is_literal(&url[range.clone()]));
    found
}

/// Whether a value is spelled out, and is not plainly a stand-in for the real one.
fn is_literal(value: &str) -> bool {
    let lower = value.trim().to_lowercase();
    let bare = ["bearer", "basic", "token"]
        .iter()
        .find_map(|scheme| lower.strip_prefix(scheme).filter(|rest| rest.is_empty() || rest.starts_with(' ')))
        .map_or(lower.as_str(), str::trim);
    let is_stand_in = bare.starts_with('<') && bare.ends_with('>')
        || ["your-", "your_", "your "].iter().any(|start| bare.starts_with(start))
        || bare.chars().all(|c| matches!(c, 'x' | '*' | '.' | '-'))
        || matches!(bare, "true" | "false" | "null" | "none" | "string" | "todo");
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
