//! `bruno-mcp openapi`: a collection against its API description, for people and for CI.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use brukit_core::bruno::{Bruno, Settings};
use brukit_core::{Code, Error, Result};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use super::bruno::{observed, terminal_call, typed};
use super::collection::{self, Opened};
use super::progress::Progress;
use super::{absolute, count, elements, number, print, printable, text, texts};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Show what a sync would do; exits with 1 if there is anything
    Check(Target),
    /// Bring the requests up to date and keep every edit; exits with 1 on conflicts
    Sync {
        #[command(flatten)]
        target: Target,
        /// What becomes of the requests of removed operations
        #[arg(long, value_name = "HOW", value_parser = ["tag", "keep", "trash"], default_value = "tag")]
        on_removed: String,
        /// Agree that --on-removed trash sends them to the trash
        #[arg(long)]
        confirm: bool,
    },
    /// Show which operations lack a request or a check; exits with 1 below --min
    Coverage {
        #[command(flatten)]
        target: Target,
        /// The share of operations that must have a request with an assertion or a test
        #[arg(long, value_name = "PERCENT", value_parser = percentage)]
        min: Option<f64>,
    },
}

#[derive(Args)]
struct Target {
    /// A collection, or an imported folder in one [default: the collection around the working folder]
    path: Option<PathBuf>,
    /// The description [default: the one last imported or synced]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What a command has to say.
struct Outcome {
    reply: Value,
    lines: Vec<String>,
    is_well: bool,
}

impl Arguments {
    fn target(&self) -> &Target {
        let (Action::Check(target) | Action::Sync { target, .. } | Action::Coverage { target, .. }) =
            &self.action;
        target
    }

    pub(super) fn wants_json(&self) -> bool {
        self.target().json
    }
}

pub(super) fn run(
    arguments: Arguments,
    settings: Settings,
    roots: &[String],
    is_read_only: bool,
) -> Result<ExitCode> {
    let target = arguments.target();
    let spec = target.spec.as_deref().map(absolute);
    let Opened { bruno, root, parent_path } =
        collection::open(settings, roots, target.path.as_deref(), spec.as_deref())?;
    let given = json!({
        "collectionRoot": root.to_string_lossy(),
        "parentPath": parent_path,
        "specPath": spec.as_deref().map(Path::to_string_lossy),
    });

    let outcome =
        with_status("Comparing the collection with its description…", || match &arguments.action {
            Action::Check(_) => check(&bruno, given),
            Action::Sync { .. } if is_read_only => Err(Error::new(
                Code::InvalidArgument,
                "A sync changes files, and --read-only forbids that.",
                "Use `openapi check`, which changes nothing.",
            )),
            Action::Sync { on_removed, confirm, .. } => sync(&bruno, given, on_removed, *confirm),
            Action::Coverage { min, .. } => coverage(&bruno, given, *min),
        })?;
    if target.json {
        print(format!("{:#}", outcome.reply));
    } else {
        let notes = texts(&outcome.reply["warnings"]).map(|warning| format!("note: {warning}"));
        let mut lines = outcome.lines;
        let summary = lines.pop();
        print(printable(lines.into_iter().chain(notes).chain(summary)));
    }
    Ok(if outcome.is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check(bruno: &Bruno, mut given: Value) -> Result<Outcome> {
    given["dryRun"] = true.into();
    let reply = bruno.sync_openapi_in_full(&terminal_call("sync_openapi", &given), typed(&given)?)?;
    let (mut lines, is_well) = (changes(&reply), reply["total"] == 0);
    lines.push(if is_well {
        format!("No drift in {}.", count(number(&reply["counts"]["unchanged"]), "request"))
    } else {
        format!("Drift: {}. `bruno-mcp openapi sync` applies it.", tally(&reply))
    });
    Ok(Outcome { reply, lines, is_well })
}

fn sync(bruno: &Bruno, mut given: Value, on_removed: &str, confirm: bool) -> Result<Outcome> {
    if on_removed == "trash" && !confirm {
        return Err(Error::invalid(
            "--on-removed trash needs --confirm.",
            "Add it, or leave the option out.",
        ));
    }
    (given["onRemoved"], given["confirm"]) = (on_removed.into(), confirm.into());
    let call = terminal_call("sync_openapi", &given);
    let reply = observed(bruno, &call, bruno.sync_openapi_in_full(&call, typed(&given)?))?;
    let mut lines = changes(&reply);
    lines.push(format!("Synced: {}.", tally(&reply)));
    Ok(Outcome { is_well: reply["counts"]["conflicts"] == 0, reply, lines })
}

fn coverage(bruno: &Bruno, given: Value, min: Option<f64>) -> Result<Outcome> {
    let mut reply = bruno.get_coverage_in_full(&terminal_call("get_coverage", &given), typed(&given)?)?;
    let mut lines = Vec::new();
    for item in elements(&reply["items"]) {
        lines.push(format!("no {}: {}", text(&item["lacks"]), subject(item)));
    }
    for (tag, counts) in reply["byTag"].as_object().into_iter().flatten() {
        lines.push(format!("tag {tag}: {}", share(counts).1));
    }
    let (percent, summary) = share(&reply["counts"]);
    let is_well = min.is_none_or(|min| percent >= min);
    lines.push(match min {
        Some(min) if !is_well => format!("{summary}, which is below {min}%."),
        _ => format!("{summary}."),
    });
    reply["percent"] = json!(rounded_down(percent));
    Ok(Outcome { reply, lines, is_well })
}

/// The percentage with checks, and the counts in words. Nothing to count is no coverage.
fn share(counts: &Value) -> (f64, String) {
    let (all, start) = match counts.get("operations") {
        Some(all) => {
            (all, format!("{}, {} with a request", count(number(all), "operation"), counts["withRequest"]))
        }
        None => (&counts["requests"], count(number(&counts["requests"]), "request")),
    };
    let percent = 100.0 * number(&counts["withChecks"]) as f64 / number(all).max(1) as f64;
    (percent, format!("{start}, {} with checks ({}%)", counts["withChecks"], rounded_down(percent)))
}

/// So that a share which is just too low never reads as enough.
fn rounded_down(percent: f64) -> f64 {
    (percent * 10.0).floor() / 10.0
}

fn changes(reply: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for item in elements(&reply["items"]) {
        lines.push(format!("{}: {}", text(&item["change"]), subject(item)));
        lines.extend(texts(&item["details"]).map(|detail| format!("  {detail}")));
    }
    lines
}

fn subject(item: &Value) -> String {
    match (item["operation"].as_str(), item["relativePath"].as_str()) {
        (Some(operation), Some(path)) => format!("{operation} ({path})"),
        (operation, path) => operation.or(path).unwrap_or_default().to_owned(),
    }
}

fn tally(reply: &Value) -> String {
    let [added, changed, removed, unchanged, conflicts] =
        ["added", "changed", "removed", "unchanged", "conflicts"].map(|name| number(&reply["counts"][name]));
    let conflicts = count(conflicts, "conflict");
    format!("{added} added, {changed} changed, {removed} removed, {unchanged} unchanged, {conflicts}")
}

fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok().filter(|number| (0.0..=100.0).contains(number));
    number.ok_or_else(|| "give a number from 0 to 100".to_owned())
}

/// Shows `status` on a terminal for as long as `work` takes.
fn with_status<T>(status: &str, work: impl FnOnce() -> T) -> T {
    let progress = Progress::start(status);
    let result = work();
    progress.clear();
    result
}
