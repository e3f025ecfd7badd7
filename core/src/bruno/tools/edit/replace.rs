//! Replacing a text wherever it occurs in some parts of a request.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::bruno::analysis::variables::fields;
use crate::bruno::model::patch::{apply_patch, params};
use crate::bruno::model::view::Item;
use crate::bruno::model::{FileKind, Format};
use crate::{Error, Result};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Replace {
    pub(super) old: String,
    new: String,
    /// Default url
    fields: Option<Vec<Part>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Part {
    Url,
    Headers,
    Body,
    Scripts,
    Docs,
}

impl Part {
    /// As `replace.fields` spells it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Url => "url",
            Self::Headers => "headers",
            Self::Body => "body",
            Self::Scripts => "scripts",
            Self::Docs => "docs",
        }
    }

    /// The part that the text at `pointer` belongs to.
    fn of(pointer: &str) -> Option<Self> {
        let steps: Vec<&str> = pointer.split('/').skip(1).collect();
        match steps.as_slice() {
            ["request", "url"] => Some(Self::Url),
            ["description"] | ["request", "docs"] | ["request", .., "description"] => Some(Self::Docs),
            ["request", "headers", ..] => Some(Self::Headers),
            ["request", "body", ..] => Some(Self::Body),
            ["request", "script" | "tests", ..] => Some(Self::Scripts),
            _ => None,
        }
    }
}

impl Replace {
    pub(super) fn check(&self) -> Result<()> {
        if self.old.is_empty() {
            return Err(Error::invalid(
                "replace.old is empty.",
                "Give the text to replace, as the files have it.",
            ));
        }
        Ok(())
    }

    /// The parts of `model` that hold the old text and were not asked for.
    pub(super) fn other_parts(&self, model: &Value) -> Vec<Part> {
        let holding = fields(model).into_iter().filter(|field| field.text.contains(&self.old));
        holding.filter_map(|field| Part::of(&field.pointer)).filter(|part| !self.covers(*part)).collect()
    }

    /// `before` with the text replaced. The new texts go through a patch, so that they are checked like any
    /// others and the rows follow the URL.
    pub(super) fn apply(&self, format: Format, before: &Value, warnings: &mut Vec<String>) -> Result<Value> {
        let mut replaced = before.clone();
        for field in fields(before) {
            if field.text.contains(&self.old)
                && Part::of(&field.pointer).is_some_and(|part| self.covers(part))
                && let Some(slot) = replaced.pointer_mut(&field.pointer)
            {
                *slot = field.text.replace(&self.old, &self.new).into();
            }
        }
        let mut patch = differing(before, &replaced);
        if patch.is_empty() {
            return Ok(replaced);
        }
        if let Some(request) = patch.get_mut("request") {
            *request = differing(&before["request"], request).into();
        }
        if let Some(body) = patch.get_mut("request").and_then(|request| request.get_mut("body")) {
            // With its mode, or a text in an idle body would make that the one that is sent.
            body["mode"] = before["request"]["body"]["mode"].clone();
        }
        let mut own_warnings = Vec::new();
        let mut after = apply_patch(format, FileKind::Request, before, &patch, &mut own_warnings)?;
        if url_of(&after) != url_of(before) {
            let outdated = params::standing_warnings(&after);
            own_warnings.retain(|warning| !outdated.contains(warning));
            params::follow_renames(before, &mut after);
            own_warnings.extend(params::standing_warnings(&after));
            follow_in_examples(&mut after, |url| url.replace(&self.old, &self.new))?;
        }
        warnings.extend(own_warnings);
        Ok(after)
    }

    fn covers(&self, part: Part) -> bool {
        match self.fields.as_deref() {
            None | Some([]) => part == Part::Url,
            Some(parts) => parts.contains(&part),
        }
    }
}

pub(super) fn url_of(item: &Value) -> &str {
    Item::new(item).request().url()
}

/// Gives each of a request's examples the URL that `change` makes of its own.
pub(super) fn follow_in_examples(item: &mut Value, change: impl Fn(&str) -> String) -> Result<()> {
    for example in item.get_mut("examples").and_then(Value::as_array_mut).into_iter().flatten() {
        let url = change(url_of(example));
        if url != url_of(example) {
            let before = example.clone();
            example["request"]["url"] = url.into();
            // An example is never sent, so what a request would be warned of does not matter.
            params::keep_in_step(&before, example, None, &mut Vec::new())?;
            params::follow_renames(&before, example);
        }
    }
    Ok(())
}

/// The members of `after` that are not as in `before`.
fn differing(before: &Value, after: &Value) -> Map<String, Value> {
    let members = after.as_object().into_iter().flatten();
    members
        .filter(|(key, value)| before[*key] != **value)
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
