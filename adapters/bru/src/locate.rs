//! Finding `bru`, and the Node that runs it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use brukit_ports::bru::Cli;
use brukit_ports::storage::Limit;
use brukit_ports::{Code, Error, Location, Result};
use serde::Deserialize;

use crate::BruCli;

const PACKAGE: &str = "@usebruno/cli";
const MANIFEST_LIMIT: Limit = Limit { most: 1 << 20, ..Limit::NONE };

/// A `package.json`.
#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: String,
    bin: HashMap<String, String>,
}

impl BruCli {
    /// The CLI from the setting, else from `PATH`, else from the folder that `install-bru` fills.
    /// Nothing is started.
    pub(crate) fn find_cli(&self) -> Result<Cli> {
        let run = &self.settings;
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

    fn node(&self, program: Option<&Path>) -> Result<PathBuf> {
        // A desktop client has a bare PATH, but version managers keep Node next to what npm installs.
        let beside = || self.processes.locate(OsStr::new("node"), Some(program?.parent()?.as_os_str()));
        let found = match &self.settings.node_path {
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
        let path =
            self.settings.server_environment.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
        self.processes.locate(program.as_os_str(), path.map(|(_, value)| value.as_os_str()))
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
        let file = storage.read(&folder.join("package.json"), MANIFEST_LIMIT).ok()??;
        let manifest: Manifest = serde_json::from_slice(&file.bytes).ok()?;
        if manifest.name != PACKAGE {
            return None;
        }
        Some((storage.canonicalize(&folder.root().join(manifest.bin.get("bru")?)).ok()?, manifest.version))
    }
}
