//! `servers`: any MCP server in a client's configuration.

use std::process::ExitCode;

use brukit_config::Config;
use brukit_core::Result;
use brukit_core::registry::{Edit, Launch, Listed, Target};
use clap::{Args, Subcommand};
use serde_json::json;

use super::print;
use super::registry::{Clients, Place, in_working_folder, passed, report, variables};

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

pub(super) fn run(Servers { action, place }: Servers, config: &Config) -> Result<ExitCode> {
    let clients = Clients::new(config);
    let (registry, dry_run) = (&clients.registry, place.dry_run);
    let any_file = || Target::file(in_working_folder(&place.file.clone().unwrap_or_default()));
    let target = place.target(&clients, None, config)?.unwrap_or_else(any_file);
    let (what, change) = match action {
        Action::Add { name, env, command } => {
            let launch = Launch { command: anchored(command), variables: variables(&env)? };
            let what = if target.parks() {
                let there = match (&place.file, place.client) {
                    (Some(_), _) => ", with the same --file",
                    (None, Some(_)) => ", with the same --client",
                    (None, None) => "",
                };
                format!(
                    "Added {name}, switched off: try `servers test {name}`, then `servers enable {name}`{there}"
                )
            } else {
                format!("Added {name}")
            };
            return clients.run(async {
                report(&target, dry_run, &what, &registry.add(&target, &name, &launch, dry_run).await?);
                Ok(())
            });
        }
        Action::List { json } => {
            let servers = registry.list(&target)?;
            print(if json { format!("{:#}", json!(servers)) } else { listing(&servers, &target) });
            return Ok(ExitCode::SUCCESS);
        }
        Action::Test(Named { name }) => {
            return clients.run(async {
                let probe = registry.test(&target, &name, dry_run).await?;
                print(
                    probe.as_ref().map_or(format!("Dry run: {name} is valid, and was not started."), passed),
                );
                for obstacle in registry.obstacles(&target, &name)? {
                    print(format!("Note: {} {}", obstacle.message(), obstacle.hint()));
                }
                Ok(())
            });
        }
        Action::Edit { name, env, unset_env, command } => {
            let edit = Edit { command: anchored(command), variables: variables(&env)?, unset: unset_env };
            (format!("Changed {name}"), registry.edit(&target, &name, &edit, dry_run)?)
        }
        Action::Enable(Named { name }) => {
            (format!("Switched {name} on"), registry.switch(&target, &name, true, dry_run)?)
        }
        Action::Disable(Named { name }) => {
            (format!("Switched {name} off"), registry.switch(&target, &name, false, dry_run)?)
        }
        Action::Remove(Named { name }) => {
            (format!("Removed {name}"), registry.remove(&target, &name, dry_run)?)
        }
    };
    report(&target, dry_run, &what, &change);
    Ok(ExitCode::SUCCESS)
}

/// A client starts the server from a folder of its own choosing, so a relative path would break.
fn anchored(mut command: Vec<String>) -> Vec<String> {
    if let Some(program) = command.first_mut().filter(|program| program.contains(std::path::is_separator)) {
        let path = in_working_folder(program.as_ref());
        if path.is_file() {
            *program = path.display().to_string();
        }
    }
    command
}

fn listing(servers: &[Listed], target: &Target) -> String {
    if servers.is_empty() {
        return format!("{} has no servers.", target.path().display());
    }
    let width = servers.iter().map(|server| server.name.chars().count()).max().unwrap_or(0).min(32);
    let line = |server: &Listed| {
        let state = json!(server.state);
        let words: Vec<&str> =
            server.command.iter().chain(&server.args).chain(&server.reason).map(String::as_str).collect();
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
