//! `compare_runs`, between kept runs and with a saved one.

use brukit_tests::{Api, Response};
use serde_json::{Value, json};

use super::{PAIRS, Shop, assert_mentions};

/// A shop whose server answers by the `release` that a request names.
fn shop(pair: (&'static str, &'static str)) -> Shop {
    let api = Api::start(|request| {
        let (path, release) = request.url.split_once("?release=").unwrap();
        let release: u16 = release.parse().unwrap();
        let (at, id) = (
            format!("2026-01-0{release}T10:00:00Z"),
            format!("0b1e6c1a-7c1d-4e55-9d0a-3f2b6a1c9e1{release}"),
        );
        match path {
            "/price" => Response::json(200, &json!({"at": at, "rows": [{"id": id, "price": release}]})),
            "/gone" => Response::json(if release == 1 { 200 } else { 404 }, &Value::Null),
            "/cover" => Response { status: 200, headers: Vec::new(), body: vec![0, 0xff, release as u8] },
            "/many" => Response::json(200, &(0..2000).map(|row| format!("{row} of {release}")).collect()),
            _ => Response::json(200, &json!({"at": at})),
        }
    });
    Shop::start(pair, api, |_| {})
}

fn add(shop: &mut Shop, name: &str, path: &str) {
    shop.add(name, json!({"url": format!("{{{{base}}}}/{path}?release={{{{release}}}}")}));
}

fn run(shop: &mut Shop, target: &str, release: u8) -> Value {
    shop.run(target, json!({"runtimeOverrides": {"release": release}}))
}

#[test]
fn a_run_is_compared_with_the_one_before_it_and_with_a_saved_one() {
    for pair in PAIRS {
        let mut shop = shop(pair);
        for name in ["same", "price", "gone", "cover", "old"] {
            add(&mut shop, name, name);
        }
        let before = run(&mut shop, ".", 1);
        shop.save(&before, json!({"as": "json", "path": "base.json"}));
        std::fs::remove_file(shop.root.join(shop.file("old"))).unwrap();
        add(&mut shop, "new", "new");
        shop.run("same", json!({"includeTags": ["none"]}));
        let id = run(&mut shop, ".", 2)["runId"].take();

        let reply = shop.server.ok("compare_runs", json!({"runId": id}));

        let counts = json!({"same": 1, "different": 3, "onlyInThis": 1, "onlyInOther": 1, "volatile": 3, "newlyFailed": 1});
        assert_eq!((&reply["counts"], &reply["otherRunId"]), (&counts, &before["runId"]));
        assert_eq!(reply["items"][1]["relativePath"], shop.file("price"));
        assert_eq!(
            reply["items"][1]["differences"],
            json!([{"pointer": "/body/rows/0/price", "before": 1, "after": 2}])
        );
        assert_eq!(
            reply["items"][0]["differences"],
            json!([
                {"pointer": "/verdict", "before": "passed", "after": "failed"},
                {"pointer": "/status", "before": 200, "after": 404},
            ])
        );
        assert_mentions(&reply["items"][2]["differences"], &["SHA-256"]);
        assert_eq!(
            [&reply["onlyInThis"][0], &reply["onlyInOther"][0]],
            [&shop.file("new"), &shop.file("old")]
        );

        let saved = shop.server.ok("compare_runs", json!({"runId": id, "otherPath": "base.json"}));
        assert_eq!((&saved["counts"], &saved["items"]), (&counts, &reply["items"]));
        let ignoring =
            json!({"runId": id, "otherRunId": before["runId"], "ignore": ["price", "/status", "/verdict"]});
        assert_eq!(shop.server.ok("compare_runs", ignoring)["counts"]["different"], 1);
        shop.server.fails("NOT_FOUND", "compare_runs", json!({"runId": before["runId"]}));
    }
}

#[test]
fn many_differences_come_in_small_pages() {
    let mut shop = shop(PAIRS[1]);
    for number in 0..12 {
        add(&mut shop, &format!("many {number}"), "many");
    }
    let [_, later] = [1, 2].map(|release| run(&mut shop, ".", release));
    let (mut cursor, mut paths) = (Value::Null, Vec::new());
    loop {
        let mut page = shop.server.ok("compare_runs", json!({"runId": later["runId"], "cursor": cursor}));
        assert!(page.to_string().len() < 4000 && page.to_string().starts_with(r#"{"counts""#), "{page}");
        assert_eq!(page["items"][0]["moreDifferences"], 1990);
        paths.extend(page["items"].as_array().unwrap().iter().map(|item| item["relativePath"].clone()));
        cursor = page["nextCursor"].take();
        if cursor.is_null() {
            break;
        }
    }
    assert_eq!(paths, Vec::from_iter((0..12).map(|number| format!("many {number}.yml"))));
}

#[test]
fn version_one_stays_readable_and_other_files_are_named_without_being_quoted() {
    let mut shop = shop(PAIRS[1]);
    add(&mut shop, "price", "price");
    let id = run(&mut shop, "price", 2)["runId"].take();
    let arguments = json!({"runId": id, "otherPath": "other.json"});
    let saved = r#"{"format": "brukit-run", "version": 1, "addedLater": true, "results": [{"index": 0,
        "relativePath": "price.yml", "status": "passed", "response": {"status": 200, "body": {"rows": []}}}]}"#;
    shop.write("other.json", format!("\u{feff}{}", saved.replace('\n', "\r\n")));
    let reply = shop.server.ok("compare_runs", arguments.clone());
    assert_eq!(reply["items"][0]["differences"][0]["pointer"], "/body/rows/0");

    for (text, code, cause) in [
        (saved.replace("\"version\": 1", "\"version\": 2"), "PARSE_ERROR", "version 2"),
        (saved.replace("passed", "kept-private"), "PARSE_ERROR", "line 2"),
        (saved[..90].to_owned(), "PARSE_ERROR", "cut short"),
        ("KEY=kept-private".to_owned(), "PARSE_ERROR", "not JSON"),
        (r#"[{"results": ["kept-private"]}]"#.to_owned(), "INVALID_ARGUMENT", "brukit-run"),
    ] {
        shop.write("other.json", text);
        let error = shop.server.fails(code, "compare_runs", arguments.clone()).to_string();
        assert!(error.contains(cause) && !error.contains("kept-private"), "{error}");
    }
}
