//! Finding out whether a client would start an entry, and why not.

use std::path::Path;

use serde_json::Value;

use super::entry::Entry;
use super::install::{flags_of, program_name};
use super::target::below;
use super::{Client, Registry, Scope, Target};
use crate::text::encoding::BOM;
use crate::text::json::Dialect;
use crate::{Code, Error, Result};

/// The variables that are settings of ours.
const OWN_PREFIXES: [&str; 3] = ["BRUTO_", "BRUNO_", "BRUKIT_"];

impl Registry {
    /// All that is known to keep the client from starting the entry `name` as it is meant. Nothing is started.
    #[doc(hidden)]
    pub fn obstacles(&self, target: &Target, name: &str) -> Result<Vec<Error>> {
        let entries = self.entries(target)?;
        let entry = entries.get(name).ok_or_else(|| super::unknown(name, &entries))?;
        Ok(self.obstacles_of(target, name, entry))
    }

    fn obstacles_of(&self, target: &Target, name: &str, entry: &Value) -> Vec<Error> {
        let obstacle = |message: String, hint: &str| Error::new(Code::Refused, message, hint);
        let mut obstacles = Vec::new();
        if target.client == Client::Gemini && self.lossy_text(target.path()).starts_with(BOM) {
            let message = "The file starts with a byte order mark, so Gemini CLI cannot read it.".to_owned();
            obstacles.push(obstacle(message, "Save it as UTF-8 without one."));
        }
        if Entry(entry).is_off(target.client) {
            obstacles
                .push(obstacle(format!("{name} is switched off."), "Switch it on with `servers enable`."));
        } else if let Some(mark) = Entry(entry).ignored_mark(target.client) {
            obstacles.push(obstacle(
                mark,
                "Remove that member with `servers enable`, or switch it off in the client.",
            ));
        }
        if let Some(reason) = self.off_in_client(target, name) {
            obstacles.push(obstacle(reason, "Switch it on in the client."));
        }
        if Entry(entry).is_remote() {
            return obstacles;
        }
        let launch = match Entry(entry).launch(name, target, &*self.processes) {
            Ok(launch) => launch,
            Err(error) => return [obstacles, vec![error]].concat(),
        };
        let start = self.start(target, &launch, entry);
        if !start.unfilled.is_empty() {
            let message =
                format!("The client has no value for a placeholder in {}.", start.unfilled.join(", "));
            obstacles.push(obstacle(message, "Set that variable, or write what this client fills in."));
        }
        if self.program(&start).is_none() {
            let message = match Path::new(&start.written).is_absolute() {
                true => format!("{} is gone, or is not executable.", start.written),
                false => format!("{} is not on PATH.", start.written),
            };
            let hint = "Put the binary there, or repeat `install` from where it is now.";
            obstacles.push(Error::new(Code::CliUnavailable, message, hint));
        }
        obstacles
    }

    /// Where the client's own settings switch an entry off, if they do.
    pub(super) fn off_in_client(&self, target: &Target, name: &str) -> Option<String> {
        let folders = target.folders.as_ref()?;
        let user_file = self.user_file(target.client, folders);
        let read = |file: &Path| Dialect::Jsonc.read(&self.lossy_text(file)).unwrap_or_default();
        let has = |list: &Value| list.as_array().is_some_and(|names| names.iter().any(|it| it == name));
        let is_off = |settings: Value| match target.client {
            Client::Gemini => {
                let lists = &settings["mcp"];
                settings[name]["enabled"] == false
                    || has(&lists["excluded"])
                    || lists["allowed"].is_array() && !has(&lists["allowed"])
            }
            _ => {
                let of_project = &settings["projects"][folders.project.to_string_lossy().replace('\\', "/")];
                let is_rejected =
                    has(&settings["disabledMcpjsonServers"]) || has(&of_project["disabledMcpjsonServers"]);
                has(&of_project["disabledMcpServers"]) || target.scope == Scope::Project && is_rejected
            }
        };
        let files = match target.client {
            Client::Gemini => {
                vec![user_file.with_file_name("mcp-server-enablement.json"), user_file, target.path().into()]
            }
            Client::ClaudeCode => {
                let in_project = [".claude/settings.local.json", ".claude/settings.json"];
                in_project.map(|file| below(&folders.project, file)).into_iter().chain([user_file]).collect()
            }
            _ => return None,
        };
        let file = files.into_iter().find(|file| is_off(read(file)))?;
        Some(format!("{name} is switched off in {}.", file.display()))
    }

    /// The state of each entry that is called `name` or starts a program that is named as `binary` is.
    /// A file that cannot be read is a fault only if it mentions that program.
    #[doc(hidden)]
    pub async fn examine(&self, target: &Target, name: &str, binary: &Path) -> Vec<Result<String>> {
        let program = program_name(&binary.to_string_lossy());
        let entries = match self.entries(target) {
            Ok(entries) => entries,
            Err(error) if self.lossy_text(target.path()).contains(&program) => return vec![Err(error)],
            Err(_) => return Vec::new(),
        };
        let mut states = Vec::new();
        for (key, entry) in &entries {
            if key != name && !Entry(entry).runs(&program) {
                continue;
            }
            let place = format!("{key:?} in {}", target.path().display());
            let obstacles = self.obstacles_of(target, key, entry);
            let outcomes = match obstacles.is_empty() {
                true => vec![
                    self.try_own(target, key, entry, binary).await.map(|state| format!("{place} {state}")),
                ],
                false => obstacles.into_iter().map(Err).collect(),
            };
            states.extend(outcomes.into_iter().map(|outcome| outcome.map_err(|error| error.within(&place))));
        }
        states
    }

    /// Starts an entry only as this very binary with its own flags and settings, since a project's file may come
    /// from anyone.
    async fn try_own(&self, target: &Target, name: &str, entry: &Value, binary: &Path) -> Result<String> {
        let launch = Entry(entry).launch(name, target, &*self.processes)?;
        let mut start = self.start(target, &launch, entry);
        let real = |path: &Path| self.ports.storage.canonicalize(path).ok();
        let is_this_binary = self.program(&start).is_some_and(|program| real(&program) == real(binary));
        let arguments = start.launch.command.iter().skip(1).cloned();
        if !is_this_binary || !flags_of(arguments).iter().all(|(flag, _)| flag.starts_with("--")) {
            return Ok("was not started, as it is not this binary as a server".into());
        }
        start.launch.command.splice(..1, [binary.display().to_string()]);
        start.launch.variables.retain(|it| OWN_PREFIXES.iter().any(|prefix| it.name.starts_with(prefix)));
        Ok(format!("starts, with {} tools", self.probe(&start).await?.tools.len()))
    }
}
