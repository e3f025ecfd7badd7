//! `list_workspaces`, `list_collections` and `list_items`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{CollectionReport, Status, WorkspaceReport};
use crate::bruno::Bruno;
use crate::bruno::collection::page::Paging;
use crate::bruno::collection::{Item, stem};
use crate::bruno::format::prune;
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::{Call, Error, Location, RelPath, Result};

/// A listing is for finding things, so it shows no more than this of one text.
const LONGEST_TEXT: usize = 300;
const MOST_TAGS: usize = 20;

/// The input of [`Bruno::list_workspaces`].
#[derive(Deserialize, JsonSchema)]
pub struct ListWorkspaces {
    #[serde(flatten)]
    paging: Paging,
}

/// The input of [`Bruno::list_collections`].
#[derive(Deserialize, JsonSchema)]
pub struct ListCollections {
    /// Also search the allowed roots for unregistered ones.
    discover: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

/// The input of [`Bruno::list_items`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListItems {
    /// Absolute path of the collection.
    collection_root: String,
    /// Only this folder's contents.
    parent_path: Option<String>,
    /// Default true.
    recursive: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

impl Bruno {
    /// A page of the known workspaces, the default one first.
    pub fn list_workspaces(&self, _: &Call, input: ListWorkspaces) -> Result<Value> {
        let show = |workspace: &WorkspaceReport| {
            pruned(json!({
                "path": workspace.path.to_string_lossy(),
                "name": workspace.name.as_deref().map(short),
                "revision": workspace.revision,
                "status": workspace.status,
                "collectionCount": workspace.collections.len(),
                "error": workspace.problem.as_ref().map(brief),
            }))
        };
        let all: Vec<Value> = self.workspace_reports().iter().map(show).collect();
        Ok(input.paging.page(state_of(&all), "workspaces", &all, Value::clone)?.into())
    }

    /// A page of the collections that the workspaces register and, if asked, of those found under the roots.
    pub fn list_collections(&self, _: &Call, input: ListCollections) -> Result<Value> {
        let workspaces = self.workspace_reports();
        let registered = || workspaces.iter().flat_map(|w| w.collections.iter().map(move |c| (c, w)));
        let mut all: Vec<Value> =
            registered().map(|(report, workspace)| show_collection(report, Some(workspace))).collect();
        // Desktop is optional, so a workspace that is missing matters only if the user named it.
        let matters =
            |w: &&WorkspaceReport| w.status != Status::Missing || !self.settings.workspace_paths.is_empty();
        let problems = workspaces.iter().filter(matters).filter_map(|workspace| workspace.problem.as_ref());
        let mut warnings: Vec<String> = problems
            .take(10)
            .map(|problem| format!("A workspace was left out: {}", problem.message()))
            .collect();

        let discover = input.discover.unwrap_or(false);
        if discover {
            let search =
                self.discover(self.allowed_roots().iter().map(|root| Location::trusted(root.as_path())));
            for location in search.found {
                let path = location.absolute();
                if registered().all(|(report, _)| report.path != path) {
                    let label = path.file_name().unwrap_or_default().to_string_lossy();
                    all.push(show_collection(&self.collection_report(&path, &label), None));
                }
            }
            warnings.extend(search.warning);
        }
        if self.allowed_roots().is_empty() {
            warnings.push(self.roots_hint());
        } else if all.is_empty() && !discover {
            warnings
                .push("No collection is registered. Pass discover: true to search the allowed roots.".into());
        }

        let token = state_of(&all);
        let query = if discover { "all collections" } else { "registered collections" };
        let mut page = input.paging.page(token, query, &all, Value::clone)?;
        page.insert("snapshotToken".into(), json!(token));
        let roots: Vec<_> = self.allowed_roots().iter().take(20).map(|root| root.to_string_lossy()).collect();
        Ok(json!({ "collections": page, "allowedRoots": roots, "warnings": warnings }))
    }

