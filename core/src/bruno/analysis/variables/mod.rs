//! The one model of variables: where they are mentioned, what a request inherits, and which
//! definition wins. It is pure, and follows what the `bru` CLI does.
//!
//! Fill [`Variables`] with what lies outside the collection's tree, make the request's [`Chain`],
//! and ask [`InForce`].

mod chain;
pub(crate) mod dotenv;
mod environment;
mod fields;
mod in_force;
mod index;
mod mentions;
mod naming;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

pub(crate) use chain::{Chain, Header, Layer};
pub(crate) use environment::Environment;
pub(crate) use fields::{Field, Role, fields, is_sent_unfilled, rewrite_fields};
pub(crate) use in_force::{InForce, Meaning, Source, UNKNOWN, Undefined, Usage, follow, is_dynamic};
pub(crate) use index::VariableIndex;
pub(crate) use mentions::{Action, Mention, has_placeholder, placeholders, root_of, without_braces};
pub(crate) use naming::{free_name, is_allowed_in_name};

/// What the names of the process environment and of `.env` start with.
pub(crate) const PROCESS_PREFIX: &str = "process.env.";
/// What the name of an external secret may start with.
const EXTERNAL_PREFIX: &str = "$secrets.";

/// Where a variable is defined. A later scope wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Scope {
    /// A workspace's environment.
    Global,
    Collection,
    Environment,
    /// Given for one run. It stands in for the environment's value and no more.
    Override,
    Folder,
    Request,
    /// A column of a run's data file.
    Data,
    /// Fetched from a vault by `bru`.
    ExternalSecret,
    /// The process environment or `.env`.
    Process,
}

impl Scope {
    /// Whether its variables are rows of the collection's, a folder's or a request's own file.
    pub(crate) fn is_in_tree(self) -> bool {
        matches!(self, Self::Collection | Self::Folder | Self::Request)
    }
}

/// One value for a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    pub(crate) scope: Scope,
    /// The file or environment that holds it, for messages.
    pub(crate) source: String,
    /// `None` if it must not be shown or is not known before a run.
    pub(crate) value: Option<Value>,
    /// The values that it may turn out to have, while no environment is chosen or in the rows of a
    /// data file.
    candidates: Vec<Value>,
}

/// Definitions by name, and the names that get a value while requests run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    /// The definitions of each name, the winner last.
    defined: BTreeMap<String, Vec<Definition>>,
    /// A file that sets each name.
    set_at_run_time: BTreeMap<String, String>,
}

impl Variables {
    /// Adds a definition. Within one scope the later one wins.
    pub(crate) fn define(&mut self, scope: Scope, source: &str, name: &str, value: Option<Value>) {
        let definitions = self.defined.entry(name.to_owned()).or_default();
        let place = definitions.partition_point(|known| known.scope <= scope);
        definitions
            .insert(place, Definition { scope, source: source.to_owned(), value, candidates: Vec::new() });
    }

    /// Adds a column of a data file, which has one of `values` in each iteration.
    pub(crate) fn define_column(&mut self, name: &str, values: &[Value]) {
        self.define(Scope::Data, "the data file", name, None);
        let mut definitions = self.defined.get_mut(name).into_iter().flatten();
        if let Some(definition) = definitions.rfind(|known| known.scope == Scope::Data) {
            definition.candidates = values.to_vec();
        }
    }

    /// Takes back the definitions of `name` in one scope, as when a script has deleted it.
    pub(crate) fn remove(&mut self, scope: Scope, name: &str) {
        if let Some(definitions) = self.defined.get_mut(name) {
            definitions.retain(|definition| definition.scope != scope);
            if definitions.is_empty() {
                self.defined.remove(name);
            }
        }
    }

    /// Adds the environment that is in use. `file_of` gives the file of an environment by its name.
    pub(crate) fn add_environment(
        &mut self,
        scope: Scope,
        environment: &Environment,
        file_of: impl Fn(&str) -> String,
    ) {
        for variable in &environment.variables {
            let value = if variable.is_secret { None } else { Some(variable.value.clone()) };
            self.define(scope, &file_of(&variable.environment), &variable.name, value);
        }
        for name in &environment.external_names {
            self.define(Scope::ExternalSecret, &file_of(&environment.name), name, None);
        }
    }

    /// Adds one of several environments that may be used. Its names count as defined, with values
    /// that are not known, and a request counts as using whatever any of those values uses.
    pub(crate) fn add_possible_environment(&mut self, scope: Scope, environment: &Environment) {
        let own = environment.variables.iter().filter(|variable| variable.environment == environment.name);
        let external = environment.external_names.iter().map(|name| (name, None));
        let own = own.map(|variable| match variable.is_secret {
            true => (&variable.name, None),
            false => (&variable.name, Some(&variable.value)),
        });
        for (name, value) in own.chain(external) {
            if !self.defined.get(name).is_some_and(|all| all.iter().any(|known| known.scope == scope)) {
                self.define(scope, "", name, None);
            }
            let definitions = self.defined.get_mut(name).into_iter().flatten();
            for definition in definitions.filter(|known| known.scope == scope) {
                definition.candidates.extend(value.cloned());
            }
        }
    }

    /// Adds a name of the process environment or of `.env`. Such values are never shown.
    pub(crate) fn add_process_name(&mut self, source: &str, name: &str) {
        self.define(Scope::Process, source, &format!("{PROCESS_PREFIX}{name}"), None);
    }

    /// Notes that the file `source` gives `name` a value while it runs.
    pub(crate) fn add_run_time_name(&mut self, source: &str, name: &str) {
        if !self.set_at_run_time.contains_key(name) {
            self.set_at_run_time.insert(name.to_owned(), source.to_owned());
        }
    }

    /// Notes every name that the scripts and post-response rows of a file's model set.
    pub(crate) fn add_set_by(&mut self, source: &str, model: &Value) {
        for field in fields(model).iter().filter(|field| field.is_live) {
            for mention in field.mentions().iter().filter(|m| m.is_live && m.action == Action::Sets) {
                self.add_run_time_name(source, mention.name);
            }
        }
    }

    /// These variables together with those of a request's chain.
    pub(crate) fn in_force<'a>(&'a self, chain: &'a Chain<'a>) -> InForce<'a> {
        InForce::new(self, chain)
    }
}
