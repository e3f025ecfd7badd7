//! The pieces of a parsed file. They borrow its text and know their offsets in it.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Value, json};

use super::blocks::Spec;
use crate::text::javascript;

/// How many characters Bruno cuts from each line of a `'''` value.
pub(super) const VALUE_INDENT: &str = "    ";

/// How much of each line of a text block is not content.
pub(super) const INDENT: &str = "  ";

#[derive(Debug)]
pub(super) struct Block<'a> {
    pub(super) spec: &'static Spec,
    pub(super) name: &'a str,
    /// From its name to its closing bracket.
    pub(super) span: Range<usize>,
    /// Where `content` is.
    pub(super) inside: Range<usize>,
    /// What the brackets hold, without the line break before a closing brace. That of a text block
    /// also lacks its leading line breaks.
    pub(super) content: &'a str,
    /// The names in a `[` list are pairs without a value, and a one-line block is its only pair.
    pub(super) pairs: Vec<Pair<'a>>,
}

#[derive(Debug)]
pub(super) struct Pair<'a> {
    /// From its first annotation, without the indent, to the end of its value.
    pub(super) span: Range<usize>,
    pub(super) annotations: Vec<Annotation<'a>>,
    pub(super) key_span: Range<usize>,
    /// Without quotes, and with its `~` if it has one.
    pub(super) key: Cow<'a, str>,
    pub(super) value_start: usize,
    pub(super) written: Written<'a>,
}

/// A value as the file has it.
#[derive(Debug)]
pub(super) enum Written<'a> {
    Line(&'a str),
    List(Vec<&'a str>),
    /// `'''content'''`, and what follows on the same line.
    Quoted {
        content: &'a str,
        suffix: &'a str,
        margin: Margin,
    },
}

/// Each place that allows `'''` has its own way to take the indent off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Margin {
    Request,
    Environment,
    ExampleDescription,
    ExampleResponse,
}

#[derive(Debug)]
pub(super) struct Annotation<'a> {
    pub(super) span: Range<usize>,
    pub(super) name: &'a str,
    pub(super) argument: Option<Cow<'a, str>>,
}

impl<'a> Block<'a> {
    pub(super) fn first(&self, key: &str) -> Option<&Pair<'a>> {
        self.pairs.iter().find(|pair| pair.key == key)
    }

    pub(super) fn last(&self, key: &str) -> Option<&Pair<'a>> {
        self.pairs.iter().rfind(|pair| pair.key == key)
    }

    /// What a text block reads as.
    pub(super) fn text(&self) -> String {
        outdent(self.content, INDENT)
    }
}

impl Pair<'_> {
    /// A text, or a list of texts.
    pub(super) fn value(&self) -> Value {
        match &self.written {
            Written::List(items) => items.as_slice().into(),
            _ => self.text().into(),
        }
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        let (content, suffix, margin) = match &self.written {
            Written::Line(line) => return javascript::trim(line).into(),
            Written::List(items) => return items.join(",").into(),
            Written::Quoted { content, suffix, margin } => (*content, *suffix, *margin),
        };
        let cut = |line| javascript::skip(line, VALUE_INDENT.len());
        let text = match margin {
            Margin::Request => content.split('\n').map(cut).collect::<Vec<_>>().join("\n"),
            Margin::Environment => {
                javascript::lines(content).map(|(line, _)| cut(line)).collect::<Vec<_>>().join("\n")
            }
            Margin::ExampleDescription => outdent(content, INDENT),
            Margin::ExampleResponse => return response_content(content, suffix).into(),
        };
        javascript::trim(&format!("{text} {}", suffix.trim_start())).to_owned().into()
    }
}

impl Annotation<'_> {
    pub(super) fn model(&self) -> Value {
        match self.argument.as_deref() {
            None | Some("") => json!({"name": self.name}),
            Some(argument) => json!({"name": self.name, "value": argument}),
        }
    }
}

/// Takes `indent` off the lines that have it, and ends them with LF.
pub(super) fn outdent(text: &str, indent: &str) -> String {
    let lines = javascript::lines(text).map(|(line, _)| line.strip_prefix(indent).unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// The length of the shortest indent among the lines that are not blank.
pub(super) fn common_indent<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let filled = lines.filter(|line| !javascript::trim(line).is_empty());
    filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or_default()
}

/// The body of an example's response. Anything after the closing quotes makes them part of it.
fn response_content(content: &str, suffix: &str) -> String {
    let whole = if suffix.is_empty() { content.to_owned() } else { format!("{content}'''{suffix}") };
    let text = whole.strip_suffix(INDENT).unwrap_or(&whole);
    let text = text.strip_prefix('\n').unwrap_or(text);
    outdent(text.strip_suffix('\n').unwrap_or(text), VALUE_INDENT)
}

/// What stands between `"` in an annotation or a list of environments.
pub(super) fn unescape(quoted: &str) -> String {
    let mut text = String::with_capacity(quoted.len());
    let mut rest = quoted.chars().peekable();
    while let Some(character) = rest.next() {
        let escaped = rest.next_if(|next| character == '\\' && "rnt\"\\".contains(*next));
        text.push(match escaped {
            Some('r') => '\r',
            Some('n') => '\n',
            Some('t') => '\t',
            Some(itself) => itself,
            None => character,
        });
    }
    text
}

/// What stands between `'''` in an annotation.
pub(super) fn annotation_block(content: &str) -> String {
    let Some(ending) = ["\r\n", "\r", "\n"].into_iter().find(|ending| content.contains(ending)) else {
        return content.to_owned();
    };
    let is_blank = |line: &str| javascript::trim(line).is_empty();
    let mut lines: Vec<&str> = javascript::lines(content).map(|(line, _)| line).collect();
    lines.pop_if(|line| is_blank(line));
    let lines = lines.strip_prefix(&[""]).unwrap_or(&lines);
    let indent = common_indent(lines.iter().copied());
    lines
        .iter()
        .map(|line| if is_blank(line) { "" } else { &line[indent..] })
        .collect::<Vec<_>>()
        .join(ending)
}
