//! `bruno-mcp run`, as CI uses it: with no roots, no Desktop and no keychain.

use std::process::Command;

use brukit_tests::{Outcome, bru};
use serde_json::{Value, json};

use super::{Forbidden, PAIRS, Shop, host_of, rows};
use crate::fixture;

const TOKEN: &str = "from-the-pipeline";

fn command(shop: &Shop, arguments: &str) -> Command {
    let mut command = shop.sandbox.command("bruno-mcp");
    command.env("BRUNO_CLI_PATH", bru(shop.version)).env("API_TOKEN", TOKEN).env("WITHHELD", "");
    command.arg("run").args(shop.named(arguments).split_whitespace());
    command
}

/// A shop whose request `private` needs the secret `token`.
fn shop(pair: (&'static str, &'static str)) -> Shop {
    let mut shop = Shop::new(pair);
    shop.environment("dev", None, &fixture::rows(&[("base", &shop.api.url())]), &["token"]);
    shop.add(
        "private",
        json!({"url": "{{base}}/{{token}}/{{page}}", "script": {"res": "console.log(res.body.url)"}}),
    );
    shop.add("F/rejected", json!({"assertions": rows(&[("res.status", "eq 201")])}));
    shop
}

#[test]
fn a_run_needs_no_keychain_and_exits_with_its_verdict() {
    for pair in PAIRS {
        let shop = shop(pair);
        let given = "-e dev --secret-from-env token=API_TOKEN --var page=2";
        shop.sandbox.write("out/junit.xml", "of an earlier run");

        let failed = Outcome::of(&mut command(
            &shop,
            &format!("shop {given} --junit out/junit.xml --html new/run.html"),
        ));

        assert_eq!((failed.code, failed.stderr.as_str()), (Some(1), ""), "{failed:?}");
        assert_eq!(shop.urls(), ["/F/rejected", "/from-the-pipeline/2"]);
        for part in
            ["log: /********/2", "res.status: eq 201: expected 422", "isbn must", "1 passed, 1 failed"]
        {
            assert!(failed.stdout.contains(part), "{part:?} is not in {}", failed.stdout);
        }
        let (junit, html) = (shop.sandbox.read("out/junit.xml"), shop.sandbox.read("new/run.html"));
        assert_eq!(
            roxmltree::Document::parse(&junit).unwrap().root_element().attribute("failures"),
            Some("1")
        );

        let passed =
            Outcome::of(command(&shop, &format!("private.x {given} --json")).current_dir(&shop.root)).json();
        assert_eq!((&passed["status"], &passed["format"]), (&json!("passed"), &json!("brukit-run")));
        assert_eq!(passed["results"][0]["response"]["body"]["url"], "/********/2");
        let audit = shop.audit();
        assert_eq!([&audit[0]["result"]["status"], &audit[1]["result"]["status"]], ["failed", "passed"]);
        assert!(!json!([failed.stdout, junit, html, passed, audit]).to_string().contains(TOKEN));
        shop.assert_no_private_folder();
    }
}

#[test]
fn what_cannot_be_done_exits_with_two_and_sends_nothing() {
    let shop = shop(PAIRS[1]);
    shop.sandbox.collection("other", "yml");
    for (arguments, cause) in [
        ("shop -e dev", "--secret-from-env"),
        ("shop -e dev --secret-from-env token=WITHHELD", "is empty"),
        ("shop -e dev --secret-from-env token=from-the-pipeline", "without a $"),
        ("shop -e dev --var from-the-pipeline", "NAME=VALUE"),
        ("shop -e dev --var token=from-the-pipeline", "--var names \"token\""),
        ("shop -e prod", "prod"),
        ("shop/F -e dev --insecure", "--allow-insecure-tls"),
        ("shop/F -e dev --junit shop/report.yml", "Bruno would read"),
        ("shop/F -e dev --junit a --html a", "two reports"),
        ("shop/F -e dev --read-only", "--dry-run"),
        ("shop/F other", "one collection"),
        ("missing", "does not exist"),
        ("", "not in a collection"),
    ] {
        let ended = Outcome::of(command(&shop, arguments).arg("--json"));
        let printed: Value = serde_json::from_str(&ended.stdout).unwrap();
        assert!(ended.code == Some(2) && printed["error"]["code"].is_string(), "{arguments}: {ended:?}");
        assert!(
            ended.stderr.contains(cause) && !format!("{ended:?}").contains(TOKEN),
            "{arguments}: {ended:?}"
        );
    }
    let without_bru =
        Outcome::of(command(&shop, "shop/F -e dev").env("BRUNO_CLI_PATH", shop.sandbox.path("no-bru")));
    assert_eq!(without_bru.code, Some(2));
    assert_eq!(shop.urls(), [""; 0]);
}

#[test]
fn the_flags_and_the_host_rules_are_those_of_the_tools() {
    let (mut shop, forbidden) = (Shop::new(PAIRS[0]), Forbidden::new());
    shop.global_environment(&fixture::rows(&[("team", "blue")]));
    shop.add("login", json!({}));
    shop.add("F/row", json!({"url": "{{base}}/{{team}}/{{n}}"}));
    shop.add("F/slow", json!({"tags": ["slow"]}));
    shop.add("away", json!({"url": forbidden.host()}));
    let data = shop.sandbox.write(shop.sandbox.top().join("data/rows.csv"), "n\n1\n2\n");
    let paths = json!({"/blue/{n}": {"get": {"responses": {"201": {"description": "Made"}}}}});
    shop.sandbox.write(
        "spec.json",
        json!({"openapi": "3.0.0", "info": {"title": "a", "version": "1"}, "paths": paths}).to_string(),
    );
    let run = |arguments: &str| {
        let mut command = command(&shop, arguments);
        Outcome::of(command.arg("--csv-file").arg(&data).env("BRUNO_MCP_ALLOWED_HOSTS", host_of(&shop.api)))
    };
    let given =
        "shop/away.x shop/F -e dev --global-environment team --exclude-tags slow --run-first shop/login.x";

    let listed = run(&format!("{given} --dry-run"));
    assert!(listed.code == Some(1) && listed.stdout.contains("Would send 3 requests"), "{listed:?}");
    let ended = run(&format!("{given} --spec spec.json"));

    assert_eq!(shop.urls(), ["/login", "/blue/1", "/login", "/blue/2"]);
    for part in ["HOST_NOT_ALLOWED", "OpenAPI", "2 passed, 2 failed, 2 errors"] {
        assert!(ended.code == Some(1) && ended.stdout.contains(part), "{part:?} is not in {ended:?}");
    }
    forbidden.assert_untouched();
}
