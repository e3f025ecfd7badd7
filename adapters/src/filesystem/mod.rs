//! The disk, through cap-std, so that no path resolves outside its root.

mod change;
pub(crate) mod confined;
mod flush;
mod folder;
mod lock;
mod read;
mod sharing;
mod stamp;
pub(crate) mod trash;

use std::path::{Path, PathBuf};

use brukit_ports::storage::{
    Access, Contents, Entry, Kind, Limit, Lock, Metadata, Storage, StorageError, Stream, TakeContents, Visit,
};
use brukit_ports::{Location, RelPath};

type Result<T> = std::result::Result<T, StorageError>;

pub(crate) struct Filesystem;

impl Storage for Filesystem {
    fn canonicalize(&self, path: &Path) -> Result<PathBuf> {
        confined::canonicalize(path)
            .map_err(|error| StorageError { path: path.to_owned(), fault: confined::fault(&error) })
    }

    fn metadata(&self, at: &Location) -> Result<Option<Metadata>> {
        read::metadata(at)
    }

    #[cfg(unix)]
    fn is_private(&self, at: &Location) -> bool {
        let metadata = confined::within(at, |root, path| root.metadata(path));
        metadata.is_ok_and(|metadata| cap_std::fs::MetadataExt::mode(&metadata) & 0o077 == 0)
    }

    fn read(&self, at: &Location, limit: Limit) -> Result<Option<Contents>> {
        read::whole(at, limit)
    }

    fn read_many(&self, folder: &Location, paths: &[&RelPath], limit: Limit, take: &TakeContents<'_>) {
        read::many(folder, paths, limit, take);
    }

    fn open(&self, at: &Location) -> Result<Option<Box<dyn Stream>>> {
        read::stream(at)
    }

    fn scan(
        &self,
        folder: &Location,
        limit: Limit,
        visit: &dyn Fn(&RelPath, Kind) -> Visit,
    ) -> Result<Vec<Entry>> {
        read::scan(folder, limit, visit, &|_, _| {})
    }

    fn scan_noting_odd_names(
        &self,
        folder: &Location,
        limit: Limit,
        visit: &dyn Fn(&RelPath, Kind) -> Visit,
        left_out: &dyn Fn(&RelPath, Kind),
    ) -> Result<Vec<Entry>> {
        read::scan(folder, limit, visit, left_out)
    }

    fn lock(&self, folder: &Location) -> Result<Lock> {
        lock::take(folder)
    }

    fn create_file(&self, at: &Location, bytes: &[u8], access: Access<'_>) -> Result<()> {
        change::create_file(at, bytes, access, flush::file)
    }

    fn create_unflushed(&self, at: &Location, bytes: &[u8], access: Access<'_>) -> Result<()> {
        change::create_file(at, bytes, access, |_| Ok(()))
    }

    fn flush_files(&self, files: &[Location]) -> Result<()> {
        flush::files(files)
    }

    fn create_folder(&self, at: &Location, access: Access<'_>) -> Result<()> {
        change::create_folder(at, access)
    }

    fn replace(&self, staged: &Location, target: &Location) -> Result<()> {
        change::replace(staged, target)
    }

    fn rename(&self, from: &Location, to: &Location) -> Result<()> {
        change::rename(from, to)
    }

    fn sync_folder(&self, at: &Location) -> Result<()> {
        flush::folder(at)
    }

    fn remove(&self, at: &Location) -> Result<()> {
        change::remove(at)
    }

    fn trash(&self, at: &Location) -> Result<()> {
        trash::put(at)
    }
}
