//! gRPC requests.

use serde_json::{Value, json};

use super::{Servers, TRUSTED, assert_ends, call, data, in_full, with, with_proto};
use crate::runs::{CROSSED, Forbidden, PAIRS, Shop, assert_mentions, rows};

const BOOK: &str = r#"{"book_id": 9007199254740993, "title": "{{title}}", "kind": "NOVEL", "stock": {"north": 2},
    "authors": [{"full_name": "A"}], "cover": "AP8=", "printed": {"seconds": 5}, "cents": 100}"#;

fn titles(result: &Value, member: &str) -> Value {
    data(result, "received").as_array().unwrap().iter().map(|book| book[member].clone()).collect()
}

#[test]
fn all_four_kinds_of_call_work_from_a_proto_and_by_reflection_with_and_without_tls() {
    for pair in PAIRS.into_iter().chain(CROSSED) {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        shop.set_variables(json!({"title": "Dune"}));
        let two = [r#"{"title": "a"}"#, r#"{"title": "b"}"#];
        let mut ways = Vec::new();
        for (scheme, source) in
            [("grpc", "proto"), ("grpc", "reflection"), ("grpcs", "proto"), ("grpcs", "reflection")]
        {
            let url = format!("{scheme}://{{{{{scheme}}}}}");
            for (method, messages) in [("Get", &[BOOK][..]), ("List", &[]), ("Count", &two), ("Chat", &two)] {
                let request = call(&url, method, messages);
                shop.add(
                    &format!("{scheme} {source} {method}"),
                    if source == "proto" { with_proto(request) } else { request },
                );
            }
            ways.push(format!("{scheme} {source}"));
        }

        let reply =
            shop.passes(".", json!({"includeStreams": true, "caCertPath": TRUSTED, "timeoutMs": 120_000}));

        assert_eq!((&reply["warnings"], &reply["output"]), (&json!([]), &json!(null)), "{reply:#}");
        let results = in_full(&mut shop, &reply);
        for way in ways {
            let of = |method: &str| &results[format!("{way} {method}")];
            let (book, response) = (&data(of("Get"), "received")[0], &of("Get")["response"]);
            assert_eq!(
                json!([
                    book["book_id"],
                    book["title"],
                    book["kind"],
                    book["authors"],
                    book["cover"],
                    book["cents"]
                ]),
                json!(["9007199254740993", "Dune", "NOVEL", [{"full_name": "A"}], "AP8=", 100]),
            );
            let stock = if way.ends_with("proto") {
                json!({"north": 2})
            } else {
                json!([{"key": "north", "value": 2}])
            };
            assert_eq!((&book["stock"], &book["printed"]["seconds"]), (&stock, &json!("5")));
            assert_eq!(
                json!([response["grpcStatus"], response["statusText"], response["headers"]["x-shelf"]]),
                json!([0, "OK", "3"])
            );
            assert_eq!(titles(of("List"), "book_id"), json!(["1", "2", "3"]));
            assert_eq!(titles(of("Count"), "title"), json!(["a,b"]));
            assert_eq!(titles(of("Chat"), "title"), json!(["a", "b"]));
            assert_eq!(data(of("Chat"), "sent"), json!([{"title": "a"}, {"title": "b"}]));
        }
    }
}

#[test]
fn odd_values_and_headers_arrive_as_they_are() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        let odd = r#"{"type": "Buffer", "weight": "NaN", "by_flag": {"false": "f"}, "by_id": {"-5": "a"},
            "title": "{{$randomLoremParagraphs}}"}"#;
        let of_http =
            json!({"headers": rows(&[("Connection", "keep-alive"), ("Content-Type", "application/json")])});
        shop.add("proto", with(with_proto(call("grpc://{{grpc}}", "Get", &[odd])), of_http.clone()));
        shop.add("reflection", with(call("grpc://{{grpc}}", "Get", &[odd]), of_http));

        let reply = shop.passes(".", json!({"includeStreams": true}));

        let results = in_full(&mut shop, &reply);
        let [proto, reflection] =
            ["proto", "reflection"].map(|name| data(&results[name], "received")[0].clone());
        for book in [&proto, &reflection] {
            assert_eq!(json!([book["type"], book["weight"]]), json!(["Buffer", "NaN"]));
            assert_eq!(book["authors"][0]["full_name"], "false -5", "the keys that arrived");
            assert!(book["title"].as_str().unwrap().contains('\n'));
        }
        assert_eq!(proto["by_id"], json!({"-5": "a"}));
        assert_eq!(reflection["by_id"], json!([{"key": "-5", "value": "a"}]));
    }
}

