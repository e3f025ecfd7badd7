//! A board and a log that the release's own binary wrote, with a hold, a question and an answer in two parts.

use std::collections::BTreeSet;

use brukit_tests::{Outcome, Sandbox};
use serde_json::{Value, json};

use super::record;
use crate::bruto::says;

const BOARD: &str = ".bruto/workspace.json";
const LOG: &str = ".bruto/log.jsonl";

fn released_project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(BOARD, record("board.json"));
    sandbox.write(LOG, record("log.jsonl"));
    sandbox.write("table.sql", "sql\n");
    sandbox
}

/// The records were made with `call`, so this is the same client.
fn call(sandbox: &Sandbox, tool: &str, arguments: Value) -> String {
    Outcome::of(sandbox.command("bruto-mcp").args(["call", tool, &arguments.to_string()])).success()
}

#[test]
fn work_goes_on_where_the_release_left_it() {
    let sandbox = released_project();
    let history = call(&sandbox, "get_history", json!({}));
    // One line is a claim that found nothing.
    assert_eq!(
        history.lines().filter(|line| line.starts_with("- ")).count(),
        record("log.jsonl").lines().count() - 1
    );
    assert!(!history.contains("Nothing to claim") && !history.contains("Skipped"), "{history}");
    let summary = call(&sandbox, "get_history", json!({"summary": true}));
    says(&summary, &["# 4 notes", "Port", "waiting for the user", "Table", "Docs", "held by", "API"]);
    says(
        &call(&sandbox, "claim_note", json!({"resume": true, "agent": "z", "dryRun": true})),
        &[
            "You already hold [9f1e64] Docs",
            "Answered by bruto-mcp call 0.1.0 (x)",
            "Files: table.sql\n",
            "> And its index",
        ],
    );
    assert_eq!([sandbox.read(BOARD), sandbox.read(LOG)], [record("board.json"), record("log.jsonl")]);

    let mut board: Value = serde_json::from_str(&sandbox.read(BOARD)).unwrap();
    (board["notes"][2]["feedback"], board["notes"][3]["status"]) = (json!("8080"), json!("wontfix"));
    sandbox.write(BOARD, board.to_string());
    says(&call(&sandbox, "list_notes", json!({})), &["Port — blocked · answered by the user"]);
    says(
        &call(&sandbox, "answer_note", json!({"id": "9f1e64", "response": "x", "agent": "z"})),
        &["stays \"wontfix\""],
    );
    assert!(sandbox.read(LOG).starts_with(&record("log.jsonl")));
}

/// Each member of each line, with the tool and the first character of its value, which tells its type.
fn members(log: &str) -> BTreeSet<String> {
    let mut members = BTreeSet::new();
    for line in log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for (name, value) in line.as_object().unwrap() {
            members.insert(format!("{} {name} {}", line["tool"], &value.to_string()[..1]));
        }
    }
    members
}

#[test]
fn the_same_calls_log_every_member_that_they_logged() {
    let sandbox = released_project();
    sandbox.write(LOG, "");
    for line in record("log.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let mut arguments = line["args"].clone();
        arguments["agent"] = line["agent"].clone();
        if line["tool"] == "claim_note" && line["note"].is_string() {
            arguments["id"] = line["note"].clone();
            sandbox.write(
                BOARD,
                record("board.json").replace("\"aiResponse\"", "\"feedback\": \"More\", \"aiResponse\""),
            );
        }
        let words = ["call", line["tool"].as_str().unwrap(), &arguments.to_string()].map(str::to_owned);
        assert_eq!(
            Outcome::of(sandbox.command("bruto-mcp").args(words)).code == Some(0),
            line["ok"],
            "{line}"
        );
    }
    let lost =
        Vec::from_iter(members(&record("log.jsonl")).difference(&members(&sandbox.read(LOG))).cloned());
    assert_eq!(lost, [""; 0]);
}

#[test]
fn a_receipt_of_the_first_format_is_cited() {
    let sandbox = released_project();
    let receipt = std::fs::read(brukit_tests::repository().join("tests/release/receipt-v1.json")).unwrap();
    let name = format!("receipts/v1-{}-3f2a9c1b7d4e.json", jiff::Timestamp::now().as_millisecond());
    sandbox.write(sandbox.state().join(name), receipt);
    call(
        &sandbox,
        "answer_note",
        json!({"id": "9f1e64", "response": "x", "runs": ["3f2a9c1b7d4e"], "agent": "z"}),
    );
    says(
        &call(&sandbox, "get_note", json!({"id": "9f1e64"})),
        &[
            "Evidence from the log:\n- Run 3f2a9c1b7d4e: FAILED · from before the claim · filtered",
            "collection outside this checkout\n  3 requests: 2 passed, 1 failed, 0 errors, 0 skipped. Checks: 5 passed, 1 failed.",
            "Targets: `Books`, in `/srv/library/api`.\n  Filters: `includeTags smoke`, which left out 4 requests.",
            "Environment: `local`. Overridden: `baseUrl`.\n  Started 2026-03-01T09:00:00.000Z at commit 3b3266e1f2a4 on branch `main`.",
        ],
    );
}

#[test]
fn what_the_user_added_to_an_answer_of_the_release_stays() {
    for addition in ["", " By the user."] {
        let sandbox = released_project();
        sandbox
            .write(BOARD, record("board.json").replace("And its index", &format!("And its index{addition}")));
        call(&sandbox, "claim_note", json!({"id": "54a00a", "agent": "y"}));
        call(&sandbox, "answer_note", json!({"id": "54a00a", "response": "Redone", "agent": "y"}));
        assert_eq!(sandbox.read(BOARD).contains("And its index"), !addition.is_empty());
    }
}
