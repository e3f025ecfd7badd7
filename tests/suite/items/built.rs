//! A collection made from nothing through the tools, and run by Bruno's own CLI.

use brukit_tests::{Api, Outcome, Received, bru};
use serde_json::{Value, json};

use super::assert_none;
use crate::fixture::{Fixture, shops};

/// Each body, with the start of its content type and a part of what must arrive.
fn bodies() -> [(&'static str, Value, &'static str, &'static str); 9] {
    [
        ("none", json!("none"), "", ""),
        ("json", json!({"json": {"shelf": "{{shelf}}"}}), "application/json", "\"shelf\": \"B2\""),
        ("text", json!({"text": "a\n}\n'''\nb: #c"}), "text/plain", "a\n}\n'''\nb: #c"),
        ("xml", json!({"xml": "<a>é</a>"}), "application/xml", "<a>é</a>"),
        ("sparql", json!({"sparql": "ASK { ?s ?p ?o }"}), "application/sparql-query", "ASK { ?s ?p ?o }"),
        (
            "form",
            json!({"formUrlEncoded": {"x:y": "1&2", "off": {"value": "1", "enabled": false}}}),
            "application/x-www-form",
            "x%3Ay=1%262",
        ),
        (
            "multipart",
            json!({"multipartForm": {"note": "hi", "upload": ["upload.txt"]}}),
            "multipart/form-data",
            "from the file",
        ),
        (
            "file",
            json!({"file": [{"filePath": "upload.txt", "contentType": "text/csv"}]}),
            "text/csv",
            "from the file",
        ),
        (
            "graphql",
            json!({"graphql": {"query": "{ a }", "variables": {"n": 1}}}),
            "application/json",
            "\"variables\":{\"n\":1}",
        ),
    ]
}

fn build(shop: &mut Fixture, api: &Api) {
    shop.root = shop.sandbox.path("built");
    shop.server.ok("create_collection", json!({"root": shop.root, "name": "Built", "format": shop.format}));
    shop.write("upload.txt", "from the file");
    shop.ok("create_environment", json!({"name": "local", "variables": {"host": api.url(), "token": "t0"}}));
    let shared = json!({"headers": {"X-Shared": "all"}, "auth": {"bearer": {"token": "{{token}}"}}});
    shop.patch_settings(".", json!({"request": shared})).unwrap();
    let folder =
        json!({"vars": {"req": {"shelf": "B2"}}, "script": {"req": "req.setHeader('X-Folder', 'ran');"}});
    shop.ok("create_folder", json!({"name": "Bodies", "folder": {"request": folder}}));
    let staff = json!({"auth": {"basic": {"username": "ann", "password": "pw"}}});
    shop.ok("create_folder", json!({"name": "Staff", "folder": {"request": staff}}));

    for (name, body, ..) in bodies() {
        let request = json!({
            "method": "POST", "url": format!("{{{{host}}}}/{name}"), "params": {"q": "a b#c"}, "body": body,
            "assertions": {"res.status": "eq 200", "res.body.url": "isString"}, "vars": {"res": {"last": "res.body.url"}},
        });
        shop.ok(
            "create_request",
            json!({"parentPath": "Bodies", "name": name, "item": {"request": request}}),
        );
    }
    let request = json!({
        "url": "{{host}}/staff/:id", "params": {"id": 7, "q": "a+b", "off": {"value": "1", "enabled": false}},
        "headers": {"X-Last": "{{last}}"},
        "script": {"res": "bru.setVar('seen', res.status);"},
        "tests": "test('the script ran', () => {\n  expect(bru.getVar('seen')).to.equal(200);\n});",
    });
    shop.ok(
        "create_request",
        json!({"parentPath": "Staff/Inner", "name": "Who", "item": {"request": request}}),
    );
    let escaped = json!({"settings": {"encodeUrl": false}, "request": {"url": "{{host}}/open", "params": {"q": "a&b=c"}, "auth": "none"}});
    shop.ok("create_request", json!({"name": "Open", "item": escaped}));
}

fn check(received: &[Received]) {
    let [sent @ .., staff, open] = received else { panic!("{received:?}") };
    assert_eq!(sent.len(), bodies().len());
    for (request, (name, _, content_type, part)) in sent.iter().zip(bodies()) {
        assert_eq!(request.url, format!("/{name}?q=a%20b%23c"));
        assert!(request.header("content-type").unwrap_or_default().starts_with(content_type), "{request:?}");
        assert!(request.body.contains(part) && !request.body.contains("off"), "{request:?}");
        let inherited = ["authorization", "x-shared", "x-folder"].map(|name| request.header(name));
        assert_eq!(inherited, ["Bearer t0", "all", "ran"].map(Some));
    }
    assert_eq!(staff.url, "/staff/7?q=a%2Bb");
    assert_eq!(
        ["authorization", "x-last"].map(|name| staff.header(name)),
        ["Basic YW5uOnB3", "/graphql?q=a%20b%23c"].map(Some)
    );
    assert_eq!((open.url.as_str(), open.header("authorization")), ("/open?q=a%26b=c", None));
}

#[test]
fn a_collection_built_from_nothing_passes_under_bru() {
    let api = Api::echo();
    for mut shop in shops() {
        build(&mut shop, &api);
        assert_none(&shop.refused_by_desktop());
        for version in ["4.0.0", "4.3.0"] {
            let report = shop.sandbox.path("report.json");
            let mut command = shop.sandbox.program("node");
            command.arg(bru(version)).args(["run", "-r", "--env", "local", "--reporter-json"]).arg(&report);
            Outcome::of(command.current_dir(&shop.root)).success();
            let summary =
                serde_json::from_str::<Value>(&shop.sandbox.read(report)).unwrap()[0]["summary"].take();
            assert_eq!(
                [&summary["passedRequests"], &summary["passedAssertions"], &summary["passedTests"]],
                [11, 18, 1]
            );
            check(&api.take());
        }
    }
}

#[test]
fn its_bru_form_reads_the_same_in_bruno_3_4() {
    let mut shop = Fixture::new("bru");
    build(&mut shop, &Api::echo());
    let files = shop.files_for_bruno();
    assert_eq!(files.len(), 16);
    let old = shop.sandbox.node("filestore.js", &json!({"package": "filestore-3.4", "files": files}));
    assert!(old.as_array().unwrap().iter().all(|reading| reading["error"].is_null()), "{old}");
    assert_eq!(old, shop.sandbox.node("filestore.js", &json!({"files": files})));
}
