//! A JSON text and a typed view of it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use serde_json::{Map, Number, Value};

use super::scan::{self, Span};
use crate::text::ParseError;

/// A text that is known to be JSON, with the place of each value.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    text: String,
    spans: Vec<Span>,
    /// Only an outline has these: for each span that is a record, those inside it, once they are asked for.
    insides: Vec<OnceLock<Vec<Span>>>,
}

impl Tree {
    /// Checks `text`, which may start with a BOM.
    pub(crate) fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        let text = text.into();
        Ok(Self { spans: scan::scan(&text)?, text, insides: Vec::new() })
    }

    /// The same for a large file that is mostly records: objects in a list that is a member of the root.
    /// Its nodes behave alike, but the places inside a record are found only when they are needed, and
    /// the records that are spelled as in `earlier` are not checked again.
    pub(crate) fn outline(text: String, earlier: Option<&Self>) -> Result<Self, ParseError> {
        let lists = earlier.into_iter().flat_map(|tree| tree.root().members());
        let records = lists.flat_map(|(_, list)| list.items()).filter(|item| item.is_object());
        let spans = scan::outline(&text, &records.map(Node::raw).collect::<Vec<_>>())?;
        Ok(Self { insides: vec![OnceLock::new(); spans.len()], spans, text })
    }

    /// A tree of the same sort for a changed text.
    pub(super) fn successor(&self, text: String) -> Result<Self, ParseError> {
        if self.is_outline() { Self::outline(text, Some(self)) } else { Self::parse(text) }
    }

    /// The objects of the list that the root has under `key`.
    pub(crate) fn records(self: &Arc<Self>, key: &str) -> impl Iterator<Item = Record> {
        let objects = self.root().get(key).into_iter().flat_map(Node::items).filter(|item| item.is_object());
        objects.map(|object| Record { tree: self.clone(), index: object.index })
    }

    /// The text, without a copy.
    pub(crate) fn bytes(self: &Arc<Self>) -> Bytes {
        struct Text(Arc<Tree>);
        impl AsRef<[u8]> for Text {
            fn as_ref(&self) -> &[u8] {
                self.0.text.as_bytes()
            }
        }
        Bytes::from_owner(Text(self.clone()))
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

    fn is_outline(&self) -> bool {
        !self.insides.is_empty()
    }

    fn node(&self, index: u32) -> Node<'_> {
        Node { tree: self, spans: &self.spans, index, record: None }
    }
}

/// One of [`Tree::records`], which keeps its tree alive.
#[derive(Clone)]
pub(crate) struct Record {
    tree: Arc<Tree>,
    index: u32,
}

impl Record {
    pub(crate) fn node(&self) -> Node<'_> {
        self.tree.node(self.index)
    }
}

/// One value in a [`Tree`]. Asking it for what it is not gives nothing, never an error.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    /// Those of the tree, or those inside one record of an outline.
    spans: &'a [Span],
    index: u32,
    /// The index of that record in the tree.
    record: Option<u32>,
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

    /// Lets `read` look inside a record of an outline, and keeps nothing of that. It is for going through many.
    pub(crate) fn peek<T>(self, read: impl FnOnce(Node<'_>) -> T) -> T {
        if !self.lacks_inside() {
            return read(self);
        }
        let spans = scan::part(&self.tree.text, self.range());
        read(Node { tree: self.tree, spans: &spans, index: 0, record: Some(self.index) })
    }

    /// See [`super::read`].
    pub(crate) fn to_value(self) -> Value {
        match self.first_byte() {
            b'{' => {
                let mut members = Map::with_capacity(self.children(true).count() / 2);
                for (key, value) in self.members() {
                    members.insert(key.into_owned(), value.to_value());
                }
                Value::Object(members)
            }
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
        match (self.index, self.record) {
            (0, None) => None,
            (0, Some(record)) => self.tree.node(record).parent(),
            _ => Some(Self { index: self.span().parent, ..self }),
        }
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
        let container = if wanted { self.with_inside() } else { self };
        let mut index = container.index + 1;
        let end = if wanted { container.span().next } else { index };
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Self { index, ..container })?;
            index = child.span().next;
            Some(child)
        })
    }

    /// The same value, among spans that include those inside it.
    fn with_inside(self) -> Self {
        if !self.lacks_inside() {
            return self;
        }
        let inside = &self.tree.insides[self.index as usize];
        let spans = inside.get_or_init(|| scan::part(&self.tree.text, self.range()));
        Self { spans, index: 0, record: Some(self.index), ..self }
    }

    fn lacks_inside(self) -> bool {
        self.tree.is_outline()
            && self.record.is_none()
            && self.span().next == self.index + 1
            && self.is_object()
    }

    fn first_byte(self) -> u8 {
        self.tree.text.as_bytes()[self.span().start as usize]
    }

    fn span(self) -> Span {
        self.spans[self.index as usize]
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
