//! A user's whole way against a real Gitea on loopback: import, log in, edit, sync, run with validation.

use brukit_tests::{Gitea, tree};
use serde_json::{Value, json};

use super::{body_of, row};
use crate::fixture::{Fixture, shops};

/// The path of the request for an operation.
fn request_for(shop: &Fixture, operation: &str) -> String {
    let record: Value = serde_json::from_str(&shop.read("brukit-openapi.lock")).unwrap();
    record["imports"][0]["operations"][operation]["requests"][0].as_str().unwrap().to_owned()
}

/// The next release of the description: a renamed parameter, a new one, a new member, and one operation
/// more and one less.
fn changed(mut description: Value) -> Value {
    let paths = description["paths"].as_object_mut().unwrap();
    let repository = paths.shift_remove("/repos/{owner}/{repo}").unwrap().to_string();
    let repository = repository.replace(r#""name":"repo""#, r#""name":"project""#);
    paths.insert("/repos/{owner}/{project}".into(), serde_json::from_str(&repository).unwrap());
    paths.shift_remove("/nodeinfo").or_else(|| paths.shift_remove("/signing-key.gpg")).unwrap();
    paths.insert("/status".into(), json!({"get": {"summary": "Status", "tags": ["miscellaneous"]}}));
    paths["/user"]["get"]["parameters"] =
        json!([{"name": "full", "in": "query", "type": "boolean", "default": true}]);
    description["definitions"]["CreateRepoOption"]["properties"]["motto"] = json!({"type": "string"});
    description["definitions"]["ServerVersion"]["properties"]["version"]["type"] = "integer".into();
    description
}

#[test]
#[ignore = "needs BRUKIT_GITEA"]
fn a_changed_description_is_followed_in_two_small_calls() {
    let gitea = Gitea::start();
    let description: Value = serde_json::from_str(&gitea.description()).unwrap();
    for mut shop in shops() {
        assert_eq!(shop.import(&description)["imported"], 467);
        let variables = json!({"baseUrl": format!("{}/api/v1", gitea.url()), "username": Gitea::USER});
        shop.ok("create_environment", json!({"name": "local", "variables": variables}));
        let findings = shop.ok("check_collection", json!({}));
        let mut named = Vec::new();
        for finding in findings["items"].as_array().unwrap() {
            let message = finding["message"].as_str().unwrap();
            assert!(finding["code"] == "UNDEFINED_VARIABLE" && !named.contains(&message), "{findings:#}");
            named.push(message);
        }

        let [user, create, show, version] =
            ["GET /user", "POST /user/repos", "GET /repos/{owner}/{repo}", "GET /version"]
                .map(|it| request_for(&shop, it));
        let name = format!("shop-{}", shop.format);
        let body = json!({"name": name, "private": true});
        let assertions = json!({"res.body.login": format!("eq {}", Gitea::USER)});
        shop.patch(&user, json!({"request": {"assertions": assertions}}));
        shop.patch(&create, json!({"request": {"body": {"json": format!("{body:#}")}}}));
        let value = |value: &str| json!({"value": value, "type": "path"});
        shop.patch(
            &show,
            json!({"request": {"params": {"owner": value("{{username}}"), "repo": value(&name)}}}),
        );
        let show = shop.server.ok(
            "move_request",
            shop.changing(&show, json!({"name": "Mine", "destinationParentPath": "Gitea API"})),
        );
        let show = show["relativePath"].as_str().unwrap();

        shop.describe(&changed(description.clone()));
        shop.sandbox.git("shop", &["init"]);
        shop.sandbox.git("shop", &["add", "."]);
        shop.sandbox.git("shop", &["commit", "--quiet", "-m", "Edit"]);
        shop.sandbox.git(".", &["clone", "--quiet", "shop", "clone"]);
        let mut results = Vec::new();
        for root in [shop.root.clone(), shop.sandbox.path("clone")] {
            let mut server = shop.sandbox.bruno();
            let preview = server.text("sync_openapi", json!({"collectionRoot": root, "dryRun": true}));
            let revision = serde_json::from_str::<Value>(&preview).unwrap()["revision"].take();
            let reply =
                server.text("sync_openapi", json!({"collectionRoot": root, "expectedRevision": revision}));
            assert!(preview.len() + reply.len() < 8_000, "{preview}{reply}");
            let mut files = tree(&root);
            files.retain(|path, _| !path.starts_with(".git"));
            results.push((serde_json::from_str::<Value>(&reply).unwrap()["counts"].take(), files));
        }
        assert!(results[0] == results[1]);
        let counts = &results[0].0;
        assert!(counts["added"] == 1 && counts["removed"] == 1 && counts["conflicts"] == 0, "{counts}");
        assert_eq!(row(&shop.item(show)["request"]["params"], "project"), &name);
        assert_eq!(body_of(&shop.item(&create)), json!({"name": name, "private": true, "motto": "string"}));

        let login = json!({"password": Gitea::PASSWORD});
        let run = json!({
            "relativePath": version, "runFirst": [user, create, show],
            "environment": "local", "runtimeOverrides": login, "validate": true,
        });
        let reply = shop.ok("run_request", run);
        let failed: Vec<_> =
            reply["results"].as_array().unwrap().iter().filter(|it| it["status"] != "passed").collect();
        assert!(failed.len() == 1 && failed[0]["failures"][0]["pointer"] == "/version", "{reply:#}");
        let counts = shop.ok("get_coverage", json!({"runId": reply["runId"]}))["counts"].take();
        assert_eq!(counts, json!({"operations": 467, "withRequest": 467, "withChecks": 1, "exercised": 4}));
    }
}
