//! Which requests a run sends, and which files of the collection it needs for that.
//!
//! Tags, `methods` and `testsOnly` are applied here and not by `bru`. So they work alike in all its versions,
//! spare the requests of `runFirst`, and what is left out cannot make the run fail.

use std::collections::{BTreeMap, BTreeSet};

use super::Options;
use super::draft::{Draft, Wanted};
use crate::bruno::analysis::scripts::Call;
use crate::bruno::analysis::scripts::{Script, has_checks, is_sandbox_module};
use crate::bruno::analysis::variables::Chain;
use crate::bruno::format::Document;
use crate::bruno::model::view::Item;
use crate::bruno::store::{Inheritance, Node, Reader, names};
use crate::{Error, RelPath, Result, without_dots};

/// What a caller asked to run.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Request(&'a str),
    /// A request that no file holds.
    Draft(Wanted<'a>),
    Folder {
        path: &'a str,
        is_recursive: bool,
        /// Whether its WebSocket and gRPC requests are sent. One that is named itself always is.
        with_streams: bool,
    },
    /// Requests and folders, in this order.
    List {
        paths: &'a [String],
        with_streams: bool,
    },
}

/// The files of one run, each read once.
pub(super) struct Selection<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) inheritance: Inheritance,
    requests: BTreeMap<RelPath, Document>,
    pub(super) first: Vec<RelPath>,
    pub(super) targets: Vec<RelPath>,
    /// The requests and folders that the call named, before any filter.
    pub(super) named: Vec<RelPath>,
    /// The target, if no file holds it.
    pub(super) draft: Option<Draft>,
    /// The requests that scripts name in `bru.runRequest`.
    pub(super) called: BTreeSet<RelPath>,
    /// The other requests, if a script could call any.
    pub(super) callable: BTreeSet<RelPath>,
    /// The files that scripts could load.
    pub(super) modules: BTreeSet<RelPath>,
    /// The folder that the targets come from, and whether from its subfolders too.
    pub(super) folder: Option<(RelPath, bool)>,
    /// Whether the WebSocket and gRPC requests in folders are sent.
    with_streams: bool,
    /// The targets that are not sent for their kind, each with the reason.
    pub(super) skipped: Vec<(RelPath, String)>,
    /// The files and folders among the targets that cannot be read, each with the reason.
    pub(super) unreadable: Vec<(RelPath, String)>,
    /// How many targets the filters left out.
    pub(super) filtered: usize,
    pub(super) warnings: Vec<String>,
}

/// What some scripts may need besides the files of their own request.
#[derive(Default)]
struct Needs {
    /// The paths that they spell out for `bru.runRequest`.
    requests: Vec<String>,
    /// Whether they may compute such a path.
    any_request: bool,
    /// Whether they may load a file of the collection.
    modules: bool,
    /// The relative paths that they spell out for `require`.
    files: Vec<String>,
}

impl Needs {
    /// Comments count too: to copy too much only costs time.
    fn add(&mut self, code: &str) {
        for found in Script::scan(code).uses {
            match found.call {
                Call::RunRequest(Some(path)) => self.requests.push(path.text.to_owned()),
                Call::RunRequest(None) => self.any_request = true,
                Call::Require(Some(module)) => {
                    self.modules |= !is_sandbox_module(module.text);
                    if module.text.starts_with('.') {
                        self.files.push(module.text.to_owned());
                    }
                }
                Call::Require(None) | Call::IndirectRequire => self.modules = true,
                _ => {}
            }
        }
    }
}

