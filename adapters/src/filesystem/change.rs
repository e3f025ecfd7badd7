//! Creating, renaming and removing.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Write};

use brukit_ports::storage::{Access, Fault};
use brukit_ports::{Location, threads};
use cap_std::fs::{Dir, DirBuilder, File, Metadata, OpenOptions};

use super::Result;
use super::confined::{self, failed};

pub(super) fn create_file(
    at: &Location,
    bytes: &[u8],
    access: Access<'_>,
    flush: fn(&File) -> io::Result<()>,
) -> Result<()> {
    let model = match access {
        Access::Like(other) => Some(writable(other)?),
        Access::Default | Access::Private => None,
    };
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if !matches!(access, Access::Default) {
        cap_std::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let (folder, name) = confined::open_parent(at)?;
    let mut file = folder.open_with(&name, &options).map_err(failed(at))?;
    let written = file.write_all(bytes).and_then(|()| {
        model.iter().for_each(|model| copy_access(model, &file));
        flush(&file)
    });
    if written.is_err() {
        drop(file);
        let _: io::Result<()> = folder.remove_file(&name);
    }
    written.map_err(failed(at))
}

pub(super) fn flush_files(files: &[Location]) -> Result<()> {
    let flush = |at: &Location| {
        // Windows flushes only through a handle that may write.
        let (file, _) = confined::open_file(at, OpenOptions::new().read(true).write(cfg!(windows)))?;
        file.sync_all().map_err(failed(at))
    };
    threads::map(threads::for_flushes(files.len()), files.iter().collect(), flush).into_iter().collect()
}

pub(super) fn create_folder(at: &Location, access: Access<'_>) -> Result<()> {
    let (mut root_builder, mut builder) = (std::fs::DirBuilder::new(), DirBuilder::new());
    root_builder.recursive(true);
    builder.recursive(true);
    if matches!(access, Access::Private) {
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut root_builder, 0o700);
            cap_std::fs::DirBuilderExt::mode(&mut builder, 0o700);
        }
    }
    root_builder.create(at.root()).map_err(failed(at))?;
    if at.path().is_root() {
        return Ok(());
    }
    confined::within(&confined::resolve(at)?, |root, path| root.create_dir_with(path, &builder))
}

pub(super) fn replace(staged: &Location, target: &Location) -> Result<()> {
    let (from_folder, from) = confined::open_parent(staged)?;
    let (mut to_folder, mut to) = confined::open_parent(target)?;
    if to_folder.symlink_metadata(&to).is_ok_and(|found| found.is_symlink()) {
        (to_folder, to) = confined::open_parent(&confined::resolve(target)?)?;
    }
    patiently(|| from_folder.rename(&from, &to_folder, &to)).map_err(failed(target))
}

pub(super) fn rename(source: &Location, target: &Location) -> Result<()> {
    let (from_folder, from) = confined::open_parent(source)?;
    let (to_folder, to) = confined::open_parent(target)?;
    let plainly = || patiently(|| from_folder.rename(&from, &to_folder, &to));
    match rename_if_free(&from_folder, &from, &to_folder, &to) {
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists && is_respelling(source, target, &to_folder, &to) =>
        {
            plainly()
        }
        outcome => outcome,
    }
    .map_err(|error| failed(if error.kind() == ErrorKind::NotFound { source } else { target })(error))
}

pub(super) fn sync_folder(at: &Location) -> Result<()> {
    // Windows cannot flush a folder, and NTFS journals its renames.
    if cfg!(unix) { confined::within(at, |root, path| root.open(path)?.sync_all()) } else { Ok(()) }
}

pub(super) fn remove(at: &Location) -> Result<()> {
    let (folder, name) = confined::open_parent(at)?;
    let is_folder = folder.symlink_metadata(&name).map_err(failed(at))?.is_dir();
    if is_folder { folder.remove_dir(&name) } else { folder.remove_file(&name) }.map_err(failed(at))
}

/// A rename would get past the mark by which a user protects a file, so it is checked here.
fn writable(at: &Location) -> Result<Metadata> {
    let metadata = confined::within(at, |root, path| root.metadata(path))?;
    if metadata.permissions().readonly() { Err(Fault::ReadOnly.at(at)) } else { Ok(metadata) }
}

/// Either step can fail without harm: only root may give a file away, and FAT has no modes.
fn copy_access(model: &Metadata, file: &File) {
    #[cfg(unix)]
    {
        use cap_std::fs::MetadataExt;
        use std::os::unix::fs::fchown;
        let _: io::Result<()> = fchown(file, Some(model.uid()), Some(model.gid()))
            .or_else(|_| fchown(file, None, Some(model.gid())));
    }
    let _: io::Result<()> = file.set_permissions(model.permissions());
}

fn rename_if_free(from_folder: &Dir, from: &OsStr, to_folder: &Dir, to: &OsStr) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::io::Errno;
        match rustix::fs::renameat_with(from_folder, from, to_folder, to, rustix::fs::RenameFlags::NOREPLACE)
        {
            // This filesystem cannot do it in one step.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            outcome => return Ok(outcome?),
        }
    }
    if to_folder.symlink_metadata(to).is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    patiently(|| from_folder.rename(from, to_folder, to))
}

/// Whether what seems to be in the way is the source itself, on a filesystem that ignores case.
fn is_respelling(source: &Location, target: &Location, folder: &Dir, name: &OsStr) -> bool {
    let is_listed =
        |mut entries: cap_std::fs::ReadDir| entries.any(|entry| entry.is_ok_and(|e| e.file_name() == name));
    source.parent() == target.parent()
        && source.to_string().to_lowercase() == target.to_string().to_lowercase()
        && !folder.entries().map_or(true, is_listed)
}

/// On Windows a rename fails for as long as a virus scanner or a file watcher has the file open.
fn patiently(rename: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED_OR_SHARING_VIOLATION: [Option<i32>; 2] = [Some(5), Some(32)];
    for wait in [5, 20, 80, 320] {
        match rename() {
            Err(error)
                if cfg!(windows) && ACCESS_DENIED_OR_SHARING_VIOLATION.contains(&error.raw_os_error()) =>
            {
                std::thread::sleep(std::time::Duration::from_millis(wait));
            }
            outcome => return outcome,
        }
    }
    rename()
}
