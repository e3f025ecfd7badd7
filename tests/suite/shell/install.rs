//! `install` and `install-bru`.

use brukit_tests::{Api, Outcome, Sandbox, Server, bru};
use serde_json::{Value, json};

fn entry(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read("client.json")).unwrap()["mcpServers"][name].take()
}

#[test]
fn the_installed_entry_runs_a_request_from_a_bare_environment() {
    let (sandbox, api) = (Sandbox::new(), Api::echo());
    let root = sandbox.collection("apis/shop", "bru");
    let install = || {
        let mut command = sandbox.command("bruno-mcp");
        Outcome::of(command.env("BRUNO_CLI_PATH", bru("4.3.0")).args([
            "install",
            "--file",
            "client.json",
            "--root",
            "apis",
        ]))
    };
    assert!(install().success().contains("The test passed"));
    let saved = sandbox.read("client.json");
    assert!(install().success().contains("Nothing to change"));
    assert_eq!(sandbox.read("client.json"), saved);

    // Another bru that happens to be on the PATH does not displace the saved one.
    let mut again = sandbox.command("bruno-mcp");
    let other = std::iter::once(brukit_tests::repository().join("node_modules/.bin"));
    let path = std::env::var_os("PATH").unwrap();
    again.env("PATH", std::env::join_paths(other.chain(std::env::split_paths(&path))).unwrap());
    sandbox.write(
        "client.json",
        saved.replace(&json!(bru("4.3.0")).to_string(), &json!(bru("4.0.0")).to_string()),
    );
    Outcome::of(again.args(["install", "--file", "client.json"])).success();
    assert_eq!(entry(&sandbox, "bruno")["env"]["BRUNO_CLI_PATH"], json!(bru("4.0.0")));

    let entry = entry(&sandbox, "bruno");
    assert_eq!(entry["args"], json!(["--root", sandbox.path("apis")]));
    assert!(entry.get("enabled").is_none());
    let mut server = Server::start(&mut super::command_of(&sandbox, &entry));
    let item = json!({"request": {"method": "GET", "url": api.url()}});
    server.ok("create_request", json!({"collectionRoot": root, "name": "Ping", "item": item}));
    let run = server
        .ok("run_request", json!({"collectionRoot": root, "relativePath": "Ping.bru", "timeoutMs": 120_000}));
    assert_eq!(run["status"], "passed");
    assert_eq!(api.take().len(), 1);
}

#[test]
fn another_programs_entry_is_replaced_only_when_asked() {
    let sandbox = Sandbox::new();
    let original = json!({"command": "npx", "args": ["-y", "bruto-mcp", "--worktree-board"], "env": {"BRUTO_AGENT": "kept"}});
    sandbox.write("client.json", json!({"mcpServers": {"bruto": original}}).to_string());
    let install = |flags: &[&str]| {
        Outcome::of(sandbox.command("bruto-mcp").args(["install", "--file", "client.json"]).args(flags))
    };
    assert!(install(&[]).failure().contains("--replace"));
    assert_eq!(entry(&sandbox, "bruto"), original);

    install(&["--replace", "--project", ".", "--read-only"]).success();
    install(&["--project", "."]).success();
    install(&[]).success();
    let entry = entry(&sandbox, "bruto");
    assert_eq!(entry["args"], json!(["--worktree-board", "--read-only", "--project", sandbox.path(".")]));
    assert_eq!(entry["env"], original["env"]);
}

#[test]
fn an_entry_that_fails_its_test_stays_off() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bruto-mcp");
    command.args(["install", "--file", "client.json", "--env", "BRUTO_READ_ONLY=perhaps"]);
    assert!(Outcome::of(&mut command).failure().contains("saved switched off"));
    assert_eq!(entry(&sandbox, "bruto")["enabled"], false);
}

