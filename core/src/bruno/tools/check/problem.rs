//! What a check reports.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use crate::bruno::analysis::fidelity::{Difference, Effect};
use crate::text::lines::clip;
use crate::{Error, RelPath};

/// The outcome of checking one collection.
#[derive(Debug)]
pub struct Report {
    /// The collection's folder.
    pub root: PathBuf,
    /// How many files were checked.
    pub files: usize,
    /// By file and line.
    pub problems: Vec<Problem>,
    /// What could not be checked.
    pub warnings: Vec<String>,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// Its kind, such as `UNDEFINED_VARIABLE`.
    pub code: &'static str,
    /// How grave it is.
    pub severity: Severity,
    /// The file, from the collection's folder.
    pub relative_path: RelPath,
    /// Counted from 1.
    pub line: usize,
    /// Whole sentences. They name variables and fields, and never quote a value.
    pub message: String,
}

/// How grave a problem is, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A request is skipped, or is not sent as it was written.
    Error,
    /// It is probably a mistake.
    Warning,
    /// It matters only to some users.
    Info,
}

impl Report {
    /// How many problems have a severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    /// The object `{error, warning, info}`.
    pub fn counts(&self) -> Value {
        json!({
            "error": self.count(Severity::Error),
            "warning": self.count(Severity::Warning),
            "info": self.count(Severity::Info),
        })
    }
}

impl Problem {
    pub(super) fn order(&self) -> impl Ord + '_ {
        (&self.relative_path, self.line, self.severity, self.code, &self.message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    ParseError,
    Misread,
    UndefinedVariable,
    /// Something outside the files may well define it.
    PossiblyUndefinedVariable,
    UnusedVariable,
    PlainTextCredential,
    SecretWithoutValue,
    ParamsOutOfStep,
    MissingFile,
    TooNew,
    LoginNotSent,
    NotSentAsWritten,
    ShadowedVariable,
    NeedsNewerCli,
}

impl Kind {
    /// A kind for each code.
    const WITH_OWN_CODE: [Self; 13] = [
        Self::ParseError,
        Self::Misread,
        Self::UndefinedVariable,
        Self::UnusedVariable,
        Self::PlainTextCredential,
        Self::SecretWithoutValue,
        Self::ParamsOutOfStep,
        Self::MissingFile,
        Self::TooNew,
        Self::LoginNotSent,
        Self::NotSentAsWritten,
        Self::ShadowedVariable,
        Self::NeedsNewerCli,
    ];

    /// Every code that a problem can have.
    pub(super) fn codes() -> [&'static str; 13] {
        Self::WITH_OWN_CODE.map(|kind| kind.code_and_severity().0)
    }

    fn code_and_severity(self) -> (&'static str, Severity) {
        match self {
            Self::ParseError => ("PARSE_ERROR", Severity::Error),
            Self::Misread => ("MISREAD", Severity::Warning),
            Self::UndefinedVariable => ("UNDEFINED_VARIABLE", Severity::Error),
            Self::PossiblyUndefinedVariable => ("UNDEFINED_VARIABLE", Severity::Warning),
            Self::UnusedVariable => ("UNUSED_VARIABLE", Severity::Warning),
            Self::PlainTextCredential => ("PLAIN_TEXT_CREDENTIAL", Severity::Warning),
            Self::SecretWithoutValue => ("SECRET_WITHOUT_VALUE", Severity::Warning),
            Self::ParamsOutOfStep => ("PARAMS_OUT_OF_STEP", Severity::Warning),
            Self::MissingFile => ("MISSING_FILE", Severity::Error),
            Self::TooNew => ("SYNTAX_TOO_NEW", Severity::Info),
            Self::LoginNotSent => ("LOGIN_NOT_SENT", Severity::Warning),
            Self::NotSentAsWritten => ("NOT_SENT_AS_WRITTEN", Severity::Warning),
            Self::ShadowedVariable => ("SHADOWED_VARIABLE", Severity::Warning),
            Self::NeedsNewerCli => ("NEEDS_NEWER_CLI", Severity::Info),
        }
    }
}

/// A problem whose line may be unknown yet.
#[derive(Debug)]
pub(super) struct Pending {
    kind: Kind,
    pub(super) path: RelPath,
    pub(super) spot: Spot,
    message: String,
    /// The variable, if the problem is that it is undefined.
    pub(super) undefined: Option<String>,
    pub(super) typo: Option<Typo>,
    /// Whether it is left out for a request that was imported from a description.
    pub(super) is_usual_in_imports: bool,
}

/// A problem at its line. `Problem` is public and built with struct literals, so it can gain no field.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Located {
    #[serde(flatten)]
    pub(super) problem: Problem,
    /// How many other files have this problem and get no finding for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) other_files: Option<usize>,
    #[serde(skip)]
    pub(super) undefined: Option<String>,
    #[serde(skip)]
    pub(super) typo: Option<Typo>,
}

/// An undefined name for which a similar one may be suggested. That is slow, so it is done only for
/// the problems that are shown.
#[derive(Clone, Debug)]
pub(super) struct Typo {
    pub(super) name: String,
    /// The request whose variables are the candidates, besides those from outside.
    pub(super) request: Option<RelPath>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spot {
    Line(usize),
    /// A byte of the text at a JSON pointer into the file's model.
    Text {
        pointer: String,
        offset: usize,
    },
}

impl Spot {
    pub(super) fn at(pointer: impl Into<String>, offset: usize) -> Self {
        Self::Text { pointer: pointer.into(), offset }
    }
}

impl Pending {
    pub(super) fn new(kind: Kind, path: &RelPath, spot: Spot, message: impl Into<String>) -> Self {
        Self {
            kind,
            path: path.clone(),
            spot,
            message: message.into(),
            undefined: None,
            typo: None,
            is_usual_in_imports: false,
        }
    }

    /// `None` for the settings that are reported as too new already. `path` is the difference's file.
    pub(super) fn of_difference(path: &RelPath, difference: Difference) -> Option<Self> {
        let kind = match difference.effect {
            Effect::NoLogin | Effect::UsersLogin => Kind::LoginNotSent,
            Effect::Altered | Effect::Skipped => Kind::NotSentAsWritten,
            Effect::Misread => Kind::Misread,
            Effect::OutOfStep => Kind::ParamsOutOfStep,
            Effect::Shadowed => Kind::ShadowedVariable,
            Effect::OldCli if difference.pointer.starts_with("/settings/") => return None,
            Effect::OldCli => Kind::NeedsNewerCli,
        };
        Some(Self::new(kind, path, Spot::at(difference.pointer, difference.offset), difference.message))
    }

    /// A file or folder that cannot be read.
    pub(super) fn unreadable(path: &RelPath, error: &Error) -> Self {
        let line = error.detail("line").and_then(Value::as_u64).and_then(|line| usize::try_from(line).ok());
        // The problem names the file already.
        let message = match error.message().strip_prefix(path.as_str()) {
            Some(rest) => format!("The file{rest}"),
            None => error.message().to_owned(),
        };
        Self::new(Kind::ParseError, path, Spot::Line(line.unwrap_or(1)), message)
    }

    pub(super) fn at_line(&self, line: usize) -> Located {
        let (code, severity) = self.kind.code_and_severity();
        let message = clip(&self.message, 1_000).to_owned();
        let problem = Problem { code, severity, relative_path: self.path.clone(), line, message };
        Located { problem, other_files: None, undefined: self.undefined.clone(), typo: self.typo.clone() }
    }
}
