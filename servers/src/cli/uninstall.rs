//! `uninstall`: this binary out of a client's configuration.

use std::process::ExitCode;

use brukit_config::Config;
use brukit_core::registry::{Scope, Target};
use brukit_core::{Error, Result};

use super::destination::Destination;
use super::registry::{Clients, folders, own_binary, report};
use super::{count, print};

pub(super) fn run(destination: &Destination, usual_name: &str, config: &Config) -> Result<ExitCode> {
    let clients = Clients::new(config);
    let name = destination.name.as_deref().unwrap_or(usual_name);
    let (binary, dry_run) = (own_binary()?, destination.place.dry_run);
    let (mut removed, mut failures) = (0, Vec::new());
    for files in files_in_turn(destination, &clients, config)? {
        for target in files {
            match clients.registry.uninstall(&target, name, &binary, dry_run) {
                Ok(change) if change.diff.is_empty() => {}
                Ok(change) => {
                    removed += 1;
                    report(&target, dry_run, &format!("Removed {name}"), &change);
                }
                Err(error) if destination.all => failures.push(error.message().to_owned()),
                Err(error) => return Err(error),
            }
        }
        if removed > 0 {
            break;
        }
    }
    if !failures.is_empty() {
        let message =
            format!("{} could not be changed.\n{}", count(failures.len(), "file"), failures.join("\n"));
        return Err(Error::invalid(message, "Repeat the command once that is put right."));
    }
    if removed == 0 {
        print(format!("Nothing to change: there is no entry named {name}."));
    }
    Ok(ExitCode::SUCCESS)
}

/// Groups of files, of which a later one counts only if the earlier ones have no entry. So a project's file
/// is not changed along with the user's own, unless `--all` asks for that.
fn files_in_turn(destination: &Destination, clients: &Clients, config: &Config) -> Result<Vec<Vec<Target>>> {
    if destination.all {
        let mut targets = clients.every_target(&folders(config)?);
        targets.retain(|target| destination.scope.is_none_or(|scope| scope == target.scope()));
        return Ok(vec![targets]);
    }
    let usual = destination.only_target(clients, config)?;
    if destination.place.file.is_some() {
        return Ok(vec![vec![usual]]);
    }
    let scopes = match (destination.scope, usual.scope()) {
        (Some(scope), _) => vec![scope],
        (None, Scope::User) => vec![Scope::User, Scope::Project],
        (None, _) => vec![Scope::Project, Scope::User],
    };
    let folders = folders(config)?;
    Ok(scopes.into_iter().map(|scope| clients.registry.targets(usual.client(), scope, &folders)).collect())
}
