//! Finding the names of variables in one text.

use std::borrow::Cow;
use std::ops::Range;

use super::fields::Role;
use super::{EXTERNAL_PREFIX, PROCESS_PREFIX};
use crate::bruno::analysis::scripts::{Access, Call, Context, Script, is_standard_module};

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

pub(crate) fn has_placeholder(text: &str) -> bool {
    placeholders(text).next().is_some()
}

pub(super) fn find(role: Role, text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    let mut add = |range: Range<usize>, action| {
        found.push(Mention { start: range.start, name: &text[range], action, is_live: role != Role::Prose });
    };
    let in_braces = match role {
        Role::DefinedName | Role::SetName => {
            add(0..text.len(), if role == Role::SetName { Action::Sets } else { Action::Defines });
            return found;
        }
        Role::Script | Role::Expression => Action::MayFill,
        _ => Action::Fills,
    };
    for range in placeholders(text).filter(|range| could_be_name(&text[range.clone()])) {
        add(range, in_braces);
    }
    if role.is_code() && text.contains("bru") {
        for found in Script::scan(text).uses {
            if let Call::Variable(access, Some(name)) = found.call
                && !name.text.is_empty()
            {
                add(name.start..name.start + name.text.len(), action_of(access));
            }
        }
    }
    for code in expressions(role, text) {
        for word in Script::without_uses(&text[code.clone()]).free_identifiers() {
            let word = code.start + word.start..code.start + word.end;
            if !matches!(&text[word.clone()], "res" | "req" | "bru") {
                add(word, Action::MayEvaluate);
            }
        }
    }
    if matches!(role, Role::Script | Role::CommentedJson) && !found.is_empty() {
        let script = Script::without_uses(text);
        for mention in &mut found {
            mention.is_live = script.context_at(mention.start) != Context::Comment;
        }
    }
    found.sort_by_key(|mention| mention.start);
    found.dedup_by_key(|mention| mention.start);
    found
}

fn action_of(access: Access) -> Action {
    match access {
        Access::Get => Action::Gets,
        Access::GetGlobal => Action::GetsGlobal,
        Access::GetProcess => Action::GetsProcess,
        Access::Set => Action::Sets,
        Access::Probe | Access::Clear => Action::Probes,
    }
}

/// The parts of a text in which a plain identifier can be a variable.
fn expressions(role: Role, text: &str) -> Vec<Range<usize>> {
    match role {
        Role::Expression => std::iter::once(0..text.len()).collect(),
        Role::Operand => {
            let embedded = text.match_indices("${").filter(|(at, _)| !text[at + 2..].starts_with('{'));
            embedded.take(64).filter_map(|(at, _)| Some(at + 2..at + text[at..].find('}')?)).collect()
        }
        _ => Vec::new(),
    }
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

pub(super) fn computed(code: &str) -> Vec<Computed> {
    if !code.contains("bru") && !code.contains("require") {
        return Vec::new();
    }
    let mut computed = Vec::new();
    for found in Script::scan(code).uses {
        let (sets, reads) = match (found.call, found.context) {
            (_, Context::Comment) | (Call::Require(_), Context::String) => continue,
            (Call::Variable(Access::Set, None), _) => (true, false),
            (Call::Variable(Access::Get | Access::GetGlobal | Access::Probe, None), _) => (false, true),
            (Call::Require(Some(module)), _) if is_standard_module(module.text) => continue,
            // A module's code can call `bru` too, and is not read here.
            (Call::Require(_) | Call::IndirectBru, _) | (Call::IndirectRequire, Context::Code) => {
                (true, true)
            }
            _ => continue,
        };
        computed.push(Computed { start: found.start, sets, reads });
    }
    computed
}
