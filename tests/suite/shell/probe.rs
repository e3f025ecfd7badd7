//! `servers test` against servers that behave and servers that do not.

use brukit_tests::{Outcome, Sandbox, binary};
use serde_json::{Value, json};

fn test(sandbox: &Sandbox, entry: Value) -> Outcome {
    sandbox.write("client.json", json!({"mcpServers": {"it": entry}}).to_string());
    let mut command = sandbox.command("bruno-mcp");
    Outcome::of(command.env("PARENT_TOKEN", "of-the-parent").args([
        "servers",
        "test",
        "it",
        "--file",
        "client.json",
    ]))
}

#[test]
fn both_servers_pass_in_an_empty_environment() {
    for (name, tool) in [("bruto-mcp", "answer_note"), ("bruno-mcp", "run_collection")] {
        let report =
            test(&Sandbox::new(), json!({"command": binary(name), "env": {"PATH": "/nowhere"}})).success();
        assert!(report.contains(name) && report.contains(tool), "{report}");
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_misbehaves_fails_in_time_and_leaves_nothing() {
    let cases = [
        ("wait", "eight seconds"),
        ("yes", "4 MiB"),
        ("yes noisy >&2", "4 MiB"),
        ("echo noisy >&2; exit 3", "code 3"),
    ];
    for (behaviour, reason) in cases {
        let sandbox = Sandbox::new();
        let script = format!("sleep 600 & echo $! > grandchild; {behaviour}");
        let started = std::time::Instant::now();
        let report = test(&sandbox, json!({"command": "sh", "args": ["-c", script]})).failure();
        // A busy machine may take its time to start and to reap the command.
        assert!(started.elapsed().as_secs_f64() < 10.0, "{behaviour}: {:?}", started.elapsed());
        assert!(report.contains(reason) && !report.contains("noisy"), "{behaviour}: {report}");
        let grandchild = sandbox.read("grandchild");
        brukit_tests::eventually("the grandchild is gone", || {
            let state =
                Outcome::of(sandbox.program("ps").args(["-o", "stat=", "-p", grandchild.trim()])).stdout;
            state.trim().is_empty() || state.trim().starts_with('Z')
        });
    }
}

#[cfg(unix)]
#[test]
fn a_server_gets_its_own_variables_and_none_of_ours() {
    let sandbox = Sandbox::new();
    let arguments = json!(["-c", "env > seen; exec \"$0\"", binary("bruto-mcp")]);
    let report =
        test(&sandbox, json!({"command": "sh", "args": arguments, "env": {"OWN": "answer_note"}})).success();
    let seen = sandbox.read("seen");
    assert!(seen.contains("OWN=answer_note") && seen.contains("HOME=") && seen.contains("PATH="));
    assert!(!seen.contains("PARENT_TOKEN") && !seen.contains("DBUS"));
    assert!(!report.contains("answer_note"), "a value is hidden even when the server says it: {report}");
}
