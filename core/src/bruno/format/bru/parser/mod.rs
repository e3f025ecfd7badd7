//! From text to blocks.
//!
//! Bruno's grammars are parsing expression grammars: the first alternative that matches is final,
//! and a repetition gives nothing back. This parser makes the same choices in the same order, so
//! that it accepts exactly the same files, and it takes time in proportion to their length.

mod faults;
mod pairs;

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::auth;
use super::blocks::{EXTERNAL_SECRETS, Grammar, Role, RowKind, Spec};
use super::tree::{Block, Margin, Pair, Written};
use crate::text::ParseError;
use crate::text::encoding::BOM;
pub(super) use pairs::is_list_character;

pub(super) fn parse(grammar: Grammar, text: &str) -> Result<Vec<Block<'_>>, ParseError> {
    let mut parser = Parser { text, grammar, parenthesis: 0..0, dead_parenthesis: None, name_end: 0 };
    let mut blocks = Vec::with_capacity(8);
    let mut at = if text.starts_with(BOM) && !grammar.is_in_example() { BOM.len_utf8() } else { 0 };
    loop {
        at = parser.skip(at, |byte| byte <= b' ');
        if at == text.len() {
            return Ok(blocks);
        }
        let (spec, name_end) =
            parser.block_name(at).ok_or_else(|| parser.unknown_block(at, blocks.last()))?;
        let block = parser.block(spec, at..name_end)?;
        parser.check_lists(&block)?;
        at = block.span.end;
        blocks.push(block);
    }
}

struct Parser<'a> {
    text: &'a str,
    grammar: Grammar,
    /// A stretch that has no `)` and ends at one or at the end of the text. With
    /// `dead_parenthesis` it keeps many unclosed annotations from each searching the whole file.
    parenthesis: Range<usize>,
    /// A `)` that is known not to end its line.
    dead_parenthesis: Option<usize>,
    /// The end of the last name that made no annotation. An `@` inside it starts none either.
    name_end: usize,
}

impl<'a> Parser<'a> {
    fn block_name(&self, at: usize) -> Option<(&'static Spec, usize)> {
        if matches!(self.grammar, Grammar::Request | Grammar::Collection) {
            let end = self.skip(at, |byte| byte > b' ' && byte != b'{');
            return Some((self.grammar.spec(&self.text[at..end])?, end));
        }
        let known = self.grammar.specs().filter(|spec| self.has(at, spec.name));
        let spec = known.max_by_key(|spec| spec.name.len())?;
        let end = at + spec.name.len();
        if spec.name == EXTERNAL_SECRETS {
            return Some((spec, self.word_end(end, b" \t{"))).filter(|(_, provider_end)| *provider_end > end);
        }
        Some((spec, end))
    }

    fn block(&mut self, spec: &'static Spec, name: Range<usize>) -> Result<Block<'a>, ParseError> {
        let mut at = name.end;
        let is_line = spec.role == Role::Line || (spec.role == Role::Extends && self.has(at, ":"));
        if self.grammar.is_in_example() {
            at = self.expect(self.blanks(at), ":", &name)?;
        } else if is_line {
            at = self.expect(at, ":", &name)?;
        }
        at = self.blanks(at);
        let mut pairs = Vec::new();
        let (inside, end) = match spec.role {
            _ if is_line => {
                let pair = self.line(spec, name.clone(), at);
                let end = pair.span.end;
                pairs.push(pair);
                (at..end, end)
            }
            Role::Extends | Role::Rows(RowKind::Secret) => {
                let open = self.expect(at, "[", &name)?;
                let close = self.names(open, spec.role == Role::Extends, &mut pairs)?;
                (open..close, close + 1)
            }
            Role::Text | Role::Example => {
                let open = self.newlines(self.expect(at, "{", &name)?);
                self.text_end(open).ok_or_else(|| self.unclosed_text(name.clone(), open))?
            }
            _ => self.dictionary(spec, &name, self.expect(at, "{", &name)?, &mut pairs)?,
        };
        let content = &self.text[inside.clone()];
        Ok(Block { spec, name: &self.text[name.clone()], span: name.start..end, inside, content, pairs })
    }

    fn line(&mut self, spec: &Spec, name: Range<usize>, at: usize) -> Pair<'a> {
        let quoted = (spec.name == "description").then(|| self.quoted(at, Margin::ExampleDescription));
        let (written, end) = quoted.flatten().unwrap_or_else(|| self.rest_of_line(at));
        self.bare_pair(name, at, written, end)
    }

    /// The content of a text block that starts at `open`, and the end of its closing brace.
    fn text_end(&self, open: usize) -> Option<(Range<usize>, usize)> {
        let mut breaks = memchr_iter(b'\n', &self.text.as_bytes()[open..]).map(|offset| open + offset);
        let last = breaks.find(|&at| self.has(at + 1, "}"))?;
        Some((open..self.before_return(open, last), last + 2))
    }

