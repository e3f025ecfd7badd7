//! From drafts to nodes: the job for the converter, and what is made of its result.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::scripts::{self, Script};
use super::{Draft, Lost, auth, description, mend, order, prepare, variables};
use crate::bruno::analysis::credentials::replace::variable_name;
use crate::bruno::tools::import::tree::{Node, Secrecy, Tree, Variable};
use crate::ports::bru::{PostmanJob, TranslatedScript, Translation};

/// A collection on its way through the converter.
pub(in crate::bruno::tools::import) struct Import {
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
    /// Its index in the job.
    place: usize,
    /// That of its saved responses, if it has any.
    place_of_examples: Option<usize>,
    examples: usize,
    scripts: Vec<Script>,
    settings: Value,
    variables: Vec<Value>,
    docs: String,
    stream: Option<(&'static str, Value)>,
    children: Option<Vec<Pending>>,
}

impl Import {
    /// Adds to `tree` what is lost whatever the converter does, and gives the job for that.
    pub(in crate::bruno::tools::import) fn prepare(root: Draft, tree: Tree) -> (Self, PostmanJob) {
        let mut preparing = Preparing { job: PostmanJob::default(), known_scripts: HashMap::new(), tree };
        let root = preparing.pending(root, "", &Value::Null);
        (Self { root, tree: preparing.tree }, preparing.job)
    }

    /// `is_sequential` says whether the collection runs the scripts after a response from the outside in.
    pub(in crate::bruno::tools::import) fn finish(
        mut self,
        translation: Translation,
        is_sequential: bool,
    ) -> Tree {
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
    fn pending(&mut self, draft: Draft, above: &str, inherited: &Value) -> Pending {
        let Draft { name, source, children, stream } = draft;
        let item = if above.is_empty() { name.clone() } else { format!("{above} / {name}") };
        let mut lost = Lost { item: &item, losses: &mut self.tree.losses };
        prepare::compare_members(&source, &mut lost);
        let mut behaviour = inherited.as_object().cloned().unwrap_or_default();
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
        let place_of_examples = match examples {
            0 => None,
            _ => Some(submit(json!({"request": {"method": "GET", "url": "-"}, "response": responses}))),
        };
        let variables = self.own_variables(&source["variable"], &name);
        let docs = [&source["description"], &source["request"]["description"]].map(description).join("\n\n");
        let children =
            children.map(|all| all.into_iter().map(|child| self.pending(child, &item, &behaviour)).collect());
        Pending {
            name,
            item,
            request,
            place,
            place_of_examples,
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
        let Pending { name, item, request, place, place_of_examples, scripts, children, .. } = pending;
        let mut take = |place: usize| self.requests.get_mut(place)?.take();
        let (translated, examples) = (take(place), place_of_examples.and_then(take));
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
