//! An environment as a request sees it.

use std::collections::HashSet;

use serde_json::Value;

use super::file::EnvironmentFile;
use super::rows::{is_secret, name_of, rows};
use super::{Owner, SecretKey};
use crate::Result;
use crate::bruno::Bruno;
use crate::bruno::collection::Editing;
use crate::bruno::format::is_enabled;

/// An environment with its `extends` chain flattened.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::bruno) struct Environment {
    /// The stem of its file.
    pub(in crate::bruno) name: String,
    /// The enabled variables that win, each name once.
    pub(in crate::bruno) variables: Vec<Variable>,
    /// The model's `externalSecrets`, which are never inherited.
    pub(in crate::bruno) external_secrets: Option<Value>,
    /// Whole sentences about an `extends` that leads nowhere.
    pub(in crate::bruno) warnings: Vec<String>,
}

/// One variable of an [`Environment`].
#[derive(Clone, Debug, PartialEq)]
pub(in crate::bruno) struct Variable {
    pub(in crate::bruno) name: String,
    /// Text, or the JSON value of a typed variable. A secret's is empty.
    pub(in crate::bruno) value: Value,
    /// For a secret, the key to give to [`Bruno::secret_values`].
    pub(in crate::bruno) secret: Option<SecretKey>,
    /// The environment that declares it: this one or an ancestor.
    pub(in crate::bruno) environment: String,
}

impl Bruno {
    /// The environment `name`, or `NOT_FOUND` with near matches. The keychain is not asked.
    pub(in crate::bruno) fn environment(&self, owner: &Owner, name: &str) -> Result<Environment> {
        self.reading(&owner.as_collection(), |editing| {
            let file = owner.find(editing, name)?;
            Ok(file.flatten(owner, editing, file.parse()?.model()))
        })
    }
}

impl EnvironmentFile {
    /// This environment, whose model is `model`, with what it inherits from its siblings.
    pub(super) fn flatten(&self, owner: &Owner, editing: &mut Editing<'_, '_>, model: &Value) -> Environment {
        Environment::flatten(owner, &self.name, model.clone(), |name| {
            let parent = owner.find(editing, name).ok().filter(|parent| parent.name == name)?;
            Some(parent.parse().ok()?.model().clone())
        })
    }
}

impl Environment {
    /// Resolves `extends` as Bruno does. `model_of` gives the model of a readable sibling.
    pub(in crate::bruno) fn flatten(
        owner: &Owner,
        name: &str,
        model: Value,
        mut model_of: impl FnMut(&str) -> Option<Value>,
    ) -> Self {
        let mut chain = vec![(name.to_owned(), model)];
        let mut warnings = Vec::new();
        while let Some((child, model)) = chain.last()
            && let Some(parent) = model.get("extends")
        {
            let why = match parent.as_str() {
                None => "a list, which Bruno does not follow",
                Some(parent) if chain.iter().any(|(name, _)| name == parent) => "which closes a loop",
                Some(parent) => match model_of(parent) {
                    Some(model) => {
                        chain.push((parent.to_owned(), model));
                        continue;
                    }
                    None => "which is missing or cannot be read",
                },
            };
            warnings.push(format!("The environment {child:?} extends {parent}, {why}."));
            break;
        }

        let declared = |(environment, model): &(String, Value)| -> Vec<Variable> {
            let enabled = rows(model).iter().filter(|row| is_enabled(row));
            enabled.map(|row| Variable::of(owner, environment, row)).collect()
        };
        let mut variables: Vec<Variable> = chain.iter().rev().flat_map(declared).collect();
        // A secret beats a plain variable of its name, wherever either stands.
        variables.sort_by_key(|variable| variable.secret.is_some());
        let mut seen = HashSet::new();
        variables.reverse();
        variables.retain(|variable| seen.insert(variable.name.clone()));
        variables.reverse();
        let external_secrets = chain[0].1.get("externalSecrets").cloned();
        Self { name: name.to_owned(), variables, external_secrets, warnings }
    }
}

impl Variable {
    fn of(owner: &Owner, environment: &str, row: &Value) -> Self {
        Self {
            name: name_of(row).to_owned(),
            value: row.get("value").cloned().unwrap_or_else(|| "".into()),
            secret: is_secret(row).then(|| owner.secret(environment, name_of(row))),
            environment: environment.to_owned(),
        }
    }
}
