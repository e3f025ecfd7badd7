//! Spelling keys, values and annotations so that they read back as given, or saying why not.

use serde_json::Value;

use super::Outcome;
use crate::bruno::format::bru::blocks::{Grammar, RowKind};
use crate::bruno::format::bru::parser::is_list_character;
use crate::bruno::format::bru::tree::{self, INDENT, Pair, VALUE_INDENT};
use crate::text::Unrepresentable;
use crate::text::javascript;

pub(super) const USE_YAML: &str = "Spell it differently, or use a YAML collection, which can hold it.";

/// How the lines of one block are laid out.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub(super) grammar: Grammar,
    pub(super) ending: &'static str,
    pub(super) indent: &'a str,
}

impl Style<'_> {
    /// A line break, the indent and `text`.
    pub(super) fn new_line(&self, text: &str) -> String {
        let indent = if self.indent.is_empty() && text.starts_with('}') { INDENT } else { self.indent };
        [self.ending, indent, text].concat()
    }

    /// A value, on one line if it can be.
    pub(super) fn value(&self, field: &str, text: &str) -> Outcome<String> {
        let is_misleading =
            if self.grammar == Grammar::Environment { text.ends_with("'''") } else { text == "[" };
        if text.contains('\n') || is_misleading {
            return self.quoted(field, text);
        }
        if text.starts_with("'''") && self.grammar != Grammar::Environment {
            return refuse(field, "in .bru a value that starts with ''' opens a multi-line value");
        }
        self.one_line(field, text)
    }

    pub(super) fn one_line(&self, field: &str, text: &str) -> Outcome<String> {
        if text.contains('\n') {
            return Err(Unrepresentable::new(field, "it cannot hold a line break", "Put it on one line."));
        }
        if self.grammar.is_in_example() {
            without_return(field, text)?;
        }
        trimmed(field, text).map(str::to_owned)
    }

    /// A value between `'''`.
    pub(super) fn quoted(&self, field: &str, text: &str) -> Outcome<String> {
        trimmed(field, text)?;
        let is_environment = self.grammar == Grammar::Environment;
        if is_environment || self.grammar.is_in_example() {
            without_return(field, text)?;
        }
        if !is_environment {
            without_quotes(field, text)?;
        } else if text.split('\n').any(|line| line.trim_start_matches([' ', '\t']).starts_with("'''")) {
            return refuse(field, "in a .bru environment a line that starts with ''' ends the value");
        }
        // Elsewhere Bruno takes a CR between the lines for part of the value.
        let between = if is_environment { self.ending } else { "\n" };
        Ok(self.between_quotes(text, VALUE_INDENT, between))
    }

    pub(super) fn between_quotes(&self, text: &str, margin: &str, between: &str) -> String {
        let lines = text.replace('\n', &format!("{between}{margin}"));
        format!("'''{}{margin}{lines}{}", self.ending, self.new_line("'''"))
    }

    /// A list of tags or header names, each indented by `item_indent` if the file has one.
    pub(super) fn list(&self, field: &str, items: &[String], item_indent: Option<&str>) -> Outcome<String> {
        let deeper = format!("{}{}", self.indent, if self.indent.is_empty() { INDENT } else { self.indent });
        let item_style = Style { indent: item_indent.unwrap_or(&deeper), ..*self };
        let mut text = "[".to_owned();
        for (index, item) in items.iter().enumerate() {
            if item.is_empty() || !item.chars().all(is_list_character) {
                return refuse(
                    &format!("{field}[{index}]"),
                    "in .bru it can hold only letters, digits, _ and -",
                );
            }
            text += &item_style.new_line(item);
        }
        Ok(text + &self.new_line("]"))
    }

    /// A row's name with its marks, in quotes where it needs them and the block allows them.
    pub(super) fn key(&self, field: &str, kind: RowKind, name: &str, is_enabled: bool) -> Outcome<String> {
        if name.contains(['\n', '\r']) {
            return Err(Unrepresentable::new(
                field,
                "a name cannot hold a line break",
                "Put it on one line.",
            ));
        }
        if is_enabled && name.starts_with('~') {
            return refuse(field, "in .bru a name that starts with ~ means that its row is turned off");
        }
        if is_enabled && name == "__proto__" {
            return refuse(field, "Bruno drops a .bru row of this name");
        }
        let mark = if is_enabled { "" } else { "~" };
        let is_like_annotation =
            is_enabled && name.starts_with('@') && (name.contains('(') || kind == RowKind::Secret);
        let needs_quotes = is_like_annotation || javascript::trim(name) != name;
        let (forbidden, reason): (&[char], _) = match kind {
            RowKind::Assertion => (&[':'], "a .bru assertion's expression cannot hold a colon"),
            RowKind::Secret => (
                &[' ', '\t', ':', ',', '[', ']'],
                "a secret's name in .bru cannot hold a space, :, a comma or a bracket",
            ),
            RowKind::EnvironmentVariable | RowKind::ExternalSecret => {
                (&[' ', '\t', ':'], "a name in a .bru environment cannot hold a space or a colon")
            }
            _ if !needs_quotes && !name.contains([' ', '\t', ':', '"', '{', '}']) => {
                return Ok(format!("{mark}{name}"));
            }
            _ if name.ends_with('\\') => {
                return refuse(field, "in .bru a name that needs quotes cannot end with \\");
            }
            _ => return Ok(format!("{mark}\"{}\"", name.replace('"', "\\\""))),
        };
        if name.contains(forbidden) {
            return refuse(field, reason);
        }
        if is_like_annotation {
            return refuse(field, "in .bru a name that starts with @ would be read as an annotation here");
        }
        Ok(format!("{mark}{}", trimmed(field, name)?))
    }

    pub(super) fn annotation(&self, field: &str, annotation: &Value) -> Outcome<String> {
        let name = javascript::string(&annotation["name"]);
        if name.is_empty() || name.contains(['(', ')', ' ', '\t', '\r', '\n', ':']) {
            let reason = "an annotation needs a name without spaces, colons or parentheses";
            return Err(Unrepresentable::new(format!("{field}.name"), reason, "Rename it."));
        }
        let text = javascript::string(&annotation["value"]);
        if text.is_empty() {
            return Ok(format!("@{name}"));
        }
        if !text.contains(['\'', '\r', '\n']) {
            return Ok(format!("@{name}('{text}')"));
        }
        let block = self.between_quotes(&text, &format!("{}{INDENT}", self.indent), self.ending);
        let content = &block[3..block.len() - 3];
        if text.contains('\n') && !content.contains("'''") && tree::annotation_block(content) == text {
            return Ok(format!("@{name}({block})"));
        }
        Ok(format!("@{name}({})", double_quoted(&text)))
    }
}

