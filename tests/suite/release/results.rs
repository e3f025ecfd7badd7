//! The members of the released tools' results and errors, and their types.

use std::collections::BTreeSet;

use brukit_tests::{Api, Keyring, Sandbox, Server, sha256};
use serde_json::{Value, json};

use super::assert_keeps;

/// Calls tools, and notes each member of each reply as `tool .path.to[].member: type`.
struct Recorder<'a> {
    sandbox: &'a Sandbox,
    server: Server,
    members: BTreeSet<String>,
}

impl Recorder<'_> {
    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.server.ok(tool, arguments);
        self.note(tool, "", &result);
        result
    }

    #[track_caller]
    fn in_shop(&mut self, tool: &str, mut arguments: Value) -> Value {
        arguments["collectionRoot"] = json!(self.sandbox.path("shop"));
        self.ok(tool, arguments)
    }

    /// A call that takes the revision of `file`, first as a dry run.
    #[track_caller]
    fn change(&mut self, tool: &str, file: &str, mut arguments: Value) -> Value {
        arguments["expectedRevision"] = json!(sha256(self.sandbox.read(format!("shop/{file}"))));
        arguments["dryRun"] = json!(true);
        self.in_shop(tool, arguments.clone());
        arguments["dryRun"] = json!(false);
        self.in_shop(tool, arguments)
    }

    #[track_caller]
    fn fails(&mut self, code: &str, tool: &str, mut arguments: Value) {
        arguments["collectionRoot"] = json!(self.sandbox.path("shop"));
        let error = self.server.fails(code, tool, arguments);
        self.note(&format!("{tool} {code}"), "", &error);
    }

    fn revision(&mut self, folder: &str) -> Value {
        match folder {
            "." => self.in_shop("get_collection", json!({}))["revision"].take(),
            _ => self.in_shop("get_folder", json!({"relativePath": folder}))["revision"].take(),
        }
    }

    fn note(&mut self, tool: &str, path: &str, value: &Value) {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(elements) => {
                elements.iter().for_each(|element| self.note(tool, &format!("{path}[]"), element));
                "array"
            }
            Value::Object(members) => {
                // What a run sent and received is the user's data.
                if !(path.contains("result") && (path.ends_with(".headers") || path.ends_with(".body"))) {
                    members
                        .iter()
                        .for_each(|(name, member)| self.note(tool, &format!("{path}.{name}"), member));
                }
                "object"
            }
        };
        self.members.insert(format!("{tool} {path}: {kind}"));
    }
}

#[test]
fn every_result_has_the_members_that_it_had() {
    let (sandbox, keyring, api) = (Sandbox::new(), Keyring::start(), Api::echo());
    let workspace = sandbox.write(
        "workspace.yml",
        "opencollection: 1.0.0\ninfo:\n  name: Work\n  type: workspace\n\ncollections:\n",
    );
    let mut command = sandbox.bruno_command();
    command.envs([keyring.variable()]).env("BRUNO_MCP_WORKSPACE_PATHS", &workspace);
    let mut calls =
        Recorder { sandbox: &sandbox, server: Server::start(&mut command), members: BTreeSet::new() };
    calls.ok("create_collection", json!({"root": sandbox.path("shop"), "name": "Shop", "register": true}));
    edit_items(&mut calls);
    edit_environments(&mut calls, &api);
    run(&mut calls);
    read(&mut calls);
    remove(&mut calls);
    assert_keeps("results.txt", &calls.members);
}

fn edit_items(calls: &mut Recorder<'_>) {
    let shared = json!({"request": {"headers": {"Accept": "*/*"}, "script": {"req": "bru.setEnvVar('n', 1); console.log('hi')"}}});
    calls.in_shop("create_folder", json!({"name": "Users", "folder": shared}));
    let request = json!({"url": "{{host}}/users?q={{hots}}", "assertions": {"res.status": "eq 201"},
        "auth": {"mode": "bearer", "bearer": {"token": "{{token}}"}}, "tests": "test('a', () => {}); bru.getVar(name)"});
    calls.in_shop(
        "create_request",
        json!({"parentPath": "Users", "name": "List", "item": {"tags": ["a"], "request": request}}),
    );
    let patch = json!({"request": {"method": "POST", "body": {"json": {"a": 1}}}});
    calls.change(
        "update_request",
        "Users/List.yml",
        json!({"relativePath": "Users/List.yml", "patch": patch}),
    );
    let revision = calls.revision("Users");
    calls.in_shop(
        "update_folder",
        json!({"relativePath": "Users", "expectedRevision": revision, "patch": {"docs": "A"}}),
    );
    let revision = calls.revision(".");
    calls.in_shop(
        "update_collection",
        json!({"expectedRevision": revision, "patch": {"name": "Store", "docs": "B"}}),
    );
    let changes = json!([{"tool": "create_folder", "arguments": {"name": "Old"}},
        {"tool": "create_request", "arguments": {"name": "Ping", "item": {"request": {"url": "{{host}}"}}}}]);
    calls.in_shop("apply_changes", json!({"changes": changes, "dryRun": true}));
    calls.in_shop("apply_changes", json!({"changes": changes}));
    calls.fails(
        "INVALID_ARGUMENT",
        "apply_changes",
        json!({"changes": [{"tool": "nothing", "arguments": {}}]}),
    );
    calls.change(
        "move_request",
        "Ping.yml",
        json!({"relativePath": "Ping.yml", "destinationParentPath": "Old"}),
    );
    let revision = calls.revision("Old");
    calls.in_shop(
        "move_folder",
        json!({"relativePath": "Old", "expectedRevision": revision, "name": "Older"}),
    );
    calls.in_shop(
        "import_requests",
        json!({"parentPath": "Older", "curl": "curl http://127.0.0.1:1/a -u me:s3cret"}),
    );
}

