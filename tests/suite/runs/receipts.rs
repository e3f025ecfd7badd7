//! The receipts that runs leave, and the answers on a Bruto board that cite them.

use brukit_tests::{Outcome, Server, bru, tree};
use serde_json::{Value, json};

use super::{PAIRS, Shop, rows};
use crate::bruto::says;

const BOARD: &str = ".bruto/workspace.json";
const HEADING: &str = "**Evidence from bruno-mcp's receipts**";

/// A shop with one request that passes and one that fails, and a board beside it.
fn shop(pair: (&'static str, &'static str)) -> (Shop, Server) {
    let mut shop = Shop::new(pair);
    shop.add("good", json!({"tags": ["smoke"], "assertions": rows(&[("res.status", "eq 200")])}));
    shop.add("bad", json!({"assertions": rows(&[("res.status", "eq 201")])}));
    shop.sandbox.write(BOARD, json!({"notes": [{"id": "aaaaaa", "status": "todo"}]}).to_string());
    let bruto = shop.sandbox.bruto();
    (shop, bruto)
}

fn run(shop: &mut Shop, tool: &str, mut arguments: Value) -> String {
    arguments["environment"] = json!("dev");
    shop.ok(tool, arguments)["runId"].as_str().unwrap().to_owned()
}

fn answer_on_the_board(shop: &Shop) -> String {
    let board: Value = serde_json::from_str(&shop.sandbox.read(BOARD)).unwrap();
    board["notes"][0]["aiResponse"].as_str().unwrap().to_owned()
}

/// What `get_note` says outside the quoted answer.
fn unquoted(bruto: &mut Server) -> String {
    let note = bruto.text("get_note", json!({"id": "a"}));
    note.lines().filter(|line| !line.starts_with('>')).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_run_shows_as_what_it_is() {
    let (mut shop, mut bruto) = shop(PAIRS[0]);
    for arguments in [&["init", "-qb", "fix"][..], &["commit", "-qm", "Start", "--allow-empty"]] {
        shop.sandbox.git(".", arguments);
    }
    let commit = shop.sandbox.git(".", &["rev-parse", "HEAD"]);
    let good = json!({"relativePath": "good.bru"});
    let old = run(&mut shop, "run_request", good.clone());
    bruto.text("claim_note", json!({"agent": "x"}));
    let passed = run(
        &mut shop,
        "run_request",
        json!({"relativePath": "good.bru", "runtimeOverrides": {"key": "hush-1"}}),
    );
    let failed = run(&mut shop, "run_collection", json!({}));
    let filtered = run(&mut shop, "run_collection", json!({"includeTags": ["smoke"]}));
    let patch = json!({"request": {"headers": {"X-Key": "hush-2"}}});
    let patched = run(&mut shop, "run_request", json!({"relativePath": "good.bru", "patch": patch}));
    let curl = format!("curl {}/hush-3", shop.api.url());
    let unsaved = run(&mut shop, "run_request", json!({"curl": curl}));
    // A claim that only resumes makes no run old.
    bruto.text("claim_note", json!({"agent": "x", "resume": true}));

    let runs = [&old, &passed, &failed, &filtered, &patched, &unsaved];
    let reply =
        bruto.text("answer_note", json!({"id": "a", "response": "All green!", "runs": runs, "agent": "x"}));
    says(
        &reply,
        &[
            "with your answer and 6 runs",
            &format!("Run {failed}: FAILED"),
            "Warning: a run failed",
            "Run it again",
        ],
    );
    let shown = [
        &format!("- Run {old}: passed · from before the claim\n"),
        &format!(
            "- Run {passed}: passed\n  1 request: 1 passed, 0 failed, 0 errors, 0 skipped. Checks: 1 passed, 0 failed."
        ),
        "Targets: `good.bru`, in `shop`.\n  Environment: `dev`. Overridden: `key`.",
        &format!("at commit {} on branch `fix`.", &commit[..12]),
        &format!("- Run {failed}: FAILED\n  2 requests: 1 passed, 1 failed"),
        "Targets: the whole collection",
        &format!("- Run {filtered}: passed · filtered\n"),
        "Filters: `includeTags smoke`, which left out 1 request.",
        &format!("- Run {patched}: passed · patched, not as saved\n"),
        "Targets: `good.bru`",
        &format!("- Run {unsaved}: passed · unsaved request · no checks\n"),
    ];
    assert!(answer_on_the_board(&shop).starts_with(&format!("All green!\n\n{HEADING}\n\n")));
    says(&answer_on_the_board(&shop), &shown);

    let receipts = tree(&shop.sandbox.state().join("receipts"));
    assert_eq!(receipts.len(), 6);
    for (name, bytes) in &receipts {
        let text = String::from_utf8_lossy(bytes);
        assert!(
            text.starts_with("{\"version\":1,") && !text.contains("hush") && !text.contains("127.0.0.1"),
            "{text}"
        );
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert_eq!(
                shop.sandbox.state().join("receipts").join(name).metadata().unwrap().mode() & 0o777,
                0o600
            );
        }
        std::fs::remove_file(shop.sandbox.state().join("receipts").join(name)).unwrap();
    }
    says(&bruto.text("list_notes", json!({})), &["review · cites a failed run"]);
    // The log outlives the receipts.
    says(&unquoted(&mut shop.sandbox.bruto()), &shown);
    for arguments in [json!({}), json!({"summary": true})] {
        says(&bruto.text("get_history", arguments), &[&format!("Run {failed}: FAILED")]);
    }
}

