//! The record that lets a change of several files be undone, also after its process was killed.
//!
//! Journals live in the user's state folder and never in a project, where a cloned repository could
//! plant one. A journal's file name holds a key for each folder that its writer had locked,
//! and the number of steps taken: the disk alone cannot tell that, as after two files swapped names.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use super::plan::{Plan, Schedule, Step, is_too_long, parents};
use super::staging::Staging;
use super::{Session, Writer, flush};
use crate::ports::storage::{Access, Fault, Kind, Limit, Storage, StorageError, Visit};
use crate::revision::Revision;
use crate::{Code, Error, Location, RelPath, Result};

/// The folder of journals.
pub(super) struct Journals<'a> {
    storage: &'a dyn Storage,
    folder: Location,
}

/// One change under way.
pub(super) struct Journal {
    file: Location,
    record: Record,
    /// This many steps were taken, and perhaps the next one. New folders are counted before they are made.
    steps_taken: usize,
}

/// What is stored. The `v1` in the file's name stands for this shape.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    folders: Vec<Location>,
    steps: Vec<Step>,
    files: Vec<FileRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    late_moves: Vec<(Location, Location)>,
    trash: Option<Location>,
    /// The plan's switch file, if the change adds or removes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    switch: Option<Switch>,
}

#[derive(Serialize, Deserialize)]
struct Switch {
    at: Location,
    is_added: bool,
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
    pub(super) fn open(&self, folders: &[Location], plan: &Plan, schedule: &Schedule) -> Result<Journal> {
        let files = plan.ordered_puts().into_iter().map(|(at, put)| FileRecord {
            at: at.clone(),
            before: put.before().map(|bytes| BASE64.encode(bytes)),
            after: Revision::of(put.after()).to_string(),
        });
        let record = Record {
            folders: folders.to_vec(),
            steps: schedule.steps.clone(),
            files: files.collect(),
            late_moves: schedule.late_moves.clone(),
            trash: schedule.trash.clone(),
            switch: Switch::of(plan, schedule),
        };
        let keys: Vec<String> = folders.iter().map(key).collect();
        let file = self.folder.join(format!("v1-{}.0.json", keys.join("-")));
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
        flush(self.storage, [self.folder.clone()]);
        Ok(Journal { file, record, steps_taken: 0 })
    }

    /// A journal that involves one of `folders`, and which. One of a folder above them counts too,
    /// because that is the lock under which a folder is made or moved.
    pub(super) fn find(&self, folders: &[Location]) -> Result<Option<(Location, Location)>> {
        let entries = match self.storage.scan(&self.folder, Limit::NONE, &|_, _| Visit::List) {
            // No journal can have been written there, and a change of one file needs none.
            Err(StorageError {
                fault: Fault::NotFound | Fault::NotAFolder | Fault::PermissionDenied,
                ..
            }) => {
                return Ok(None);
            }
            entries => entries?,
        };
        Ok(entries.iter().filter(|entry| entry.path.name().starts_with("v1-")).find_map(|entry| {
            let upwards = |folder: &Location| std::iter::successors(Some(folder.clone()), Location::parent);
            let involved =
                folders.iter().flat_map(upwards).find(|at| entry.path.name().contains(&key(at)))?;
            Some((self.folder.join(&entry.path), involved))
        }))
    }

    /// The journal in `file`, whose writer must be dead.
    pub(super) fn read(&self, file: Location) -> Result<Journal> {
        let bytes = self.storage.read(&file, Limit::NONE)?.map(|contents| contents.bytes).unwrap_or_default();
        // A record that was cut short is of a change that had not begun.
        let record = serde_json::from_slice(&bytes).unwrap_or_default();
        let steps_taken = file.path().name().split('.').nth(1).and_then(|count| count.parse().ok());
        Ok(Journal { file, record, steps_taken: steps_taken.unwrap_or(0) })
    }
}

impl Switch {
    fn of(plan: &Plan, schedule: &Schedule) -> Option<Self> {
        let (at, trashed) = (plan.switch.as_ref()?, schedule.trash.as_ref()?);
        let is_added = plan.puts.get(at).is_some_and(|put| put.before().is_none());
        let is_removed = trashed == at || schedule.late_moves.iter().any(|(from, _)| from == at);
        if is_added || is_removed { Some(Self { at: at.clone(), is_added }) } else { None }
    }
}

impl Journal {
    pub(super) fn file(&self) -> &Location {
        &self.file
    }

    pub(super) fn folders(&self) -> &[Location] {
        &self.record.folders
    }

    /// Records, durably, that `count` steps are on the disk.
    pub(super) fn note_steps(&mut self, storage: &dyn Storage, count: usize) -> Result<()> {
        let keys = self.file.path().name().split('.').next().unwrap_or_default();
        if let Some(folder) = self.file.parent().filter(|_| count != self.steps_taken) {
            let file = folder.join(format!("{keys}.{count}.json"));
            storage.rename(&self.file, &file)?;
            (self.file, self.steps_taken) = (file, count);
            flush(storage, [folder]);
        }
        Ok(())
    }

