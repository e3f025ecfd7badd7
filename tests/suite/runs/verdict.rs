//! What a reply says about a run.

use serde_json::{Value, json};

use super::{CROSSED, PAIRS, Shop, assert_mentions, rows};

#[test]
fn failures_come_first_with_their_cause() {
    for pair in PAIRS.into_iter().chain(CROSSED) {
        let mut shop = Shop::new(pair);
        shop.set_variables(json!({"bookId": "7", "unused": "{{?never asked}}"}));
        shop.add("fine", json!({"assertions": rows(&[("res.status", "eq 200")])}));
        std::fs::rename(shop.root.join(shop.file("fine")), shop.root.join(shop.file("-fine"))).unwrap();
        shop.add("rejected", json!({"script": {"req": "test('cannot expect a status', () => {})"}}));
        shop.add(
            "expected",
            json!({"url": "{{base}}/rejected", "assertions": rows(&[("res.status", "eq 422")])}),
        );
        shop.add(
            "asserted",
            json!({"url": "{{base}}/rejected", "assertions": rows(&[("res.status", "eq 201")])}),
        );
        shop.add("tested", json!({"tests": "console.log('said', 1); test('is a post', () => expect(req.getMethod()).to.equal('POST'))"}));
        shop.add("throws", json!({"script": {"req": "throw new Error('not ready')"}}));
        shop.add("typo", json!({"url": "{{base}}/books/{{bokId}}"}));
        shop.add("shadowed", json!({"url": "{{base}}/{{page}}", "vars": {"req": rows(&[("page", "own")])}}));
        shop.add("asks", json!({"url": "{{base}}/{{?Which}}"}));
        shop.add("socket", json!({"type": "ws-request"}));
        shop.write(&shop.file("broken"), "meta {\n  name: [\n");

        let reply = shop.run(".", json!({"runtimeOverrides": {"page": 2}}));

        assert_eq!(reply["status"], "failed");
        let statuses: Vec<_> =
            reply["results"].as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap()).collect();
        assert_eq!(statuses[..5], ["failed", "failed", "failed", "error", "error"], "{reply:#}");
        let counts = ["requests", "passed", "failed", "errors", "skipped", "checksPassed", "checksFailed"];
        assert_eq!(
            counts.map(|key| reply["summary"][key].as_u64().unwrap()),
            [11, 4, 3, 2, 2, 3, 2],
            "{reply:#}"
        );
        assert_eq!(shop.result(&reply, "rejected")["response"]["body"]["reason"], "isbn must have 13 digits");
        assert_eq!(shop.result(&reply, "expected")["status"], "passed");
        let compared =
            |path| ["expected", "actual"].map(|key| shop.result(&reply, path)["failures"][0][key].clone());
        assert_eq!(compared("asserted"), [201, 422]);
        assert_eq!(compared("tested"), ["POST", "GET"]);
        assert_mentions(&shop.result(&reply, "throws")["reason"], &["not ready"]);
        assert_mentions(&shop.result(&reply, "broken")["reason"], &["cannot be read", "line 2"]);
        assert_mentions(&reply["output"], &["said 1"]);
        let warnings = ["{{bokId}}", "mean {{bookId}}?", r#"override \"page\""#, "Which", "ws-request"];
        assert_mentions(&reply["warnings"], &warnings);
        assert!(!reply.to_string().contains("brukit-run-") && reply.to_string().len() < 10_000, "{reply:#}");

        let progress =
            shop.server.backlog.iter().filter(|message| message["method"] == "notifications/progress");
        let told: Vec<&Value> = progress.map(|message| &message["params"]).collect();
        assert!(
            told.iter().any(|step| step["message"] == format!("{}: 200", shop.file("-fine"))),
            "{told:?}"
        );
        assert!(told.iter().all(|step| step["total"] == 9.0), "{told:?}");
        assert_eq!(shop.audit()[0]["result"], json!({"runId": reply["runId"], "status": "failed"}));
    }
}

