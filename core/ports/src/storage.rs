//! Files, folders, locks and the trash.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use crate::{Location, RelPath};

/// The disk. No method follows a link out of a location's root, and none blocks on a pipe or a
/// device.
///
/// The methods from [`Storage::lock`] on change things. The user's files are changed only by the
/// write routine, which knows the order that makes them safe.
pub trait Storage: Send + Sync {
    /// The absolute `path` with every link resolved. Parts at its end that do not exist are kept.
    fn canonicalize(&self, path: &Path) -> Result<PathBuf, StorageError>;

    /// What is at a location, if anything, after following links.
    fn metadata(&self, at: &Location) -> Result<Option<Metadata>, StorageError>;

    /// Whether a file is for its owner alone, as [`Access::Private`] makes one.
    fn is_private(&self, _at: &Location) -> bool {
        false
    }

    /// A whole regular file, or `None` if there is none.
    fn read(&self, at: &Location, limit: Limit) -> Result<Option<Contents>, StorageError>;

    /// Reads many files below `folder`, possibly on several threads, and hands each to `take`
    /// with its index, in no fixed order.
    fn read_many(&self, folder: &Location, paths: &[&RelPath], limit: Limit, take: &TakeContents<'_>);

    /// A regular file to read in pieces, or `None` if there is none.
    fn open(&self, at: &Location) -> Result<Option<Box<dyn Stream>>, StorageError>;

    /// What is below `folder`, in no fixed order, as far as `visit` wants it. Links are listed and
    /// never entered. Names that are not Unicode are left out. `limit` counts entries.
    fn scan(
        &self,
        folder: &Location,
        limit: Limit,
        visit: &dyn Fn(&RelPath, Kind) -> Visit,
    ) -> Result<Vec<Entry>, StorageError>;

    /// The same as [`Storage::scan`], and each name that is not Unicode goes to `left_out`, with
    /// U+FFFD for its odd bytes.
    fn scan_noting_odd_names(
        &self,
        folder: &Location,
        limit: Limit,
        visit: &dyn Fn(&RelPath, Kind) -> Visit,
        _left_out: &dyn Fn(&RelPath, Kind),
    ) -> Result<Vec<Entry>, StorageError> {
        self.scan(folder, limit, visit)
    }

    /// Keeps every other process and thread from locking `folder` until the lock is dropped. It
    /// waits a bounded time for its turn, and leaves nothing in the folder.
    fn lock(&self, folder: &Location) -> Result<Lock, StorageError>;

    /// Writes a file that must not exist yet, and flushes it to the disk.
    fn create_file(&self, at: &Location, bytes: &[u8], access: Access<'_>) -> Result<(), StorageError>;

    /// The same as [`Storage::create_file`], but the flush may wait for [`Storage::flush_files`].
    fn create_unflushed(&self, at: &Location, bytes: &[u8], access: Access<'_>) -> Result<(), StorageError> {
        self.create_file(at, bytes, access)
    }

    /// Flushes the files that [`Storage::create_unflushed`] made. Together they take less time.
    fn flush_files(&self, _files: &[Location]) -> Result<(), StorageError> {
        Ok(())
    }

    /// Creates a folder and those above it, where they are missing.
    fn create_folder(&self, at: &Location, access: Access<'_>) -> Result<(), StorageError>;

    /// Atomically puts `staged` in the place of the file `target`. If `target` is a link, the file
    /// that it leads to is replaced and the link stays.
    fn replace(&self, staged: &Location, target: &Location) -> Result<(), StorageError>;

    /// Atomically moves a file or folder to a place where nothing is. A change of case alone works
    /// on every filesystem.
    fn rename(&self, from: &Location, to: &Location) -> Result<(), StorageError>;

    /// Flushes a folder's list of names to the disk.
    fn sync_folder(&self, at: &Location) -> Result<(), StorageError>;

    /// Removes a file, or a folder that is empty, for good.
    fn remove(&self, at: &Location) -> Result<(), StorageError>;

    /// Moves a file or folder to the operating system's trash. There is no fallback.
    fn trash(&self, at: &Location) -> Result<(), StorageError>;
}

/// The receiver of [`Storage::read_many`].
pub type TakeContents<'a> = dyn Fn(usize, Result<Option<Contents>, StorageError>) + Sync + 'a;

/// An open file.
pub trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// A held lock; dropping it lets go.
pub type Lock = Box<dyn Send + Sync>;

/// A bound, and the name by which the user can raise it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The most bytes or entries allowed.
    pub most: u64,
    /// The setting that holds the bound.
    pub setting: &'static str,
}

impl Limit {
    /// For what is bounded in some other way.
    pub const NONE: Self = Self { most: u64::MAX, setting: "the limit" };
}

/// A file's bytes, and its stamp from just before they were read.
#[derive(Clone, Debug)]
pub struct Contents {
    /// All of the file.
    pub bytes: Vec<u8>,
    /// See [`Stamp`].
    pub stamp: Stamp,
}

/// Facts about a file or folder.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// What it is.
    pub kind: Kind,
    /// Its size in bytes.
    pub len: u64,
    /// See [`Stamp`].
    pub stamp: Stamp,
}

/// The sorts of things that a folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A directory.
    Folder,
    /// A symbolic link. Only a scan reports these; other methods follow them.
    Link,
    /// A pipe, socket or device.
    Special,
}

