//! Where package and version managers keep things: Homebrew, pnpm, Yarn, Volta, asdf, mise, fnm and nvm.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::disk::Disk;

/// The names of Node among the tools of mise and of asdf.
const NODE_TOOLS: [&str; 2] = ["node", "nodejs"];

/// Folders that hold programs, as a variable and the way down from it. `*` stands for each version,
/// the newest first. No folder is fixed, so nothing is found that the environment does not lead to.
const HOMES: &[(&str, &str)] = &[
    ("HOMEBREW_PREFIX", "bin"),
    ("PNPM_HOME", ""),
    ("XDG_DATA_HOME", "pnpm"),
    ("HOME", "Library/pnpm"),
    ("LOCALAPPDATA", "pnpm"),
    ("HOME", ".yarn"),
    ("HOME", ".config/yarn/global/node_modules/.bin"),
    ("LOCALAPPDATA", "Yarn"),
    ("APPDATA", "npm"),
    ("VOLTA_HOME", "bin"),
    ("HOME", ".volta/bin"),
    ("LOCALAPPDATA", "Volta/bin"),
    ("ASDF_DATA_DIR", "shims"),
    ("HOME", ".asdf/shims"),
    ("MISE_DATA_DIR", "shims"),
    ("XDG_DATA_HOME", "mise/shims"),
    ("LOCALAPPDATA", "mise/shims"),
    ("FNM_DIR", "node-versions/*/installation"),
    ("XDG_DATA_HOME", "fnm/node-versions/*/installation"),
    ("HOME", ".fnm/node-versions/*/installation"),
    ("HOME", "Library/Application Support/fnm/node-versions/*/installation"),
    ("APPDATA", "fnm/node-versions/*/installation"),
    ("NVM_DIR", "versions/node/*"),
    ("HOME", ".nvm/versions/node/*"),
    ("XDG_CONFIG_HOME", "nvm/versions/node/*"),
    ("NVM_HOME", "*"),
    ("APPDATA", "nvm/*"),
    ("LOCALAPPDATA", "nvm/*"),
];

/// A prefix in which a manager may have installed the package.
pub(super) struct Install {
    pub(super) prefix: PathBuf,
    /// Where the Node is that the manager would run it with.
    pub(super) node_folders: Vec<PathBuf>,
}

/// The folders outside `PATH` in which `bru` and `node` usually are.
pub(super) fn program_folders(disk: Disk<'_>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    // Clients do not pass HOMEBREW_PREFIX on, but a path from before an upgrade tells it.
    for setting in [&disk.settings.cli_path, &disk.settings.node_path].into_iter().flatten() {
        folders.extend(homebrew_prefix(setting).map(|prefix| prefix.join("bin")));
    }
    for (variable, below) in HOMES {
        let Some(top) = home(disk, variable) else { continue };
        match below.split_once('*') {
            Some((above, rest)) => {
                for version in versions(disk, &descend(&top, above), None) {
                    folders.extend(folders_of_prefix(&descend(&version, rest)));
                }
            }
            None => folders.extend(folders_of_prefix(&descend(&top, below))),
        }
    }
    folders
}

/// Where a prefix has its programs: in `bin` on Unix, and at its top on Windows.
pub(super) fn folders_of_prefix(prefix: &Path) -> [PathBuf; 2] {
    [prefix.join("bin"), prefix.to_owned()]
}

/// What `program` may stand for if it is a shim of Volta, asdf or mise, the likeliest first. These are
/// told by where they are, since some are binaries.
pub(super) fn installs_behind(disk: Disk<'_>, program: &Path) -> Vec<Install> {
    if program.file_stem().is_none_or(|name| name != "bru") {
        return Vec::new();
    }
    if let Some(install) = volta_install(disk, program) {
        return vec![install];
    }
    let Some(installs) = installs_folder(disk, program) else { return Vec::new() };
    let nodes = node_versions(disk, &installs);
    let mut found = Vec::new();
    // mise's npm backend gives the package a prefix of its own, which has no Node.
    let choice = global_choice(disk, &["npm:@usebruno/cli"]);
    for prefix in versions(disk, &installs.join("npm-usebruno-cli"), choice.as_deref()) {
        found.push(Install {
            prefix,
            node_folders: nodes.iter().flat_map(|node| folders_of_prefix(node)).collect(),
        });
    }
    for prefix in nodes {
        found.push(Install { node_folders: folders_of_prefix(&prefix).into(), prefix });
    }
    found
}

/// Where the real Node may be if `node` is a shim of Volta, asdf or mise, the likeliest first.
pub(super) fn node_folders_behind(disk: Disk<'_>, node: &Path) -> Vec<PathBuf> {
    if let Some(installs) = installs_folder(disk, node) {
        return node_versions(disk, &installs).iter().flat_map(|prefix| folders_of_prefix(prefix)).collect();
    }
    volta_default_node(disk, node).unwrap_or_default()
}

fn volta_install(disk: Disk<'_>, program: &Path) -> Option<Install> {
    let volta = volta_home(program)?;
    let record: Value = disk.json(&descend(volta, "tools/user/bins/bru.json"))?;
    Some(Install {
        prefix: descend(&descend(volta, "tools/image/packages"), record["package"].as_str()?),
        node_folders: volta_node(volta, record["platform"]["node"].as_str()?),
    })
}

