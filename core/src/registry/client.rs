//! The clients, and where each keeps its servers.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Launch;
use crate::text::shell::quote;
use crate::{Error, Result};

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

/// A file with an `mcpServers` object, and the client whose rules hold in it.
#[derive(Clone, Debug)]
pub struct Target {
    file: PathBuf,
    client: Client,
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
    ];

    /// Whether its configuration is one that we edit.
    pub fn is_edited(self) -> bool {
        !matches!(self, Self::VsCode | Self::Codex | Self::Gemini)
    }

    /// The client's file, if it is one that we edit.
    pub fn target(self, folders: &Folders) -> Result<Target> {
        let (base, rest): (_, &[&str]) = match self {
            Self::Brainwrite => (&folders.home, &[".brainwrite", "config.json"]),
            Self::ClaudeCode => (&folders.project, &[".mcp.json"]),
            Self::ClaudeDesktop => (&folders.config, &["Claude", "claude_desktop_config.json"]),
            Self::Cursor => (&folders.home, &[".cursor", "mcp.json"]),
            Self::Windsurf => (&folders.home, &[".codeium", "windsurf", "mcp_config.json"]),
            Self::VsCode | Self::Codex | Self::Gemini => {
                let hint = "`install` prints what to give that client.";
                return Err(Error::invalid("This client's configuration is not edited from here.", hint));
            }
        };
        Ok(Target { file: rest.iter().fold(base.clone(), |path, part| path.join(part)), client: self })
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
            let words = launch.command.iter().map(|word| format!(" {}", quote(word)));
            format!("Run:\n\n{start}{} --{}", options.collect::<String>(), words.collect::<String>())
        };
        let mut entry = json!({"command": launch.command.first(), "args": launch.command.get(1..)});
        if !launch.variables.is_empty() {
            entry["env"] = variables.clone().collect::<Value>();
        }
        Ok(match self {
            Self::ClaudeCode => command_line(format!("claude mcp add --scope user {name}")),
            Self::Codex => command_line(format!("codex mcp add {name}")),
            Self::VsCode => {
                entry["type"] = "stdio".into();
                format!("Add this to .vscode/mcp.json:\n\n{:#}", json!({"servers": {name: entry}}))
            }
            Self::Gemini => {
                format!("Add this to ~/.gemini/settings.json:\n\n{:#}", json!({"mcpServers": {name: entry}}))
            }
            _ => format!(
                "Add this to the client's configuration:\n\n{:#}",
                json!({"mcpServers": {name: entry}})
            ),
        })
    }
}

impl Target {
    /// Any file, under Brainwrite's rules. The path is absolute.
    pub fn file(file: PathBuf) -> Self {
        Self { file, client: Client::Brainwrite }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.file
    }

    /// Whether the client leaves an entry with `"enabled": false` alone. Only Brainwrite is known to.
    pub fn parks(&self) -> bool {
        self.client == Client::Brainwrite
    }

    /// What makes the client see a change.
    pub fn next_step(&self) -> &'static str {
        match self.client {
            Client::Brainwrite => "Restart Brainwrite, or the client that reads this file, to pick this up.",
            Client::ClaudeCode => {
                "Start a new Claude Code session in this project, and approve the server when asked."
            }
            _ => "Restart the client to pick this up.",
        }
    }
}
