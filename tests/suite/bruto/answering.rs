//! An answer, when the user or another agent has changed the note since the claim.

use brukit_tests::{Outcome, Sandbox};
use serde_json::{Value, json};

use super::{board, log, note, open, plain, says, user_edits};

fn first(sandbox: &Sandbox) -> Value {
    board(sandbox)["notes"][0].take()
}

#[test]
fn the_status_that_the_user_set_stays_unless_one_is_given() {
    for status in ["wontfix", "done", "todo", "blocked", "changes-requested"] {
        let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
        server.text("claim_note", json!({}));
        user_edits(&sandbox, 0, |note| (note["status"], note["feedback"]) = (json!(status), json!("Stop")));
        for response in ["Built it", "Built it all"] {
            says(
                &server.text("answer_note", json!({"id": "a", "response": response})),
                &[
                    &format!("stays \"{status}\""),
                    &format!("the user changed the status (to \"{status}\")"),
                    "> Stop",
                ],
            );
            let note = first(&sandbox);
            assert_eq!([&note["status"], &note["aiResponse"], &note["feedback"]], [status, response, "Stop"]);
        }
        says(
            &server.text("answer_note", json!({"id": "a", "response": "x", "status": "review"})),
            &["is now \"review\""],
        );
    }
}

#[test]
fn the_user_is_heard_also_after_a_restart_with_or_without_an_agent_id() {
    for (claimant, answerer) in
        [(json!("x"), json!("x")), (json!(null), json!(null)), (json!("x"), json!(null))]
    {
        let (sandbox, _) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
        let call = |tool: &str, arguments: Value| {
            Outcome::of(sandbox.command("bruto-mcp").args(["call", tool, &arguments.to_string()])).success()
        };
        call("claim_note", json!({"agent": claimant}));
        user_edits(&sandbox, 0, |note| note["status"] = json!("wontfix"));
        says(
            &call("answer_note", json!({"id": "a", "response": "Done", "agent": answerer})),
            &["stays \"wontfix\""],
        );
    }
}

#[test]
fn the_reply_tells_the_users_edits_from_those_of_agents() {
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "todo", json!({"description": "Use CSV"}))]}));
    server.text("claim_note", json!({"agent": "x"}));
    user_edits(&sandbox, 0, |note| {
        (note["description"], note["x"]) = (json!("Use CSV with semicolons"), json!(900))
    });
    server.text("update_note", json!({"id": "a", "title": "Export", "agent": "planner"}));
    server.text("update_note", json!({"id": "a", "links": ["https://a.test"], "agent": "x"}));
    user_edits(&sandbox, 0, |note| note["filePaths"] = json!(["export.ts"]));
    let reply = server.text("answer_note", json!({"id": "a", "response": "Done", "agent": "x"}));
    says(
        &reply,
        &[
            "is now \"review\"",
            "the user changed the description, the files (to \"export.ts\").\n",
            "(planner) changed the title (to \"Export\").\n",
            "> Use CSV with semicolons",
        ],
    );
    assert!(!reply.contains("links"));
}

#[test]
fn an_untouched_note_and_one_that_was_sent_back_go_to_review_without_a_warning() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({}));
    user_edits(&sandbox, 0, |note| (note["x"], note["colorTheme"]) = (json!(7), json!("red")));
    for response in ["First", "Second"] {
        let reply = server.text("answer_note", json!({"id": "a", "response": response}));
        assert!(reply.contains("is now \"review\"") && !reply.contains("Warning"), "{reply}");
        assert_eq!(
            (&first(&sandbox)["aiResponse"], first(&sandbox).get("feedback")),
            (&json!(response), None)
        );
        user_edits(&sandbox, 0, |note| {
            (note["status"], note["feedback"]) = (json!("changes-requested"), json!("No"))
        });
    }
    user_edits(&sandbox, 0, |note| note["status"] = json!("done"));
    says(&server.text("answer_note", json!({"id": "a", "response": "Third"})), &["stays \"done\""]);
    let unclaimed = json!({"id": "a", "response": "Fourth", "agent": "other"});
    says(&server.text("answer_note", unclaimed), &["is now \"review\""]);
}

