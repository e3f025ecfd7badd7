//! `edit_requests`.

use serde_json::{Value, json};

use super::assert_says;
use crate::fixture::{Content, Fixture, get, rows, shops};

fn v1_to_v2() -> Value {
    json!({"replace": {"old": "/v1/", "new": "/v2/"}})
}

fn changed_paths(reply: &Value) -> Vec<&str> {
    reply["items"].as_array().unwrap().iter().map(|item| item["relativePath"].as_str().unwrap()).collect()
}

#[test]
fn a_prefix_changes_in_many_requests_and_no_other_byte_does() {
    for mut shop in shops() {
        for number in 0..150 {
            let content =
                Content { docs: "Was /v1/ once.".into(), ..get(format!("{{{{host}}}}/v1/{number}")) };
            let text = std::fs::read_to_string(shop.request(&format!("f{}/r{number}", number % 7), &content))
                .unwrap();
            let saved = match number % 3 {
                0 => text.replace('\n', "\r\n"),
                1 => shop.pick(text.replace("  url: ", "  url:   "), format!("# Mine\n{text}")),
                _ => text.trim_end().to_owned(),
            };
            shop.write(&format!("f{}/r{number}.x", number % 7), saved);
        }
        shop.request("health", &get("{{host}}/health"));
        let mut expected = shop.files();
        for bytes in expected.values_mut() {
            *bytes = String::from_utf8_lossy(bytes).replace("}}/v1/", "}}/v2/").into_bytes();
        }

        let reply = shop.edit_all(v1_to_v2());

        assert!(shop.files() == expected);
        assert_eq!(reply["counts"], json!({"matched": 151, "changed": 150}));
        assert_eq!(reply["revision"], shop.collection_revision());
        assert!(reply.to_string().len() < 4_000, "{reply}");
        assert_eq!(reply["diff"].as_str().unwrap().matches("+++ ").count(), 3);
        assert_says(&reply["warnings"], "also in docs");
    }
}

#[test]
fn it_selects_what_a_search_finds() {
    for mut shop in shops() {
        shop.folder("admin", &Content { tags: vec!["slow"], ..Content::default() });
        shop.request("admin/purge", &Content { json: "{}".into(), ..get("{{host}}/purge") });
        shop.request("admin/users", &get("{{other}}/users"));
        shop.request("users", &Content { tags: vec!["smoke"], ..get("{{host}}/users") });
        let filters = [
            json!({"query": "users"}),
            json!({"method": "post"}),
            json!({"tags": ["slow"]}),
            json!({"parentPath": "admin", "query": "users"}),
            json!({"variable": "host", "tags": ["smoke"]}),
        ];
        for (round, mut filter) in filters.into_iter().enumerate() {
            let found = shop.ok("search_requests", filter.clone());
            filter["patch"] = json!({"request": {"headers": {"X-Round": round.to_string()}}});
            let reply = shop.edit_all(filter);
            let [mut wanted, mut got] = [&found, &reply].map(changed_paths);
            wanted.sort();
            got.sort();
            assert!(!got.is_empty() && got == wanted, "{reply}");
        }
        let reply =
            shop.edit_all(json!({"parentPath": "admin", "query": "users", "patch": {"tags": ["old"]}}));
        assert_eq!(changed_paths(&reply), [shop.file("admin/users")]);
    }
}

#[test]
fn rows_and_examples_follow_the_url() {
    for mut shop in shops() {
        let params = json!([
            {"name": "per", "value": "5", "type": "query", "description": "Page size"},
            {"name": "id", "value": "7", "type": "path"},
        ]);
        let request = json!({"method": "GET", "url": "{{host}}/users/:id?per=5", "params": params});
        let mut examples = json!([{"name": "Found", "request": request, "response": {"status": 200}}]);
        examples[0]["request"]["params"][0]["description"].take();
        shop.ok("create_request", json!({"name": "a", "item": {"request": request, "examples": examples}}));
        let expected =
            shop.read("a.x").replace("per", "limit").replace("id", "userId").replace("/users/", "/people/");

        let reply = shop.edit_all(json!({"replace": {"old": ":id?per=", "new": ":userId?limit="}}));
        shop.edit_all(json!({"patch": {"request": {"url": "{{host}}/people/:userId?limit=5"}}}));

        assert_eq!((shop.read("a.x"), &reply["warnings"]), (expected, &json!([])));
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
    }
}

#[test]
#[cfg(unix)]
fn a_request_and_a_link_to_it_are_edited_together() {
    for mut shop in shops() {
        let original = shop.request("a", &get("/v1/a"));
        std::os::unix::fs::symlink(original, shop.root.join(shop.file("link"))).unwrap();
        let text = shop.read("a.x");
        let change = shop.edit_all(v1_to_v2());
        assert_eq!(shop.read("a.x"), text.replace("/v1/", "/v2/"));
        shop.undo(&change);
        assert!(shop.read("a.x") == text && shop.root.join(shop.file("link")).is_symlink());
    }
}

#[test]
fn each_field_is_replaced_alone() {
    for mut shop in shops() {
        let content = Content {
            headers: rows(&[("X-Kind", "old-headers old-headers")]),
            json: r#"{"kind": "old-body"}"#.into(),
            script: "// old-scripts".into(),
            tests: "// old-scripts".into(),
            docs: "old-docs".into(),
            ..get("{{host}}/old-url")
        };
        shop.request("old-name", &content);
        for field in ["url", "headers", "body", "scripts", "docs"] {
            let expected = shop.read("old-name.x").replace(&format!("old-{field}"), &format!("$1-{field}"));
            shop.edit_all(json!({"replace": {"old": "old-", "new": "$1-", "fields": [field]}}));
            assert_eq!(shop.read("old-name.x"), expected);
        }
    }
}

