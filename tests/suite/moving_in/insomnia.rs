//! Insomnia's exports, with all that Bruno's own import drops.

use brukit_tests::Api;
use serde_json::{Value, json};

use super::{assert_losses, shops_with_each_bru};
use crate::fixture::Fixture;

fn resource(kind: &str, name: &str, parent: &str, mut members: Value) -> Value {
    (members["_type"], members["_id"], members["name"], members["parentId"]) =
        (kind.into(), name.into(), name.into(), parent.into());
    members
}

fn version_4(resources: Vec<Value>) -> Value {
    json!({"_type": "export", "__export_format": 4, "resources": resources})
}

#[test]
fn version_4_is_imported_once_with_its_logins_scripts_and_variables() {
    let api = Api::echo();
    let get = |path: &str, mut members: Value| {
        (members["method"], members["url"]) = ("GET".into(), format!("{{{{ _.api.base }}}}{path}").into());
        members
    };
    let test = "insomnia.test('ok', () => insomnia.expect(insomnia.response.code).to.equal(200));";
    let source = version_4(vec![
        resource("workspace", "Shop", "", json!({"description": "All of it."})),
        resource(
            "environment",
            "Base",
            "Shop",
            json!({"data": {"api": {"base": api.url()}, "list": ["p", "q"], "who": "base", "key": ""}}),
        ),
        resource("environment", "Dev", "Base", json!({"data": {"who": "dev"}})),
        resource(
            "request",
            "Second",
            "Books",
            get(
                "/second",
                json!({
                    "metaSortKey": 2,
                    "authentication": {"type": "apikey", "key": "k", "value": "{{ _['who'] }}", "addTo": "queryParams"},
                }),
            ),
        ),
        resource(
            "request_group",
            "Books",
            "Shop",
            json!({
                "environment": {"shelf": "north"},
                "headers": [{"name": "X-Shelf", "value": "{{ shelf }}"}],
                "authentication": {"type": "bearer", "token": "{{ _.who }}", "prefix": "Token"},
            }),
        ),
        resource(
            "request",
            "First",
            "Books",
            get(
                "/first?a=1",
                json!({
                    "metaSortKey": 1,
                    "description": "The first.",
                    "parameters": [{"name": "q", "value": "x y&z/{{ _.who }}"}, {"name": "no", "value": "1", "disabled": true}],
                    "preRequestScript": "insomnia.request.headers.add({key: 'X-Made', value: insomnia.baseEnvironment.get('who')});",
                    "afterResponseScript": test,
                }),
            ),
        ),
        resource(
            "request",
            "Yaml",
            "Lost parent",
            json!({
                "method": "PUT",
                "url": "{{_.api['base']}}/yaml/{{ _.list[1] }}",
                "headers": [{"name": "Content-Type", "value": "application/yaml"}, {"name": "X-Id", "value": "{% uuid 'v4' %}"}],
                "body": {"mimeType": "application/yaml", "text": "a: 1"},
            }),
        ),
    ]);
    for mut shop in shops_with_each_bru() {
        assert_losses(&shop.import_export(&source), &[]);
        assert_eq!(shop.request_paths(), ["Shop/Books/First", "Shop/Books/Second", "Shop/Yaml"]);
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
        assert_eq!(shop.item("Shop/Books/First.x")["request"]["docs"], "The first.");

        let run = shop.ok("run_collection", json!({"environment": "Dev"}));
        assert_eq!(run["status"], "passed", "{run}");
        let sent = api.take();
        assert_eq!(
            Vec::from_iter(sent.iter().map(|it| &it.url)),
            ["/first?a=1&q=x%20y%26z%2Fdev", "/second?k=dev", "/yaml/q"]
        );
        let headers = ["authorization", "x-shelf", "x-made"].map(|name| sent[0].header(name).unwrap());
        assert_eq!(headers, ["Token dev", "north", "dev"]);
        assert_eq!(sent[1].header("authorization"), None);
        assert_eq!((sent[2].body.as_str(), sent[2].header("x-id").unwrap().len()), ("a: 1", 36));
    }
}

