//! The files that requests inherit from, and reading many files as models.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::variables::Chain;
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, Snapshot};
use crate::bruno::format::{FileKind, Format};
use crate::bruno::model::{Config, Document};
use crate::{Error, RelPath};

/// The models of a collection's own file and of its folders' files.
pub(in crate::bruno) struct Tree {
    /// The settings file and its model for each folder that has one. The root always has, and in
    /// both formats its model holds the `config`.
    settings: BTreeMap<RelPath, (RelPath, Value)>,
    /// The files that were left out because they cannot be read, and why.
    pub(in crate::bruno) unreadable: Vec<(RelPath, Error)>,
}

impl Tree {
    /// Reads what the given requests inherit from.
    pub(in crate::bruno) fn read<'a>(
        bruno: &Bruno,
        collection: &Collection,
        requests: impl IntoIterator<Item = &'a RelPath>,
    ) -> Self {
        let mut folders = std::collections::BTreeSet::from([RelPath::default()]);
        for request in requests {
            for folder in folders_above(request) {
                if !folders.insert(folder) {
                    break;
                }
            }
        }
        let mut tree = Self { settings: BTreeMap::new(), unreadable: Vec::new() };
        for folder in folders {
            let path = collection.settings_file(&folder);
            match bruno.model_at(collection, &path) {
                Ok(Some(model)) => drop(tree.settings.insert(folder, (path, model))),
                Ok(None) => {}
                Err(error) => tree.unreadable.push((path, error)),
            }
        }
        let root = RelPath::default();
        let own =
            tree.settings.entry(root.clone()).or_insert_with(|| (collection.settings_file(&root), json!({})));
        if collection.format == Format::Bru {
            let marker = root.join(collection.format.marker_file());
            match bruno.model_at(collection, &marker) {
                Ok(model) => own.1["config"] = model.map_or(Value::Null, |mut model| model["config"].take()),
                Err(error) => tree.unreadable.push((marker, error)),
            }
        }
        tree
    }

    /// The chain of the request at `path`.
    pub(in crate::bruno) fn chain<'a>(&'a self, path: &'a RelPath, model: &'a Value) -> Chain<'a> {
        let found = folders_above(path).filter_map(|folder| self.settings.get(&folder));
        let mut above: Vec<_> = found.map(|(file, model)| (file.as_str(), model)).collect();
        let collection = above.pop();
        Chain::new(collection, above.into_iter().rev(), (path.as_str(), model))
    }

    /// The collection's configuration, in the shape of `bruno.json`.
    pub(in crate::bruno) fn config(&self) -> &Value {
        self.settings.get(&RelPath::default()).map_or(&Value::Null, |(_, model)| &model["config"])
    }
}

/// From the request's own folder up to the root.
pub(super) fn folders_above(path: &RelPath) -> impl Iterator<Item = RelPath> + use<> {
    std::iter::successors(path.parent(), RelPath::parent)
}

/// A file of a collection that parsed.
pub(super) enum Parsed {
    Document(FileKind, Document),
    /// `bruno.json`. Its model is `{config}`, as in the YAML marker.
    Config(Config, Value),
}

impl Parsed {
    /// The error quotes nothing from the file, because any line may hold a credential.
    pub(super) fn new(collection: &Collection, path: &RelPath, bytes: &[u8]) -> crate::Result<Self> {
        let Some(kind) = collection.kind_of(path) else {
            let config = Config::parse(collection.format, path, bytes)?;
            let model = json!({"config": config.model()});
            return Ok(Self::Config(config, model));
        };
        let document = Document::parse(collection.format, kind, path, bytes);
        document.map(|document| Self::Document(kind, document)).map_err(|error| {
            let first_line = error.message().lines().next().unwrap_or_default();
            Error::new(error.code(), first_line, error.hint()).with("line", error.to_json()["line"].take())
        })
    }

    pub(super) fn model(&self) -> &Value {
        match self {
            Self::Document(_, document) => document.model(),
            Self::Config(_, model) => model,
        }
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Self::Document(_, document) => document.text(),
            Self::Config(config, _) => config.text(),
        }
    }

    /// This file, changed as little as possible so that it holds `after`.
    pub(super) fn edit(&self, after: Value) -> crate::Result<Self> {
        Ok(match self {
            Self::Document(kind, document) => Self::Document(*kind, document.edit(&after)?),
            Self::Config(config, _) => Self::Config(config.edit(&after["config"])?, after),
        })
    }
}

impl Bruno {
    pub(super) fn parsed_at(&self, collection: &Collection, path: &RelPath) -> crate::Result<Option<Parsed>> {
        let contents = self.ports.storage.read(&collection.at(path), self.settings.file_limit)?;
        contents.map(|contents| Parsed::new(collection, path, &contents.bytes)).transpose()
    }

    fn model_at(&self, collection: &Collection, path: &RelPath) -> crate::Result<Option<Value>> {
        Ok(self.parsed_at(collection, path)?.map(|parsed| parsed.model().clone()))
    }

    /// Hands each file to `take` with its index, on several threads. No model outlives its turn,
    /// so memory does not grow with the collection. Files that are gone are passed over.
    pub(super) fn parse_each(
        &self,
        collection: &Collection,
        paths: &[&RelPath],
        take: impl Fn(usize, &RelPath, crate::Result<Parsed>) + Sync,
    ) {
        self.ports.storage.read_many(
            &collection.location,
            paths,
            self.settings.file_limit,
            &|index, contents| {
                if let (Some(path), Some(contents)) = (paths.get(index), contents.transpose()) {
                    let parsed = contents
                        .map_err(Error::from)
                        .and_then(|file| Parsed::new(collection, path, &file.bytes));
                    take(index, path, parsed);
                }
            },
        );
    }
}

/// The paths of all files of a collection, `bruno.json` included.
pub(super) fn all_paths<'a>(collection: &Collection, snapshot: &'a Snapshot) -> Vec<&'a RelPath> {
    let marker = RelPath::default().join(collection.format.marker_file());
    let config = snapshot.file(&marker).filter(|_| collection.format == Format::Bru);
    config.into_iter().chain(snapshot.files()).map(|file| &file.path).collect()
}
