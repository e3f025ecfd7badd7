//! A folder's own settings, which its requests inherit.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Change, Excerpt, new_name};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, names};
use crate::bruno::format::{FileKind, prune};
use crate::bruno::model::{Document, normalize};
use crate::{Call, Error, RelPath, Result};

/// The input of [`Bruno::get_folder`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetFolder {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    excerpt: Excerpt,
}

/// The input of [`Bruno::create_folder`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateFolder {
    collection_root: String,
    #[serde(default)]
    parent_path: String,
    name: String,
    folder: Option<Map<String, Value>>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of [`Bruno::update_folder`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateFolder {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    change: Change,
}

impl Bruno {
    /// Reads a folder's settings.
    pub fn get_folder(&self, _call: &Call, input: GetFolder) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        self.reading(&collection, |reading| {
            let path = existing_folder(reading, &input.relative_path)?;
            // Taken first, so that it is never newer than what is shown.
            let revision = self.folder_snapshot(&collection, &path)?.revision;
            let document = reading
                .document(&collection.settings_file(&path), FileKind::Folder)
                .map_err(|error| error.with("revision", revision.to_string()))?;
            let head = json!({
                "relativePath": path,
                "revision": revision,
                "settingsRevision": reading.original_settings_revision(&path)?,
            });
            let mut warnings = collection.warnings();
            warnings.extend(document.iter().flat_map(Document::warnings));
            let folder = settings(&path, document.as_ref());
            input.excerpt.reply(head, folder, warnings, |folder| json!({ "folder": folder }))
        })
    }

    /// Adds a folder with its settings file.
    pub fn create_folder(&self, _call: &Call, input: CreateFolder) -> Result<Value> {
        self.mutate(&self.collection(&input.collection_root)?, input.dry_run, |editing| input.plan(editing))
    }

    /// Changes a folder's settings, and gives it a settings file if it has none.
    pub fn update_folder(&self, _call: &Call, input: UpdateFolder) -> Result<Value> {
        self.mutate(&self.collection(&input.collection_root)?, input.change.dry_run, |editing| {
            input.plan(editing)
        })
    }
}

impl CreateFolder {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let parent = editing.ensure_folder(&self.parent_path)?;
        let path = names::folder_path(&parent, &self.name)?;
        editing.claim(&path, None)?;
        let mut given = self.folder.clone().unwrap_or_default();
        given.retain(|_, member| !member.is_null());
        given.insert("name".into(), self.name.as_str().into());
        let mut model =
            normalize(editing.collection.format, FileKind::Folder, &given, &mut editing.warnings)?;
        if model["meta"]["seq"].is_null() {
            model["meta"]["seq"] = editing.next_seq(&parent)?.into();
        }
        editing.write_model(&editing.collection.settings_file(&path), FileKind::Folder, None, &model)?;
        Ok(Subject::Folder(path))
    }
}

impl UpdateFolder {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let path = existing_folder(editing, &self.relative_path)?;
        let subject = Subject::Settings(path.clone());
        editing.check_revision(&subject, &self.change.expected_revision)?;
        let file = editing.collection.settings_file(&path);
        let document = editing.document(&file, FileKind::Folder)?;
        let before = settings(&path, document.as_ref());
        let mut after =
            self.change.apply(editing.collection.format, FileKind::Folder, &before, &mut editing.warnings)?;
        new_name(&before["meta"], &after["meta"]).map(names::check_display_name).transpose()?;
        prune(&mut after);
        if after != before {
            editing.write_model(&file, FileKind::Folder, document.as_ref(), &after)?;
        }
        Ok(subject)
    }
}

fn existing_folder(editing: &Editing<'_, '_>, text: &str) -> Result<RelPath> {
    let path = editing.folder(text)?;
    if path.is_root() {
        let hint = "Its settings are read with get_collection and changed with update_collection.";
        return Err(Error::invalid("That path is the collection itself, not a folder in it.", hint));
    }
    Ok(path)
}

/// A folder without a settings file shows its directory's name and passes the auth above it on.
fn settings(path: &RelPath, document: Option<&Document>) -> Value {
    match document {
        Some(document) => document.model().clone(),
        None => json!({ "meta": { "name": path.name() }, "request": { "auth": { "mode": "inherit" } } }),
    }
}
