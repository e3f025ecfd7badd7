//! From a location to a handle, without leaving the location's root.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use brukit_ports::storage::{Fault, StorageError};
use brukit_ports::{Location, RelPath, windows};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, Metadata, OpenOptions};

use super::Result;
use super::folder::Folder;

/// Runs `operation` on a location's root and the path below it.
pub(super) fn within<T>(at: &Location, operation: impl Fn(&Dir, &Path) -> io::Result<T>) -> Result<T> {
    let root = open_root(at)?;
    match operation(&root, native(at.path())) {
        // cap-std takes every absolute link for a way out, but many lead right back in.
        Err(error) if fault(&error) == Fault::Escapes => operation(&root, native(resolve(at)?.path())),
        outcome => outcome,
    }
    .map_err(failed(at))
}

fn open_root(at: &Location) -> Result<Dir> {
    Dir::open_ambient_dir(at.root(), ambient_authority()).map_err(failed(at))
}

/// The same place with no link in its path.
pub(super) fn resolve(at: &Location) -> Result<Location> {
    let root = canonicalize(at.root()).map_err(failed(at))?;
    let real = canonicalize(&at.absolute()).map_err(failed(at))?;
    let path = RelPath::between(&root, &real).ok_or_else(|| Fault::Escapes.at(at))?;
    Ok(Location::trusted(root).join(path))
}

pub(super) fn open_folder(at: &Location) -> Result<Folder> {
    let handle =
        if at.path().is_root() { open_root(at)? } else { within(at, |root, path| root.open_dir(path))? };
    Ok(Folder::new(handle, || at.absolute()))
}

/// The folder that holds `at` and the name in it, for operations on a link and not on its target.
pub(super) fn open_parent(at: &Location) -> Result<(Folder, OsString)> {
    match (at.parent(), at.root().parent(), at.root().file_name()) {
        (Some(parent), ..) => Ok((open_folder(&parent)?, at.path().name().into())),
        (None, Some(above), Some(name)) => {
            let handle = Dir::open_ambient_dir(above, ambient_authority()).map_err(failed(at))?;
            Ok((Folder::new(handle, || above.to_owned()), name.into()))
        }
        (None, ..) => Err(Fault::Escapes.at(at)),
    }
}

/// Opens a regular file.
pub(crate) fn open_file(at: &Location, options: &mut OpenOptions) -> Result<(File, Metadata)> {
    let options = without_blocking(options);
    regular(within(at, |root, path| root.open_with(path, options))?, at)
}

/// Opening a pipe would wait for a writer for ever.
pub(super) fn without_blocking(options: &mut OpenOptions) -> &OpenOptions {
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    options
}

pub(super) fn regular(file: File, at: &Location) -> Result<(File, Metadata)> {
    let metadata = file.metadata().map_err(failed(at))?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(Fault::NotAFile.at(at)) }
}

pub(super) fn native(path: &RelPath) -> &Path {
    Path::new(if path.is_root() { "." } else { path.as_str() })
}

/// An existing `path` with every link resolved, in the one spelling that all paths are compared in.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = std::fs::canonicalize(path)?;
    Ok(real.to_str().and_then(windows::ordinary).map_or(real, PathBuf::from))
}

/// Resolves the part of `path` that exists, and keeps the rest.
pub(super) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    const MOST_DANGLING_LINKS: usize = 40;
    let mut existing = path.to_owned();
    let mut missing = Vec::new();
    let mut links = 0;
    loop {
        let error = match real_path(&existing) {
            Ok(real) => return Ok(missing.iter().rev().fold(real, |path, name| path.join(name))),
            Err(error) => error,
        };
        let is_missing = matches!(fault(&error), Fault::NotFound | Fault::NotAFolder);
        let name = match existing.components().next_back() {
            Some(Component::Normal(name)) if is_missing && links < MOST_DANGLING_LINKS => name.to_owned(),
            _ => return Err(error),
        };
        // A dangling link says where a write would land, so it counts as that place.
        let target = std::fs::read_link(&existing);
        existing.pop();
        match target {
            Ok(target) => {
                existing.push(target);
                links += 1;
            }
            Err(_) => missing.push(name),
        }
    }
}

pub(crate) fn failed(at: &Location) -> impl Fn(io::Error) -> StorageError {
    move |error| fault(&error).at(at)
}

pub(super) fn fault(error: &io::Error) -> Fault {
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::LOOP) {
        return Fault::LinkLoop;
    }
    match error.kind() {
        ErrorKind::NotFound => Fault::NotFound,
        // Nothing there can have a name with `?` or `*`.
        ErrorKind::InvalidFilename if cfg!(windows) => Fault::NotFound,
        ErrorKind::AlreadyExists | ErrorKind::DirectoryNotEmpty => Fault::AlreadyExists,
        // cap-std's own refusal is the one that did not come from the operating system.
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Fault::Escapes,
        ErrorKind::PermissionDenied => Fault::PermissionDenied,
        ErrorKind::ReadOnlyFilesystem => Fault::ReadOnly,
        ErrorKind::IsADirectory => Fault::NotAFile,
        ErrorKind::NotADirectory => Fault::NotAFolder,
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Fault::Full,
        ErrorKind::CrossesDevices => Fault::CrossDevice,
        _ => Fault::Other { reason: error.to_string() },
    }
}

/// Whether the filesystem does not have the call at all.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        let errno = Errno::from_io_error(error);
        if [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL].map(Some).contains(&errno) {
            return true;
        }
    }
    error.kind() == ErrorKind::Unsupported
}
