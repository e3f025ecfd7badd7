//! The catalogue for people to read.

use serde_json::Value;

use super::{Effect, Product, Tool};

/// One line for each tool.
pub(crate) fn summary<P: Product>(tools: &[Tool<P>]) -> String {
    let line = |tool: &Tool<P>| {
        let first_sentence = tool.description.split_inclusive(". ").next().unwrap_or_default().trim_end();
        format!("{:<22} {:<13} {:<7} {first_sentence}\n", tool.name, tool.toolset, verb(tool.effect))
    };
    tools.iter().map(line).collect()
}

/// The tool reference of the manual.
pub(crate) fn markdown<P: Product>(tools: &[Tool<P>]) -> String {
    let name = P::NAME;
    let mut page = format!("# {name} tools\n\nThis page is the output of `{name} tools --markdown`.\n\n");
    page += "| Tool | Toolset | Effect |\n| --- | --- | --- |\n";
    for Tool { name, toolset, effect, .. } in tools {
        page += &format!("| [`{name}`](#{name}) | {toolset} | {} |\n", verb(*effect));
    }
    if !P::ESSENTIAL.is_empty() {
        page += &format!("\nThe toolset `essential` has `{}`.\n", P::ESSENTIAL.join("`, `"));
    }
    for tool in tools {
        page += &format!("\n## {}\n\n{}\n\n", tool.name, tool.description);
        page += "| Argument | Type | Required | Notes |\n| --- | --- | --- | --- |\n";
        page += &rows(&tool.schema().clone().into(), "");
    }
    for prompt in P::prompts() {
        page += &format!("\n## Prompt: {}\n\n{}\n\n", prompt.name, prompt.description);
        for argument in prompt.arguments {
            let required = if argument.required { " (required)" } else { "" };
            page += &format!("- `{}`{required}: {}\n", argument.name, argument.description);
        }
    }
    for resource in P::resources() {
        page += &format!("\n## Resource: {}\n\n{}\n", resource.uri, resource.description);
    }
    page
}

fn rows(schema: &Value, prefix: &str) -> String {
    let row = |(name, property): (&String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|n| n == name));
        let mut notes: Vec<String> =
            property["description"].as_str().map(str::to_owned).into_iter().collect();
        for (key, label) in [("default", "Default"), ("maximum", "At most")] {
            notes.extend(property.get(key).map(|value| format!("{label}: `{value}`.")));
        }
        let notes = notes.join(" ").replace('|', "\\|");
        let required = if is_required { "yes" } else { "" };
        let nested = rows(&property["items"], &format!("{prefix}{name}[]."))
            + &rows(property, &format!("{prefix}{name}."));
        format!("| `{prefix}{name}` | {} | {required} | {notes} |\n{nested}", type_name(property))
    };
    schema["properties"].as_object().into_iter().flatten().map(row).collect()
}

fn type_name(schema: &Value) -> String {
    match (&schema["enum"], &schema["anyOf"], schema["type"].as_str()) {
        (Value::Array(choices), ..) => choices
            .iter()
            .filter_map(Value::as_str)
            .map(|choice| format!("`{choice}`"))
            .collect::<Vec<_>>()
            .join(", "),
        (_, Value::Array(options), _) => options.iter().map(type_name).collect::<Vec<_>>().join(" or "),
        (.., Some("array")) => format!("list of {}", type_name(&schema["items"])),
        (.., name) => name.unwrap_or("any").to_owned(),
    }
}

fn verb(effect: Effect) -> &'static str {
    match effect {
        Effect::Read => "reads",
        Effect::Add => "adds",
        Effect::Write => "writes",
        Effect::Delete => "deletes",
        Effect::Run => "runs",
    }
}
