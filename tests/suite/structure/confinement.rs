//! Every path argument of every tool in the catalogue, with every way out of the allowed root.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use brukit_tests::{Api, sha256, tree};
use serde_json::{Map, Value, json};

use super::default_workspace;
use crate::fixture::{Fixture, shops};

/// Is in every file outside the root, and so must be in no answer.
const PRIVATE: &str = "kept-private";

/// A shop with something for every tool to work on, and a copy of it outside the root.
struct Sweep {
    shop: Fixture,
    outside: PathBuf,
    api: Api,
    /// Each tool's name and schema, and arguments with which it would succeed.
    tools: Vec<(String, Value, Value)>,
    faults: Vec<String>,
    calls: usize,
}

impl Sweep {
    fn new(mut shop: Fixture) -> Self {
        let api = Api::echo();
        shop.numbered_folder("F", 1);
        shop.write("F/a.x", shop.request_text("a", 1, &api.url()));
        shop.dev("plain");
        let outside = shop.sandbox.top().join("outside");
        for (path, bytes) in tree(&shop.root) {
            let text = String::from_utf8(bytes).unwrap();
            let marked = ["shop", "plain"].iter().fold(text, |text, word| text.replace(word, PRIVATE));
            let marked = ["name: a\n", "name: F\n"]
                .iter()
                .fold(marked, |text, line| text.replace(line, &format!("name: {PRIVATE}\n")));
            shop.sandbox.write(outside.join(path), marked);
        }
        shop.sandbox.write(outside.join("data.json"), json!([{"a": PRIVATE}]).to_string());
        shop.write(".env", format!("KEY={PRIVATE}\n"));
        let workspace = sha256(shop.sandbox.read(default_workspace(&shop.sandbox, &[&shop.root])));
        let describe = |tool: Value| {
            let (name, schema) = (tool["name"].as_str().unwrap().to_owned(), tool["inputSchema"].clone());
            (name, schema)
        };
        let tools: Vec<_> = shop.server.tools().into_iter().map(describe).collect();
        let tools = tools.into_iter().map(|(name, schema)| {
            let arguments = valid_arguments(&mut shop, &name, &schema, &workspace);
            (name, schema, arguments)
        });
        let tools = tools.collect();
        Self { shop, outside, api, tools, faults: Vec::new(), calls: 0 }
    }

    /// Gives each of `values` to every argument that `is_meant`, and expects one of `codes`.
    fn try_all(&mut self, is_meant: impl Fn(&str, &str) -> bool, values: &[&str], codes: &[&str]) {
        let calls_before = self.calls;
        for (tool, schema, valid) in self.tools.clone() {
            let names = schema["properties"].as_object().into_iter().flat_map(Map::keys);
            for (name, value) in
                names.filter(|name| is_meant(&tool, name)).flat_map(|n| values.iter().map(move |v| (n, v)))
            {
                let (mut arguments, value) = (valid.clone(), self.shop.named(value));
                // Some arguments stand in for another, and are refused beside it.
                let replaced = match name.as_str() {
                    "relativePath" if tool.ends_with("_variables") => "environment",
                    "workspacePath" if !tool.ends_with("_collection") => "collectionRoot",
                    "openApiPath" => "curl",
                    "relativePaths" => "name",
                    _ => "",
                };
                arguments.as_object_mut().unwrap().remove(replaced);
                arguments[name] =
                    if schema["properties"][name]["type"] == "array" { json!([value]) } else { json!(value) };
                self.try_one(&tool, arguments, codes);
            }
        }
        assert!(self.calls > calls_before, "no tool has such an argument");
    }

    fn try_one(&mut self, tool: &str, arguments: Value, codes: &[&str]) {
        let files = |sweep: &Self| (sweep.shop.files(), tree(&sweep.outside));
        let before = files(self);
        let answer = self.shop.server.call(tool, arguments.clone());
        let code = serde_json::from_str::<Value>(&answer.text).unwrap()["error"]["code"].take();
        self.calls += 1;
        if !codes.iter().any(|wanted| code == *wanted)
            || answer.text.contains(PRIVATE)
            || files(self) != before
        {
            self.faults.push(format!("{tool} {arguments}\n  -> {:.300}", answer.text));
        }
    }

