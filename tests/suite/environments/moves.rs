//! Secrets follow their environment and their collection.

use brukit_tests::sha256;
use serde_json::json;

use super::{Library, VALUE, assert_mentions, with_keychain};

fn collection_revision(library: &mut Library) -> serde_json::Value {
    library.ok("list_environments", json!({}))["collectionRevision"].take()
}

#[test]
fn a_secret_follows_every_move_and_goes_with_a_delete() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "deskKey");
        let arguments = json!({"destinationRoot": library.sandbox.path("archive"), "expectedRevision": collection_revision(library)});
        library.ok("move_collection", arguments);
        library.folder = "archive";
        assert_eq!(library.present("dev", "deskKey"), true);

        let renamed = library.ok("move_environment", json!({"environment": "dev", "name": "Dev"}));
        assert_mentions(&renamed["warnings"], "Bruno Desktop");
        assert_eq!(renamed["revision"], sha256(library.text("Dev")));
        assert!(library.text("Dev").starts_with(library.pick("vars {", "name: Dev\n")));
        assert_eq!(library.present("Dev", "deskKey"), true);

        // First to a collection of the same format, then to one of the other.
        for (folder, format) in [("same", library.format), ("other", library.pick("yml", "bru"))] {
            let (old_file, variables) = (library.file("Dev"), library.variables("Dev"));
            let destination = library.sandbox.collection(folder, format);
            let moved = library.ok(
                "move_environment",
                json!({"environment": "Dev", "destinationCollectionRoot": destination}),
            );
            (library.folder, library.format) = (folder, format);
            assert_eq!(moved["revision"], sha256(library.text("Dev")));
            assert_eq!(library.variables("Dev"), variables);
            assert!(!library.sandbox.path(old_file).exists());
            assert_eq!(keyring.values(), [VALUE]);
        }
        library.ok("delete_environment", json!({"environment": "Dev", "confirm": true}));
        assert!(keyring.values().is_empty());
    });
}

#[test]
fn a_global_environment_moves_into_a_collection() {
    with_keychain(|library, keyring| {
        let (format, root) = (library.format, library.root());
        library.go_global();
        library.ok("create_environment", json!({"name": "shared"}));
        library.set_secret("shared", "key");
        library.ok("move_environment", json!({"environment": "shared", "destinationCollectionRoot": root}));
        (library.folder, library.argument, library.format) = ("library", "collectionRoot", format);
        assert_eq!((library.present("shared", "key"), keyring.values().len()), (json!(true), 1));
    });
}

#[test]
fn a_move_onto_another_environment_leaves_both_values() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        library.ok("create_environment", json!({"name": "prod"}));
        library.ok("set_secret", json!({"environment": "prod", "name": "key", "value": "of-prod"}));
        library.fails("ALREADY_EXISTS", "move_environment", json!({"environment": "dev", "name": "prod"}));
        library.ok("move_environment", json!({"environment": "dev", "name": "test", "dryRun": true}));
        library.ok("move_environment", json!({"environment": "dev", "name": "dev"}));
        assert_eq!(keyring.values(), [VALUE, "of-prod"]);
    });
}

#[test]
fn a_move_to_the_other_format_names_what_it_loses() {
    let mut shop = crate::fixture::Fixture::new("bru");
    shop.write("environments/dev.bru", "vars {\n  @audited\n  host: a\n}\n");
    let other = shop.sandbox.collection("other", "yml");
    let revision = shop.revision("environments/dev.bru");
    let arguments =
        json!({"environment": "dev", "destinationCollectionRoot": other, "expectedRevision": revision});
    assert_mentions(&shop.ok("move_environment", arguments)["warnings"], "lacks the annotation @audited");
}

#[test]
fn a_failure_after_the_copy_loses_nothing_and_leaves_no_copy() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        // A file where the trash's folder should be makes the last step of each change fail.
        library.sandbox.write("../home/.local/share/Trash", "");
        let destination = library.sandbox.collection("other", library.pick("yml", "bru"));
        for (tool, mut arguments) in [
            ("move_environment", json!({"destinationCollectionRoot": destination})),
            ("delete_environment", json!({"confirm": true})),
            ("delete_secret", json!({"name": "key", "confirm": true})),
        ] {
            arguments["environment"] = "dev".into();
            library.fails("TRASH_UNAVAILABLE", tool, arguments);
            assert_eq!((library.present("dev", "key"), keyring.values().len()), (json!(true), 1), "{tool}");
        }
    });
}

#[test]
fn the_secrets_of_a_file_that_does_not_parse_follow_it_too() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        let whole = library.text("dev");
        library.sandbox.write(library.file("dev"), format!("<<<<<<< HEAD\n{whole}=======\n"));
        library.ok("move_environment", json!({"environment": "dev", "name": "test"}));
        library.sandbox.write(library.file("test"), whole);
        assert_eq!((library.present("test", "key"), keyring.values().len()), (json!(true), 1));

        let arguments = json!({"expectedRevision": collection_revision(library), "confirm": true});
        library.ok("delete_collection", arguments);
        assert!(keyring.values().is_empty());
    });
}

#[test]
fn a_linked_worktree_reads_the_main_value_and_changes_only_its_own() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        library.add_worktree();
        library.sandbox.git(".", &["clone", "-q", "library", "clone"]);
        library.folder = "clone";
        assert_eq!(library.present("dev", "key"), false);

        library.folder = "linked";
        assert_eq!(library.present("dev", "key"), true);
        library.ok("rename_secret", json!({"environment": "dev", "name": "key", "newName": "own"}));
        assert_eq!(keyring.values(), [VALUE, VALUE]);
        library.ok("set_secret", json!({"environment": "dev", "name": "key", "value": "of-worktree"}));
        assert_eq!(keyring.values(), [VALUE, VALUE, "of-worktree"]);
        library.ok("delete_environment", json!({"environment": "dev", "confirm": true}));
        library.folder = "library";
        assert_eq!((library.present("dev", "key"), keyring.values()), (json!(true), vec![VALUE.to_owned()]));
    });
}
