//! `get_coverage`.

use brukit_tests::Api;
use serde_json::{Value, json};

use super::{api_of, pets, says};
use crate::fixture::{Content, Fixture, get, shops};

/// Each item as what it lacks and what it is about.
fn gaps(reply: &Value) -> Vec<String> {
    let line = |item: &Value| {
        let subject = item["operation"].as_str().or(item["relativePath"].as_str()).unwrap();
        format!("{}: {subject}", item["lacks"].as_str().unwrap())
    };
    reply["items"].as_array().unwrap().iter().map(line).collect()
}

fn tested(url: &str) -> Content {
    Content { tests: "test('ok', () => {});".into(), ..get(url) }
}

#[test]
fn operations_are_counted_by_their_requests_checks_and_runs() {
    let api = Api::echo();
    for mut shop in shops() {
        shop.import(&pets());
        assert_eq!(
            shop.ok("get_coverage", json!({}))["counts"],
            json!({"operations": 4, "withRequest": 4, "withChecks": 0})
        );
        std::fs::remove_file(shop.root.join(shop.named("Pets/admin/Health.x"))).unwrap();
        shop.patch("Pets/pets/List.x", json!({"request": {"assertions": {"res.status": "eq 200"}}}));
        shop.patch("Pets/pets/Add.x", json!({"request": {"tests": "// test('later', () => {});"}}));
        shop.request("Smoke/one", &tested("{{host}}/v1/pets/7"));
        shop.request("Smoke/stray", &tested("{{baseUrl}}/toys"));

        let reply = shop.ok("get_coverage", json!({}));
        assert_eq!(reply["counts"], json!({"operations": 4, "withRequest": 3, "withChecks": 2}));
        assert_eq!(reply["byTag"]["admin"], json!({"operations": 1, "withRequest": 0, "withChecks": 0}));
        let stray = shop.named("operation: Smoke/stray.x");
        assert_eq!(gaps(&reply), ["request: GET /health", &stray, "check: POST /pets"]);

        let run = json!({"relativePath": "Pets/pets/List.x", "runtimeOverrides": {"baseUrl": format!("{}/any/path", api.url())}});
        let id = shop.ok("run_request", run)["runId"].take();
        let reply = shop.ok("get_coverage", json!({"runId": id, "tag": "pets"}));
        assert_eq!(
            reply["counts"],
            json!({"operations": 3, "withRequest": 3, "withChecks": 2, "exercised": 1})
        );
        assert_eq!(gaps(&reply), ["check: POST /pets", "run: GET /pets/{id}"]);

        let other = shop.sandbox.collection("other", shop.format);
        shop.server.fails("INVALID_ARGUMENT", "get_coverage", json!({"collectionRoot": other, "runId": id}));
        shop.fails("NOT_FOUND", "get_coverage", json!({"runId": "none"}));
        assert!(
            shop.fails("INVALID_ARGUMENT", "get_coverage", json!({"tag": "pet"}))
                .to_string()
                .contains("admin, pets")
        );
    }
}

#[test]
fn without_a_description_requests_are_counted() {
    for mut shop in shops() {
        shop.request("a", &tested("{{host}}/pets"));
        shop.request("b", &get("{{host}}/toys"));
        let reply = shop.ok("get_coverage", json!({}));
        assert_eq!(reply["counts"], json!({"requests": 2, "withChecks": 1, "withoutChecks": 1}));
        assert_eq!(gaps(&reply), [shop.named("check: b.x")]);

        shop.describe(&pets());
        let before = shop.files();
        let reply = shop.ok("get_coverage", json!({"specPath": "spec.json"}));
        assert_eq!(reply["counts"], json!({"operations": 4, "withRequest": 1, "withChecks": 1}));
        assert!(before == shop.files());
    }
}

#[test]
fn the_link_of_desktop_names_the_description() {
    let mut shop = Fixture::new("bru");
    shop.describe(&pets());
    let config = json!({"version": "1", "name": "shop", "type": "collection", "openapi": [{"sourceUrl": "spec.json"}]});
    shop.write("bruno.json", config.to_string());
    assert_eq!(shop.ok("get_coverage", json!({}))["counts"]["operations"], 4);
}

#[test]
fn a_large_api_has_a_small_reply_and_a_part_counts_alone() {
    let mut shop = Fixture::new("yml");
    let operation =
        |it: usize| (format!("/things{it}"), json!({"get": {"tags": [format!("tag{}", it % 60)]}}));
    shop.describe(&api_of((0..180).map(operation).collect()));
    let first = shop.ok("get_coverage", json!({"specPath": "spec.json"}));
    assert!(first.to_string().len() <= 4096 && says(&first, "of 60 tags"), "{first}");
    let rest = shop
        .ok("get_coverage", json!({"specPath": "spec.json", "cursor": first["nextCursor"], "limit": 200}));
    assert_eq!(gaps(&first).len() + gaps(&rest).len(), 180);

    shop.ok("import_requests", json!({"path": "spec.json", "tags": ["tag7"]}));
    let part = shop.ok("get_coverage", json!({}));
    assert!(part["counts"]["operations"] == 3 && says(&part, "not counted: 177"), "{part}");
    shop.assert_in_step();
}

#[test]
fn a_request_that_was_pointed_elsewhere_covers_nothing() {
    let mut shop = Fixture::new("yml");
    shop.import(&pets());
    shop.patch("Pets/admin/Health.x", json!({"request": {"url": "{{baseUrl}}/ping"}}));
    let reply = shop.ok("get_coverage", json!({}));
    assert_eq!(gaps(&reply)[..2], ["request: GET /health", "operation: Pets/admin/Health.yml"]);
}
