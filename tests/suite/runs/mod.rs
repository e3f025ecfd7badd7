//! Runs with the real `bru`, against loopback servers. Starting it is slow, so each run checks much.

#[cfg(target_os = "linux")]
mod bindings;
mod command;
mod compare;
mod copy;
mod fidelity;
mod finding;
#[cfg(unix)]
mod guards;
mod hosts;
#[cfg(target_os = "linux")]
mod lifetime;
#[cfg(target_os = "linux")]
mod logins;
mod node_server;
mod options;
mod receipts;
mod reports;
mod results;
mod scripts;
#[cfg(target_os = "linux")]
mod secrets;
mod streams;
mod tls;
mod unsaved;
mod verdict;

use std::net::TcpListener;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::process::Command;

use brukit_tests::{Api, Received, Response, Server, Tree, bru, tree};
use serde_json::{Value, json};

use crate::fixture::Fixture;

/// Each format and each version once.
const PAIRS: [(&str, &str); 2] = [("bru", "4.0.0"), ("yml", "4.3.0")];
/// The other two combinations.
const CROSSED: [(&str, &str); 2] = [("bru", "4.3.0"), ("yml", "4.0.0")];

/// The collection `shop` with the environment `dev`, whose `base` is a loopback server.
struct Shop {
    fixture: Fixture,
    api: Api,
    version: &'static str,
}

impl Deref for Shop {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.fixture
    }
}

impl DerefMut for Shop {
    fn deref_mut(&mut self) -> &mut Fixture {
        &mut self.fixture
    }
}

impl Shop {
    fn new(pair: (&'static str, &'static str)) -> Self {
        Self::start(pair, Api::start(respond), |_| {})
    }

    fn start(
        (format, version): (&'static str, &'static str),
        api: Api,
        configure: impl FnOnce(&mut Command),
    ) -> Self {
        let fixture = Fixture::build("shop", format, |_, command| {
            configure(command.env("BRUNO_CLI_PATH", bru(version)))
        });
        let mut shop = Self { fixture, api, version };
        shop.fixture.ok("create_environment", json!({"name": "dev", "variables": {"base": shop.api.url()}}));
        shop
    }

    /// In YAML collections, has the following runs served by waiting processes, as they are by default.
    fn warm_if_yaml(&mut self, configure: impl FnOnce(&mut Command)) {
        if self.format != "yml" {
            return;
        }
        self.restart(|command| configure(command.env("BRUNO_MCP_WARM_CLI", "true")));
        let root = self.sandbox.collection("first", "yml");
        let item = json!({"request": {"url": self.api.url()}});
        self.server.ok("create_request", json!({"collectionRoot": root, "name": "a", "item": item}));
        self.server.ok("run_request", json!({"collectionRoot": root, "relativePath": "a.yml"}));
        assert_eq!(self.urls(), ["/"]);
    }

    /// Ends the server and starts another.
    fn restart(&mut self, configure: impl FnOnce(&mut Command)) {
        let mut command = self.sandbox.bruno_command();
        configure(command.env("BRUNO_CLI_PATH", bru(self.version)));
        self.server = Server::start(&mut command);
    }

    /// Adds a GET of `/<path>`, with the members of `request` on top. `tags`, `type` and `settings` go to the item.
    fn add(&mut self, path: &str, mut request: Value) {
        let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
        let members = request.as_object_mut().unwrap();
        members.entry("url").or_insert(format!("{{{{base}}}}/{path}").into());
        let mut item: Value =
            ["tags", "type", "settings"].iter().filter_map(|key| members.shift_remove_entry(*key)).collect();
        item["request"] = request;
        self.ok("create_request", json!({"parentPath": parent, "name": name, "item": item}));
    }

    #[track_caller]
    fn set_variables(&mut self, variables: Value) {
        let revision = self.ok("get_environment", json!({"environment": "dev"}))["revision"].take();
        self.ok(
            "set_variables",
            json!({"environment": "dev", "expectedRevision": revision, "variables": variables}),
        );
    }

    /// Patches the collection's configuration.
    #[track_caller]
    fn configure(&mut self, config: Value) {
        let revision = self.ok("get_collection", json!({}))["revision"].take();
        self.ok("update_collection", json!({"expectedRevision": revision, "patch": {"config": config}}));
    }

    /// Stores a secret in `dev`. `more` has further arguments.
    #[cfg(target_os = "linux")]
    #[track_caller]
    fn set_secret(&mut self, name: &str, value: &str, mut more: Value) {
        more["expectedRevision"] = self.revision("environments/dev.x").into();
        (more["environment"], more["name"], more["value"]) = ("dev".into(), name.into(), value.into());
        self.ok("set_secret", more);
    }

    /// The tool and the arguments that run `target` in `dev`: `.`, `folder/` or a request without its extension.
    fn call_for(&self, target: &str, mut options: Value) -> (&'static str, Value) {
        options["collectionRoot"] = json!(self.root);
        options.as_object_mut().unwrap().entry("environment").or_insert("dev".into());
        let (tool, path) = match target.strip_suffix('/') {
            _ if target == "." => return ("run_collection", options),
            Some(folder) => ("run_folder", folder.to_owned()),
            None => ("run_request", self.file(target)),
        };
        options["relativePath"] = path.into();
        (tool, options)
    }

