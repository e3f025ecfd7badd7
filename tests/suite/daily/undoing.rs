//! `undo_change` and its records. Those about secrets are with the environments.

use std::path::PathBuf;

use brukit_tests::{Server, repository, tree};
use serde_json::{Value, json};

use super::assert_says;
use crate::fixture::{Content, Fixture, get, rows, shops};

impl Fixture {
    fn records(&self) -> PathBuf {
        self.sandbox.state().join("changes")
    }

    fn delete_folder(&mut self, path: &str) -> Value {
        let revision = self.ok("get_folder", json!({"relativePath": path}))["revision"].take();
        self.ok("delete_folder", json!({"relativePath": path, "expectedRevision": revision, "confirm": true}))
    }

    #[track_caller]
    fn cannot_undo(&mut self, code: &str, change: &Value) -> Value {
        self.fails(code, "undo_change", json!({"changeId": change["changeId"], "confirm": true}))
    }
}

fn put() -> Value {
    json!({"request": {"method": "PUT"}})
}

#[test]
fn a_delete_is_undone_by_another_process_without_the_trash() {
    for mut shop in shops() {
        shop.request("F/sub/a", &get("/a"));
        shop.write("F/logo.png", b"\x89PNG\xff\0");
        shop.write("F/empty.txt", "");
        std::fs::create_dir(shop.root.join("F/bare")).unwrap();
        let before = shop.files();
        let change = shop.delete_folder("F");
        std::fs::remove_dir_all(shop.sandbox.trash()).unwrap();
        // Its root is another, too.
        shop.restart_with("BRUNO_MCP_ALLOWED_ROOTS", shop.root.clone());

        let preview = shop.ok("undo_change", json!({"changeId": change["changeId"], "dryRun": true}));
        assert!(!shop.root.join("F").exists());
        let reply = shop.ok("undo_change", json!({"changeId": change["changeId"]}));

        assert!(shop.files() == before && shop.root.join("F/bare").is_dir());
        assert_eq!(reply["counts"], json!({"undone": 1, "restored": 3, "moved": 0, "removed": 0}));
        assert_eq!((&preview["counts"], &reply["revision"]), (&reply["counts"], &shop.collection_revision()));
    }
}

#[test]
fn undoing_a_create_needs_confirm_uses_the_trash_and_can_be_undone() {
    for mut shop in shops() {
        let before = shop.files();
        let change = shop.ok(
            "create_request",
            json!({"parentPath": "A/B", "name": "a", "item": {"request": {"url": "/made"}}}),
        );
        let after = shop.files();
        shop.fails("CONFIRMATION_REQUIRED", "undo_change", json!({"changeId": change["changeId"]}));

        let undone = shop.undo(&change);
        assert!(shop.files() == before && !shop.root.join("A").exists());
        assert!(tree(&shop.sandbox.trash()).keys().any(|path| path.ends_with(&shop.file("/B/a"))));
        assert_says(&shop.cannot_undo("REVISION_CONFLICT", &change)["hint"], "undone already");

        let listed = shop.ok("undo_change", json!({"dryRun": true}))["items"].take();
        assert_eq!(
            (&listed[0]["tool"], &listed[1]["tool"]),
            (&json!("undo_change"), &json!("create_request"))
        );
        assert_eq!((&listed[1]["undoneBy"], &listed[1]["files"]), (&undone["changeId"], &json!(3)));
        shop.undo(&undone);
        assert!(shop.files() == after);
        assert!(shop.ok("undo_change", json!({"dryRun": true}))["items"][2]["undoneBy"].is_null());
    }
}

#[test]
fn only_the_named_changes_are_undone() {
    for mut shop in shops() {
        shop.request("a", &get("/a"));
        shop.request("b", &get("/b"));
        let text = shop.read("a.x");
        let [first, second, third] = [("a.x", "PUT"), ("b.x", "PUT"), ("a.x", "DELETE")]
            .map(|(path, method)| shop.patch(path, json!({"request": {"method": method}})));

        let error = shop.cannot_undo("REVISION_CONFLICT", &first);
        assert_says(&error["message"], &shop.file("a"));
        assert_says(
            &error["hint"],
            &format!("it: {} (update_request).", third["changeId"].as_str().unwrap()),
        );
        shop.ok("undo_change", json!({"changeIds": [first["changeId"], third["changeId"]]}));

        assert_eq!((shop.read("a.x"), json!(shop.revision("b.x"))), (text, second["revision"].clone()));
        shop.fails("INVALID_ARGUMENT", "undo_change", json!({}));
        shop.fails("NOT_FOUND", "undo_change", json!({"changeIds": [second["changeId"], "../nothing"]}));
        let other = shop.sandbox.collection("other", shop.format);
        shop.server.fails(
            "NOT_FOUND",
            "undo_change",
            json!({"collectionRoot": other, "changeId": second["changeId"]}),
        );
    }
}

