//! `claim_note`, one call at a time.

use serde_json::json;

use super::{BOARD, arrow, board, note, open, plain, says};

#[test]
fn sent_back_notes_come_first_and_then_ready_ones_in_reading_order() {
    let notes = [
        note("000000", "todo", json!({"kind": "rule", "description": "Run the linter"})),
        note("111111", "todo", json!({"agentAccess": "read"})),
        plain("aaaaaa", "todo"),
        plain("bbbbbb", "todo"),
        plain("cccccc", "changes-requested"),
        plain("dddddd", "idea"),
    ];
    let (_sandbox, mut server) = open(json!({"notes": notes, "connections": [arrow("bbbbbb", "aaaaaa")]}));
    says(
        &server.text("claim_note", json!({})),
        &["Claimed [cccccc]", "Status: in-progress", "STANDING RULES", "Run the linter"],
    );
    says(&server.text("claim_note", json!({})), &["Claimed [bbbbbb]"]);
    says(
        &server.text("claim_note", json!({})),
        &[
            "Nothing to claim",
            "1 todo but waiting, 1 read only, 2 in-progress, 1 idea",
            "[aaaaaa] Note aaaaaa waits for [bbbbbb]",
        ],
    );
    server.text("answer_note", json!({"id": "b", "response": "Done"}));
    says(&server.text("claim_note", json!({})), &["Claimed [aaaaaa]"]);
}

#[test]
fn two_servers_without_an_agent_id_are_different_holders() {
    let (sandbox, mut first) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    let mut second = sandbox.bruto();
    first.text("claim_note", json!({}));
    let stamp = board(&sandbox)["notes"][0]["agent"].take();
    assert_eq!(stamp.as_object().unwrap().keys().collect::<Vec<_>>(), ["client", "version", "action", "at"]);

    // The app's own save does not change who holds the note.
    sandbox.write(BOARD, board(&sandbox).to_string());
    says(&first.text("claim_note", json!({"id": "a"})), &["already hold"]);
    says(
        &second.refused("claim_note", json!({"id": "a"})),
        &["brukit-tests 1.0 since", stamp["at"].as_str().unwrap(), "takeOver"],
    );
    says(&second.text("claim_note", json!({"id": "a", "takeOver": true})), &["Claimed", "was held by"]);
    first.refused("claim_note", json!({"id": "a"}));
    says(
        &first.text("set_status", json!({"id": "a", "status": "todo"})),
        &["is now \"todo\"", "was held by"],
    );
}

#[test]
fn an_agent_id_holds_across_servers_and_tells_subagents_apart() {
    let (sandbox, mut first) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    first.text("claim_note", json!({"agent": "builder"}));
    says(&sandbox.bruto().text("claim_note", json!({"id": "a", "agent": "builder"})), &["already hold"]);
    says(&first.refused("claim_note", json!({"id": "a", "agent": "reviewer"})), &["(builder)"]);
    first.refused("claim_note", json!({"id": "a"}));
}

#[test]
fn a_cycle_is_reported_while_other_work_is_handed_out() {
    let notes = [plain("aaaaaa", "todo"), plain("bbbbbb", "todo"), plain("cccccc", "todo")];
    let (_sandbox, mut server) =
        open(json!({"notes": notes, "connections": [arrow("aaaaaa", "bbbbbb"), arrow("bbbbbb", "aaaaaa")]}));
    says(&server.text("claim_note", json!({})), &["Claimed [cccccc]", "cycle", "[aaaaaa]", "[bbbbbb]"]);
    says(&server.text("claim_note", json!({})), &["Nothing to claim", "cycle"]);
    let named = server.text("claim_note", json!({"id": "a"}));
    says(&named, &["Claimed [aaaaaa]", "waits for [bbbbbb]"]);
    assert!(!named.contains("cycle"));
}

#[test]
fn files_shared_with_another_agents_note_are_warned_of() {
    let about = |short, file| note(short, "todo", json!({"filePaths": [file]}));
    let notes = [
        about("aaaaaa", "src/"),
        about("bbbbbb", "src/a.ts"),
        about("cccccc", "./src/b.ts"),
        about("dddddd", "src2/b.ts"),
    ];
    let (_sandbox, mut server) = open(json!({"notes": notes}));
    let mut claim = |agent: &str| server.text("claim_note", json!({"agent": agent}));
    claim("one");
    assert!(!claim("one").contains("overlap"));
    says(&claim("two"), &["Claimed [cccccc]", "overlap those of [aaaaaa]", "(one)", "src"]);
    assert!(!claim("three").contains("overlap"));
}

#[test]
fn a_claim_tells_of_the_reverted_change_that_its_stamp_replaces() {
    let stamp = json!({"client": "editor", "action": "answer", "at": "2026-01-05T10:00:00.000Z", "reverted": [{"field": "aiResponse"}]});
    let (sandbox, mut server) = open(json!({"notes": [note("aaaaaa", "todo", json!({"agent": stamp}))]}));
    says(&server.text("claim_note", json!({})), &["Reverted: aiResponse"]);
    assert!(board(&sandbox)["notes"][0]["agent"].get("reverted").is_none());
}
