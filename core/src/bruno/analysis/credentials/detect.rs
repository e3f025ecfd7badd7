//! The parts of a text that may be credentials, by the name that they go by or by their form.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{is_literal, looks_like_credential};
use crate::bruno::analysis::scripts::{Call, Script};
use crate::bruno::analysis::variables::placeholders;
use crate::bruno::model::url::{Url, decode};
use crate::text::json::{Node, Tree};

/// How many layers of escaping are looked through, as with JSON in a form field.
const MOST_LAYERS: usize = 3;

/// A bare `key` is as often the name of a setting, but those are short.
const SHORTEST_KEY: usize = 16;

/// Values that choose a setting or a permission, whatever their name says.
const SETTINGS: &[&str] = &[
    "true",
    "false",
    "null",
    "none",
    "enabled",
    "disabled",
    "on",
    "off",
    "yes",
    "no",
    "not_set",
    "active",
    "inactive",
    "required",
    "optional",
    "read",
    "write",
    "include",
    "omit",
    "same-origin",
];

/// Tokens that give themselves away by their form, wherever they stand.
static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?-u:\b(?:eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|gh[pousr]_\w{30,}",
        r"|github_pat_\w{30,}|glpat-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|sk-[\w-]{32,}|xox[abprs]-[\w-]{16,}",
        r"|AIza[\w-]{35}))|-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)*[A-Za-z0-9+/]{16}[^-]*",
    ))
});

/// A name and its value: in a query, in a list of parameters, in XML, and in GraphQL or something like JSON.
static NAMED: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r#"(?:^|[?&])([A-Za-z0-9_.%\[\]-]{1,64})=([^&;\s<>"']*)"#,
        r#"[;,] ?([A-Za-z0-9_.-]+)=([^;,&\s<>"']+)"#,
        r"<([A-Za-z0-9_:.-]+)(?:\s[^<>]*)?>((?s:<!\[CDATA\[.*?\]\]>)|[^<]+)</",
        r#"([A-Za-z0-9_.-]+)["']?\s*[:=]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)')"#,
    ]
    .map(compile)
});

/// The same in a text that is nothing but a form or a URL, where only `&` ends a value.
static IN_FORM: LazyLock<Regex> = LazyLock::new(|| compile(r"(?:^|[?&])([A-Za-z0-9_.%\[\]-]{1,64})=([^&]*)"));

/// The end of the code before a value that is assigned, is a member's, is given to a setter with its name, signs
/// something or is encoded.
static NAMED_IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r#"(?:([A-Za-z0-9_]+)\s*=|(?:^|[{,])\s*["']?([A-Za-z0-9_.-]+)["']?\s*:"#,
        r#"|\.set[A-Za-z]+\(\s*["']([A-Za-z0-9_.-]+)["']\s*,"#,
        r"|(Hmac)[A-Z0-9]+\((?:[^()]|\([^()]*\))*,|(btoa)\()\s*$",
    ))
});

/// The start of the next setting in a connection string.
static NEXT_SETTING: LazyLock<Regex> = LazyLock::new(|| compile(r"; ?[A-Za-z][A-Za-z0-9_ .-]*="));

/// A part of a text that is a credential, and the name that it went by.
pub(crate) struct Find {
    pub(crate) range: Range<usize>,
    pub(crate) name: String,
}

/// The credentials within a longer text.
pub(crate) fn inside(text: &str) -> Vec<Find> {
    within(text, MOST_LAYERS)
}

/// The tokens of a well-known form.
pub(crate) fn by_form(text: &str) -> Vec<Find> {
    const SHORTEST: usize = 20;
    if text.len() < SHORTEST {
        return Vec::new();
    }
    SHAPE.find_iter(text).map(|token| Find { range: token.range(), name: "token".into() }).collect()
}

/// The headers that a script spells out.
pub(super) fn in_script(code: &str) -> Vec<Find> {
    if !code.contains("setHeader") {
        return Vec::new();
    }
    let credential = |call| match call {
        Call::SetHeader { name, value } if looks_like_credential(name.text) => {
            Some(whole(name.text, value.text)?.moved_by(value.start))
        }
        _ => None,
    };
    Script::scan(code).uses.iter().filter_map(|found| credential(found.call)).collect()
}

