//! The vocabulary in which `schema` says what a model may hold, and the check of a single value.

use serde_json::Value;

use crate::bruno::model::FieldPath;
use crate::text::lines::clip;
use crate::{Result, nearest};

/// The largest whole number that JavaScript, and so Bruno, holds exactly.
pub(super) const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;

/// What one member may hold.
pub(super) enum Shape {
    /// Any text. A number or a boolean stands for its spelling.
    Text,
    /// Text that is a credential.
    Secret,
    /// Text that is the path of a file, from the collection's folder.
    FilePath,
    /// Text that is not blank and has one line.
    Name,
    /// Text, or an object or a list that stands for its JSON.
    Json,
    Flag,
    /// A whole number from this one up.
    Count(u32),
    /// A whole number, or this word.
    CountOr(&'static str),
    Choice(&'static [&'static str]),
    /// Whatever the row around it allows; see [`Settle`].
    Any,
    Object(&'static [Member]),
    /// An object whose `mode` says which of its other members counts.
    Modal(&'static [Member]),
    List(&'static Shape),
    /// One such value, or a list of them.
    OneOrList(&'static Shape),
    Rows(&'static Rows),
}

/// A member of an object.
pub(super) struct Member {
    pub(super) name: &'static str,
    pub(super) shape: Shape,
    pub(super) default: Option<Preset>,
}

/// What a new object has when the caller leaves a member out.
pub(super) enum Preset {
    Flag(bool),
    Word(&'static str),
}

/// A list of objects that a patch can also address by name.
pub(super) struct Rows {
    pub(super) members: &'static [Member],
    /// The member that names a row.
    pub(super) key: &'static str,
    /// The member that a bare value stands for.
    pub(super) value: &'static str,
    pub(super) ignores_case: bool,
    pub(super) settle: Settle,
}

/// Makes the members of a new or changed row agree with each other, or says why they cannot.
pub(super) type Settle = fn(&mut serde_json::Map<String, Value>, &FieldPath) -> Result<()>;

impl Shape {
    /// A supplied value that is no container, as the model holds it.
    pub(super) fn accept(&self, given: &Value, at: &FieldPath) -> Result<Value> {
        let accepted = match (self, given) {
            (Self::Any, _) | (Self::Flag, Value::Bool(_)) => Some(given.clone()),
            (Self::Json, Value::Object(_) | Value::Array(_)) => Some(to_json_text(given, at)?.into()),
            (Self::Text | Self::Secret | Self::FilePath | Self::Json, _) => {
                spell(given, at)?.map(Value::from)
            }
            (Self::Name, _) => spell(given, at)?.map(|name| check_name(name, at)).transpose()?,
            (Self::Flag, Value::String(word)) => word.parse().ok().map(Value::Bool),
            (Self::CountOr(word), _) if given == word => Some(given.clone()),
            (Self::CountOr(_), _) => count(given, 0),
            (Self::Count(least), _) => count(given, *least),
            (Self::Choice(words), Value::String(word)) => Some(choose(words, word, at)?.into()),
            _ => None,
        };
        accepted.ok_or_else(|| self.mismatch(given, at))
    }

    /// The error for a value of another type. It never quotes the value, which may be a credential.
    pub(super) fn mismatch(&self, given: &Value, at: &FieldPath) -> crate::Error {
        let found = match given {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "this number",
            Value::String(_) => "this text",
            Value::Array(_) => "a list",
            Value::Object(_) => "an object",
        };
        at.invalid(format_args!("cannot be {found}"), format!("Give {}.", self.describe()))
    }

    fn describe(&self) -> String {
        match self {
            Self::Text | Self::Secret | Self::FilePath | Self::Name | Self::Any => "a string".into(),
            Self::Json => "a string, or an object to be written as JSON".into(),
            Self::Flag => "true or false".into(),
            Self::Count(least) => format!("a whole number from {least} up"),
            Self::CountOr(word) => format!("a whole number or {word:?}"),
            Self::Choice(words) => format!("one of {}", words.join(", ")),
            Self::Object(members) | Self::Modal(members) => {
                format!("an object with any of {}", names(members))
            }
            Self::List(element) => format!("a list in which each element is {}", element.describe()),
            Self::OneOrList(element) => format!("{}, or a list of them", element.describe()),
            Self::Rows(rows) => {
                format!("an object by {}, or the whole list of rows with {}", rows.key, names(rows.members))
            }
        }
    }
}

pub(super) fn names(members: &[Member]) -> String {
    members.iter().map(|member| member.name).collect::<Vec<_>>().join(", ")
}

/// The text that a string, a number or a boolean stands for.
pub(super) fn spell(given: &Value, at: &FieldPath) -> Result<Option<String>> {
    refuse_rounded(given, at)?;
    Ok(match given {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(given.to_string()),
        _ => None,
    })
}

pub(super) fn to_json_text(given: &Value, at: &FieldPath) -> Result<String> {
    refuse_rounded(given, at)?;
    Ok(format!("{given:#}"))
}

/// A whole number too long for 64 bits has lost digits before it gets here.
fn refuse_rounded(given: &Value, at: &FieldPath) -> Result<()> {
    match given {
        Value::Number(number)
            if number.is_f64() && number.as_f64().is_some_and(|n| n.abs() > LARGEST_EXACT) =>
        {
            Err(at.invalid("holds a number too large to arrive with all its digits", "Send it as a string."))
        }
        Value::Array(elements) => elements.iter().try_for_each(|element| refuse_rounded(element, at)),
        Value::Object(members) => members.values().try_for_each(|member| refuse_rounded(member, at)),
        _ => Ok(()),
    }
}

fn check_name(name: String, at: &FieldPath) -> Result<Value> {
    if name.trim().is_empty() {
        return Err(at.invalid("is empty", "Give it at least one visible character."));
    }
    if name.contains(['\n', '\r']) {
        return Err(at.invalid("holds a line break", "Keep it to one line."));
    }
    Ok(name.into())
}

fn count(given: &Value, least: u32) -> Option<Value> {
    let number = given.as_f64().or_else(|| given.as_str()?.parse().ok())?;
    let fits = number.fract() == 0.0 && (f64::from(least)..=LARGEST_EXACT).contains(&number);
    fits.then(|| (number as u64).into())
}

/// The one of `words` that was `given`, in any case. The error lists them all.
pub(crate) fn choose(words: &[&'static str], given: &str, at: &FieldPath) -> Result<&'static str> {
    words.iter().copied().find(|word| word.eq_ignore_ascii_case(given)).ok_or_else(|| {
        let guess = nearest(given, words.iter().copied(), 1).pop();
        let guess = guess.map(|word| format!("Did you mean {word:?}? ")).unwrap_or_default();
        at.invalid(
            format_args!("cannot be {:?}", clip(given, 40)),
            format!("{guess}It is one of {}.", words.join(", ")),
        )
    })
}
