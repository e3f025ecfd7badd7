//! One argument of a command for a POSIX shell: text that stays text, and shell variables.

use std::fmt;

use crate::text::shell::quote_posix;

#[derive(Debug, Default)]
pub(super) struct Word {
    /// Each variable's name, with the text before it.
    variables: Vec<(String, String)>,
    /// The text after the last variable.
    rest: String,
}

impl Word {
    pub(super) fn text(text: impl Into<String>) -> Self {
        Self { variables: Vec::new(), rest: text.into() }
    }

    pub(super) fn push_text(&mut self, text: &str) {
        self.rest.push_str(text);
    }

    pub(super) fn push_variable(&mut self, name: &str) {
        self.variables.push((std::mem::take(&mut self.rest), name.to_owned()));
    }

    /// This word with `next` joined to its end.
    pub(super) fn and(mut self, next: impl Into<Self>) -> Self {
        let next = next.into();
        for (text, name) in &next.variables {
            self.push_text(text);
            self.push_variable(name);
        }
        self.push_text(&next.rest);
        self
    }

    /// This word with each run of text changed.
    pub(super) fn map_text(self, change: impl Fn(&str) -> String) -> Self {
        let variables = self.variables.into_iter().map(|(text, name)| (change(&text), name)).collect();
        Self { variables, rest: change(&self.rest) }
    }

    /// Its text, with `stand_in` for each variable.
    pub(super) fn with_each_variable(&self, stand_in: &str) -> String {
        let start: String = self.variables.iter().flat_map(|(text, _)| [text, stand_in]).collect();
        start + &self.rest
    }

    /// Its text, unless it has a variable.
    pub(super) fn as_text(&self) -> Option<&str> {
        if self.variables.is_empty() { Some(&self.rest) } else { None }
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|(_, name)| name.as_str())
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

/// The quotes close after each variable, so that no text can extend its name.
impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (text, name) in &self.variables {
            // An interactive shell also expands `!` between double quotes.
            if text.contains(['"', '$', '`', '\\', '!']) {
                write!(formatter, "{}\"${name}\"", quote_posix(text))?;
            } else {
                write!(formatter, "\"{text}${name}\"")?;
            }
        }
        if self.variables.is_empty() || !self.rest.is_empty() {
            formatter.write_str(&quote_posix(&self.rest))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_variables_are_expanded() {
        let around = |before: &str, after: &str| {
            let mut word = Word::text(before);
            word.push_variable("key");
            word.and(after).to_string()
        };
        assert_eq!(around("X-Key: ", ""), r#""X-Key: $key""#);
        assert_eq!(around("", "_2"), r#""$key"_2"#);
        assert_eq!(around("$(it's)", "`x`"), r#"'$(it'\''s)'"$key"'`x`'"#);
        assert_eq!(Word::default().to_string(), "''");
    }
}
