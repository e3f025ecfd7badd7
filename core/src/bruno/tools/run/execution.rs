//! One run from its options to its outcome.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::json;

use super::history::{Outcome, Record, RunGuard};
use super::preflight::Preflight;
use super::reply::{self, RunReply};
use super::run_variables::RunVariables;
use super::selection::{Selection, Target};
use super::verdict::{self, Entry, Verdict};
use super::{Options, Runner, job_files, option_files, redaction};
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::store::Store;
use crate::bruno::store::allowlist;
use crate::bruno::tools::reply::render;
use crate::ports::bru::{Finish, PreparedRun, Watcher};
use crate::text::listing::some_of;
use crate::{Call, Caller, RelPath, Result};

/// A run that is ready to start and needs nothing more from the collection.
struct Prepared {
    job: Box<dyn PreparedRun>,
    values: RunVariables,
    hidden: Hidden,
    first: Vec<RelPath>,
    targets: Vec<RelPath>,
    skipped: Vec<(RelPath, String)>,
    warnings: Vec<String>,
}

/// Passes a run's progress to its record and, unless it is in the background, to its caller.
struct Progress<'a> {
    record: &'a Record,
    caller: Option<&'a dyn Caller>,
}

impl Watcher for Progress<'_> {
    fn is_cancelled(&self) -> bool {
        self.caller.is_some_and(Caller::is_cancelled)
    }

    fn finished(&self, request: &RelPath, finish: Finish) {
        self.record.add_finished(request, finish);
        if let Some(caller) = self.caller {
            self.record.report_progress(caller, 0);
        }
    }
}

pub(super) async fn run(
    runner: &Arc<Runner>,
    call: &Call,
    root: &str,
    target: Target<'_>,
    options: &Options,
) -> Result<RunReply> {
    let run = prepare(runner, root, target, options)?;
    let requests = (run.first.len() + run.targets.len()) as u64;
    let total = options.known_iterations().map(|count| u64::from(count) * requests);
    let id = runner.store.clock().new_id().replace('-', "").chars().take(12).collect();
    let guard = runner.history.admit(id, total, runner.store.settings().run.concurrency)?;
    if options.background != Some(true) {
        return reply::verdict(&*carry_out(runner, run, guard, Some(&*call.caller)).await);
    }
    let started = reply::started(&guard.0, &run.warnings);
    let (detached, call) = (Arc::clone(runner), call.clone());
    runner.bru.detach(Box::pin(async move {
        let verdict = render(reply::verdict(&*carry_out(&detached, run, guard, None).await));
        // Nobody is there to tell if this fails, and the call itself has its own line.
        detached.store.audit(&call, verdict.as_ref()).ok();
    }))?;
    Ok(started)
}

/// Everything that can refuse the run, so that a refusal sends nothing.
fn prepare(runner: &Runner, root: &str, target: Target<'_>, options: &Options) -> Result<Prepared> {
    let settings = &runner.store.settings().run;
    options.check_opt_ins(settings)?;
    let reader = runner.store.reader(&runner.store.collection(root)?);
    let selection = Selection::new(&reader, target, options)?;
    let mut job = options.job(settings);
    let file_warnings = job_files::add(&mut job, &selection)?;
    let option_files = option_files::add(&mut job, &reader, options)?;
    let mut values = RunVariables::new(&reader, options)?;

    let [proxy, certificates] = selection.inheritance.config_view().connection();
    let connection = json!([proxy, certificates, option_files.certificates]);
    let preflight = Preflight::new(&selection, &values, &option_files.columns, &connection.to_string());
    let mut warnings = preflight.warnings(&values)?;
    warnings.append(&mut values.warnings);
    warnings.extend(file_warnings);
    warnings.extend(options.warnings(selection.first.len() + selection.targets.len()));
    warnings.extend_from_slice(&reader.collection.warnings);
    warnings.extend_from_slice(&selection.warnings);
    if selection.filtered > 0 {
        warnings.push(format!("The tags and testsOnly left out {} of the requests.", selection.filtered));
    }
    if !preflight.may_use_others {
        values.drop_unused_prompts(&preflight.used);
    }
    values.add_to(&mut job);
    job.process_variables = allowlist::for_job(settings);

    let mut hidden = Hidden::default();
    values.hide(&mut hidden);
    hidden.add_variable("", &connection, false);
    allowlist::hide_credentials(settings, &mut hidden);
    let Selection { first, targets, skipped, .. } = selection;
    Ok(Prepared { job: runner.bru.prepare(job)?, values, hidden, first, targets, skipped, warnings })
}

/// By the time that the record has its outcome, nothing of the run is left on the machine.
async fn carry_out(
    runner: &Runner,
    mut run: Prepared,
    guard: RunGuard,
    caller: Option<&dyn Caller>,
) -> Arc<Record> {
    let clock = runner.store.clock();
    let started = clock.elapsed();
    // With no target, `bru` would run all that it finds.
    let mut outcome = if run.targets.is_empty() {
        Outcome::default()
    } else {
        run.send(&runner.store, &Progress { record: &guard.0, caller }).await.unwrap_or_else(Outcome::failed)
    };
    outcome.duration = clock.elapsed().saturating_sub(started);
    run.conclude(&mut outcome);
    runner.history.finish(guard, outcome)
}

impl Prepared {
    async fn send(&mut self, store: &Store, progress: &Progress<'_>) -> Result<Outcome> {
        let result = self.job.run(progress).await?;
        let listed = self.first.iter().chain(&self.targets).map(RelPath::as_str).collect();
        let result =
            redaction::redact(store, result, &self.values, std::mem::take(&mut self.hidden), &listed)?;
        let output: Vec<String> = result.output.iter().map(|text| self.job.script_output(text)).collect();
        Ok(Outcome {
            failure: result.failure,
            entries: result.requests.into_iter().map(verdict::judge).collect(),
            warnings: result.warnings,
            variables_set: result.variables_set,
            variables_recalled: result.variables_recalled,
            output: output.join("\n").trim().to_owned(),
            report_bytes: result.report_bytes,
            ..Outcome::default()
        })
    }

    /// Adds what was known before the run to its outcome.
    fn conclude(self, outcome: &mut Outcome) {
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
    }
}

/// One warning for each reason, with the first requests that it applies to.
fn skip_warnings(entries: &[Entry]) -> impl Iterator<Item = String> {
    const NAMED: usize = 3;
    let mut by_reason = BTreeMap::<&str, BTreeSet<&str>>::new();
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