#[test]
fn a_single_request_has_its_response_and_get_run_has_the_rest() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add(
            "large",
            json!({"method": "POST", "body": {"json": "{\"a\": 1}"}, "headers": rows(&[("X-Trace", "on")])}),
        );

        let reply = shop.passes("large", json!({}));

        let response = &reply["results"][0]["response"];
        assert_eq!((&response["status"], &response["bodyTruncated"]), (&json!(200), &json!(true)));
        assert_eq!(response["headers"]["content-type"], "application/json");
        assert!(response["timeMs"].is_u64() && reply.to_string().len() < 10_000);
        assert_eq!(reply["warnings"], json!([]));
        assert_eq!(shop.get_run(&reply, json!({})), reply);
        assert_eq!(
            shop.get_run(&reply, json!({"pointer": "/rows/2999"}))["body"],
            json!({"id": 2999, "é": "\"x\""})
        );

        let mut page = shop.get_run(&reply, json!({"index": 0}));
        assert_eq!(page["result"]["request"]["headers"]["X-Trace"], "on");
        assert_mentions(&page["result"]["request"]["body"], &["a", "1"]);
        let mut body = page["result"]["response"]["body"].as_str().unwrap().to_owned();
        while page["nextCursor"].is_string() {
            page = shop.get_run(&reply, json!({"index": 0, "cursor": page["nextCursor"]}));
            body += page["body"].as_str().unwrap();
        }
        assert_eq!(serde_json::from_str::<Value>(&body).unwrap()["rows"].as_array().unwrap().len(), 3000);

        let astray =
            shop.server.fails("NOT_FOUND", "get_run", json!({"runId": reply["runId"], "pointer": "/row/1"}));
        assert_mentions(&astray["hint"], &["rows"]);
        shop.server.fails("NOT_FOUND", "get_run", json!({"runId": reply["runId"], "index": 1}));
        let unknown = shop.server.fails("NOT_FOUND", "get_run", json!({"runId": "none"}));
        assert_mentions(&unknown["hint"], &[reply["runId"].as_str().unwrap()]);
        assert_eq!(shop.urls(), ["/large"]);
    }
}

#[test]
fn a_run_in_which_nothing_ran_has_not_passed() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add("login", json!({}));
        shop.add("skips", json!({"script": {"req": "bru.runner.skipRequest()"}}));
        std::fs::create_dir(shop.root.join("empty")).unwrap();
        let login = [shop.file("login")];

        for (target, options) in [
            (".", json!({"includeTags": ["absent"], "runFirst": login})),
            ("empty/", json!({})),
            ("login", json!({"testsOnly": true})),
            ("skips", json!({"runFirst": login})),
        ] {
            let reply = shop.run(target, options);
            assert_eq!(reply["status"], "failed", "{reply:#}");
            assert_mentions(&reply["warnings"][0], &["Nothing ran"]);
        }
        assert_eq!(shop.urls(), ["/login"]);
    }
}

#[test]
fn a_mistake_is_refused_before_anything_is_sent() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add("books", json!({}));
        shop.write("object.json", "{}");
        shop.write(&shop.file("broken"), "meta {\n  name: [\n");
        let outside = shop.sandbox.home().join("data.csv");
        std::fs::write(&outside, "a\n1\n").unwrap();
        shop.write("certs.json", json!({"enabled": true, "certs": [{"pfxFilePath": outside}]}).to_string());

        assert_mentions(&shop.fails("NOT_FOUND", "boks", json!({})), &[&shop.file("books")]);
        shop.fails("PARSE_ERROR", "broken", json!({}));
        for (code, options, part) in [
            ("NOT_FOUND", json!({"environment": "deb"}), "dev"),
            ("NOT_FOUND", json!({"runFirst": [shop.file("login")]}), "runFirst"),
            ("NOT_FOUND", json!({"caCertPath": "ca.pem"}), "caCertPath"),
            ("OPT_IN_REQUIRED", json!({"sandbox": "developer"}), "allowDeveloperSandbox"),
            ("OPT_IN_REQUIRED", json!({"insecure": true}), "allowInsecureTls"),
            ("INVALID_ARGUMENT", json!({"sandbox": "unsafe"}), "developer"),
            ("INVALID_ARGUMENT", json!({"iterations": 0}), "iterations"),
            ("INVALID_ARGUMENT", json!({"jsonFilePath": "object.json"}), "list of objects"),
            ("PATH_NOT_ALLOWED", json!({"csvFilePath": outside}), "csvFilePath"),
            ("PATH_NOT_ALLOWED", json!({"csvFilePath": "../../home/data.csv"}), "csvFilePath"),
            ("PATH_NOT_ALLOWED", json!({"clientCertConfigPath": "certs.json"}), "data.csv"),
        ] {
            assert_mentions(&shop.fails(code, "books", options), &[part]);
        }

        shop.restart(|command| {
            command
                .env("BRUNO_MCP_ALLOW_DEVELOPER_SANDBOX", "false")
                .env("BRUNO_MCP_ALLOW_INSECURE_TLS", "false");
        });
        for options in [
            json!({"sandbox": "developer", "allowDeveloperSandbox": true}),
            json!({"insecure": true, "allowInsecureTls": true}),
        ] {
            assert_mentions(&shop.fails("OPT_IN_REQUIRED", "books", options), &["forbids"]);
        }
        assert!(shop.urls().is_empty());
        assert_eq!(shop.audit().iter().filter(|line| line["ok"] == false).count(), 15);
    }
}
