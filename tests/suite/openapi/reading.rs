//! What the reader makes of descriptions that are split, broken, circular, large or hostile.

use serde_json::{Value, json};

use super::{api_of, body_of, pets, says};
use crate::fixture::{Fixture, shops};

fn posting(schema: Value) -> Value {
    json!({"post": {"summary": "Send", "requestBody": {"content": {"application/json": {"schema": schema}}}}})
}

#[test]
fn references_lead_through_files_in_any_form() {
    for mut shop in shops() {
        shop.write(
            "api/paths/a b.yaml",
            "\u{feff}post:\r\n  summary: Send\r\n  requestBody:\r\n    $ref: '../parts.json#/a~1b'\r\n",
        );
        let body = json!({"content": {"application/json": {"schema": {"$ref": "../../common/pet.yaml"}}}});
        shop.write("api/parts.json", json!({"a/b": {"$ref": "#/body"}, "body": body}).to_string());
        shop.sandbox.write(
            "common/pet.yaml",
            "required: [name]\nproperties:\n  name: {$ref: '../shop/spec.json#/x-name'}\n",
        );
        let mut description = api_of(json!({"/a": {"$ref": "./api/paths/a%20b.yaml"}}));
        description["x-name"] = json!({"const": "Rex"});
        let reply = shop.import(&description);
        assert!(!says(&reply, "not followed"), "{reply}");
        assert_eq!(body_of(&shop.item("A/Send.x")), json!({"name": "Rex"}));
    }
}

