//! What the tools write is what Bruno Desktop can save, by its own schema.

use serde_json::{Value, json};

use super::{assert_none, lines_lost, text};
use crate::fixture::{Fixture, shops};

const TYPES: [&str; 4] = ["http-request", "graphql-request", "grpc-request", "ws-request"];

/// Members that only some types of request have, and objects that are given in part.
fn patches() -> Vec<Value> {
    let mut patches = vec![
        json!({"settings": {"keepAliveInterval": 5}}),
        json!({"settings": {"timeout": "inherit", "maxRedirects": 1}}),
        json!({"request": {"script": {"req": "a();"}}}),
        json!({"request": {"script": {"afterCallEnd": "a();"}}}),
        json!({"request": {"body": {"mode": "none", "ws": [{"content": "a"}]}}}),
        json!({"request": {"body": {"mode": "grpc", "grpc": [{"content": "a"}], "ws": [{"content": "a"}]}}}),
        json!({"request": {"body": {"mode": "ws", "json": "{}"}}}),
        json!({"request": {"body": {"multipartForm": [{"name": "a", "type": ""}]}}}),
        json!({"request": {"auth": {"apikey": {"key": "a", "placement": ""}}}}),
        json!({"request": {"auth": {"oauth1": {"consumerKey": "a", "placement": "", "signatureMethod": ""}}}}),
        json!({"examples": [{"name": "a"}]}),
        json!({"examples": [{"response": {"status": 404}}]}),
        json!({"examples": [{"name": "a", "request": {"method": "PUT", "params": [{"name": "a", "type": ""}]}}]}),
        json!({"examples": [{"name": "a", "request": {"url": "u", "body": "ws"}}]}),
    ];
    let modes = "basic bearer apikey digest wsse ntlm awsv4 oauth1 oauth2 akamai-edgegrid";
    patches.extend(modes.split(' ').map(|mode| json!({"request": {"auth": {"mode": mode}}})));
    patches
}

/// A refusal names its field and leaves a way on.
#[track_caller]
fn assert_explained(error: &Value) {
    assert!(["UNREPRESENTABLE_VALUE", "INVALID_ARGUMENT"].contains(&text(&error["code"])), "{error}");
    assert!(text(&error["message"]).starts_with(text(&error["field"])) && error["hint"] != "", "{error}");
}

fn patch_environment(shop: &mut Fixture, patch: Value) -> Result<Value, Value> {
    let revision = shop.revision("environments/dev.x");
    shop.attempt(
        "update_environment",
        json!({"environment": "dev", "expectedRevision": revision, "patch": patch}),
    )
}

#[test]
fn a_request_is_completed_or_refused() {
    for mut shop in shops() {
        let mut outcomes = Vec::new();
        for (item_type, (index, patch)) in
            TYPES.iter().flat_map(|it| patches().into_iter().enumerate().map(move |p| (it, p)))
        {
            let (name, mut item) = (format!("{item_type} {index}"), patch.clone());
            item["type"] = json!(item_type);
            item["request"]["url"] = "shop.test".into();
            outcomes.push(shop.attempt("create_request", json!({"name": name, "item": item})));

            let bare = json!({"type": item_type, "request": {"url": "shop.test"}});
            let file =
                shop.ok("create_request", json!({"name": name + " patched", "item": bare}))["relativePath"]
                    .take();
            outcomes.push(shop.attempt("update_request", shop.patching(text(&file), patch)));
        }
        outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).for_each(assert_explained);
        assert!(outcomes.iter().filter(|outcome| outcome.is_ok()).count() > outcomes.len() / 2);
        assert_none(&shop.refused_by_desktop());
    }
}

#[test]
fn what_follows_from_the_rest_is_completed() {
    for mut shop in shops() {
        let request = json!({"method": "POST", "url": "{{base}}/a", "auth": {"mode": "apikey"}});
        let examples = json!([{"name": "gone", "response": {"status": 410}}]);
        shop.ok("create_request", json!({"name": "a", "item": {"request": request, "examples": examples}}));
        let item = shop.item("a.x");
        let example = &item["examples"][0]["request"];
        assert_eq!([&example["method"], &example["url"]], ["POST", "{{base}}/a"]);
        assert_eq!(item["request"]["auth"]["apikey"], json!({"placement": "header"}));

        for placement in [json!("queryparams"), Value::Null] {
            shop.patch("a.x", json!({"request": {"auth": {"apikey": {"key": "k", "placement": placement}}}}));
        }
        assert_eq!(shop.item("a.x")["request"]["auth"]["apikey"]["placement"], "header");
        shop.patch(
            "a.x",
            json!({"request": {"auth": {"apikey": null}}, "examples": {"gone": {"request": null}}}),
        );
        shop.ok("create_folder", json!({"name": "f", "folder": {"request": {"auth": "apikey"}}}));
        shop.patch_settings(".", json!({"request": {"auth": "apikey"}})).unwrap();
        assert_none(&shop.refused_by_desktop());
    }
}

