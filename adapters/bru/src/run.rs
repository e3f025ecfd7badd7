//! One run, from its private folder to its result.

use async_trait::async_trait;
use brukit_ports::bru::{Cli, Job, JobEnvironment, PreparedRun, RunResult, Unredacted, Watcher};
use brukit_ports::storage::{Contents, Fault, Limit, StorageError};
use brukit_ports::{Code, Error, Result};

use crate::launch::{Ended, Ending, Invocation, cancelled};
use crate::output::Labels;
use crate::stage::{NOTES, REPORT, Stage};
use crate::{BruCli, arguments, environment, report};

/// Scripts decide how much goes into the notes and the files of variables.
const WRITTEN_BY_SCRIPTS: Limit = Limit { most: 64 << 20, setting: "brukit" };

pub(crate) struct Run {
    bru: BruCli,
    cli: Cli,
    job: Job,
    labels: Labels,
    /// `None` once it has run.
    stage: Option<Stage>,
}

impl Run {
    pub(crate) fn prepare(bru: &BruCli, mut job: Job) -> Result<Self> {
        let cli = bru.find_cli()?;
        let stage = Stage::write(&*bru.ports.storage, bru.private_folder()?, &job)?;
        job.files = Vec::new();
        let labels = Labels::new(job.first.iter().chain(&job.targets));
        Ok(Self { bru: bru.clone(), cli, job, labels, stage: Some(stage) })
    }

    /// Reads what the process left.
    fn collect(&self, stage: &Stage, ended: Ended) -> Result<RunResult> {
        let storage = &self.bru.ports.storage;
        let (copy, original) = (stage.at(&stage.folder).to_string(), self.job.collection.to_string_lossy());
        let reword = |text: &str| text.replace(&copy, &original);
        let read_back = |file: &str, given: &JobEnvironment, is_global| {
            environment::read(
                &storage.read(&stage.at(file), WRITTEN_BY_SCRIPTS).ok()??.bytes,
                given,
                is_global,
            )
        };
        let mut result = RunResult::default();
        result.warnings.clone_from(&stage.warnings);
        result.output = vec![reword(&ended.stderr), reword(&ended.stdout)];
        result.environment = read_back(environment::FILE, &self.job.environment, false);
        result.global_environment = self
            .job
            .global_environment
            .as_ref()
            .and_then(|global| read_back(environment::GLOBAL_FILE, global, true));

        // The notes hold what the files of variables lack: values that were replaced, or set with `setVar`.
        match storage.read(&stage.at(NOTES), WRITTEN_BY_SCRIPTS) {
            Ok(Some(notes)) => result.observed = report::read_notes(&notes.bytes),
            Ok(None) => result.warnings.push(
                "bru did not get as far as loading this server's guards. If BRUNO_CLI_PATH is a wrapper, it must pass NODE_OPTIONS on.".into(),
            ),
            Err(error) => {
                let hint = "The requests were sent. Have the scripts keep less in variables, and run again.";
                return Err(Error::from(error).within("What scripts set cannot be redacted").with_hint(hint));
            }
        }
        if ended.is_cut {
            let setting = self.bru.settings.output_limit.setting;
            result.warnings.push(format!("The output was cut at the limit that {setting} sets."));
        }
        if ended.stderr.contains("newContext") {
            let warning = "A response arrived before bru's script engine had loaded, so failed assertions may be false.";
            result.warnings.push(warning.to_owned());
        }

        // The exit code tells little: `bru` ends with 0 after some failures, and with 1 after a failed
        // check. And a script's timer can keep the process alive after a run whose report is whole.
        let file = storage.read(&stage.at(REPORT), self.bru.settings.report_limit);
        if let Ok(Some(file)) = &file
            && let Some(requests) = report::read(&file.bytes, &reword)
        {
            (result.requests, result.report_bytes) = (requests, file.bytes.len());
        } else {
            result.failure = Some(self.why_no_report(ended.ending, file));
        }
        Ok(result)
    }

    fn why_no_report(&self, ending: Ending, file: Result<Option<Contents>, StorageError>) -> Error {
        match (ending, file) {
            (Ending::Cancelled, _) => cancelled(),
            (Ending::TimedOut, _) => Error::new(
                Code::RunTimeout,
                format!("The run was stopped after {} ms.", self.job.timeout.as_millis()),
                "The request after the finished ones may have been sent too. Raise timeoutMs, with background: true for a long run.",
            ),
            (_, Err(error)) if let Fault::TooLarge { limit } = error.fault => Error::new(
                Code::LimitExceeded,
                format!(
                    "The requests were sent, but their report is past the limit of {} bytes.",
                    limit.most
                ),
                format!(
                    "Run fewer requests or ask for smaller responses, or have the user raise {}.",
                    limit.setting
                ),
            )
            .with("setting", limit.setting),
            (Ending::Exited(code), file) => Error::new(
                Code::RunFailed,
                format!(
                    "bru ended {} and left {} report.",
                    code.map_or_else(|| "by a signal".to_owned(), |code| format!("with code {code}")),
                    if matches!(file, Ok(None)) { "no" } else { "an unreadable" }
                ),
                "See its output. check_collection finds files that bru refuses; brukit works with bru 4.",
            ),
        }
    }
}

#[async_trait]
impl PreparedRun for Run {
    async fn run(&mut self, watcher: &dyn Watcher) -> Result<Unredacted<RunResult>> {
        let Some(stage) = self.stage.take().filter(|_| !watcher.is_cancelled()) else {
            return Err(cancelled());
        };
        let Self { bru, cli, job, labels, .. } = &*self;
        let invocation = Invocation {
            private: &*stage.private,
            folder: &stage.folder,
            arguments: &arguments::of_run(job, &stage),
            variables: &job.process_variables,
            copy: stage.description(job),
        };
        let child = bru.launch(cli, invocation).await?;
        let mut on_line = |line: &str| {
            if let Some((request, finish)) = labels.finished(line) {
                watcher.finished(request, finish);
            }
        };
        let ended = bru.supervise(child, job.timeout, &|| watcher.is_cancelled(), &mut on_line).await;
        let result = self.collect(&stage, ended)?;
        drop(stage);
        if result.failure.is_none() {
            bru.keep_one_waiting(cli, &job.process_variables).await;
        }
        Ok(Unredacted::new(result))
    }

    fn script_output(&self, redacted: &str) -> String {
        self.labels.script_output(redacted)
    }
}
