//! A Postman collection sends the same and gets the same verdicts after its import as it does in Postman's runner.

use brukit_tests::{Api, Keyring, Received, Response, bru};
use serde_json::{Value, json};

use super::{PAIRS, assert_losses};
use crate::fixture::Fixture;

const PASSWORD: &str = "made-up-password-1";
const BASIC: &str = "made-up-basic-3";

fn respond(request: &Received) -> Response {
    let plain = |status, name: &str, value: &str, body: &str| Response {
        status,
        headers: vec![(name.to_owned(), value.to_owned())],
        body: body.into(),
    };
    match request.url.as_str() {
        "/login" => Response::json(200, &json!({"session": "from-login"})),
        "/pong" => plain(201, "Content-Type", "text/plain", "pong"),
        "/moved" => plain(302, "Location", "/target", ""),
        "/digest" if request.header("authorization").is_none() => {
            plain(401, "WWW-Authenticate", r#"Digest realm="shop", nonce="abc", algorithm=MD5"#, "")
        }
        _ => Response::json(200, &json!({"method": request.method})),
    }
}

/// A request without what each runner says about itself.
fn essence(request: &Received) -> Value {
    let mut essence = request.essence();
    let headers = essence["headers"].as_object_mut().unwrap();
    headers.retain(|name, _| {
        !["user-agent", "postman-token", "cache-control", "referer"].contains(&name.as_str())
    });
    if request.url == "/side" {
        // The script's own request has the defaults of its library.
        headers.shift_remove("accept");
    }
    if let Some(digest) = request.header("authorization").filter(|value| value.starts_with("Digest")) {
        let mut members: Vec<&str> = digest.split(", ").filter(|it| !it.starts_with("algorithm")).collect();
        members.sort_unstable();
        essence["headers"]["authorization"] = members.into();
    }
    // One writes spaces where the other had a comment.
    if request.header("content-type").is_some_and(|it| it.contains("json")) {
        essence["body"] = serde_json::from_str(&request.body).unwrap();
    }
    essence
}

#[test]
fn a_run_sends_and_judges_as_newman_does() {
    // The older bru gets no filled-in digest login, which the check of a collection reports.
    for (format, version) in [PAIRS[0], ("bru", "4.3.0"), PAIRS[1]] {
        let (api, keyring) = (Api::start(respond), Keyring::start());
        let mut shop = Fixture::build("shop", format, |sandbox, command| {
            let listing = "opencollection: 1.0.0\ninfo:\n  name: Team\n  type: workspace\n\
                collections:\n  - name: shop\n    path: shop\n";
            command.env("BRUNO_MCP_WORKSPACE_PATHS", sandbox.write("workspace.yml", listing));
            command.env("BRUNO_CLI_PATH", bru(version)).envs([keyring.variable()]);
        });
        shop.write("note.txt", "a,b\n");
        let export =
            |name: &str, contents: String| shop.sandbox.write(format!("exports/{name}.json"), contents);
        let values = json!([
            {"key": "base", "value": api.url()},
            {"key": "region", "value": "from-environment"},
            {"key": "user", "value": "ada"},
            {"key": "password", "value": PASSWORD, "type": "secret"},
        ]);
        let globals =
            json!([{"key": "team", "value": "from-globals"}, {"key": "region", "value": "from-globals"}]);
        let files = json!({
            "collection": export("shop", include_str!("shop.postman.json").to_owned()),
            "environment": export("dev", json!({"name": "dev", "values": values}).to_string()),
            "globals": export("globals", json!({"values": globals, "_postman_variable_scope": "globals"}).to_string()),
            "iterationData": export("data", json!([{"row": "from-data"}]).to_string()),
            "workingDir": shop.root,
        });
        let expected_verdicts = shop.sandbox.node("newman.js", &files);
        let expected: Vec<Value> = api.take().iter().map(essence).collect();
        assert!(
            expected.len() > 30 && expected_verdicts.to_string().contains("false"),
            "{expected_verdicts}"
        );

        let replies = ["collection", "environment", "globals"]
            .map(|it| shop.ok("import_requests", json!({"path": files[it]})));
        assert_losses(
            &replies[0],
            &[("Multipart", "uploads"), ("File", "uploads"), ("Pruned", "does not send")],
        );
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
        let needed =
            replies[0]["credentials"].as_array().unwrap().iter().map(|it| it["variable"].as_str().unwrap());
        assert_eq!(Vec::from_iter(needed), ["password2"]);
        shop.assert_nowhere("made-up-", &json!(replies));

        let run = shop.ok(
            "run_collection",
            json!({
                "environment": "dev",
                "globalEnvironment": "Globals",
                "jsonFilePath": files["iterationData"],
                "runtimeOverrides": {"password2": BASIC},
            }),
        );
        let is_compared = |sent: &&Value| version != "4.0.0" || sent["url"] != "/digest";
        let sent: Vec<Value> = api.take().iter().map(essence).collect();
        let [sent, expected] = [&sent, &expected].map(|all| Vec::from_iter(all.iter().filter(is_compared)));
        let differences = Vec::from_iter(sent.iter().zip(&expected).filter(|(ours, theirs)| ours != theirs));
        assert!(
            differences.is_empty() && sent.len() == expected.len(),
            "{format} {version}: {differences:#?} {run}"
        );

        let report = shop.sandbox.path("report.json");
        shop.server.ok("save_run", json!({"runId": run["runId"], "as": "json", "path": report}));
        let report: Value = serde_json::from_str(&shop.sandbox.read(report)).unwrap();
        let mut verdicts = Vec::new();
        for result in report["results"].as_array().unwrap() {
            let name =
                std::path::Path::new(result["relativePath"].as_str().unwrap()).file_stem().unwrap().to_str();
            let list = |member: &str| result[member].as_array().into_iter().flatten();
            verdicts.extend(list("failures").map(|failure| json!([name, failure["check"], false])));
            verdicts.extend(list("checksPassed").map(|check| json!([name, check, true])));
        }
        let mut expected_verdicts = expected_verdicts.as_array().unwrap().clone();
        // A report has a request's failures first.
        verdicts.sort_by_key(Value::to_string);
        expected_verdicts.sort_by_key(Value::to_string);
        assert_eq!(verdicts, expected_verdicts, "{format} {version}: {report}");
    }
}
