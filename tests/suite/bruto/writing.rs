//! What each writing tool does to a board, and what it refuses.

use brukit_tests::{Server, sha256, tree};
use serde_json::{Value, json};

use super::{BOARD, LOG, board, id, listed, log, note, open, plain, says};

#[test]
fn an_answer_is_stamped_and_logged() {
    let fields = json!({"aiResponse": "First try", "aiFilePaths": ["a.ts"], "feedback": "Too slow"});
    let (sandbox, mut server) = open(json!({"notes": [note("aaaaaa", "changes-requested", fields)]}));
    let file = sandbox.write("src/b.ts", "fast");
    sandbox.write("../outside.ts", "not ours");
    let arguments = json!({"id": "aaa", "response": "Cached it", "append": true, "files": ["./a.ts", file, "src\\b.ts", "src", "../outside.ts"]});
    let mut call = arguments.clone();
    (call["agent"], call["project"]) = (json!("builder"), json!(sandbox.path(".")));
    says(
        &server.text("answer_note", call),
        &["[aaaaaa] Note aaaaaa is now \"review\"", sandbox.path(BOARD).to_str().unwrap()],
    );

    let board = board(&sandbox);
    let at = board["notes"][0]["agent"]["at"].as_str().unwrap();
    assert!(at.len() == 24 && at.ends_with('Z'));
    let stamp =
        json!({"client": "brukit-tests", "version": "1.0", "id": "builder", "action": "answer", "at": at});
    let files = ["a.ts", "src/b.ts", "src", "../outside.ts"];
    assert_eq!(
        board["notes"][0],
        note(
            "aaaaaa",
            "review",
            json!({"aiResponse": "First try\n\nCached it", "aiFilePaths": files, "agent": stamp})
        )
    );
    assert_eq!(board["sync"], json!({"changed": {format!("note:{}", id("aaaaaa")): at}, "deleted": {}}));

    let line = &log(&sandbox)[0];
    let hashes = json!({"a.ts": null, "src/b.ts": format!("sha256:{}", sha256("fast")), "src": null, "../outside.ts": null});
    assert_eq!(
        *line,
        json!({"at": line["at"], "tool": "answer_note", "client": "brukit-tests", "version": "1.0", "agent": "builder", "note": id("aaaaaa"),
            "args": arguments, "ok": true, "result": "[aaaaaa] Note aaaaaa is now \"review\", with your answer and 4 files.",
            "answerStart": 9, "feedback": "Too slow", "state": line["state"], "was": line["was"], "files": hashes})
    );
    assert_eq!([&line["was"]["status"], &line["state"]["status"]], ["changes-requested", "review"]);
    assert_eq!(Vec::from_iter(line["was"].as_object().unwrap().keys()), ["status", "answer", "feedback"]);
}

#[test]
fn feedback_stays_until_the_note_goes_back_to_review() {
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "changes-requested", json!({"feedback": "Too slow"}))]}));
    says(&server.text("claim_note", json!({})), &["Too slow"]);
    server.text("answer_note", json!({"id": "a", "response": "Need a profiler", "status": "blocked"}));
    assert_eq!(board(&sandbox)["notes"][0]["feedback"], "Too slow");
    server.text("answer_note", json!({"id": "a", "response": "Done"}));
    let note = &board(&sandbox)["notes"][0];
    assert_eq!(
        (note.get("feedback"), &note["aiResponse"], note.get("aiFilePaths")),
        (None, &json!("Done"), None)
    );
}

fn add_feedback(sandbox: &brukit_tests::Sandbox, text: &str) {
    let mut edited = board(sandbox);
    edited["notes"][0]["feedback"] = json!(text);
    sandbox.write(BOARD, edited.to_string());
}

#[test]
fn feedback_that_came_after_the_claim_stays_and_is_quoted() {
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "changes-requested", json!({"feedback": "Too slow"}))]}));
    server.text("claim_note", json!({}));
    add_feedback(&sandbox, "Too slow\nAnd keep the old API");
    says(&server.text("answer_note", json!({"id": "a", "response": "Done"})), &["> And keep the old API"]);
    assert_eq!(board(&sandbox)["notes"][0]["feedback"], "Too slow\nAnd keep the old API");
    assert!(log(&sandbox).iter().all(|line| line.get("feedback").is_none()));
}

