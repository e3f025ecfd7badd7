//! One run from its options to its outcome.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::advice::Advice;
use super::history::{Outcome, Record, Ticket};
use super::launch::{self, Ended, Ending, Job};
use super::output::Labels;
use super::redact::{Hidden, Redactor};
use super::report::{self, Entry, Reader, Verdict};
use super::selection::{Selection, Target};
use super::stage::{NOTES, REPORT, Stage};
use super::values::{Differences, Values};
use super::{Cli, Options, allowlist, reply};
use crate::bruno::Bruno;
use crate::bruno::insight::variables::text;
use crate::ports::storage::Fault;
use crate::text::listing::some_of;
use crate::text::{encoding, json};
use crate::{Call, Caller, Code, Error, RelPath, Result};

/// A run that has its private folder and needs nothing more from the collection.
struct Prepared {
    cli: Cli,
    stage: Stage,
    values: Values,
    hidden: Hidden,
    timeout: Duration,
    first: Vec<RelPath>,
    targets: Vec<RelPath>,
    skipped: Vec<(RelPath, String)>,
    warnings: Vec<String>,
}

impl Bruno {
    pub(super) async fn run(
        self: &Arc<Self>,
        call: &Call,
        root: &str,
        target: Target<'_>,
        options: &Options,
    ) -> Result<Value> {
        let run = self.prepare(root, target, options)?;
        let total = options
            .known_iterations()
            .map(|count| u64::from(count) * (run.first.len() + run.targets.len()) as u64);
        let id = self.ports.clock.new_id().replace('-', "").chars().take(12).collect();
        let ticket = self.runs.history.admit(id, total, self.settings.run.concurrency)?;
        if options.background != Some(true) {
            return reply::verdict(&*self.carry_out(run, ticket, Some(&*call.caller)).await);
        }
        let mut started = reply::verdict(&ticket.0)?;
        started["warnings"] = reply::warnings(&run.warnings);
        let (bruno, call) = (Arc::clone(self), call.clone());
        self.processes.detach(Box::pin(async move {
            let verdict = reply::verdict(&*bruno.carry_out(run, ticket, None).await);
            // Nobody is there to tell if this fails, and the call itself has its own line.
            bruno.audit(&call, verdict.as_ref()).ok();
        }))?;
        Ok(started)
    }

    /// Everything that can refuse the run, so that a refusal sends nothing.
    fn prepare(&self, root: &str, target: Target<'_>, options: &Options) -> Result<Prepared> {
        options.check_opt_ins(&self.settings.run)?;
        let collection = self.collection(root)?;
        let selection = Selection::new(self, &collection, target, options)?;
        let mut stage = Stage::new(self, &selection, options)?;
        let mut values = Values::new(self, &selection, options)?;
        let cli = self.cli_status()?;

        let config = selection.config.model();
        let connection = json!([config["proxy"], config["clientCertificates"], stage.certificates]);
        let advice = Advice::new(self, &selection, &values, &stage.columns, &connection.to_string());
        let mut warnings = advice.warnings(&values)?;
        warnings.append(&mut values.warnings);
        warnings.append(&mut stage.warnings);
        warnings.extend(options.warnings(selection.first.len() + selection.targets.len()));
        warnings.extend(collection.warnings());
        if selection.filtered > 0 {
            warnings.push(format!("The tags and testsOnly left out {} of the requests.", selection.filtered));
        }
        if !advice.may_use_others {
            values.drop_unused_prompts(&advice.used);
        }
        stage.add_values(&values)?;

        let mut hidden = Hidden::default();
        values.hide(&mut hidden);
        hidden.add_variable("", &connection, false);
        allowlist::hide_credentials(&self.settings.run, &mut hidden);
        let Selection { first, targets, skipped, .. } = selection;
        Ok(Prepared {
            cli,
            stage,
            values,
            hidden,
            timeout: options.timeout(&self.settings.run),
            first,
            targets,
            skipped,
            warnings,
        })
    }

    /// By the time that the record has its outcome, the process and the private folder are gone.
    async fn carry_out(
        self: &Arc<Self>,
        mut run: Prepared,
        ticket: Ticket,
        caller: Option<&dyn Caller>,
    ) -> Arc<Record> {
        let started = self.ports.clock.elapsed();
        let mut outcome = match run.targets.is_empty() {
            // With no target, `bru` would run all that it finds.
            true => Outcome::default(),
            false => self.send(&mut run, &ticket.0, caller).await.unwrap_or_else(Outcome::failed),
        };
        outcome.duration = self.ports.clock.elapsed().saturating_sub(started);
        let cli = run.conclude(&mut outcome);
        if outcome.report_bytes > 0 {
            self.keep_one_waiting(&cli).await;
        }
        self.runs.history.finish(ticket, outcome)
    }

