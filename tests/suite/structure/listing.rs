use brukit_tests::{Api, Outcome, bru, sha256};
use serde_json::json;

use super::column;
use crate::fixture::shops;

#[test]
fn items_are_listed_in_the_order_in_which_bru_runs_them() {
    for mut shop in shops() {
        let api = Api::echo();
        for (folder, seq) in [("x", 9), ("z", 2), ("y", 2), ("y/deep", 1)] {
            shop.numbered_folder(folder, seq);
        }
        let requests =
            ["x/r", "z/r", "y/r", "y/deep/r", "b/r", "A/r", "_c/r", "a10/r", "a2/r", "Ä/r", "tie", "Tie 2"];
        for (path, seq) in requests.map(|path| (path, 2)).into_iter().chain([("ten", 10), ("one", 1)]) {
            let url = format!("{}/{}", api.url(), sha256(shop.named(&format!("{path}.x"))));
            shop.write(&format!("{path}.x"), shop.request_text("r", seq, &url));
        }
        let mut run = shop.sandbox.program("node");
        Outcome::of(run.arg(bru("4.3.0")).args(["run", "-r"]).current_dir(&shop.root)).success();
        let sent: Vec<_> = api.take().into_iter().map(|request| request.url).collect();
        let listed = column(&shop.ok("list_items", json!({})), "relativePath");
        let listed: Vec<_> = listed
            .iter()
            .filter(|path| path.contains('.'))
            .map(|path| format!("/{}", sha256(path)))
            .collect();
        assert_eq!((listed.len(), &listed), (14, &sent), "{}", shop.order());
    }
}

#[test]
fn a_listing_shows_requests_and_folders_and_nothing_else() {
    for mut shop in shops() {
        shop.numbered_folder("Users", 1);
        shop.numbered("Users/本を探す", 3);
        shop.numbered("Users/environments/Nested", 1);
        shop.dev("a");
        for hidden in ["node_modules/p/a", "Users/.git/a", "environments/old/a", ".env.local", ".env/a"] {
            shop.numbered(hidden, 1);
        }
        shop.write(if shop.format == "bru" { "other.yml" } else { "other.bru" }, "");
        shop.write("notes.txt", "");
        assert_eq!(shop.order(), "Users Users/environments Users/environments/Nested.x Users/本を探す.x");
        assert_eq!(
            shop.listed("Users/本を探す.x"),
            json!({"type": "http-request", "name": "本を探す", "relativePath": shop.named("Users/本を探す.x"),
                "revision": sha256(shop.read("Users/本を探す.x")), "seq": 3, "method": "GET", "url": "{{host}}/a"})
        );
        let direct = shop.ok("list_items", json!({"parentPath": "Users\\", "recursive": false}));
        assert_eq!(column(&direct, "type"), ["folder", "http-request"]);
        assert!(shop.refusal("NOT_FOUND", "list_items", json!({"parentPath": "Usres"})).contains("Users"));
    }
}

#[test]
fn the_ignore_list_hides_whole_names_from_the_root() {
    for mut shop in shops() {
        for path in ["doc/a", "docs/a", "docs/doc/a"] {
            shop.numbered(path, 1);
        }
        assert!(shop.order().starts_with("doc doc/a.x"));
        match shop.format {
            "bru" => shop.write(
                "bruno.json",
                r#"{"version": "1", "name": "s", "type": "collection", "ignore": ["doc/"]}"#,
            ),
            _ => shop
                .write("opencollection.yml", "info:\n  name: s\nextensions:\n  bruno:\n    ignore: [doc]\n"),
        };
        assert_eq!(shop.order(), "docs docs/doc docs/doc/a.x docs/a.x");
        let inside = shop.ok("list_items", json!({"parentPath": "doc"}));
        assert!(inside["total"] == 1 && inside["warnings"].to_string().contains("ignored"), "{inside}");
        let moved =
            shop.change("move_request", "docs/a.x", json!({"destinationParentPath": "doc", "name": "b"}));
        assert!(moved["warnings"].to_string().contains("ignore list"), "{moved}");
    }
}

