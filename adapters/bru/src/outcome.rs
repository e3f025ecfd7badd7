//! What a process that has ended left behind, as the result of its run.

use brukit_ports::bru::{Body, BodyBytes, Cli, Job, JobEnvironment, RunResult, Skip};
use brukit_ports::storage::{Contents, Fault, Limit, StorageError};
use brukit_ports::{Code, Error, Result};

use crate::events::{self, Events, Guards};
use crate::launch::{Ended, Ending, cancelled};
use crate::stage::{EVENTS, NOTES, REPORT, Stage};
use crate::{BruCli, environment, report};

/// Scripts decide how much goes into the notes and the files of variables.
const WRITTEN_BY_SCRIPTS: Limit = Limit { most: 64 << 20, setting: "brukit" };

const USE_THE_PACKAGE: &str = "Ask the user to run `bruno-mcp install-bru` and set BRUNO_CLI_PATH to what it \
    installs; `bruno-mcp doctor` tests that. Where no host rule and no bound secret applies, they may instead \
    accept runs without guards, with BRUNO_MCP_ALLOW_UNGUARDED_CLI=true.";

/// One process that was given the job.
pub(crate) struct Attempt<'a> {
    bru: &'a BruCli,
    job: &'a Job,
    stage: &'a Stage,
    pub(crate) ended: Ended,
    pub(crate) events: Events,
    /// Whether it had the run on its command line, and so needed no guards.
    pub(crate) is_unguarded: bool,
}

impl<'a> Attempt<'a> {
    pub(crate) fn read(bru: &'a BruCli, job: &'a Job, stage: &'a Stage, ended: Ended) -> Result<Self> {
        let mut attempt = Self { bru, job, stage, ended, events: Events::default(), is_unguarded: false };
        if let Some(file) = bru.ports.storage.open(&stage.at(EVENTS))? {
            attempt.events = Events::read(file, &|text| attempt.reword(text)).map_err(|error| {
                let message = format!("The requests were sent, but their results cannot be read: {error}.");
                Error::new(Code::RunFailed, message, "Check that the temporary folder has free space.")
            })?;
        }
        Ok(attempt)
    }

    pub(crate) fn has_started(&self) -> bool {
        matches!(self.events.guards, Guards::Started(_))
    }

    /// Whether a real `bru` got the stand-in arguments and answered them.
    pub(crate) fn printed_version(&self) -> bool {
        let is_version = |line: &str| {
            line.split('.').count() > 2 && line.split('.').take(2).all(|part| part.parse::<u32>().is_ok())
        };
        self.ended.ending == Ending::Exited(Some(0)) && self.ended.stdout.lines().any(is_version)
    }

    pub(crate) fn into_result(mut self, cli: &Cli) -> RunResult {
        let mut result = RunResult::default();
        result.warnings = [self.warnings(), self.bru.warnings(cli)].concat();
        result.output = vec![self.reword(&self.ended.stderr), self.reword(&self.ended.stdout)];
        result.requests = std::mem::take(&mut self.events.results);
        result.remarks = std::mem::take(&mut self.events.remarks).into_iter().collect();
        result.report_bytes = self.events.bytes;
        result.stray_stop = self.events.stray_stop.take();
        result.failure = self.refusal(cli).or_else(|| self.add_report(&mut result).err());
        // Parallel iterations end in any order.
        result.requests.sort_by_key(|request| request.iteration);
        self.add_variables(&mut result);
        result
    }

    /// Messages name the collection and not its copy.
    fn reword(&self, text: &str) -> String {
        text.replace(&self.stage.at(&self.stage.folder).to_string(), &self.job.collection.to_string_lossy())
    }

    fn lacks_guards(&self) -> bool {
        self.is_unguarded || matches!(&self.events.guards, Guards::Started(missing) if !missing.is_empty())
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = self.stage.warnings.clone();
        if self.lacks_guards() {
            warnings.push(
                "This run was unguarded, as BRUNO_MCP_ALLOW_UNGUARDED_CLI allows: tokens that scripts set may be \
                 shown, uploads are not confined, and a request may have gone without its login."
                    .to_owned(),
            );
        }
        if self.ended.is_cut {
            let setting = self.bru.settings.output_limit.setting;
            warnings.push(format!("The output was cut at the limit that {setting} sets."));
        }
        if self.ended.stderr.contains("newContext") {
            let warning = "A response arrived before bru's script engine had loaded, so failed assertions may be false.";
            warnings.push(warning.to_owned());
        }
        warnings
    }

