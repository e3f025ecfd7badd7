//! Whose environments they are: a collection's, or a workspace's global ones.

use crate::bruno::format::Format;
use crate::{Location, RelPath};

/// The folder, directly in a collection or workspace, that holds its environments.
pub(super) const FOLDER: &str = "environments";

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

    /// The file of the environment `name`, which is a stem from the disk or a checked new name.
    pub(super) fn path_of(&self, name: &str) -> RelPath {
        RelPath::default().join(FOLDER).join(format!("{name}.{}", self.format.extension()))
    }

    /// The environment that a file in [`FOLDER`] holds, if it is of this owner's format.
    pub(super) fn name_of<'a>(&self, file_name: &'a str) -> Option<&'a str> {
        let stem = file_name.strip_suffix(self.format.extension())?.strip_suffix('.')?;
        (!stem.is_empty()).then_some(stem)
    }
}
