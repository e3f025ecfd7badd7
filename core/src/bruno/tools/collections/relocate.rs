//! `move_collection` and `delete_collection`, which registrations and secrets have to follow.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::create::check_place;
use crate::bruno::store::{Collection, Registry, Store, Subject, Workspace, names};
use crate::bruno::tools::arguments::require_confirmation;
use crate::bruno::tools::reply::ChangeReply;
use crate::{Call, Code, Error, Location, RelPath, Result};

/// The input of `move_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveCollection {
    collection_root: String,
    /// New absolute path
    destination_root: String,
    /// From get_collection
    expected_revision: String,
    dry_run: Option<bool>,
}

/// The input of `delete_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteCollection {
    collection_root: String,
    /// From get_collection
    expected_revision: String,
    confirm: Option<bool>,
    dry_run: Option<bool>,
}

/// What is involved when a collection leaves its place.
struct Departure {
    /// Those that register it, or a collection inside it.
    workspaces: Vec<Workspace>,
    locks: Vec<Location>,
    warnings: Vec<String>,
}

pub(crate) fn move_collection(store: &Store, call: &Call, input: MoveCollection) -> Result<ChangeReply> {
    let source = store.collection(&input.collection_root)?;
    let moved =
        Collection::new(destination(store, &source.location, &input.destination_root)?, source.format);
    let (from, to) = (&source.location, &moved.location);
    let Departure { workspaces, mut locks, warnings } = departure(store, from)?;
    locks.push(store.nearest_folder(&to.parent().unwrap_or_else(|| to.clone()))?);

    let (whole, dry_run) = (Subject::Folder(RelPath::default()), input.dry_run.unwrap_or(false));
    let changed =
        store.write(call, &moved, dry_run).coming_from(&source).with_locks(locks).commit(|editor| {
            let contents = store.folder_contents(&source, whole.path())?;
            for location in std::iter::once(from).chain(&contents.collections) {
                let (Some(owner), Some(rest)) = (store.detect(location)?, location.below(from)) else {
                    continue;
                };
                for key in editor.of(&owner).declared_secrets()? {
                    editor.move_secret(key.clone(), key.in_folder(to.join(&rest).absolute()));
                }
            }
            editor.of(&source).check_revision(&whole, &input.expected_revision)?;
            check_place(editor, Some(from))?;
            contents.check_fit(to)?;
            for workspace in &workspaces {
                let mut registry = Registry::open(workspace, editor)?;
                registry.follow(&from.absolute(), &to.absolute())?;
                registry.save(editor)?;
            }
            editor.bring(from, whole.path())?;
            editor.warnings.extend_from_slice(&warnings);
            if from.parent() != to.parent() {
                editor.warnings.extend(contents.move_warning());
            }
            Ok(whole.clone())
        })?;
    Ok(changed.into())
}

pub(crate) fn delete_collection(store: &Store, call: &Call, input: DeleteCollection) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    let (location, dry_run) = (&collection.location, input.dry_run.unwrap_or(false));
    require_confirmation(input.confirm, dry_run, location)?;
    let Departure { workspaces, locks, warnings } = departure(store, location)?;

    let whole = Subject::Folder(RelPath::default());
    let changed = store.write(call, &collection, dry_run).with_locks(locks).commit(|editor| {
        let contents = editor.leaving_contents(whole.path())?;
        for key in editor.declared_secrets()? {
            editor.delete_secret(key);
        }
        editor.check_revision(&whole, &input.expected_revision)?;
        for workspace in &workspaces {
            let mut registry = Registry::open(workspace, editor)?;
            registry.remove(|path| path.starts_with(location.absolute()))?;
            registry.save(editor)?;
        }
        editor.trash(whole.path());
        editor.warnings.extend(warnings.iter().cloned().chain(contents.delete_warning()));
        Ok(whole.clone())
    })?;
    Ok(changed.into())
}

fn destination(store: &Store, source: &Location, text: &str) -> Result<Location> {
    let mut destination = store.confine(text)?;
    // Where case is ignored, a new spelling of the same name resolves to the old one.
    let name = Path::new(text).file_name().and_then(|name| name.to_str()).unwrap_or_default();
    if destination == *source
        && names::fold(name) == names::fold(source.path().name())
        && let Some(parent) = source.parent()
    {
        destination = parent.join(name);
    }
    match destination.below(source) {
        None => Ok(destination),
        Some(rest) if rest.is_root() => {
            Err(Error::invalid(format!("The collection is at {source} already."), "Give its new path."))
        }
        Some(_) => Err(Error::invalid(
            format!("{source} cannot be moved into itself."),
            "Choose a place outside it.",
        )),
    }
}

fn departure(store: &Store, location: &Location) -> Result<Departure> {
    let Some(parent) = location.parent() else {
        return Err(Error::new(
            Code::PathNotAllowed,
            format!("{location} is an allowed root itself, so it cannot be moved or deleted."),
            "Ask the user to allow its parent folder instead, or to do this themselves.",
        ));
    };
    store.refuse_to_take_a_workspace(location)?;
    let (root, mut warnings) = (location.absolute(), Vec::new());
    let workspaces = store.workspaces_listing(|path| path.starts_with(&root), &mut warnings);
    // The parent's lock is what lets the next call find a change that was cut short.
    let mut locks = vec![location.clone(), parent];
    locks.extend(workspaces.iter().map(|workspace| workspace.folder.clone()));
    Ok(Departure { workspaces, locks, warnings })
}
