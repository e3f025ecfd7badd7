//! What an import makes of a description.

use brukit_tests::{Api, Server};
use serde_json::{Value, json};

use super::api_of;
use crate::fixture::shops;

const SHOP: &str = r#"openapi: 3.0.0
info: {title: "Shop: v1", version: "1", description: "About\r\nthe shop\n"}
servers: [{url: SERVER/v1}]
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    client: {type: oauth2, flows: {clientCredentials: {tokenUrl: SERVER/token, scopes: {}}}}
    browser: {type: oauth2, flows: {implicit: {authorizationUrl: SERVER/login, scopes: {}}}}
    code: {type: oauth2, flows: {authorizationCode: {authorizationUrl: SERVER/login, tokenUrl: SERVER/token, scopes: {}}}}
    login: {type: oauth2, flows: {password: {tokenUrl: SERVER/token, scopes: {}}}}
paths:
  /orders/{id}:
    post:
      summary: folder
      tags: [environments]
      parameters:
        - {name: id, in: path, required: true, description: "Which\none", schema: {type: integer, example: 7}}
        - {name: q, in: query, required: true, example: a b}
        - {name: api_key, in: query, required: true, example: hush1}
      requestBody: {content: {application/json: {example: {password: hush2}}}}
      responses:
        "200": {description: ok, content: {application/json: {example: {token: hush3}}}}
        default: {description: "not\nok"}
    get: {summary: "List/all", tags: [environments], parameters: [{name: id, in: path, required: true, example: 8}], responses: {}}
  /orders:
    get: {summary: "LIST:all", tags: [environments], parameters: [{name: q, in: query, required: true, example: a&b}], responses: {}}
  /covers:
    get: {security: [{browser: []}], responses: {}}
    post: {security: [{code: []}], responses: {}}
    delete: {security: [{login: []}], responses: {}}
    put:
      summary: CON
      tags: [node_modules]
      security: [{client: []}]
      requestBody: {content: {multipart/form-data: {schema: {type: object, properties: {image: {type: string, format: binary}}}}}}
      responses: {"204": {description: ok}}
"#;

#[test]
fn an_api_becomes_a_folder_that_runs() {
    let api = Api::echo();
    for mut shop in shops() {
        let text = format!("\u{feff}{}", SHOP.replace("SERVER", &api.url()).replace('\n', "\r\n"));
        let source = shop.sandbox.write("-shop.yaml", text);
        let reply = shop.ok("import_requests", json!({"openApiPath": source}));
        assert_eq!((&reply["relativePath"], &reply["imported"]), (&json!("Shop- v1"), &json!(7)));
        assert!(!reply["warnings"].to_string().contains("left out"), "{reply}");
        assert!(!reply["warnings"].to_string().contains("cannot read"), "{reply}");
        shop.assert_nowhere("hush", &reply);
        for path in [
            "environments/folder 2.x",
            "environments/List-all.x",
            "environments/LIST-all 2.x",
            "node_modules 2/CON_.x",
        ] {
            assert!(
                shop.files().contains_key(&shop.named(&format!("shop/Shop- v1/{path}"))),
                "{:?}",
                shop.files().keys()
            );
        }

        let values = json!({"token": "t", "apiKey": "k", "password": "p"});
        shop.ok("run_folder", json!({"relativePath": "Shop- v1/environments", "runtimeOverrides": values}));
        let sent = api.take();
        let urls: Vec<_> = sent.iter().map(|it| it.url.as_str()).collect();
        assert_eq!(urls, ["/v1/orders/7?q=a%20b&api_key=k", "/v1/orders/8", "/v1/orders?q=a%26b"]);
        assert_eq!(
            (sent[0].header("authorization"), &*sent[0].body),
            (Some("Bearer t"), "{\n  \"password\": \"p\"\n}")
        );

        shop.fails("ALREADY_EXISTS", "import_requests", json!({"openApiPath": source}));
    }
}

#[test]
fn an_environments_base_url_is_not_hidden() {
    for mut shop in shops() {
        shop.ok("create_environment", json!({"name": "dev", "variables": {"baseUrl": "http://127.0.0.1"}}));
        let paths = json!({"/a": {"get": {"responses": {}}}});
        let swagger =
            json!({"swagger": "2.0", "info": {"title": "A"}, "host": "127.0.0.1:1", "paths": paths});
        shop.sandbox.write("shop/spec.json", swagger.to_string());
        let reply =
            shop.ok("import_requests", json!({"openApiPath": "spec.json", "parentPath": "In", "name": "B"}));
        assert!(reply["warnings"].to_string().contains("take baseUrl from an environment"), "{reply}");
        assert!(
            shop.ok("get_folder", json!({"relativePath": "In/B"}))["folder"]["request"]["vars"].is_null()
        );
    }
}

#[test]
fn a_public_operation_gets_no_login_and_what_is_lost_is_named() {
    for mut shop in shops() {
        let paths = json!({"/a/{id}": {"get": {"summary": "Open", "security": [], "responses": {}}}, "/b": {"$ref": "other.json#/b"}});
        let schemes = json!({"securitySchemes": {"key": {"type": "apiKey", "in": "cookie", "name": "sid"}}});
        let api = json!({"openapi": "3.0.0", "info": {"title": "A"}, "security": [{"key": []}], "components": schemes, "paths": paths});
        shop.sandbox.write("shop/spec.json", api.to_string());

        let warnings =
            shop.ok("import_requests", json!({"openApiPath": "spec.json"}))["warnings"].to_string();

        assert!(warnings.contains("other.json#/b"), "{warnings}");
        let open = shop.ok("get_request", json!({"relativePath": shop.named("A/Open.x")}));
        assert_eq!(open["item"]["request"]["auth"]["mode"], "none", "{open:#}");
    }
}

