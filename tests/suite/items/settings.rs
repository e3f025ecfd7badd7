//! The settings of folders and collections.

use brukit_tests::{Server, tree};
use serde_json::{Value, json};

use super::{text, warns};
use crate::fixture::{Fixture, shops};

#[test]
fn a_folder_is_created_patched_and_read() {
    for mut shop in shops() {
        let folder = json!({"request": {"headers": {"X-Area": "north"}}, "docs": "Old words."});
        let created = shop.ok("create_folder", json!({"name": "In/out", "folder": folder}));
        assert_eq!(created["relativePath"], "In-out");
        shop.fails("ALREADY_EXISTS", "create_folder", json!({"name": "IN-OUT"}));

        // A new request changes the folder's revision and leaves that of its settings.
        shop.ok("create_request", json!({"parentPath": "In-out", "name": "A", "item": {}}));
        let mut update = json!({
            "relativePath": "In-out", "expectedRevision": created["revision"], "patch": {"name": "Traffic"},
            "replaceText": [{"field": "docs", "old": "Old", "new": "New"}],
        });
        shop.fails("REVISION_CONFLICT", "update_folder", update.clone());
        update["expectedRevision"] = created["settingsRevision"].clone();
        let updated = shop.ok("update_folder", update.clone());
        shop.fails("REVISION_CONFLICT", "update_folder", update);

        let read = shop.ok("get_folder", json!({"relativePath": "In-out"}));
        let request = json!({"headers": [{"name": "X-Area", "value": "north", "enabled": true}], "auth": {"mode": "inherit"}});
        assert_eq!(
            read["folder"],
            json!({"meta": {"name": "Traffic", "seq": 1}, "request": request, "docs": "New words."})
        );
        assert_eq!(
            [&read["revision"], &read["settingsRevision"]],
            [&updated["revision"], &updated["settingsRevision"]]
        );
        shop.ok("create_folder", json!({"name": "Copy", "folder": read["folder"]}));
        assert_eq!(shop.ok("get_folder", json!({"relativePath": "Copy"}))["folder"]["meta"]["name"], "Copy");
    }
}

#[test]
fn a_settings_file_appears_only_when_it_has_something_to_say() {
    for mut shop in shops() {
        std::fs::create_dir(shop.root.join("Bare")).unwrap();
        let before = tree(&shop.root);
        shop.patch_settings("Bare", json!({"name": "Bare", "request": {"headers": []}})).unwrap();
        shop.patch_settings(".", json!({"name": "shop", "request": {"headers": []}})).unwrap();
        assert!(tree(&shop.root) == before);
        shop.patch_settings("Bare", json!({"docs": "Now it has."})).unwrap();
        let reading = shop.bruno_reads("folder", &[shop.read(&shop.file("Bare/folder"))], json!({}));
        assert_eq!(
            reading[0]["model"],
            json!({"meta": {"name": "Bare"}, "request": {"auth": {"mode": "inherit"}}, "docs": "Now it has."})
        );
        shop.fails("INVALID_ARGUMENT", "get_folder", json!({"relativePath": "."}));
    }
}

#[test]
fn a_collection_is_patched_and_counted() {
    for mut shop in shops() {
        shop.ok("create_request", json!({"parentPath": "F", "name": "A", "item": {}}));
        let config =
            json!({"ignore": ["tmp"], "collectionVersion": "2.0", "presets": {"requestUrl": "{{host}}"}});
        let patch = json!({"name": "Shop: new", "config": config, "request": {"vars": {"req": {"host": "h"}}}, "docs": "# Shop"});
        let updated = shop.patch_settings(".", patch).unwrap();
        let read = shop.ok("get_collection", json!({}));
        assert_eq!([&read["name"], &read["format"], &read["docs"]], ["Shop: new", shop.format, "# Shop"]);
        assert_eq!([&read["requestCount"], &read["folderCount"], &read["environmentCount"]], [1, 1, 0]);
        assert_eq!(
            [&read["revision"], &read["settingsRevision"]],
            [&updated["revision"], &updated["settingsRevision"]]
        );
        assert_eq!(read["config"][shop.pick("collectionVersion", "version")], "2.0");
        assert_eq!(
            [&read["config"]["ignore"], &read["config"]["presets"]],
            [&config["ignore"], &config["presets"]]
        );
        assert_eq!(read["request"]["vars"]["req"][0]["value"], "h");

        let same = json!({"config": read["config"], "request": read["request"], "docs": read["docs"]});
        assert_eq!(shop.patch_settings(".", same).unwrap()["diff"], "");
        for patch in [
            json!({"name": null}),
            json!({"config": null}),
            json!({"name": "n".repeat(257)}),
            json!({"config": {"type": "x"}}),
        ] {
            assert_eq!(shop.patch_settings(".", patch).unwrap_err()["code"], "INVALID_ARGUMENT");
        }
    }
}

