//! Keeping the secrets and credentials of an import out of its files.

use std::collections::{BTreeSet, HashMap, HashSet};

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::{Value, json};

use super::tree::{Secrecy, Tree, Variable};
use crate::bruno::analysis::credentials::credentials_in;
use crate::bruno::analysis::credentials::replace::{Credential, Credentials, with_variables};
use crate::bruno::analysis::scripts::{Call, Script};
use crate::bruno::analysis::variables::{Field, Role, fields, rewrite_fields};
use crate::text::lines::replace_ranges;
use crate::{Code, Error, Result};

/// Marks the variables that hold credentials, and leaves one row for each secret: the one that is in force.
pub(super) fn recognise(tree: &mut Tree) {
    for variables in
        std::iter::once(&mut tree.variables).chain(tree.environments.iter_mut().map(|it| &mut it.variables))
    {
        let mut secrets: HashMap<String, (Secrecy, usize)> = HashMap::new();
        for variable in variables.iter() {
            let secrecy = if variable.is_secret() { variable.secrecy } else { secrecy_of(variable) };
            if secrecy != Secrecy::Plain {
                let (known, _) = secrets.entry(variable.name.clone()).or_insert((secrecy, usize::MAX));
                *known = secrecy.max(*known);
            }
        }
        // The last row that is switched on wins, and otherwise the first.
        for (index, variable) in variables.iter().enumerate() {
            if let Some((_, winner)) = secrets.get_mut(&variable.name)
                && (variable.is_enabled || *winner == usize::MAX)
            {
                *winner = index;
            }
        }
        for (index, mut variable) in std::mem::take(variables).into_iter().enumerate() {
            match secrets.get(&variable.name) {
                Some((_, winner)) if *winner != index => tree.notes.push(format!(
                    "A secret has one value, so a row of {:?} that is not in force was left out.",
                    variable.name
                )),
                found => {
                    variable.secrecy = found.map_or(Secrecy::Plain, |(secrecy, _)| *secrecy);
                    variables.push(variable);
                }
            }
        }
    }
}

fn secrecy_of(variable: &Variable) -> Secrecy {
    let model = json!({"variables": [{"name": variable.name, "value": variable.text()}]});
    let has_credential = fields(&model).iter().any(|field| !credentials_in(&model, field).is_empty());
    if has_credential { Secrecy::Recognised } else { Secrecy::Plain }
}

/// Puts each secret's `{{name}}` wherever else its value stands.
pub(super) fn hide_values(tree: &mut Tree) -> Result<()> {
    let known = |variables: &[Variable]| -> Vec<(String, String)> {
        let secrets = variables.iter().filter(|variable| variable.is_secret());
        secrets.map(|it| (it.text(), it.name.clone())).filter(|(value, _)| is_telling(value)).collect()
    };
    let mut all = known(&tree.variables);
    all.extend(tree.environments.iter().flat_map(|environment| known(&environment.variables)));
    if all.is_empty() {
        return Ok(());
    }
    let finder = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(all.iter().map(|(value, _)| value));
    let finder = finder.map_err(|_| {
        Error::new(
            Code::LimitExceeded,
            "The export's secrets are too large.",
            "Nothing was imported. Shorten them.",
        )
    })?;
    let hidden = |field: &Field<'_>| {
        let found =
            finder.find_iter(field.text).map(|it| (it.range(), format!("{{{{{}}}}}", all[it.pattern()].1)));
        with_variables(field, found.collect())
    };
    let hide_in = |text: &mut String| {
        if let Some(new) = hidden(&Field::alone(text, Role::Prose)) {
            *text = new;
        }
    };
    tree.for_each_node(|node| {
        rewrite_fields(&mut node.model, |_, field| hidden(field));
        hide_in(&mut node.name);
        hide_in(&mut node.item);
    });
    tree.losses.iter_mut().for_each(|loss| hide_in(&mut loss.item));
    for variable in tree.all_variables() {
        hide_in(&mut variable.description);
        if !variable.is_secret()
            && let Some(new) = hidden(&Field::alone(&variable.text(), Role::VariableValue))
        {
            variable.value = new.into();
        }
    }
    Ok(())
}

/// A plain word or a short number stands in many places by chance.
fn is_telling(value: &str) -> bool {
    let shortest =
        if value.chars().all(char::is_alphabetic) || value.chars().all(char::is_numeric) { 12 } else { 6 };
    value.len() >= shortest && !value.contains("{{")
}

/// Has scripts look in the environment for the collection's variables that are secrets there now.
pub(super) fn follow_in_scripts(tree: &mut Tree) {
    const SCOPE: &str = "Collection";
    let moved: HashSet<String> =
        tree.variables.iter().filter(|it| it.is_secret()).map(|it| it.name.clone()).collect();
    let followed = |_: &Value, field: &Field<'_>| {
        if field.role != Role::Script || moved.is_empty() {
            return None;
        }
        let mut scopes = Vec::new();
        for found in Script::scan(field.text).uses {
            if let Call::Variable(_, Some(name)) = found.call
                && moved.contains(name.text)
                && let Some(offset) = field.text[found.start..name.start].find(SCOPE)
            {
                scopes.push((found.start + offset..found.start + offset + SCOPE.len(), "Env"));
            }
        }
        Some(replace_ranges(field.text, scopes))
    };
    tree.for_each_node(|node| rewrite_fields(&mut node.model, followed));
}

/// Replaces the credentials that are left in requests and folders with variables whose names are not `taken`.
pub(super) fn take_credentials(tree: &mut Tree, taken: BTreeSet<String>) -> Vec<Credential> {
    let mut credentials = Credentials::beside(taken);
    tree.for_each_node(|node| credentials.take_from(&mut node.model));
    // A name may be a URL with its query, and a name becomes a path.
    let mut hide_in = |text: &mut String| *text = credentials.without_any(text);
    tree.for_each_node(|node| [&mut node.name, &mut node.item].into_iter().for_each(&mut hide_in));
    tree.losses.iter_mut().for_each(|loss| hide_in(&mut loss.item));
    tree.all_variables().for_each(|variable| hide_in(&mut variable.description));
    credentials.into_found()
}
