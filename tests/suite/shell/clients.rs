//! `install` and `uninstall` in each client's own file. `scripts/test-clients` runs the real clients on such files.

use brukit_tests::{Outcome, Sandbox, binary, tree};
use serde_json::{Value, json};

pub(super) fn run(sandbox: &Sandbox, server: &str, words: &str) -> Outcome {
    Outcome::of(sandbox.command(&format!("{server}-mcp")).args(words.split(' ')))
}

pub(super) fn json_of(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

/// Each client's file from `work/`, and texts that people have there.
const FILES: [(&str, &str, &[&str]); 5] = [
    (
        "vscode",
        ".vscode/mcp.json",
        &[
            "// Ours\n{\n\t\"inputs\": [],\n\t\"servers\": {\n\t\t\"a\": {\"command\": \"x\"}, // kept é\n\t\t// \"b\": {}\n\t},\n}\n",
            "{\n  \"servers\": {\n    // none yet\n  }\n}",
            "// nothing else",
        ],
    ),
    (
        "gemini",
        "../home/.gemini/settings.json",
        &["{\n  /* look */ \"theme\": \"a//b\" // dark\n}\n", "{ \"mcpServers\": { } }", "\n"],
    ),
    (
        "opencode",
        "../home/.config/opencode/opencode.jsonc",
        &["{\n  \"$schema\": \"https://opencode.ai/config.json\", // why\n}", "{\"mcp\":{}}"],
    ),
    (
        "codex",
        "../home/.codex/config.toml",
        &[
            "# Mine\nmodel   = 'o'  # fast\na.x = 1\nb = 2\na.y = 3\n\n[mcp_servers.a]\ncommand = \"x\"\n\n[projects.\"/p\"]\n# end",
            "mcp_servers = { a = { command = \"x\" } }\n",
            "[mcp_servers]\n",
            "model = \"o\"",
        ],
    ),
    ("claude-code", ".mcp.json", &["{\n    \"mcpServers\": {\n\n    }\n}\n", "{}"]),
];

#[test]
fn install_only_adds_and_uninstall_restores_every_byte() {
    for (client, file, texts) in FILES {
        for (index, text) in texts.iter().enumerate() {
            for text in [(*text).to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
                let sandbox = Sandbox::new();
                sandbox.write(file, &text);
                for server in ["bruto", "bruno"] {
                    run(&sandbox, server, &format!("install --client {client} --env A=1")).success();
                }
                let installed = sandbox.read(file);
                let mut kept = installed.chars();
                let mut own = text.chars().filter(|c| index == 0 || !c.is_whitespace() && *c != '\u{feff}');
                assert!(own.all(|c| kept.any(|other| other == c)), "{text:?}\n{installed:?}");
                if text.contains("\r\n") {
                    assert!(!installed.replace("\r\n", "").contains('\n'), "{installed:?}");
                }
                let listed = run(&sandbox, "bruto", &format!("servers list --json --client {client}")).json();
                let enabled = listed.as_array().unwrap().iter().filter(|it| it["state"] == "enabled");
                assert_eq!(
                    enabled.filter(|it| it["env"].to_string().contains("\"A\"")).count(),
                    2,
                    "{installed}"
                );

                let order =
                    if text.starts_with('\u{feff}') { ["bruto", "bruno"] } else { ["bruno", "bruto"] };
                for server in order {
                    run(&sandbox, server, &format!("uninstall --client {client}")).success();
                }
                assert_eq!(sandbox.read(file), text, "{client}");
            }
        }
    }
}

#[test]
fn an_edit_in_between_outlasts_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.write(".vscode/mcp.json", "{\n  \"inputs\": []\n}\n");
    run(&sandbox, "bruto", "install --client vscode").success();
    sandbox.write(".vscode/mcp.json", sandbox.read(".vscode/mcp.json").replace("[],", "[1], // mine"));
    run(&sandbox, "bruto", "uninstall --client vscode").success();
    assert_eq!(sandbox.read(".vscode/mcp.json"), "{\n  \"inputs\": [1], // mine\n  \"servers\": {}\n}\n");
    assert!(run(&sandbox, "bruto", "uninstall --client vscode").success().contains("Nothing to change"));
}