#[test]
fn a_broken_file_is_listed_with_its_error_and_hides_nothing() {
    for mut shop in shops() {
        let clean = shop.request_text("Saved", 1, "u");
        shop.write("a.x", format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n")));
        shop.write("b.x", "meta {\n  name: [hunter2\n");
        shop.write("c.x", clean.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        shop.write("F/folder.x", "meta {\n  name: [\n");
        shop.numbered("F/inside", 1);
        assert_eq!(shop.order(), "F F/inside.x a.x b.x c.x");
        assert_eq!((&shop.listed("a.x")["name"], &shop.listed("a.x")["url"]), (&json!("Saved"), &json!("u")));
        for path in ["F", "b.x", "c.x"] {
            assert_eq!(shop.listed(path)["error"]["code"], "PARSE_ERROR");
        }
        assert!(!shop.listed("b.x").to_string().contains("hunter2"));
        assert!(shop.listed("c.x")["error"]["message"].as_str().unwrap().contains("UTF-16"));
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_and_a_loop_of_links_are_listed_as_errors() {
    for mut shop in shops() {
        shop.numbered("fine", 1);
        Outcome::of(shop.sandbox.program("mkfifo").arg(shop.root.join(shop.named("pipe.x")))).success();
        let link = shop.root.join(shop.named("loop.x"));
        std::os::unix::fs::symlink(&link, &link).unwrap();
        assert_eq!(shop.order(), "fine.x loop.x pipe.x");
        assert!(shop.listed("loop.x")["error"].is_object() && shop.listed("pipe.x")["error"].is_object());
    }
}

#[test]
fn pages_cover_everything_once_and_notice_a_change() {
    for mut shop in shops() {
        (1..=120).for_each(|n| drop(shop.numbered(&format!("r{n}"), n)));
        let (mut names, mut sizes, mut cursor) = (Vec::new(), Vec::new(), json!(null));
        loop {
            let mut page = shop.ok("list_items", json!({"cursor": cursor}));
            names.extend(column(&page, "name"));
            sizes.push(page["returned"].as_u64().unwrap());
            cursor = page["nextCursor"].take();
            assert_eq!((&page["total"], &page["truncated"]), (&json!(120), &json!(!cursor.is_null())));
            if cursor.is_null() {
                break;
            }
        }
        assert_eq!((names, sizes), ((1..=120).map(|n| format!("r{n}")).collect(), vec![50, 50, 20]));

        let cursor = shop.ok("list_items", json!({"limit": 7}))["nextCursor"].take();
        shop.refusal("INVALID_ARGUMENT", "list_items", json!({"cursor": cursor, "recursive": false}));
        shop.refusal("INVALID_ARGUMENT", "list_items", json!({"limit": 201}));
        shop.numbered("r120", 121);
        shop.refusal("REVISION_CONFLICT", "list_items", json!({"cursor": cursor}));
    }
}

#[test]
fn outside_changes_are_seen_at_once_also_in_files_that_were_cached() {
    for mut shop in shops() {
        let file = shop.numbered("A/a", 1);
        shop.numbered("B/b", 1);
        // Only a file that has been at rest for a while is taken from the cache.
        std::thread::sleep(std::time::Duration::from_millis(2200));
        let (first, a, b) = (shop.collection_revision(), shop.listed("A"), shop.listed("B"));
        assert_eq!(shop.collection_revision(), first);
        let modified = file.metadata().unwrap().modified().unwrap();
        shop.numbered("A/a", 2);
        // A listing on Windows has no time that a program cannot set back.
        if cfg!(unix) {
            std::fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
        }
        assert_eq!(shop.listed("A/a.x")["seq"], 2);
        assert!(shop.listed("A") != a && shop.listed("B") == b);
        std::fs::remove_file(file).unwrap();
        std::fs::create_dir(shop.root.join("C")).unwrap();
        assert_eq!(shop.order(), "A B B/b.x C");
        let before = shop.collection_revision();
        shop.dev("a");
        assert_ne!(shop.collection_revision(), before);
    }
}

#[test]
fn each_size_limit_names_its_setting() {
    for mut shop in shops() {
        shop.numbered("F/a", 1);
        shop.write("big.x", shop.request_text("big", 1, &"u".repeat(2000)));
        let size: usize = shop.files().values().map(Vec::len).sum();
        for (setting, enough) in [
            ("BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT", 3),
            ("BRUNO_MCP_COLLECTION_SNAPSHOT_LIMIT_BYTES", size),
        ] {
            shop.restart_with(setting, enough.to_string());
            assert_eq!(shop.order(), "F F/a.x big.x");
            shop.restart_with(setting, (enough - 1).to_string());
            assert!(shop.refusal("LIMIT_EXCEEDED", "list_items", json!({})).contains(setting));
        }
        // A change to one file does not depend on the size of the rest.
        let revision = sha256(shop.read("F/a.x"));
        shop.ok(
            "move_request",
            json!({"relativePath": "F/a.x", "expectedRevision": revision, "position": 1}),
        );

        let setting = "BRUNO_MCP_SOURCE_FILE_LIMIT_BYTES";
        shop.restart_with(setting, "1000");
        assert!(shop.listed("big.x")["error"].to_string().contains(setting));
        assert!(shop.listed("F/a.x")["error"].is_null());
        assert!(
            shop.refusal("LIMIT_EXCEEDED", "get_request", json!({"relativePath": "big.x"})).contains(setting)
        );
    }
}

#[test]
fn with_both_markers_a_collection_is_yaml() {
    let mut shop = shops().next().unwrap();
    shop.numbered("old", 1);
    let arguments = shop.on("old.bru", json!({"confirm": true}));
    shop.sandbox.collection("shop", "yml");
    let page = shop.ok("list_items", json!({}));
    assert!(page["total"] == 0 && page["warnings"].to_string().contains("both"), "{page}");
    shop.refusal("MIXED_FORMAT", "delete_request", arguments);
}
