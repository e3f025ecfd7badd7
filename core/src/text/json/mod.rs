//! Byte-preserving JSON.
//!
//! A [`Tree`] is a text plus the span of every value in it, so it holds whatever JavaScript can
//! write: numbers of any length, halves of surrogate pairs, repeated keys. An [`Editor`] replaces
//! pieces of that text and copies the rest.

mod commented;
mod editor;
mod scan;
mod style;
#[cfg(test)]
mod tests;
mod tree;

use std::borrow::Cow;

pub(crate) use commented::Dialect;
pub(crate) use editor::Editor;
use serde_json::Value;
pub(crate) use tree::{Node, Record, Tree};

use super::ParseError;
use crate::{Code, Error};

/// The value that `text` holds. As in JavaScript, the last of two equal keys counts. Half a
/// surrogate pair reads as U+FFFD, and an integer past 64 bits as the nearest float.
pub(crate) fn read(text: &str) -> Result<Value, ParseError> {
    Ok(Tree::parse(text)?.root().to_value())
}

/// `text` changed so that it holds `after`. Whatever [`read`] sees as equal keeps its bytes, keys
/// keep their order, and new parts follow the style around them. For a new file, start from `"{}\n"`.
pub(crate) fn edit(text: &str, after: &Value) -> Result<String, EditError> {
    let tree = Tree::parse(text)?;
    let mut editor = Editor::new(&tree);
    editor.assign(tree.root(), after);
    let edited = editor.finish()?;
    if edited.root().equals(after) { Ok(edited.into_text()) } else { Err(EditError::Unverified) }
}

/// Why a text was not edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EditError {
    /// It was not JSON to begin with.
    Parse(ParseError),
    /// The result did not read back as intended.
    Unverified,
}

impl EditError {
    /// This failure as the caller sees it, for the file of that name.
    pub(crate) fn in_file(self, file: impl std::fmt::Display) -> Error {
        match self {
            Self::Parse(cause) => cause.in_file(file),
            Self::Unverified => Error::new(
                Code::UnrepresentableValue,
                format!("{file} would not read back as intended after this change, so it was left as it is."),
                "Give a value that is nested less deeply. If it is a plain one, please report this as a bug.",
            ),
        }
    }
}

impl From<ParseError> for EditError {
    fn from(cause: ParseError) -> Self {
        Self::Parse(cause)
    }
}

/// Whether a text is JSON in the strict sense, as a server or `JSON.parse` takes it.
pub(crate) fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// The bytes that a character takes inside a JSON string.
pub(crate) fn escaped_length(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        other => other.len_utf8(),
    }
}

/// A value as it is filled into a text: a string as it is, and anything else as JSON.
pub(crate) fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The JSON pointer for a way down by keys and indexes.
pub(crate) fn pointer(keys: &[impl AsRef<str>]) -> String {
    keys.iter().map(|key| format!("/{}", key.as_ref().replace('~', "~0").replace('/', "~1"))).collect()
}

/// The keys and indexes of a JSON pointer.
pub(crate) fn steps(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(|step| match step.contains('~') {
        true => step.replace("~1", "/").replace("~0", "~").into(),
        false => step.into(),
    })
}

/// The member at a pointer that has only plain keys. It is faster than `Value::pointer`, which copies each.
pub(crate) fn member_at<'a>(value: &'a Value, pointer: &str) -> Option<&'a Value> {
    pointer.split('/').skip(1).try_fold(value, |value, key| value.get(key))
}

/// The same, to be changed.
pub(crate) fn member_at_mut<'a>(value: &'a mut Value, pointer: &str) -> Option<&'a mut Value> {
    pointer.split('/').skip(1).try_fold(value, |value, key| value.get_mut(key))
}

/// Every string in a value, in no fixed order. Names of members do not count.
pub(crate) fn strings_in(value: &Value) -> Vec<&str> {
    let (mut found, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => found.push(text.as_str()),
            Value::Array(elements) => pending.extend(elements),
            Value::Object(members) => pending.extend(members.values()),
            _ => {}
        }
    }
    found
}
