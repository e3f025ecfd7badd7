//! Reading Postman's collections and environments.
//!
//! Bruno's converter translates each request and each script by itself. The tree around them is ours, as are
//! the repairs before it (`prepare`) and after it (`mend`, `auth`, `scripts`), and the comparison with the source.

mod auth;
mod mend;
mod order;
mod prepare;
mod scripts;

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value, json};

pub(super) use self::auth::{move_key_to_url, with_prefix};
pub(super) use self::prepare::in_query;
use self::scripts::Script;
use super::tree::{Environment, Naming, Node, Secrecy, Tree, Variable, spelled};
use crate::bruno::analysis::contract::inert::prose;
use crate::bruno::analysis::credentials::replace::variable_name;
use crate::bruno::analysis::exports::unwrapped;
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::losses::Loss;
use crate::ports::bru::{PostmanJob, TranslatedScript, Translation};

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

/// A collection on its way through the converter.
pub(super) struct Import {
    root: Pending,
    tree: Tree,
}

/// A draft that waits for its translation.
struct Pending {
    name: String,
    /// The names from the top down to it.
    item: String,
    /// What went to the converter.
    request: Value,
    /// The indexes in the job of that, and of its saved responses.
    places: [Option<usize>; 2],
    examples: usize,
    scripts: Vec<Script>,
    settings: Value,
    variables: Vec<Value>,
    docs: String,
    stream: Option<(&'static str, Value)>,
    children: Option<Vec<Pending>>,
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

impl Import {
    /// Adds to `tree` what is lost whatever the converter does, and gives the job for that.
    pub(super) fn prepare(root: Draft, tree: Tree) -> (Self, PostmanJob) {
        let mut preparing = Preparing { job: PostmanJob::default(), known_scripts: HashMap::new(), tree };
        let root = preparing.pending(root, "", &Map::new());
        (Self { root, tree: preparing.tree }, preparing.job)
    }

    /// `is_sequential` says whether the collection runs the scripts after a response from the outside in.
    pub(super) fn finish(mut self, translation: Translation, is_sequential: bool) -> Tree {
        let Translation { requests, scripts, .. } = translation;
        let caveats: BTreeSet<&String> = scripts.iter().flat_map(|script| &script.caveats).collect();
        self.tree.notes.extend(caveats.into_iter().cloned());
        let mut finishing = Finishing { requests, scripts, is_sequential, tree: self.tree };
        let root = finishing.node(self.root, &json!({"mode": "none"}), false);
        Tree { nodes: Vec::from_iter(root), ..finishing.tree }
    }
}

struct Preparing {
    job: PostmanJob,
    /// Many requests have the same script, which is translated once.
    known_scripts: HashMap<String, usize>,
    tree: Tree,
}

impl Preparing {
    /// `inherited` is the `protocolProfileBehavior` of the folders above.
    fn pending(&mut self, draft: Draft, above: &str, inherited: &Map<String, Value>) -> Pending {
        let Draft { name, source, children, stream } = draft;
        let item = if above.is_empty() { name.clone() } else { format!("{above} / {name}") };
        let mut lost = Lost { item: &item, losses: &mut self.tree.losses };
        prepare::compare_members(&source, &mut lost);
        let mut behaviour = inherited.clone();
        behaviour.extend(source["protocolProfileBehavior"].as_object().cloned().unwrap_or_default());
        let behaviour = Value::Object(behaviour);
        let request = match children {
            Some(_) => prepare::request(
                &json!({"auth": source["auth"], "header": source["header"]}),
                &behaviour,
                &mut lost,
            ),
            None => prepare::request(&source["request"], &behaviour, &mut lost),
        };
        let scripts = scripts::of_events(&source["event"], &mut lost, |code| {
            *self.known_scripts.entry(code).or_insert_with_key(|code| {
                self.job.scripts.push(code.clone());
                self.job.scripts.len() - 1
            })
        });
        let responses = prepare::responses(&source["response"], &request);
        let (examples, requests) = (responses.len(), &mut self.job.requests);
        let mut submit = |item: Value| {
            requests.push(item);
            requests.len() - 1
        };
        let place = submit(json!({"request": request}));
        // Apart, so that a response which the converter refuses does not cost the request.
        let of_examples = (examples > 0)
            .then(|| submit(json!({"request": {"method": "GET", "url": "-"}, "response": responses})));
        let variables = self.own_variables(&source["variable"], &name);
        let docs = [&source["description"], &source["request"]["description"]].map(description).join("\n\n");
        let inherited = behaviour.as_object().cloned().unwrap_or_default();
        let children =
            children.map(|all| all.into_iter().map(|child| self.pending(child, &item, &inherited)).collect());
        Pending {
            name,
            item,
            request,
            places: [Some(place), of_examples],
            examples,
            scripts,
            settings: prepare::settings(&behaviour),
            variables,
            docs: docs.trim().to_owned(),
            stream,
            children,
        }
    }

    /// The rows of a folder's or a request's variables. Those cannot be secrets, so each takes its value from one.
    fn own_variables(&mut self, rows: &Value, owner: &str) -> Vec<Value> {
        let mut own = variables(rows);
        for variable in own.iter_mut().filter(|variable| variable.is_secret()) {
            let name = format!(
                "{}{}",
                variable_name(&format!("{owner} {}", variable.name)),
                self.tree.variables.len() + 1
            );
            let value = std::mem::replace(&mut variable.value, format!("{{{{{name}}}}}").into());
            self.tree
                .variables
                .push(Variable { secrecy: Secrecy::Declared, ..Variable::plain(&name, value) });
            variable.secrecy = Secrecy::Plain;
        }
        own.iter().map(Variable::row).collect()
    }
}

struct Finishing {
    requests: Vec<Option<Value>>,
    scripts: Vec<TranslatedScript>,
    is_sequential: bool,
    tree: Tree,
}

impl Finishing {
    /// `inherited` is the auth of the nearest folder that has one.
    fn node(&mut self, pending: Pending, inherited: &Value, has_tests_above: bool) -> Option<Node> {
        let Pending { name, item, request, places, scripts, children, .. } = pending;
        let [translated, examples] = places.map(|place| self.requests.get_mut(place?)?.take());
        let mut lost = Lost { item: &item, losses: &mut self.tree.losses };
        let mut model = match (translated, &children) {
            (Some(model), _) => mend::without_ids(model),
            (None, Some(_)) => json!({"request": {}}),
            (None, None) => {
                lost.add("Bruno's converter refuses it, so it was left out.", "Add it with create_request.");
                return None;
            }
        };
        mend::compare(&request, &model, &mut lost);
        let own_auth = auth::mended(&request["auth"], model["request"]["auth"].take(), &mut lost);
        let [before, after] = scripts::joined(&scripts, &self.scripts, &mut lost);
        let headers = mend::headers(model["request"]["headers"].take());

        let Some(children) = children else {
            (model["request"]["headers"], model["settings"]) = (headers.into(), pending.settings);
            model["request"]["vars"] = json!({"req": pending.variables});
            model["request"]["docs"] = pending.docs.into();
            // There it runs after the scripts of its folders, as in Postman.
            (model["request"]["script"], model["request"]["tests"]) = (json!({"req": before}), after.into());
            mend::request(&request, &mut model, &mut lost);
            model["request"]["auth"] = auth::of_request(own_auth, inherited);
            model["examples"] = mend::examples(examples, pending.examples, &mut lost);
            if let Some((item_type, members)) = pending.stream {
                mend::into_stream(&mut model, item_type, members, &mut lost);
            }
            return Some(Node::request(&name, &item, mend::pruned(model)));
        };
        if has_tests_above && !after.is_empty() && !self.is_sequential {
            lost.add(
                "Its test script runs before that of the folder above it, and in Postman after.",
                "If the order matters, set config.scripts.flow to sequential with update_collection.",
            );
        }
        let (has_tests, auth) =
            (has_tests_above || !after.is_empty(), own_auth.as_ref().unwrap_or(inherited));
        let children = children.into_iter().filter_map(|child| self.node(child, auth, has_tests)).collect();
        let children = order::keep(children, &item, &mut self.tree);
        let shared = json!({
            "auth": own_auth,
            "headers": headers,
            "vars": {"req": pending.variables},
            "script": {"req": before, "res": after},
        });
        Some(Node::folder(
            &name,
            &item,
            mend::pruned(json!({"request": shared, "docs": pending.docs})),
            children,
        ))
    }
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