#[test]
fn a_file_is_edited_in_the_shape_that_it_shows_or_is_refused() {
    let sandbox = Sandbox::new();
    let program = binary("bruto-mcp");
    let install = |file: &str, text: &str, more: &str| {
        sandbox.write(file, text);
        run(&sandbox, "bruto", &format!("install --read-only --env A=1 --file {file}{more}"))
    };
    install("a.json", r#"{"servers": {}}"#, "").success();
    let entry = json!({"type": "stdio", "command": program, "args": ["--read-only"], "env": {"A": "1"}});
    assert_eq!(json_of(&sandbox, "a.json"), json!({"servers": {"bruto": entry}}));
    for (file, text, more) in [
        ("b.json", r#"{"mcp": {}}"#, ""),
        ("x/opencode.json", "", ""),
        ("c.json", "{}", " --client opencode"),
    ] {
        install(file, text, more).success();
        let entry = json!({"type": "local", "command": [program, "--read-only"], "environment": {"A": "1"}});
        assert_eq!(json_of(&sandbox, file), json!({"mcp": {"bruto": entry}}));
    }
    install("d.TOML", "model = 'o'\n", "").success();
    assert!(
        sandbox.read("d.TOML").ends_with("args = [\"--read-only\"]\n\n[mcp_servers.bruto.env]\nA = \"1\"\n")
    );
    install("e.json", "{\n  // mine\n  \"mcpServers\": {}, \"mcp\": {\"excluded\": []}\n}", "").success();

    for (file, text) in [
        ("package.json", r#"{"name": "shop"}"#),
        ("Cargo.toml", "[package]\n"),
        ("api.json", r#"{"servers": [{"url": "/"}]}"#),
        ("both.json", r#"{"servers": {}, "mcpServers": {}}"#),
    ] {
        assert!(install(file, text, "").failure().contains("--client"), "{file}");
        assert_eq!(sandbox.read(file), text);
    }
}

#[test]
fn a_broken_file_is_left_as_it_is_and_its_line_is_named() {
    for (client, file, text) in [
        ("codex", "../home/.codex/config.toml", "a = 1\n\nkey = hidden-value\n"),
        ("codex", "../home/.codex/config.toml", "a = 1\n\nmcp_servers = 'hidden-value'\n"),
        ("gemini", "../home/.gemini/settings.json", "{ // fine\n\"a\": \"hidden-value\",\n}"),
        ("vscode", ".vscode/mcp.json", "{\r\n/* é */\r\n\"a\" \"hidden-value\"}"),
        ("claude-code", ".mcp.json", "{\n\n// hidden-value\n}"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, text);
        for command in ["install", "uninstall"] {
            let said = run(&sandbox, "bruto", &format!("{command} --client {client}")).failure();
            assert!(said.contains("line 3") && !said.contains("hidden-value"), "{said}");
        }
        assert_eq!(sandbox.read(file), text);
    }
}

#[test]
fn all_sets_up_the_clients_that_are_there_and_says_what_it_did() {
    let sandbox = Sandbox::new();
    let all = |command: &str| {
        let mut bruto = sandbox.command("bruto-mcp");
        bruto.env("PATH", sandbox.home()).env("CODEX_HOME", sandbox.path("codex"));
        Outcome::of(bruto.env("LOCALAPPDATA", sandbox.path("local")).args([command, "--all"]))
    };
    assert!(all("install").failure().contains("No client was found"));

    let packaged = "local/Packages/Claude_1a2b/LocalCache/Roaming/Claude/claude_desktop_config.json";
    let gemini = "../home/.gemini/settings.json";
    sandbox.write("../home/.claude.json", r#"{"numStartups": 3}"#);
    sandbox.write("../home/.cursor/mcp.json", "{\n,");
    sandbox.write("codex/config.toml", "");
    sandbox.write(packaged, "{}");
    sandbox.write(gemini, r#"{"mcp": {"excluded": ["bruto"]}}"#);
    let before = tree(sandbox.top());
    let said = all("install").failure();
    for line in [
        "claude-code: Tested bruto and saved it",
        "claude-desktop: Tested",
        "cursor: FAILED.",
        "codex: Tested",
        "gemini: bruto is in",
        "bruto is switched off in",
        "1 of 5 clients",
    ] {
        assert!(said.contains(line), "{line}: {said}");
    }
    for file in [packaged, gemini, "../home/.claude.json", "codex/config.toml"] {
        assert!(sandbox.read(file).contains("bruto-mcp"), "{file}");
    }
    assert!(all("install").failure().contains("codex: Nothing to change"));
    assert!(all("uninstall").failure().contains("line 2"));
    assert_eq!(tree(sandbox.top()), before);
}

#[test]
fn uninstall_takes_only_our_entry_and_only_from_one_scope() {
    let sandbox = Sandbox::new();
    let other = r#"{"mcpServers": {"bruto": {"command": "npx", "args": ["bruto-mcp"]}}}"#;
    sandbox.write(".mcp.json", other);
    assert!(run(&sandbox, "bruto", "uninstall --client claude-code").failure().contains("another program"));
    assert_eq!(sandbox.read(".mcp.json"), other);

    let files = ["../home/.gemini/settings.json", ".gemini/settings.json"];
    for (file, scope) in files.iter().zip(["user", "project"]) {
        sandbox.write(file, "{}");
        run(&sandbox, "bruto", &format!("install --client gemini --scope {scope}")).success();
    }
    for (more, expected) in [(" --dry-run", [true, true]), ("", [false, true]), ("", [false, false])] {
        run(&sandbox, "bruto", &format!("uninstall --client gemini{more}")).success();
        assert_eq!(files.map(|file| sandbox.read(file).contains("bruto")), expected);
    }
}
