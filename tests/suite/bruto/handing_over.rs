//! Resuming after a restart, taking over, and what a claim brings from other agents' work.

use brukit_tests::{Sandbox, Server};
use serde_json::{Value, json};

use super::{BOARD, LOG, arrow, board, id, log, note, open, plain, saved, says, user_edits};

#[test]
fn an_agent_finds_its_own_note_after_a_restart() {
    let notes = ["aaaaaa", "bbbbbb", "cccccc", "dddddd"].map(|short| plain(short, "todo"));
    let (sandbox, mut server) = open(json!({"notes": notes}));
    server.text("claim_note", json!({}));
    says(&server.text("claim_note", json!({"agent": "x", "resume": true})), &["Claimed [bbbbbb]"]);
    server.kill();
    user_edits(&sandbox, 1, |note| note["title"] = json!("Renamed"));

    let (mut server, before) = (sandbox.bruto(), sandbox.read(BOARD));
    says(
        &server.text("claim_note", json!({"agent": "x", "resume": true})),
        &["You already hold [bbbbbb]", "the user changed the title", "Status: in-progress"],
    );
    assert_eq!(sandbox.read(BOARD), before);
    says(&server.text("claim_note", json!({"agent": "x"})), &["Claimed [cccccc]", "you still hold [bbbbbb]"]);
    says(
        &server.text("claim_note", json!({"resume": true})),
        &["Claimed [dddddd]", "Without an agent id", "takeOver"],
    );
    says(&server.text("claim_note", json!({"resume": true})), &["You already hold [dddddd]"]);
}

#[test]
fn a_dead_agents_note_is_taken_over_with_its_text() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({"agent": "x"}));
    server.text(
        "answer_note",
        json!({"id": "a", "response": "The table is in", "status": "in-progress", "agent": "x"}),
    );
    says(&server.text("list_notes", json!({})), &["held by brukit-tests 1.0 (x) for less than a minute"]);
    let earlier = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(200);
    user_edits(&sandbox, 0, |note| note["agent"]["at"] = json!(earlier.to_string()));
    says(&server.text("list_notes", json!({})), &["(x) for 3 hours"]);

    let take = json!({"id": "a", "takeOver": true, "agent": "y"});
    says(&server.text("claim_note", take), &["(x) since", "3 hours ago", "> The table is in"]);
    server.text("answer_note", json!({"id": "a", "response": "And the API", "agent": "y"}));
    let answer = |sandbox: &Sandbox| board(sandbox)["notes"][0]["aiResponse"].take();
    assert_eq!(answer(&sandbox), "The table is in\n\n**From brukit-tests 1.0 (y):**\n\nAnd the API");

    // Once the user has had it for review, a new answer replaces it as any other.
    user_edits(&sandbox, 0, |note| note["status"] = json!("changes-requested"));
    server.text("claim_note", json!({"agent": "z"}));
    server.text("answer_note", json!({"id": "a", "response": "Redone", "agent": "z"}));
    assert_eq!(answer(&sandbox), "Redone");
}

