//! What `servers` and `install` share: the client's file, variables, and the report of a change.

use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use brukit_adapters::TokioProcesses;
use brukit_config::{Config, Flag};
use brukit_core::ports::process::Processes;
use brukit_core::ports::secrets::Secret;
use brukit_core::registry::{Change, Client, Folders, Probe, Registry, Target, Variable};
use brukit_core::{Code, Error, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{count, print, runtime, working_folder};

#[derive(Args)]
pub(super) struct Place {
    /// The client whose configuration to use [default for `servers`: brainwrite]
    #[arg(long, global = true, value_name = "NAME", value_parser = clients())]
    pub(super) client: Option<Client>,
    /// Any file with an mcpServers object, under Brainwrite's rules
    #[arg(long, global = true, value_name = "PATH")]
    pub(super) file: Option<PathBuf>,
    /// Show the change, and write and start nothing
    #[arg(long, global = true)]
    pub(super) dry_run: bool,
}

impl Place {
    pub(super) fn target(&self, config: &Config) -> Result<Target> {
        match (self.client, &self.file) {
            (Some(_), Some(_)) => {
                Err(Error::invalid("Both --client and --file were given.", "Pass one of them."))
            }
            (None, Some(file)) => Ok(Target::file(working_folder().join(file))),
            (client, None) => {
                let homeless = || Error::invalid("This account has no home folder.", "Pass --file PATH.");
                let project = folders_given(config, "--project").next().unwrap_or_else(working_folder);
                if client == Some(Client::ClaudeCode) && !project.is_dir() {
                    let message = format!("There is no folder {}.", project.display());
                    return Err(Error::new(Code::NotFound, message, "Check --project."));
                }
                let folders = Folders {
                    home: dirs::home_dir().ok_or_else(homeless)?,
                    config: dirs::config_dir().ok_or_else(homeless)?,
                    project,
                };
                client.unwrap_or(Client::Brainwrite).target(&folders)
            }
        }
    }
}

pub(super) fn folders_given<'a>(config: &'a Config, name: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    let flags = config.flags.iter().filter(move |flag| flag.name == name);
    flags.flat_map(values_of).filter_map(|word| word.as_str()).map(PathBuf::from)
}

pub(super) fn values_of(flag: &Flag) -> &[serde_json::Value] {
    flag.value.as_array().map_or(std::slice::from_ref(&flag.value), Vec::as_slice)
}

fn clients() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::NAMED.iter().map(|(name, _)| *name)).try_map(|given| {
        Client::NAMED
            .iter()
            .find(|(name, _)| *name == given)
            .map(|(_, client)| *client)
            .ok_or("unknown client")
    })
}

/// An interrupted test must not leave its server running.
pub(super) fn with_registry(
    config: &Config,
    work: impl AsyncFnOnce(&Registry) -> Result<()>,
) -> Result<ExitCode> {
    let processes = Arc::new(TokioProcesses::default());
    let environment = std::env::vars_os().collect();
    let registry =
        Registry::new(brukit_adapters::ports(), processes.clone(), config.state_dir.clone(), environment);
    runtime::run(async { work(&registry).await.map(|()| ExitCode::SUCCESS) }, move || processes.shutdown())
}

pub(super) fn variables(options: &[String]) -> Result<Vec<Variable>> {
    let variable = |option: &String| {
        let (name, value) =
            option.split_once('=').map_or((option.as_str(), None), |(name, value)| (name, Some(value)));
        Variable::check_name(name)?;
        let value = value.map_or_else(|| ask_unseen(name), |value| Ok(value.to_owned()))?;
        Ok(Variable { name: name.to_owned(), value: Secret::new(value) })
    };
    options.iter().map(variable).collect()
}

/// From the terminal without echo, or else the next line of stdin.
fn ask_unseen(name: &str) -> Result<String> {
    let value = if std::io::stdin().is_terminal() {
        rpassword::prompt_password(format!("Value of {name}: ")).ok()
    } else {
        std::io::stdin().lock().lines().next().and_then(std::result::Result::ok)
    };
    value.ok_or_else(|| {
        Error::invalid(
            "A variable was given no value.",
            "Type it at the prompt, pipe it in, or write KEY=value.",
        )
    })
}

pub(super) fn report(target: &Target, dry_run: bool, what: &str, change: &Change) {
    change.probe.iter().for_each(|probe| print(passed(probe)));
    let file = target.path().display();
    print(match &change.diff {
        diff if diff.is_empty() => format!("Nothing to change in {file}."),
        diff if dry_run => format!("{diff}Dry run: {file} was not changed."),
        diff => format!("{diff}{what}.\nSaved {file}. {}", target.next_step()),
    });
}

pub(super) fn passed(probe: &Probe) -> String {
    let server = if probe.server.is_empty() { "the server" } else { &probe.server };
    format!(
        "The test passed: {server} offers {}.\n{}",
        count(probe.tools.len(), "tool"),
        probe.tools.join(", ")
    )
}
