//! Random sequences of changes, undone newest first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use brukit_tests::{Keyring, Tree, tree};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, get, rows};

const SEEDS: u64 = 12;
const CALLS: usize = 30;

/// Every file and every folder.
type Disk = (Tree, BTreeSet<PathBuf>);

fn disk(shop: &Fixture) -> Disk {
    fn folders(top: &Path) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(top).unwrap().map(|entry| entry.unwrap().path());
        entries
            .filter(|path| path.is_dir())
            .flat_map(|path| folders(&path).into_iter().chain([path]))
            .collect()
    }
    (shop.files(), folders(&shop.sandbox.path(".")).into_iter().collect())
}

/// A collection with files as people save them, beside one of each format.
fn start(format: &'static str, keyring: &Keyring) -> Fixture {
    let shop = Fixture::build("shop", format, |_, command| {
        command.envs([keyring.variable()]);
    });
    for format in brukit_tests::FORMATS {
        shop.sandbox.collection(format, format);
    }
    shop.folder("A", &Content { seq: Some(1), ..Content::default() });
    shop.write("A/a.x", shop.request_text("a", 1, "{{host}}/v1/a").replace('\n', "\r\n"));
    shop.write("A/B/b.x", shop.request_text("b", 1, "{{host}}/v1/b").trim_end());
    shop.request(
        "c",
        &Content { auth: Some(("bearer", rows(&[("token", "typed-in-token")]))), ..get("/v1/c") },
    );
    shop.write("A/data.bin", b"\xff\0\n\xfe");
    shop.environment("dev", None, &rows(&[("host", "h"), ("page", "1")]), &["token"]);
    shop.environment("test", Some("dev"), &rows(&[("page", "2")]), &[]);
    shop
}

/// A call that fits the collection as it is now. Some are refused, as for a name that is taken.
fn random_call(shop: &mut Fixture, random: &mut Rng) -> (&'static str, Value) {
    let items = shop.ok("list_items", json!({"limit": 200}));
    let environments = shop.ok("list_environments", json!({}))["items"].take();
    let mut one_of = |list: &Value, is_folder: bool| {
        let fitting = list.as_array().unwrap().iter().filter(|item| (item["type"] == "folder") == is_folder);
        random.choice(fitting.cloned().collect::<Vec<_>>()).unwrap_or_default()
    };
    let [request, folder, parent] = [false, true, true].map(|is_folder| one_of(&items["items"], is_folder));
    let environment = one_of(&environments, false);
    let name = random.choice(["a", "b", "A", "B", "n", "é m"]).unwrap();
    let parent = random.choice([json!("."), json!("N/M"), parent["relativePath"].clone()]).unwrap();
    let elsewhere = shop.sandbox.path(random.choice(brukit_tests::FORMATS).unwrap());
    let (whole, number) = (&items["collectionRevision"], random.u8(..).to_string());
    let on = |item: &Value, mut arguments: Value| {
        match item.get("relativePath").filter(|path| !path.to_string().contains("environments/")) {
            Some(path) => arguments["relativePath"] = path.clone(),
            None => arguments["environment"] = item["name"].clone(),
        }
        arguments["expectedRevision"] = item["revision"].clone();
        arguments
    };
    let header = json!({"request": {"headers": {name.replace(['é', ' '], "x"): number}}});
    let new_request =
        json!({"parentPath": parent, "name": name, "item": {"request": {"url": "{{host}}/v1/new"}}});
    let calls = [
        ("create_request", new_request.clone()),
        ("create_folder", json!({"parentPath": parent, "name": name})),
        ("create_environment", json!({"name": name, "variables": {"host": number}})),
        ("update_request", on(&request, json!({"patch": header}))),
        ("update_folder", on(&folder, json!({"patch": header}))),
        ("update_collection", json!({"patch": header, "expectedRevision": whole})),
        ("move_request", on(&request, json!({"destinationParentPath": parent, "position": 1}))),
        ("move_request", on(&request, json!({"name": name}))),
        ("move_request", on(&request, json!({"destinationCollectionRoot": elsewhere}))),
        ("move_folder", on(&folder, json!({"destinationParentPath": parent, "name": name}))),
        ("move_environment", on(&environment, json!({"name": name}))),
        ("move_environment", on(&environment, json!({"destinationCollectionRoot": elsewhere}))),
        ("delete_request", on(&request, json!({"confirm": true}))),
        ("delete_folder", on(&folder, json!({"confirm": true}))),
        ("delete_environment", on(&environment, json!({"confirm": true}))),
        ("set_variables", on(&environment, json!({"variables": {"page": number}}))),
        ("delete_variables", on(&environment, json!({"names": ["page"], "confirm": true}))),
        ("rename_variable", json!({"name": "host", "newName": name, "expectedRevision": whole})),
        ("edit_requests", json!({"replace": {"old": "/v1", "new": "/v1/x"}, "expectedRevision": whole})),
        ("copy_item", json!({"relativePath": folder["relativePath"], "destinationParentPath": parent})),
        (
            "copy_item",
            json!({"relativePath": request["relativePath"], "destinationCollectionRoot": elsewhere}),
        ),
        ("copy_item", json!({"environment": environment["name"]})),
        (
            "import_requests",
            json!({"parentPath": parent, "curl": "curl http://shop.test/a\ncurl http://shop.test/b"}),
        ),
        (
            "apply_changes",
            json!({"changes": [
                {"tool": "create_request", "arguments": new_request},
                {"tool": "create_folder", "arguments": {"name": "Box"}},
                {"tool": "move_request", "arguments": on(&request, json!({"destinationParentPath": "Box"}))},
                {"tool": "move_folder", "arguments": {"relativePath": "Box", "name": format!("Box {number}")}},
            ]}),
        ),
        ("undo_change", json!({"confirm": true})),
    ];
    random.choice(calls).unwrap()
}

