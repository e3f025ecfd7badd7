//! Keeping the secrets and credentials of an import out of its files.

use std::collections::{BTreeSet, HashMap, HashSet};

use aho_corasick::{AhoCorasick, MatchKind};
use serde_json::{Value, json};

use super::http::encode_field;
use super::postman::in_query;
use super::tree::{Secrecy, Tree, Variable};
use crate::bruno::analysis::credentials::credentials_in;
use crate::bruno::analysis::credentials::replace::{Credential, Credentials, variable_name, with_variables};
use crate::bruno::analysis::scripts::{Call, Script};
use crate::bruno::analysis::variables::{Field, Role, fields, rewrite_fields};
use crate::bruno::tools::losses::Loss;
use crate::text::lines::replace_ranges;
use crate::{Code, Error, Result};

/// Marks the variables that hold credentials.
pub(super) fn recognise(tree: &mut Tree) {
    for variable in tree.all_variables().filter(|variable| !variable.is_secret()) {
        variable.secrecy = secrecy_of(variable);
    }
}

/// Leaves one row for each secret: the last that is switched on, or else the first.
pub(super) fn keep_rows_in_force(tree: &mut Tree) {
    let environments = tree.environments.iter_mut().map(|environment| &mut environment.variables);
    for variables in std::iter::once(&mut tree.variables).chain(environments) {
        let mut names: HashMap<String, (Secrecy, usize)> = HashMap::new();
        for (index, variable) in variables.iter().enumerate() {
            let (secrecy, winner) = names.entry(variable.name.clone()).or_insert((variable.secrecy, index));
            *secrecy = variable.secrecy.max(*secrecy);
            if variable.is_enabled {
                *winner = index;
            }
        }
        for (index, variable) in std::mem::take(variables).into_iter().enumerate() {
            let (secrecy, winner) = names[&variable.name];
            if secrecy == Secrecy::Plain || winner == index {
                variables.push(Variable { secrecy, ..variable });
            } else {
                let what = "A secret has one value, so a second row of this name was left out.";
                tree.losses.push(Loss::new(
                    variable.name,
                    what,
                    "If you need that value, set it under another name.",
                ));
            }
        }
    }
}

fn secrecy_of(variable: &Variable) -> Secrecy {
    let model = json!({"variables": [{"name": variable.name, "value": variable.text()}]});
    let has_credential = fields(&model).iter().any(|field| !credentials_in(&model, field).is_empty());
    if has_credential { Secrecy::Recognised } else { Secrecy::Plain }
}

/// Puts each secret's `{{name}}` wherever its value stands in a request or a folder. Another variable that has the
/// value becomes a secret itself, since its environment need not have that name. `names` are those of all variables.
pub(super) fn hide_values(tree: &mut Tree, names: &BTreeSet<String>) -> Result<()> {
    let shared = tree.variables.len();
    let (mut spellings, mut secrets) = (Vec::new(), Vec::new());
    for (index, secret) in tree.all_variables().enumerate().filter(|(_, it)| it.is_secret()) {
        let value = secret.text();
        // A collection that is shared often has a variable's name where its value is to go.
        if !is_telling(&value)
            || names.contains(&value)
            || variable_name(&value) == variable_name(&secret.name)
        {
            continue;
        }
        let (in_json, in_form) = (json!(value).to_string(), encode_field(&value));
        let escaped = [
            in_json[1..in_json.len() - 1].to_owned(),
            in_form.replace('+', "%20"),
            in_form,
            in_query(&value),
        ];
        for spelling in BTreeSet::from_iter(escaped.into_iter().chain([value.clone()])) {
            secrets.push((secret.name.clone(), secret.secrecy, index < shared && spelling == value));
            spellings.push(spelling);
        }
    }
    if spellings.is_empty() {
        return Ok(());
    }
    let finder =
        AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(spellings).map_err(|_| {
            Error::new(
                Code::LimitExceeded,
                "The export's secrets are too large.",
                "Nothing was imported. Shorten them.",
            )
        })?;
    let hidden = |field: &Field<'_>| {
        let found = finder
            .find_iter(field.text)
            .map(|it| (it.range(), format!("{{{{{}}}}}", secrets[it.pattern()].0)));
        with_variables(field, found.collect())
    };
    let mut losses = Vec::new();
    tree.for_each_node(|node| {
        let mut inexact = BTreeSet::new();
        rewrite_fields(&mut node.model, |_, field| {
            let found = finder.find_iter(field.text).map(|it| &secrets[it.pattern()]);
            inexact.extend(found.filter(|(.., is_exact)| field.is_live && !is_exact).map(|(name, ..)| name));
            hidden(field)
        });
        for name in inexact {
            losses.push(Loss::new(
                &node.item,
                format!("It had the value of the secret {name:?} spelled out, and now has {{{{{name}}}}}."),
                "That is the value in the run's environment, with no escapes. Check that it is the one to send.",
            ));
        }
    });
    tree.losses.append(&mut losses);
    tree.for_each_label(|text| hidden(&Field::alone(text, Role::Prose)).unwrap_or_else(|| text.to_owned()));
    for variable in tree.all_variables() {
        let found = finder.find_iter(&variable.text()).map(|it| secrets[it.pattern()].1).max();
        variable.secrecy = variable.secrecy.max(found.unwrap_or(Secrecy::Plain));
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
    let mut credentials = Credentials::beside(taken).keeping_user_names();
    tree.for_each_node(|node| credentials.take_from(&mut node.model));
    // A name may be a URL with its query, and a name becomes a path.
    tree.for_each_label(|text| credentials.without_any(text));
    credentials.into_found()
}
