//! One request. Reading and changing it touch no other file, so their cost does not grow with the collection.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Change, Excerpt, new_name};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, names};
use crate::bruno::format::FileKind;
use crate::bruno::model::{Document, normalize, params, with_effective_settings};
use crate::revision::Revision;
use crate::{Call, Result};

/// The input of [`Bruno::get_request`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetRequest {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    excerpt: Excerpt,
    /// Add the URL, headers, auth and scripts that apply after inheritance and variables
    #[serde(default)]
    resolve: bool,
    environment: Option<String>,
    global_environment: Option<String>,
}

/// The input of [`Bruno::create_request`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateRequest {
    collection_root: String,
    /// Folder; made if missing
    #[serde(default)]
    parent_path: String,
    name: String,
    item: Map<String, Value>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of [`Bruno::update_request`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateRequest {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    change: Change,
}

impl Bruno {
    /// Reads a request, and on demand what it would send.
    pub fn get_request(&self, _call: &Call, input: GetRequest) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let (path, bytes) = self.reading(&collection, |reading| reading.request(&input.relative_path))?;
        let revision = Revision::of(&*bytes).to_string();
        // A broken file can still be moved or deleted, which takes its revision.
        let document = Document::parse(collection.format, FileKind::Request, &path, &bytes)
            .map_err(|error| error.with("revision", revision.as_str()))?;
        let item = with_effective_settings(document.model());
        let warnings = [collection.warnings(), document.warnings(), params::out_of_step(&item)].concat();
        let head = json!({ "relativePath": path, "revision": revision });
        let mut reply = input.excerpt.reply(head, item, warnings, |item| json!({ "item": item }))?;
        let (environment, global) = (input.environment.as_deref(), input.global_environment.as_deref());
        if input.resolve || environment.is_some() || global.is_some() {
            reply["resolved"] = self.resolve(&collection, &path, document.model(), environment, global)?;
        }
        Ok(reply)
    }

    /// Adds a request, in a file that is named after it.
    pub fn create_request(&self, _call: &Call, input: CreateRequest) -> Result<Value> {
        self.mutate(&self.collection(&input.collection_root)?, input.dry_run, |editing| input.plan(editing))
    }

    /// Changes a request in place.
    pub fn update_request(&self, _call: &Call, input: UpdateRequest) -> Result<Value> {
        self.mutate(&self.collection(&input.collection_root)?, input.change.dry_run, |editing| {
            input.plan(editing)
        })
    }
}

impl CreateRequest {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let format = editing.collection.format;
        let parent = editing.ensure_folder(&self.parent_path)?;
        let path = names::request_path(&parent, &self.name, format)?;
        editing.claim(&path, None)?;
        let mut item = self.item.clone();
        item.insert("name".into(), self.name.as_str().into());
        let mut model = normalize(format, FileKind::Request, &item, &mut editing.warnings)?;
        if model["seq"].is_null() {
            model["seq"] = editing.next_seq(&parent)?.into();
        }
        editing.write_model(&path, FileKind::Request, None, &model)?;
        Ok(Subject::File(path))
    }
}

impl UpdateRequest {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let format = editing.collection.format;
        let (path, bytes) = editing.request(&self.relative_path)?;
        let subject = Subject::File(path.clone());
        editing.check_revision(&subject, &self.change.expected_revision)?;
        let document = Document::parse(format, FileKind::Request, &path, &bytes)?;
        let after = self.change.apply(format, FileKind::Request, document.model(), &mut editing.warnings)?;
        new_name(document.model(), &after).map(names::check_display_name).transpose()?;
        editing.write_model(&path, FileKind::Request, Some(&document), &after)?;
        Ok(subject)
    }
}
