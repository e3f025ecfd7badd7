use brukit_tests::{FORMATS, Server, tree};
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, get, shops};

fn change(tool: &str, arguments: Value) -> Value {
    json!({"tool": tool, "arguments": arguments})
}

fn new_request(parent: &str, name: &str) -> Value {
    change(
        "create_request",
        json!({"parentPath": parent, "name": name, "item": {"request": {"url": "{{host}}/old"}}}),
    )
}

fn new_requests(count: usize) -> Vec<Value> {
    (0..count).map(|number| new_request("Many", &format!("r{number:02}"))).collect()
}

fn paths(reply: &Value) -> Vec<&str> {
    reply["changes"].as_array().unwrap().iter().map(|it| it["relativePath"].as_str().unwrap()).collect()
}

#[test]
fn thirty_requests_are_made_in_one_call_and_none_if_the_last_is_invalid() {
    for mut shop in shops() {
        let mut changes = new_requests(30);
        changes[29]["arguments"]["item"]["request"]["metod"] = "GET".into();
        let error = shop.fails("INVALID_ARGUMENT", "apply_changes", json!({"changes": changes}));
        assert!(error["message"].as_str().unwrap().starts_with("changes[29] (create_request): "), "{error}");
        assert_eq!(error["index"], 29);
        assert!(!shop.root.join("Many").exists());

        let reply = shop.ok("apply_changes", json!({"changes": new_requests(30)}));
        for number in 0..30 {
            let path = shop.named(&format!("Many/r{number:02}.x"));
            assert_eq!(
                reply["changes"][number],
                json!({"relativePath": path, "revision": shop.revision(&path)})
            );
            assert_eq!(shop.item(&path)["seq"], number + 1);
        }
        assert_eq!(reply["revision"], shop.ok("get_collection", json!({}))["revision"]);
        assert!(reply["diff"].as_str().unwrap().contains("[diff cut") && reply.to_string().len() < 15_000);
    }
}

#[test]
fn a_mixed_batch_follows_its_moves_and_its_dry_run_shows_the_same_diff() {
    for mut shop in shops() {
        let dev = change("create_environment", json!({"name": "dev", "variables": {"host": "a"}}));
        let made = shop.ok("apply_changes", json!({"changes": [new_request("Old", "kept"), dev]}));
        let [kept, dev] = [0, 1].map(|index| made["changes"][index]["revision"].clone());
        let old = shop.ok("get_folder", json!({"relativePath": "Old"}))["revision"].take();
        let x = |path| shop.named(path);
        let changes = json!([
            change(
                "update_request",
                json!({"relativePath": x("Old/kept.x"), "expectedRevision": kept, "patch": {"request": {"method": "PUT"}}})
            ),
            change(
                "move_request",
                json!({"relativePath": x("Old/kept.x"), "expectedRevision": kept, "name": "renamed"})
            ),
            new_request("Old", "fresh"),
            change("create_folder", json!({"name": "Top"})),
            change(
                "move_folder",
                json!({"relativePath": "Old", "expectedRevision": old, "destinationParentPath": "Top"})
            ),
            change("update_folder", json!({"relativePath": "Top", "patch": {"docs": "All"}})),
            change("move_request", json!({"relativePath": x("Top/Old/fresh.x"), "position": "1"})),
            change(
                "set_variables",
                json!({"environment": "dev", "expectedRevision": dev, "variables": "{\"port\": \"1\"}"})
            ),
            change(
                "move_environment",
                json!({"environment": "dev", "expectedRevision": dev, "name": "local"})
            ),
            change(
                "update_environment",
                json!({"environment": "local", "expectedRevision": dev, "patch": {"variables": {"host": "b"}}})
            ),
            change(
                "update_collection",
                json!({"collectionRoot": shop.root, "expectedRevision": made["settingsRevision"], "patch": {"docs": "Read me"}})
            ),
        ]);
        let (renamed, fresh, local) =
            (x("Top/Old/renamed.x"), x("Top/Old/fresh.x"), x("environments/local.x"));

        let before = shop.files();
        let preview = shop.ok("apply_changes", json!({"changes": changes, "dryRun": true}));
        assert!(shop.files() == before && preview["dryRun"] == true);
        let revisions = [0, 2, 4].map(|index| &preview["changes"][index]["revision"]);
        assert_eq!(revisions, [&kept, &Value::Null, &old]);

        let reply = shop.ok("apply_changes", json!({"changes": changes}));
        assert_eq!(reply["diff"], preview["diff"]);
        assert!(reply["diff"].as_str().unwrap().contains("rename to Top/Old\n"), "{reply}");
        assert_eq!(
            paths(&reply),
            [&renamed, &renamed, &fresh, "Top", "Top/Old", "Top", &fresh, &local, &local, &local, "."]
        );
        for (index, path) in [(0, &renamed), (2, &fresh), (7, &local)] {
            assert_eq!(reply["changes"][index]["revision"], shop.revision(path));
        }
        let top = shop.ok("get_folder", json!({"relativePath": "Top"}));
        assert_eq!(top["folder"]["docs"], "All");
        assert!(["revision", "settingsRevision"].iter().all(|key| reply["changes"][3][key] == top[key]));
        let item = shop.item(&renamed);
        assert_eq!(
            json!([item["name"], item["seq"], item["request"]["method"]]),
            json!(["renamed", 2, "PUT"])
        );
        let variables = shop.ok("get_environment", json!({"environment": "local"}))["variables"].take();
        assert_eq!([&variables[0]["value"], &variables[1]["value"]], ["b", "1"]);
        assert_eq!(shop.ok("get_collection", json!({}))["docs"], "Read me");
        assert!(!shop.root.join("Old").exists());
    }
}

