//! A folder's own settings, which its requests inherit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::arguments::check_new_name;
use crate::bruno::format::Document;
use crate::bruno::model::patch::normalize;
use crate::bruno::model::{FileKind, prune};
use crate::bruno::store::{Editor, Reader, Store, Subject, names};
use crate::bruno::tools::arguments::Patching;
use crate::bruno::tools::excerpt::{Excerpt, Shown};
use crate::bruno::tools::reply::{ChangeReply, bounded_warnings};
use crate::revision::Revision;
use crate::{Call, Error, RelPath, Result};

/// The input of `get_folder`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetFolder {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    excerpt: Excerpt,
}

/// The input of `create_folder`.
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

/// The input of `update_folder`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateFolder {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    change: Patching,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FolderReply {
    relative_path: RelPath,
    revision: Revision,
    settings_revision: Revision,
    #[serde(flatten)]
    shown: Shown,
    warnings: Vec<String>,
}

pub(crate) fn get(store: &Store, input: GetFolder) -> Result<FolderReply> {
    let collection = store.collection(&input.collection_root)?;
    let reader = store.reader(&collection);
    let path = existing_folder(&reader, &input.relative_path)?;
    // Taken first, so that it is never newer than what is shown.
    let revision = store.folder_snapshot(&collection, &path)?.revision;
    let document = reader.document(&collection.settings_file(&path));
    let document = document.map_err(|error| error.with("revision", revision.to_string()))?;
    let mut warnings = collection.warnings;
    warnings.extend(document.iter().flat_map(Document::warnings));
    let shown = input.excerpt.show(settings(&path, document.as_ref()), &mut warnings)?.under("folder");
    let settings_revision = reader.original_settings_revision(&path)?;
    Ok(FolderReply {
        relative_path: path,
        revision,
        settings_revision,
        shown,
        warnings: bounded_warnings(&warnings),
    })
}

pub(crate) fn create(store: &Store, call: &Call, input: CreateFolder) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    Ok(store.write(call, &collection, input.dry_run).commit(|editor| input.plan(editor))?.into())
}

pub(crate) fn update(store: &Store, call: &Call, input: UpdateFolder) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    Ok(store.write(call, &collection, input.change.dry_run).commit(|editor| input.plan(editor))?.into())
}

/// Plans a new folder in `parent`, and returns its path and its settings file.
fn add(
    editor: &mut Editor<'_>,
    parent: &RelPath,
    name: &str,
    mut given: Map<String, Value>,
) -> Result<(RelPath, Document)> {
    let path = names::folder_path(parent, name)?;
    editor.claim(&path, None)?;
    given.retain(|_, member| !member.is_null());
    given.insert("name".into(), name.into());
    let mut model = normalize(editor.collection.format, FileKind::Folder, &given, &mut editor.warnings)?;
    editor.complete_seq(&mut model, FileKind::Folder, parent)?;
    let file = editor.collection.settings_file(&path);
    let document = editor.new_document(&file, &model)?;
    editor.put(&file, document.text())?;
    Ok((path, document))
}

impl CreateFolder {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let parent = editor.ensure_folder(&self.parent_path)?;
        let (path, document) = add(editor, &parent, &self.name, self.folder.clone().unwrap_or_default())?;
        editor.warnings.extend(document.warnings());
        Ok(Subject::Folder(path))
    }
}

impl UpdateFolder {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let path = existing_folder(editor, &self.relative_path)?;
        let subject = Subject::Settings(path.clone());
        editor.check_revision(&subject, &self.change.expected_revision)?;
        let file = editor.collection.settings_file(&path);
        let document = editor.document(&file)?;
        let before = settings(&path, document.as_ref());
        let mut after =
            self.change.apply(editor.collection.format, FileKind::Folder, &before, &mut editor.warnings)?;
        check_new_name(&before, &after)?;
        prune(&mut after);
        if after != before {
            editor.put_model(&file, document.as_ref(), &after)?;
        }
        Ok(subject)
    }
}

fn existing_folder(reader: &Reader<'_>, text: &str) -> Result<RelPath> {
    let path = reader.folder(text)?;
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