#[test]
fn a_mistake_is_named_and_nothing_is_sent() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let servers = Servers::start(&mut shop);
        let mistakes = [
            (r#"{"bookId": 1}"#, r#""bookId" is no field of shop.v1.Book. Its fields: book_id, title"#),
            (r#"{"authors": [{"name": "A"}]}"#, r#""authors[0].name" is no field of shop.v1.Author"#),
            (r#"{"book_id": "seven"}"#, "a whole number that fits into int64"),
            (r#"{"cents": -1}"#, "fits into uint32"),
            (r#"{"stock": {"north": 1.5}}"#, r#"stock["north"].value"#),
            (r#"{"kind": "POEM"}"#, "one of UNKNOWN, NOVEL"),
            (r#"{"printed": "2020-01-01T00:00:00Z"}"#, "google.protobuf.Timestamp: seconds, nanos"),
            (r#"{"cents": 1, "is_free": true}"#, "one oneof"),
            (r#"{"cover": "not base64!"}"#, "Base64"),
            (r#"{"title": }"#, "message 2 is not JSON"),
        ];
        for (index, (message, _)) in mistakes.iter().enumerate() {
            let request = call("grpc://{{grpc}}", "Chat", &["{}", message]);
            shop.add(&format!("m{index}"), if index % 2 == 0 { with_proto(request) } else { request });
        }
        shop.add("method", call("grpc://{{grpc}}", "Fetch", &[]));
        let outside = shop.sandbox.top().join("outside.proto");
        std::fs::write(&outside, "syntax = \"proto3\";").unwrap();
        let protos = [
            ("absent", None, "absent.proto is not a file"),
            ("garbled", Some("service {".to_owned()), "illegal"),
            ("unresolved", Some("syntax = \"proto3\"; message A { Missing m = 1; }".to_owned()), "Missing"),
            ("escaping", Some(format!("syntax = \"proto3\"; import {outside:?};")), "PATH_NOT_ALLOWED"),
        ];
        for (name, text, _) in &protos {
            if let Some(text) = text {
                shop.write(&format!("protos/{name}.proto"), text);
            }
            shop.add(
                name,
                with(
                    call("grpc://{{grpc}}", "Get", &[]),
                    json!({"protoPath": format!("protos/{name}.proto")}),
                ),
            );
        }

        let reply = shop.run(".", json!({"includeStreams": true}));

        let results = in_full(&mut shop, &reply);
        for (index, (_, words)) in mistakes.iter().enumerate() {
            assert_ends(&results[format!("m{index}")], "error", words);
        }
        for (name, _, words) in protos {
            assert_ends(&results[name], "error", words);
        }
        assert_ends(
            &results["method"],
            "error",
            "no method /shop.v1.Books/Fetch. It has /shop.v1.Books/Get, ",
        );
        assert_eq!((servers.seen(&shop), &reply["output"]), (json!([]), &json!(null)));
    }
}

#[test]
fn every_way_to_end_has_its_verdict() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        let titled = |method: &str, title: &str| {
            with_proto(call("grpc://{{grpc}}", method, &[&json!({ "title": title }).to_string()]))
        };
        let closed = format!("grpc://{}", Forbidden::new().host());
        shop.add("missing", titled("Get", "missing"));
        shop.add(
            "expected",
            with(titled("Get", "missing"), json!({"assertions": rows(&[("res.status", "eq 5")])})),
        );
        shop.add(
            "deadline",
            with(
                titled("Get", "deadline"),
                json!({"assertions": rows(&[("res.body.title", "eq \"true\"")])}),
            ),
        );
        for title in ["broken", "endless", "silent"] {
            shop.add(title, titled("List", title));
        }
        let is_ok = json!({"assertions": rows(&[("res.status", "eq 0")])});
        shop.add("stopped", with(titled("List", "endless"), is_ok));
        let has_some = json!({"assertions": rows(&[("res.body.length", "gt 0")])});
        shop.add("overlooked", with(titled("List", "broken"), has_some.clone()));
        shop.add("cut", with(with(titled("List", "endless"), has_some), json!({"url": "grpc://{{cut}}"})));
        shop.add("unanswered", titled("Get", "silent"));
        shop.add("mute", with_proto(call("grpc://{{mute}}", "List", &[])));
        shop.add("mute reflection", call("grpc://{{mute}}", "List", &[]));
        shop.add("refused", with_proto(call(&closed, "List", &[])));
        shop.add("refused reflection", call(&closed, "Get", &[]));

        let reply = shop.run(".", json!({"includeStreams": true, "listenMs": 1000, "timeoutMs": 120_000}));

        let results = in_full(&mut shop, &reply);
        assert_ends(&results["missing"], "failed", "The gRPC status is 5 NOT_FOUND");
        assert_eq!(results["missing"]["response"]["grpcMessage"], "no such book ");
        for name in ["expected", "deadline", "endless", "silent", "stopped", "overlooked"] {
            assert_ends(&results[name], "passed", "");
        }
        assert_ends(&results["broken"], "failed", "13 INTERNAL");
        for name in ["broken", "endless"] {
            assert_eq!(titles(&results[name], "book_id"), json!(["1", "2", "3"]));
        }
        assert_eq!(results["endless"]["response"]["stoppedAt"], "listenMs");
        assert_mentions(&reply["warnings"], &[&shop.named("silent.x received no message")]);
        assert!(results["stopped"]["response"].get("grpcStatus").is_none());
        assert_mentions(&reply["warnings"], &[&shop.named("passed for overlooked.x: The gRPC status is 13")]);
        assert_ends(&results["cut"], "error", "was lost");
        assert_ends(&results["unanswered"], "error", "deadline of 5000 ms");
        assert_ends(&results["mute"], "error", "did not complete a gRPC connection within 5000 ms");
        assert_ends(&results["mute reflection"], "error", "DEADLINE_EXCEEDED");
        assert_ends(&results["refused"], "error", "ECONNREFUSED");
        assert_ends(&results["refused reflection"], "error", "ECONNREFUSED");
    }
}

#[test]
fn tls_is_verified_and_never_given_up() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let servers = Servers::start(&mut shop);
        shop.add("plain server", with_proto(call("grpcs://{{grpc}}", "Get", &[])));
        shop.add("secure", call("grpcs://{{grpcs}}", "Get", &[]));
        shop.add("mutual", with_proto(call("grpcs://{{mutual}}", "Get", &[])));
        shop.add("no reflection", call("grpcs://{{mutual}}", "Get", &[]));
        let pem = json!({"domain": "127.0.0.1", "type": "cert", "certFilePath": "../keys/client.pem", "keyFilePath": "../keys/{{key}}"});
        shop.configure(json!({"clientCertificates": {"certs": [pem]}}));
        let run = |shop: &mut Shop, key: &str, options: Value| {
            let reply = shop
                .run(".", with(options, json!({"includeStreams": true, "runtimeOverrides": {"key": key}})));
            in_full(shop, &reply)
        };

        // Bruno's client would take this as a reason to do without TLS, and reach the plain server.
        let unusable = run(&mut shop, "absent.key", json!({"caCertPath": TRUSTED}));
        assert_ends(&unusable["plain server"], "error", "client certificate cannot be used");
        let untrusted = run(&mut shop, "client.key", json!({}));
        assert_ends(&untrusted["secure"], "error", "certificate");
        assert_ends(&untrusted["plain server"], "error", "does not speak TLS");
        assert_eq!(servers.seen(&shop), json!([]));

        let trusted = run(&mut shop, "client.key", json!({"caCertPath": TRUSTED}));
        assert_ends(&trusted["mutual"], "passed", "");
        assert_ends(&trusted["no reflection"], "error", "has no reflection. Set protoPath");
        let unverified = run(&mut shop, "client.key", json!({"insecure": true, "allowInsecureTls": true}));
        assert_ends(&unverified["secure"], "passed", "");
    }
}

#[test]
fn its_scripts_run_where_the_cli_can_and_otherwise_the_run_says_so() {
    for pair in PAIRS.into_iter().chain(CROSSED) {
        let mut shop = Shop::new(pair);
        let servers = Servers::start(&mut shop);
        shop.write("words.js", "module.exports = { first: 'from a script' };");
        let script = json!({
            "beforeCallStart": "bru.setVar('first', require('./words.js').first); test('start', () => {})",
            "beforeMessageSend": "test('sends', () => expect(bru.grpc.request.message.data.title).to.be.a('string'))",
            "afterMessageReceive": "bru.setEnvVar('last', bru.grpc.response.message.data.title); test('hears', () => {})",
            "afterCallEnd": "test('end', () => expect(bru.grpc.response.statusCode).to.equal(7))",
        });
        let messages = [r#"{"title": "{{first}}"}"#, r#"{"title": "b"}"#];
        shop.add("chat", with(call("grpc://{{grpc}}", "Chat", &messages), json!({ "script": script })));
        shop.add("echo", json!({"url": "{{base}}/{{last}}"}));

        let reply = shop.run("chat", json!({}));

        let result = &reply["results"][0];
        if shop.version == "4.0.0" {
            assert_ends(result, "passed", "");
            assert_mentions(&reply["warnings"], &["cannot run the scripts of a gRPC request"]);
            continue;
        }
        assert_eq!(
            (&reply["warnings"], &reply["summary"]["checksPassed"]),
            (&json!([]), &json!(5)),
            "{reply:#}"
        );
        assert_eq!((&result["status"], &result["failures"][0]["check"]), (&json!("failed"), &json!("end")));
        assert_eq!(titles(result, "title"), json!(["from a script", "b"]));
        shop.passes("echo", json!({}));
        assert_eq!((shop.urls(), servers.seen(&shop)), (vec!["/b".to_owned()], json!(["Chat"])));

        let throws = json!({"script": {"beforeMessageSend": "throw new Error('not this one')"}});
        shop.add("F/held", with(call("grpc://{{grpc}}", "Get", &[]), throws));
        let throws = json!({"script": {"afterMessageReceive": "throw new Error('a bad book')"}});
        shop.add("F/heard", with(call("grpc://{{grpc}}", "List", &[]), throws));
        let reply = shop.run("F/", json!({"includeStreams": true}));
        assert_ends(shop.result(&reply, "F/held"), "error", "not this one");
        assert_mentions(&shop.result(&reply, "F/heard")["failures"][2], &["a bad book"]);
        assert_eq!(servers.seen(&shop), json!(["List"]));
    }
}
