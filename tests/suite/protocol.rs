//! What MCP clients need from either server.

use brukit_tests::{Sandbox, Server, binary};
use serde_json::{Value, json};

const BOARD: &str =
    r#"{"version": 4, "title": "T", "notes": [{"id": "aaaaaa11", "title": "One", "status": "todo"}]}"#;

fn with_board() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".bruto/workspace.json", BOARD);
    sandbox
}

#[test]
fn the_official_clients_work_a_board_and_are_named_in_its_log() {
    let sandbox = with_board();
    let calls = json!([
        {"name": "answer_note", "arguments": {"id": "aaaaaa", "response": "By $CLIENT"}},
        {"name": "get_note", "arguments": {"id": "aaaaaa"}},
        {"name": "get_note", "arguments": {"id": "zzz"}},
    ]);
    let seen =
        sandbox.node("clients.js", &json!({"command": binary("bruto-mcp"), "args": [], "calls": calls}));
    let log = sandbox.read(".bruto/log.jsonl");
    assert_eq!(seen.as_object().unwrap().len(), 3);
    for ((client, seen), line) in seen.as_object().unwrap().iter().zip(log.lines()) {
        assert_eq!(seen["tools"], 13);
        assert_eq!(seen["prompts"].as_array().unwrap().len(), 1);
        assert!(seen["results"][1]["content"][0]["text"].as_str().unwrap().contains(&format!("By {client}")));
        assert_eq!(seen["results"][2]["isError"], true);
        let line: Value = serde_json::from_str(line).unwrap();
        assert_eq!((&line["client"], &line["version"]), (&json!(client), &json!("9.9")));
    }
    assert_eq!(log.lines().count(), 3);
    assert_eq!(seen["client-2-modern"]["revision"], "2026-07-28");
}

#[test]
fn the_official_clients_edit_a_collection() {
    let sandbox = Sandbox::new();
    let root = sandbox.collection("api", "yml");
    let item =
        json!({"type": "http-request", "request": {"method": "GET", "url": "http://127.0.0.1/$CLIENT"}});
    let calls = json!([
        {"name": "create_request", "arguments": {"collectionRoot": root, "name": "$CLIENT", "item": item}},
        {"name": "get_request", "arguments": {"collectionRoot": root, "relativePath": "$CLIENT.yml"}},
        {"name": "get_request", "arguments": {"collectionRoot": root, "relativePath": "../x.yml"}},
    ]);
    let input = json!({"command": binary("bruno-mcp"), "args": ["--root", root], "calls": calls});
    let seen = sandbox.node("clients.js", &input);
    assert_eq!(seen.as_object().unwrap().len(), 3);
    for (client, seen) in seen.as_object().unwrap() {
        assert_eq!(seen["tools"], 48);
        assert_eq!(seen["prompts"].as_array().unwrap().len(), 2);
        assert!(seen["resources"][0]["contents"][0]["text"].is_string());
        let read = &seen["results"][1];
        assert_eq!(read["structuredContent"]["item"]["request"]["url"], format!("http://127.0.0.1/{client}"));
        assert_eq!(read["content"][0]["text"], read["structuredContent"].to_string());
        assert_eq!(seen["results"][2]["isError"], true);
    }
}

#[test]
fn every_handshake_revision_is_spoken() {
    let sandbox = with_board();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        for name in ["bruto-mcp", "bruno-mcp"] {
            let mut server = Server::spawn(&mut sandbox.command(name));
            let greeting = server.initialize(revision, "test");
            assert_eq!(greeting["protocolVersion"], revision);
            assert_eq!(greeting["serverInfo"]["name"], name);
            assert!(greeting["instructions"].as_str().unwrap().len() > 100);
            assert!(!server.tools().is_empty());
            assert_eq!(server.finish(), "");
        }
    }
}

#[test]
fn every_request_gets_an_answer() {
    let sandbox = with_board();
    let mut server = sandbox.bruto();
    let call = |id: u32, response: &str| {
        let params =
            format!(r#"{{"name":"answer_note","arguments":{{"id":"aaaaaa","response":{response}}}}}"#);
        format!(r#"{{"method":"tools/call","params":{params},"jsonrpc":"2.0","id":{id}}}"#)
    };
    server.send_line(call(101, r#""cut \ud83d""#));
    assert!(!server.answer(101).is_error);
    assert!(sandbox.read(".bruto/workspace.json").contains("cut \u{fffd}"));

    let deep = "[".repeat(1000) + &"]".repeat(1000);
    let long = format!("\"{}\"", "x".repeat(17 << 20));
    for (id, value, code) in [(102, deep.as_str(), -32700), (103, "nonsense", -32700), (104, &long, -32600)] {
        server.send_line(call(id, value));
        assert_eq!(server.wait_for(|message| message["id"] == id).unwrap()["error"]["code"], code);
    }
    let unknown = server.request("tools/call", json!({"name": "get_notes", "arguments": {}}));
    assert!(unknown["error"]["message"].as_str().unwrap().contains("Did you mean get_note"));
    assert!(server.text("list_notes", json!({"includeClosed": "true", "status": null})).contains("One"));
}

#[test]
fn a_huge_argument_is_not_echoed_whole() {
    let sandbox = Sandbox::new();
    let answer = sandbox.bruno().refused("get_request", json!({"x".repeat(100_000): 1}));
    assert!(answer.len() < 10_000, "{}", answer.len());
    assert_eq!(serde_json::from_str::<Value>(&answer).unwrap()["error"]["code"], "INVALID_ARGUMENT");
}

#[test]
fn start_up_touches_nothing() {
    let sandbox = Sandbox::new();
    for name in ["bruto-mcp", "bruno-mcp"] {
        let mut server = Server::start(&mut sandbox.command(name));
        assert!(!server.tools().is_empty());
    }
    assert_eq!(std::fs::read_dir(sandbox.home()).unwrap().count(), 0);
    assert!(brukit_tests::tree(sandbox.top()).is_empty());
}

#[test]
fn a_loosely_written_client_is_served_or_told_why_not() {
    for (client, name) in [(Value::Null, "unknown"), (json!({"name": "script"}), "script")] {
        let sandbox = with_board();
        let mut server = Server::spawn(&mut sandbox.command("bruto-mcp"));
        let greeting =
            server.request("initialize", json!({"protocolVersion": "2025-06-18", "clientInfo": client}));
        assert_eq!(greeting["result"]["protocolVersion"], "2025-06-18", "{greeting}");
        server.notify("notifications/initialized", Value::Null);
        assert!(server.request("tools/list", Value::Null)["result"]["tools"].is_array());
        assert!(server.text("list_notes", Value::Null).contains("One"));
        server.text("set_status", json!({"id": "a", "status": "done"}).to_string().into());
        let line: Value = serde_json::from_str(&sandbox.read(".bruto/log.jsonl")).unwrap();
        assert_eq!((&line["client"], line.get("version")), (&json!(name), None));

        server.send_line(r#"{"id": 101, "method": "ping"}"#);
        assert_eq!(server.wait_for(|message| message["id"] == 101).unwrap()["error"]["code"], -32600);
    }
}
