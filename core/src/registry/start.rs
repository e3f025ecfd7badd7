//! How a client starts an entry: what it fills in for `${…}`, and in which folder.

use std::path::{MAIN_SEPARATOR_STR, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::{Client, Launch, Registry, Scope, Target, Variable};
use crate::ports::secrets::Secret;

static BRACED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([^}]+)\}").expect("a valid pattern"));
static BRACED_OR_BARE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^}]+)\}|\$([A-Za-z0-9_]+)").expect("a valid pattern"));
static OF_OPENCODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{((?:env|file):[^}]+)\}").expect("a valid pattern"));

/// An entry with its placeholders filled.
pub(super) struct Start {
    pub(super) launch: Launch,
    /// The program as the entry has it, which unlike the filled one may be shown.
    pub(super) written: String,
    /// `None` is this process's working folder.
    pub(super) folder: Option<PathBuf>,
    /// Its variables, and those of this process that were filled in. Their values must not be shown.
    pub(super) hidden: Launch,
    /// The parts that hold a placeholder for which the client would find no value.
    pub(super) unfilled: Vec<String>,
}

/// Whether a path starts with something that a client fills in.
#[doc(hidden)]
pub fn starts_with_placeholder(text: &str) -> bool {
    [&BRACED_OR_BARE, &OF_OPENCODE].iter().any(|pattern| pattern.find(text).is_some_and(|it| it.start() == 0))
}

/// What becomes of one placeholder.
enum Filling {
    Text(String),
    /// The value of a variable of this process.
    Variable(String),
    /// The client asks the user or reads a file, which a test does not.
    Later,
    /// It has no value, and the client puts nothing in its place.
    Dropped,
    /// It has no value, and stays as it is.
    Kept,
}

impl Registry {
    /// `entry` gives what a [`Launch`] does not hold.
    pub(super) fn start(&self, target: &Target, launch: &Launch, entry: &Value) -> Start {
        let (mut hidden, mut unfilled) = (Launch::default(), Vec::new());
        let mut fill = |text: &str, variable: Option<&str>| {
            let pattern = match target.client {
                Client::Gemini => &BRACED_OR_BARE,
                Client::Opencode => &OF_OPENCODE,
                _ => &BRACED,
            };
            let mut is_filled = true;
            let filled = pattern.replace_all(text, |found: &Captures<'_>| {
                let inner = found.get(1).or(found.get(2)).map_or("", |inner| inner.as_str());
                let filling = self.filling(target, inner);
                is_filled &= !matches!(filling, Filling::Dropped | Filling::Kept);
                match filling {
                    Filling::Text(text) => text,
                    Filling::Variable(value) => {
                        hidden
                            .variables
                            .push(Variable { name: inner.into(), value: Secret::new(value.clone()) });
                        value
                    }
                    Filling::Dropped => String::new(),
                    // Gemini fills the values of variables twice, and the second time drops what is left.
                    Filling::Kept if target.client == Client::Gemini && variable.is_some() => String::new(),
                    Filling::Kept | Filling::Later => found[0].to_owned(),
                }
            });
            if !is_filled || target.client == Client::Opencode && BRACED.is_match(&filled) {
                unfilled.push(match variable {
                    Some(name) => format!("the variable {name}"),
                    None => format!("{:?}", launch.hide_values(text)),
                });
            }
            filled.into_owned()
        };
        let command = launch.command.iter().map(|word| fill(word, None)).collect();
        let mut variables = Vec::new();
        for Variable { name, value } in &launch.variables {
            variables
                .push(Variable { name: name.clone(), value: Secret::new(fill(value.expose(), Some(name))) });
        }
        if target.client == Client::Codex {
            let passed_on = entry["env_vars"].as_array().into_iter().flatten().filter_map(Value::as_str);
            variables.extend(passed_on.filter_map(|name| {
                Some(Variable { name: name.into(), value: Secret::new(self.text_variable(name)?) })
            }));
        }
        let folder = match (target.client, target.scope, &target.folders) {
            (Client::Cursor, Scope::User, Some(folders)) => Some(folders.home.clone()),
            (_, Scope::Project, Some(folders)) => Some(folders.project.clone()),
            _ => None,
        };
        let takes_folder =
            matches!(target.client, Client::Codex | Client::Gemini | Client::VsCode | Client::Opencode);
        let folder = match entry["cwd"].as_str() {
            Some(own) if takes_folder => Some(folder.unwrap_or_default().join(fill(own, None))),
            _ => folder,
        };
        hidden.variables.extend(variables.iter().cloned());
        let written = launch.hide_values(launch.command.first().map_or("", String::as_str));
        Start { launch: Launch { command, variables }, written, folder, hidden, unfilled }
    }

    /// `inner` is the placeholder without its dollar sign and braces.
    fn filling(&self, target: &Target, inner: &str) -> Filling {
        let client = target.client;
        let from_variable = |name| self.text_variable(name).map(Filling::Variable);
        let text = |path: &std::path::Path| Filling::Text(path.display().to_string());
        match (client, inner.split_once(':'), &target.folders) {
            (Client::ClaudeCode | Client::Gemini, None, _) => from_variable(inner).unwrap_or(Filling::Kept),
            (Client::ClaudeCode | Client::Gemini, Some((name, rest)), _) => {
                match (rest.strip_prefix('-'), self.text_variable(name)) {
                    (None, _) => Filling::Kept,
                    (Some(_), Some(value)) if !value.is_empty() || client == Client::ClaudeCode => {
                        Filling::Variable(value)
                    }
                    (Some(default), _) => Filling::Text(default.into()),
                }
            }
            (
                Client::VsCode | Client::Cursor | Client::Windsurf | Client::Opencode,
                Some(("env", name)),
                _,
            ) => from_variable(name).unwrap_or(Filling::Dropped),
            (Client::VsCode | Client::Opencode, Some(_), _) => Filling::Later,
            (Client::VsCode | Client::Cursor, None, Some(folders)) => match inner {
                "workspaceFolder" => text(&folders.project),
                "workspaceFolderBasename" => text(folders.project.file_name().unwrap_or_default().as_ref()),
                "userHome" => text(&folders.home),
                "pathSeparator" | "/" => Filling::Text(MAIN_SEPARATOR_STR.into()),
                _ => Filling::Kept,
            },
            _ => Filling::Kept,
        }
    }

    fn text_variable(&self, name: &str) -> Option<String> {
        Some(self.variable(name)?.to_string_lossy().into_owned())
    }
}
