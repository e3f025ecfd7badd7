//! A collection's configuration, and the settings that all its requests inherit.

pub(crate) mod create;
pub(crate) mod relocate;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::bruno::analysis::credentials::mask;
use crate::bruno::format::{Config, Document};
use crate::bruno::model::patch::proxy;
use crate::bruno::model::view::Item;
use crate::bruno::model::{FileKind, Format, prune};
use crate::bruno::store::{Editor, Reader, Store, Subject, names};
use crate::bruno::tools::arguments::Patching;
use crate::bruno::tools::excerpt::{Excerpt, Shown};
use crate::bruno::tools::reply::{ChangeReply, bounded_warnings};
use crate::revision::Revision;
use crate::{Call, Error, RelPath, Result};

/// The input of `get_collection`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetCollection {
    collection_root: String,
    #[serde(flatten)]
    excerpt: Excerpt,
}

/// The input of `update_collection`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateCollection {
    collection_root: String,
    #[serde(flatten)]
    change: Patching,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CollectionReply {
    root: String,
    name: Option<String>,
    format: Format,
    revision: Revision,
    settings_revision: Revision,
    request_count: usize,
    folder_count: usize,
    environment_count: usize,
    #[serde(flatten)]
    shown: Shown,
    warnings: Vec<String>,
}

pub(crate) fn get(store: &Store, input: GetCollection) -> Result<CollectionReply> {
    let collection = store.collection(&input.collection_root)?;
    // Taken first, so that its revision is never newer than what is shown.
    let snapshot = store.snapshot(&collection)?;
    let reader = store.reader(&collection);
    let own =
        OwnFiles::read(&reader).map_err(|error| error.with("revision", snapshot.revision.to_string()))?;
    let mut warnings = collection.warnings;
    warnings.extend(own.shared.iter().flat_map(Document::warnings));
    let mut model = own.model();
    mask::config(&mut model["config"]);
    prune(&mut model);
    Ok(CollectionReply {
        root: collection.location.to_string(),
        name: own.config.view().name().map(str::to_owned),
        format: collection.format,
        revision: snapshot.revision,
        settings_revision: reader.original_settings_revision(&RelPath::default())?,
        request_count: snapshot.requests().count(),
        folder_count: snapshot.folders().count(),
        environment_count: snapshot.environments().len(),
        shown: input.excerpt.show(model, &mut warnings)?,
        warnings: bounded_warnings(&warnings),
    })
}

pub(crate) fn update(store: &Store, call: &Call, input: UpdateCollection) -> Result<ChangeReply> {
    let collection = store.collection(&input.collection_root)?;
    let (root, mut warnings) = (collection.location.absolute(), Vec::new());
    let workspaces = if input.gives_name() {
        store.workspaces_listing(|path| path == root, &mut warnings)
    } else {
        Vec::new()
    };
    let mut locks = vec![collection.location.clone()];
    locks.extend(workspaces.iter().map(|workspace| workspace.folder.clone()));
    let changed =
        store.write(call, &collection, input.change.dry_run).with_locks(locks).commit(|editor| {
            if let Some(name) = input.change_own_files(editor)? {
                workspaces.iter().try_for_each(|workspace| workspace.relabel(editor, &name))?;
                editor.warnings.extend_from_slice(&warnings);
            }
            Ok(Subject::Settings(RelPath::default()))
        })?;
    Ok(changed.into())
}

impl UpdateCollection {
    /// For a batch, which holds the collection's lock alone, and so cannot relabel a workspace's entry.
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        if self.change_own_files(editor)?.is_some()
            && !editor.store.workspaces_of(&editor.collection).is_empty()
        {
            return Err(Error::invalid(
                "A collection that a workspace lists cannot be renamed together with other changes.",
                "Change its name in an update_collection call of its own.",
            ));
        }
        Ok(Subject::Settings(RelPath::default()))
    }

    fn gives_name(&self) -> bool {
        self.change.patch.as_ref().is_some_and(|patch| {
            patch.contains_key("name")
                || patch.get("config").is_some_and(|config| config.get("name").is_some())
        })
    }

    /// Gives the collection's new name, if it has one.
    fn change_own_files(&self, editor: &mut Editor<'_>) -> Result<Option<String>> {
        let (format, root) = (editor.collection.format, RelPath::default());
        editor.check_revision(&Subject::Settings(root.clone()), &self.change.expected_revision)?;
        let own = OwnFiles::read(editor)?;
        let mut before = own.model();
        if let Some(patch) = &self.change.patch {
            proxy::prepare_for(patch, &mut before);
        }
        let mut after = self.change.apply(format, FileKind::Collection, &before, &mut editor.warnings)?;
        let (old_name, name) = (Item::new(&before).config().name(), Item::new(&after).config().name());
        let new_name = if name == old_name { None } else { name.map(str::to_owned) };
        new_name.as_deref().map(names::check_collection_name).transpose()?;
        if is_only_hidden_change(&before["config"], &after["config"]) {
            editor.warnings.push("A passphrase or password is changed, which the diff does not show.".into());
        }
        if format == Format::Bru {
            let config = after.as_object_mut().and_then(|members| members.shift_remove("config"));
            editor.put(
                &root.join(format.marker_file()),
                own.config.edit(&config.unwrap_or_default())?.text(),
            )?;
            prune(&mut after);
        }
        if own.shared.is_some() || after != json!({}) {
            editor.put_model(&root.join(format.collection_file()), own.shared.as_ref(), &after)?;
        }
        Ok(new_name)
    }
}

/// `bruno.json` and `collection.bru`, or `opencollection.yml` in both roles.
struct OwnFiles {
    config: Config,
    shared: Option<Document>,
}

impl OwnFiles {
    fn read(reader: &Reader<'_>) -> Result<Self> {
        let config = reader.config()?;
        let shared = match &config {
            Config::Yaml(document) => Some(document.clone()),
            Config::Json { .. } => reader.document(&reader.collection.settings_file(&RelPath::default()))?,
        };
        Ok(Self { config, shared })
    }

    /// `{config, request, docs}`, whatever the format.
    fn model(&self) -> Value {
        let mut model = Map::from_iter([("config".to_owned(), self.config.model().clone())]);
        model.extend(self.shared.iter().filter_map(|shared| shared.model().as_object().cloned()).flatten());
        model.into()
    }
}

fn is_only_hidden_change(before: &Value, after: &Value) -> bool {
    let [mut shown_before, mut shown_after] = [before.clone(), after.clone()];
    mask::config(&mut shown_before);
    mask::config(&mut shown_after);
    before != after && shown_before == shown_after
}
