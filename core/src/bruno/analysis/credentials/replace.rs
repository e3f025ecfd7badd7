//! Putting variables in the place of the credentials in what is imported.
//!
//! A check of a collection must not cry wolf, so it passes over what may be a stand-in. An import
//! must not save a credential, so it takes all that the check would report and whatever is in doubt.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use serde::Serialize;
use serde_json::Value;

use super::detect::{Find, by_form, in_literals, inside, whole, without_overlaps};
use super::looks_like_credential;
use crate::bruno::analysis::scripts::Script;
use crate::bruno::analysis::variables::{Field, Role, rewrite_fields};
use crate::bruno::model::view::{Auth, Item};
use crate::text::lines::{clip, replace_ranges};

/// A shorter credential could stand elsewhere in a request by chance.
const SHORTEST_REPEATED: usize = 16;

/// The credentials that one import has met, each with a variable of its own.
#[derive(Default)]
pub(crate) struct Credentials {
    found: Vec<Credential>,
    /// Those, and the variables that the collection has, which would send another service's credential.
    taken: BTreeSet<String>,
    /// The variables of each value, so that equal values share one.
    by_value: HashMap<String, Vec<String>>,
    /// The lengths of the values that are looked for everywhere, by their first bytes.
    repeatable: HashMap<Vec<u8>, BTreeSet<usize>>,
    /// The last number that was put after each name.
    numbers: HashMap<String, usize>,
    keeps_user_names: bool,
}

/// A variable that stands for a credential.
#[derive(Serialize)]
pub(crate) struct Credential {
    pub(crate) variable: String,
    /// Where it was, in words.
    from: String,
}

/// A credential in a model.
pub(crate) struct Found<'a> {
    /// The name that it goes by.
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
    /// The JSON pointer of the text that holds it.
    pub(crate) pointer: &'a str,
    /// False in docs and in saved examples.
    pub(crate) is_sent: bool,
}

impl Credential {
    pub(crate) fn new(variable: &str, name: &str, pointer: &str) -> Self {
        let part = pointer.split('/').nth(2).unwrap_or("request");
        Self::in_part(variable, name, part)
    }

    pub(crate) fn in_part(variable: &str, name: &str, part: &str) -> Self {
        Self { variable: variable.to_owned(), from: format!("{}: {}", clip(part, 60), clip(name, 60)) }
    }
}

