//! Workspaces: which there are, and which collections they register.

mod desktop;
mod registry;

use std::path::{Component, Path, PathBuf};

use super::{Collection, Store};
use crate::ports::storage::{Fault, Storage};
use crate::revision::Revision;
use crate::text::encoding;
use crate::{Code, Error, Location, Result, without_dots};

pub(crate) use registry::{Registry, relative};

pub(super) const WORKSPACE_FILE: &str = "workspace.yml";

/// A workspace that the configuration or Desktop names. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Workspace {
    /// Canonical. It lies outside the roots, so only the file and `environments/` may be used.
    pub(crate) folder: Location,
    pub(crate) file: Location,
    /// The folder as it was named, from which Desktop resolves relative paths.
    named_folder: PathBuf,
}

/// What a valid workspace file says.
#[derive(Clone, Debug)]
pub(crate) struct WorkspaceFile {
    pub(crate) name: String,
    pub(crate) registrations: Vec<Registration>,
}

/// One entry of a workspace's `collections`.
#[derive(Clone, Debug)]
pub(crate) struct Registration {
    pub(crate) name: String,
    /// The path as the file has it.
    pub(crate) written: String,
    /// Absolute, with links unresolved.
    pub(crate) path: PathBuf,
    pub(crate) has_remote: bool,
}

impl Store {
    /// The workspace whose file or folder a caller named, or else the default one. It may wait for
    /// the workspace's lock, so it must not be called from a plan.
    pub(crate) fn workspace(&self, path: Option<&str>) -> Result<Workspace> {
        let known = self.workspaces();
        let found = match path {
            None => known.first(),
            Some(path) => {
                let path = Path::new(path);
                let canonical =
                    if is_plain(path) { self.ports.storage.canonicalize(path).ok() } else { None };
                let is_named = |at: &Location| canonical.as_ref() == Some(&at.absolute());
                known.iter().find(|workspace| is_named(&workspace.file) || is_named(&workspace.folder))
            }
        };
        let setting = "BRUNO_MCP_WORKSPACE_PATHS";
        let Some(workspace) = found else {
            return Err(match path {
                Some(path) => Error::new(
                    Code::PathNotAllowed,
                    format!("{path} is not one of this server's workspaces."),
                    format!("Use a path from list_workspaces, or ask the user to add it to {setting}."),
                ),
                None => Error::new(
                    Code::NotFound,
                    "There is no workspace.",
                    format!("Ask the user to start Bruno Desktop once, or to set {setting}."),
                ),
            });
        };
        if self.ports.storage.metadata(&workspace.file)?.is_none() {
            let hint = format!("Ask the user to start Bruno Desktop once, or to correct {setting}.");
            return Err(Error::from(Fault::NotFound.at(&workspace.file)).with_hint(hint));
        }
        self.writer.settle(&workspace.folder)?;
        Ok(workspace.clone())
    }

    /// Every known workspace once, the default one first.
    pub(crate) fn workspaces(&self) -> Vec<Workspace> {
        let storage = &*self.ports.storage;
        let named = match self.settings.workspace_paths.as_slice() {
            [] => self.desktop_workspaces(),
            paths => paths.iter().map(|path| Workspace::at(storage, path)).collect(),
        };
        let mut workspaces: Vec<Workspace> = Vec::new();
        for workspace in named {
            if workspaces.iter().all(|other| other.file != workspace.file) {
                workspaces.push(workspace);
            }
        }
        workspaces
    }

    /// The path in every entry of every valid workspace.
    pub(crate) fn registered_paths(&self) -> Vec<PathBuf> {
        let files =
            self.workspaces().into_iter().filter_map(|workspace| self.read_workspace(&workspace).1.ok());
        files.flat_map(|file| file.registrations).map(|entry| entry.path).collect()
    }

    /// The workspaces whose file is there but cannot be read, each with the cause.
    pub(super) fn unreadable_workspaces(&self) -> Vec<(Workspace, Error)> {
        let mut unreadable = Vec::new();
        for workspace in self.workspaces() {
            if let Err(error) = self.read_workspace(&workspace).1
                && error.code() != Code::NotFound
            {
                unreadable.push((workspace, error));
            }
        }
        unreadable
    }

