//! `move_collection` and `delete_collection`, which registrations and secrets have to follow.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::new_collection::check_place;
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, Editing, Subject, names, require_confirmation};
use crate::bruno::environment::Owner;
use crate::bruno::workspace::{Registry, Workspace};
use crate::{Call, Code, Error, Location, RelPath, Result};

/// The input of [`Bruno::move_collection`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveCollection {
    collection_root: String,
    /// The folder's new absolute path.
    destination_root: String,
    expected_revision: String,
    dry_run: Option<bool>,
}

/// The input of [`Bruno::delete_collection`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteCollection {
    collection_root: String,
    expected_revision: String,
    /// Must be true.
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

impl Bruno {
    /// Renames a collection's folder.
    pub fn move_collection(&self, _: &Call, input: MoveCollection) -> Result<Value> {
        let source = self.collection(&input.collection_root)?;
        let moved =
            Collection::new(self.destination(&source.location, &input.destination_root)?, source.format);
        let (from, to) = (&source.location, &moved.location);
        let mut departure = self.departure(from)?;
        departure.locks.push(self.nearest_folder(&to.parent().unwrap_or_else(|| to.clone()))?);

        let session = self.writer.begin(&departure.locks)?;
        let whole = Subject::Folder(RelPath::default());
        let luggage = self.luggage(&source, whole.path())?;
        departure.warnings.extend(luggage.move_warning().filter(|_| from.parent() != to.parent()));
        let mut secrets = self.secrets_leaving(&Owner::collection(from, source.format), Some(to))?;
        for inner in &luggage.collections {
            if let Some((found, rest)) =
                Collection::detect(&*self.ports.storage, inner)?.zip(inner.below(from))
            {
                secrets.extend(
                    self.secrets_leaving(&Owner::collection(inner, found.format), Some(&to.join(rest)))?,
                );
            }
        }
        let dry_run = input.dry_run.unwrap_or(false);
        let mut reply = self.with_secrets(&session, dry_run, &secrets, |dry_run| {
            self.mutate_in(&session, &moved, dry_run, |editing| {
                Editing::new(self, &source, editing.transaction)
                    .check_revision(&whole, &input.expected_revision)?;
                check_place(editing, Some(from))?;
                for workspace in &departure.workspaces {
                    let mut registry = Registry::open(workspace, editing)?;
                    registry.follow(&from.absolute(), &to.absolute())?;
                    registry.save(editing)?;
                }
                editing.transaction.rename(from, to)?;
                editing.warnings.extend_from_slice(&departure.warnings);
                Ok(whole.clone())
            })
        })?;
        if dry_run {
            reply["revision"] = input.expected_revision.trim().to_lowercase().into();
        }
        Ok(reply)
    }

    /// Moves a collection to the trash, unregisters it, and removes its secrets.
    pub fn delete_collection(&self, _: &Call, input: DeleteCollection) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let (location, dry_run) = (&collection.location, input.dry_run.unwrap_or(false));
        require_confirmation(input.confirm, dry_run, location)?;
        let mut departure = self.departure(location)?;

        let session = self.writer.begin(&departure.locks)?;
        let whole = Subject::Folder(RelPath::default());
        let luggage = self.reading(&collection, |editing| editing.pack(whole.path()))?;
        departure.warnings.extend(luggage.delete_warning());
        let secrets = self.secrets_leaving(&Owner::collection(location, collection.format), None)?;
        self.with_secrets(&session, dry_run, &secrets, |dry_run| {
            self.mutate_in(&session, &collection, dry_run, |editing| {
                editing.check_revision(&whole, &input.expected_revision)?;
                for workspace in &departure.workspaces {
                    let mut registry = Registry::open(workspace, editing)?;
                    registry.remove(|path| path.starts_with(location.absolute()))?;
                    registry.save(editing)?;
                }
                editing.transaction.trash(location);
                editing.warnings.extend_from_slice(&departure.warnings);
                Ok(whole.clone())
            })
        })
    }

    fn destination(&self, source: &Location, text: &str) -> Result<Location> {
        let mut destination = self.confine(text)?;
        // Where case is ignored, a new spelling of the same name resolves to the old one.
        let name = std::path::Path::new(text).file_name().and_then(|name| name.to_str()).unwrap_or_default();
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

    fn departure(&self, location: &Location) -> Result<Departure> {
        let Some(parent) = location.parent() else {
            return Err(Error::new(
                Code::PathNotAllowed,
                format!("{location} is an allowed root itself, so it cannot be moved or deleted."),
                "Ask the user to allow its parent folder instead, or to do this themselves.",
            ));
        };
        self.refuse_to_take_a_workspace(location)?;
        let (root, mut warnings) = (location.absolute(), Vec::new());
        let workspaces = self.workspaces_listing(|path| path.starts_with(&root), &mut warnings);
        // The parent's lock is what lets the next call find a change that was cut short.
        let mut locks = vec![location.clone(), parent];
        locks.extend(workspaces.iter().map(|workspace| workspace.folder.clone()));
        Ok(Departure { workspaces, locks, warnings })
    }
}
