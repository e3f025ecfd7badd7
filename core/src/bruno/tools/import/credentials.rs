//! Putting variables in the place of the credentials in what is imported.
//!
//! A check of a collection must not cry wolf, so it passes over what may be a stand-in. An import
//! must not save a credential, so it takes all that the check would report and whatever is in doubt.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::bruno::analysis::credentials::detect::{Find, by_form, inside, whole, without_overlaps};
use crate::bruno::analysis::credentials::looks_like_credential;
use crate::bruno::analysis::variables::{Field, Role, fields};
use crate::text::lines::clip;

/// A shorter credential could stand elsewhere in a request by chance.
const SHORTEST_REPEATED: usize = 16;

/// The credentials that one import has met.
#[derive(Default)]
pub(super) struct Credentials {
    found: Vec<Credential>,
    /// The variables that the collection has. One of them would send another service's credential.
    taken: BTreeSet<String>,
}

pub(super) struct Credential {
    pub(super) variable: String,
    /// Where it was, in words.
    pub(super) place: String,
    /// Only there so that equal values share a variable.
    value: String,
}

impl Credentials {
    pub(super) fn beside(taken: BTreeSet<String>) -> Self {
        Self { found: Vec::new(), taken }
    }

    pub(super) fn found(&self) -> &[Credential] {
        &self.found
    }

    /// Replaces every credential in the model of a request or a folder.
    pub(super) fn take_from(&mut self, model: &mut Value) {
        rewrite(model, |model, field| self.replace_in(model, field));
        // Elsewhere the same value may stand under a name that says nothing.
        let is_telling = |it: &&Credential| {
            it.value.len() >= SHORTEST_REPEATED && it.value.contains(|c: char| c.is_ascii_digit())
        };
        for Credential { variable, value, .. } in self.found.iter().filter(is_telling) {
            rewrite(model, |_, field| {
                field.text.contains(value).then(|| field.text.replace(value, &format!("{{{{{variable}}}}}")))
            });
        }
    }

    fn replace_in(&mut self, model: &Value, field: &Field<'_>) -> Option<String> {
        let finds = without_overlaps(match held_name(model, field) {
            _ if field.role == Role::Prose => by_form(field.text),
            Some(name) => whole(name, field.text).into_iter().collect(),
            None => inside(field.text),
        });
        if finds.is_empty() {
            return None;
        }
        let is_sent = field.role != Role::Prose && !field.pointer.starts_with("/examples/");
        let (mut replaced, mut copied) = (String::new(), 0);
        for Find { range, name } in finds {
            let variable = match is_sent {
                true => self.variable_for(&name, &field.text[range.clone()], &field.pointer),
                false => variable_name(&name),
            };
            replaced.extend([&field.text[copied..range.start], "{{", &variable, "}}"]);
            copied = range.end;
        }
        Some(replaced + &field.text[copied..])
    }

    fn variable_for(&mut self, name: &str, value: &str, pointer: &str) -> String {
        let base = variable_name(name);
        if let Some(known) = self.found.iter().find(|it| it.value == value && it.variable.starts_with(&base))
        {
            return known.variable.clone();
        }
        let numbered = (2..).map(|number| format!("{base}{number}"));
        let is_free = |variable: &String| {
            !self.taken.contains(variable) && self.found.iter().all(|known| known.variable != *variable)
        };
        let variable = std::iter::once(base.clone()).chain(numbered).find(is_free).unwrap_or_default();
        let part = pointer.split('/').nth(2).unwrap_or("request");
        let place = format!("{part}: {}", clip(name, 60));
        self.found.push(Credential { variable: variable.clone(), place, value: value.to_owned() });
        variable
    }
}

/// Gives each text of `model` what `change` makes of it, if anything.
fn rewrite(model: &mut Value, mut change: impl FnMut(&Value, &Field<'_>) -> Option<String>) {
    let changed: Vec<_> =
        fields(model).iter().filter_map(|it| Some((it.pointer.clone(), change(model, it)?))).collect();
    for (pointer, text) in changed {
        if let Some(place) = model.pointer_mut(&pointer) {
            *place = text.into();
        }
    }
}

/// The name of a field, if its place or its row says that all of it is a credential.
fn held_name<'a>(model: &'a Value, field: &'a Field<'_>) -> Option<&'a str> {
    match field.key() {
        _ if field.is_api_key() => Some("apiKey"),
        "value" => field.row_name(model).filter(|name| looks_like_credential(name)),
        // Many services take their key as the user name.
        key if field.pointer.contains("/auth/") && (key == "username" || looks_like_credential(key)) => {
            Some(key)
        }
        _ => None,
    }
}

