//! What a verdict rests on: unread targets, failed logins, and responses of every size and kind.

use brukit_tests::{Api, Received, Response, sha256};
use serde_json::{Value, json};

use super::{CROSSED, PAIRS, Shop, assert_mentions, respond, rows};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe";

fn respond_oddly(request: &Received) -> Response {
    let of_type = |content_type: &str, body: &[u8]| Response {
        status: 200,
        headers: vec![("Content-Type".into(), content_type.into())],
        body: body.to_vec(),
    };
    match request.url.rsplit('/').next().unwrap() {
        "refused" => Response::json(400, &json!({"error": "invalid_client"})),
        "png" => of_type("image/png", PNG),
        "latin" => of_type("text/plain", b"caf\xe9"),
        "heavy" => Response::json(200, &json!({"text": "x".repeat(100_000)})),
        name if let Some(depth) = name.strip_prefix("deep") => {
            let depth = depth.parse().unwrap();
            of_type("application/json", ("[".repeat(depth) + &"]".repeat(depth)).as_bytes())
        }
        _ => respond(request),
    }
}

fn shop(pair: (&'static str, &'static str)) -> Shop {
    Shop::start(pair, Api::start(respond_oddly), |_| {})
}

#[test]
fn a_target_that_is_unread_or_lacks_its_login_or_body_is_an_error_and_is_not_sent() {
    for pair in PAIRS {
        let mut shop = shop(pair);
        shop.add("a/good", json!({}));
        let good = shop.read("a/good.x");
        shop.write("a/merged.x", format!("<<<<<<< HEAD\n{good}=======\n{good}>>>>>>> theirs\n"));
        shop.write(
            "a/latin.x",
            good.replace("good", "caf\u{1}")
                .bytes()
                .map(|byte| if byte == 1 { 0xe9 } else { byte })
                .collect::<Vec<_>>(),
        );
        shop.write("a/empty.x", "");
        let login = |more: Value| {
            let mut oauth2 = json!({"grantType": "client_credentials", "accessTokenUrl": "{{base}}/refused", "clientId": "me"});
            oauth2.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
            json!({"auth": {"oauth2": oauth2}})
        };
        shop.add("a/token", login(json!({})));
        shop.add("a/manual", login(json!({"autoFetchToken": false})));
        shop.add("a/code", login(json!({"grantType": "authorization_code"})));
        let mut scripted = login(json!({"grantType": "authorization_code"}));
        scripted["script"] = json!({"req": "req.setHeader('Authorization', 'Bearer from-a-script')"});
        shop.add("a/scripted", scripted);
        let mut in_url =
            login(json!({"grantType": "authorization_code", "tokenPlacement": "url", "tokenQueryKey": "t"}));
        in_url["url"] = "{{base}}/?t=1".into();
        shop.add("a/in-url", in_url);
        shop.add("a/upload", json!({"method": "PUT", "body": {"file": [{"filePath": "gone.bin"}]}}));

        let reply = shop.run("a/", json!({}));

        assert_eq!(shop.urls(), ["/a/good", "/refused", "/a/scripted", "/?t=1"]);
        assert_eq!((&reply["status"], &reply["summary"]["passed"]), (&json!("failed"), &json!(3)));
        let causes = [
            ("merged", "conflict"),
            ("latin", "UTF-8"),
            ("empty", ""),
            ("token", "400: {\\\"error\\\":\\\"invalid_client"),
            ("manual", "autoFetchToken"),
            ("code", "authorization"),
            ("upload", "cannot be read"),
        ];
        for (name, cause) in causes {
            let result = shop.result(&reply, &format!("a/{name}"));
            assert_eq!(result["status"], "error", "{result}");
            assert_mentions(&result["reason"], &[cause]);
        }
    }
}

#[test]
fn a_called_request_that_fails_and_a_value_that_breaks_a_body_are_named() {
    for pair in CROSSED {
        let mut shop = shop(pair);
        shop.add("auth/rejected", json!({"vars": {"res": rows(&[("id", "res.body.data.id")])}, "assertions": rows(&[("res.status", "eq 201")])}));
        let script = "await bru.runRequest('auth/rejected'); await bru.runRequest('auth/gone'); bru.setVar('title', 'a \"b\"')";
        shop.add(
            "calls",
            json!({"method": "POST", "body": {"json": "{\"a\": \"{{title}}\"}"}, "script": {"req": script}}),
        );

        let reply = shop.passes("calls", json!({}));

        assert_eq!(reply["summary"]["requests"], 1);
        assert_mentions(
            &reply["warnings"],
            &[
                &shop.file("auth/rejected"),
                "expected 422 to equal 201",
                "auth/gone",
                "{{title}}",
                "threw: id: cannot read",
            ],
        );
        assert!(shop.api.take()[1].body.starts_with('"'));
    }
}

