//! Calls that are sent without waiting for the answers.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use brukit_tests::eventually;
use serde_json::{Value, json};

use crate::fixture::{Fixture, get};

fn creating(shop: &Fixture, name: &str) -> Value {
    shop.with(json!({"name": name, "item": {"request": {"url": "http://shop.test"}}}))
}

#[test]
fn writes_to_one_collection_take_effect_in_the_order_of_arrival() {
    let mut shop = Fixture::new("bru");
    let names: Vec<String> = (0..40).rev().map(|number| format!("r{number}")).collect();
    let ids: Vec<u64> =
        names.iter().map(|name| shop.server.begin("create_request", creating(&shop, name))).collect();
    assert!(ids.into_iter().all(|id| !shop.server.answer(id).is_error));
    let listed = shop.ok("list_items", json!({"limit": 100}))["items"].take();
    assert_eq!(
        listed.as_array().unwrap().iter().map(|item| item["name"].clone()).collect::<Value>(),
        json!(names)
    );
}

#[test]
fn a_write_that_is_cancelled_while_it_waits_is_not_written() {
    let mut shop = Fixture::new("bru");
    let lock = std::fs::File::open(&shop.root).unwrap();
    lock.lock().unwrap();
    // The first waits for the lock, and the second for its turn.
    let ids = ["a", "b", "kept"].map(|name| shop.server.begin("create_request", creating(&shop, name)));
    let other = shop.sandbox.collection("other", "bru");
    shop.server.ok("create_folder", json!({"collectionRoot": other, "name": "is not held up"}));
    for id in &ids[..2] {
        shop.server.notify("notifications/cancelled", json!({"requestId": id}));
    }
    shop.server.request("ping", json!({}));
    drop(lock);
    assert!(!shop.server.answer(ids[2]).is_error);
    assert_eq!(Vec::from_iter(brukit_tests::tree(&shop.root).into_keys()), ["bruno.json", "kept.bru"]);
}

#[test]
fn a_client_that_does_not_read_holds_up_its_calls_and_then_gets_every_answer() {
    const CALLS: usize = 600;
    let shop = Fixture::new("bru");
    for number in 0..60 {
        shop.request(&format!("r{number}"), &get("http://shop.test"));
    }
    let mut child =
        shop.sandbox.bruno_command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut send = |id: usize, method: &str, params: Value| {
        writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
            .unwrap();
    };
    send(
        0,
        "initialize",
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "slow", "version": "1"}}),
    );
    for id in 1..CALLS {
        send(id, "tools/call", json!({"name": "list_items", "arguments": shop.with(json!({}))}));
    }
    send(CALLS, "tools/call", json!({"name": "create_request", "arguments": creating(&shop, "last")}));

    let process = format!("/proc/{}", child.id());
    let (mut most_threads, mut ticks) = (0, String::new());
    eventually("the server is idle", || {
        most_threads = most_threads.max(std::fs::read_dir(format!("{process}/task")).unwrap().count());
        std::thread::sleep(Duration::from_millis(300));
        let stat = std::fs::read_to_string(format!("{process}/stat")).unwrap();
        let now: String = stat.split(' ').skip(13).take(2).collect();
        std::mem::replace(&mut ticks, now) == ticks
    });
    // Each call in flight may read with a thread for each core.
    let bound = 8 + 16 * (1 + std::thread::available_parallelism().unwrap().get());
    assert!(most_threads <= bound, "{most_threads} threads");
    assert!(!shop.root.join("last.bru").exists(), "all answers were kept in memory");

    let answers = BufReader::new(child.stdout.take().unwrap()).lines().take(1 + CALLS);
    assert_eq!(answers.filter(|line| line.as_ref().unwrap().contains(r#""isError":false"#)).count(), CALLS);
    assert!(shop.root.join("last.bru").exists());
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
