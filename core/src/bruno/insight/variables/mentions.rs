//! Finding the names of variables in one text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::fields::Role;
use super::{EXTERNAL_PREFIX, PROCESS_PREFIX};

/// A variable's name in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mention<'a> {
    /// As written, so perhaps with a path such as `user.id`.
    pub(crate) name: &'a str,
    /// The offset of the name in the text.
    pub(crate) start: usize,
    pub(crate) action: Action,
    /// False in a comment or in prose.
    pub(crate) is_live: bool,
}

/// What a mention does with the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// A row gives it a value.
    Defines,
    /// A script or a post-response row gives it a value.
    Sets,
    /// `{{name}}`, which is sent as it stands if there is no value.
    Fills,
    /// `{{name}}` in a script, which may or may not end up being filled in.
    MayFill,
    /// `bru.getVar("name")` and its kin.
    Gets,
    /// `bru.getGlobalEnvVar("name")`.
    GetsGlobal,
    /// `bru.hasVar("name")`, `bru.deleteVar("name")` and their kin, which need no value.
    Probes,
    /// `bru.getProcessEnv("name")`.
    GetsProcess,
    /// An identifier in an expression, which is a variable if one has that name.
    MayEvaluate,
}

impl Action {
    /// Whether the variable's value or presence matters to the text.
    pub(crate) fn is_use(self) -> bool {
        !matches!(self, Self::Defines | Self::Sets)
    }
}

impl<'a> Mention<'a> {
    /// The name as `{{…}}` would spell it.
    pub(crate) fn variable(&self) -> Cow<'a, str> {
        match self.action {
            Action::GetsProcess => format!("{PROCESS_PREFIX}{}", self.name).into(),
            _ => self.name.strip_prefix(EXTERNAL_PREFIX).unwrap_or(self.name).into(),
        }
    }

    /// The offset of `name` in the text, if this can be a mention of the variable of that name.
    pub(crate) fn start_of(&self, name: &str) -> Option<usize> {
        let path = self.variable();
        let follows_paths = matches!(self.action, Action::Fills | Action::MayFill);
        let is_meant = path == name || follows_paths && root_of(&path) == name;
        is_meant.then(|| self.start + self.name.len().saturating_sub(path.len()))
    }
}

/// Code that reaches variables whose names cannot be told without running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Computed {
    /// Its offset in the text.
    pub(crate) start: usize,
    /// Whether it may set some.
    pub(crate) sets: bool,
    /// Whether it may read some.
    pub(crate) reads: bool,
}

/// The variable in which a path such as `user.roles[0]` starts.
pub(crate) fn root_of(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

/// A variable's name from a caller, who may have written it as it is used.
pub(crate) fn without_braces(name: &str) -> &str {
    name.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).unwrap_or(name)
}

/// What stands between `{{` and `}}`, found as `bru` finds it: nothing is trimmed, and a third
/// opening brace is part of the name.
pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + text[from..].find("{{")? + 2;
            let end = start + text[start..].find('}')?;
            from = end + 1;
            if end > start && text[end..].starts_with("}}") {
                from += 1;
                return Some(start..end);
            }
        }
    })
}

pub(super) fn find(role: Role, text: &str) -> Vec<Mention<'_>> {
    let mention = |range: Range<usize>, action| Mention {
        start: range.start,
        name: &text[range],
        action,
        is_live: role != Role::Prose,
    };
    let filled = |action| {
        placeholders(text)
            .filter(|range| could_be_name(&text[range.clone()]))
            .map(move |r| mention(r, action))
    };
    let called = || calls(text).map(|(range, action)| mention(range, action));
    let evaluated = |within| identifiers(text, within).map(|range| mention(range, Action::MayEvaluate));
    let mut found: Vec<Mention<'_>> = match role {
        Role::DefinedName => vec![mention(0..text.len(), Action::Defines)],
        Role::SetName => vec![mention(0..text.len(), Action::Sets)],
        Role::Template | Role::CommentedJson | Role::VariableValue | Role::Prose => {
            filled(Action::Fills).collect()
        }
        Role::Script => filled(Action::MayFill).chain(called()).collect(),
        Role::Expression => filled(Action::MayFill).chain(called()).chain(evaluated(0..text.len())).collect(),
        Role::Operand => {
            let embedded = text.match_indices("${").filter(|(at, _)| !text[at + 2..].starts_with('{'));
            let code = embedded.take(64).filter_map(|(at, _)| Some(at + 2..at + text[at..].find('}')?));
            filled(Action::Fills).chain(called()).chain(code.flat_map(evaluated)).collect()
        }
    };
    if matches!(role, Role::Script | Role::CommentedJson) && !found.is_empty() {
        let comments = comments(text);
        found.iter_mut().for_each(|mention| mention.is_live = !lies_in(&comments, mention.start));
    }
    found.sort_by_key(|mention| mention.start);
    found.dedup_by_key(|mention| mention.start);
    found
}

