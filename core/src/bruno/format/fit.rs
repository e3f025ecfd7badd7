//! Making a model fit a file by giving up the parts that the file cannot hold.

use serde_json::Value;

use crate::bruno::model::{FieldPath, steps_of};
use crate::text::json;
use crate::{Code, Error, Result};

/// Each costs a new attempt at the whole file.
const MOST_CONCESSIONS: usize = 64;

/// What goes, in this order, when an error names no part.
const DISPENSABLE: [&str; 5] = ["/examples", "/request/docs", "/docs", "/request/body", "/request/headers"];

/// Without these, what is left is not the same item.
const ESSENTIAL: [&str; 7] = ["", "/name", "/type", "/meta", "/request", "/request/url", "/request/method"];

/// One part of a model that was given up.
pub(crate) struct Concession {
    pub(crate) field: FieldPath,
    /// Whether it lost only carriage returns, or space at its ends.
    pub(crate) is_tidied: bool,
    /// Why it did not fit.
    pub(crate) cause: Error,
}

/// What `attempt` makes of `model`, once that has lost all that `attempt` refuses.
pub(crate) fn fit<T>(
    mut model: Value,
    concessions: &mut Vec<Concession>,
    attempt: impl Fn(&Value) -> Result<T>,
) -> Result<T> {
    loop {
        let cause = match attempt(&model) {
            Err(error) if is_about_contents(&error) && concessions.len() < MOST_CONCESSIONS => error,
            outcome => return outcome,
        };
        let Some(mut pointer) = culprit(&model, &cause) else { return Err(cause) };
        let is_tidied = model.pointer_mut(&pointer).is_some_and(tidy);
        if !is_tidied {
            pointer = removable(&pointer).to_owned();
            if ESSENTIAL.contains(&pointer.as_str()) {
                return Err(cause);
            }
            remove(&mut model, &pointer);
        }
        concessions.push(Concession { field: FieldPath::from_pointer(&pointer), is_tidied, cause });
    }
}

/// Whether other contents would not have had this error.
pub(crate) fn is_about_contents(error: &Error) -> bool {
    matches!(error.code(), Code::UnrepresentableValue | Code::InvalidArgument | Code::LimitExceeded)
}

/// The pointer of the member that `error` names or, if the model lacks that, of the nearest one around it.
fn culprit(model: &Value, error: &Error) -> Option<String> {
    let mut steps =
        Vec::from_iter(steps_of(error.detail("field").and_then(Value::as_str).unwrap_or_default()));
    while !steps.is_empty() {
        let pointer = json::pointer(&steps);
        if model.pointer(&pointer).is_some() {
            return Some(pointer);
        }
        steps.pop();
    }
    DISPENSABLE.into_iter().find(|pointer| model.pointer(pointer).is_some()).map(str::to_owned)
}

fn tidy(value: &mut Value) -> bool {
    let Value::String(text) = value else { return false };
    let tidied = match text.contains("\r\n") {
        true => text.replace("\r\n", "\n"),
        false => text.trim().to_owned(),
    };
    std::mem::replace(text, tidied) != *text
}

/// A row cannot do without its name or its value, nor a body or an auth without its mode. A row that lost its
/// switch would be on.
fn removable(pointer: &str) -> &str {
    let (parent, member) = pointer.rsplit_once('/').unwrap_or_default();
    let is_in_row = parent.rsplit('/').next().is_some_and(|index| index.parse::<usize>().is_ok());
    match member {
        "mode" => parent,
        "name" | "value" | "filePath" | "enabled" if is_in_row => parent,
        _ => pointer,
    }
}

fn remove(model: &mut Value, pointer: &str) {
    let Some((parent, _)) = pointer.rsplit_once('/') else { return };
    let step = json::steps(pointer).last().unwrap_or_default();
    match (model.pointer_mut(parent), step.parse::<usize>()) {
        (Some(Value::Array(elements)), Ok(index)) if index < elements.len() => drop(elements.remove(index)),
        (Some(Value::Object(members)), _) => drop(members.shift_remove(&*step)),
        _ => {}
    }
}