#[test]
fn what_somebody_did_since_stops_an_undo() {
    for mut shop in shops() {
        shop.request("F/a", &get("/a"));
        let deleted = shop.ok("delete_request", shop.changing("F/a.x", json!({"confirm": true})));
        shop.request("F/a", &get("/theirs"));
        assert_says(&shop.cannot_undo("REVISION_CONFLICT", &deleted), "in use again");
        std::fs::remove_dir_all(shop.root.join("F")).unwrap();
        assert_says(&shop.cannot_undo("REVISION_CONFLICT", &deleted), "no longer there");

        let created = shop.ok("create_folder", json!({"name": "New"}));
        shop.request("New/theirs", &get("/theirs"));
        assert_says(&shop.cannot_undo("REVISION_CONFLICT", &created), "was added since");

        let revision = shop.ok("get_folder", json!({"relativePath": "New"}))["revision"].take();
        let moved = shop
            .ok("move_folder", json!({"relativePath": "New", "name": "Moved", "expectedRevision": revision}));
        shop.request("Moved/theirs", &get("/edited"));
        shop.cannot_undo("REVISION_CONFLICT", &moved);

        // A second environment is no reason to keep the first.
        let [first, _] = ["a", "b"].map(|name| shop.ok("create_environment", json!({"name": name})));
        shop.undo(&first);
        assert_eq!(Vec::from_iter(tree(&shop.root.join("environments")).into_keys()), [shop.file("b")]);
    }
}

#[test]
fn a_collection_comes_back_with_its_registration() {
    for mut shop in shops() {
        shop.global_environment(&rows(&[("host", "h")]));
        shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", shop.sandbox.path("workspace.yml"));
        let (start, [first, second]) =
            (shop.files(), ["new/first", "second"].map(|name| shop.sandbox.path(name)));
        let made = shop.server.ok(
            "create_collection",
            json!({"root": first, "name": "N", "format": shop.format, "register": true}),
        );
        shop.root = first;
        shop.write(".env", "KEY=made-up\n");
        let filled = shop.ok("create_request", json!({"name": "a", "item": {"request": {"url": "/a"}}}));
        let revision = shop.collection_revision();
        let moved =
            shop.ok("move_collection", json!({"destinationRoot": second, "expectedRevision": revision}));
        let (old_root, whole) = (std::mem::replace(&mut shop.root, second), shop.files());
        let deleted = shop.ok("delete_collection", json!({"expectedRevision": revision, "confirm": true}));

        let reply = shop.undo(&deleted);
        assert!(reply["revision"] == revision && !reply.to_string().contains("made-up"), "{reply}");
        assert!(shop.files() == whole);
        shop.ok(
            "undo_change",
            json!({"changeIds": [filled["changeId"], moved["changeId"]], "confirm": true}),
        );
        shop.root = old_root;
        assert_says(&shop.cannot_undo("REVISION_CONFLICT", &made), ".env");
        std::fs::remove_file(shop.root.join(".env")).unwrap();
        shop.undo(&made);
        assert!(shop.files() == start && !shop.sandbox.path("new").exists());

        let global = json!({"workspacePath": shop.sandbox.path("workspace.yml"), "name": "more"});
        let change = shop.server.ok("create_environment", global.clone());
        shop.server.ok("undo_change", json!({"workspacePath": global["workspacePath"], "changeId": change["changeId"], "confirm": true}));
        assert!(shop.files() == start);
    }
}

#[test]
fn an_import_and_a_sync_are_undone() {
    for mut shop in shops() {
        let describe = |shop: &Fixture, paths: &[&str]| {
            let operation = json!({"get": {"tags": ["things"], "responses": {"200": {"description": "OK"}}}});
            let paths: Value = paths.iter().map(|path| (*path, operation.clone())).collect();
            let servers = json!([{"url": format!("http://127.0.0.1:{}", paths.as_object().unwrap().len())}]);
            let description =
                json!({"openapi": "3.0.3", "info": {"title": "Things"}, "servers": servers, "paths": paths});
            shop.sandbox.write("spec.json", description.to_string())
        };
        let (start, spec) = (tree(&shop.root), describe(&shop, &["/a", "/b", "/c"]));
        let import = shop.ok("import_requests", json!({"path": spec}));
        let imported = tree(&shop.root);
        describe(&shop, &["/a", "/d"]);
        let revision = shop.collection_revision();
        let sync = shop
            .ok("sync_openapi", json!({"onRemoved": "trash", "confirm": true, "expectedRevision": revision}));
        assert_eq!((&sync["counts"]["added"], &sync["counts"]["removed"]), (&json!(1), &json!(2)));

        shop.undo(&sync);
        assert!(tree(&shop.root) == imported);
        shop.undo(&import);
        assert!(tree(&shop.root) == start);
    }
}