/// Puts in the place of each credential in a model the variable that `choose` names, if it names one.
pub(crate) fn replace_credentials(model: &mut Value, choose: &mut dyn FnMut(Found<'_>) -> Option<String>) {
    rewrite_fields(model, |model, field| {
        let finds = without_overlaps(match held_name(model, field) {
            _ if field.role == Role::Prose => by_form(field.text),
            _ if field.role == Role::Script => in_literals(field.text),
            Some(name) => whole(name, field.text).into_iter().collect(),
            None => inside(field.text),
        });
        let is_sent = field.role != Role::Prose && !field.pointer.starts_with("/examples/");
        let mut replacements = Vec::new();
        for Find { range, name } in finds {
            let found =
                Found { name: &name, value: &field.text[range.clone()], pointer: &field.pointer, is_sent };
            replacements.extend(choose(found).map(|variable| (range, format!("{{{{{variable}}}}}"))));
        }
        with_variables(field, replacements)
    });
}

/// The text of `field` with a `{{variable}}` for each range, if there is any. Nothing fills those in a script, so
/// there each string that gets one is passed to `bru.interpolate`.
pub(crate) fn with_variables(
    field: &Field<'_>,
    mut replacements: Vec<(Range<usize>, String)>,
) -> Option<String> {
    if replacements.is_empty() {
        return None;
    }
    if field.role == Role::Script {
        let mut calls = Vec::new();
        for literal in Script::without_uses(field.text).literals() {
            let (start, end) = (literal.start, literal.start + literal.text.len());
            let next = replacements.get(replacements.partition_point(|(range, _)| range.start < start));
            if next.is_some_and(|(range, _)| range.end <= end) {
                let is_key = field.text[..start - 1].trim_end().ends_with(['{', ','])
                    && field.text[end + 1..].trim_start().starts_with(':');
                let (open, close) =
                    if is_key { ("[bru.interpolate(", ")]") } else { ("bru.interpolate(", ")") };
                calls.extend([(start - 1..start - 1, open.to_owned()), (end + 1..end + 1, close.to_owned())]);
            }
        }
        replacements.append(&mut calls);
        replacements.sort_by_key(|(range, _)| (range.start, range.end));
        // A value that reaches over the end of a string leaves no string to pass.
        replacements.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    }
    Some(replace_ranges(field.text, replacements))
}

impl Credentials {
    pub(crate) fn beside(taken: BTreeSet<String>) -> Self {
        Self { taken, ..Self::default() }
    }

    /// Leaves a login's user name as it is where the password is plainly the secret.
    pub(crate) fn keeping_user_names(self) -> Self {
        Self { keeps_user_names: true, ..self }
    }

    pub(crate) fn into_found(self) -> Vec<Credential> {
        self.found
    }

    /// Replaces every credential in the model of a request or a folder.
    pub(crate) fn take_from(&mut self, model: &mut Value) {
        let keeps_user_name = self.keeps_user_names && has_plain_user_name(Item::new(model).request().auth());
        replace_credentials(model, &mut |found| match found.is_sent {
            true if keeps_user_name && found.name == "username" => None,
            true => Some(self.variable_for(found.name, found.value, found.pointer)),
            false => Some(variable_name(found.name)),
        });
        // Elsewhere the same value may stand under a name that says nothing.
        if !self.repeatable.is_empty() {
            rewrite_fields(model, |_, field| with_variables(field, self.repeated(field.text)));
        }
    }

    /// A text that is not sent, such as a name, with a word in the place of each credential.
    pub(crate) fn without_any(&self, text: &str) -> String {
        let text = replace_ranges(text, self.repeated(text));
        let finds = without_overlaps(inside(&text)).into_iter();
        replace_ranges(&text, finds.map(|Find { range, name }| (range, variable_name(&name))))
    }

    fn repeated(&self, text: &str) -> Vec<(Range<usize>, String)> {
        let (mut replacements, mut start) = (Vec::new(), 0);
        while let Some(window) = text.as_bytes().get(start..start + SHORTEST_REPEATED) {
            let mut longest_first = self.repeatable.get(window).into_iter().flatten().rev();
            let found = longest_first.find_map(|&length| {
                Some((length, self.by_value.get(text.get(start..start + length)?)?.first()?))
            });
            match found {
                Some((length, variable)) => {
                    replacements.push((start..start + length, format!("{{{{{variable}}}}}")));
                    start += length;
                }
                None => start += 1,
            }
        }
        replacements
    }

    fn variable_for(&mut self, name: &str, value: &str, pointer: &str) -> String {
        let base = variable_name(name);
        let variables = self.by_value.entry(value.to_owned()).or_default();
        if let Some(known) = variables.iter().find(|known| known.starts_with(&base)) {
            return known.clone();
        }
        let number = self.numbers.entry(base.clone()).or_insert(1);
        let mut variable = base.clone();
        while !self.taken.insert(variable.clone()) {
            *number += 1;
            variable = format!("{base}{number}");
        }
        variables.push(variable.clone());
        if let Some(start) = value.as_bytes().get(..SHORTEST_REPEATED)
            && value.contains(|c: char| c.is_ascii_digit())
        {
            self.repeatable.entry(start.to_vec()).or_default().insert(value.len());
        }
        self.found.push(Credential::new(&variable, name, pointer));
        variable
    }
}

/// A service that takes its key as the user name wants a long one, and no password or any.
fn has_plain_user_name(auth: Auth<'_>) -> bool {
    let name = auth.setting("username");
    auth.setting("password").len() > 1 && (name.len() < SHORTEST_REPEATED || name.contains('@'))
}

/// The name of a field, if its place or its row says that all of it is a credential.
fn held_name<'a>(model: &'a Value, field: &'a Field<'_>) -> Option<&'a str> {
    match field.key() {
        // In that header a word such as `Token` may stand before the key.
        _ if field.is_api_key() && field.holder(model)["key"] == "Authorization" => Some("Authorization"),
        _ if field.is_api_key() => Some("apiKey"),
        "value" => field.row_name(model).filter(|name| looks_like_credential(name)),
        // These only name the places of a token.
        "credentialsId" | "tokenQueryKey" => None,
        // Many services take their key as the user name.
        key if field.pointer.contains("/auth/") && (key == "username" || looks_like_credential(key)) => {
            Some(key)
        }
        _ => None,
    }
}

/// A name in camel case, as `apiKey` for `X-API-Key`.
pub(crate) fn variable_name(name: &str) -> String {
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
    fn thousands_of_credentials_each_get_a_variable_wherever_they_stand() {
        let token = |number: usize| format!("the-same-long-start-{number}");
        let members: Vec<String> =
            (0..5000).map(|number| format!(r#"{{"token": "{}"}}"#, token(number))).collect();
        let body = json!({"mode": "json", "json": members.join(",")});
        let request = hidden(json!({"url": format!("h/{}/{}", token(4999), token(4)), "body": body}));
        assert_eq!(request["url"], "h/{{token5000}}/{{token5}}");
        assert!(!request.to_string().contains("the-same"));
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