    fn add_variables(&self, result: &mut RunResult) {
        let read = |file: &str| self.bru.ports.storage.read(&self.stage.at(file), WRITTEN_BY_SCRIPTS);
        let read_back = |file: &str, given: &JobEnvironment, is_global| {
            environment::read(&read(file).ok()??.bytes, given, is_global)
        };
        result.environment = read_back(environment::FILE, &self.job.environment, false);
        if let Some(global) = &self.job.global_environment {
            result.global_environment = read_back(environment::GLOBAL_FILE, global, true);
        }
        // The notes hold what the files of variables lack: values that were replaced, or set with `setVar`.
        match read(NOTES) {
            Ok(Some(notes)) => result.observed = events::read_notes(&notes.bytes),
            Ok(None) => {}
            Err(error) => {
                result.warnings.push(format!(
                    "Only the verdicts are shown, because what scripts set cannot be redacted: {error}. Have the \
                     scripts keep less in variables."
                ));
                keep_only_verdicts(result);
            }
        }
    }

    /// Why the run was not let begin.
    fn refusal(&self, cli: &Cli) -> Option<Error> {
        let cause = match &self.events.guards {
            Guards::Refused(missing) => format!("it has no {} that they could watch", missing.join(", ")),
            Guards::NotLoaded if !self.is_unguarded && self.printed_version() => {
                "it does not pass NODE_OPTIONS and BRUKIT_JOB on to the Node that runs the CLI".to_owned()
            }
            _ => return None,
        };
        let message =
            format!("Nothing was sent, because the guards do not work with {}: {cause}.", cli.path.display());
        Some(Error::new(Code::CliUnavailable, message, USE_THE_PACKAGE))
    }

    /// The report is the only sign that the run reached its end. The exit code tells little: `bru` ends with
    /// 0 after some failures, and with 1 after a failed check. And a script's timer can keep the process
    /// alive after a run whose report is whole.
    fn add_report(&self, result: &mut RunResult) -> Result<()> {
        let limit = if self.lacks_guards() { self.bru.settings.report_limit } else { Limit::NONE };
        let file = self.bru.ports.storage.read(&self.stage.at(REPORT), limit);
        if let Ok(Some(file)) = &file
            && let Some(requests) = report::read(&file.bytes, &|text| self.reword(text))
        {
            result.requests.extend(requests);
            result.report_bytes += file.bytes.len();
            return Ok(());
        }
        Err(self.why_no_report(file))
    }

    fn why_no_report(&self, file: Result<Option<Contents>, StorageError>) -> Error {
        match (self.ended.ending, file) {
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

/// Takes out every text that a script or a server had a hand in.
fn keep_only_verdicts(result: &mut RunResult) {
    const GONE: &str = "(not shown)";
    result.output.clear();
    result.remarks.clear();
    result.stray_stop.iter_mut().for_each(|text| *text = format!("HOST_NOT_ALLOWED {GONE}"));
    for request in &mut result.requests {
        request.request = None;
        request.error.iter_mut().for_each(|text| *text = GONE.to_owned());
        request.stopped.iter_mut().for_each(|text| *text = format!("HOST_NOT_ALLOWED {GONE}"));
        if let Some(Skip::Prompts(text) | Skip::Other(text)) = &mut request.skipped {
            *text = GONE.to_owned();
        }
        for check in request.checks_before.iter_mut().chain(&mut request.checks_after) {
            let passed = check.passed;
            *check = Default::default();
            (check.name, check.passed) = (GONE.to_owned(), passed);
        }
        if let Some(response) = &mut request.response {
            (response.status_text, response.headers, response.body) =
                (String::new(), Default::default(), Body::Absent);
            response.bytes = BodyBytes::NotKept;
            if let Some(stream) = &mut response.stream {
                stream.left_out += std::mem::take(&mut stream.messages).len();
                stream.close_reason = None;
            }
        }
    }
}
