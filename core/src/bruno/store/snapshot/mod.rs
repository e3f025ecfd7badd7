//! What a collection held at one moment.

mod scan;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Collection, ENVIRONMENTS, names, stem};
use crate::bruno::format::Summary;
use crate::bruno::model::{FileKind, Format};
use crate::bruno::store::order;
use crate::ports::storage::Stamp;
use crate::revision::Revision;
use crate::text::listing::some_of;
use crate::{Error, RelPath, Result};

pub(super) use scan::MOST_CACHED_FILES;

/// The Bruno files and folders below one folder, usually a collection's root. It keeps no file's text.
#[derive(Debug)]
pub(crate) struct Snapshot {
    /// Covers the names and revisions of everything here.
    pub(crate) revision: Revision,
    /// The folders and requests in the CLI's order, each folder before its contents.
    pub(crate) items: Vec<Node>,
    format: Format,
    /// The file of the collection's shared settings.
    own_file: RelPath,
    ignore: Vec<RelPath>,
    /// Every file, bruno.json and foreign files included.
    by_path: HashMap<RelPath, Arc<File>>,
    /// Every folder as the scan found it, with the reason if it could not be entered.
    scanned_folders: BTreeMap<RelPath, Option<Error>>,
    /// The files and folders that are left out because their names are not Unicode.
    odd_names: Vec<RelPath>,
}

/// One line of a listing.
#[derive(Clone, Debug)]
pub(crate) enum Node {
    Folder(Box<Folder>),
    Request(Arc<File>),
}

/// A directory, with or without a settings file.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) path: RelPath,
    /// Covers all that is in it, and does not depend on where it is.
    pub(crate) revision: Revision,
    pub(crate) settings: Option<Arc<File>>,
    /// Why it could not be entered.
    fault: Option<Error>,
}

/// A file that Bruno reads.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) path: RelPath,
    pub(crate) kind: FileKind,
    /// `None` if the bytes could not be read.
    pub(crate) revision: Option<Revision>,
    /// Of a folder's file, the name, `seq` and tags. The error quotes nothing from the file.
    pub(crate) summary: Result<Summary, Box<Error>>,
    /// Whether it belongs to another tool. It is then remembered only so that it is not read again.
    is_foreign: bool,
    len: u64,
    stamp: Stamp,
}

impl Snapshot {
    /// Orders and hashes what a scan found below `top`.
    fn new(
        collection: &Collection,
        top: &RelPath,
        ignore: Vec<RelPath>,
        by_path: HashMap<RelPath, Arc<File>>,
        scanned_folders: BTreeMap<RelPath, Option<Error>>,
        odd_names: Vec<RelPath>,
    ) -> Self {
        let mut levels: HashMap<&str, Level<'_>> = HashMap::new();
        for file in by_path.values().filter(|file| !file.is_foreign) {
            // Environments count as the root's own files.
            let holder = if file.kind == FileKind::Environment { "" } else { parent_of(&file.path) };
            levels.entry(holder).or_default().files.push(file);
        }
        // A path sorts after that of its folder, so going backwards finishes the contents first.
        for (path, fault) in scanned_folders.iter().rev().filter(|(path, _)| path.as_str() != ENVIRONMENTS) {
            let level = levels.entry(path.as_str()).or_default();
            // Such as `.github` and what is in it.
            if level.files.is_empty()
                && level.folders.is_empty()
                && fault.is_none()
                && path.parts().any(names::is_hidden)
            {
                continue;
            }
            let revision = level.revision(path);
            let settings = by_path.get(&collection.settings_file(path)).cloned();
            let folder = Folder { path: path.clone(), revision, settings, fault: fault.clone() };
            levels.entry(parent_of(path)).or_default().folders.push(folder);
        }
        let revision = levels.entry(top.as_str()).or_default().revision(top);

        let mut contents = |folder: &RelPath| levels.remove(folder.as_str()).unwrap_or_default().into_items();
        let mut items = Vec::with_capacity(by_path.len());
        let mut pending = vec![contents(top).into_iter()];
        while let Some(siblings) = pending.last_mut() {
            let Some(item) = siblings.next() else {
                pending.pop();
                continue;
            };
            if let Node::Folder(folder) = &item {
                pending.push(contents(&folder.path).into_iter());
            }
            items.push(item);
        }
        let own_file = collection.settings_file(&RelPath::default());
        Self {
            revision,
            items,
            format: collection.format,
            own_file,
            ignore,
            by_path,
            scanned_folders,
            odd_names,
        }
    }

