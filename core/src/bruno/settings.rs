//! What the user decided about bruno-mcp, as plain data.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::ports::storage::Limit;

/// The settings of a [`Bruno`](super::Bruno). All paths are absolute.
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

/// The settings of runs.
#[derive(Clone, Debug)]
pub struct RunSettings {
    /// The name or path of `bru`, if the user gave one.
    pub cli_path: Option<PathBuf>,
    /// The name or path of `node`, if the user gave one.
    pub node_path: Option<PathBuf>,
    /// The npm prefix that `install-bru` fills: the CLI is in its `node_modules/@usebruno/cli`.
    pub managed_cli_folder: PathBuf,
    /// The system's folder for temporary files.
    pub temporary_folder: PathBuf,
    /// The deadline of a run that names none.
    pub timeout: Duration,
    /// The most bytes kept of what `bru` prints.
    pub output_limit: Limit,
    /// The most bytes in the report of `bru`.
    pub report_limit: Limit,
    /// The most runs at once.
    pub concurrency: Limit,
    /// The server's whole environment, of which `bru` gets only an allowlisted part.
    pub server_environment: Vec<(OsString, OsString)>,
    /// Further names for that allowlist. A final `*` matches any rest.
    pub pass_environment: Vec<String>,
    /// Whether a call may opt in to the developer sandbox.
    pub allow_developer_sandbox: bool,
    /// Whether a call may opt in to unverified TLS.
    pub allow_insecure_tls: bool,
    /// How long a preloaded `bru` waits for the next run; `None` keeps none waiting.
    pub warm_for: Option<Duration>,
}
