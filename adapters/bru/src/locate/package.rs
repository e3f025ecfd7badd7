//! From a program called `bru` to the npm package that it would start.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::disk::Disk;
use super::{managers, shim};

const NAME: &str = "@usebruno/cli";

/// Shims lead to shims, as Yarn's do on Windows. This ends a circle of them.
const MOST_SHIMS: usize = 4;

/// An installed `@usebruno/cli`.
pub(super) struct Package {
    /// The script that Node runs, with every link resolved.
    pub(super) entry: PathBuf,
    pub(super) version: String,
    /// Where the shims on the way would look for Node before they try `PATH`.
    pub(super) node_folders: Vec<PathBuf>,
    /// The folder of the program that led here, if one did.
    pub(super) program_folder: Option<PathBuf>,
}

/// A `package.json`.
#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: String,
    bin: HashMap<String, String>,
}

/// The package that `program` is the entry point of, a link to, or nothing more than a shim for.
pub(super) fn behind(disk: Disk<'_>, program: &Path) -> Option<Package> {
    let mut package = follow(disk, program, MOST_SHIMS)?;
    package.program_folder = program.parent().map(Path::to_owned);
    Some(package)
}

/// The package that npm installed with this `--prefix`: globally on Unix, or in any other way.
pub(super) fn in_prefix(disk: Disk<'_>, prefix: &Path) -> Option<Package> {
    let modules = [prefix.join("node_modules"), prefix.join("lib").join("node_modules")];
    modules.iter().find_map(|modules| in_folder(disk, &modules.join(NAME)))
}

fn follow(disk: Disk<'_>, program: &Path, shims_left: usize) -> Option<Package> {
    let real = disk.real(program)?;
    if let Some(package) = real.ancestors().nth(2).and_then(|folder| in_folder(disk, folder))
        && package.entry == real
    {
        return Some(package);
    }
    let shims_left = shims_left.checked_sub(1)?;

    for install in managers::installs_behind(disk, program) {
        // A manager may have had another installer than npm fill the prefix.
        let package = in_prefix(disk, &install.prefix)
            .or_else(|| follow(disk, &install.prefix.join("bin").join("bru"), shims_left));
        if let Some(mut package) = package {
            package.node_folders.extend(install.node_folders);
            return Some(package);
        }
    }

    let extension = real.extension().unwrap_or_default().to_ascii_lowercase();
    let shim = match extension.to_str() {
        Some("cmd" | "bat") => shim::read_batch(&disk.text(&real)?, real.parent()?),
        // Whatever writes a PowerShell shim writes a batch file with the same target beside it.
        Some("ps1") => shim::read_batch(&disk.text(&real.with_extension("cmd"))?, real.parent()?),
        _ => shim::read_shell(&disk.text(&real)?, real.parent()?),
    }?;
    let mut package = follow(disk, &shim.target, shims_left)?;
    package.node_folders.extend(shim.node_folders);
    Some(package)
}

fn in_folder(disk: Disk<'_>, folder: &Path) -> Option<Package> {
    let manifest: Manifest = disk.json(&folder.join("package.json"))?;
    if manifest.name != NAME {
        return None;
    }
    let entry = disk.real(&folder.join(manifest.bin.get("bru")?))?;
    Some(Package { entry, version: manifest.version, node_folders: Vec::new(), program_folder: None })
}