/// A name in camel case, as `apiKey` for `X-API-Key`.
fn variable_name(name: &str) -> String {
    let name = name.strip_prefix("X-").or(name.strip_prefix("x-")).unwrap_or(name);
    let mut variable = String::new();
    for word in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let is_shouted = !word.contains(|c: char| c.is_ascii_lowercase());
        let (first, rest) = word.split_at(1);
        variable +=
            &if variable.is_empty() { first.to_ascii_lowercase() } else { first.to_ascii_uppercase() };
        variable += &if is_shouted { rest.to_ascii_lowercase() } else { rest.to_owned() };
    }
    if variable.is_empty() { "secret".to_owned() } else { clip(&variable, 40).to_owned() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn hidden(request: Value) -> Value {
        let mut model = json!({ "request": request });
        Credentials::default().take_from(&mut model);
        model["request"].take()
    }

    #[test]
    fn a_body_keeps_all_but_its_credentials() {
        for (body, expected) in [
            (
                r#"{"a":{"password":"x\"y"},"pin":1234,"n":1}"#,
                r#"{"a":{"password":"{{password}}"},"pin":{{pin}},"n":1}"#,
            ),
            (
                r#"{"id":{{id}},"tokens":3,"secret":["a","b"]}"#,
                r#"{"id":{{id}},"tokens":3,"secret":["{{secret}}","{{secret2}}"]}"#,
            ),
            (r#"{"next":"http://h/?token=a","é":"b"}"#, r#"{"next":"http://h/?token={{token}}","é":"b"}"#),
            (r#"{"input":"{\"password\":\"a\"}"}"#, r#"{"input":"{{input}}"}"#),
            (
                r#"{"credentials":{"user":"a","key":"b"}}"#,
                r#"{"credentials":{"user":"a","key":"{{credentials}}"}}"#,
            ),
            (
                r#"[{"name":"apiKey","value":"a"},{"key":"b","value":"c"}]"#,
                r#"[{"name":"apiKey","value":"{{apiKey}}"},{"key":"b","value":"c"}]"#,
            ),
            ("key=color&key=0123456789abcdef", "key=color&key={{key}}"),
            (
                "http://h?next=http://me:a@h&b=c?token=d",
                "http://h?next=http://me:{{password}}@h&b=c?token={{token}}",
            ),
            ("password=two words&a=1", "password={{password}}&a=1"),
            ("Password=a;Data Source=b", "Password={{password}};Data Source=b"),
            (
                r#"{"db":"Server=x;Password=a;Database=b"}"#,
                r#"{"db":"Server=x;Password={{password}};Database=b"}"#,
            ),
            (
                "<r><password>YQ==</password><q>a=1</q></r>",
                "<r><password>{{password}}</password><q>a=1</q></r>",
            ),
            ("<a>http://h/?token=b</a>\n<c/>", "<a>http://h/?token={{token}}</a>\n<c/>"),
            ("{\"password\":\"a\",\"q\":\"b=1\"}\n{}", "{\"password\":\"{{password}}\",\"q\":\"b=1\"}\n{}"),
            ("http://h/Credentials(id=5)/owner?x=1", "http://h/Credentials(id=5)/owner?x=1"),
            ("token=0123456789abcdef&again=0123456789abcdef", "token={{token}}&again={{token}}"),
            (r#"{"credentials":"include","token_limit":5}"#, r#"{"credentials":"include","token_limit":5}"#),
            ("a=1; token=b; c=2", "a=1; token={{token}}; c=2"),
            ("user%5Bpassword%5D=a%20b&to=c@d", "user%5Bpassword%5D={{userPassword}}&to=c@d"),
            ("a=1&data=%7B%22secret%22%3A%22a%22%7D", "a=1&data={{data}}"),
            (
                "<a><Password kind=\"x\">b</Password></a>",
                "<a><Password kind=\"x\">{{password}}</Password></a>",
            ),
            ("{'api_key': 'a', 'b': 'c'}", "{'api_key': '{{apiKey}}', 'b': 'c'}"),
            (
                r#"{"password":"{{mine}}","auth":true,"token":""}"#,
                r#"{"password":"{{mine}}","auth":true,"token":""}"#,
            ),
        ] {
            assert_eq!(hidden(json!({"body": {"mode": "text", "text": body}}))["body"]["text"], expected);
        }
    }

    #[test]
    fn a_header_keeps_its_scheme_and_its_variables() {
        for (name, value, expected) in [
            ("Authorization", "Basic YTpi", "Basic {{authorization}}"),
            ("X-API-Key", "two words", "{{apiKey}}"),
            ("Cookie", "a={{A}}; b=${c}", "{{cookie}}"),
            ("Cookie", "a={{A}}; b={{B}}", "a={{A}}; b={{B}}"),
            ("Referer", "http://h/?a=1&access_token=b", "http://h/?a=1&access_token={{accessToken}}"),
            ("Accept", "text/html;q=0.9", "text/html;q=0.9"),
        ] {
            assert_eq!(
                hidden(json!({"headers": [{"name": name, "value": value}]}))["headers"][0]["value"],
                expected
            );
        }
    }
}
