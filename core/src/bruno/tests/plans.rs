//! A plan carries a whole job: files, moves, the trash and secrets, all of them or none.

use std::sync::atomic::Ordering;

use serde_json::json;

use super::world::{ROOT, World};
use crate::bruno::Bruno;
use crate::bruno::store::Editor;
use crate::ports::secrets::Secret;
use crate::sync::lock;
use crate::{Code, RelPath, Result};

fn path(text: &str) -> RelPath {
    RelPath::parse(text).unwrap()
}

fn set_secret(editor: &mut Editor<'_>, name: &str, value: &str) {
    editor.set_secret(editor.collection.secret("dev", name), Secret::new(value.into()), None);
}

/// Four requests, and the secrets `kept`, `moved` and `deleted`.
fn shop() -> World {
    let world = World::new();
    for file in ["a.bru", "b.bru", "orders/c.bru", "old/d.bru"] {
        world.request(file, "");
    }
    let secrets = world.commit(|editor| {
        for name in ["kept", "moved", "deleted"] {
            set_secret(editor, name, name);
        }
        Ok(())
    });
    assert_eq!(secrets.unwrap().secrets, 3);
    world
}

fn whole_job(editor: &mut Editor<'_>) -> Result<()> {
    for gone in ["a.bru", "orders/c.bru", "old"] {
        editor.trash(&path(gone));
    }
    editor.bring(&editor.collection.at(path("b.bru")), &path("orders/b.bru"))?;
    editor.put(&path("a.bru"), "meta {\n  name: New\n}\n")?;
    let collection = editor.collection.clone();
    set_secret(editor, "kept", "changed");
    set_secret(editor, "new", "new");
    editor.move_secret(collection.secret("dev", "moved"), collection.secret("prod", "moved"));
    editor.delete_secret(collection.secret("dev", "deleted"));
    Ok(())
}

#[test]
fn a_commit_records_all_that_changed_and_makes_one_move_to_the_trash() {
    let world = shop();
    let changed = world.commit(whole_job).unwrap();

    let named = |at: &crate::Location| at.below(&changed.root).unwrap().to_string();
    assert_eq!(Vec::from_iter(changed.trashed.iter().map(named)), ["a.bru", "orders/c.bru", "old"]);
    assert_eq!(
        Vec::from_iter(changed.moved.iter().map(|(from, to)| [named(from), named(to)])),
        [["b.bru", "orders/b.bru"]]
    );
    assert_eq!(Vec::from_iter(changed.files.iter().map(|(at, _)| named(at))), ["a.bru", "orders/b.bru"]);
    assert_eq!(world.keychain.values(), ["changed", "moved", "new"]);
    let left: Vec<_> =
        world.files().into_keys().map(|at| at.strip_prefix(ROOT).unwrap().display().to_string()).collect();
    assert_eq!(left, ["", "a.bru", "bruno.json", "orders", "orders/b.bru"]);

    let trash = lock(&world.storage.trash);
    let [entry] = &trash[..] else { panic!("{} moves to the trash", trash.len()) };
    let folder = entry.keys().next().unwrap();
    for file in ["a.bru", "orders/c.bru", "old/d.bru"] {
        assert!(entry[&folder.join(file)].is_some(), "{file}");
    }
}

#[test]
fn whichever_step_fails_the_files_and_the_secrets_stay_as_they_were() {
    for failing in 0.. {
        let world = shop();
        let before = world.files();
        let mut step = 0;
        world.storage.fail_when(move |method, _| {
            step += usize::from(method != "scan");
            method != "scan" && step == failing + 1
        });
        if let Ok(changed) = world.commit(whole_job) {
            // A failure while the change is recorded costs only its undo.
            if changed.change_id.is_none() {
                assert!(changed.vital_warnings.iter().any(|warning| warning.contains("was not recorded")));
                continue;
            }
            assert!(failing > 10, "only {failing} steps were tried");
            return;
        }
        assert!(world.files() == before && lock(&world.storage.trash).is_empty(), "step {failing}");
        assert_eq!(world.keychain.values(), ["deleted", "kept", "moved"], "step {failing}");
    }
}

#[test]
fn a_keychain_that_fails_half_way_gets_its_old_values_back() {
    for refused in ["changed", "new"] {
        let world = shop();
        let before = world.files();
        *lock(&world.keychain.refused) = Some(refused);
        assert_eq!(world.commit(whole_job).err().unwrap().code(), Code::SecretStoreUnavailable);
        assert_eq!(world.keychain.values(), ["deleted", "kept", "moved"]);
        assert!(world.files() == before);
    }
}

#[test]
fn a_cancelled_call_changes_nothing() {
    let world = shop();
    let before = world.files();
    world.outside.is_cancelled.store(true, Ordering::Relaxed);
    assert_eq!(world.commit(whole_job).err().unwrap().code(), Code::Cancelled);
    assert!(world.files() == before && world.keychain.values() == ["deleted", "kept", "moved"]);
}

#[test]
fn a_rollback_that_cannot_succeed_blocks_no_read_and_names_a_way_out() {
    let world = shop();
    world.save("environments/dev.bru", "vars {\n  a: 1\n}\n");
    let before = world.files();
    // The trash fails, and so does putting one of the files back.
    world.storage.fail_when(|method, at| method == "trash" || method == "rename" && at.ends_with("shop/old"));
    assert!(world.commit(whole_job).is_err());

    for read in [
        world.tool(Bruno::list_items, json!({})),
        world.tool(Bruno::search_requests, json!({"method": "GET"})),
        world.tool(Bruno::list_environments, json!({})),
        world.tool(Bruno::get_environment, json!({"environment": "dev"})),
    ] {
        let reply = read.unwrap();
        assert!(reply["warnings"].to_string().contains("/state/journals/v1-"), "{reply}");
    }
    let refusal = world.tool(Bruno::create_folder, json!({"name": "x"})).unwrap_err();
    assert!(refusal.hint().contains("/state/journals/v1-"), "{refusal}");

    world.storage.fail_when(|_, _| false);
    assert_eq!(world.tool(Bruno::list_items, json!({})).unwrap()["warnings"], json!(null));
    assert!(world.files() == before);
}
