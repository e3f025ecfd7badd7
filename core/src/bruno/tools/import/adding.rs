//! Adding requests and folders under free names, whatever their source.

use serde_json::{Map, Value};

use crate::bruno::format::Document;
use crate::bruno::store::{Editor, Reader, names};
use crate::bruno::tools::{folders, requests};
use crate::text::lines::clip;
use crate::{Code, Error, RelPath, Result};

const LONGEST_NAME: usize = 120;

/// Adds a request under `name`, which must be free.
pub(super) fn request(
    editor: &mut Editor<'_>,
    parent: &RelPath,
    name: &str,
    model: &Value,
) -> Result<(RelPath, Document)> {
    let added = requests::add(editor, parent, name, members(model))?;
    Ok(with_findings(editor, added))
}

/// The same for a folder.
pub(super) fn folder(
    editor: &mut Editor<'_>,
    parent: &RelPath,
    name: &str,
    model: &Value,
) -> Result<(RelPath, Document)> {
    let added = folders::add(editor, parent, name, members(model))?;
    Ok(with_findings(editor, added))
}

fn members(model: &Value) -> Map<String, Value> {
    model.as_object().cloned().unwrap_or_default()
}

fn with_findings(editor: &mut Editor<'_>, (path, file): (RelPath, Document)) -> (RelPath, Document) {
    editor.warnings.extend(findings(&file));
    (path, file)
}

/// Without its line, what is said of every file is said once and does not crowd out the rest.
pub(super) fn findings(file: &Document) -> impl Iterator<Item = String> {
    let findings = file.findings().iter().filter(|finding| !finding.is_about_forwarding());
    findings.map(|finding| finding.message.clone())
}

/// Any text as a display name: one line, and not too long.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    match clip(&words.collect::<Vec<_>>().join(" "), LONGEST_NAME).trim_end() {
        "" => "Untitled".to_owned(),
        name => name.to_owned(),
    }
}

/// `wanted`, with a number after it if its file name is reserved or is taken in `parent`.
pub(crate) fn free_name(
    reader: &Reader<'_>,
    parent: &RelPath,
    wanted: &str,
    is_folder: bool,
) -> Result<String> {
    let taken = reader.list(parent)?;
    // Every name that starts like this is reserved, with a number or without.
    let wanted = one_line(wanted.trim_start_matches('.'));
    let is_free = |name: &String| {
        let path = match is_folder {
            true => names::folder_path(parent, name),
            false => names::request_path(parent, name, reader.collection.format),
        };
        path.is_ok_and(|path| names::refuse_clash(&path, taken.keys(), None).is_ok())
    };
    let numbered = (2..taken.len() + 3).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(is_free).ok_or_else(|| {
        let message = format!("No file name that Bruno allows can be made of {wanted:?}.");
        Error::new(Code::ReservedName, message, "Nothing was imported. Give it another name.")
    })
}
