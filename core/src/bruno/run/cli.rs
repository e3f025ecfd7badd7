//! Finding `bru`, and the Node that runs it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::allowlist;
use crate::bruno::Bruno;
use crate::text::{encoding, json};
use crate::{Caller, Code, Error, Location, Result};

const PACKAGE: &str = "@usebruno/cli";

/// The Bruno CLI that runs would use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cli {
    /// Its entry point if it is the npm package, and otherwise the program that stands for it.
    pub path: PathBuf,
    /// The version in its `package.json`. A wrapper script has none.
    pub version: Option<String>,
    /// The Node that runs the package. A wrapper script finds its own.
    pub node: Option<PathBuf>,
}

impl Cli {
    /// Whether its modules are known to load without looking at the arguments or the working folder.
    pub(super) fn can_wait(&self) -> bool {
        let is_tried =
            |version: &String| ["4.0.", "4.1.", "4.2.", "4.3."].iter().any(|v| version.starts_with(v));
        self.version.as_ref().is_some_and(is_tried)
    }
}

impl Bruno {
    /// The CLI from the setting, else from `PATH`, else from the folder that `install-bru` fills.
    /// Nothing is started.
    pub fn cli_status(&self) -> Result<Cli> {
        let run = &self.settings.run;
        let program = self.find_program(run.cli_path.as_deref().unwrap_or(Path::new("bru")));
        let package = match program.as_ref().or(run.cli_path.as_ref()) {
            Some(program) => self.package_behind(program),
            None => self.package_in(&run.managed_cli_folder.join("node_modules").join(PACKAGE)),
        };
        match (package, program) {
            (Some((path, version)), program) => {
                Ok(Cli { path, version: Some(version), node: Some(self.node(program.as_deref())?) })
            }
            (None, Some(path)) => Ok(Cli { path, version: None, node: None }),
            (None, None) => Err(Error::new(
                Code::CliUnavailable,
                match &run.cli_path {
                    Some(path) => {
                        format!("BRUNO_CLI_PATH names {}, which is not an executable file.", path.display())
                    }
                    None => "The Bruno CLI, bru, is not on this server's PATH.".to_owned(),
                },
                "Ask the user to run `bruno-mcp install-bru` or `npm install -g @usebruno/cli`, or to set \
                 BRUNO_CLI_PATH to the absolute path of bru. Only runs and OpenAPI imports need it.",
            )),
        }
    }

    /// Starts the CLI as a run would, and gives the version that it says it has.
    pub async fn ask_cli_version(&self, caller: &dyn Caller) -> Result<String> {
        let printed = self.run_cli(caller, &*self.private_folder()?, &["--version".into()]).await?;
        Ok(printed.trim().lines().last().unwrap_or_default().trim().to_owned())
    }

    fn node(&self, program: Option<&Path>) -> Result<PathBuf> {
        // A desktop client has a bare PATH, but version managers keep Node next to what npm installs.
        let beside = || self.processes.locate(OsStr::new("node"), Some(program?.parent()?.as_os_str()));
        let found = match &self.settings.run.node_path {
            Some(path) => self.find_program(path),
            None => self.find_program(Path::new("node")).or_else(beside),
        };
        found.ok_or_else(|| {
            Error::new(
                Code::CliUnavailable,
                "The Bruno CLI is installed, but Node.js, which runs it, was not found.",
                "Ask the user to install Node.js 20 or newer, or to set BRUNO_MCP_NODE_PATH to its absolute path.",
            )
        })
    }

    fn find_program(&self, program: &Path) -> Option<PathBuf> {
        self.processes.locate(program.as_os_str(), allowlist::search_path(&self.settings.run))
    }

    /// The package that `program` is the entry point of, a link to, or a Windows shim for. A shim
    /// needs a shell, which would reinterpret the arguments.
    fn package_behind(&self, program: &Path) -> Option<(PathBuf, String)> {
        let real = self.ports.storage.canonicalize(program).ok()?;
        let folder = real.parent()?;
        let extension = real.extension().unwrap_or_default();
        if ["cmd", "bat", "ps1"].iter().any(|shim| extension.eq_ignore_ascii_case(shim)) {
            let global = self.package_in(&folder.join("node_modules").join(PACKAGE));
            return global.or_else(|| self.package_in(&folder.parent()?.join(PACKAGE)));
        }
        self.package_in(folder.parent()?).filter(|(entry, _)| *entry == real)
    }

    /// The entry point and the version of the package in `folder`.
    fn package_in(&self, folder: &Path) -> Option<(PathBuf, String)> {
        let storage = &self.ports.storage;
        let folder = Location::trusted(storage.canonicalize(folder).ok()?);
        let file = storage.read(&folder.join("package.json"), self.settings.file_limit).ok()??;
        let manifest =
            json::read(encoding::decode(&file.bytes).ok()?).ok().filter(|m| m["name"] == PACKAGE)?;
        let entry = storage.canonicalize(&folder.root().join(manifest["bin"]["bru"].as_str()?)).ok()?;
        Some((entry, manifest["version"].as_str()?.to_owned()))
    }
}
