//! What every source of an import is read into.

use serde_json::{Value, json};

use crate::bruno::tools::losses::Loss;
use crate::text::json;

/// All that an import adds. Its credentials are still in it.
#[derive(Default)]
pub(super) struct Tree {
    /// What goes into the parent folder.
    pub(super) nodes: Vec<Node>,
    /// For the collection.
    pub(super) variables: Vec<Variable>,
    pub(super) environments: Vec<Environment>,
    pub(super) losses: Vec<Loss>,
    /// What else the caller should know, in sentences.
    pub(super) notes: Vec<String>,
}

/// A request, or a folder with its contents.
#[derive(Clone)]
pub(crate) struct Node {
    /// Any text. The writer makes a display name and a file name of it.
    pub(crate) name: String,
    pub(crate) naming: Naming,
    /// What its source calls it.
    pub(crate) item: String,
    /// It has no name and no `seq`.
    pub(crate) model: Value,
    /// `None` for a request.
    pub(crate) children: Option<Vec<Node>>,
}

/// What happens if a name is reserved or taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// The import is refused.
    Exact,
    /// It gets a number, with a warning, since the source gave it.
    Own,
    /// It gets a number.
    MadeUp,
}

pub(super) struct Environment {
    pub(super) name: String,
    pub(super) naming: Naming,
    pub(super) variables: Vec<Variable>,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) value: Value,
    pub(super) is_enabled: bool,
    pub(super) description: String,
    pub(super) secrecy: Secrecy,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Secrecy {
    Plain,
    /// Its name or its value looks like a credential's.
    Recognised,
    /// The export says that it is a secret.
    Declared,
}

impl Tree {
    pub(super) fn for_each_node(&mut self, mut visit: impl FnMut(&mut Node)) {
        let mut pending = Vec::from_iter(self.nodes.iter_mut().rev());
        while let Some(node) = pending.pop() {
            visit(node);
            pending.extend(node.children.iter_mut().flatten().rev());
        }
    }

    /// Rewrites the texts that are shown or become a path, and are in no model.
    pub(super) fn for_each_label(&mut self, rewrite: impl Fn(&str) -> String) {
        let change = |text: &mut String| *text = rewrite(text);
        self.for_each_node(|node| [&mut node.name, &mut node.item].into_iter().for_each(change));
        self.losses.iter_mut().flat_map(|loss| [&mut loss.item, &mut loss.what]).for_each(change);
        self.environments.iter_mut().map(|environment| &mut environment.name).for_each(change);
        self.all_variables().map(|variable| &mut variable.description).for_each(change);
    }

    /// The collection's, and those of each environment.
    pub(super) fn all_variables(&mut self) -> impl Iterator<Item = &mut Variable> {
        self.variables.iter_mut().chain(self.environments.iter_mut().flat_map(|it| &mut it.variables))
    }
}

impl Node {
    pub(crate) fn request(name: &str, item: &str, model: Value) -> Self {
        Self { name: name.to_owned(), naming: Naming::Own, item: item.to_owned(), model, children: None }
    }

    pub(crate) fn folder(name: &str, item: &str, model: Value, children: Vec<Self>) -> Self {
        Self { children: Some(children), ..Self::request(name, item, model) }
    }
}

impl Variable {
    pub(super) fn plain(name: &str, value: Value) -> Self {
        let (name, description) = (name.to_owned(), String::new());
        Self { name, value, is_enabled: true, description, secrecy: Secrecy::Plain }
    }

    pub(super) fn is_secret(&self) -> bool {
        self.secrecy != Secrecy::Plain
    }

    /// The value as text, or as JSON if it is none.
    pub(super) fn text(&self) -> String {
        spelled(&self.value)
    }

    /// Its row in a model. That of a secret has no value.
    pub(super) fn row(&self) -> Value {
        let mut row = json!({"name": self.name, "enabled": self.is_enabled, "description": self.description});
        match &self.value {
            _ if self.is_secret() => row["secret"] = true.into(),
            Value::Number(_) => (row["value"], row["dataType"]) = (self.value.clone(), "number".into()),
            Value::Bool(_) => (row["value"], row["dataType"]) = (self.value.clone(), "boolean".into()),
            Value::Array(_) | Value::Object(_) => {
                (row["value"], row["dataType"]) = (self.value.clone(), "object".into())
            }
            _ => row["value"] = self.text().into(),
        }
        row
    }
}

/// A value of an export as text, where any JSON may stand.
pub(super) fn spelled(value: &Value) -> String {
    if value.is_null() { String::new() } else { json::spelled(value) }
}
