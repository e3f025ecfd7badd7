//! `bruno-mcp openapi`, with nothing configured, as in CI.

use brukit_tests::{Outcome, tree};
use serde_json::{Value, json};

use super::pets;
use crate::fixture::{Fixture, shops};

/// Runs the command in the collection, and gives what it printed if it exits with `code`.
#[track_caller]
fn exits(shop: &Fixture, code: i32, arguments: &str) -> String {
    let mut command = shop.sandbox.command("bruno-mcp");
    let outcome = Outcome::of(command.current_dir(&shop.root).arg("openapi").args(arguments.split(' ')));
    let printed = outcome.stdout + if arguments.contains("--json") { "" } else { &outcome.stderr };
    assert_eq!(outcome.code, Some(code), "{printed}");
    printed
}

#[test]
fn check_finds_drift_and_sync_ends_it() {
    for mut shop in shops() {
        let mut description = pets();
        shop.import(&description);
        assert_eq!(exits(&shop, 0, "check"), "No drift in 4 requests.\n");

        description["paths"].as_object_mut().unwrap().shift_remove("/health");
        description["paths"]["/toys\u{1b}[2J"] = json!({"get": {"summary": "Toys"}});
        shop.describe(&description);
        let before = tree(&shop.root);
        let listing = exits(&shop, 1, "check");
        assert!(
            listing.starts_with(&shop.named("removed: GET /health (Pets/admin/Health.x)\n")),
            "{listing}"
        );
        assert!(listing.contains("Drift: 1 added, 0 changed, 1 removed") && !listing.contains('\u{1b}'));
        let reply: Value = serde_json::from_str(&exits(&shop, 1, "check Pets --json")).unwrap();
        assert_eq!(reply["counts"]["added"], 1);
        exits(&shop, 2, "sync --read-only");
        exits(&shop, 2, "sync --on-removed trash");
        assert!(before == tree(&shop.root));

        exits(&shop, 0, "sync");
        exits(&shop, 0, "check");
        assert!(shop.sandbox.read(shop.sandbox.state().join("bruno-audit.jsonl")).contains("sync_openapi"));

        shop.patch("Pets/pets/List.x", json!({"request": {"params": {"limit": "3"}}}));
        description["paths"]["/pets"]["get"]["parameters"][0]["example"] = 20.into();
        shop.describe(&description);
        assert!(exits(&shop, 1, "sync").contains("  query limit: both changed it; yours stays\n"));
    }
}

#[test]
fn coverage_fails_below_its_minimum() {
    let mut shop = Fixture::new("bru");
    shop.import(&pets());
    shop.patch("Pets/pets/List.x", json!({"request": {"assertions": {"res.status": "eq 200"}}}));
    let listing = exits(&shop, 0, "coverage --min 25");
    assert!(listing.contains("no check: POST /pets (Pets/pets/Add.bru)\n"), "{listing}");
    assert!(listing.ends_with("4 operations, 4 with a request, 1 with checks (25%).\n"), "{listing}");
    assert!(exits(&shop, 1, "coverage --min 25.1%").contains("below 25.1%"));
    assert_eq!(serde_json::from_str::<Value>(&exits(&shop, 0, "coverage --json")).unwrap()["percent"], 25.0);
    exits(&shop, 2, "coverage --min 101");
}

#[test]
fn a_command_that_cannot_work_exits_with_2() {
    let mut shop = Fixture::new("yml");
    assert!(exits(&shop, 2, "check").contains("--spec"));
    exits(&shop, 2, "check ..");
    exits(&shop, 2, "check --config missing.toml");
    let error: Value = serde_json::from_str(&exits(&shop, 2, "coverage --spec none.json --json")).unwrap();
    assert_eq!(error["error"]["code"], "NOT_FOUND");

    // The record is a file that anyone may have written, so it opens no folder.
    let spec = shop.sandbox.write("api/spec.json", pets().to_string());
    shop.ok("import_requests", json!({"path": spec}));
    assert!(exits(&shop, 2, "check").contains("--spec"));
    exits(&shop, 0, "check --spec ../api/spec.json");
    exits(&shop, 0, "check --root ..");
}
