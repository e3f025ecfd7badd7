//! `bruno-mcp import`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use brukit_core::Result;
use clap::Args;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::bruno::typed;
use super::bulk::{Line, Manner, counted, show, with_progress};
use super::collection::Opened;
use super::{absolute, count, number, runtime};

#[derive(Args)]
pub(super) struct Arguments {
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

pub(super) fn run(arguments: Arguments, line: Line<'_>) -> Result<ExitCode> {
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

fn imported(reply: &Value) -> String {
    let Some(counts) = reply.get("counts") else { return count(number(&reply["imported"]), "request") };
    counted(counts, &["request", "folder", "environment", "variable", "secret"])
}
