//! The variables that a run starts with, the files that carry them to `bru`, and what it left there.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::memory::Change;
use super::redact::Hidden;
use super::selection::{Selection, read};
use super::{Options, allowlist, memory};
use crate::bruno::Bruno;
use crate::bruno::collection::Collection;
use crate::bruno::environment::{Environment, Owner, SecretKey};
use crate::bruno::format::{FileKind, Format};
use crate::bruno::insight::variables::{Scope, Variables, dotenv, enabled_rows, text};
use crate::bruno::model::Document;
use crate::text::{encoding, json};
use crate::{Code, Error, Location, RelPath, Result};

/// Everything that gives variables their values from outside the collection's tree.
pub(super) struct Values {
    /// The global environment if there is one, then the collection's, which may have no name.
    pub(super) layers: Vec<Layer>,
    overrides: Map<String, Value>,
    /// The text of `.env`, and its entries.
    pub(super) dotenv: Option<(String, Vec<(String, String)>)>,
    /// Why the keychain gave no values.
    pub(super) store_failure: Option<Error>,
    pub(super) warnings: Vec<String>,
}

/// The variables that scripts set, with `None` for one that they deleted.
pub(super) type Differences = Vec<(String, Option<Value>)>;

/// One environment.
pub(super) struct Layer {
    key: memory::Key,
    /// Its own values, secrets included.
    stored: Map<String, Value>,
    /// What `bru` gets: those, then what scripts set earlier, then the overrides.
    given: Map<String, Value>,
    secrets: BTreeMap<String, SecretKey>,
    /// The secrets that neither the keychain nor an earlier script gave a value.
    pub(super) missing: BTreeMap<String, SecretKey>,
    pub(super) recalled: Vec<String>,
    /// The secrets that the recalled values were made of.
    inherited: Hidden,
    external_secrets: Option<Value>,
}

impl Values {
    pub(super) fn new(bruno: &Bruno, selection: &Selection<'_>, options: &Options) -> Result<Self> {
        let collection = selection.collection;
        let overrides = options.runtime_overrides.clone().unwrap_or_default();
        let mut values =
            Self { layers: Vec::new(), overrides, dotenv: None, store_failure: None, warnings: Vec::new() };
        if let Some(name) = &options.global_environment {
            let found = bruno.global_environment_for(collection, name);
            let (folder, environment) = found.map_err(|error| error.within("globalEnvironment"))?;
            values.add(&folder, true, Some(environment));
        }
        let environment = values.choose_environment(bruno, selection, options)?;
        values.add(&collection.location, false, environment);
        values.check_overrides()?;
        values.fetch_secrets(bruno);
        for layer in &mut values.layers {
            if options.fresh == Some(true) {
                bruno.runs.memory.forget(&layer.key);
            }
            layer.recall(bruno, values.store_failure.is_none());
            layer.missing.retain(|name, _| !layer.recalled.contains(name));
            if !layer.is_global() {
                layer.given.extend(values.overrides.clone());
            }
        }
        values.read_dotenv(bruno, collection)?;
        Ok(values)
    }

    /// The names and their scopes, for telling what a request will use. It holds no secret.
    pub(super) fn variables(&self, bruno: &Bruno) -> Variables {
        let mut variables = Variables::default();
        for layer in &self.layers {
            let source = format!("the environment {}", layer.key.2.as_deref().unwrap_or("of this run"));
            for (name, value) in &layer.given {
                let is_known = !layer.secrets.contains_key(name) && !layer.recalled.contains(name);
                let (scope, source) = match layer.is_global() {
                    true => (Scope::Global, source.as_str()),
                    false if self.overrides.contains_key(name) => (Scope::Override, "runtimeOverrides"),
                    false => (Scope::Environment, source.as_str()),
                };
                variables.define(scope, source, name, is_known.then(|| value.clone()));
            }
            variables.add_environment(
                Scope::Environment,
                &source,
                &json!({ "externalSecrets": layer.external_secrets }),
            );
        }
        for (name, _) in allowlist::passed(&bruno.settings.run) {
            variables.add_process_name("the process environment", &name.to_string_lossy());
        }
        self.dotenv_entries().for_each(|(name, _)| variables.add_process_name(".env", name));
        variables
    }

    /// One prompt in any variable makes `bru` skip every request, so those that none uses stay away.
    pub(super) fn drop_unused_prompts(&mut self, used: &BTreeSet<String>) {
        for layer in &mut self.layers {
            layer.given.retain(|name, value| used.contains(name) || !text(value).contains("{{?"));
        }
    }

