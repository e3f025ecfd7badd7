//! Resolve, check, search and a run read the same collection, and must say the same about it.

use brukit_tests::{Api, Server};
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, get, rows, shops};

const BROKEN: &str = "vars {\nname: [: {";
const NAMES: [&str; 7] = ["global", "shared", "inherited", "own", "folder", "process.env.REGION", "lost"];

/// A request that uses a variable of every scope, and `lost`, which none defines.
fn fill(shop: &mut Fixture, api: &Api) {
    shop.global_environment(&rows(&[("global", "g"), ("own", "hidden")]));
    shop.shared(&Content { variables: rows(&[("shared", "s"), ("base", &api.url())]), ..Content::default() });
    shop.environment("base", None, &rows(&[("inherited", "i"), ("folder", "hidden")]), &[]);
    shop.environment("dev", Some("base"), &rows(&[("own", "o"), ("~lost", "off")]), &[]);
    shop.folder("f", &Content { variables: rows(&[("folder", "f")]), ..Content::default() });
    shop.write(".env", "REGION=eu\n");
    let headers = NAMES
        .iter()
        .enumerate()
        .map(|(index, name)| (format!("x-{index}"), format!("{{{{{name}}}}}")))
        .collect();
    shop.request("f/a", &Content { headers, ..get("{{base}}/a") });
    let revision = shop.ok("get_collection", json!({}))["settingsRevision"].take();
    let patch = json!({"config": {"presets": {"defaultEnvironment": "dev"}}});
    shop.ok("update_collection", json!({"expectedRevision": revision, "patch": patch}));
}

fn choice() -> Value {
    json!({"relativePath": "f/a.x", "globalEnvironment": "team"})
}

fn problems(shop: &mut Fixture, code: &str) -> Vec<Value> {
    let mut all: Vec<Value> =
        serde_json::from_value(shop.ok("check_collection", json!({"limit": 200}))["items"].take()).unwrap();
    all.retain(|problem| problem["code"] == code);
    all
}

/// Asserts that all four find exactly these names undefined, and gives the warnings of resolve and the run.
#[track_caller]
fn agree(shop: &mut Fixture, api: &Api, undefined: &[&str]) -> [String; 2] {
    let resolved = shop.ok("get_request", choice())["resolved"].take();
    let run = shop.ok("run_request", choice());
    let sent = api.take().pop().unwrap();
    let checked = problems(shop, "UNDEFINED_VARIABLE");
    let is_reported =
        |name: &str| checked.iter().any(|it| it["message"].as_str().unwrap().contains(&format!("{name:?}")));
    for (index, name) in NAMES.into_iter().enumerate() {
        let (placeholder, value) = (format!("{{{{{name}}}}}"), sent.header(&format!("x-{index}")).unwrap());
        let said = [
            value == placeholder,
            run["warnings"].to_string().contains(&placeholder),
            resolved["undefined"].as_array().unwrap().iter().any(|it| it["name"] == name),
        ];
        assert_eq!(said, [undefined.contains(&name); 3], "{name}: {run:#}\n{resolved:#}");
        // The check allows for every environment that can be read, so it may know of more.
        assert!(undefined.contains(&name) || !is_reported(name), "{name}: {checked:?}");
        if !name.starts_with("process.") {
            assert_eq!(resolved["headers"][index]["value"], value, "{name}");
        }
        assert_eq!(shop.ok("search_requests", json!({"variable": name}))["total"], 1, "{name}");
    }
    assert!(is_reported("lost"), "{checked:?}");
    [resolved["warnings"].to_string(), run["warnings"].to_string()]
}

/// Asserts that resolve and a run both refuse with this file named, and that nothing is sent.
#[track_caller]
fn both_refuse(shop: &mut Fixture, api: &Api, arguments: &Value, file: &str) {
    let [resolve, run] =
        ["get_request", "run_request"].map(|tool| shop.fails("PARSE_ERROR", tool, arguments.clone()));
    assert_eq!(resolve["message"], run["message"]);
    assert!(run["message"].as_str().unwrap().contains(file), "{run}");
    assert!(api.take().is_empty());
}

#[test]
fn on_every_scope_and_on_a_dotenv_in_another_encoding() {
    for mut shop in shops() {
        let api = Api::echo();
        fill(&mut shop, &api);
        shop.write(".env", b"# caf\xe9\r\nREGION=eu\r\n");
        agree(&mut shop, &api, &["lost"]);
        assert_eq!(problems(&mut shop, "PARSE_ERROR"), [Value::Null; 0]);

        // In a value, that byte would be sent as something else.
        shop.write(".env", b"REGION=caf\xe9\n");
        both_refuse(&mut shop, &api, &choice(), ".env");
        assert_eq!(problems(&mut shop, "PARSE_ERROR")[0]["relativePath"], ".env");
        assert_eq!(shop.ok("search_requests", json!({"variable": "own"}))["total"], 1);
    }
}

