//! The prompts of bruno-mcp.

use brukit_tests::Sandbox;
use serde_json::json;

#[test]
fn each_prompt_has_its_subject_and_names_only_tools_that_exist() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.bruno();
    let tools = server.tools();
    for (name, argument) in [("write_tests", "request"), ("diagnose_run", "target")] {
        let prompt =
            server.request("prompts/get", json!({"name": name, "arguments": {argument: "Orders/List.yml"}}));
        let text = prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap();
        assert!(text.contains("Orders/List.yml"), "{text}");
        let words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
        let named: Vec<_> = words.filter(|word| word.contains('_')).collect();
        assert!(
            named.len() > 2 && named.iter().all(|word| tools.iter().any(|tool| tool["name"] == *word)),
            "{named:?}"
        );
    }
    assert!(server.request("prompts/get", json!({"name": "write_tests"}))["error"].is_object());
}
