//! One run, from its private folder until its process has ended.

use std::sync::atomic::Ordering;

use async_trait::async_trait;
use brukit_ports::Result;
use brukit_ports::bru::{Cli, Job, PreparedRun, Response, RunResult, Unredacted, Watcher};
use brukit_ports::process::Child;

use crate::events::Guards;
use crate::launch::{Ending, Invocation, cancelled};
use crate::outcome::Attempt;
use crate::output::Labels;
use crate::preload::STAND_INS;
use crate::stage::{BODY, LARGEST_BODY, Stage};
use crate::{BruCli, arguments};

pub(crate) struct Run {
    bru: BruCli,
    cli: Cli,
    job: Job,
    labels: Labels,
    stage: Stage,
    has_run: bool,
}

impl Run {
    pub(crate) fn prepare(bru: &BruCli, mut job: Job) -> Result<Self> {
        let cli = bru.find_cli()?;
        let stage = Stage::write(&*bru.ports.storage, bru.private_folder()?, &job)?;
        job.files = Vec::new();
        let labels = Labels::new(job.first.iter().chain(&job.targets));
        Ok(Self { bru: bru.clone(), cli, job, labels, stage, has_run: false })
    }

    /// Tries the waiting process, then a new one, and then, if the job allows it, one without guards. It
    /// goes on to the next only where nothing can have been sent.
    async fn send(&self, watcher: &dyn Watcher) -> Result<Attempt<'_>> {
        let Self { bru, cli, job, stage, .. } = self;
        let invocation = Invocation {
            private: &*stage.private,
            folder: &stage.folder,
            arguments: &arguments::of_run(job, stage),
            variables: &job.process_variables,
            run: stage.description(
                job,
                bru.settings.report_limit.most,
                bru.ports.clock.now().as_millisecond(),
            ),
            translation: serde_json::Value::Null,
        };
        let (file, clock) = (invocation.write(bru)?, &bru.ports.clock);
        let deadline = clock.elapsed().saturating_add(job.timeout);
        let watch = async |child: Box<dyn Child>| {
            let mut on_line = |line: &str| {
                if let Some((request, finish)) = self.labels.finished(line) {
                    watcher.finished(request, finish);
                }
            };
            let timeout = deadline.saturating_sub(clock.elapsed());
            let ended = bru.supervise(child, timeout, &|| watcher.is_cancelled(), &mut on_line).await;
            Attempt::read(bru, job, stage, ended)
        };

        let mut has_waited_in_vain = false;
        if let Some(child) = bru.warm.hand_over(cli, &file).await {
            let attempt = watch(child).await?;
            if attempt.has_started() || !matches!(attempt.ended.ending, Ending::Exited(_)) {
                return Ok(attempt);
            }
            has_waited_in_vain = true;
        }
        let attempt = watch(bru.launch(cli, &invocation, &file, &STAND_INS).await?).await?;
        if has_waited_in_vain && attempt.has_started() {
            bru.warm.give_up_on(cli);
        }
        if attempt.events.guards != Guards::NotLoaded || !job.may_lack_guards || !attempt.printed_version() {
            return Ok(attempt);
        }
        let mut attempt = watch(bru.launch(cli, &invocation, &file, invocation.arguments).await?).await?;
        attempt.is_unguarded = true;
        Ok(attempt)
    }
}

#[async_trait]
impl PreparedRun for Run {
    async fn run(&mut self, watcher: &dyn Watcher) -> Result<Unredacted<RunResult>> {
        if std::mem::replace(&mut self.has_run, true) || watcher.is_cancelled() {
            return Err(cancelled());
        }
        let attempt = self.send(watcher).await?;
        self.bru.last_run_was_fast.store(attempt.events.had_fast_scripts, Ordering::Relaxed);
        let result = attempt.into_result(&self.cli);
        if result.failure.is_none() {
            self.bru.keep_one_waiting(&self.cli, &self.job.process_variables).await;
        }
        Ok(Unredacted::new(result))
    }

    fn received_body(&self, response: &Response) -> Unredacted<Option<String>> {
        let file = response.kept_as.map(|number| self.stage.at(format!("{BODY}{number}")));
        let contents = file.and_then(|file| self.bru.ports.storage.read(&file, LARGEST_BODY).ok()?);
        Unredacted::new(contents.map(|contents| String::from_utf8_lossy(&contents.bytes).into_owned()))
    }

    fn script_output(&self, redacted: &str) -> String {
        self.labels.script_output(redacted)
    }
}
