//! All the schemas that apply to one value, seen as one.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::node::Node;
use super::schema::{Direction, types_of};

/// No real schema is made of more.
const MOST_PARTS: usize = 500;

/// Picks one of the alternatives of a `oneOf` or `anyOf` by its index, given how many there are.
pub(super) type Choose<'c> = dyn FnMut(usize) -> Option<usize> + 'c;

/// Schemas with what they refer to, all of their `allOf`, and one of each set of alternatives.
pub(super) struct Shape<'a> {
    pub(super) parts: Vec<Node<'a>>,
    /// The members that the discriminators give a value, with that value.
    pub(super) discriminated: Vec<(&'a str, &'a str)>,
    /// The schemas of each named member, in the order of the description.
    pub(super) members: Vec<(&'a str, Vec<Node<'a>>)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Shape<'a> {
    pub(super) fn of(schemas: &[Node<'a>], choose: &mut Choose<'_>) -> Self {
        let mut shape = Self {
            parts: Vec::new(),
            discriminated: Vec::new(),
            members: Vec::new(),
            places: HashMap::new(),
        };
        let (mut pending, mut seen): (Vec<Node<'a>>, _) =
            (schemas.iter().rev().copied().collect(), HashSet::new());
        while let Some(schema) = pending.pop().filter(|_| shape.parts.len() < MOST_PARTS) {
            if !schema.value().is_object() || !seen.insert(schema.identity()) {
                continue;
            }
            shape.add(schema);
            let mut inner: Vec<Node<'a>> = schema.target().into_iter().collect();
            inner.extend(schema.child("allOf").elements());
            for keyword in ["oneOf", "anyOf"] {
                let mut alternatives: Vec<Node<'a>> = schema.child(keyword).elements().collect();
                // Null shows nothing, so it is the last resort.
                alternatives.sort_by_key(|alternative| types_of(alternative.resolved()) == ["null"]);
                if !alternatives.is_empty()
                    && let Some(chosen) = choose(alternatives.len()).and_then(|index| alternatives.get(index))
                {
                    shape.discriminated.extend(discriminator_value(schema, *chosen));
                    inner.push(*chosen);
                }
            }
            pending.extend(inner.into_iter().rev());
        }
        shape
    }

    /// The same with the first of all alternatives.
    pub(super) fn first(schemas: &[Node<'a>]) -> Self {
        Self::of(schemas, &mut |_| Some(0))
    }

    fn add(&mut self, schema: Node<'a>) {
        self.parts.push(schema);
        for (name, member) in schema.child("properties").members() {
            let place = *self.places.entry(name).or_insert(self.members.len());
            if place == self.members.len() {
                self.members.push((name, Vec::new()));
            }
            self.members[place].1.push(member);
        }
    }

    /// What the parts say under a keyword.
    pub(super) fn all(&self, keyword: &'static str) -> impl Iterator<Item = Node<'a>> {
        self.parts.iter().map(move |part| part.child(keyword)).filter(|node| node.exists())
    }

    /// What the first part that has a keyword says, or null.
    pub(super) fn get(&self, keyword: &'static str) -> &'a Value {
        self.all(keyword).next().map_or(&Value::Null, Node::value)
    }

    pub(super) fn text(&self, keyword: &'static str) -> &'a str {
        self.get(keyword).as_str().unwrap_or_default()
    }

    /// The highest of the lower bounds under a keyword.
    pub(super) fn at_least(&self, keyword: &'static str) -> Option<f64> {
        self.all(keyword).filter_map(|bound| bound.value().as_f64()).reduce(f64::max)
    }

    /// The lowest of the upper bounds under a keyword.
    pub(super) fn at_most(&self, keyword: &'static str) -> Option<f64> {
        self.all(keyword).filter_map(|bound| bound.value().as_f64()).reduce(f64::min)
    }

    pub(super) fn required(&self) -> Vec<&'a str> {
        self.all("required").flat_map(Node::texts).collect()
    }

    /// The schemas of a member, which are those of any other if it is not named.
    pub(super) fn member(&self, name: &str) -> Vec<Node<'a>> {
        match self.places.get(name) {
            Some(place) => self.members[*place].1.clone(),
            None => self.all("additionalProperties").collect(),
        }
    }

    /// Whether a member is only ever sent in the other direction.
    pub(super) fn is_foreign(&self, name: &str, direction: Direction) -> bool {
        let is_marked = |schema: &Node<'_>| schema.is_true(direction.foreign());
        self.places.get(name).is_some_and(|place| self.members[*place].1.iter().any(is_marked))
    }

    /// Whether the value is the contents of a file.
    pub(super) fn is_file(&self) -> bool {
        let is_encoded = !self.get("contentEncoding").is_null();
        self.text("format") == "binary"
            || self.text("type") == "file"
            || (!self.text("contentMediaType").is_empty() && !is_encoded && self.get("properties").is_null())
    }

    /// The type of JSON that suits all parts, or that their keywords suggest.
    pub(super) fn kind(&self) -> Option<&'a str> {
        let named: Vec<Vec<&str>> =
            self.parts.iter().map(|part| types_of(*part)).filter(|it| !it.is_empty()).collect();
        let allows = |types: &Vec<&str>, kind| {
            types.contains(&kind) || (kind == "integer" && types.contains(&"number"))
        };
        let mut common: Vec<&str> = named.iter().flatten().copied().collect();
        common.retain(|kind| named.iter().all(|types| allows(types, kind)));
        common.sort_by_key(|kind| *kind == "null");
        let has = |keywords: &[&'static str]| keywords.iter().any(|keyword| !self.get(keyword).is_null());
        match common.first() {
            Some(kind) => Some(kind),
            None if has(&["properties", "required", "additionalProperties"]) => Some("object"),
            None if has(&["items", "prefixItems"]) => Some("array"),
            None if has(&["minimum", "maximum", "multipleOf"]) => Some("number"),
            None if has(&["format", "pattern", "minLength", "maxLength"]) => Some("string"),
            None => None,
        }
    }
}

/// The member that tells the alternatives of `schema` apart, and its value for the `chosen` one.
pub(super) fn discriminator_value<'a>(schema: Node<'a>, chosen: Node<'a>) -> Option<(&'a str, &'a str)> {
    let discriminator = schema.child("discriminator");
    let name = discriminator.own("propertyName").as_str()?;
    let own_name = chosen.reference()?.rsplit('/').next()?;
    let is_chosen = |target: Node<'a>| {
        let text = target.value().as_str().unwrap_or_default();
        text == own_name || target.named(text).map(Node::identity) == chosen.target().map(Node::identity)
    };
    let mapped = discriminator.child("mapping").members().find(|(_, target)| is_chosen(*target));
    Some((name, mapped.map_or(own_name, |(value, _)| value)))
}
