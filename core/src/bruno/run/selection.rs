//! Which requests a run sends, and which files of the collection it needs for that.
//!
//! Tags and `testsOnly` are applied here and not by `bru`. So they work alike in all its versions,
//! spare the requests of `runFirst`, and what is left out cannot make the run fail.

use std::collections::{BTreeMap, BTreeSet};

use super::Options;
use super::scripts::{Needs, has_checks};
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, names};
use crate::bruno::format::FileKind;
use crate::bruno::insight::variables::{Chain, text};
use crate::bruno::model::{Config, Document};
use crate::ports::storage::{Fault, Kind, Limit, Visit};
use crate::{Error, RelPath, Result, without_dots};

/// What a caller asked to run.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Request(&'a str),
    Folder { path: &'a str, is_recursive: bool },
}

/// The files of one run, each read once.
pub(super) struct Selection<'a> {
    bruno: &'a Bruno,
    pub(super) collection: &'a Collection,
    pub(super) config: Config,
    /// Requests and settings files by path; `None` for a settings file that does not exist.
    documents: BTreeMap<RelPath, Option<Document>>,
    pub(super) first: Vec<RelPath>,
    pub(super) targets: Vec<RelPath>,
    /// The requests that scripts name in `bru.runRequest`.
    pub(super) called: BTreeSet<RelPath>,
    /// The other requests, if a script could call any.
    pub(super) callable: BTreeSet<RelPath>,
    /// The files that scripts could load.
    pub(super) modules: BTreeSet<RelPath>,
    /// The folder that the targets come from, and whether from its subfolders too.
    pub(super) folder: Option<(RelPath, bool)>,
    /// The targets that cannot be sent, each with the reason.
    pub(super) skipped: Vec<(RelPath, String)>,
    /// How many targets the tags and `testsOnly` left out.
    pub(super) filtered: usize,
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        bruno: &'a Bruno,
        collection: &'a Collection,
        target: Target<'_>,
        options: &Options,
    ) -> Result<Self> {
        let marker = RelPath::default().join(collection.format.marker_file());
        let bytes = read(bruno, collection, &marker)?.unwrap_or_default();
        let mut selection = Self {
            bruno,
            collection,
            config: Config::parse(collection.format, &marker, &bytes)?,
            documents: BTreeMap::new(),
            first: Vec::new(),
            targets: Vec::new(),
            called: BTreeSet::new(),
            callable: BTreeSet::new(),
            modules: BTreeSet::new(),
            folder: None,
            skipped: Vec::new(),
            filtered: 0,
        };
        selection.load_settings(&RelPath::default())?;
        for given in options.run_first.iter().flatten() {
            let path = selection.load_named(given).map_err(|error| error.within("runFirst"))?;
            selection.first.push(path);
        }
        selection.choose_targets(target, options)?;
        selection.follow_scripts(options.is_developer())?;
        Ok(selection)
    }

    /// The requests that are sure or likely to be sent.
    pub(super) fn expected(&self) -> impl Iterator<Item = &RelPath> {
        self.first.iter().chain(&self.targets).chain(&self.called)
    }

    pub(super) fn document(&self, path: &RelPath) -> Option<&Document> {
        self.documents.get(path)?.as_ref()
    }

    /// A selected request with the settings files that it inherits from, the outermost first.
    pub(super) fn files_of(&self, request: &RelPath) -> Vec<(&RelPath, &Document)> {
        let settings = std::iter::successors(request.parent(), RelPath::parent)
            .map(|f| self.collection.settings_file(&f));
        let loaded = |path: RelPath| {
            self.documents.get_key_value(&path).and_then(|(key, file)| Some((key, file.as_ref()?)))
        };
        let mut files: Vec<_> = [request.clone()].into_iter().chain(settings).filter_map(loaded).collect();
        files.reverse();
        files
    }

    pub(super) fn chain(&self, request: &RelPath) -> Option<Chain<'_>> {
        let mut files: Vec<_> =
            self.files_of(request).into_iter().map(|(path, file)| (path.as_str(), file.model())).collect();
        let own = files.pop()?;
        let has_top =
            files.first().is_some_and(|(path, _)| *path == self.collection.format.collection_file());
        let top = has_top.then(|| files.remove(0));
        Some(Chain::new(top, files, own))
    }

    fn choose_targets(&mut self, target: Target<'_>, options: &Options) -> Result<()> {
        match target {
            Target::Request(given) => {
                let path = self.load_named(given)?;
                self.consider(path, options);
            }
            Target::Folder { path, is_recursive } => {
                let folder = self.bruno.reading(self.collection, |editing| editing.folder(path))?;
                self.load_settings(&folder)?;
                let snapshot = self.bruno.folder_snapshot(self.collection, &folder)?;
                let is_wanted = |path: &RelPath| is_recursive || path.parent().as_ref() == Some(&folder);
                for item in snapshot.items.iter().filter(|item| is_wanted(item.path())) {
                    let is_request = item.file().is_some_and(|file| file.kind == FileKind::Request);
                    let path = item.path().clone();
                    // The listing's error quotes nothing from the file.
                    match item
                        .error()
                        .cloned()
                        .map_or_else(|| if is_request { self.load(&path) } else { Ok(()) }, Err)
                    {
                        Ok(()) if is_request => self.consider(path, options),
                        Err(error) if is_request || item.file().is_none() => {
                            self.skipped.push((path, first_line(&error)))
                        }
                        _ => {}
                    }
                }
                self.folder = Some((folder, is_recursive));
            }
        }
        Ok(())
    }

    fn consider(&mut self, path: RelPath, options: &Options) {
        let files = self.files_of(&path);
        let Some(model) = files.last().map(|(_, own)| own.model()) else { return };
        let has_any = |wanted: &[String]| {
            let lists =
                files.iter().flat_map(|(_, file)| [&file.model()["tags"], &file.model()["meta"]["tags"]]);
            lists
                .filter_map(|list| list.as_array())
                .flatten()
                .any(|tag| wanted.iter().any(|name| tag == name))
        };
        let is_included = options.include_tags.as_deref().is_none_or(|tags| tags.is_empty() || has_any(tags));
        let is_excluded = options.exclude_tags.as_deref().is_some_and(has_any);
        if !is_included || is_excluded || options.tests_only == Some(true) && !has_checks(model) {
            self.filtered += 1;
        } else if matches!(text(&model["type"]), "http-request" | "graphql-request") {
            self.targets.push(path);
        } else {
            let reason =
                format!("bru sends only HTTP and GraphQL requests, and this is a {}.", text(&model["type"]));
            self.skipped.push((path, reason));
        }
    }

    /// Adds what the scripts of the chosen requests may call or load, and so on from there.
    fn follow_scripts(&mut self, is_developer: bool) -> Result<()> {
        let mut needs = Needs::default();
        let mut pending: Vec<RelPath> = self.expected().cloned().collect();
        let (mut scanned, mut has_modules, mut has_all) = (BTreeSet::new(), false, false);
        loop {
            for (path, file) in pending.drain(..).flat_map(|request| self.files_of(&request)) {
                if scanned.insert(path.clone()) {
                    needs.add_model(file.model());
                }
            }
            if needs.modules && !std::mem::replace(&mut has_modules, true) {
                self.find_modules(is_developer, &mut needs)?;
            }
            self.add_required(&RelPath::default(), is_developer, &mut needs);
            for given in std::mem::take(&mut needs.requests) {
                let extension = format!(".{}", self.collection.format.extension());
                let name = [given.trim_start_matches('/').trim_end_matches(&extension), &extension].concat();
                let Ok(path) = self.collection.request_path(&name) else {
                    needs.any_request = true;
                    continue;
                };
                // What is missing or broken fails the script that calls it, as it would in place.
                if self.load(&path).is_ok() && self.called.insert(path.clone()) {
                    pending.push(path);
                }
            }
            if needs.any_request && !std::mem::replace(&mut has_all, true) {
                for file in self.bruno.snapshot(self.collection)?.requests() {
                    if self.load(&file.path).is_ok() {
                        self.callable.insert(file.path.clone());
                        pending.push(file.path.clone());
                    }
                }
            }
            if pending.is_empty() {
                return Ok(());
            }
        }
    }

    /// A safe script can only load code, but a developer script can read anything.
    fn find_modules(&mut self, is_developer: bool, needs: &mut Needs) -> Result<()> {
        let visit = |path: &RelPath, kind| match kind {
            _ if names::is_never_entered(path.name()) => Visit::Skip,
            Kind::Folder => Visit::Enter,
            _ if self.collection.kind_of(path).is_some() => Visit::Skip,
            _ if is_developer || is_module(path) => Visit::List,
            _ => Visit::Skip,
        };
        let limit = self.bruno.settings.snapshot_file_limit;
        let with_folders = Limit { most: limit.most.saturating_mul(2), ..limit };
        let entries = self.bruno.ports.storage.scan(&self.collection.location, with_folders, &visit)?;
        self.add_required(&RelPath::default(), is_developer, needs);
        for entry in entries.into_iter().filter(|entry| entry.metadata.kind != Kind::Folder) {
            let folder = entry.path.parent().unwrap_or_default();
            self.add_module(entry.path, needs);
            self.add_required(&folder, is_developer, needs);
        }
        Ok(())
    }

    /// Adds the files that code in `folder` names, and those that they name. A search would miss
    /// the ones behind a link or in `node_modules`.
    fn add_required(&mut self, folder: &RelPath, is_developer: bool, needs: &mut Needs) {
        let mut pending: Vec<_> = needs.files.drain(..).map(|given| (folder.clone(), given)).collect();
        while let Some((folder, given)) = pending.pop() {
            let top = self.collection.location.absolute();
            let wanted = without_dots(&top.join(folder.as_str()).join(given));
            let Some(path) = RelPath::between(&top, &wanted).filter(|path| !path.is_root()) else { continue };
            let folder = path.parent().unwrap_or_default();
            let path = if is_module(&path) { path } else { folder.join(format!("{}.js", path.name())) };
            // For a developer script the packages are linked.
            if !(is_developer && path.parts().any(names::is_never_entered)) {
                self.add_module(path, needs);
                pending.extend(needs.files.drain(..).map(|given| (folder.clone(), given)));
            }
        }
    }

    fn add_module(&mut self, path: RelPath, needs: &mut Needs) {
        if self.modules.insert(path.clone())
            && is_code(&path)
            && let Ok(Some(bytes)) = read(self.bruno, self.collection, &path)
        {
            needs.add(&String::from_utf8_lossy(&bytes));
        }
    }

    fn load_named(&mut self, given: &str) -> Result<RelPath> {
        let (path, _) = self.bruno.reading(self.collection, |editing| editing.request(given))?;
        self.load(&path)?;
        Ok(path)
    }

    /// Reads a request and what it inherits.
    fn load(&mut self, path: &RelPath) -> Result<()> {
        self.load_settings(&path.parent().unwrap_or_default())?;
        self.load_file(path, FileKind::Request)?;
        self.document(path).map(drop).ok_or_else(|| Fault::NotFound.at(&self.collection.at(path)).into())
    }

    fn load_settings(&mut self, folder: &RelPath) -> Result<()> {
        std::iter::successors(Some(folder.clone()), RelPath::parent).try_for_each(|folder| {
            let kind = if folder.is_root() { FileKind::Collection } else { FileKind::Folder };
            self.load_file(&self.collection.settings_file(&folder), kind)
        })
    }

    fn load_file(&mut self, path: &RelPath, kind: FileKind) -> Result<()> {
        if !self.documents.contains_key(path) {
            let bytes = read(self.bruno, self.collection, path)?;
            let document = bytes.map(|bytes| Document::parse(self.collection.format, kind, path, &bytes));
            self.documents.insert(path.clone(), document.transpose()?);
        }
        Ok(())
    }
}

/// A file of the collection, within the size limit.
pub(super) fn read(bruno: &Bruno, collection: &Collection, path: &RelPath) -> Result<Option<Vec<u8>>> {
    Ok(bruno.ports.storage.read(&collection.at(path), bruno.settings.file_limit)?.map(|file| file.bytes))
}

fn is_code(path: &RelPath) -> bool {
    [".js", ".cjs", ".mjs"].iter().any(|extension| path.as_str().ends_with(extension))
}

fn is_module(path: &RelPath) -> bool {
    is_code(path) || path.as_str().ends_with(".json")
}

fn first_line(error: &Error) -> String {
    error.message().lines().next().unwrap_or_default().to_owned()
}