    pub(super) fn dotenv_entries(&self) -> impl Iterator<Item = &(String, String)> {
        self.dotenv.iter().flat_map(|(_, entries)| entries)
    }

    /// Adds the values that must not come back.
    pub(super) fn hide(&self, hidden: &mut Hidden) {
        for layer in &self.layers {
            let secrets = layer.secrets.keys().filter_map(|name| layer.stored.get(name)?.as_str());
            secrets.for_each(|value| hidden.add_secret(value));
            hidden.absorb(&layer.inherited);
            for (name, value) in layer.given.iter().filter(|(name, _)| layer.recalled.contains(name)) {
                hidden.add_variable(name, value, layer.secrets.contains_key(name));
            }
        }
        for (name, value) in self.dotenv_entries() {
            hidden.add_setting(value);
            hidden.add_variable(name, &value.as_str().into(), false);
        }
    }

    /// Adds a value that a variable had during the run, if a script set it and it is a credential.
    pub(super) fn hide_if_set(&self, name: &str, value: &Value, hidden: &mut Hidden) {
        if self.layers.iter().all(|layer| layer.given.get(name) != Some(value)) {
            hidden.add_variable(
                name,
                value,
                self.layers.iter().any(|layer| layer.secrets.contains_key(name)),
            );
        }
    }

    fn choose_environment(
        &mut self,
        bruno: &Bruno,
        selection: &Selection<'_>,
        options: &Options,
    ) -> Result<Option<Environment>> {
        let owner = Owner::collection(&selection.collection.location, selection.collection.format);
        if let Some(name) = &options.environment {
            return bruno.environment(&owner, name).map(Some);
        }
        let Some(name) = selection.config.model()["presets"]["defaultEnvironment"]
            .as_str()
            .filter(|name| !name.is_empty())
        else {
            return Ok(None);
        };
        let environment = bruno.environment(&owner, name);
        self.warnings.push(match &environment {
            Ok(_) => format!("No environment was given, so the collection's default, {name:?}, was used."),
            Err(error) => format!("The collection's default environment was not used: {}", error.message()),
        });
        Ok(environment.ok())
    }

    fn add(&mut self, owner: &Location, is_global: bool, environment: Option<Environment>) {
        let variables = || environment.iter().flat_map(|environment| &environment.variables);
        let secrets: BTreeMap<_, _> =
            variables().filter_map(|v| Some((v.name.clone(), v.secret.clone()?))).collect();
        self.warnings.extend(environment.iter().flat_map(|environment| environment.warnings.clone()));
        self.layers.push(Layer {
            key: (owner.clone(), is_global, environment.as_ref().map(|environment| environment.name.clone())),
            stored: variables().map(|variable| (variable.name.clone(), variable.value.clone())).collect(),
            given: Map::new(),
            missing: secrets.clone(),
            secrets,
            recalled: Vec::new(),
            inherited: Hidden::default(),
            external_secrets: environment
                .filter(|_| !is_global)
                .and_then(|environment| environment.external_secrets),
        });
    }

    fn check_overrides(&self) -> Result<()> {
        let secrets = self.layers.iter().flat_map(|layer| &layer.secrets);
        match secrets.into_iter().find(|(name, _)| self.overrides.contains_key(*name)) {
            None => Ok(()),
            Some((name, key)) => Err(Error::invalid(
                format!(
                    "runtimeOverrides names {name:?}, which is a secret, and overrides are not kept secret."
                ),
                format!(
                    "Leave it out. To change the value, use set_secret or ask the user to run: {}",
                    key.set_command()
                ),
            )),
        }
    }

    /// All secrets are fetched, used or not, because a response may hold any of them.
    fn fetch_secrets(&mut self, bruno: &Bruno) {
        let keys: Vec<_> = self.layers.iter().flat_map(|layer| layer.secrets.values().cloned()).collect();
        let mut fetched = match bruno.secret_values(&keys) {
            Ok(fetched) => fetched.into_iter(),
            Err(error) => return self.store_failure = Some(error),
        };
        for layer in &mut self.layers {
            for name in layer.secrets.keys() {
                if let Some(value) = fetched.next().flatten() {
                    layer.stored.insert(name.clone(), value.expose().into());
                    layer.missing.remove(name);
                }
            }
        }
    }