#[test]
fn what_is_no_api_adds_nothing() {
    for mut shop in shops() {
        shop.sandbox.write("shop/wide.json", b"\xff\xfe{\0}\0");
        shop.sandbox.write("shop/other.json", "{\"hush\": []}");
        for (code, path) in [
            ("INVALID_ARGUMENT", "http://127.0.0.1:1/openapi.json"),
            ("NOT_FOUND", "missing.json"),
            ("PARSE_ERROR", "wide.json"),
            ("RUN_FAILED", "other.json"),
        ] {
            let error =
                shop.fails(code, "import_requests", json!({"openApiPath": path, "parentPath": "New"}));
            assert!(["hush", "node_modules"].iter().all(|word| !error.to_string().contains(word)), "{error}");
        }
    }
}

#[test]
fn every_environment_decides_the_host_and_no_node_is_needed() {
    let (first, staging) = (Api::echo(), Api::echo());
    for mut shop in shops() {
        let mut description = api_of(json!({"/a": {"get": {"summary": "A"}}}));
        description["servers"][0]["url"] = first.url().into();
        shop.server =
            Server::start(shop.sandbox.bruno_command().env("PATH", "").env_remove("BRUNO_CLI_PATH"));
        shop.import(&description);
        shop.server = shop.sandbox.bruno();
        shop.ok("create_environment", json!({"name": "staging", "variables": {"baseUrl": staging.url()}}));
        shop.ok("run_collection", json!({"environment": "staging"}));
        assert_eq!((first.take().len(), staging.take().len()), (0, 1));
        assert_eq!(shop.ok("check_collection", json!({}))["items"], json!([]));
    }
}

#[test]
fn parameters_and_bodies_arrive_as_the_description_spells_them() {
    let api = Api::echo();
    let parameter = |name: &str, place: &str, style: &str, explode: bool, example: Value| json!({"name": name, "in": place, "required": true, "style": style, "explode": explode, "example": example});
    let (list, object) = (json!(["a b", "c"]), json!({"x": 1, "y": "é"}));
    let sending = |media_type: &str, schema: Value| json!({"post": {"requestBody": {"content": {media_type: {"schema": schema}}}}});
    let members = json!({"xml": {"name": "pet"}, "properties": {"name": {"example": "a&b"}, "ids": {"example": [1, 2]}}});
    let mut description = api_of(json!({
        "/1/{id}.json": {"get": {"parameters": [parameter("id", "path", "simple", false, json!("a/b"))]}},
        "/2/{label}/{matrix}": {"get": {"parameters": [
            parameter("label", "path", "label", true, list.clone()),
            parameter("matrix", "path", "matrix", true, object.clone()),
            parameter("form", "query", "form", true, list.clone()),
            parameter("pipes", "query", "pipeDelimited", false, list.clone()),
            parameter("deep", "query", "deepObject", true, object.clone()),
            parameter("X-List", "header", "simple", false, list),
            parameter("theme", "cookie", "form", true, json!("dark")),
            {"name": "optional", "in": "query", "schema": {"type": "string"}},
            {"name": "api_key_ids", "in": "query", "example": "7"},
        ]}},
        "/3": sending("application/x-www-form-urlencoded", members.clone()),
        "/4": sending("application/xml", members.clone()),
        "/5": sending("multipart/form-data", members),
        "/6": sending("application/vnd.pets+json", json!({"type": ["array", "null"], "items": {"const": 1}})),
    }));
    description["servers"][0]["url"] = api.url().into();
    for mut shop in shops() {
        shop.import(&description);
        shop.ok("run_collection", json!({}));
        let sent = api.take();
        assert_eq!(sent[0].url, "/1/a%2Fb.json");
        assert_eq!(
            sent[1].url,
            "/2/.a%20b.c/;x=1;y=%C3%A9?form=a%20b&form=c&pipes=a%20b|c&deep[x]=1&deep[y]=%C3%A9&api_key_ids=7"
        );
        assert_eq!((sent[1].header("x-list"), sent[1].header("cookie")), (Some("a b,c"), Some("theme=dark")));
        assert_eq!(sent[2].body, "name=a%26b&ids=1&ids=2");
        assert!(
            sent[3].body.contains("<pet>") && sent[3].body.contains("<name>a&amp;b</name>"),
            "{}",
            sent[3].body
        );
        assert!(sent[4].body.contains("name=\"name\"\r\n\r\na&b\r\n"), "{}", sent[4].body);
        assert_eq!(
            (sent[5].header("content-type"), &*sent[5].body),
            (Some("application/vnd.pets+json"), "[\n  1\n]")
        );
    }
}

#[test]
fn a_login_on_the_host_of_the_api_follows_the_environment() {
    let (first, staging) = (Api::echo(), Api::echo());
    for mut shop in shops() {
        let flow = json!({"tokenUrl": format!("{}/oauth/token", first.url()), "scopes": {}});
        let mut description = api_of(json!({"/a": {"get": {"security": [{"client": []}]}}}));
        description["servers"][0]["url"] = format!("{}/v1", first.url()).into();
        description["components"]["securitySchemes"]["client"] =
            json!({"type": "oauth2", "flows": {"clientCredentials": flow}});
        shop.import(&description);
        let base = format!("{}/v1", staging.url());
        let values = json!({"baseUrl": base, "oauth_client_id": "a", "oauth_client_secret": "b"});
        shop.ok("run_collection", json!({"runtimeOverrides": values}));
        assert!(first.take().is_empty());
        assert_eq!(staging.take()[0].url, "/oauth/token");
    }
}
