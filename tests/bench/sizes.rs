//! Every tool on an input, and on ten times that input, along each of the sizes that the tool has.

use std::collections::BTreeSet;

use brukit_tests::{Api, FORMATS, Keyring, Response, Sandbox};
use serde_json::{Value, json};

use crate::fixtures;
use crate::measure::Target::Within;
use crate::measure::{median, row, time};
use crate::scene::{
    BOARD, Scene, add_body, add_collections, add_description, add_findings, add_requests, add_rows,
    add_variables, item,
};

/// One call. What it does before it returns the arguments is not timed.
type Call = (&'static str, fn(&mut Scene) -> Value);

/// One way in which an input can be large.
struct Size {
    name: &'static str,
    /// The smaller of the two counts.
    count: usize,
    /// Adds that many to a scene.
    fill: fn(&mut Scene),
    calls: &'static [Call],
}

const SIZES: [Size; 9] = [
    Size { name: "requests", count: 200, fill: add_requests, calls: BY_REQUESTS },
    Size { name: "requests sent", count: 4, fill: add_requests, calls: BY_REQUESTS_SENT },
    Size { name: "rows", count: 500, fill: add_rows, calls: BY_ROWS },
    Size { name: "variables", count: 500, fill: add_variables, calls: BY_VARIABLES },
    Size { name: "findings", count: 500, fill: add_findings, calls: BY_FINDINGS },
    Size { name: "bytes of body", count: 400_000, fill: add_body, calls: BY_BODY },
    Size { name: "operations", count: 100, fill: add_description, calls: BY_OPERATIONS },
    Size { name: "collections", count: 20, fill: add_collections, calls: BY_COLLECTIONS },
    Size { name: "notes and arrows", count: 500, fill: |_| {}, calls: BY_NOTES },
];

const BY_REQUESTS: &[Call] = &[
    ("list_items", |it| it.with(json!({}))),
    ("get_collection", |it| it.with(json!({}))),
    ("get_folder", |it| it.with(json!({"relativePath": "all"}))),
    ("get_request", |it| it.reading(json!({"resolve": true}))),
    ("search_requests", |it| it.with(json!({"query": "supplier"}))),
    ("check_collection", |it| it.with(json!({}))),
    ("rename_variable", |it| it.changing_all(json!({"name": "base", "newName": "host"}))),
    ("create_request", |it| it.with(json!({"parentPath": "all", "name": "New", "item": item(json!({}))}))),
    ("create_folder", |it| it.with(json!({"parentPath": "all", "name": "New"}))),
    ("update_folder", |it| it.changing_folder(json!({"patch": {"docs": "New"}}))),
    ("update_collection", |it| it.changing_all(json!({"patch": {"docs": "New"}}))),
    ("move_request", |it| it.changing(&it.listed(it.count - 1), json!({"position": 1}))),
    ("edit_requests", |it| it.changing_all(json!({"replace": {"old": "/orders/", "new": "/v2/"}}))),
    ("convert_collection", |it| it.converting()),
    ("copy_item", |it| it.with(json!({"relativePath": "all", "destinationParentPath": "copies"}))),
    ("undo_change", |it| {
        let delete = it.changing_folder(json!({"confirm": true}));
        let change = it.server.ok("delete_folder", delete)["changeId"].take();
        it.with(json!({"changeId": change}))
    }),
    ("move_folder", |it| it.changing_folder(json!({"name": "moved"}))),
    ("move_collection", |it| it.changing_all(json!({"destinationRoot": it.sandbox.path("moved")}))),
    ("delete_request", |it| it.changing(&it.listed(0), json!({"confirm": true}))),
    ("delete_folder", |it| it.changing_folder(json!({"confirm": true}))),
    ("delete_collection", |it| it.changing_all(json!({"confirm": true}))),
    ("apply_changes", |it| {
        let change = |number: usize| match number % 2 {
            0 => {
                json!({"tool": "move_request", "arguments": it.changing(&it.listed(number), json!({"name": format!("Moved {number}")}))})
            }
            _ => {
                json!({"tool": "create_request", "arguments": {"parentPath": "all", "name": format!("New {number}"), "item": item(json!({}))}})
            }
        };
        it.with(json!({"changes": (0..it.count / 20).map(change).collect::<Value>()}))
    }),
    ("import_requests", |it| {
        let commands: String =
            (0..it.count / 20).map(|number| format!("curl http://shop.test/{number}\n")).collect();
        it.with(json!({"parentPath": "all", "curl": commands}))
    }),
    ("run_request", |it| it.with(json!({"relativePath": it.listed(0), "environment": "dev"}))),
];

const BY_REQUESTS_SENT: &[Call] = &[
    ("run_folder", |it| it.with(json!({"relativePath": "all", "environment": "dev"}))),
    ("run_collection", |it| it.with(json!({"environment": "dev"}))),
    ("get_run", |it| json!({"runId": it.ok("run_collection", json!({"environment": "dev"}))["runId"]})),
    ("compare_runs", |it| {
        let [_, later] = [(); 2].map(|()| it.ok("run_collection", json!({"environment": "dev"})));
        json!({"runId": later["runId"]})
    }),
    ("save_run", |it| {
        let run = it.ok("run_collection", json!({"environment": "dev"}));
        json!({"runId": run["runId"], "as": "html", "path": "run.html"})
    }),
];

const BY_ROWS: &[Call] = &[
    ("convert_collection", |it| it.converting()),
    ("edit_requests", |it| {
        it.changing_all(json!({"replace": {"old": "base", "new": "host", "fields": ["headers"]}}))
    }),
    ("get_request", |it| it.reading(json!({"resolve": true}))),
    ("search_requests", |it| it.with(json!({"variable": "base"}))),
    ("check_collection", |it| it.with(json!({}))),
    ("rename_variable", |it| it.changing_all(json!({"name": "base", "newName": "host"}))),
    ("create_request", |it| {
        it.with(json!({"name": "New", "item": item(json!({"headers": it.by_name("2")}))}))
    }),
    ("update_request", |it| {
        it.changing(&it.main(), json!({"patch": {"request": {"headers": it.by_name("2")}}}))
    }),
    ("create_folder", |it| {
        it.with(json!({"name": "New", "folder": {"request": {"headers": it.by_name("2")}}}))
    }),
    ("update_folder", |it| it.changing_folder(json!({"patch": {"request": {"headers": it.by_name("2")}}}))),
    ("update_collection", |it| it.changing_all(json!({"patch": {"request": {"headers": it.by_name("2")}}}))),
    ("import_requests", |it| {
        let headers: String = (0..it.count).map(|number| format!(" -H 'X-{number}: 1'")).collect();
        it.with(json!({"curl": format!("curl http://shop.test{headers}")}))
    }),
    ("run_request", |it| it.reading(json!({}))),
];

const BY_VARIABLES: &[Call] = &[
    ("import_requests", |it| {
        let values: Value = it.names().map(|name| json!({"key": name, "value": "1"})).collect();
        it.with(json!({"path": it.sandbox.write("new.json", json!({"name": "new", "values": values}).to_string())}))
    }),
    ("convert_collection", |it| it.converting()),
    ("copy_item", |it| it.with(json!({"environment": "dev"}))),
    ("list_environments", |it| it.with(json!({}))),
    ("get_environment", |it| it.with(json!({"environment": "dev"}))),
    ("get_request", |it| it.reading(json!({"resolve": true}))),
    ("search_requests", |it| it.with(json!({"variable": "base"}))),
    ("create_environment", |it| it.with(json!({"name": "new", "variables": it.by_name("2")}))),
    ("update_environment", |it| it.changing_dev(json!({"patch": {"variables": it.by_name("2")}}))),
    ("move_environment", |it| it.changing_dev(json!({"name": "moved"}))),
    ("delete_environment", |it| it.changing_dev(json!({"confirm": true}))),
    ("set_variables", |it| it.changing_dev(json!({"variables": it.by_name("2")}))),
    ("delete_variables", |it| {
        it.changing_dev(json!({"names": it.names().collect::<Value>(), "confirm": true}))
    }),
    ("rename_variable", |it| it.changing_all(json!({"name": "base", "newName": "host"}))),
    ("set_secret", |it| it.changing_dev(json!({"name": "key", "value": "made-up-value"}))),
    ("rename_secret", |it| it.add_secret("key").changing_dev(json!({"name": "key", "newName": "other"}))),
    ("delete_secret", |it| it.add_secret("key").changing_dev(json!({"name": "key", "confirm": true}))),
    ("run_request", |it| it.reading(json!({}))),
];

const BY_FINDINGS: &[Call] = &[
    ("check_collection", |it| it.with(json!({}))),
    ("get_request", |it| it.reading(json!({"resolve": true}))),
    ("run_request", |it| it.reading(json!({}))),
];

const BY_BODY: &[Call] = &[
    ("convert_collection", |it| it.converting()),
    ("edit_requests", |it| {
        it.changing_all(json!({"replace": {"old": "base", "new": "host", "fields": ["body"]}}))
    }),
    ("get_request", |it| it.reading(json!({"resolve": true}))),
    ("search_requests", |it| it.with(json!({"query": "token"}))),
    ("check_collection", |it| it.with(json!({}))),
    ("rename_variable", |it| it.changing_all(json!({"name": "base", "newName": "host"}))),
    ("create_request", |it| it.with(json!({"name": "New", "item": item(it.body("2"))}))),
    ("update_request", |it| it.changing(&it.main(), json!({"patch": {"request": it.body("2")}}))),
    ("import_requests", |it| {
        let body = it.body("2")["body"]["json"].take();
        it.with(json!({"curl": format!("curl http://shop.test --json '{}'", body.as_str().unwrap())}))
    }),
    ("compare_runs", |it| json!({"otherRunId": run_of_dots(it, 1), "runId": run_of_dots(it, 0)})),
    ("save_run", |it| json!({"runId": run_of_dots(it, 0), "as": "json", "path": "run.json"})),
    // Redaction looks for the start of a secret before every ellipsis in the response.
    ("run_request", |it| {
        for number in 0..10 {
            it.add_secret(&format!("key{number}"));
        }
        it.ok("create_request", json!({"name": "dots", "item": item(json!({"url": format!("{{{{base}}}}/dots/{}", it.count / 4)}))}));
        it.with(json!({"relativePath": format!("dots.{}", it.format), "environment": "dev"}))
    }),
];

const BY_OPERATIONS: &[Call] = &[
    ("import_requests", |it| it.with(json!({"path": "spec.json"}))),
    ("sync_openapi", |it| {
        it.ok("import_requests", json!({"path": "spec.json"}));
        it.describe("New");
        it.changing_all(json!({}))
    }),
    ("get_coverage", |it| {
        it.ok("import_requests", json!({"path": "spec.json"}));
        it.with(json!({}))
    }),
];

const BY_COLLECTIONS: &[Call] = &[
    ("list_workspaces", |_| json!({})),
    ("list_collections", |_| json!({"discover": true})),
    ("search_requests", |_| json!({"query": "supplier"})),
    ("create_collection", |it| json!({"root": it.sandbox.path("new"), "name": "New", "register": true})),
    ("register_collection", |it| it.changing_workspace(it.root.clone())),
    ("unregister_collection", |it| it.changing_workspace(it.sandbox.path("other0"))),
];

const BY_NOTES: &[Call] = &[
    ("list_notes", |_| json!({"ready": true})),
    ("search_notes", |_| json!({"query": "checkout"})),
    ("get_context", |_| json!({})),
    ("get_note", |_| json!({"id": fixtures::note_id(5)})),
    ("get_history", |_| json!({})),
    ("claim_note", |_| json!({})),
    ("set_status", |_| json!({"id": fixtures::note_id(5), "status": "done"})),
    ("set_environment", |_| json!({"id": fixtures::note_id(5), "environment": "DEV"})),
    ("answer_note", |_| json!({"id": fixtures::note_id(5), "response": "Done."})),
    ("update_note", |_| json!({"id": fixtures::note_id(5), "title": "New", "appendDescription": "More."})),
    ("connect_notes", |_| json!({"from": fixtures::note_id(5), "to": fixtures::note_id(9)})),
    ("create_note", |_| json!({"title": "New", "after": fixtures::note_id(5)})),
    ("create_notes", |it| {
        let note = |number: usize| {
            let after: Value =
                (number.saturating_sub(3)..number).map(|earlier| format!("k{earlier}")).collect();
            json!({"key": format!("k{number}"), "title": "New", "after": after})
        };
        json!({"notes": (0..it.count / 25).map(note).collect::<Value>()})
    }),
];

/// The id of a run whose one response grows with the scene, and is `more` bytes longer.
fn run_of_dots(scene: &mut Scene, more: usize) -> Value {
    let curl = format!("curl {{{{base}}}}/dots/{}", scene.count / 4 + more);
    scene.ok("run_request", json!({"curl": curl, "environment": "dev"}))["runId"].take()
}

/// Prints a row for each tool and size, with the format in which the time grows more.
/// `BRUKIT_BENCH_SIZE` chooses the sizes whose names have that word.
pub(crate) fn measure(sandbox: &Sandbox) {
    let measured: BTreeSet<&str> = SIZES.iter().flat_map(|size| size.calls).map(|(tool, _)| *tool).collect();
    for tool in sandbox.bruno().tools().into_iter().chain(sandbox.bruto().tools()) {
        assert!(measured.contains(tool["name"].as_str().unwrap()), "{} has no row", tool["name"]);
    }
    let keyring = Keyring::start();
    let api = Api::start(|request| {
        let dots = request.url.strip_prefix("/dots/").map_or(0, |count| count.parse().unwrap());
        Response::json(200, &json!({"text": ".".repeat(dots)}))
    });
    let only = std::env::var("BRUKIT_BENCH_SIZE").ok();
    for size in &SIZES {
        if only.as_ref().is_some_and(|only| size.name.split(' ').all(|word| word != only)) {
            continue;
        }
        for (tool, arguments) in size.calls {
            // A start of `bru` takes seconds, and hardly varies.
            let (formats, rounds): (&[&str], _) = match size.name {
                "notes and arrows" => (&[BOARD], 5),
                _ if tool.contains("run") => (&["yml"], 1),
                "requests" | "bytes of body" | "operations" => (&FORMATS, 3),
                _ => (&FORMATS, 5),
            };
            let once = |format, count| {
                let mut scene = Scene::new(format, count, &keyring, &api);
                (size.fill)(&mut scene);
                let arguments = arguments(&mut scene);
                scene.restart(tool, &keyring);
                time(|| scene.server.text(tool, arguments))
            };
            let both = |format: &&'static str| {
                [1, 10].map(|factor| median(rounds, |_| once(format, size.count * factor)))
            };
            let [small, large] =
                formats.iter().map(both).max_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0]))).unwrap();
            row(&format!("`{tool}`, {} {}", size.count * 10, size.name), "ms", large, small, Within(15.0));
        }
    }
}