    async fn send(
        &self,
        run: &mut Prepared,
        record: &Record,
        caller: Option<&dyn Caller>,
    ) -> Result<Outcome> {
        let is_cancelled = || caller.is_some_and(Caller::is_cancelled);
        if is_cancelled() {
            return Err(launch::cancelled());
        }
        let stage = &run.stage;
        let copy = stage.description(self, &run.values);
        let job = Job { private: &*stage.private, folder: &stage.folder, arguments: &stage.arguments, copy };
        let child = self.launch(&run.cli, job).await?;
        let labels = Labels::new(run.first.iter().chain(&run.targets));
        let mut on_line = |line: &str| {
            if let Some(finished) = labels.finished(line) {
                record.add_finished(finished);
                if let Some(caller) = caller {
                    record.tell_progress(caller, 0);
                }
            }
        };
        let ended = self.supervise(child, run.timeout, &is_cancelled, &mut on_line).await;
        self.collect(run, &ended, &labels)
    }

    /// Reads what the process left. All values to hide are gathered before any text is touched.
    fn collect(&self, run: &mut Prepared, ended: &Ended, labels: &Labels) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let differences = self.read_variables(run, &mut outcome.warnings);
        self.read_notes(run, &mut outcome.warnings)?;
        let report = self.read_report(run, ended, &mut outcome.report_bytes);
        report.iter().for_each(|report| report::hide_headers(report, &mut run.hidden));

        let redactor = Redactor::new(&run.hidden)?;
        let mut set = BTreeSet::new();
        for (layer, differences) in run.values.layers.iter().zip(differences) {
            set.extend(differences.iter().filter(|(_, value)| value.is_some()).map(|(name, _)| name.clone()));
            layer.remember(self, differences, |value| run.hidden.behind(value, &redactor));
        }
        let (copy, original) =
            (run.stage.at(&run.stage.folder).to_string(), run.stage.original.to_string_lossy());
        let reader = Reader { redactor: &redactor, folders: (&copy, &original) };
        let names = |names: Vec<&String>| names.into_iter().map(|name| redactor.key(name)).collect();
        outcome.variables_set = names(set.iter().collect());
        outcome.variables_recalled =
            names(run.values.layers.iter().flat_map(|layer| &layer.recalled).collect());
        let streams =
            [&ended.diagnostics, &ended.output].map(|stream| labels.remarks(&reader.message(stream)));
        streams.join("\n").trim().clone_into(&mut outcome.output);
        if ended.is_cut {
            let setting = self.settings.run.output_limit.setting;
            outcome.warnings.push(format!("The output was cut at the limit that {setting} sets."));
        }
        if ended.diagnostics.contains("newContext") {
            let warning = "A response arrived before bru's script engine had loaded, so failed assertions may be false.";
            outcome.warnings.push(warning.to_owned());
        }
        match report {
            Ok(report) => {
                let listed: BTreeSet<&str> =
                    run.first.iter().chain(&run.targets).map(RelPath::as_str).collect();
                outcome.entries = reader.entries(&report, &|path| listed.contains(path));
            }
            Err(failure) => outcome.failure = Some(failure),
        }
        Ok(outcome)
    }

    /// What scripts set in each environment, also in a run that failed later.
    fn read_variables(&self, run: &mut Prepared, warnings: &mut Vec<String>) -> Vec<Differences> {
        let mut all = Vec::new();
        for layer in &run.values.layers {
            let file = self.ports.storage.read(&run.stage.at(layer.path()), self.settings.file_limit);
            let differences = file.ok().flatten().and_then(|file| layer.differences(&file.bytes).ok());
            if differences.is_none() {
                let warning =
                    "The variables that scripts set could not be read back, so later runs lack them.";
                warnings.push(warning.to_owned());
            }
            for (name, value) in differences.iter().flatten() {
                value.iter().for_each(|value| run.values.hide_if_set(name, value, &mut run.hidden));
            }
            all.push(differences.unwrap_or_default());
        }
        all
    }

    /// The notes hold what the variables file lacks: values that were replaced, or set with `setVar`.
    fn read_notes(&self, run: &mut Prepared, warnings: &mut Vec<String>) -> Result<()> {
        let notes = self.ports.storage.read(&run.stage.at(NOTES), self.settings.snapshot_byte_limit);
        let Some(notes) =
            notes.map_err(|error| Error::from(error).within("What scripts set cannot be redacted"))?
        else {
            let warning = "bru did not get as far as loading this server's guards. If BRUNO_CLI_PATH is a wrapper, it must pass NODE_OPTIONS on.";
            warnings.push(warning.to_owned());
            return Ok(());
        };
        for note in String::from_utf8_lossy(&notes.bytes).lines().filter_map(|line| json::read(line).ok()) {
            match text(&note[0]) {
                "secret" => run.hidden.add_secret(text(&note[2])),
                "header" => run.hidden.add_header(text(&note[1]), &note[2]),
                _ => run.values.hide_if_set(text(&note[1]), &note[2], &mut run.hidden),
            }
        }
        Ok(())
    }

    /// The exit code tells little: `bru` ends with 0 after some failures, and with 1 after a failed check.
    fn read_report(&self, run: &Prepared, ended: &Ended, size: &mut usize) -> Result<Value> {
        let file = self.ports.storage.read(&run.stage.at(REPORT), self.settings.run.report_limit);
        let parse = |bytes: &[u8]| {
            let report =
                serde_json::from_slice(bytes).ok().or_else(|| json::read(encoding::decode(bytes).ok()?).ok());
            report.filter(|report: &Value| {
                report.as_array().is_some_and(|all| all.iter().all(|i| i["results"].is_array()))
            })
        };
        // A script's timer can keep the process alive after the run, whose report is then whole.
        if let Ok(Some(file)) = &file
            && let Some(report) = parse(&file.bytes)
        {
            *size = file.bytes.len();
            return Ok(report);
        }
        Err(match (ended.ending, file) {
            (Ending::Cancelled, _) => launch::cancelled(),
            (Ending::TimedOut, _) => Error::new(
                Code::RunTimeout,
                format!("The run was stopped after {} ms.", run.timeout.as_millis()),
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
        })
    }
}

