//! An environment as a request sees it, with what it inherits through `extends`.

use std::collections::HashSet;

use serde_json::Value;

use crate::bruno::model::view::EnvironmentView;

/// An environment with its `extends` chain flattened.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Environment {
    /// The stem of its file.
    pub(crate) name: String,
    /// The enabled variables that win, each name once.
    pub(crate) variables: Vec<Variable>,
    /// The model's `externalSecrets`, which are never inherited.
    pub(crate) external_secrets: Option<Value>,
    /// The names of the enabled ones.
    pub(crate) external_names: Vec<String>,
    /// Whole sentences about an `extends` that leads nowhere.
    pub(crate) warnings: Vec<String>,
}

/// One variable of an [`Environment`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Text, or the JSON value of a typed variable. A secret's is empty.
    pub(crate) value: Value,
    pub(crate) is_secret: bool,
    /// The environment that declares it: this one or an ancestor.
    pub(crate) environment: String,
}

impl Environment {
    /// Resolves `extends` as Bruno does. `model_of` gives the model of a readable sibling.
    pub(crate) fn flatten(
        name: &str,
        model: &Value,
        mut model_of: impl FnMut(&str) -> Option<Value>,
    ) -> Self {
        let mut chain = vec![(name.to_owned(), model.clone())];
        let mut warnings = Vec::new();
        while let Some((child, model)) = chain.last()
            && let Some(parent) = EnvironmentView::new(model).extends()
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

        let mut variables = Vec::new();
        for (environment, model) in chain.iter().rev() {
            variables.extend(EnvironmentView::new(model).variables().enabled().map(|row| Variable {
                name: row.name().to_owned(),
                value: row.value(),
                is_secret: row.is_secret(),
                environment: environment.clone(),
            }));
        }
        // The last of a name wins, and a secret beats a plain variable wherever either stands.
        variables.sort_by_key(|variable| variable.is_secret);
        let mut seen = HashSet::new();
        variables.reverse();
        variables.retain(|variable| seen.insert(variable.name.clone()));
        variables.reverse();

        let own = EnvironmentView::new(model);
        Self {
            name: name.to_owned(),
            variables,
            external_secrets: own.external_secrets().cloned(),
            external_names: own.external_variables().enabled().map(|row| row.name().to_owned()).collect(),
            warnings,
        }
    }
}
