//! `install --portable`, and the placeholders that clients fill in.

use brukit_tests::{Outcome, Sandbox, binary};
use serde_json::json;

use super::clients::{json_of, run};

#[test]
fn a_portable_entry_has_no_absolute_path() {
    let sandbox = Sandbox::new();
    sandbox.collection("apis/shop", "bru");
    let install = |server: &str, words: &str| {
        let mut command = sandbox.command(&format!("{server}-mcp"));
        command.env("PATH", binary("bruto-mcp").parent().unwrap());
        Outcome::of(command.args(["install", "--portable", "--client"]).args(words.split(' ')))
    };
    Outcome::of(sandbox.bruno_command().args(["install", "--client", "claude-code", "--root", "apis"]))
        .success();
    assert!(sandbox.read(".mcp.json").contains("BRUNO_CLI_PATH"));
    assert!(install("bruno", "claude-code --read-only").success().contains("Installed"));
    install("bruto", "claude-code --project .").success();
    let entries = json!({
        "bruno": {"command": "bruno-mcp", "args": ["--root", "apis", "--read-only"]},
        "bruto": {"command": "bruto-mcp", "args": []},
    });
    assert_eq!(json_of(&sandbox, ".mcp.json"), json!({"mcpServers": entries}));
    assert!(install("bruno", "claude-code").success().contains("Nothing to change"));

    install("bruno", "cursor --root . --root apis").success();
    let arguments = json!(["--root", "${workspaceFolder}", "--root", "${workspaceFolder}/apis"]);
    assert_eq!(json_of(&sandbox, ".cursor/mcp.json")["mcpServers"]["bruno"]["args"], arguments);

    let saved = sandbox.read(".mcp.json");
    let absolute = format!("claude-code --env A={}", sandbox.home().display());
    for (words, reason) in [
        ("claude-code --root ..", "outside the project"),
        (absolute.as_str(), "absolute path"),
        ("claude-desktop", "every project"),
        ("gemini --scope user", "project's file"),
    ] {
        assert!(install("bruno", words).failure().contains(reason), "{words}");
    }
    assert_eq!(sandbox.read(".mcp.json"), saved);
    assert!(install("bruto", "codex --env A=1").success().contains("can read the value of A"));
}

#[test]
fn an_entry_that_would_not_work_is_not_called_installed() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.gemini/settings.json", "\u{feff}{}");
    for (words, reason) in [
        ("--client claude-code --portable", "bruto-mcp is not on PATH"),
        ("--client codex --project ${workspaceFolder}", "no value for a placeholder"),
        ("--client gemini", "byte order mark"),
    ] {
        let mut command = sandbox.command("bruto-mcp");
        let said =
            Outcome::of(command.env("PATH", sandbox.home()).arg("install").args(words.split(' '))).success();
        assert!(
            said.contains("will not work yet") && said.contains(reason) && !said.contains("Installed"),
            "{said}"
        );
    }
}

#[test]
fn a_placeholder_is_saved_as_it_was_given() {
    let sandbox = Sandbox::new();
    let words = "install --client vscode --root ${workspaceFolder} --root ${userHome} --env A=${input:key}";
    let said = run(&sandbox, "bruno", words).success();
    assert!(said.contains("Installed") && !said.contains("does not exist"), "{said}");
    let entry = &json_of(&sandbox, ".vscode/mcp.json")["servers"]["bruno"];
    assert_eq!(entry["args"], json!(["--root", "${workspaceFolder}", "--root", "${userHome}"]));
    assert_eq!(entry["env"]["A"], "${input:key}");
}

/// The results for Claude Code, Gemini and opencode are those of the real clients.
#[cfg(unix)]
#[test]
fn a_test_fills_placeholders_as_the_client_does() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/bin/sh", sandbox.home().join("sh")).unwrap();
    let text = "${A} $A ${NONE:-d} [${EMPTY:-d}] ${NONE} ${env:A} {env:A} ${workspaceFolderBasename}";
    for (client, file, program, filled) in [
        (
            "claude-code",
            ".mcp.json",
            "${HOME}/sh",
            "a $A d [] ${NONE} ${env:A} {env:A} ${workspaceFolderBasename}",
        ),
        (
            "gemini",
            ".gemini/settings.json",
            "$HOME/sh",
            "a a d [d] ${NONE} ${env:A} {env:A} ${workspaceFolderBasename}",
        ),
        (
            "vscode",
            ".vscode/mcp.json",
            "${userHome}/sh",
            "${A} $A ${NONE:-d} [${EMPTY:-d}] ${NONE} a {env:A} work",
        ),
        (
            "opencode",
            "opencode.json",
            "{env:HOME}/sh",
            "${A} $A ${NONE:-d} [${EMPTY:-d}] ${NONE} $a a ${workspaceFolderBasename}",
        ),
    ] {
        let servers = |words: &[&str]| {
            let mut command = sandbox.command("bruto-mcp");
            command.env("A", "a").env("EMPTY", "").current_dir(sandbox.path("."));
            Outcome::of(command.args(["servers", "--file", file]).args(words)).success()
        };
        sandbox.write("spy", format!("printf %s \"$1\" > seen; exec '{}'", binary("bruto-mcp").display()));
        servers(&["add", "it", "--", program, "spy", text]);
        assert!(sandbox.read(file).contains(text) && sandbox.read(file).contains(program));
        sandbox.write("seen", "");
        assert!(servers(&["test", "it"]).contains("The test passed"));
        assert_eq!(sandbox.read("seen"), filled, "{client}");
    }
}

#[test]
fn a_value_that_was_filled_in_is_not_shown() {
    let sandbox = Sandbox::new();
    let entries = json!({"gone": {"command": "${KEY}"}, "named": {"command": binary("bruto-mcp"), "args": ["--project=${KEY}"]}});
    sandbox.write(".mcp.json", json!({"mcpServers": entries}).to_string());
    for name in ["gone", "named"] {
        let mut command = sandbox.command("bruto-mcp");
        let outcome = Outcome::of(command.env("KEY", "answer_note").args([
            "servers",
            "test",
            name,
            "--client",
            "claude-code",
        ]));
        assert_eq!(outcome.code == Some(0), name == "named");
        assert!(!format!("{outcome:?}").contains("answer_note"), "{outcome:?}");
    }
}