impl Prepared {
    /// Adds what was known before the run to its outcome, and removes the private folder.
    fn conclude(self, outcome: &mut Outcome) -> Cli {
        let targets: BTreeSet<&str> = self.targets.iter().map(RelPath::as_str).collect();
        let is_target = |entry: &Entry| targets.contains(entry.relative_path.as_str());
        let is_first = |entry: &Entry| self.first.iter().any(|path| path.as_str() == entry.relative_path);
        let entries = &mut outcome.entries;
        outcome.has_run = entries
            .iter()
            .any(|entry| entry.verdict != Verdict::Skipped && (is_target(entry) || !is_first(entry)));
        outcome.single = entries.iter().rposition(is_target).filter(|_| targets.len() == 1);
        let skipped = |(path, reason): (RelPath, String)| Entry {
            relative_path: path.to_string(),
            reason: Some(reason),
            ..Entry::default()
        };
        let reported: BTreeSet<&str> = entries.iter().map(|entry| entry.relative_path.as_str()).collect();
        let unreached =
            self.targets.iter().filter(|path| outcome.failure.is_none() && !reported.contains(path.as_str()));
        let reason = "bru did not get to it: a script went past it, or the run ended first.";
        let unreached: Vec<_> = unreached.map(|path| (path.clone(), reason.to_owned())).collect();
        entries.extend(unreached.into_iter().chain(self.skipped).map(skipped));

        let mut warnings = self.warnings;
        if !outcome.has_run && outcome.failure.is_none() {
            warnings.insert(
                0,
                "Nothing ran, so the run has not passed. Check the target, the filters and any data file."
                    .to_owned(),
            );
        }
        warnings.append(&mut outcome.warnings);
        warnings.extend(skip_warnings(&outcome.entries));
        outcome.warnings = warnings;
        self.cli
    }
}

/// One warning for each reason, with the first requests that it applies to.
fn skip_warnings(entries: &[Entry]) -> impl Iterator<Item = String> {
    const NAMED: usize = 3;
    let mut by_reason = std::collections::BTreeMap::<&str, BTreeSet<&str>>::new();
    for entry in entries.iter().filter(|entry| entry.verdict == Verdict::Skipped) {
        by_reason
            .entry(entry.reason.as_deref().unwrap_or_default())
            .or_default()
            .insert(&entry.relative_path);
    }
    by_reason.into_iter().map(|(reason, paths)| {
        format!("Skipped {}: {reason}", some_of(paths.into_iter().map(str::to_owned), NAMED))
    })
}
