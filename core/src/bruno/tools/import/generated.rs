//! Adding what was generated from a description, and recording it. An import and a sync both do that.

use std::collections::HashMap;

use serde_json::{Map, json};

use super::surroundings::Surroundings;
use super::tree::Node;
use super::writer::{Added, Adder};
use crate::bruno::analysis::contract::generate::{Generated, Generator};
use crate::bruno::analysis::contract::lock::{FolderRecord, Import, Record};
use crate::bruno::analysis::contract::merge::print_of;
use crate::bruno::analysis::contract::print::Hash;
use crate::bruno::analysis::variables::free_name;
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::model::patch::apply_patch;
use crate::bruno::model::url::Url;
use crate::bruno::settings::Toolset;
use crate::bruno::store::Editor;
use crate::openapi::{Api, Operation};
use crate::{RelPath, Result};

/// Makes nodes of what is generated, and records the files that the writer makes of them. The item of a
/// folder's node is its tag.
#[derive(Default)]
pub(crate) struct Recorder {
    writer: Adder,
    /// The index and the digest of each operation, by its label.
    operations: HashMap<String, (usize, Hash)>,
    notes: Vec<String>,
}

impl Recorder {
    pub(crate) fn node(&mut self, api: &Api<'_>, mut generated: Generated) -> Node {
        let label = api.operations[generated.operation].label();
        self.notes.append(&mut generated.notes);
        self.operations.insert(label.clone(), (generated.operation, generated.digest));
        Node::request(&generated.name, &label, generated.model)
    }

    /// Adds a node, and records its folders.
    pub(crate) fn add(
        &mut self,
        editor: &mut Editor<'_>,
        import: &mut Import,
        parent: &RelPath,
        node: Node,
    ) -> Result<RelPath> {
        let path = self.writer.add(editor, parent, node)?;
        for Added { item, path, file, .. } in self.writer.folders.drain(..) {
            import.folders.insert(item, FolderRecord { path, parts: print_of(file.model()) });
        }
        Ok(path)
    }

    /// Writes the requests, and gives the record of each under its operation. What the format cannot hold is
    /// left out with a warning.
    pub(crate) fn finish(mut self, editor: &mut Editor<'_>, api: &Api<'_>) -> Result<Vec<(String, Record)>> {
        editor.warnings.append(&mut self.notes);
        let added = self.writer.finish(editor, |label, file| {
            let (operation, digest) = self.operations.get(label)?;
            Some(record_of(&api.operations[*operation], digest.clone(), file))
        })?;
        editor.warnings.extend(self.writer.losses.iter().map(|loss| format!("{}: {}", loss.item, loss.what)));
        let with_path =
            |Added { item, path, file, .. }| Some((item, Record { requests: vec![path], ..file? }));
        Ok(added.into_iter().filter_map(with_path).collect())
    }
}

/// The record of an operation for which `file` was generated. It names no request yet.
pub(crate) fn record_of(operation: &Operation<'_>, digest: Hash, file: &Document) -> Record {
    let url = Url::split(file.item().request().url()).base().to_owned();
    Record {
        id: operation.id.to_owned(),
        url,
        digest,
        parts: print_of(file.model()),
        incomplete: operation.is_incomplete(),
        ..Record::default()
    }
}

/// The start of a new import's URLs: `{{baseUrl}}`, with a number if another API has that. Parts of
/// one API share theirs, so that an environment moves them all.
pub(crate) fn free_base(
    others: &[Import],
    spec: &str,
    api: &Api<'_>,
    surroundings: &Surroundings<'_>,
) -> String {
    let is_same_api = |other: &&Import| other.spec == spec && other.title == Hash::of(&api.title.into());
    if let Some(other) = others.iter().filter(|other| !other.base.is_empty()).find(is_same_api) {
        return other.base.clone();
    }
    let name = free_name("baseUrl", |name| {
        // The collection's own `baseUrl` is shared, unless another import has it.
        (name != "baseUrl" && surroundings.has(name))
            || others.iter().any(|other| other.base_variable() == Some(name))
    });
    format!("{{{{{name}}}}}")
}

/// Gives a new import's base the URL of the first server. As a variable of the collection, it yields to
/// every environment. A value that is there already stays.
pub(crate) fn define_base(
    editor: &mut Editor<'_>,
    import: &mut Import,
    generator: &mut Generator<'_, '_>,
    surroundings: &Surroundings<'_>,
) -> Result<()> {
    let Some(name) = import.base_variable().map(str::to_owned) else { return Ok(()) };
    let (server, global) = (generator.server(), surroundings.global_with(&name));
    let mut note = match (&server, base_value(editor, &name)?) {
        (Some(server), Some(own)) if own == *server => String::new(),
        (_, Some(_)) => {
            format!("The requests use the collection's own {name}, which is not the description's server.")
        }
        // A collection's variable would hide that of a global environment.
        (Some(_), None) if global.is_some() => String::new(),
        (Some(server), None) if !editor.store.offers(Toolset::Environments) => unset_base(&name, server),
        (Some(server), None) => {
            set_base_value(editor, &name, server)?;
            format!(
                "{name} is now a variable of the collection, from the first server. An environment's own wins."
            )
        }
        (None, None) => format!(
            "The description names no host. Set {name} in an environment, as in \"https://HOST{}\".",
            generator.server_path()
        ),
    };
    if let Some(environment) = surroundings.environment_with(&name).or(global) {
        note = format!(
            "The requests take {name} from an environment such as {environment:?}, where one is chosen."
        );
    }
    if !note.is_empty() {
        editor.warnings.push(note);
    }
    import.server = server.map(|server| Hash::of(&server.into()));
    Ok(())
}

/// What to say in place of setting the variable.
pub(crate) fn unset_base(name: &str, server: &str) -> String {
    format!(
        "{name} was not set to {server:?}, because the toolset environments is off. Ask the user to set it."
    )
}

/// The value of the collection's variable `name`.
pub(crate) fn base_value(editor: &Editor<'_>, name: &str) -> Result<Option<String>> {
    let document = editor.settings(&RelPath::default())?;
    let row = document.item().request().variables().iter().find(|row| row.name() == name);
    Ok(row.map(|row| row.text().to_owned()))
}

pub(crate) fn set_base_value(editor: &mut Editor<'_>, name: &str, url: &str) -> Result<()> {
    let (root, format) = (RelPath::default(), editor.collection.format);
    let document = editor.settings(&root)?;
    let patch = Map::from_iter([("request".to_owned(), json!({"vars": {"req": {name: {"value": url}}}}))]);
    let after = apply_patch(format, FileKind::Collection, document.model(), &patch, &mut editor.warnings)?;
    editor.put_model(&editor.collection.settings_file(&root), Some(&document), &after)
}
