//! `claim_note` and `get_note` with `waitMs`.

use std::time::{Duration, Instant};

use brukit_tests::Server;
use serde_json::{Value, json};

use super::{BOARD, LOG, arrow, board, log, open, plain, says, user_edits};

const LONG: u64 = 200_000;

/// Starts a call that waits. The write that follows it can end only once the call has left the queue.
fn begin_waiting(server: &mut Server, mut arguments: Value) -> u64 {
    arguments["waitMs"] = json!(LONG);
    let call = server.begin("claim_note", arguments);
    server.refused("set_status", json!({"id": "none", "status": "todo", "dryRun": true}));
    call
}

#[test]
fn of_eight_agents_that_wait_exactly_one_gets_the_note() {
    let (sandbox, _) =
        open(json!({"notes": (0..8).map(|it| plain(&format!("{it:06}"), "idea")).collect::<Value>()}));
    let (sender, replies) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            let (mut server, sender) = (sandbox.bruto(), sender.clone());
            let call = begin_waiting(&mut server, json!({}));
            scope.spawn(move || sender.send(server.answer(call).text));
        }
        // Those that lose go on waiting, so each of them gets one of the later notes.
        for index in 0..8 {
            user_edits(&sandbox, index, |note| note["status"] = json!("todo"));
            says(&replies.recv().unwrap(), &[&format!("Claimed [{index:06}]")]);
            assert!(replies.recv_timeout(Duration::from_millis(300)).is_err());
        }
    });
    assert_eq!(log(&sandbox).len(), 8);
}

#[test]
fn waits_hold_up_no_other_call_of_their_server() {
    let notes = [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")];
    let (sandbox, mut server) = open(json!({"notes": notes, "connections": [arrow("aaaaaa", "bbbbbb")]}));
    server.text("claim_note", json!({"agent": "first"}));
    for number in 0..20 {
        server.begin("get_note", json!({"id": "b", "waitMs": LONG, "agent": number.to_string()}));
    }
    let call = begin_waiting(&mut server, json!({"agent": "second"}));
    server.text("answer_note", json!({"id": "a", "response": "The table is in", "agent": "first"}));
    says(&server.answer(call).text, &["Claimed [bbbbbb]", "> The table is in"]);
    assert_eq!(board(&sandbox)["notes"][1]["agent"]["id"], "second");
}

#[test]
fn a_wait_that_runs_out_says_so_and_writes_nothing() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "review")]}));
    for (tool, mut arguments, said) in [
        ("claim_note", json!({}), ["Nothing to claim", "1 review. Waited"]),
        ("claim_note", json!({"id": "a"}), ["not free to take yet. Waited", "— review"]),
        ("get_note", json!({"id": "a"}), ["did not change in", "Status: review"]),
    ] {
        arguments["waitMs"] = json!(300);
        let started = Instant::now();
        says(&server.text(tool, arguments), &said);
        assert!(started.elapsed() >= Duration::from_millis(300));
    }
    assert!(!sandbox.path(LOG).exists());
    for tool in ["claim_note", "get_note"] {
        says(&server.refused(tool, json!({"id": "zz", "waitMs": LONG})), &["No note's id"]);
    }
}

#[test]
fn a_wait_ends_on_cancel_and_with_the_client() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "idea")]}));
    let call = begin_waiting(&mut server, json!({}));
    server.notify("notifications/cancelled", json!({"requestId": call}));
    server.text("list_notes", json!({}));
    let mut leaving = sandbox.bruto();
    begin_waiting(&mut leaving, json!({}));
    let started = Instant::now();
    leaving.finish();
    assert!(started.elapsed() < Duration::from_millis(1_900), "{:?}", started.elapsed());

    user_edits(&sandbox, 0, |note| note["status"] = json!("todo"));
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(board(&sandbox)["notes"][0]["status"], "todo");
}

#[test]
fn the_users_answer_ends_a_wait_and_a_moved_card_or_half_a_save_does_not() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({}));
    server.text("answer_note", json!({"id": "a", "response": "Which port?", "status": "blocked"}));
    let reading = server.begin("get_note", json!({"id": "a", "waitMs": LONG}));
    let mut other = sandbox.bruto();
    let claiming = begin_waiting(&mut other, json!({}));
    let pause = || std::thread::sleep(Duration::from_millis(400));
    pause();
    user_edits(&sandbox, 0, |note| note["x"] = json!(7));
    pause();
    let whole = sandbox.read(BOARD);
    sandbox.write(BOARD, &whole[..20]);
    pause();
    sandbox.write(BOARD, whole);
    user_edits(&sandbox, 0, |note| note["feedback"] = json!("8080"));
    says(&server.answer(reading).text, &["The note changed after", ": feedback.", "> 8080"]);
    says(&other.answer(claiming).text, &["Nothing to claim", "answered by the user: [aaaaaa]"]);

    // The one who asked need not have been waiting already. Others wait on.
    says(&server.text("get_note", json!({"id": "a", "waitMs": LONG})), &["no need to wait"]);
    says(&server.text("claim_note", json!({"waitMs": LONG})), &["answered by the user: [aaaaaa]"]);
    says(&other.text("claim_note", json!({"waitMs": 200})), &["Waited"]);
    says(&other.text("claim_note", json!({"id": "a", "waitMs": LONG})), &["Claimed [aaaaaa]"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_wait_takes_next_to_no_processor_time() {
    let (_sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "idea")]}));
    let process = server.id();
    // In hundredths of a second.
    let used = || {
        let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
    };
    let before = used();
    server.text("claim_note", json!({"waitMs": 3_000}));
    assert!(used() - before < 30, "{}", used() - before);
}
