//! Reading, creating and changing what is inside a request, a folder or a collection.

mod collection;
mod folder;
mod request;

pub use collection::{GetCollection, UpdateCollection};
pub use folder::{CreateFolder, GetFolder, UpdateFolder};
pub use request::{CreateRequest, GetRequest, UpdateRequest};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::collection::{Editing, bounded_warnings};
use super::format::{FileKind, Format};
use super::model::{Document, Replacement, apply_patch, long_text, replace_text};
use crate::{Error, RelPath, Result};

/// The arguments that choose what a read shows.
#[derive(Debug, Deserialize, JsonSchema)]
struct Excerpt {
    /// Read only this field, uncut
    field: Option<String>,
    offset: Option<usize>,
}

impl Excerpt {
    /// `reply` with the page of `model` that was asked for, or else with all of it as `whole` lays it out.
    fn reply(
        &self,
        mut reply: Value,
        mut model: Value,
        mut warnings: Vec<String>,
        whole: impl FnOnce(Value) -> Value,
    ) -> Result<Value> {
        let shown = match (&self.field, self.offset) {
            (Some(field), offset) => long_text::page(model, field, offset.unwrap_or(0))?,
            (None, Some(1..)) => {
                let hint = "Name the text to read, as in field: \"request.body.json\".";
                return Err(Error::invalid("offset was given without field.", hint));
            }
            (None, _) => {
                long_text::cut(&mut model, &mut warnings);
                whole(model)
            }
        };
        if let (Some(reply), Value::Object(shown)) = (reply.as_object_mut(), shown) {
            reply.extend(shown);
            reply.insert("warnings".into(), bounded_warnings(&warnings).into());
        }
        Ok(reply)
    }
}

/// The arguments that say how something is to change.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Change {
    expected_revision: String,
    patch: Option<Map<String, Value>>,
    replace_text: Option<Vec<Replacement>>,
    #[serde(default)]
    dry_run: bool,
}

impl Change {
    /// `before` with the patch applied, and then the replacements.
    fn apply(
        &self,
        format: Format,
        kind: FileKind,
        before: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value> {
        let patched = match (&self.patch, &self.replace_text) {
            (Some(patch), _) => apply_patch(format, kind, before, patch, warnings)?,
            (None, Some(_)) => before.clone(),
            (None, None) => {
                let hint =
                    r#"Give patch, as in {"request": {"headers": {"Accept": "text/csv"}}}, or replaceText."#;
                return Err(Error::invalid("Neither patch nor replaceText was given.", hint));
            }
        };
        match &self.replace_text {
            Some(replacements) => {
                apply_patch(format, kind, &patched, &replace_text(&patched, replacements)?, warnings)
            }
            None => Ok(patched),
        }
    }
}

impl Editing<'_, '_> {
    /// The file at `path`, if there is one.
    fn document(&mut self, path: &RelPath, kind: FileKind) -> Result<Option<Document>> {
        let format = self.collection.format;
        self.read(path)?.map(|bytes| Document::parse(format, kind, path, &bytes)).transpose()
    }

    /// Makes the file at `path`, which is `existing` or is yet to be made, hold `model`.
    fn write_model(
        &mut self,
        path: &RelPath,
        kind: FileKind,
        existing: Option<&Document>,
        model: &Value,
    ) -> Result<()> {
        let document = match existing {
            Some(existing) => existing.edit(model)?,
            None => Document::create(self.collection.format, kind, model)?,
        };
        self.warnings
            .extend(existing.map_or_else(|| document.warnings(), |old| document.warnings_since(old)));
        self.put(path, document.text())
    }
}

/// The `name` of `after`, if a patch changed it.
fn new_name<'a>(before: &Value, after: &'a Value) -> Option<&'a str> {
    after["name"].as_str().filter(|_| after["name"] != before["name"])
}
