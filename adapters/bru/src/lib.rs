//! The [`Bru`] port on the official Bruno CLI: everything that depends on how `bru` is installed,
//! started and spoken to.
//!
//! A job is written to a private folder (`stage`) and turned into a command line (`arguments`). Node
//! loads the guards (`preload`) before the CLI (`run`, `launch`), or has done so already (`warm`). What they and the
//! CLI printed and left behind (`events`, `output`, `report`, `environment`) becomes the result (`outcome`).
//! The converters for an import are loaded in the same way (`translate`).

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
mod translate;
mod warm;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use brukit_ports::bru::{Bru, Cli, Job, PassedVariable, PostmanJob, PreparedRun, RunSettings, Translation};
use brukit_ports::process::{Processes, Task};
use brukit_ports::{Caller, Ports, Result};

/// The real CLI. Making one does no work, and a clone shares its waiting process.
#[derive(Clone)]
pub struct BruCli {
    ports: Ports,
    processes: Arc<dyn Processes>,
    settings: Arc<RunSettings>,
    warm: Arc<warm::Slot>,
    has_fast_scripts: bool,
    last_run_was_fast: Arc<AtomicBool>,
}

impl BruCli {
    /// An adapter that starts its programs through `processes`.
    pub fn new(ports: Ports, processes: Arc<dyn Processes>, settings: RunSettings) -> Self {
        Self {
            ports,
            processes,
            settings: Arc::new(settings),
            warm: Arc::default(),
            has_fast_scripts: true,
            last_run_was_fast: Arc::default(),
        }
    }

    /// Says whether scripts start from a snapshot of the CLI's script engine. By default they do.
    #[must_use]
    pub fn with_fast_scripts(mut self, is_on: bool) -> Self {
        self.has_fast_scripts = is_on;
        self
    }

    /// Whether the scripts of the run that ended last started from that snapshot. It is false if the run
    /// had no script, or if the CLI's code is not as expected.
    pub fn last_run_had_fast_scripts(&self) -> bool {
        self.last_run_was_fast.load(Ordering::Relaxed)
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

    fn prepare(&self, job: Job) -> Result<Box<dyn PreparedRun>> {
        Ok(Box::new(run::Run::prepare(self, job)?))
    }

    async fn translate(&self, job: PostmanJob, caller: &dyn Caller) -> Result<Translation> {
        self.translate_postman(job, caller).await
    }

    fn detach(&self, task: Task) -> Result<()> {
        Ok(self.processes.detach(task)?)
    }

    fn shutdown(&self) {
        self.processes.shutdown();
    }
}