#[test]
fn an_agent_that_sends_its_own_note_back_is_shown_the_feedback() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({}));
    add_feedback(&sandbox, "Use UTC");
    says(&server.text("set_status", json!({"id": "a", "status": "changes-requested"})), &["> Use UTC"]);
}

#[test]
fn feedback_that_a_read_showed_is_cleared_and_logged() {
    for (tool, arguments) in [("get_note", json!({"id": "a"})), ("get_context", json!({}))] {
        let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
        server.text("claim_note", json!({}));
        add_feedback(&sandbox, "Use UTC");
        server.text(tool, arguments);
        server.text("answer_note", json!({"id": "a", "response": "Done"}));
        assert_eq!(board(&sandbox)["notes"][0].get("feedback"), None, "{tool}");
        assert_eq!(log(&sandbox)[1]["feedback"], "Use UTC");
        says(&server.text("get_history", json!({})), &["Cleared feedback: Use UTC"]);
    }
}

#[test]
fn a_claim_shows_feedback_to_its_own_agent_alone_also_after_a_restart() {
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "changes-requested", json!({"feedback": "Too slow"}))]}));
    server.text("claim_note", json!({"agent": "one"}));
    server.text("answer_note", json!({"id": "a", "response": "Mine", "agent": "two"}));
    assert_eq!(board(&sandbox)["notes"][0]["feedback"], "Too slow");
    sandbox.bruto().text("answer_note", json!({"id": "a", "response": "Done", "agent": "one"}));
    assert_eq!(board(&sandbox)["notes"][0].get("feedback"), None);
}

#[test]
fn refusals_change_nothing_and_are_logged() {
    let notes = [
        plain("aaaaa1", "todo"),
        plain("aaaaa2", "loop"),
        note("bbbbbb", "todo", json!({"agentAccess": "read"})),
    ];
    let (sandbox, mut server) = open(json!({"notes": notes}));
    let before = sandbox.read(BOARD);
    let cases = [
        ("answer_note", json!({"id": "aaaaa2", "response": "x"}), "standing rule"),
        ("set_status", json!({"id": "aaaaa2", "status": "done"}), "standing rule"),
        ("claim_note", json!({"id": "b", "takeOver": true}), "read-only"),
        ("set_environment", json!({"id": "b", "environment": "dev"}), "read-only"),
        ("set_status", json!({"id": "aaaaa", "status": "done"}), "[aaaaa1] Note aaaaa1, [aaaaa2]"),
        ("set_status", json!({"id": "zzz", "status": "done"}), "list_notes"),
        ("set_status", json!({"id": "aaaaa1", "status": "finito"}), "wontfix"),
        ("answer_note", json!({"id": "aaaaa1", "response": " "}), "blank"),
        ("create_note", json!({"title": "x", "kind": "rule"}), "task, bug"),
        ("connect_notes", json!({"from": "aaaaa1", "to": "AAAAA1"}), "itself"),
        ("create_notes", json!({"notes": []}), "1 to 200"),
        ("create_notes", json!({"notes": [{"title": "x"}, {"title": "y", "after": ["nope"]}]}), "notes[1]"),
        (
            "create_notes",
            json!({"notes": [{"key": "k", "title": "x"}, {"key": "k", "title": "y"}]}),
            "both have the key",
        ),
        (
            "create_notes",
            json!({"notes": [{"key": "k", "title": "x", "after": ["l"]}, {"key": "l", "title": "y", "after": ["k"]}]}),
            "cycle",
        ),
    ];
    for (index, (tool, arguments, cause)) in cases.iter().enumerate() {
        let refusal = server.refused(tool, arguments.clone());
        says(&refusal, &[cause]);
        let log = log(&sandbox);
        assert_eq!(
            (log.len(), &log[index]["ok"], &log[index]["result"]),
            (index + 1, &json!(false), &json!(refusal))
        );
    }
    assert_eq!(log(&sandbox)[0]["note"], id("aaaaa2"));
    assert_eq!(sandbox.read(BOARD), before);
}

