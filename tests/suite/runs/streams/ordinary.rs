//! Streams are ordinary runs: chosen, confined, redacted, kept and reported as HTTP requests are.

use brukit_tests::{Outcome, bru};
use serde_json::json;

use super::{Servers, TRUSTED, assert_ends, call, in_full, socket, with, with_proto};
use crate::runs::{CROSSED, Forbidden, PAIRS, Shop, assert_mentions};

#[test]
fn a_folder_sends_them_only_if_asked_and_they_are_kept_like_any_result() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let servers = Servers::start(&mut shop);
        let long = format!("start {} end", "x".repeat(8000));
        shop.add("web", json!({}));
        shop.add("chat", socket("ws://{{ws}}/echo", &[&long]));
        shop.add("list", call("grpc://{{grpc}}", "List", &["{}", "{}"]));

        let skipping = shop.passes(".", json!({}));
        assert_ends(shop.result(&skipping, "chat"), "skipped", "includeStreams: true");
        let only_reads = shop.passes(".", json!({"includeStreams": true, "methods": ["GET"]}));
        assert_eq!(only_reads["summary"]["passed"], 1);
        let listing = shop.run(".", json!({"includeStreams": true, "dryRun": true}));
        assert_eq!(listing["counts"]["byMethod"], json!({"GET": 1, "GRPC": 1, "WS": 1}));
        assert_eq!(servers.seen(&shop), json!([]));

        let chat = shop.passes("chat", json!({"maxMessages": 1}));
        assert!(chat.to_string().len() < 5000, "{chat}");
        assert_mentions(&chat["results"][0]["response"]["messagesHint"], &["messages: true"]);
        let (mut text, mut cursor) = (String::new(), json!("0"));
        while !cursor.is_null() {
            let piece = shop.get_run(&chat, json!({"index": 0, "messages": true, "cursor": cursor}));
            text += piece["messages"].as_str().unwrap();
            cursor = piece["nextCursor"].clone();
        }
        assert_eq!(text.matches(&long).count(), 2);

        let list = shop.passes("list", json!({}));
        assert_mentions(&list["warnings"], &["only the first of its 2 messages"]);
        assert_eq!(shop.get_run(&list, json!({"pointer": "/2/book_id"}))["body"], "3");
        shop.save(&list, json!({"as": "json", "path": "list.json"}));
        shop.save(&list, json!({"as": "html", "path": "list.html"}));
        assert_mentions(&shop.read("list.json").into(), &["direction", "grpcStatus"]);
        assert_mentions(&shop.read("list.html").into(), &["book_id", "0 OK"]);
        let example = json!({"runId": list["runId"], "as": "example", "dryRun": true});
        shop.server.fails("INVALID_ARGUMENT", "save_run", example);
        let receipt = std::fs::read_dir(shop.sandbox.state().join("receipts")).unwrap().flatten();
        let id = list["runId"].as_str().unwrap();
        assert_eq!(receipt.filter(|file| file.file_name().to_string_lossy().contains(id)).count(), 1);

        let mut command = shop.sandbox.command("bruno-mcp");
        command.env("BRUNO_CLI_PATH", bru(shop.version));
        command.args("run shop -e dev --include-streams --listen-ms 5000 --max-messages 1".split(' '));
        assert_mentions(&Outcome::of(&mut command).success().into(), &["3 passed"]);
    }
}

#[test]
fn a_forbidden_or_read_only_host_gets_no_connection() {
    for (pair, setting) in PAIRS.into_iter().chain(CROSSED).zip([0, 0, 1, 1]) {
        let mut shop = Shop::new(pair);
        let (servers, forbidden) = (Servers::start(&mut shop), Forbidden::new());
        let (host, ports) = (forbidden.host(), &servers.ports);
        // The gRPC client looks a name up itself, and connects to an address that no rule lists.
        let allowed = format!("127.0.0.1:{},localhost:{}", ports["ws"], ports["grpc"]);
        let (name, value) =
            [("BRUNO_MCP_ALLOWED_HOSTS", &allowed), ("BRUNO_MCP_READ_ONLY_HOSTS", &host)][setting];
        shop.restart(|command| _ = command.env(name, value));
        shop.add("ok/socket", socket("ws://{{ws}}/headers", &[]));
        shop.add("ok/call", call(&format!("grpc://localhost:{}", ports["grpc"]), "Get", &[]));
        for scheme in ["", "s"] {
            shop.add(&format!("no/ws{scheme}"), socket(&format!("ws{scheme}://{host}"), &[]));
            shop.add(
                &format!("no/proto{scheme}"),
                with_proto(call(&format!("grpc{scheme}://{host}"), "Get", &[])),
            );
            shop.add(&format!("no/reflection{scheme}"), call(&format!("grpc{scheme}://{host}"), "Get", &[]));
        }
        shop.add("no/moved", socket(&format!("ws://{{{{ws}}}}/redirect?to=ws://{host}"), &[]));

        shop.passes("ok/", json!({"includeStreams": true}));
        let reply = shop.run("no/", json!({"includeStreams": true}));

        for result in in_full(&mut shop, &reply).as_object().unwrap().values() {
            assert_ends(result, "error", name);
        }
        assert_eq!(shop.run("no/", json!({"includeStreams": true, "dryRun": true}))["counts"]["stopped"], 6);
        forbidden.assert_untouched();
    }
}

