//! `bruno-mcp import` and `bruno-mcp convert`.

use brukit_tests::{Outcome, binary, bru};
use serde_json::{Value, json};

use super::collection;
use crate::fixture::Fixture;

/// The exit code and the output of a command in the collection's folder, which is no configured root.
fn run(shop: &Fixture, arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = shop.sandbox.command("bruno-mcp");
    let outcome =
        Outcome::of(command.env("BRUNO_CLI_PATH", bru("4.3.0")).current_dir(&shop.root).args(arguments));
    (outcome.code, outcome.stdout + &outcome.stderr)
}

fn hawk_requests(count: usize) -> Value {
    let item = |number| json!({"name": format!("R{number}"), "request": {"url": "http://shop.test", "auth": {"type": "hawk"}}});
    collection(json!({"item": Vec::from_iter((0..count).map(item))}))
}

#[test]
fn an_import_lists_every_loss_and_exits_with_one_for_them() {
    let shop = Fixture::new("bru");
    shop.export(hawk_requests(8));
    let (file, before) = ("../exports/export.json", shop.files());
    let (code, shown) = run(&shop, &["import", file, "--dry-run"]);
    assert!(code == Some(1) && shown.matches("loss: Shop / R").count() == 8, "{shown}");
    assert!(shown.contains("Would import 8 requests, 1 folder into Shop, with 8 losses."), "{shown}");
    for wrong in [&["import", "missing.json"][..], &["--read-only", "import", file], &["import", file, ".."]]
    {
        assert_eq!(run(&shop, wrong).0, Some(2), "{wrong:?}");
    }
    assert!(shop.files() == before);

    shop.export(collection(json!({"item": [{"name": "A", "request": "http://shop.test"}]})));
    std::fs::create_dir(shop.root.join("Imported")).unwrap();
    let (code, shown) = run(&shop, &["import", file, "Imported", "--name", "Mine", "--json"]);
    let reply: Value = serde_json::from_str(&shown).unwrap();
    assert_eq!((code, &reply["relativePath"]), (Some(0), &json!("Imported/Mine")));
    assert!(shop.read("Imported/Mine/A.x").contains("http://shop.test"));
}

#[test]
fn a_conversion_needs_confirm_and_no_revision() {
    let mut shop = Fixture::new("bru");
    shop.import_export(hawk_requests(2));
    let (code, shown) = run(&shop, &["convert", "--format", "yml"]);
    assert!(code == Some(2) && shown.contains("--confirm"), "{shown}");
    let (code, shown) = run(&shop, &["convert", "--to", "yml", "--confirm"]);
    assert!(
        code == Some(0) && shown.contains("Converted 2 requests, 1 folder to .yml, with 0 losses."),
        "{shown}"
    );
    assert!(shop.root.join("Shop/R1.yml").exists());
    let (code, shown) = run(&shop, &["convert", "--to", "yml", "--dry-run", "--json"]);
    assert!(code == Some(2) && shown.contains("INVALID_ARGUMENT"), "{shown}");
}

#[test]
fn a_terminal_sees_the_progress() {
    let shop = Fixture::new("yml");
    shop.export(hawk_requests(60));
    let commands = "\"$BINARY\" import ../exports/export.json; \"$BINARY\" convert --to bru --confirm";
    // `script` gives the commands a terminal.
    let mut script = shop.sandbox.program("script");
    script.args(["-qec", commands, "/dev/null"]).current_dir(&shop.root);
    let shown =
        Outcome::of(script.env("BINARY", binary("bruno-mcp")).env("BRUNO_CLI_PATH", bru("4.3.0"))).stdout;
    assert!(shown.contains("[40/61] Translating") && shown.contains("[50/61] Converting"), "{shown}");
}
