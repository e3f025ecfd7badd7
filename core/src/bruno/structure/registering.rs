//! `register_collection` and `unregister_collection`, and the edits to a workspace file behind them.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject};
use crate::bruno::workspace::{Registry, Workspace};
use crate::{Call, Code, Error, Location, Result};

/// The input of [`Bruno::register_collection`] and [`Bruno::unregister_collection`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangeRegistration {
    collection_root: String,
    /// Default: the first of list_workspaces.
    workspace_path: Option<String>,
    /// The workspace's.
    expected_revision: String,
    dry_run: Option<bool>,
}

impl Bruno {
    /// Adds a collection to a workspace, unless it is there already.
    pub fn register_collection(&self, _: &Call, input: ChangeRegistration) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        self.refuse_to_widen_roots(&collection.location)?;
        let workspace = self.workspace(input.workspace_path.as_deref())?;
        let (root, config) = (collection.location.absolute(), self.config_of(&collection)?);
        let folder_name = root.file_name().unwrap_or_default().to_string_lossy();
        let name = config.name().filter(|name| !name.trim().is_empty()).unwrap_or(&folder_name);
        self.change_registration(&input, &workspace, &root, |registry, editing| {
            if !registry.add(name, &root)? {
                editing.warnings.push("The collection was registered there already.".into());
            }
            Ok(())
        })
    }

    /// Takes a collection out of a workspace. Its files stay, and it need not exist any more.
    pub fn unregister_collection(&self, _: &Call, input: ChangeRegistration) -> Result<Value> {
        let workspace = self.workspace(input.workspace_path.as_deref());
        let root = match self.confine(&input.collection_root) {
            Ok(location) => location.absolute(),
            // The entry of a collection that is gone may be cleared up wherever that was.
            Err(refusal) => {
                let listing =
                    workspace.as_ref().ok().and_then(|workspace| self.read_workspace(workspace).1.ok());
                let mut paths =
                    listing.into_iter().flat_map(|listing| listing.registrations).map(|entry| entry.path);
                paths
                    .find(|path| path == Path::new(&input.collection_root) && self.is_absent(path))
                    .ok_or(refusal)?
            }
        };
        let workspace = workspace?;
        self.change_registration(&input, &workspace, &root, |registry, _| {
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

    /// With default roots, the parent of a registered collection is a root at the next start.
    pub(super) fn refuse_to_widen_roots(&self, collection: &Location) -> Result<()> {
        if !self.has_default_roots() || !collection.path().is_root() {
            return Ok(());
        }
        Err(Error::new(
            Code::PathNotAllowed,
            format!(
                "{collection} is an allowed root; as a registered collection it would allow its parent too."
            ),
            "Use a folder below it, or ask the user to open it in Bruno Desktop.",
        ))
    }

    fn change_registration(
        &self,
        input: &ChangeRegistration,
        workspace: &Workspace,
        root: &Path,
        change: impl Fn(&mut Registry<'_>, &mut Editing<'_, '_>) -> Result<()>,
    ) -> Result<Value> {
        let subject = Subject::File(workspace.file.path().clone());
        let outcome = self.mutate(&workspace.as_collection(), input.dry_run.unwrap_or(false), |editing| {
            let mut registry = Registry::open(workspace, editing)?;
            editing.check_revision(&subject, &input.expected_revision)?;
            change(&mut registry, editing)?;
            registry.save(editing)?;
            Ok(subject.clone())
        })?;
        let mut reply = Map::new();
        reply.insert("root".into(), root.to_string_lossy().into());
        reply.insert("workspacePath".into(), workspace.file.to_string().into());
        let rest = outcome.as_object().into_iter().flatten().filter(|(key, _)| *key != "relativePath");
        reply.extend(rest.map(|(key, value)| (key.clone(), value.clone())));
        Ok(reply.into())
    }
}