#[test]
fn passphrases_and_proxy_passwords_never_show() {
    for mut shop in shops() {
        let proxy = json!({"inherit": false, "config": {"hostname": "proxy.test", "port": 8080, "auth": {"username": "u", "password": "HIDDEN one"}}});
        let certificate =
            json!({"certFilePath": "a.pem", "keyFilePath": "a.key", "passphrase": "HIDDEN\nHIDDEN two"});
        let certificates =
            |change: Value| json!({"config": {"clientCertificates": {"certs": {"shop.test": change}}}});
        let mut replies = Vec::new();
        let neighbour = json!({"config": {"proxy": {"config": {"auth": {"username": "v"}}}}});
        for patch in [
            json!({"config": {"proxy": proxy}}),
            certificates(certificate),
            neighbour,
            certificates(json!({"keyFilePath": "b.key"})),
        ] {
            replies.push(shop.patch_settings(".", patch).unwrap());
            assert!(text(&replies.last().unwrap()["diff"]).contains("[masked]"), "{replies:?}");
        }
        let marker = shop.pick("bruno.json", "opencollection.yml");
        assert_eq!(shop.read(marker).matches("HIDDEN").count(), 3);
        replies.push(shop.patch_settings(".", certificates(json!({"passphrase": "HIDDEN three"}))).unwrap());
        assert!(warns(replies.last().unwrap(), "the diff does not show"));

        let read = shop.ok("get_collection", json!({}));
        assert_eq!(read["config"]["proxy"]["config"]["auth"]["password"], "[masked]");
        let sent_back = json!({"expectedRevision": read["revision"], "patch": {"config": read["config"]}});
        replies.push(shop.fails("INVALID_ARGUMENT", "update_collection", sent_back));
        let guess = json!([{"field": "config.proxy.config.auth.password", "old": " one", "new": "x"}]);
        replies.push(shop.fails(
            "NOT_FOUND",
            "update_collection",
            json!({"expectedRevision": read["revision"], "replaceText": guess}),
        ));
        replies.extend([read, shop.ok("get_collection", json!({"field": "config"}))]);
        shop.write(marker, shop.read(marker).replace("HIDDEN one", "HIDDEN\": \"one"));
        replies.push(shop.fails("PARSE_ERROR", "get_collection", json!({})));
        replies.push(shop.ok("undo_change", json!({"dryRun": true})));
        let audit = shop.sandbox.read(shop.sandbox.state().join("bruno-audit.jsonl"));
        let everything = format!("{replies:?}{audit}");
        assert!(!everything.contains("HIDDEN"), "{everything}");
    }
}

#[test]
fn bruno_json_keeps_its_style_and_what_we_do_not_know() {
    let mut shop = Fixture::new("bru");
    let proxy = r#"{"enabled": "global", "hostname": "old.test", "auth": {"enabled": false}}"#;
    let original = format!(
        "{{\r\n\t\"version\": \"1\",\r\n\t\"name\": \"shop\",\r\n\t\"size\": 1.50,\r\n\t\"ignore\": [],\r\n\t\"proxy\": {proxy}\r\n}}"
    );
    shop.write("bruno.json", &original);
    shop.patch_settings(".", json!({"name": "Other"})).unwrap();
    assert_eq!(shop.read("bruno.json"), original.replace("shop", "Other"));

    shop.patch_settings(".", json!({"config": {"proxy": {"config": {"port": 81}}}})).unwrap();
    let modern =
        json!({"inherit": true, "config": {"hostname": "old.test", "auth": {"disabled": true}, "port": 81}});
    assert_eq!(shop.ok("get_collection", json!({}))["config"]["proxy"], modern);
}

#[test]
fn a_new_name_reaches_the_workspace_or_nothing_changes() {
    for mut shop in shops() {
        let listing = "opencollection: 1.0.0\ninfo:\n  name: \"Team\"\n  type: workspace\n\ncollections:\n  # ours\n  \
                       - name: \"Label\"\n    path: \"../shop\"\n  - name: \"Label\"\n    path: \"../other\"\n";
        let workspace = shop.sandbox.write("team/workspace.yml", listing);
        shop.server =
            Server::start(shop.sandbox.bruno_command().env("BRUNO_MCP_WORKSPACE_PATHS", &workspace));
        shop.patch_settings(".", json!({"docs": "No new name."})).unwrap();
        assert_eq!(shop.sandbox.read(&workspace), listing);

        let reply = shop.patch_settings(".", json!({"name": "Till \"2\""})).unwrap();
        assert_eq!(shop.sandbox.read(&workspace), listing.replacen("Label", "Till \\\"2\\\"", 1));
        assert!(reply["changed"].to_string().contains("workspace.yml"), "{reply}");

        let mut permissions = std::fs::metadata(&workspace).unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&workspace, permissions).unwrap();
        let revision = &reply["settingsRevision"];
        shop.fails(
            "PERMISSION_DENIED",
            "update_collection",
            json!({"expectedRevision": revision, "patch": {"name": "Third"}}),
        );
    }
}
