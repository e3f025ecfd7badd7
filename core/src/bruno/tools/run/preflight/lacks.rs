//! The variables and secrets that a run needs and does not have, and where to get them.

use std::collections::{BTreeMap, BTreeSet};

use crate::bruno::analysis::variables::{Chain, InForce, Meaning, PROCESS_PREFIX, Usage, Variables, root_of};
use crate::bruno::store::Reader;
use crate::bruno::tools::run::run_variables::RunVariables;
use crate::{RelPath, Result};

/// Looking for the nearest name is slow, and no reply has room for more.
const MOST_UNDEFINED: usize = 20;

#[derive(Default)]
pub(super) struct Lacks {
    undefined: BTreeMap<String, Undefined>,
    /// The variables that have no value in a file and that no script of the run sets in time, such as
    /// secrets. Each has the first request that needs it.
    needed: BTreeMap<String, RelPath>,
    /// The variables that are sent, but are empty. They may be meant to be.
    empty: BTreeMap<String, RelPath>,
    /// A warning about each override that has no effect.
    overrides: BTreeMap<String, String>,
    /// For the names that are lacking, another request that sets them.
    setters: BTreeMap<String, RelPath>,
    /// A warning about each name that is only in a workspace's `.env`.
    in_workspace: BTreeMap<String, String>,
}

struct Undefined {
    /// The first request that needs it.
    request: RelPath,
    problem: String,
    /// What to do unless another request sets it.
    remedy: String,
}

impl Lacks {
    pub(super) fn add_needed_by_settings(&mut self, names: &BTreeSet<String>) {
        self.needed.extend(names.iter().map(|name| (name.clone(), RelPath::default())));
    }

    pub(super) fn add(&mut self, request: &RelPath, in_force: &InForce<'_>, usage: &Usage) {
        for undefined in &usage.undefined {
            let name = &undefined.name;
            if self.undefined.contains_key(name) || self.undefined.len() >= MOST_UNDEFINED {
                continue;
            }
            let effect =
                if undefined.is_in_script { "a script gets undefined" } else { "it is sent as it stands" };
            let remedy = match in_force.nearest(name) {
                Some(nearest) => format!("Did you mean {{{{{nearest}}}}}?"),
                None if name.starts_with(PROCESS_PREFIX) => {
                    "bru gets few of the server's variables: put it in .env, or have the user pass it on."
                        .to_owned()
                }
                None => {
                    "Choose an environment that has it, or use set_variables or runtimeOverrides.".to_owned()
                }
            };
            let problem = format!("{{{{{name}}}}} in {} is undefined, so {effect}.", undefined.source);
            self.undefined.insert(name.clone(), Undefined { request: request.clone(), problem, remedy });
        }
        for (name, winner) in in_force.shadowed_overrides() {
            self.overrides.entry(name.to_owned()).or_insert_with(|| {
                format!("The override {name:?} has no effect where {} defines that name too.", winner.source)
            });
        }
        for name in &usage.used {
            let is_sent = usage.sent.contains(name);
            let is_set =
                if is_sent { in_force.is_set_before_sending(name) } else { in_force.set_by(name).is_some() };
            // A narrower plain variable can hide a secret, which is then not needed.
            let lacking = match in_force.definitions(name).first().map(|winner| &winner.value) {
                Some(None) if !is_set => &mut self.needed,
                Some(Some(value)) if !is_set && is_sent && value == "" => &mut self.empty,
                _ => continue,
            };
            lacking.entry(name.clone()).or_insert_with(|| request.clone());
        }
    }

    pub(super) fn undefined_names(&self) -> impl Iterator<Item = &str> {
        self.undefined.keys().map(String::as_str)
    }

    /// Looks at the workspaces and at the rest of the collection, but only for what is lacking.
    pub(super) fn find_remedies(
        &mut self,
        reader: &Reader<'_>,
        values: &RunVariables,
        variables: &Variables,
        used: &BTreeSet<String>,
    ) {
        let chain = Chain::new(None, [], ("", &serde_json::Value::Null));
        let in_force = variables.in_force(&chain);
        // What a script asks of the process is used, but never undefined.
        let of_process = self.undefined.keys().chain(used).filter(|name| name.starts_with(PROCESS_PREFIX));
        let of_process: Vec<_> =
            of_process.filter(|name| in_force.meaning(name) == Meaning::Undefined).collect();
        if !of_process.is_empty() {
            let dotenv = reader.workspace_dotenv();
            let warnings =
                of_process.into_iter().filter_map(|name| Some((name.clone(), dotenv.warning(name)?)));
            self.in_workspace = warnings.take(MOST_UNDEFINED).collect();
        }

        let secrets = values.environments().flat_map(|environment| environment.missing.keys());
        let secrets = secrets.filter_map(|name| self.needed.get_key_value(name));
        let mut wanted: BTreeMap<&str, &RelPath> =
            secrets.chain(&self.empty).map(|(name, request)| (name.as_str(), request)).collect();
        for (name, undefined) in self.undefined.iter().filter(|(name, _)| !name.starts_with(PROCESS_PREFIX)) {
            wanted.extend([name, root_of(name)].map(|name| (name, &undefined.request)));
        }
        if wanted.is_empty() {
            return;
        }
        // A hint is no reason to refuse a run.
        let Ok(index) = reader.snapshot().and_then(|snapshot| reader.request_index(&snapshot)) else {
            return;
        };
        for request in &index.requests {
            for name in request.digest.sets() {
                if wanted.get(name).is_some_and(|lacking| **lacking != request.file.path) {
                    self.setters.entry(name.to_owned()).or_insert_with(|| request.file.path.clone());
                }
            }
        }
    }

    /// The warnings, or the keychain's failure if a request needs a secret from it.
    pub(super) fn warnings(&self, values: &RunVariables) -> Result<Vec<String>> {
        let missing = values.environments().flat_map(|environment| &environment.missing);
        let mut warnings = Vec::new();
        for (name, key) in missing.filter(|(name, _)| self.needed.contains_key(*name)) {
            if let Some(failure) = &values.keychain_failure {
                let or_else = self.run_first(name).map(|remedy| format!(" ({remedy})")).unwrap_or_default();
                return Err(failure.clone().within(format!("The run uses the secret {name:?}{or_else}")));
            }
            warnings.push(match self.run_first(name) {
                Some(remedy) => format!("The secret {name:?} has no value. {remedy}."),
                None => key.missing_hint(),
            });
        }
        if let Some(failure) = &values.keychain_failure {
            warnings.push(format!(
                "{} No request needs a stored secret, so the run went on without them.",
                failure.message()
            ));
        }
        warnings.extend(self.in_workspace.values().cloned());
        for (name, Undefined { problem, remedy, .. }) in &self.undefined {
            if !self.in_workspace.contains_key(name) {
                warnings.push(match self.run_first(name) {
                    Some(remedy) => format!("{problem} {remedy}."),
                    None => format!("{problem} {remedy}"),
                });
            }
        }
        for (name, request) in &self.empty {
            if let Some(remedy) = self.run_first(name) {
                warnings.push(format!("{{{{{name}}}}} is empty when {request} is sent. {remedy}."));
            }
        }
        warnings.extend(self.overrides.values().cloned());
        Ok(warnings)
    }

    fn run_first(&self, name: &str) -> Option<String> {
        let setter = self.setters.get(name).or_else(|| self.setters.get(root_of(name)))?;
        Some(format!("{setter} sets it: give runFirst: [{:?}]", setter.as_str()))
    }
}
