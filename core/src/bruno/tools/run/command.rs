//! A run for a person at a terminal, or for CI: the tools' run, with secrets that need no keychain and with
//! its reports.

use std::path::PathBuf;

use serde_json::Value;

use super::execution::{self, Ready};
use super::report::{Report, ReportFormat};
use super::{RunCollection, Runner};
use crate::bruno::store::Replace;
use crate::bruno::tools::reply::render;
use crate::ports::secrets::Secret;
use crate::{Call, Error, Result};

/// The input of [`Bruno::run_command`](crate::bruno::Bruno::run_command).
#[non_exhaustive]
pub struct RunCommand {
    run: RunCollection,
    /// Secrets by name. The keychain is not asked for these, and no environment needs to declare them.
    pub secrets: Vec<(String, Secret)>,
    /// The reports to write, each to an absolute path. They replace what is there.
    pub reports: Vec<(ReportFormat, PathBuf)>,
}

impl RunCommand {
    /// That run, with no secrets of its own and no reports.
    pub fn new(run: RunCollection) -> Self {
        Self { run, secrets: Vec::new(), reports: Vec::new() }
    }
}

pub(crate) async fn run(runner: &Runner, call: &Call, input: RunCommand) -> Result<Value> {
    let RunCommand { mut run, secrets, reports } = input;
    run.options.secrets = secrets;
    // A bad path is refused before anything is sent.
    let mut outputs: Vec<(ReportFormat, _)> = Vec::new();
    for (format, path) in reports {
        outputs.push((format, runner.store.output_of_user(&path)?));
    }
    if let [(_, first), rest @ ..] = outputs.as_slice()
        && rest.iter().any(|(_, other)| other.at == first.at)
    {
        return Err(Error::invalid(
            format!("{} is named for two reports.", first.at),
            "Give each its own file.",
        ));
    }
    let record = match execution::prepare(runner, &run.collection_root, run.target()?, &run.options).await? {
        Ready::DryRun(listing) => return render(Ok(listing)),
        Ready::ToSend(prepared) => execution::send(runner, call, *prepared).await?,
    };
    let report = Report::new(&record)?;
    for (format, output) in &outputs {
        let written =
            runner.store.write_output(call, output, &report.write(*format)?, Replace::Always, false);
        written.map_err(|error| error.within(format!("The run {}, but has no report", report.status())))?;
    }
    render(Ok(report.as_json()))
}
