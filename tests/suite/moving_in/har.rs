//! A browser's recording.

use brukit_tests::Api;
use serde_json::{Value, json};

use super::assert_losses;
use crate::fixture::{Fixture, rows, shops};

fn entry(method: &str, url: &str, headers: &[(&str, &str)], mut request: Value) -> Value {
    let headers = headers.iter().map(|(name, value)| json!({"name": name, "value": value}));
    (request["method"], request["url"], request["headers"]) = (method.into(), url.into(), headers.collect());
    json!({"request": request, "response": {"content": {"mimeType": "application/json", "text": "made-up-answer"}}})
}

fn recording(base: &str) -> Value {
    let browser = [
        (":path", "/"),
        ("User-Agent", "A"),
        ("sec-ch-ua", "B"),
        ("Cookie", "sid=made-up-1"),
        ("X-Shelf", "north"),
    ];
    let body = |media_type: &str, text: &str| json!({"postData": {"mimeType": media_type, "text": text}});
    let fields = json!([{"name": "a b", "value": "1%262"}, {"name": "password", "value": "made-up-3"}]);
    let mut script = entry("GET", &format!("{base}/app"), &[], json!({}));
    script["_resourceType"] = "script".into();
    json!({"log": {"entries": [
        entry("GET", &format!("{base}/books?q=a%20b"), &browser, json!({})),
        entry("GET", &format!("{base}/books?q=a%20b"), &[], json!({})),
        entry("OPTIONS", &format!("{base}/books"), &[("Access-Control-Request-Method", "POST")], json!({})),
        entry("POST", &format!("{base}/books"), &[("authorization", "Bearer made-up-2")], body("application/json", r#"{"a":"{{base}}"}"#)),
        entry("POST", &format!("{base}/books"), &[], json!({"postData": {"mimeType": "application/x-www-form-urlencoded", "params": fields}})),
        entry("PUT", &format!("{base}/{{{{base}}}}"), &[], json!({"bodySize": 9})),
        entry("GET", &format!("{base}/logo.PNG?v=1"), &[], json!({})),
        script,
        entry("GET", "data:image/png;base64,AA", &[], json!({})),
        entry("GET", "wss://shop.test/live", &[], json!({})),
        entry("GET", "https://ads.example.test/pixel", &[], json!({})),
    ]}})
}

#[test]
fn the_calls_of_a_page_are_sent_as_they_were_recorded() {
    let api = Api::echo();
    for mut shop in shops() {
        shop.environment("dev", None, &rows(&[("base", "never sent")]), &[]);
        let mut arguments = shop.export(recording(&api.url()));
        arguments["hosts"] = json!(["127.0.0.1"]);
        let reply = shop.ok("import_requests", arguments);
        assert_losses(&reply, &[("Entry 6", "did not record its body"), ("Entry 10", "WebSocket")]);
        let left_out =
            json!({"assets": 2, "preflights": 1, "repeats": 1, "otherHosts": 1, "notHttp": 2, "headers": 3});
        assert_eq!((&reply["imported"], &reply["counts"]["leftOut"]), (&json!(4), &left_out));
        shop.assert_nowhere("made-up-", &reply);
        assert_eq!(shop.refused_by_desktop(), [""; 0]);

        let values = json!({"cookie": "sid=1", "token": "2", "password": "3"});
        shop.ok("run_collection", json!({"environment": "dev", "runtimeOverrides": values}));
        let sent = api.take();
        let lines = sent.iter().map(|it| format!("{} {} {}", it.method, it.url, it.body));
        assert_eq!(
            Vec::from_iter(lines),
            [
                "GET /books?q=a%20b ",
                r#"POST /books {"a":"{\u007bbase}}"}"#,
                "POST /books a+b=1%262&password=3",
                "PUT /%7B%7Bbase%7D%7D ",
            ]
        );
        assert_eq!(
            ["cookie", "x-shelf", "sec-ch-ua"].map(|name| sent[0].header(name)),
            [Some("sid=1"), Some("north"), None]
        );
        assert_eq!(sent[1].header("authorization"), Some("Bearer 2"));
    }
}

#[test]
fn all_can_be_kept_and_a_wrong_host_gets_the_right_ones() {
    let mut shop = Fixture::new("yml");
    shop.restart_with("BRUNO_CLI_PATH", shop.root.clone());
    let mut arguments = shop.export(recording("http://shop.test"));
    arguments["hosts"] = json!(["*.shop.test"]);
    let hint = shop.fails("INVALID_ARGUMENT", "import_requests", arguments.clone())["hint"].take();
    assert!(hint.to_string().contains("ads.example.test, shop.test"), "{hint}");
    (arguments["hosts"], arguments["keepAll"]) = (Value::Null, true.into());
    assert_eq!(shop.ok("import_requests", arguments)["imported"], 9);
    assert!(shop.read("export/GET books.x").contains("sec-ch-ua"));
}

#[test]
fn a_recording_that_would_make_the_collection_too_large_is_refused() {
    let mut shop = Fixture::new("bru");
    shop.restart_with("BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT", "4");
    let error = shop.fails("LIMIT_EXCEEDED", "import_requests", shop.export(recording("http://shop.test")));
    assert!(error["message"].to_string().contains("7 files"), "{error}");
}

#[test]
fn an_upload_that_the_page_named_is_switched_off() {
    let mut shop = Fixture::new("bru");
    let form = json!({"postData": {"mimeType": "multipart/form-data", "params": [{"name": "f", "fileName": ".env"}]}});
    let reply =
        shop.import_export(json!({"log": {"entries": [entry("POST", "http://shop.test/a", &[], form)]}}));
    assert_losses(&reply, &[("Entry 1", "upload is disabled")]);
    assert_eq!(shop.item("export/POST a.x")["request"]["body"]["multipartForm"][0]["enabled"], false);
}