    /// Runs to the end, and checks that the run left the user's files alone and none of its own.
    #[track_caller]
    fn run(&mut self, target: &str, options: Value) -> Value {
        let (tool, arguments) = self.call_for(target, options);
        let before = tree(&self.sandbox.path("."));
        let reply = self.server.ok(tool, arguments);
        assert!(tree(&self.sandbox.path(".")) == before, "the run changed a file");
        self.assert_no_private_folder();
        reply
    }

    #[track_caller]
    fn passes(&mut self, target: &str, options: Value) -> Value {
        let reply = self.run(target, options);
        assert_eq!(reply["status"], "passed", "{} with {}: {reply:#}", self.format, self.version);
        reply
    }

    #[track_caller]
    fn fails(&mut self, code: &str, target: &str, options: Value) -> Value {
        let (tool, arguments) = self.call_for(target, options);
        let error = self.server.fails(code, tool, arguments);
        self.assert_no_private_folder();
        error
    }

    #[cfg(target_os = "linux")]
    fn begin(&mut self, target: &str, options: Value) -> u64 {
        let (tool, arguments) = self.call_for(target, options);
        self.server.begin(tool, arguments)
    }

    #[track_caller]
    fn get_run(&mut self, run: &Value, mut arguments: Value) -> Value {
        arguments["runId"] = run["runId"].clone();
        self.server.ok("get_run", arguments)
    }

    #[track_caller]
    fn save(&mut self, run: &Value, mut arguments: Value) -> Value {
        arguments["runId"] = run["runId"].clone();
        self.server.ok("save_run", arguments)
    }

    /// The result of a request in a reply.
    #[track_caller]
    fn result<'a>(&self, reply: &'a Value, path: &str) -> &'a Value {
        let found = reply["results"]
            .as_array()
            .unwrap()
            .iter()
            .find(|result| result["relativePath"] == self.file(path));
        found.unwrap_or_else(|| panic!("no result for {path}: {reply:#}"))
    }

    /// All the results of a run, from every page.
    fn all_results(&mut self, reply: &Value) -> Value {
        let mut page = self.get_run(reply, json!({}));
        let mut results = Vec::new();
        loop {
            results.append(page["results"].as_array_mut().unwrap());
            if page["nextCursor"].is_null() {
                return json!({ "results": results });
            }
            page = self.get_run(reply, json!({"cursor": page["nextCursor"]}));
        }
    }

    /// The paths and queries that arrived since the last look.
    fn urls(&self) -> Vec<String> {
        self.api.take().into_iter().map(|request| request.url).collect()
    }

    fn temporary_folder(&self) -> PathBuf {
        self.sandbox.top().join("tmp")
    }

    fn temporary_files(&self) -> Tree {
        tree(&self.temporary_folder())
    }

    fn has_private_folder(&self) -> bool {
        self.temporary_folder().read_dir().unwrap().next().is_some()
    }

    #[track_caller]
    fn assert_no_private_folder(&self) {
        assert!(!self.has_private_folder(), "{:?}", self.temporary_files().keys());
    }

    fn audit(&self) -> Vec<Value> {
        let log = std::fs::read_to_string(self.sandbox.state().join("bruno-audit.jsonl")).unwrap();
        let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["tool"].as_str().unwrap().starts_with("run_")).collect()
    }
}

fn respond(request: &Received) -> Response {
    match request.url.split('?').next().unwrap().rsplit('/').next().unwrap() {
        "rejected" => Response::json(422, &json!({"reason": "isbn must have 13 digits"})),
        "large" => Response::json(
            200,
            &json!({"rows": (0..3000).map(|id| json!({"id": id, "é": "\"x\""})).collect::<Value>()}),
        ),
        "login" => {
            let mut response = Response::json(
                200,
                &json!({"token": "issued-by-login", "ticket": "only-in-this-run", "id": 1}),
            );
            response.headers.push(("Set-Cookie".into(), "sid=cookie-from-login; Path=/".into()));
            response
        }
        "redirect" => {
            let (_, target) = request.url.split_once("?to=").unwrap();
            let target = target.replace("%3A", ":").replace("%2F", "/");
            Response { status: 307, headers: vec![("Location".into(), target)], body: Vec::new() }
        }
        "grant" => Response::json(
            200,
            &json!({"access_token": "granted-for-now", "refresh_token": "granted-for-later", "expires_in": 600}),
        ),
        _ => Response::json(200, &request.to_json()),
    }
}

/// A loopback port that must see no connection.
struct Forbidden(TcpListener);

impl Forbidden {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn host(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }

    #[track_caller]
    fn assert_untouched(&self) {
        assert!(self.0.accept().is_err(), "something connected to {}", self.host());
    }
}

fn host_of(api: &Api) -> String {
    api.url().replace("http://", "")
}

fn rows(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}

#[track_caller]
fn assert_mentions(value: &Value, parts: &[&str]) {
    let text = value.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {value:#}");
    }
}
