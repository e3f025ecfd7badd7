//! The MCP servers in a client's configuration: listing, changing and testing their entries.
//!
//! The values of an entry's variables go in and never come out: not in a listing, a diff or an error.

mod client;
mod entry;
mod examine;
mod file;
mod install;
mod leftover;
mod portable;
mod probe;
mod shape;
mod start;
mod target;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};

pub use client::{Client, Folders};
pub use entry::{Launch, Listed, State, Variable};
pub use install::Installation;
pub use probe::Probe;
pub use start::starts_with_placeholder;
pub use target::{Scope, Target};

use crate::ports::Ports;
use crate::ports::process::Processes;
use crate::text::marks;
use crate::write::Writer;
use crate::{Code, Error, Location, Result, nearest};
use entry::Entry;

/// The use cases of the registry.
pub struct Registry {
    ports: Ports,
    processes: Arc<dyn Processes>,
    writer: Writer,
    state: Location,
    /// This process's environment, of which a tested server gets only what it needs to start.
    environment: Vec<(OsString, OsString)>,
}

/// What a command did to an entry or, in a dry run, would have done.
#[derive(Debug)]
pub struct Change {
    /// A diff of that entry alone, with its values masked; empty if nothing changed.
    pub diff: String,
    /// The test that came first, if the command needs one.
    pub probe: Option<Probe>,
}

/// The changes that `edit` makes to an entry.
#[derive(Debug, Default)]
pub struct Edit {
    /// A new command with its arguments, unless empty.
    pub command: Vec<String>,
    /// Variables to set. An empty value keeps the saved one.
    pub variables: Vec<Variable>,
    /// Variables to remove.
    pub unset: Vec<String>,
}

impl Registry {
    /// Connects the use cases to their ports.
    pub fn new(
        ports: Ports,
        processes: Arc<dyn Processes>,
        state_folder: PathBuf,
        environment: Vec<(OsString, OsString)>,
    ) -> Self {
        let state = Location::trusted(state_folder);
        Self { writer: Writer::new(ports.clone(), state.clone()), state, ports, processes, environment }
    }

    /// Every entry, the invalid ones with their reason.
    pub fn list(&self, target: &Target) -> Result<Vec<Listed>> {
        let mut servers = Vec::new();
        for (name, entry) in &self.entries(target)? {
            let mut listed = Entry(entry).listed(name, target, &*self.processes);
            if listed.state == State::Enabled
                && let Some(reason) = self.off_in_client(target, name)
            {
                (listed.state, listed.reason) = (State::Disabled, Some(reason));
            }
            servers.push(listed);
        }
        Ok(servers)
    }

    /// Saves a new entry: switched off where the client can park it, and otherwise only once it has
    /// passed a test.
    pub async fn add(&self, target: &Target, name: &str, launch: &Launch, dry_run: bool) -> Result<Change> {
        entry::check_name(name)?;
        let start = self.start(target, launch, &Value::Null);
        start.launch.check(&*self.processes)?;
        let vacant = |entries: &Map<String, Value>| {
            if entries.contains_key(name) {
                Err(taken(name, "Change it with `servers edit`, or choose another name."))
            } else {
                Ok(())
            }
        };
        vacant(&self.entries(target)?)?;
        let probe =
            if target.parks() || dry_run { None } else { Some(self.probe(&start).await.map_err(not_saved)?) };
        let diff = self.change(target, name, dry_run, |entries| {
            vacant(entries)?;
            let mut entry = Map::new();
            launch.store(&mut entry)?;
            entry::switch(&mut entry, !target.parks());
            entries.insert(name.to_owned(), entry.into());
            Ok(())
        })?;
        Ok(Change { diff, probe })
    }

