//! Rules that hold for every tool, and the committed copies of the catalogue.

use brukit_tests::{Outcome, Sandbox, Server, repository};
use serde_json::{Value, json};

const SERVERS: [&str; 2] = ["bruto-mcp", "bruno-mcp"];

fn tools(name: &str, flags: &[&str]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    Server::start(sandbox.command(name).args(flags)).tools()
}

fn assert_flat(schema: &Value, place: &str) {
    let members = schema.as_object().unwrap_or_else(|| panic!("{place} is not an object"));
    for key in ["$ref", "$defs", "$schema", "oneOf", "allOf", "format", "const"] {
        assert!(!members.contains_key(key), "{place} has {key}");
    }
    match members.get("anyOf") {
        Some(options) => options.as_array().unwrap().iter().for_each(|option| assert_flat(option, place)),
        None => {
            assert!(schema["type"].as_str().is_some_and(|name| name != "null"), "{place} has no single type")
        }
    }
    if schema["type"] == "array" {
        assert_flat(&schema["items"], &format!("{place}[]"));
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert_flat(property, &format!("{place}.{name}"));
    }
}

#[test]
fn every_schema_is_flat_and_every_tool_is_annotated() {
    for tool in SERVERS.iter().flat_map(|name| tools(name, &[])) {
        let (name, schema, hints) =
            (tool["name"].as_str().unwrap(), &tool["inputSchema"], &tool["annotations"]);
        assert_eq!(schema["type"], "object", "{name}");
        assert!(schema.get("anyOf").is_none(), "{name}");
        assert_flat(schema, name);
        assert!(tool["description"].as_str().unwrap().ends_with('.'), "{name}");
        let reads =
            ["list_", "get_", "search_", "check_", "compare_"].iter().any(|verb| name.starts_with(verb));
        let runs = name.starts_with("run_");
        assert_eq!(hints["readOnlyHint"] == true, reads, "{name}");
        // Clients ask before a call unless this is false, and it is true where it is left out.
        let only_adds =
            ["create_", "import_", "copy_", "register_"].iter().any(|verb| name.starts_with(verb));
        assert_eq!(hints["destructiveHint"] == false, only_adds, "{name}");
        assert_eq!(hints["openWorldHint"], runs, "{name}");
        assert_eq!(schema["properties"]["dryRun"].is_object(), !reads, "{name}");
    }
}

#[test]
fn the_lists_stay_small() {
    for (name, most) in [("bruto-mcp", 10_000), ("bruno-mcp", 32_000)] {
        let sandbox = Sandbox::new();
        let response = Server::start(&mut sandbox.command(name)).request("tools/list", json!({}));
        assert!(response.to_string().len() <= most, "{name}: {}", response.to_string().len());
        assert!(response["result"]["tools"].as_array().unwrap().len() <= 48);
    }
}

#[test]
fn every_tool_refuses_an_unknown_argument() {
    let sandbox = Sandbox::new();
    for mut server in [sandbox.bruto(), sandbox.bruno()] {
        for tool in server.tools() {
            let (known, _) = tool["inputSchema"]["properties"].as_object().unwrap().iter().next().unwrap();
            let answer = server.refused(tool["name"].as_str().unwrap(), json!({format!("{known}_"): "x"}));
            assert!(answer.contains(&format!("Did you mean {known}?")), "{answer}");
        }
    }
}

/// Names and shapes are a contract, so a change to one must show in review.
#[test]
fn the_snapshots_and_the_reference_are_current() {
    let sandbox = Sandbox::new();
    for name in SERVERS {
        for (flag, file) in [
            ("--json", format!("tests/snapshots/{name}.json")),
            ("--markdown", format!("docs/{name}-tools.md")),
        ] {
            let current = Outcome::of(sandbox.command(name).args(["tools", flag])).success();
            let committed = std::fs::read_to_string(repository().join(&file)).unwrap();
            assert!(current == committed, "{file} is stale: run scripts/update-reference");
        }
    }
}

#[test]
fn read_only_and_toolsets_remove_tools_from_the_list_and_from_dispatch() {
    for (name, write) in [("bruto-mcp", "create_note"), ("bruno-mcp", "run_request")] {
        let reads: Vec<_> =
            tools(name, &[]).into_iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true).collect();
        assert_eq!(tools(name, &["--read-only"]), reads);
        let sandbox = Sandbox::new();
        let answer = Server::start(sandbox.command(name).arg("--read-only"))
            .request("tools/call", json!({"name": write}));
        assert!(answer["error"]["message"].as_str().unwrap().contains("switched it off"));
    }
    let names = |tools: Vec<Value>| {
        tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let chosen = names(tools("bruno-mcp", &["--toolsets", "secrets"]));
    assert_eq!(chosen, ["set_secret", "rename_secret", "delete_secret"]);

    let sandbox = Sandbox::new();
    let mut configured = Server::start(sandbox.command("bruno-mcp").env("BRUNO_MCP_TOOLSETS", "secrets"));
    assert_eq!(names(configured.tools()), chosen);
    let refusal = Outcome::of(sandbox.command("bruno-mcp").args(["--toolsets", "secret"])).failure();
    assert!(refusal.contains("flag --toolsets") && refusal.contains("secrets"), "{refusal}");
}

#[test]
fn run_options_and_the_revisions_of_folders_and_collections_are_described() {
    for tool in tools("bruno-mcp", &[]) {
        let name = tool["name"].as_str().unwrap();
        for (argument, schema) in tool["inputSchema"]["properties"].as_object().unwrap() {
            let is_option =
                name.starts_with("run_") && !["collectionRoot", "relativePath"].contains(&argument.as_str());
            let is_revision = argument == "expectedRevision"
                && (name.ends_with("_folder") || name.ends_with("_collection"));
            assert!(schema["description"].is_string() || !(is_option || is_revision), "{name} {argument}");
        }
    }
}
