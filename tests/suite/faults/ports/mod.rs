//! Every mutation of several steps, with each of its port operations failed in turn.

mod bench;
mod injection;
mod sweep;

use std::collections::BTreeSet;

use brukit_core::bruno::Bruno;
use brukit_core::bruno::import::ImportRequests;
use brukit_core::bruto::{self, Bruto};
use brukit_core::ports::storage::Limit;
use brukit_core::{Call, Result};
use brukit_tests::FORMATS;
use serde_json::{Value, json};

use self::bench::{Action, Bench, action, call};
use self::injection::{Failing, Faulty, Keychain};
use self::sweep::sweep;
use super::{BOARD, NOTE, project};

#[test]
fn create_collection() {
    sweep(|Bench { shop, .. }| {
        let root = shop.sandbox.path("more/new");
        action(
            Bruno::create_collection,
            json!({"root": root, "name": "New", "format": shop.format, "register": true}),
        )
    });
}

#[test]
fn create_collection_in_an_empty_folder() {
    sweep(|Bench { shop, subject, .. }| {
        *subject = shop.sandbox.path("empty");
        std::fs::create_dir(&subject).unwrap();
        action(Bruno::create_collection, json!({"root": subject, "name": "New", "format": shop.format}))
    });
}

#[test]
fn update_collection() {
    let patch = json!({"patch": {"name": "Store", "docs": "Read me."}});
    sweep(|bench| action(Bruno::update_collection, bench.in_whole(patch.clone())));
}

#[test]
fn move_collection() {
    sweep(|bench| {
        let destination = bench.shop.sandbox.path("more/store");
        action(Bruno::move_collection, bench.in_whole(json!({"destinationRoot": destination})))
    });
}

#[test]
fn delete_collection() {
    sweep(|bench| action(Bruno::delete_collection, bench.in_whole(json!({"confirm": true}))));
}

#[test]
fn create_folder() {
    sweep(|bench| action(Bruno::create_folder, bench.shop.with(json!({"name": "Returns"}))));
}

#[test]
fn move_folder() {
    let way = json!({"destinationParentPath": "archive", "name": "Old orders"});
    sweep(|bench| action(Bruno::move_folder, bench.in_orders(way.clone())));
}

#[test]
fn delete_folder() {
    sweep(|bench| action(Bruno::delete_folder, bench.in_orders(json!({"confirm": true}))));
}

#[test]
fn create_request() {
    let request =
        json!({"parentPath": "x/y", "name": "d", "item": {"request": {"method": "GET", "url": "/d"}}});
    sweep(|bench| action(Bruno::create_request, bench.shop.with(request.clone())));
}

#[test]
fn move_request() {
    let way = json!({"destinationParentPath": ".", "name": "first", "position": 1});
    sweep(|bench| action(Bruno::move_request, bench.shop.changing("orders/c.x", way.clone())));
}

#[test]
fn move_environment() {
    sweep(|bench| action(Bruno::move_environment, bench.in_dev(json!({"name": "local"}))));
}

#[test]
fn move_environment_to_the_other_format() {
    sweep(|bench| {
        let other =
            bench.shop.sandbox.collection("other", if bench.shop.format == "bru" { "yml" } else { "bru" });
        action(Bruno::move_environment, bench.in_dev(json!({"destinationCollectionRoot": other})))
    });
}

#[test]
fn delete_environment() {
    sweep(|bench| action(Bruno::delete_environment, bench.in_dev(json!({"confirm": true}))));
}

#[test]
fn delete_variables() {
    sweep(|bench| action(Bruno::delete_variables, bench.in_dev(json!({"names": ["host"], "confirm": true}))));
}

#[test]
fn set_secret() {
    sweep(|bench| action(Bruno::set_secret, bench.in_dev(json!({"name": "host", "value": "hidden"}))));
}

#[test]
fn rename_secret() {
    sweep(|bench| action(Bruno::rename_secret, bench.in_dev(json!({"name": "token", "newName": "key"}))));
}

#[test]
fn delete_secret() {
    sweep(|bench| action(Bruno::delete_secret, bench.in_dev(json!({"name": "token", "confirm": true}))));
}

#[test]
fn rename_variable() {
    sweep(|bench| {
        bench.shop.write("b.x", bench.shop.request_text("b", 2, "{{host}}/{{token}}"));
        action(Bruno::rename_variable, bench.in_whole(json!({"name": "token", "newName": "key"})))
    });
}

