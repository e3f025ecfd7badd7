//! Calls as models really make them, and the short list of tools.

use brukit_tests::{Sandbox, Server};
use serde_json::{Value, json};

use super::assert_says;
use crate::fixture::{Fixture, get, rows, shops};

#[test]
fn an_empty_text_leaves_an_optional_argument_out() {
    let mut shop = Fixture::new("bru");
    shop.request("F/a", &get("/a"));
    shop.environment("dev", None, &rows(&[("host", "h")]), &[]);
    shop.sandbox
        .write(".bruto/workspace.json", json!({"version": 4, "notes": [], "connections": []}).to_string());
    let mut bruto = shop.sandbox.bruto();
    let dev = shop.revision("environments/dev.x");
    for (tool, given) in [
        ("get_request", json!({"relativePath": "F/a.x", "resolve": true, "environment": "dev"})),
        ("search_requests", json!({"query": "a"})),
        ("list_items", json!({})),
        ("check_collection", json!({})),
        ("import_requests", json!({"curl": "curl http://127.0.0.1:9/a", "dryRun": true})),
        (
            "set_variables",
            json!({"environment": "dev", "variables": {"a": ""}, "expectedRevision": dev, "dryRun": true}),
        ),
        ("edit_requests", json!({"replace": {"old": "a", "new": ""}, "dryRun": true})),
        ("run_request", json!({"relativePath": "F/a.x", "dryRun": true})),
        ("create_note", json!({"title": "New", "dryRun": true})),
        ("list_notes", json!({})),
    ] {
        let (given, server) =
            if tool.contains("note") { (given, &mut bruto) } else { (shop.with(given), &mut shop.server) };
        let schema =
            server.tools().into_iter().find(|listed| listed["name"] == tool).unwrap()["inputSchema"].take();
        let names = schema["properties"].as_object().unwrap().keys();
        let padded: Value =
            names.map(|name| (name.clone(), given.get(name).cloned().unwrap_or("".into()))).collect();
        let [plain, padded] = [given, padded].map(|arguments| server.text(tool, arguments));
        assert!(tool == "create_note" || plain == padded, "{plain}\n{padded}");
    }
    // Here it has a meaning.
    shop.ok("move_request", shop.changing("F/a.x", json!({"destinationParentPath": ""})));
    assert!(shop.root.join("a.bru").exists());
    assert_eq!(bruto.text("list_notes", json!({"agent": "one"})), bruto.text("list_notes", json!({})));
}

#[test]
fn a_request_is_found_without_its_extension() {
    for mut shop in shops() {
        shop.request("Users/List v1.2", &get("http://127.0.0.1:9/a"));
        shop.request("Users", &get("/beside-the-folder"));
        let mut found = shop.ok("search_requests", json!({"query": "list"}))["items"][0].take();
        let (path, stem) = (found["relativePath"].take(), "Users/List v1.2");
        let reply = shop.ok(
            "set_variables",
            json!({"relativePath": stem, "variables": {"a": "1"}, "expectedRevision": found["revision"]}),
        );
        assert_eq!(reply["relativePath"], path);
        let patch =
            json!({"relativePath": stem, "patch": {"tags": ["x"]}, "expectedRevision": reply["revision"]});
        assert_eq!(shop.ok("update_request", patch)["relativePath"], path);
        assert_says(&shop.ok("run_request", json!({"relativePath": stem, "dryRun": true})), "127.0.0.1");
        assert_eq!(shop.item("Users")["request"]["url"], "/beside-the-folder");
        shop.fails("NOT_FOUND", "get_request", json!({"relativePath": "Users/Other"}));
    }
}

#[test]
fn a_new_item_never_shares_its_seq() {
    for mut shop in shops() {
        shop.request("b", &get("/b"));
        let item = shop.item("b.x");
        let reply = shop.ok("create_request", json!({"name": "a", "item": item}));
        assert_eq!(shop.item("a.x")["seq"], 2);
        assert_says(&reply["warnings"], "is last");
        shop.ok("create_request", json!({"name": "c", "item": {"seq": 9, "request": {"url": "/c"}}}));
        assert_eq!(shop.item("c.x")["seq"], 9);
        for name in ["F", "G"] {
            shop.ok("create_folder", json!({"name": name, "folder": {"seq": 1}}));
        }
        let listed = shop.ok("list_items", json!({}))["items"].take();
        assert_eq!((&listed[0]["seq"], &listed[1]["seq"]), (&json!(1), &json!(10)));
    }
}

#[test]
fn an_empty_list_of_collections_says_what_discover_finds() {
    let sandbox = Sandbox::new();
    let (mut server, root) = (sandbox.bruno(), sandbox.path("new"));
    assert_says(&server.ok("list_collections", json!({}))["warnings"], "finds none");
    server.ok("create_collection", json!({"root": root, "name": "New"}));
    let warning = server.ok("list_collections", json!({}))["warnings"][0].take();
    assert!(warning.as_str().unwrap().contains(root.to_str().unwrap()), "{warning}");
}

#[test]
fn an_import_sets_no_variable_if_that_toolset_is_withheld() {
    let mut shop = Fixture::new("bru");
    let paths = json!({"/a": {"get": {}}});
    shop.write(
        "spec.json",
        json!({"openapi": "3.0.3", "servers": [{"url": "http://127.0.0.1:9"}], "paths": paths}).to_string(),
    );
    shop.restart_with("BRUNO_MCP_TOOLSETS", "requests");
    let reply = shop.ok("import_requests", json!({"path": "spec.json"}));
    assert_says(&reply["warnings"], "baseUrl was not set");
    assert!(reply["imported"] == 1 && !shop.root.join("collection.bru").exists());
}

#[test]
fn the_essential_tools_are_few_and_name_no_others() {
    let sandbox = Sandbox::new();
    let mut server = Server::spawn(sandbox.bruno_command().args(["--toolsets", "essential"]));
    let instructions = server.initialize("2025-06-18", "test")["instructions"].to_string();
    let (listed, offered) = (server.request("tools/list", json!({})).to_string(), server.tools());
    assert!(offered.len() <= 16 && listed.len() <= 14_000, "{} in {} bytes", offered.len(), listed.len());
    for name in
        ["search_requests", "get_request", "update_request", "edit_requests", "run_request", "undo_change"]
    {
        assert!(offered.iter().any(|tool| tool["name"] == name) && instructions.contains(name), "{name}");
    }
    for other in sandbox.bruno().tools().into_iter().filter(|tool| !offered.contains(tool)) {
        let name = other["name"].as_str().unwrap();
        assert!(!instructions.contains(name) && !listed.contains(name), "{name}");
    }
}
