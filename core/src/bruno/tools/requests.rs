//! Reading, creating and changing one request. Reading and changing touch no other file, so their
//! cost does not grow with the collection.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::arguments::check_new_name;
use super::reply::Pruned;
use super::resolve::{self, Resolved, ShellVariable};
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::model::patch::{normalize, params, with_effective_settings};
use crate::bruno::model::view::Item;
use crate::bruno::store::{Editor, Store, Subject, names};
use crate::bruno::tools::arguments::Patching;
use crate::bruno::tools::excerpt::{Excerpt, Shown};
use crate::bruno::tools::reply::{ChangeReply, bounded_warnings};
use crate::revision::Revision;
use crate::{Call, RelPath, Result};

/// The input of `get_request`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetRequest {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    excerpt: Excerpt,
    /// Add what is sent, with variables filled
    #[serde(default)]
    resolve: bool,
    environment: Option<String>,
    global_environment: Option<String>,
    /// Examples by name only
    #[serde(default)]
    brief: bool,
    /// A shell command instead
    #[serde(rename = "as")]
    form: Option<Form>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Form {
    Curl,
}

/// The input of `create_request`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateRequest {
    collection_root: String,
    /// Made if missing
    #[serde(default)]
    parent_path: String,
    name: String,
    item: Map<String, Value>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of `update_request`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateRequest {
    collection_root: String,
    relative_path: String,
    #[serde(flatten)]
    change: Patching,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RequestReply {
    relative_path: RelPath,
    revision: Revision,
    #[serde(flatten)]
    shown: Shown,
    /// What has to be set for a curl command.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shell_variables: Vec<ShellVariable>,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved: Option<Pruned<Resolved>>,
}

pub(crate) fn get(store: &Store, input: GetRequest) -> Result<RequestReply> {
    let reader = store.reader(&store.collection(&input.collection_root)?);
    let (path, bytes) = reader.request(&input.relative_path)?;
    let revision = Revision::of(&*bytes);
    // A broken file can still be moved or deleted, which takes its revision.
    let document =
        reader.parse(&path, &bytes).map_err(|error| error.with("revision", revision.to_string()))?;
    let (environment, global) = (input.environment.as_deref(), input.global_environment.as_deref());
    let mut warnings = [reader.collection.warnings.clone(), document.warnings()].concat();
    let (shown, shell_variables) = match input.form {
        Some(Form::Curl) => {
            let curl = resolve::curl(&reader, &path, document.model(), environment, global)?;
            warnings.splice(..0, curl.warnings);
            (input.excerpt.show(json!({ "curl": curl.command }), &mut warnings)?, curl.variables)
        }
        None => {
            let mut item = with_effective_settings(document.model());
            warnings.extend(params::out_of_step(&item));
            if input.brief && input.excerpt.field.is_none() {
                name_examples(&mut item);
            }
            (input.excerpt.show(item, &mut warnings)?.under("item"), Vec::new())
        }
    };
    let mut resolved = None;
    if input.resolve || input.form.is_none() && (environment.is_some() || global.is_some()) {
        resolved = Some(Pruned(resolve::resolve(&reader, &path, document.model(), environment, global)?));
    }
    let warnings = bounded_warnings(&warnings);
    Ok(RequestReply { relative_path: path, revision, shown, shell_variables, warnings, resolved })
}

/// Leaves only the names of the examples. They are texts and not rows, so that a patch which sends
/// the item back is refused, and does not empty the examples.
fn name_examples(item: &mut Value) {
    let names: Value = Item::new(item).examples().iter().map(|example| example.name()).collect();
    if let Some(examples) = item.get_mut("examples") {
        *examples = names;
    }
}

pub(crate) fn create(store: &Store, call: &Call, input: CreateRequest) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    Ok(store.write(call, &collection, input.dry_run).commit(|editor| input.plan(editor))?.into())
}

pub(crate) fn update(store: &Store, call: &Call, input: UpdateRequest) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    Ok(store.write(call, &collection, input.change.dry_run).commit(|editor| input.plan(editor))?.into())
}

/// Plans a new request in the folder `parent`, and returns its path and its file.
fn add(
    editor: &mut Editor<'_>,
    parent: &RelPath,
    name: &str,
    mut item: Map<String, Value>,
) -> Result<(RelPath, Document)> {
    let format = editor.collection.format;
    let path = names::request_path(parent, name, format)?;
    editor.claim(&path, None)?;
    item.insert("name".into(), name.into());
    let mut model = normalize(format, FileKind::Request, &item, &mut editor.warnings)?;
    editor.complete_seq(&mut model, FileKind::Request, parent)?;
    let document = editor.new_document(&path, &model)?;
    editor.put(&path, document.text())?;
    Ok((path, document))
}

impl CreateRequest {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let parent = editor.ensure_folder(&self.parent_path)?;
        let (path, document) = add(editor, &parent, &self.name, self.item.clone())?;
        editor.warnings.extend(document.warnings());
        Ok(Subject::File(path))
    }
}

impl UpdateRequest {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let (path, bytes) = editor.request(&self.relative_path)?;
        let subject = Subject::File(path.clone());
        editor.check_revision(&subject, &self.change.expected_revision)?;
        let document = editor.parse(&path, &bytes)?;
        let after = self.change.apply(
            document.format(),
            FileKind::Request,
            document.model(),
            &mut editor.warnings,
        )?;
        check_new_name(document.model(), &after)?;
        editor.put_model(&path, Some(&document), &after)?;
        Ok(subject)
    }
}