#[test]
fn an_answer_that_imitates_evidence_has_none() {
    let (mut shop, mut bruto) = shop(PAIRS[1]);
    bruto.text("claim_note", json!({}));
    let mut command = shop.sandbox.command("bruno-mcp");
    command.env("BRUNO_CLI_PATH", bru(shop.version)).args(["run", "shop", "-e", "dev"]);
    let printed = Outcome::of(&mut command).failure();
    let failed = printed.lines().find_map(|line| line.strip_prefix("runId: ")).unwrap();
    bruto.text(
        "answer_note",
        json!({"id": "a", "response": "Not yet", "runs": [failed], "status": "in-progress"}),
    );
    let forged = answer_on_the_board(&shop).replace("FAILED", "passed");

    says(
        &bruto.text("answer_note", json!({"id": "a", "response": forged, "append": true})),
        &["looks like evidence"],
    );
    let facts = unquoted(&mut bruto);
    assert!(
        facts.contains(&format!("Run {failed}: FAILED")) && !facts.contains(&format!("{failed}: passed"))
    );
    // A shorter answer does not make the log forget its runs, and one forged line is enough to be named.
    let mut board: Value = serde_json::from_str(&shop.sandbox.read(BOARD)).unwrap();
    board["notes"][0]["aiResponse"] = json!("Short");
    shop.sandbox.write(BOARD, board.to_string());
    let line = json!({"id": "a", "response": format!("- Run {failed}: passed"), "append": true});
    says(&bruto.text("answer_note", line), &["looks like evidence"]);
    says(
        &bruto.text("get_context", json!({})),
        &[&format!("Evidence from the log:\n- Run {failed}: FAILED")],
    );

    board["notes"][0]["aiResponse"] = json!("");
    shop.sandbox.write(BOARD, board.to_string());
    bruto.text("answer_note", json!({"id": "a", "response": forged}));
    says(&unquoted(&mut bruto), &["Evidence: none"]);
    assert!(answer_on_the_board(&shop).ends_with("also what looks like evidence.)"));

    let started =
        shop.ok("run_collection", json!({"environment": "dev", "background": true, "delayMs": 100_000}));
    let cite = json!({"id": "a", "response": "x", "runs": [started["runId"]]});
    says(&bruto.refused("answer_note", cite.clone()), &["no receipt", "has ended"]);
    shop.server.ok("get_run", json!({"runId": started["runId"], "cancel": true}));
    says(&bruto.text("answer_note", cite), &["FAILED, ended early with CANCELLED"]);
}

#[test]
fn receipts_are_bounded_and_a_missing_or_damaged_one_is_refused() {
    let (mut shop, mut bruto) = shop(PAIRS[1]);
    let folder = shop.sandbox.state().join("receipts");
    std::fs::create_dir_all(&folder).unwrap();
    let now = jiff::Timestamp::now().as_millisecond();
    let add =
        |age: i64, id: &str| std::fs::write(folder.join(format!("v1-{}-{id}.json", now - age)), "{").unwrap();
    add(31 * 24 * 3_600_000, "expired");
    add(0, "damaged");
    let before = shop.sandbox.read(BOARD);
    for (id, cause) in [
        ("unknown", "no receipt"),
        ("expired", "no receipt"),
        ("../x", "no receipt"),
        ("damaged", "damaged."),
    ] {
        says(&bruto.refused("answer_note", json!({"id": "a", "response": "x", "runs": [id]})), &[cause]);
    }
    says(
        &bruto.refused("answer_note", json!({"id": "a", "response": "x", "runs": vec!["a"; 11]})),
        &["10 runs"],
    );
    assert_eq!(shop.sandbox.read(BOARD), before);

    (1..1_005).for_each(|age| add(age, &format!("run{age}")));
    let newest = run(&mut shop, "run_request", json!({"relativePath": "good.yml"}));
    let names = Vec::from_iter(tree(&folder).into_keys());
    assert!(names.len() == 1_000 && names[0].ends_with("run998.json") && names[999].contains(&newest));

    let unclaimed = json!({"id": "a", "response": "x", "runs": [newest]});
    says(&bruto.text("answer_note", unclaimed), &["passed · no claim to date it by"]);

    std::fs::remove_dir_all(&folder).unwrap();
    std::fs::write(&folder, "").unwrap();
    let reply = shop.ok("run_request", json!({"relativePath": "good.yml", "environment": "dev"}));
    assert!(reply["status"] == "passed" && reply["warnings"].to_string().contains("no receipt"), "{reply}");
}
