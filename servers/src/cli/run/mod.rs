//! `bruno-mcp run`: the run of the tools, for people and for CI.

mod arguments;
mod lines;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use brukit_config::Config;
use brukit_core::bruno::Bruno;
use brukit_core::bruno::run::RunCommand;
use brukit_core::{Call, Code, Error, Result};
use serde_json::{Value, json};
use tokio::runtime::Handle;

pub(super) use self::arguments::Arguments;
use self::arguments::in_flags;
use super::bruno::{connect, connect_for_runs, observed, settings, terminal_call, typed};
use super::progress::Progress;
use super::{print, printable, runtime, working_folder};

/// The tools' default is short because a client waits for them. Nothing waits for a command.
const TIMEOUT: Duration = Duration::from_secs(3600);

/// How long a run gets to end after a signal.
const TIME_TO_END: Duration = Duration::from_secs(5);

/// `roots` are those of the command line.
pub(super) fn run(
    arguments: Arguments,
    config: &Config,
    roots: &[String],
    is_read_only: bool,
) -> Result<ExitCode> {
    if is_read_only && !arguments.dry_run {
        let message = "A run sends requests, and --read-only forbids that.";
        return Err(Error::invalid(message, "Add --dry-run to see what it would send."));
    }
    let mut settings = settings(config);
    let (root, targets) = targets(&connect(settings.clone()), &arguments.paths)?;
    arguments.sending.confine(&mut settings, &root, roots, &arguments.inputs());
    if config.provenance.iter().all(|it| it.key != "bruno.run_timeout_ms" || it.source == "default") {
        settings.run.timeout = TIMEOUT;
    }
    let bruno = Arc::new(connect_for_runs(settings, config)?);

    let mut given = arguments.options()?;
    given["collectionRoot"] = root.to_string_lossy().into();
    given["relativePaths"] = if targets.is_empty() { Value::Null } else { json!(targets) };
    given["runFirst"] = json!(inside(&bruno, &arguments.run_first, &root)?);
    let mut command = RunCommand::new(typed(&given)?);
    (command.secrets, command.reports) = (arguments.secrets()?, arguments.reports());

    let sender = Arc::clone(&bruno);
    let (is_working, has_ended) = mpsc::channel::<()>();
    let work = move || {
        let _is_working = is_working;
        let reply = send(&sender, &given, command);
        // After a signal, the exit code says it all.
        if runtime::is_stopping() {
            return Ok(ExitCode::FAILURE);
        }
        Ok(show(&reply.map_err(for_the_command)?, arguments.wants_json()))
    };
    runtime::run(runtime::blocking(work), move || {
        bruno.shutdown();
        // A cancelled run still needs the runtime's timers to come to its end.
        has_ended.recv_timeout(TIME_TO_END).ok();
    })
}

/// The collection that the paths are in, and the way to each. With none, the one around the working folder.
fn targets(bruno: &Bruno, paths: &[PathBuf]) -> Result<(PathBuf, Vec<String>)> {
    let here = working_folder();
    let (root, _) = bruno.collection_around(&paths.first().map_or(here.clone(), |first| here.join(first)))?;
    let targets = inside(bruno, paths, &root)?;
    Ok((root, targets))
}

fn inside(bruno: &Bruno, paths: &[PathBuf], root: &Path) -> Result<Vec<String>> {
    let mut parts = Vec::new();
    for path in paths {
        let (around, part) = bruno.collection_around(&working_folder().join(path))?;
        if around != root {
            let message = format!("{} is not in the collection {}.", path.display(), root.display());
            return Err(Error::invalid(message, "Run one collection at a time."));
        }
        parts.push(if part.is_root() { ".".to_owned() } else { part.as_str().to_owned() });
    }
    Ok(parts)
}

fn send(bruno: &Bruno, given: &Value, command: RunCommand) -> Result<Value> {
    let progress = Arc::new(Progress::start("Starting the run…"));
    let call = Call { caller: progress.clone(), ..terminal_call("run_collection", given) };
    let outcome = Handle::current().block_on(bruno.run_command(&call, command));
    progress.clear();
    observed(bruno, &call, outcome)
}

fn show(reply: &Value, wants_json: bool) -> ExitCode {
    let is_dry_run = reply["dryRun"] == true;
    print(match (wants_json, is_dry_run) {
        (true, _) => format!("{reply:#}"),
        (false, true) => printable(lines::of_dry_run(reply).into_iter()),
        (false, false) => printable(lines::of_run(reply).into_iter()),
    });
    // A server that does not answer in time fails the run. A `bru` that cannot start or dies says nothing of it.
    let is_unfinished = !reply["error"].is_null() && reply["error"]["code"] != json!(Code::RunTimeout);
    let is_well = if is_dry_run { reply["counts"]["stopped"].is_null() } else { reply["status"] == "passed" };
    match (is_unfinished, is_well) {
        (true, _) => ExitCode::from(2),
        (false, true) => ExitCode::SUCCESS,
        (false, false) => ExitCode::FAILURE,
    }
}

fn for_the_command(error: Error) -> Error {
    match error.code() {
        Code::SecretStoreUnavailable => {
            let hint = format!("Give the secret with --secret-from-env NAME=VARIABLE. {}", error.hint());
            error.with_hint(hint)
        }
        Code::PathNotAllowed => error.with_hint("To allow another folder, pass --root DIR."),
        _ => error,
    }
    .map_texts(|text| in_flags(&text))
}
