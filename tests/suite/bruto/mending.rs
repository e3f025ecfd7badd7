//! Mending a plan: `update_note`, reversed and loosened arrows, and splits.

use serde_json::{Value, json};

use super::{BOARD, LOG, arrow, board, id, listed, log, note, open, plain, saved, says};

#[test]
fn one_call_mends_a_note_and_leaves_its_stamp_and_hold() {
    let fields = json!({"description": "Use port 80.\nRetry twice.", "filePaths": ["a.ts"], "webUrl": "https://a.test"});
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "todo", fields), plain("bbbbbb", "todo")]}));
    server.text("claim_note", json!({"agent": "builder"}));
    let mut expected = board(&sandbox)["notes"].take();
    let edit = json!({"id": "a", "title": " Ferry API ", "kind": "bug", "appendDescription": "Log it.",
        "replaceText": [{"old": " twice", "new": ""}, {"old": "80", "new": "8080"}],
        "files": ["./a.ts", "b.ts"], "links": ["https://a.test", "https://b.test"], "agent": "planner"});
    says(
        &server.text("update_note", edit),
        &["Updated [aaaaaa] Ferry API", "was \"Note aaaaaa\"", "2 passages"],
    );
    let mended = json!({"title": "Ferry API", "kind": "bug", "description": "Use port 8080.\nRetry.\n\nLog it.",
        "filePaths": ["a.ts", "b.ts"], "webUrls": ["https://a.test", "https://b.test"]});
    expected[0].as_object_mut().unwrap().extend(mended.as_object().unwrap().clone());
    assert_eq!(board(&sandbox)["notes"], expected);
    says(
        &server.text("claim_note", json!({"id": "a", "agent": "builder"})),
        &["already hold", "(planner) changed"],
    );

    let replaced = json!({"title": "Note aaaaaa", "kind": "task", "description": ["80", " twice"]});
    let log = log(&sandbox);
    assert_eq!((&log[1]["replacing"], log[1].get("ok"), &log[2]["replaced"]), (&replaced, None, &replaced));
    let history = server.text("get_history", json!({"by": "planner"}));
    says(&history, &["update_note", "Added: Log it.", "Replaced: [\"80\",\" twice\"]"]);
    assert_eq!(history.matches("update_note").count(), 1);

    let before = sandbox.read(BOARD);
    let repeated = json!({"id": "a", "title": "Ferry API", "kind": "bug", "files": ["b.ts"]});
    says(&server.text("update_note", repeated), &["already"]);
    assert_eq!(sandbox.read(BOARD), before);
}

#[test]
fn an_edit_that_does_not_fit_is_refused_with_the_present_text() {
    let ghosts = json!([{"project": "Other", "notes": [{"id": id("dddddd"), "title": "Far"}]}]);
    let notes = [
        note("aaaaaa", "todo", json!({"description": "one two one\nbanana"})),
        note("bbbbbb", "todo", json!({"kind": "rule"})),
        note("cccccc", "todo", json!({"agentAccess": "read"})),
        note("eeeeee", "todo", json!({"description": ["one", "two"]})),
    ];
    let (sandbox, mut server) = open(json!({"notes": notes, "ghosts": ghosts}));
    let before = sandbox.read(BOARD);
    for (olds, cause) in [
        (&["two", "three"][..], "replaceText[1].old is not in"),
        (&["one"], "more than once"),
        (&["ana"], "more than once"),
        (&[""], "is empty"),
        (&["one two", "two one"], "overlaps"),
    ] {
        let edits: Value = olds.iter().map(|old| json!({"old": old, "new": "x"})).collect();
        let refusal = server.refused("update_note", json!({"id": "a", "title": "New", "replaceText": edits}));
        says(&refusal, &[cause, "> one two one\n> banana"]);
    }
    for (arguments, cause) in [
        (json!({"id": "a"}), "nothing to change"),
        (json!({"id": "a", "title": " "}), "blank"),
        (json!({"id": "a", "kind": "rule"}), "task, bug"),
        (json!({"id": "b", "title": "x"}), "standing rule"),
        (json!({"id": "c", "title": "x"}), "read-only"),
        (json!({"id": "d", "title": "x"}), "ghost"),
        (json!({"id": "e", "appendDescription": "x"}), "wrong type"),
    ] {
        says(&server.refused("update_note", arguments), &[cause]);
    }
    server.text("update_note", json!({"id": "a", "title": "New", "dryRun": true}));
    assert_eq!(sandbox.read(BOARD), before);
    assert!(log(&sandbox).iter().all(|line| line["ok"] == false));
}

#[test]
fn text_is_replaced_only_if_the_log_takes_it() {
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "todo", json!({"description": "Old"}))]}));
    std::fs::create_dir(sandbox.path(LOG)).unwrap();
    let before = sandbox.read(BOARD);
    for edit in [
        json!({"id": "a", "title": "New"}),
        json!({"id": "a", "replaceText": [{"old": "Old", "new": "New"}]}),
    ] {
        says(&server.refused("update_note", edit), &["cannot be logged"]);
    }
    assert_eq!(sandbox.read(BOARD), before);
    says(&server.text("update_note", json!({"id": "a", "appendDescription": "More"})), &["the log failed"]);
}

