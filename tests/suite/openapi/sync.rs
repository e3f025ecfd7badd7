//! `sync_openapi`, case by case.

use brukit_tests::tree;
use serde_json::{Value, json};

use super::{api_of, body_of, pets, row, says};
use crate::fixture::{Content, Fixture, get, rows, shops};

const LIST: &str = "Pets/pets/List.x";
const ADD: &str = "Pets/pets/Add.x";
const SHOW: &str = "Pets/pets/Show.x";
const HEALTH: &str = "Pets/admin/Health.x";

/// Each item as its kind of change and its operation.
fn changes(reply: &Value) -> Vec<String> {
    let line = |item: &Value| {
        format!("{} {}", item["change"].as_str().unwrap(), item["operation"].as_str().unwrap_or("settings"))
    };
    reply["items"].as_array().unwrap().iter().map(line).collect()
}

fn without(mut description: Value, path: &str) -> Value {
    description["paths"].as_object_mut().unwrap().shift_remove(path);
    description
}

#[test]
fn what_the_user_touched_stays_and_the_rest_follows() {
    for mut shop in shops() {
        let mut description = pets();
        shop.import(&description);
        let tests = "test('ok', () => {});";
        shop.patch(
            LIST,
            json!({"request": {"tests": tests, "headers": {"X-Mine": "1"}, "params": {"limit": "3"}}}),
        );
        shop.patch(ADD, json!({"request": {"body": {"json": "{\n  \"name\": {{name}},\n  \"age\": 3\n}"}}}));
        let untouched = shop.read(HEALTH);

        description["paths"]["/pets"]["get"]["parameters"] = json!([
            {"name": "limit", "in": "query", "example": 20},
            {"name": "sort", "in": "query", "required": true, "example": "age"},
        ]);
        let members = &mut description["components"]["schemas"]["Pet"]["properties"];
        (members["age"]["example"], members["kind"]) = (4.into(), json!({"enum": ["dog"]}));
        description["paths"]["/toys"] = json!({"get": {"summary": "Toys", "tags": ["pets"]}});
        let reply = shop.sync_with(&description);

        assert_eq!(
            reply["counts"],
            json!({"added": 1, "changed": 3, "removed": 0, "unchanged": 1, "conflicts": 1}),
            "{reply:#}"
        );
        assert_eq!(reply["items"][0]["details"], json!(["query limit: both changed it; yours stays"]));
        let list = shop.item(LIST)["request"].take();
        assert_eq!(list["url"], "{{baseUrl}}/pets?limit=3&sort=age");
        assert_eq!((&list["tests"], row(&list["headers"], "X-Mine")), (&json!(tests), &json!("1")));
        assert_eq!(
            shop.item(ADD)["request"]["body"]["json"],
            "{\n  \"name\": {{name}},\n  \"age\": 4,\n  \"kind\": \"dog\"\n}"
        );
        assert_eq!((shop.item("Pets/pets/Toys.x")["seq"].as_u64(), shop.read(HEALTH)), (Some(4), untouched));
        shop.assert_in_step();
    }
}

#[test]
fn requests_are_followed_through_moves_copies_and_renamed_parameters() {
    for mut shop in shops() {
        shop.import(&pets());
        shop.patch(SHOW, json!({"request": {"params": {"id": {"value": "{{petId}}", "type": "path"}}}}));
        shop.write("Smoke/Missing pet.x", shop.read(SHOW));
        shop.server.ok("move_request", shop.changing(SHOW, json!({"name": "My pet"})));
        std::fs::rename(shop.root.join("Pets"), shop.root.join("Ours")).unwrap();

        let renamed = pets().to_string().replace("{id}", "{petId}").replace("\"id\"", "\"petId\"");
        let reply = shop.sync_with(&serde_json::from_str(&renamed).unwrap());

        assert_eq!(changes(&reply), ["changed GET /pets/{petId}"; 2], "{reply:#}");
        for path in ["Ours/pets/My pet.x", "Smoke/Missing pet.x"] {
            let request = shop.item(path)["request"].take();
            assert_eq!(request["url"], "{{baseUrl}}/pets/:petId");
            assert_eq!(request["params"].as_array().unwrap().len(), 1);
            assert_eq!(row(&request["params"], "petId"), "{{petId}}");
        }
        shop.assert_in_step();
    }
}

