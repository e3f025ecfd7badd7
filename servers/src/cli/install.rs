//! `install`: this binary in a client's configuration.

use std::path::PathBuf;
use std::process::ExitCode;

use brukit_config::Config;
use brukit_core::ports::secrets::Secret;
use brukit_core::registry::{Client, Installation, Launch, Variable};
use brukit_core::{Code, Error, Result};
use clap::Args;

use super::print;
use super::registry::{Place, folders_given, report, values_of, variables, with_registry};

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
    /// The variables that those programs need if this shell has them, and that a client does not pass on.
    pub(super) needs: &'static [&'static str],
    /// What the user should know about this set-up.
    pub(super) notes: Vec<String>,
}

pub(super) fn run(install: Install, mount: Mount, config: &Config) -> Result<ExitCode> {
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
    mount.notes.into_iter().chain(surprises(config, &launch, mount.needs)).for_each(print);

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
    let is_chosen = |name: &str| settings_from_variables(config).any(|given| given == name);
    let guessed = programs.iter().map(|(name, _)| *name).filter(|name| !is_chosen(name)).collect();
    let installation = Installation { launch, guessed, replace };
    with_registry(config, async |registry| {
        let change = registry.install(&target, name, &installation, place.dry_run).await?;
        report(&target, place.dry_run, &format!("Installed {name}"), &change);
        if place.client == Some(Client::ClaudeCode) {
            print("To have it in every project, add --scope user.");
        }
        Ok(())
    })
}

/// What would make the installed server differ from what the user expects, though it passes its test.
fn surprises(config: &Config, launch: &Launch, needs: &[&str]) -> Vec<String> {
    let missing = folders_given(config, "--project")
        .chain(folders_given(config, "--root"))
        .filter(|folder| !folder.exists())
        .map(|folder| format!("Warning: {} does not exist.", folder.display()));
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let left_behind = settings_from_variables(config)
        .chain(needs.iter().copied().filter(is_set))
        .filter(|name| !launch.variables.iter().any(|variable| variable.name.eq_ignore_ascii_case(name)))
        .map(|name| format!("Warning: this shell's {name} is not carried over. Give it with --env."));
    missing.chain(left_behind).collect()
}

fn settings_from_variables(config: &Config) -> impl Iterator<Item = &str> {
    config.provenance.iter().filter_map(|setting| setting.source.strip_prefix("variable "))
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