fn edit_environments(calls: &mut Recorder<'_>, api: &Api) {
    let file = "environments/dev.yml";
    calls.in_shop("create_environment", json!({"name": "base", "variables": {"host": api.url()}}));
    calls.in_shop("create_environment", json!({"name": "dev"}));
    calls.change("update_environment", file, json!({"environment": "dev", "patch": {"extends": "base"}}));
    calls.change("set_variables", file, json!({"environment": "dev", "variables": {"a": "1", "b": "2"}}));
    calls.change("delete_variables", file, json!({"environment": "dev", "names": ["a"], "confirm": true}));
    calls.change("set_secret", file, json!({"environment": "dev", "name": "key", "value": "hunter2hunter2"}));
    calls.change("rename_secret", file, json!({"environment": "dev", "name": "key", "newName": "token"}));
    let revision = calls.revision(".");
    calls.in_shop("rename_variable", json!({"name": "b", "newName": "c", "expectedRevision": revision}));
}

fn run(calls: &mut Recorder<'_>) {
    let list = json!({"relativePath": "Users/List.yml", "environment": "dev"});
    let id = calls.in_shop("run_request", list.clone())["runId"].take();
    for part in [json!({}), json!({"index": 0}), json!({"pointer": "/method"}), json!({"output": true})] {
        let mut arguments = part;
        arguments["runId"] = id.clone();
        calls.ok("get_run", arguments);
    }
    calls.in_shop("run_folder", json!({"relativePath": "Users", "environment": "dev", "iterations": 2}));
    let id =
        calls.in_shop("run_collection", json!({"environment": "dev", "background": true}))["runId"].take();
    calls.ok("get_run", json!({"runId": id, "waitMs": 120_000}));
    calls.fails("RUN_TIMEOUT", "run_request", json!({"relativePath": "Users/List.yml", "timeoutMs": 1}));
}

fn read(calls: &mut Recorder<'_>) {
    calls.sandbox.write("shop/Broken.yml", "info: [");
    calls.sandbox.write("shop/environments/broken.yml", "variables: [");
    calls.ok("list_workspaces", json!({}));
    calls.ok("list_collections", json!({"discover": true}));
    calls.in_shop("list_items", json!({}));
    calls.in_shop("list_items", json!({"limit": 1}));
    calls.in_shop("get_request", json!({"relativePath": "Users/List.yml", "environment": "dev"}));
    calls.in_shop("get_request", json!({"relativePath": "Users/List.yml", "field": "request.url"}));
    calls.fails("PARSE_ERROR", "get_request", json!({"relativePath": "Broken.yml"}));
    calls.fails("NOT_FOUND", "get_request", json!({"relativePath": "Nothing.yml"}));
    calls.in_shop("list_environments", json!({}));
    calls.ok("list_environments", json!({"workspacePath": calls.sandbox.path("workspace.yml")}));
    calls.in_shop("get_environment", json!({"environment": "dev"}));
    calls.ok("search_requests", json!({"query": "users"}));
    calls.in_shop("search_requests", json!({"variable": "n"}));
    calls.in_shop("check_collection", json!({}));
    let stale = json!({"relativePath": "Users/List.yml", "expectedRevision": sha256(""), "patch": {}});
    calls.fails("REVISION_CONFLICT", "update_request", stale);
    calls.fails("INVALID_ARGUMENT", "create_request", json!({"name": "A", "item": {"nothing": 1}}));
}

fn remove(calls: &mut Recorder<'_>) {
    let (file, sandbox) = ("environments/dev.yml", calls.sandbox);
    calls.change("delete_secret", file, json!({"environment": "dev", "name": "token", "confirm": true}));
    calls.change("move_environment", file, json!({"environment": "dev", "name": "test"}));
    calls.change(
        "delete_environment",
        "environments/test.yml",
        json!({"environment": "test", "confirm": true}),
    );
    calls.change("delete_request", "Broken.yml", json!({"relativePath": "Broken.yml", "confirm": true}));
    let revision = calls.revision("Older");
    calls.in_shop(
        "delete_folder",
        json!({"relativePath": "Older", "expectedRevision": revision, "confirm": true}),
    );
    for tool in ["unregister_collection", "register_collection"] {
        calls.in_shop(tool, json!({"expectedRevision": sha256(sandbox.read("workspace.yml"))}));
    }
    let (revision, moved) = (calls.revision("."), sandbox.path("moved"));
    calls.in_shop("move_collection", json!({"destinationRoot": moved, "expectedRevision": revision}));
    calls.ok(
        "delete_collection",
        json!({"collectionRoot": moved, "expectedRevision": revision, "confirm": true}),
    );
}
