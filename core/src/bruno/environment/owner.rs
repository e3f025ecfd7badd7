//! Whose environments they are: a collection's, or a workspace's global ones.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, ENVIRONMENTS, Editing};
use crate::bruno::format::Format;
use crate::{Error, Location, RelPath, Result};

/// A collection or a workspace, as far as its environments are concerned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::bruno) struct Owner {
    pub(super) kind: OwnerKind,
    /// Its canonical folder, which is also the one to lock.
    pub(super) location: Location,
    pub(super) format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OwnerKind {
    Collection,
    Workspace,
}

impl OwnerKind {
    /// The word is part of every keychain account, so it can never change.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Collection => "collection",
            Self::Workspace => "workspace",
        }
    }
}

impl Owner {
    /// The collection in the canonical folder `location`.
    pub(in crate::bruno) fn collection(location: &Location, format: Format) -> Self {
        Self { kind: OwnerKind::Collection, location: location.clone(), format }
    }

    /// The workspace whose `workspace.yml` is in the canonical `folder`. Its environments are
    /// always YAML.
    pub(in crate::bruno) fn workspace(folder: &Location) -> Self {
        Self { kind: OwnerKind::Workspace, location: folder.clone(), format: Format::Yml }
    }

    /// What reads and changes of its files go through.
    pub(super) fn as_collection(&self) -> Collection {
        Collection::new(self.location.clone(), self.format)
    }

    /// The file for a new environment whose `name` is portable.
    pub(super) fn path_of(&self, name: &str) -> RelPath {
        RelPath::default().join(ENVIRONMENTS).join(format!("{name}.{}", self.format.extension()))
    }
}

/// The arguments that name an owner.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    collection_root: Option<String>,
    workspace_path: Option<String>,
}

impl Scope {
    /// It may wait for the owner's lock, so it must not be called while a session is held.
    pub(super) fn open(&self, bruno: &Bruno) -> Result<Owner> {
        let [root, workspace] = [&self.collection_root, &self.workspace_path]
            .map(|path| path.as_deref().filter(|path| !path.is_empty()));
        match (root, workspace) {
            (Some(root), None) => bruno.collection(root).map(|it| Owner::collection(&it.location, it.format)),
            (None, Some(path)) => Ok(Owner::workspace(&bruno.workspace(Some(path))?.folder)),
            _ => Err(Error::invalid(
                "Exactly one of collectionRoot and workspacePath is required.",
                "Give collectionRoot for a collection's environments, or workspacePath for global ones.",
            )),
        }
    }

    /// The owner for one change of a batch, which cannot leave the batch's collection.
    pub(super) fn within(&self, editing: &Editing<'_, '_>) -> Result<Owner> {
        if self.workspace_path.is_some() {
            return Err(Error::invalid(
                "workspacePath cannot be used among the changes to a collection.",
                "Change a global environment with a call of its own.",
            ));
        }
        Ok(Owner::collection(&editing.collection.location, editing.collection.format))
    }
}
