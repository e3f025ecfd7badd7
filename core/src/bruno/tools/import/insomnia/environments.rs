//! Insomnia's environments, whose data may nest, as flat lists of variables.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::Value;

use super::templates;
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::import::postman::Lost;
use crate::bruno::tools::import::tree::{Environment, Naming, Secrecy, Tree, Variable, spelled};

/// The member of the data that holds the secrets, which requests name as `vault.NAME`.
const VAULT: &str = "__insomnia_vault";

/// Adds a base environment, and each of those below it with what it inherits.
pub(super) fn read<'a>(base: &Value, below: impl Iterator<Item = &'a Value>, tree: &mut Tree) {
    let mut of = |own: &Value| {
        let name = spelled(&own["name"]);
        let variables = variables(own, "data", &mut Lost { item: &name, losses: &mut tree.losses });
        Environment { name, naming: Naming::Own, variables }
    };
    let base = of(base);
    for mut environment in below.map(of).collect::<Vec<_>>() {
        let own = environment.variables.iter().filter(|variable| variable.is_enabled);
        let own: HashSet<String> = own.map(|variable| variable.name.clone()).collect();
        environment
            .variables
            .splice(..0, base.variables.iter().filter(|it| !own.contains(&it.name)).cloned());
        tree.environments.push(environment);
    }
    if !base.variables.is_empty() {
        tree.environments.push(base);
    }
}

/// The variables in the member `data` of an environment or a folder.
pub(super) fn variables(owner: &Value, data: &str, lost: &mut Lost<'_>) -> Vec<Variable> {
    let (mut data, mut variables) = (owner[data].clone(), Vec::new());
    templates::translate(&mut data, lost);
    for (name, value) in data.as_object().into_iter().flatten() {
        flatten(if name == VAULT { "vault" } else { name }, value, &mut variables);
    }
    let rows = elements(&owner["kvPairData"]);
    // The data has only the rows that are switched on.
    for row in rows.iter().filter(|row| !is_enabled(row)) {
        variables.push(Variable {
            is_enabled: false,
            ..Variable::plain(text(&row["name"]), row["value"].clone())
        });
    }
    let secrets: HashSet<&str> =
        rows.iter().filter(|row| row["type"] == "secret").map(|row| text(&row["name"])).collect();
    // Insomnia neither syncs nor commits a private environment.
    let is_private = owner["isPrivate"] == true || owner["meta"]["isPrivate"] == true;
    for variable in &mut variables {
        let is_in_vault = data[VAULT].is_object() && variable.name.starts_with("vault.");
        if is_private || is_in_vault || secrets.contains(variable.name.as_str()) {
            variable.secrecy = Secrecy::Declared;
            if is_encrypted(text(&variable.value)) {
                variable.value.take();
            }
        }
    }
    variables
}

fn flatten(name: &str, value: &Value, variables: &mut Vec<Variable>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| flatten(&format!("{name}.{key}"), member, variables));
        }
        Value::Array(_) => variables.push(Variable::plain(name, value.clone())),
        value => variables.push(Variable::plain(name, spelled(value).into())),
    }
}

/// Only the user's Insomnia has the key to such a value.
fn is_encrypted(value: &str) -> bool {
    let message = BASE64.decode(value).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    message.is_some_and(|message| message["iv"].is_string() && message["d"].is_string())
}
