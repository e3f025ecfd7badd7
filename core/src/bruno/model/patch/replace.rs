//! Edits inside a long text, for callers that would rather not send all of it again.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::refuse_marks;
use crate::bruno::model::{FieldPath, find_field};
use crate::{Error, Result};

#[derive(Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replacement {
    field: String,
    old: String,
    new: String,
}

/// `model` with each replacement made in turn. The result is meant to be used as a patch, so that
/// the new texts are checked like any others.
pub(crate) fn replace_text(model: &Value, replacements: &[Replacement]) -> Result<Map<String, Value>> {
    let mut model = model.clone();
    // Whether `old` occurs would give away a masked value, one guess at a time.
    model.as_object_mut().and_then(|members| members.shift_remove("config"));
    for (index, Replacement { field, old, new }) in replacements.iter().enumerate() {
        let at = FieldPath::default().member("replaceText").element(index);
        refuse_marks(new, &at.member("new"))?;
        let Value::String(text) = find_field(&mut model, field).map_err(|error| error.within(&at))? else {
            return Err(at
                .member("field")
                .invalid("does not name a text", "Name one such as request.body.json, or use patch."));
        };
        let start = find_once(text, old).map_err(|error| error.within(&at))?;
        text.replace_range(start..start + old.len(), new);
    }
    Ok(model.as_object_mut().map(std::mem::take).unwrap_or_default())
}

fn find_once(text: &str, old: &str) -> Result<usize> {
    if old.is_empty() {
        return Err(Error::invalid(
            "old is empty.",
            "Give the text to replace. To insert, repeat its neighbour in new.",
        ));
    }
    match (text.find(old), text.rfind(old)) {
        (Some(first), Some(last)) if first == last => Ok(first),
        (Some(_), _) => Err(Error::invalid(
            "old occurs more than once in that field.",
            "Add some of the text around it, so that it occurs once.",
        )),
        (None, _) => Err(Error::invalid(
            "old does not occur in that field.",
            "Copy it from a fresh read, with the same spaces and line breaks.",
        )),
    }
}
