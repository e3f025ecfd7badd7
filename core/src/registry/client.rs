//! The clients, and the rules in which they differ.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Launch;
use super::shape::Shape;
use crate::Result;
use crate::text::shell::quote;

/// A program that starts MCP servers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are names")]
pub enum Client {
    Brainwrite,
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Windsurf,
    VsCode,
    Codex,
    Gemini,
    Opencode,
}

/// The folders that the clients' files are found from.
#[derive(Clone, Debug)]
pub struct Folders {
    /// The user's home.
    pub home: PathBuf,
    /// The platform's folder for the configuration of apps.
    pub config: PathBuf,
    /// The project in hand.
    pub project: PathBuf,
}

impl Client {
    /// Every client, by the name that the command line has for it.
    pub const NAMED: &[(&str, Self)] = &[
        ("brainwrite", Self::Brainwrite),
        ("claude-code", Self::ClaudeCode),
        ("claude-desktop", Self::ClaudeDesktop),
        ("cursor", Self::Cursor),
        ("windsurf", Self::Windsurf),
        ("vscode", Self::VsCode),
        ("codex", Self::Codex),
        ("gemini", Self::Gemini),
        ("opencode", Self::Opencode),
    ];

    /// Its name on the command line.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, client)| *client == self).map_or("", |(name, _)| name)
    }

    /// Whether its configuration is one that we edit, as that of every client is.
    pub fn is_edited(self) -> bool {
        true
    }

    pub(super) fn shape(self) -> Shape {
        match self {
            Self::VsCode => Shape::VsCode,
            Self::Codex => Shape::Codex,
            Self::Opencode => Shape::Opencode,
            _ => Shape::Common,
        }
    }

    /// Whether it leaves an entry with `"enabled": false` alone.
    pub(super) fn parks(self) -> bool {
        matches!(self, Self::Brainwrite | Self::Codex | Self::Opencode)
    }

    /// Whether it is known to start an entry with `"disabled": true` all the same.
    pub(super) fn ignores_disabled(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Gemini | Self::Codex)
    }

    /// What the user can run or paste to add a server by hand. Only the variables named in `public`
    /// are given with their values.
    pub fn instructions(self, name: &str, launch: &Launch, public: &[&str]) -> Result<String> {
        super::entry::check_name(name)?;
        launch.check_variables()?;
        let variables = launch.variables.iter().map(|variable| {
            (
                variable.name.as_str(),
                if public.contains(&variable.name.as_str()) { variable.value.expose() } else { "<value>" },
            )
        });
        let command_line = |start: String| {
            let options = variables
                .clone()
                .map(|(name, value)| format!(" --env {}", quote(&format!("{name}={value}"))));
            // Windows PowerShell drops a bare `--`.
            let words = ["--"].into_iter().chain(launch.command.iter().map(String::as_str));
            let words = words.map(|word| format!(" {}", quote(word)));
            format!("Run:\n\n{start}{}{}", options.collect::<String>(), words.collect::<String>())
        };
        let mut entry = json!({"command": launch.command.first(), "args": launch.command.get(1..)});
        if !launch.variables.is_empty() {
            entry["env"] = variables.clone().collect::<Value>();
        }
        let shape = self.shape();
        let snippet = |file: &str| {
            format!("Add this to {file}:\n\n{:#}", json!({shape.key(): {name: shape.own(&entry, true)}}))
        };
        Ok(match self {
            Self::ClaudeCode => command_line(format!("claude mcp add --scope user {name}")),
            Self::Codex => command_line(format!("codex mcp add {name}")),
            Self::VsCode => snippet(".vscode/mcp.json"),
            Self::Gemini => snippet("~/.gemini/settings.json"),
            _ => snippet("the client's configuration"),
        })
    }
}
