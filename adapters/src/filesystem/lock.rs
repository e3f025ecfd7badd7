//! Locks between processes. The operating system lets go of them when their holder dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use brukit_ports::Location;
use brukit_ports::storage::{Fault, Lock};
use sha2::{Digest, Sha256};

use super::Result;
use super::confined::{self, failed};

const PATIENCE: Duration = Duration::from_secs(30);
/// The interval does not grow, or those who have waited longest would have the worst chances.
const INTERVAL: Duration = Duration::from_millis(2);

pub(super) fn take(folder: &Location) -> Result<Lock> {
    // On Windows this comes from the shell's known folders and not from a variable, which a client may strip.
    let stand_ins = || Some(dirs::data_local_dir()?.join("brukit").join("locks"));
    let started = Instant::now();
    loop {
        // Opened for each try, because the holder may move the folder or send it to the trash.
        match attempt(folder, lock_folder, stand_ins)? {
            Ok(handle) => return Ok(Box::new(Held(handle))),
            Err(TryLockError::WouldBlock) if started.elapsed() < PATIENCE => std::thread::sleep(INTERVAL),
            Err(TryLockError::WouldBlock) => return Err(Fault::Locked.at(folder)),
            Err(TryLockError::Error(error)) => return Err(failed(folder)(error)),
        }
    }
}

struct Held(File);

impl Drop for Held {
    /// Closing alone is not enough while a child that is just being started shares the handle.
    fn drop(&mut self) {
        let _: io::Result<()> = self.0.unlock();
    }
}

type Attempt = std::result::Result<File, TryLockError>;

/// Locks the folder's own handle: unlike a file in it, that is never replaced and leaves no trace. Windows
/// and most shares cannot lock a folder, so there a file named for its path stands in.
fn attempt(
    folder: &Location,
    lock_folder: fn(cap_std::fs::Dir) -> Attempt,
    stand_ins: impl Fn() -> Option<PathBuf>,
) -> Result<Attempt> {
    match lock_folder(confined::open_folder(folder)?.handle) {
        Err(TryLockError::Error(error)) if cannot_lock_folders(&error) => {
            let place = stand_ins().ok_or(error).map_err(failed(folder))?;
            let name = Sha256::digest(confined::resolve(folder)?.to_string().to_lowercase());
            Ok(lock_file(&place, &format!("{name:x}")))
        }
        outcome => Ok(outcome),
    }
}

fn lock_folder(folder: cap_std::fs::Dir) -> Attempt {
    if cfg!(windows) {
        return Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
    }
    let handle = folder.open(".").map_err(TryLockError::Error)?.into_std();
    handle.try_lock().map(|()| handle)
}

fn lock_file(place: &Path, name: &str) -> Attempt {
    std::fs::create_dir_all(place).map_err(TryLockError::Error)?;
    let file = File::options().write(true).create(true).truncate(false).open(place.join(name));
    let file = file.map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

fn cannot_lock_folders(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        // NFS locks only what is open for writing.
        if matches!(Errno::from_io_error(error), Some(Errno::BADF | Errno::NOLCK)) {
            return true;
        }
    }
    confined::is_unsupported(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_locked_still_has_one_holder() {
        let (share, own) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let refuse = |_| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        let take = || attempt(&Location::trusted(share.path()), refuse, || Some(own.path().into())).unwrap();
        let held = Held(take().unwrap());
        assert!(matches!(take(), Err(TryLockError::WouldBlock)));
        drop(held);
        assert!(take().is_ok());
        assert_eq!(std::fs::read_dir(share.path()).unwrap().count(), 0);
    }
}
