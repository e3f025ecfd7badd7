//! The record that lets a change of several files be undone, also after its process was killed.
//!
//! Journals live in the user's state folder and never in a project, where a cloned repository could
//! plant one. A journal's file name holds a key for each folder that its writer had locked.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use super::staging::Staging;
use super::transaction::{Plan, Step, differ_in_case_only};
use super::{Session, Writer};
use crate::ports::revisions::Revision;
use crate::ports::storage::{Access, Fault, Kind, Limit, Storage, StorageError, Visit};
use crate::{Code, Error, Location, Result};

/// The folder of journals.
pub(super) struct Journals<'a> {
    storage: &'a dyn Storage,
    folder: Location,
}

/// One change under way.
pub(super) struct Journal {
    file: Location,
    record: Record,
    /// How many steps were taken. After a kill nobody knows, and the disk has to tell.
    steps_taken: Option<usize>,
}

/// What is stored. The `v1` in the file's name stands for this shape.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    folders: Vec<Location>,
    steps: Vec<Step>,
    files: Vec<FileRecord>,
    trash: Option<Location>,
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    at: Location,
    /// The old contents in base64, unless the file is new.
    before: Option<String>,
    /// The revision of the new contents.
    after: String,
}

impl<'a> Journals<'a> {
    pub(super) fn new(writer: &'a Writer) -> Self {
        Self { storage: &*writer.ports.storage, folder: writer.state.join("journals") }
    }

    /// Stores, durably, what is needed to undo `plan`.
    pub(super) fn open(&self, folders: &[Location], plan: &Plan) -> Result<Journal> {
        let files = plan.puts.iter().map(|(at, put)| FileRecord {
            at: at.clone(),
            before: put.before().map(|bytes| BASE64.encode(bytes)),
            after: Revision::of(put.after()).to_string(),
        });
        let record = Record {
            folders: folders.to_vec(),
            steps: plan.steps.clone(),
            files: files.collect(),
            trash: plan.trash.clone(),
        };
        let keys: Vec<String> = folders.iter().map(key).collect();
        let file = self.folder.join(format!("v1-{}.json", keys.join("-")));
        let bytes = serde_json::to_vec(&record).map_err(|error| {
            Error::new(
                Code::IoError,
                format!("The change cannot be recorded: {error}."),
                "Rename the folder.",
            )
        })?;
        let stored = self.storage.create_folder(&self.folder, Access::Private);
        stored.and_then(|()| self.storage.create_file(&file, &bytes, Access::Private)).map_err(|error| {
            Error::from(error).with_hint(
                "A change of several files is first recorded in the state folder. Make room there, or set state_dir to a folder that can be written.",
            )
        })?;
        let _: Result<(), StorageError> = self.storage.sync_folder(&self.folder);
        Ok(Journal { file, record, steps_taken: Some(0) })
    }

    /// Declares the change complete, or completely undone.
    pub(super) fn close(&self, journal: &Journal) -> Result<()> {
        self.storage.remove(&journal.file)?;
        let _: Result<(), StorageError> = self.storage.sync_folder(&self.folder);
        Ok(())
    }

    /// A journal that involves one of `folders`. Where journals cannot be listed, none was written.
    pub(super) fn find(&self, folders: &[Location]) -> Option<Location> {
        let entries = self.storage.scan(&self.folder, Limit::NONE, &|_, _| Visit::List).ok()?;
        let involves =
            |name: &str| name.starts_with("v1-") && folders.iter().any(|folder| name.contains(&key(folder)));
        entries.iter().find(|entry| involves(entry.path.name())).map(|entry| self.folder.join(&entry.path))
    }

    /// The same, read. The caller holds the locks of `folders`, so its writer cannot be alive.
    pub(super) fn interrupted(&self, folders: &[Location]) -> Result<Option<Journal>> {
        let Some(file) = self.find(folders) else {
            return Ok(None);
        };
        let Some(contents) = self.storage.read(&file, Limit::NONE)? else {
            return Ok(None);
        };
        // A record that was cut short is of a change that had not begun.
        let record = serde_json::from_slice(&contents.bytes).unwrap_or_default();
        Ok(Some(Journal { file, record, steps_taken: None }))
    }
}

impl Journal {
    pub(super) fn folders(&self) -> &[Location] {
        &self.record.folders
    }

    pub(super) fn note_step(&mut self) {
        self.steps_taken = self.steps_taken.map(|taken| taken + 1);
    }

    /// Takes back whatever part of the change is on the disk. A file that someone has edited since
    /// is left alone. It can be interrupted and run again.
    pub(super) fn undo(&self, session: &Session<'_>) -> Result<()> {
        let storage = &*session.writer.ports.storage;
        let mut staging = Staging::new(session)?;
        let steps = &self.record.steps[..self.steps_taken.unwrap_or(self.record.steps.len())];
        let exists = |at: &Location| storage.metadata(at).map(|found| found.is_some());
        if let (None, Some(trashed)) = (self.steps_taken, &self.record.trash)
            && !exists(trashed)?
        {
            // The last step was taken, so the change is complete.
            return Ok(());
        }
        // Contents are put only after all the steps.
        let files = if steps.len() == self.record.steps.len() { &self.record.files[..] } else { &[] };
        for file in files {
            let now = match storage.read(&file.at, Limit::NONE) {
                Err(error) if matches!(error.fault, Fault::NotAFile | Fault::Escapes) => None,
                now => now?,
            };
            if now.is_none_or(|now| Revision::of(now.bytes).to_string() != file.after) {
                continue;
            }
            match file.before.as_ref().map(|before| BASE64.decode(before)) {
                None => storage.remove(&file.at)?,
                Some(Ok(before)) => {
                    let staged = staging.stage(&file.at, &before, Access::Like(&file.at))?;
                    storage.replace(&staged, &file.at)?;
                    staging.used(&staged);
                }
                Some(Err(_)) => {}
            }
        }
        for step in steps.iter().rev() {
            match step {
                // It stays if someone has put something in it.
                Step::CreateFolder { at } => {
                    if storage.metadata(at)?.is_some_and(|found| found.kind == Kind::Folder) {
                        let _: Result<(), StorageError> = storage.remove(at);
                    }
                }
                Step::Rename { from, to } => {
                    if exists(to)? && (differ_in_case_only(from, to) || !exists(from)?) {
                        storage.rename(to, from)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn key(folder: &Location) -> String {
    Revision::of(folder.absolute().as_os_str().as_encoded_bytes()).to_string()[..20].to_owned()
}
