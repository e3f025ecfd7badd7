//! The official Bruno CLI, as something that takes jobs and gives results.

mod job;
mod postman;
mod result;
mod stream;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
pub use job::{FileContents, HostRule, Job, JobEnvironment, PassedVariable};
pub use postman::{PostmanJob, TranslatedScript, Translation};
pub use result::{
    Body, BodyBytes, Check, Finish, JsonText, Observed, Request, RequestResult, Response, RunResult, Skip,
    Unredacted,
};
pub use stream::{BinaryFrame, Message, Stream, StreamKind, StreamLimit};

use crate::process::Task;
use crate::storage::Limit;
use crate::{Caller, Code, Error, RelPath, Result};

/// Runs requests. It never works in the user's folders.
#[async_trait]
pub trait Bru: Send + Sync {
    /// The installed CLI that jobs would use. Nothing is started.
    fn locate(&self) -> Result<Cli>;

    /// Starts the CLI as a run would, and gives the version that it says it has.
    async fn version(&self, variables: &[PassedVariable], caller: &dyn Caller) -> Result<String>;

    /// Does everything that can refuse a job, and sends nothing.
    fn prepare(&self, job: Job) -> Result<Box<dyn PreparedRun>>;

    /// Translates parts of a Postman collection, and tells `caller` how far it is.
    async fn translate(&self, _job: PostmanJob, _caller: &dyn Caller) -> Result<Translation> {
        Err(Error::new(
            Code::CliUnavailable,
            "This program has no access to Bruno's converters.",
            "Import the file with bruno-mcp.",
        ))
    }

    /// Drives a run in the background to its end.
    fn detach(&self, task: Task) -> Result<()>;

    /// Ends every run, and refuses new ones.
    fn shutdown(&self);
}

/// A job that is ready to start. Dropping it removes all that was made for it.
#[async_trait]
pub trait PreparedRun: Send {
    /// Sends the requests, once. When it returns, no process of the run is left. A run that started has a
    /// result even if it failed, because scripts may have set variables by then.
    async fn run(&mut self, watcher: &dyn Watcher) -> Result<Unredacted<RunResult>>;

    /// The text of one of the result's bodies as it arrived, whatever scripts made of it, and also if the
    /// result had no room for it. `None` if it was not kept.
    fn received_body(&self, response: &Response) -> Unredacted<Option<String>>;

    /// What scripts logged: one text of [`RunResult::output`] without the lines that repeat the results.
    /// Redact it first, since dropping a line can break up a secret.
    fn script_output(&self, redacted: &str) -> String;
}

/// Follows a run while it lasts.
pub trait Watcher: Send + Sync {
    /// Whether the run should stop.
    fn is_cancelled(&self) -> bool;

    /// Is told of each of the job's requests as it ends.
    fn finished(&self, request: &RelPath, finish: Finish);
}

/// The Bruno CLI that runs would use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cli {
    /// Its entry point if it is the npm package, and otherwise the program that stands for it.
    pub path: PathBuf,
    /// The version in its `package.json`. A wrapper script has none.
    pub version: Option<String>,
    /// The Node that runs the package. A wrapper script finds its own.
    pub node: Option<PathBuf>,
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
    /// The most bytes kept of the bodies of a run's passed requests, and again of the others.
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
