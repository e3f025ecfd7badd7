//! One run from its options to its outcome.

use std::cell::LazyCell;
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::conclusion::Expected;
use super::draft::Origin;
use super::dry_run::{self, DryRun};
use super::history::{About, Outcome, Record, RunGuard};
use super::host_rules::HostRules;
use super::preflight::{Preflight, may_be_old};
use super::reply::{self, RunReply};
use super::run_variables::RunVariables;
use super::selection::{Selection, Target};
use super::validation::Validation;
use super::{Options, Runner, conclusion, job_files, login, option_files, receipt, redaction};
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::store::allowlist;
use crate::bruno::tools::reply::render;
use crate::ports::bru::{Finish, Job, PreparedRun, Watcher};
use crate::receipt::Scope;
use crate::text::listing::some_of;
use crate::text::time::iso;
use crate::{Call, Caller, RelPath, Result};

/// What a tool that runs says.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Started {
    Run(Box<RunReply>),
    DryRun(DryRun),
}

/// A run that nothing refused.
pub(super) enum Ready {
    ToSend(Box<Prepared>),
    DryRun(DryRun),
}

/// All that is known of a run before `bru` is involved. It needs nothing more from the collection.
struct Plan {
    job: Job,
    values: RunVariables,
    hidden: Hidden,
    validation: Option<Validation>,
    logins: Vec<login::Need>,
    warnings: Vec<String>,
    purpose: Purpose,
}

enum Purpose {
    List(DryRun),
    Send(Box<(About, Scope, Expected)>),
}

/// A run that is ready to start.
pub(super) struct Prepared {
    about: About,
    scope: Scope,
    /// How many requests it will send, if that is known.
    total: Option<u64>,
    job: Box<dyn PreparedRun>,
    values: RunVariables,
    hidden: Hidden,
    validation: Option<Validation>,
    expected: Expected,
}

/// Passes a run's progress to its record and, unless it is in the background, to its caller.
struct Progress<'a> {
    record: &'a Record,
    caller: Option<&'a dyn Caller>,
}

impl Watcher for Progress<'_> {
    fn is_cancelled(&self) -> bool {
        self.record.is_cancelled() || self.caller.is_some_and(Caller::is_cancelled)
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
) -> Result<Started> {
    let reply = match prepare(runner, root, target, options).await? {
        Ready::DryRun(listing) => return Ok(Started::DryRun(listing)),
        Ready::ToSend(run) if options.background == Some(true) => detach(runner, call, *run)?,
        Ready::ToSend(run) => reply::verdict(&*send(runner, call, *run).await?)?,
    };
    Ok(Started::Run(Box::new(reply)))
}

pub(super) async fn prepare(
    runner: &Runner,
    root: &str,
    target: Target<'_>,
    options: &Options,
) -> Result<Ready> {
    options.check_opt_ins(&runner.store.settings().run)?;
    options.check_methods()?;
    let Plan { mut job, values, mut hidden, validation, logins, warnings, purpose } =
        plan(runner, root, target, options)?;
    let logins = login::supply(runner, &logins, &mut job, &mut hidden, options.dry_run == Some(true)).await;
    let warnings = [logins.warnings, warnings].concat();
    let (about, scope, expected) = match purpose {
        Purpose::List(listing) => return Ok(Ready::DryRun(listing.with_warnings(warnings))),
        Purpose::Send(known) => *known,
    };
    let expected = Expected { login_remedies: logins.remedies, warnings, ..expected };
    let requests = (job.first.len() + job.targets.len()) as u64;
    let total = options.known_iterations().map(|count| u64::from(count) * requests);
    let job = runner.bru.prepare(job)?;
    Ok(Ready::ToSend(Box::new(Prepared { about, scope, total, job, values, hidden, validation, expected })))
}

/// Sends the requests while the caller waits. The record has its outcome.
pub(super) async fn send(runner: &Runner, call: &Call, run: Prepared) -> Result<Arc<Record>> {
    let guard = admit(runner, &run)?;
    Ok(carry_out(runner, run, guard, Some(&*call.caller)).await)
}

fn admit(runner: &Runner, run: &Prepared) -> Result<RunGuard> {
    let id = runner.store.clock().new_id().replace('-', "").chars().take(12).collect();
    runner.history.admit(id, run.about.clone(), run.total, runner.store.settings().run.concurrency)
}

fn detach(runner: &Arc<Runner>, call: &Call, run: Prepared) -> Result<RunReply> {
    let guard = admit(runner, &run)?;
    let started = reply::started(&guard.0, &run.expected.warnings);
    let (detached, call) = (Arc::clone(runner), call.clone());
    runner.bru.detach(Box::pin(async move {
        let verdict = render(reply::verdict(&*carry_out(&detached, run, guard, None).await));
        // Nobody is there to tell if this fails, and the call itself has its own line.
        detached.store.audit(&call, verdict.as_ref()).ok();
    }))?;
    Ok(started)
}

