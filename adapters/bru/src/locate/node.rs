//! Choosing the Node that runs a package.

use std::path::{Path, PathBuf};

use brukit_ports::{Code, Error, Result};

use super::disk::Disk;
use super::managers;
use super::package::Package;

/// The Node that the setting names, else the one that the package's shim would start, else any.
pub(super) fn find(disk: Disk<'_>, package: &Package) -> Result<PathBuf> {
    let setting = disk.settings.node_path.as_deref();
    let found = match setting {
        Some(setting) if !disk.is_stale(setting) => disk.program(setting),
        _ => search(disk, package),
    };
    let Some(node) = found else {
        let message = match setting {
            Some(path) => {
                format!("BRUNO_MCP_NODE_PATH names {}, which is not an executable Node.js.", path.display())
            }
            None => "The Bruno CLI is installed, but Node.js, which runs it, was not found.".to_owned(),
        };
        let hint = "Ask the user to install Node.js 20 or newer, or to set BRUNO_MCP_NODE_PATH to its absolute path.";
        return Err(Error::new(Code::CliUnavailable, message, hint));
    };
    // A manager's shim needs the manager, which a client's bare PATH may lack.
    let real = first_in(disk, &managers::node_folders_behind(disk, &node));
    Ok(managers::lasting_program(disk, real.unwrap_or(node)))
}

fn search(disk: Disk<'_>, package: &Package) -> Option<PathBuf> {
    let mut folders = package.node_folders.clone();
    folders.extend(managers::homebrew_node_folder(&package.entry));
    folders.extend(disk.search_path());
    // Version managers keep Node in the prefix into which npm installs.
    folders.extend(package.program_folder.clone());
    if let Some(prefix) = npm_prefix(&package.entry) {
        folders.extend(managers::folders_of_prefix(prefix));
    }
    first_in(disk, &folders).or_else(|| first_in(disk, &managers::program_folders(disk)))
}

fn first_in(disk: Disk<'_>, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().find_map(|folder| disk.program_in(folder, "node"))
}

/// The folder above the `lib/node_modules`, or on Windows the `node_modules`, that holds `entry`.
fn npm_prefix(entry: &Path) -> Option<&Path> {
    let above = entry.ancestors().find(|folder| folder.ends_with("node_modules"))?.parent()?;
    if above.ends_with("lib") { above.parent() } else { Some(above) }
}
