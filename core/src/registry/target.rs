//! Where the clients keep their servers, and whose a given file is.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::shape::Shape;
use super::{Client, Folders, Registry};
use crate::text::json::Dialect;
use crate::{Location, Result};

/// A file with servers, and the client whose rules hold in it.
#[derive(Clone, Debug)]
pub struct Target {
    file: PathBuf,
    pub(super) client: Client,
    pub(super) scope: Scope,
    /// `None` for a file whose client is not known.
    pub(super) folders: Option<Folders>,
}

/// Whom a file serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Scope {
    /// The user, in every project.
    User,
    /// Everyone who opens one project.
    Project,
}

const CLAUDE_DESKTOP: &str = "Claude/claude_desktop_config.json";

/// Some of the keys that only Codex has in a `config.toml`.
const CODEX_KEYS: [&str; 7] =
    ["mcp_servers", "model", "model_provider", "approval_policy", "sandbox_mode", "profiles", "projects"];

impl Client {
    /// The client's usual file.
    pub fn target(self, folders: &Folders) -> Result<Target> {
        let file = match self.project_file() {
            Some(file) if self.usual_scope() == Scope::Project => below(&folders.project, file),
            _ => self.user_file(folders, |_| None),
        };
        Ok(Target::new(file, self, self.usual_scope(), folders))
    }

    /// Where an entry goes unless the user chooses.
    #[doc(hidden)]
    pub fn usual_scope(self) -> Scope {
        if matches!(self, Self::ClaudeCode | Self::VsCode) { Scope::Project } else { Scope::User }
    }

    fn project_file(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode => Some(".mcp.json"),
            Self::Cursor => Some(".cursor/mcp.json"),
            Self::VsCode => Some(".vscode/mcp.json"),
            Self::Codex => Some(".codex/config.toml"),
            Self::Gemini => Some(".gemini/settings.json"),
            Self::Opencode => Some("opencode.json"),
            Self::Brainwrite | Self::ClaudeDesktop | Self::Windsurf => None,
        }
    }

    /// `moved` gives the folder that a variable names.
    fn user_file(self, folders: &Folders, moved: impl Fn(&str) -> Option<PathBuf>) -> PathBuf {
        let Folders { home, config, .. } = folders;
        let or_home = |variable, usual: &str| moved(variable).unwrap_or_else(|| below(home, usual));
        match self {
            Self::Brainwrite => below(home, ".brainwrite/config.json"),
            Self::ClaudeCode => or_home("CLAUDE_CONFIG_DIR", "").join(".claude.json"),
            Self::ClaudeDesktop => below(config, CLAUDE_DESKTOP),
            Self::Cursor => below(home, ".cursor/mcp.json"),
            Self::Windsurf => below(home, ".codeium/windsurf/mcp_config.json"),
            Self::VsCode => below(config, "Code/User/mcp.json"),
            Self::Codex => or_home("CODEX_HOME", ".codex").join("config.toml"),
            Self::Gemini => below(&or_home("GEMINI_CLI_HOME", ""), ".gemini/settings.json"),
            Self::Opencode => below(&or_home("XDG_CONFIG_HOME", ".config"), "opencode/opencode.json"),
        }
    }

    /// The command that it puts on `PATH`.
    fn program(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode => Some("claude"),
            Self::VsCode => Some("code"),
            Self::Brainwrite | Self::ClaudeDesktop => None,
            _ => Some(self.name()),
        }
    }
}

/// `path` has `/` between its names, which on Windows would stay as it is.
pub(super) fn below(folder: &Path, path: &str) -> PathBuf {
    folder.join(path).components().collect()
}

impl Target {
    /// Any file with an `mcpServers` object, under Brainwrite's rules. The path is absolute.
    pub fn file(file: PathBuf) -> Self {
        Self { file, client: Client::Brainwrite, scope: Scope::Project, folders: None }
    }

    fn new(file: PathBuf, client: Client, scope: Scope, folders: &Folders) -> Self {
        Self { file, client, scope, folders: Some(folders.clone()) }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.file
    }

    /// Whose rules hold in it.
    #[doc(hidden)]
    pub fn client(&self) -> Client {
        self.client
    }

    /// Whom it serves.
    #[doc(hidden)]
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// Whether the client leaves an entry with `"enabled": false` alone.
    pub fn parks(&self) -> bool {
        self.client.parks()
    }

    /// What makes the client see a change.
    pub fn next_step(&self) -> &'static str {
        match (self.client, self.scope) {
            (Client::Brainwrite, _) => {
                "Restart Brainwrite, or the client that reads this file, to pick this up."
            }
            (Client::ClaudeCode, Scope::Project) => {
                "Start a new Claude Code session in this project, and approve the server when asked."
            }
            (Client::ClaudeCode | Client::Gemini, _) | (Client::Codex, Scope::Project) => {
                "Restart the client to pick this up. It starts servers only in a folder that you trust."
            }
            _ => "Restart the client to pick this up.",
        }
    }

    pub(super) fn dialect(&self) -> Dialect {
        match self.client {
            Client::VsCode | Client::Opencode => Dialect::Jsonc,
            Client::Gemini => Dialect::Comments,
            _ if self.folders.is_none() => Dialect::Comments,
            _ => Dialect::Strict,
        }
    }
}

