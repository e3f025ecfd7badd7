//! What creating and patching a request mean.

use brukit_tests::{sha256, tree};
use serde_json::{Value, json};

use super::{first_loss, lines_lost, text, warns};
use crate::fixture::{Fixture, shops};

/// A request as people write it by hand: no settings, and a listed param that the URL lacks.
pub(super) fn handwritten(shop: &Fixture) -> &'static str {
    shop.pick(
        "meta {\n  name: Stock\n  type: http\n  seq: 1\n}\n\nget {\n  url: {{host}}/stock\n}\n\n\
         params:query {\n  colour: red\n  ~size: 9\n}\n\nheaders {\n  X-Till: 4\n}\n",
        "# By hand\ninfo:\n  name: Stock\n  type: http\n  seq: 1\n\nhttp:\n  method: GET\n  url: \"{{host}}/stock\"\n  params:\n    \
         - name: colour\n      value: red\n      type: query\n    - name: size\n      value: 009\n      type: query\n      \
         disabled: true\n  headers:\n    - name: X-Till\n      value: \"4\" # ours\n",
    )
}

pub(super) fn stock(shop: &Fixture) -> String {
    let file = shop.file("Stock");
    shop.write(&file, handwritten(shop));
    file
}

#[test]
fn a_request_is_created_described_and_read() {
    for mut shop in shops() {
        let request = json!({"method": "GET", "url": "{{baseUrl}}/users", "headers": [], "params": [], "body": {"mode": "none"}});
        let item = json!({"type": "http-request", "request": request});
        let created =
            shop.ok("create_request", json!({"parentPath": "Users", "name": "List Users", "item": item}));
        let file = shop.file("Users/List Users");
        assert_eq!(
            (&created["relativePath"], &created["revision"]),
            (&json!(file), &json!(sha256(shop.read(&file))))
        );
        assert_eq!(created["changed"][0]["relativePath"], shop.file("Users/folder"));
        assert_eq!(created["warnings"], json!([]));

        let patched = shop.patch(&file, json!({"description": "Returns all users"}));
        assert_eq!(warns(&patched, "request.docs"), shop.format == "bru");
        let item = shop.item(&file);
        assert_eq!(item.pointer(shop.pick("/request/docs", "/description")).unwrap(), "Returns all users");
        assert_eq!(
            [&item["seq"], &item["request"]["auth"]["mode"], &item["settings"]["encodeUrl"]],
            [&json!(1), &json!("inherit"), &json!(true)]
        );

        let second = shop.ok("create_request", json!({"parentPath": "Users", "name": "B", "item": {}}));
        assert_eq!(shop.item(text(&second["relativePath"]))["seq"], 2);
        shop.fails(
            "ALREADY_EXISTS",
            "create_request",
            json!({"parentPath": "Users", "name": "list users", "item": {}}),
        );
    }
}

#[test]
fn the_url_follows_its_rows() {
    for mut shop in shops() {
        let file = stock(&shop);
        assert!(warns(
            &shop.ok("get_request", json!({"relativePath": file})),
            "\"colour\" is enabled but not in the URL"
        ));
        shop.patch(&file, json!({"request": {"params": {"limit": 5}}}));
        let read = shop.ok("get_request", json!({"relativePath": file}));
        assert_eq!(read["item"]["request"]["url"], "{{host}}/stock?colour=red&limit=5");
        assert!(!warns(&read, "URL"), "{read}");
        assert_eq!(lines_lost(handwritten(&shop), &shop.read(&file)).len(), 1);
    }
}

#[test]
fn new_settings_do_not_switch_url_encoding_on() {
    for mut shop in shops() {
        let file = stock(&shop);
        let item = shop.item(&file);
        assert_eq!(item["settings"], json!({"encodeUrl": false}));
        shop.patch(&file, json!({"settings": {"timeout": 250}}));
        shop.ok("create_request", json!({"name": "Copy", "item": item}));
        let texts = [shop.read(&file), shop.read(&shop.file("Copy"))];
        for reading in shop.bruno_reads("request", &texts, json!({})) {
            assert_eq!(reading["model"]["settings"]["encodeUrl"], false);
        }
    }
}

