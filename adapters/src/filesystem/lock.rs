//! Locks between processes. The operating system lets go of them when their holder dies.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use brukit_ports::Location;
use brukit_ports::storage::{Fault, Lock};

use super::Result;
use super::confined::{self, failed};

const PATIENCE: Duration = Duration::from_secs(30);
/// The interval does not grow, or those who have waited longest would have the worst chances.
const INTERVAL: Duration = Duration::from_millis(2);

pub(super) fn take(folder: &Location) -> Result<Lock> {
    let started = Instant::now();
    loop {
        // Opened for each try, because the holder may move the folder or send it to the trash.
        let handle = handle(folder)?;
        match handle.try_lock() {
            Ok(()) => return Ok(Box::new(Held(handle))),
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
        let _: std::io::Result<()> = self.0.unlock();
    }
}

/// The folder's own handle: unlike a file in it, it is never replaced and leaves no trace.
#[cfg(unix)]
fn handle(folder: &Location) -> Result<File> {
    Ok(confined::open_folder(folder)?.open(".").map_err(failed(folder))?.into_std())
}

/// Windows cannot lock a folder, so a file named for its path stands in. The place comes from the
/// shell's known folders and not from a variable, which an MCP client may strip.
#[cfg(not(unix))]
fn handle(folder: &Location) -> Result<File> {
    use sha2::{Digest, Sha256};
    confined::open_folder(folder)?;
    let name = Sha256::digest(confined::resolve(folder)?.to_string().to_lowercase());
    let open = || {
        let locks = dirs::data_local_dir().ok_or(std::io::ErrorKind::NotFound)?.join("brukit").join("locks");
        std::fs::create_dir_all(&locks)?;
        File::options().write(true).create(true).truncate(false).open(locks.join(format!("{name:x}")))
    };
    open().map_err(failed(folder))
}