#[test]
fn streams_are_carried_over_and_the_rest_is_listed() {
    let source = version_4(vec![
        resource("workspace", "Shop", "", json!({})),
        resource(
            "websocket_request",
            "Socket",
            "Shop",
            json!({"url": "ws://shop.test", "headers": [{"name": "A", "value": "1"}]}),
        ),
        resource(
            "websocket_payload",
            "Hello",
            "Socket",
            json!({"value": "{\"a\": 1}", "mode": "application/json"}),
        ),
        resource(
            "grpc_request",
            "Call",
            "Shop",
            json!({
                "url": "shop.test:50051", "protoMethodName": "/shop.Books/List", "protoFileId": "Proto", "body": {"text": "{}"},
            }),
        ),
        resource("proto_file", "Proto", "Shop", json!({})),
        resource("cookie_jar", "Jar", "Shop", json!({"cookies": [{"key": "sid", "value": "made-up-1"}]})),
        resource("unit_test_suite", "Suite", "Shop", json!({})),
        resource(
            "request",
            "Tag",
            "Shop",
            json!({
                "method": "GET",
                "url": "http://shop.test/{% response 'body', '5%' %}/{{ a | upper }}",
                "settingDisableRenderRequestBody": true,
                "body": {"text": "{{a}}"},
                "authentication": {"type": "hawk", "key": "made-up-2"},
            }),
        ),
        resource("request_group", "Loop", "Loop", json!({})),
    ]);
    for mut shop in shops_with_each_bru() {
        let reply = shop.import_export(&source);
        assert_losses(
            &reply,
            &[
                ("Shop", "runs its folders first"),
                ("Call", ".proto file"),
                ("Proto", "proto_file"),
                ("Jar", "cookie_jar"),
                ("Suite", "unit_test_suite"),
                ("Tag", "{% response %}"),
                ("Tag", "filter"),
                ("Tag", "hawk"),
                ("Tag", "with its braces"),
            ],
        );
        shop.assert_nowhere("made-up-", &reply);
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
        let (socket, call) = (shop.item("Shop/Socket.x"), shop.item("Shop/Call.x"));
        assert_eq!(
            [&socket["type"], &socket["request"]["body"]["ws"][0]["content"]],
            ["ws-request", "{\"a\": 1}"]
        );
        assert_eq!(socket["request"]["headers"].as_array().unwrap().len(), 1);
        assert_eq!([&call["type"], &call["request"]["method"]], ["grpc-request", "/shop.Books/List"]);
    }
}

#[test]
fn version_5_is_read_from_yaml() {
    let source = r#"
type: collection.insomnia.rest/5.0
name: Shop
collection:
  - name: Books
    meta: {id: fld_1}
    children:
      - name: Add
        meta: {id: req_1, description: Adds one.}
        method: POST
        url: "{{ _.base }}/books/:id"
        pathParameters: [{name: id, value: "7"}]
        body: {mimeType: multipart/form-data, params: [{name: a, value: "1"}]}
        authentication: {type: iam, accessKeyId: "{{ _.id }}", secretAccessKey: made-up-1, region: north}
        scripts: {afterResponse: "insomnia.environment.set('a', 1);"}
        settings: {followRedirects: "off"}
      - {name: No URL, meta: {id: req_2}, method: GET}
cookieJar: {name: Jar}
testSuites: [{name: Suite}]
environments:
  name: Base
  data: {base: "http://shop.test"}
  subEnvironments: [{name: Dev, data: {id: "1"}}]
"#;
    let mut shop = Fixture::new("yml");
    let reply = shop.import_export(source);
    assert_losses(&reply, &[("Shop", "testSuites")]);
    assert_eq!(shop.request_paths(), ["Shop/Books/Add", "Shop/Books/No URL"]);
    let item = shop.item("Shop/Books/Add.x");
    let request = &item["request"];
    assert_eq!(
        [&request["docs"], &request["tests"], &request["params"][0]["value"]],
        ["Adds one.", "bru.setEnvVar('a', 1);", "7"]
    );
    assert_eq!(
        request["auth"]["awsv4"],
        json!({"accessKeyId": "{{id}}", "secretAccessKey": "{{secretAccessKey}}", "region": "north"})
    );
    assert_eq!(item["settings"]["followRedirects"], false);
    let variables = shop.ok("get_environment", json!({"environment": "Dev"}))["variables"].take();
    assert_eq!([&variables[0]["name"], &variables[1]["name"]], ["base", "id"]);
}
