//! Which files are imported, and how the others are refused.

use brukit_tests::{FORMATS, samples, tree};
use serde_json::{Value, json};

use super::collection;
use crate::fixture::Fixture;

fn one_request() -> Value {
    collection(json!({"item": [{"name": "A", "request": "http://shop.test/é"}]}))
}

#[test]
fn a_file_is_known_by_its_contents_however_it_was_saved() {
    let mut shop = Fixture::new("yml");
    let windows = format!("\u{feff}{:#}\n", one_request()).replace('\n', "\r\n");
    for (name, contents) in [("a.txt", windows), ("b.har", json!({"collection": one_request()}).to_string())]
    {
        shop.ok("import_requests", json!({"path": shop.sandbox.write(name, contents), "name": name}));
        assert_eq!(shop.item(&format!("{name}/A.x"))["request"]["url"], "http://shop.test/é");
    }
    let har = json!({"log": {"entries": [{"request": {"method": "GET", "url": "http://shop.test/a"}}]}});
    assert_eq!(shop.import_export(format!("\u{feff}{har}"))["imported"], 1);
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_cause() {
    let mut shop = Fixture::new("bru");
    let whole = one_request().to_string();
    for (contents, code, part) in [
        (
            json!({"id": "a", "name": "Old", "order": [], "requests": []}).to_string(),
            "INVALID_ARGUMENT",
            "v2.1",
        ),
        (whole[..whole.len() - 30].to_owned(), "PARSE_ERROR", "line 1"),
        (json!({"_type": "export", "__export_format": 3}).to_string(), "INVALID_ARGUMENT", "version 4 and 5"),
        (json!({"a": 1}).to_string(), "INVALID_ARGUMENT", "Postman collection or environment"),
    ] {
        let error = shop.fails(code, "import_requests", shop.export(contents));
        assert!(error.to_string().contains(part), "{error}");
    }
    let mut with_hosts = shop.export(&whole);
    with_hosts["hosts"] = json!(["shop.test"]);
    assert!(shop.fails("INVALID_ARGUMENT", "import_requests", with_hosts).to_string().contains("HAR"));

    let huge = shop.sandbox.path("huge.har");
    std::fs::File::create(&huge).unwrap().set_len(65 << 20).unwrap();
    let error = shop.server.fails("LIMIT_EXCEEDED", "import_requests", shop.with(json!({"path": huge})));
    assert!(error.to_string().contains("64 MiB") && tree(&shop.root).len() == 1, "{error}");
}

#[test]
fn without_bru_the_error_says_how_to_get_it() {
    let mut shop = Fixture::build("shop", "yml", |sandbox, command| {
        command.env_remove("BRUNO_CLI_PATH").env("PATH", sandbox.home());
    });
    let error = shop.fails("CLI_UNAVAILABLE", "import_requests", shop.export(one_request()));
    assert!(error["hint"].to_string().contains("bruno-mcp install-bru"), "{error}");
    let reply = shop.import_export(json!({"name": "dev", "values": [{"key": "a", "value": "1"}]}));
    assert_eq!(reply["relativePath"], "environments/dev.yml");
}

#[test]
fn members_of_any_wrong_type_are_no_crash() {
    let mut shop = Fixture::new("bru");
    for (number, odd) in
        [json!(7), json!("a"), json!([7, null, "a", []]), json!({"a": 1}), json!(true)].iter().enumerate()
    {
        let members = |names: &str| names.split(' ').map(|name| (name, odd.clone())).collect::<Value>();
        let mut items =
            vec![members("name request response event auth variable item protocolProfileBehavior")];
        items.push(json!({"request": members("url method header body auth description"), "response": [members("originalRequest body code header")]}));
        for (mode, kind) in
            [("raw", "oauth2"), ("graphql", "basic"), ("formdata", "apikey"), ("file", "ntlm")]
        {
            let (body, auth) = (json!({"mode": mode, mode: odd}), json!({"type": kind, kind: odd}));
            items.push(json!({"request": {"method": "POST", "url": members("host path query variable auth"), "body": body, "auth": auth}}));
        }
        let mut insomnia = members(
            "url parameters headers body authentication settings scripts data kvPairData environment",
        );
        let resources =
            ["request", "request_group", "environment", "grpc_request", "websocket_request"].map(|kind| {
                insomnia["_type"] = kind.into();
                insomnia.clone()
            });
        let mut request = members("headers cookies postData method");
        request["url"] = "http://shop.test".into();
        for (index, source) in [
            collection(json!({"item": items, "variable": odd})),
            json!({"_type": "export", "__export_format": 4, "resources": resources}),
            json!({"type": "collection.insomnia.rest/5.0", "collection": [odd, insomnia], "environments": odd}),
            json!({"log": {"entries": [odd, {"request": request}]}}),
            json!({"values": [odd, members("key value")]}),
        ]
        .iter()
        .enumerate()
        {
            let mut arguments = shop.export(source);
            arguments["name"] = format!("Odd {number} {index}").into();
            shop.ok("import_requests", arguments);
        }
    }
    assert_eq!(shop.ok("check_collection", json!({"codes": ["PARSE_ERROR"]}))["total"], 0);
}

/// The requests in an export, counted without the code that is under test.
fn requests_in(source: &Value) -> usize {
    match (source["item"].as_array(), source["log"]["entries"].as_array()) {
        (Some(items), _) => items.iter().map(requests_in).sum(),
        (_, Some(entries)) => entries.len(),
        _ => usize::from(source["request"].is_object()),
    }
}

#[test]
#[ignore = "needs BRUKIT_SAMPLES"]
fn every_sample_export_imports_whole_into_both_formats() {
    let is_export = |path: &String| {
        (path.starts_with("exports/") || path.starts_with("har/")) && !path.ends_with("LICENSE")
    };
    let exports: Vec<_> = tree(&samples()).into_iter().filter(|(path, _)| is_export(path)).collect();
    assert!(exports.len() >= 8);
    for format in FORMATS {
        let (mut shop, mut total) = (Fixture::new(format), 0);
        for (index, (path, bytes)) in exports.iter().enumerate() {
            let requests = requests_in(&serde_json::from_slice(bytes).unwrap_or_default());
            let file = shop.sandbox.write(path, bytes);
            let reply = shop.ok(
                "import_requests",
                json!({"path": file, "name": format!("Sample {index}"), "keepAll": path.ends_with(".har")}),
            );
            total += requests;
            assert!(reply["imported"] == requests && reply.to_string().len() <= 4096, "{path}: {reply}");
            assert_eq!(shop.request_paths().len(), total, "{path}");
        }
        assert!(total >= 20);
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
    }
}
