//! Reads that show less.

use serde_json::{Value, json};

use super::text;
use crate::fixture::{get, shops};

#[test]
fn a_brief_request_has_its_examples_by_name_and_cannot_empty_them() {
    for mut shop in shops() {
        let response = json!({"status": 200, "body": {"type": "text", "content": "x".repeat(5_000)}});
        let examples = json!({"found": {"response": response}, "again": {"response": response}});
        shop.ok(
            "create_request",
            json!({"name": "a", "item": {"request": {"url": "shop.test"}, "examples": examples}}),
        );
        let mut expected = shop.ok("get_request", json!({"relativePath": "a.x"}));
        expected["item"]["examples"] = json!(["found", "again"]);
        let brief = shop.ok("get_request", json!({"relativePath": "a.x", "brief": true}));
        assert_eq!(brief, expected);
        assert!(brief.to_string().len() < 600, "{brief}");

        shop.fails("INVALID_ARGUMENT", "update_request", shop.patching("a.x", brief["item"].clone()));
        let one = json!({"relativePath": "a.x", "brief": true, "field": "examples[1].response.body.content"});
        assert_eq!(shop.ok("get_request", one)["total"], 5_000);

        shop.request("b", &get("shop.test"));
        assert_eq!(
            shop.ok("get_request", json!({"relativePath": "b.x", "brief": true}))["item"],
            shop.item("b.x")
        );
    }
}

#[test]
fn a_listing_has_the_chosen_members_of_as_many_items_as_fit() {
    for mut shop in shops() {
        for seq in 1..=600 {
            shop.write(&format!("f/request {seq}.x"), shop.request_text("a", seq, "shop.test"));
        }
        shop.write("f/request 600.x", "{");
        let whole = shop.ok("list_items", json!({"limit": 3}));
        let every = ["type", "name", "relativePath", "revision", "seq", "method", "url", "tags", "error"];
        assert_eq!(shop.ok("list_items", json!({"limit": 3, "fields": every})), whole);
        assert_eq!(shop.ok("list_items", json!({"limit": 3, "fields": []})), whole);
        let chosen = shop.ok("list_items", json!({"limit": 2, "fields": ["url", "name"]}));
        assert_eq!(chosen["items"], json!([{"name": "f"}, {"name": "a", "url": "shop.test"}]));

        let (mut arguments, mut pages) = (json!({"fields": ["relativePath", "error"]}), Vec::new());
        while pages.is_empty() || !arguments["cursor"].is_null() {
            let mut page = shop.ok("list_items", arguments.clone());
            assert!(page.to_string().len() < 13_500);
            arguments["cursor"] = page["nextCursor"].take();
            pages.push(serde_json::from_value::<Vec<Value>>(page["items"].take()).unwrap());
        }
        let all = pages.concat();
        assert_eq!((pages.len(), all.len()), (2, 601));
        assert_eq!(all.iter().filter(|item| item["error"]["code"] == "PARSE_ERROR").count(), 1);

        let error = shop.fails("INVALID_ARGUMENT", "list_items", json!({"fields": ["name", "path"]}));
        assert_eq!(error["field"], "fields[1]");
        assert!(text(&error["hint"]).contains(&every.join(", ")), "{error}");
    }
}
