//! How clients spell their entries. The rest of the registry sees each as `{command, args, env}`.

use serde_json::{Map, Value};

/// Marks a member that the client does not read, while the entry is in the common shape.
const IGNORED: &str = "ignored:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Common,
    /// With a `type`.
    VsCode,
    /// In TOML.
    Codex,
    /// With a `type`, one list for the command and its arguments, and `environment`.
    Opencode,
}

impl Shape {
    /// The member of the file that holds the entries.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Common => "mcpServers",
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::Opencode => "mcp",
        }
    }

    /// Whether a JSON file's contents show that they are in this shape.
    pub(super) fn fits(self, file: &Value) -> bool {
        let all = |is_entry: fn(&Value) -> bool| {
            file[self.key()].as_object().is_some_and(|entries| entries.values().all(is_entry))
        };
        match self {
            Self::Common => file.get(self.key()).is_some(),
            Self::VsCode => all(|entry| entry["command"].is_string() || entry["url"].is_string()),
            Self::Opencode => {
                file["$schema"].as_str().is_some_and(|schema| schema.contains("opencode"))
                    || all(|entry| entry["type"].is_string() || entry["enabled"].is_boolean())
            }
            Self::Codex => false,
        }
    }

    /// One of the file's entries in the common shape.
    pub(super) fn common(self, entry: &Value) -> Value {
        let (Self::Opencode, Some(members)) = (self, entry.as_object()) else { return entry.clone() };
        let mut common = Map::new();
        for (key, value) in members {
            match (key.as_str(), value.as_array().and_then(|words| words.split_first())) {
                ("command", Some((program, arguments))) => {
                    common.extend([(key.clone(), program.clone()), ("args".into(), arguments.into())]);
                }
                ("environment", _) => drop(common.insert("env".into(), value.clone())),
                ("command" | "args" | "env", _) => {
                    drop(common.insert(format!("{IGNORED}{key}"), value.clone()))
                }
                _ => drop(common.insert(key.clone(), value.clone())),
            }
        }
        common.into()
    }

    /// An entry in the common shape as the file has it. One with a new command gets the type of a local server.
    pub(super) fn own(self, entry: &Value, has_new_command: bool) -> Value {
        let Some(members) = entry.as_object() else { return entry.clone() };
        let mut own = Map::new();
        match self {
            Self::VsCode if has_new_command => drop(own.insert("type".into(), "stdio".into())),
            Self::Opencode if has_new_command => drop(own.insert("type".into(), "local".into())),
            _ => {}
        }
        for (key, value) in members {
            match (self, key.as_str()) {
                (Self::Opencode, "args") => {}
                (Self::Opencode, "command") => {
                    let arguments = entry["args"].as_array().into_iter().flatten();
                    own.insert(key.clone(), std::iter::once(value).chain(arguments).cloned().collect());
                }
                (Self::Opencode, "env") => drop(own.insert("environment".into(), value.clone())),
                (_, key) => drop(own.entry(key.trim_start_matches(IGNORED)).or_insert_with(|| value.clone())),
            }
        }
        own.into()
    }
}
