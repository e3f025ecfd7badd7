//! What requests lack after they were copied or moved to a new place.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::bruno::analysis::scripts::{Call, Script};
use crate::bruno::analysis::variables::{Role, Variables, fields};
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::store::{Choice, Collection, Editor, Store};
use crate::text::lines::clip;
use crate::text::listing::some_of;
use crate::{RelPath, Result};

const MOST_NAMED: usize = 12;

/// The variables that a collection's environments and scripts may give a request.
pub(super) struct Destination(Variables);

impl Destination {
    /// It may wait for a workspace's lock, so it must not be called from a plan.
    pub(super) fn read(store: &Store, collection: &Collection) -> Result<Self> {
        let reader = store.reader(collection);
        let mut variables = reader.scopes(Choice::Every, Choice::Every)?.variables;
        reader.add_run_time_names(&*reader.snapshot()?, &mut variables)?;
        Ok(Self(variables))
    }

    /// Warns of the variables and files that the files at `paths` need and do not find, as the plan leaves them.
    pub(super) fn warn_of_lacks(&self, editor: &mut Editor<'_>, paths: &[RelPath]) {
        let is_brunos = |path: &&RelPath| editor.collection.kind_of(path).is_some();
        let read = |path| Some((path, editor.document(path).ok()??));
        let documents: Vec<(&RelPath, Document)> = paths.iter().filter(is_brunos).filter_map(read).collect();
        let mut variables = self.0.clone();
        for (path, document) in &documents {
            variables.add_set_by(path.as_str(), document.model());
        }
        let inheritance = editor.inheritance(documents.iter().map(|(path, _)| *path));
        let (mut names, mut files) = (BTreeSet::new(), BTreeSet::new());
        for (path, document) in &documents {
            if document.kind() == FileKind::Request {
                let usage = variables.in_force(&inheritance.chain(path, document.model())).usage();
                names.extend(usage.undefined.into_iter().map(|undefined| undefined.name));
            }
            files.extend(named_files(document.model()));
        }
        files.retain(|file| is_missing(editor, file));

        let list =
            |all: BTreeSet<String>| some_of(all.iter().map(|one| format!("{:?}", clip(one, 80))), MOST_NAMED);
        if !names.is_empty() {
            editor.warnings.push(format!(
                "Nothing defines these variables at the new place: {}. Add them with set_variables, or copy an \
                 environment.",
                list(names)
            ));
        }
        if !files.is_empty() {
            let root = &editor.collection.location;
            editor.warnings.push(format!("These files are needed, and are not in {root}: {}.", list(files)));
        }
    }
}

/// The uploads, modules and requests that a model names by their paths from the collection's root.
fn named_files(model: &Value) -> Vec<String> {
    let mut files = Vec::new();
    for field in fields(model).iter().filter(|field| field.is_live) {
        if field.role == Role::Script {
            files.extend(Script::scan(field.text).uses.iter().filter_map(|found| match found.call {
                Call::Require(Some(path)) if path.text.starts_with('.') => Some(path.text.to_owned()),
                Call::RunRequest(Some(path)) => Some(path.text.trim_start_matches('/').to_owned()),
                _ => None,
            }));
        } else if field.names_a_file(model) && !field.text.contains("{{") {
            files.push(field.text.to_owned());
        }
    }
    files
}

/// Scripts may leave out a file's extension.
fn is_missing(editor: &Editor<'_>, file: &str) -> bool {
    let Ok(path) = RelPath::parse(file) else { return editor.store.is_missing(&editor.collection, file) };
    let (parent, extension) = (path.parent().unwrap_or_default(), editor.collection.format.extension());
    let spellings =
        ["js", "json", extension].map(|extension| parent.join(format!("{}.{extension}", path.name())));
    std::iter::once(&path).chain(&spellings).all(|path| matches!(editor.kind(path), Ok(None)))
}
