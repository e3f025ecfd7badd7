//! Listing workspaces and collections, and changing which collections a workspace registers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::reply::{BriefError, Named, short};
use crate::bruno::store::{CollectionReport, Registry, Status, Store, Subject, Workspace, WorkspaceReport};
use crate::bruno::tools::paging::{Page, Paging};
use crate::bruno::tools::reply::ChangeReply;
use crate::revision::Revision;
use crate::text::listing::some_of;
use crate::{Call, Code, Error, Location, Result};

/// The input of `list_workspaces`.
#[derive(Deserialize, JsonSchema)]
pub struct ListWorkspaces {
    #[serde(flatten)]
    paging: Paging,
}

/// The input of `list_collections`.
#[derive(Deserialize, JsonSchema)]
pub struct ListCollections {
    /// Also unregistered ones
    discover: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

/// The input of `register_collection` and `unregister_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangeRegistration {
    collection_root: String,
    /// Default: the first
    workspace_path: Option<String>,
    /// From list_workspaces
    expected_revision: String,
    dry_run: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListedWorkspace {
    path: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<String>,
    status: Status,
    collection_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<BriefError>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CollectionList {
    collections: CollectionPage,
    allowed_roots: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CollectionPage {
    #[serde(flatten)]
    page: Page<ListedCollection>,
    snapshot_token: Revision,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedCollection {
    #[serde(skip_serializing_if = "Option::is_none")]
    workspace_path: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    workspace_name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    path: String,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'static str>,
    registered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<BriefError>,
}

pub(crate) fn list_workspaces(store: &Store, input: ListWorkspaces) -> Result<Page<ListedWorkspace>> {
    let show = |workspace: &WorkspaceReport| ListedWorkspace {
        path: workspace.path.display().to_string(),
        name: short(workspace.name.as_deref().unwrap_or_default()),
        revision: workspace.revision.clone(),
        status: workspace.status,
        collection_count: workspace.collections.len(),
        error: workspace.problem.as_ref().map(BriefError::from),
    };
    let all = store.workspace_reports();
    input.paging.page(state_of(all.iter().map(show)), "workspaces", &all, show)
}

pub(crate) fn list_collections(store: &Store, input: ListCollections) -> Result<CollectionList> {
    let workspaces = store.workspace_reports();
    let (mut all, mut warnings) = (Vec::new(), Vec::new());
    for workspace in &workspaces {
        all.extend(workspace.collections.iter().map(|report| (report.clone(), Some(workspace))));
        // Desktop is optional, so a workspace that is missing matters only if the user named it.
        if let Some(problem) = &workspace.problem
            && (workspace.status != Status::Missing || !store.settings().workspace_paths.is_empty())
        {
            warnings.push(format!("A workspace was left out: {}", problem.message()));
        }
    }
    warnings.truncate(10);

    let discover = input.discover.unwrap_or(false);
    let registered: HashSet<PathBuf> = all.iter().map(|(report, _)| report.path.clone()).collect();
    // The search costs a walk, so without discover it is made only in place of an empty answer.
    if discover || !all.iter().any(|(report, _)| report.status == Status::Ok) {
        let search = store.discover();
        let found = search.found.iter().map(Location::absolute).filter(|path| !registered.contains(path));
        let found: Vec<PathBuf> = found.collect();
        if discover {
            for path in found {
                let label = path.file_name().unwrap_or_default().to_string_lossy();
                all.push((store.collection_report(&path, &label), None));
            }
            warnings.extend(search.warning);
        } else if !found.is_empty() {
            let paths = some_of(found.iter().map(|path| path.display().to_string()), 5);
            warnings.push(format!(
                "These collections are not registered, and can be used all the same: {paths}. discover: true lists them."
            ));
        } else if all.is_empty() && !store.allowed_roots().is_empty() {
            warnings.push(
                "No collection is registered, and discover: true finds none in the allowed roots.".into(),
            );
        }
    }
    if store.allowed_roots().is_empty() {
        warnings.push(store.roots_hint());
    }

    let show = |(report, workspace): &(CollectionReport, Option<&WorkspaceReport>)| ListedCollection {
        workspace_path: workspace.map(|workspace| workspace.path.display().to_string()),
        workspace_name: short(workspace.and_then(|workspace| workspace.name.as_deref()).unwrap_or_default()),
        name: short(&report.name),
        path: report.path.display().to_string(),
        status: report.status,
        format: report.format,
        registered: workspace.is_some(),
        error: report.problem.as_ref().map(BriefError::from),
    };
    let snapshot_token = state_of(all.iter().map(show));
    let query = if discover { "all collections" } else { "registered collections" };
    let page = input.paging.page(snapshot_token, query, &all, show)?;
    let allowed_roots =
        store.allowed_roots().iter().take(20).map(|root| root.display().to_string()).collect();
    Ok(CollectionList { collections: CollectionPage { page, snapshot_token }, allowed_roots, warnings })
}

pub(crate) fn register(store: &Store, call: &Call, input: ChangeRegistration) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    store.refuse_to_widen_roots(&collection.location)?;
    let workspace = store.workspace(input.workspace_path.as_deref())?;
    let (root, config) = (collection.location.absolute(), store.reader(&collection).config_named_in_full()?);
    let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
    let name = config.view().name().filter(|name| !name.trim().is_empty()).unwrap_or(&folder_name);
    change_registration(store, call, &input, &workspace, &root, |registry, warnings| {
        if !registry.add(name, &root)? {
            warnings.push("The collection was registered there already.".into());
        }
        Ok(())
    })
}

pub(crate) fn unregister(store: &Store, call: &Call, input: ChangeRegistration) -> Result<ChangeReply> {
    let workspace = store.workspace(input.workspace_path.as_deref());
    let root = match store.confine(&input.collection_root) {
        Ok(location) => location.absolute(),
        // The entry of a collection that is gone may be cleared up wherever that was.
        Err(refusal) => {
            let listing =
                workspace.as_ref().ok().and_then(|workspace| store.read_workspace(workspace).1.ok());
            let mut paths =
                listing.into_iter().flat_map(|listing| listing.registrations).map(|entry| entry.path);
            paths
                .find(|path| path == Path::new(&input.collection_root) && store.is_absent(path))
                .ok_or(refusal)?
        }
    };
    let workspace = workspace?;
    change_registration(store, call, &input, &workspace, &root, |registry, _| {
        if registry.remove(|path| path == root)? {
            return Ok(());
        }
        Err(Error::new(
            Code::NotFound,
            format!("{} is not registered in {}.", root.display(), workspace.file),
            "list_collections shows the workspacePath of each collection.",
        ))
    })
}

fn change_registration(
    store: &Store,
    call: &Call,
    input: &ChangeRegistration,
    workspace: &Workspace,
    root: &Path,
    change: impl Fn(&mut Registry<'_>, &mut Vec<String>) -> Result<()>,
) -> Result<ChangeReply> {
    let subject = Subject::File(workspace.file.path().clone());
    let changed =
        store.write(call, &workspace.as_collection(), input.dry_run.unwrap_or(false)).commit(|editor| {
            let mut registry = Registry::open(workspace, editor)?;
            editor.check_revision(&subject, &input.expected_revision)?;
            change(&mut registry, &mut editor.warnings)?;
            registry.save(editor)?;
            Ok(subject.clone())
        })?;
    let mut reply = ChangeReply::from(changed);
    reply.subject =
        Named::Registration { root: root.display().to_string(), workspace_path: workspace.file.to_string() };
    Ok(reply)
}

/// Changes whenever one of these entries does.
fn state_of(entries: impl Iterator<Item = impl Serialize>) -> Revision {
    Revision::of_parts(entries.map(|entry| json!(entry).to_string()))
}
