//! `search_requests`.

use brukit_tests::{FORMATS, Server};
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, get, rows};

/// The stems of the requests that are found, in order.
fn found(server: &mut Server, shop: &Fixture, arguments: Value) -> Vec<String> {
    let page = server.ok("search_requests", shop.with(arguments));
    let stem = |item: &Value| item["relativePath"].as_str().unwrap().rsplit_once('.').unwrap().0.to_owned();
    page["items"].as_array().unwrap().iter().map(stem).collect()
}

#[test]
fn one_word_of_the_docs_finds_a_request_among_two_thousand() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        let documented =
            |docs: &str| Content { docs: format!("# Orders\nLists them.\n{docs}"), ..get("{{base}}/orders") };
        for number in 0..2000 {
            let docs = if number == 1234 { "Refunds need a Voucher first." } else { "Nothing special." };
            shop.request(&format!("f{}/r{number}", number / 50), &documented(docs));
        }
        let mut server = shop.sandbox.bruno();
        let text = server.text("search_requests", shop.with(json!({"query": "voucher"})));
        assert!(text.len() < 2000, "{text}");
        let page: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            (&page["total"], &page["items"][0]["relativePath"]),
            (&json!(1), &json!(shop.file("f24/r1234")))
        );
        let line = shop.line("f24/r1234.x", "Voucher");
        assert_eq!(
            page["items"][0]["match"],
            json!({"field": "request.docs", "line": line, "text": "Refunds need a Voucher first."})
        );

        // An edit from outside counts at once, even if it keeps the file's size.
        shop.request("f24/r1234", &documented("Refunds need a Receipt first."));
        shop.request("f0/r7", &documented("A voucher."));
        assert_eq!(found(&mut server, &shop, json!({"query": "voucher"})), ["f0/r7"]);

        let first = server.ok("search_requests", shop.with(json!({"query": "orders"})));
        assert!(first["total"] == 2000 && first.to_string().len() < 14_000);
        let next = json!({"query": "orders", "cursor": first["nextCursor"]});
        assert_ne!(server.ok("search_requests", shop.with(next.clone()))["items"][0], first["items"][0]);
        shop.request("new", &get("x"));
        server.fails("REVISION_CONFLICT", "search_requests", shop.with(next));
    }
}

#[test]
fn matches_are_ranked_and_filtered() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.request("a", &Content { json: "{\n\"größe\": \"invoice\"\n}".into(), ..get("h/x") });
        shop.request(
            "b",
            &Content { docs: "Pays an invoice late".into(), tags: vec!["smoke"], ..get("h/x") },
        );
        shop.request("billing/c", &get("h/invoice"));
        shop.folder("billing", &Content { tags: vec!["smoke"], ..Content::default() });
        shop.request("d invoice", &Content { tests: "late(); // an".into(), ..get("h/x") });
        shop.write("broken.x", "invoice {{{ :");
        let mut server = shop.sandbox.bruno();
        let mut search = |arguments| found(&mut server, &shop, arguments);
        assert_eq!(search(json!({"query": "INVOICE"})), ["d invoice", "billing/c", "b", "a"]);
        assert_eq!(search(json!({"query": "billing invoice"})), ["billing/c"]);
        assert_eq!(search(json!({"query": "late invoice"})).len(), 2);
        assert_eq!(search(json!({"query": "\"invoice late\""})), ["b"]);
        assert_eq!(search(json!({"query": "GRÖßE"})), ["a"]);
        assert_eq!(search(json!({"query": "inv.*"})), [""; 0]);
        assert_eq!(search(json!({"query": "invoice", "method": "post"})), ["a"]);
        assert_eq!(search(json!({"tags": ["smoke"]})), ["billing/c", "b"]);
        let page = server.ok("search_requests", shop.with(json!({"method": "GET"})));
        assert!(page["warnings"][0].as_str().unwrap().contains("could not be read"), "{page}");
        server.fails("INVALID_ARGUMENT", "search_requests", shop.with(json!({"query": " "})));
    }
}

#[test]
fn a_variable_is_followed_through_values_and_inheritance() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("base", "http://{{host}}")]), &[]);
        shop.folder("f", &Content { headers: rows(&[("X-Host", "{{host}}")]), ..Content::default() });
        shop.request("f/inherits", &get("x"));
        shop.request("f/replaces", &Content { headers: rows(&[("X-Host", "other")]), ..get("x") });
        shop.request("longer", &get("{{hostname}}/host"));
        shop.request("script", &Content { tests: "one();\nbru.getEnvVar('host');".into(), ..get("x") });
        shop.request("value", &get("{{base}}"));
        let mut server = shop.sandbox.bruno();
        assert_eq!(found(&mut server, &shop, json!({"variable": "host"})), ["f/inherits", "script", "value"]);
        let items = server.ok("search_requests", shop.with(json!({"variable": "{{host}}"})))["items"].take();
        assert_eq!(
            (&items[0]["indirect"], &items[1]["match"]["line"]),
            (&json!(true), &json!(shop.line("script.x", "host")))
        );

        shop.environment("dev", None, &rows(&[("base", "http://fixed")]), &[]);
        assert_eq!(found(&mut server, &shop, json!({"variable": "host"})), ["f/inherits", "script"]);
    }
}

#[test]
fn a_credential_is_neither_shown_nor_confirmed() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        let (headers, json) =
            (rows(&[("Authorization", "Bearer hush1")]), r#"{"user": "ann", "password": "hush2"}"#.into());
        shop.request("login", &Content { headers, json, ..get("http://ann:hush3@h.test/?token=hush4") });
        let mut server = shop.sandbox.bruno();
        assert_eq!(found(&mut server, &shop, json!({"query": "hush"})), [""; 0]);
        for query in ["ann", "password", "authorization"] {
            let text = server.text("search_requests", shop.with(json!({"query": query})));
            assert!(text.contains("login") && !text.contains("hush"), "{text}");
        }
    }
}

#[test]
fn without_a_root_every_collection_is_searched() {
    let shop = Fixture::new("bru");
    shop.request("one", &get("h/needle"));
    let other = shop.sandbox.collection("deep/other", "yml");
    shop.sandbox
        .write("deep/other/two.yml", "info:\n  name: needle\n  type: http\nhttp:\n  method: GET\n  url: h\n");
    let page = shop.sandbox.bruno().ok("search_requests", json!({"query": "needle"}));
    let roots: Vec<_> =
        page["items"].as_array().unwrap().iter().map(|item| &item["collectionRoot"]).collect();
    assert_eq!(json!(roots), json!([other, shop.root]));
}
