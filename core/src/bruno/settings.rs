//! What the user decided about bruno-mcp, as plain data.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use crate::bruno::model::Hosts;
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

/// Where the user lets runs send, and what else only they may decide. The default restricts nothing but
/// an unguarded CLI.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// Runs connect only to these; `None` is any.
    pub allowed_hosts: Option<Hosts>,
    /// These get only GET, HEAD and OPTIONS.
    pub read_only_hosts: Option<Hosts>,
    /// Whether a run that no host rule applies to may use a CLI in which the guards do not work.
    pub allow_unguarded_cli: bool,
    /// Whether every member of a response that has a credential's name is masked.
    pub mask_response_credentials: bool,
}

/// A group of tools that the user can switch off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Toolset {
    /// Listing, reading, searching and checking.
    Discovery,
    /// Changing collections and their registrations.
    Collections,
    /// Changing requests and folders.
    Requests,
    /// Changing environments and variables.
    Environments,
    /// Changing secrets.
    Secrets,
    /// Sending requests, and reading the results.
    Runs,
}

impl Toolset {
    /// All of them, in the order in which their tools are listed.
    pub const ALL: &[Self] =
        &[Self::Discovery, Self::Collections, Self::Requests, Self::Environments, Self::Secrets, Self::Runs];

    /// Its name in the settings.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Discovery => "discovery",
            Self::Collections => "collections",
            Self::Requests => "requests",
            Self::Environments => "environments",
            Self::Secrets => "secrets",
            Self::Runs => "runs",
        }
    }
}
