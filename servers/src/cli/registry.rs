//! `servers` and `install`.

use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use brukit_adapters::TokioProcesses;
use brukit_config::{Config, Flag};
use brukit_core::ports::process::Processes;
use brukit_core::ports::secrets::Secret;
use brukit_core::registry::{
    Change, Client, Edit, Folders, Launch, Listed, Probe, Registry, Target, Variable,
};
use brukit_core::{Code, Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use serde_json::json;

use super::{count, print, runtime, working_folder};

#[derive(Args)]
pub(super) struct Servers {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    place: Place,
}

#[derive(Subcommand)]
enum Action {
    /// Save a server, switched off; a client that cannot park it gets it once it passes a test
    Add {
        /// Lower-case letters, digits, _ and -
        name: String,
        /// A variable; KEY alone asks for the value unseen
        #[arg(long, value_name = "KEY[=VALUE]", allow_hyphen_values = true)]
        env: Vec<String>,
        /// The executable and its arguments
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// Change a server's command or variables
    Edit {
        /// The server
        name: String,
        /// Set a variable; KEY= keeps the saved value, and KEY alone asks for one unseen
        #[arg(long, value_name = "KEY[=VALUE]", allow_hyphen_values = true)]
        env: Vec<String>,
        /// Remove a variable
        #[arg(long, value_name = "KEY")]
        unset_env: Vec<String>,
        /// A new executable and its arguments
        #[arg(last = true)]
        command: Vec<String>,
    },
    /// List the servers, with the names of their variables
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Start a server, print its tools and end it, in eight seconds at most
    Test(Named),
    /// Switch a server on
    Enable(Named),
    /// Switch a server off and keep it
    Disable(Named),
    /// Take a server out
    Remove(Named),
}

#[derive(Args)]
struct Named {
    /// The server
    name: String,
}

#[derive(Args)]
struct Place {
    /// The client whose configuration to use [default for `servers`: brainwrite]
    #[arg(long, global = true, value_name = "NAME", value_parser = clients())]
    client: Option<Client>,
    /// Any file with an mcpServers object, under Brainwrite's rules
    #[arg(long, global = true, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Show the change, and write and start nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(Args)]
pub(super) struct Install {
    #[command(flatten)]
    place: Place,
    /// The entry's name [default: bruto or bruno]
    #[arg(long)]
    name: Option<String>,
    /// A variable for the server; KEY alone asks for the value unseen
    #[arg(long, value_name = "KEY[=VALUE]", allow_hyphen_values = true)]
    env: Vec<String>,
    /// For claude-code: user prints the command that adds the server to every project
    #[arg(long, value_parser = ["project", "user"])]
    scope: Option<String>,
    /// Take the place of another program's entry of the same name
    #[arg(long)]
    replace: bool,
}

/// What an entry for this binary needs besides the binary's path.
pub(super) struct Mount {
    pub(super) name: &'static str,
    /// Where the programs are that the server runs, since a client gives it a bare `PATH`.
    pub(super) programs: Vec<(&'static str, PathBuf)>,
    /// What the user should know about this set-up.
    pub(super) notes: Vec<String>,
}

pub(super) fn servers(Servers { action, place }: Servers, config: &Config) -> Result<ExitCode> {
    let (target, dry_run) = (place.target(config)?, place.dry_run);
    let done = |what: String, change: Change| report(&target, dry_run, &what, &change);
    match action {
        Action::Add { name, env, command } => {
            let launch = Launch { command: anchored(command), variables: variables(&env)? };
            let what = if target.parks() {
                let there = if place.file.is_some() { ", with the same --file" } else { "" };
                format!(
                    "Added {name}, switched off: try `servers test {name}`, then `servers enable {name}`{there}"
                )
            } else {
                format!("Added {name}")
            };
            with_registry(config, async |registry| {
                registry.add(&target, &name, &launch, dry_run).await.map(|it| done(what, it))
            })
        }
        Action::Edit { name, env, unset_env, command } => {
            let edit = Edit { command: anchored(command), variables: variables(&env)?, unset: unset_env };
            with_registry(config, async |registry| {
                registry.edit(&target, &name, &edit, dry_run).map(|it| done(format!("Changed {name}"), it))
            })
        }
        Action::List { json } => with_registry(config, async |registry| {
            registry.list(&target).map(|servers| {
                print(if json { format!("{:#}", json!(servers)) } else { listing(&servers, &target) })
            })
        }),
        Action::Test(Named { name }) => with_registry(config, async |registry| {
            let probe = registry.test(&target, &name, dry_run).await?;
            print(probe.as_ref().map_or(format!("Dry run: {name} is valid, and was not started."), passed));
            Ok(())
        }),
        Action::Enable(Named { name }) => with_registry(config, async |registry| {
            registry.switch(&target, &name, true, dry_run).map(|it| done(format!("Switched {name} on"), it))
        }),
        Action::Disable(Named { name }) => with_registry(config, async |registry| {
            registry.switch(&target, &name, false, dry_run).map(|it| done(format!("Switched {name} off"), it))
        }),
        Action::Remove(Named { name }) => with_registry(config, async |registry| {
            registry.remove(&target, &name, dry_run).map(|it| done(format!("Removed {name}"), it))
        }),
    }
}

pub(super) fn install(install: Install, mount: Mount, config: &Config) -> Result<ExitCode> {
    let Install { place, name, env, scope, replace } = install;
    let name = name.as_deref().unwrap_or(mount.name);
    if place.client.is_none() && place.file.is_none() {
        let names: Vec<_> = Client::NAMED.iter().map(|(name, _)| *name).collect();
        let hint = format!("Pass --file PATH, or --client with one of: {}.", names.join(", "));
        return Err(Error::invalid("Which client?", hint));
    }
    let is_per_project = matches!(place.client, None | Some(Client::ClaudeCode | Client::VsCode));
    if scope.as_deref() == Some("project") && !is_per_project {
        return Err(Error::invalid(
            "With this client the entry would count for every project.",
            "Leave out --scope, or name the project's own file with --file in place of --client.",
        ));
    }
    let binary = std::env::current_exe().map_err(|error| {
        Error::new(
            Code::IoError,
            format!("This binary cannot find itself: {error}."),
            "Use `servers add` with its path.",
        )
    })?;
    if binary.components().any(|part| part.as_os_str() == "_npx") {
        print(
            "This binary is in the cache of npx, which npm may clear. For a lasting entry, install the package with npm install -g.",
        );
    }
    let own = variables(&env)?;
    let mut programs = mount.programs;
    programs.retain(|(name, _)| !own.iter().any(|variable| variable.name == *name));
    let found = programs.iter().map(|(name, path)| Variable {
        name: (*name).into(),
        value: Secret::new(path.display().to_string()),
    });
    let command = [binary.display().to_string()].into_iter().chain(given_flags(config)).collect();
    let launch = Launch { command, variables: found.chain(own).collect() };
    mount.notes.into_iter().chain(surprises(config, &launch)).for_each(print);

    let by_hand = |client: Client| {
        client.instructions(name, &launch, &programs.iter().map(|(name, _)| *name).collect::<Vec<_>>())
    };
    let target = match (place.client, &place.file) {
        (Some(client), None)
            if !client.is_edited() || (client == Client::ClaudeCode && scope.as_deref() == Some("user")) =>
        {
            print(by_hand(client)?);
            return Ok(ExitCode::SUCCESS);
        }
        _ => place.target(config)?,
    };
    with_registry(config, async |registry| {
        let change = registry.install(&target, name, &launch, replace, place.dry_run).await?;
        report(&target, place.dry_run, &format!("Installed {name}"), &change);
        if place.client == Some(Client::ClaudeCode) {
            print("To have it in every project, add --scope user.");
        }
        Ok(())
    })
}

impl Place {
    fn target(&self, config: &Config) -> Result<Target> {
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

/// What would make the installed server differ from what the user expects, though it passes its test.
fn surprises(config: &Config, launch: &Launch) -> Vec<String> {
    let missing = folders_given(config, "--project")
        .chain(folders_given(config, "--root"))
        .filter(|folder| !folder.exists())
        .map(|folder| format!("Warning: {} does not exist.", folder.display()));
    let left_behind = config
        .provenance
        .iter()
        .filter_map(|setting| setting.source.strip_prefix("variable "))
        .filter(|name| !launch.variables.iter().any(|variable| variable.name == *name))
        .map(|name| format!("Warning: this shell's {name} is not carried over. Give it with --env."));
    missing.chain(left_behind).collect()
}

fn folders_given<'a>(config: &'a Config, name: &'a str) -> impl Iterator<Item = PathBuf> + 'a {
    let flags = config.flags.iter().filter(move |flag| flag.name == name);
    flags.flat_map(values_of).filter_map(|word| word.as_str()).map(PathBuf::from)
}

fn values_of(flag: &Flag) -> &[serde_json::Value] {
    flag.value.as_array().map_or(std::slice::from_ref(&flag.value), Vec::as_slice)
}

/// The flags of this invocation again, with absolute paths, for a client to start the server with.
fn given_flags(config: &Config) -> Vec<String> {
    let mut flags = Vec::new();
    for flag in &config.flags {
        for word in values_of(flag) {
            flags.push(flag.name.to_owned());
            flags.extend(word.as_str().map(str::to_owned));
        }
    }
    flags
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
fn with_registry(config: &Config, work: impl AsyncFnOnce(&Registry) -> Result<()>) -> Result<ExitCode> {
    let processes = Arc::new(TokioProcesses::default());
    let environment = std::env::vars_os().collect();
    let registry =
        Registry::new(brukit_adapters::ports(), processes.clone(), config.state_dir.clone(), environment);
    runtime::run(async { work(&registry).await.map(|()| ExitCode::SUCCESS) }, move || processes.shutdown())
}

/// A client starts the server from a folder of its own choosing, so a relative path would break.
fn anchored(mut command: Vec<String>) -> Vec<String> {
    if let Some(program) = command.first_mut().filter(|program| program.contains(std::path::is_separator)) {
        let path: PathBuf = working_folder().join(&program).components().collect();
        if path.is_file() {
            *program = path.display().to_string();
        }
    }
    command
}

fn variables(options: &[String]) -> Result<Vec<Variable>> {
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

fn report(target: &Target, dry_run: bool, what: &str, change: &Change) {
    change.probe.iter().for_each(|probe| print(passed(probe)));
    let file = target.path().display();
    print(match &change.diff {
        diff if diff.is_empty() => format!("Nothing to change in {file}."),
        diff if dry_run => format!("{diff}Dry run: {file} was not changed."),
        diff => format!("{diff}{what}.\nSaved {file}. {}", target.next_step()),
    });
}

fn passed(probe: &Probe) -> String {
    let server = if probe.server.is_empty() { "the server" } else { &probe.server };
    format!(
        "The test passed: {server} offers {}.\n{}",
        count(probe.tools.len(), "tool"),
        probe.tools.join(", ")
    )
}

fn listing(servers: &[Listed], target: &Target) -> String {
    if servers.is_empty() {
        return format!("{} has no servers.", target.path().display());
    }
    let width = servers.iter().map(|server| server.name.chars().count()).max().unwrap_or(0).min(32);
    let line = |server: &Listed| {
        let state = json!(server.state);
        let words: Vec<&str> =
            server.reason.iter().chain(&server.command).chain(&server.args).map(String::as_str).collect();
        let variables =
            if server.env.is_empty() { String::new() } else { format!("  [env: {}]", server.env.join(", ")) };
        let line = format!(
            "{:width$}  {:8}  {}{variables}",
            server.name,
            state.as_str().unwrap_or_default(),
            words.join(" ")
        );
        line.replace(char::is_control, " ") + "\n"
    };
    servers.iter().map(line).collect()
}
