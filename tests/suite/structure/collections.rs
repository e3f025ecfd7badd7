use brukit_tests::{FORMATS, Sandbox, tree};
use serde_json::json;

use super::{column, default_workspace, registered, stale, workspace};
use crate::fixture::shops;

#[test]
fn a_new_collection_has_what_desktop_gives_it() {
    for (format, marker) in FORMATS.into_iter().zip(["bruno.json", "opencollection.yml"]) {
        let sandbox = Sandbox::new();
        let (mut server, root) = (sandbox.bruno(), sandbox.path("apis/v1/shop"));
        let file = default_workspace(&sandbox, &[]);
        let (before, name) = (sandbox.read(&file), r#"Fixture: "A" \ #1"#);
        let mut arguments =
            json!({"root": root, "name": name, "format": format, "register": true, "dryRun": true});
        server.ok("create_collection", arguments.clone());
        assert!(!sandbox.path("apis").exists() && sandbox.read(&file) == before);

        arguments["dryRun"] = false.into();
        let made = server.ok("create_collection", arguments.clone());
        assert_eq!(tree(&root).into_keys().collect::<Vec<_>>(), [".gitignore", marker]);
        assert_eq!(made["root"], json!(root));
        assert_eq!(
            made["revision"],
            server.ok("list_items", json!({"collectionRoot": root}))["collectionRevision"]
        );
        let entry = format!("collections:\n  - name: {}\n    path: {}\n", json!(name), registered(&root));
        assert_eq!(sandbox.read(&file), before.replace("collections:\n", &entry));
        assert_eq!(column(&server.ok("list_collections", json!({}))["collections"], "name"), [name]);
        server.fails("ALREADY_EXISTS", "create_collection", arguments);
    }
}

#[test]
fn without_desktop_a_collection_is_made_unregistered_unless_a_workspace_is_configured() {
    for mut shop in shops() {
        let (root, other) = (shop.sandbox.path("new"), shop.sandbox.path("other"));
        let mut arguments = json!({"root": root, "name": "New", "format": shop.format, "register": true});
        let reply = shop.server.ok("create_collection", arguments.clone());
        assert!(reply["warnings"].to_string().contains("not registered"), "{reply}");
        assert_eq!(shop.server.ok("get_collection", json!({"collectionRoot": root}))["name"], "New");

        shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", shop.sandbox.path("gone/workspace.yml"));
        arguments["root"] = json!(other);
        shop.server.fails("NOT_FOUND", "create_collection", arguments);
        assert!(!other.exists());
    }
}

#[test]
fn a_collection_is_not_made_in_a_bad_place_or_half() {
    for mut shop in shops() {
        let before = shop.files();
        for (code, root, name) in [
            ("ALREADY_EXISTS", "SHOP", "a"),
            ("INVALID_ARGUMENT", "shop/inner", "a"),
            ("INVALID_ARGUMENT", "what?/new", "a"),
            ("RESERVED_NAME", "node_modules/new", "a"),
            ("INVALID_ARGUMENT", "new", "a\nb"),
            ("INVALID_ARGUMENT", "new", &"n".repeat(257)),
        ] {
            let arguments = json!({"root": shop.sandbox.path(root), "name": name, "format": shop.format});
            shop.server.fails(code, "create_collection", arguments);
        }
        shop.sandbox.write(default_workspace(&shop.sandbox, &[]), "info: [");
        let mut arguments = json!({"root": shop.sandbox.path("new"), "name": "a", "register": true});
        shop.server.fails("PARSE_ERROR", "create_collection", arguments.clone());
        assert!(shop.files() == before && !shop.sandbox.path("new").exists());

        shop.sandbox.write("new/.git/HEAD", "");
        arguments["register"] = false.into();
        shop.server.ok("create_collection", arguments);
        assert!(shop.sandbox.path("new/opencollection.yml").is_file());
    }
}

#[test]
fn registrations_follow_a_move_in_every_workspace() {
    for mut shop in shops() {
        shop.numbered("F/a", 1);
        let near = workspace(&shop.sandbox, &shop.sandbox.path("team"), "Team", &["..\\shop".as_ref()]);
        let far = default_workspace(&shop.sandbox, &[&shop.root, &shop.sandbox.path("shopping")]);
        shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", std::env::join_paths([&near, &far]).unwrap());
        let (files, revision) = (tree(&shop.root), shop.collection_revision());
        for place in ["old/shop", "old/Fixture"] {
            let (before, to) = (shop.sandbox.read(&far), shop.sandbox.path(place));
            for dry_run in [true, false] {
                let done = shop.ok(
                    "move_collection",
                    json!({"destinationRoot": to, "expectedRevision": revision, "dryRun": dry_run}),
                );
                assert_eq!((&done["root"], &done["revision"]), (&json!(to), &revision));
                assert_eq!(shop.sandbox.read(&far) == before, dry_run);
            }
            assert_eq!(shop.sandbox.read(&far), before.replace(&registered(&shop.root), &registered(&to)));
            assert!(shop.sandbox.read(&near).contains(&format!("\"Label\"\n    path: \"../{place}\"\n")));
            assert_eq!(tree(&to), files);
            shop.root = to;
        }
        assert!(!shop.sandbox.path("shop").exists());
    }
}

#[test]
fn after_a_kill_during_a_move_the_workspace_points_to_where_the_collection_is() {
    for mut shop in shops() {
        shop.numbered("a", 1);
        let file = default_workspace(&shop.sandbox, &[&shop.root]);
        let (revision, started) = (shop.collection_revision(), std::time::Instant::now());
        let to = shop.sandbox.path("first");
        shop.ok("move_collection", json!({"destinationRoot": to, "expectedRevision": revision}));
        let whole_move = started.elapsed();
        shop.root = to;
        for step in 0..16 {
            let to = shop.sandbox.path(format!("place {step}"));
            let arguments = shop.with(json!({"destinationRoot": to, "expectedRevision": revision}));
            shop.server.begin("move_collection", arguments);
            std::thread::sleep(whole_move * step / 14);
            shop.server.kill();
            shop.server = shop.sandbox.bruno();
            if !shop.server.call("list_items", json!({"collectionRoot": to})).is_error {
                shop.root = to;
            }
            assert_eq!(shop.collection_revision(), revision);
            assert!(shop.sandbox.read(&file).contains(&registered(&shop.root)), "step {step}");
        }
    }
}

#[test]
fn a_refused_move_leaves_the_workspace_alone() {
    for mut shop in shops() {
        let file = workspace(&shop.sandbox, &shop.sandbox.path("team"), "Team", &[&shop.root]);
        shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", file);
        shop.sandbox.collection("other", shop.format);
        let revision = shop.collection_revision();
        for (code, place) in [
            ("ALREADY_EXISTS", "other"),
            ("ALREADY_EXISTS", "OTHER"),
            ("INVALID_ARGUMENT", "other/shop"),
            ("INVALID_ARGUMENT", "shop/inner"),
            ("INVALID_ARGUMENT", "shop"),
        ] {
            shop.refusal(
                code,
                "move_collection",
                json!({"destinationRoot": shop.sandbox.path(place), "expectedRevision": revision}),
            );
        }
        let mut arguments = json!({"destinationRoot": shop.sandbox.path("new"), "expectedRevision": stale()});
        shop.refusal("REVISION_CONFLICT", "move_collection", arguments.clone());
        let inside = workspace(&shop.sandbox, &shop.root.join("team"), "Team", &[]);
        shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", inside);
        arguments["expectedRevision"] = shop.collection_revision();
        shop.refusal("REFUSED", "move_collection", arguments);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_to_another_filesystem_is_refused_and_undone() {
    use std::os::unix::fs::MetadataExt;
    for mut shop in shops() {
        let elsewhere = tempfile::Builder::new().prefix("brukit-test-").tempdir_in("/dev/shm").unwrap();
        let devices = [elsewhere.path(), &shop.root].map(|path| path.metadata().unwrap().dev());
        assert_ne!(devices[0], devices[1], "this test needs a temporary folder that is not on /dev/shm");
        let file = default_workspace(&shop.sandbox, &[&shop.root]);
        shop.restart_with(
            "BRUNO_MCP_ALLOWED_ROOTS",
            std::env::join_paths([&shop.sandbox.path("."), elsewhere.path()]).unwrap(),
        );
        let (before, revision) = (shop.sandbox.read(&file), shop.collection_revision());
        let arguments =
            json!({"destinationRoot": elsewhere.path().join("apis/shop"), "expectedRevision": revision});
        shop.refusal("CROSS_DEVICE_MOVE_UNSUPPORTED", "move_collection", arguments);
        assert_eq!(
            (shop.sandbox.read(&file), std::fs::read_dir(elsewhere.path()).unwrap().count()),
            (before, 0)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn secrets_follow_a_move_and_go_with_a_delete() {
    let keyring = brukit_tests::Keyring::start();
    for mut shop in shops() {
        shop.dev("a");
        let (to, revision) = (shop.sandbox.path("archive"), shop.collection_revision());
        let arguments = json!({"destinationRoot": to, "expectedRevision": revision});
        shop.refusal("SECRET_STORE_UNAVAILABLE", "move_collection", arguments.clone());

        shop.restart_with(keyring.variable().0, keyring.variable().1);
        let file = brukit_tests::sha256(shop.read("environments/dev.x"));
        shop.ok(
            "set_secret",
            json!({"environment": "dev", "expectedRevision": file, "name": "token", "value": "s3cret-value"}),
        );
        assert!(shop.ok("move_collection", arguments)["warnings"].to_string().contains("Desktop"));
        shop.root = to;
        assert_eq!(
            shop.ok("get_environment", json!({"environment": "dev"}))["variables"][1]["present"],
            true
        );
        assert_eq!(keyring.values(), ["s3cret-value"]);
        shop.ok("delete_collection", json!({"expectedRevision": revision, "confirm": true}));
        assert!(keyring.values().is_empty());
    }
}