fn volta_default_node(disk: Disk<'_>, node: &Path) -> Option<Vec<PathBuf>> {
    // On Windows the shim for Node is with Volta's own programs, and not in its home.
    let volta = if node.parent()?.ends_with("Volta") {
        home(disk, "VOLTA_HOME").or_else(|| Some(home(disk, "LOCALAPPDATA")?.join("Volta")))?
    } else {
        volta_home(node)?.to_owned()
    };
    let record: Value = disk.json(&descend(&volta, "tools/user/platform.json"))?;
    Some(volta_node(&volta, record["node"]["runtime"].as_str()?))
}

/// What is Volta's home if `program` is one of its shims.
fn volta_home(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    if folder.ends_with("bin") { folder.parent() } else { None }
}

fn volta_node(volta: &Path, version: &str) -> Vec<PathBuf> {
    folders_of_prefix(&descend(volta, "tools/image/node").join(version)).into()
}

/// asdf and mise keep `installs` beside `shims`.
fn installs_folder(disk: Disk<'_>, program: &Path) -> Option<PathBuf> {
    let folder = program.parent()?;
    let installs = folder.with_file_name("installs");
    if folder.ends_with("shims") && disk.exists(&installs) { Some(installs) } else { None }
}

fn node_versions(disk: Disk<'_>, installs: &Path) -> Vec<PathBuf> {
    let choice = global_choice(disk, &NODE_TOOLS);
    NODE_TOOLS.iter().flat_map(|tool| versions(disk, &installs.join(tool), choice.as_deref())).collect()
}

/// The version of a tool that mise or asdf uses outside any project, which is where runs take place.
fn global_choice(disk: Disk<'_>, names: &[&str]) -> Option<String> {
    for (variable, file) in [("XDG_CONFIG_HOME", "mise/config.toml"), ("HOME", ".tool-versions")] {
        let Some(text) = home(disk, variable).and_then(|top| disk.text(&descend(&top, file))) else {
            continue;
        };
        for line in text.lines() {
            // Both `node = "22"` and `nodejs 22.1.0`.
            let mut words =
                line.split([' ', '\t', '=', '"', '\'', '[', ']', ',']).filter(|word| !word.is_empty());
            if words.next().is_some_and(|tool| names.contains(&tool)) {
                return words.next().map(str::to_owned);
            }
        }
    }
    None
}

/// The folders in `folder` that are named for a version, the newest first, but those of `choice` before
/// the others. mise links `22` to `22.1.0`; that sorts after its target.
fn versions(disk: Disk<'_>, folder: &Path, choice: Option<&str>) -> Vec<PathBuf> {
    let chosen = version_numbers(choice.unwrap_or_default());
    let mut names = disk.names_in(folder);
    names.retain(|name| !version_numbers(name).is_empty());
    names.sort_by_cached_key(|name| {
        let numbers = version_numbers(name);
        Reverse((numbers.starts_with(&chosen), numbers))
    });
    names.iter().map(|name| folder.join(name)).collect()
}

/// The numbers that a version such as `v22.1.0` or `4.0.0-rc.1` starts with.
pub(super) fn version_numbers(version: &str) -> Vec<u64> {
    version.trim_start_matches('v').split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

fn homebrew_prefix(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.ends_with("Cellar"))?.parent()
}

/// Where the Node is that Homebrew installed for the package with this entry point.
pub(super) fn homebrew_node_folder(entry: &Path) -> Option<PathBuf> {
    Some(descend(homebrew_prefix(entry)?, "opt/node/bin"))
}

/// A path of the entry point that outlasts `brew upgrade`, which removes the folder of the old version.
pub(super) fn lasting_entry(disk: Disk<'_>, entry: PathBuf) -> PathBuf {
    match through_homebrew_link(&entry) {
        Some(linked) if disk.real(&linked).as_ref() == Some(&entry) => linked,
        _ => entry,
    }
}

/// `Cellar/FORMULA/VERSION/…` as `opt/FORMULA/…`.
fn through_homebrew_link(path: &Path) -> Option<PathBuf> {
    let prefix = homebrew_prefix(path)?;
    let mut parts = path.strip_prefix(prefix).ok()?.components();
    let formula = parts.nth(1)?;
    parts.next()?;
    Some(prefix.join("opt").join(formula).join(parts.as_path()))
}

/// A path of `program` that outlasts the shell, for which fnm makes a link of its own. Other links stay,
/// because they outlast their targets, and a program may go by the name that it is called with.
pub(super) fn lasting_program(disk: Disk<'_>, program: PathBuf) -> PathBuf {
    if program.iter().any(|part| part.to_string_lossy().starts_with("fnm_multishell")) {
        return disk.real(&program).unwrap_or(program);
    }
    program
}

/// The folder that a variable names, or that programs assume without it.
fn home(disk: Disk<'_>, variable: &str) -> Option<PathBuf> {
    if let Some(folder) = disk.folder_variable(variable) {
        return Some(folder);
    }
    match variable {
        "HOME" => disk.folder_variable("USERPROFILE"),
        "XDG_DATA_HOME" => Some(descend(&home(disk, "HOME")?, ".local/share")),
        "XDG_CONFIG_HOME" => Some(home(disk, "HOME")?.join(".config")),
        _ => None,
    }
}

/// Joins a path that is written with `/`, so that the result has the system's separator.
fn descend(folder: &Path, below: &str) -> PathBuf {
    let mut path = folder.to_owned();
    path.extend(below.split('/').filter(|name| !name.is_empty()));
    path
}