#[test]
fn any_sequence_of_changes_is_undone_to_the_byte() {
    let (keyring, mut tools, mut conflicts) = (Keyring::start(), BTreeSet::new(), 0);
    for (format, seed) in
        brukit_tests::FORMATS.into_iter().flat_map(|format| (0..SEEDS).map(move |seed| (format, seed)))
    {
        let (mut shop, mut random) = (start(format, &keyring), Rng::with_seed(seed));
        // Each change, with the disk before it.
        let mut history: Vec<(Value, Disk)> = Vec::new();
        let mut now = disk(&shop);
        for _ in 0..CALLS {
            let (tool, mut arguments) = random_call(&mut shop, &mut random);
            if tool == "undo_change" {
                arguments["changeId"] = history.last().map_or(Value::Null, |(id, _)| id.clone());
            }
            let (reply, after) = (shop.attempt(tool, arguments).unwrap_or_default(), disk(&shop));
            let before = std::mem::replace(&mut now, after);
            assert_eq!(reply["changeId"].is_string(), before != now, "{format} {seed}: {tool} said {reply}");
            if before != now {
                tools.insert(tool);
                history.push((reply["changeId"].clone(), before));
            }
        }

        shop.server = brukit_tests::Server::start(shop.sandbox.bruno_command().envs([keyring.variable()]));
        while !history.is_empty() {
            let undone = history.split_off(history.len().saturating_sub(random.usize(1..=5)));
            let ids: Vec<&Value> = undone.iter().map(|(id, _)| id).collect();
            let arguments = json!({"changeIds": ids, "confirm": true});

            // Somebody edits a file that these changes left otherwise than they found it.
            let (files, earlier) = (shop.files(), &undone[0].1.0);
            let left = files
                .iter()
                .filter(|(path, bytes)| earlier.get(*path) != Some(bytes) && !path.ends_with(".bin"));
            if let Some((path, bytes)) = random.choice(left.collect::<Vec<_>>()) {
                shop.sandbox.write(path, [bytes.as_slice(), b"\n"].concat());
                shop.fails("REVISION_CONFLICT", "undo_change", arguments.clone());
                shop.sandbox.write(path, bytes);
                conflicts += 1;
            }

            shop.attempt("undo_change", arguments).unwrap_or_else(|error| panic!("{format} {seed}: {error}"));
            let (files, folders) = disk(&shop);
            assert_eq!(folders, undone[0].1.1, "{format} {seed}");
            assert!(files == undone[0].1.0, "{format} {seed}: {:?}", tree(&shop.root).keys());
        }
    }
    assert!(tools.len() == 20 && conflicts > 50, "{conflicts} conflicts, {tools:?}");
}
