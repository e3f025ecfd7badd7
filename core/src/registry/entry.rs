//! One entry in the common shape, and the rules for it.

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use super::install::program_name;
use super::{Client, Target};
use crate::ports::process::Processes;
use crate::ports::secrets::Secret;
use crate::text::marks::REDACTED;
use crate::{Code, Error, Result};

/// The tools that Brainwrite brings itself, which an entry must not shadow.
const RESERVED: [&str; 8] =
    ["agents", "brainwrite", "browser", "composio", "computer", "dweb", "ogb", "phone"];
const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
/// A shorter value, such as `1`, occurs in other text by chance, and hiding it there would tell it.
const SHORTEST_HIDDEN: usize = 4;

/// How to start a server.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The executable, then its arguments.
    pub command: Vec<String>,
    /// Its own variables.
    pub variables: Vec<Variable>,
}

/// An environment variable of a server.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: Secret,
}

/// An entry as it may be shown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// Its key in the file.
    pub name: String,
    /// Whether the client will start it.
    pub state: State,
    /// The executable of a valid entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Its arguments.
    pub args: Vec<String>,
    /// The names of its variables.
    pub env: Vec<String>,
    /// Why it is invalid, or why its state is not what the entry says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Whether a client will start an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum State {
    /// It will.
    Enabled,
    /// The entry is parked.
    Disabled,
    /// The entry is a URL, in a client that takes those.
    Remote,
    /// The entry breaks a rule.
    Invalid,
}

/// An entry as the file has it.
pub(super) struct Entry<'a>(pub(super) &'a Value);

