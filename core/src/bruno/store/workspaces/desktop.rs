//! The workspaces that Bruno Desktop knows.

use std::path::Path;

use serde_json::Value;

use super::{WORKSPACE_FILE, Workspace};
use crate::Location;
use crate::bruno::store::Store;
use crate::text::encoding::BOM;

/// Desktop numbers the default workspaces that it makes after abandoning one, up to this.
const LAST_DEFAULT: usize = 19;

impl Store {
    /// The default workspace, then the others that Desktop has open.
    pub(super) fn desktop_workspaces(&self) -> Vec<Workspace> {
        let Some(desktop) = &self.settings.desktop_folder else {
            return Vec::new();
        };
        let storage = &*self.ports.storage;
        let in_folder = |folder: &Path| Workspace::new(storage, folder, WORKSPACE_FILE);
        let named =
            |value: &Value| value.as_str().map(Path::new).filter(|path| path.is_absolute()).map(in_folder);
        let preferences = self.preferences(desktop).unwrap_or_default();

        // A preferred one that is broken is still the one to show: it is what the user has to repair.
        let default =
            named(&preferences["preferences"]["general"]["defaultWorkspacePath"]).unwrap_or_else(|| {
                let numbered = (1..=LAST_DEFAULT)
                    .rev()
                    .map(|n| in_folder(&desktop.join(format!("default-workspace-{n}"))));
                let mut valid = numbered.filter(|workspace| self.read_workspace(workspace).1.is_ok());
                valid.next().unwrap_or_else(|| in_folder(&desktop.join("default-workspace")))
            });
        let others = preferences["workspaces"]["lastOpenedWorkspaces"].as_array().into_iter().flatten();
        std::iter::once(default).chain(others.filter_map(named)).collect()
    }

    fn preferences(&self, desktop: &Path) -> Option<Value> {
        // The file may be a link into a folder of dotfiles.
        let path = self.ports.storage.canonicalize(&desktop.join("preferences.json")).ok()?;
        let file = Location::trusted(path.parent()?).join(path.file_name()?.to_str()?);
        let contents = self.ports.storage.read(&file, self.settings.file_limit).ok()??;
        serde_json::from_str(std::str::from_utf8(&contents.bytes).ok()?.trim_start_matches(BOM)).ok()
    }
}
