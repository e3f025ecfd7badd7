//! What is likely to go wrong with the variables of a run, told before it starts.

use std::collections::{BTreeMap, BTreeSet};

use super::run_variables::RunVariables;
use super::selection::Selection;
use crate::bruno::analysis::variables::{PROCESS_PREFIX, Scope, Variables, placeholders, root_of};
use crate::{RelPath, Result};

/// Looking for the nearest name is slow, and no reply has room for more.
const MOST_UNDEFINED: usize = 20;

/// What the requests of a run do with variables, taken together.
#[derive(Default)]
pub(super) struct Preflight {
    pub(super) used: BTreeSet<String>,
    /// Those of them that no script of the run sets in time.
    needed: BTreeSet<String>,
    /// A warning about each variable that has one.
    warnings: BTreeMap<String, String>,
    pub(super) may_use_others: bool,
}

impl Preflight {
    /// `columns` are those of the data files, and `settings` the texts of proxies and certificates.
    pub(super) fn new(
        selection: &Selection<'_>,
        values: &RunVariables,
        columns: &[String],
        settings: &str,
    ) -> Self {
        let mut variables = values.variables.clone();
        for name in columns {
            variables.define(Scope::Data, "the data file", name, None);
        }
        for request in selection.called.iter().chain(&selection.callable) {
            add_set_by(&mut variables, selection, request);
        }

        let mut preflight = Self { may_use_others: !selection.callable.is_empty(), ..Self::default() };
        preflight.needed.extend(placeholders(settings).map(|name| root_of(&settings[name]).to_owned()));
        preflight.used = preflight.needed.clone();
        for request in selection.expected() {
            preflight.consider(selection, &variables, request);
            add_set_by(&mut variables, selection, request);
        }
        preflight
    }

    /// The warnings, or the keychain's failure if a request needs a secret from it.
    pub(super) fn warnings(&self, values: &RunVariables) -> Result<Vec<String>> {
        let missing = || values.environments().flat_map(|environment| &environment.missing);
        let mut needed = missing().filter(|(name, _)| self.needed.contains(*name));
        let mut warnings: Vec<String> = match &values.keychain_failure {
            None => needed.map(|(_, key)| key.missing_hint()).collect(),
            Some(failure) => match needed.next() {
                Some((name, _)) => {
                    return Err(failure.clone().within(format!("The run uses the secret {name:?}")));
                }
                None => vec![format!(
                    "{} No request needs a stored secret, so the run went on without them.",
                    failure.message()
                )],
            },
        };
        warnings.extend(self.warnings.values().cloned());
        Ok(warnings)
    }

    fn consider(&mut self, selection: &Selection<'_>, variables: &Variables, request: &RelPath) {
        let Some(chain) = selection.chain(request) else { return };
        let in_force = variables.in_force(&chain);
        let usage = in_force.usage();
        for undefined in &usage.undefined {
            let name = &undefined.name;
            if self.warnings.contains_key(name) || self.warnings.len() >= MOST_UNDEFINED {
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
            let warning =
                format!("{{{{{name}}}}} in {} is undefined, so {effect}. {remedy}", undefined.source);
            self.warnings.insert(name.clone(), warning);
        }
        for (name, winner) in in_force.shadowed_overrides() {
            self.warnings.entry(name.to_owned()).or_insert_with(|| {
                format!("The override {name:?} has no effect where {} defines that name too.", winner.source)
            });
        }
        // A narrower plain variable can hide a secret, which is then not needed.
        let is_needed = |name: &&String| {
            let is_set = match usage.sent.contains(*name) {
                true => in_force.is_set_before_sending(name),
                false => in_force.set_by(name).is_some(),
            };
            !is_set && in_force.definitions(name).first().is_some_and(|d| d.value.is_none())
        };
        self.needed.extend(usage.used.iter().filter(is_needed).cloned());
        self.used.extend(usage.used);
        self.may_use_others |= usage.may_use_others;
    }
}

/// Notes the variables that a request, and what it inherits, set while it runs.
fn add_set_by(variables: &mut Variables, selection: &Selection<'_>, request: &RelPath) {
    for (path, file) in selection.files_of(request) {
        variables.add_set_by(path.as_str(), file.model());
    }
}
