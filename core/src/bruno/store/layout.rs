//! Which folders are collections, and what each path in one is.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Store, names};
use crate::bruno::format::yml::foreign;
use crate::bruno::model::{FileKind, Format};
use crate::ports::storage::Kind;
use crate::{Code, Error, Location, RelPath, Result};

/// The file, at the root of a collection, with the values of `process.env`.
pub(crate) const DOTENV: &str = ".env";

/// The folder, at the root of a collection or workspace, that holds its environments.
pub(crate) const ENVIRONMENTS: &str = "environments";

/// A folder that held a marker file a moment ago. A workspace can stand as one too, because its
/// `environments/` is laid out as that of a YAML collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Collection {
    /// Canonical. It is also the folder to lock.
    pub(crate) location: Location,
    pub(crate) format: Format,
    pub(crate) kind: OwnerKind,
    /// What every read of it should say.
    pub(crate) warnings: Vec<String>,
}

/// Whose environments they are: a collection's, or a workspace's global ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OwnerKind {
    Collection,
    Workspace,
}

impl OwnerKind {
    /// The word is part of every keychain account, so it can never change.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Collection => "collection",
            Self::Workspace => "workspace",
        }
    }
}

impl Store {
    /// Opens the collection at a caller's `root`. It may wait for the collection's lock, so it
    /// must not be called from a plan.
    pub(crate) fn collection(&self, root: &str) -> Result<Collection> {
        let location = self.confine(root)?;
        let mut unfinished = None;
        // Making, moving or deleting the collection is recorded under the folder above it.
        for folder in location.parent().iter().chain([&location]) {
            if self.require_folder(folder).is_ok() {
                unfinished = self.writer.settle(folder)?.or(unfinished);
            }
        }
        let mut collection = self.detect(&location)?.ok_or_else(|| self.no_collection_at(&location))?;
        collection.warnings.extend(unfinished);
        Ok(collection)
    }

    /// The collection that holds the absolute `path`, wherever that is, and the way down to it. This
    /// is for a person at a terminal, who needs no allowed roots.
    pub(crate) fn collection_around(&self, path: &Path) -> Result<(Collection, RelPath)> {
        let target = self.unconfined(path)?;
        let not_found = |why: &str| {
            let hint = "Give a folder that holds opencollection.yml or bruno.json, or a path inside one.";
            Error::new(Code::NotFound, format!("{target} {why}."), hint)
        };
        self.ports.storage.metadata(&target)?.ok_or_else(|| not_found("does not exist"))?;
        for folder in std::iter::successors(Some(target.clone()), Location::parent) {
            if let Some(found) = self.detect(&folder)? {
                // Rolling back a conversion changes the format.
                let unfinished = self.writer.settle(&folder)?;
                let mut collection = self.detect(&folder)?.unwrap_or(found);
                collection.warnings.extend(unfinished);
                return Ok((collection, target.below(&folder).unwrap_or_default()));
            }
        }
        Err(not_found("is not in a collection"))
    }

    /// Where the absolute `path` of a person at a terminal really is. It need not exist.
    pub(super) fn unconfined(&self, path: &Path) -> Result<Location> {
        let path = self.ports.storage.canonicalize(path)?;
        let top = path.ancestors().last().unwrap_or(&path);
        let below_top = RelPath::between(top, &path).ok_or_else(|| {
            let message = format!("{} is not valid Unicode.", path.display());
            Error::new(Code::NotFound, message, "Give another path.")
        })?;
        Ok(Location::trusted(top).join(below_top))
    }

    /// The collection in a folder, if there is one. As in Bruno, the YAML marker wins.
    pub(crate) fn detect(&self, location: &Location) -> Result<Option<Collection>> {
        let is = |at: &Location, kind| {
            self.ports.storage.metadata(at).map(|found| found.is_some_and(|f| f.kind == kind))
        };
        if !is(location, Kind::Folder)? {
            return Ok(None);
        }
        let has = |format: Format| is(&location.join(format.marker_file()), Kind::File);
        if !has(Format::Yml)? {
            if has(Format::Bru)? {
                return Ok(Some(Collection::new(location.clone(), Format::Bru)));
            }
            return Ok(None);
        }
        let mut collection = Collection::new(location.clone(), Format::Yml);
        if has(Format::Bru) == Ok(true) {
            let both = "This collection has both opencollection.yml and bruno.json. Bruno takes it as YAML and skips its .bru files.";
            collection.warnings.push(both.to_owned());
        }
        Ok(Some(collection))
    }

