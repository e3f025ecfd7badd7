//! Many server processes on one board at once.

use std::collections::BTreeSet;
use std::sync::Barrier;

use brukit_tests::{Sandbox, Server, tree};
use serde_json::{Value, json};

use super::{board, log, open, plain};

/// Runs `work` on that many servers at the same time, and gathers what each returns.
fn together(
    sandbox: &Sandbox,
    servers: usize,
    work: impl Fn(usize, &mut Server) -> Vec<String> + Sync,
) -> Vec<String> {
    let start = Barrier::new(servers);
    std::thread::scope(|scope| {
        let run = |number| {
            let (start, work, mut server) = (&start, &work, sandbox.bruto());
            scope.spawn(move || {
                start.wait();
                work(number, &mut server)
            })
        };
        (0..servers)
            .map(run)
            .collect::<Vec<_>>()
            .into_iter()
            .flat_map(|worker| worker.join().unwrap())
            .collect()
    })
}

/// The title of each note that was acknowledged. A busy board is a refusal, so the call is repeated.
fn create(server: &mut Server, number: usize, notes: usize) -> Vec<String> {
    let titles: Vec<String> = (0..notes).map(|index| format!("Server {number}, note {index}")).collect();
    for title in &titles {
        while let answer = server.call("create_note", json!({"title": title}))
            && answer.is_error
        {
            assert!(
                answer.text.contains("keeps changing") || answer.text.contains("stayed locked"),
                "{}",
                answer.text
            );
        }
    }
    titles
}

#[track_caller]
fn assert_all_kept(sandbox: &Sandbox, mut titles: Vec<String>) {
    let board = board(sandbox);
    let notes = board["notes"].as_array().unwrap();
    let mut stored: Vec<&str> = notes.iter().map(|note| note["title"].as_str().unwrap()).collect();
    stored.sort_unstable();
    titles.sort_unstable();
    assert_eq!(stored, titles);
    // The log is written under the lock, so it has the board's order.
    let logged: Vec<Value> = log(sandbox)
        .into_iter()
        .filter(|line| line["ok"] == true)
        .map(|mut line| line["note"].take())
        .collect();
    assert_eq!(logged, notes.iter().map(|note| note["id"].clone()).collect::<Vec<_>>());
    assert_eq!(tree(&sandbox.path(".bruto")).keys().collect::<Vec<_>>(), ["log.jsonl", "workspace.json"]);
}

#[test]
fn two_servers_that_start_a_board_lose_nothing() {
    let sandbox = Sandbox::new();
    let titles = together(&sandbox, 2, |number, server| create(server, number, 20));
    assert_eq!(log(&sandbox).len(), 40);
    assert_all_kept(&sandbox, titles);
}

/// The stand-in saves without a lock, and in place, so it can never put back a board that a server
/// has replaced: whatever is lost here was lost by a server.
#[cfg(unix)]
#[test]
fn eight_servers_and_the_app_lose_no_acknowledged_write() {
    use std::os::unix::fs::FileExt;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use super::{BOARD, LOG};

    let (sandbox, _) = open(json!({"title": "Save 0"}));
    let place = sandbox.read(BOARD).find("Save 0").unwrap() as u64 + 5;
    let is_done = AtomicBool::new(false);
    let (titles, saves) = std::thread::scope(|scope| {
        let app = scope.spawn(|| {
            let mut saves = 0_u64;
            while !is_done.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(5));
                // It saves every few writes, so that a slow machine has no more collisions than a fast one.
                if std::fs::metadata(sandbox.path(LOG)).map_or(0, |log| log.len()) < saves * 1_500 {
                    continue;
                }
                serde_json::from_str::<serde::de::IgnoredAny>(&sandbox.read(BOARD)).unwrap();
                saves += 1;
                let file = std::fs::File::options().write(true).open(sandbox.path(BOARD)).unwrap();
                file.write_all_at(&[b'0' + (saves % 10) as u8], place).unwrap();
            }
            saves
        });
        let titles =
            scope.spawn(|| together(&sandbox, 8, |number, server| create(server, number, 50))).join();
        is_done.store(true, Ordering::Relaxed);
        (titles.unwrap(), app.join().unwrap())
    });
    assert!(saves > 1);
    assert_eq!(titles.len(), 400);
    assert_all_kept(&sandbox, titles);
}

#[test]
fn eight_servers_claim_each_of_a_hundred_notes_once() {
    let (sandbox, _) = open(
        json!({"notes": (0..100).map(|number| plain(&format!("{number:06}"), "todo")).collect::<Value>()}),
    );
    let claimed = together(&sandbox, 8, |_, server| {
        std::iter::from_fn(|| {
            Some(server.text("claim_note", json!({})).strip_prefix("Claimed [")?[..6].to_owned())
        })
        .collect()
    });
    assert_eq!((claimed.len(), claimed.iter().collect::<BTreeSet<_>>().len()), (100, 100));
    assert!(board(&sandbox)["notes"].as_array().unwrap().iter().all(|note| note["status"] == "in-progress"));
}
