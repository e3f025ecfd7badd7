//! Other programs, started through tokio, each in a process group of its own.

mod child;
mod folder;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};

use async_trait::async_trait;
use brukit_ports::process::{Child, Command, PrivateFolder, ProcessError, Processes, Task};
use brukit_ports::storage::{Fault, StorageError};

const CLOSING: &str = "the server is shutting down";

/// The process port. It must be used inside a tokio runtime that has its I/O and time drivers.
pub struct TokioProcesses {
    owned: Mutex<Owned>,
    sweep: Once,
}

/// What a shutdown must end, although other threads are still using it.
#[derive(Default)]
struct Owned {
    closed: bool,
    groups: Vec<Weak<child::Group>>,
    folders: Vec<Weak<folder::Held>>,
}

impl Default for TokioProcesses {
    fn default() -> Self {
        Self { owned: Mutex::default(), sweep: Once::new() }
    }
}

#[async_trait]
impl Processes for TokioProcesses {
    fn locate(&self, program: &OsStr, search_path: Option<&OsStr>) -> Option<PathBuf> {
        which::which_in(program, search_path, std::env::current_dir().unwrap_or_default()).ok()
    }

    async fn spawn(&self, command: Command) -> Result<Box<dyn Child>, ProcessError> {
        let failure = |reason: String| ProcessError { program: command.program.clone(), reason };
        let mut owned = lock(&self.owned);
        if owned.closed {
            return Err(failure(CLOSING.into()));
        }
        let child = child::Running::start(&command).map_err(|error| failure(error.to_string()))?;
        remember(&mut owned.groups, child.group());
        Ok(Box::new(child))
    }

    fn private_folder(&self, parent: &Path) -> Result<Box<dyn PrivateFolder>, StorageError> {
        self.sweep.call_once(|| folder::sweep(parent));
        let mut owned = lock(&self.owned);
        if owned.closed {
            return Err(StorageError { path: parent.into(), fault: Fault::Other { reason: CLOSING.into() } });
        }
        let held = Arc::new(folder::Held::create(parent)?);
        remember(&mut owned.folders, &held);
        Ok(Box::new(folder::Folder(held)))
    }

    fn detach(&self, task: Task) -> Result<(), ProcessError> {
        let failure = |reason: String| ProcessError { program: "A background thread".into(), reason };
        let runtime = tokio::runtime::Handle::try_current().map_err(|error| failure(error.to_string()))?;
        // The runtime would wait for one of its own blocking threads when it shuts down.
        let thread = std::thread::Builder::new().spawn(move || runtime.block_on(task));
        thread.map(drop).map_err(|error| failure(error.to_string()))
    }

    fn shutdown(&self) {
        let mut owned = lock(&self.owned);
        owned.closed = true;
        // Programs go first, so that none writes into a folder while it is being removed.
        owned.groups.drain(..).filter_map(|group| group.upgrade()).for_each(|group| group.end());
        owned.folders.drain(..).filter_map(|folder| folder.upgrade()).for_each(|folder| folder.remove());
    }
}

fn remember<T>(list: &mut Vec<Weak<T>>, item: &Arc<T>) {
    list.retain(|known| known.strong_count() > 0);
    list.push(Arc::downgrade(item));
}

/// Cleaning up must still work after a panic elsewhere.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, unix))]
mod tests;
