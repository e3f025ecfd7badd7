//! `bruno-mcp install-bru`: the only command that downloads anything.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use brukit_adapters::TokioProcesses;
use brukit_core::ports::process::Processes;
use brukit_core::{Code, Error, Result};

use super::print;

/// The versions of the Bruno CLI that the tests run against, the newest first.
pub(super) const VALIDATED: [&str; 2] = ["4.3.0", "4.0.0"];

/// npm keeps the terminal and the user's environment, because it needs their registry and proxy
/// settings, and they should see what it does.
pub(super) fn run(folder: &Path, version: &str) -> Result<ExitCode> {
    let failed = |message: String, hint: &str| Error::new(Code::CliUnavailable, message, hint);
    let npm = TokioProcesses::default().locate("npm".as_ref(), std::env::var_os("PATH").as_deref());
    let npm = npm.ok_or_else(|| {
        failed("npm was not found.".into(), "Install Node.js 20 or newer, which brings it.")
    })?;
    std::fs::create_dir_all(folder).map_err(|error| {
        failed(
            format!("{} cannot be created: {error}.", folder.display()),
            "Set data_dir to a folder that can be written.",
        )
    })?;
    let package = format!("@usebruno/cli@{version}");
    print(format!("Installing {package} into {}", folder.display()));
    let status = Command::new(npm)
        .args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact", "--prefix"])
        .arg(folder)
        .arg(&package)
        .current_dir(folder)
        .stdin(Stdio::null())
        .status();
    match status {
        Ok(status) if status.success() => {
            print(
                "Done. bruno-mcp uses it unless BRUNO_CLI_PATH or PATH has another; `bruno-mcp doctor` shows which.",
            );
            Ok(ExitCode::SUCCESS)
        }
        Ok(status) => Err(failed(format!("npm failed with {status}."), "See its messages above.")),
        Err(error) => {
            Err(failed(format!("npm could not be started: {error}."), "Check the installation of Node.js."))
        }
    }
}
