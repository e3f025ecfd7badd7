//! Putting variables in the place of the credentials in what is imported.
//!
//! A check of a collection must not cry wolf, so it passes over what may be a stand-in. An import
//! must not save a credential, so it takes all that the check would report and whatever is in doubt.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;

use crate::bruno::insight::credentials_in;
use crate::bruno::insight::variables::{Field, Role, fields, placeholders, text};
use crate::bruno::model::credentials::looks_like_credential;
use crate::text::json::{Node, Tree};
use crate::text::lines::clip;

/// How many layers of escaping are looked through, as with JSON in a form field.
const MOST_LAYERS: usize = 3;

/// A bare `key` is as often the name of a setting, but those are short.
const SHORTEST_KEY: usize = 16;

/// A name and its value: in a query or a form, in a list of parameters, in XML, and in GraphQL or something like JSON.
static NAMED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        r"(?:^|[?&])([^=&?\s]+)=([^&]*)",
        r#"[;,] ?([\w.-]+)=([^;,&\s"']+)"#,
        r"<([\w:.-]+)(?:\s[^<>]*)?>((?s:<!\[CDATA\[.*?\]\]>)|[^<]+)</",
        r#"([\w.-]+)["']?\s*[:=]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)')"#,
    ];
    patterns.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect()
});

/// The credentials that one import has met.
#[derive(Default)]
pub(super) struct Credentials(Vec<Credential>);

pub(super) struct Credential {
    pub(super) variable: String,
    /// Where it was, in words.
    pub(super) place: String,
    /// Only there so that equal values share a variable.
    value: String,
}

/// A part of a text that is a credential, and the name that it went by.
struct Find {
    range: Range<usize>,
    name: String,
}

impl Credentials {
    pub(super) fn found(&self) -> &[Credential] {
        &self.0
    }

    /// Replaces every credential in the model of a request or a folder.
    pub(super) fn take_from(&mut self, model: &mut Value) {
        let replace = |field: &Field<'_>| Some((field.pointer.clone(), self.replace_in(model, field)?));
        let replaced: Vec<_> = fields(model).iter().filter_map(replace).collect();
        for (pointer, text) in replaced {
            if let Some(place) = model.pointer_mut(&pointer) {
                *place = text.into();
            }
        }
    }

    fn replace_in(&mut self, model: &Value, field: &Field<'_>) -> Option<String> {
        let mut finds = match held_name(model, &field.pointer) {
            _ if field.role == Role::Prose => by_form(field.text, Role::Prose),
            Some(name) => whole(name, field.text).into_iter().collect(),
            None => inside(field.text, MOST_LAYERS),
        };
        if finds.is_empty() {
            return None;
        }
        finds.sort_by_key(|find| find.range.start);
        finds.dedup_by(|later, earlier| {
            let overlaps = later.range.start < earlier.range.end;
            earlier.range.end =
                if overlaps { earlier.range.end.max(later.range.end) } else { earlier.range.end };
            overlaps
        });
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
        if let Some(known) = self.0.iter().find(|it| it.value == value && it.variable.starts_with(&base)) {
            return known.variable.clone();
        }
        let numbered = (2..).map(|number| format!("{base}{number}"));
        let is_free = |variable: &String| self.0.iter().all(|known| known.variable != *variable);
        let variable = std::iter::once(base.clone()).chain(numbered).find(is_free).unwrap_or_default();
        let part = pointer.split('/').nth(2).unwrap_or("request");
        let place = format!("{part}: {}", clip(name, 60));
        self.0.push(Credential { variable: variable.clone(), place, value: value.to_owned() });
        variable
    }
}

/// The name of the field at `pointer`, if its place or its row says that all of it is a credential.
fn held_name<'a>(model: &'a Value, pointer: &'a str) -> Option<&'a str> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match key {
        "value" if parent.ends_with("/auth/apikey") => Some("apiKey"),
        "value" => Some(text(&model.pointer(parent)?["name"])).filter(|name| looks_like_credential(name)),
        // Many services take their key as the user name.
        _ => Some(key)
            .filter(|key| parent.contains("/auth/") && (*key == "username" || looks_like_credential(key))),
    }
}

