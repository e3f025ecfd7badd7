//! The clients' files that `install` and `uninstall` are pointed at.

use brukit_config::Config;
use brukit_core::registry::{Client, Scope, Target};
use brukit_core::{Code, Error, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::registry::{Clients, Place, folders, require_project};

#[derive(Args)]
pub(super) struct Destination {
    #[command(flatten)]
    pub(super) place: Place,
    /// Every client that is on this machine
    #[arg(long, conflicts_with_all = ["client", "file"])]
    pub(super) all: bool,
    /// The entry's name [default: bruto or bruno]
    #[arg(long)]
    pub(super) name: Option<String>,
    /// The project's file or your own; for claude-code, `install` with user prints a command [default: project for claude-code and vscode, else user]
    #[arg(long, value_parser = scopes())]
    pub(super) scope: Option<Scope>,
}

fn scopes() -> impl TypedValueParser<Value = Scope> {
    PossibleValuesParser::new(["project", "user"])
        .map(|it| if it == "user" { Scope::User } else { Scope::Project })
}

impl Destination {
    /// The file of each client in which a new entry goes.
    pub(super) fn targets(&self, clients: &Clients, config: &Config) -> Result<Vec<Target>> {
        if !self.all {
            return Ok(vec![self.only_target(clients, config)?]);
        }
        let (folders, scope) = (folders(config)?, self.scope.unwrap_or(Scope::User));
        require_project(scope, &folders)?;
        let found = clients.registry.found_clients(&folders).into_iter();
        let targets: Vec<_> =
            found.flat_map(|it| clients.registry.targets(it, scope, &folders).into_iter().next()).collect();
        if targets.is_empty() {
            let message = "No client was found that has such a file.";
            return Err(Error::new(
                Code::NotFound,
                message,
                format!("Start yours once, or name it. {}", how_to_choose()),
            ));
        }
        Ok(targets)
    }

    pub(super) fn only_target(&self, clients: &Clients, config: &Config) -> Result<Target> {
        if self.place.client.is_none() && self.place.file.is_none() {
            return Err(Error::invalid("Which client?", format!("{} Or pass --all.", how_to_choose())));
        }
        self.place.target(clients, self.scope, config)?.ok_or_else(|| {
            Error::invalid(
                "That file does not show which client reads it, so it was left as it is.",
                "Check the path, or add --client to say whose shape the entry should have.",
            )
        })
    }
}

fn how_to_choose() -> String {
    let names: Vec<_> = Client::NAMED.iter().map(|(name, _)| *name).collect();
    format!("Pass --file PATH, or --client with one of: {}.", names.join(", "))
}