    /// Changes an entry's command or variables, and leaves the rest of it.
    pub fn edit(&self, target: &Target, name: &str, edit: &Edit, dry_run: bool) -> Result<Change> {
        let (kept, set): (Vec<_>, Vec<_>) =
            edit.variables.iter().cloned().partition(|it| it.value.expose().is_empty());
        let launch = Launch { command: edit.command.clone(), variables: set };
        launch.check_variables()?;
        if !launch.command.is_empty() {
            self.start(target, &launch, &Value::Null).launch.check(&*self.processes)?;
        }
        self.change_entry(target, name, dry_run, |entry| {
            entry::require_variables(entry, name, kept.iter().map(|it| &it.name).chain(&edit.unset))?;
            entry::unset(entry, &edit.unset);
            let before = entry.clone();
            launch.store(entry)?;
            marks::refuse_overwrite(&before.into(), &entry.clone().into())
        })
    }

    /// Switches an entry on, or parks it.
    pub fn switch(&self, target: &Target, name: &str, on: bool, dry_run: bool) -> Result<Change> {
        self.change_entry(target, name, dry_run, |entry| {
            if on {
                let whole = Value::from(entry.clone());
                if target.client == Client::Brainwrite || !Entry(&whole).is_remote() {
                    Entry(&whole).launch(name, target, &*self.processes)?;
                }
                if let Some(reason) = self.off_in_client(target, name) {
                    return Err(Error::new(Code::Refused, reason, "Switch it on in the client."));
                }
            } else if !target.parks() {
                return Err(Error::new(
                    Code::Refused,
                    format!("{name} cannot be switched off here: this client would start it all the same."),
                    "Switch it off in the client's own settings, or use `servers remove`.",
                ));
            }
            entry::switch(entry, on);
            Ok(())
        })
    }

    /// Takes an entry out, valid or not.
    pub fn remove(&self, target: &Target, name: &str, dry_run: bool) -> Result<Change> {
        let remove = |entries: &mut Map<_, _>| {
            entries.shift_remove(name).map(drop).ok_or_else(|| unknown(name, entries))
        };
        Ok(Change { diff: self.change(target, name, dry_run, remove)?, probe: None })
    }

    /// Starts an entry's server, asks for its tools, and ends it. A dry run only checks the entry.
    pub async fn test(&self, target: &Target, name: &str, dry_run: bool) -> Result<Option<Probe>> {
        let entries = self.entries(target)?;
        let entry = entries.get(name).ok_or_else(|| unknown(name, &entries))?;
        let launch = Entry(entry).launch(name, target, &*self.processes)?;
        Ok(if dry_run { None } else { Some(self.probe(&self.start(target, &launch, entry)).await?) })
    }

    /// A variable of this process.
    fn variable(&self, name: &str) -> Option<&OsStr> {
        self.environment.iter().find(|(own, _)| is_named(own, name)).map(|(_, value)| value.as_os_str())
    }

    fn change_entry(
        &self,
        target: &Target,
        name: &str,
        dry_run: bool,
        change: impl Fn(&mut Map<String, Value>) -> Result<()>,
    ) -> Result<Change> {
        let diff = self.change(target, name, dry_run, |entries| match entries.get_mut(name) {
            Some(Value::Object(entry)) => change(entry),
            Some(_) => Err(Error::invalid(
                format!("The entry {name} is not an object."),
                "Remove it and add it again.",
            )),
            None => Err(unknown(name, entries)),
        })?;
        Ok(Change { diff, probe: None })
    }
}

/// Windows ignores the case of a variable's name.
fn is_named(name: &OsStr, wanted: &str) -> bool {
    if cfg!(windows) { name.eq_ignore_ascii_case(wanted) } else { name == wanted }
}

fn taken(name: &str, hint: &str) -> Error {
    Error::new(Code::AlreadyExists, format!("There is already a server named {name}."), hint)
}

fn unknown(name: &str, entries: &Map<String, Value>) -> Error {
    let near = nearest(name, entries.keys().map(String::as_str), 1)
        .first()
        .map(|near| format!("Did you mean {near}?"));
    let hint = near.unwrap_or_else(|| "`servers list` shows the names; check --client or --file too.".into());
    Error::new(Code::NotFound, format!("There is no server named {}.", entry::quoted(name)), hint)
}

fn not_saved(error: Error) -> Error {
    error.within("Nothing was saved")
}
