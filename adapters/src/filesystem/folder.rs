//! Working on the names in an open folder.
//!
//! Windows has no such calls, so cap-std asks it for the folder's path, and spoils that of a share:
//! `\\?\UNC\host\share` becomes the relative `UNC\host\share`. There the path by which the folder was opened
//! is used. The handle keeps the folder from being moved meanwhile.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

use brukit_ports::RelPath;
use brukit_ports::storage::Kind;
use cap_std::fs::{Dir, Metadata};

use super::confined::native;
use super::stamp;

pub(super) struct Folder {
    pub(super) handle: Dir,
    /// Where it is, if names are reached by their paths.
    path: Option<PathBuf>,
}

/// One name in a folder.
#[allow(clippy::large_enum_variant, reason = "the sizes differ by platform, and only one is held at a time")]
pub(super) enum Child {
    ByHandle(cap_std::fs::DirEntry),
    ByPath(std::fs::DirEntry),
}

impl Folder {
    pub(super) fn new(handle: Dir, path: impl FnOnce() -> PathBuf) -> Self {
        Self { handle, path: if cfg!(windows) { Some(path()) } else { None } }
    }

    pub(super) fn rename(&self, from: &OsStr, to_folder: &Self, to: &OsStr) -> io::Result<()> {
        match (&self.path, &to_folder.path) {
            (Some(source), Some(target)) => std::fs::rename(source.join(from), target.join(to)),
            _ => self.handle.rename(from, &to_folder.handle, to),
        }
    }

    pub(super) fn remove_file(&self, name: &OsStr) -> io::Result<()> {
        match &self.path {
            Some(path) => std::fs::remove_file(path.join(name)),
            None => self.handle.remove_file(name),
        }
    }

    pub(super) fn remove_folder(&self, name: &OsStr) -> io::Result<()> {
        match &self.path {
            Some(path) => std::fs::remove_dir(path.join(name)),
            None => self.handle.remove_dir(name),
        }
    }

    /// What is in the folder `below` this one.
    pub(super) fn list(&self, below: &RelPath) -> io::Result<Box<dyn Iterator<Item = io::Result<Child>>>> {
        let Some(path) = &self.path else {
            return Ok(Box::new(
                self.handle.read_dir(native(below))?.map(|entry| entry.map(Child::ByHandle)),
            ));
        };
        let _confined = self.handle.open_dir(native(below))?;
        let entries = std::fs::read_dir(below.parts().fold(path.clone(), |path, name| path.join(name)))?;
        Ok(Box::new(entries.map(|entry| entry.map(Child::ByPath))))
    }
}

impl Child {
    pub(super) fn name(&self) -> OsString {
        match self {
            Self::ByHandle(entry) => entry.file_name(),
            Self::ByPath(entry) => entry.file_name(),
        }
    }

    pub(super) fn kind(&self) -> Kind {
        let listed = match self {
            Self::ByHandle(entry) => entry.file_type().map_or(Kind::Special, stamp::kind),
            Self::ByPath(_) => Kind::Special,
        };
        // Some filesystems do not tell the kind in a listing.
        match listed {
            Kind::Special => self.metadata().map_or(Kind::Special, |found| stamp::kind(found.file_type())),
            kind => kind,
        }
    }

    /// A link is not followed.
    pub(super) fn metadata(&self) -> io::Result<Metadata> {
        match self {
            Self::ByHandle(entry) => entry.metadata(),
            Self::ByPath(entry) => entry.metadata().map(Metadata::from_just_metadata),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The handle is of another folder, as useless for finding the path as that of a share.
    #[test]
    fn by_path_nothing_depends_on_the_path_of_the_handle() {
        let (real, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let handle = Dir::open_ambient_dir(other.path(), cap_std::ambient_authority()).unwrap();
        let folder = Folder { handle, path: Some(real.path().to_owned()) };
        let listed = || {
            let children = folder.list(&RelPath::default()).unwrap().map(Result::unwrap);
            children.map(|child| (child.name(), child.kind())).collect::<Vec<_>>()
        };
        std::fs::write(real.path().join("a"), "").unwrap();
        folder.rename("a".as_ref(), &folder, "b".as_ref()).unwrap();
        assert_eq!(listed(), [("b".into(), Kind::File)]);
        folder.remove_file("b".as_ref()).unwrap();
        std::fs::create_dir(real.path().join("c")).unwrap();
        assert_eq!(listed(), [("c".into(), Kind::Folder)]);
        folder.remove_folder("c".as_ref()).unwrap();
        assert_eq!(listed(), []);
    }
}