    /// Every `.bru` or `.yml` file: the collection's, the folders' and requests' in the CLI's
    /// order, then the environments.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        let own = self.file(&self.own_file);
        own.into_iter().chain(self.items.iter().filter_map(Node::file)).chain(self.environments())
    }

    /// The paths of all files, `bruno.json` included.
    pub(crate) fn paths(&self) -> Vec<&RelPath> {
        let config = self.file(&RelPath::default().join(Format::Bru.marker_file()));
        config.into_iter().chain(self.files()).map(|file| &file.path).collect()
    }

    /// The size of all its files together.
    pub(super) fn bytes(&self) -> u64 {
        self.by_path.values().map(|file| file.len).sum()
    }

    /// The requests in the CLI's order, broken ones included.
    pub(crate) fn requests(&self) -> impl Iterator<Item = &Arc<File>> {
        self.items.iter().filter_map(|item| match item {
            Node::Request(file) => Some(file),
            Node::Folder(_) => None,
        })
    }

    /// The folders in the CLI's order.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.items.iter().filter_map(|item| match item {
            Node::Folder(folder) => Some(&**folder),
            Node::Request(_) => None,
        })
    }

    /// The environment files, by name.
    pub(crate) fn environments(&self) -> Vec<&Arc<File>> {
        let mut files: Vec<_> =
            self.by_path.values().filter(|file| file.kind == FileKind::Environment).collect();
        files.sort_by_key(|file| stem(&file.path));
        files
    }

    /// The folders whose files are unknown, that of the environments included.
    pub(crate) fn unlisted_folders(&self) -> impl Iterator<Item = &RelPath> {
        self.scanned_folders.iter().filter(|(_, fault)| fault.is_some()).map(|(path, _)| path)
    }

    /// The file at `path`, which may also be bruno.json.
    pub(crate) fn file(&self, path: &RelPath) -> Option<&Arc<File>> {
        self.by_path.get(path)
    }

    /// The files of other tools that have the extension of a request.
    pub(super) fn foreign_files(&self) -> impl Iterator<Item = &RelPath> {
        self.by_path.values().filter(|file| file.is_foreign).map(|file| &file.path)
    }

    /// What a tool that reports on the whole of it has to say about what it left out.
    pub(crate) fn warning(&self) -> Option<String> {
        if self.odd_names.is_empty() {
            return None;
        }
        let names = some_of(self.odd_names.iter().map(RelPath::to_string), 10);
        Some(format!(
            "These were left out, because their names are not UTF-8: {names}. Ask the user to rename them."
        ))
    }
}

impl Node {
    pub(crate) fn path(&self) -> &RelPath {
        match self {
            Self::Folder(folder) => &folder.path,
            Self::Request(file) => &file.path,
        }
    }

    /// The request's file, or the folder's settings file.
    pub(crate) fn file(&self) -> Option<&Arc<File>> {
        match self {
            Self::Folder(folder) => folder.settings.as_ref(),
            Self::Request(file) => Some(file),
        }
    }

    /// Why it cannot be read.
    pub(crate) fn error(&self) -> Option<&Error> {
        match self {
            Self::Folder(folder) if folder.fault.is_some() => folder.fault.as_ref(),
            _ => self.file()?.summary.as_ref().err().map(|error| &**error),
        }
    }
}

impl File {
    fn seq(&self) -> Option<f64> {
        self.summary.as_ref().ok()?.seq
    }
}

/// What is directly in one folder.
#[derive(Default)]
struct Level<'a> {
    files: Vec<&'a Arc<File>>,
    folders: Vec<Folder>,
}

impl Level<'_> {
    fn revision(&mut self, folder: &RelPath) -> Revision {
        self.files.sort_unstable_by_key(|file| &file.path);
        let files = self.files.iter().map(|file| (&file.path, file.revision.as_ref()));
        let folders = self.folders.iter().map(|inner| (&inner.path, Some(&inner.revision)));
        let parts = files.chain(folders).flat_map(|(path, revision)| {
            let name = path.as_str().strip_prefix(folder.as_str()).unwrap_or_default();
            [name.as_bytes(), revision.map_or(&[][..], Revision::as_ref)]
        });
        Revision::of_parts(parts)
    }

    fn into_items(mut self) -> Vec<Node> {
        self.files.retain(|file| file.kind == FileKind::Request);
        order::requests(&mut self.files, |file| (file.path.name(), file.seq()));
        let folders = order::folders(self.folders, |f| {
            (f.path.name(), f.settings.as_ref().and_then(|file| file.seq()))
        });
        let requests = self.files.into_iter().map(|file| Node::Request(file.clone()));
        folders.into_iter().map(|folder| Node::Folder(Box::new(folder))).chain(requests).collect()
    }
}

fn parent_of(path: &RelPath) -> &str {
    path.as_str().rsplit_once('/').map_or("", |(parent, _)| parent)
}
