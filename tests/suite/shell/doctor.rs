//! `doctor`.

use brukit_tests::{Outcome, Sandbox};
use serde_json::Value;

/// The names of the checks that failed, and the whole report.
fn doctor(command: &mut std::process::Command) -> (Vec<String>, Value) {
    let outcome = Outcome::of(command.args(["doctor", "--json"]));
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let problems: Vec<_> =
        report["checks"].as_array().unwrap().iter().filter(|check| check["ok"] == false).collect();
    assert!(problems.iter().all(|problem| problem["fix"].is_string()));
    assert_eq!(outcome.code, Some(i32::from(!problems.is_empty())));
    (problems.iter().map(|problem| problem["name"].as_str().unwrap().to_owned()).collect(), report)
}

#[test]
fn bruto_says_which_board_it_found_or_what_is_wrong() {
    let sandbox = Sandbox::new();
    assert_eq!(doctor(&mut sandbox.command("bruto-mcp")).0, ["board"]);
    sandbox.write(".bruto/workspace.json", "{\n\"notes\": [");
    let (problems, report) = doctor(&mut sandbox.command("bruto-mcp"));
    assert_eq!(problems, ["board"]);
    assert!(report["checks"].to_string().contains("line 2"));
    assert!(report["checks"][0]["fix"].as_str().unwrap().contains("Repair it, or restore it"), "{report}");

    sandbox.write(".bruto/workspace.json", "{}");
    sandbox.write("src/main.rs", "");
    let mut below = sandbox.command("bruto-mcp");
    let report =
        Outcome::of(below.current_dir(sandbox.path("src")).env("BRUTO_AGENT", "me").arg("doctor")).success();
    assert!(
        report.contains("workspace.json") && report.contains("bruto.agent = \"me\"  (variable BRUTO_AGENT)"),
        "{report}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn bruno_names_each_problem_and_is_content_once_they_are_fixed() {
    let sandbox = Sandbox::new();
    let mut broken = sandbox.command("bruno-mcp");
    broken.env("BRUNO_MCP_WORKSPACE_PATHS", "gone/workspace.yml").env("BRUNO_CLI_PATH", "gone/bru");
    broken.env("PATH", sandbox.home());
    broken.env("XDG_DATA_HOME", sandbox.write("a-file", "")).args(["--root", "gone"]);
    assert_eq!(doctor(&mut broken).0, ["workspace", "root", "bru", "keychain", "trash"]);

    let keyring = brukit_tests::Keyring::start();
    let (problems, report) = doctor(sandbox.bruno_command().envs([keyring.variable()]));
    assert!(problems.is_empty(), "{report:#}");
    assert!(report["checks"].to_string().contains("4.3.0"));
    assert!(report["checks"].to_string().contains("in a run on loopback they masked"), "{report:#}");
}

#[cfg(unix)]
#[test]
fn a_bru_that_hangs_is_a_problem() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let bru = sandbox.write("bru", "#!/bin/sh\nexec sleep 600\n");
    std::fs::set_permissions(&bru, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.bruno_command();
    let (_, report) = doctor(command.env("BRUNO_CLI_PATH", bru).env("BRUNO_MCP_RUN_TIMEOUT_MS", "1000"));
    assert!(report["checks"].to_string().contains("did not finish within 1000 ms"), "{report:#}");
}

#[test]
fn a_malformed_host_stops_start_up_with_its_text() {
    let sandbox = Sandbox::new();
    for variable in ["BRUNO_MCP_ALLOWED_HOSTS", "BRUNO_MCP_READ_ONLY_HOSTS"] {
        for (given, named) in [("a.test, https://b.test", "https://b.test"), ("*", "\"*\""), (" , ", "empty")]
        {
            let said = Outcome::of(sandbox.command("bruno-mcp").env(variable, given)).failure();
            assert!(said.contains(variable) && said.contains(named), "{said}");
        }
    }
    let file = sandbox.write("config.toml", "[bruno]\nallowed_hosts = []\n");
    let (problems, report) = doctor(sandbox.command("bruno-mcp").arg("--config").arg(file));
    assert!(problems == ["settings"] && report.to_string().contains("bruno.allowed_hosts"), "{report}");
}

#[test]
fn a_setting_that_stops_start_up_is_a_problem_in_the_report() {
    let sandbox = Sandbox::new();
    for (name, variable) in [("bruto-mcp", "BRUTO_READ_ONLY"), ("bruno-mcp", "BRUNO_MCP_TOOLSETS")] {
        let (problems, report) = doctor(sandbox.command(name).env(variable, "perhaps"));
        assert_eq!(problems, ["settings"]);
        assert!(report["checks"][0]["detail"].as_str().unwrap().contains(variable), "{report}");
    }
}
