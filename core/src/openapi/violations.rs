//! A validator's errors, as few and as precise as a reader needs them.

use std::collections::HashMap;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::node::Node;
use super::schema::{Validators, unmet_alternatives};
use crate::text::json::steps;

/// The most different ones that are kept of one value.
const MOST_VIOLATIONS: usize = 50;

/// How often the closest of some alternatives is looked for in one value.
const MOST_SEARCHES: usize = 1_000;

/// One way in which a response differs from its description.
pub(crate) struct Violation {
    /// The place in the body. It is empty for the whole body, and for what is not in it.
    pub(crate) pointer: String,
    /// It quotes no value, but may name members.
    pub(crate) message: String,
    /// What is at that place, unless it is an object or a list.
    pub(crate) actual: Option<Value>,
}

impl Violation {
    pub(super) fn of_whole(message: String) -> Self {
        Self { pointer: String::new(), message, actual: None }
    }
}

/// What is wrong with a value, or why that cannot be told. A fault that the elements of a list share is given
/// once, with a count.
pub(super) fn of(validators: &Validators, schema: Node<'_>, value: &Value) -> Result<Vec<Violation>, String> {
    let compiled = validators.of(&[schema]);
    let validator = compiled.as_ref().as_ref().map_err(String::clone)?;
    if validator.is_valid(value) {
        return Ok(Vec::new());
    }
    let lists = schema.reachable().filter(|node| node.value().is_array()).map(|node| (node.identity(), node));
    let mut search =
        Search { validators, lists: lists.collect(), searches: 0, found: Vec::new(), places: HashMap::new() };
    validator.iter_errors(value).for_each(|error| search.explain(&error, "", false));
    let counted = search.found.into_iter().map(|(mut violation, more)| {
        if more > 0 {
            violation.message += &format!(" (also at {more} more of its kind)");
        }
        violation
    });
    Ok(counted.collect())
}

struct Search<'v, 'a> {
    validators: &'v Validators,
    /// The lists in the schema, and so its sets of alternatives, by their identity.
    lists: HashMap<usize, Node<'a>>,
    searches: usize,
    /// Each with how often it came again.
    found: Vec<(Violation, usize)>,
    /// The index in that of each message at each pointer without its indexes.
    places: HashMap<(Vec<String>, String), usize>,
}

impl Search<'_, '_> {
    /// That no alternative fits says little, so this goes on into the one that was probably meant. `above` is
    /// the pointer of the value that was validated.
    fn explain(&mut self, error: &ValidationError<'_>, above: &str, is_guess: bool) {
        let (pointer, value) = (format!("{above}{}", error.instance_path()), &**error.instance());
        let Some(list) = unmet_alternatives(error) else {
            return self.add(pointer, value, &error.masked_with("the value").to_string(), is_guess);
        };
        self.searches += 1;
        let list = self.lists.get(&list).filter(|_| self.searches <= MOST_SEARCHES);
        let compiled: Vec<_> =
            list.iter().flat_map(|it| it.elements()).map(|it| self.validators.of(&[it])).collect();
        let validators = compiled.iter().filter_map(|it| it.as_ref().as_ref().ok());
        let each: Vec<Vec<ValidationError<'_>>> =
            validators.map(|it| it.iter_errors(value).collect()).collect();
        if each.iter().any(Vec::is_empty) {
            return self.add(pointer, value, "the value fits more than one of the alternatives", is_guess);
        }
        let mut possible: Vec<_> = each.iter().filter(|errors| !errors.iter().any(rules_out)).collect();
        if possible.is_empty() {
            possible.extend(each.iter().filter(|errors| errors.iter().all(|it| depth(it) > 0)));
        }
        match possible.iter().min_by_key(|errors| errors.len()) {
            Some(closest) => {
                closest
                    .iter()
                    .for_each(|inner| self.explain(inner, &pointer, is_guess || possible.len() > 1));
            }
            None => self.add(pointer, value, "the value fits none of the alternatives", is_guess),
        }
    }

    fn add(&mut self, pointer: String, value: &Value, message: &str, is_guess: bool) {
        let start = if is_guess { "No alternative fits. In the closest, " } else { "" };
        let names = steps(&pointer).filter(|step| step.parse::<usize>().is_err()).map(String::from);
        let key = (names.collect(), format!("{start}{message}"));
        if let Some(place) = self.places.get(&key) {
            self.found[*place].1 += 1;
        } else if self.found.len() < MOST_VIOLATIONS {
            let actual = if value.is_object() || value.is_array() { None } else { Some(value.clone()) };
            self.found.push((Violation { pointer, message: key.1.clone(), actual }, 0));
            self.places.insert(key, self.found.len() - 1);
        }
    }
}

fn depth(error: &ValidationError<'_>) -> usize {
    error.instance_path().as_str().matches('/').count()
}

/// Another type, or another value in a member such as `kind`, shows that an alternative was not meant.
fn rules_out(error: &ValidationError<'_>) -> bool {
    match error.kind() {
        Kind::Type { .. } => depth(error) == 0,
        Kind::Constant { .. } | Kind::Enum { .. } => depth(error) == 1,
        _ => false,
    }
}
