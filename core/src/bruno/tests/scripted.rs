//! A `bru` that answers each job as a test says, and panics at a job that the test did not expect.

use std::collections::VecDeque;
use std::sync::Mutex;

use async_trait::async_trait;

use super::world::finish;
use crate::ports::bru::{
    Bru, Cli, Job, PassedVariable, PreparedRun, Response, RunResult, Unredacted, Watcher,
};
use crate::ports::process::Task;
use crate::sync::lock;
use crate::{Caller, Result};

type Answer = Box<dyn FnOnce(&Job, &mut RunResult) + Send>;

#[derive(Default)]
pub(super) struct ScriptedBru(Mutex<VecDeque<Answer>>);

struct ScriptedRun(Job, Option<Answer>);

impl ScriptedBru {
    /// Has `answer` fill in the result of the next job. That starts with the variables unchanged.
    pub(super) fn expect(&self, answer: impl FnOnce(&Job, &mut RunResult) + Send + 'static) {
        lock(&self.0).push_back(Box::new(answer));
    }
}

impl Drop for ScriptedBru {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || lock(&self.0).is_empty(), "an expected job never came");
    }
}

#[async_trait]
impl Bru for ScriptedBru {
    fn locate(&self) -> Result<Cli> {
        panic!("no test expects a search for the CLI")
    }

    async fn version(&self, _: &[PassedVariable], _: &dyn Caller) -> Result<String> {
        panic!("no test expects a question about the version")
    }

    fn prepare(&self, job: Job) -> Result<Box<dyn PreparedRun>> {
        Ok(Box::new(ScriptedRun(job, lock(&self.0).pop_front())))
    }

    fn detach(&self, task: Task) -> Result<()> {
        finish(task);
        Ok(())
    }

    fn shutdown(&self) {}
}

#[async_trait]
impl PreparedRun for ScriptedRun {
    async fn run(&mut self, _: &dyn Watcher) -> Result<Unredacted<RunResult>> {
        let Self(job, answer) = self;
        assert!(!job.targets.is_empty(), "with no target, bru would run all that it finds");
        for path in job.first.iter().chain(&job.targets) {
            assert!(job.files.iter().any(|(file, _)| file == path.as_str()), "the job lacks {path}");
        }
        let mut result = RunResult::default();
        result.environment = Some(job.environment.values.clone());
        result.global_environment = job.global_environment.as_ref().map(|global| global.values.clone());
        answer.take().expect("no job was expected")(job, &mut result);
        Ok(Unredacted::new(result))
    }

    fn received_body(&self, _: &Response) -> Unredacted<Option<String>> {
        Unredacted::new(None)
    }

    fn script_output(&self, redacted: &str) -> String {
        redacted.to_owned()
    }
}
