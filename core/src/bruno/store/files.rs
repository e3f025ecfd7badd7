//! Files and folders that are no Bruno files: uploads, modules, data files and API descriptions.

use std::path::Path;

use super::{Collection, Store, names};
use crate::ports::storage::{Fault, Kind, Limit, Metadata, Visit};
use crate::text::encoding;
use crate::text::encoding::BOM;
use crate::{Error, Location, RelPath, Result};

impl Store {
    /// A whole file that must exist, within the size limit.
    pub(crate) fn read_file(&self, at: &Location) -> Result<Vec<u8>> {
        self.read_within(at, self.settings.file_limit)
    }

    /// The text of such a file, without a byte order mark. The error quotes nothing from it.
    pub(crate) fn read_text(&self, at: &Location) -> Result<String> {
        self.read_text_within(at, self.settings.file_limit)
    }

    pub(super) fn read_text_within(&self, at: &Location, limit: Limit) -> Result<String> {
        let bytes = self.read_within(at, limit)?;
        let text = encoding::decode(&bytes).map_err(|cause| cause.without_excerpt().in_file(at))?;
        Ok(text.trim_start_matches(BOM).to_owned())
    }

    fn read_within(&self, at: &Location, limit: Limit) -> Result<Vec<u8>> {
        Ok(self.ports.storage.read(at, limit)?.ok_or_else(|| Fault::NotFound.at(at))?.bytes)
    }

    pub(crate) fn metadata(&self, at: &Location) -> Result<Option<Metadata>> {
        Ok(self.ports.storage.metadata(at)?)
    }

    /// Whether a file of any size is there and may be read.
    pub(crate) fn can_read(&self, at: &Location) -> bool {
        matches!(self.ports.storage.open(at), Ok(Some(_)))
    }

    /// The files and links below `folder` that are `wanted`, except where Bruno never looks. There
    /// are none if it does not exist.
    pub(crate) fn files_below(
        &self,
        folder: &Location,
        wanted: impl Fn(&RelPath) -> bool,
    ) -> Result<Vec<RelPath>> {
        let visit = |path: &RelPath, kind| match kind {
            _ if names::is_never_entered(path.name()) => Visit::Skip,
            Kind::Folder => Visit::Enter,
            _ if wanted(path) => Visit::List,
            _ => Visit::Skip,
        };
        let limit = self.settings.snapshot_file_limit;
        let with_folders = Limit { most: limit.most.saturating_mul(2), ..limit };
        let entries = match self.ports.storage.scan(folder, with_folders, &visit) {
            Err(error) if error.fault == Fault::NotFound => Vec::new(),
            entries => entries?,
        };
        Ok(entries
            .into_iter()
            .filter(|entry| entry.metadata.kind != Kind::Folder)
            .map(|entry| entry.path)
            .collect())
    }

    /// Whether a path that a file of `collection` names is known to lead nowhere. What lies outside
    /// the allowed root is not looked for, or a collection could find out which files the user has.
    pub(crate) fn is_missing(&self, collection: &Collection, path: &str) -> bool {
        let (storage, root) = (&self.ports.storage, collection.location.root());
        let Ok(canonical) = storage.canonicalize(&collection.location.absolute().join(path)) else {
            return false;
        };
        RelPath::between(root, &canonical)
            .is_some_and(|inside| matches!(storage.metadata(&Location::trusted(root).join(inside)), Ok(None)))
    }

    /// Whether nothing is at `path`. Only for a path that a workspace names, since it may lie anywhere.
    pub(crate) fn is_absent(&self, path: &Path) -> bool {
        matches!(self.ports.storage.metadata(&Location::trusted(path)), Ok(None))
    }

    pub(super) fn require_folder(&self, location: &Location) -> Result<()> {
        match self.ports.storage.metadata(location)? {
            Some(found) if found.kind == Kind::Folder => Ok(()),
            Some(_) => Err(Fault::NotAFolder.at(location).into()),
            None => Err(Fault::NotFound.at(location).into()),
        }
    }

    /// The folder to lock for making something at `location`: that itself, or the nearest above it
    /// that exists.
    pub(crate) fn nearest_folder(&self, location: &Location) -> Result<Location> {
        for folder in std::iter::successors(Some(location.clone()), Location::parent) {
            if self.ports.storage.metadata(&folder)?.is_some() {
                return self.require_folder(&folder).map(|()| folder);
            }
        }
        let missing = Error::from(Fault::NotFound.at(&Location::trusted(location.root())));
        Err(missing.with_hint("It is an allowed root, which the user has to create."))
    }
}
