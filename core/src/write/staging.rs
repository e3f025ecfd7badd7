//! Temporary files that hold new contents until they are renamed into place.
//!
//! They sit directly in a locked folder and are numbered from zero. They are made in rising order
//! and used up in falling order, so whatever a killed writer leaves is an unbroken run from zero,
//! and finding it costs one look instead of a listing. Neither app reads a file with such a name.

use super::Session;
use super::plan::outside_the_locks;
use crate::ports::storage::{Access, Fault, Storage, StorageError};
use crate::{Location, Result};

/// The temporary files of one commit. Dropping it removes those that were not used.
pub(super) struct Staging<'a> {
    storage: &'a dyn Storage,
    /// Each locked folder, with the number of temporary files in it.
    folders: Vec<(&'a Location, usize)>,
}

impl<'a> Staging<'a> {
    /// Starts by removing what is in the way.
    pub(super) fn new(session: &'a Session<'_>) -> Result<Self> {
        Self::sweep(session)?;
        let folders = session.folders.iter().map(|folder| (folder, 0)).collect();
        Ok(Self { storage: &*session.writer.ports.storage, folders })
    }

    /// Removes what an earlier writer left in the locked folders.
    pub(super) fn sweep(session: &Session<'_>) -> Result<()> {
        let storage = &*session.writer.ports.storage;
        let is_there = |at: Location| match storage.metadata(&at) {
            // A link has no metadata that we may see, and must go too.
            Err(error) if matches!(error.fault, Fault::Escapes | Fault::LinkLoop) => Ok(true),
            found => found.map(|found| found.is_some()),
        };
        for folder in &session.folders {
            let mut count = 0;
            while is_there(temporary(folder, count))? {
                count += 1;
            }
            remove_run(storage, folder, count)?;
        }
        Ok(())
    }

    /// Writes the next contents of `target` to the disk, and returns where they are.
    pub(super) fn stage(&mut self, target: &Location, bytes: &[u8], access: Access<'_>) -> Result<Location> {
        let storage = self.storage;
        self.stage_with(target, |staged| storage.create_file(staged, bytes, access))
    }

    /// The same for several targets, whose files are flushed together.
    pub(super) fn stage_all(&mut self, all: &[(&Location, &[u8], Access<'_>)]) -> Result<Vec<Location>> {
        if let [(target, bytes, access)] = all {
            return Ok(vec![self.stage(target, bytes, *access)?]);
        }
        let (storage, mut staged) = (self.storage, Vec::new());
        for (target, bytes, access) in all {
            staged.push(self.stage_with(target, |staged| storage.create_unflushed(staged, bytes, *access))?);
        }
        storage.flush_files(&staged).map_err(|error| {
            match staged.iter().position(|file| file.absolute() == error.path) {
                Some(index) => error.fault.at(all[index].0),
                None => error,
            }
        })?;
        Ok(staged)
    }

    fn stage_with(
        &mut self,
        target: &Location,
        create: impl Fn(&Location) -> Result<(), StorageError>,
    ) -> Result<Location> {
        let holders = self.folders.iter_mut().filter_map(|entry| Some((target.below(entry.0)?, entry)));
        let Some((_, (folder, count))) = holders.min_by_key(|(rest, _)| rest.as_str().len()) else {
            return Err(outside_the_locks(target));
        };
        let staged = temporary(folder, *count);
        *count += 1;
        let create = || create(&staged);
        let created = match create() {
            // A sweep misses a dangling link, and the rest of a run that someone has broken.
            Err(error) if error.fault == Fault::AlreadyExists => {
                self.storage.remove(&staged).and_then(|()| create())
            }
            created => created,
        };
        // The user knows the file that they asked for, and has never heard of the temporary one.
        created.map_err(|error| error.fault.at(target))?;
        Ok(staged)
    }

    /// Notes that the newest temporary file of its folder was renamed into place.
    pub(super) fn used(&mut self, staged: &Location) {
        let parent = staged.parent();
        for (_, count) in self.folders.iter_mut().filter(|(folder, _)| Some(*folder) == parent.as_ref()) {
            *count -= 1;
        }
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        for (folder, count) in &self.folders {
            // What stays is harmless, and the next writer tries again.
            let _: Result<(), StorageError> = remove_run(self.storage, folder, *count);
        }
    }
}

/// It stops at a failure, so that what is left is still a run from zero.
fn remove_run(storage: &dyn Storage, folder: &Location, count: usize) -> Result<(), StorageError> {
    (0..count).rev().try_for_each(|number| match storage.remove(&temporary(folder, number)) {
        Err(error) if error.fault == Fault::NotFound => Ok(()),
        outcome => outcome,
    })
}

fn temporary(folder: &Location, number: usize) -> Location {
    folder.join(format!(".brukit-{number}.tmp"))
}