#[test]
fn a_removed_operation_is_tagged_kept_or_trashed_and_can_return() {
    for mut shop in shops() {
        shop.import(&pets());
        let before = shop.read(HEALTH);
        shop.describe(&without(pets(), "/health"));
        assert_eq!(changes(&shop.sync(json!({"onRemoved": "keep"}))), ["removed GET /health"]);
        assert_eq!(shop.read(HEALTH), before);

        assert_eq!(changes(&shop.sync(json!({}))), ["removed GET /health"]);
        assert_eq!(shop.item(HEALTH)["tags"], json!(["admin", "removed-from-spec"]));
        shop.assert_in_step();
        assert_eq!(changes(&shop.sync_with(&pets())), ["changed GET /health"]);
        assert_eq!(shop.read(HEALTH), before);

        shop.describe(&without(pets(), "/health"));
        let revision = shop.collection_revision();
        let trash = json!({"onRemoved": "trash", "expectedRevision": revision});
        shop.fails("CONFIRMATION_REQUIRED", "sync_openapi", trash);
        if cfg!(target_os = "linux") {
            shop.sync(json!({"onRemoved": "trash", "confirm": true}));
            assert!(!shop.root.join(shop.named(HEALTH)).exists());
            assert!(tree(&shop.sandbox.trash()).values().any(|bytes| *bytes == before.as_bytes()));
        }
    }
}

#[test]
fn a_deleted_request_stays_deleted_and_an_unreadable_operation_removes_nothing() {
    let mut shop = Fixture::new("yml");
    shop.import(&pets());
    std::fs::remove_file(shop.root.join(shop.named(HEALTH))).unwrap();
    let mut description = pets();
    description["paths"]["/pets/{id}"] = json!({"$ref": "gone.json"});
    let reply = shop.sync_with(&description);
    assert!(changes(&reply) == ["conflict GET /pets/{id}"] && says(&reply, "gone.json"), "{reply:#}");
    assert!(!shop.root.join(shop.named(HEALTH)).exists());
    assert_eq!(shop.item(SHOW)["tags"], json!(["pets"]));
}

#[test]
fn a_reference_that_breaks_changes_no_request_and_is_listed_until_it_is_mended() {
    for mut shop in shops() {
        shop.import(&pets());
        let before = [ADD, LIST, SHOW].map(|path| shop.read(path));
        let mut description = pets();
        description["components"]["schemas"]["Pet"] = json!({"$ref": "gone.json"});
        for _ in 0..2 {
            assert_eq!(shop.sync_with(&description)["counts"]["conflicts"], 3);
            assert_eq!([ADD, LIST, SHOW].map(|path| shop.read(path)), before);
        }
        shop.describe(&pets());
        shop.assert_in_step();
    }
}

#[test]
fn a_request_that_the_user_wrote_beside_an_import_keeps_its_values_and_is_never_trashed() {
    for mut shop in shops() {
        shop.import(&pets());
        shop.request("Smoke/ten", &get("{{baseUrl}}/pets?limit=10"));
        let mut description = pets();
        description["paths"]["/pets"]["get"]["parameters"][0]["example"] = 20.into();
        shop.sync_with(&description);
        assert_eq!(shop.item(LIST)["request"]["url"], "{{baseUrl}}/pets?limit=20");
        assert_eq!(shop.item("Smoke/ten.x")["request"]["url"], "{{baseUrl}}/pets?limit=10");

        if cfg!(target_os = "linux") {
            shop.describe(&without(pets(), "/pets"));
            shop.sync(json!({"onRemoved": "trash", "confirm": true}));
            assert!(!shop.root.join(shop.named(LIST)).exists());
            assert_eq!(shop.item("Smoke/ten.x")["tags"], json!(["removed-from-spec"]));
        }
    }
}

#[test]
fn a_path_in_common_does_not_make_another_api_the_imported_one() {
    let mut shop = Fixture::new("bru");
    shop.import(&pets());
    let before = shop.read(LIST);
    shop.write("other.json", api_of(json!({"/health": {"get": {}}, "/ready": {"get": {}}})).to_string());
    let reply = shop.sync(json!({"specPath": "other.json"}));
    assert!(reply["counts"]["removed"] == 0 && shop.read(LIST) == before, "{reply:#}");
}

#[test]
fn a_deeply_nested_body_leaves_a_record_that_can_be_read() {
    let mut shop = Fixture::new("yml");
    let example = (0..119).fold(json!(1), |inner, _| json!({"a": inner}));
    let body = json!({"content": {"application/json": {"example": example}}});
    assert_eq!(shop.import(&api_of(json!({"/a": {"post": {"requestBody": body}}})))["imported"], 1);
    shop.assert_in_step();
}