    fn read_dotenv(&mut self, bruno: &Bruno, collection: &Collection) -> Result<()> {
        let bytes = match read(bruno, collection, &RelPath::default().join(".env")) {
            // Python's virtual environments are folders of that name.
            Err(error) if matches!(error.code(), Code::InvalidArgument | Code::PathNotAllowed) => {
                self.warnings.push(format!(".env was not loaded: {}", error.message()));
                None
            }
            bytes => bytes?,
        };
        if let Some(bytes) = bytes {
            let text = encoding::decode(&bytes).map_err(|cause| cause.without_excerpt().in_file(".env"))?;
            self.dotenv = Some((text.to_owned(), dotenv::parse(text)));
        }
        Ok(())
    }
}

impl Layer {
    pub(super) fn is_global(&self) -> bool {
        self.key.1
    }

    /// Where its file is in the private folder. A global one lies in a workspace of its own.
    pub(super) fn path(&self) -> RelPath {
        RelPath::default().join(if self.is_global() {
            "workspace/environments/global.yml"
        } else {
            "no-environment.json"
        })
    }

    /// No row is marked secret, because `bru` drops the value of such a row when it reads YAML or
    /// saves what a script set. JSON serves as YAML.
    pub(super) fn file(&self) -> String {
        let row = |(name, value): (&String, &Value)| {
            let typed = |kind: &str| json!({ "type": kind, "data": value.to_string() });
            let value = match value {
                Value::Number(_) if self.is_global() => typed("number"),
                Value::Bool(_) if self.is_global() => typed("boolean"),
                Value::Array(_) | Value::Object(_) if self.is_global() => typed("object"),
                _ => value.clone(),
            };
            json!({ "name": name, "value": value })
        };
        let mut file =
            json!({ "name": self.key.2, "variables": self.given.iter().map(row).collect::<Value>() });
        if let Some(external) = &self.external_secrets {
            file["externalSecrets"] = external.clone();
        }
        file.to_string()
    }

    /// Puts what scripts set in earlier runs on top of its own values, unless those have changed since.
    fn recall(&mut self, bruno: &Bruno, knows_secrets: bool) {
        let still_holds = |name: &str, change: &Change| {
            self.stored.get(name) == change.replaces.as_ref()
                || !knows_secrets && self.secrets.contains_key(name)
        };
        let changes = bruno.runs.memory.recall(&self.key, still_holds);
        self.given = self.stored.clone();
        for (name, change) in changes {
            self.inherited.absorb(&change.hidden);
            match change.value {
                Some(value) => {
                    self.given.insert(name.clone(), value);
                    self.recalled.push(name);
                }
                None => drop(self.given.shift_remove(&name)),
            }
        }
    }

    /// Keeps the `differences` of a run for later ones, each with the secrets that are `behind` it.
    pub(super) fn remember(
        &self,
        bruno: &Bruno,
        differences: Differences,
        behind: impl Fn(&Value) -> Hidden,
    ) {
        let changes = differences.into_iter().map(|(name, value)| {
            let hidden = value.as_ref().map(&behind).unwrap_or_default();
            let replaces = self.stored.get(&name).cloned();
            (name, Change { replaces, value, hidden })
        });
        bruno.runs.memory.keep(&self.key, changes);
    }

    /// How the file that `bru` left differs from what it got.
    pub(super) fn differences(&self, bytes: &[u8]) -> Result<Differences> {
        let label = "The variables file";
        let model = match bytes == self.file().as_bytes() {
            true => return Ok(Vec::new()),
            false if self.is_global() => {
                Document::parse(Format::Yml, FileKind::Environment, label, bytes)?.model().clone()
            }
            false => encoding::decode(bytes).and_then(json::read).map_err(|cause| cause.in_file(label))?,
        };
        let value_of = |row: &Value| row.get("value").cloned().unwrap_or_else(|| "".into());
        let left: BTreeMap<_, _> =
            enabled_rows(&model["variables"]).map(|row| (text(&row["name"]), value_of(row))).collect();
        let deleted = self
            .given
            .keys()
            .filter(|name| !left.contains_key(name.as_str()))
            .map(|name| (name.clone(), None));
        let set = left.iter().filter(|(name, value)| self.given.get(**name) != Some(value));
        Ok(set.map(|(name, value)| ((*name).to_owned(), Some(value.clone()))).chain(deleted).collect())
    }
}