    fn dictionary(
        &mut self,
        spec: &Spec,
        name: &Range<usize>,
        mut open: usize,
        pairs: &mut Vec<Pair<'a>>,
    ) -> Result<(Range<usize>, usize), ParseError> {
        let is_assert = spec.role == Role::Rows(RowKind::Assertion);
        if self.grammar == Grammar::Request && !is_assert {
            open = self.blanks(open);
        }
        let mut at = open;
        if spec.role == Role::ResponseBody {
            at = self.response_fields(open, pairs);
        } else {
            let mut next = Some(self.newlines(open));
            while let Some(start) = next.filter(|_| self.closing(at).is_none()) {
                // A first pair cannot start at the closing brace, though a later one can.
                if pairs.is_empty() && start > open && self.has(start, "}") {
                    break;
                }
                let Some(pair) = self.pair(start, is_assert) else { break };
                at = pair.span.end;
                pairs.push(pair);
                next = if self.grammar.is_in_example() { self.newline(at) } else { Some(self.gap(at)) };
            }
        }
        if !pairs.is_empty() && !self.grammar.is_in_example() {
            while self.closing(at).is_none() && self.byte(at).is_some_and(|byte| byte <= b' ') {
                at += 1;
            }
        }
        let end = self.closing(at).ok_or_else(|| self.bad_pair(name.clone(), at, pairs.last()))?;
        Ok((open..at, end))
    }

    /// `type` and `content`, of which only the first can be followed by a line break.
    fn response_fields(&mut self, open: usize, pairs: &mut Vec<Pair<'a>>) -> usize {
        let mut at = self.newlines(open);
        loop {
            let start = self.blanks(at);
            let Some(key) = ["type", "content"].into_iter().find(|key| self.has(start, key)) else {
                return at;
            };
            let colon = self.blanks(start + key.len());
            if !self.has(colon, ":") {
                return at;
            }
            let value = self.blanks(colon + 1);
            let found = match key {
                "type" => Some(self.rest_of_line(value)),
                _ => self.quoted(value, Margin::ExampleResponse),
            };
            let Some((written, end)) = found else { return at };
            pairs.push(self.bare_pair(start..start + key.len(), value, written, end));
            at = if key == "type" { self.newlines(end) } else { end };
        }
    }

    /// The grammar allows a list as any value, but in these places Bruno then fails on it.
    fn check_lists(&self, block: &Block) -> Result<(), ParseError> {
        let is_list = |pair: &&Pair| matches!(pair.written, Written::List(_));
        let list = match block.spec.role {
            Role::Rows(RowKind::Assertion | RowKind::File) => block.pairs.iter().find(is_list),
            Role::Auth(scheme) if *scheme == auth::OAUTH1 => block.first("private_key").filter(is_list),
            _ => None,
        };
        list.map_or(
            Ok(()),
            |pair| Err(self.fault(pair.value_start, "this value must be text and not a list")),
        )
    }

    fn bare_pair(&self, key: Range<usize>, value_start: usize, written: Written<'a>, end: usize) -> Pair<'a> {
        Pair {
            span: key.start..end,
            annotations: Vec::new(),
            key: self.text[key.clone()].into(),
            key_span: key,
            value_start,
            written,
        }
    }

    fn rest_of_line(&self, at: usize) -> (Written<'a>, usize) {
        let end = self.line_end(at);
        (Written::Line(&self.text[at..end]), end)
    }

    fn expect(&self, at: usize, token: &str, name: &Range<usize>) -> Result<usize, ParseError> {
        if self.has(at, token) {
            return Ok(at + token.len());
        }
        let name = crate::text::lines::clip(&self.text[name.clone()], 80);
        Err(self.fault(at, format!("expected `{token}` after `{name}`, on the same line")))
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    fn has(&self, at: usize, token: &str) -> bool {
        self.text.as_bytes().get(at..).is_some_and(|rest| rest.starts_with(token.as_bytes()))
    }

    fn skip(&self, at: usize, wanted: impl Fn(u8) -> bool) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|&&byte| wanted(byte)).count()
    }

    fn blanks(&self, at: usize) -> usize {
        self.skip(at, |byte| byte == b' ' || byte == b'\t')
    }

    /// The end of the line break at `at`.
    fn newline(&self, at: usize) -> Option<usize> {
        let feed = at + usize::from(self.byte(at)? == b'\r');
        (self.byte(feed)? == b'\n').then_some(feed + 1)
    }

    fn newlines(&self, mut at: usize) -> usize {
        while let Some(next) = self.newline(at) {
            at = next;
        }
        at
    }

    /// The end of any mix of blanks and line breaks.
    fn gap(&self, mut at: usize) -> usize {
        loop {
            at = self.blanks(at);
            let Some(next) = self.newline(at) else { return at };
            at = next;
        }
    }

    /// The end of a line break and a brace at `at`.
    fn closing(&self, at: usize) -> Option<usize> {
        self.newline(at).filter(|&next| self.has(next, "}")).map(|brace| brace + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        memchr(b'\n', &self.text.as_bytes()[at..])
            .map_or(self.text.len(), |offset| self.before_return(at, at + offset))
    }

    /// The first of `stops`, or the end of the line.
    fn word_end(&self, at: usize, stops: &[u8]) -> usize {
        let end = self.skip(at, |byte| byte != b'\n' && !stops.contains(&byte));
        if self.has(end, "\n") { self.before_return(at, end) } else { end }
    }

    /// Where the line break that ends in the line feed at `feed` begins, but not before `start`.
    fn before_return(&self, start: usize, feed: usize) -> usize {
        if feed > start && self.has(feed - 1, "\r") { feed - 1 } else { feed }
    }
}
