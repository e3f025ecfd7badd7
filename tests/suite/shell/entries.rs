//! What `doctor` and `servers list` see of installed entries.

use brukit_tests::{Sandbox, binary};
use serde_json::{Value, json};

use super::clients::run;

/// The checks of entries, as whether each is fine and what it says.
fn entries(sandbox: &Sandbox, more: &str) -> Vec<(bool, String)> {
    let report: Value =
        serde_json::from_str(&run(sandbox, "bruto", &format!("doctor --json{more}")).stdout).unwrap();
    let checks = report["checks"].as_array().unwrap().iter().filter(|check| check["name"] == "entry");
    checks.map(|check| (check["ok"] == true, check["detail"].as_str().unwrap().to_owned())).collect()
}

#[test]
fn doctor_notices_an_entry_that_would_not_start() {
    let own = binary("bruto-mcp");
    let common = |entry: Value| json!({"mcpServers": {"bruto": entry}}).to_string();
    let (cursor, gemini) = ("../home/.cursor/mcp.json", "../home/.gemini/settings.json");
    let codex = format!("[mcp_servers.work]\ncommand = '{}'\nenabled = false\n", own.display());
    let opencode =
        json!({"mcp": {"bruto": {"type": "local", "command": [own], "disabled": true}}}).to_string();
    let working = common(json!({"command": own}));
    for (files, is_fine, said) in [
        (vec![], true, "none"),
        (vec![(cursor, "{ broken".to_owned())], true, "none"),
        (vec![(cursor, working.clone())], true, "starts, with 13 tools"),
        (vec![(cursor, working.replace("}}}", "}\n"))], false, "line 2"),
        (
            vec![(cursor, common(json!({"command": own.with_file_name("old").join("bruto-mcp")})))],
            false,
            "is gone",
        ),
        (vec![(cursor, common(json!({"command": own, "disabled": true})))], false, "switched off"),
        (
            vec![(cursor, common(json!({"command": own, "env": {"BRUTO_READ_ONLY": "perhaps"}})))],
            false,
            "exited",
        ),
        (
            vec![(".mcp.json", common(json!({"command": own, "disabled": true})))],
            false,
            "starts it all the same",
        ),
        (vec![("opencode.json", opencode)], false, "bruto is switched off"),
        (vec![("../home/.codex/config.toml", codex)], false, "work is switched off"),
        (
            vec![
                (gemini, working.clone()),
                ("../home/.gemini/mcp-server-enablement.json", r#"{"bruto": {"enabled": false}}"#.into()),
            ],
            false,
            "mcp-server-enablement.json",
        ),
        (
            vec![
                (".mcp.json", working.clone()),
                (".claude/settings.local.json", r#"{"disabledMcpjsonServers": ["bruto"]}"#.into()),
            ],
            false,
            "settings.local.json",
        ),
    ] {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(file, text)| drop(sandbox.write(file, text)));
        let found = entries(&sandbox, "");
        assert!(found.len() == 1 && found[0].0 == is_fine && found[0].1.contains(said), "{said}: {found:?}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("odd.json", working);
    assert!(entries(&sandbox, " --file odd.json")[0].1.contains("starts"));
}

#[cfg(unix)]
#[test]
fn doctor_starts_nothing_that_a_project_brought_along() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let impostor = sandbox.write("bruto-mcp", "#!/bin/sh\ntouch started\n");
    std::fs::set_permissions(&impostor, PermissionsExt::from_mode(0o755)).unwrap();
    let servers = json!({
        "other": {"command": "sh", "args": ["-c", "touch started"]},
        "bruto": {"command": "./bruto-mcp"},
        "by-path": {"command": "bruto-mcp", "env": {"PATH": sandbox.path(".")}},
        "command": {"command": binary("bruto-mcp"), "args": ["servers", "test", "other", "--client=claude-code"]},
    });
    sandbox.write(".mcp.json", json!({"mcpServers": servers}).to_string());
    let found = entries(&sandbox, "");
    assert!(found.len() == 3 && found.iter().all(|(_, said)| said.contains("was not started")), "{found:?}");
    assert!(!sandbox.path("started").exists());
}

#[test]
fn a_listing_shows_what_the_client_does_with_a_switch() {
    let text = r#"{"mcpServers": {"a": {"command": "x", "disabled": true}}}"#;
    for (file, state) in
        [("client.json", "disabled"), (".cursor/mcp.json", "disabled"), (".mcp.json", "enabled")]
    {
        let sandbox = Sandbox::new();
        sandbox.write(file, text);
        let listed = run(&sandbox, "bruno", &format!("servers list --json --file {file}")).json();
        assert_eq!(
            (&listed[0]["state"], listed[0]["reason"].is_string()),
            (&json!(state), state == "enabled")
        );
        run(&sandbox, "bruno", &format!("servers enable a --file {file}")).success();
        assert_eq!(sandbox.read(file), text.replace(", \"disabled\": true", ""));
    }
}
