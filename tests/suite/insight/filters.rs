//! Asking a check for part of its findings.

use brukit_tests::repository;
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, get, rows, shops};

fn fill(shop: &Fixture) {
    shop.environment("dev", None, &rows(&[("idle", "1")]), &[]);
    shop.request("a/one", &get("http://{{lost}}/{{gone}}"));
    shop.request("a/deep/two", &Content { upload: "missing.txt".into(), ..get("http://shop.test") });
    shop.request("ab/three", &Content { query: rows(&[("q", "1")]), ..get("http://{{lost}}") });
}

fn codes(reply: &Value) -> Vec<&str> {
    reply["items"].as_array().unwrap().iter().map(|problem| problem["code"].as_str().unwrap()).collect()
}

#[test]
fn filters_choose_the_items_and_hide_no_count() {
    for mut shop in shops() {
        fill(&shop);
        let all = shop.ok("check_collection", json!({}));
        let by_code = json!({"MISSING_FILE": 1, "PARAMS_OUT_OF_STEP": 1, "UNDEFINED_VARIABLE": 3, "UNUSED_VARIABLE": 1});
        assert_eq!(all["byCode"], by_code);
        for (filter, expected) in [
            (json!({"severity": "warning"}), &["PARAMS_OUT_OF_STEP", "UNUSED_VARIABLE"][..]),
            (json!({"codes": ["unused_variable", "MISSING_FILE"]}), &["MISSING_FILE", "UNUSED_VARIABLE"]),
            (json!({"severity": "error", "codes": ["UNUSED_VARIABLE"]}), &[]),
        ] {
            let reply = shop.ok("check_collection", filter);
            assert_eq!((codes(&reply), &reply["total"]), (expected.to_vec(), &json!(expected.len())));
            assert_eq!([&reply["counts"], &reply["byCode"]], [&all["counts"], &by_code]);
        }

        let first = shop.ok("check_collection", json!({"severity": "error", "limit": 3}));
        let rest = shop.ok("check_collection", json!({"severity": "error", "cursor": first["nextCursor"]}));
        assert_eq!(rest["items"], json!([all["items"][3]]));
        shop.fails("INVALID_ARGUMENT", "check_collection", json!({"cursor": first["nextCursor"]}));
    }
}

#[test]
fn a_folder_is_checked_with_what_lies_outside_it() {
    for mut shop in shops() {
        fill(&shop);
        shop.request(
            "login",
            &Content { after_response: rows(&[("gone", "res.body")]), ..get("http://shop.test") },
        );
        let reply = shop.ok("check_collection", json!({"parentPath": "a"}));
        assert_eq!(reply["byCode"], json!({"MISSING_FILE": 1, "UNDEFINED_VARIABLE": 1}));
        assert_eq!([&reply["files"], &reply["total"], &reply["counts"]["error"]], [2, 2, 2]);

        shop.write("old/a.x", "{");
        shop.patch_settings(".", json!({"config": {"ignore": ["old"]}})).unwrap();
        let ignored = shop.ok("check_collection", json!({"parentPath": "old"}));
        assert!(ignored["warnings"].to_string().contains("Nothing was checked"), "{ignored}");
        shop.fails("NOT_FOUND", "check_collection", json!({"parentPath": "b"}));
    }
}

#[test]
fn an_unknown_code_is_refused_with_every_code_that_the_manual_has() {
    let mut shop = Fixture::new("bru");
    let error = shop.fails("INVALID_ARGUMENT", "check_collection", json!({"codes": ["UNUSED_VARIABLES"]}));
    let hint = error["hint"].as_str().unwrap();
    assert!(hint.starts_with(r#"Did you mean "UNUSED_VARIABLE"?"#), "{hint}");
    let manual = std::fs::read_to_string(repository().join("docs/checking.md")).unwrap();
    let (_, table) = manual.split_once("| Code | Severity | Meaning |").unwrap();
    let documented = table.lines().skip(2).map_while(|row| row.split('`').nth(1));
    let mut documented: Vec<&str> = documented.collect();
    let mut offered: Vec<&str> =
        hint.trim_end_matches('.').split_once("one of ").unwrap().1.split(", ").collect();
    documented.sort_unstable();
    offered.sort_unstable();
    assert_eq!(offered, documented);
    shop.fails("INVALID_ARGUMENT", "check_collection", json!({"severity": "fatal"}));
}
