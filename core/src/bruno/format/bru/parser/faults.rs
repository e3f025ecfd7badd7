//! Working out why a file does not parse.

use std::ops::Range;

use super::Parser;
use crate::bruno::format::bru::blocks::{Grammar, Role};
use crate::bruno::format::bru::tree::{Block, Pair, Written};
use crate::text::{ParseError, lines, suggest};

const MERGE_CONFLICT: &str = "the file has the markers of an unresolved merge conflict";

impl Parser<'_> {
    pub(super) fn fault(&self, at: usize, reason: impl Into<String>) -> ParseError {
        if self.text.contains('\r') && !self.text.contains('\n') {
            return ParseError::at(self.text, 0, "the lines must end with LF or CRLF, but end with CR alone");
        }
        let is_marker = ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| self.has(at, marker));
        ParseError::at(self.text, at, if is_marker { MERGE_CONFLICT.into() } else { reason.into() })
    }

    pub(super) fn unknown_block(&self, at: usize, previous: Option<&Block>) -> ParseError {
        let end = self.word_end(at, b" \t{[");
        let name = lines::clip(&self.text[at..end], 80);
        let opens_block = self.has(self.blanks(end), "{")
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || ":-_".contains(character));
        let reason = if self.is_comment(at) {
            "a .bru file cannot have comments".into()
        } else if opens_block {
            let known = self.grammar.specs().map(|spec| spec.name);
            let advice = suggest::nearest(name, known, 1).pop().map(|near| format!(" (is it `{near}`?)"));
            format!("{} has no block called `{name}`{}", self.file_noun(), advice.unwrap_or_default())
        } else if let Some(block) = previous.filter(|block| block.spec.role == Role::Text) {
            let line = lines::line_at(self.text, block.span.end);
            format!(
                "the `}}` that starts line {line} closed `{}` and must be indented if it is content, \
                 so there is text outside any block",
                block.name
            )
        } else {
            "expected the name of a block, but there is text outside any block".into()
        };
        self.fault(at, reason)
    }

    pub(super) fn unclosed_text(&self, name: Range<usize>, open: usize) -> ParseError {
        let block = &self.text[name.clone()];
        let reason = if self.has(open, "}") {
            format!("a text block cannot be empty, so `{block}` must be filled or removed")
        } else {
            format!("no `}}` at the start of a line closes the `{block}` block that opens")
        };
        self.fault(name.start, reason)
    }

    /// A dictionary in which neither a pair nor the closing brace follows `stop`.
    pub(super) fn bad_pair(&mut self, name: Range<usize>, stop: usize, last: Option<&Pair>) -> ParseError {
        let block = lines::clip(&self.text[name.clone()], 80);
        let at = self.gap(stop);
        // The rules are tried again below, from before the point that they had reached.
        self.name_end = 0;
        let is_annotated = !self.annotations(at).0.is_empty();
        let is_pair = !is_annotated && self.pair(at, false).is_some();
        let line = &self.text[at..self.line_end(at)];
        let open_value = last.and_then(|pair| match pair.written {
            Written::Line(value) => Some((pair.value_start, value.trim_end())),
            _ => None,
        });
        let reason = match open_value {
            Some((start, "[")) if self.grammar != Grammar::Environment => {
                let reason = "a list needs one or more indented items, each on its own line and made only \
                              of letters, digits, `_` and `-`, and then `]`";
                return self.fault(start, reason);
            }
            Some((start, _)) if self.has(start, "'''") => {
                return self.fault(start, "nothing closes the `'''` that opens");
            }
            _ if at == self.text.len() => {
                return self.fault(name.start, format!("no `}}` closes the `{block}` block that opens"));
            }
            _ if line.starts_with('}') && lines::start_of_line(self.text, at) < at => {
                "a closing `}` must be at the very start of its own line".into()
            }
            _ if line.starts_with('}') => {
                format!("an empty `{block}` block cannot hold blank lines or spaces")
            }
            _ if is_pair => {
                "this block cannot have spaces after its `{` or a blank line before this pair".into()
            }
            _ if self.is_comment(at) => "a .bru file cannot have comments (`~` turns a row off)".into(),
            _ if is_annotated => "an annotation must be directly above a pair".into(),
            _ if last.is_some_and(|pair| matches!(pair.written, Written::Quoted { .. }))
                && lines::start_of_line(self.text, at) <= stop =>
            {
                "a `'''` inside a multi-line value ends it, so the rest is not a `key: value` pair".into()
            }
            _ if line.trim_end().ends_with('{') && lines::start_of_line(self.text, at) == at => {
                format!("the `{block}` block needs a `}}` before the next block opens")
            }
            _ if line.contains(':') && self.grammar == Grammar::Environment => {
                "the name of a variable cannot hold a space".into()
            }
            _ if line.contains(':') => "a key that holds a space must be in double quotes as a whole".into(),
            _ => "expected `key: value` (a value of several lines goes between `'''`)".to_owned(),
        };
        self.fault(at, reason)
    }

    pub(super) fn bad_names(&self, at: usize) -> ParseError {
        self.fault(at, "expected a comma directly after the name before, or a closing `]`")
    }

    fn is_comment(&self, at: usize) -> bool {
        ["#", "//", "/*"].iter().any(|marker| self.has(at, marker))
    }

    fn file_noun(&self) -> &'static str {
        match self.grammar {
            Grammar::Request => "a request file",
            Grammar::Collection => "a collection or folder file",
            Grammar::Environment => "an environment file",
            Grammar::Example | Grammar::ExampleRequest | Grammar::ExampleResponse => "an example",
        }
    }
}