/// Metadata that changes whenever a file does, for checking a cache without reading.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp(Option<[u64; 4]>);

impl Stamp {
    /// The stamp of a file that could change again unnoticed, because its last change is within
    /// the granularity of the filesystem's clock. It vouches for nothing.
    pub const UNSETTLED: Self = Self(None);

    /// A stamp made of such facts as size, times and inode.
    pub fn settled(facts: [u64; 4]) -> Self {
        Self(Some(facts))
    }

    /// Whether what was read under this stamp is still there, given the file's `current` one.
    #[doc(hidden)]
    pub fn vouches_for(self, current: Self) -> bool {
        self.0.is_some() && self.0 == current.0
    }
}

/// One thing that a scan found.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The way down from the scanned folder.
    pub path: RelPath,
    /// Its facts. Only a regular file has a settled stamp.
    pub metadata: Metadata,
    /// For a folder that could not be entered, the reason.
    pub fault: Option<Fault>,
}

/// What a scan does with an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Leaves it out.
    Skip,
    /// Lists it.
    List,
    /// Lists it and, if it is a folder, what is in it.
    Enter,
}

/// Who may use a new file or folder.
#[derive(Clone, Copy, Debug)]
pub enum Access<'a> {
    /// Whoever the user's defaults allow.
    Default,
    /// The user alone.
    Private,
    /// Whoever may use this file, which the new one will replace. Fails if that is read-only.
    Like(&'a Location),
}

/// A storage operation that failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} {fault}", path.display())]
pub struct StorageError {
    /// Where.
    pub path: PathBuf,
    /// Why.
    pub fault: Fault,
}

/// The cause of a [`StorageError`], worded to follow the path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message says what it means")]
pub enum Fault {
    #[error("does not exist")]
    NotFound,
    #[error("already exists")]
    AlreadyExists,
    #[error("leads through a link to a place outside the allowed folder")]
    Escapes,
    #[error("is a loop of links")]
    LinkLoop,
    #[error("is not a regular file")]
    NotAFile,
    #[error("is not a folder, or lies below something that is not")]
    NotAFolder,
    #[error("is past the limit of {} that {} sets", limit.most, limit.setting)]
    TooLarge { limit: Limit },
    #[error("cannot be accessed: permission denied")]
    PermissionDenied,
    #[error("is read-only")]
    ReadOnly,
    #[error("cannot be written: the disk is full")]
    Full,
    #[error("is on another filesystem")]
    CrossDevice,
    #[error("stayed locked by another writer")]
    Locked,
    #[error("could not be moved to the trash: {reason}")]
    Trash { reason: String },
    #[error("cannot be accessed: {reason}")]
    Other { reason: String },
}

impl Fault {
    /// Another program keeps it from being moved or removed, as happens on Windows.
    #[doc(hidden)]
    pub fn in_use() -> Self {
        Self::Other { reason: "another program has it or something in it open, or it is protected".into() }
    }

    /// This fault at `location`.
    pub fn at(self, location: &Location) -> StorageError {
        StorageError { path: location.absolute(), fault: self }
    }
}