/// Nested JSON and other template languages also double their braces.
fn could_be_name(inside: &str) -> bool {
    let root = root_of(inside).trim();
    let is_prompt = inside.starts_with('?');
    inside.len() <= 200
        && !inside.contains(['\n', '\r'])
        && !root.is_empty()
        && (is_prompt || !root.contains(['"', '\'', ':', '#', '/', '(', '|', ',', '<', '>', '=', '{']))
}

/// A call of one of `bru`'s variable methods, up to the first argument if that is a plain literal.
static CALL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?-u:\b)bru\s*\??\.\s*(?<verb>get|set|has|delete)",
        r"(?<kind>(?:All)?(?:Env|GlobalEnv|Collection|Folder|Request|Secret)?Vars?|ProcessEnv)(?-u:\b)",
        r#"(?:\s*\(\s*(?<literal>"[^"\\\n]*"|'[^'\\\n]*'|`[^`\\\n$]*`)\s*[,)])?"#,
    ))
    .ok()
});

/// Ways to reach variables that are not a call of such a method.
static INDIRECT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?-u:\b)require\s*\(\s*["'`]\.|(?-u:\b)bru\s*\[|[=(,]\s*bru\s*(?:[;,)\n]|$)"#).ok()
});

fn calls(code: &str) -> impl Iterator<Item = (Range<usize>, Action)> + '_ {
    let pattern = code.contains("bru").then(|| CALL.as_ref()).flatten();
    pattern.into_iter().flat_map(move |pattern| pattern.captures_iter(code)).filter_map(|call| {
        let literal = call.name("literal").filter(|literal| literal.len() > 2)?;
        let action = match (&call["verb"], &call["kind"]) {
            (_, "ProcessEnv") => Action::GetsProcess,
            ("get", "GlobalEnvVar") => Action::GetsGlobal,
            ("get", _) => Action::Gets,
            ("set", _) => Action::Sets,
            _ => Action::Probes,
        };
        Some((literal.start() + 1..literal.end() - 1, action))
    })
}

pub(super) fn computed(code: &str) -> Vec<Computed> {
    if !code.contains("bru") && !code.contains("require") {
        return Vec::new();
    }
    let calls = CALL.iter().flat_map(|pattern| pattern.captures_iter(code)).filter_map(|call| {
        let verb = call.name("verb")?;
        let clears = verb.as_str() == "delete" && call["kind"].starts_with("All");
        let sets = verb.as_str() == "set";
        let is_computed = call.name("literal").is_none() && !clears && &call["kind"] != "ProcessEnv";
        is_computed.then_some(Computed { start: verb.start(), sets, reads: !sets })
    });
    let indirect = INDIRECT.iter().flat_map(|pattern| pattern.find_iter(code));
    let mut found: Vec<_> =
        calls.chain(indirect.map(|at| Computed { start: at.start(), sets: true, reads: true })).collect();
    if !found.is_empty() {
        let comments = comments(code);
        found.retain(|computed| !lies_in(&comments, computed.start));
    }
    found
}

/// The identifiers of an expression that are neither members nor inside strings or placeholders.
fn identifiers(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> + '_ {
    let bytes = &text.as_bytes()[..within.end];
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let mut at = within.start;
    std::iter::from_fn(move || {
        loop {
            let (start, byte) = (at, bytes.get(at)?);
            if matches!(byte, b'"' | b'\'') {
                at = end_of_string(bytes, at);
            } else if is_word(byte) {
                at += bytes[at..].iter().take_while(|byte| is_word(byte)).count();
                let is_free = !text[..start].ends_with('.') && !text[..start].ends_with("{{");
                if is_free && !byte.is_ascii_digit() && !matches!(&text[start..at], "res" | "req" | "bru") {
                    return Some(start..at);
                }
            } else {
                at += 1;
            }
        }
    })
}

/// The comments of JavaScript or JSON, in order.
fn comments(code: &str) -> Vec<Range<usize>> {
    let bytes = code.as_bytes();
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        let length = match rest {
            [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', inside @ ..] => {
                memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4)
            }
            _ => {
                at = match rest[0] {
                    b'"' | b'\'' | b'`' => end_of_string(bytes, at),
                    b'\\' => at + 2,
                    _ => at + 1,
                };
                continue;
            }
        };
        found.push(at..at + length);
        at += length;
    }
    found
}

/// Only a template literal spans lines, so a quote in a regular expression misleads for one line.
fn end_of_string(bytes: &[u8], start: usize) -> usize {
    let quote = bytes[start];
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == quote || byte == b'\n' && quote != b'`' {
            break;
        }
    }
    at
}

fn lies_in(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= offset))
        .is_some_and(|range| range.contains(&offset))
}
