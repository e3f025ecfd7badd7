//! A value that is valid by a schema: one that the description shows, or else one that is made up.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::node::Node;
use super::operation::{Media, data};
use super::scalars;
use super::schema::{Direction, Validators};
use super::shape::Shape;

/// Members that are not required are left out below this depth, and once a value has this many parts.
const DEEPEST_OPTIONAL: usize = 5;
const MOST_OPTIONAL: usize = 600;

/// Past these, a schema is taken for one that no finite value satisfies.
const DEEPEST: usize = 40;
const MOST_STEPS: usize = 20_000;
const MOST_BYTES: usize = 256 << 10;

/// How many choices among alternatives are tried for one value.
const MOST_CHOICES: usize = 12;

/// A value for a body or a parameter.
pub(super) struct Found {
    pub(super) value: Value,
    /// Whether the description gives it, as an example or a default.
    pub(super) is_given: bool,
    /// False if no value that the schema accepts was found.
    pub(super) is_valid: bool,
}

/// The first valid example, or else a value that is made up. `None` if the schema says nothing.
pub(super) fn for_request(media: &Media<'_>, validators: &Validators) -> Option<Found> {
    let schemas = [media.schema];
    let shape = Shape::of(&schemas, &mut |_| None);
    let given: Vec<&Value> =
        media.examples.iter().map(|example| example.value).chain(shown(&shape)).collect();
    if let Some(value) = given.iter().find_map(|value| accepted(value, &schemas, validators)) {
        return Some(Found { value, is_given: true, is_valid: true });
    }
    // Checking each part costs a validator for each, so that is only done where the plain way fails.
    let plain = Maker::new(Direction::Request, None).make(&schemas, 0);
    if let Some(value) = plain.as_ref().filter(|value| validators.accept(&schemas, value)) {
        return Some(Found { value: value.clone(), is_given: false, is_valid: true });
    }
    let make =
        |rules_out| Maker { rules_out, ..Maker::new(Direction::Request, Some(validators)) }.make(&schemas, 0);
    match make(false).or_else(|| make(true)) {
        Some(value) => Some(Found { value, is_given: false, is_valid: true }),
        None => Some(Found { value: plain?, is_given: false, is_valid: false }),
    }
}

/// A value that shows what a response looks like. It is not sent, so it is not validated.
pub(super) fn for_response(schema: Node<'_>) -> Option<Value> {
    Maker::new(Direction::Response, None).make(&[schema], 0)
}

/// An example if it is valid, also where its author gave a number for a text, or the JSON of a value.
fn accepted(example: &Value, schemas: &[Node<'_>], validators: &Validators) -> Option<Value> {
    let respelled = match example {
        Value::String(text) => serde_json::from_str(text).ok(),
        Value::Number(_) | Value::Bool(_) => Some(example.to_string().into()),
        _ => None,
    };
    std::iter::once(example.clone()).chain(respelled).find(|value| validators.accept(schemas, value))
}

/// The values that a schema itself gives.
fn shown<'a>(shape: &Shape<'a>) -> Vec<&'a Value> {
    let listed = shape.all("examples").flat_map(Node::elements);
    shape
        .all("example")
        .chain(listed)
        .chain(shape.all("default"))
        .map(data)
        .filter(|it| !it.is_null())
        .collect()
}

/// Alternatives that require nothing fit nearly every object, and `oneOf` wants one alone to fit. So the
/// object gets a member of each other one with a value that this refuses, such as null for a text.
fn rule_out_others(object: &mut Value, shape: &Shape<'_>, validators: &Validators) {
    let is_chosen = |it: &Node<'_>| shape.parts.iter().any(|part| part.identity() == it.identity());
    for other in shape.all("oneOf").flat_map(Node::elements).filter(|it| !is_chosen(it)) {
        if !validators.accept(&[other], object) {
            continue;
        }
        let members = Shape::first(&[other]).members;
        let refused =
            members.iter().filter(|(name, _)| object.get(name).is_none()).find_map(|(name, schemas)| {
                let mut values = [Value::Null, false.into(), 0.into()].into_iter();
                Some((*name, values.find(|value| !validators.accept(schemas, value))?))
            });
        if let Some((name, value)) = refused {
            object[name] = value;
        }
    }
}