    /// A page of a collection's folders and requests, in the order in which the CLI runs them.
    pub fn list_items(&self, _: &Call, input: ListItems) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let parent =
            self.reading(&collection, |view| view.folder(input.parent_path.as_deref().unwrap_or(".")))?;
        let whole = self.snapshot(&collection)?;
        let mut warnings = collection.warnings();
        let own_files =
            [collection.settings_file(&RelPath::default()), RelPath::default().join("bruno.json")];
        let broken = own_files.iter().filter_map(|path| whole.file(path)?.summary.as_ref().err());
        warnings.extend(broken.map(|error| error.message().to_owned()));

        let snapshot = if parent.is_root() || whole.folders().any(|folder| folder.path == parent) {
            whole.clone()
        } else {
            warnings.push(format!(
                "{parent} is ignored or is a link, so it is in no listing of the whole collection."
            ));
            self.folder_snapshot(&collection, &parent)?
        };
        let recursive = input.recursive.unwrap_or(true);
        let prefix = if parent.is_root() { String::new() } else { format!("{parent}/") };
        let is_wanted = |item: &&Item| {
            item.path().as_str().strip_prefix(&prefix).is_some_and(|rest| recursive || !rest.contains('/'))
        };
        let all: Vec<&Item> = snapshot.items.iter().filter(is_wanted).collect();
        let query = format!("items {recursive} {}", collection.at(&parent));
        let mut page = input.paging.page(snapshot.revision, &query, &all, |item| show_item(item))?;
        page.insert("collectionRevision".into(), json!(whole.revision));
        page.extend((!warnings.is_empty()).then(|| ("warnings".to_owned(), warnings.into())));
        Ok(page.into())
    }
}

fn show_collection(report: &CollectionReport, workspace: Option<&WorkspaceReport>) -> Value {
    pruned(json!({
        "workspacePath": workspace.map(|workspace| workspace.path.to_string_lossy()),
        "workspaceName": workspace.and_then(|workspace| workspace.name.as_deref()).map(short),
        "name": short(&report.name),
        "path": report.path.to_string_lossy(),
        "status": report.status,
        "format": report.format,
        "registered": workspace.is_some(),
        "error": report.problem.as_ref().map(brief),
    }))
}

fn show_item(item: &Item) -> Value {
    let summary = item.file().and_then(|file| file.summary.as_ref().ok());
    let (item_type, file_name, revision) = match item {
        Item::Folder(folder) => ("folder", folder.path.name(), Some(folder.revision)),
        Item::Request(file) => {
            (summary.map_or("request", |known| known.item_type), stem(&file.path), file.revision)
        }
    };
    let name = summary.map(|known| known.name.as_str()).filter(|name| !name.is_empty()).unwrap_or(file_name);
    let mut shown = Map::with_capacity(9);
    let mut add = |key: &str, value: Option<Value>| shown.extend(value.map(|value| (key.to_owned(), value)));
    let text = |text: &str| (!text.is_empty()).then(|| Value::from(short(text)));
    add("type", text(item_type));
    add("name", text(name));
    add("relativePath", Some(item.path().as_str().into()));
    add("revision", revision.map(|revision| revision.to_string().into()));
    if let Some(summary) = summary {
        let whole = |seq: f64| if seq == (seq as i64) as f64 { Value::from(seq as i64) } else { seq.into() };
        add("seq", summary.seq.filter(|seq| seq.is_finite()).map(whole));
        add("method", text(&summary.method));
        add("url", text(&summary.url));
        add(
            "tags",
            (!summary.tags.is_empty())
                .then(|| summary.tags.iter().take(MOST_TAGS).map(|tag| short(tag)).collect()),
        );
    }
    add("error", item.error().map(brief));
    shown.into()
}

fn short(text: &str) -> String {
    let start = clip(text, LONGEST_TEXT);
    if start.len() < text.len() { format!("{start}{}", crate::text::marks::CUT) } else { text.to_owned() }
}

fn brief(error: &Error) -> Value {
    json!({ "code": error.code(), "message": clip(error.message(), 3 * LONGEST_TEXT) })
}

fn pruned(mut record: Value) -> Value {
    prune(&mut record);
    record
}

fn state_of(records: &[Value]) -> Revision {
    Revision::of_parts(records.iter().map(Value::to_string))
}
