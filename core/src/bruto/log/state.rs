//! A note's state as the log records it: a short hash of each field.
//!
//! The app logs none of the user's edits. They show as the difference between the state in which one
//! line left a note and the state in which the next found it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::bruto::board::{Note, Status};
use crate::revision::Revision;
use crate::text::json::Node;

/// What a user can change about a note, apart from the place and the look of its card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::bruto) enum Field {
    Status,
    Kind,
    Environment,
    Title,
    Description,
    Files,
    Links,
    Images,
    Answer,
    Feedback,
}

impl Field {
    pub(super) const ALL: [Self; 10] = [
        Self::Status,
        Self::Kind,
        Self::Environment,
        Self::Title,
        Self::Description,
        Self::Files,
        Self::Links,
        Self::Images,
        Self::Answer,
        Self::Feedback,
    ];

    pub(in crate::bruto) fn name(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::Kind => "kind",
            Self::Environment => "environment",
            Self::Title => "title",
            Self::Description => "description",
            Self::Files => "files",
            Self::Links => "links",
            Self::Images => "images",
            Self::Answer => "answer",
            Self::Feedback => "feedback",
        }
    }

    /// Whether it holds what a note says, and not where it is sorted.
    pub(in crate::bruto) fn is_content(self) -> bool {
        !matches!(self, Self::Status | Self::Kind | Self::Environment)
    }

    /// A word, a hash, or nothing if the field is empty.
    pub(in crate::bruto) fn of(self, note: &Note) -> String {
        let one = std::slice::from_ref;
        let texts: &[String] = match self {
            Self::Status => return note.status.map_or("", Status::name).to_owned(),
            Self::Kind => return note.kind.name().to_owned(),
            Self::Environment => note.environment.as_slice(),
            Self::Title => one(&note.details().title),
            Self::Description => one(&note.details().description),
            Self::Files => &note.details().files,
            Self::Links => &note.details().links,
            Self::Images => &note.details().images,
            Self::Answer => one(&note.details().answer),
            Self::Feedback => one(&note.details().feedback),
        };
        if texts.iter().all(|text| text.trim().is_empty()) {
            return String::new();
        }
        Revision::of_parts(texts).to_string()[..8].to_owned()
    }
}

/// The fields that are known, each as [`Field::of`] gives it.
#[derive(Clone, Default, PartialEq, Eq)]
pub(in crate::bruto) struct State(BTreeMap<Field, String>);

impl State {
    pub(in crate::bruto) fn of(note: &Note) -> Self {
        Self(Field::ALL.into_iter().map(|field| (field, field.of(note))).collect())
    }

    pub(super) fn read(node: Node<'_>) -> Self {
        let known = |field: Field| Some((field, node.get(field.name())?.as_str()?.into_owned()));
        Self(Field::ALL.into_iter().filter_map(known).collect())
    }

    pub(super) fn of_status(status: Status) -> Self {
        Self([(Field::Status, status.name().to_owned())].into())
    }

    pub(in crate::bruto) fn get(&self, field: Field) -> Option<&str> {
        self.0.get(&field).map(String::as_str)
    }

    pub(in crate::bruto) fn status(&self) -> Option<Status> {
        Status::read(self.get(Field::Status)?)
    }

    pub(super) fn forget(&mut self, field: Field) {
        self.0.remove(&field);
    }

    /// This state with the fields of `other` in place of its own.
    pub(super) fn with(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The fields that both know, and that differ.
    pub(in crate::bruto) fn differences(&self, other: &Self) -> Vec<Field> {
        let differs = |field: &Field| other.get(*field).is_some_and(|theirs| self.0[field] != theirs);
        self.0.keys().copied().filter(differs).collect()
    }

    /// The members `state` and `was` of the line about a write that made `after` of `before`.
    pub(super) fn members(before: Option<&Note>, after: &Note) -> [(&'static str, Value); 2] {
        let after = Self::of(after);
        let mut was = before.map(Self::of).unwrap_or_default();
        was.0.retain(|field, value| after.0[field] != *value);
        [("state", after.to_value()), ("was", was.to_value())]
    }

    pub(super) fn to_value(&self) -> Value {
        if self.0.is_empty() {
            return Value::Null;
        }
        self.0.iter().map(|(field, value)| (field.name(), value.as_str())).collect()
    }
}
