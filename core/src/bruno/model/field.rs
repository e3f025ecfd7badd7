//! Places in a model, spelled as in `request.headers[2].value`.

use std::fmt;

use serde_json::Value;

use crate::text::lines::clip;
use crate::{Code, Error, Result, nearest};

/// The way from the top of a model to one of its members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Field(String);

impl Field {
    pub(super) fn member(&self, name: &str) -> Self {
        let dot = if self.0.is_empty() { "" } else { "." };
        Self(format!("{}{dot}{}", self.0, clip(name, 100).escape_debug()))
    }

    pub(super) fn element(&self, index: usize) -> Self {
        Self(format!("{}[{index}]", self.0))
    }

    pub(super) fn is_top(&self) -> bool {
        self.0.is_empty()
    }

    /// A mistake in what the caller supplied here. `complaint` continues the field's name.
    pub(super) fn invalid(&self, complaint: impl fmt::Display, hint: impl Into<String>) -> Error {
        Error::invalid(format!("{self} {complaint}."), hint).with("field", self.to_string())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The member of `model` that a caller names with dots and brackets, or with a JSON pointer.
pub(super) fn find<'a>(model: &'a mut Value, spelling: &str) -> Result<&'a mut Value> {
    let mut at = Field::default();
    let mut current = model;
    for step in spelling.split(['.', '/', '[', ']']).filter(|step| !step.is_empty()) {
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
        at = step.parse().map_or_else(|_| at.member(step), |index| at.element(index));
    }
    Ok(current)
}

fn suggest(parent: &Value, at: &Field, step: &str) -> String {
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
