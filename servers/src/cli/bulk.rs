//! What `import` and `convert` have in common: they write many files, and list their losses.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use brukit_core::bruno::{Bruno, Settings};
use brukit_core::{Call, Error, Result};
use clap::Args;
use serde_json::Value;

use super::bruno::{observed, terminal_call};
use super::collection::{self, Opened};
use super::progress::Progress;
use super::{count, elements, for_the_user, number, print, printable, text, texts};

#[derive(Args)]
pub(super) struct Manner {
    /// List what would be lost, and change nothing
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

/// What the command line as a whole says.
pub(super) struct Line<'a> {
    pub(super) settings: Settings,
    /// Those of the command line. The configured ones are for agents, and do not count here.
    pub(super) roots: &'a [String],
    pub(super) is_read_only: bool,
}

impl Line<'_> {
    /// Opens the collection around `path` for a change, unless `--read-only` forbids that.
    pub(super) fn open(self, path: Option<&Path>, input: Option<&Path>, manner: &Manner) -> Result<Opened> {
        if self.is_read_only && !manner.dry_run {
            return Err(Error::invalid(
                "This changes files, and --read-only forbids that.",
                "Use --dry-run.",
            ));
        }
        collection::open(self.settings, self.roots, path, input)
    }
}

impl Manner {
    pub(super) fn verb<'a>(&self, done: &'a str, previewed: &'a str) -> &'a str {
        if self.dry_run { previewed } else { done }
    }
}

pub(super) fn with_progress(
    bruno: &Bruno,
    tool: &'static str,
    given: &Value,
    work: impl FnOnce(&Call) -> Result<Value>,
) -> Result<Value> {
    let progress = Arc::new(Progress::start("Reading…"));
    let call = Call { caller: progress.clone(), ..terminal_call(tool, given) };
    let outcome = observed(bruno, &call, work(&call));
    progress.clear();
    outcome
}

/// The counts of these things that are not zero, in words.
pub(super) fn counted(counts: &Value, things: &[&str]) -> String {
    let all = things.iter().map(|thing| (number(&counts[format!("{thing}s")]), thing));
    let some: Vec<String> =
        all.filter(|(number, _)| *number > 0).map(|(number, thing)| count(number, thing)).collect();
    if some.is_empty() { "no requests".to_owned() } else { some.join(", ") }
}

/// Prints a reply. A loss is a finding.
pub(super) fn show(reply: &Value, summary: &str, manner: &Manner) -> ExitCode {
    let lost = elements(&reply["losses"]).len();
    if manner.json {
        print(format!("{reply:#}"));
    } else {
        let mut lines = Vec::new();
        for loss in elements(&reply["losses"]) {
            lines.push(format!("loss: {}: {}", text(&loss["item"]), text(&loss["what"])));
            lines.push(format!("  {}", text(&loss["remedy"])));
        }
        for credential in elements(&reply["credentials"]) {
            lines.push(format!(
                "needs a value: {} ({})",
                text(&credential["variable"]),
                text(&credential["from"])
            ));
        }
        for (reason, left_out) in
            reply["counts"]["leftOut"].as_object().into_iter().flatten().filter(|(_, it)| **it != 0)
        {
            lines.push(format!("left out: {left_out} {reason}"));
        }
        lines.extend(texts(&reply["warnings"]).map(|warning| format!("note: {}", for_the_user(warning))));
        lines.push(format!("{summary}, with {lost} loss{}.", if lost == 1 { "" } else { "es" }));
        lines.extend(
            reply["changeId"].as_str().map(|id| format!("undo_change takes it back by the id {id}.")),
        );
        print(printable(lines.into_iter()));
    }
    if lost == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
