//! `bruno-mcp check`: the check of `check_collection`, for people and for CI.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use brukit_core::Result;
use brukit_core::bruno::Settings;
use brukit_core::bruno::insight::{Report, Severity};
use serde_json::json;

use super::bruno::connect;
use super::{count, print, printable, working_folder};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A collection, or a folder or file in one [default: the working folder]
    path: Option<PathBuf>,
    /// Count only this environment's variables as defined
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,
    /// Variables that each run is given, as with --env-var or a data file; separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    given: Vec<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments, settings: Settings) -> Result<ExitCode> {
    let here = working_folder();
    let path = arguments.path.as_ref().map_or_else(|| here.clone(), |path| here.join(path));
    let report = connect(settings).check_path(&path, arguments.environment.as_deref(), &arguments.given)?;
    if arguments.json {
        let whole = json!({
            "root": report.root.to_string_lossy(),
            "files": report.files,
            "counts": report.counts(),
            "items": report.problems,
            "warnings": report.warnings,
        });
        print(format!("{whole:#}"));
    } else {
        print(listing(&report, &here));
    }
    let fails = report.count(Severity::Error) > 0 || arguments.strict && report.count(Severity::Warning) > 0;
    Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Paths start from the working folder where they can, so that editors and CI logs link them.
fn listing(report: &Report, here: &Path) -> String {
    let root = report.root.strip_prefix(here).unwrap_or(&report.root);
    let problems = report.problems.iter().map(|problem| {
        let mut file = root.to_owned();
        file.extend(problem.relative_path.parts());
        let severity = format!("{:?}", problem.severity).to_lowercase();
        format!("{}:{}: {severity} {}: {}", file.display(), problem.line, problem.code, problem.message)
    });
    let notes = report.warnings.iter().map(|warning| format!("note: {warning}"));
    let summary = format!(
        "Checked {}: {}, {}.",
        count(report.files, "file"),
        count(report.count(Severity::Error), "error"),
        count(report.count(Severity::Warning), "warning"),
    );
    printable(problems.chain(notes).chain([summary]))
}
