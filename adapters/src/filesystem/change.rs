//! Creating, renaming and removing.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Write};

use brukit_ports::storage::{Access, Fault};
use brukit_ports::{Location, RelPath};
use cap_std::fs::{DirBuilder, File, Metadata, OpenOptions};

use super::Result;
use super::confined::{self, failed};
use super::folder::Folder;
use super::sharing::{is_held, patiently, still_failed};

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
    let mut file = folder.handle.open_with(&name, &options).map_err(failed(at))?;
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
    let real = confined::resolve(at)?;
    if cfg!(windows) {
        // By its path, for the reason that `Folder` gives.
        return root_builder.create(real.absolute()).map_err(failed(at));
    }
    confined::within(&real, |root, path| root.create_dir_with(path, &builder))
}

pub(super) fn replace(staged: &Location, target: &Location) -> Result<()> {
    let (from_folder, from) = confined::open_parent(staged)?;
    let (mut to_folder, mut to) = confined::open_parent(target)?;
    if to_folder.handle.symlink_metadata(&to).is_ok_and(|found| found.is_symlink()) {
        (to_folder, to) = confined::open_parent(&confined::resolve(target)?)?;
    }
    patiently(|| from_folder.rename(&from, &to_folder, &to), is_held).map_err(still_failed(target))
}

pub(super) fn rename(source: &Location, target: &Location) -> Result<()> {
    let (from_folder, from) = confined::open_parent(source)?;
    let (to_folder, to) = confined::open_parent(target)?;
    let rename = || match rename_if_free(&from_folder, &from, &to_folder, &to) {
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists && is_respelling(source, target, &to_folder, &to) =>
        {
            from_folder.rename(&from, &to_folder, &to)
        }
        outcome => outcome,
    };
    patiently(rename, is_held).map_err(|error| {
        still_failed(if error.kind() == ErrorKind::NotFound || is_held(&error) { source } else { target })(
            error,
        )
    })
}

pub(super) fn remove(at: &Location) -> Result<()> {
    let (folder, name) = confined::open_parent(at)?;
    let is_folder = folder.handle.symlink_metadata(&name).map_err(failed(at))?.is_dir();
    let remove = || if is_folder { folder.remove_folder(&name) } else { folder.remove_file(&name) };
    patiently(remove, is_held).map_err(still_failed(at))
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

fn rename_if_free(from_folder: &Folder, from: &OsStr, to_folder: &Folder, to: &OsStr) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{RenameFlags, renameat_with};
        let renamed = renameat_with(&from_folder.handle, from, &to_folder.handle, to, RenameFlags::NOREPLACE);
        match renamed.map_err(io::Error::from) {
            // This filesystem cannot do it in one step.
            Err(error) if confined::is_unsupported(&error) => {}
            outcome => return outcome,
        }
    }
    if to_folder.handle.symlink_metadata(to).is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    from_folder.rename(from, to_folder, to)
}

/// Whether what seems to be in the way is the source itself, on a filesystem that ignores case.
fn is_respelling(source: &Location, target: &Location, folder: &Folder, name: &OsStr) -> bool {
    let is_listed = || match folder.list(&RelPath::default()) {
        Ok(children) => children.flatten().any(|child| child.name() == name),
        Err(_) => true,
    };
    source.parent() == target.parent()
        && source.to_string().to_lowercase() == target.to_string().to_lowercase()
        && !is_listed()
}