#[test]
fn each_reference_that_is_not_followed_is_named_and_none_is_fetched() {
    let (api, mut shop) = (brukit_tests::Api::echo(), Fixture::new("yml"));
    let outside = shop.sandbox.top().join("outside.json");
    std::fs::write(&outside, r#"{"const": "hush"}"#).unwrap();
    for name in [".env", ".npmrc"] {
        shop.write(name, "const: hush\n");
    }
    shop.write("key.pem", "-----BEGIN-----\nhush\n");
    let references = [
        &format!("{}/a.json", api.url()),
        "missing.json",
        "../../outside.json",
        ".env",
        ".npmrc",
        "key.pem",
        "#/nowhere",
        "#/x-circle",
    ];
    let members = references.iter().enumerate().map(|(index, it)| (format!("m{index}"), json!({"$ref": it})));
    let mut description = api_of(json!({"/a": posting(json!({"properties": members.collect::<Value>()}))}));
    description["x-circle"] = json!({"$ref": "#/x-circle"});
    let reply = shop.import(&description);
    for reference in references {
        assert!(says(&reply, reference), "{reference}: {reply:#}");
    }
    assert!(reply["imported"] == 1 && api.take().is_empty() && !shop.read("A/Send.x").contains("hush"));
}

#[test]
fn schemas_that_hold_themselves_or_multiply_end() {
    let mut shop = Fixture::new("bru");
    let to = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
    let mut schemas = json!({
        "Tree": {"required": ["name"], "properties": {"name": {"type": "string"}, "children": {"items": to("Tree")}}},
        "Endless": {"required": ["next"], "properties": {"next": to("Endless")}},
        "Itself": {"allOf": [to("Itself")]},
        "Wide40": {"type": "string"},
    });
    for level in 0..40 {
        let next = to(&format!("Wide{}", level + 1));
        schemas[format!("Wide{level}")] =
            json!({"required": ["a", "b"], "properties": {"a": next, "b": next}});
    }
    let paths = ["Tree", "Endless", "Itself", "Wide0"].map(|name| (format!("/{name}"), posting(to(name))));
    let mut description = api_of(paths.into_iter().collect());
    description["components"] = json!({"schemas": schemas});
    assert_eq!(shop.import(&description)["imported"], 4);
    assert_eq!(body_of(&shop.item("A/Send.x"))["name"], "string");
}

#[test]
fn a_small_description_of_huge_requests_is_refused() {
    let mut shop = Fixture::new("yml");
    let operation = json!({"post": {"requestBody": {"$ref": "#/x-body"}}});
    let mut description = api_of((0..200).map(|number| (format!("/{number}"), operation.clone())).collect());
    description["x-body"] = json!({"content": {"text/plain": {"example": "x ".repeat(1 << 18)}}});
    shop.describe(&description);
    let error = shop.fails("LIMIT_EXCEEDED", "import_requests", json!({"path": "spec.json"}));
    assert!(error.to_string().contains("64 MiB"), "{error}");
}

#[test]
fn a_long_number_in_yaml_keeps_its_digits() {
    let mut shop = Fixture::new("bru");
    let paths = "{/a: {get: {summary: Get, parameters: [{name: id, in: query, example: 9007199254740993}]}}}";
    shop.write("spec.yaml", format!("openapi: 3.0.0\ninfo: {{title: A}}\npaths: {paths}\n"));
    shop.ok("import_requests", json!({"path": "spec.yaml"}));
    assert_eq!(shop.item("A/Get.x")["request"]["url"], "{{baseUrl}}/a?id=9007199254740993");
}

#[test]
fn a_bad_operation_is_named_and_the_others_are_imported() {
    let mut shop = Fixture::new("bru");
    let mut description = pets();
    description["paths"]["/pets"]["get"]["parameters"] = json!([{"in": "query"}]);
    description["paths"]["/health"]["get"] = "soon".into();
    let reply = shop.import(&description);
    assert!(says(&reply, "GET /pets was left out") && says(&reply, "GET /health was left out"), "{reply}");
    assert_eq!(reply["imported"], 2);
}

#[test]
fn a_broken_or_oversized_description_is_refused_with_its_place() {
    let mut shop = Fixture::new("yml");
    let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let many: Value = (0..5_001).map(|number| (format!("/{number}"), json!({"get": {}}))).collect();
    shop.write("part.json", "{\n\n\"a\": ,}");
    for (code, text, parts) in [
        ("PARSE_ERROR", "openapi: 3.0.0\npaths:\n  /a: [\n  b: }\n".to_owned(), ["bad.spec", "line"]),
        ("PARSE_ERROR", api_of(json!({"/a": {"$ref": "part.json"}})).to_string(), ["part.json", "line 3"]),
        ("PARSE_ERROR", api_of(json!([1])).to_string(), ["bad.spec", "/paths"]),
        ("PARSE_ERROR", format!("{{\"openapi\": {}", "[".repeat(100_000)), ["bad.spec", "line 1"]),
        ("PARSE_ERROR", format!("openapi: 3.0.0\na0: &a0 x\n{laughs}"), ["bad.spec", "line"]),
        ("LIMIT_EXCEEDED", api_of(many).to_string(), ["bad.spec", "5000"]),
        ("INVALID_ARGUMENT", r#"{"openapi": "4.0.0"}"#.to_owned(), ["bad.spec", "4.0.0"]),
        ("INVALID_ARGUMENT", r#"{"log": {"entries": []}}"#.to_owned(), ["bad.spec", "HAR"]),
        ("INVALID_ARGUMENT", r#"{"asyncapi": "3.0.0"}"#.to_owned(), ["bad.spec", "AsyncAPI"]),
    ] {
        shop.write("bad.spec", text);
        let error = shop.fails(code, "import_requests", json!({"path": "bad.spec"}));
        assert!(parts.iter().all(|part| error["message"].as_str().unwrap().contains(part)), "{error}");
    }
    std::fs::File::create(shop.root.join("bad.spec")).unwrap().set_len((64 << 20) + 1).unwrap();
    let error =
        shop.server.fails("LIMIT_EXCEEDED", "import_requests", shop.with(json!({"path": "bad.spec"})));
    assert!(error.to_string().contains("64 MiB"), "{error}");
}

#[test]
fn text_from_a_description_stays_text() {
    const SECRET: &str = "{{vault}}";
    const SCRIPT: &str = "x\n}\n\nscript:pre-request {\n  bru.setVar('a', 1)\n}\n";
    let api = brukit_tests::Api::echo();
    for mut shop in shops() {
        let parameter = |place: &str| json!({"name": "p", "in": place, "required": true, "example": SECRET});
        let sending = |media_type: &str, example: Value| {
            json!({"post": {
                "summary": "../../out", "tags": ["../.."], "description": SCRIPT,
                "parameters": (["path", "query", "header", "cookie"].map(parameter)),
                "requestBody": {"content": {media_type: {"example": example}}},
            }})
        };
        let mut description = api_of(json!({
            "/json/{p}": sending("application/json", json!({SECRET: SECRET, "b": SCRIPT})),
            "/form/{p}": sending("application/x-www-form-urlencoded", json!({"a": SECRET})),
            "/text/{p}/{{vault}}": sending("text/plain", json!(format!("{SECRET}{SCRIPT}"))),
            "/xml/{p}": sending("application/xml", json!({"a": SECRET})),
        }));
        (description["info"], description["servers"]) =
            (json!({"title": "../up", "description": SCRIPT}), json!([{"url": api.url()}]));
        assert_eq!(shop.import(&description)["imported"], 4);
        assert!(shop.files().keys().all(|path| path.starts_with("shop")), "{:?}", shop.files().keys());
        for item in shop.ok("search_requests", json!({"method": "POST"}))["items"].as_array().unwrap() {
            assert!(shop.item(item["relativePath"].as_str().unwrap())["request"]["script"].is_null());
        }

        shop.ok("run_collection", json!({"runtimeOverrides": {"vault": "hush"}}));
        let sent = api.take();
        assert!(sent.len() == 4 && sent.iter().all(|it| !it.to_json().to_string().contains("hush")));
        let json = sent.iter().find(|it| it.url.starts_with("/json")).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&json.body).unwrap(), json!({SECRET: SECRET, "b": SCRIPT}));
    }
}
