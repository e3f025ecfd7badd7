//! A validator's errors, as few and as precise as a reader needs them.

use std::collections::HashMap;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

/// The most different ones that are kept of one value.
const MOST_VIOLATIONS: usize = 50;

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

/// What is wrong with a value. A fault that the elements of a list share is given once, with a count.
pub(super) fn of(validator: &Validator, value: &Value) -> Vec<Violation> {
    let mut found: Vec<(Violation, usize)> = Vec::new();
    let mut places: HashMap<(String, String), usize> = HashMap::new();
    let mut add = |error: &ValidationError<'_>, is_guess: bool| {
        let start = if is_guess { "No alternative fits. In the closest, " } else { "" };
        let message = format!("{start}{}", error.masked_with("the value"));
        let key = (error.schema_path().as_str().to_owned(), message);
        if let Some(place) = places.get(&key) {
            found[*place].1 += 1;
        } else if found.len() < MOST_VIOLATIONS {
            let instance: &Value = error.instance();
            let actual =
                if instance.is_object() || instance.is_array() { None } else { Some(instance.clone()) };
            let pointer = error.instance_path().as_str().to_owned();
            found.push((Violation { pointer, message: key.1.clone(), actual }, 0));
            places.insert(key, found.len() - 1);
        }
    };
    for error in validator.iter_errors(value) {
        causes(&error, false, &mut add);
    }
    for (violation, more) in found.iter_mut().filter(|(_, more)| *more > 0) {
        violation.message += &format!(" (also at {more} more of its kind)");
    }
    found.into_iter().map(|(violation, _)| violation).collect()
}

/// That no alternative fits says little, so this goes on into the one that was probably meant.
fn causes(error: &ValidationError<'_>, is_guess: bool, add: &mut dyn FnMut(&ValidationError<'_>, bool)) {
    let (Kind::AnyOf { context } | Kind::OneOfNotValid { context }) = error.kind() else {
        return add(error, is_guess);
    };
    let depth = |it: &ValidationError<'_>| it.instance_path().as_str().matches('/').count();
    // Another type, or another value in a member such as `kind`, shows that this is not the one.
    let rules_out = |inner: &ValidationError<'_>| match inner.kind() {
        Kind::Type { .. } => depth(inner) == depth(error),
        Kind::Constant { .. } | Kind::Enum { .. } => depth(inner) == depth(error) + 1,
        _ => false,
    };
    let mut possible: Vec<_> = context.iter().filter(|errors| !errors.iter().any(rules_out)).collect();
    if possible.is_empty() {
        possible.extend(context.iter().filter(|errors| errors.iter().all(|it| depth(it) > depth(error))));
    }
    match possible.iter().min_by_key(|errors| errors.len()) {
        Some(closest) => closest.iter().for_each(|inner| causes(inner, is_guess || possible.len() > 1, add)),
        None => add(error, is_guess),
    }
}
