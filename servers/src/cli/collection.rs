//! The collection that a command works on, and the folders that it may use.

use std::path::{Path, PathBuf};

use brukit_core::Result;
use brukit_core::bruno::{Bruno, Settings};

use super::bruno::connect;
use super::{absolute, working_folder};

/// A collection that a person named at the terminal.
pub(super) struct Opened {
    pub(super) bruno: Bruno,
    pub(super) root: PathBuf,
    /// The folder in it that was named, as a tool's `parentPath`. The working folder narrows nothing.
    pub(super) parent_path: String,
}

/// Opens the collection around `path`, or around the working folder, for a command that may read `input`.
pub(super) fn open(
    mut settings: Settings,
    roots: &[String],
    path: Option<&Path>,
    input: Option<&Path>,
) -> Result<Opened> {
    let around = working_folder().join(path.unwrap_or(Path::new(".")));
    let (root, part) = connect(settings.clone()).collection_around(&around)?;
    settings.allowed_roots = allowed_roots(&root, roots, input);
    let parent_path = if path.is_some() { part.as_str().to_owned() } else { String::new() };
    Ok(Opened { bruno: connect(settings), root, parent_path })
}

/// The collection's `root`, the `roots` of the command line and the folders of the `inputs` that it names. The
/// configured roots are for agents, and do not count here.
pub(super) fn allowed_roots<'a>(
    root: &Path,
    roots: &[String],
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Vec<PathBuf> {
    let mut allowed: Vec<PathBuf> = roots.iter().map(|root| working_folder().join(root)).collect();
    allowed.push(root.to_owned());
    allowed.extend(inputs.into_iter().filter_map(|file| absolute(file).parent().map(Path::to_owned)));
    allowed
}