struct Maker<'v> {
    direction: Direction,
    /// With these, each part is validated, and another choice is tried for one that fails.
    validators: Option<&'v Validators>,
    /// Whether an object may get members whose only purpose is that no second `oneOf` alternative fits it.
    rules_out: bool,
    /// The schemas of the values that are being made, from the outside in.
    open: Vec<Vec<usize>>,
    steps: usize,
    /// Those of the texts and examples so far.
    bytes: usize,
}

impl<'v> Maker<'v> {
    fn new(direction: Direction, validators: Option<&'v Validators>) -> Self {
        Self { direction, validators, rules_out: false, open: Vec::new(), steps: 0, bytes: 0 }
    }

    /// `variant` tells apart the elements of a list that must all differ.
    fn make(&mut self, schemas: &[Node<'_>], variant: usize) -> Option<Value> {
        for choice in 0..MOST_CHOICES {
            self.steps += 1;
            if self.steps > MOST_STEPS || self.bytes > MOST_BYTES || self.open.len() > DEEPEST {
                return None;
            }
            // The choice is a number with one digit for each set of alternatives.
            let mut rest = choice;
            let shape = Shape::of(schemas, &mut |count| {
                let digit = rest % count;
                rest /= count;
                Some(digit)
            });
            if rest > 0 {
                return None;
            }
            if let Some(value) = self.make_shape(schemas, &shape, variant) {
                return Some(value);
            }
        }
        None
    }

    fn make_shape(&mut self, schemas: &[Node<'_>], shape: &Shape<'_>, variant: usize) -> Option<Value> {
        let validators = self.validators;
        let accepts = |value: &Value| validators.is_none_or(|validators| validators.accept(schemas, value));
        let listed = shape.all("enum").flat_map(Node::elements).chain(shape.all("const")).map(Node::value);
        let mut given: Vec<&Value> = shown(shape).into_iter().chain(listed).collect();
        given.sort_by_key(|value| value.is_null());
        if let Some(value) = given.into_iter().filter(|value| accepts(value)).nth(variant) {
            return Some(self.counted(value.clone()));
        }
        let kind = shape.kind();
        // What a reference that leads nowhere stands for is not known.
        if kind.is_none() && (self.open.is_empty() || schemas.iter().any(|it| it.followed().is_err())) {
            return None;
        }
        let value = match kind.unwrap_or("string") {
            "null" => Value::Null,
            "boolean" => (variant % 2 == 1).into(),
            "integer" => scalars::number(shape, true, variant),
            "number" => scalars::number(shape, false, variant),
            "string" => scalars::text(shape, variant).into(),
            kind => return self.make_container(kind, shape, variant, &accepts),
        };
        if accepts(&value) { Some(self.counted(value)) } else { None }
    }

    fn counted(&mut self, value: Value) -> Value {
        self.bytes += value.as_str().map_or_else(|| value.to_string().len(), str::len);
        value
    }

    /// A list or an object: with all that it may hold, or else with no more than it must.
    fn make_container(
        &mut self,
        kind: &str,
        shape: &Shape<'_>,
        variant: usize,
        accepts: &dyn Fn(&Value) -> bool,
    ) -> Option<Value> {
        let own: Vec<usize> = shape.parts.iter().filter_map(|part| Some(part.target()?.identity())).collect();
        let repeats = self.open.iter().filter(|outer| !own.is_empty() && **outer == own).count();
        if repeats > 1 {
            return None;
        }
        let has_room = repeats == 0 && self.open.len() < DEEPEST_OPTIONAL && self.steps < MOST_OPTIONAL;
        self.open.push(own);
        let fillings: &[bool] =
            if has_room && self.validators.is_some() { &[true, false] } else { &[has_room] };
        let made = fillings.iter().find_map(|&is_full| {
            let mut value = match kind {
                "array" => self.make_list(shape, is_full)?,
                _ => self.make_object(shape, is_full, variant)?,
            };
            if let Some(validators) = self.validators.filter(|_| self.rules_out && value.is_object()) {
                rule_out_others(&mut value, shape, validators);
            }
            if accepts(&value) { Some(value) } else { None }
        });
        self.open.pop();
        made
    }

    fn make_list(&mut self, shape: &Shape<'_>, is_full: bool) -> Option<Value> {
        let leading: Vec<Node<'_>> =
            shape.all("prefixItems").chain(shape.all("items")).flat_map(Node::elements).collect();
        let others: Vec<Node<'_>> = shape.all("items").chain(shape.all("contains")).collect();
        let least = (shape.at_least("minItems").unwrap_or(0.0) as usize).max(shape.all("contains").count());
        let wanted = if is_full && !others.is_empty() { least.max(1) } else { least };
        let wanted =
            wanted.max(leading.len()).min(shape.at_most("maxItems").map_or(usize::MAX, |most| most as usize));
        let must_differ = shape.get("uniqueItems") == true;
        let mut elements = Vec::new();
        for index in 0..wanted {
            let schemas = leading.get(index).map_or(&others[..], std::slice::from_ref);
            match self.make(schemas, if must_differ { index } else { 0 }) {
                Some(element) => elements.push(element),
                None if index >= least => break,
                None => return None,
            }
        }
        Some(elements.into())
    }

    fn make_object(&mut self, shape: &Shape<'_>, is_full: bool, variant: usize) -> Option<Value> {
        let required = shape.required();
        let is_required: HashSet<&str> = required.iter().copied().collect();
        let least = shape.at_least("minProperties").unwrap_or(0.0) as usize;
        let most = shape.at_most("maxProperties").map_or(usize::MAX, |most| most as usize);
        let mut spare = most.saturating_sub(is_required.len());
        let (mut members, mut seen) = (Map::new(), HashSet::new());
        for name in shape.members.iter().map(|(name, _)| *name).chain(required.iter().copied()) {
            if !seen.insert(name) || shape.is_foreign(name, self.direction) {
                continue;
            }
            let schemas = shape.member(name);
            if let Some(value) = self.discriminated(shape, name, &schemas) {
                members.insert(name.to_owned(), value);
            } else if is_required.contains(name) {
                let is_unknown = schemas.iter().any(|schema| schema.followed().is_err());
                let value =
                    self.make(&schemas, variant).or_else(|| self.make(&schemas, 0).filter(|_| variant > 0));
                match value {
                    Some(value) => drop(members.insert(name.to_owned(), value)),
                    None if is_unknown => {}
                    None => return None,
                }
            } else if spare > 0
                && (is_full || members.len() < least)
                && !schemas.iter().any(|schema| schema.is_true("deprecated"))
                && let Some(value) = self.make(&schemas, variant)
            {
                members.insert(name.to_owned(), value);
                spare -= 1;
            }
        }
        // A map has no named members, and one entry shows what it holds.
        let is_map = shape.members.is_empty() && shape.get("additionalProperties").is_object();
        for number in members.len()..least.max(usize::from(is_full && is_map)) {
            let name = format!("key{}", number + 1);
            members.insert(name.clone(), self.make(&shape.member(&name), variant)?);
        }
        Some(members.into())
    }

    /// The value by which a member says which alternative this is, unless its own schema fixes that.
    fn discriminated(&self, shape: &Shape<'_>, name: &str, schemas: &[Node<'_>]) -> Option<Value> {
        let value = Value::from(shape.discriminated.iter().find(|(member, _)| *member == name)?.1);
        if self.validators.is_none_or(|validators| validators.accept(schemas, &value)) {
            Some(value)
        } else {
            None
        }
    }
}
