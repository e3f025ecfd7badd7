//! A JSON text and a typed view of it.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::{Number, Value};

use super::scan::{Span, scan};
use crate::text::ParseError;

/// A text that is known to be JSON, with the place of each value.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    text: String,
    spans: Vec<Span>,
}

impl Tree {
    /// Checks `text`, which may start with a BOM.
    pub(crate) fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        let text = text.into();
        Ok(Self { spans: scan(&text)?, text })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    pub(super) fn node(&self, index: u32) -> Node<'_> {
        Node { tree: self, index }
    }
}

/// One value in a [`Tree`]. Asking it for what it is not gives nothing, never an error.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    pub(super) index: u32,
}

impl<'a> Node<'a> {
    /// Where the value is in the text.
    pub(crate) fn range(self) -> Range<usize> {
        self.span().start as usize..self.span().end as usize
    }

    /// The value as it is spelled.
    pub(crate) fn raw(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    pub(crate) fn is_object(self) -> bool {
        self.first_byte() == b'{'
    }

    pub(crate) fn is_array(self) -> bool {
        self.first_byte() == b'['
    }

    pub(crate) fn as_str(self) -> Option<Cow<'a, str>> {
        let inner = self.raw().strip_prefix('"')?.strip_suffix('"')?;
        Some(if inner.contains('\\') { unescape(inner).into() } else { inner.into() })
    }

    /// Where rising `offsets` into the text that a string holds lie in the whole file.
    pub(super) fn spelled_offsets(self, offsets: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let inner = &self.raw()[1..self.raw().len() - 1];
        let (mut spelled, mut read) = (0, 0);
        offsets.map(move |offset| {
            while read < offset && spelled < inner.len() {
                let escape = inner.get(spelled..).and_then(first_escape);
                spelled += escape.map_or(1, str::len);
                read += escape.map_or(1, |escape| unescape(escape).len());
            }
            self.range().start + 1 + spelled
        })
    }

    /// The nearest finite float.
    pub(crate) fn as_f64(self) -> Option<f64> {
        self.raw().parse().ok().map(|number: f64| number.clamp(f64::MIN, f64::MAX))
    }

    /// The elements of an array.
    pub(crate) fn items(self) -> impl Iterator<Item = Node<'a>> {
        self.children(self.is_array())
    }

    /// The keys and values of an object, repeated keys included.
    pub(crate) fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let mut children = self.children(self.is_object());
        std::iter::from_fn(move || Some((children.next()?.as_str()?, children.next()?)))
    }

    /// The value of the last member with this key.
    pub(crate) fn get(self, key: &str) -> Option<Node<'a>> {
        self.members().filter(|(name, _)| name == key).last().map(|(_, value)| value)
    }

    /// See [`super::read`].
    pub(crate) fn to_value(self) -> Value {
        match self.first_byte() {
            b'{' => self.members().map(|(key, value)| (key, value.to_value())).collect(),
            b'[' => self.items().map(Self::to_value).collect(),
            b'"' => self.as_str().into(),
            b't' => true.into(),
            b'f' => false.into(),
            b'n' => Value::Null,
            _ => self.raw().parse::<Number>().map_or_else(|_| self.as_f64().into(), Value::Number),
        }
    }

    /// Whether this reads as `value`. The order of keys and the spelling of numbers do not count.
    pub(crate) fn equals(self, value: &Value) -> bool {
        same(&self.to_value(), value)
    }

    pub(super) fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.tree.node(self.span().parent))
    }

    /// Where each element, or each key together with its value, is in the text.
    pub(super) fn entries(self) -> impl Iterator<Item = Range<usize>> {
        let mut children = self.children(true);
        std::iter::from_fn(move || {
            let first = children.next()?;
            let last = if self.is_object() { children.next()? } else { first };
            Some(first.range().start..last.range().end)
        })
    }

    /// The text between the first key and its value, if this is an object that has one.
    pub(super) fn colon(self) -> Option<&'a str> {
        let mut children = self.children(self.is_object());
        Some(&self.tree.text[children.next()?.range().end..children.next()?.range().start])
    }

    /// The blanks between the opening bracket and the first entry, if there is one.
    pub(super) fn lead(self) -> Option<&'a str> {
        Some(&self.tree.text[self.range().start + 1..self.entries().next()?.start])
    }

    /// The text between the first two entries, if there are two.
    pub(super) fn comma(self) -> Option<&'a str> {
        let mut entries = self.entries();
        Some(&self.tree.text[entries.next()?.end..entries.next()?.start])
    }

    fn children(self, wanted: bool) -> impl Iterator<Item = Node<'a>> {
        let mut index = self.index + 1;
        let end = if wanted { self.span().next } else { index };
        std::iter::from_fn(move || {
            let child = (index < end).then(|| self.tree.node(index))?;
            index = child.span().next;
            Some(child)
        })
    }

    fn first_byte(self) -> u8 {
        self.tree.text.as_bytes()[self.span().start as usize]
    }

    fn span(self) -> Span {
        self.tree.spans[self.index as usize]
    }
}

fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| same(left, right)))
        }
        _ => left == right,
    }
}

/// The scanner has checked every escape in `spelled`.
fn unescape(spelled: &str) -> String {
    let mut text = String::with_capacity(spelled.len());
    let mut rest = spelled;
    while let Some(backslash) = rest.find('\\') {
        text.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        if rest.starts_with("\\u") {
            let units = std::iter::from_fn(|| {
                let (digits, after) = rest.strip_prefix("\\u")?.split_at_checked(4)?;
                rest = after;
                u16::from_str_radix(digits, 16).ok()
            });
            text.extend(char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)));
            continue;
        }
        text.push(match rest.as_bytes()[1] {
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            itself => itself.into(),
        });
        rest = &rest[2..];
    }
    text + rest
}

/// The escape that `spelled` starts with. The two halves of a surrogate pair count as one.
fn first_escape(spelled: &str) -> Option<&str> {
    if !spelled.starts_with("\\u") {
        return spelled.get(..2).filter(|escape| escape.starts_with('\\'));
    }
    match spelled.get(..12) {
        Some(pair) if pair[6..].starts_with("\\u") && unescape(pair).chars().count() == 1 => Some(pair),
        _ => spelled.get(..6),
    }
}