#[test]
fn a_collection_that_was_not_imported_loses_nothing() {
    for mut shop in shops() {
        let own =
            Content { headers: rows(&[("X-Mine", "1")]), docs: "Mine".into(), ..get("{{host}}/v1/pets/7") };
        shop.request("Mine/one", &own);
        shop.request("Mine/all", &get("{{host}}/v1/pets?page=2"));
        shop.request("Mine/other", &get("{{host}}/elsewhere"));
        shop.describe(&pets());
        let before = tree(&shop.root);
        assert!(
            shop.fails("INVALID_ARGUMENT", "sync_openapi", json!({"dryRun": true}))
                .to_string()
                .contains("specPath")
        );

        let reply = shop.sync(json!({"specPath": "spec.json", "parentPath": "Mine"}));

        assert_eq!(changes(&reply), ["added POST /pets", "added GET /health"], "{reply:#}");
        let added = shop.item(reply["items"][0]["relativePath"].as_str().unwrap());
        assert_eq!(
            (&added["request"]["url"], body_of(&added)["name"].as_str()),
            (&json!("{{host}}/v1/pets"), Some("Rex"))
        );
        shop.describe(&without(pets(), "/pets/{id}"));
        let after = tree(&shop.root);
        assert!(before.iter().all(|(path, bytes)| path == "spec.json" || after[path] == *bytes));
        shop.sync(json!({"onRemoved": "trash", "confirm": true}));
        assert_eq!(shop.item("Mine/one.x")["tags"], json!(["removed-from-spec"]));
    }
}

#[test]
fn each_import_follows_its_own_description_and_host() {
    let mut shop = Fixture::new("bru");
    shop.import(&pets());
    let mut other = api_of(json!({"/health": {"get": {"summary": "Health"}}}));
    shop.write("other.json", other.to_string());
    shop.ok("import_requests", json!({"path": "other.json"}));
    assert_eq!(shop.item("A/Health.x")["request"]["url"], "{{baseUrl2}}/health");

    other["servers"][0]["url"] = "http://127.0.0.1:8".into();
    other["paths"]["/ready"] = json!({"get": {}});
    shop.write("other.json", other.to_string());
    shop.describe(&without(pets(), "/health"));
    assert_eq!(changes(&shop.sync(json!({"parentPath": "A"}))), ["changed settings", "added GET /ready"]);
    assert!(shop.read("collection.x").contains("baseUrl2: http://127.0.0.1:8"));
    let reply = shop.sync(json!({}));
    assert_eq!(
        (&reply["total"], &reply["items"][0]["relativePath"]),
        (&json!(1), &json!(shop.named(HEALTH)))
    );
}

#[test]
fn a_stale_revision_a_broken_description_and_a_broken_record_change_nothing() {
    let mut shop = Fixture::new("bru");
    shop.import(&pets());
    shop.describe(&without(pets(), "/health"));
    let revision = shop.ok("sync_openapi", json!({"dryRun": true}))["revision"].take();
    shop.fails("INVALID_ARGUMENT", "sync_openapi", json!({}));
    shop.patch(LIST, json!({"request": {"docs": "Mine"}}));
    shop.fails("REVISION_CONFLICT", "sync_openapi", json!({"expectedRevision": revision}));

    let now = json!({"expectedRevision": shop.collection_revision()});
    for (text, code) in [("{\"openapi\": ", "PARSE_ERROR"), ("{\"openapi\": \"3.0.0\"}", "INVALID_ARGUMENT")]
    {
        shop.write("spec.json", text);
        shop.fails(code, "sync_openapi", now.clone());
    }
    shop.describe(&pets());
    let record = shop.read("brukit-openapi.lock");
    for text in [format!("<<<<<<< HEAD\n{record}"), record.replace("\"version\": 1", "\"version\": 2")] {
        shop.write("brukit-openapi.lock", text);
        assert!(
            shop.fails("PARSE_ERROR", "sync_openapi", now.clone())
                .to_string()
                .contains("brukit-openapi.lock")
        );
    }
}

#[test]
fn a_checkout_with_other_line_endings_is_in_step_and_keeps_them() {
    for mut shop in shops() {
        let mut description = pets();
        description["paths"]["/pets"]["post"]["description"] = "Two\nlines".into();
        shop.import(&description);
        for (path, bytes) in tree(&shop.root).into_iter().filter(|(path, _)| shop.root.join(path).is_file()) {
            shop.sandbox.write(shop.root.join(path), String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
        }
        shop.assert_in_step();
        description["paths"]["/pets"]["post"]["description"] = "Three\nlines\nnow".into();
        assert_eq!(changes(&shop.sync_with(&description)), ["changed POST /pets"]);
        for path in [ADD, "brukit-openapi.lock"] {
            assert!(!shop.read(path).replace("\r\n", "").contains('\n'), "{path}");
        }
    }
}

#[test]
fn a_large_sync_has_a_small_reply_with_pages() {
    let mut shop = Fixture::new("yml");
    let describing = |docs: &str| {
        api_of((0..120).map(|it| (format!("/things{it}"), json!({"get": {"description": docs}}))).collect())
    };
    shop.import(&describing("Old"));
    shop.describe(&describing("New"));
    let first = shop.ok("sync_openapi", json!({"dryRun": true}));
    assert!(first.to_string().len() <= 4096 && first["counts"]["changed"] == 120, "{first}");
    let rest = shop.ok("sync_openapi", json!({"dryRun": true, "cursor": first["nextCursor"], "limit": 200}));
    assert_eq!(changes(&first).len() + changes(&rest).len(), 120);
}