#[test]
fn a_member_of_another_type_is_refused_also_when_the_type_changes() {
    for mut shop in shops() {
        let file = shop.create("a", json!({"url": "shop.test", "script": {"req": "a();"}}));
        let to_grpc = json!({"type": "grpc-request", "request": {"body": "grpc"}, "settings": null});
        for (patch, field, owner) in [
            (json!({"settings": {"keepAliveInterval": 5}}), "settings.keepAliveInterval", "ws-request"),
            (
                json!({"request": {"script": {"afterCallEnd": "a();"}}}),
                "request.script.afterCallEnd",
                "grpc-request",
            ),
            (to_grpc, "request.script.req", "http-request"),
        ] {
            let error = shop.fails("UNREPRESENTABLE_VALUE", "update_request", shop.patching(&file, patch));
            assert!(error["field"] == field && text(&error["hint"]).contains(owner), "{error}");
        }
    }
}

#[test]
fn an_external_secret_has_to_say_where_it_is() {
    let providers = [
        ("aws-secrets-manager", "secretName"),
        ("azure-key-vault", "vaultName"),
        ("gcp-secrets-manager", "projectId"),
        ("hashicorp-vault-server", "path"),
    ];
    for mut shop in shops() {
        shop.ok("create_environment", json!({"name": "dev", "variables": {"a": "1"}}));
        for (provider, locator) in providers {
            let with = |row: Value| json!({"externalSecrets": {"type": provider, "variables": [row]}});
            for row in [
                json!({"name": "db"}),
                json!({"name": "db", "value": "x"}),
                json!({"name": "db", locator: ""}),
            ] {
                let error = patch_environment(&mut shop, with(row)).unwrap_err();
                assert_explained(&error);
                assert_eq!(error["field"], format!("externalSecrets.variables[0].{locator}"));
            }
            patch_environment(&mut shop, with(json!({"name": "db", locator: "x"}))).unwrap();
            assert_none(&shop.refused_by_desktop());
        }
    }
}

#[test]
fn a_file_that_desktop_cannot_save_stays_editable_and_keeps_its_bytes() {
    let bru = "meta {\n  name: a\n  type: http\n  seq: 1\n}\n\nget {\n  url: shop.test\n  auth: apikey\n}\n\n\
               auth:apikey {\n  key: k\n}\n\nscript:grpc:after-call-end {\n  a();\n}\n\n\
               settings {\n  keepAliveInterval: 5\n}\n\n\
               example {\n  name: gone\n  \n  response: {\n    status: {\n      code: 410\n      text: Gone\n    }\n  }\n}\n";
    let yml = "info:\n  name: a\n  type: http\n  seq: 1\nhttp:\n  method: GET\n  url: shop.test\n  auth:\n    type: apikey\n    \
               key: k\nexamples:\n  - name: gone\n    response:\n      status: 410\n";
    let environments = [
        "vars {\n  a: 1\n}\nvars:externalsecrets:azure-key-vault {\n  db: \n}\n",
        "name: dev\nvariables:\n  - name: a\n    value: \"1\"\nexternalSecrets:\n  type: azure-key-vault\n  variables:\n    - name: db\n",
    ];
    for mut shop in shops() {
        let (request, environment) = (shop.pick(bru, yml), shop.pick(environments[0], environments[1]));
        shop.write("a.x", request);
        shop.write("environments/dev.x", environment);
        assert_eq!(shop.refused_by_desktop().len(), 2);

        let item = shop.item("a.x");
        assert_eq!(shop.patch("a.x", item)["diff"], "");
        let auth = json!({"apikey": {"key": "other"}});
        shop.patch(
            "a.x",
            json!({"request": {"auth": auth}, "examples": {"gone": {"response": {"status": 404}}}}),
        );
        assert_eq!(shop.read("a.x"), request.replace("key: k", "key: other").replace("410", "404"));

        patch_environment(&mut shop, json!({"variables": {"b": "2"}})).unwrap();
        assert_eq!(lines_lost(environment, &shop.read("environments/dev.x")), [""; 0]);
    }
}