/// It swaps two names, so the names on the disk cannot tell whether it has begun or ended.
#[test]
fn apply_changes() {
    sweep(|Bench { shop, .. }| {
        let rename = |path: &str, was: &str, name: &str| {
            let arguments = json!({"relativePath": shop.named(path), "expectedRevision": shop.revision(was), "name": name});
            json!({"tool": "move_request", "arguments": arguments})
        };
        let changes = json!([
            rename("a.x", "a.x", "spare"),
            rename("b.x", "b.x", "a"),
            rename("spare.x", "a.x", "b"),
            {"tool": "create_folder", "arguments": {"name": "Returns"}},
        ]);
        action(
            |bruno, call, input| bruno.apply_changes(call, input, &|_, _| Ok(())),
            shop.with(json!({"changes": changes})),
        )
    });
}

#[test]
fn edit_requests() {
    let replace = json!({"replace": {"old": "/items", "new": "/things"}});
    sweep(|bench| action(Bruno::edit_requests, bench.in_whole(replace.clone())));
}

#[test]
fn copy_item() {
    let way = json!({"relativePaths": ["orders", "a"], "destinationParentPath": "archive"});
    sweep(|bench| action(Bruno::copy_item, bench.shop.with(way.clone())));
}

#[test]
fn copy_item_with_secrets() {
    let way = json!({"environment": "dev", "withSecrets": true});
    sweep(|bench| action(Bruno::copy_item, bench.shop.with(way.clone())));
}

/// It restores a folder, moves a secret and a request back, and removes a folder.
#[test]
fn undo_change() {
    sweep(|bench| {
        let changes = [
            action(Bruno::delete_folder, bench.in_orders(json!({"confirm": true}))),
            action(Bruno::rename_secret, bench.in_dev(json!({"name": "token", "newName": "key"}))),
            action(Bruno::move_request, bench.shop.changing("a.x", json!({"destinationParentPath": "new"}))),
        ];
        let ids = changes.map(|change| bench.ok(&change)["changeId"].take());
        std::fs::remove_dir_all(bench.shop.sandbox.trash()).unwrap();
        action(Bruno::undo_change, bench.shop.with(json!({"changeIds": ids, "confirm": true})))
    });
}

#[test]
fn import_requests() {
    let curl =
        "curl https://shop.example.test/a -H 'Authorization: Bearer abc'\ncurl https://shop.example.test/b";
    sweep(|bench| action(import, bench.shop.with(json!({"parentPath": "imported", "curl": curl}))));
}

fn import(bruno: &Bruno, call: &Call, input: ImportRequests) -> Result<Value> {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(bruno.import_requests(call, input))
}

#[test]
fn import_requests_with_secrets() {
    let values = json!([{"key": "a", "value": "hidden", "type": "secret"}, {"key": "b", "value": "1"}]);
    sweep(|bench| {
        let path =
            bench.shop.sandbox.write("prod.json", json!({"name": "prod", "values": values}).to_string());
        action(import, bench.shop.with(json!({ "path": path })))
    });
}

fn conversion(bench: &mut Bench) -> Action {
    let format = bench.shop.pick("yml", "bru");
    action(Bruno::convert_collection, bench.in_whole(json!({"format": format, "confirm": true})))
}

#[test]
fn convert_collection() {
    sweep(conversion);
}

/// Bruno itself knows no journal. So before any recovery, the format that it would take has all its files.
#[test]
fn a_stopped_conversion_or_undo_leaves_one_whole_collection_for_bruno() {
    for format in FORMATS {
        let mut bench = Bench::new(format);
        let (convert, old) = (conversion(&mut bench), bench.world());
        let id = bench.ok(&convert)["changeId"].take();
        std::fs::remove_dir_all(bench.shop.sandbox.trash()).unwrap();
        let new = bench.world();
        let undo = action(Bruno::undo_change, bench.shop.with(json!({"changeIds": [id], "confirm": true})));
        let (bru, yml) = if format == "bru" { (&old, &new) } else { (&new, &old) };
        for (start, change) in [(&old, &convert), (&new, &undo)] {
            let mut seen = BTreeSet::new();
            for stop in 0.. {
                bench.reset(start);
                let ports = bench.ports(Failing::FromChange(stop));
                drop(bench.run(&ports, change));
                let now = bench.world().disk.files;
                let is_yaml = now.contains_key("shop/opencollection.yml");
                let whole = &if is_yaml { yml } else { bru }.disk.files;
                assert!(
                    whole.iter().all(|(path, bytes)| now.get(path) == Some(bytes)),
                    "{format} {stop}: {:?}",
                    now.keys()
                );
                if ports.first_failure().is_none() {
                    break;
                }
                seen.insert(is_yaml);
            }
            assert_eq!(seen.len(), 2);
        }
    }
}

