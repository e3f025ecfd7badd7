//! Help, `tools`, `call`, completions and start-up.

use brukit_tests::{Outcome, Sandbox, binary, repository};
use serde_json::json;

#[test]
fn both_binaries_describe_themselves() {
    let sandbox = Sandbox::new();
    for (name, tool) in [("bruto-mcp", "claim_note"), ("bruno-mcp", "run_request")] {
        let run = |arguments: &[&str]| Outcome::of(sandbox.command(name).args(arguments)).success();
        assert_eq!(run(&["--version"]), format!("{name} {}\n", env!("CARGO_PKG_VERSION")));
        assert!(run(&["--help"]).contains("doctor"));
        assert!(run(&["tools"]).contains(tool));
        assert!(run(&["completions", "bash"]).contains("--read-only"));
        assert_eq!(run(&[]), "", "a client that says nothing is no error");
    }
}

#[test]
fn call_runs_one_tool_and_fails_with_it() {
    let sandbox = Sandbox::new();
    let root = sandbox.collection("api", "bru");
    let call = |arguments: &[&str]| Outcome::of(sandbox.bruno_command().arg("call").args(arguments));
    let arguments = json!({"collectionRoot": root}).to_string();
    assert_eq!(call(&["list_items", &arguments]).json()["total"], 0);
    assert!(call(&["get_request", &arguments]).failure().contains("INVALID_ARGUMENT"));
    assert!(call(&["list_item"]).failure().contains("Did you mean list_items"));
    assert!(call(&["list_items", "{"]).failure().contains("cannot be read"));

    let mut create = sandbox.command("bruto-mcp");
    Outcome::with_input(create.args(["call", "create_note", "-"]), r#"{"title": "From a pipe"}"#).success();
    assert!(sandbox.read(".bruto/workspace.json").contains("From a pipe"));
}

#[test]
fn a_bad_setting_stops_start_up_and_is_named() {
    let sandbox = Sandbox::new();
    let outcome = Outcome::of(sandbox.command("bruno-mcp").env("BRUNO_MCP_MAX_OUTPUT_BYTES", "lots"));
    assert_eq!(outcome.stdout, "");
    assert!(outcome.failure().contains("variable BRUNO_MCP_MAX_OUTPUT_BYTES"));
    sandbox.write("mine.toml", "[bruto]\nprojcet = 'x'\n");
    let refusal = Outcome::of(sandbox.command("bruto-mcp").args(["--config", "mine.toml"])).failure();
    assert!(refusal.contains("mine.toml") && refusal.contains("bruto.projcet"), "{refusal}");
    assert!(
        Outcome::of(sandbox.command("bruto-mcp").args(["--config", "gone.toml"]))
            .failure()
            .contains("gone.toml")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn configuration_comes_from_the_users_folder_and_never_from_the_project() {
    let sandbox = Sandbox::new();
    let read_only = "[bruto]\nread_only = true\n";
    let offers_writes =
        || Outcome::of(sandbox.command("bruto-mcp").arg("tools")).success().contains("answer_note");
    for planted in ["config.toml", "brukit.toml", "brukit/config.toml", ".config/brukit/config.toml"] {
        sandbox.write(planted, read_only);
    }
    assert!(offers_writes());
    sandbox.write(sandbox.home().join(".config/brukit/config.toml"), read_only);
    assert!(!offers_writes());
}

#[test]
fn the_demo_does_the_whole_job() {
    let sandbox = Sandbox::new();
    let mut demo = sandbox.program("node");
    demo.arg(repository().join("examples/demo.js")).arg(binary("bruto-mcp").parent().unwrap());
    let story = Outcome::of(&mut demo).success();
    for step in ["must name a branch", "+  X-Branch: north", "passed", "review"] {
        assert!(story.contains(step), "{step} is missing from {story}");
    }
}
