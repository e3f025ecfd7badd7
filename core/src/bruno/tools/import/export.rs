//! Importing the export of another tool: read it into a tree, make that safe, and add it.

use serde::Serialize;
use serde_json::Value;

use super::free_names::visible;
use super::har::{self, LeftOut};
use super::surroundings::Surroundings;
use super::tree::{Naming, Tree};
use super::writer::Adder;
use super::{Context, ImportReply, insomnia, postman, renaming, scopes, secrets};
use crate::bruno::analysis::exports::Export;
use crate::bruno::model::Hosts;
use crate::bruno::store::{Collection, Subject, allowlist, stem};
use crate::bruno::tools::losses::{Loss, listed};
use crate::{Code, Error, Location, RelPath, Result};

/// What an export added.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Counts {
    requests: usize,
    folders: usize,
    environments: usize,
    variables: usize,
    /// The values that went into the keychain.
    secrets: usize,
    losses: usize,
    /// Of a HAR file.
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<LeftOut>,
}

/// Imports `root`, the contents of the file `at`.
pub(super) async fn import(
    context: &Context<'_>,
    export: Export,
    at: &Location,
    root: Value,
) -> Result<ImportReply> {
    let (mut owner, mut counts) = (context.collection.clone(), Counts::default());
    let tree = match export {
        Export::Postman => translate(context, postman::collection(&root)).await?,
        Export::Insomnia => {
            translate(context, insomnia::read(&root).map_err(|error| error.within(at))?).await?
        }
        Export::PostmanEnvironment => {
            let mut tree = postman::environment(&root);
            if postman::is_global(&root) {
                owner = owner_of_globals(context, &mut tree);
            }
            tree
        }
        Export::Har => {
            let hosts = match context.input.hosts.as_deref() {
                None | Some([]) => None,
                Some(hosts) => Some(Hosts::parse(hosts)?),
            };
            let choice = har::Choice { hosts, keeps_all: context.input.keep_all };
            let (tree, left_out) =
                har::read(&root, stem(at.path()), &choice).map_err(|error| error.within(at))?;
            counts.left_out = Some(left_out);
            tree
        }
        Export::PostmanV1 => {
            let hint = "Nothing was imported. Export it from Postman as Collection v2.1.";
            return Err(Error::invalid(format!("{at} is {}, which is not read.", export.name()), hint));
        }
        Export::AsyncApi => return Err(super::unknown_format(at, export.name())),
    };
    drop(root);
    add(context, &owner, tree, counts)
}

async fn translate(context: &Context<'_>, (root, tree): (postman::Draft, Tree)) -> Result<Tree> {
    let Context { store, bru, call, collection, .. } = context;
    let is_sequential = store.reader(collection).config()?.view().is_sequential();
    let (import, mut job) = postman::Import::prepare(root, tree);
    job.process_variables = allowlist::for_job(&store.settings().run);
    Ok(import.finish(bru.translate(job, &*call.caller).await?, is_sequential))
}

/// Global environments belong to a workspace.
fn owner_of_globals(context: &Context<'_>, tree: &mut Tree) -> Collection {
    if let Some(workspace) = context.store.workspaces_of(context.collection).first() {
        let owner = workspace.as_collection();
        tree.notes.push(format!(
            "Postman's globals are a global environment of the workspace {}. Name it as a run's globalEnvironment.",
            owner.location
        ));
        return owner;
    }
    tree.losses.push(Loss::new(
        "Globals",
        "The collection is in no workspace, so the globals became one of its own environments.",
        "For a global environment, use register_collection and import them again.",
    ));
    context.collection.clone()
}

/// Adds a tree to `owner`, which is the collection unless the tree has only a global environment.
fn add(context: &Context<'_>, owner: &Collection, mut tree: Tree, mut counts: Counts) -> Result<ImportReply> {
    let Context { store, call, input, audience, .. } = *context;
    let reader = store.reader(context.collection);
    let surroundings = Surroundings::read(&reader)?;
    let mut names = renaming::make_valid(&mut tree);
    secrets::recognise(&mut tree);
    secrets::hide_values(&mut tree, &names)?;
    secrets::keep_rows_in_force(&mut tree);
    scopes::avoid_clashes(&mut tree, &mut names, &reader, &surroundings)?;
    secrets::follow_in_scripts(&mut tree);
    names.extend(surroundings.names().iter().cloned());
    let replaced = secrets::take_credentials(&mut tree, names);
    tree.for_each_node(postman::move_key_to_url);
    let mut credentials = scopes::check_access(&mut tree, &reader)?;
    credentials.extend(replaced);
    name_after_caller(&mut tree, input.name.as_deref());

    let mut losses = Vec::new();
    let changed = store.write(call, owner, input.dry_run).of_many_files().commit(|editor| {
        editor.warnings.clone_from(&tree.notes);
        let mut writer = Adder::default();
        let environments = scopes::add(editor, &tree, &mut writer.losses)?;
        let mut subject =
            environments.first().cloned().map_or(Subject::Folder(RelPath::default()), Subject::File);
        for node in &tree.nodes {
            let parent = editor.ensure_folder(&input.parent_path)?;
            subject =
                Subject::Folder(writer.add(editor, &parent, node.clone()).map_err(with_hint_for_folder)?);
        }
        let requests = writer.finish(editor, |_, _| ())?;
        (counts.requests, counts.folders) = (requests.len(), writer.folders.len());
        editor.warnings.extend(requests.into_iter().flat_map(|request| request.warnings));
        losses = writer.losses;
        Ok(subject)
    })?;
    losses.splice(..0, std::mem::take(&mut tree.losses));
    counts.environments = tree.environments.len();
    (counts.variables, counts.secrets, counts.losses) =
        (tree.all_variables().count(), changed.secrets, losses.len());
    let mut change = audience.reply(changed);
    let losses = listed(losses, audience, "import", &mut change.warnings);
    let brings_environment =
        counts.environments > 0 || tree.variables.iter().any(|variable| variable.is_secret());
    change.warnings.extend(surroundings.explain(&credentials, brings_environment));
    Ok(ImportReply {
        imported: counts.requests,
        counts: Some(counts),
        losses: Some(losses),
        change,
        credentials,
    })
}

/// The folder, or the one environment, gets no number, so that a second import cannot pass for the first.
fn name_after_caller(tree: &mut Tree, given: Option<&str>) {
    match (tree.nodes.first_mut(), tree.environments.first_mut()) {
        (Some(folder), _) => {
            folder.name = given.map_or_else(|| visible(&folder.name), str::to_owned);
            folder.naming = Naming::Exact;
        }
        (None, Some(environment)) => environment.name = given.unwrap_or(&environment.name).to_owned(),
        (None, None) => {}
    }
}

fn with_hint_for_folder(error: Error) -> Error {
    match error.code() {
        Code::AlreadyExists | Code::ReservedName => {
            error.with_hint("Nothing was imported. Give another name or parentPath for the new folder.")
        }
        _ => error,
    }
}