    /// The settings name a workspace by its path, and no call can change those.
    pub(crate) fn refuse_to_take_a_workspace(&self, place: &Location) -> Result<()> {
        let Some(taken) = self.workspaces().into_iter().find(|known| known.file.below(place).is_some())
        else {
            return Ok(());
        };
        let message = format!("The workspace {} would go with {place}, and be lost.", taken.file);
        Err(Error::new(Code::Refused, message, "Ask the user to do this themselves."))
    }

    /// The valid workspaces that register `collection`.
    pub(crate) fn workspaces_of(&self, collection: &Collection) -> Vec<Workspace> {
        self.workspaces_listing(|path| path == collection.location.absolute(), &mut Vec::new())
    }

    /// The valid workspaces with an entry that `is_meant`, for a change that they have to follow.
    pub(crate) fn workspaces_listing(
        &self,
        is_meant: impl Fn(&Path) -> bool,
        warnings: &mut Vec<String>,
    ) -> Vec<Workspace> {
        let mut workspaces = self.workspaces();
        workspaces.retain(|workspace| match self.read_workspace(workspace).1 {
            Ok(listing) => {
                listing.registrations.iter().any(|entry| is_meant(&entry.real_path(&*self.ports.storage)))
            }
            Err(error) if error.code() == Code::NotFound => false,
            Err(error) => {
                let cause = error.message();
                warnings
                    .push(format!("A workspace that may register the collection was left as it is: {cause}"));
                false
            }
        });
        workspaces
    }

    /// The revision of a workspace's file, if it can be read, and what it says.
    pub(crate) fn read_workspace(&self, workspace: &Workspace) -> (Option<Revision>, Result<WorkspaceFile>) {
        match self.ports.storage.read(&workspace.file, self.settings.file_limit) {
            Ok(Some(contents)) => (Some(Revision::of(&contents.bytes)), workspace.parse(&contents.bytes)),
            Ok(None) => (None, Err(Fault::NotFound.at(&workspace.file).into())),
            Err(error) => (None, Err(error.into())),
        }
    }
}

impl Workspace {
    /// The workspace with this file, or in this folder.
    fn at(storage: &dyn Storage, path: &Path) -> Self {
        let is_file = path.extension().is_some_and(|extension| extension == "yml" || extension == "yaml");
        match (path.parent(), path.file_name().and_then(|name| name.to_str())) {
            (Some(folder), Some(name)) if is_file => Self::new(storage, folder, name),
            _ => Self::new(storage, path, WORKSPACE_FILE),
        }
    }

    fn new(storage: &dyn Storage, named_folder: &Path, file: &str) -> Self {
        let named_folder = without_dots(named_folder);
        let folder =
            Location::trusted(storage.canonicalize(&named_folder).unwrap_or_else(|_| named_folder.clone()));
        Self { file: folder.join(file), folder, named_folder }
    }

    /// Its `environments/` is laid out as that of a YAML collection, so what reads and changes the
    /// one serves for the other.
    pub(crate) fn as_collection(&self) -> Collection {
        Collection::of_workspace(self.folder.clone())
    }

    pub(crate) fn parse(&self, bytes: &[u8]) -> Result<WorkspaceFile> {
        let file = encoding::decode(bytes).and_then(crate::bruno::format::yml::workspace::read);
        let file = file.map_err(|cause| cause.without_excerpt().in_file(&self.file))?;
        let registrations = file.collections.into_iter().map(|entry| Registration {
            path: self.resolve(&entry.path),
            name: entry.name,
            written: entry.path,
            has_remote: entry.remote.is_some(),
        });
        Ok(WorkspaceFile { name: file.name, registrations: registrations.collect() })
    }

    /// The path that Desktop makes of an entry's `path`.
    fn resolve(&self, written: &str) -> PathBuf {
        without_dots(&self.named_folder.join(written.replace('\\', "/")))
    }
}

impl Registration {
    /// Where the entry leads, as far as that can be told.
    pub(crate) fn real_path(&self, storage: &dyn Storage) -> PathBuf {
        storage.canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }
}

/// Whether a caller's path is absolute and never goes up.
pub(super) fn is_plain(path: &Path) -> bool {
    path.is_absolute() && path.components().all(|part| part != Component::ParentDir)
}