impl Registry {
    /// The files that `client` reads in `scope`, with the one that counts most first. They need not exist.
    /// There are none if it has no such scope.
    #[doc(hidden)]
    pub fn targets(&self, client: Client, scope: Scope, folders: &Folders) -> Vec<Target> {
        let usual = match (scope, client.project_file()) {
            (Scope::User, _) => self.user_file(client, folders),
            (Scope::Project, Some(file)) => below(&folders.project, file),
            (Scope::Project, None) => return Vec::new(),
        };
        let mut files = match client {
            Client::Opencode if self.exists(&usual.with_extension("jsonc")) => {
                vec![usual.with_extension("jsonc")]
            }
            Client::ClaudeDesktop => self.files_of_packaged_claude(),
            _ => Vec::new(),
        };
        files.push(usual);
        files.into_iter().map(|file| Target::new(file, client, scope, folders)).collect()
    }

    /// Claude Desktop from an MSIX package sees a folder of its own in the place of `%APPDATA%`.
    fn files_of_packaged_claude(&self) -> Vec<PathBuf> {
        let Some(packages) = self.folder_variable("LOCALAPPDATA").map(|local| local.join("Packages")) else {
            return Vec::new();
        };
        let file_of = |name: &str| {
            let roaming = below(&packages.join(name), "LocalCache/Roaming");
            if name.starts_with("Claude_") { Some(below(&roaming, CLAUDE_DESKTOP)) } else { None }
        };
        let listed = Location::trusted(packages.as_path());
        let mut files =
            crate::folder::parse_names(&*self.ports.storage, &listed, file_of).unwrap_or_default();
        // Until the package has made its own folder, it reads that of an earlier installation.
        files.retain(|file| file.parent().is_some_and(|folder| self.exists(folder)));
        files.sort();
        files
    }

    /// The clients that are on this machine: their folder is there, or their command is on `PATH`.
    #[doc(hidden)]
    pub fn found_clients(&self, folders: &Folders) -> Vec<Client> {
        let is_there = |client: &Client| {
            let has_traces = self.targets(*client, Scope::User, folders).iter().any(|target| match client {
                Client::ClaudeCode => self.exists(&target.file) || self.exists(&folders.home.join(".claude")),
                _ => target.file.parent().is_some_and(|folder| self.exists(folder)),
            });
            let on_path = |name: &str| self.processes.locate(name.as_ref(), self.variable("PATH")).is_some();
            has_traces || client.program().is_some_and(on_path)
        };
        Client::NAMED.iter().map(|(_, client)| *client).filter(is_there).collect()
    }

    /// `file` under the rules of `client`, or else of the client that its place or its contents show.
    /// A new or empty JSON file counts as one with `mcpServers`. `None` if the file is no client's.
    #[doc(hidden)]
    pub fn recognise(
        &self,
        file: PathBuf,
        client: Option<Client>,
        folders: &Folders,
    ) -> Result<Option<Target>> {
        let mut placed =
            Client::NAMED.iter().filter_map(|(_, client)| self.by_place(&file, *client, folders));
        if let Some(target) = placed.find(|target| client.is_none_or(|client| client == target.client)) {
            return Ok(Some(target));
        }
        let of = |client| Some(Target::new(file.clone(), client, Scope::Project, folders));
        if let Some(client) = client {
            return Ok(of(client));
        }
        let is_toml = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let lenient = Target::new(
            file.clone(),
            if is_toml { Client::Codex } else { Client::VsCode },
            Scope::Project,
            folders,
        );
        let contents: Value = self.contents(&lenient)?;
        let is_new = contents.as_object().is_some_and(|members| members.is_empty());
        if is_toml {
            let is_codex = is_new || CODEX_KEYS.iter().any(|key| contents.get(key).is_some());
            return Ok(if is_codex { of(Client::Codex) } else { None });
        }
        Ok(match [Shape::Common, Shape::VsCode, Shape::Opencode].map(|shape| shape.fits(&contents)) {
            [true, false, false] => Some(Target::file(file.clone())),
            [false, false, false] if is_new => Some(Target::file(file.clone())),
            [false, true, false] => of(Client::VsCode),
            [false, false, true] => of(Client::Opencode),
            _ => None,
        })
    }

    /// `file` as one of `client`'s, if it lies or is named as they do.
    fn by_place(&self, file: &Path, client: Client, folders: &Folders) -> Option<Target> {
        let usual = match file.extension() {
            Some(extension) if extension == "jsonc" => file.with_extension("json"),
            _ => file.to_owned(),
        };
        let is_users = match client {
            Client::ClaudeCode => file.ends_with(".claude.json"),
            Client::ClaudeDesktop => file.ends_with("claude_desktop_config.json"),
            Client::VsCode => file.ends_with("User/mcp.json"),
            _ => usual == self.user_file(client, folders),
        };
        if is_users {
            return Some(Target::new(file.to_owned(), client, Scope::User, folders));
        }
        let in_project = client.project_file().filter(|name| usual.ends_with(name))?;
        let project = file.ancestors().nth(in_project.split('/').count())?.to_owned();
        Some(Target::new(file.to_owned(), client, Scope::Project, &Folders { project, ..folders.clone() }))
    }

    /// The user's own file of `client`, where this process's variables put it.
    pub(super) fn user_file(&self, client: Client, folders: &Folders) -> PathBuf {
        client.user_file(folders, |name| self.folder_variable(name))
    }

    fn folder_variable(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).map(PathBuf::from).filter(|folder| folder.is_absolute())
    }

    pub(super) fn exists(&self, path: &Path) -> bool {
        self.locate(path).is_ok_and(|at| matches!(self.ports.storage.metadata(&at), Ok(Some(_))))
    }
}
