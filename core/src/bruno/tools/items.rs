//! `list_items`, `delete_folder` and `delete_request`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reply::{BriefError, short};
use crate::bruno::format::Summary;
use crate::bruno::store::{Editor, Node, Store, Subject, stem};
use crate::bruno::tools::arguments::{chosen, require_confirmation};
use crate::bruno::tools::paging::{Page, Paging};
use crate::bruno::tools::reply::ChangeReply;
use crate::revision::Revision;
use crate::{Call, RelPath, Result};

const MOST_TAGS: usize = 20;
/// The members of a [`ListedItem`].
const FIELDS: &[&str] =
    &["type", "name", "relativePath", "revision", "seq", "method", "url", "tags", "error"];

/// The input of `list_items`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListItems {
    collection_root: String,
    parent_path: Option<String>,
    /// Default true
    recursive: Option<bool>,
    /// Only these members, e.g. url
    #[serde(default)]
    fields: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

/// The input of `delete_folder` and `delete_request`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteItem {
    collection_root: String,
    relative_path: String,
    /// From list_items
    expected_revision: String,
    confirm: Option<bool>,
    dry_run: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ItemList {
    #[serde(flatten)]
    page: Page<Value>,
    collection_revision: Revision,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedItem {
    #[serde(rename = "type", skip_serializing_if = "str::is_empty")]
    item_type: &'static str,
    name: String,
    relative_path: RelPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seq: Option<Value>,
    #[serde(skip_serializing_if = "String::is_empty")]
    method: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    url: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<BriefError>,
}

pub(crate) fn list(store: &Store, input: ListItems) -> Result<ItemList> {
    let fields = chosen("fields", &input.fields, FIELDS)?;
    let collection = store.collection(&input.collection_root)?;
    let parent = store.reader(&collection).folder(input.parent_path.as_deref().unwrap_or("."))?;
    let whole = store.snapshot(&collection)?;
    let mut warnings = collection.warnings.clone();
    let own_files = BTreeSet::from([collection.settings_file(&RelPath::default()), collection.marker_file()]);
    let broken = own_files.iter().filter_map(|path| whole.file(path)?.summary.as_ref().err());
    warnings.extend(broken.map(|error| error.message().to_owned()));

    let snapshot = if parent.is_root() || whole.folders().any(|folder| folder.path == parent) {
        whole.clone()
    } else {
        warnings.push(format!(
            "{parent} is ignored or is a link, so it is in no listing of the whole collection."
        ));
        store.folder_snapshot(&collection, &parent)?
    };
    warnings.extend(snapshot.warning());
    let recursive = input.recursive.unwrap_or(true);
    let prefix = if parent.is_root() { String::new() } else { format!("{parent}/") };
    let is_wanted = |item: &&Node| {
        item.path().as_str().strip_prefix(&prefix).is_some_and(|rest| recursive || !rest.contains('/'))
    };
    let all: Vec<&Node> = snapshot.items.iter().filter(is_wanted).collect();
    let query = format!("items {recursive} {}", collection.at(&parent));
    let page = if fields.is_empty() {
        input.paging.page(snapshot.revision, &query, &all, |item| json!(ListedItem::new(item)))?
    } else {
        input.paging.full_page(snapshot.revision, &query, &all, |item| ListedItem::new(item).only(&fields))?
    };
    Ok(ItemList { page, collection_revision: whole.revision, warnings })
}

impl ListedItem {
    fn new(item: &Node) -> Self {
        let unknown = Summary { item_type: "request", ..Summary::default() };
        let summary = item.file().and_then(|file| file.summary.as_ref().ok()).unwrap_or(&unknown);
        let (item_type, file_name, revision) = match item {
            Node::Folder(folder) => ("folder", folder.path.name(), Some(folder.revision)),
            Node::Request(file) => (summary.item_type, stem(&file.path), file.revision),
        };
        let whole = |seq: f64| if seq == (seq as i64) as f64 { Value::from(seq as i64) } else { seq.into() };
        Self {
            item_type,
            name: short(if summary.name.is_empty() { file_name } else { &summary.name }),
            relative_path: item.path().clone(),
            revision,
            seq: summary.seq.filter(|seq| seq.is_finite()).map(whole),
            method: short(&summary.method),
            url: short(&summary.url),
            tags: summary.tags.iter().take(MOST_TAGS).map(|tag| short(tag)).collect(),
            error: item.error().map(BriefError::from),
        }
    }

    fn only(&self, fields: &[&str]) -> Value {
        let mut item = json!(self);
        if let Some(members) = item.as_object_mut() {
            members.retain(|name, _| fields.contains(&name.as_str()));
        }
        item
    }
}

pub(crate) fn delete_folder(store: &Store, call: &Call, input: DeleteItem) -> Result<ChangeReply> {
    delete(store, call, &input, |editor| {
        let path = editor.inner_folder(&input.relative_path, "delete_collection")?;
        let contents = editor.leaving_contents(&path)?;
        editor.warnings.extend(contents.delete_warning());
        Ok(Subject::Folder(path))
    })
}

pub(crate) fn delete_request(store: &Store, call: &Call, input: DeleteItem) -> Result<ChangeReply> {
    delete(store, call, &input, |editor| {
        let (path, _) = editor.request(&input.relative_path)?;
        store.refuse_to_take_a_workspace(&editor.collection.at(&path))?;
        Ok(Subject::File(path))
    })
}

fn delete(
    store: &Store,
    call: &Call,
    input: &DeleteItem,
    find: impl Fn(&mut Editor<'_>) -> Result<Subject>,
) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    let dry_run = input.dry_run.unwrap_or(false);
    let changed = store.write(call, &collection, dry_run).commit(|editor| {
        let subject = find(editor)?;
        require_confirmation(input.confirm, dry_run, subject.path())?;
        editor.check_revision(&subject, &input.expected_revision)?;
        editor.trash(subject.path());
        Ok(subject)
    })?;
    Ok(changed.into())
}