#[test]
fn what_the_user_wrote_into_the_answer_is_never_replaced() {
    let (sandbox, mut server) =
        open(json!({"notes": [note("aaaaaa", "todo", json!({"aiResponse": "By hand"}))]}));
    server.text("claim_note", json!({}));
    server.text("answer_note", json!({"id": "a", "response": "Which port?", "status": "blocked"}));
    assert_eq!(log(&sandbox)[1]["replaced"], json!({"answer": "By hand"}));
    user_edits(&sandbox, 0, |note| note["aiResponse"] = json!("Which port?\n\n8080"));
    server.text("claim_note", json!({"id": "a"}));
    for response in ["Used it", "Used 8080"] {
        says(&server.text("answer_note", json!({"id": "a", "response": response})), &["Yours follows it"]);
        let both = format!("Which port?\n\n8080\n\n**From brukit-tests 1.0:**\n\n{response}");
        assert_eq!(first(&sandbox)["aiResponse"], both);
    }
}

#[test]
fn an_answer_in_progress_keeps_the_hold() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({}));
    let stamp = first(&sandbox)["agent"].take();
    let reply = server.text("answer_note", json!({"id": "a", "response": "Half", "status": "in-progress"}));
    assert!(!reply.contains("hold"), "{reply}");
    assert_eq!(first(&sandbox)["agent"], stamp);
    says(&sandbox.bruto().refused("claim_note", json!({"id": "a"})), &["held by another agent"]);
    server.text("answer_note", json!({"id": "a", "response": "All"}));
    assert_eq!([&first(&sandbox)["aiResponse"], &first(&sandbox)["agent"]["action"]], ["All", "answer"]);
}

#[test]
fn an_agent_whose_note_was_taken_over_adds_its_text_and_changes_nothing_else() {
    for (x, y) in [(json!("x"), json!("y")), (json!(null), json!(null))] {
        let (sandbox, mut slow) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
        let mut fast = sandbox.bruto();
        slow.text("claim_note", json!({"agent": x}));
        fast.text("claim_note", json!({"id": "a", "takeOver": true, "agent": y}));
        fast.text(
            "answer_note",
            json!({"id": "a", "response": "Y half", "status": "in-progress", "agent": y}),
        );
        let held = first(&sandbox);
        let late = json!({"id": "a", "response": "X done", "status": "done", "agent": x});
        says(&slow.text("answer_note", late), &["stays \"in-progress\"", "took this note over"]);
        assert_eq!(
            (&first(&sandbox)["agent"], &first(&sandbox)["status"]),
            (&held["agent"], &held["status"])
        );

        says(
            &fast.text("answer_note", json!({"id": "a", "response": "Y done", "agent": y})),
            &["is now \"review\""],
        );
        let answered = first(&sandbox);
        says(
            &slow.text("answer_note", json!({"id": "a", "response": "X again", "agent": x})),
            &["stays \"review\""],
        );
        assert_eq!(first(&sandbox)["agent"], answered["agent"]);
        says(first(&sandbox)["aiResponse"].as_str().unwrap(), &["Y half", "X done", "Y done", "X again"]);
    }
}

#[test]
fn a_reviewer_sends_a_note_back_with_feedback() {
    let fields = json!({"aiResponse": "Done", "feedback": "Mind the dates"});
    let (sandbox, mut server) = open(json!({"notes": [note("aaaaaa", "review", fields)]}));
    says(
        &server.refused("set_status", json!({"id": "a", "status": "todo", "feedback": "x"})),
        &["only with"],
    );
    let send_back =
        json!({"id": "a", "status": "changes-requested", "feedback": "No test", "agent": "reviewer"});
    says(&server.text("set_status", send_back.clone()), &["is now", "with your feedback"]);
    says(&server.text("set_status", send_back), &["is already"]);
    let note = first(&sandbox);
    assert_eq!(
        (&note["aiResponse"], &note["feedback"], &note["sentBack"]),
        (&json!("Done"), &json!("Mind the dates\n\nNo test"), &json!(1))
    );
    says(&server.text("claim_note", json!({"agent": "builder"})), &["> No test"]);
}

