//! Adding what was generated from a description, and recording it. An import and a sync both do that.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::adding;
use super::surroundings::Surroundings;
use crate::bruno::analysis::contract::generate::{Generated, Generator};
use crate::bruno::analysis::contract::lock::{FolderRecord, Import, Record};
use crate::bruno::analysis::contract::merge::print_of;
use crate::bruno::analysis::contract::print::Hash;
use crate::bruno::format::Document;
use crate::bruno::model::patch::{apply_patch, normalize};
use crate::bruno::model::url::Url;
use crate::bruno::model::{FileKind, Format};
use crate::bruno::settings::Toolset;
use crate::bruno::store::{Editor, names};
use crate::openapi::{Api, Operation};
use crate::ports::storage::Fault;
use crate::sync::threads;
use crate::text::lines::clip;
use crate::{Code, RelPath, Result};

/// The parts of a model that it can do without, if a format cannot hold them.
const DISPENSABLE: [(&str, &str); 5] =
    [("", "examples"), ("/request", "docs"), ("", "docs"), ("/request", "body"), ("/request", "headers")];

/// Adds the requests of one import, each last in its folder.
#[derive(Default)]
pub(crate) struct Adder {
    next_seqs: HashMap<RelPath, u64>,
    /// The requests that have their places, and no texts yet.
    placed: Vec<(RelPath, Generated)>,
}

impl Adder {
    /// Adds the folder for `tag` to the import's own.
    pub(crate) fn folder(
        &mut self,
        editor: &mut Editor<'_>,
        import: &mut Import,
        tag: &str,
        mut model: Value,
    ) -> Result<RelPath> {
        model["seq"] = self.next_seq(editor, &import.folder)?.into();
        let name = free_name(editor, &import.folder, tag, true)?;
        let ((path, file), lost) =
            writable(model, |model| adding::folder(editor, &import.folder, &name, model))?;
        editor.warnings.extend(lost.map(|lost| format!("{path}: {lost}")));
        import
            .folders
            .insert(tag.to_owned(), FolderRecord { path: path.clone(), parts: print_of(file.model()) });
        self.next_seqs.insert(path.clone(), 1);
        Ok(path)
    }

    /// Gives a request its name and its place in `folder`. [`Self::finish`] writes it.
    pub(crate) fn request(
        &mut self,
        editor: &mut Editor<'_>,
        folder: &RelPath,
        mut generated: Generated,
    ) -> Result<()> {
        generated.model["seq"] = self.next_seq(editor, folder)?.into();
        let name = free_name(editor, folder, &generated.name, false)?;
        let path = names::request_path(folder, &name, editor.collection.format)?;
        editor.claim(&path, None)?;
        editor.put(&path, "")?;
        generated.model["name"] = name.into();
        self.placed.push((path, generated));
        Ok(())
    }

    /// Writes the requests, and gives the record of each under its operation. One that the format cannot hold
    /// is left out with a warning.
    pub(crate) fn finish(self, editor: &mut Editor<'_>, api: &Api<'_>) -> Result<Vec<(String, Record)>> {
        let (collection, limit) = (&editor.collection, editor.store.settings().file_limit);
        let made = threads::map(threads::for_items(self.placed.len()), self.placed, |(path, generated)| {
            let Generated { operation, model, digest, mut notes, .. } = generated;
            let create = |model: &Value| match create(collection.format, FileKind::Request, model)? {
                file if file.text().len() as u64 > limit.most => {
                    Err(Fault::TooLarge { limit }.at(&collection.at(&path)).into())
                }
                file => Ok(file),
            };
            let written = writable(model, create).map(|(file, lost)| {
                notes.extend(lost.map(|lost| format!("{path}: {lost}")));
                notes.extend(adding::findings(&file));
                (record_of(&api.operations[operation], digest, &file), file.text().to_owned(), notes)
            });
            (api.operations[operation].label(), path, written)
        });
        let mut records = Vec::new();
        for (label, path, written) in made {
            match written {
                Ok((record, text, mut notes)) => {
                    editor.put(&path, text.as_str())?;
                    editor.warnings.append(&mut notes);
                    records.push((label, Record { requests: vec![path], ..record }));
                }
                Err(error) if is_about_contents(error.code()) => {
                    // This only gives up its place, since the file was never on the disk.
                    editor.trash(&path);
                    editor.warnings.push(format!("{} was left out: {}", clip(&label, 200), error.message()));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(records)
    }

    fn next_seq(&mut self, editor: &mut Editor<'_>, folder: &RelPath) -> Result<u64> {
        let seq = match self.next_seqs.get(folder) {
            Some(known) => *known,
            None => editor.next_seq(folder)?,
        };
        self.next_seqs.insert(folder.clone(), seq + 1);
        Ok(seq)
    }
}

/// The file that an import would write for a generated model.
pub(crate) fn file_of(format: Format, kind: FileKind, model: &Value) -> Result<Document> {
    let mut model = if model.is_object() { model.clone() } else { json!({}) };
    (model["name"], model["seq"]) = ("Generated".into(), 1.into());
    Ok(writable(model, |model| create(format, kind, model))?.0)
}

fn create(format: Format, kind: FileKind, model: &Value) -> Result<Document> {
    let normal = normalize(format, kind, model.as_object().unwrap_or(&Map::new()), &mut Vec::new())?;
    Document::create(format, kind, &normal)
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

/// What `write` makes of the model or, failing that, of the model without some parts, which a sentence names.
fn writable<T>(mut model: Value, mut write: impl FnMut(&Value) -> Result<T>) -> Result<(T, Option<String>)> {
    let first_error = match write(&model) {
        Err(error) if is_about_contents(error.code()) => error,
        written => return Ok((written?, None)),
    };
    let mut lost = Vec::new();
    for (holder, part) in DISPENSABLE {
        let Some(value) =
            model.pointer_mut(holder).and_then(|holder| holder.as_object_mut()?.shift_remove(part))
        else {
            continue;
        };
        lost.push((holder, part, value));
        let Ok(written) = write(&model) else { continue };
        let parts: Vec<&str> = lost.iter().map(|(_, part, _)| *part).collect();
        return Ok((
            written,
            Some(format!("its {} had to be left out: {}", parts.join(", "), first_error.message())),
        ));
    }
    Err(first_error)
}

fn is_about_contents(code: Code) -> bool {
    matches!(code, Code::UnrepresentableValue | Code::InvalidArgument | Code::LimitExceeded)
}

fn free_name(editor: &mut Editor<'_>, parent: &RelPath, wanted: &str, is_folder: bool) -> Result<String> {
    let (wanted, name) = (adding::one_line(wanted), adding::free_name(editor, parent, wanted, is_folder)?);
    if name != wanted {
        editor.warnings.push(format!("{wanted:?} is reserved or taken in {parent}, so it became {name:?}."));
    }
    Ok(name)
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
    let numbered =
        (2_usize..).map(|number| format!("baseUrl{number}")).filter(|name| !surroundings.has(name));
    let mut names = std::iter::once("baseUrl".to_owned()).chain(numbered);
    let name = names.find(|name| others.iter().all(|other| other.base_variable() != Some(name)));
    format!("{{{{{}}}}}", name.unwrap_or_default())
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