impl<'a> Selection<'a> {
    pub(super) fn new(reader: &'a Reader<'a>, target: Target<'_>, options: &Options) -> Result<Self> {
        let mut selection = Self {
            reader,
            inheritance: reader.inheritance([]),
            requests: BTreeMap::new(),
            first: Vec::new(),
            targets: Vec::new(),
            named: Vec::new(),
            draft: None,
            called: BTreeSet::new(),
            callable: BTreeSet::new(),
            modules: BTreeSet::new(),
            folder: None,
            with_streams: matches!(
                target,
                Target::Folder { with_streams: true, .. } | Target::List { with_streams: true, .. }
            ),
            skipped: Vec::new(),
            unreadable: Vec::new(),
            filtered: 0,
            warnings: Vec::new(),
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

    /// Whether one of those is a WebSocket or gRPC request.
    pub(super) fn has_streams(&self) -> bool {
        self.expected().filter_map(|path| self.request(path)).any(Item::is_stream)
    }

    pub(super) fn request(&self, path: &RelPath) -> Option<Item<'_>> {
        Some(Item::new(self.requests.get(path)?.model()))
    }

    /// A selected request with the settings files that it inherits from, the outermost first.
    pub(super) fn files_of(&self, request: &RelPath) -> Vec<(&RelPath, &Document)> {
        let mut files = self.inheritance.files_above(request);
        files.extend(self.requests.get_key_value(request));
        files
    }

    pub(super) fn chain(&self, request: &RelPath) -> Option<Chain<'_>> {
        let (path, document) = self.requests.get_key_value(request)?;
        Some(self.inheritance.chain(path, document.model()))
    }

    fn choose_targets(&mut self, target: Target<'_>, options: &Options) -> Result<()> {
        match target {
            Target::Request(given) => self.add_request(given, options)?,
            Target::Draft(wanted) => {
                let (draft, document) = Draft::new(self.reader, wanted, &self.first, &mut self.warnings)?;
                self.load_settings(&draft.path.parent().unwrap_or_default())?;
                self.requests.insert(draft.path.clone(), document);
                self.named.push(draft.path.clone());
                self.consider(draft.path.clone(), true, options);
                self.draft = Some(draft);
            }
            Target::Folder { path, is_recursive, .. } => self.add_folder(path, is_recursive, options)?,
            Target::List { paths, .. } => {
                for given in paths {
                    self.add_either(given, options).map_err(|error| error.within("relativePaths"))?;
                }
                if paths.len() > 1 {
                    self.folder = None;
                }
            }
        }
        Ok(())
    }

    fn add_either(&mut self, given: &str, options: &Options) -> Result<()> {
        match self.reader.request_or_folder(given)? {
            (_, true) => self.add_folder(given, true, options),
            (_, false) => self.add_request(given, options),
        }
    }

    fn add_request(&mut self, given: &str, options: &Options) -> Result<()> {
        let path = self.load_named(given)?;
        self.named.push(path.clone());
        self.consider(path, true, options);
        Ok(())
    }

    fn add_folder(&mut self, given: &str, is_recursive: bool, options: &Options) -> Result<()> {
        let folder = self.reader.folder(given)?;
        self.load_settings(&folder)?;
        let snapshot = self.reader.store.folder_snapshot(&self.reader.collection, &folder)?;
        self.warnings.extend(snapshot.warning());
        for node in &snapshot.items {
            if is_recursive || node.path().parent().as_ref() == Some(&folder) {
                self.consider_listed(node, options);
            }
        }
        self.named.push(folder.clone());
        self.folder = Some((folder, is_recursive));
        Ok(())
    }

    /// The listing's error is preferred, because it quotes nothing from the file.
    fn consider_listed(&mut self, node: &Node, options: &Options) {
        let path = node.path().clone();
        match (node, node.error()) {
            (Node::Request(_), None) => match self.load(&path) {
                Ok(()) => self.consider(path, self.with_streams, options),
                Err(error) => self.unreadable.push((path, first_line(&error))),
            },
            (Node::Request(_), Some(error)) => self.unreadable.push((path, first_line(error))),
            // Broken settings are reported with each request that inherits them.
            (Node::Folder(_), Some(error)) if node.file().is_none() => {
                self.unreadable.push((path, first_line(error)))
            }
            (Node::Folder(_), _) => {}
        }
    }