#[cfg(target_os = "linux")]
#[test]
fn each_client_gets_its_file_and_loses_it_again() {
    let sandbox = Sandbox::new();
    let install = |flags: &[&str]| {
        let mut command = sandbox.command("bruto-mcp");
        let shown =
            Outcome::of(command.args(["install", "--env", "KEY=hidden-value", "--client"]).args(flags))
                .success();
        assert!(!shown.contains("hidden-value"), "{shown}");
        shown
    };
    assert!(install(&["claude-code", "--scope", "user"]).contains("claude mcp add --scope user bruto"));
    install(&["cursor", "--dry-run"]);
    assert!(brukit_tests::tree(sandbox.top()).is_empty());

    assert!(install(&["vscode"]).contains("\"servers\""));
    assert!(install(&["codex"]).contains("codex mcp add bruto --env"));
    assert!(install(&["gemini"]).contains("\"mcpServers\""));
    for client in ["opencode", "brainwrite", "claude-code", "claude-desktop", "cursor", "windsurf"] {
        install(&[client]);
    }
    let files = [
        "home/.brainwrite/config.json",
        "home/.codeium/windsurf/mcp_config.json",
        "home/.codex/config.toml",
        "home/.config/Claude/claude_desktop_config.json",
        "home/.config/opencode/opencode.json",
        "home/.cursor/mcp.json",
        "home/.gemini/settings.json",
        "work/.mcp.json",
        "work/.vscode/mcp.json",
    ];
    let written = || {
        let all = brukit_tests::tree(sandbox.top()).into_keys();
        all.filter(|file| !file.starts_with("home/state/") && !file.contains("/Trash/")).collect::<Vec<_>>()
    };
    assert_eq!(written(), files);

    Outcome::of(sandbox.command("bruto-mcp").args(["uninstall", "--all"])).success();
    assert_eq!(written(), [""; 0]);
    let trashed = brukit_tests::tree(&sandbox.trash());
    assert_eq!(trashed.len(), files.len());
    assert!(trashed.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("hidden-value")));
    assert!(brukit_tests::tree(&sandbox.state()).is_empty());
}

/// npm is stood in for, because tests use no network. It links the pinned package into the prefix.
#[cfg(unix)]
#[test]
fn the_server_finds_the_cli_that_install_bru_put_in_place() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let package = bru("4.3.0").ancestors().nth(2).unwrap().to_owned();
    let script = "#!/bin/sh\necho \"$@\" > \"$HOME/arguments\"\nmkdir -p node_modules/@usebruno\nln -s \"$PACKAGE\" node_modules/@usebruno/cli\n";
    let npm = sandbox.write("bin/npm", script);
    std::fs::set_permissions(&npm, PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    Outcome::of(sandbox.command("bruno-mcp").env("PATH", path).env("PACKAGE", package).arg("install-bru"))
        .success();
    assert!(sandbox.read(sandbox.home().join("arguments")).ends_with("/bru @usebruno/cli@4.3.0\n"));

    Outcome::of(sandbox.command("bruno-mcp").args(["install", "--file", "client.json"])).success();
    assert!(entry(&sandbox, "bruno")["env"]["BRUNO_CLI_PATH"].is_string());
}

#[test]
fn an_entry_goes_nowhere_that_the_user_did_not_mean() {
    let sandbox = Sandbox::new();
    let install = |flags: &[&str]| Outcome::of(sandbox.command("bruto-mcp").arg("install").args(flags));
    assert!(install(&["--client", "claude-code", "--project", "typo"]).failure().contains("no folder"));
    assert!(install(&["--client", "windsurf", "--scope", "project"]).failure().contains("every project"));
    assert!(brukit_tests::tree(sandbox.top()).is_empty());

    sandbox.write("settings.toml", "[bruto]\nproject = 'elsewhere'");
    let mut command = sandbox.command("bruno-mcp");
    command.args(["install", "--client", "claude-code", "--config", "settings.toml", "--root", "typo"]);
    let shown = Outcome::of(command.env("BRUNO_MCP_READ_ONLY", "1").env("HTTPS_PROXY", "http://127.0.0.1:9"))
        .success();
    assert!(shown.contains("HTTPS_PROXY is not carried over"), "{shown}");
    assert!(shown.contains("typo does not exist"), "{shown}");
    assert!(shown.contains("BRUNO_MCP_READ_ONLY is not carried over"), "{shown}");
    assert!(sandbox.path(".mcp.json").exists() && !sandbox.path("elsewhere").exists());
}