#[test]
fn a_target_that_one_iteration_goes_past_is_listed_as_skipped_there() {
    let mut shop = shop(PAIRS[0]);
    shop.add(
        "a",
        json!({"script": {"res": "if (bru.runner.iterationIndex === 0) bru.runner.setNextRequest(null)"}}),
    );
    shop.add("b", json!({}));

    let reply = shop.passes(".", json!({"iterations": 2}));

    assert_eq!(
        [&reply["results"][3]["status"], &reply["results"][3]["iteration"]],
        [&json!("skipped"), &json!(1)]
    );
    assert_mentions(&reply["warnings"], &["Skipped b.bru"]);
}

#[test]
fn bodies_that_are_many_deep_or_binary_cost_no_verdict() {
    for pair in PAIRS {
        let mut shop = shop(pair);
        shop.restart(|command| {
            command.env("BRUNO_MCP_RUN_REPORT_LIMIT_BYTES", "450000");
        });
        for name in ["deep300", "deep20000", "png", "latin"] {
            shop.add(name, json!({}));
        }
        for index in 0..8 {
            shop.add(&format!("heavy{index}"), json!({"url": "{{base}}/heavy"}));
        }
        let long = "test('long', () => { throw new Error('a'.repeat(20000) + 'the end') })";
        shop.add("last", json!({"url": "{{base}}/heavy", "tests": long}));

        let reply = shop.run(".", json!({}));

        assert_eq!([&reply["summary"]["passed"], &reply["summary"]["failed"]], [12, 1], "{reply:#}");
        let mut response =
            |index: usize| shop.get_run(&reply, json!({"index": index}))["result"]["response"].take();
        assert!(response(1)["body"].as_str().unwrap().starts_with("[[[["));
        assert_eq!(
            response(2)["binary"],
            json!({"contentType": "image/png", "sizeBytes": PNG.len(), "sha256": sha256(PNG)})
        );
        assert_eq!((&response(2)["body"], &response(3)["body"]), (&Value::Null, &json!("caf\u{fffd}")));
        let omitted: Vec<bool> = (4..13).map(|index| response(index)["bodyOmitted"] == true).collect();
        assert_eq!(omitted, [false, false, false, false, true, true, true, true, false]);

        assert_mentions(&reply["results"][0]["hint"], &["index 12", "messages"]);
        let (mut asked, mut messages) = (json!({"index": 12, "messages": true}), String::new());
        while asked.get("cursor") != Some(&Value::Null) {
            let page = shop.get_run(&reply, asked.clone());
            messages += page["messages"].as_str().unwrap();
            asked["cursor"] = page["nextCursor"].clone();
        }
        assert_eq!(messages, format!("long: {}the end", "a".repeat(20_000)));
    }
}

#[test]
fn a_script_that_sets_more_than_can_be_redacted_leaves_the_verdict_and_no_text() {
    let mut shop = shop(PAIRS[1]);
    let script = "for (let n = 0; n < 70; n++) bru.setVar('v' + n, 'x'.repeat(1e6)); bru.setVar('token', res.body.token); \
                  console.log(res.body.token); test(res.body.token, () => expect(res.body.token).to.equal(1))";
    shop.add("login", json!({"tests": script}));

    let reply = shop.run("login", json!({}));

    assert_eq!(
        [&reply["results"][0]["status"], &reply["results"][0]["response"]["status"]],
        [&json!("failed"), &json!(200)]
    );
    assert_mentions(&reply["warnings"], &["Only the verdicts"]);
    assert!(!reply.to_string().contains("issued-by-login"), "{reply}");
}

#[test]
fn the_tokens_of_a_login_are_masked_together_and_a_setting_masks_every_credential() {
    for pair in CROSSED {
        let mut shop = shop(pair);
        shop.add(
            "a/grant",
            json!({"script": {"res": "bru.setVar('t', res.body.access_token); console.log(res.body)"}}),
        );
        shop.add("a/login", json!({}));
        shop.add("calls", json!({"script": {"req": "console.log((await bru.runRequest('a/grant')).data)"}}));
        let output = shop.passes("calls", json!({}))["output"].to_string();
        assert!(output.contains("refresh_token") && !output.contains("granted-"), "{output}");
        let bodies = |shop: &mut Shop| {
            let reply = shop.passes("a/", json!({}));
            assert!(!reply.to_string().contains("granted-"), "{reply}");
            [0, 1].map(|index| shop.get_run(&reply, json!({"index": index, "pointer": ""}))["body"].take())
        };

        let [grant, login] = bodies(&mut shop);
        assert_eq!(
            grant,
            json!({"access_token": "********", "refresh_token": "********", "expires_in": 600})
        );
        assert_eq!(login["token"], "issued-by-login");

        shop.restart(|command| {
            command.env("BRUNO_MCP_MASK_RESPONSE_CREDENTIALS", "true");
        });
        assert_eq!(bodies(&mut shop)[1], json!({"token": "********", "ticket": "only-in-this-run", "id": 1}));
    }
}
