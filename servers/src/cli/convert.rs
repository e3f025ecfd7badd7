//! `bruno-mcp convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use brukit_core::{Error, Result};
use clap::Args;
use serde_json::json;

use super::bruno::typed;
use super::bulk::{Line, Manner, counted, show, with_progress};
use super::collection::Opened;

#[derive(Args)]
pub(super) struct Arguments {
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

pub(super) fn run(arguments: Arguments, line: Line<'_>) -> Result<ExitCode> {
    let Arguments { path, format, confirm, manner } = arguments;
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
