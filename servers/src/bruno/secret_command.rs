//! `bruno-mcp secret`.

use std::process::ExitCode;

use brukit_core::Result;
use brukit_core::bruno::Settings;

#[derive(clap::Args)]
pub(crate) struct Arguments {}

pub(crate) fn run(_arguments: Arguments, _settings: Settings) -> Result<ExitCode> {
    Ok(ExitCode::FAILURE)
}