#[test]
fn a_text_in_an_idle_body_does_not_make_it_the_one_that_is_sent() {
    let mut shop = Fixture::new("bru");
    let text = shop.request_text("a", 1, "/a") + "\nbody:text {\n  old\n}\n";
    shop.write("a.x", &text);
    shop.edit_all(json!({"replace": {"old": "old", "new": "new", "fields": ["body"]}}));
    assert_eq!(shop.read("a.x"), text.replace("old", "new"));
}

#[test]
fn tags_are_added_and_removed_beside_the_others() {
    for mut shop in shops() {
        shop.request("a", &Content { tags: vec!["smoke", "old"], ..get("/a") });
        shop.request("b", &get("/b"));
        let reply = shop.edit_all(json!({"patch": {"tags": {"new": true, "smoke": true, "old": null}}}));
        assert_eq!(
            [shop.item("a.x")["tags"].take(), shop.item("b.x")["tags"].take()],
            [json!(["smoke", "new"]), json!(["new", "smoke"])]
        );
        assert_eq!(reply["warnings"], json!([]));
        assert_says(&shop.edit_all(json!({"patch": {"tags": ["only"]}}))["warnings"], "loses tags");
        shop.fails(
            "INVALID_ARGUMENT",
            "edit_requests",
            json!({"patch": {"tags": {"new": "yes"}}, "dryRun": true}),
        );
    }
}

#[test]
fn doing_nothing_is_said() {
    for mut shop in shops() {
        shop.request("a", &Content { headers: rows(&[("Referer", "/v1/")]), ..get("/a") });
        let reply = shop.edit_all(json!({"query": "nowhere", "patch": {"tags": ["x"]}}));
        assert_eq!((&reply["counts"]["matched"], &reply["changeId"]), (&json!(0), &Value::Null));
        assert_says(&reply["warnings"], "No request matches");
        let reply = shop.edit_all(v1_to_v2());
        assert_says(&reply["warnings"], "Nothing changes");
        assert_says(&reply["warnings"], "also in headers");
    }
}

#[test]
fn one_file_that_cannot_take_the_change_stops_all_of_it() {
    for mut shop in shops() {
        for stem in ["a", "b", "c"] {
            shop.request(stem, &get("/v1/x"));
        }
        shop.write("broken.x", format!("<<<<<<< HEAD\n{}", shop.request_text("broken", 4, "/v1/x")));
        let mut arguments = v1_to_v2();
        arguments["expectedRevision"] = shop.collection_revision();
        assert_says(&shop.fails("PARSE_ERROR", "edit_requests", arguments)["message"], &shop.file("broken"));

        // It cannot hold the text, so it is not meant; with a filter, there is no telling.
        assert_eq!(shop.edit_all(json!({"replace": {"old": "/x/", "new": ""}}))["counts"]["matched"], 3);
        let reply = shop.edit_all(json!({"method": "GET", "patch": {"tags": ["x"]}}));
        assert_says(&reply["warnings"], &shop.file("broken"));

        std::fs::remove_file(shop.root.join(shop.file("broken"))).unwrap();
        shop.ok(
            "create_request",
            json!({"name": "socket", "item": {"type": "ws-request", "request": {"url": "/v1/"}}}),
        );
        let patch = json!({"request": {"body": {"json": "{}"}}});
        let arguments = json!({"patch": patch, "expectedRevision": shop.collection_revision()});
        assert_says(
            &shop.fails("INVALID_ARGUMENT", "edit_requests", arguments)["message"],
            &shop.file("socket"),
        );
    }
}

#[test]
fn mistakes_are_refused() {
    for mut shop in shops() {
        shop.request("a", &get("/v1/a"));
        shop.request("b", &get("/v1/b"));
        assert_says(&shop.fails("INVALID_ARGUMENT", "edit_requests", v1_to_v2())["hint"], "dryRun");
        for mistake in
            [json!({}), json!({"replace": {"old": "", "new": "x"}}), json!({"patch": {"name": "Same"}})]
        {
            let mut arguments = mistake;
            arguments["dryRun"] = true.into();
            shop.fails("INVALID_ARGUMENT", "edit_requests", arguments);
        }
        let mut stale = v1_to_v2();
        stale["expectedRevision"] = shop.collection_revision();
        shop.request("c", &get("/v1/c"));
        shop.fails("REVISION_CONFLICT", "edit_requests", stale);
    }
}

#[test]
fn only_new_warnings_are_given_and_equal_ones_are_counted() {
    for mut shop in shops() {
        for stem in ["a", "b", "c"] {
            shop.request(stem, &get("/v1/:old"));
        }
        assert_eq!(shop.edit_all(v1_to_v2())["warnings"], json!([]));
        let reply = shop.edit_all(json!({"replace": {"old": "/v2/", "new": "/:tenant/"}}));
        assert_eq!(reply["warnings"].as_array().unwrap().len(), 1);
        assert_says(&reply["warnings"], ":tenant has no value in request.params. (3 times)");
    }
}
