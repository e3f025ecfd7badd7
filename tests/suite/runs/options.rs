//! What each option changes on the wire.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use brukit_tests::{Api, eventually};
use serde_json::json;

use super::{CROSSED, PAIRS, Shop, assert_mentions, respond, rows};

#[test]
fn tags_tests_only_run_first_and_delay_choose_and_pace_the_requests() {
    for pair in PAIRS {
        let times = Arc::new(Mutex::new(Vec::new()));
        let noted = times.clone();
        let api = Api::start(move |request| {
            noted.lock().unwrap().push(Instant::now());
            respond(request)
        });
        let mut shop = Shop::start(pair, api, |_| {});
        let checked = || rows(&[("res.status", "eq 200")]);
        shop.add("login", json!({"script": {"res": "bru.setVar('ticket', res.body.ticket)"}}));
        shop.add(
            "a/kept",
            json!({"url": "{{base}}/kept?{{ticket}}", "tags": ["smoke"], "assertions": checked()}),
        );
        shop.add("a/untagged", json!({"assertions": checked()}));
        shop.add("a/excluded", json!({"tags": ["smoke", "slow"], "assertions": checked()}));
        shop.add("a/unchecked", json!({"tags": ["smoke"], "tests": "// test('off', () => {})"}));
        shop.add("a/deep/inherits", json!({"tests": "test('on', () => {})"}));
        shop.add("b/elsewhere", json!({"tags": ["smoke"], "assertions": checked()}));
        let tagged = match shop.format {
            "bru" => "meta {\n  name: deep\n  tags: [\n    smoke\n  ]\n}\n",
            _ => "info:\n  name: deep\n  type: folder\n  tags: [smoke]\n",
        };
        shop.write(&shop.file("a/deep/folder"), tagged);

        let reply = shop.passes(
            "a/",
            json!({"includeTags": ["smoke"], "excludeTags": ["slow"], "testsOnly": true, "runFirst": [shop.file("login")], "delayMs": 700}),
        );

        assert_eq!(shop.urls(), ["/login", "/a/deep/inherits", "/kept?only-in-this-run"]);
        assert_eq!(reply["warnings"], json!(["The tags and testsOnly left out 3 of the requests."]));
        assert!(times.lock().unwrap().windows(2).all(|pair| pair[1] - pair[0] >= Duration::from_millis(700)));
    }
}

#[test]
fn recursion_iterations_and_bail_decide_how_far_a_run_goes() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        shop.add("a/deep/never", json!({}));
        shop.add("a/counts", json!({"script": {"req": "bru.setVar('n', (bru.getVar('n') ?? 0) + 1)"}, "url": "{{base}}/{{n}}", "assertions": rows(&[("res.body.url", "eq /1")])}));
        shop.add("a/next", json!({}));

        let reply = shop.run("a/", json!({"recursive": false, "iterations": 3, "bail": true}));

        assert_eq!(shop.urls(), ["/1", "/a/next", "/2"]);
        assert_eq!(
            (&reply["results"][0]["status"], &reply["results"][0]["iteration"]),
            (&json!("failed"), &json!(2))
        );
        assert_mentions(&reply["warnings"], &["bail"]);
    }
}

#[test]
fn data_files_give_one_iteration_a_row_and_parallel_overlaps_them() {
    for pair in PAIRS {
        // Neither request is answered until both have arrived.
        let arrived = AtomicUsize::new(0);
        let api = Api::start(move |request| {
            arrived.fetch_add(1, Ordering::SeqCst);
            eventually("both iterations are under way", || arrived.load(Ordering::SeqCst) == 2);
            respond(request)
        });
        let mut shop = Shop::start(pair, api, |_| {});
        shop.add("row", json!({"url": "{{base}}/{{city}}/{{book.id}}"}));
        shop.sandbox.write("cities.csv", "\u{feff}city,size\r\nOslo,1\r\nRome,2");
        let books = shop.write("books.json", "\u{feff}[{\"book\": {\"id\": 1}}, {\"book\": {\"id\": 2}}]");

        let reply = shop
            .passes("row", json!({"csvFilePath": "../cities.csv", "jsonFilePath": books, "parallel": true}));

        let mut urls = shop.urls();
        urls.sort();
        assert_eq!(urls, ["/Oslo/1", "/Rome/2"]);
        assert_eq!(reply["warnings"], json!([]));
    }
}

