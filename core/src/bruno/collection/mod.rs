//! A collection on disk: which paths in it are what, its snapshot, and the way to change it.

mod editing;
mod folders;
mod index;
mod mutation;
pub(super) mod names;
mod order;
pub(super) mod page;
mod snapshot;

pub(super) use editing::{Editing, Sibling, Subject, require_confirmation};
pub(super) use index::Index;
pub(super) use mutation::bounded_warnings;
pub(super) use snapshot::{File, Item, Snapshot};

use super::Bruno;
use super::format::{FileKind, Format};
use crate::ports::storage::{Kind, Storage};
use crate::{Code, Error, Location, RelPath, Result};

/// The folder, at the root of a collection or workspace, that holds its environments.
pub(crate) const ENVIRONMENTS: &str = "environments";

/// A folder inside the allowed roots that held a marker file a moment ago.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Collection {
    /// Canonical.
    pub(crate) location: Location,
    pub(crate) format: Format,
    has_both_markers: bool,
}

impl Bruno {
    /// Opens the collection at a caller's `root`. It may wait for the collection's lock, so it
    /// must not be called while a session is held.
    pub(crate) fn collection(&self, root: &str) -> Result<Collection> {
        let location = self.confine(root)?;
        let storage = &*self.ports.storage;
        let is_folder = |at: &Location| {
            storage.metadata(at).is_ok_and(|found| found.is_some_and(|f| f.kind == Kind::Folder))
        };
        // Making, moving or deleting the collection is recorded under the folder above it.
        for folder in location.parent().iter().chain([&location]).filter(|folder| is_folder(folder)) {
            self.writer.settle(folder)?;
        }
        Collection::detect(storage, &location)?.ok_or_else(|| self.no_collection_at(&location))
    }

    fn no_collection_at(&self, location: &Location) -> Error {
        let storage = &*self.ports.storage;
        let message = match storage.metadata(location) {
            Ok(None) => format!("{location} does not exist."),
            _ => format!("{location} is not a collection: it holds no opencollection.yml or bruno.json."),
        };
        let mut above = std::iter::successors(location.parent(), Location::parent);
        let hint = match above.find_map(|folder| Collection::detect(storage, &folder).ok().flatten()) {
            Some(around) => format!("It lies in the collection {}; give that as the root.", around.location),
            None => "Call list_collections with discover: true to see the collections.".to_owned(),
        };
        Error::new(Code::NotFound, message, hint)
    }
}

impl Collection {
    /// For a folder that is laid out like a collection without being one yet.
    pub(crate) fn new(location: Location, format: Format) -> Self {
        Self { location, format, has_both_markers: false }
    }

    /// The collection in a folder, if there is one. As in Bruno, the YAML marker wins.
    pub(crate) fn detect(storage: &dyn Storage, location: &Location) -> Result<Option<Self>> {
        let is =
            |at: &Location, kind| storage.metadata(at).map(|found| found.is_some_and(|f| f.kind == kind));
        if !is(location, Kind::Folder)? {
            return Ok(None);
        }
        let has = |format: Format| is(&location.join(format.marker_file()), Kind::File);
        let (format, has_both_markers) = match (has(Format::Yml)?, has(Format::Bru)) {
            (true, other) => (Format::Yml, other.unwrap_or(false)),
            (false, Ok(true)) => (Format::Bru, false),
            (false, Ok(false)) => return Ok(None),
            (false, Err(error)) => return Err(error.into()),
        };
        Ok(Some(Self { location: location.clone(), format, has_both_markers }))
    }

    /// The location of something in the collection.
    pub(crate) fn at(&self, path: impl AsRef<str>) -> Location {
        self.location.join(path)
    }

    /// What every read of this collection should say.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let both = "This collection has both opencollection.yml and bruno.json. Bruno takes it as YAML and skips its .bru files.";
        self.has_both_markers.then(|| both.to_owned()).into_iter().collect()
    }

    /// The file with what the requests in `folder` share; at the root, the collection's.
    pub(crate) fn settings_file(&self, folder: &RelPath) -> RelPath {
        folder.join(if folder.is_root() { self.format.collection_file() } else { self.format.folder_file() })
    }

    /// The files that a `settingsRevision` covers.
    fn settings_files(&self, folder: &RelPath) -> Vec<RelPath> {
        let mut files = vec![self.settings_file(folder)];
        if folder.is_root() && self.format == Format::Bru {
            files.push(folder.join(self.format.marker_file()));
        }
        files
    }

    /// The role that a file at `path` has; `None` for bruno.json and for what Bruno does not read.
    pub(crate) fn kind_of(&self, path: &RelPath) -> Option<FileKind> {
        let (folder, name) = path.as_str().rsplit_once('/').unwrap_or(("", path.as_str()));
        if format_of(name) != Some(self.format) {
            None
        } else if path.parts().next() == Some(ENVIRONMENTS) {
            (folder == ENVIRONMENTS).then_some(FileKind::Environment)
        } else if path.parts().any(names::is_dotenv) {
            None
        } else if name == self.format.collection_file() {
            folder.is_empty().then_some(FileKind::Collection)
        } else if name == self.format.folder_file() {
            (!folder.is_empty()).then_some(FileKind::Folder)
        } else {
            Some(FileKind::Request)
        }
    }

    /// A caller's path into the collection, by its text alone. [`Editing`] also looks at the disk.
    pub(crate) fn folder_path(&self, text: &str) -> Result<RelPath> {
        let path = RelPath::parse(text)?;
        names::refuse_reserved_spelling(&path)?;
        Ok(path)
    }

    /// A caller's path to a request, which need not exist.
    pub(crate) fn request_path(&self, text: &str) -> Result<RelPath> {
        let path = self.folder_path(text)?;
        let extension = self.format.extension();
        match format_of(path.name()) {
            Some(format) if format == self.format => Ok(path),
            Some(other) => Err(Error::new(
                Code::MixedFormat,
                format!(
                    "{path} is a .{} file, but this collection is made of .{extension} files.",
                    other.extension()
                ),
                format!("Bruno skips files of the other format. Use a .{extension} path from list_items."),
            )),
            None => Err(Error::invalid(
                format!("{path} is not a request: the path of one ends in .{extension}."),
                "Give the relativePath as list_items shows it, with its extension.",
            )),
        }
    }
}

/// The format that a file's name claims. Desktop ignores the case of the extension.
pub(crate) fn format_of(name: &str) -> Option<Format> {
    let (_, extension) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty())?;
    [Format::Bru, Format::Yml].into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
}

/// A file's name without its extension.
pub(crate) fn stem(path: &RelPath) -> &str {
    path.name().rsplit_once('.').map_or(path.name(), |(stem, _)| stem)
}
