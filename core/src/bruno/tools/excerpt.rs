//! Keeping replies small: the longest parts of a large model are cut, and read in pages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bruno::model::{FieldPath, find_field};
use crate::text::json::escaped_length;
use crate::text::lines::clip;
use crate::text::marks::FIELD_CUT;
use crate::{Error, Result};

/// A model whose JSON has at most this many bytes is shown whole.
const WHOLE_UP_TO: usize = 32_000;
/// What a larger one is brought down to, as far as cutting can.
const CUT_DOWN_TO: usize = 9_000;
/// The bytes that stay of a cut text.
const KEPT: usize = 1_000;
/// The most bytes of JSON in one page of a field.
const PAGE: usize = 32_000;

/// The arguments that choose what a read shows.
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Excerpt {
    /// Only this, uncut
    pub(super) field: Option<String>,
    pub(super) offset: Option<usize>,
}

/// The members that a read adds to its reply.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Shown {
    /// A JSON object.
    Whole(Value),
    Field(FieldPage),
}

/// A piece of one field, counted in characters.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FieldPage {
    field: String,
    text: String,
    offset: usize,
    total: usize,
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

impl Excerpt {
    /// The page of `model` that was asked for, or else all of it as far as it fits.
    pub(super) fn show(&self, mut model: Value, warnings: &mut Vec<String>) -> Result<Shown> {
        match (&self.field, self.offset) {
            (Some(field), offset) => page(model, field, offset.unwrap_or(0)).map(Shown::Field),
            (None, Some(1..)) => {
                let hint = "Name the text to read, as in field: \"request.body.json\".";
                Err(Error::invalid("offset was given without field.", hint))
            }
            (None, _) => {
                cut(&mut model, warnings);
                Ok(Shown::Whole(model))
            }
        }
    }
}

impl Shown {
    /// Makes a whole model the one member `name` of the reply.
    pub(super) fn under(self, name: &str) -> Self {
        match self {
            Self::Whole(model) => Self::Whole(json!({ name: model })),
            page => page,
        }
    }
}

/// Cuts the largest parts of a model that is too large for a reply, and says so first.
pub(crate) fn cut(model: &mut Value, warnings: &mut Vec<String>) {
    let mut excess = match size(model) {
        0..=WHOLE_UP_TO => return,
        bytes => bytes - CUT_DOWN_TO,
    };
    let mut fields = Vec::new();
    let mut texts = Vec::new();
    collect(model, &FieldPath::default(), &Value::is_string, &mut texts);
    cut_largest(texts, &mut excess, &mut fields);
    // Thousands of short rows have no long text to cut, so whole lists go.
    if size(model) > WHOLE_UP_TO {
        let mut lists = Vec::new();
        collect(model, &FieldPath::default(), &Value::is_array, &mut lists);
        cut_largest(lists, &mut excess, &mut fields);
    }
    let more = if fields.len() > 5 { " and more" } else { "" };
    fields.truncate(5);
    warnings.insert(0, format!(
        "Too long to show whole: {}{more}. Read one by passing it as field; change it with replaceText or by name.",
        fields.join(", ")
    ));
}

/// One field of a model from `offset` on, counted in characters. What is no text is given as JSON.
fn page(mut model: Value, field: &str, offset: usize) -> Result<FieldPage> {
    let whole = match find_field(&mut model, field)?.take() {
        Value::String(text) => text,
        other => other.to_string(),
    };
    let total = whole.chars().count();
    if offset > total {
        return Err(Error::invalid(
            format!("offset {offset} is past the end of that field, which has {total} characters."),
            "Start at 0 and follow nextOffset.",
        ));
    }
    let mut bytes = 0;
    let fits = |c: &char| {
        bytes += escaped_length(*c);
        bytes <= PAGE
    };
    let text: String = whole.chars().skip(offset).take_while(fits).collect();
    let end = offset + text.chars().count();
    let truncated = end < total;
    Ok(FieldPage {
        field: field.to_owned(),
        text,
        offset,
        total,
        truncated,
        next_offset: truncated.then_some(end),
    })
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn collect<'a>(
    value: &'a mut Value,
    at: &FieldPath,
    wanted: &dyn Fn(&Value) -> bool,
    found: &mut Vec<(FieldPath, &'a mut Value)>,
) {
    if wanted(value) {
        return found.push((at.clone(), value));
    }
    match value {
        Value::Object(members) => {
            members.iter_mut().for_each(|(name, member)| collect(member, &at.member(name), wanted, found))
        }
        Value::Array(list) => list
            .iter_mut()
            .enumerate()
            .for_each(|(index, element)| collect(element, &at.element(index), wanted, found)),
        _ => {}
    }
}

fn cut_largest(mut parts: Vec<(FieldPath, &mut Value)>, excess: &mut usize, fields: &mut Vec<String>) {
    parts.sort_by_cached_key(|(_, part)| std::cmp::Reverse(size(part)));
    for (field, part) in parts {
        let before = size(part);
        if *excess == 0 || before < 2 * KEPT {
            break;
        }
        let (start, amount) = match &*part {
            Value::String(text) => (clip(text, KEPT), format!("{} characters", text.chars().count())),
            other => ("", format!("{} rows", other.as_array().map_or(0, Vec::len))),
        };
        *part = format!("{start}…{FIELD_CUT} {amount} in all; read them with field \"{field}\"]").into();
        *excess = excess.saturating_sub(before.saturating_sub(size(part)));
        fields.push(field.to_string());
    }
}
