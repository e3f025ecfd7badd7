//! Validation: a description's schemas, rewritten as JSON Schema 2020-12 for the validator.
//!
//! The rewritten schema holds all that it refers to, so the validator has nothing to look up.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, PatternCache, ValidationError, Validator};
use serde_json::{Map, Value, json};

use super::documents::Version;
use super::node::Node;
use super::shape::{Shape, discriminator_value};
use crate::revision::Revision;
use crate::sync::lock;

/// Bounds on the schemas that apply to one and the same value. A few references can stand for
/// billions of them, or for a circle.
const MOST_APPLIED: usize = 20_000;
const DEEPEST_APPLIED: usize = 48;

const COUNTS: [&str; 8] = [
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minContains",
    "maxContains",
    "minProperties",
    "maxProperties",
];
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];

/// Who sends a value, which decides whether `readOnly` and `writeOnly` members belong in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Request,
    Response,
}

impl Direction {
    /// The keyword that marks a member as one of the other direction alone.
    pub(super) fn foreign(self) -> &'static str {
        match self {
            Self::Request => "readOnly",
            Self::Response => "writeOnly",
        }
    }
}

/// A compiled schema, or why it cannot be used.
pub(super) type Compiled = Arc<Result<Validator, String>>;

/// Compiles the schemas of one description, each once.
pub(super) struct Validators {
    direction: Direction,
    by_place: Mutex<HashMap<Vec<usize>, Compiled>>,
    /// Descriptions spell the same schema out in many places, and compiling costs far more than rewriting.
    by_content: Mutex<HashMap<Revision, Compiled>>,
    patterns: PatternCache,
}

impl Validators {
    pub(super) fn new(direction: Direction) -> Self {
        Self {
            direction,
            by_place: Mutex::default(),
            by_content: Mutex::default(),
            patterns: PatternCache::new(),
        }
    }

