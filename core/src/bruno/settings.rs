//! What the user decided about bruno-mcp, as plain data.

use std::path::PathBuf;

pub use crate::ports::bru::RunSettings;
use crate::ports::storage::Limit;

/// The settings of a server. All paths are absolute.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The `workspace.yml` files to work with. With none, those that Bruno Desktop knows.
    pub workspace_paths: Vec<PathBuf>,
    /// The folders below which collections may be used. With none, the parents of the collections
    /// that the workspaces register.
    pub allowed_roots: Vec<PathBuf>,
    /// Where Bruno Desktop keeps `preferences.json` and its default workspace.
    pub desktop_folder: Option<PathBuf>,
    /// The user's own folder for the audit log and for journals.
    pub state_folder: PathBuf,
    /// The most bytes in one file.
    pub file_limit: Limit,
    /// The most bytes in all the Bruno files of one collection.
    pub snapshot_byte_limit: Limit,
    /// The most Bruno files in one collection.
    pub snapshot_file_limit: Limit,
    /// How `bru` is run.
    pub run: RunSettings,
}