    /// Declares the change complete, or completely undone.
    pub(super) fn close(&self, storage: &dyn Storage) -> Result<()> {
        storage.remove(&self.file)?;
        flush(storage, self.file.parent());
        Ok(())
    }

    /// Takes back whatever part of the change is on the disk, and closes the journal. A file that
    /// someone has edited since is left alone. It can be interrupted and run again.
    pub(super) fn undo(&mut self, session: &Session<'_>) -> Result<()> {
        let storage = &*session.writer.ports.storage;
        let mut staging = Staging::new(session)?;
        // Contents and the trash come only after all the steps.
        if self.steps_taken >= self.record.steps.len() {
            if let Some(trashed) = &self.record.trash
                && storage.metadata(trashed)?.is_none()
            {
                // That was the last thing to do, so the change is complete.
                return self.close(storage);
            }
            if self.is_in_use(storage)? {
                return self.complete(storage);
            }
            for (from, to) in self.record.late_moves.iter().rev().cloned() {
                take_back(storage, &Step::Rename { from, to })?;
            }
            flush(storage, parents(&self.record.late_moves));
            self.record.files.iter().try_for_each(|file| restore(storage, &mut staging, file))?;
            flush(storage, self.record.files.iter().filter_map(|file| file.at.parent()));
        }
        for index in (0..self.record.steps.len().min(self.steps_taken.saturating_add(1))).rev() {
            self.note_steps(storage, index)?;
            take_back(storage, &self.record.steps[index])?;
            flush(storage, self.record.steps[index].parents());
        }
        self.close(storage)
    }

    /// Whether other programs have switched to the new files, and someone has edited one. After a rollback, no
    /// program would read that edit.
    fn is_in_use(&self, storage: &dyn Storage) -> Result<bool> {
        let Some(Switch { at, is_added }) = &self.record.switch else { return Ok(false) };
        if storage.metadata(at)?.is_some() != *is_added {
            return Ok(false);
        }
        for file in &self.record.files {
            if storage.read(&file.at, Limit::NONE)?.is_some_and(|now| !file.is_as_written(&now.bytes)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sends the rest of the old files to the trash, and closes the journal.
    fn complete(&self, storage: &dyn Storage) -> Result<()> {
        for (from, to) in &self.record.late_moves {
            if storage.metadata(to)?.is_none() && storage.metadata(from)?.is_some() {
                storage.rename(from, to)?;
            }
        }
        self.record.trash.iter().try_for_each(|at| storage.trash(at))?;
        self.close(storage)
    }
}

impl FileRecord {
    fn is_as_written(&self, bytes: &[u8]) -> bool {
        Revision::of(bytes).to_string() == self.after
    }
}

fn restore(storage: &dyn Storage, staging: &mut Staging<'_>, file: &FileRecord) -> Result<()> {
    let now = match storage.read(&file.at, Limit::NONE) {
        Err(error) if matches!(error.fault, Fault::NotAFile | Fault::Escapes | Fault::LinkLoop) => None,
        now => now?,
    };
    if now.is_none_or(|now| !file.is_as_written(&now.bytes)) {
        return Ok(());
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
    Ok(())
}

/// Undoes a step, if it was taken.
fn take_back(storage: &dyn Storage, step: &Step) -> Result<(), StorageError> {
    let kind = |at: &Location| storage.metadata(at).map(|found| found.map(|found| found.kind));
    let outcome = match step {
        // The system refused that step, and would refuse every look at its place too.
        _ if step.places().any(is_too_long) => Ok(()),
        Step::CreateFolder { at } if kind(at)? == Some(Kind::Folder) => storage.remove(at),
        // This never overwrites, so it does nothing if the old name is still in use.
        Step::Rename { from, to } => match kind(to) {
            Ok(Some(_)) => storage.rename(to, from),
            _ if is_link(storage, to) => storage.rename(to, from),
            Ok(None) => Ok(()),
            Err(error) => return Err(error),
        },
        _ => Ok(()),
    };
    match outcome {
        // Someone has put something in the folder, taken the old name or removed the old place.
        // Trying again would not help, and would keep every later call from working.
        Err(StorageError { fault: Fault::AlreadyExists | Fault::NotFound | Fault::NotAFolder, .. }) => Ok(()),
        outcome => outcome,
    }
}

/// A link that was moved may lead nowhere, and then only its folder's listing shows it.
fn is_link(storage: &dyn Storage, at: &Location) -> bool {
    let visit = |path: &RelPath, kind| match kind {
        Kind::Link if path.name() == at.path().name() => Visit::List,
        _ => Visit::Skip,
    };
    at.parent()
        .is_some_and(|folder| storage.scan(&folder, Limit::NONE, &visit).is_ok_and(|it| !it.is_empty()))
}

/// The name by which the state folder knows a locked folder.
pub(super) fn key(folder: &Location) -> String {
    Revision::of(folder.absolute().as_os_str().as_encoded_bytes()).to_string()[..20].to_owned()
}
