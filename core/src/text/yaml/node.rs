//! A node of a document, as the value that JavaScript would see there.

use std::borrow::Cow;

use serde_json::Value;

use super::scalar::Schema;
use super::{Data, Document};
use crate::text::javascript;

/// A node, with aliases followed. Like `undefined`, it can be missing, so that lookups chain.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    document: &'a Document<'a>,
    index: Option<usize>,
    offset: usize,
    key: &'static str,
}

impl<'a> Node<'a> {
    pub(super) fn root(document: &'a Document<'a>) -> Self {
        let missing = Self { document, index: None, offset: 0, key: "" };
        if document.slots.is_empty() { missing } else { missing.at(0) }
    }

    /// The node at `index` of the same document.
    pub(super) fn at(self, index: usize) -> Self {
        let slot = &self.document.slots[index];
        let target = if let Data::Alias(target) = slot.data { target } else { index };
        Self { index: Some(target), offset: slot.span.start, ..self }
    }

    /// The value under `key`, which is missing unless this is a mapping that has one.
    pub(crate) fn get(self, key: &'static str) -> Self {
        let missing = Self { index: None, key, ..self };
        let Some(map) = self.index.filter(|_| self.is_map()) else { return missing };
        match self.document.pairs(map).find(|&(name, _)| self.at(name).as_str() == Some(key)) {
            Some((name, value)) => Self { key, offset: self.at(name).offset, ..self.at(value) },
            None if self.merges() => {
                self.merged().map(|source| source.get(key)).find(|value| value.exists()).unwrap_or(missing)
            }
            None => missing,
        }
    }

    /// Whether `<<` merges mappings here, as it does only in YAML 1.1.
    pub(crate) fn merges(self) -> bool {
        self.document.schema == Schema::Legacy
    }

    /// The mappings that YAML 1.1 merges into this one.
    fn merged(self) -> impl Iterator<Item = Self> {
        let sources =
            self.entries().filter(|(name, _)| name.as_str() == Some("<<")).map(|(_, source)| source);
        sources.flat_map(|source| source.elements().chain([source]))
    }

    /// The elements, if this is a list.
    pub(crate) fn elements(self) -> impl Iterator<Item = Self> {
        let list = self.index.filter(|_| self.is_list());
        list.into_iter().flat_map(|list| self.document.children(list)).map(move |index| self.at(index))
    }

    /// The keys and values, if this is a mapping.
    pub(crate) fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let pairs = self.index.filter(|_| self.is_map()).into_iter().flat_map(|map| self.document.pairs(map));
        pairs.map(move |(key, value)| (self.at(key), self.at(value)))
    }

    /// Where the node or its key starts. A missing node gives the place of the nearest one around it.
    pub(crate) fn offset(self) -> usize {
        self.offset
    }

    /// The key by which this node, or the list that holds it, was looked up.
    pub(crate) fn key(self) -> &'static str {
        self.key
    }

    /// The node's own text.
    pub(crate) fn spelling(self) -> &'a str {
        let span = self.index.map(|index| self.document.slots[index].span.clone());
        span.and_then(|span| self.document.text.get(span)).unwrap_or_default()
    }

    fn data(self) -> Option<&'a Data<'a>> {
        self.index.map(|index| &self.document.slots[index].data)
    }

    pub(crate) fn exists(self) -> bool {
        self.index.is_some()
    }

    /// Whether it is missing or null.
    pub(crate) fn is_nothing(self) -> bool {
        matches!(self.data(), None | Some(Data::Null))
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.data(), Some(Data::List))
    }

    pub(crate) fn is_map(self) -> bool {
        matches!(self.data(), Some(Data::Map))
    }

    /// Whether it is a list or a mapping.
    pub(crate) fn is_object(self) -> bool {
        self.is_list() || self.is_map()
    }

    pub(crate) fn is_truthy(self) -> bool {
        match self.data() {
            None | Some(Data::Null) => false,
            Some(Data::Bool(value)) => *value,
            Some(Data::Number(number)) => *number != 0.0 && !number.is_nan(),
            Some(Data::Text(text)) => !text.is_empty(),
            Some(_) => true,
        }
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        if let Data::Text(text) = self.data()? { Some(text) } else { None }
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        if let Data::Bool(value) = self.data()? { Some(*value) } else { None }
    }

    pub(crate) fn as_number(self) -> Option<f64> {
        if let Data::Number(number) = self.data()? { Some(*number) } else { None }
    }

    /// JavaScript's `String(value ?? "")`.
    pub(crate) fn to_text(self) -> Cow<'a, str> {
        match self.data() {
            None | Some(Data::Null | Data::Alias(_)) => "".into(),
            Some(Data::Bool(value)) => value.to_string().into(),
            Some(Data::Number(number)) => javascript::spell_number(*number).into(),
            Some(Data::Text(text)) => Cow::Borrowed(text),
            Some(Data::List) => self.elements().map(Self::to_text).collect::<Vec<_>>().join(",").into(),
            Some(Data::Map) => "[object Object]".into(),
        }
    }

    /// The name that it has as a key in JSON.
    pub(super) fn to_name(self) -> Cow<'a, str> {
        if !self.is_object() {
            return self.to_text();
        }
        let entries = self.entries().map(|(key, value)| match value.is_nothing() {
            true => key.to_name(),
            false => format!("{}: {}", key.to_name(), value.to_name()).into(),
        });
        let inside = entries.chain(self.elements().map(Self::to_name)).collect::<Vec<_>>().join(", ");
        let space = if inside.is_empty() { "" } else { " " };
        let (open, close) = if self.is_map() { ('{', '}') } else { ('[', ']') };
        format!("{open}{space}{inside}{space}{close}").into()
    }

    /// The value as JavaScript would print it as JSON.
    pub(crate) fn to_json(self) -> Value {
        self.to_value(false)
    }

    /// The same, where a whole number may keep all its digits, which JavaScript would round.
    pub(super) fn to_value(self, is_exact: bool) -> Value {
        match self.data() {
            None | Some(Data::Null | Data::Alias(_)) => Value::Null,
            Some(Data::Bool(value)) => (*value).into(),
            Some(Data::Number(number)) if is_exact => match self.spelling().parse::<serde_json::Number>() {
                Ok(whole) if !whole.is_f64() => whole.into(),
                _ => javascript::number_to_json(*number),
            },
            Some(Data::Number(number)) => javascript::number_to_json(*number),
            Some(Data::Text(text)) => text.as_ref().into(),
            Some(Data::List) => self.elements().map(|element| element.to_value(is_exact)).collect(),
            Some(Data::Map) => {
                self.entries().map(|(key, value)| (key.to_name(), value.to_value(is_exact))).collect()
            }
        }
    }
}
