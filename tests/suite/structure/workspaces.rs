use brukit_tests::{FORMATS, Sandbox, Server, sha256};
use serde_json::json;

use super::{column, default_workspace, desktop, stale, workspace};
use crate::fixture::shops;

#[test]
fn the_default_workspace_is_the_one_that_desktop_would_pick() {
    let sandbox = Sandbox::new();
    let (mut server, desktop) = (sandbox.bruno(), desktop(&sandbox));
    let mut listed = |member| column(&server.ok("list_workspaces", json!({})), member);
    assert_eq!(listed("status"), ["missing"]);
    default_workspace(&sandbox, &[]);
    assert_eq!(listed("name"), ["Mine"]);
    for number in [2, 11, 12] {
        workspace(
            &sandbox,
            &desktop.join(format!("default-workspace-{number}")),
            &format!("No {number}"),
            &[],
        );
    }
    sandbox.write(desktop.join("default-workspace-12/workspace.yml"), "info:\n  name: no type\n");
    assert_eq!(listed("name"), ["No 11"]);

    let [chosen, team, gone] = ["chosen", "team", "gone"].map(|name| sandbox.home().join(name));
    workspace(&sandbox, &chosen, "Chosen", &[]);
    workspace(&sandbox, &team, "Team", &[]);
    let others = [&gone, &desktop.join("default-workspace-12"), &team, &chosen];
    let preferences = json!({"preferences": {"general": {"defaultWorkspacePath": chosen}}, "workspaces": {"lastOpenedWorkspaces": others}});
    sandbox.write(desktop.join("preferences.json"), preferences.to_string());
    assert_eq!(listed("name"), ["Chosen", "-", "-", "Team"]);
    assert_eq!(listed("status"), ["ok", "missing", "invalid", "ok"]);
    sandbox.write(desktop.join("preferences.json"), "{");
    assert_eq!(listed("name"), ["No 11"]);
}

#[cfg(target_os = "linux")]
#[test]
fn desktops_folder_follows_xdg_config_home() {
    let sandbox = Sandbox::new();
    default_workspace(&sandbox, &[]);
    workspace(&sandbox, &sandbox.home().join("xdg/bruno/default-workspace"), "Moved", &[]);
    let mut command = sandbox.bruno_command();
    let names = |command: &mut _| column(&Server::start(command).ok("list_workspaces", json!({})), "name");
    assert_eq!(names(command.env_remove("BRUNO_MCP_DESKTOP_DIR")), ["Mine"]);
    assert_eq!(names(command.env("XDG_CONFIG_HOME", sandbox.home().join("xdg"))), ["Moved"]);
}