#[test]
fn the_collections_proxy_and_import_paths_apply() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let servers = Servers::start(&mut shop);
        let proto = shop.read("protos/books.proto");
        shop.write("elsewhere/books.proto", format!("\u{feff}{}", proto.replace('\n', "\r\n")));
        let proxy = json!({"inherit": false, "config": {"protocol": "http", "hostname": "127.0.0.1", "port": servers.ports["ws"]}});
        let config =
            json!({"proxy": proxy, "protobuf": {"importPaths": [{"path": "protos", "enabled": true}]}});
        shop.configure(config);
        shop.add("socket", socket(&format!("wss://localhost:{}/headers", servers.ports["wss"]), &[]));
        shop.add(
            "call",
            with(call("grpcs://{{grpcs}}", "Get", &[]), json!({"protoPath": "elsewhere\\books.proto"})),
        );

        shop.passes(".", json!({"includeStreams": true, "caCertPath": TRUSTED}));

        assert_eq!(servers.seen(&shop), json!(["CONNECT", "CONNECT", "Get"]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_secret_that_a_server_echoes_is_masked() {
    use crate::runs::rows;
    use crate::runs::secrets::{assert_hidden, everything_about, with_keyring};
    const SECRET: &str = "Qz7first/Wx8second";
    for pair in PAIRS {
        let keyring = brukit_tests::Keyring::start();
        let mut shop = with_keyring(pair, &keyring);
        let _servers = Servers::start(&mut shop);
        shop.set_secret("desk", SECRET, json!({"hosts": ["127.0.0.1"]}));
        shop.set_secret("inner", "Ev9third", json!({"hosts": ["127.0.0.1"]}));
        let login =
            json!({"headers": rows(&[("X-Desk", "{{desk}}")]), "auth": {"bearer": {"token": "{{desk}}"}}});
        let arrived = json!({"tests": "test('it came', () => expect(JSON.stringify(res.body)).to.contain('Bearer Qz7' + 'first'))"});
        let checked = with(login.clone(), arrived);
        shop.add("headers", with(socket("ws://{{ws}}/headers?key={{desk}}", &[]), checked.clone()));
        shop.add("echo", socket("ws://{{ws}}/echo", &["{{inner}}", r#"{"a": ["{{desk}}"]}"#]));
        shop.add("metadata", with(call("grpc://{{grpc}}", "Get", &[r#"{"title": "metadata"}"#]), checked));
        shop.add(
            "missing",
            with(call("grpc://{{grpc}}", "Get", &[r#"{"title": "missing"}"#]), login.clone()),
        );
        shop.add("garbled", call("grpc://{{grpc}}", "Get", &["{{desk}}"]));
        shop.add("events", with(json!({"url": "http://{{ws}}/endless"}), login));

        let reply = shop.run(".", json!({"includeStreams": true, "maxMessages": 2}));

        let results = in_full(&mut shop, &reply);
        assert_eq!(
            (&reply["summary"]["passed"], &reply["summary"]["checksPassed"]),
            (&json!(4), &json!(2)),
            "{results:#}"
        );
        assert_eq!(super::data(&results["echo"], "received"), json!(["********", {"a": ["********"]}]));
        assert_eq!(results["headers"]["response"]["closeReason"], "bye ********");
        assert_eq!(results["missing"]["response"]["grpcMessage"], "no such book ********");
        assert_eq!(super::data(&results["events"], "received")[0]["desk"], "********");
        shop.save(&reply, json!({"as": "json", "path": "run.json"}));
        let all = everything_about(&mut shop, &reply) + &shop.read("run.json");
        assert_hidden(&all.replace("'Bearer Qz7'", ""), &[SECRET, "Ev9third"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_flood_ends_at_a_limit_in_bounded_memory() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        for path in ["flood", "chatter", "huge"] {
            shop.add(path, socket(&format!("ws://{{{{ws}}}}/{path}"), &[]));
        }
        shop.add("call", with_proto(call("grpc://{{grpc}}", "List", &[r#"{"title": "flood"}"#])));
        shop.add("events", json!({"url": "http://{{ws}}/flood"}));

        let mut reply = json!(null);
        let peak = brukit_tests::peak_of_bru(shop.server.id(), || {
            reply =
                shop.passes(".", json!({"includeStreams": true, "listenMs": 100_000, "timeoutMs": 90_000}));
        });

        let results = in_full(&mut shop, &reply);
        for (name, result) in results.as_object().unwrap() {
            assert_eq!(
                result["response"]["stoppedAt"],
                if name == "chatter" { "maxMessages" } else { "size" },
                "{name}"
            );
        }
        assert_eq!(results["chatter"]["response"]["received"], 50_000);
        let own = brukit_tests::peak_memory(&shop.server);
        assert!((50.0..600.0).contains(&peak) && own < 200.0, "{peak} MB and {own} MB");
        assert!(reply.to_string().len() < 8000, "{reply}");
    }
}
