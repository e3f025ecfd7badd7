//! The state of the workspaces, their collections and the allowed roots, as plain data.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::workspaces::Registration;
use super::{Store, Workspace};
use crate::ports::storage::Fault;
use crate::{Code, Error, Location, Result};

/// What the server can reach, and what is wrong with it.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The default one first.
    pub workspaces: Vec<WorkspaceReport>,
    /// The allowed roots.
    pub roots: Vec<RootReport>,
    /// Whether the roots follow from the workspaces, because none is configured.
    pub has_default_roots: bool,
    /// Set if there is no root, so that no collection can be used.
    pub problem: Option<Error>,
}

/// One workspace.
#[derive(Clone, Debug)]
pub struct WorkspaceReport {
    /// Its file.
    pub path: PathBuf,
    /// Its name, if the file is valid.
    pub name: Option<String>,
    /// The revision of its file, if that can be read.
    pub revision: Option<String>,
    /// Whether it can be used.
    pub status: Status,
    /// Why not.
    pub problem: Option<Error>,
    /// What it registers, in its own order.
    pub collections: Vec<CollectionReport>,
}

/// One collection.
#[derive(Clone, Debug)]
pub struct CollectionReport {
    /// Its folder.
    pub path: PathBuf,
    /// Its own name or, failing that, the workspace's label for it.
    pub name: String,
    /// `bru` or `yml`, if known.
    pub format: Option<&'static str>,
    /// Whether it can be used.
    pub status: Status,
    /// Why not.
    pub problem: Option<Error>,
}

/// One allowed root.
#[derive(Clone, Debug)]
pub struct RootReport {
    /// Canonical.
    pub path: PathBuf,
    /// Why it cannot be used.
    pub problem: Option<Error>,
}

/// The state of a workspace or collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It can be used.
    Ok,
    /// Nothing is at its path.
    Missing,
    /// It is missing, but the workspace says where to clone it from.
    NotCloned,
    /// What is at its path is not what Bruno would open.
    Invalid,
    /// Reading it failed.
    Unreadable,
    /// It lies outside the allowed roots.
    NotAllowed,
}

impl Status {
    fn of(problem: Option<&Error>) -> Self {
        match problem.map(Error::code) {
            None => Self::Ok,
            Some(Code::NotFound) => Self::Missing,
            Some(Code::ParseError | Code::InvalidArgument) => Self::Invalid,
            Some(Code::PathNotAllowed) => Self::NotAllowed,
            Some(_) => Self::Unreadable,
        }
    }
}

impl Store {
    /// Looks at every workspace, registered collection and root. It changes nothing.
    pub(crate) fn survey(&self) -> Survey {
        let root = |path: &PathBuf| {
            let location = Location::trusted(path.as_path());
            RootReport { path: path.clone(), problem: self.require_folder(&location).err() }
        };
        let roots: Vec<_> = self.allowed_roots().iter().map(root).collect();
        let no_root = || Error::new(Code::PathNotAllowed, "There is no allowed root.", self.roots_hint());
        Survey {
            workspaces: self.workspace_reports(),
            problem: if roots.is_empty() { Some(no_root()) } else { None },
            roots,
            has_default_roots: self.has_default_roots(),
        }
    }

    pub(crate) fn workspace_reports(&self) -> Vec<WorkspaceReport> {
        self.workspaces().iter().map(|workspace| self.workspace_report(workspace)).collect()
    }

    fn workspace_report(&self, workspace: &Workspace) -> WorkspaceReport {
        let settled = self.writer.settle(&workspace.folder);
        let (revision, listing) = self.read_workspace(workspace);
        let (listing, problem) = split(listing.and_then(|listing| settled.map(|_| listing)));
        let mut collections: Vec<CollectionReport> = Vec::new();
        let mut seen = HashSet::new();
        for registration in listing.iter().flat_map(|listing| &listing.registrations) {
            let report = self.registration_report(registration);
            // As in Desktop, the first of two entries for one folder counts.
            if seen.insert(report.path.clone()) {
                collections.push(report);
            }
        }
        WorkspaceReport {
            path: workspace.file.absolute(),
            name: listing.map(|listing| listing.name),
            revision: revision.map(|revision| revision.to_string()),
            status: Status::of(problem.as_ref()),
            problem,
            collections,
        }
    }

    fn registration_report(&self, registration: &Registration) -> CollectionReport {
        let mut report = self.collection_report(&registration.path, &registration.name);
        if report.status == Status::Missing && registration.has_remote {
            report.status = Status::NotCloned;
            report.problem = report.problem.map(|error| error.with_hint("Clone it in Bruno Desktop."));
        }
        report
    }

    /// Of a folder outside the roots, this learns only whether it is there.
    pub(crate) fn collection_report(&self, path: &Path, label: &str) -> CollectionReport {
        let location = match self.confine(path) {
            Err(_) if self.is_absent(path) => Err(Fault::NotFound.at(&Location::trusted(path)).into()),
            location => location,
        };
        let path = location.as_ref().map_or_else(|_| path.to_owned(), Location::absolute);
        let collection = location.and_then(|location| {
            self.require_folder(&location)?;
            let message = format!("{location} holds no opencollection.yml or bruno.json.");
            self.detect(&location)?
                .ok_or_else(|| Error::invalid(message, "Restore that file, or call unregister_collection."))
        });
        let format = collection.as_ref().ok().map(|collection| collection.format.extension());
        let (config, problem) =
            split(collection.and_then(|collection| self.reader(&collection).config_named_in_full()));
        let name = config.as_ref().and_then(|config| config.view().name()).unwrap_or(label).to_owned();
        CollectionReport { path, name, format, status: Status::of(problem.as_ref()), problem }
    }
}

fn split<T>(result: Result<T>) -> (Option<T>, Option<Error>) {
    match result {
        Ok(value) => (Some(value), None),
        Err(error) => (None, Some(error)),
    }
}
