//! The one model of variables: where they are mentioned, what a request inherits, and which
//! definition wins. It is pure, and follows what the `bru` CLI does.
//!
//! Fill [`Variables`] with what lies outside the collection's tree, make the request's [`Chain`],
//! and ask [`InForce`].

mod chain;
pub(crate) mod dotenv;
mod fields;
mod in_force;
mod mentions;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

pub(crate) use chain::{Chain, Layer};
pub(crate) use fields::{Field, Role, fields, is_sent_unfilled};
pub(crate) use in_force::{InForce, Meaning, Place, Undefined, Usage, follow};
pub(crate) use mentions::{Action, Mention, placeholders, root_of, without_braces};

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

/// One value for a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    pub(crate) scope: Scope,
    /// The file or environment that holds it, for messages.
    pub(crate) source: String,
    /// `None` if it must not be shown or is not known before a run.
    pub(crate) value: Option<Value>,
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
        definitions.insert(place, Definition { scope, source: source.to_owned(), value });
    }

    /// Adds the enabled rows and the external secrets of an environment's model. A secret wins over
    /// a plain row of the same name, wherever it stands.
    pub(crate) fn add_environment(&mut self, scope: Scope, source: &str, model: &Value) {
        let rows = || enabled_rows(&model["variables"]);
        for row in rows().filter(|row| row["secret"] != true) {
            self.define(scope, source, text(&row["name"]), Some(value_of(row)));
        }
        for row in rows().filter(|row| row["secret"] == true) {
            self.define(scope, source, text(&row["name"]), None);
        }
        for row in enabled_rows(&model["externalSecrets"]["variables"]) {
            self.define(Scope::ExternalSecret, source, text(&row["name"]), None);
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

/// The rows of a list that are not switched off.
pub(crate) fn enabled_rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten().filter(|row| is_enabled(row))
}

/// Proxies and certificates say it the other way round.
fn is_enabled(row: &Value) -> bool {
    crate::bruno::format::is_enabled(row) && row["disabled"] != true
}

/// The text of a member. Models leave empty text out.
pub(crate) fn text(member: &Value) -> &str {
    member.as_str().unwrap_or_default()
}

fn value_of(row: &Value) -> Value {
    row.get("value").cloned().unwrap_or_else(|| "".into())
}
