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

/// Saves the board with `text` added to a field, as the app does: whole, by a rename and without a lock.
/// Returns whether every server can see it, which is so unless one was between its last read and its rename.
#[cfg(unix)]
fn type_into(sandbox: &Sandbox, index: usize, field: &str, text: &str) -> bool {
    use std::os::unix::fs::MetadataExt;

    let mut board = board(sandbox);
    let old = board["notes"][index][field].as_str().unwrap_or_default();
    board["notes"][index][field] = json!(format!("{old} {text}"));
    // It stays open, so that no other file gets its inode.
    let saved = std::fs::File::open(sandbox.write("saving", format!("{board:#}\n"))).unwrap();
    std::fs::rename(sandbox.path("saving"), sandbox.path(super::BOARD)).unwrap();
    // A server has its temporary file before that last read.
    let mut names =
        std::fs::read_dir(sandbox.path(".bruto")).unwrap().map(|entry| entry.unwrap().file_name());
    !names.any(|name| name.to_string_lossy().ends_with(".tmp"))
        && sandbox.path(super::BOARD).metadata().unwrap().ino() == saved.metadata().unwrap().ino()
}

#[cfg(unix)]
#[test]
fn eight_agents_claim_edit_and_answer_and_no_text_of_the_users_is_lost() {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

    const NOTES: usize = 12;
    const FIELDS: [&str; 4] = ["description", "aiResponse", "title", "feedback"];
    let note = |number| super::note(&format!("{number:06}"), "todo", json!({"description": "Plan A."}));
    let (sandbox, _) = open(json!({"notes": (0..NOTES).map(note).collect::<Value>()}));
    let (calls, visible, is_done) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let work = |agent: usize, server: &mut Server| {
        let mut answered = Vec::new();
        for round in (0..).take_while(|round| *round < 15 || visible.load(Ordering::Relaxed) < 60) {
            assert!(round < 500, "the stand-in hardly ever saves between two writes");
            let mut call = |tool: &str, mut arguments: Value| {
                arguments["agent"] = json!(agent.to_string());
                let answer = server.call(tool, arguments);
                calls.fetch_add(1, Ordering::Relaxed);
                let is_expected = ["keeps changing", "stayed locked", "is not in the description"];
                assert!(
                    !answer.is_error || is_expected.iter().any(|it| answer.text.contains(it)),
                    "{answer:?}"
                );
                answer.text
            };
            let claim = call("claim_note", json!({"resume": true}));
            let Some((_, described)) = claim.split_once("### [") else { continue };
            let (old, new) =
                if claim.contains("Plan A.") { ("Plan A.", "Plan B.") } else { ("Plan B.", "Plan A.") };
            let id = &described[..6];
            call(
                "update_note",
                json!({"id": id, "title": format!("Round {round}"), "replaceText": [{"old": old, "new": new}]}),
            );
            answered.push(call("answer_note", json!({"id": id, "response": format!("Answer {round}")})));
            call("set_status", json!({"id": id, "status": "todo"}));
        }
        answered
    };
    let (answers, typed) = std::thread::scope(|scope| {
        let app = scope.spawn(|| {
            let (mut typed, mut saves) = (Vec::new(), 0);
            while !is_done.load(Ordering::Relaxed) {
                std::thread::sleep(std::time::Duration::from_millis(2));
                // It saves every few calls, so that a slow machine has no more collisions than a fast one.
                if calls.load(Ordering::Relaxed) < saves * 3 {
                    continue;
                }
                saves += 1;
                let (field, text) = (FIELDS[saves / NOTES % FIELDS.len()], format!("<user {saves}>"));
                if type_into(&sandbox, saves % NOTES, field, &text) {
                    typed.push((field, text));
                    visible.fetch_add(1, Ordering::Relaxed);
                }
            }
            typed
        });
        let answers = scope.spawn(|| together(&sandbox, 8, work)).join();
        is_done.store(true, Ordering::Relaxed);
        (answers.unwrap(), app.join().unwrap())
    });

    assert!(answers.iter().any(|reply| reply.contains("the user changed")));
    let on_the_board = sandbox.read(super::BOARD);
    let kept =
        |line: &Value| json!([line["replacing"], line["replaced"]["answer"], line["feedback"]]).to_string();
    let in_the_log: String = log(&sandbox).iter().map(kept).collect();
    for (field, text) in typed {
        assert!(
            on_the_board.contains(&text) || (field != "description" && in_the_log.contains(&text)),
            "{field} {text}"
        );
    }
}
