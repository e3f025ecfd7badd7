//! Temporary files that hold new contents until they are renamed into place.
//!
//! They sit directly in a locked folder and are numbered from zero. They are made in rising order
//! and used up in falling order, so whatever a killed writer leaves is an unbroken run from zero,
//! and finding it costs one look instead of a listing. Neither app reads a file with such a name.

use super::Session;
use crate::ports::storage::{Access, Storage, StorageError};
use crate::{Code, Error, Location, Result};

/// The temporary files of one commit. Dropping it removes those that were not used.
pub(super) struct Staging<'a> {
    storage: &'a dyn Storage,
    /// Each locked folder, with the number of temporary files in it.
    folders: Vec<(&'a Location, usize)>,
}

impl<'a> Staging<'a> {
    /// Starts by removing what an earlier writer left.
    pub(super) fn new(session: &'a Session<'_>) -> Result<Self> {
        let storage = &*session.writer.ports.storage;
        let mut staging =
            Self { storage, folders: session.folders.iter().map(|folder| (folder, 0)).collect() };
        for (folder, count) in &mut staging.folders {
            // A link in the way has no metadata that we may see, and must go too.
            while storage.metadata(&temporary(folder, *count)).map_or(*count == 0, |found| found.is_some()) {
                *count += 1;
            }
        }
        staging.clear();
        Ok(staging)
    }

    /// Writes the next contents of `target` to the disk, and returns where they are.
    pub(super) fn stage(&mut self, target: &Location, bytes: &[u8], access: Access<'_>) -> Result<Location> {
        let holders = self.folders.iter_mut().filter_map(|entry| Some((target.below(entry.0)?, entry)));
        let Some((_, (folder, count))) = holders.min_by_key(|(rest, _)| rest.as_str().len()) else {
            let message = format!("{target} lies outside the locked folders.");
            return Err(Error::new(Code::Internal, message, "Please report this as a bug."));
        };
        let staged = temporary(folder, *count);
        *count += 1;
        // The user knows the file that they asked for, and has never heard of the temporary one.
        self.storage.create_file(&staged, bytes, access).map_err(|error| error.fault.at(target))?;
        Ok(staged)
    }

    /// Notes that the newest temporary file of its folder was renamed into place.
    pub(super) fn used(&mut self, staged: &Location) {
        let parent = staged.parent();
        for (_, count) in self.folders.iter_mut().filter(|(folder, _)| Some(*folder) == parent.as_ref()) {
            *count -= 1;
        }
    }

    fn clear(&mut self) {
        for (folder, count) in &mut self.folders {
            for number in (0..std::mem::take(count)).rev() {
                // One that stays is harmless, and the next writer tries again.
                let _: Result<(), StorageError> = self.storage.remove(&temporary(folder, number));
            }
        }
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

fn temporary(folder: &Location, number: usize) -> Location {
    folder.join(format!(".brukit-{number}.tmp"))
}
