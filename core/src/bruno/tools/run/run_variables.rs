//! The values that a run starts with: the chosen scopes, plus secrets, what scripts set in earlier
//! runs, and the call's overrides.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::Options;
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::analysis::variables::{
    Environment, PROCESS_PREFIX, Scope, Variables, placeholders, root_of,
};
use crate::bruno::store::script_variables::{Binding, Change, Key};
use crate::bruno::store::{Choice, Collection, DOTENV, Dotenv, OwnerKind, Reader, Scopes, SecretKey, Store};
use crate::ports::bru::{FileContents, Job, JobEnvironment, PassedVariable};
use crate::ports::secrets::Secret;
use crate::text::json::strings_in;
use crate::{Error, Result};

/// Everything that gives variables their values from outside the collection's tree.
pub(super) struct RunVariables {
    pub(super) global: Option<RunEnvironment>,
    /// The collection's environment, which has no name if none was chosen.
    pub(super) own: RunEnvironment,
    /// The names and their scopes, for telling what a request will use. It holds no secret.
    pub(super) variables: Variables,
    dotenv: Option<Dotenv>,
    /// Why the keychain gave no values.
    pub(super) keychain_failure: Option<Error>,
    pub(super) warnings: Vec<String>,
    /// The bindings of the values that the run is given, once [`RunVariables::withhold_bound`] has chosen those.
    pub(super) bindings: BTreeSet<Binding>,
}

/// One environment of a run.
pub(super) struct RunEnvironment {
    key: Key,
    /// Its own values, secrets included.
    stored: Map<String, Value>,
    /// What `bru` gets: those, then what scripts set earlier, then the overrides.
    given: Map<String, Value>,
    secrets: BTreeMap<String, SecretKey>,
    /// The secrets that neither the keychain nor an earlier script gave a value.
    pub(super) missing: BTreeMap<String, SecretKey>,
    /// The names that are bound to hosts: secrets, and what scripts set in confined runs.
    bound: BTreeMap<String, Vec<Binding>>,
    /// The names whose values come from scripts of earlier runs.
    pub(super) recalled: BTreeSet<String>,
    /// The secrets that the recalled values were made of, and those that the run is not given.
    other_secrets: Hidden,
    external_secrets: Option<Value>,
}

/// The variables that scripts set, with `None` for one that they deleted.
pub(super) type Differences = Vec<(String, Option<Value>)>;

impl RunVariables {
    pub(super) fn new(reader: &Reader<'_>, options: &Options) -> Result<Self> {
        let Scopes { globals, environments, dotenv, mut warnings, variables } = reader.scopes(
            options.environment.as_deref().map_or(Choice::Default, Choice::Named),
            options.global_environment.as_deref().map_or(Choice::None, Choice::Named),
        )?;
        if let (None, Some(default)) = (&options.environment, environments.first()) {
            warnings.insert(
                0,
                format!(
                    "No environment was given, so the collection's default, {:?}, was used.",
                    default.flat.name
                ),
            );
        }
        let mut run = Self {
            global: globals.first().map(|global| RunEnvironment::new(&global.owner, Some(&global.flat))),
            own: RunEnvironment::new(&reader.collection, environments.first().map(|own| &own.flat)),
            variables,
            dotenv: dotenv?,
            keychain_failure: None,
            warnings,
            bindings: BTreeSet::new(),
        };
        for (name, value) in &options.secrets {
            run.give_secret(&reader.collection, name, value);
        }
        let overrides = options.runtime_overrides.clone().unwrap_or_default();
        run.refuse_secret_overrides(&overrides)?;
        run.keychain_failure = run.fetch_secrets(reader.store).err();
        for environment in run.global.iter_mut().chain([&mut run.own]) {
            environment.given = environment.stored.clone();
            if options.fresh != Some(true) {
                environment.recall(reader.store, run.keychain_failure.is_none(), &mut run.variables);
            } else if options.dry_run != Some(true) {
                reader.store.script_variables().forget(&environment.key);
            }
        }
        for (name, value) in overrides {
            run.variables.define(Scope::Override, "runtimeOverrides", &name, Some(value.clone()));
            run.own.bound.remove(&name);
            run.own.given.insert(name, value);
        }
        Ok(run)
    }

    /// The global environment if there is one, then the collection's.
    pub(super) fn environments(&self) -> impl Iterator<Item = &RunEnvironment> {
        self.global.iter().chain([&self.own])
    }

    /// One prompt in any variable makes `bru` skip every request, so those that none uses stay away.
    pub(super) fn drop_unused_prompts(&mut self, used: &BTreeSet<String>) {
        for environment in self.global.iter_mut().chain([&mut self.own]) {
            environment.given.retain(|name, value| {
                used.contains(name) || !value.as_str().is_some_and(|text| text.contains("{{?"))
            });
        }
    }

