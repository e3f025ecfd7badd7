//! The [`Bru`] port on the official Bruno CLI: everything that depends on how `bru` is installed,
//! started and spoken to.
//!
//! A job is written to a private folder (`stage`) and turned into a command line (`arguments`). Node
//! loads the guards (`preload`) before the CLI (`run`, `launch`), or has done so already (`warm`). What they and the
//! CLI printed and left behind (`events`, `output`, `report`, `environment`) becomes the result (`outcome`).

mod arguments;
mod comparison;
mod environment;
mod events;
mod json;
mod launch;
mod locate;
mod outcome;
mod output;
mod preload;
mod report;
mod run;
mod stage;
mod warm;

use std::sync::Arc;

use async_trait::async_trait;
use brukit_ports::bru::{Bru, Cli, Job, PassedVariable, PreparedRun, RunSettings};
use brukit_ports::process::{Processes, Task};
use brukit_ports::storage::{Fault, Limit};
use brukit_ports::{Caller, Code, Ports, RelPath, Result};

/// The real CLI. Making one does no work, and a clone shares its waiting process.
#[derive(Clone)]
pub struct BruCli {
    ports: Ports,
    processes: Arc<dyn Processes>,
    settings: Arc<RunSettings>,
    warm: Arc<warm::Slot>,
}

impl BruCli {
    /// An adapter that starts its programs through `processes`.
    pub fn new(ports: Ports, processes: Arc<dyn Processes>, settings: RunSettings) -> Self {
        Self { ports, processes, settings: Arc::new(settings), warm: Arc::default() }
    }
}

#[async_trait]
impl Bru for BruCli {
    fn locate(&self) -> Result<Cli> {
        self.find_cli()
    }

    async fn version(&self, variables: &[PassedVariable], caller: &dyn Caller) -> Result<String> {
        let printed =
            self.run_command(&*self.private_folder()?, &["--version".into()], variables, caller).await?;
        Ok(printed.trim().lines().last().unwrap_or_default().trim().to_owned())
    }

    /// The CLI gets a copy, so that nothing a caller wrote is on its command line. It is asked for its
    /// JSON export and not for a folder of files, because in a folder an operation that is called
    /// `folder`, or two that share a file name, overwrite each other.
    async fn convert_open_api(
        &self,
        source: &str,
        limit: Limit,
        variables: &[PassedVariable],
        caller: &dyn Caller,
    ) -> Result<String> {
        let private = self.private_folder()?;
        private.write(&RelPath::default().join("source"), &mut source.as_bytes())?;
        let arguments =
            ["import", "openapi", "--source=source", "--output-file=export.json"].map(str::to_owned);
        self.run_command(&*private, &arguments, variables, caller).await.map_err(|error| {
            match error.code() {
                // A stack trace of the converter helps nobody.
                Code::RunFailed => {
                    error.map_texts(|text| text.split("\n    at ").next().unwrap_or_default().to_owned())
                }
                _ => error,
            }
        })?;
        let export = private.location().join("export.json");
        let file = self.ports.storage.read(&export, limit)?.ok_or_else(|| Fault::NotFound.at(&export))?;
        Ok(String::from_utf8_lossy(&file.bytes).into_owned())
    }

    fn prepare(&self, job: Job) -> Result<Box<dyn PreparedRun>> {
        Ok(Box::new(run::Run::prepare(self, job)?))
    }

    fn detach(&self, task: Task) -> Result<()> {
        Ok(self.processes.detach(task)?)
    }

    fn shutdown(&self) {
        self.processes.shutdown();
    }
}
