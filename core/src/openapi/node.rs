//! A value in a description, which knows its file and so can follow references.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

use super::documents::{Documents, Version};
use crate::text::json;

/// A longer chain of references to references is taken for a cycle.
const LONGEST_CHAIN: usize = 64;

/// A value that may be missing, so that lookups chain. A missing one reads as null.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    documents: &'a Documents,
    file: usize,
    /// The nearest value around it that has an `$id`, or else the whole file.
    resource: &'a Value,
    value: &'a Value,
}

impl<'a> Node<'a> {
    pub(super) fn top(documents: &'a Documents, file: usize, value: &'a Value) -> Self {
        Self { documents, file, resource: value, value }
    }

    pub(super) fn value(self) -> &'a Value {
        self.value
    }

    pub(super) fn file(self) -> usize {
        self.file
    }

    pub(super) fn version(self) -> Version {
        self.documents.version
    }

    pub(super) fn resource(self) -> Self {
        Self { value: self.resource, ..self }
    }

    /// The same for every way that leads to this value.
    pub(super) fn identity(self) -> usize {
        std::ptr::from_ref(self.value).addr()
    }

    pub(super) fn exists(self) -> bool {
        !self.value.is_null()
    }

    pub(super) fn missing(self) -> Self {
        self.inner(&Value::Null)
    }

    fn inner(self, value: &'a Value) -> Self {
        let node = Self { value, ..self };
        let has_id = self.version() == Version::OpenApi31 && node.own("$id").is_string();
        if has_id { Self { resource: value, ..node } } else { node }
    }

    /// A member as it is written here.
    pub(super) fn own(self, key: &str) -> &'a Value {
        match self.value {
            // Most objects are small, and comparing their keys takes less time than hashing one.
            Value::Object(members) if members.len() < 16 => {
                members.iter().find(|(own, _)| *own == key).map_or(&Value::Null, |(_, member)| member)
            }
            other => &other[key],
        }
    }

    /// The same as a node.
    pub(super) fn child(self, key: &str) -> Self {
        self.inner(self.own(key))
    }

    /// A member of this object or else of the one that it refers to.
    pub(super) fn get(self, key: &str) -> Self {
        let own = self.child(key);
        if own.exists() || self.reference().is_none() { own } else { self.resolved().child(key) }
    }

    /// The text of such a member; empty if it is none.
    pub(super) fn text(self, key: &str) -> &'a str {
        self.get(key).value.as_str().unwrap_or_default()
    }

    pub(super) fn is_true(self, key: &str) -> bool {
        *self.get(key).value == true
    }

    /// The members of this object, or of the one that it refers to.
    pub(super) fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        // An object of names can have one that is spelled like the keyword, but not with a text.
        let node = self.resolved();
        node.value
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(key, value)| (key.as_str(), node.inner(value)))
    }

    /// The elements of this list, or of the one that it refers to.
    pub(super) fn elements(self) -> impl Iterator<Item = Self> {
        let node = self.resolved();
        node.value.as_array().into_iter().flatten().map(move |value| node.inner(value))
    }

    pub(super) fn texts(self) -> impl Iterator<Item = &'a str> {
        self.elements().filter_map(|element| element.value.as_str())
    }

    /// The objects and lists directly in it, each with its key or index.
    pub(super) fn containers(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let is_container = |value: &Value| value.is_object() || value.is_array();
        let members = self.value.as_object().into_iter().flatten().filter(move |(_, it)| is_container(it));
        let elements = self.value.as_array().into_iter().flatten().enumerate();
        let elements = elements.filter(move |(_, it)| is_container(it));
        let members = members.map(move |(key, value)| (Cow::from(key), self.inner(value)));
        members.chain(elements.map(move |(index, value)| (index.to_string().into(), self.inner(value))))
    }

    pub(super) fn at_pointer(self, pointer: &str) -> Option<Self> {
        let mut node = self;
        for key in json::steps(pointer) {
            node = node.inner(match node.value {
                Value::Array(elements) => elements.get(key.parse::<usize>().ok()?)?,
                other => other.get(&*key)?,
            });
        }
        Some(node)
    }

    pub(super) fn reference(self) -> Option<&'a str> {
        self.own("$ref").as_str().or(self.own("$dynamicRef").as_str())
    }

    /// Where its reference leads in one step, if it has one that does.
    pub(super) fn target(self) -> Option<Self> {
        self.documents.target(self, self.reference()?).ok()
    }

    /// The node that a text in this one names, as in a discriminator's mapping.
    pub(super) fn named(self, reference: &str) -> Option<Self> {
        self.documents.target(self, reference).ok()
    }

    /// The end of its chain of references, or why there is none.
    pub(super) fn followed(self) -> Result<Self, String> {
        let mut node = self;
        for _ in 0..LONGEST_CHAIN {
            match node.reference() {
                Some(reference) => node = self.documents.target(node, reference)?,
                None => return Ok(node),
            }
        }
        Err("it leads in a circle".to_owned())
    }

    /// The same, which is missing if there is none.
    pub(super) fn resolved(self) -> Self {
        self.followed().unwrap_or(self.missing())
    }

    /// Itself, and every object and list that is in it or that references lead to from there.
    pub(super) fn reachable(self) -> impl Iterator<Item = Self> {
        let (mut pending, mut seen) = (vec![self], HashSet::new());
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.target().filter(|target| seen.insert(target.identity())));
            pending.extend(node.containers().map(|(_, child)| child));
            Some(node)
        })
    }

    /// Whether a reference that leads nowhere can be reached from here.
    pub(super) fn is_incomplete(self) -> bool {
        self.documents.unfollowed().len() > 0 && self.reachable().any(|node| node.followed().is_err())
    }
}
