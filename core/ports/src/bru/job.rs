//! What a run is given.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::secrets::Secret;
use crate::{Location, RelPath};

/// One run. It holds secrets, so it has no `Debug`. Every path in it has been confined.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Job {
    /// The collection's own folder. Relative paths lead there, and messages name it.
    pub collection: PathBuf,
    /// What the run sees of the collection, by the way from its folder, which may go up.
    pub files: Vec<(String, FileContents)>,
    /// The requests to send before the targets.
    pub first: Vec<RelPath>,
    /// The requests to send, in order. There is at least one.
    pub targets: Vec<RelPath>,
    /// A folder whose requests among `files` are exactly the targets, and whether its subfolders count.
    pub target_folder: Option<(RelPath, bool)>,
    /// The collection's environment, which may be empty.
    pub environment: JobEnvironment,
    /// The workspace's environment.
    pub global_environment: Option<JobEnvironment>,
    /// The process environment.
    pub process_variables: Vec<PassedVariable>,
    /// The folders from which files may be uploaded.
    pub upload_roots: Vec<PathBuf>,
    /// Where connections may go: to a host that is in each of these. With none, anywhere.
    pub allowed_hosts: Vec<HostRule>,
    /// The hosts that get only GET, HEAD and OPTIONS.
    pub read_only_hosts: Option<HostRule>,
    /// Whether the requests may be sent by a CLI in which the guards are not in place.
    pub may_lack_guards: bool,
    /// The requests that are sent only if they have an `Authorization` header by then, each with the reason.
    pub without_login: BTreeMap<RelPath, String>,
    /// The tokens of the user's own logins, by the request that is sent with each.
    pub tokens: BTreeMap<RelPath, Secret>,
    /// How long to listen to a stream, if not for the usual time.
    pub listen: Option<Duration>,
    /// After how many messages to stop listening, if before the most that a stream may have.
    pub max_messages: Option<u32>,
    /// The methods, in upper case, that a target may have once its scripts have run. With none, any.
    pub methods: Vec<String>,
    /// The text of a file of trusted certificates.
    pub ca_certificates: Option<String>,
    /// The text of a JSON file that lists client certificates.
    pub client_certificates: Option<String>,
    /// The text of a CSV file with a row for each iteration.
    pub csv_data: Option<String>,
    /// The text of a JSON file with an object for each iteration.
    pub json_data: Option<String>,
    /// How often the requests are sent, unless a data file decides.
    pub iterations: Option<u32>,
    /// Whether the iterations run at the same time.
    pub parallel: bool,
    /// The pause between two requests.
    pub delay: Option<Duration>,
    /// Whether each response's body is kept as it arrived, for [`super::PreparedRun::received_body`].
    pub keeps_bodies: bool,
    /// Whether the first failure ends the run.
    pub bail: bool,
    /// Whether scripts may read files and start programs.
    pub developer_sandbox: bool,
    /// Whether TLS goes unverified.
    pub insecure: bool,
    /// Whether every proxy is bypassed.
    pub no_proxy: bool,
    /// When the run is stopped.
    pub timeout: Duration,
}

/// Some hosts, and what the user decided about them.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct HostRule {
    /// Each is `name` or `*.name` in lower case, perhaps with `:port`.
    pub hosts: Vec<String>,
    /// The rule as a clause that can follow "because".
    pub text: String,
}

impl HostRule {
    /// A rule with these members.
    pub fn new(hosts: Vec<String>, text: String) -> Self {
        Self { hosts, text }
    }
}

/// One file or folder of a [`Job`].
#[derive(Clone)]
#[non_exhaustive]
pub enum FileContents {
    /// A file with this text.
    Text(String),
    /// A copy of this file, of any size.
    CopyOf(Location),
    /// This folder, which the run uses in place.
    LinkTo(PathBuf),
}

/// The variables of one environment, secrets included.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct JobEnvironment {
    /// What scripts are told that it is called.
    pub name: Option<String>,
    /// The values by name.
    pub values: Map<String, Value>,
    /// The vault and the variables that the CLI fetches from it, as in Bruno's model.
    pub external_secrets: Option<Value>,
}

/// One variable of the process environment that the allowlist passes.
#[derive(Clone)]
#[non_exhaustive]
pub struct PassedVariable {
    /// Its name.
    pub name: OsString,
    /// Its value.
    pub value: OsString,
    /// Whether it could hold a secret, so that a process gets it only once it has a job.
    pub is_private: bool,
}

impl PassedVariable {
    /// A variable with these members.
    pub fn new(name: OsString, value: OsString, is_private: bool) -> Self {
        Self { name, value, is_private }
    }
}
