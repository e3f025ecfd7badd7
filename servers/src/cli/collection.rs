//! The collection that a command works on, and the folders that it may use.

use std::path::{Path, PathBuf};

use brukit_core::Result;
use brukit_core::bruno::{Bruno, Settings};

use super::bruno::connect;
use super::working_folder;

/// A collection that a person named at the terminal.
pub(super) struct Opened {
    pub(super) bruno: Bruno,
    pub(super) root: PathBuf,
    /// The folder in it that was named, as a tool's `parentPath`. The working folder narrows nothing.
    pub(super) parent_path: String,
}

/// Opens the collection around `path`, or around the working folder. The allowed roots are that collection, the
/// `roots` of the command line and the folder of the `input` file. The configured roots are for agents, and do
/// not count here.
pub(super) fn open(
    mut settings: Settings,
    roots: &[String],
    path: Option<&Path>,
    input: Option<&Path>,
) -> Result<Opened> {
    let here = working_folder();
    let (root, part) =
        connect(settings.clone()).collection_around(&here.join(path.unwrap_or(Path::new("."))))?;
    settings.allowed_roots = roots.iter().map(|root| here.join(root)).collect();
    settings.allowed_roots.push(root.clone());
    settings.allowed_roots.extend(input.and_then(Path::parent).map(Path::to_owned));
    let parent_path = if path.is_some() { part.as_str().to_owned() } else { String::new() };
    Ok(Opened { bruno: connect(settings), root, parent_path })
}
