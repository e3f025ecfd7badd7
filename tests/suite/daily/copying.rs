//! `copy_item`, and moves into another collection.

use std::collections::BTreeMap;

use brukit_tests::{corpus, tree};
use serde_json::{Value, json};

use super::assert_says;
use crate::fixture::{Content, Fixture, get, rows, shops};

impl Fixture {
    /// A request of another collection, as `get_request` shows it.
    fn item_in(&mut self, root: &std::path::Path, path: &str) -> Value {
        self.server.ok("get_request", json!({"collectionRoot": root, "relativePath": path}))["item"].take()
    }
}

#[test]
fn a_copy_keeps_every_byte_but_its_name_and_goes_last() {
    for mut shop in shops() {
        let plain = shop.request_text("Login", 1, "/login").replace('\n', "\r\n");
        let text =
            shop.pick(plain.replace("  url: ", "  url:   "), format!("# Mine\r\n{plain}unknown: 1\r\n"));
        shop.write("Auth/Login.x", &text);
        shop.write("Auth/Logout.x", shop.request_text("Logout", 7, "/logout"));

        for (name, seq) in [("Login copy", 8), ("Login copy 2", 9)] {
            let reply = shop.ok("copy_item", json!({"relativePath": "Auth/Login.x"}));
            let path = shop.file(&format!("Auth/{name}"));
            assert_eq!(
                (&reply["relativePath"], &reply["revision"]),
                (&json!(path), &json!(shop.revision(&path)))
            );
            let expected = text
                .replace("name: Login", &format!("name: {name}"))
                .replace("seq: 1", &format!("seq: {seq}"));
            assert_eq!(shop.read(&path), expected);
        }
        shop.ok("copy_item", json!({"relativePath": "Auth/Login.x", "destinationParentPath": "New"}));
        assert_eq!((shop.read("New/Login.x"), shop.read("Auth/Login.x")), (text.clone(), text));
        shop.fails("ALREADY_EXISTS", "copy_item", json!({"relativePath": "Auth/Login.x", "name": "logout"}));
    }
}

