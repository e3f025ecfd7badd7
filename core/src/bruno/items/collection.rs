//! A collection's configuration, and the settings that all its requests inherit.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Change, Excerpt, new_name};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, names};
use crate::bruno::format::{FileKind, Format, prune};
use crate::bruno::model::{Config, Document, mask};
use crate::ports::storage::Fault;
use crate::{Call, Error, RelPath, Result};

/// The input of [`Bruno::get_collection`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetCollection {
    collection_root: String,
    #[serde(flatten)]
    excerpt: Excerpt,
}

/// The input of [`Bruno::update_collection`].
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateCollection {
    collection_root: String,
    #[serde(flatten)]
    change: Change,
}

impl Bruno {
    /// Reads a collection's configuration and shared settings, and counts what is in it.
    pub fn get_collection(&self, _call: &Call, input: GetCollection) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        // Taken first, so that its revision is never newer than what is shown.
        let snapshot = self.snapshot(&collection)?;
        self.reading(&collection, |reading| {
            let own = OwnFiles::read(reading)
                .map_err(|error| error.with("revision", snapshot.revision.to_string()))?;
            let head = json!({
                "root": collection.location.to_string(),
                "name": own.config.name(),
                "format": collection.format,
                "revision": snapshot.revision,
                "settingsRevision": reading.original_settings_revision(&RelPath::default())?,
                "requestCount": snapshot.requests().count(),
                "folderCount": snapshot.folders().count(),
                "environmentCount": snapshot.environments().len(),
            });
            let mut warnings = collection.warnings();
            warnings.extend(own.shared.iter().flat_map(Document::warnings));
            let mut model = own.model();
            mask::config(&mut model["config"]);
            prune(&mut model);
            input.excerpt.reply(head, model, warnings, |model| model)
        })
    }

    /// Changes a collection's own files. A new name also goes into the workspaces that list it.
    pub fn update_collection(&self, _call: &Call, input: UpdateCollection) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let (root, mut warnings) = (collection.location.absolute(), Vec::new());
        let workspaces = match input.gives_name() {
            true => self.workspaces_listing(|path| path == root, &mut warnings),
            false => Vec::new(),
        };
        let mut folders = vec![collection.location.clone()];
        folders.extend(workspaces.iter().map(|workspace| workspace.folder.clone()));
        self.mutate_in(&self.writer.begin(&folders)?, &collection, input.change.dry_run, |editing| {
            if let Some(name) = input.change_own_files(editing)? {
                workspaces.iter().try_for_each(|workspace| workspace.relabel(editing, &name))?;
                editing.warnings.extend_from_slice(&warnings);
            }
            Ok(Subject::Settings(RelPath::default()))
        })
    }
}

impl UpdateCollection {
    /// For a session that holds the collection's lock alone, and so cannot relabel a workspace's entry.
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        if self.change_own_files(editing)?.is_some()
            && !editing.bruno.workspaces_of(editing.collection).is_empty()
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
    fn change_own_files(&self, editing: &mut Editing<'_, '_>) -> Result<Option<String>> {
        let (format, root) = (editing.collection.format, RelPath::default());
        editing.check_revision(&Subject::Settings(root.clone()), &self.change.expected_revision)?;
        let own = OwnFiles::read(editing)?;
        let mut before = own.model();
        let patched_proxy = self.change.patch.as_ref().and_then(|patch| patch.get("config")?.get("proxy"));
        if patched_proxy
            .is_some_and(|proxy| ["config", "inherit", "disabled"].iter().any(|key| proxy.get(key).is_some()))
        {
            modernize_proxy(&mut before["config"]);
        }
        let mut after = self.change.apply(format, FileKind::Collection, &before, &mut editing.warnings)?;
        let new_name = new_name(&before["config"], &after["config"]).map(str::to_owned);
        new_name.as_deref().map(names::check_collection_name).transpose()?;
        if is_only_hidden_change(&before["config"], &after["config"]) {
            editing
                .warnings
                .push("A passphrase or password is changed, which the diff does not show.".into());
        }
        if format == Format::Bru {
            let config = after.as_object_mut().and_then(|members| members.shift_remove("config"));
            editing.put(
                &root.join(format.marker_file()),
                own.config.edit(&config.unwrap_or_default())?.text(),
            )?;
            prune(&mut after);
        }
        if own.shared.is_some() || after != json!({}) {
            editing.write_model(
                &root.join(format.collection_file()),
                FileKind::Collection,
                own.shared.as_ref(),
                &after,
            )?;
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
    fn read(editing: &mut Editing<'_, '_>) -> Result<Self> {
        let (collection, root) = (editing.collection, RelPath::default());
        let marker = root.join(collection.format.marker_file());
        let bytes = editing.read(&marker)?.ok_or_else(|| Fault::NotFound.at(&collection.at(&marker)))?;
        let config = Config::parse(collection.format, &marker, &bytes)?;
        let shared = match &config {
            Config::Yaml(document) => Some(document.clone()),
            Config::Json { .. } => {
                editing.document(&collection.settings_file(&root), FileKind::Collection)?
            }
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

/// Brings a proxy in the old, flat shape into today's, as Desktop does when it saves. Bruno would
/// ignore members of today's shape beside the old ones.
fn modernize_proxy(config: &mut Value) {
    let Some(Value::Object(old)) = config.get_mut("proxy") else { return };
    let Some(enabled) = old.shift_remove("enabled") else { return };
    if let Some(Value::Object(auth)) = old.get_mut("auth")
        && auth.shift_remove("enabled").is_some_and(|enabled| enabled == false)
    {
        auth.insert("disabled".into(), true.into());
    }
    let mut proxy = json!({ "inherit": enabled == "global", "config": old });
    if enabled == false {
        proxy["disabled"] = true.into();
    }
    config["proxy"] = proxy;
}