    /// Takes the bound values that the requests do not `use` out of the run, and gives their names. The
    /// others bring their bindings to it.
    pub(super) fn withhold_bound(&mut self, used: &BTreeSet<String>) -> BTreeSet<String> {
        let mut withheld = BTreeSet::new();
        // The collection's environment comes first, because a name in it hides the global one.
        let mut wanted = self.with_inner_names(used);
        for environment in [&mut self.own].into_iter().chain(&mut self.global) {
            for (name, bindings) in &environment.bound {
                if wanted.contains(name) && environment.given.contains_key(name) {
                    self.bindings.extend(bindings.iter().cloned());
                } else if let Some(value) = environment.given.shift_remove(name) {
                    if environment.recalled.remove(name) {
                        let is_secret = environment.secrets.contains_key(name);
                        environment.other_secrets.add_variable(name, &value, is_secret);
                    }
                    withheld.insert(name.clone());
                }
            }
            wanted.retain(|name| !environment.given.contains_key(name));
        }
        withheld
    }

    pub(super) fn add_to(&self, job: &mut Job) {
        job.environment = self.own.for_job();
        job.global_environment = self.global.as_ref().map(RunEnvironment::for_job);
        if let Some(dotenv) = &self.dotenv {
            job.files.push((DOTENV.to_owned(), FileContents::Text(dotenv.text.clone())));
        }
    }

    /// Adds the values that must not come back.
    pub(super) fn hide(&self, hidden: &mut Hidden) {
        for environment in self.environments() {
            for value in environment.secrets.keys().filter_map(|name| environment.stored.get(name)?.as_str())
            {
                hidden.add_secret(value);
            }
            hidden.absorb(&environment.other_secrets);
            for (name, value) in
                environment.given.iter().filter(|(name, _)| environment.recalled.contains(*name))
            {
                hidden.add_variable(name, value, environment.secrets.contains_key(name));
            }
        }
        for (name, value) in self.dotenv.iter().flat_map(|dotenv| &dotenv.entries) {
            hidden.add_setting(value);
            hidden.add_variable(name, &value.as_str().into(), false);
        }
    }

    /// Adds a value that a variable had during the run, if a script set it and it is a credential.
    pub(super) fn hide_if_set(&self, name: &str, value: &Value, hidden: &mut Hidden) {
        if self.environments().all(|environment| environment.given.get(name) != Some(value)) {
            let is_secret = self.environments().any(|environment| environment.secrets.contains_key(name));
            hidden.add_variable(name, value, is_secret);
        }
    }

    /// `used` and the names inside those values, of which a secret's or a script's is known only here.
    fn with_inner_names(&self, used: &BTreeSet<String>) -> BTreeSet<String> {
        let (mut all, mut pending) = (used.clone(), Vec::from_iter(used.iter().cloned()));
        while let Some(name) = pending.pop() {
            let values = self.environments().filter_map(|environment| environment.given.get(&name));
            for text in values.flat_map(strings_in) {
                let inner = placeholders(text).map(|range| root_of(&text[range]).to_owned());
                pending.extend(inner.filter(|name| all.insert(name.clone())));
            }
        }
        all
    }

    /// The names and values that the run starts with.
    pub(super) fn given(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.environments().flat_map(|environment| &environment.given)
    }

    /// The variables with the values of secrets and `.env` too, but for the name `except`. Whatever is filled in
    /// with these must not be shown.
    pub(super) fn revealed(&self, process: &[PassedVariable], except: Option<&str>) -> Variables {
        let mut variables = self.variables.clone();
        for environment in self.environments() {
            for (name, value) in &environment.given {
                if !environment.missing.contains_key(name) && Some(name.as_str()) != except {
                    variables.define(environment.scope(), "", name, Some(value.clone()));
                }
            }
        }
        let passed = process.iter().map(|it| (it.name.to_string_lossy(), it.value.to_string_lossy()));
        let in_file = self.dotenv.iter().flat_map(|dotenv| &dotenv.entries);
        for (name, value) in passed.chain(in_file.map(|(name, value)| (name.into(), value.into()))) {
            variables.define(Scope::Process, "", &format!("{PROCESS_PREFIX}{name}"), Some(value.into()));
        }
        variables
    }

    /// The names that are bound to hosts, each with its bindings.
    pub(super) fn bound(&self) -> impl Iterator<Item = (&String, &Vec<Binding>)> {
        self.environments().flat_map(|environment| &environment.bound)
    }

    /// Makes `name` a secret with this value, whether or not an environment declares it.
    fn give_secret(&mut self, collection: &Collection, name: &str, value: &Secret) {
        if let Some(global) = &mut self.global {
            global.missing.remove(name);
        }
        let own = &mut self.own;
        let key = collection.secret(own.key.name.as_deref().unwrap_or_default(), name);
        own.secrets.insert(name.to_owned(), key);
        own.stored.insert(name.to_owned(), value.expose().into());
        own.missing.remove(name);
        self.variables.remove(Scope::Environment, name);
        self.variables.define(Scope::Environment, "the command's secrets", name, None);
    }

