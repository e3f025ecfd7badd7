//! Eight agents wait for work, and the user readies one note.

use std::sync::mpsc;
use std::time::Duration;

use brukit_tests::{Sandbox, Server};
use serde_json::{Value, json};

use crate::fixtures;
use crate::measure::Target::Within;
use crate::measure::{row, time};

const AGENTS: usize = 8;
const ROUNDS: usize = 11;

/// The time runs from the user's save to the reply, and the row has the slowest round.
pub(crate) fn measure(sandbox: &Sandbox) {
    for notes in [50, 5_000] {
        let project = fixtures::board(sandbox, notes);
        let file = project.join(".bruto/workspace.json");
        let save = |edit: &dyn Fn(&mut [Value])| {
            let mut board: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
            edit(board["notes"].as_array_mut().unwrap());
            let saved = sandbox.write("saving", format!("{board:#}\n"));
            || std::fs::rename(saved, &file).unwrap()
        };
        save(&|notes| notes.iter_mut().for_each(|note| note["status"] = json!("idea")))();

        let (sender, claims) = mpsc::channel();
        let slowest = std::thread::scope(|scope| {
            for _ in 0..AGENTS {
                let (mut server, sender) =
                    (Server::start(sandbox.command("bruto-mcp").current_dir(&project)), sender.clone());
                scope.spawn(move || {
                    while let reply = server.text("claim_note", json!({"waitMs": 8_000}))
                        && sender.send(reply).is_ok()
                    {}
                });
            }
            let next_claim = |patience| {
                std::iter::from_fn(|| claims.recv_timeout(patience).ok())
                    .find(|reply| reply.starts_with("Claimed"))
            };
            let mut slowest = 0.0_f64;
            for round in 0..ROUNDS {
                // Each round starts at another point between two of the agents' looks at the board.
                assert_eq!(
                    next_claim(Duration::from_millis(1_000 + 9 * round as u64)),
                    None,
                    "two got one note"
                );
                let finish_saving = save(&|notes| notes[2 * round]["status"] = json!("todo"));
                slowest = slowest.max(time(|| {
                    finish_saving();
                    assert!(
                        next_claim(Duration::from_secs(30))
                            .unwrap()
                            .contains(&format!("case {}:", 2 * round))
                    );
                }));
            }
            assert_eq!(next_claim(Duration::from_secs(1)), None, "two got one note");
            drop(claims);
            slowest
        });
        row(
            &format!("A note readied for {AGENTS} agents that wait, {notes} notes"),
            "ms",
            slowest,
            1_000.0,
            Within(1.0),
        );
    }
}
