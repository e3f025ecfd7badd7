//! The one way to read a collection's files, from the disk or as a plan will leave them.

use std::cell::RefCell;
use std::sync::Arc;

use serde_json::{Map, json};

use super::{Collection, Snapshot, Store, names};
use crate::bruno::format::{Config, Document, ParsedFile};
use crate::bruno::model::FileKind;
use crate::bruno::model::patch::normalize;
use crate::ports::storage::{Fault, Kind};
use crate::revision::Revision;
use crate::write::{Bytes, Listing, Transaction};
use crate::{Location, RelPath, Result};

/// Reads one collection. All paths are relative to it. A file that is read twice gives the same
/// contents, and in a plan a file that changes before the commit makes the plan start over.
pub(crate) struct Reader<'a> {
    pub(crate) store: &'a Store,
    pub(crate) collection: Collection,
    pub(super) transaction: Transaction<'a>,
    /// The marker file as it was last read, and its `ignore` list, which every new item is checked against.
    pub(super) last_ignored: RefCell<(Option<Bytes>, Vec<RelPath>)>,
}

impl Store {
    /// Reads `collection` as it is on the disk. It takes no lock.
    pub(crate) fn reader(&self, collection: &Collection) -> Reader<'_> {
        Reader {
            store: self,
            collection: collection.clone(),
            transaction: Transaction::new(&*self.ports.storage),
            last_ignored: RefCell::default(),
        }
    }
}