    fn refuse_secret_overrides(&self, overrides: &Map<String, Value>) -> Result<()> {
        let mut secrets = self.environments().flat_map(|environment| &environment.secrets);
        let Some((name, key)) = secrets.find(|(name, _)| overrides.contains_key(*name)) else {
            return Ok(());
        };
        Err(Error::invalid(
            format!("runtimeOverrides names {name:?}, which is a secret, and overrides are not kept secret."),
            format!(
                "Leave it out. To change the value, use set_secret or ask the user to run: {}",
                key.set_command()
            ),
        ))
    }

    /// All secrets are fetched, used or not, because a response may hold any of them.
    fn fetch_secrets(&mut self, store: &Store) -> Result<()> {
        let keys: Vec<_> =
            self.environments().flat_map(|environment| environment.missing.values().cloned()).collect();
        let (mut fetched, mut outcome) = (store.stored_secrets(&keys)?.into_iter(), Ok(()));
        for environment in self.global.iter_mut().chain([&mut self.own]) {
            for (name, key) in &environment.missing.clone() {
                let Some(secret) = fetched.next().flatten() else { continue };
                match secret.binding.hosts(key) {
                    Ok(None) => {}
                    Ok(Some(hosts)) => {
                        environment.bound.insert(name.clone(), vec![Binding { secret: name.clone(), hosts }]);
                    }
                    // Nobody knows where it may go, so it counts as one that the keychain did not give.
                    Err(error) => {
                        environment.other_secrets.add_secret(secret.value.expose());
                        outcome = Err(error);
                        continue;
                    }
                }
                environment.stored.insert(name.clone(), secret.value.expose().into());
                environment.missing.remove(name);
            }
        }
        outcome
    }
}

impl RunEnvironment {
    fn new(owner: &Collection, environment: Option<&Environment>) -> Self {
        let (mut stored, mut secrets) = (Map::new(), BTreeMap::new());
        for variable in environment.iter().flat_map(|environment| &environment.variables) {
            stored.insert(variable.name.clone(), variable.value.clone());
            if variable.is_secret {
                secrets.insert(variable.name.clone(), owner.secret(&variable.environment, &variable.name));
            }
        }
        let name = environment.map(|environment| environment.name.clone());
        Self {
            key: Key { owner: owner.location.clone(), kind: owner.kind, name },
            stored,
            given: Map::new(),
            missing: secrets.clone(),
            secrets,
            bound: BTreeMap::new(),
            recalled: BTreeSet::new(),
            other_secrets: Hidden::default(),
            external_secrets: environment.and_then(|environment| environment.external_secrets.clone()),
        }
    }

    pub(super) fn name(&self) -> Option<&str> {
        self.key.name.as_deref()
    }

    fn scope(&self) -> Scope {
        if self.key.kind == OwnerKind::Workspace { Scope::Global } else { Scope::Environment }
    }

    fn for_job(&self) -> JobEnvironment {
        let mut environment = JobEnvironment::default();
        environment.name.clone_from(&self.key.name);
        environment.values.clone_from(&self.given);
        environment.external_secrets.clone_from(&self.external_secrets);
        environment
    }

    /// Puts what scripts set in earlier runs on top of its own values, unless those have changed since.
    fn recall(&mut self, store: &Store, knows_secrets: bool, variables: &mut Variables) {
        let changes = store.script_variables().recall(&self.key, |name, change| {
            self.stored.get(name) == change.replaces.as_ref()
                || !knows_secrets && self.secrets.contains_key(name)
        });
        let scope = self.scope();
        for (name, change) in changes {
            self.other_secrets.absorb(&change.hidden);
            variables.remove(scope, &name);
            if let Some(value) = change.value {
                variables.define(scope, "a script of an earlier run", &name, None);
                self.given.insert(name.clone(), value);
                self.missing.remove(&name);
                if !change.bindings.is_empty() {
                    self.bound.entry(name.clone()).or_default().extend(change.bindings);
                }
                self.recalled.insert(name);
            } else {
                self.given.shift_remove(&name);
            }
        }
    }

    /// How the values that the scripts `left` differ from those that the run was given.
    pub(super) fn differences(&self, left: Map<String, Value>) -> Differences {
        let deleted = self.given.keys().filter(|name| !left.contains_key(*name));
        let mut differences: Differences = deleted.map(|name| (name.clone(), None)).collect();
        for (name, value) in left {
            if self.given.get(&name) != Some(&value) {
                differences.push((name, Some(value)));
            }
        }
        differences
    }

    /// Keeps the `differences` of a run for later ones, each with the secrets that are `behind` it and the
    /// `bindings` that confined the run.
    pub(super) fn remember(
        &self,
        store: &Store,
        differences: Differences,
        bindings: &BTreeSet<Binding>,
        behind: impl Fn(&Value) -> Hidden,
    ) {
        let changes = differences.into_iter().map(|(name, value)| {
            let hidden = value.as_ref().map(&behind).unwrap_or_default();
            let replaces = self.stored.get(&name).cloned();
            (name, Change { replaces, value, hidden, bindings: bindings.iter().cloned().collect() })
        });
        store.script_variables().keep(&self.key, changes);
    }
}