#[test]
fn a_stopped_conversion_is_completed_if_a_new_file_was_edited_since() {
    for format in FORMATS {
        let mut bench = Bench::new(format);
        let (convert, old) = (conversion(&mut bench), bench.world());
        let (root, edited) = (bench.shop.root.clone(), bench.shop.pick("a.yml", "a.bru"));
        let has_switched = (0..100).any(|stop| {
            bench.reset(&old);
            drop(bench.run(&bench.ports(Failing::FromChange(stop)), &convert));
            root.join("opencollection.yml").exists() == (format == "bru")
        });
        assert!(has_switched && bench.shop.has_journals());
        bench.shop.write(edited, bench.shop.read(edited).replace("/items", "/edited"));

        let listing = bench.ok(&action(Bruno::list_items, bench.shop.with(json!({}))));

        assert!(listing.to_string().contains("/edited") && listing["total"] == 4, "{listing}");
        let now = bench.world();
        assert!(now.disk.files.keys().all(|path| !path.starts_with("shop/") || !path.ends_with(format)));
        assert!(now.trash.contains(&old.disk.files[&format!("shop/a.{format}")]));
    }
}

#[test]
fn a_write_that_waited_behind_a_conversion_is_refused() {
    let mut bench = Bench::new("bru");
    let create = action(Bruno::create_folder, bench.shop.with(json!({"name": "Late"})));
    let (ports, marker) = (bench.ports(Failing::Nothing), bench.shop.root.join("opencollection.yml"));
    *ports.intruder.lock().unwrap() = Some(Box::new(move |operation| {
        if operation.starts_with("lock") {
            std::fs::write(&marker, "opencollection: 1.0.0\n").unwrap();
        }
    }));
    assert_eq!(bench.run(&ports, &create).unwrap_err().code(), brukit_core::Code::RevisionConflict);
    assert!(!bench.shop.root.join("Late").exists());
}

#[test]
fn a_save_by_the_app_in_the_middle_of_a_change_of_several_files_is_kept() {
    for format in FORMATS {
        let mut bench = Bench::new(format);
        let shop = &bench.shop;
        let way = json!({"destinationParentPath": ".", "position": 1});
        let reorder = action(Bruno::move_request, shop.changing("orders/c.x", way));
        let (file, saved) = (shop.root.join(shop.named("a.x")), shop.request_text("a", 1, "/saved"));
        let expected = shop.request_text("a", 2, "/saved");
        let ports = bench.ports(Failing::Nothing);
        let mut save = Some((file.clone(), saved));
        *ports.intruder.lock().unwrap() = Some(Box::new(move |operation| {
            if let Some((file, saved)) = save.take_if(|_| operation.starts_with("replace")) {
                std::fs::write(file, saved).unwrap();
            }
        }));

        bench.run(&ports, &reorder).unwrap();

        assert_eq!(bench.shop.sandbox.read(file), expected);
    }
}

#[test]
fn a_half_made_collection_is_undone_before_anything_is_written_into_it() {
    let mut bench = Bench::new("yml");
    let root = bench.shop.sandbox.path("more/new");
    let create = action(Bruno::create_collection, json!({"root": root, "name": "New", "register": true}));
    let old = bench.world();
    let is_half_made = (0..30).any(|change| {
        bench.reset(&old);
        bench.run(&bench.ports(Failing::FromChange(change)), &create).is_err()
            && root.join("opencollection.yml").exists()
    });
    assert!(is_half_made);

    let fill = action(Bruno::create_folder, json!({"collectionRoot": root, "name": "Orders"}));
    let error = bench.run(&bench.ports(Failing::Nothing), &fill).unwrap_err();

    assert_eq!(error.code(), brukit_core::Code::NotFound);
    bench.shop.disk().matches(&old.disk).unwrap();
}

#[test]
fn answer_note() {
    let sandbox = project();
    let old = sandbox.read(BOARD);
    let settings = bruto::Settings {
        project: None,
        working_folder: sandbox.path("."),
        worktree_board: false,
        agent: None,
        board_limit: Limit::NONE,
        state_folder: sandbox.state(),
    };
    for failing in [Failing::Only, Failing::FromChange] {
        for index in 0.. {
            sandbox.write(BOARD, &old);
            let ports = Faulty::new(failing(index), sandbox.trash(), Keychain::new());
            let input = serde_json::from_value(json!({"id": NOTE, "response": "Done."})).unwrap();
            let outcome = Bruto::new(ports.ports(), settings.clone()).answer_note(&call(), input);
            let (board, failed) = (sandbox.read(BOARD), ports.first_failure());
            match &outcome {
                Ok(_) => assert!(board.contains("Done."), "{failed:?}"),
                Err(error) => assert!(board == old && !error.hint().is_empty(), "{failed:?}"),
            }
            let Some(failed) = failed else { break };
            let said = outcome.unwrap_or_else(|error| error.message().to_owned());
            assert!(!failed.is_change || said.contains(&failed.failure.unwrap()), "{said}");
        }
    }
    assert!(!brukit_tests::tree(&sandbox.path(".")).keys().any(|path| super::is_leftover(path)));
}
