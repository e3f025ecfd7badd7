//! Statuses and kinds, with the other spellings that boards hold.

use std::fmt;

use schemars::JsonSchema;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "kebab-case", inline)]
pub(in crate::bruto) enum Status {
    Idea,
    Todo,
    InProgress,
    Blocked,
    Review,
    ChangesRequested,
    Done,
    Wontfix,
}

impl Status {
    pub(in crate::bruto) const ALL: [Self; 8] = [
        Self::Idea,
        Self::Todo,
        Self::InProgress,
        Self::Blocked,
        Self::Review,
        Self::ChangesRequested,
        Self::Done,
        Self::Wontfix,
    ];

    pub(in crate::bruto) fn read(word: &str) -> Option<Self> {
        let word = super::fold(word.trim());
        Self::ALL.into_iter().find(|status| status.spellings().contains(&word.as_str()))
    }

    /// The status that a caller named.
    pub(in crate::bruto) fn from_argument(word: &str) -> Result<Self> {
        Self::read(word).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("{word:?} is not a status."), format!("Use one of: {known}."))
        })
    }

    pub(in crate::bruto) fn name(self) -> &'static str {
        self.spellings()[0]
    }

    pub(in crate::bruto) fn is_closed(self) -> bool {
        matches!(self, Self::Done | Self::Wontfix)
    }

    /// Whether the notes that follow a note in this status have to wait for it.
    pub(super) fn holds_up_others(self) -> bool {
        matches!(self, Self::Todo | Self::InProgress | Self::Blocked | Self::ChangesRequested)
    }

    fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Idea => &["idea"],
            Self::Todo => &["todo", "pending", "pendiente", "to-do", "por hacer"],
            Self::InProgress => &["in-progress", "doing", "in progress", "wip", "en curso"],
            Self::Blocked => &["blocked", "bloqueado"],
            Self::Review => &["review", "revision", "por revisar"],
            Self::ChangesRequested => {
                &["changes-requested", "issue", "changes requested", "rework", "a corregir"]
            }
            Self::Done => &["done", "completed", "complete", "hecho", "finished"],
            Self::Wontfix => &["wontfix"],
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "kebab-case", inline)]
pub(in crate::bruto) enum Kind {
    Task,
    Bug,
    Rule,
}

impl Kind {
    /// The kind that `word` marks a note as. A task has no mark.
    pub(in crate::bruto) fn marked_by(word: &str) -> Option<Self> {
        match word.trim().to_lowercase().as_str() {
            "bug" | "error" => Some(Self::Bug),
            "rule" | "regla" | "loop" | "bucle" | "always" | "siempre" => Some(Self::Rule),
            _ => None,
        }
    }

    /// The kind that a caller named.
    pub(in crate::bruto) fn from_argument(word: &str) -> Result<Self> {
        let task = word.trim().eq_ignore_ascii_case("task").then_some(Self::Task);
        task.or(Self::marked_by(word)).ok_or_else(|| {
            Error::invalid(format!("{word:?} is not a kind."), "The kinds are task, bug and rule.")
        })
    }

    pub(in crate::bruto) fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Bug => "bug",
            Self::Rule => "rule",
        }
    }
}

/// What a note's `status` and `kind` mean together. Before version 4, kinds were statuses.
pub(super) fn standing(status: &str, kind: &str) -> (Option<Status>, Kind) {
    let old_kind = Kind::marked_by(status);
    let status = if old_kind == Some(Kind::Bug) { Some(Status::Todo) } else { Status::read(status) };
    (status, Kind::marked_by(kind).or(old_kind).unwrap_or(Kind::Task))
}
