//! The tools that need no keychain, which here have none.

use brukit_tests::{sha256, tree};
use serde_json::json;

use super::{Library, VALUE, assert_mentions, without_keychain};

fn whole_life(library: &mut Library) {
    let variables = json!({"host": "http://a.test", "page": 2, "off": {"value": "x", "enabled": false}});
    let created = library.ok("create_environment", json!({"name": "prod eu", "variables": variables}));
    assert_eq!(created["revision"], sha256(library.text("prod eu")));
    assert_eq!(created["relativePath"], format!("environments/prod eu.{}", library.format));

    let patch = json!({"color": "#336699", "variables": {"off": {"enabled": true}, "page": null}});
    let arguments =
        json!({"environment": "prod eu", "expectedRevision": created["revision"], "patch": patch});
    let updated = library.ok("update_environment", arguments);
    let rows = json!([{"name": "host", "value": "http://b.test"}, {"name": "new", "value": ""}]);
    let arguments =
        json!({"environment": "prod eu", "expectedRevision": updated["revision"], "variables": rows});
    let set = library.ok("set_variables", arguments);
    assert_mentions(&set["diff"], "http://b.test");

    let read = library.ok("get_environment", json!({"environment": "prod eu"}));
    assert_eq!((&read["revision"], &read["color"]), (&set["revision"], &json!("#336699")));
    let row = |name, value| json!({"name": name, "value": value, "enabled": true, "secret": false});
    assert_eq!(read["variables"], json!([row("host", "http://b.test"), row("off", "x"), row("new", "")]));

    let before = library.text("prod eu");
    library
        .ok("delete_variables", json!({"environment": "prod eu", "names": ["off", "new"], "confirm": true}));
    assert_eq!(library.variables("prod eu"), [row("host", "http://b.test")]);
    assert_eq!(library.trashed(), [before]);

    library.ok("move_environment", json!({"environment": "prod eu", "name": "live"}));
    let last = library.text("live");
    library.ok("delete_environment", json!({"environment": "live", "confirm": true}));
    assert!(library.trashed().contains(&last));
    library.fails("NOT_FOUND", "get_environment", json!({"environment": "live"}));
}

#[test]
fn an_environment_is_created_changed_moved_and_deleted() {
    without_keychain(whole_life);
}

#[test]
fn so_is_a_global_one() {
    let mut library = Library::new("bru", None);
    library.go_global();
    whole_life(&mut library);
    assert_eq!(library.ok("list_environments", json!({}))["total"], 0);
    library.fails(
        "INVALID_ARGUMENT",
        "list_environments",
        json!({"collectionRoot": library.sandbox.path("library")}),
    );
    let arguments = json!({"relativePath": ".", "expectedRevision": sha256(""), "variables": {"a": "1"}});
    library.fails("INVALID_ARGUMENT", "set_variables", arguments);
    library.folder = "library";
    library.fails("PATH_NOT_ALLOWED", "list_environments", json!({}));
}

#[test]
fn a_listing_is_paged_and_shows_broken_files_without_their_text() {
    without_keychain(|library| {
        library.write(
            "Broken",
            &format!("vars {{\n}}\n{VALUE}\n"),
            &format!("variables: [\n  a: \"{VALUE}\n"),
        );
        library.write(
            "keys",
            "vars:secret [\n  a,\n  ~b\n]\n",
            "variables:\n  - {name: a, secret: true}\n  - {name: b, secret: true}\n",
        );
        let first = library.ok("list_environments", json!({"limit": 2}));
        assert_eq!(
            (&first["total"], &first["items"][0]["error"]["code"]),
            (&json!(3), &json!("PARSE_ERROR"))
        );
        assert_eq!(first["items"][1]["revision"], sha256(library.text("dev")));
        assert_eq!(first["items"][1]["variableCount"], 1);
        assert_eq!(first["collectionRevision"].as_str().unwrap().len(), 64);
        let next = json!({"cursor": first["nextCursor"]});
        assert_eq!(library.ok("list_environments", next.clone())["items"][0]["secretCount"], 2);

        library.fails("PARSE_ERROR", "get_environment", json!({"environment": "Broken"}));
        library.fails(
            "PARSE_ERROR",
            "set_variables",
            json!({"environment": "Broken", "variables": {"a": "1"}}),
        );
        library.ok("move_environment", json!({"environment": "Broken", "name": "old"}));
        library.ok("delete_environment", json!({"environment": "old", "confirm": true}));
        library.fails("REVISION_CONFLICT", "list_environments", next);
    });
}

#[test]
fn every_change_checks_the_revision_and_can_be_a_dry_run() {
    without_keychain(|library| {
        let before = tree(&library.root());
        for (tool, mut arguments) in [
            ("update_environment", json!({"patch": {"color": "red"}})),
            ("set_variables", json!({"variables": {"a": "1"}})),
            ("delete_variables", json!({"names": ["host"], "confirm": true})),
            ("move_environment", json!({"name": "other"})),
            ("delete_environment", json!({"confirm": true})),
        ] {
            arguments["environment"] = "dev".into();
            let mut dry = arguments.clone();
            dry["dryRun"] = true.into();
            let reply = library.ok(tool, dry);
            assert_eq!(reply["revision"], sha256(library.text("dev")), "{tool}");
            assert_ne!(reply["diff"], "", "{tool}");
            if arguments["confirm"] == true {
                let mut unconfirmed = arguments.clone();
                unconfirmed["confirm"] = false.into();
                library.fails("CONFIRMATION_REQUIRED", tool, unconfirmed);
            }
            arguments["expectedRevision"] = sha256("older").into();
            library.fails("REVISION_CONFLICT", tool, arguments);
        }
        library.ok("create_environment", json!({"name": "new", "dryRun": true}));
        assert_eq!(tree(&library.root()), before);
        assert!(library.trashed().is_empty());
    });
}