#[test]
fn each_registration_has_a_status_and_hides_no_other() {
    for mut shop in shops() {
        let sandbox = &shop.sandbox;
        let broken = sandbox.collection("broken", shop.format);
        sandbox
            .write(broken.join(if shop.format == "bru" { "bruno.json" } else { "opencollection.yml" }), "{");
        let outside = sandbox.write(sandbox.top().join("outside/bruno.json"), r#"{"name": "Private"}"#);
        sandbox.write("plain/readme", "");
        let (gone, plain) = (sandbox.path("gone"), sandbox.path("plain"));
        let file = default_workspace(
            sandbox,
            &[&gone, &broken, &plain, outside.parent().unwrap(), &shop.root, &shop.root],
        );
        let remote = "  - name: Far\n    path: collections/far\n    remote: https://git.example.test/far.git\n\nspecs:";
        sandbox.write(&file, sandbox.read(&file).replace("\nspecs:", remote));

        let page = shop.server.ok("list_collections", json!({}))["collections"].take();
        assert_eq!(
            column(&page, "status"),
            ["missing", "invalid", "invalid", "not_allowed", "ok", "not_cloned"]
        );
        assert!(!page.to_string().contains("Private"));
        assert_eq!(
            page["items"][4],
            json!({"workspacePath": file, "workspaceName": "Mine", "name": "shop", "path": shop.root,
                "status": "ok", "format": shop.format, "registered": true})
        );
        assert_eq!(
            shop.server.ok("list_workspaces", json!({}))["items"],
            json!([{"path": file, "name": "Mine", "revision": sha256(sandbox.read(&file)), "status": "ok", "collectionCount": 6}])
        );
    }
}

#[test]
fn discovery_adds_what_lies_under_the_roots_and_pages_notice_a_registration() {
    for mut shop in shops() {
        for path in ["repo/api", "repo/.bruno", "repo/node_modules/p", ".Trash-1000/files/old"] {
            shop.sandbox.collection(path, shop.format);
        }
        default_workspace(&shop.sandbox, &[&shop.root]);
        let all = shop.server.ok("list_collections", json!({"discover": true}));
        assert_eq!(column(&all["collections"], "name"), ["shop", ".bruno", "api"]);
        assert_eq!(
            (&all["collections"]["items"][2]["registered"], &all["warnings"]),
            (&json!(false), &json!([]))
        );

        let first =
            shop.server.ok("list_collections", json!({"discover": true, "limit": 2}))["collections"].take();
        let next = json!({"discover": true, "cursor": first["nextCursor"]});
        let second = shop.server.ok("list_collections", next.clone())["collections"].take();
        assert_eq!(
            (column(&second, "name"), &second["snapshotToken"]),
            (vec!["api".into()], &first["snapshotToken"])
        );
        default_workspace(&shop.sandbox, &[]);
        shop.server.fails("REVISION_CONFLICT", "list_collections", next);

        shop.sandbox.collection(&format!("{}deep", "d/".repeat(12)), shop.format);
        let cut = shop.server.ok("list_collections", json!({"discover": true}));
        assert!(cut["warnings"].to_string().contains("may be missing"), "{cut}");
    }
}

#[test]
fn registering_and_unregistering_restores_the_bytes() {
    for (mut shop, line_end) in shops().zip(["\r\n", "\n"]) {
        let file = workspace(&shop.sandbox, &shop.sandbox.path("team"), "Team", &["first".as_ref()]);
        let before = shop.sandbox.read(&file).replace('\n', line_end);
        shop.sandbox.write(&file, &before);
        shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", &file);
        shop.refusal("REVISION_CONFLICT", "register_collection", json!({"expectedRevision": stale()}));
        shop.refusal("NOT_FOUND", "unregister_collection", json!({"expectedRevision": sha256(&before)}));
        let unknown = workspace(&shop.sandbox, &shop.sandbox.path("unknown"), "Team", &[]);
        shop.refusal(
            "PATH_NOT_ALLOWED",
            "register_collection",
            json!({"workspacePath": unknown, "expectedRevision": stale()}),
        );

        let added = shop.ok("register_collection", json!({"expectedRevision": sha256(&before)}));
        let entry = "\"first\"\n  - name: \"shop\"\n    path: \"../shop\"".replace('\n', line_end);
        assert_eq!(shop.sandbox.read(&file), before.replace("\"first\"", &entry));
        let again = shop
            .ok("register_collection", json!({"expectedRevision": added["revision"], "workspacePath": file}));
        assert_eq!((&again["diff"], &again["revision"]), (&json!(""), &added["revision"]));
        shop.ok("unregister_collection", json!({"expectedRevision": added["revision"]}));
        assert_eq!((shop.sandbox.read(&file), shop.order()), (before, String::new()));
    }
}

#[test]
fn the_entry_of_a_vanished_collection_can_be_removed_wherever_it_was() {
    let sandbox = Sandbox::new();
    let gone = sandbox.top().join("outside").join("gone");
    let (mut server, file) = (sandbox.bruno(), default_workspace(&sandbox, &[&gone]));
    server.ok(
        "unregister_collection",
        json!({"collectionRoot": gone, "expectedRevision": sha256(sandbox.read(file))}),
    );
    let listed = server.ok("list_workspaces", json!({}));
    assert_eq!(
        (&listed["items"][0]["status"], &listed["items"][0]["collectionCount"]),
        (&json!("ok"), &json!(0))
    );
}

#[test]
fn default_roots_are_the_parents_of_collections_and_no_call_widens_them() {
    for format in FORMATS {
        let sandbox = Sandbox::new();
        let [parent, shop, sibling, other] = ["apis", "apis/shop", "apis/sibling", "elsewhere/other"]
            .map(|path| sandbox.collection(path, format));
        let start = || Server::start(&mut sandbox.command("bruno-mcp"));
        let error = start().fails("PATH_NOT_ALLOWED", "list_items", json!({"collectionRoot": shop}));
        assert!(error["hint"].as_str().unwrap().contains("BRUNO_MCP_ALLOWED_ROOTS"));

        let file = default_workspace(&sandbox, &[&shop, &sandbox.path("gone")]);
        let mut server = start();
        let on = |root| json!({"collectionRoot": root, "expectedRevision": sha256(sandbox.read(&file))});
        server.ok("register_collection", on(&sibling));
        server.fails("PATH_NOT_ALLOWED", "register_collection", on(&parent));
        server.fails("PATH_NOT_ALLOWED", "register_collection", on(&other));
        server.fails(
            "PATH_NOT_ALLOWED",
            "create_collection",
            json!({"root": parent, "name": "a", "register": true}),
        );
        assert_eq!(start().ok("list_collections", json!({}))["allowedRoots"], json!([parent]));

        default_workspace(&sandbox, &[&shop, &other]);
        server.fails("PATH_NOT_ALLOWED", "list_items", json!({"collectionRoot": other}));
        start().ok("list_items", json!({"collectionRoot": other}));
    }
}
