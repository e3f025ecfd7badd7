//! Keys, values and annotations. Each rule gives what it found and where that ends.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::{memchr, memchr_iter, memmem};
use regex::Regex;

use super::Parser;
use crate::bruno::format::bru::blocks::Grammar;
use crate::bruno::format::bru::tree::{self, Annotation, Margin, Pair, Written};
use crate::text::ParseError;
use crate::text::javascript;

const QUOTES: &str = "'''";

impl<'a> Parser<'a> {
    pub(super) fn pair(&mut self, at: usize, is_assert: bool) -> Option<Pair<'a>> {
        let start = self.blanks(at);
        let (annotations, key_start) = self.annotations(start);
        let may_be_quoted = !is_assert && self.grammar != Grammar::Environment;
        let (key, key_end) =
            may_be_quoted.then(|| self.quoted_key(key_start)).flatten().unwrap_or_else(|| {
                let end = self.word_end(key_start, if is_assert { b":" } else { b": \t" });
                (javascript::trim(&self.text[key_start..end]).into(), end)
            });
        let colon = Some(self.blanks(key_end)).filter(|&colon| self.has(colon, ":"))?;
        let value_start = self.blanks(colon + 1);
        let (written, end) = self.value(value_start);
        let span = start..self.blanks(end);
        Some(Pair { span, annotations, key_span: key_start..key_end, key, value_start, written })
    }

    fn quoted_key(&self, start: usize) -> Option<(Cow<'a, str>, usize)> {
        let quote = Some(start + usize::from(self.has(start, "~"))).filter(|&at| self.has(at, "\""))?;
        let mut at = quote + 1;
        while self.byte(at).filter(|&byte| byte != b'\n')? != b'"' {
            at += if self.has(at, "\\\"") { 2 } else { 1 };
        }
        let key = self.text[start..quote].to_owned() + &self.text[quote + 1..at].replace("\\\"", "\"");
        Some((key.into(), at + 1))
    }

    fn value(&mut self, at: usize) -> (Written<'a>, usize) {
        if self.grammar == Grammar::Environment {
            return self.environment_block(at).unwrap_or_else(|| {
                let mut end = self.line_end(at);
                if end < self.text.len() && self.text[at..end].ends_with(QUOTES) {
                    end -= QUOTES.len();
                }
                (Written::Line(&self.text[at..end]), end)
            });
        }
        let found = match self.byte(at) {
            Some(b'[') => self.list(at),
            Some(b'\'') => self.quoted(at, Margin::Request),
            _ => None,
        };
        found.unwrap_or_else(|| match self.rest_of_line(at) {
            // A collection file takes three to five quotes for both ends of an empty value.
            (Written::Line("'''" | "''''" | "'''''"), end) if self.grammar == Grammar::Collection => {
                (Written::Line(""), end)
            }
            line => line,
        })
    }

    fn list(&self, bracket: usize) -> Option<(Written<'a>, usize)> {
        let mut items = Vec::new();
        let mut line = self.newlines(self.newline(bracket + 1)?);
        let mut at = line;
        loop {
            let start = self.blanks(line);
            let rest = &self.text[start..];
            let item = &rest[..rest.len() - rest.trim_start_matches(is_list_character).len()];
            if start == line || item.is_empty() {
                break;
            }
            items.push(item);
            at = self.blanks(start + item.len());
            line = self.newlines(self.newline(at)?);
        }
        let close = self.blanks(self.newlines(self.newline(self.blanks(at))?));
        self.has(close, "]").then(|| (Written::List(items), close + 1))
    }

    pub(super) fn quoted(&mut self, at: usize, margin: Margin) -> Option<(Written<'a>, usize)> {
        let (content, after) = self.between_quotes(at)?;
        let mut end = after;
        if self.grammar != Grammar::Collection {
            end = self.blanks(after);
            if self.has(end, "@contentType(") {
                end = self.next_parenthesis(end).map_or(end, |close| close + 1);
            }
        }
        Some((Written::Quoted { content, suffix: &self.text[after..end], margin }, end))
    }

    fn between_quotes(&self, at: usize) -> Option<(&'a str, usize)> {
        let rest = self.text[at..].strip_prefix(QUOTES)?;
        let length = memmem::find(rest.as_bytes(), QUOTES.as_bytes())?;
        Some((&rest[..length], at + length + 2 * QUOTES.len()))
    }

    /// In an environment both sets of quotes need a line break on their inner side.
    fn environment_block(&self, at: usize) -> Option<(Written<'a>, usize)> {
        let start = self.has(at, QUOTES).then(|| self.newline(at + QUOTES.len()))??;
        let mut feeds = memchr_iter(b'\n', &self.text.as_bytes()[start..]).map(|offset| start + offset);
        let feed = feeds.find(|&feed| self.has(self.blanks(feed + 1), QUOTES))?;
        let content = &self.text[start..self.before_return(start, feed)];
        let written = Written::Quoted { content, suffix: "", margin: Margin::Environment };
        Some((written, self.blanks(feed + 1) + QUOTES.len()))
    }

    /// The annotation lines from `at` on, and where the first thing after them starts.
    pub(super) fn annotations(&mut self, mut at: usize) -> (Vec<Annotation<'a>>, usize) {
        let mut annotations = Vec::new();
        while self.has(at, "@") && !self.grammar.is_in_example() && at >= self.name_end {
            let name_end = self.skip(at, |byte| !b"() \t\r\n:".contains(&byte));
            let Some((annotation, next_line)) = self.annotation(at, name_end) else {
                self.name_end = name_end;
                break;
            };
            annotations.push(annotation);
            at = self.blanks(next_line);
        }
        (annotations, at)
    }

    fn annotation(&mut self, start: usize, mut end: usize) -> Option<(Annotation<'a>, usize)> {
        let name = Some(&self.text[start + 1..end]).filter(|name| !name.is_empty())?;
        let mut argument = None;
        if self.has(end, "(") {
            let (text, close) = self.argument(end + 1)?;
            if !self.has(close, ")") || self.dead_parenthesis == Some(close) {
                return None;
            }
            if self.newline(self.blanks(close + 1)).is_none() {
                self.dead_parenthesis = self.dead_parenthesis.max(Some(close));
            }
            (argument, end) = (Some(text), close + 1);
        }
        let next_line = self.newline(self.blanks(end))?;
        Some((Annotation { span: start..end, name, argument }, next_line))
    }

    fn argument(&mut self, at: usize) -> Option<(Cow<'a, str>, usize)> {
        if let Some((content, end)) = self.between_quotes(at) {
            return Some((tree::annotation_block(content).into(), end));
        }
        if let Some(rest) = self.text[at..].strip_prefix('\'')
            && let Some(length) = memchr(b'\'', rest.as_bytes())
        {
            return Some((rest[..length].into(), at + length + 2));
        }
        self.double_quoted(at, true).or_else(|| {
            let close = self.next_parenthesis(at)?;
            Some((self.text[at..close].into(), close))
        })
    }

    fn double_quoted(&self, quote: usize, spans_lines: bool) -> Option<(Cow<'a, str>, usize)> {
        let mut at = self.has(quote, "\"").then_some(quote + 1)?;
        while self.byte(at).filter(|&byte| spans_lines || byte != b'\n')? != b'"' {
            at += if self.has(at, "\\") { 2 } else { 1 };
        }
        Some((tree::unescape(&self.text[quote + 1..at]).into(), at + 1))
    }

    fn next_parenthesis(&mut self, at: usize) -> Option<usize> {
        if !self.parenthesis.contains(&at) {
            let rest = &self.text.as_bytes()[at..];
            self.parenthesis = at..at + memchr(b')', rest).unwrap_or(rest.len());
        }
        Some(self.parenthesis.end).filter(|&close| close < self.text.len())
    }

    /// The names of secrets or of environments between brackets, and where the closing one is.
    pub(super) fn names(
        &mut self,
        open: usize,
        of_environments: bool,
        pairs: &mut Vec<Pair<'a>>,
    ) -> Result<usize, ParseError> {
        let mut at = open;
        for count in 0.. {
            let start = self.gap(at);
            let (annotations, key_start) =
                if of_environments { (Vec::new(), start) } else { self.annotations(start) };
            let quoted = of_environments.then(|| self.double_quoted(key_start, false)).flatten();
            let (key, end) = quoted.unwrap_or_else(|| {
                let end = self.word_end(key_start, if of_environments { b"[]," } else { b"[], \t" });
                (javascript::trim(&self.text[key_start..end]).into(), end)
            });
            if !key.is_empty() {
                let (span, key_span) = (start..end, key_start..end);
                pairs.push(Pair {
                    span,
                    annotations,
                    key_span,
                    key,
                    value_start: end,
                    written: Written::Line(""),
                });
            }
            // Only the first name may have space before its comma.
            at = if count == 0 { self.gap(end) } else { end };
            if !self.has(at, ",") {
                break;
            }
            at += 1;
        }
        let close = self.gap(at);
        if self.has(close, "]") { Ok(close) } else { Err(self.bad_names(close)) }
    }
}

