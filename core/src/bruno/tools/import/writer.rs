//! Adding the requests and folders of a tree, whatever their source.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::{Map, Value, json};

use super::free_names::{FreeNames, one_line};
use super::tree::{Naming, Node};
use crate::bruno::format::Document;
use crate::bruno::format::fit::{Concession, fit, is_about_contents};
use crate::bruno::model::patch::normalize;
use crate::bruno::model::{FileKind, Format};
use crate::bruno::store::{Editor, names};
use crate::bruno::tools::losses::Loss;
use crate::ports::storage::{Fault, Limit};
use crate::sync::threads;
use crate::{Location, RelPath, Result};

/// The one writer of imports. It adds each node last in its folder.
#[derive(Default)]
pub(crate) struct Adder {
    /// Whether a value that the format cannot hold stops the import. Otherwise it is a loss.
    is_strict: bool,
    /// The next `seq` and the free names in each folder.
    places: HashMap<RelPath, (u64, FreeNames)>,
    /// The requests that have their places, and no texts yet.
    waiting: Vec<(RelPath, Node)>,
    /// The folders that were added.
    pub(super) folders: Vec<Added<Document>>,
    pub(super) losses: Vec<Loss>,
}

/// A node that has its file.
pub(super) struct Added<T> {
    pub(super) item: String,
    pub(super) path: RelPath,
    pub(super) file: T,
    /// What its model would have been warned of, had a caller spelled it out.
    pub(super) warnings: Vec<String>,
}

/// A new file.
pub(super) struct Created {
    pub(super) document: Document,
    pub(super) concessions: Vec<Concession>,
    warnings: Vec<String>,
}

impl Adder {
    /// For a source that its caller can mend.
    pub(super) fn strict() -> Self {
        Self { is_strict: true, ..Self::default() }
    }

    /// Gives a node and all that is in it their places, and returns its path. [`Self::finish`] writes the requests.
    pub(crate) fn add(
        &mut self,
        editor: &mut Editor<'_>,
        parent: &RelPath,
        mut node: Node,
    ) -> Result<RelPath> {
        let path = self.place(editor, parent, &mut node)?;
        let Some(children) = node.children.take() else {
            self.waiting.push((path.clone(), node));
            return Ok(path);
        };
        let collection = &editor.collection;
        let file = collection.settings_file(&path);
        let rules = self.rules(editor);
        let Created { document, concessions, warnings } =
            rules.create(FileKind::Folder, node.model, &collection.at(&file))?;
        editor.put(&file, document.text())?;
        editor.warnings.extend(document.notable_findings());
        self.losses.extend(concessions.iter().map(|concession| Loss::of_concession(&path, concession)));
        self.folders.push(Added { item: node.item, path: path.clone(), file: document, warnings });
        for child in children {
            self.add(editor, &path, child)?;
        }
        Ok(path)
    }

    fn rules(&self, editor: &Editor<'_>) -> Rules {
        Rules { is_strict: self.is_strict, ..Rules::lenient(editor) }
    }

    fn place(&mut self, editor: &mut Editor<'_>, parent: &RelPath, node: &mut Node) -> Result<RelPath> {
        let (seq, free) = match self.places.entry(parent.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert((editor.next_seq(parent)?, FreeNames::of(editor, parent)?)),
        };
        let format = editor.collection.format;
        let path_for = |name: &str| match node.children {
            Some(_) => names::folder_path(parent, name),
            None => names::request_path(parent, name, format),
        };
        let (name, path) = if node.naming == Naming::Exact {
            let path = path_for(&node.name)?;
            editor.claim(&path, None)?;
            free.insert(&path);
            (node.name.clone(), path)
        } else {
            let (name, path) = free.take(&node.name, path_for)?;
            editor.warn_of_name(&path);
            (name, path)
        };
        let wanted = one_line(&node.name);
        if node.naming == Naming::Own && name != wanted {
            editor
                .warnings
                .push(format!("{wanted:?} is reserved or taken in {parent}, so it became {name:?}."));
        }
        (node.model["name"], node.model["seq"]) = (name.into(), (*seq).into());
        *seq += 1;
        Ok(path)
    }

    /// Writes the requests. Of each file it keeps what `keep` makes of its item and its document.
    pub(super) fn finish<T: Send>(
        &mut self,
        editor: &mut Editor<'_>,
        keep: impl Fn(&str, &Document) -> T + Sync,
    ) -> Result<Vec<Added<T>>> {
        let collection = &editor.collection;
        let rules = self.rules(editor);
        let waiting = std::mem::take(&mut self.waiting);
        editor.refuse_growth(waiting.len() + self.folders.len(), 0)?;
        let made =
            threads::map(threads::for_items(waiting.len()), waiting, |(path, Node { item, model, .. })| {
                let created = rules.create(FileKind::Request, model, &collection.at(&path));
                let outcome = created.map(|Created { document, concessions, warnings }| {
                    let findings = Vec::from_iter(document.notable_findings());
                    (keep(&item, &document), document.text().to_owned(), concessions, findings, warnings)
                });
                (item, path, outcome)
            });
        let (mut added, mut bytes) = (Vec::new(), 0);
        for (item, path, outcome) in made {
            match outcome {
                Ok((file, text, concessions, findings, warnings)) => {
                    bytes += text.len();
                    editor.put(&path, text)?;
                    editor.warnings.extend(findings);
                    self.losses.extend(concessions.iter().map(|it| Loss::of_concession(&path, it)));
                    added.push(Added { item, path, file, warnings });
                }
                Err(error) if !self.is_strict && is_about_contents(&error) => {
                    let what = format!("It was left out: {}", error.message());
                    self.losses.push(Loss::new(item, what, "Add it with create_request."));
                }
                Err(error) => return Err(error),
            }
        }
        editor.refuse_growth(0, bytes)?;
        Ok(added)
    }
}

/// How the files of one import are made.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    format: Format,
    is_strict: bool,
    limit: Limit,
}

impl Rules {
    /// Rules by which a file does without what it cannot hold.
    pub(super) fn lenient(editor: &Editor<'_>) -> Self {
        Self { format: editor.collection.format, is_strict: false, limit: editor.store.settings().file_limit }
    }

    /// The file, to be put `at` some place, for a model that is taken as one from a caller is.
    pub(super) fn create(self, kind: FileKind, model: Value, at: &Location) -> Result<Created> {
        let complete = |model: &Value| {
            let mut warnings = Vec::new();
            let model =
                normalize(self.format, kind, model.as_object().unwrap_or(&Map::new()), &mut warnings)?;
            Ok((model, warnings))
        };
        let write = |model: &Value| match Document::create(self.format, kind, model)? {
            file if file.text().len() as u64 > self.limit.most => {
                Err(Fault::TooLarge { limit: self.limit }.at(at).into())
            }
            file => Ok(file),
        };
        let mut concessions = Vec::new();
        if self.is_strict {
            let (model, warnings) = complete(&model)?;
            return Ok(Created { document: write(&model)?, concessions, warnings });
        }
        let (model, warnings) = fit(model, &mut concessions, complete)?;
        Ok(Created { document: fit(model, &mut concessions, write)?, concessions, warnings })
    }
}

/// The file that an import would write for a generated model.
pub(crate) fn file_of(editor: &Editor<'_>, kind: FileKind, model: &Value) -> Result<Document> {
    let mut model = if model.is_object() { model.clone() } else { json!({}) };
    (model["name"], model["seq"]) = ("Generated".into(), 1.into());
    Ok(Rules::lenient(editor).create(kind, model, &editor.collection.location)?.document)
}