#[test]
fn names_are_portable_and_lead_nowhere_else() {
    without_keychain(|library| {
        let created = library.ok("create_environment", json!({"name": "../eu: west"}));
        assert_eq!(created["name"], "..-eu- west");
        assert!(library.variables("..-eu- west").is_empty());
        library.fails("ALREADY_EXISTS", "create_environment", json!({"name": "DEV"}));
        library.fails("INVALID_ARGUMENT", "create_environment", json!({"name": "two\nlines"}));
        for name in ["../../dev", "/etc/passwd"] {
            library.fails("PATH_NOT_ALLOWED", "get_environment", json!({"environment": name}));
        }
        assert_mentions(library.fails("NOT_FOUND", "get_environment", json!({"environment": "Dev"})), "dev");
        assert_eq!(library.variables(&format!("environments/dev.{}", library.format)).len(), 1);
        library.sandbox.write(format!("library/environments/other.{}", library.pick("yml", "bru")), "");
        library.fails("MIXED_FORMAT", "get_environment", json!({"environment": "other"}));
    });
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_roots_is_not_followed() {
    without_keychain(|library| {
        let outside = library.sandbox.write("../outside", library.text("dev"));
        std::os::unix::fs::symlink(&outside, library.sandbox.path(library.file("linked"))).unwrap();
        library.fails("PATH_NOT_ALLOWED", "get_environment", json!({"environment": "linked"}));
        library.fails(
            "PATH_NOT_ALLOWED",
            "set_variables",
            json!({"environment": "linked", "variables": {"a": "1"}}),
        );
        let arguments = json!({"environment": "dev", "destinationCollectionRoot": library.sandbox.top()});
        library.fails("PATH_NOT_ALLOWED", "move_environment", arguments);
    });
}

#[test]
fn mistakes_with_variables_are_named() {
    without_keychain(|library| {
        for (variables, cause) in [
            (json!({"host": null}), "delete_variables"),
            (json!({}), "empty"),
            (json!([{"value": "x"}]), "no name"),
            (json!([{"name": "a"}, {"name": "a"}]), "twice"),
            (json!({"a": {"valeu": "x"}}), "value"),
        ] {
            let arguments = json!({"environment": "dev", "variables": variables});
            assert_mentions(library.fails("INVALID_ARGUMENT", "set_variables", arguments), cause);
        }
        let arguments = json!({"environment": "dev", "names": ["host", "hots"], "confirm": true});
        assert_mentions(library.fails("NOT_FOUND", "delete_variables", arguments), "nearest");
        let arguments = json!({"environment": "dev", "patch": {"name": "prod"}});
        assert_mentions(
            library.fails("INVALID_ARGUMENT", "update_environment", arguments),
            "move_environment",
        );
    });
}

#[test]
fn inherited_variables_are_shown_and_references_follow_a_rename() {
    without_keychain(|library| {
        let preset = json!({"config": {"presets": {"defaultEnvironment": "dev"}}});
        let revision = library.ok("list_environments", json!({}))["collectionRevision"].take();
        library.ok("update_collection", json!({"expectedRevision": revision, "patch": preset}));
        library.ok("create_environment", json!({"name": "child", "variables": {"own": "1"}}));
        library.ok("update_environment", json!({"environment": "child", "patch": {"extends": "dev"}}));
        let moved = library.ok("move_environment", json!({"environment": "dev", "name": "base"}));
        assert_eq!(moved["changed"].as_array().unwrap().len(), 2, "{moved}");
        let child = library.ok("get_environment", json!({"environment": "child"}));
        let host = json!({"name": "host", "value": "http://library.test", "secret": false, "from": "base"});
        assert_eq!(child["inherited"], json!([host]));
        let looped =
            library.ok("update_environment", json!({"environment": "base", "patch": {"extends": "child"}}));
        assert_mentions(&looped["warnings"], "loop");
        let deleted = library.ok("delete_environment", json!({"environment": "base", "confirm": true}));
        assert_mentions(&deleted["warnings"], "still extends");
        assert_mentions(&deleted["warnings"], "default environment");
    });
}

#[test]
fn a_long_value_is_cut_and_can_be_read_whole() {
    without_keychain(|library| {
        let long = "0123456789".repeat(7_000);
        library.ok("set_variables", json!({"environment": "dev", "variables": {"long": long}}));
        let variables = library.variables("dev");
        assert!(json!(variables).to_string().len() < 10_000);
        library.fails(
            "INVALID_ARGUMENT",
            "set_variables",
            json!({"environment": "dev", "variables": variables}),
        );
        let (mut whole, mut offset) = (String::new(), json!(0));
        while !offset.is_null() {
            let arguments = json!({"environment": "dev", "field": "variables[1].value", "offset": offset});
            let mut page = library.ok("get_environment", arguments);
            whole += page["text"].as_str().unwrap();
            offset = page["nextOffset"].take();
        }
        assert!(whole == long);
    });
}