#[test]
fn yaml_says_what_a_switch_of_mode_removes() {
    for mut shop in shops() {
        let file =
            shop.create("A", json!({"body": {"json": {"a": 1}}, "auth": {"bearer": {"token": "{{t}}"}}}));
        let reply = shop
            .patch(&file, json!({"request": {"body": {"formUrlEncoded": {"a": "1"}}, "auth": "inherit"}}));
        let request = shop.item(&file)["request"].take();
        assert_eq!([&request["body"]["mode"], &request["auth"]["mode"]], ["formUrlEncoded", "inherit"]);
        for (part, member) in [("body", "json"), ("auth", "bearer")] {
            assert_eq!(request[part][member].is_null(), shop.format == "yml");
            assert_eq!(warns(&reply, &format!("request.{part}.{member} is removed")), shop.format == "yml");
        }
    }
}

#[test]
fn a_feature_that_is_too_new_for_desktop_3_is_named_once() {
    for mut shop in shops() {
        let file = shop.create("A", json!({"url": "u"}));
        let features = [
            json!({"request": {"vars": {"req": {"n": {"value": 1, "dataType": "number"}}}}}),
            json!({"request": {"auth": {"akamaiEdgegrid": {"accessToken": "{{t}}"}}}}),
            json!({"settings": {"omitHeaders": ["Accept"]}}),
        ];
        for feature in features {
            let reply = shop.patch(&file, feature);
            assert!(warns(&reply, "3.4.2") || warns(&reply, "Bruno 4."), "{reply}");
        }
        assert_eq!(shop.patch(&file, json!({"request": {"url": "v"}}))["warnings"], json!([]));
    }
}

#[test]
fn a_request_changes_its_type() {
    for mut shop in shops() {
        let file = shop.create("A", json!({"url": "u", "headers": {"A": "1"}}));
        let patch = json!({"type": "graphql-request", "request": {"method": "POST", "body": {"graphql": {"query": "{ a }"}}}});
        shop.patch(&file, patch.clone());
        let item = shop.bruno_reads("request", &[shop.read(&file)], json!({}))[0]["model"].take();
        assert_eq!(first_loss(&patch, &item), None);
        assert_eq!([&item["request"]["url"], &item["request"]["headers"][0]["name"]], ["u", "A"]);
    }
}

#[test]
fn a_long_text_is_cut_paged_and_edited_in_place() {
    for mut shop in shops() {
        let body: String = (0..6_000).map(|line| format!("línea \"{line}\"\n")).collect::<String>() + "end";
        let file = shop.create("Big", json!({"body": {"text": body}}));
        let answer = shop.server.call("get_request", shop.with(json!({"relativePath": file})));
        assert!(answer.text.len() < 10_000 && answer.text.contains("cut by brukit"), "{}", answer.text.len());
        let cut = answer.result["structuredContent"]["item"].clone();
        let error = shop.fails("INVALID_ARGUMENT", "update_request", shop.patching(&file, cut.clone()));
        assert_eq!(error["field"], "request.body.text");
        shop.fails("INVALID_ARGUMENT", "create_request", json!({"name": "Copy", "item": cut}));

        let mut replacing = shop.patching(&file, Value::Null);
        replacing["replaceText"] =
            json!([{"field": "request.body.text", "old": "\"4711\"", "new": "changed"}]);
        assert!(text(&shop.ok("update_request", replacing)["diff"]).len() < 500);

        let (mut whole, mut offset) = (String::new(), json!(0));
        while !offset.is_null() {
            let mut page = shop.ok(
                "get_request",
                json!({"relativePath": file, "field": "request.body.text", "offset": offset}),
            );
            assert!(page.to_string().len() < 38_000);
            whole += text(&page["text"]);
            offset = page["nextOffset"].take();
        }
        assert!(whole == body.replace("\"4711\"", "changed"));
        let error = shop.fails(
            "NOT_FOUND",
            "get_request",
            json!({"relativePath": file, "field": "request.body.txt"}),
        );
        assert!(text(&error["hint"]).contains("request.body.text"), "{error}");
    }
}

#[test]
fn a_dry_run_and_a_change_to_nothing_write_nothing() {
    for mut shop in shops() {
        let file = stock(&shop);
        let modified = |shop: &Fixture| std::fs::metadata(shop.root.join(&file)).unwrap().modified().unwrap();
        let before = (tree(&shop.root), modified(&shop));
        let mut arguments = shop.patching(&file, json!({"name": "Other"}));
        arguments["dryRun"] = true.into();
        let reply = shop.ok("update_request", arguments.clone());
        assert!(text(&reply["diff"]).contains("+  name: Other"), "{reply}");
        assert_eq!(reply["revision"], arguments["expectedRevision"]);
        shop.ok("create_request", json!({"parentPath": "New", "name": "A", "item": {}, "dryRun": true}));
        assert_eq!(shop.patch(&file, json!({"request": {"headers": {"x-till": 4}}}))["diff"], "");
        assert!((tree(&shop.root), modified(&shop)) == before);
    }
}

