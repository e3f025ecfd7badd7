//! The files that requests inherit from: the collection's own, and their folders'.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Reader, folders_above};
use crate::bruno::analysis::variables::Chain;
use crate::bruno::format::{Config, Document, ParsedFile};
use crate::bruno::model::FileKind;
use crate::bruno::model::view::{ConfigView, Item};
use crate::{Error, RelPath, Result};

/// The settings files above some requests, each read once.
pub(crate) struct Inheritance {
    /// The path and the contents of each loaded folder's settings file, which may not exist.
    settings: BTreeMap<RelPath, (RelPath, Result<Option<Document>>)>,
    /// The marker file, or why it cannot be read.
    pub(crate) config: Result<Config>,
    /// The collection's shared settings together with its `config`, as the YAML format has them.
    root_model: Value,
}

impl Reader<'_> {
    /// Reads what the given requests inherit from.
    pub(crate) fn inheritance<'p>(&self, requests: impl IntoIterator<Item = &'p RelPath>) -> Inheritance {
        let (root, config) = (RelPath::default(), self.config());
        let own_file = self.collection.settings_file(&root);
        let own = match &config {
            Ok(Config::Yaml(document)) => Ok(Some(document.clone())),
            _ => self.document(&own_file),
        };
        let mut root_model = own.iter().flatten().next().map_or(json!({}), |own| own.model().clone());
        if let Ok(config) = &config {
            root_model["config"] = config.model().clone();
        }
        let mut inheritance =
            Inheritance { settings: BTreeMap::from([(root, (own_file, own))]), config, root_model };
        for request in requests {
            inheritance.load(self, &request.parent().unwrap_or_default());
        }
        inheritance
    }
}

impl Inheritance {
    /// Reads the settings of `folder` and of those above it, unless that was done already.
    pub(crate) fn load(&mut self, reader: &Reader<'_>, folder: &RelPath) {
        for folder in std::iter::once(folder.clone()).chain(folders_above(folder)) {
            if self.settings.contains_key(&folder) {
                return;
            }
            let path = reader.collection.settings_file(&folder);
            let document = reader.file(&path).map(|file| file.and_then(ParsedFile::into_document));
            self.settings.insert(folder, (path, document));
        }
    }

    /// The chain of the request at `path`, without the files that cannot be read.
    pub(crate) fn chain<'a>(&'a self, path: &'a RelPath, model: &'a Value) -> Chain<'a> {
        let collection =
            self.settings.get(&RelPath::default()).map(|(file, _)| (file.as_str(), &self.root_model));
        let folders =
            self.files_above(path).into_iter().filter(|(_, document)| document.kind() == FileKind::Folder);
        Chain::new(
            collection,
            folders.map(|(file, document)| (file.as_str(), document.model())),
            (path.as_str(), model),
        )
    }

    /// The readable settings files that the request at `path` inherits from, the outermost first.
    pub(crate) fn files_above(&self, path: &RelPath) -> Vec<(&RelPath, &Document)> {
        let loaded = folders_above(path).filter_map(|folder| self.settings.get(&folder));
        let mut files: Vec<_> =
            loaded.filter_map(|(file, document)| Some((file, document.as_ref().ok()?.as_ref()?))).collect();
        files.reverse();
        files
    }

    /// Why the settings of `folder`, or of those above it, cannot be read.
    pub(crate) fn errors(&self, folder: &RelPath) -> Vec<&Error> {
        let folders = std::iter::once(folder.clone()).chain(folders_above(folder));
        let of_folders = folders.filter_map(|folder| self.settings.get(&folder)?.1.as_ref().err());
        let mut errors: Vec<&Error> = of_folders.chain(self.config.as_ref().err()).collect();
        errors.dedup();
        errors
    }

    /// The collection's configuration, which is empty if it cannot be read.
    pub(crate) fn config_view(&self) -> ConfigView<'_> {
        Item::new(&self.root_model).config()
    }
}