/// All that may be a credential in a script: what has a known form, and what is in its strings or is named as one.
/// Comments are often code that was switched off.
pub(super) fn in_literals(code: &str) -> Vec<Find> {
    let (script, mut finds) = (Script::without_uses(code), by_form(code));
    finds.extend(named_literals(code, &script));
    for comment in script.comments() {
        let inside = code[comment.clone()].trim_start_matches(['/', '*', ' ']);
        let found = named_literals(inside, &Script::without_uses(inside));
        finds.extend(found.into_iter().map(|find| find.moved_by(comment.end - inside.len())));
    }
    finds
}

fn named_literals(code: &str, script: &Script<'_>) -> Vec<Find> {
    const LONGEST_NAMING: usize = 100;
    let mut finds = Vec::new();
    for literal in script.literals().filter(|literal| is_literal(literal.text)) {
        let start = code.floor_char_boundary(literal.start.saturating_sub(LONGEST_NAMING));
        let naming = NAMED_IN_CODE.captures(&code[start..literal.start - 1]);
        let name =
            match naming.and_then(|naming| naming.iter().skip(1).flatten().next()).map(|it| it.as_str()) {
                // A sentence is a message about a credential.
                _ if literal.text.matches(' ').count() > 1 => "",
                Some("Hmac") => "signingKey",
                Some("btoa") if literal.text.trim_end_matches(':').contains(':') => "credentials",
                name => name.unwrap_or_default(),
            };
        let found = in_value(name, literal.text, literal.text, MOST_LAYERS);
        finds.extend(found.into_iter().map(|find| find.moved_by(literal.start)));
    }
    finds
}

/// The finds in order, with those that overlap joined under the name of the first.
pub(crate) fn without_overlaps(mut finds: Vec<Find>) -> Vec<Find> {
    finds.sort_by_key(|find| find.range.start);
    finds.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    finds
}

/// Whether a value is plainly a setting, such as `enabled`.
pub(super) fn is_setting(value: &str) -> bool {
    SETTINGS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// All of `value`, less a scheme such as `Basic`, unless it is a setting or variables already stand for it.
pub(crate) fn whole(name: &str, value: &str) -> Option<Find> {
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
    let is_settled = is_setting(rest) || rest.split([' ', ';', ',', ':']).all(is_variable);
    (!is_settled).then(|| Find { range: value.len() - rest.len()..value.len(), name: name.to_owned() })
}

fn within(text: &str, layers: usize) -> Vec<Find> {
    if let Some(tree) = json_tree(text) {
        return in_json(text, tree.root(), layers);
    }
    let mut finds = by_form(text);
    finds.extend(before_host(text));
    // Each pattern needs one of these, which spares the many plain URLs.
    if !text.contains(['=', '<', '"', '\'']) {
        return finds;
    }
    let is_form = !text.contains(['\n', '<']) && !text.contains("\":");
    let patterns = NAMED.iter().chain(is_form.then_some(&*IN_FORM));
    for pair in patterns.flat_map(|pattern| pattern.captures_iter(text)) {
        let Some(value) = pair.get(2).or(pair.get(3)) else { continue };
        let is_bare = text[..value.start()].ends_with('=');
        let next = if is_bare { NEXT_SETTING.find(value.as_str()) } else { None };
        let spelled = &value.as_str()[..next.map_or(value.len(), |next| next.start())];
        let [name, decoded] = [&pair[1], spelled].map(decode);
        finds.extend(
            in_value(&name, spelled, &decoded, layers).into_iter().map(|find| find.moved_by(value.start())),
        );
    }
    finds
}

/// The password of the first URL in a text.
fn before_host(text: &str) -> Option<Find> {
    let start = text.find("://")?;
    let url = text[start..].split([' ', '\n', '"', '<']).next()?;
    let password = Url::split(url).password()?;
    Some(whole("password", &url[password.clone()])?.moved_by(start + password.start))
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
    let inner = layers.checked_sub(1).map(|layers| within(decoded, layers)).unwrap_or_default();
    if inner.is_empty() || spelled == decoded {
        return inner;
    }
    vec![Find { range: 0..spelled.len(), name: name.to_owned() }]
}

/// Digits take the place of each `{{variable}}`, so that one without quotes parses and nothing moves.
fn json_tree(text: &str) -> Option<Tree> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    if let Ok(tree) = Tree::parse(text) {
        return Some(tree);
    }
    let mut plain = text.as_bytes().to_vec();
    for name in placeholders(text) {
        plain[name.start - 2..name.end + 2].fill(b'1');
    }
    Tree::parse(String::from_utf8(plain).ok()?).ok()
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

pub(super) fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a valid literal")
}
