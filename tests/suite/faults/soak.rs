//! A server that has answered many calls holds no more than one that has answered a few.

use brukit_tests::{FORMATS, Server};
use serde_json::json;

use super::{NOTE, Shop, kilobytes, project};

const CALLS: usize = 10_000;
/// Caches and the allocator's pools fill during these.
const WARM_UP: usize = 1_000;
/// About 110 bytes a call.
const MOST_GROWTH_KILOBYTES: u64 = 1_000;

fn soak(mut server: Server, mut call: impl FnMut(&mut Server, usize)) {
    let mut after = |calls: std::ops::Range<usize>| {
        calls.for_each(|number| call(&mut server, number));
        (
            kilobytes(&server, "RssAnon"),
            std::fs::read_dir(format!("/proc/{}/fd", server.id())).unwrap().count(),
        )
    };
    let (early, late) = (after(0..WARM_UP), after(WARM_UP..CALLS));
    println!("kilobytes and open files: {early:?} after {WARM_UP} calls, {late:?} after {CALLS}");
    assert!(late.0 < early.0 + MOST_GROWTH_KILOBYTES && late.1 <= early.1, "{early:?} grew to {late:?}");
}

#[test]
fn bruto_mcp_stays_flat() {
    let sandbox = project();
    soak(sandbox.bruto(), |server, number| {
        drop(match number % 20 {
            0 => server.text("answer_note", json!({"id": NOTE, "response": format!("Answer {number}.")})),
            1 => server.text("set_status", json!({"id": NOTE, "status": "todo"})),
            2 => server.text("create_note", json!({"title": format!("Note {number}"), "dryRun": true})),
            3 => server.refused("set_status", json!({"id": format!("{number:06}"), "status": "todo"})),
            4 => server.text("get_context", json!({})),
            5..10 => server.text("search_notes", json!({"query": format!("word{number}")})),
            10..15 => server.text("list_notes", json!({})),
            _ => server.text("get_note", json!({"id": NOTE})),
        });
    });
}

#[test]
fn bruno_mcp_stays_flat() {
    let shops = FORMATS.map(Shop::new);
    let roots = std::env::join_paths(shops.iter().map(|shop| shop.sandbox.path("."))).unwrap();
    let server = Server::start(shops[0].sandbox.bruno_command().env("BRUNO_MCP_ALLOWED_ROOTS", roots));
    soak(server, |server, number| {
        let shop = &shops[number % 2];
        let reading = |path: &str| shop.with(json!({"relativePath": shop.named(path)}));
        drop(match number / 2 % 40 {
            0 | 20 => {
                let patch = json!({"patch": {"request": {"url": format!("/items/{number}")}}});
                server.ok("update_request", shop.changing("a.x", patch))
            }
            // Each round has new names, which a cache must not keep for ever.
            1 => {
                let old = if number < 80 { "b.x".to_owned() } else { format!("r{}.x", number - 80) };
                server.ok("move_request", shop.changing(&old, json!({"name": format!("r{number}")})))
            }
            2 => server.ok("check_collection", shop.with(json!({}))),
            3 => server.ok("get_collection", shop.with(json!({}))),
            4..7 => server.ok("search_requests", shop.with(json!({"query": format!("items {number}")}))),
            7..10 => server.fails("NOT_FOUND", "get_request", reading(&format!("missing{number}.x"))),
            10..20 => server.fails("INVALID_ARGUMENT", "get_request", json!({format!("x{number}"): 1})),
            21..30 => server.ok("list_items", shop.with(json!({}))),
            _ => server.ok("get_request", reading("a.x")),
        });
    });
}