#[test]
fn a_change_that_cannot_be_made_is_named_and_stops_all() {
    for mut shop in shops() {
        let dev =
            change("create_environment", json!({"name": "dev", "variables": {"key": {"secret": true}}}));
        shop.ok("apply_changes", json!({"changes": [new_request("", "a"), dev]}));
        let (a, other) = (shop.named("a.x"), shop.sandbox.collection("other", shop.format));
        let dev = shop.revision("environments/dev.x");
        let update = |revision: Value| {
            change(
                "update_request",
                json!({"relativePath": a, "expectedRevision": revision, "patch": {"name": "b"}}),
            )
        };
        for (code, cause, refused) in [
            ("REVISION_CONFLICT", "expected revision", update("0".repeat(64).into())),
            ("INVALID_ARGUMENT", "expectedRevision", update(Value::Null)),
            ("ALREADY_EXISTS", "already exists", new_request("", "FIRST")),
            ("PATH_NOT_ALLOWED", "goes up", new_request("../other", "b")),
            ("RESERVED_NAME", "reserved", new_request("environments", "b")),
            ("INVALID_ARGUMENT", "Did you mean name?", change("create_folder", json!({"nam": "b"}))),
            (
                "INVALID_ARGUMENT",
                "at least 1",
                change("move_request", json!({"relativePath": a, "position": 0})),
            ),
            ("INVALID_ARGUMENT", "Did you mean create_folder?", change("create_foldr", json!({}))),
            ("INVALID_ARGUMENT", "call of its own", change("delete_request", json!({"relativePath": a}))),
            ("INVALID_ARGUMENT", "call of its own", change("apply_changes", json!({"changes": []}))),
            ("INVALID_ARGUMENT", "dry run", change("create_folder", json!({"name": "b", "dryRun": "true"}))),
            (
                "INVALID_ARGUMENT",
                "not that of the batch",
                change("create_folder", json!({"name": "b", "collectionRoot": other})),
            ),
            (
                "INVALID_ARGUMENT",
                "workspacePath",
                change("create_environment", json!({"name": "b", "workspacePath": other})),
            ),
            (
                "INVALID_ARGUMENT",
                "no secrets",
                change(
                    "move_environment",
                    json!({"environment": "dev", "expectedRevision": dev, "name": "b"}),
                ),
            ),
        ] {
            let error =
                shop.fails(code, "apply_changes", json!({"changes": [new_request("", "first"), refused]}));
            assert!(error.to_string().contains(cause), "{error}");
            assert_eq!((&error["index"], &error["tool"]), (&json!(1), &refused["tool"]));
        }
        assert_eq!(tree(&other).len(), 1);
        shop.fails("INVALID_ARGUMENT", "apply_changes", json!({"changes": []}));
        shop.fails("LIMIT_EXCEEDED", "apply_changes", json!({"changes": new_requests(101)}));
    }
}

