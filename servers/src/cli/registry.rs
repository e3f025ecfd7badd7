//! What the commands on clients share: the client's file, variables, and the report of a change.

use std::io::{BufRead, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use brukit_adapters::TokioProcesses;
use brukit_config::{Config, Flag};
use brukit_core::ports::process::Processes;
use brukit_core::ports::secrets::Secret;
use brukit_core::registry::{
    Change, Client, Folders, Probe, Registry, Scope, Target, Variable, starts_with_placeholder,
};
use brukit_core::{Code, Error, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{count, print, runtime, working_folder};

#[derive(Args)]
pub(super) struct Place {
    /// The client whose configuration to use [default for `servers`: brainwrite]
    #[arg(long, global = true, value_name = "NAME", value_parser = clients())]
    pub(super) client: Option<Client>,
    /// A client's file in another place; its name or contents, or else --client, say whose it is
    #[arg(long, global = true, value_name = "PATH")]
    pub(super) file: Option<PathBuf>,
    /// Show the change, and write and start nothing
    #[arg(long, global = true)]
    pub(super) dry_run: bool,
}

impl Place {
    /// `None` for a file that is no client's.
    pub(super) fn target(
        &self,
        clients: &Clients,
        scope: Option<Scope>,
        config: &Config,
    ) -> Result<Option<Target>> {
        if let Some(file) = &self.file {
            let folders = folders(config).unwrap_or_else(|_| folders_below(working_folder(), config));
            return clients.registry.recognise(in_working_folder(file), self.client, &folders);
        }
        let (client, folders) = (self.client.unwrap_or(Client::Brainwrite), folders(config)?);
        let scope = scope.unwrap_or(client.usual_scope());
        let Some(target) = clients.registry.targets(client, scope, &folders).into_iter().next() else {
            return Err(Error::invalid(
                "With this client the entry would count for every project.",
                "Leave out --scope and --portable, or name the project's own file with --file.",
            ));
        };
        require_project(scope, &folders).map(|()| Some(target))
    }
}

pub(super) fn require_project(scope: Scope, folders: &Folders) -> Result<()> {
    if scope == Scope::User || folders.project.is_dir() {
        return Ok(());
    }
    let message = format!("There is no folder {}.", folders.project.display());
    Err(Error::new(Code::NotFound, message, "Check --project."))
}

pub(super) fn in_working_folder(file: &Path) -> PathBuf {
    working_folder().join(file).components().collect()
}

/// The folders as the clients find them, which on Windows is by variables and not by asking the shell.
pub(super) fn folders(config: &Config) -> Result<Folders> {
    let homeless = || Error::invalid("This account has no home folder.", "Pass --file PATH.");
    Ok(folders_below(std::env::home_dir().ok_or_else(homeless)?, config))
}

fn folders_below(home: PathBuf, config: &Config) -> Folders {
    let roaming = std::env::var_os("APPDATA").filter(|_| cfg!(windows)).map(PathBuf::from);
    Folders {
        config: roaming.or_else(dirs::config_dir).unwrap_or_else(|| home.clone()),
        project: folders_given(config, "--project").next().unwrap_or_else(working_folder),
        home,
    }
}

/// The folders that a flag names, without those that only a client can fill in.
pub(super) fn folders_given<'a>(config: &'a Config, name: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    let words = config.flags.iter().filter(move |flag| flag.name == name).flat_map(words_of).flatten();
    words.filter(|word| !starts_with_placeholder(word)).map(PathBuf::from)
}

/// What stands after each use of a flag. A path is absolute, unless it starts with a placeholder.
pub(super) fn words_of(flag: &Flag) -> Vec<Option<String>> {
    let as_given = |word: &str| {
        let rest = Path::new(word).strip_prefix(working_folder()).ok().and_then(Path::to_str);
        let is_placeholder = rest.is_some_and(starts_with_placeholder) && !Path::new(word).exists();
        match rest {
            Some(rest) if is_placeholder => rest.replace(std::path::MAIN_SEPARATOR, "/"),
            _ => word.to_owned(),
        }
    };
    let values = flag.value.as_array().map_or(std::slice::from_ref(&flag.value), Vec::as_slice);
    values.iter().map(|value| value.as_str().map(as_given)).collect()
}

pub(super) fn own_binary() -> Result<PathBuf> {
    std::env::current_exe().map_err(|error| {
        let message = format!("This binary cannot find itself: {error}.");
        Error::new(Code::IoError, message, "Use the `servers` commands with its path.")
    })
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

/// The registry on this machine.
pub(super) struct Clients {
    pub(super) registry: Registry,
    processes: Arc<TokioProcesses>,
}

impl Clients {
    pub(super) fn new(config: &Config) -> Self {
        let (processes, environment) = (Arc::new(TokioProcesses::default()), std::env::vars_os().collect());
        let state = config.state_dir.clone();
        Self {
            registry: Registry::new(brukit_adapters::ports(), processes.clone(), state, environment),
            processes,
        }
    }

    /// An interrupted test must not leave its server running.
    pub(super) fn run(&self, work: impl Future<Output = Result<()>>) -> Result<ExitCode> {
        let processes = self.processes.clone();
        runtime::run(async { work.await.map(|()| ExitCode::SUCCESS) }, move || processes.shutdown())
    }

    /// The files of all clients, the user's and the project's. In the home folder those may be the same.
    pub(super) fn every_target(&self, folders: &Folders) -> Vec<Target> {
        let mut targets = Vec::new();
        for (_, client) in Client::NAMED {
            for scope in [Scope::User, Scope::Project] {
                targets.extend(self.registry.targets(*client, scope, folders));
            }
        }
        targets.dedup_by(|later, earlier| later.path() == earlier.path());
        targets
    }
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
