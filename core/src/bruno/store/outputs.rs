//! Files that are written for people and other programs: the reports of runs, and the bodies of responses.
//!
//! A server decides what a body holds, so none may land where Bruno, or a tool with a hidden file, would
//! act on it.

use std::path::Path;

use super::changes::Recording;
use super::editor::{is_spelled, revision_conflict};
use super::workspaces::WORKSPACE_FILE;
use super::{Collection, Store, format_of, names};
use crate::bruno::analysis::contract::lock::LOCK_FILE;
use crate::bruno::model::Format;
use crate::ports::storage::{Fault, Kind, Limit};
use crate::revision::Revision;
use crate::write::refuse_if_cancelled;
use crate::{Call, Code, Error, Location, RelPath, Result};

/// The largest file that is replaced, or read back.
const LIMIT: Limit = Limit { most: 256 << 20, setting: "the limit of a saved run" };

const ELSEWHERE: &str = "Choose another path, such as reports/run.html.";

/// A place that such a file may have.
pub(crate) struct Output {
    pub(crate) at: Location,
    /// The folder to lock.
    lock: Location,
    /// The collection among whose changes the write is recorded. A person's own command is not.
    owner: Option<Collection>,
}

/// What writing such a file did.
pub(crate) struct Wrote {
    /// In a dry run, that of the file which is there.
    pub(crate) revision: Option<Revision>,
    pub(crate) change_id: Option<String>,
    pub(crate) warnings: Vec<String>,
}

/// When an existing file may be replaced.
#[derive(Clone, Copy)]
pub(crate) enum Replace<'a> {
    Always,
    /// If it has this revision. With none, never.
    At(Option<&'a str>),
}

impl Store {
    /// The place that a tool's caller names by an absolute path, or by one that starts at the collection.
    pub(crate) fn output(&self, collection: &Collection, path: &str) -> Result<Output> {
        let at = self.source_at(collection, path)?;
        // The collection itself may well lie in a hidden folder.
        let chosen = at.below(&collection.location).unwrap_or_else(|| at.path().clone());
        if chosen.parts().any(names::is_hidden) {
            let message = format!("{at} is hidden, and programs keep their settings in such places.");
            return Err(Error::new(Code::PathNotAllowed, message, ELSEWHERE));
        }
        Ok(Output { owner: Some(collection.clone()), ..self.checked_output(at)? })
    }

    /// The same for a person at a terminal, whose absolute `path` may be anywhere.
    pub(crate) fn output_of_user(&self, path: &Path) -> Result<Output> {
        self.checked_output(self.unconfined(path)?)
    }

    /// Writes the file. A dry run needs no leave to replace.
    pub(crate) fn write_output(
        &self,
        call: &Call,
        output: &Output,
        contents: &[u8],
        replace: Replace<'_>,
        dry_run: bool,
    ) -> Result<Wrote> {
        let (locks, mut recording) = (std::slice::from_ref(&output.lock), None);
        let session = self.writer.begin(locks)?;
        let written = session.write(dry_run, |transaction| {
            let existing = transaction.read(&output.at, LIMIT)?.map(|bytes| Revision::of(&*bytes));
            match (existing, replace) {
                (Some(revision), Replace::At(None)) if !dry_run => return Err(exists(&output.at, revision)),
                (Some(revision), Replace::At(Some(expected)))
                    if !is_spelled(revision, expected) =>
                {
                    return Err(revision_conflict(&output.at, expected).with_hint(
                        "Choose another path. To replace the file as it is now, get its revision with dryRun.",
                    ));
                }
                _ => {}
            }
            refuse_if_cancelled(&*call.caller)?;
            transaction.put(&output.at, contents)?;
            recording = Some(Recording::of_files(transaction));
            Ok(existing)
        })?;
        if dry_run {
            return Ok(Wrote { revision: written.value, change_id: None, warnings: Vec::new() });
        }
        let mut warnings = Vec::new();
        let change_id = (recording.zip(output.owner.as_ref())).and_then(|(recording, owner)| {
            recording.finish(self, call, (owner, locks), &written, &mut warnings)
        });
        Ok(Wrote { revision: Some(Revision::of(contents)), change_id, warnings })
    }

    /// The text of a file that was written in this way.
    pub(crate) fn read_output(&self, at: &Location) -> Result<String> {
        self.read_text_within(at, LIMIT)
    }

    fn checked_output(&self, at: Location) -> Result<Output> {
        if self.metadata(&at)?.is_some_and(|found| found.kind != Kind::File) {
            return Err(Error::from(Fault::NotAFile.at(&at)).with_hint("Give the path of a file."));
        }
        let state = &self.settings.state_folder;
        if at.absolute().starts_with(self.ports.storage.canonicalize(state).as_ref().unwrap_or(state)) {
            let message = format!("{at} is in the folder where this server keeps its records.");
            return Err(Error::new(Code::PathNotAllowed, message, ELSEWHERE));
        }
        let name = names::fold(at.path().name());
        if [Format::Bru.marker_file(), Format::Yml.marker_file(), WORKSPACE_FILE].contains(&name.as_str())
            || names::is_dotenv(&name)
        {
            return Err(read_by_bruno(&at));
        }
        let mut lock = None;
        for folder in std::iter::successors(at.parent(), Location::parent) {
            let inside = at.below(&folder).unwrap_or_default();
            // Of the folders up to the top of the disk, some may not be looked into.
            let is_collection = matches!(self.detect(&folder), Ok(Some(_)));
            let is_workspace = matches!(self.metadata(&folder.join(WORKSPACE_FILE)), Ok(Some(_)));
            if is_collection && is_of_collection(&inside)
                || is_workspace && names::refuse_reserved_path(&inside).is_err()
            {
                return Err(read_by_bruno(&at));
            }
            if is_collection && lock.is_none() {
                lock = Some(folder);
            }
        }
        let lock = match lock {
            Some(collection) => collection,
            None => self.nearest_folder(&at.parent().unwrap_or_else(|| at.clone()))?,
        };
        Ok(Output { at, lock, owner: None })
    }
}

/// Whether Bruno would take a file at this path in a collection for an item, for settings or for code.
fn is_of_collection(path: &RelPath) -> bool {
    let name = names::fold(path.name());
    names::refuse_reserved_path(path).is_err()
        || format_of(&name).is_some()
        || [LOCK_FILE, "package.json"].contains(&name.as_str())
        || names::is_code(&name)
}

fn read_by_bruno(at: &Location) -> Error {
    Error::new(Code::ReservedName, format!("Bruno would read {at} as one of its own files."), ELSEWHERE)
}

/// No tool reads such a file, so the refusal is where its revision comes from.
fn exists(at: &Location, revision: Revision) -> Error {
    Error::new(
        Code::AlreadyExists,
        format!("{at} exists already, and is replaced only with its expectedRevision."),
        "Choose another path. If the user can spare what the file holds, pass this revision as expectedRevision.",
    )
    .with("revision", revision.to_string())
}
