//! `bruno-mcp import` and `bruno-mcp convert`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use brukit_core::bruno::{Bruno, Settings};
use brukit_core::{Call, Error, Result};
use clap::Args;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::bruno::{observed, terminal_call, typed};
use super::collection::{self, Opened};
use super::progress::Progress;
use super::{absolute, count, elements, for_the_user, number, print, printable, runtime, text, texts};

#[derive(Args)]
pub(super) struct Import {
    /// A Postman collection or environment, an Insomnia export, a HAR file or an API description
    file: PathBuf,
    /// The collection, or a folder in it [default: the collection around the working folder]
    path: Option<PathBuf>,
    /// The name of the new folder or environment [default: its own]
    #[arg(long)]
    name: Option<String>,
    /// Of a HAR file, only the requests to this host, as in *.example.com; repeatable
    #[arg(long = "host", value_name = "HOST")]
    hosts: Vec<String>,
    /// Of a HAR file, also assets, preflights, repeats and the browser's own headers
    #[arg(long)]
    keep_all: bool,
    /// Of an API description, only the operations with this tag; repeatable
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    #[command(flatten)]
    pub(super) manner: Manner,
}

#[derive(Args)]
pub(super) struct Convert {
    /// The collection [default: the one around the working folder]
    path: Option<PathBuf>,
    /// The format that it is to have
    #[arg(long, visible_alias = "to", value_parser = ["yml", "bru"])]
    format: String,
    /// Agree that the old files go to the trash
    #[arg(long)]
    confirm: bool,
    #[command(flatten)]
    pub(super) manner: Manner,
}

#[derive(Args)]
pub(super) struct Manner {
    /// List what would be lost, and change nothing
    #[arg(long)]
    dry_run: bool,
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

pub(super) fn import(arguments: Import, line: Line<'_>) -> Result<ExitCode> {
    let file = absolute(&arguments.file);
    let Opened { bruno, root, parent_path } =
        line.open(arguments.path.as_deref(), Some(&file), &arguments.manner)?;
    let given = json!({
        "collectionRoot": root.to_string_lossy(),
        "parentPath": parent_path,
        "path": file.to_string_lossy(),
        "name": arguments.name,
        "hosts": arguments.hosts,
        "keepAll": arguments.keep_all,
        "tags": arguments.tags,
        "dryRun": arguments.manner.dry_run,
    });
    let (bruno, manner) = (Arc::new(bruno), arguments.manner);
    let importer = Arc::clone(&bruno);
    let work = move || {
        let reply = with_progress(&importer, "import_requests", &given, |call| {
            Handle::current().block_on(importer.import_requests_in_full(call, typed(&given)?))
        })?;
        let place = reply["relativePath"].as_str().unwrap_or(".");
        let summary =
            format!("{} {} into {place}", manner.verb("Imported", "Would import"), imported(&reply));
        Ok(show(&reply, &summary, &manner))
    };
    runtime::run(runtime::blocking(work), move || bruno.shutdown())
}

pub(super) fn convert(arguments: Convert, line: Line<'_>) -> Result<ExitCode> {
    let Convert { path, format, confirm, manner } = arguments;
    if !confirm && !manner.dry_run {
        let hint = "See what would be lost with --dry-run, and then add --confirm.";
        return Err(Error::invalid(
            "A conversion sends the old files to the trash, which needs --confirm.",
            hint,
        ));
    }
    let Opened { bruno, root, .. } = line.open(path.as_deref(), None, &manner)?;
    let given = json!({"collectionRoot": root.to_string_lossy(), "format": format, "confirm": confirm, "dryRun": manner.dry_run});
    let reply = with_progress(&bruno, "convert_collection", &given, |call| {
        bruno.convert_collection_in_full(call, typed(&given)?)
    })?;
    let things = counted(&reply["counts"], &["request", "folder", "environment"]);
    Ok(show(&reply, &format!("{} {things} to .{format}", manner.verb("Converted", "Would convert")), &manner))
}

impl Line<'_> {
    /// Opens the collection around `path` for a change, unless `--read-only` forbids that.
    fn open(self, path: Option<&Path>, input: Option<&Path>, manner: &Manner) -> Result<Opened> {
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
    fn verb<'a>(&self, done: &'a str, previewed: &'a str) -> &'a str {
        if self.dry_run { previewed } else { done }
    }
}

fn with_progress(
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

fn imported(reply: &Value) -> String {
    let Some(counts) = reply.get("counts") else { return count(number(&reply["imported"]), "request") };
    counted(counts, &["request", "folder", "environment", "variable", "secret"])
}

/// The counts of these things that are not zero, in words.
fn counted(counts: &Value, things: &[&str]) -> String {
    let all = things.iter().map(|thing| (number(&counts[format!("{thing}s")]), thing));
    let some: Vec<String> =
        all.filter(|(number, _)| *number > 0).map(|(number, thing)| count(number, thing)).collect();
    if some.is_empty() { "no requests".to_owned() } else { some.join(", ") }
}

/// Prints a reply. A loss is a finding.
fn show(reply: &Value, summary: &str, manner: &Manner) -> ExitCode {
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