    fn consider(&mut self, path: RelPath, may_be_stream: bool, options: &Options) {
        let (Some(chain), Some(item)) = (self.chain(&path), self.request(&path)) else { return };
        let is_included =
            options.include_tags.as_deref().is_none_or(|tags| tags.is_empty() || chain.has_any_tag(tags));
        let is_excluded = options.exclude_tags.as_deref().is_some_and(|tags| chain.has_any_tag(tags));
        let methods = options.methods();
        let has_method =
            methods.is_empty() || methods.contains(&item.request().method().to_ascii_uppercase());
        if !is_included || is_excluded || !has_method || options.tests_only == Some(true) && !has_checks(item)
        {
            self.filtered += 1;
            return;
        }
        let reason = if item.is_http() {
            return self.targets.push(path);
        } else if !item.is_stream() {
            format!("It is of the type {}, which cannot be sent.", item.item_type())
        } else if !methods.is_empty() {
            format!("methods chooses among HTTP requests, and this is a {}.", item.item_type())
        } else if !may_be_stream {
            format!(
                "It is a {}. To send it, add includeStreams: true, or run it by itself.",
                item.item_type()
            )
        } else {
            return self.targets.push(path);
        };
        self.skipped.push((path, reason));
    }

    /// Adds what the scripts of the chosen requests may call or load, and so on from there.
    fn follow_scripts(&mut self, is_developer: bool) -> Result<()> {
        let mut needs = Needs::default();
        let mut pending: Vec<RelPath> = self.expected().cloned().collect();
        let (mut scanned, mut has_modules, mut has_all) = (BTreeSet::new(), false, false);
        loop {
            for (path, file) in pending.drain(..).flat_map(|request| self.files_of(&request)) {
                if scanned.insert(path.clone()) {
                    Item::new(file.model()).scripts().for_each(|code| needs.add(code));
                }
            }
            if needs.modules && !std::mem::replace(&mut has_modules, true) {
                self.find_modules(is_developer, &mut needs)?;
            }
            self.add_required(&RelPath::default(), is_developer, &mut needs);
            for given in std::mem::take(&mut needs.requests) {
                let extension = format!(".{}", self.reader.collection.format.extension());
                let name = [given.trim_start_matches('/').trim_end_matches(&extension), &extension].concat();
                let Ok(path) = self.reader.collection.request_path(&name) else {
                    needs.any_request = true;
                    continue;
                };
                // What is missing or broken fails the script that calls it, as it would in place.
                if self.load(&path).is_ok() && self.called.insert(path.clone()) {
                    pending.push(path);
                }
            }
            if needs.any_request && !std::mem::replace(&mut has_all, true) {
                for file in self.reader.snapshot()?.requests() {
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
        let collection = &self.reader.collection;
        let is_wanted =
            |path: &RelPath| collection.kind_of(path).is_none() && (is_developer || is_module(path));
        let files = self.reader.store.files_below(&collection.location, is_wanted)?;
        self.add_required(&RelPath::default(), is_developer, needs);
        for path in files {
            let folder = path.parent().unwrap_or_default();
            self.add_module(path, needs);
            self.add_required(&folder, is_developer, needs);
        }
        Ok(())
    }

    /// Adds the files that code in `folder` names, and those that they name. A search would miss
    /// the ones behind a link or in `node_modules`.
    fn add_required(&mut self, folder: &RelPath, is_developer: bool, needs: &mut Needs) {
        let mut pending: Vec<_> = needs.files.drain(..).map(|given| (folder.clone(), given)).collect();
        while let Some((folder, given)) = pending.pop() {
            let top = self.reader.collection.location.absolute();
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
            && names::is_code(path.name())
            && let Ok(Some(bytes)) = self.reader.read(&path)
        {
            needs.add(&String::from_utf8_lossy(&bytes));
        }
    }

    fn load_named(&mut self, given: &str) -> Result<RelPath> {
        let (path, _) = self.reader.request(given)?;
        self.load(&path)?;
        Ok(path)
    }

    /// Reads a request and what it inherits.
    fn load(&mut self, path: &RelPath) -> Result<()> {
        self.load_settings(&path.parent().unwrap_or_default())?;
        if !self.requests.contains_key(path) {
            self.requests.insert(path.clone(), self.reader.parse(path, &self.reader.read_existing(path)?)?);
        }
        Ok(())
    }

    fn load_settings(&mut self, folder: &RelPath) -> Result<()> {
        self.inheritance.load(self.reader, folder);
        match self.inheritance.errors(folder).first() {
            Some(&error) => Err(error.clone()),
            None => Ok(()),
        }
    }
}

fn is_module(path: &RelPath) -> bool {
    names::is_code(path.name()) || path.as_str().ends_with(".json")
}

fn first_line(error: &Error) -> String {
    error.message().lines().next().unwrap_or_default().to_owned()
}