    fn no_collection_at(&self, location: &Location) -> Error {
        let message = match self.ports.storage.metadata(location) {
            Ok(None) => format!("{location} does not exist."),
            _ => format!("{location} is not a collection: it holds no opencollection.yml or bruno.json."),
        };
        let mut above = std::iter::successors(location.parent(), Location::parent);
        let hint = match above.find_map(|folder| self.detect(&folder).ok().flatten()) {
            Some(around) => format!("It lies in the collection {}; give that as the root.", around.location),
            None => "Call list_collections with discover: true to see the collections.".to_owned(),
        };
        Error::new(Code::NotFound, message, hint)
    }
}

impl Collection {
    /// For a folder that is laid out like a collection without being one yet.
    pub(crate) fn new(location: Location, format: Format) -> Self {
        Self { location, format, kind: OwnerKind::Collection, warnings: Vec::new() }
    }

    /// The workspace whose file is in the canonical `folder`.
    pub(super) fn of_workspace(folder: Location) -> Self {
        Self { kind: OwnerKind::Workspace, ..Self::new(folder, Format::Yml) }
    }

    /// The location of something in the collection.
    pub(crate) fn at(&self, path: impl AsRef<str>) -> Location {
        self.location.join(path)
    }

    /// The file that makes it a collection, and holds its configuration.
    pub(crate) fn marker_file(&self) -> RelPath {
        RelPath::default().join(self.format.marker_file())
    }

    /// The file of the environment `name`, which need not exist.
    pub(crate) fn environment_file(&self, name: &str) -> RelPath {
        environments_folder().join(format!("{name}.{}", self.format.extension()))
    }

    /// The file with what the requests in `folder` share; at the root, the collection's.
    pub(crate) fn settings_file(&self, folder: &RelPath) -> RelPath {
        folder.join(if folder.is_root() { self.format.collection_file() } else { self.format.folder_file() })
    }

    /// How a reply names a place: by its path in the collection, or else in full.
    pub(crate) fn name_of(&self, at: &Location) -> String {
        at.below(&self.location).map_or_else(|| at.to_string(), |path| path.to_string())
    }

    /// The files that a `settingsRevision` covers.
    pub(super) fn settings_files(&self, folder: &RelPath) -> Vec<RelPath> {
        let mut files = vec![self.settings_file(folder)];
        if folder.is_root() && self.format == Format::Bru {
            files.push(self.marker_file());
        }
        files
    }

    /// The role that a file at `path` has; `None` for bruno.json and for what Bruno does not read.
    pub(crate) fn kind_of(&self, path: &RelPath) -> Option<FileKind> {
        let (folder, name) = path.as_str().rsplit_once('/').unwrap_or(("", path.as_str()));
        if format_of(name) != Some(self.format) || names::is_system_leftover(name) {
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

    /// Whether a file that does not parse as a request belongs to another tool, and so is no item.
    pub(crate) fn is_foreign(&self, path: &RelPath, bytes: &[u8]) -> bool {
        self.format == Format::Yml
            && self.kind_of(path) == Some(FileKind::Request)
            && std::str::from_utf8(bytes)
                .is_ok_and(|text| foreign::is_foreign(text, path.parts().any(names::is_hidden)))
    }

    /// A caller's path into the collection, by its text alone. [`Reader::folder`] also looks at the disk.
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

/// [`ENVIRONMENTS`] as a path in its collection or workspace.
pub(crate) fn environments_folder() -> RelPath {
    RelPath::default().join(ENVIRONMENTS)
}

/// The folders that hold `path`, from its own up to the root.
pub(crate) fn folders_above(path: &RelPath) -> impl Iterator<Item = RelPath> + use<> {
    std::iter::successors(path.parent(), RelPath::parent)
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