impl<'a> Reader<'a> {
    /// A reader of another collection that sees the same plan.
    pub(crate) fn of(&self, collection: &Collection) -> Reader<'a> {
        Reader { transaction: self.transaction.clone(), ..self.store.reader(collection) }
    }

    /// A file's bytes, within the size limit.
    pub(crate) fn read(&self, path: &RelPath) -> Result<Option<Bytes>> {
        self.transaction.read(&self.collection.at(path), self.store.settings.file_limit)
    }

    /// The same for a file that must exist.
    pub(crate) fn read_existing(&self, path: &RelPath) -> Result<Bytes> {
        Ok(self.read(path)?.ok_or_else(|| Fault::NotFound.at(&self.collection.at(path)))?)
    }

    /// What is at `path`, if anything.
    pub(crate) fn kind(&self, path: &RelPath) -> Result<Option<Kind>> {
        self.transaction.kind(&self.collection.at(path))
    }

    /// The names directly in `folder`; none if it does not exist.
    pub(crate) fn list(&self, folder: &RelPath) -> Result<Listing> {
        self.list_at(&self.collection.at(folder))
    }

    /// The same for a folder that may lie outside the collection.
    pub(crate) fn list_at(&self, folder: &Location) -> Result<Listing> {
        self.transaction.list(folder)
    }

    /// Where something was before the plan; `None` if the plan makes it.
    pub(crate) fn source(&self, path: &RelPath) -> Option<RelPath> {
        self.transaction.source(&self.collection.at(path))?.below(&self.collection.location)
    }

    /// The request, settings file or environment at `path`, if there is one.
    pub(crate) fn document(&self, path: &RelPath) -> Result<Option<Document>> {
        self.read(path)?.map(|bytes| self.parse(path, &bytes)).transpose()
    }

    /// The settings of a folder, or at the root the collection's. Without a file, they are those that a
    /// new one would have.
    pub(crate) fn settings(&self, folder: &RelPath) -> Result<Document> {
        let format = self.collection.format;
        match self.document(&self.collection.settings_file(folder))? {
            Some(document) => Ok(document),
            None if folder.is_root() => Document::create(format, FileKind::Collection, &json!({})),
            None => {
                let given = Map::from_iter([("name".to_owned(), folder.name().into())]);
                let model = normalize(format, FileKind::Folder, &given, &mut Vec::new())?;
                Document::create(format, FileKind::Folder, &model)
            }
        }
    }

    /// Parses the bytes that were read from `path`.
    pub(crate) fn parse(&self, path: &RelPath, bytes: &[u8]) -> Result<Document> {
        let kind = self.collection.kind_of(path).unwrap_or(FileKind::Request);
        Document::parse(self.collection.format, kind, path, bytes)
    }

    /// Any file of the collection, `bruno.json` included. The error quotes nothing from it.
    pub(crate) fn file(&self, path: &RelPath) -> Result<Option<ParsedFile>> {
        self.read(path)?.map(|bytes| self.collection.parse(path, &bytes)).transpose()
    }

    /// The marker file.
    pub(crate) fn config(&self) -> Result<Config> {
        let marker = self.collection.marker_file();
        Config::parse(self.collection.format, &marker, &self.read_existing(&marker)?)
    }

    /// The same for a reply about several collections, where an error has to name the whole path.
    pub(crate) fn config_named_in_full(&self) -> Result<Config> {
        let marker = self.collection.marker_file();
        Config::parse(self.collection.format, self.collection.at(&marker), &self.read_existing(&marker)?)
    }

    /// The paths that the collection's `ignore` list hides from Desktop. A broken marker file hides none.
    pub(crate) fn ignored(&self) -> Vec<RelPath> {
        let marker = self.read(&self.collection.marker_file()).ok().flatten();
        if self.last_ignored.borrow().0 != marker {
            let paths = |config: Config| {
                config.view().ignore().filter_map(|text| RelPath::parse(text).ok()).collect()
            };
            self.last_ignored.replace((marker, self.config().map(paths).unwrap_or_default()));
        }
        self.last_ignored.borrow().1.clone()
    }

    /// What the collection holds on the disk, without the plan's changes.
    pub(crate) fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.store.snapshot(&self.collection)
    }

    /// The paths of all Bruno files, with the plan's changes.
    pub(super) fn paths(&self) -> Result<Vec<RelPath>> {
        let (snapshot, collection) = (self.snapshot()?, &self.collection);
        let kept = snapshot
            .paths()
            .into_iter()
            .filter_map(|path| self.transaction.destination(&collection.at(path)));
        let new = self.transaction.new_files().into_iter().filter_map(|at| at.below(&collection.location));
        let new = new.filter(|path| collection.kind_of(path).is_some());
        Ok(kept.filter_map(|at| at.below(&collection.location)).chain(new).collect())
    }

    /// The Bruno files at or below `path`, as the plan leaves them.
    pub(crate) fn files_in(&self, path: &RelPath) -> Result<Vec<RelPath>> {
        let (mut files, mut pending) = (Vec::new(), vec![(path.clone(), self.kind(path)?)]);
        while let Some((path, kind)) = pending.pop() {
            if kind == Some(Kind::Folder) && !names::is_never_entered(path.name()) {
                pending.extend(self.list(&path)?.iter().map(|(name, kind)| (path.join(name), Some(*kind))));
            } else if self.collection.kind_of(&path).is_some() {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// Hands the bytes of each file to `take` with its index, on several threads. Files that are gone
    /// are passed over. Nothing is kept, so memory does not grow with the collection, and a plan does
    /// not start over when one of them is saved.
    pub(crate) fn read_each(&self, paths: &[&RelPath], take: impl Fn(usize, Result<&[u8]>) + Sync) {
        let (mut indices, mut sources) = (Vec::new(), Vec::new());
        for (index, path) in paths.iter().enumerate() {
            if let Some(bytes) = self.transaction.planned(&self.collection.at(path)) {
                take(index, Ok(&bytes));
            } else if let Some(source) = self.source(path) {
                indices.push(index);
                sources.push(source);
            }
        }
        let (sources, limit): (Vec<&RelPath>, _) = (sources.iter().collect(), self.store.settings.file_limit);
        self.store.ports.storage.read_many(&self.collection.location, &sources, limit, &|place, contents| {
            match (indices.get(place), contents) {
                (Some(&index), Ok(Some(contents))) => take(index, Ok(&contents.bytes)),
                (Some(&index), Err(error)) => take(index, Err(error.into())),
                _ => {}
            }
        });
    }

    /// The same with each file parsed.
    pub(crate) fn parse_each(&self, paths: &[&RelPath], take: impl Fn(usize, Result<ParsedFile>) + Sync) {
        let collection = &self.collection;
        self.read_each(paths, |index, bytes| {
            take(index, bytes.and_then(|bytes| collection.parse(paths[index], bytes)))
        });
    }

    /// The `settingsRevision` that a folder, or at the root the collection, had before the plan.
    pub(crate) fn original_settings_revision(&self, folder: &RelPath) -> Result<Revision> {
        let files = self.collection.settings_files(folder);
        Ok(settings_revision(
            &files.iter().map(|file| self.original_revision(file)).collect::<Result<Vec<_>>>()?,
        ))
    }

    pub(super) fn original_revision(&self, file: &RelPath) -> Result<Option<Revision>> {
        let bytes = self.transaction.original(&self.collection.at(file), self.store.settings.file_limit)?;
        Ok(bytes.map(|bytes| Revision::of(&*bytes)))
    }
}

impl Collection {
    /// Parses the bytes of the file at `path`. The error quotes nothing from it.
    pub(crate) fn parse(&self, path: &RelPath, bytes: &[u8]) -> Result<ParsedFile> {
        let kind = match self.kind_of(path) {
            None if *path != self.marker_file() => Some(FileKind::Request),
            kind => kind,
        };
        ParsedFile::parse(self.format, kind, path, bytes)
    }
}

/// The `settingsRevision` for the revisions of a folder's settings files, where they exist.
pub(super) fn settings_revision(files: &[Option<Revision>]) -> Revision {
    Revision::of_parts(files.iter().map(|revision| revision.as_ref().map_or(&[][..], Revision::as_ref)))
}