#[test]
fn protected_environments_are_the_users() {
    let (sandbox, mut server) = open(
        json!({"notes": [plain("aaaaaa", "todo"), note("bbbbbb", "done", json!({"environment": "PRE"}))]}),
    );
    says(
        &server.refused("set_environment", json!({"id": "a", "environment": "pro"})),
        &["into PRO", "protected"],
    );
    says(
        &server.refused("set_environment", json!({"id": "b", "environment": "dev"})),
        &["out of PRE", "protected"],
    );
    says(
        &server.refused("set_environment", json!({"id": "a", "environment": "qa"})),
        &["LOCAL", "DEV", "PRE", "PRO"],
    );

    server.text("set_environment", json!({"id": "a", "environment": "LOCAL"}));
    let moved = board(&sandbox)["notes"][0].take();
    assert_eq!((&moved["environment"], &moved["agent"]["action"]), (&json!("local"), &json!("environment")));
    assert_eq!(moved["environmentAt"], moved["agent"]["at"]);

    server.text("claim_note", json!({}));
    let stamp = board(&sandbox)["notes"][0]["agent"].take();
    server.text("set_environment", json!({"id": "a", "environment": "dev"}));
    assert_eq!(board(&sandbox)["notes"][0]["agent"], stamp);
}

#[test]
fn a_new_note_has_what_the_app_gives_one() {
    let styles = json!({"idea": {"color": "sky", "pattern": "dots"}, "bug": {"color": "rust"}});
    let (sandbox, _) = open(
        json!({"statusStyles": styles, "notes": [note("aaaaaa", "todo", json!({"x": 10, "y": 20, "zIndex": 7}))]}),
    );
    let mut server = Server::start(sandbox.command("bruto-mcp").env("BRUTO_AGENT", "scout"));
    let reply = server.text(
        "create_note",
        json!({"title": " Leak ", "kind": "bug", "after": "a", "files": ["./x.ts"], "links": ["u", "u"]}),
    );
    let board = board(&sandbox);
    let (new, at) = (board["notes"][1]["id"].as_str().unwrap(), &board["notes"][1]["createdAt"]);
    says(&reply, &[&format!("Created [{}] Leak", &new[..6]), "[aaaaaa]"]);
    assert_eq!(
        board["notes"][1],
        json!({"id": new, "title": "Leak", "description": "", "filePaths": ["x.ts"], "webUrls": ["u"], "images": [], "x": 370, "y": 20,
            "zIndex": 8, "colorTheme": "rust", "pattern": "dots", "status": "idea", "kind": "bug", "createdAt": at,
            "agent": {"client": "brukit-tests", "version": "1.0", "id": "scout", "action": "create", "at": at}})
    );
    let arrow = board["connections"][0]["id"].as_str().unwrap();
    assert_eq!(board["connections"], json!([{"id": arrow, "from": id("aaaaaa"), "to": new}]));
    assert_eq!(
        board["sync"]["changed"],
        json!({format!("connection:{arrow}"): at, format!("note:{new}"): at})
    );
}

