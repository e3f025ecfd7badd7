//! `servers add`, `edit`, `list`, `enable`, `disable` and `remove`.

use brukit_tests::{Outcome, Sandbox, binary};
use serde_json::{Value, json};

const HAND_FORMATTED: &str = "\u{feff}{\r\n\t\"zoom\": 1.10,\r\n\t\"mcpServers\": {\r\n\t\t\"notes\": { \"command\": \"npx\", \"env\": {\"TOKEN\":\"neighbour-value\"} },\r\n\t\t\"Bad One\":   7\r\n\t}\r\n}";

/// Runs a command on `client.json`, and checks that it shows no value.
fn servers(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let outcome = Outcome::with_input(
        sandbox.command("bruto-mcp").args(["servers", "--file", "client.json"]).args(arguments),
        "typed-value\n",
    );
    assert!(!format!("{outcome:?}").contains("-value"), "{outcome:?}");
    outcome
}

fn entry(sandbox: &Sandbox, name: &str) -> Value {
    let file: Value =
        serde_json::from_str(sandbox.read("client.json").trim_start_matches('\u{feff}')).unwrap();
    file["mcpServers"][name].clone()
}

#[test]
fn an_entrys_whole_life_changes_only_that_entry() {
    let sandbox = Sandbox::new();
    sandbox.write("client.json", HAND_FORMATTED);
    let add = ["add", "mine", "--env", "A=first-value", "--env", "B", "--", "npx", "-y", "two words"];
    servers(&sandbox, &[&["--dry-run"], &add[..]].concat()).success();
    assert_eq!(sandbox.read("client.json"), HAND_FORMATTED);

    assert!(servers(&sandbox, &add).success().contains("Restart"));
    let variables = json!({"A": "first-value", "B": "typed-value"});
    assert_eq!(
        entry(&sandbox, "mine"),
        json!({"command": "npx", "args": ["-y", "two words"], "env": variables, "enabled": false})
    );
    assert!(!sandbox.read("client.json").replace("\r\n", "").contains('\n'));

    servers(&sandbox, &["edit", "mine", "--env", "A=", "--env", "C=third-value", "--unset-env", "B"])
        .success();
    servers(&sandbox, &["edit", "mine", "--", "uvx", "--key=third-value"]).success();
    servers(&sandbox, &["enable", "mine"]).success();
    let variables = json!({"A": "first-value", "C": "third-value"});
    assert_eq!(
        entry(&sandbox, "mine"),
        json!({"command": "uvx", "args": ["--key=third-value"], "env": variables})
    );

    servers(&sandbox, &["disable", "notes"]).success();
    let listed = servers(&sandbox, &["list", "--json"]).json();
    let states: Vec<_> =
        listed.as_array().unwrap().iter().map(|it| [&it["name"], &it["state"], &it["env"]]).collect();
    assert_eq!(
        json!(states),
        json!([
            ["notes", "disabled", ["TOKEN"]],
            ["Bad One", "invalid", []],
            ["mine", "enabled", ["A", "C"]]
        ])
    );
    assert!(servers(&sandbox, &["list"]).success().contains("it has no command"));

    servers(&sandbox, &["enable", "notes"]).success();
    servers(&sandbox, &["remove", "mine"]).success();
    assert_eq!(sandbox.read("client.json"), HAND_FORMATTED);
}

#[test]
fn bad_entries_are_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("client.json", HAND_FORMATTED);
    let too_long = "a".repeat(33);
    for (arguments, reason) in [
        (&["add", "Upper", "--", "npx"][..], "not a valid name"),
        (&["add", "1st", "--", "npx"], "not a valid name"),
        (&["add", &too_long, "--", "npx"], "not a valid name"),
        (&["add", "browser", "--", "npx"], "reserved"),
        (&["add", "notes", "--", "npx"], "already"),
        (&["add", "a", "--", "https://example.test/mcp?key=url-value"], "URL"),
        (&["add", "a", "--", "TOKEN=shell-value npx -y server"], "shell command"),
        (&["add", "a", "--", "TOKEN=shell-value", "npx"], "--env"),
        (&["add", "a", "--env", "A=1", "B=stray-value", "--", "npx"], "unexpected argument"),
        (&["add", "a", "--env", "A", "stray-value", "--", "npx"], "unexpected argument"),
        (&["add", "a", "--evn", "A=1", "--", "npx"], "--evn"),
        (&["add", "--env", "A=1", "B=stray-value", "--", "npx"], "not a valid name"),
        (&["edit", "--env", "A=1", "B=stray-value"], "no server named"),
        (&["add", "a", "--", "one|two"], "shell command"),
        (&["add", "a", "--env", "lost-value", "--", "npx"], "name of a variable"),
        (&["edit", "notes", "--env", "MISSING="], "no saved variable MISSING"),
        (&["edit", "note", "--", "npx"], "Did you mean notes"),
        (&["enable", "Bad One"], "not an object"),
    ] {
        let refusal = servers(&sandbox, arguments).failure();
        assert!(refusal.contains(reason), "{arguments:?}: {refusal}");
    }
    assert_eq!(sandbox.read("client.json"), HAND_FORMATTED);
}