impl Entry<'_> {
    /// How to start it, or why it is invalid. Brainwrite's rules for names and commands hold in its
    /// files alone: other clients take any name, and expand variables in a command.
    pub(super) fn launch(&self, name: &str, target: &Target, processes: &dyn Processes) -> Result<Launch> {
        let invalid = |reason: &str| {
            Error::invalid(
                format!("The entry {name:?} is invalid: {reason}."),
                "Correct it with `servers edit`, or remove it.",
            )
        };
        let entry = self.0;
        if self.is_remote() {
            return Err(invalid("it has a URL, and only local commands are supported"));
        }
        let program = entry["command"].as_str().ok_or_else(|| invalid("it has no command"))?;
        let are_texts =
            |values: &mut dyn Iterator<Item = &Value>| values.filter(|value| !value.is_string()).count() == 0;
        if !entry["args"].as_array().map_or(entry["args"].is_null(), |list| are_texts(&mut list.iter())) {
            return Err(invalid("args is not a list of strings"));
        }
        if !entry["env"].as_object().map_or(entry["env"].is_null(), |map| are_texts(&mut map.values())) {
            return Err(invalid("env is not an object of strings"));
        }
        if !entry["enabled"].is_null() && !entry["enabled"].is_boolean() {
            return Err(invalid("enabled is neither true nor false"));
        }
        let launch = Launch {
            command: [program.to_owned()].into_iter().chain(self.arguments()).collect(),
            variables: self.variables(),
        };
        if target.client == Client::Brainwrite {
            check_name(name)?;
            launch.check(processes)?;
        }
        Ok(launch)
    }

    pub(super) fn listed(&self, name: &str, target: &Target, processes: &dyn Processes) -> Listed {
        let env = self.0["env"].as_object().into_iter().flat_map(Map::keys).cloned().collect();
        let mut listed = Listed {
            name: name.to_owned(),
            state: State::Invalid,
            command: None,
            args: Vec::new(),
            env,
            reason: None,
        };
        match self.launch(name, target, processes) {
            Ok(launch) => {
                let mut words = launch.command.iter().map(|word| launch.hide_values(word));
                listed.command = words.next();
                listed.args = words.collect();
                if self.is_off(target.client) {
                    listed.state = State::Disabled;
                } else {
                    (listed.state, listed.reason) = (State::Enabled, self.ignored_mark(target.client));
                }
            }
            Err(_) if self.is_remote() && target.client != Client::Brainwrite => {
                listed.state = if self.is_off(target.client) { State::Disabled } else { State::Remote };
            }
            Err(error) => listed.reason = Some(error.message().to_owned()),
        }
        listed
    }

    pub(super) fn is_off(&self, client: Client) -> bool {
        self.0["enabled"] == false && client.parks()
            || self.0["disabled"] == true && !client.ignores_disabled()
    }

    /// A sentence on a member that seems to switch the entry off, for one that is not off.
    pub(super) fn ignored_mark(&self, client: Client) -> Option<String> {
        let (key, value) =
            [("enabled", false), ("disabled", true)].into_iter().find(|(key, off)| self.0[key] == *off)?;
        Some(format!("It has \"{key}\": {value}, but {} starts it all the same.", client.name()))
    }

    /// The entry for a diff. Unknown members, such as the headers of a remote server, may hold
    /// credentials too. A variable whose value differs from that in `earlier` is marked as new.
    /// The values of both versions are hidden, as an argument may repeat one that the other has.
    pub(super) fn masked(&self, earlier: &Value, later: &Value) -> Value {
        let variables = [Entry(earlier).variables(), Entry(later).variables()].concat();
        let launch = Launch { command: Vec::new(), variables };
        let word = |word: &Value| {
            Value::from(word.as_str().map_or(REDACTED.into(), |word| launch.hide_values(word)))
        };
        let member = |(key, value): (&String, &Value)| {
            let shown = match (key.as_str(), value) {
                (_, Value::Bool(_)) => value.clone(),
                ("command" | "type", _) => word(value),
                ("args", Value::Array(words)) => words.iter().map(word).collect(),
                ("env", Value::Object(variables)) => {
                    let is_new = |name: &str, value| earlier["env"].get(name).is_some_and(|old| old != value);
                    let mask = |name, value| {
                        if is_new(name, value) { format!("{REDACTED} (new)") } else { REDACTED.into() }
                    };
                    variables.iter().map(|(name, value)| (name, mask(name, value))).collect()
                }
                _ => REDACTED.into(),
            };
            (key.clone(), shown)
        };
        self.0.as_object().map_or(REDACTED.into(), |members| members.iter().map(member).collect())
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = String> {
        self.0["args"].as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned)
    }

    /// Whether it starts a program of this name, from wherever.
    pub(super) fn runs(&self, program: &str) -> bool {
        self.0["command"].as_str().is_some_and(|command| program_name(command) == program)
    }

    fn variables(&self) -> Vec<Variable> {
        let variable = |(name, value): (&String, &Value)| {
            Some(Variable { name: name.clone(), value: Secret::new(value.as_str()?.into()) })
        };
        self.0["env"].as_object().into_iter().flatten().filter_map(variable).collect()
    }

    pub(super) fn is_remote(&self) -> bool {
        self.0["command"].is_null() && URL_KEYS.iter().any(|key| !self.0[key].is_null())
    }
}

impl Launch {
    /// A refused command is not quoted, because a shell string may start with `TOKEN=…`.
    pub(super) fn check(&self, processes: &dyn Processes) -> Result<()> {
        let program = self.command.first().map_or("", |program| program.trim());
        let is_shell_syntax = |c: char| c.is_whitespace() || "|&;<>$`\"'".contains(c);
        let is_file =
            || Path::new(program).is_absolute() && processes.locate(program.as_ref(), None).is_some();
        let (message, hint) = match program {
            "" => ("The command is empty.", "Give the executable and its arguments after --."),
            _ if program.split_once('=').is_some_and(|(name, _)| Variable::check_name(name).is_ok()) => (
                "The command starts by setting a variable, as only a shell command can.",
                "Give each variable with --env, and after -- the executable and its arguments as words of their own.",
            ),
            _ if program.contains("://") => (
                "The command is a URL, and only local commands are supported.",
                "Give the executable that starts the server.",
            ),
            _ if program.contains(is_shell_syntax) && !is_file() => (
                "The command is a shell command string, or the path of an executable that does not exist.",
                "Give the executable and each argument as words of their own, as in: -- npx -y some-server",
            ),
            _ if self.command.iter().any(|word| word.contains('\0')) => {
                ("The command holds a NUL character.", "Remove it.")
            }
            _ => return self.check_variables(),
        };
        Err(Error::invalid(message, hint))
    }