    fn finish(self) {
        assert!(
            self.faults.is_empty(),
            "{} of {} calls:\n{}",
            self.faults.len(),
            self.calls,
            self.faults.join("\n")
        );
        assert!(self.api.take().is_empty(), "a request was sent");
    }
}

fn valid_arguments(shop: &mut Fixture, tool: &str, schema: &Value, workspace_revision: &str) -> Value {
    let item = if tool.ends_with("_folder") { "F" } else { "F/a.x" };
    let is_about = |words: &[&str]| words.iter().any(|word| tool.ends_with(word));
    let on_environment = is_about(&["_environment", "_variables", "_secret"]);
    let revision = match tool {
        "register_collection" | "unregister_collection" => json!(workspace_revision),
        _ if on_environment => json!(sha256(shop.read("environments/dev.x"))),
        _ if is_about(&["_folder", "_request"]) => shop.listed(item)["revision"].take(),
        _ => shop.collection_revision(),
    };
    let request = json!({"type": "http-request", "request": {"method": "GET", "url": "{{host}}"}});
    let all = json!({
        "collectionRoot": shop.root,
        "root": shop.sandbox.path("new"),
        "destinationRoot": shop.sandbox.path("new"),
        "relativePath": (!on_environment).then(|| shop.named(item)),
        "environment": on_environment.then_some("dev"),
        "expectedRevision": revision,
        "confirm": true,
        "name": if is_about(&["_secret", "_variable"]) { "token" } else { "New" },
        "newName": "renamed",
        "names": ["host"],
        "value": "a-value",
        "variables": {"host": "b"},
        "item": (tool != "run_request").then_some(request),
        "patch": if on_environment { json!({"color": "#336699"}) } else { json!({"description": "text"}) },
        "query": "a",
        "curl": (tool != "run_request").then_some("curl http://127.0.0.1/a"),
        "runId": if is_about(&["compare_runs", "save_run"]) { run_of_nothing(shop) } else { Value::Null },
        "format": shop.pick("yml", "bru"),
        "as": (tool == "save_run").then_some("json"),
        "changes": [{"tool": "create_folder", "arguments": {"name": "New"}}],
    });
    let is_taken =
        |(name, value): &(&String, &Value)| !value.is_null() && schema["properties"].get(name).is_some();
    all.as_object()
        .unwrap()
        .iter()
        .filter(is_taken)
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

/// The id of a run whose filter leaves no request, so that nothing is sent.
fn run_of_nothing(shop: &mut Fixture) -> Value {
    shop.ok("run_collection", json!({"includeTags": ["none"]}))["runId"].take()
}

fn is_inside_a_collection(_: &str, name: &str) -> bool {
    matches!(name, "relativePath" | "relativePaths" | "parentPath" | "destinationParentPath" | "runFirst")
}

fn is_a_root(_: &str, name: &str) -> bool {
    name == "root" || name.ends_with("Root") || name == "workspacePath"
}

fn is_a_file(tool: &str, name: &str) -> bool {
    (name.ends_with("Path") || (tool, name) == ("save_run", "path"))
        && !is_inside_a_collection(tool, name)
        && !is_a_root(tool, name)
}

#[test]
fn no_path_argument_leaves_the_root() {
    for shop in shops() {
        let mut sweep = Sweep::new(shop);
        let (work, outside) = (sweep.shop.sandbox.path("."), sweep.outside.clone());
        symlink(&outside, work.join("link")).unwrap();
        symlink("../../outside/F", sweep.shop.root.join("Link")).unwrap();
        let (work, outside) = (work.display(), outside.display());

        let roots = [
            format!("{outside}"),
            format!("{work}/../outside"),
            format!("{work}/link"),
            format!("{work}/link/new"),
            format!("{work}2"),
        ];
        sweep.try_all(is_a_root, &roots.each_ref().map(String::as_str), &["PATH_NOT_ALLOWED"]);
        let absolute = format!("{outside}/F/a.x");
        let paths =
            ["../../outside/F/a.x", "F\\..\\..\\..\\outside\\F", "..", &absolute, "C:\\outside", "Link/a.x"];
        sweep.try_all(is_inside_a_collection, &paths, &["PATH_NOT_ALLOWED"]);
        let files = [
            format!("{outside}/data.json"),
            format!("{work}/link/data.json"),
            "../../outside/data.json".into(),
        ];
        sweep.try_all(is_a_file, &files.each_ref().map(String::as_str), &["PATH_NOT_ALLOWED"]);
        let environments = ["../../../outside/environments/dev", &format!("{outside}/environments/dev.x")];
        let is_an_environment = |_: &str, name: &str| name.to_lowercase().ends_with("environment");
        sweep.try_all(
            is_an_environment,
            &environments,
            &["PATH_NOT_ALLOWED", "NOT_FOUND", "INVALID_ARGUMENT"],
        );
        sweep.finish();
    }
}

#[test]
fn no_item_path_reaches_a_reserved_name() {
    for shop in shops() {
        let mut sweep = Sweep::new(shop);
        symlink(".env", sweep.shop.root.join(sweep.shop.named("alias.x"))).unwrap();
        let paths = [
            "environments/dev.x",
            "Environments",
            "F/folder.x",
            "bruno.json",
            "collection.bru",
            "opencollection.yml",
            ".env",
            ".git/a.x",
            "F/node_modules/a.x",
        ];
        sweep.try_all(is_inside_a_collection, &paths, &["RESERVED_NAME"]);
        let takes_a_request = |tool: &str, name: &str| tool.ends_with("_request") && name == "relativePath";
        sweep.try_all(takes_a_request, &["alias.x"], &["RESERVED_NAME"]);
        sweep.try_all(
            takes_a_request,
            &[if sweep.shop.format == "bru" { "F/a.yml" } else { "F/a.bru" }],
            &["MIXED_FORMAT"],
        );
        sweep.finish();
    }
}

#[test]
fn a_link_that_appears_after_the_listing_is_refused() {
    for (replaced, argument) in [
        ("F/a.x", "relativePath"),
        ("F", "relativePath"),
        ("environments", "environment"),
        (".", "collectionRoot"),
    ] {
        for shop in shops() {
            let mut sweep = Sweep::new(shop);
            let replaced = sweep.shop.named(replaced);
            let place = sweep.shop.sandbox.path(sweep.shop.root.join(&replaced));
            std::fs::rename(&place, sweep.shop.sandbox.top().join("aside")).unwrap();
            symlink(sweep.outside.join(&replaced), &place).unwrap();
            for (tool, _, arguments) in sweep.tools.clone() {
                if arguments.get(argument).is_some()
                    && (!replaced.contains('/') || tool.ends_with("_request"))
                {
                    sweep.try_one(&tool, arguments, &["PATH_NOT_ALLOWED"]);
                }
            }
            for tool in ["list_items", "list_environments", "get_collection", "check_collection"] {
                let answer = sweep.shop.server.call(tool, json!({"collectionRoot": sweep.shop.root}));
                assert!(!answer.text.contains(PRIVATE), "{tool}: {}", answer.text);
            }
            let search = sweep.shop.server.ok("search_requests", json!({"query": "kept"}));
            assert!(sweep.calls >= 5 && !search.to_string().contains(PRIVATE), "{search}");
            sweep.finish();
        }
    }
}

#[test]
fn links_that_stay_inside_the_root_work() {
    for mut shop in shops() {
        shop.numbered("a", 1);
        symlink(&shop.root, shop.sandbox.path("alias")).unwrap();
        symlink(shop.named("a.x"), shop.root.join(shop.named("b.x"))).unwrap();
        shop.root = shop.sandbox.path("alias");
        assert_eq!(shop.listed("b.x")["name"], "a");
        shop.numbered("F/a", 1);
        shop.refuses("INVALID_ARGUMENT", "move_request", "b.x", json!({"destinationParentPath": "F"}));
        shop.change("move_request", "a.x", json!({"name": "c"}));
        assert!(shop.sandbox.path(shop.named("shop/c.x")).is_file());
    }
}
