//! What every source of an import is read into, and the one way in which that is added.

use serde_json::{Map, Value};

use crate::bruno::format::Document;
use crate::bruno::store::{Editor, Reader, Subject, names};
use crate::bruno::tools::{folders, requests};
use crate::text::lines::clip;
use crate::{Code, Error, RelPath, Result};

const LONGEST_NAME: usize = 120;

/// What an import adds to its parent folder.
pub(super) struct Tree {
    pub(super) entries: Vec<Entry>,
    /// What was left out or changed, in sentences.
    pub(super) notes: Vec<String>,
}

/// A request, or a folder with what is in it.
pub(super) struct Entry {
    /// The display name that its source gives it.
    pub(super) name: String,
    pub(super) model: Value,
    /// `None` for a request.
    pub(super) contents: Option<Vec<Entry>>,
}

impl Tree {
    pub(super) fn request_count(&self) -> usize {
        self.entries.iter().map(Entry::request_count).sum()
    }

    /// The subject is the one thing that was added, or else the parent. `name` is for that one thing.
    pub(super) fn plan(&self, editor: &mut Editor<'_>, parent: &str, name: Option<&str>) -> Result<Subject> {
        editor.warnings.extend_from_slice(&self.notes);
        let parent = editor.ensure_folder(parent)?;
        let mut added = Vec::new();
        for entry in &self.entries {
            let name = match name {
                Some(name) => name.to_owned(),
                // A folder gets no number, so that a second import is refused and cannot pass for the first.
                None if entry.contents.is_some() => entry.name.clone(),
                None => free_name(editor, &parent, &entry.name, false)?,
            };
            added.push(entry.add(editor, &parent, &name).map_err(|error| match error.code() {
                Code::AlreadyExists | Code::ReservedName if entry.contents.is_some() => {
                    error.with_hint(
                        "Nothing was imported. Give another name or parentPath for the new folder.",
                    )
                }
                _ => error,
            })?);
        }
        Ok(if added.len() == 1 { added.remove(0) } else { Subject::Folder(parent) })
    }
}

impl Entry {
    fn request_count(&self) -> usize {
        self.contents.as_ref().map_or(1, |contents| contents.iter().map(Self::request_count).sum())
    }

    fn add(&self, editor: &mut Editor<'_>, parent: &RelPath, name: &str) -> Result<Subject> {
        let given = self.model.as_object().cloned().unwrap_or_default();
        let (path, file) = match self.contents {
            Some(_) => folders::add(editor, parent, name, given)?,
            None => add_request(editor, parent, name, given)?,
        };
        // Without its line, what is said of every file is said once and does not crowd out the rest.
        editor.warnings.extend(file.findings().iter().map(|finding| finding.message.clone()));
        let Some(contents) = &self.contents else { return Ok(Subject::File(path)) };
        for entry in contents {
            let name = free_name(editor, &path, &entry.name, entry.contents.is_some())?;
            if name != entry.name {
                editor
                    .warnings
                    .push(format!("{:?} is reserved or taken in {path}, so it became {name:?}.", entry.name));
            }
            entry.add(editor, &path, &name).map_err(|error| match entry.contents {
                Some(_) => error,
                None => error.within(path.join(&name)),
            })?;
        }
        Ok(Subject::Folder(path))
    }
}

/// An example is not sent, so one that the format cannot hold does not stop the import.
fn add_request(
    editor: &mut Editor<'_>,
    parent: &RelPath,
    name: &str,
    mut item: Map<String, Value>,
) -> Result<(RelPath, Document)> {
    match requests::add(editor, parent, name, item.clone()) {
        Err(error) if item.shift_remove("examples").is_some() => {
            let (path, file) = requests::add(editor, parent, name, item)?;
            editor.warnings.push(format!("The examples of {path} were left out: {}", error.message()));
            Ok((path, file))
        }
        added => added,
    }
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
fn free_name(reader: &Reader<'_>, parent: &RelPath, wanted: &str, is_folder: bool) -> Result<String> {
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