#[test]
fn a_change_that_cannot_be_recorded_is_made_and_says_so() {
    let mut shop = Fixture::new("yml");
    shop.write("Large/video.bin", vec![b'x'; 33 << 20]);
    let reply = shop.delete_folder("Large");
    assert!(reply["changeId"].is_null() && !shop.root.join("Large").exists());
    assert_says(&reply["warnings"], "too large to record");

    #[cfg(unix)]
    {
        shop.request("Linked/a", &get("/a"));
        std::os::unix::fs::symlink("a.yml", shop.root.join("Linked/link.txt")).unwrap();
        let reply = shop.delete_folder("Linked");
        assert!(reply["changeId"].is_null());
        assert_says(&reply["warnings"], "link.txt is a link");
    }
    shop.sandbox.write(shop.records(), "in the way");
    shop.request("a", &get("/a"));
    assert_says(&shop.patch("a.x", put())["warnings"], "was not recorded");
}

#[test]
fn records_are_private_small_and_bounded() {
    let mut shop = Fixture::new("bru");
    shop.request("a", &Content { headers: rows(&[("X-Kept", "kept-value")]), ..get("/a") });
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    let plant = |shop: &Fixture, hours: u128, id: &str| {
        let bytes = if id == "large" { 256 << 20 } else { 1 };
        shop.sandbox.write(
            shop.records().join(format!("v1-{}-{bytes}-{id}.jsonl", now - hours * 3_600_000_000_000)),
            "{",
        )
    };
    let change = shop.patch("a.x", put());
    let (name, record) = tree(&shop.records()).pop_first().unwrap();
    assert!(!String::from_utf8(record).unwrap().contains("kept-value"));
    #[cfg(unix)]
    assert_eq!((super::mode(&shop.records()), super::mode(&shop.records().join(&name))), (0o700, 0o600));

    let (old, young) = (plant(&shop, 14 * 24 + 1, "old"), plant(&shop, 13 * 24, "young"));
    shop.fails("NOT_FOUND", "undo_change", json!({"changeId": "old"}));
    shop.fails("PARSE_ERROR", "undo_change", json!({"changeId": "young"}));
    shop.server = shop.sandbox.bruno();
    let change = shop.undo(&change);
    assert!(!old.exists() && young.exists());

    let (large, beyond) = (plant(&shop, 5, "large"), plant(&shop, 6, "beyond"));
    shop.server = shop.sandbox.bruno();
    let change = shop.undo(&change);
    assert!(!large.exists() && !beyond.exists() && shop.records().join(name).exists());

    (0..1_010).for_each(|number| drop(plant(&shop, 1, &number.to_string())));
    shop.server = shop.sandbox.bruno();
    shop.undo(&change);
    assert_eq!(tree(&shop.records()).len(), 1_000);
}

/// The record has every kind of step. It must open in every later version.
#[test]
fn a_record_of_the_first_version_is_undone() {
    let mut shop = Fixture::new("bru");
    let record = std::fs::read_to_string(repository().join("tests/release/change-v1.jsonl")).unwrap();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    let record = record.replace("\"ROOT\"", &json!(shop.root).to_string());
    shop.sandbox.write(shop.records().join(format!("v1-{now}-900-0123456789ab.jsonl")), record);
    let mut expected = tree(&shop.root);
    for (path, text) in [("edited.txt", "kept\nnew\n"), ("made/new.txt", "new\n"), ("to.txt", "moved\n")] {
        shop.write(path, text);
    }

    shop.ok("undo_change", json!({"changeId": "0123456789ab", "confirm": true}));

    let files: [(&str, &[u8]); 3] =
        [("edited.txt", b"kept\nold\n"), ("from.txt", b"moved\n"), ("gone/a.bin", b"\xff\0")];
    expected.extend(files.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())));
    assert_eq!(tree(&shop.root), expected);
}

#[test]
fn an_undo_reaches_no_withheld_toolset_and_no_other_root() {
    let mut shop = Fixture::new("yml");
    shop.request("a", &get("/a"));
    let other = shop.sandbox.collection("other", "yml");
    let environment = shop.ok("create_environment", json!({"name": "dev"}));
    let docs = shop.patch_settings(".", json!({"docs": "Read me."})).unwrap();
    let variable =
        json!({"relativePath": ".", "variables": {"a": "1"}, "expectedRevision": docs["revision"]});
    let variable = shop.ok("set_variables", variable);
    let moved = shop.ok("move_request", shop.changing("a.x", json!({"destinationCollectionRoot": other})));

    shop.server = Server::start(shop.sandbox.bruno_command().args(["--toolsets", "requests"]));
    for (change, toolset) in
        [(&environment, "environments"), (&variable, "environments"), (&docs, "collections")]
    {
        assert_says(&shop.cannot_undo("REFUSED", change), &format!("needs the toolset {toolset}"));
    }
    shop.fails("REFUSED", "copy_item", json!({"environment": "dev"}));
    shop.server = Server::start(shop.sandbox.bruno_command().args(["--toolsets", "essential"]));
    shop.undo(&variable);

    shop.restart_with("BRUNO_MCP_ALLOWED_ROOTS", shop.root.clone());
    shop.cannot_undo("PATH_NOT_ALLOWED", &moved);
}