#[test]
fn work_in_a_worktree_is_handed_over_with_its_branch_and_commit() {
    for commits_first in [true, false] {
        let sandbox = Sandbox::new();
        let notes = [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")];
        sandbox.write(
            format!("main/{BOARD}"),
            saved(json!({"notes": notes, "connections": [arrow("aaaaaa", "bbbbbb")]})),
        );
        sandbox.write("main/.gitignore", ".bruto/");
        sandbox.write("main/table.sql", "old");
        sandbox.git("main", &["init", "-q"]);
        sandbox.git("main", &["add", "."]);
        sandbox.git("main", &["commit", "-qm", "Start"]);
        sandbox.git("main", &["worktree", "add", "-qb", "table", "../tree"]);
        let start_in = |folder| Server::start(sandbox.command("bruto-mcp").current_dir(sandbox.path(folder)));
        let (mut main, mut tree) = (start_in("main"), start_in("tree"));

        sandbox.write("tree/table.sql", "new");
        if commits_first {
            sandbox.git("tree", &["commit", "-qam", "Table"]);
        }
        tree.text(
            "answer_note",
            json!({"id": "a", "response": "Added it", "files": ["table.sql"], "agent": "x"}),
        );
        let place =
            format!("at commit {} on branch table", &sandbox.git("tree", &["rev-parse", "HEAD"])[..12]);
        let absent = "table.sql (not in this checkout)";
        for tool in ["get_history", "get_note"] {
            says(&main.text(tool, json!({"id": "a"})), &[&place, absent]);
        }
        let claim = main.text("claim_note", json!({}));
        says(
            &claim,
            &["Claimed [bbbbbb]", "ANSWERS THAT LEAD HERE", "[aaaaaa]", "(x)", &place, absent, "> Added it"],
        );
        assert_eq!(claim.contains("that commit is not in this checkout"), commits_first);

        if !commits_first {
            sandbox.git("tree", &["commit", "-qam", "Table"]);
        }
        sandbox.git("main", &["merge", "-q", "table"]);
        assert!(main.text("get_history", json!({"id": "a"})).ends_with("Files: table.sql"));
        for (folder, step) in [
            ("tree", "commit -qam Later"),
            ("tree", "switch -qc other"),
            ("main", "status"),
            ("main", "branch -qD table"),
        ] {
            sandbox.write(format!("{folder}/table.sql"), step);
            sandbox.git(folder, &Vec::from_iter(step.split(' ')));
            if step.starts_with("commit") {
                sandbox.git("main", &["merge", "-q", "table"]);
            }
            let server = if folder == "main" { &mut main } else { &mut tree };
            says(&server.text("get_history", json!({"id": "a"})), &["table.sql (changed since)"]);
        }
    }
}

#[test]
fn many_long_answers_stay_within_the_budget() {
    let shorts: Vec<String> = (0..30).map(|number| format!("{number:06}")).collect();
    let mut notes: Vec<Value> = shorts
        .iter()
        .map(|short| note(short, "done", json!({"aiResponse": "word ".repeat(5_000)})))
        .collect();
    notes.push(plain("aaaaaa", "todo"));
    let arrows: Value = shorts.iter().map(|short| arrow(short, "aaaaaa")).collect();
    let (_sandbox, mut server) = open(json!({"notes": notes, "connections": arrows}));
    let claim = server.text("claim_note", json!({}));
    says(&claim, &["### [000000]", "(Cut here.", "22 more answers did not fit: [000008]"]);
    assert!(claim.len() < 9_500, "{}", claim.len());
}

#[test]
fn claims_that_find_nothing_stay_out_of_the_history() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "idea")]}));
    server.text("set_status", json!({"id": "a", "status": "done"}));
    for _ in 0..100 {
        server.text("claim_note", json!({}));
    }
    assert_eq!(log(&sandbox).len(), 1);
}

#[test]
fn a_log_that_was_replaced_or_cut_is_read_anew() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({"agent": "x"}));
    let claimed = sandbox.read(LOG);
    server.text("answer_note", json!({"id": "a", "response": "Which?", "status": "blocked", "agent": "x"}));
    user_edits(&sandbox, 0, |note| note["description"] = json!("That one"));
    says(&server.text("list_notes", json!({})), &["answered by the user"]);

    let other = json!({"at": "2026-01-05T10:00:00.000Z", "event": "reverted", "note": id("aaaaaa")});
    let merged = format!("\u{feff}{other}\n{}", sandbox.read(LOG)).replace('\n', "\r\n");
    for text in [format!("{merged}{{\"at\":\"20"), merged.trim_end().to_owned()] {
        sandbox.write(LOG, text);
        says(&server.text("list_notes", json!({})), &["answered by the user"]);
    }
    sandbox.write(LOG, claimed);
    assert!(server.text("list_notes", json!({})).ends_with("— blocked"));
}
