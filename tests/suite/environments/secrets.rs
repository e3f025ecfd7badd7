//! Setting, renaming and deleting secrets, and what no other tool may do to one.

use brukit_tests::{Keyring, sha256};
use serde_json::json;

use super::{Library, VALUE, assert_mentions, with_keychain, without_keychain};

fn whole_life(library: &mut Library, keyring: &Keyring, kind: &str) {
    let dry = json!({"environment": "dev", "name": "deskKey", "value": VALUE, "dryRun": true});
    library.ok("set_secret", dry);
    assert!(keyring.values().is_empty());
    let set = library.set_secret("dev", "deskKey");
    assert_eq!(set["revision"], sha256(library.text("dev")));
    let secret = json!({"name": "deskKey", "secret": true, "enabled": true, "present": true});
    assert!(library.variables("dev").contains(&secret));

    let root = library.root();
    let parts = [kind, root.to_str().unwrap(), "dev", "deskKey"];
    let encoded = parts.map(|part| [&(part.len() as u64).to_be_bytes(), part.as_bytes()].concat()).concat();
    let account = format!("v1:{}", sha256(encoded));
    assert_eq!(keyring.value(&account), VALUE);
    let awkward = " zwölf\r\n'''}\n";
    let again = library.ok("set_secret", json!({"environment": "dev", "name": "deskKey", "value": awkward}));
    assert_eq!((keyring.value(&account).as_str(), &again["diff"]), (awkward, &json!("")));

    library.set_secret("dev", "deskKey");
    library.fails(
        "ALREADY_EXISTS",
        "rename_secret",
        json!({"environment": "dev", "name": "deskKey", "newName": "host"}),
    );
    library.ok("rename_secret", json!({"environment": "dev", "name": "deskKey", "newName": "key"}));
    assert_eq!(library.present("dev", "key"), true);
    assert_eq!((keyring.values(), keyring.value(&account)), (vec![VALUE.to_owned()], String::new()));

    let before = library.text("dev");
    library.fails("CONFIRMATION_REQUIRED", "delete_secret", json!({"environment": "dev", "name": "key"}));
    library.fails(
        "NOT_FOUND",
        "delete_secret",
        json!({"environment": "dev", "name": "host", "confirm": true}),
    );
    library.ok("delete_secret", json!({"environment": "dev", "name": "key", "confirm": true}));
    assert!(keyring.values().is_empty() && !library.text("dev").contains("key"));
    assert_eq!(library.trashed(), [before]);
}

#[test]
fn a_secret_is_set_renamed_and_deleted() {
    with_keychain(|library, keyring| whole_life(library, keyring, "collection"));
}

#[test]
fn so_is_a_global_one() {
    let keyring = Keyring::start();
    let mut library = Library::new("bru", Some(&keyring));
    library.go_global();
    library.ok("create_environment", json!({"name": "dev", "variables": {"host": "x"}}));
    whole_life(&mut library, &keyring, "workspace");
    library.assert_no_trace();
}

#[test]
fn a_disabled_plain_row_of_the_same_name_stays_as_it_is() {
    with_keychain(|library, _| {
        library.write(
            "dev",
            "vars {\n  ~deskKey: placeholder\n  host: x\n}\nvars:secret [\n  deskKey,\n  ~oldKey\n]\n",
            "name: dev\nvariables:\n  - name: deskKey\n    value: placeholder\n    disabled: true\n  - secret: true\n    name: deskKey\n",
        );
        let before = library.text("dev");
        library.set_secret("dev", "deskKey");
        assert_eq!((library.text("dev"), library.present("dev", "deskKey")), (before, json!(true)));
        library.ok("delete_variables", json!({"environment": "dev", "names": ["deskKey"], "confirm": true}));
        assert_eq!(library.present("dev", "deskKey"), true);
        assert!(!library.text("dev").contains("placeholder"));
    });
}

#[test]
fn a_plain_variable_becomes_the_secret_and_its_old_value_shows_nowhere() {
    with_keychain(|library, keyring| {
        for (bru, yml) in [
            (
                "vars {\n  key: OLD\n  host: x\n}\n",
                "variables:\n  - name: key\n    value: OLD\n  - name: host\n    value: x\n",
            ),
            (
                "vars {\n  key: '''\n    a\n    OLD\n  '''\n}\ncolor: red\n",
                "variables:\n  - name: key\n    value: |-\n      a\n      OLD\n",
            ),
            (
                "vars {\r\n  key: OLD\r\n  key: 2-OLD\r\n}",
                "variables: [{name: key, value: \"OLD\"}, {name: key, value: 2-OLD}]",
            ),
            (
                "vars:secret [\n  ~key\n]\nvars {\n  key: OLD\n}\n",
                "variables:\n  - {name: key, secret: true, disabled: true}\n  - name: key\n    value: OLD\n",
            ),
        ] {
            library.write("dev", &bru.replace("OLD", VALUE), &yml.replace("OLD", VALUE));
            for dry_run in [true, false] {
                let arguments =
                    json!({"environment": "dev", "name": "key", "value": "rotated", "dryRun": dry_run});
                assert_mentions(&library.ok("set_secret", arguments)["diff"], "[masked]");
            }
            let rows: Vec<_> =
                library.variables("dev").into_iter().filter(|row| row["name"] == "key").collect();
            assert_eq!(rows, [json!({"name": "key", "enabled": true, "secret": true, "present": true})]);
            assert!(!library.text("dev").contains(VALUE), "{}", library.text("dev"));
        }
        assert_eq!(keyring.values(), ["rotated"]);
    });
}

