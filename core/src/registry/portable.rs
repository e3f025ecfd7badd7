//! An entry that works for everyone who checks a project out.

use std::path::Path;

use serde_json::{Map, Value};

use super::entry::Entry;
use super::install::{PATH_FLAGS, flags_of, program_name};
use super::{Client, Installation, Registry, Scope, Target};
use crate::{Error, RelPath, Result};

impl Registry {
    /// Has `entry` name its program without a path, and its folders from the project.
    pub(super) fn make_portable(
        &self,
        target: &Target,
        installation: &Installation,
        entry: &mut Map<String, Value>,
    ) -> Result<()> {
        if target.scope == Scope::User {
            return Err(Error::invalid(
                format!("{} is your own file, which no team shares.", target.path().display()),
                "Leave out --portable, or name a project's file.",
            ));
        }
        let whole = Value::from(entry.clone());
        let mut arguments = Vec::new();
        for (flag, value) in flags_of(Entry(&whole).arguments()) {
            let value = match value {
                Some(path) if PATH_FLAGS.contains(&flag.as_str()) && Path::new(&path).is_absolute() => {
                    Some(self.in_any_checkout(target, &flag, Path::new(&path))?)
                }
                value => value,
            };
            // The server finds the board by itself, also if the client is started in a folder below it.
            if flag != "--project" || value.as_deref() != Some(".") {
                arguments.extend(std::iter::once(flag).chain(value));
            }
        }
        entry.insert("command".into(), program_name(whole["command"].as_str().unwrap_or_default()).into());
        entry.insert("args".into(), arguments.into());

        let Some(Value::Object(variables)) = entry.get_mut("env") else { return Ok(()) };
        let is_path = |value: &Value| value.as_str().is_some_and(|text| Path::new(text).is_absolute());
        variables.retain(|name, path| !(installation.guessed.contains(&name.as_str()) && is_path(path)));
        if let Some((name, _)) = variables.iter().find(|(_, value)| is_path(value)) {
            return Err(Error::invalid(
                format!("The variable {name} holds an absolute path, which only this machine has."),
                "Leave it out, give it a relative path with --env, or remove a saved one with `servers edit`.",
            ));
        }
        if variables.is_empty() {
            entry.shift_remove("env");
        }
        Ok(())
    }

    /// An absolute `path` in the project as the client finds it in any checkout.
    fn in_any_checkout(&self, target: &Target, flag: &str, path: &Path) -> Result<String> {
        let project = match &target.folders {
            Some(folders) => &folders.project,
            None => target.path().parent().unwrap_or(path),
        };
        let storage = &self.ports.storage;
        let Some(inside) = RelPath::between(&storage.canonicalize(project)?, &storage.canonicalize(path)?)
        else {
            return Err(Error::invalid(
                format!(
                    "{flag} names {}, which is outside the project {}.",
                    path.display(),
                    project.display()
                ),
                format!(
                    "Run this in the project's folder, give {flag} a path in it, or leave out --portable."
                ),
            ));
        };
        Ok(match target.client {
            Client::VsCode | Client::Cursor if inside.is_root() => "${workspaceFolder}".into(),
            Client::VsCode | Client::Cursor => format!("${{workspaceFolder}}/{inside}"),
            // A word with a dash first would be taken for a flag, and one with a tilde for the home folder.
            _ if inside.as_str().starts_with(['-', '~']) => format!("./{inside}"),
            _ => inside.to_string(),
        })
    }
}