/// Everything that can refuse the run, so that a refusal sends nothing.
fn plan(runner: &Runner, root: &str, target: Target<'_>, options: &Options) -> Result<Plan> {
    let reader = &runner.store.reader(&runner.store.collection(root)?);
    let settings = &runner.store.settings().run;
    let selection = Selection::new(reader, target, options)?;
    let mut job = options.job(settings);
    // Finding the CLI reads the disk, and most runs never ask.
    let is_old = LazyCell::new(|| may_be_old(&*runner.bru));
    let file_warnings = job_files::add(&mut job, &selection, &|| *is_old)?;
    let option_files = option_files::add(&mut job, reader, options)?;
    let mut values = RunVariables::new(reader, options)?;

    let [proxy, certificates] = selection.inheritance.config_view().connection();
    let connection = json!([proxy, certificates, option_files.certificates]);
    let preflight = Preflight::new(&selection, &values, &option_files.columns, &connection.to_string());
    let mut warnings = preflight.warnings(&values)?;
    warnings.extend(preflight.old_cli_warnings(&|| *is_old));
    warnings.append(&mut values.warnings);
    warnings.extend(file_warnings);
    warnings.extend(options.warnings(selection.first.len() + selection.targets.len()));
    warnings.extend_from_slice(&reader.collection.warnings);
    warnings.extend_from_slice(&selection.warnings);
    let validation = Validation::new(&selection, options, &mut warnings)?;
    if selection.filtered > 0 {
        let filters =
            if job.methods.is_empty() { "tags and testsOnly" } else { "tags, methods and testsOnly" };
        warnings.push(format!("The {filters} left out {} of the requests.", selection.filtered));
    }
    if !preflight.may_use_others {
        values.drop_unused_prompts(&preflight.used);
    }
    warnings.extend(withhold_bound(&mut values, &preflight));
    let rules = HostRules::new(&runner.policy, &values.bindings);
    rules.apply(&mut job)?;
    // It is the guards that send these.
    job.may_lack_guards &= !selection.has_streams() && preflight.with_users_login.is_empty();
    values.add_to(&mut job);
    job.without_login = preflight.without_login;
    job.process_variables = allowlist::for_job(settings);
    let logins = login::needs(&preflight.with_users_login, &selection, &values, options, &job);

    let mut hidden = Hidden::default();
    values.hide(&mut hidden);
    hidden.add_variable("", &connection, false);
    allowlist::hide_credentials(settings, &mut hidden);
    if let Some(draft) = &selection.draft {
        hidden.absorb(&draft.credentials);
        warnings = warnings.iter().map(|warning| draft.redactor.text(warning)).collect();
    }
    let purpose = if options.dry_run == Some(true) {
        Purpose::List(dry_run::list(&selection, &values, &rules, options))
    } else {
        Purpose::Send(Box::new(describe(runner, selection, values.own.name(), options)))
    };
    Ok(Plan { job, values, hidden, validation, logins, warnings, purpose })
}

/// What the history, the receipt and the verdict need to know of the `selection`.
fn describe(
    runner: &Runner,
    selection: Selection<'_>,
    environment: Option<&str>,
    options: &Options,
) -> (About, Scope, Expected) {
    let started_at = iso(runner.store.clock().now());
    let scope = receipt::scope(&selection, options, environment, &started_at);
    let about = About {
        collection: selection.reader.collection.location.absolute(),
        name: selection.inheritance.config_view().name().unwrap_or("Collection").to_owned(),
        environment: environment.map(str::to_owned),
        named: selection.named,
        origin: selection.draft.map_or(Origin::Saved, |draft| draft.origin),
        started_at,
    };
    let Selection { first, targets, skipped, unreadable, .. } = selection;
    (about, scope, Expected { first, targets, skipped, unreadable, ..Expected::default() })
}

/// Keeps the bound values that no request uses from the run. It warns only where a script may miss one.
fn withhold_bound(values: &mut RunVariables, preflight: &Preflight) -> Option<String> {
    let mut withheld = values.withhold_bound(&preflight.used);
    withheld.retain(|name| preflight.may_use_others || preflight.used.contains(name));
    if withheld.is_empty() {
        return None;
    }
    Some(format!(
        "The run is not given {}, bound to hosts. It gets such a value only where a request or its own script \
         spells out the name, and no other environment hides it.",
        some_of(withheld.into_iter().map(|name| format!("{name:?}")), 5)
    ))
}

/// By the time that the record has its outcome, only the receipt of the run is left on the machine.
async fn carry_out(
    runner: &Runner,
    mut run: Prepared,
    guard: RunGuard,
    caller: Option<&dyn Caller>,
) -> Arc<Record> {
    let clock = runner.store.clock();
    let started = clock.elapsed();
    // With no target, `bru` would run all that it finds.
    let mut outcome = if run.expected.targets.is_empty() {
        Outcome::default()
    } else {
        run.send(runner, &Progress { record: &guard.0, caller }).await.unwrap_or_else(Outcome::failed)
    };
    outcome.duration = clock.elapsed().saturating_sub(started);
    drop(run.job);
    run.expected.conclude(&mut outcome);
    receipt::write(runner, &guard.0.id, run.scope, &mut outcome);
    runner.history.finish(guard, outcome)
}

impl Prepared {
    async fn send(&mut self, runner: &Runner, progress: &Progress<'_>) -> Result<Outcome> {
        let result = self.job.run(progress).await?;
        let result = match &self.validation {
            Some(validation) => redaction::validate(validation, result, &*self.job)?,
            None => result,
        };
        let listed = self.expected.first.iter().chain(&self.expected.targets).map(RelPath::as_str).collect();
        let result =
            redaction::redact(runner, result, &self.values, std::mem::take(&mut self.hidden), &listed)?;
        let output: Vec<String> = result.output.iter().map(|text| self.job.script_output(text)).collect();
        Ok(conclusion::outcome(result, output.join("\n").trim().to_owned(), &self.expected))
    }
}
