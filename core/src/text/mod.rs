//! Reading and changing text without disturbing the rest of it.

pub(crate) mod diff;
pub(crate) mod encoding;
pub(crate) mod javascript;
pub(crate) mod json;
pub(crate) mod lines;
pub(crate) mod listing;
pub(crate) mod marks;
pub(crate) mod shell;
pub(crate) mod suggest;
pub(crate) mod time;
pub(crate) mod toml;
pub(crate) mod yaml;

use std::fmt;

use crate::{Code, Error};

/// Text that is not in the format it should be in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ParseError {
    /// What was expected or found, without a final full stop.
    pub(crate) reason: String,
    /// Counted from 1.
    pub(crate) line: usize,
    /// Counted from 1, in characters.
    pub(crate) column: usize,
    /// A bounded piece of that line and, below it, a caret.
    excerpt: Option<String>,
}

impl ParseError {
    /// A fault at byte `offset` of `text`.
    pub(crate) fn at(text: &str, offset: usize, reason: impl Into<String>) -> Self {
        const CONTEXT: usize = 40;
        let offset = text.floor_char_boundary(offset);
        let start = lines::start_of_line(text, offset);
        let before = text[start..offset].trim_start_matches(encoding::BOM);
        let column = before.chars().count();
        let lead: String = before.chars().skip(column.saturating_sub(CONTEXT)).collect();
        let rest = text[offset..].chars().take_while(|c| !matches!(c, '\r' | '\n')).take(CONTEXT);
        let shown: String = lead.chars().chain(rest).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let caret = " ".repeat(column.min(CONTEXT));
        Self {
            reason: reason.into(),
            line: lines::line_at(text, offset),
            column: column + 1,
            excerpt: (!shown.trim().is_empty()).then(|| format!("{shown}\n{caret}^")),
        }
    }

    /// The error that a caller gets when `file` has this fault.
    pub(crate) fn in_file(&self, file: impl fmt::Display) -> Error {
        Error::new(
            Code::ParseError,
            format!("{file} cannot be read: {self}"),
            "Nothing was changed. Repair the file in a text editor, or restore it from version control.",
        )
        .with("file", file.to_string())
        .with("line", self.line)
        .with("column", self.column)
    }

    /// The same fault without the quoted line, for files whose lines may hold credentials.
    pub(crate) fn without_excerpt(self) -> Self {
        Self { excerpt: None, ..self }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at line {}, column {}.", self.reason, self.line, self.column)?;
        self.excerpt.iter().try_for_each(|excerpt| write!(formatter, "\n{excerpt}"))
    }
}

/// A value that a file's format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} cannot be stored: {reason}")]
pub(crate) struct Unrepresentable {
    /// Where the value is in the model, such as `request.headers[2].value`.
    pub(crate) field: String,
    /// Why not, without a final full stop.
    pub(crate) reason: String,
    /// A sentence on what would work.
    pub(crate) advice: String,
}

impl Unrepresentable {
    pub(crate) fn new(
        field: impl Into<String>,
        reason: impl Into<String>,
        advice: impl Into<String>,
    ) -> Self {
        Self { field: field.into(), reason: reason.into(), advice: advice.into() }
    }
}

impl From<Unrepresentable> for Error {
    fn from(error: Unrepresentable) -> Self {
        Self::new(Code::UnrepresentableValue, format!("{error}."), error.advice).with("field", error.field)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parse_error_shows_the_line_and_a_caret() {
        let text = "one\r\ntwö three\r\nfour";
        let error = ParseError::at(text, text.find("three").unwrap(), "expected a colon");
        assert_eq!(error.to_string(), "expected a colon at line 2, column 5.\ntwö three\n    ^");
        assert_eq!(error.without_excerpt().to_string(), "expected a colon at line 2, column 5.");
    }

    #[test]
    fn a_long_line_is_quoted_around_the_fault() {
        let text = "x".repeat(10_000);
        assert!(ParseError::at(&text, 5_000, "no").to_string().len() < 200);
        assert_eq!(ParseError::at(&text, usize::MAX, "no").column, 10_001);
    }
}
