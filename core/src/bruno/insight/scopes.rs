//! The variables that come from outside a request's chain: environments, workspaces and `.env`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::variables::{Scope, Variables, dotenv};
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, ENVIRONMENTS};
use crate::bruno::environment::{Environment, Owner};
use crate::bruno::format::{FileKind, Format};
use crate::bruno::workspace::WORKSPACE_FILE;
use crate::ports::storage::{Kind, Visit};
use crate::{Location, RelPath};

pub(super) const DOTENV: &str = ".env";

impl Variables {
    /// Adds an environment whose `extends` is flattened. Each variable's source is its file.
    pub(in crate::bruno) fn add_flattened(
        &mut self,
        scope: Scope,
        format: Format,
        environment: &Environment,
    ) {
        for variable in &environment.variables {
            let value = variable.secret.is_none().then(|| variable.value.clone());
            self.define(scope, &file_of(format, &variable.environment), &variable.name, value);
        }
        let external = serde_json::json!({"externalSecrets": environment.external_secrets});
        self.add_environment(scope, &file_of(format, &environment.name), &external);
    }
}

pub(super) fn file_of(format: Format, environment: &str) -> String {
    format!("{ENVIRONMENTS}/{environment}.{}", format.extension())
}

impl Bruno {
    /// The names in the collection's `.env`, if it has a readable one.
    pub(super) fn dotenv_names(&self, collection: &Collection) -> Option<Vec<String>> {
        let contents = self.ports.storage.read(&collection.at(DOTENV), self.settings.file_limit).ok()??;
        Some(
            dotenv::parse(&String::from_utf8_lossy(&contents.bytes))
                .into_iter()
                .map(|(name, _)| name)
                .collect(),
        )
    }

    /// The folders of the workspaces whose global environments apply to a collection: the known
    /// ones that register or hold it, and the nearest one above it, which is where `bru` looks.
    /// A collection with none of those has the default workspace's.
    fn workspaces_around(&self, collection: &Collection) -> Vec<Location> {
        let storage = &*self.ports.storage;
        let own = collection.location.absolute();
        let holding = self.workspaces().into_iter().filter(|known| own.starts_with(known.folder.absolute()));
        let mut folders: Vec<_> =
            self.workspaces_of(collection).into_iter().chain(holding).map(|known| known.folder).collect();
        folders.dedup();
        let mut above = std::iter::successors(Some(collection.location.clone()), Location::parent);
        let nearest =
            above.find(|folder| matches!(storage.metadata(&folder.join(WORKSPACE_FILE)), Ok(Some(_))));
        let nearest =
            nearest.filter(|nearest| folders.iter().all(|known| known.absolute() != nearest.absolute()));
        folders.extend(nearest);
        if folders.is_empty() {
            folders.extend(self.workspace(None).ok().map(|default| default.folder));
        }
        folders
    }

    /// The global environment `name` of the first workspace around the collection that has one, and
    /// that workspace's folder.
    pub(in crate::bruno) fn global_environment_for(
        &self,
        collection: &Collection,
        name: &str,
    ) -> crate::Result<(Location, Environment)> {
        let mut found = Err(crate::Error::new(
            crate::Code::NotFound,
            format!("{} belongs to no workspace, so it has no global environments.", collection.location),
            "Leave globalEnvironment out, or register the collection in the workspace.",
        ));
        for folder in self.workspaces_around(collection) {
            found =
                found.or_else(|_| Ok((folder.clone(), self.environment(&Owner::workspace(&folder), name)?)));
        }
        found
    }

    /// The readable global environments around a collection, each with its file.
    pub(super) fn global_environments(&self, collection: &Collection) -> Vec<(Location, Value)> {
        let mut found = Vec::new();
        for folder in self.workspaces_around(collection) {
            let workspace = Collection::new(folder, Format::Yml);
            let visit = |_: &RelPath, kind| if kind == Kind::Folder { Visit::Skip } else { Visit::List };
            let entries = self.ports.storage.scan(
                &workspace.at(ENVIRONMENTS),
                self.settings.snapshot_file_limit,
                &visit,
            );
            let paths = entries
                .into_iter()
                .flatten()
                .map(|entry| RelPath::default().join(ENVIRONMENTS).join(entry.path));
            let models: BTreeMap<_, _> = paths
                .filter(|path| workspace.kind_of(path) == Some(FileKind::Environment))
                .filter_map(|path| {
                    Some((workspace.at(&path), self.parsed_at(&workspace, &path).ok()??.model().clone()))
                })
                .collect();
            found.extend(models);
        }
        found
    }
}
