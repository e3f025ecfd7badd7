//! `install`: this binary in a client's configuration.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use brukit_config::Config;
use brukit_core::ports::secrets::Secret;
use brukit_core::registry::{Client, Installation, Launch, Scope, Target, Variable, starts_with_placeholder};
use brukit_core::{Error, Result};
use clap::Args;

use super::destination::Destination;
use super::registry::{Clients, folders_given, own_binary, passed, report, variables, words_of};
use super::{count, print};

#[derive(Args)]
pub(super) struct Install {
    #[command(flatten)]
    destination: Destination,
    /// A variable for the server; KEY alone asks for the value unseen
    #[arg(long, value_name = "KEY[=VALUE]", allow_hyphen_values = true)]
    env: Vec<String>,
    /// Take the place of another program's entry of the same name
    #[arg(long)]
    replace: bool,
    /// Write an entry without absolute paths into the project's file, for a team to commit
    #[arg(long)]
    portable: bool,
}

/// What an entry for this binary needs besides the binary's path.
pub(super) struct Mount {
    /// Where the programs are that the server runs, since a client gives it a bare `PATH`.
    pub(super) programs: Vec<(&'static str, PathBuf)>,
    /// The variables that those programs need if this shell has them, and that a client does not pass on.
    pub(super) needs: &'static [&'static str],
    /// What the user should know about this set-up.
    pub(super) notes: Vec<String>,
}

/// The variables that hold [`Mount::programs`].
pub(super) const PROGRAM_VARIABLES: [&str; 2] = ["BRUNO_CLI_PATH", "BRUNO_MCP_NODE_PATH"];

/// One run of the command.
struct Job<'a> {
    clients: Clients,
    name: &'a str,
    installation: Installation,
    is_portable: bool,
    dry_run: bool,
}

pub(super) fn run(install: Install, usual_name: &str, mount: Mount, config: &Config) -> Result<ExitCode> {
    let Install { mut destination, env, replace, portable } = install;
    if portable && *destination.scope.get_or_insert(Scope::Project) == Scope::User {
        return Err(Error::invalid("A portable entry belongs in a project's file.", "Leave out --scope."));
    }
    let clients = Clients::new(config);
    let targets = destination.targets(&clients, config)?;
    let own = variables(&env)?;
    if portable {
        for variable in own.iter().filter(|variable| !starts_with_placeholder(variable.value.expose())) {
            print(format!("Warning: whoever gets this file can read the value of {}.", variable.name));
        }
    }
    let mut programs = if portable { Vec::new() } else { mount.programs };
    programs.retain(|(name, _)| !own.iter().any(|variable| variable.name == *name));
    let public: Vec<&str> = programs.iter().map(|(name, _)| *name).collect();
    let launch = launch(config, portable, &programs, own)?;
    mount.notes.into_iter().chain(surprises(config, &launch, mount.needs)).for_each(print);

    let name = destination.name.as_deref().unwrap_or(usual_name);
    let Destination { place, scope, all, .. } = &destination;
    let by_hand =
        place.client.filter(|_| place.file.is_none()).map(|it| it.instructions(name, &launch, &public));
    if place.client == Some(Client::ClaudeCode)
        && *scope == Some(Scope::User)
        && let Some(line) = by_hand
    {
        print(
            "Nothing is changed here. `install --file ~/.claude.json` would save the entry without this step.",
        );
        print(line?);
        return Ok(ExitCode::SUCCESS);
    }
    let is_chosen = |name: &&str| settings_from_variables(config).any(|given| given == *name);
    let guessed = if portable {
        PROGRAM_VARIABLES.into()
    } else {
        public.into_iter().filter(|it| !is_chosen(it)).collect()
    };
    let installation = Installation { launch, guessed, replace };
    let job = Job { clients, name, installation, is_portable: portable, dry_run: place.dry_run };
    job.clients.run(async {
        match targets.as_slice() {
            [target] if !all => job.install(target).await?,
            targets => return job.install_all(targets).await,
        }
        match (place.client, by_hand) {
            _ if portable => {}
            (Some(Client::ClaudeCode), Some(_)) => {
                print("To have it in every project, use --all or --scope user.")
            }
            (Some(Client::VsCode | Client::Codex | Client::Gemini), Some(entry)) => {
                print(format!("\nThe same entry, if you want it somewhere else by hand. {}", entry?));
            }
            _ => {}
        }
        Ok(())
    })
}

impl Job<'_> {
    async fn install(&self, target: &Target) -> Result<()> {
        let Self { clients, name, installation, is_portable, dry_run } = self;
        let change = clients.registry.install_as(*is_portable, target, name, installation, *dry_run).await?;
        match self.obstacles(target)?.as_slice() {
            [] => report(target, *dry_run, &format!("Installed {name}"), &change),
            obstacles => {
                change.probe.iter().for_each(|probe| print(passed(probe)));
                print(format!(
                    "{}{name} is in {}, but will not work yet:",
                    change.diff,
                    target.path().display()
                ));
                obstacles.iter().for_each(print);
            }
        }
        Ok(())
    }

    /// A client whose file cannot be changed does not keep the others from theirs.
    async fn install_all(&self, targets: &[Target]) -> Result<()> {
        let Self { clients, name, installation, is_portable, dry_run } = self;
        let mut failures = 0;
        for target in targets {
            let file = target.path().display();
            let outcome =
                clients.registry.install_as(*is_portable, target, name, installation, *dry_run).await;
            let line = match outcome.and_then(|change| Ok((change.diff.is_empty(), self.obstacles(target)?)))
            {
                Err(error) => {
                    failures += 1;
                    format!("FAILED. {} {}", error.message(), error.hint())
                }
                Ok((_, obstacles)) if !obstacles.is_empty() => {
                    format!("{name} is in {file}, but will not work yet:\n{}", obstacles.join("\n"))
                }
                Ok((true, _)) => format!("Nothing to change in {file}."),
                Ok(_) if *dry_run => format!("Dry run: {name} would be saved in {file}."),
                Ok(_) => format!("Tested {name} and saved it in {file}. {}", target.next_step()),
            };
            print(format!("{}: {line}", target.client().name()));
        }
        if failures == 0 {
            return Ok(());
        }
        let message = format!("{} of {} could not be set up.", failures, count(targets.len(), "client"));
        Err(Error::invalid(message, "See above, and repeat the command once that is put right."))
    }

    /// A line for each thing that keeps the saved entry from working.
    fn obstacles(&self, target: &Target) -> Result<Vec<String>> {
        let found =
            if self.dry_run { Vec::new() } else { self.clients.registry.obstacles(target, self.name)? };
        Ok(found.iter().map(|it| format!("  {} {}", it.message(), it.hint())).collect())
    }
}

/// This binary, with the flags of this invocation.
fn launch(
    config: &Config,
    is_portable: bool,
    programs: &[(&str, PathBuf)],
    own: Vec<Variable>,
) -> Result<Launch> {
    let binary = own_binary()?;
    if !is_portable && binary.components().any(|part| part.as_os_str() == "_npx") {
        print(
            "This binary is in the cache of npx, which npm may clear. For a lasting entry, install the package with npm install -g.",
        );
    }
    let text = |path: &Path| path.display().to_string();
    let mut command = vec![text(&binary)];
    for flag in &config.flags {
        for word in words_of(flag) {
            command.push(flag.name.to_owned());
            command.extend(word);
        }
    }
    let found =
        programs.iter().map(|(name, path)| Variable { name: (*name).into(), value: Secret::new(text(path)) });
    Ok(Launch { command, variables: found.chain(own).collect() })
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
