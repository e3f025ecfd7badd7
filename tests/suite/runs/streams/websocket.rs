//! WebSocket requests.

use serde_json::json;

use super::{Servers, TRUSTED, assert_ends, data, in_full, socket, with};
use crate::runs::{CROSSED, Forbidden, PAIRS, Shop, assert_mentions, rows};

#[test]
fn messages_go_both_ways_with_and_without_tls() {
    for pair in PAIRS.into_iter().chain(CROSSED) {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        shop.set_variables(json!({"word": "é \"quoted\""}));
        let messages = ["{\"n\": 1}", "say {{word}}"];
        shop.add("plain", socket("ws://{{ws}}/echo", &messages));
        shop.add("secure", socket("wss://{{wss}}/echo", &messages));
        shop.add("bare", socket("{{ws}}/echo", &messages));
        shop.add("moved", socket("ws://{{ws}}/redirect?to=wss://{{wss}}/echo", &messages));

        let reply =
            shop.passes(".", json!({"includeStreams": true, "maxMessages": 2, "caCertPath": TRUSTED}));

        assert_eq!((&reply["warnings"], &reply["output"]), (&json!([]), &json!(null)), "{reply:#}");
        for result in reply["results"].as_array().unwrap() {
            let both = json!([{"n": 1}, "say é \"quoted\""]);
            assert_eq!((data(result, "sent"), data(result, "received")), (both.clone(), both));
            let response = &result["response"];
            assert_eq!(
                (&response["stoppedAt"], &response["closeCode"]),
                (&json!("maxMessages"), &json!(1000))
            );
            assert!(
                response["messages"][3]["atMs"].as_u64()
                    >= response["messages"][0]["atMs"].as_u64().or(Some(1))
            );
        }
        assert_ends(&shop.run("secure", json!({}))["results"][0], "error", "certificate");
    }
}

#[test]
fn every_way_to_end_has_its_verdict() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        let closed = Forbidden::new().host();
        for path in ["odd", "policy", "drop", "silent", "locked", "web"] {
            shop.add(path, socket(&format!("ws://{{{{ws}}}}/{path}"), &["hi"]));
        }
        let expects = "test('it is shut', () => expect(res.statusText).to.equal('Closed with 1008'))";
        shop.add("expected", with(socket("ws://{{ws}}/policy", &[]), json!({ "tests": expects })));
        shop.add("refused", socket(&format!("ws://{closed}"), &[]));
        shop.add("mute", with(socket("ws://{{mute}}", &[]), json!({"settings": {"timeout": 300}})));
        shop.add("downgraded", socket("wss://{{wss}}/redirect?to=ws://{{ws}}/echo", &[]));
        shop.add("wrong scheme", socket("wss://{{ws}}/echo", &[]));
        shop.add("wrong port", socket("ws://{{grpc}}/echo", &[]));
        shop.add("wrong type", json!({"url": "ws://{{ws}}/echo"}));
        let speaks = json!({"headers": rows(&[("Sec-Websocket-Protocol", "books")])});
        shop.add("nothing", with(socket("ws://{{ws}}/echo", &[""]), speaks));
        shop.add("strange", socket("ftp://{{ws}}", &[]));

        let reply = shop.run(".", json!({"includeStreams": true, "listenMs": 1000, "caCertPath": TRUSTED}));

        let results = in_full(&mut shop, &reply);
        assert_ends(&results["policy"], "failed", "closed the WebSocket with the code 1008");
        assert_eq!(results["policy"]["response"]["closeReason"], "not for you");
        assert_ends(&results["expected"], "passed", "");
        assert_ends(&results["drop"], "error", "lost");
        assert_eq!(data(&results["drop"], "received"), json!(["last"]));
        assert_ends(&results["silent"], "passed", "");
        assert_eq!(results["silent"]["response"]["stoppedAt"], "listenMs");
        assert_mentions(&reply["warnings"], &[&shop.named("silent.x received no message")]);
        assert_ends(&results["locked"], "failed", "answered 401 and opened no WebSocket");
        assert_eq!(results["locked"]["response"]["body"], "who is?");
        assert_ends(&results["web"], "failed", "answered 200");
        assert_ends(&results["refused"], "error", "ECONNREFUSED");
        assert_ends(&results["mute"], "error", "handshake within 300 ms");
        assert_ends(&results["downgraded"], "error", "without TLS");
        assert_ends(&results["wrong scheme"], "error", "does not speak TLS");
        assert_ends(&results["wrong port"], "error", "that of a WebSocket server");
        assert_mentions(&reply["warnings"], &["Make it with the type ws-request"]);
        let nothing = &results["nothing"]["response"];
        assert_eq!(
            json!([nothing["messages"], nothing["headers"]["sec-websocket-protocol"]]),
            json!([[], "books"])
        );
        assert_eq!(reply["output"], json!(null));
        assert_ends(&results["strange"], "error", "ws://host:port");

        let odd = &results["odd"]["response"]["messages"];
        assert_eq!(
            odd[1]["data"],
            json!({"id": "9007199254740993", "price": 1.5, "text": "12345678901234567890"})
        );
        assert_eq!(odd[2]["binary"], json!({"sizeBytes": 3, "sha256": brukit_tests::sha256([0, 255, 254])}));
        assert_mentions(&odd[3]["data"], &["[[[["]);
        assert_ends(&results["odd"], "passed", "");

        shop.add("reject", socket("ws://{{ws}}/reject", &[]));
        assert_ends(&shop.run("reject", json!({"maxMessages": 1}))["results"][0], "failed", "1008");
    }
}

#[test]
fn its_own_scripts_and_checks_run_and_those_for_http_are_named() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        let shared = json!({
            "headers": rows(&[("X-Shop", "inherited")]),
            "auth": {"basic": {"username": "me", "password": "open-sesame"}},
            "script": {"req": "req.setHeader('X-Script', 'set')"},
            "tests": "test('all is 200', () => expect(res.status).to.equal(200))",
        });
        shop.ok("create_folder", json!({"name": "F", "folder": {"request": shared}}));
        let own = json!({
            "script": {"res": "bru.setEnvVar('shop', res.body[0]['x-shop'])"},
            "tests": "test('logged in', () => expect(res.body[0].said).to.equal('Basic ' + btoa('me:open-sesame')));
                      test('scripted', () => expect(res.body[0]['x-script']).to.equal('other'))",
        });
        shop.add("F/headers", with(socket("ws://{{ws}}/headers", &[]), own));
        shop.add(
            "F/digest",
            with(
                socket("ws://{{ws}}/echo", &[]),
                json!({"auth": {"digest": {"username": "a", "password": "b"}}}),
            ),
        );

        let reply = shop.run("F/", json!({"includeStreams": true}));

        let result = shop.result(&reply, "F/headers");
        assert_eq!(
            (&reply["summary"]["checksPassed"], &reply["summary"]["checksFailed"]),
            (&json!(1), &json!(1))
        );
        assert_eq!(
            (&result["failures"][0]["actual"], &result["request"]["method"]),
            (&json!("set"), &json!("WS"))
        );
        assert_eq!(data(&in_full(&mut shop, &reply)["F/headers"], "received")[0]["x-shop"], "inherited");
        assert_eq!(reply["variablesSet"], json!(["shop"]));
        assert_mentions(&reply["warnings"], &["did not run the post-response scripts"]);
        assert_ends(shop.result(&reply, "F/digest"), "error", "digest auth works for HTTP alone");
    }
}
