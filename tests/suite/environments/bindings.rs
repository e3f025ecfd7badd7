//! The hosts that a secret is bound to, through every change of the secret.

use brukit_tests::Outcome;
use serde_json::{Value, json};

use super::{Library, VALUE, assert_mentions, with_keychain};

fn hosts(library: &mut Library, environment: &str) -> Value {
    let secret = library.variables(environment).into_iter().find(|row| row["secret"] == true);
    secret.unwrap()["hosts"].take()
}

fn binding(hosts: Value) -> Value {
    json!({"environment": "dev", "name": "key", "value": VALUE, "hosts": hosts})
}

#[test]
fn a_tool_sets_narrows_and_keeps_a_binding_and_only_the_command_widens_or_clears_it() {
    with_keychain(|library, keyring| {
        assert_mentions(
            library.fails("INVALID_ARGUMENT", "set_secret", binding(json!(["http://a.test"]))),
            "http://a.test",
        );
        library.fails("INVALID_ARGUMENT", "set_secret", binding(json!([])));
        assert!(keyring.values().is_empty());

        library.ok("set_secret", binding(json!(["*.A.test", "b.test"])));
        library.ok("set_secret", binding(json!(["x.a.test", "b.test:443"])));
        assert_mentions(library.fails("REFUSED", "set_secret", binding(json!(["b.test"]))), "--host");
        library.set_secret("dev", "key");
        assert_eq!(keyring.values(), [r#"["x.a.test","b.test:443"]"#, VALUE]);

        // What was read can be written back, and changes no binding.
        let mut variables = library.variables("dev");
        variables[1]["hosts"] = json!(["c.test"]);
        library.ok("update_environment", json!({"environment": "dev", "patch": {"variables": variables}}));
        assert_eq!(hosts(library, "dev"), json!(["x.a.test", "b.test:443"]));

        let set = |more: &[&str]| {
            Outcome::with_input(library.shell(&["set", "-e", "dev", "key"]).args(more), VALUE)
        };
        assert_mentions(set(&["--host", "*"]).failure(), "\"*\" is not a host");
        set(&["--host", "c.test", "--host", "d.test,e.test"]).success();
        assert_mentions(set(&[]).success(), "bound to c.test, d.test, e.test");
        assert_eq!(
            Outcome::of(&mut library.shell(&["list"])).success(),
            "dev\tkey\tpresent\tc.test, d.test, e.test\n"
        );
        set(&["--any-host"]).success();
        assert_eq!(keyring.values(), [VALUE]);
    });
}

#[test]
fn a_binding_follows_its_secret_through_every_rename_and_move_and_goes_with_it() {
    with_keychain(|library, keyring| {
        library.ok("set_secret", binding(json!(["a.test"])));
        let assert_bound = |library: &mut Library, environment: &str| {
            assert_eq!(hosts(library, environment), json!(["a.test"]));
            assert_eq!(keyring.values(), [r#"["a.test"]"#, VALUE]);
        };

        library.ok("rename_secret", json!({"environment": "dev", "name": "key", "newName": "second"}));
        assert_bound(library, "dev");
        let revision = library.collection_revision();
        library.ok(
            "rename_variable",
            json!({"name": "second", "newName": "third", "expectedRevision": revision}),
        );
        assert_bound(library, "dev");
        library.ok("move_environment", json!({"environment": "dev", "name": "prod"}));
        assert_bound(library, "prod");
        let (revision, moved) = (library.collection_revision(), library.sandbox.path("moved"));
        library.ok("move_collection", json!({"destinationRoot": moved, "expectedRevision": revision}));
        library.folder = "moved";
        assert_bound(library, "prod");

        std::fs::rename(&moved, library.sandbox.path("by-hand")).unwrap();
        library.folder = "by-hand";
        Outcome::of(library.shell(&["move", "--from"]).arg(moved)).success();
        assert_bound(library, "prod");

        library.ok("delete_secret", json!({"environment": "prod", "name": "third", "confirm": true}));
        assert!(keyring.values().is_empty());
    });
}

#[test]
fn a_worktree_has_the_binding_of_the_value_that_it_reads_and_cannot_shed_it() {
    with_keychain(|library, _| {
        library.ok("set_secret", binding(json!(["a.test"])));
        library.add_worktree();
        library.folder = "linked";
        assert_eq!(hosts(library, "dev"), json!(["a.test"]));
        library.fails("REFUSED", "set_secret", binding(json!(["b.test"])));
        library.ok("rename_secret", json!({"environment": "dev", "name": "key", "newName": "own"}));
        assert_eq!(hosts(library, "dev"), json!(["a.test"]));
    });
}