/// All of `value`, less a scheme such as `Basic`, unless variables already stand for it.
fn whole(name: &str, value: &str) -> Option<Find> {
    let is_scheme = |word: &str| match name.to_ascii_lowercase().ends_with("authorization") {
        true => word.len() <= 20 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '-'),
        false => word.eq_ignore_ascii_case("bearer"),
    };
    let scheme = value.split_once(' ').filter(|(word, _)| is_scheme(word));
    let rest = scheme.map_or(value, |(_, rest)| rest);
    let is_variable = |piece: &str| {
        let piece = piece.split_once('=').filter(|(_, it)| it.starts_with("{{")).map_or(piece, |(_, it)| it);
        piece.is_empty() || placeholders(piece).next().is_some_and(|name| name.len() + 4 == piece.len())
    };
    let is_settled =
        matches!(rest, "true" | "false" | "null") || rest.split([' ', ';', ',', ':']).all(is_variable);
    (!is_settled).then(|| Find { range: value.len() - rest.len()..value.len(), name: name.to_owned() })
}

/// The credentials within a longer text.
fn inside(text: &str, layers: usize) -> Vec<Find> {
    if let Some(tree) = json_tree(text) {
        return in_json(text, tree.root(), layers);
    }
    let mut finds = Vec::new();
    for pair in NAMED.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let Some(value) = pair.get(2).or(pair.get(3)) else { continue };
        let [name, decoded] = [&pair[1], value.as_str()].map(|it| percent_decode_str(it).decode_utf8_lossy());
        let found = in_value(&name, value.as_str(), &decoded, layers);
        finds.extend(found.into_iter().map(|find| find.moved_by(value.start())));
    }
    finds.extend(by_form(text, Role::Template));
    finds
}

/// The credentials in a named value. One that shows only once the escapes are undone takes all of
/// the value with it.
fn in_value(name: &str, spelled: &str, decoded: &str, layers: usize) -> Vec<Find> {
    let is_key = name.eq_ignore_ascii_case("key")
        && decoded.len() >= SHORTEST_KEY
        && decoded.contains(|c: char| c.is_ascii_digit())
        && !decoded.contains(['.', ' ']);
    if is_key || looks_like_credential(name) {
        return whole(name, spelled).into_iter().collect();
    }
    let within = layers.checked_sub(1).map(|layers| inside(decoded, layers)).unwrap_or_default();
    if within.is_empty() || spelled == decoded {
        return within;
    }
    vec![Find { range: 0..spelled.len(), name: name.to_owned() }]
}

fn by_form(text: &str, role: Role) -> Vec<Find> {
    let field = Field { pointer: String::new(), text, role, is_live: true };
    credentials_in(&Value::Null, &field)
        .into_iter()
        .map(|range| Find { range, name: "token".into() })
        .collect()
}

/// Digits take the place of each `{{variable}}`, so that one without quotes parses and nothing moves.
fn json_tree(text: &str) -> Option<Tree> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let mut plain = text.to_owned();
    for name in placeholders(text) {
        plain.replace_range(name.start - 2..name.end + 2, &"1".repeat(name.len() + 4));
    }
    Tree::parse(text).or_else(|_| Tree::parse(plain)).ok()
}

fn in_json(text: &str, root: Node<'_>, layers: usize) -> Vec<Find> {
    let (mut finds, mut waiting) = (Vec::new(), vec![(String::new(), root)]);
    while let Some((name, node)) = waiting.pop() {
        if node.is_object() {
            // A name such as `value` says nothing, so that of the row or of the object counts.
            let row = node.get("name").or(node.get("key")).and_then(Node::as_str);
            let outer = row.filter(|row| looks_like_credential(row)).map_or(name.clone(), Cow::into_owned);
            let is_held = |own: &str| match own {
                "value" => looks_like_credential(&outer),
                "key" | "code" | "data" => looks_like_credential(&name),
                _ => false,
            };
            let named = |own: Cow<'_, str>| if is_held(&own) { outer.clone() } else { own.into_owned() };
            waiting.extend(node.members().map(|(own, member)| (named(own), member)));
        } else if node.is_array() {
            waiting.extend(node.items().map(|element| (name.clone(), element)));
        } else {
            let (range, decoded) = (node.range(), node.as_str());
            let quote = usize::from(decoded.is_some());
            let Some(spelled) = text.get(range.start + quote..range.end - quote) else { continue };
            // Without escapes, the text itself is used: the tree may have digits for its variables.
            let decoded = decoded.filter(|_| spelled.contains('\\')).unwrap_or(spelled.into());
            let found = in_value(&name, spelled, &decoded, layers);
            finds.extend(found.into_iter().map(|find| find.moved_by(range.start + quote)));
        }
    }
    finds
}

impl Find {
    fn moved_by(self, offset: usize) -> Self {
        Self { range: self.range.start + offset..self.range.end + offset, ..self }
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
                "http://h?next=http://me:{{token}}@h&b=c?token={{token2}}",
            ),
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
