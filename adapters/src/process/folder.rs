//! Private folders, which hold secrets for as long as a program runs.
//!
//! Each has a file that its server keeps locked. The system lets go of that lock however the server
//! ends, so a folder whose lock can be taken is a leftover.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use brukit_ports::process::PrivateFolder;
use brukit_ports::storage::{Fault, StorageError};
use brukit_ports::{Location, RelPath};

use super::lock;
use crate::filesystem::confined::real_path;

const PREFIX: &str = "brukit-run-";
const LOCK: &str = "lock";

/// A folder that is younger than this and has no lock may be one that a server is just making.
const SETTLED: Duration = Duration::from_secs(60);

pub(super) struct Folder(pub(super) Arc<Held>);

pub(super) struct Held {
    location: Location,
    /// `None` once the folder is removed.
    lock: Mutex<Option<File>>,
}

impl Held {
    pub(super) fn create(parent: &Path) -> Result<Self, StorageError> {
        let create = || {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = builder.prefix(PREFIX).rand_bytes(12).tempdir_in(real_path(parent)?)?;
            // It gets its name only once it is locked, or a sweep could take it first.
            let unnamed = folder.path().join("lock.new");
            let file = create_private(&unnamed)?;
            file.lock()?;
            fs::rename(unnamed, folder.path().join(LOCK))?;
            Ok(Self { location: Location::trusted(folder.keep()), lock: Mutex::new(Some(file)) })
        };
        create().map_err(|error| failure(parent.into(), &error))
    }

    pub(super) fn remove(&self) {
        let mut held = lock(&self.lock);
        if held.take().is_some() {
            remove_tree(self.location.root());
        }
    }

    /// Runs `make` for a new entry, unless the folder is gone: that would bring it back.
    fn add<T>(&self, path: &RelPath, make: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, StorageError> {
        let target = self.location.join(path).absolute();
        let held = lock(&self.lock);
        let made = match (&*held, target.parent()) {
            (Some(_), Some(parent)) => fs::create_dir_all(parent).and_then(|()| make(&target)),
            _ => Err(io::ErrorKind::NotFound.into()),
        };
        made.map_err(|error| failure(target, &error))
    }
}

impl PrivateFolder for Folder {
    fn location(&self) -> &Location {
        &self.0.location
    }

    fn write(&self, path: &RelPath, contents: &mut dyn Read) -> Result<(), StorageError> {
        let mut file = self.0.add(path, create_private)?;
        let copied = io::copy(contents, &mut file);
        copied.map(drop).map_err(|error| failure(self.0.location.join(path).absolute(), &error))
    }

    fn link(&self, path: &RelPath, target: &Path) -> Result<(), StorageError> {
        self.0.add(path, |link| link_folder(target, link))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.0.remove();
    }
}

#[cfg(unix)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    link_on_windows(|| std::os::windows::fs::symlink_dir(target, link), || junction::create(target, link))
}

/// A symlink needs Developer Mode. A junction does not, but cannot lead to a share.
#[cfg(any(windows, test))]
fn link_on_windows(
    symlink: impl FnOnce() -> io::Result<()>,
    junction: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    const PRIVILEGE_NOT_HELD: i32 = 1314;
    match symlink() {
        Err(error) if error.raw_os_error() == Some(PRIVILEGE_NOT_HELD) => junction(),
        outcome => outcome,
    }
}

/// Removes the user's own private folders in `parent` that no living server holds.
pub(super) fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if !entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
            continue;
        }
        let Some(metadata) = entry.metadata().ok().filter(|found| found.is_dir() && is_own(found)) else {
            continue;
        };
        let abandoned = match File::open(entry.path().join(LOCK)) {
            Ok(file) => file.try_lock().is_ok(),
            Err(_) => metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SETTLED)),
        };
        if abandoned {
            remove_tree(&entry.path());
        }
    }
}

#[cfg(unix)]
fn is_own(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::uid(metadata) == rustix::process::geteuid().as_raw()
}

/// Windows gives each user a temporary folder of their own.
#[cfg(not(unix))]
fn is_own(_: &fs::Metadata) -> bool {
    true
}

/// A program that was just killed may still be writing, or on Windows holding a file.
fn remove_tree(folder: &Path) {
    for attempt in 1..=5 {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                std::thread::sleep(Duration::from_millis(20 * attempt));
            }
            _ => return,
        }
    }
    tracing::warn!("{} could not be removed; a later server will try again", folder.display());
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn failure(path: PathBuf, error: &io::Error) -> StorageError {
    let fault = match error.kind() {
        io::ErrorKind::AlreadyExists => Fault::AlreadyExists,
        io::ErrorKind::PermissionDenied => Fault::PermissionDenied,
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Fault::Full,
        _ => Fault::Other { reason: error.to_string() },
    };
    StorageError { path, fault }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_developer_mode_a_link_is_a_junction() {
        let refused = |code| move || Err(io::Error::from_raw_os_error(code));
        assert!(link_on_windows(refused(1314), || Ok(())).is_ok());
        assert!(link_on_windows(|| Ok(()), refused(1)).is_ok());
        assert_eq!(link_on_windows(refused(183), || Ok(())).unwrap_err().raw_os_error(), Some(183));
    }
}
