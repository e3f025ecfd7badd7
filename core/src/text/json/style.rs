//! Spelling new values the way that their file spells the old ones.

use serde_json::Value;

use super::{Node, Tree};
use crate::text::lines;

/// The habits of one file.
pub(super) struct Style<'a> {
    newline: &'static str,
    /// One level of indentation.
    step: &'a str,
    colon: &'static str,
    /// Between entries that share a line.
    pub(super) comma: &'static str,
}

impl<'a> Style<'a> {
    pub(super) fn of(tree: &'a Tree) -> Self {
        let root = tree.root();
        let first_line = root.lead().and_then(line_break);
        let object = root.items().next().unwrap_or(root);
        let is_tight = object.colon().or(root.comma()).is_some_and(|mark| mark.len() == 1);
        Self {
            newline: lines::ending(first_line.unwrap_or(tree.text())),
            step: first_line.map_or("  ", |line| line.trim_start_matches(['\r', '\n'])),
            colon: if is_tight { ":" } else { ": " },
            comma: if is_tight { "," } else { ", " },
        }
    }

    /// The line break and indentation that lead to `node`, or `None` where values share a line.
    pub(super) fn margin_of(&self, node: Node<'_>) -> Option<String> {
        match node.parent() {
            Some(parent) => self.margin_in(parent),
            None => Some(self.newline.to_owned()),
        }
    }

    /// The same for the entries of `container`.
    pub(super) fn margin_in(&self, container: Node<'_>) -> Option<String> {
        match container.lead() {
            Some(lead) => line_break(lead).map(str::to_owned),
            None => self.margin_of(container).map(|margin| margin + self.step),
        }
    }

    /// Spells a value, after its key if it has one, that starts on a line with this `margin`.
    pub(super) fn spell(&self, key: Option<&str>, value: &Value, margin: Option<&str>) -> String {
        let inner = margin.map(|margin| [margin, self.step].concat());
        let inner = inner.as_deref();
        let enclose = |open: char, entries: Vec<String>, close: char| match (margin, inner) {
            (Some(margin), Some(inner)) if !entries.is_empty() => {
                format!("{open}{inner}{}{margin}{close}", entries.join(&format!(",{inner}")))
            }
            _ => format!("{open}{}{close}", entries.join(self.comma)),
        };
        let spelled = match value {
            Value::Array(items) => {
                enclose('[', items.iter().map(|item| self.spell(None, item, inner)).collect(), ']')
            }
            Value::Object(members) => enclose(
                '{',
                members.iter().map(|(key, value)| self.spell(Some(key), value, inner)).collect(),
                '}',
            ),
            scalar => scalar.to_string(),
        };
        match key {
            Some(key) => format!("{}{}{spelled}", Value::from(key), self.colon),
            None => spelled,
        }
    }
}

/// The last line break in `blanks`, and the indentation after it.
fn line_break(blanks: &str) -> Option<&str> {
    let newline = blanks.rfind('\n')?;
    Some(&blanks[newline - usize::from(blanks[..newline].ends_with('\r'))..])
}
