//! Places in a model, spelled as in `request.headers[2].value`.

use std::fmt;

use serde_json::Value;

use crate::text::lines::clip;
use crate::{Code, Error, Result, nearest};

/// The way from the top of a model to one of its members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FieldPath(String);

impl FieldPath {
    /// The place that a JSON pointer names.
    pub(crate) fn from_pointer(pointer: &str) -> Self {
        pointer.split('/').skip(1).fold(Self::default(), |path, step| path.step(step))
    }

    fn step(&self, step: &str) -> Self {
        step.parse().map_or_else(|_| self.member(step), |index| self.element(index))
    }

    pub(crate) fn member(&self, name: &str) -> Self {
        let dot = if self.0.is_empty() { "" } else { "." };
        let name = clip(name, 100);
        // A merge names every member that it passes, and hardly any needs an escape.
        if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Self([&self.0, dot, name].concat());
        }
        Self(format!("{}{dot}{}", self.0, name.escape_debug()))
    }

    pub(crate) fn element(&self, index: usize) -> Self {
        Self(format!("{}[{index}]", self.0))
    }

    /// Whether one of the two lies in the other.
    pub(crate) fn touches(&self, other: &Self) -> bool {
        steps_of(&self.0).zip(steps_of(&other.0)).all(|(own, others)| own == others)
    }

    pub(crate) fn is_top(&self) -> bool {
        self.0.is_empty()
    }

    /// A mistake in what the caller supplied here. `complaint` continues the field's name.
    pub(crate) fn invalid(&self, complaint: impl fmt::Display, hint: impl Into<String>) -> Error {
        Error::invalid(format!("{self} {complaint}."), hint).with("field", self.to_string())
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The member of `model` that a caller names with dots and brackets, or with a JSON pointer.
pub(crate) fn find_field<'a>(model: &'a mut Value, spelling: &str) -> Result<&'a mut Value> {
    let mut at = FieldPath::default();
    let mut current = model;
    for step in steps_of(spelling) {
        let hint = suggest(current, &at, step);
        let next = match current {
            Value::Object(members) => members.get_mut(step),
            Value::Array(elements) => step.parse().ok().and_then(|index: usize| elements.get_mut(index)),
            _ => None,
        };
        current = next.ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("The field {:?} is absent or empty.", clip(spelling, 200)),
                hint,
            )
        })?;
        at = at.step(step);
    }
    Ok(current)
}

/// The names and indexes in the spelling of a field.
pub(crate) fn steps_of(spelling: &str) -> impl Iterator<Item = &str> {
    spelling.split(['.', '/', '[', ']']).filter(|step| !step.is_empty())
}

fn suggest(parent: &Value, at: &FieldPath, step: &str) -> String {
    match parent {
        Value::Object(members) => {
            let mut names = nearest(step, members.keys().map(String::as_str), 1);
            if names.is_empty() {
                names = members.keys().map(String::as_str).take(20).collect();
            }
            let fields: Vec<String> = names.iter().map(|name| at.member(name).to_string()).collect();
            format!("Name a field as in \"request.body.json\". Present here: {}.", fields.join(", "))
        }
        Value::Array(elements) => format!("{at} has {} elements; the first is {at}[0].", elements.len()),
        _ => format!("{at} has no members."),
    }
}
