//! `get_history`.

use serde_json::{Value, json};

use super::{LOG, cursor_in, id, open, plain, says};

#[test]
fn files_that_changed_since_an_answer_are_marked() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")]}));
    for name in ["same.ts", "edited.ts", "gone.ts"] {
        sandbox.write(name, "answered");
    }
    server.text("answer_note", json!({"id": "a", "response": "Split it", "files": ["same.ts", "edited.ts", "gone.ts", "never.ts"], "agent": "builder"}));
    server.text("claim_note", json!({"agent": "scout"}));
    server.refused("claim_note", json!({"id": "b"}));
    sandbox.write("edited.ts", "later");
    std::fs::remove_file(sandbox.path("gone.ts")).unwrap();

    let files = "Files: edited.ts (changed since), gone.ts (changed since: deleted), same.ts, never.ts";
    says(
        &server.text("get_history", json!({})),
        &["Refused", "(scout)", "answer_note [aaaaaa] Note aaaaaa", "(builder)", "Split it", files],
    );
    for (arguments, entries) in [
        (json!({"id": "bbb"}), 2),
        (json!({"by": "Builder"}), 1),
        (json!({"by": "brukit-tests", "since": "7d"}), 3),
        (json!({"since": "2999-01-01"}), 0),
    ] {
        let reply = server.text("get_history", arguments.clone());
        assert_eq!(reply.lines().filter(|line| line.starts_with("- ")).count(), entries, "{arguments}");
    }
    says(&server.refused("get_history", json!({"since": "lately"})), &["lately", "2h"]);

    server.refused("set_status", json!({"id": "aaa", "status": "finito"}));
    says(&server.text("get_history", json!({"id": "aaaaaa"})), &["Refused", "finito"]);
}

#[test]
fn unreadable_lines_are_skipped_and_pages_hold_while_the_log_grows() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    let line = |minute| json!({"at": format!("2026-01-05T10:{minute:02}:00.000Z"), "tool": "set_status", "note": id("dddddd"), "result": format!("<{minute}>")});
    let lines: Vec<String> = (0..50).map(line).map(|line: Value| format!("{line}\r\n")).collect();
    let from_the_app = b"{\"at\":\"2026-01-05T11:00:00Z\",\"event\":\"reverted\",\"fields\":[\"status\"]}\n";
    sandbox.write(
        LOG,
        [
            "\u{feff}".as_bytes(),
            lines.concat().as_bytes(),
            b"\xff\xfe\n[]\n\n",
            from_the_app,
            b"{\"at\":\"20",
        ]
        .concat(),
    );
    says(&server.text("get_history", json!({})), &["reverted", "<49>", "Skipped 3 lines"]);

    let (mut seen, mut cursor) = (Vec::new(), None);
    loop {
        let page = server.text("get_history", json!({"id": "dddddd", "limit": 7, "cursor": cursor}));
        seen.extend(page.split(['<', '>']).filter_map(|part| part.parse::<u32>().ok()));
        server.text("set_status", json!({"id": "a", "status": "done"}));
        let Some(next) = cursor_in(&page) else { break };
        cursor = Some(next);
    }
    assert_eq!(seen, (0..50).rev().collect::<Vec<_>>());
}

#[test]
fn the_old_part_of_the_log_is_not_read_when_the_recent_part_answers() {
    let (sandbox, mut server) = open(json!({}));
    let old = json!({"at": "2020-01-01T00:00:00.000Z", "tool": "set_status"}).to_string() + "\n";
    sandbox.write(LOG, format!("unreadable\n{}", old.repeat(300)));
    let new = server.text("create_note", json!({"title": "New"}))["Created [".len()..][..6].to_owned();
    for arguments in [json!({"limit": 5}), json!({"since": "1d"}), json!({"id": new})] {
        let reply = server.text("get_history", arguments);
        assert!(reply.contains("create_note") && !reply.contains("Skipped"), "{reply}");
    }
    says(&server.text("get_history", json!({"by": "nobody"})), &["Skipped 1 line"]);
}
