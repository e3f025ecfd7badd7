//! Other programs, and the private folders that they work in.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::Duration;

use async_trait::async_trait;

use super::storage::StorageError;
use crate::{Location, RelPath};

/// Starts programs, never through a shell.
#[async_trait]
pub trait Processes: Send + Sync {
    /// The executable that `program` names: a path, or a name to look up in `search_path`.
    fn locate(&self, program: &std::ffi::OsStr, search_path: Option<&std::ffi::OsStr>) -> Option<PathBuf>;

    /// Starts a program as the leader of a new process group.
    async fn spawn(&self, command: Command) -> Result<Box<dyn Child>, ProcessError>;

    /// Makes a folder below `parent` that only the user can enter. The first call also removes
    /// those that a killed server of the same user left there.
    fn private_folder(&self, parent: &Path) -> Result<Box<dyn PrivateFolder>, StorageError>;

    /// Drives `task` to its end on a thread of its own, which it may block.
    fn detach(&self, task: Task) -> Result<(), ProcessError>;

    /// Kills every program, removes every private folder, and refuses new ones of either.
    fn shutdown(&self);
}

/// Work that outlives the call that started it.
pub type Task = Pin<Box<dyn Future<Output = ()> + Send>>;

/// A folder for one program's files. Dropping it removes it with all that it holds.
pub trait PrivateFolder: Send + Sync {
    /// Where it is, with every link resolved. Its files are read through storage.
    fn location(&self) -> &Location;

    /// Writes a new file for the user alone, and the folders above it. Nothing is flushed to the disk.
    fn write(&self, path: &RelPath, contents: &mut dyn Read) -> Result<(), StorageError>;

    /// Makes a link to the folder `target`, which is left alone when this folder is removed.
    fn link(&self, path: &RelPath, target: &Path) -> Result<(), StorageError>;
}

/// What to start.
#[derive(Clone, Default)]
pub struct Command {
    /// The executable.
    pub program: PathBuf,
    /// Its arguments, passed as they are.
    pub arguments: Vec<OsString>,
    /// Its working folder, if not this process's.
    pub folder: Option<PathBuf>,
    /// Its whole environment: nothing else is inherited.
    pub environment: Vec<(OsString, OsString)>,
    /// Whether [`Child::send`] will be used. Otherwise its input is empty.
    pub takes_input: bool,
}

/// A running program. Dropping it kills its whole process group.
#[async_trait]
pub trait Child: Send {
    /// Writes to its standard input.
    async fn send(&mut self, bytes: &[u8]) -> Result<(), ProcessError>;

    /// The next thing that it does, or `None` if it does nothing `within` that time.
    async fn next(&mut self, within: Duration) -> Option<Event>;

    /// Kills its whole process group and waits until it is gone.
    async fn stop(&mut self);
}

/// Something that a running program did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It wrote these bytes, a bounded amount, to its standard output.
    Output(Vec<u8>),
    /// It wrote these bytes to its standard error.
    Diagnostics(Vec<u8>),
    /// It ended, and all its output has been reported.
    Exited {
        /// Its exit code, unless a signal ended it.
        code: Option<i32>,
    },
}

/// A program that could not be started or spoken to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} could not be run: {reason}", program.display())]
pub struct ProcessError {
    /// The executable.
    pub program: PathBuf,
    /// What the operating system said.
    pub reason: String,
}