    /// A refused name is not quoted, because it may be a value that lost its `KEY=`.
    pub(super) fn check_variables(&self) -> Result<()> {
        self.variables.iter().try_for_each(|variable| Variable::check_name(&variable.name))
    }

    /// Writes the command, if there is one, and adds the variables.
    pub(super) fn store(&self, entry: &mut Map<String, Value>) -> Result<()> {
        if let Some((program, arguments)) = self.command.split_first() {
            // A client would go on using the URL of an entry that was remote.
            if Entry(&entry.clone().into()).is_remote() {
                entry.retain(|key, _| key != "type" && !URL_KEYS.contains(&key.as_str()));
            }
            entry.insert("command".into(), program.as_str().into());
            entry.insert("args".into(), arguments.into());
        }
        for Variable { name, value } in &self.variables {
            let variables = entry.entry("env").or_insert(Value::Null);
            if !variables.is_object() && !variables.is_null() {
                return Err(Error::invalid(
                    "The entry's env is not an object, so setting a variable would discard what it holds.",
                    "Make it an object of names and values in a text editor, or remove the entry.",
                ));
            }
            variables[name] = value.expose().into();
        }
        Ok(())
    }

    /// `text` without the values of the variables.
    pub(super) fn hide_values(&self, text: &str) -> String {
        let mut values: Vec<&str> = self.variables.iter().map(|variable| variable.value.expose()).collect();
        values.retain(|value| value.len() >= SHORTEST_HIDDEN);
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        values.iter().fold(text.to_owned(), |text, value| text.replace(value, REDACTED))
    }
}

impl Variable {
    /// Refuses what cannot be the name of a variable.
    pub fn check_name(name: &str) -> Result<()> {
        if name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            return Ok(());
        }
        let hint = "Write KEY=value, where KEY has letters, digits and _ and does not start with a digit.";
        Err(Error::invalid("The name of a variable is not valid.", hint))
    }
}

pub(super) fn check_name(name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '_' | '-');
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(is_allowed) || name.len() > 32
    {
        let hint = "Start with a letter, and use at most 32 of a-z, 0-9, _ and -.";
        return Err(Error::invalid(format!("{} is not a valid name for a server.", quoted(name)), hint));
    }
    if RESERVED.contains(&name) {
        let message = format!("The name {name} is reserved for a built-in tool.");
        return Err(Error::new(Code::ReservedName, message, "Choose another name."));
    }
    Ok(())
}

/// A name for a message. One with `=` is a variable that lost its `--env`.
pub(super) fn quoted(name: &str) -> String {
    let shown = name.split_once('=').map_or(name.to_owned(), |(key, _)| format!("{key}={REDACTED}"));
    format!("{shown:?}")
}

/// An entry without the key is on, so parking and switching on again restores the file.
pub(super) fn switch(entry: &mut Map<String, Value>, on: bool) {
    if !on {
        entry.insert("enabled".into(), false.into());
    } else {
        entry.retain(|key, value| {
            !(key == "enabled" && *value != true || key == "disabled" && *value == true)
        });
    }
}

pub(super) fn require_variables<'a>(
    entry: &Map<String, Value>,
    server: &str,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<()> {
    let Some(missing) =
        names.into_iter().find(|name| entry.get("env").and_then(|env| env.get(name)).is_none())
    else {
        return Ok(());
    };
    Variable::check_name(missing)?;
    Err(Error::new(
        Code::NotFound,
        format!("{server} has no saved variable {missing}."),
        "`servers list` shows the names.",
    ))
}

pub(super) fn unset(entry: &mut Map<String, Value>, names: &[String]) {
    if let Some(Value::Object(variables)) = entry.get_mut("env") {
        variables.retain(|name, _| !names.contains(name));
    }
}