#[test]
#[cfg(unix)]
fn a_folder_is_copied_with_its_other_files_and_without_links_or_credentials() {
    for mut shop in shops() {
        shop.folder("F", &Content { seq: Some(1), ..Content::default() });
        shop.request("F/sub/a", &get("/a"));
        shop.write("F/logo.png", b"\x89PNG\xff\0");
        shop.write("F/broken.x", "<<<<<<< HEAD\n");
        let original = tree(&shop.root.join("F"));
        shop.write("F/.env", "KEY=made-up\n");
        shop.write("F/node_modules/x/index.js", "");
        std::os::unix::fs::symlink("logo.png", shop.root.join("F/link.png")).unwrap();

        let reply = shop.ok("copy_item", json!({"relativePath": "F", "destinationParentPath": "F"}));

        assert_eq!((&reply["relativePath"], &reply["counts"]["files"]), (&json!("F/F"), &json!(4)));
        let mut copy = tree(&shop.root.join("F/F"));
        assert!(copy.insert(shop.file("folder"), original[&shop.file("folder")].clone()).is_some());
        assert!(copy == original);
        for name in [".env", "node_modules", "link.png"] {
            assert_says(&reply["warnings"], name);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_private_file_is_not_shown_and_stays_private() {
    for mut shop in shops() {
        shop.request("F/a", &get("/a"));
        for name in ["F/.npmrc", "F/0.yml"] {
            let file = shop.write(name, "token: made-up\n");
            std::fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
        }
        let copy = shop.ok("copy_item", json!({"relativePath": "F", "name": "G"}));
        let removed = shop.undo(&copy);
        let restored = shop.undo(&removed);
        assert!(!format!("{copy}{restored}").contains("made-up"), "{copy}{restored}");
        let modes =
            ["G/.npmrc", "G/0.yml", "G/a.x"].map(|path| super::mode(&shop.root.join(shop.named(path))));
        assert_eq!(modes, [0o600, 0o600, super::mode(&shop.root.join(shop.file("F/a")))]);
    }
}

#[test]
fn a_copy_wakes_no_request_that_bruno_skips() {
    let mut shop = Fixture::new("bru");
    shop.write("bruno.json", json!({"version": "1", "name": "shop", "ignore": ["F/old"]}).to_string());
    shop.request("F/a", &get("/a"));
    shop.request("F/old/b", &get("/b"));
    shop.write("F/left.yml", Fixture::new("yml").request_text("left", 2, "/left"));
    let other = shop.sandbox.collection("other", "yml");
    let reply = shop.ok("copy_item", json!({"relativePath": "F", "destinationCollectionRoot": other}));
    assert_eq!(Vec::from_iter(tree(&other.join("F")).into_keys()), ["a.yml", "folder.yml"]);
    assert_says(&reply["warnings"], "F/old");
    assert_says(&reply["warnings"], "F/left.yml");
}

#[test]
fn a_copy_or_a_move_names_what_it_lacks_in_another_collection() {
    for (mut shop, tool) in
        shops().zip(["copy_item", "move_folder"]).chain(shops().zip(["move_folder", "copy_item"]))
    {
        let other = shop.sandbox.collection("other", shop.format);
        shop.environment("dev", None, &rows(&[("host", "h"), ("tenant", "t")]), &[]);
        shop.sandbox.write(
            other.join(shop.named("environments/dev.x")),
            shop.read("environments/dev.x").replace("tenant", "x"),
        );
        shop.request(
            "F/login",
            &Content { script: "bru.setVar('token', require('./lib/sign'))".into(), ..get("{{host}}") },
        );
        shop.request(
            "F/upload",
            &Content { upload: "files/a.png".into(), ..get("{{host}}/{{tenant}}/{{token}}") },
        );
        shop.request("F/inner", &Content { upload: "F/b.png".into(), ..get("{{host}}") });
        shop.request("caller", &Content { script: "await bru.runRequest('F/login')".into(), ..get("/") });
        for file in ["files/a.png", "F/b.png", "lib/sign.js"] {
            shop.write(file, "");
        }
        let mut arguments = json!({"relativePath": "F", "destinationCollectionRoot": other});
        if tool == "move_folder" {
            arguments["expectedRevision"] =
                shop.ok("get_folder", json!({"relativePath": "F"}))["revision"].take();
        }
        let before = shop.files();

        let reply = shop.ok(tool, arguments);

        assert_says(&reply["warnings"], r#"variables at the new place: \"tenant\"."#);
        assert_says(&reply["warnings"], r#": \"./lib/sign\", \"files/a.png\"."#);
        assert_eq!(reply["warnings"].to_string().contains(&shop.file("caller")), tool == "move_folder");
        assert_eq!(
            (other.join("F/b.png").exists(), shop.root.join("F").exists()),
            (true, tool == "copy_item")
        );
        shop.undo(&reply);
        assert!(shop.files() == before);
    }
}

#[test]
fn a_request_moves_only_to_a_collection_of_its_format() {
    for mut shop in shops() {
        shop.request("a", &get("/a"));
        let [same, mixed] = [("same", shop.format), ("mixed", shop.other_format())]
            .map(|(name, format)| shop.sandbox.collection(name, format));
        let error = shop.fails(
            "MIXED_FORMAT",
            "move_request",
            shop.changing("a.x", json!({"destinationCollectionRoot": mixed})),
        );
        assert_says(&error["hint"], "copy_item");

        let (text, revision) = (shop.read("a.x"), shop.revision("a.x"));
        let mut arguments = shop.changing(
            "a.x",
            json!({"destinationCollectionRoot": same, "destinationParentPath": "F", "dryRun": true}),
        );
        assert_eq!(shop.ok("move_request", arguments.clone())["revision"], revision);
        arguments["dryRun"] = false.into();
        assert_eq!(shop.ok("move_request", arguments)["relativePath"], shop.file("F/a"));
        assert_eq!(shop.sandbox.read(same.join(shop.file("F/a"))), text);
        assert!(!shop.root.join(shop.file("a")).exists());
    }
}

#[test]
fn several_items_are_converted_in_one_call() {
    for mut shop in shops() {
        let content = Content {
            query: rows(&[("page", "1"), ("~debug", "on")]),
            headers: rows(&[("Accept", "text/csv")]),
            auth: Some(("bearer", rows(&[("token", "{{token}}")]))),
            json: "{\n  \"a\": 1\n}".into(),
            tests: "test('x', () => {})".into(),
            docs: "# Title".into(),
            ..get("{{host}}/a?page=1")
        };
        shop.request("a", &content);
        shop.folder("F", &Content { headers: rows(&[("X-F", "1")]), ..Content::default() });
        shop.request("F/b", &content);
        let (format, before) = (shop.other_format(), shop.item("F/b.x"));
        let other = shop.sandbox.collection("other", format);

        let reply =
            shop.ok("copy_item", json!({"relativePaths": ["a", "F"], "destinationCollectionRoot": other}));

        assert_eq!(reply["counts"]["files"], 3);
        let copy = shop.item_in(&other, "F/b");
        assert_eq!((&copy["request"], &copy["settings"]["encodeUrl"]), (&before["request"], &json!(false)));
        assert!(shop.sandbox.read(other.join(format!("F/folder.{format}"))).contains("X-F"));
        (shop.root, shop.format) = (other, format);
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
    }
}

#[test]
fn a_variable_that_holds_an_empty_list_keeps_it() {
    for mut shop in shops() {
        let variable = json!({"name": "ids", "value": [], "dataType": "object"});
        shop.ok("create_request", json!({"name": "a", "item": {"request": {"vars": {"req": [variable]}}}}));
        shop.edit_all(json!({"patch": {"request": {"vars": {"req": {"ids": {"enabled": false}}}}}}));
        let other = shop.sandbox.collection("other", shop.other_format());
        shop.ok("copy_item", json!({"relativePath": "a", "destinationCollectionRoot": other}));

        for root in [shop.root.clone(), other] {
            let read = &shop.item_in(&root, "a")["request"]["vars"]["req"][0];
            assert_eq!((&read["value"], &read["enabled"]), (&json!([]), &json!(false)), "{root:?}");
        }
    }
}

#[test]
fn what_yaml_has_no_place_for_is_named() {
    let mut shop = Fixture::new("bru");
    shop.write("a.x", shop.request_text("a", 1, "/a") + "\nbody:text {\n  spare\n}\n");
    let other = shop.sandbox.collection("other", "yml");
    let reply = shop.ok("copy_item", json!({"relativePath": "a.x", "destinationCollectionRoot": other}));
    assert_says(&reply["warnings"], "lacks the unused text body");
}

#[test]
fn a_batch_can_copy_a_request_and_change_the_copy() {
    for mut shop in shops() {
        shop.request("a", &get("/a"));
        let changes = json!([
            {"tool": "copy_item", "arguments": {"relativePath": "a", "name": "b"}},
            {"tool": "update_request", "arguments": {"relativePath": "b", "patch": {"request": {"url": "/b"}}}},
        ]);
        shop.ok("apply_changes", json!({"changes": changes}));
        assert_eq!(shop.read("b.x"), shop.request_text("b", 2, "/b"));
    }
}

/// Each is converted so that it says the same, or is refused with the field that the other format cannot hold.
#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn the_corpus_is_converted() {
    for mut shop in shops() {
        let other = shop.sandbox.collection("other", shop.other_format());
        let (mut converted, mut refused) = (0, BTreeMap::<String, Vec<String>>::new());
        let extension = shop.file("");
        for (path, bytes) in tree(&corpus()).into_iter().filter(|(path, _)| path.ends_with(&extension)) {
            shop.write("a.x", bytes);
            let is_request = !path.contains("environments/")
                && !["folder", "collection", "workspace"].iter().any(|name| path.ends_with(&shop.file(name)));
            let Some(read) =
                shop.attempt("get_request", json!({"relativePath": "a.x"})).ok().filter(|_| is_request)
            else {
                continue;
            };
            match shop
                .attempt("copy_item", json!({"relativePath": "a.x", "destinationCollectionRoot": other}))
            {
                Ok(reply) => {
                    let copy = shop.item_in(&other, "a");
                    for member in ["method", "url", "script", "tests"] {
                        let text = |item: &Value| {
                            item["request"][member].to_string().replace("\\n", "").replace(' ', "")
                        };
                        assert_eq!(text(&copy), text(&read["item"]), "{path}");
                    }
                    std::fs::remove_file(other.join(reply["relativePath"].as_str().unwrap())).unwrap();
                    converted += 1;
                }
                Err(error) => {
                    assert_eq!(error["code"], "UNREPRESENTABLE_VALUE", "{path}: {error}");
                    refused.entry(error["message"].to_string()).or_default().push(path);
                }
            }
        }
        let count: usize = refused.values().map(Vec::len).sum();
        eprintln!("{}: {converted} converted, {count} refused", shop.format);
        assert!(count * 50 <= converted, "{refused:#?}");
    }
}