#[test]
fn the_rest_of_a_description_keeps_its_spelling_and_line_ends() {
    let (sandbox, mut server) = open(json!({}));
    let text = saved(json!({"notes": [note("aaaaaa", "bug", json!({"description": "TEXT"}))]}));
    sandbox.write(BOARD, text.replace("TEXT", r"caf\u00e9\r\none\r\ntwo\r\ncut \ud83d"));
    server.text(
        "update_note",
        json!({"id": "a", "kind": "task", "replaceText": [{"old": "one\ntwo", "new": "1\n2"}]}),
    );
    says(&sandbox.read(BOARD), &[r#""status": "todo""#, r#""caf\u00e9\r\n1\r\n2\r\ncut \ud83d""#]);
    assert!(!server.text("list_notes", json!({})).contains("bug"));
}

#[test]
fn an_arrow_is_reversed_under_its_id() {
    let mut wrong = arrow("aaaaaa", "bbbbbb");
    wrong["label"] = json!("kept");
    let notes = [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")];
    let (sandbox, mut server) = open(json!({"notes": notes, "connections": [wrong]}));
    let reverse = json!({"from": "a", "to": "b", "mode": "reverse"});
    let reply = server.text("connect_notes", reverse.clone());
    says(&reply, &["[bbbbbb] Note bbbbbb now points to [aaaaaa]"]);
    assert!(!reply.contains("cycle"));
    let after = board(&sandbox);
    let turned = json!([{"id": "aaaaaa-bbbbbb", "from": id("bbbbbb"), "to": id("aaaaaa"), "label": "kept"}]);
    assert_eq!((&after["connections"], &after["notes"]), (&turned, &json!(notes)));
    assert_eq!(
        Vec::from_iter(after["sync"]["changed"].as_object().unwrap().keys()),
        ["connection:aaaaaa-bbbbbb"]
    );
    assert_eq!(listed(&server.text("list_notes", json!({"ready": true}))), ["bbbbbb"]);

    says(&server.refused("connect_notes", reverse.clone()), &["no arrow", "swap"]);
    server.text("connect_notes", json!({"from": "a", "to": "b"}));
    says(&server.refused("connect_notes", reverse), &["as well", "loosen"]);
}

#[test]
fn a_loose_arrow_stays_and_holds_nothing_up() {
    let repeat = json!({"from": id("aaaaaa"), "to": id("bbbbbb")});
    let arrows = [arrow("aaaaaa", "bbbbbb"), repeat, arrow("bbbbbb", "aaaaaa")];
    let (sandbox, mut server) =
        open(json!({"notes": [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")], "connections": arrows}));
    let loosen = json!({"from": "a", "to": "b", "mode": "loosen"});
    says(&server.text("connect_notes", loosen.clone()), &["now loose"]);
    says(&server.text("connect_notes", loosen), &["already loose"]);
    let waits = |board: Value| [0, 1, 2].map(|index| board["connections"][index]["waits"].as_bool());
    assert_eq!(waits(board(&sandbox)), [Some(false), Some(false), None]);
    let claim = server.text("claim_note", json!({"dryRun": true}));
    says(&claim, &["Claimed [bbbbbb]", "Pointed to from:\n- [aaaaaa] Note aaaaaa (todo), by a loose arrow"]);
    assert!(!claim.contains("cycle"));
    says(&server.text("get_context", json!({})), &["→ [bbbbbb] Note bbbbbb (loose)"]);

    says(&server.text("connect_notes", json!({"from": "a", "to": "b"})), &["was loose", "cycle"]);
    assert_eq!(waits(board(&sandbox)), [None; 3]);
    assert!(listed(&server.text("list_notes", json!({"ready": true}))).is_empty());
}

#[test]
fn one_call_splits_a_note() {
    let notes = [plain("aaaaaa", "done"), plain("bbbbbb", "todo"), plain("cccccc", "todo")];
    let (sandbox, mut server) = open(json!({"notes": notes, "connections": [arrow("bbbbbb", "cccccc")]}));
    let before = sandbox.read(BOARD);
    for circle in [
        json!([{"title": "x", "after": ["c"], "before": ["b"]}]),
        json!([{"key": "k", "title": "x", "after": ["b"]}, {"title": "y", "after": ["k"], "before": ["b"]}]),
    ] {
        says(&server.refused("create_notes", json!({"notes": circle})), &["cycle"]);
    }
    says(
        &server.refused("create_notes", json!({"notes": [{"title": "x", "before": ["zz"]}]})),
        &["in before"],
    );
    assert_eq!(sandbox.read(BOARD), before);

    let parts = json!([
        {"key": "api", "title": "API", "status": "todo", "before": ["b"]},
        {"title": "Table", "status": "todo", "after": ["a"], "before": ["api", "b"]},
    ]);
    says(&server.text("create_notes", json!({"notes": parts})), &["2 notes and 4 arrows"]);
    for title in ["Table", "API", "Note bbbbbb"] {
        let claim = server.text("claim_note", json!({}));
        assert!(claim.lines().next().unwrap().contains(title), "{claim}");
        server.text("answer_note", json!({"id": claim["Claimed [".len()..][..6], "response": "Done"}));
    }
}

#[test]
fn closing_a_note_that_still_waits_gets_a_warning() {
    let notes = [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")];
    let (_sandbox, mut server) = open(json!({"notes": notes, "connections": [arrow("aaaaaa", "bbbbbb")]}));
    let warning = "Warning: it is done while it still waits for [aaaaaa] Note aaaaaa (todo)";
    says(&server.text("set_status", json!({"id": "b", "status": "done"})), &[warning]);
    says(&server.text("answer_note", json!({"id": "b", "status": "done", "response": "x"})), &[warning]);
    assert!(!server.text("set_status", json!({"id": "a", "status": "done"})).contains("Warning"));
}