    /// The validator for a value to which all of `schemas` apply. A reference that leads nowhere
    /// allows anything.
    pub(super) fn of(&self, schemas: &[Node<'_>]) -> Compiled {
        let key: Vec<usize> = schemas.iter().map(|schema| without_indirection(*schema).identity()).collect();
        let known = lock(&self.by_place).get(&key).cloned();
        known.unwrap_or_else(|| {
            let compiled = match self.rewrite(schemas) {
                Ok(rewritten) => self.compile(&rewritten),
                Err(reason) => Arc::new(Err(reason)),
            };
            lock(&self.by_place).insert(key, Arc::clone(&compiled));
            compiled
        })
    }

    /// Whether nothing is known to be wrong with `value`.
    pub(super) fn accept(&self, schemas: &[Node<'_>], value: &Value) -> bool {
        match &*self.of(schemas) {
            Ok(validator) => validator.is_valid(value),
            Err(_) => true,
        }
    }

    fn rewrite(&self, schemas: &[Node<'_>]) -> Result<Value, String> {
        let mut rewriter = Rewriter {
            validators: self,
            targets: Vec::new(),
            numbers: HashMap::new(),
            sizes: HashMap::new(),
            wholes: HashMap::new(),
        };
        let all: Vec<Value> = schemas.iter().map(|schema| rewriter.reference_to(*schema)).collect();
        let mut definitions = Map::new();
        while let Some(&target) = rewriter.targets.get(definitions.len()) {
            definitions.insert(definitions.len().to_string(), rewriter.rewrite(target)?);
        }
        Ok(if all.is_empty() { json!(true) } else { json!({"allOf": all, "$defs": definitions}) })
    }

    fn compile(&self, schema: &Value) -> Compiled {
        let key = Revision::of(schema.to_string());
        if let Some(known) = lock(&self.by_content).get(&key) {
            return Arc::clone(known);
        }
        let options = jsonschema::options().with_draft(Draft::Draft202012).offline();
        let options = options.should_validate_formats(false).with_pattern_cache(self.patterns.clone());
        let compiled = Arc::new(options.build(schema).map_err(|error| error.masked().to_string()));
        lock(&self.by_content).insert(key, Arc::clone(&compiled));
        compiled
    }

    /// Descriptions have patterns in the dialects of many languages.
    fn is_pattern(&self, pattern: &str) -> bool {
        self.compile(&json!({ "pattern": pattern })).is_ok()
    }
}

/// The identity of the list of alternatives, if the error is that a value does not meet them.
pub(super) fn unmet_alternatives(error: &ValidationError<'_>) -> Option<usize> {
    let ValidationErrorKind::Not { schema } = error.kind() else { return None };
    schema["$comment"].as_str()?.parse().ok()
}

/// What a schema that is nothing but a reference stands for.
pub(super) fn without_indirection(schema: Node<'_>) -> Node<'_> {
    let is_bare = schema.value().as_object().is_some_and(|members| members.len() == 1);
    if is_bare { schema.target().unwrap_or(schema) } else { schema }
}

struct Rewriter<'v, 'a> {
    validators: &'v Validators,
    /// The schemas that are referred to. Each goes into `$defs` under its index.
    targets: Vec<Node<'a>>,
    numbers: HashMap<usize, usize>,
    /// How many schemas each one applies to its value.
    sizes: HashMap<usize, usize>,
    /// For each schema in an `allOf`, the outermost one that it is a part of.
    wholes: HashMap<usize, Node<'a>>,
}

impl<'a> Rewriter<'_, 'a> {
    fn reference_to(&mut self, target: Node<'a>) -> Value {
        let number = *self.numbers.entry(target.identity()).or_insert_with(|| {
            self.targets.push(target);
            self.targets.len() - 1
        });
        json!({ "$ref": format!("#/$defs/{number}") })
    }

    /// Keeps the keywords that validate, where their values make sense.
    fn rewrite(&mut self, schema: Node<'a>) -> Result<Value, String> {
        let Value::Object(given) = schema.value() else {
            return Ok(schema.value().as_bool().unwrap_or(true).into());
        };
        self.size(schema, 0)?;
        let mut result = schema.target().map_or(json!({}), |target| self.reference_to(target));
        // Before 3.1, what stands beside a reference does not count.
        if schema.reference().is_none() || schema.version() == Version::OpenApi31 {
            let whole = self.whole_of(schema);
            self.wholes.extend(schema.child("allOf").elements().map(|part| (part.identity(), whole)));
            for (keyword, value) in given {
                if let Some((keyword, value)) = self.keyword(schema, keyword, value)? {
                    result[keyword] = value;
                }
            }
            for keyword in ["anyOf", "oneOf"] {
                let Some(alternatives) = self.alternatives(schema, keyword)? else { continue };
                match &mut result["allOf"] {
                    Value::Array(parts) => parts.push(alternatives),
                    none => *none = json!([alternatives]),
                }
            }
        }
        if is_nullable(schema) {
            result = allow_null(result);
        }
        Ok(result)
    }

    fn keyword<'k>(
        &mut self,
        schema: Node<'a>,
        keyword: &'k str,
        value: &Value,
    ) -> Result<Option<(&'k str, Value)>, String> {
        let node = schema.child(keyword);
        let is_filled = value.as_array().is_some_and(|elements| !elements.is_empty());
        let kept = match keyword {
            "type" => {
                let mut types = types_of(schema);
                types.sort_unstable();
                types.dedup();
                if types.is_empty() { None } else { Some(json!(types)) }
            }
            "required" if is_filled => Some(self.required(schema)),
            "enum" if is_filled => Some(value.clone()),
            "const" => Some(value.clone()),
            "uniqueItems" if value.is_boolean() => Some(value.clone()),
            "multipleOf" if value.as_f64().is_some_and(|step| step > 0.0) => Some(value.clone()),
            // Before 3.1, `exclusiveMinimum` is a switch beside `minimum`.
            "minimum" if value.is_number() && schema.own("exclusiveMinimum") == true => {
                return Ok(Some(("exclusiveMinimum", value.clone())));
            }
            "maximum" if value.is_number() && schema.own("exclusiveMaximum") == true => {
                return Ok(Some(("exclusiveMaximum", value.clone())));
            }
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" if value.is_number() => {
                Some(value.clone())
            }
            _ if COUNTS.contains(&keyword) && value.is_u64() => Some(value.clone()),
            "pattern" if value.as_str().is_some_and(|it| self.validators.is_pattern(it)) => {
                Some(value.clone())
            }
            "dependentRequired" if value.is_object() => Some(value.clone()),
            "items" if is_filled => return Ok(Some(("prefixItems", self.each(node)?))),
            "not" | "if" if node.is_incomplete() => None,
            "allOf" | "prefixItems" if is_filled => Some(self.each(node)?),
            "items"
            | "contains"
            | "additionalProperties"
            | "propertyNames"
            | "unevaluatedItems"
            | "unevaluatedProperties"
            | "not"
            | "if"
            | "then"
            | "else"
                if value.is_object() || value.is_boolean() =>
            {
                Some(self.rewrite(node)?)
            }
            "properties" | "patternProperties" | "dependentSchemas" => {
                let mut members = Map::new();
                for (name, member) in node.members() {
                    if keyword != "patternProperties" || self.validators.is_pattern(name) {
                        members.insert(name.to_owned(), self.part(node, member)?);
                    }
                }
                Some(members.into())
            }
            _ => None,
        };
        Ok(kept.map(|value| (keyword, value)))
    }

    /// The validator would give the errors of every alternative, which in nested ones are exponentially many.
    /// So they are only tested, and a failure is one error that [`unmet_alternatives`] knows.
    fn alternatives(&mut self, schema: Node<'a>, keyword: &str) -> Result<Option<Value>, String> {
        let list = schema.child(keyword);
        let is_filled = list.value().as_array().is_some_and(|elements| !elements.is_empty());
        if !is_filled || (keyword == "oneOf" && list.is_incomplete()) {
            return Ok(None);
        }
        // A discriminator says which alternative is meant, so others may fit as well.
        let keyword = if schema.own("discriminator").is_object() { "anyOf" } else { keyword };
        let unmet = json!({"not": {"$comment": list.identity().to_string()}});
        let mut result = json!({"if": {keyword: self.each(list)?}, "else": unmet});
        let (mut chosen, mut values, mut member) = (Vec::new(), Vec::new(), "");
        let has = |member: &str, values: &[&str]| json!({"type": "object", "required": [member], "properties": {member: {"enum": values}}});
        for alternative in list.elements() {
            if let Some((name, value)) = discriminator_value(schema, alternative) {
                chosen.push(json!({"if": has(name, &[value]), "then": self.part(list, alternative)?}));
                values.push(value);
                member = name;
            }
        }
        if !chosen.is_empty() {
            result = json!({"if": has(member, &values), "then": {"allOf": chosen}, "else": result});
        }
        Ok(Some(result))
    }

    fn whole_of(&self, schema: Node<'a>) -> Node<'a> {
        self.wholes.get(&schema.identity()).copied().unwrap_or(schema)
    }

    fn each(&mut self, list: Node<'a>) -> Result<Value, String> {
        list.elements().map(|element| self.part(list, element)).collect()
    }

    /// A schema in a list or in an object of names. If that is itself behind a reference, it may hold itself.
    fn part(&mut self, holder: Node<'a>, schema: Node<'a>) -> Result<Value, String> {
        if holder.reference().is_some() { Ok(self.reference_to(schema)) } else { self.rewrite(schema) }
    }

    /// A member that is only ever sent in the other direction is required only there.
    fn required(&self, schema: Node<'a>) -> Value {
        let shape = Shape::of(&[self.whole_of(schema)], &mut |_| None);
        let mut names: Vec<&str> = schema.child("required").texts().collect();
        names.retain(|name| !shape.is_foreign(name, self.validators.direction));
        names.sort_unstable();
        names.dedup();
        names.into()
    }

    fn size(&mut self, schema: Node<'a>, depth: usize) -> Result<usize, String> {
        if let Some(known) = self.sizes.get(&schema.identity()) {
            return Ok(*known);
        }
        if depth > DEEPEST_APPLIED {
            return Err(format!("it is made of itself, or of schemas more than {DEEPEST_APPLIED} deep"));
        }
        let lists = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|list| schema.child(list).elements());
        let singles = ["not", "if", "then", "else"].map(|keyword| schema.child(keyword));
        let dependent = schema.child("dependentSchemas").members().map(|(_, member)| member);
        let mut size = 1;
        for part in lists.chain(singles).chain(dependent).chain(schema.target()).filter(|it| it.exists()) {
            size += self.size(part, depth + 1)?;
            if size > MOST_APPLIED {
                return Err(format!("it applies more than {MOST_APPLIED} schemas to one value"));
            }
        }
        if size > 1 {
            self.sizes.insert(schema.identity(), size);
        }
        Ok(size)
    }
}

/// The types of JSON that a schema names. Swagger's `file` is none of them.
pub(super) fn types_of<'a>(schema: Node<'a>) -> Vec<&'a str> {
    let named = schema.own("type").as_str().into_iter().chain(schema.child("type").texts());
    named.filter(|name| TYPES.contains(name)).collect()
}

/// 3.1 has no such keyword, but descriptions that were moved to it often still do.
fn is_nullable(schema: Node<'_>) -> bool {
    schema.own("nullable") == true || schema.own("x-nullable") == true
}

/// A plain type gets a second one, which keeps the validator's messages precise.
fn allow_null(mut schema: Value) -> Value {
    if ["$ref", "allOf", "not", "const"].iter().any(|keyword| schema.get(keyword).is_some()) {
        return json!({"if": {"type": "null"}, "else": schema});
    }
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null)] {
        if let Some(Value::Array(allowed)) = schema.get_mut(keyword)
            && !allowed.contains(&null)
        {
            allowed.push(null);
        }
    }
    schema
}
