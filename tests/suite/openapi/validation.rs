//! Runs whose responses are checked against their operations. The rules themselves are tested in the core.

use brukit_tests::{Api, Received, Response, bru};
use serde_json::{Value, json};

use super::{pets, says};
use crate::fixture::{Content, Fixture, get};

fn respond(request: &Received) -> Response {
    let pet = |age: Value| json!({"name": "Rex", "age": age});
    match request.url.split('?').next().unwrap().rsplit('/').next().unwrap() {
        "pets" if request.method == "POST" => Response::json(201, &pet(json!(3))),
        "pets" => Response::json(200, &json!([pet(json!(1)), pet(json!("old")), pet(json!("older")), {}])),
        "1" => Response::json(200, &pet(json!(3))),
        "big" => Response::json(200, &json!({"padding": "x".repeat(20_000)})),
        "leak" => Response::json(200, &json!({"name": "Rex", "age": "a/hush~1", "a/hush~1": 1})),
        "gone" => Response::json(404, &json!({})),
        "moved" => {
            Response { status: 302, headers: vec![("Location".into(), "/pets/1".into())], body: vec![] }
        }
        _ => Response::json(500, &json!({})),
    }
}

/// The result of the request that is called `name`.
#[track_caller]
fn result_of<'a>(reply: &'a Value, name: &str) -> &'a Value {
    let is_named = |result: &&Value| result["relativePath"].as_str().unwrap().contains(&format!("/{name}."));
    reply["results"].as_array().unwrap().iter().find(is_named).unwrap_or_else(|| panic!("{name}: {reply:#}"))
}

#[test]
fn a_violation_fails_its_request_with_the_place() {
    let api = Api::start(respond);
    for (format, version) in [("bru", "4.0.0"), ("yml", "4.3.0")] {
        let mut shop = Fixture::build("shop", format, |_, command| {
            command.env("BRUNO_CLI_PATH", bru(version));
        });
        shop.import(&pets());
        shop.request("Pets/stray", &get("{{baseUrl}}/toys/1"));
        shop.request("Pets/gone", &get("{{baseUrl}}/pets/gone"));
        shop.request("Pets/moved", &get("{{baseUrl}}/pets/moved"));
        let base = json!({"baseUrl": format!("{}/behind/a/proxy", api.url())});

        let reply = shop.ok("run_collection", json!({"validate": true, "runtimeOverrides": base}));

        let message = "the value is not of type \"integer\" (also at 1 more of its kind)";
        assert_eq!(
            result_of(&reply, "List")["failures"],
            json!([
                {"check": "OpenAPI", "pointer": "/1/age", "actual": "old", "message": message},
                {"check": "OpenAPI", "pointer": "/3", "message": "\"name\" is a required property"},
            ])
        );
        let message = "The status is 500, and GET /health has only 204.";
        assert_eq!(
            result_of(&reply, "Health")["failures"],
            json!([{"check": "OpenAPI", "pointer": "", "message": message}])
        );
        // An error that is described is still not what the request hoped for.
        assert!(
            result_of(&reply, "gone")["reason"].as_str().unwrap().contains("no assertion or test expects")
        );
        assert_eq!(
            (&reply["summary"]["passed"], &reply["summary"]["failed"]),
            (&json!(4), &json!(3)),
            "{reply:#}"
        );
        assert!(says(&reply, &shop.named("Could not validate Pets/stray.x: no operation")), "{reply:#}");
    }
}

#[test]
fn the_body_that_arrived_is_checked_and_no_secret_is_shown() {
    let api = Api::start(respond);
    let mut shop = Fixture::build("shop", "yml", |_, command| {
        command.env("BRUNO_MCP_RUN_REPORT_LIMIT_BYTES", "10000");
    });
    let mut description = pets();
    description["components"]["schemas"]["Pet"]["additionalProperties"] = json!({"type": "string"});
    description["paths"]["/pets/{id}"]["get"]["responses"]["302"] = json!({"description": "elsewhere"});
    shop.describe(&description);
    for name in ["big", "leak", "moved", "1"] {
        let script = "bru.setVar('token', 'a/hush~1');".to_owned();
        shop.request(
            &format!("own/{name}"),
            &Content { script, ..get(format!("{}/v1/pets/{name}", api.url())) },
        );
    }
    shop.patch("own/1.x", json!({"request": {"script": {"res": "res.setBody({age: 'changed'});"}}}));

    let started = shop.ok("run_collection", json!({"specPath": "spec.json", "background": true}));
    let reply = shop.server.ok("get_run", json!({"runId": started["runId"], "waitMs": 150_000}));

    assert_eq!(result_of(&reply, "big")["failures"][0]["message"], "\"name\" is a required property");
    assert_eq!(result_of(&reply, "leak")["failures"].as_array().unwrap().len(), 2);
    assert!(!reply.to_string().contains("hush"), "{reply:#}");
    assert!(reply["summary"]["passed"] == 2 && says(&reply, "a redirect was followed"), "{reply:#}");
    assert!(brukit_tests::tree(&shop.sandbox.top().join("tmp")).keys().all(|path| !path.contains("body-")));
}

#[test]
fn without_a_usable_description_nothing_is_sent() {
    let (api, mut shop) = (Api::echo(), Fixture::new("bru"));
    shop.request("a", &get(api.url()));
    shop.write("spec.json", "{\"openapi\": ");
    shop.fails("INVALID_ARGUMENT", "run_collection", json!({"validate": true}));
    shop.fails("PARSE_ERROR", "run_collection", json!({"specPath": "spec.json"}));
    shop.fails("NOT_FOUND", "run_request", json!({"relativePath": "a.x", "specPath": "other.json"}));
    assert!(api.take().is_empty());
}
