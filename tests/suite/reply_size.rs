//! Clients cut a longer reply without a word, so a page has to end before that, with its cursor.

use brukit_tests::Sandbox;
use serde_json::{Value, json};

const MOST: usize = 38_000;

/// Fails if the reply is too long, or was kept short only by the last resort of cutting it.
fn fitting(tool: &str, reply: String) -> String {
    assert!(reply.chars().count() <= MOST, "{tool}: {}", reply.len());
    assert!(!reply.contains("Ask for less") && !reply.contains("get_note reads a note in full"), "{tool}");
    reply
}

#[test]
fn the_boards_largest_pages_fit_and_lead_to_the_end() {
    let sandbox = Sandbox::new();
    let note = |number: usize| {
        let (status, size) =
            if number < 8 { ("loop", 9_000) } else { ("todo", if number == 8 { 90_000 } else { 900 }) };
        let title = format!("Note {number} {}", "t".repeat(250));
        json!({"id": format!("{number:06}"), "title": title, "status": status, "description": "d".repeat(size) + "END"})
    };
    let board =
        json!({"version": 4, "aiContext": "c".repeat(4_000), "notes": (0..400).map(note).collect::<Value>()});
    sandbox.write(".bruto/workspace.json", board.to_string());
    let mut server = sandbox.bruto();
    for (tool, mut arguments, last) in [
        ("list_notes", json!({"limit": 1000}), "Note 399"),
        ("search_notes", json!({"query": "Note", "limit": 1000}), "Note 399"),
        ("get_note", json!({"id": "000008"}), "END"),
    ] {
        let mut pages = vec![fitting(tool, server.text(tool, arguments.clone()))];
        while let Some((_, rest)) = pages.last().unwrap().rsplit_once("with cursor \"") {
            arguments["cursor"] = rest.split_once('"').unwrap().0.into();
            pages.push(fitting(tool, server.text(tool, arguments.clone())));
        }
        assert!(pages.len() > 2 && pages.concat().contains(last), "{tool}");
    }
    fitting("get_context", server.text("get_context", json!({"ids": ["000008", "000009"]})));
    let claim = fitting("claim_note", server.text("claim_note", json!({"id": "000008"})));
    assert!(claim.contains("Note 0 "), "the rules are there");
    assert!(server.text("get_context", json!({"maxBytes": 56_000})).len() > MOST);
}

#[test]
fn a_collections_largest_pages_fit_and_lead_to_the_end() {
    let sandbox = Sandbox::new();
    let root = sandbox.collection("shop", "bru");
    for number in 0..200 {
        let (name, path) = ("n".repeat(200), "p".repeat(300));
        let text = format!(
            "meta {{\n  name: {name}\n  type: http\n}}\n\nget {{\n  url: {{{{lost{number}}}}}/{path}\n}}\n"
        );
        sandbox.write(format!("shop/{name}{number}.bru"), text);
    }
    let mut server = sandbox.bruno();
    for (tool, mut arguments) in [
        ("list_items", json!({})),
        ("search_requests", json!({"query": "ppp"})),
        ("check_collection", json!({})),
    ] {
        (arguments["collectionRoot"], arguments["limit"]) = (json!(root), json!(200));
        let mut seen = 0;
        loop {
            let page: Value =
                serde_json::from_str(&fitting(tool, server.text(tool, arguments.clone()))).unwrap();
            seen += page["returned"].as_u64().unwrap();
            arguments["cursor"] = page["nextCursor"].clone();
            if page["nextCursor"].is_null() {
                assert!(seen == 200 && seen == page["total"] && page["returned"] != seen, "{tool}: {seen}");
                break;
            }
        }
    }
}
