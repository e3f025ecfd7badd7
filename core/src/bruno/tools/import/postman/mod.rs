//! Reading Postman's collections and environments.
//!
//! Bruno's converter translates each request and each script by itself (`translation`). The tree around them is
//! ours, as are the repairs before it (`prepare`) and after it (`mend`, `auth`), and the comparison with the source.

mod auth;
mod mend;
mod order;
mod prepare;
mod scripts;
mod translation;

use serde_json::Value;

pub(super) use self::auth::{move_key_to_url, with_prefix};
pub(super) use self::prepare::in_query;
pub(super) use self::translation::Import;
use super::tree::{Environment, Naming, Secrecy, Tree, Variable, spelled};
use crate::bruno::analysis::contract::inert::prose;
use crate::bruno::analysis::exports::unwrapped;
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::losses::Loss;

/// An item of Postman's, or what another tool's export was made into.
pub(super) struct Draft {
    pub(super) name: String,
    /// As Postman has it, without the items in it. A folder may have `header` too.
    pub(super) source: Value,
    /// `None` for a request.
    pub(super) children: Option<Vec<Draft>>,
    /// For a WebSocket or gRPC request, which Postman does not export: its `type`, and what its `request` has
    /// in place of an HTTP request's members.
    pub(super) stream: Option<(&'static str, Value)>,
}

/// A collection's folder with all that is in it, and its variables.
pub(super) fn collection(root: &Value) -> (Draft, Tree) {
    let (root, mut tree) = (unwrapped(root, "collection"), Tree::default());
    let mut draft = draft(root, &mut tree.losses);
    draft.name = text(&root["info"]["name"]).to_owned();
    draft.children.get_or_insert_default();
    draft.source["description"] = root["info"]["description"].clone();
    draft.source["info"].take();
    // Version 2.0 had both spellings.
    for key in ["variable", "variables"] {
        tree.variables.extend(variables(&draft.source[key].take()));
    }
    (draft, tree)
}

fn draft(item: &Value, losses: &mut Vec<Loss>) -> Draft {
    let own = item.as_object().into_iter().flatten().filter(|(key, _)| *key != "item");
    let mut source = Value::Object(own.map(|(key, member)| (key.clone(), member.clone())).collect());
    let name = spelled(&item["name"]);
    let mut children = Vec::new();
    for inner in elements(&item["item"]) {
        match inner.is_object() {
            true => children.push(draft(inner, losses)),
            false => losses.push(Loss::new(&name, "One of its items is no object.", "Export it again.")),
        }
    }
    // Postman itself uses only the variables of the collection.
    if item["info"].is_null() {
        let rows = source.get_mut("variable").and_then(Value::as_array_mut).into_iter().flatten();
        rows.filter(|row| row.is_object()).for_each(|row| row["disabled"] = true.into());
    }
    let is_folder = item["request"].is_null() || !children.is_empty();
    if is_folder && !item["request"].is_null() {
        losses.push(Loss::new(
            &name,
            "It is a folder, and its own request was left out.",
            "Add it with create_request.",
        ));
    }
    Draft { name, source, children: is_folder.then_some(children), stream: None }
}

/// An environment, or the globals.
pub(super) fn environment(root: &Value) -> Tree {
    let root = unwrapped(root, "environment");
    let name = root["name"].as_str().unwrap_or(if is_global(root) { "Globals" } else { "" }).to_owned();
    let environment = Environment { name, naming: Naming::Exact, variables: variables(&root["values"]) };
    Tree { environments: vec![environment], ..Tree::default() }
}

pub(super) fn is_global(root: &Value) -> bool {
    root["_postman_variable_scope"] == "globals"
}

fn variables(rows: &Value) -> Vec<Variable> {
    let variable = |row: &Value| Variable {
        is_enabled: is_enabled(row),
        description: description(&row["description"]),
        secrecy: if row["type"] == "secret" || row["secret"] == true {
            Secrecy::Declared
        } else {
            Secrecy::Plain
        },
        ..Variable::plain(&spelled(row.get("key").unwrap_or(&row["id"])), row["value"].clone())
    };
    // Postman's editor leaves rows in which nothing was typed.
    elements(rows).iter().map(variable).filter(|it| !it.name.is_empty() || !it.text().is_empty()).collect()
}

fn description(member: &Value) -> String {
    prose(member.as_str().unwrap_or(text(&member["content"])))
}

/// The losses of one item.
pub(super) struct Lost<'a> {
    pub(super) item: &'a str,
    pub(super) losses: &'a mut Vec<Loss>,
}

impl Lost<'_> {
    pub(super) fn add(&mut self, what: impl Into<String>, remedy: &str) {
        self.losses.push(Loss::new(self.item, what, remedy));
    }
}