#[test]
fn a_blocked_note_that_the_user_answered_is_told_from_one_that_waits() {
    let notes = [
        note("aaaaaa", "changes-requested", json!({"feedback": "Too slow"})),
        plain("bbbbbb", "todo"),
        plain("cccccc", "todo"),
        note("dddddd", "blocked", json!({"feedback": "The user's own block"})),
    ];
    let (sandbox, mut server) = open(json!({"notes": notes}));
    for short in ["a", "b", "c"] {
        server.text("claim_note", json!({"id": short}));
        server.text("answer_note", json!({"id": short, "response": "Which port?", "status": "blocked"}));
    }
    user_edits(&sandbox, 0, |note| note["x"] = json!(5));
    server.text("update_note", json!({"id": "a", "appendDescription": "An agent's thought"}));
    user_edits(&sandbox, 1, |note| note["feedback"] = json!("8080"));
    user_edits(&sandbox, 2, |note| note["description"] = json!("Port 8080"));

    let mut other = sandbox.bruto();
    let list = other.text("list_notes", json!({}));
    says(
        &list,
        &[
            "aaaaaa — blocked · waiting for the user\n",
            "bbbbbb — blocked · answered by the user, in its feedback\n",
            "cccccc — blocked · answered by the user, in its description\n",
        ],
    );
    assert!(list.ends_with("dddddd — blocked"), "{list}");
    says(
        &other.text("claim_note", json!({})),
        &["Nothing to claim", "answered by the user: [bbbbbb] Note bbbbbb, [cccccc]"],
    );
    says(&other.text("claim_note", json!({"id": "a"})), &["has not answered yet"]);
    says(&other.text("claim_note", json!({"id": "b"})), &["It was answered by the user", "> 8080"]);
}

#[test]
fn an_agent_that_asked_hears_what_changed_and_does_not_reopen_a_closed_note() {
    let (sandbox, mut server) = open(json!({}));
    server.text(
        "create_notes",
        json!({"notes": [{"title": "One"}, {"title": "Two", "status": "in-progress"}]}),
    );
    let id = board(&sandbox)["notes"][1]["id"].take();
    user_edits(&sandbox, 1, |note| note["title"] = json!("Second"));
    says(
        &server.text("answer_note", json!({"id": id, "response": "Which?", "status": "blocked"})),
        &["changed the title"],
    );
    user_edits(&sandbox, 1, |note| {
        (note["description"], note["status"]) = (json!("Never mind"), json!("wontfix"))
    });
    says(
        &server.text("answer_note", json!({"id": id, "response": "Done"})),
        &["stays \"wontfix\"", "> Never mind"],
    );
    server.text("set_status", json!({"id": id, "status": "done"}));
    says(
        &server.text("answer_note", json!({"id": id, "response": "More"})),
        &["was \"done\", and is open again"],
    );
}

#[test]
fn a_late_answer_hides_neither_a_question_nor_finished_work() {
    let (sandbox, mut server) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    server.text("claim_note", json!({"agent": "x"}));
    server.text("claim_note", json!({"id": "a", "takeOver": true, "agent": "y"}));
    // These must not push x's claim out of the lines that are looked at.
    for _ in 0..210 {
        server.refused("claim_note", json!({"id": "a", "agent": "z"}));
    }
    server.text(
        "answer_note",
        json!({"id": "a", "response": "Which port?", "status": "blocked", "agent": "y"}),
    );
    let late = json!({"id": "a", "response": "Half done", "status": "in-progress", "agent": "x"});
    says(&server.text("answer_note", late), &["stays \"blocked\""]);
    user_edits(&sandbox, 0, |note| note["feedback"] = json!("8080"));
    says(&server.text("list_notes", json!({})), &["answered by the user"]);
    says(
        &server.text("get_note", json!({"id": "a"})),
        &["Answered by brukit-tests 1.0 (y)", "losing the note", "(x)"],
    );
    says(
        &server.text("get_history", json!({"summary": true})),
        &["added to by", "(y) says: \"Which port?\""],
    );

    // y's own work is over, and it does not take the note from the agent that has it now.
    server.text("claim_note", json!({"id": "a", "agent": "z"}));
    says(
        &server.text("answer_note", json!({"id": "a", "response": "Mine", "agent": "y"})),
        &["(z), took this note over"],
    );
}

#[test]
fn a_restarted_agent_without_an_id_keeps_the_text_of_the_one_who_took_over() {
    let (sandbox, mut slow) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    let mut fast = sandbox.bruto();
    slow.text("claim_note", json!({}));
    fast.text("claim_note", json!({"id": "a", "takeOver": true}));
    fast.text("answer_note", json!({"id": "a", "response": "Y half", "status": "in-progress"}));
    sandbox.bruto().text("answer_note", json!({"id": "a", "response": "X done"}));
    says(first(&sandbox)["aiResponse"].as_str().unwrap(), &["Y half", "X done"]);
}