#[test]
fn a_file_that_does_not_parse_is_left_alone() {
    let sandbox = Sandbox::new();
    for broken in
        ["{\"mcpServers\": {\"a\": {\"env\": {\"T\": \"broken-value\",}}}}", "[]", "{\"mcpServers\": []}"]
    {
        sandbox.write("client.json", broken);
        assert!(servers(&sandbox, &["add", "mine", "--", "npx"]).failure().contains("client.json"));
        assert_eq!(sandbox.read("client.json"), broken);
    }
}

#[cfg(unix)]
#[test]
fn modes_and_links_are_kept_and_a_new_file_is_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    let mode = |path: &std::path::Path| std::fs::metadata(path).unwrap().permissions().mode() & 0o777;
    Outcome::of(sandbox.command("bruno-mcp").args(["servers", "add", "mine", "--", "npx"])).success();
    assert_eq!(mode(&sandbox.home().join(".brainwrite/config.json")), 0o600);

    let real = sandbox.write(sandbox.home().join("dotfiles/mcp.json"), "{}\n");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o664)).unwrap();
    symlink(&real, sandbox.path("client.json")).unwrap();
    servers(&sandbox, &["add", "mine", "--", "npx"]).success();
    assert!(sandbox.path("client.json").is_symlink());
    assert!(sandbox.read(&real).contains("mine"));
    assert_eq!(mode(&real), 0o664);
}

#[test]
fn a_client_that_cannot_park_gets_only_servers_that_work() {
    let sandbox = Sandbox::new();
    let run = |arguments: &[&str]| {
        Outcome::of(sandbox.command("bruto-mcp").args(["servers", "--client", "claude-code"]).args(arguments))
    };
    assert!(run(&["add", "broken", "--", "no-such-program"]).failure().contains("Nothing was saved"));
    assert!(!sandbox.path(".mcp.json").exists());

    run(&["add", "works", "--", binary("bruno-mcp").to_str().unwrap()]).success();
    let saved = sandbox.read(".mcp.json");
    assert!(saved.contains("works") && !saved.contains("enabled"));
    assert!(run(&["disable", "works"]).failure().contains("would start it all the same"));
    assert_eq!(sandbox.read(".mcp.json"), saved);
}

#[test]
fn a_value_that_an_argument_repeats_is_hidden_on_both_sides_of_a_diff() {
    let sandbox = Sandbox::new();
    servers(&sandbox, &["add", "mine", "--env", "A=old-value", "--", "npx", "old-value"]).success();
    servers(&sandbox, &["edit", "mine", "--dry-run", "--unset-env", "A"]).success();
    servers(&sandbox, &["edit", "mine", "--env", "A=new-value", "--env", "B=old-value"]).success();
    assert!(servers(&sandbox, &["edit", "mine", "--", "npx", "new-value"]).success().contains("Saved"));
    assert_eq!(entry(&sandbox, "mine")["args"], json!(["new-value"]));
}

#[test]
fn editing_an_invalid_entry_mends_it_or_keeps_what_it_holds() {
    let sandbox = Sandbox::new();
    let listed = json!({"command": "npx", "env": ["A=listed-value"]});
    let remote = json!({"type": "http", "url": "http://127.0.0.1/mcp", "timeout": 5});
    sandbox.write("client.json", json!({"mcpServers": {"listed": listed, "remote": remote}}).to_string());
    assert!(servers(&sandbox, &["edit", "listed", "--env", "B=1"]).failure().contains("would discard"));
    servers(&sandbox, &["edit", "remote", "--", "npx"]).success();
    assert_eq!(entry(&sandbox, "listed"), listed);
    assert_eq!(entry(&sandbox, "remote"), json!({"timeout": 5, "command": "npx", "args": []}));
}
