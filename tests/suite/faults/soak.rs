//! A server that has answered many calls holds no more than one that has answered a few.

use std::process::Command;

use brukit_tests::{FORMATS, Server, kilobytes};
use serde_json::json;

use super::{NOTE, project};
use crate::fixture::Fixture;

/// For each of the two servers.
const CALLS: usize = 10_000;
const STRETCH: usize = 500;
/// About 200 bytes a call.
const MOST_GROWTH_KILOBYTES: u64 = 100;

/// A leak shows in every stretch of calls. Caches that fill and threads that start show in a few,
/// so the median is judged.
fn soak(command: &mut Command, mut call: impl FnMut(&mut Server, usize)) {
    // Otherwise each thread fills a pool of its own, at a pace that depends on the machine's load.
    let mut server = Server::start(command.env("MALLOC_ARENA_MAX", "1"));
    let (mut memory, mut open_files) = (Vec::new(), Vec::new());
    for first in (0..CALLS).step_by(STRETCH) {
        (first..first + STRETCH).for_each(|number| call(&mut server, number));
        memory.push(kilobytes(&server, "RssAnon"));
        open_files.push(std::fs::read_dir(format!("/proc/{}/fd", server.id())).unwrap().count());
    }
    eprintln!("after each {STRETCH} calls: {memory:?} kilobytes, {open_files:?} open files");
    let mut growth: Vec<_> = memory.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
    growth.sort_unstable();
    assert!(growth[growth.len() / 2] <= MOST_GROWTH_KILOBYTES, "memory grows");
    let (early, late) = open_files.split_at(2);
    assert!(late.iter().rev().take(2).min() <= early.iter().max(), "files stay open");
}

#[test]
fn bruto_mcp_stays_flat() {
    let sandbox = project();
    soak(&mut sandbox.command("bruto-mcp"), |server, number| {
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
    let shops = FORMATS.map(Fixture::with_three_requests);
    let roots = std::env::join_paths(shops.iter().map(|shop| shop.sandbox.path("."))).unwrap();
    soak(shops[0].sandbox.bruno_command().env("BRUNO_MCP_ALLOWED_ROOTS", roots), |server, number| {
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