#[test]
fn a_tool_that_is_switched_off_cannot_be_reached() {
    for mut shop in shops() {
        shop.server = Server::start(shop.sandbox.bruno_command().args(["--toolsets", "requests"]));
        for tool in ["create_environment", "set_variables", "update_collection"] {
            let changes = json!([new_request("", "a"), change(tool, json!({"name": "dev"}))]);
            let error = shop.fails("NOT_FOUND", "apply_changes", json!({"changes": changes}));
            assert!(error["hint"].as_str().unwrap().contains("switched it off"), "{error}");
        }
        shop.ok("apply_changes", json!({"changes": [new_request("", "a")]}));
    }
}

#[test]
fn a_kill_half_way_is_undone_by_the_next_call_and_a_later_edit_stays() {
    for format in FORMATS {
        // Files are put from the last to the first. The kill has to fall between, which may take a few tries.
        let is_torn = (0..60).any(|_| {
            let mut shop = Fixture::new(format);
            let mut expected = shop.files();
            let [first, last] = ["Many/r00.x", "Many/r99.x"].map(|path| shop.named(path));
            shop.server.begin("apply_changes", shop.with(json!({"changes": new_requests(100)})));
            let (started, written_first) = (std::time::Instant::now(), shop.root.join(&last));
            while !written_first.exists() {
                assert!(started.elapsed().as_secs() < 200, "nothing was written");
                std::thread::sleep(std::time::Duration::from_micros(100));
            }
            shop.server.kill();
            if shop.root.join(first).exists() {
                return false;
            }

            let edited = shop.sandbox.read(&written_first).replace("/old", "/edited");
            shop.sandbox.write(&written_first, &edited);
            expected.insert(format!("shop/{last}"), edited.into());
            shop.server = shop.sandbox.bruno();
            shop.ok("list_items", json!({}));
            assert_eq!(shop.files(), expected);
            true
        });
        assert!(is_torn, "no kill fell inside the change");
    }
}

#[test]
fn a_batch_sees_its_own_changes_and_the_audit_log_names_each() {
    for mut shop in shops() {
        shop.request("login", &get("http://shop.test/login"));
        shop.request(
            "a",
            &Content { script: "await bru.runRequest('login');".into(), ..get("http://shop.test") },
        );
        let moving =
            json!({"tool": "move_request", "arguments": shop.changing("login.x", json!({"name": "signin"}))});
        let alone = shop.ok("apply_changes", json!({"changes": [moving], "dryRun": true}));
        assert!(alone["warnings"].to_string().contains(&shop.file("a")), "{alone}");

        let patch = json!({"patch": {"request": {"script": {"req": "await bru.runRequest('signin');"}}}});
        let fixing = json!({"tool": "update_request", "arguments": shop.changing("a.x", patch)});
        assert_eq!(shop.ok("apply_changes", json!({"changes": [fixing, moving]}))["warnings"], json!([]));

        let log = shop.sandbox.read(shop.sandbox.state().join("bruno-audit.jsonl"));
        let line: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
        let named = line["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["tool"], it["result"]["relativePath"]]));
        assert_eq!(
            named.collect::<Value>(),
            json!([["update_request", shop.file("a")], ["move_request", shop.file("signin")]])
        );
        assert!(!log.contains("runRequest"), "{log}");
    }
}
