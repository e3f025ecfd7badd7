//! Finding `bru`, and the Node that runs it. Nothing is started for that.
//!
//! This file has the order of the search. `package` follows a program to the npm package behind it,
//! with `shim` to read scripts and `managers` to know where version managers keep things. `node`
//! then chooses a Node, and `disk` is how they all look at files.

mod disk;
mod managers;
mod node;
mod package;
mod shim;

use std::path::{Path, PathBuf};

use brukit_ports::bru::Cli;
use brukit_ports::{Code, Error, Result};

use self::disk::Disk;
use self::package::Package;
use crate::BruCli;

const OLDEST_SUPPORTED_MAJOR: u64 = 4;

/// What a `bru` turned out to be.
enum Found {
    Package(Package),
    /// A program that cannot be seen through, or that does more than start the package.
    Wrapper(PathBuf),
}

impl BruCli {
    /// The CLI that the setting names, else the one that a search finds.
    pub(crate) fn find_cli(&self) -> Result<Cli> {
        let disk = Disk::of(self);
        let found = match &self.settings.cli_path {
            Some(setting) if !disk.is_stale(setting) => named(disk, setting),
            _ => search(disk),
        };
        match found {
            Some(Found::Package(package)) => Ok(Cli {
                node: Some(node::find(disk, &package)?),
                path: managers::lasting_entry(disk, package.entry),
                version: Some(package.version),
            }),
            Some(Found::Wrapper(path)) => {
                Ok(Cli { path: managers::lasting_program(disk, path), version: None, node: None })
            }
            None => Err(self.no_cli()),
        }
    }

    /// What each run should say about `cli`, which [`BruCli::find_cli`] gave.
    pub(crate) fn warnings(&self, cli: &Cli) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(version) = &cli.version
            && is_too_old(version)
        {
            warnings.push(format!(
                "The bru at {} has version {version}, and runs need 4.0.0 or newer, so results may be wrong. Ask \
                 the user to run `bruno-mcp install-bru`, and to unset BRUNO_CLI_PATH if it is set.",
                cli.path.display()
            ));
        }
        for (name, setting, used) in [
            ("BRUNO_CLI_PATH", &self.settings.cli_path, Some(&cli.path)),
            ("BRUNO_MCP_NODE_PATH", &self.settings.node_path, cli.node.as_ref()),
        ] {
            if let (Some(setting), Some(used)) = (setting, used)
                && Disk::of(self).is_stale(setting)
            {
                warnings.push(format!(
                    "{name} names {}, which does not exist, so {} was used. Ask the user to correct or remove that \
                     setting.",
                    setting.display(),
                    used.display()
                ));
            }
        }
        warnings
    }

    fn no_cli(&self) -> Error {
        let message = match &self.settings.cli_path {
            Some(path) if Disk::of(self).is_stale(path) => {
                format!(
                    "BRUNO_CLI_PATH names {}, which does not exist, and no other bru was found.",
                    path.display()
                )
            }
            Some(path) => {
                format!("BRUNO_CLI_PATH names {}, which is not an executable file.", path.display())
            }
            None => "The Bruno CLI, bru, is not on this server's PATH.".to_owned(),
        };
        Error::new(
            Code::CliUnavailable,
            message,
            "Ask the user to run `bruno-mcp install-bru` or `npm install -g @usebruno/cli`, or to set \
             BRUNO_CLI_PATH to the absolute path of bru. Only runs and imports from Postman or Insomnia need it.",
        )
    }
}

fn named(disk: Disk<'_>, setting: &Path) -> Option<Found> {
    match disk.program(setting) {
        Some(program) => Some(identify(disk, program)),
        // Node can run an entry point that is not executable, as none is on Windows.
        None => package::behind(disk, setting).map(Found::Package),
    }
}

fn identify(disk: Disk<'_>, program: PathBuf) -> Found {
    match package::behind(disk, &program) {
        Some(package) => Found::Package(package),
        None => Found::Wrapper(program),
    }
}

/// The first `bru` on `PATH`, in the folder of `install-bru`, or in a manager's home. One that is too
/// old gives way to a later package that is not.
fn search(disk: Disk<'_>) -> Option<Found> {
    let mut too_old = None;
    for folder in disk.search_path() {
        let Some(program) = disk.program_in(&folder, "bru") else { continue };
        match identify(disk, program) {
            Found::Package(package) if is_too_old(&package.version) => too_old = too_old.or(Some(package)),
            Found::Wrapper(_) if too_old.is_some() => {}
            found => return Some(found),
        }
    }
    match package::in_prefix(disk, &disk.settings.managed_cli_folder) {
        Some(package) if is_too_old(&package.version) => too_old = too_old.or(Some(package)),
        Some(package) => return Some(Found::Package(package)),
        None => {}
    }
    for folder in managers::program_folders(disk) {
        let Some(program) = disk.program_in(&folder, "bru") else { continue };
        let Some(mut package) = package::behind(disk, &program) else { continue };
        // `PATH` does not lead to this install, so its Node may not suit it either.
        package.node_folders.push(folder);
        if !is_too_old(&package.version) {
            return Some(Found::Package(package));
        }
        too_old = too_old.or(Some(package));
    }
    too_old.map(Found::Package)
}

fn is_too_old(version: &str) -> bool {
    managers::version_numbers(version).first().is_some_and(|&major| major < OLDEST_SUPPORTED_MAJOR)
}