#[test]
fn overrides_beat_the_environment_which_beats_its_parent_and_the_global_one() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        let workspace = shop
            .sandbox
            .write("workspace.yml", "opencollection: 1.0.0\ninfo:\n  name: w\n  type: workspace\n");
        shop.restart(|command| {
            command.env("BRUNO_MCP_WORKSPACE_PATHS", workspace);
        });
        shop.sandbox.write("environments/all.yml", "name: all\nvariables:\n  - name: a\n    value: '007'\n");
        let variables =
            "  - name: b\n    value: global\n  - name: n\n    value:\n      type: number\n      data: '5'\n";
        shop.sandbox
            .write("environments/team.yml", format!("name: team\nextends: all\nvariables:\n{variables}"));
        shop.set_variables(json!({"b": "parent", "c": "parent", "d": "parent"}));
        let child = shop
            .ok("create_environment", json!({"name": "child", "variables": {"c": "child", "d": "child"}}));
        shop.ok("update_environment", json!({"environment": "child", "expectedRevision": child["revision"], "patch": {"extends": "dev"}}));
        let script = "bru.setVar('e', [bru.getEnvName(), bru.getGlobalEnvVar('n') + 1, bru.getEnvVar('page') + 1].join()); bru.setGlobalEnvVar('made', 'x')";
        shop.add("vars", json!({"method": "POST", "body": {"text": "{{a}} {{b}} {{c}} {{d}} {{e}}"}, "script": {"req": script}}));

        let overrides = json!({"d": "--two=\nlines", "page": 1});
        let reply = shop.passes(
            "vars",
            json!({"environment": "child", "globalEnvironment": "team", "runtimeOverrides": overrides}),
        );

        assert_eq!(shop.api.take()[0].body, "007 parent child --two=\nlines child,6,2");
        assert_eq!((&reply["warnings"], &reply["variablesSet"]), (&json!([]), &json!(["made"])));
    }
}

#[test]
fn no_proxy_goes_past_the_proxy_of_the_environment() {
    for pair in PAIRS {
        let proxy = Api::echo();
        let mut shop = Shop::start(pair, Api::echo(), |command| {
            command.env("http_proxy", proxy.url());
        });
        // With no script and no proxy to look up, `bru` by itself checks before its engine has loaded.
        shop.add("ping", json!({"assertions": rows(&[("res.status", "eq 200")])}));

        shop.passes("ping", json!({}));
        assert_eq!((proxy.take().len(), shop.urls().len()), (1, 0));

        shop.passes("ping", json!({"noProxy": true}));
        assert_eq!((proxy.take().len(), shop.urls().len()), (0, 1));
    }
}

#[test]
fn only_the_developer_sandbox_has_files_and_packages() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        shop.write("note.txt", "file");
        shop.write("node_modules/own/index.js", "module.exports = 'package'");
        let script =
            "bru.setVar('x', require('fs').readFileSync(bru.cwd() + '/note.txt') + '/' + require('own'))";
        shop.add("reads", json!({"url": "{{base}}/{{x}}", "script": {"req": script}}));

        assert_mentions(
            &shop.run("reads", json!({"allowDeveloperSandbox": true}))["results"][0]["reason"],
            &["fs"],
        );
        shop.passes("reads", json!({"sandbox": "developer", "allowDeveloperSandbox": true}));

        assert_eq!(shop.urls(), ["/file/package"]);
    }
}