#[test]
fn copies_of_a_value_near_the_change_stay_out_of_the_diff() {
    with_keychain(|library, _| {
        let bru = format!("vars {{\n  url: http://a.test/?k={VALUE}\n}}\n");
        library.write("dev", &bru, &format!("variables:\n  - name: url\n    value: x # was {VALUE}\n"));
        assert_mentions(&library.set_secret("dev", "key")["diff"], "[masked]");
        // Bruno ignores a value in a secret's row, but whoever typed it there meant it as the secret.
        library.write(
            "dev",
            "",
            &format!("variables:\n  - name: key\n    secret: true\n    value: {VALUE}\n"),
        );
        library.ok("set_variables", json!({"environment": "dev", "variables": {"a": "1"}}));
        library.variables("dev");
        library.write("dev", "", "");
    });
}

#[test]
fn a_refused_call_leaves_the_keychain_as_it_was() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        let set = |name: &str, value| json!({"environment": "dev", "name": name, "value": value});
        let mut stale = set("key", json!("other"));
        stale["expectedRevision"] = sha256("older").into();
        library.fails("REVISION_CONFLICT", "set_secret", stale);
        for value in [json!(""), json!("[masked]"), json!([VALUE])] {
            library.fails("INVALID_ARGUMENT", "set_secret", set("key", value));
        }
        library.fails("INVALID_ARGUMENT", "set_secret", set("a\nb", json!(VALUE)));
        if library.format == "bru" {
            for name in ["a b", "a,b", "a]", "~a"] {
                library.fails("UNREPRESENTABLE_VALUE", "set_secret", set(name, json!(VALUE)));
            }
        }
        assert_eq!(keyring.values(), [VALUE]);
    });
}

#[test]
fn no_other_tool_strands_or_exposes_a_secret() {
    without_keychain(|library| {
        let variables = json!({"host": "x", "key": {"secret": true}});
        let created = library.ok("create_environment", json!({"name": "prod", "variables": variables}));
        assert_mentions(&created["warnings"], "bruno-mcp secret set --collection");
        for (variables, way) in [
            (json!({"key": null}), "delete_secret"),
            (json!([{"name": "host", "value": "x"}]), "delete_secret"),
            (json!({"key": {"name": "other"}}), "rename_secret"),
            (json!({"key": {"secret": false}}), "delete_secret"),
            (json!({"key": VALUE}), "set_secret"),
            (json!({"host": {"secret": true, "value": null}}), "set_secret"),
            (json!({"new": {"secret": true, "value": VALUE}}), "set_secret"),
            (json!([{"name": "key", "secret": true}, {"name": "key", "value": VALUE}]), "set_secret"),
        ] {
            let arguments = json!({"environment": "prod", "patch": {"variables": variables}});
            assert_mentions(library.fails("INVALID_ARGUMENT", "update_environment", arguments), way);
        }
        library.fails(
            "INVALID_ARGUMENT",
            "update_environment",
            json!({"environment": "prod", "patch": {"variables": null}}),
        );
        library.fails(
            "INVALID_ARGUMENT",
            "set_variables",
            json!({"environment": "prod", "variables": {"key": VALUE}}),
        );
        library.fails(
            "INVALID_ARGUMENT",
            "delete_variables",
            json!({"environment": "prod", "names": ["key"], "confirm": true}),
        );
        let row = json!({"name": "key", "secret": true, "value": VALUE});
        library.fails("INVALID_ARGUMENT", "create_environment", json!({"name": "new", "variables": [row]}));

        let as_read = json!({"variables": library.variables("prod")});
        assert_eq!(
            library.ok("update_environment", json!({"environment": "prod", "patch": as_read}))["diff"],
            ""
        );
        let disable = json!({"variables": {"key": {"enabled": false}}});
        library.ok("update_environment", json!({"environment": "prod", "patch": disable}));
        assert_eq!(library.variables("prod")[1]["enabled"], false);
    });
}