/// The text of `pair` from `start` on, with another value.
pub(super) fn with_value(text: &str, start: usize, pair: &Pair, value: &str) -> String {
    let before = &text[start..pair.value_start];
    let space = if before.ends_with(':') && pair.value_start == pair.span.end && !value.is_empty() {
        " "
    } else {
        ""
    };
    format!("{before}{space}{value}")
}

pub(super) fn double_quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\r', "\\r").replace('\n', "\\n");
    format!("\"{escaped}\"")
}

pub(super) fn trimmed<'t>(field: &str, text: &'t str) -> Outcome<&'t str> {
    if javascript::trim(text) == text {
        return Ok(text);
    }
    let reason = "Bruno drops the spaces and line breaks at its start and end when it reads .bru";
    Err(Unrepresentable::new(field, reason, "Trim it, or use a YAML collection, which keeps them."))
}

pub(super) fn without_return(field: &str, text: &str) -> Outcome {
    if !text.contains('\r') {
        return Ok(());
    }
    let reason = "Bruno reads a carriage return here as a plain line break in .bru";
    Err(Unrepresentable::new(
        field,
        reason,
        "End its lines with \\n alone. The file keeps its own line endings.",
    ))
}

pub(super) fn without_quotes(field: &str, text: &str) -> Outcome {
    if text.contains("'''") {
        refuse(field, "in .bru ''' ends a multi-line value, and has no escape")
    } else {
        Ok(())
    }
}

pub(super) fn refuse<T>(field: &str, reason: &str) -> Outcome<T> {
    Err(Unrepresentable::new(field, reason, USE_YAML))
}