/// The letters that Bruno's parser knows: those that fit in one UTF-16 unit, less the newest.
const LETTERS: &str = r"(?x)[\p{L}--[\U00010000-\U0010ffff
    \u0560 \u0588 \u05ef \u0860-\u086a \u0870-\u0887 \u0889-\u088f \u08b5 \u08be-\u08c9 \u09fc
    \u0c5c-\u0c5d \u0cdc-\u0cdd \u0d04 \u0e86 \u0e89 \u0e8c \u0e8e-\u0e93 \u0e98 \u0ea0 \u0ea8-\u0ea9
    \u0eac \u170d \u171f \u1878 \u1b4c \u1c89-\u1c8a \u1c90-\u1cba \u1cbd-\u1cbf \u1cf2-\u1cf3 \u1cfa
    \u2c2f \u2c5f \u312e-\u312f \u31bb-\u31bf \u4db6-\u4dbf \u9fd6-\u9fff \ua7af \ua7b8-\ua7dc
    \ua7f1-\ua7f6 \ua8fe \uab66-\uab69
]]";

/// Whether a tag or an omitted header can hold it.
pub(in crate::bruno::format::bru) fn is_list_character(character: char) -> bool {
    static LETTER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(LETTERS).expect("the pattern is a valid literal"));
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    }
    LETTER.is_match(character.encode_utf8(&mut [0; 4]))
}