#[test]
fn a_plan_is_one_write_whose_cards_cover_no_other() {
    let crowd = (0..9).map(|index| {
        note(&format!("{index:06}"), "done", json!({"x": index % 3 * 330, "y": index / 3 * 170}))
    });
    let (sandbox, mut server) = open(json!({"notes": crowd.collect::<Value>()}));
    let step =
        |key: &str, after: &[&str]| json!({"key": key, "title": key, "status": "todo", "after": after});
    let plan = [
        step("ship", &["left", "right"]),
        step("left", &["base"]),
        step("right", &["base", "base"]),
        step("base", &["000000"]),
        step("solo", &[]),
    ];
    let reply = server.text("create_notes", json!({"notes": plan}));
    says(&reply, &["5 notes and 5 arrows", "key ship", "key solo"]);

    let board = board(&sandbox);
    let cards: Vec<[i64; 2]> = board["notes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note| ["x", "y"].map(|key| note[key].as_i64().unwrap()))
        .collect();
    for (index, [x, y]) in cards.iter().enumerate() {
        assert!(
            cards[..index].iter().all(|[left, top]| (x - left).abs() >= 280 || (y - top).abs() >= 160),
            "{cards:?}"
        );
    }
    assert!(
        cards[9][0] > cards[10][0] && cards[10][0] > cards[12][0],
        "arrows point to the right: {cards:?}"
    );
    assert_eq!(log(&sandbox).len(), 1);
    assert_eq!(listed(&server.text("list_notes", json!({"ready": true}))), listed(&reply)[3..]);
    says(&server.text("get_history", json!({"id": listed(&reply)[2]})), &["create_notes"]);
}

#[test]
fn repeating_a_call_writes_nothing_more() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")]}));
    server.text("connect_notes", json!({"from": "a", "to": "b"}));
    assert_eq!(board(&sandbox)["notes"], json!([plain("aaaaaa", "todo"), plain("bbbbbb", "todo")]));
    assert_eq!(log(&sandbox)[0]["note"], id("aaaaaa"));
    for (tool, arguments) in [
        ("connect_notes", json!({"from": "a", "to": "b"})),
        ("set_environment", json!({"id": "a", "environment": "dev"})),
        ("set_status", json!({"id": "a", "status": "blocked"})),
        ("claim_note", json!({"id": "a"})),
    ] {
        server.text(tool, arguments.clone());
        let before = sandbox.read(BOARD);
        says(&server.text(tool, arguments), &["already"]);
        assert_eq!(sandbox.read(BOARD), before, "{tool}");
    }
    says(&server.text("connect_notes", json!({"from": "b", "to": "a"})), &["cycle"]);
}

#[test]
fn a_dry_run_shows_the_diff_and_leaves_no_trace() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo"), plain("bbbbbb", "todo")]}));
    for is_one_line in [false, true] {
        if is_one_line {
            sandbox.write(BOARD, board(&sandbox).to_string());
        }
        let before = tree(sandbox.top());
        for (tool, mut arguments, added) in [
            ("claim_note", json!({}), "\"status\": \"in-progress\""),
            ("set_status", json!({"id": "a", "status": "done"}), "\"status\": \"done\""),
            ("set_environment", json!({"id": "a", "environment": "dev"}), "\"environment\": \"dev\""),
            ("answer_note", json!({"id": "a", "response": "Did it"}), "\"aiResponse\": \"Did it\""),
            ("create_note", json!({"title": "New"}), "\"title\": \"New\""),
            ("create_notes", json!({"notes": [{"title": "New"}]}), "\"title\": \"New\""),
            ("update_note", json!({"id": "a", "title": "New"}), "\"title\": \"New\""),
            ("connect_notes", json!({"from": "a", "to": "b"}), "\"from\""),
        ] {
            arguments["dryRun"] = json!(true);
            says(
                &server.text(tool, arguments),
                &["Dry run", "+++ b/.bruto/workspace.json", &format!("\n+      {added}")],
            );
        }
        server.refused("set_status", json!({"id": "z", "status": "done", "dryRun": true}));
        server.refused("set_status", json!({"id": "a", "dryRun": true}));
        assert_eq!(tree(sandbox.top()), before);
    }
}

#[test]
fn a_log_that_cannot_be_written_is_reported_and_the_change_stands() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    std::fs::create_dir(sandbox.path(LOG)).unwrap();
    says(
        &server.text("set_status", json!({"id": "a", "status": "done"})),
        &["is now \"done\"", "the log failed"],
    );
    assert_eq!(board(&sandbox)["notes"][0]["status"], "done");
}

#[test]
fn a_new_card_covers_no_ghost() {
    let ghosts = json!([{"id": "below", "x": 0, "y": 200}, {"id": "beside", "x": 360, "y": -100}]);
    let zone = json!({"project": "api", "offset": {"x": 0, "y": 100}, "notes": ghosts});
    let first = note("aaaaaa", "todo", json!({"x": 0, "y": 0}));
    let (sandbox, mut server) = open(json!({"notes": [first], "ghosts": [zone]}));
    server
        .text("create_notes", json!({"notes": [{"title": "Alone"}, {"title": "Next", "after": ["aaaaaa"]}]}));
    let board = board(&sandbox);
    let spots = [1, 2].map(|index| ["x", "y"].map(|axis| &board["notes"][index][axis]));
    assert_eq!(json!(spots), json!([[0, 560], [360, 260]]));
}
