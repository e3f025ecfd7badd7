//! `get_history` with `summary`.

use serde_json::{Value, json};

use super::{BOARD, LOG, board, cursor_in, id, listed, note, open, plain, says, user_edits};

#[test]
fn each_note_that_changed_has_a_line_under_its_status() {
    let shorts = ["aaaaaa", "bbbbbb", "cccccc", "dddddd", "eeeeee", "ffffff", "111111"];
    let (sandbox, mut server) = open(json!({"notes": shorts.map(|short| plain(short, "todo"))}));
    for (short, status) in [("a", "review"), ("b", "blocked"), ("c", "review"), ("1", "review")] {
        server.text("claim_note", json!({"id": short, "agent": "x"}));
        server.text(
            "answer_note",
            json!({"id": short, "response": "Some\n## words", "status": status, "agent": "x"}),
        );
    }
    server.text("claim_note", json!({"agent": "y"}));
    server.refused("set_status", json!({"id": "f", "status": "finito"}));
    user_edits(&sandbox, 0, |note| note["x"] = json!(7));
    user_edits(&sandbox, 2, |note| note["status"] = json!("done"));
    user_edits(&sandbox, 4, |note| note["status"] = json!("wontfix"));
    let now = format!("{:.3}", jiff::Timestamp::now());
    user_edits(&sandbox, 6, |it| *it = note("222222", "idea", json!({"createdAt": now})));

    let summary = server.text("get_history", json!({"summary": true}));
    says(
        &summary,
        &[
            "# 7 notes changed since",
            "## blocked (1)\n- [bbbbbb] Note bbbbbb — blocked by brukit-tests 1.0 (x) just now · waiting for the user",
            "## review (1)\n- [aaaaaa] Note aaaaaa — answered by brukit-tests 1.0 (x) just now · says: \"Some ## words\"\n",
            "## in-progress (1)\n- [dddddd] Note dddddd — claimed by brukit-tests 1.0 (y)",
            "## idea (1)\n- [222222] Note 222222 — added by the user",
            "## done (1)\n- [cccccc]",
            "the user moved it from review to done",
            "## wontfix (1)\n- [eeeeee] Note eeeeee — changed by the user",
            "## deleted (1)\n- [111111]",
        ],
    );
    assert_eq!(listed(&server.text("get_history", json!({"summary": true, "by": "y"}))), ["dddddd"]);
    assert_eq!(listed(&server.text("get_history", json!({"summary": true, "id": "e"}))), ["eeeeee"]);
    server.text("update_note", json!({"id": "a", "title": "Better", "agent": "z"}));
    says(
        &server.text("get_history", json!({"summary": true, "by": "z"})),
        &["edited by", "(z)", "(x) says:"],
    );
    says(&server.text("get_history", json!({"summary": true, "since": "2999-01-01"})), &["# 0 notes"]);
    sandbox.write(BOARD, "{");
    says(&server.refused("get_history", json!({"summary": true})), &["workspace.json"]);
}

#[test]
fn it_covers_the_last_day_of_work_and_comes_in_pages() {
    let shorts: Vec<String> = (0..300).map(|number| format!("{number:06}")).collect();
    let (sandbox, mut server) =
        open(json!({"notes": shorts.iter().map(|it| plain(it, "done")).collect::<Value>()}));
    let line = |(number, short): (usize, &String)| {
        let day = if number < 50 { "01" } else { "05" };
        let at = format!("2026-01-{day}T10:00:00.000Z");
        format!(
            "{}\n",
            json!({"at": at, "tool": "set_status", "note": id(short), "args": {"status": "done"}, "ok": true})
        )
    };
    sandbox.write(LOG, shorts.iter().enumerate().map(line).collect::<String>());
    let before = board(&sandbox);
    for (since, first) in [(json!(null), 50), (json!("2026-01-01"), 0)] {
        let (mut seen, mut cursor) = (Vec::new(), None);
        loop {
            let page = server.text("get_history", json!({"summary": true, "since": since, "cursor": cursor}));
            assert!(page.len() < 9_500);
            seen.extend(listed(&page).into_iter().map(str::to_owned));
            let Some(next) = cursor_in(&page) else { break };
            cursor = Some(next);
        }
        seen.sort();
        assert_eq!(seen, shorts[first..]);
    }
    assert_eq!(board(&sandbox), before);
}

#[test]
fn the_users_moves_of_a_plan_are_told_from_a_dragged_card() {
    let (sandbox, mut server) = open(json!({}));
    server.text("create_notes", json!({"notes": [{"title": "Dragged"}, {"title": "Chosen — evidence (x)"}]}));
    server.text("update_note", json!({"id": board(&sandbox)["notes"][0]["id"], "title": "Dragged"}));
    user_edits(&sandbox, 0, |note| note["x"] = json!(7));
    let since = format!("{:.3}", jiff::Timestamp::now());
    user_edits(&sandbox, 1, |note| note["status"] = json!("todo"));
    let summary = server.text("get_history", json!({"summary": true}));
    says(&summary, &["Chosen - evidence (x) — created by", "the user moved it from idea to todo\n"]);
    assert!(summary.ends_with("Dragged — created by brukit-tests 1.0 just now"), "{summary}");
    let later = server.text("get_history", json!({"summary": true, "since": since}));
    says(&later, &["# 1 note", "from idea to todo at some time after"]);
}