#[test]
fn on_a_default_environment_that_is_broken() {
    for mut shop in shops() {
        let api = Api::echo();
        fill(&mut shop, &api);
        shop.write("environments/dev.x", BROKEN);
        for warnings in agree(&mut shop, &api, &["inherited", "lost"]) {
            assert!(
                warnings.contains("default environment was not used") && warnings.contains(&shop.file("dev")),
                "{warnings}"
            );
        }
        assert_eq!(problems(&mut shop, "PARSE_ERROR")[0]["relativePath"], shop.file("environments/dev"));

        both_refuse(
            &mut shop,
            &api,
            &json!({"relativePath": "f/a.x", "environment": "dev"}),
            "environments/dev.",
        );
        shop.fails("PARSE_ERROR", "check_collection", json!({"environment": "dev"}));
    }
}

#[test]
fn on_a_broken_global_environment_whose_name_another_workspace_has_too() {
    for mut shop in shops() {
        let api = Api::echo();
        fill(&mut shop, &api);
        let listing = "opencollection: 1.0.0\ninfo:\n  name: W\n  type: workspace\ncollections:\n  - name: shop\n    path: ../shop\n";
        let files =
            ["first", "second"].map(|name| shop.sandbox.write(format!("{name}/workspace.yml"), listing));
        shop.sandbox.write("first/environments/team.yml", BROKEN);
        shop.sandbox.write("second/environments/team.yml", "name: team\nvariables: []\n");
        let paths = std::env::join_paths(files).unwrap();
        shop.server = Server::start(shop.sandbox.bruno_command().env("BRUNO_MCP_WORKSPACE_PATHS", paths));

        both_refuse(&mut shop, &api, &choice(), "environments/team.yml");
        let warnings = shop.ok("check_collection", json!({}))["warnings"].to_string();
        assert!(warnings.contains("first") && warnings.contains("team.yml"), "{warnings}");

        // Now there is no telling whether the first workspace registers the collection.
        shop.sandbox.write("first/environments/team.yml", "name: team\nvariables: []\n");
        shop.sandbox.write("first/workspace.yml", format!("{listing}x: ["));
        both_refuse(&mut shop, &api, &choice(), "workspace.yml");
        let warnings = shop.ok("check_collection", json!({}))["warnings"].to_string();
        assert!(warnings.contains("first") && warnings.contains("workspace.yml"), "{warnings}");

        // A later one would not win anyway.
        shop.sandbox.write("first/workspace.yml", listing);
        shop.sandbox.write("second/workspace.yml", format!("{listing}x: ["));
        shop.ok("get_request", choice());
    }
}

#[test]
fn a_module_that_a_script_loads_may_use_and_set_any_variable() {
    for mut shop in shops() {
        shop.environment("dev", None, &rows(&[("usedThere", "1")]), &[]);
        for (module, is_unknown) in [
            ("bru.cwd() + '/login.js'", true),
            ("'our-login'", true),
            ("'./login.js'", true),
            ("'uuid'", false),
        ] {
            shop.request(
                "a",
                &Content { script: format!("require({module});"), ..get("http://shop.test/{{setThere}}") },
            );
            let counts = shop.ok("check_collection", json!({}))["counts"].take();
            assert_eq!(counts["error"] == 0, is_unknown, "{module}: {counts}");
            assert_eq!(problems(&mut shop, "UNUSED_VARIABLE").is_empty(), is_unknown, "{module}");
        }
    }
}

#[test]
fn what_other_tools_leave_in_a_collection_is_no_item_and_no_error() {
    for mut shop in shops() {
        let api = Api::echo();
        shop.request("a", &get(api.url()));
        shop.write(".github/workflows/ci.yml", "on: push\njobs:\n  check:\n    runs-on: ubuntu-latest\n");
        shop.write("docker-compose.yml", "services:\n  api:\n    image: shop\n");
        shop.write("traefik.yml", "http:\n  routers:\n    shop: {rule: a}\n");
        shop.write("helm-service.yml", "{{- if .Values.on }}\nkind: Service\n{{- end }}\n");
        shop.write("._a.x", b"\0\x05\x16\x07\0\x02\0\0Mac OS X\xff");
        assert_eq!(shop.ok("list_items", json!({}))["total"], 1);
        assert_eq!(shop.ok("check_collection", json!({}))["items"], json!([]));
        assert!(shop.ok("search_requests", json!({"method": "GET"}))["warnings"].is_null());
        let run = shop.ok("run_collection", json!({}));
        assert_eq!(
            json!([run["status"], run["summary"]["requests"], run["warnings"]]),
            json!(["passed", 1, []])
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf8_is_named_in_a_warning() {
    use std::os::unix::ffi::OsStrExt;

    for mut shop in shops() {
        shop.environment("dev", None, &rows(&[("host", "shop.test")]), &[]);
        let name = [b"caf\xe9.", shop.format.as_bytes()].concat();
        shop.sandbox
            .write(shop.root.join(std::ffi::OsStr::from_bytes(&name)), shop.request_text("a", 1, "{{host}}"));
        let rename = json!({"name": "host", "newName": "base", "dryRun": true, "expectedRevision": shop.collection_revision()});
        let calls = [
            ("list_items", json!({})),
            ("check_collection", json!({})),
            ("search_requests", json!({"variable": "host"})),
            ("rename_variable", rename),
            ("run_collection", json!({})),
        ];
        for (tool, arguments) in calls {
            let reply = shop.ok(tool, arguments);
            assert!(reply["warnings"].to_string().contains(&shop.file("caf\u{fffd}")), "{tool}: {reply}");
        }
    }
}