#[test]
fn a_request_resolves_through_its_folder_and_environment() {
    for mut shop in shops() {
        let file = stock(&shop);
        shop.ok("create_environment", json!({"name": "dev", "variables": {"host": "http://dev.test"}}));
        shop.patch_settings(".", json!({"request": {"headers": {"X-Shared": "yes"}}})).unwrap();
        let resolved =
            shop.ok("get_request", json!({"relativePath": file, "environment": "dev"}))["resolved"]
                .to_string();
        assert!(resolved.contains("http://dev.test/stock") && resolved.contains("X-Shared"), "{resolved}");
        assert!(shop.ok("get_request", json!({"relativePath": file}))["resolved"].is_null());
    }
}

#[test]
fn the_examples_of_the_resource_work() {
    for mut shop in shops() {
        let page = shop.server.request("resources/read", json!({"uri": "bruno://item-model"}));
        let examples: Vec<&str> =
            text(&page["result"]["contents"][0]["text"]).split("```json").skip(1).collect();
        assert!(examples.len() >= 9);
        for example in examples {
            let mut call: Value = serde_json::from_str(example.split("```").next().unwrap()).unwrap();
            let mut arguments = call["arguments"].take();
            let place = arguments["relativePath"].as_str().unwrap_or(".").to_owned();
            let reply = match text(&call["tool"]) {
                "update_folder" | "update_collection" => {
                    shop.patch_settings(&place, arguments["patch"].take()).unwrap()
                }
                "update_request" => {
                    arguments["relativePath"] = shop.file(&place).into();
                    arguments["expectedRevision"] = sha256(shop.read(&shop.file(&place))).into();
                    shop.ok("update_request", arguments)
                }
                tool => shop.ok(tool, arguments),
            };
            assert_ne!(reply["diff"], "", "{example}");
        }
        let renew = shop.item(&shop.file("Loans/Renew"))["request"].take();
        assert_eq!(renew["url"], "{{baseUrl}}/loans/:id/renewals?lang=en");
        assert_eq!(renew["body"]["json"], "{\n  \"weeks\": {{weeks}}\n}");
    }
}

#[test]
fn a_colon_inside_a_segment_is_no_path_param() {
    for mut shop in shops() {
        let file = shop.create("a", json!({"url": "http://shop.test/v2/people/(id:abc)/:kind"}));
        let reply = shop.ok("get_request", json!({"relativePath": file}));
        let params = reply["item"]["request"]["params"].as_array().unwrap();
        assert_eq!(Vec::from_iter(params.iter().map(|row| &row["name"])), ["kind"]);
        assert!(!shop.ok("check_collection", json!({})).to_string().contains("abc"));
    }
}

#[cfg(unix)]
#[test]
fn a_path_that_the_system_cannot_hold_is_refused_before_anything_is_written() {
    for mut shop in shops() {
        let parent = vec!["d".repeat(200); 25].join("/");
        let item = json!({"request": {"url": "http://shop.test"}});
        shop.fails(
            "LIMIT_EXCEEDED",
            "create_request",
            json!({"parentPath": parent, "name": "a", "item": item}),
        );
        assert_eq!(shop.ok("list_items", json!({}))["total"], 0);
        shop.create("a", json!({"url": "http://shop.test"}));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn so_is_a_move_that_would_give_such_a_path_to_something_inside() {
    for mut shop in shops() {
        let room = 4_000 - shop.root.as_os_str().len();
        let deep = format!("top/{}", format!("{}/", "d".repeat(49)).repeat(room / 50));
        shop.request(&format!("{deep}a"), &crate::fixture::get("http://shop.test"));
        let long = "n".repeat(200);

        let revision = shop.ok("get_folder", json!({"relativePath": "top"}))["revision"].take();
        let arguments = json!({"relativePath": "top", "expectedRevision": revision, "name": long});
        shop.fails("LIMIT_EXCEEDED", "move_folder", arguments);
        let revision = shop.collection_revision();
        let arguments = json!({"destinationRoot": shop.sandbox.path(&long), "expectedRevision": revision});
        shop.fails("LIMIT_EXCEEDED", "move_collection", arguments);
    }
}
