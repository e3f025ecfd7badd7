//! The command line of bruno-mcp.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use brukit_adapters::{Keychain, TokioProcesses};
use brukit_bru::BruCli;
use brukit_config::{Config, Flag, Server};
use brukit_core::bruno::{Bruno, Hosts, Policy, RunSettings, Settings};
use brukit_core::ports::storage::Limit;
use brukit_core::{Call, Client, Code, Error, Result};
use clap::{CommandFactory, Parser, Subcommand};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::doctor::Check;
use super::install::{Mount, PROGRAM_VARIABLES};
use super::{
    Binary, SharedCommand, SharedFlags, Terminal, bruno_checks, bulk, check, convert, flag, import,
    install_bru, login, openapi, secret,
};
use crate::catalogue::{Product, Reply, Selection};

/// What `bru` needs on a network with a proxy or an authority of its own.
const NETWORK_VARIABLES: &[&str] = &[
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "NO_PROXY",
    "no_proxy",
    "NODE_EXTRA_CA_CERTS",
];

/// Lets AI agents explore, edit and run Bruno API collections.
///
/// Without a command it is an MCP server on stdin and stdout.
#[derive(Parser)]
#[command(name = Bruno::NAME, version)]
struct CommandLine {
    /// Allow the collections below this folder, besides the configured ones; repeatable
    #[arg(long = "root", global = true, value_name = "DIR")]
    roots: Vec<String>,
    #[command(flatten)]
    shared: SharedFlags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Shared(SharedCommand),
    /// Find the faults in a collection; exits with 1 if there are errors
    Check(check::Arguments),
    /// Send a collection's requests and write reports; exits with 1 if the run fails, and 2 if it cannot be made
    Run(Box<super::run::Arguments>),
    /// Log in with a browser for a collection's OAuth 2 authorization-code grant; runs then use the tokens
    Login(Box<login::Login>),
    /// Remove stored logins from the keychain
    Logout(Box<login::Target>),
    /// Compare a collection with its API description, or bring it up to date
    Openapi(openapi::Arguments),
    /// Add an export of Postman or Insomnia, a HAR file or an API description; exits with 1 if it lists losses
    Import(import::Arguments),
    /// Rewrite a collection as YAML or as .bru; exits with 1 if it lists losses
    Convert(convert::Arguments),
    /// Manage secret values without showing them to a model
    Secret(secret::Arguments),
    /// Download the Bruno CLI with npm into your data folder, where the server finds it
    InstallBru {
        /// One of the versions that brukit is tested with
        #[arg(long, value_parser = install_bru::VALIDATED, default_value = install_bru::VALIDATED[0])]
        cli_version: String,
    },
}

/// Runs bruno-mcp with the arguments of this process.
pub fn main() -> ExitCode {
    let line: CommandLine = super::parse();
    let with_verdict = match &line.command {
        Some(Command::Openapi(arguments)) => Some(arguments.wants_json()),
        Some(Command::Import(arguments)) => Some(arguments.manner.json),
        Some(Command::Convert(arguments)) => Some(arguments.manner.json),
        Some(Command::Run(arguments)) => Some(arguments.wants_json()),
        Some(Command::Login(arguments)) => Some(arguments.target.json),
        Some(Command::Logout(target)) => Some(target.json),
        _ => None,
    };
    if let Some(wants_json) = with_verdict {
        return super::finish_with_verdict(Bruno::NAME, run(line), wants_json);
    }
    let owes_report = matches!(line.command, Some(Command::Shared(SharedCommand::Doctor { json: true, .. })));
    super::finish(Bruno::NAME, run(line), owes_report)
}

fn run(line: CommandLine) -> Result<ExitCode> {
    let roots = Flag { adds: true, ..flag("--root", "bruno.allowed_roots", json!(line.roots)) };
    let config = line.shared.load(Server::Bruno, [(!line.roots.is_empty()).then_some(roots)])?;
    let settings = settings(&config);
    let shared = |settings| bulk::Line { settings, roots: &line.roots, is_read_only: line.shared.read_only };
    let command = match line.command {
        Some(Command::Import(arguments)) => return import::run(arguments, shared(settings)),
        Some(Command::Convert(arguments)) => return convert::run(arguments, shared(settings)),
        Some(Command::Check(arguments)) => return check::run(arguments, settings),
        Some(Command::Openapi(arguments)) => {
            return openapi::run(arguments, settings, &line.roots, line.shared.read_only);
        }
        Some(Command::Run(arguments)) => {
            return super::run::run(*arguments, &config, &line.roots, line.shared.read_only);
        }
        Some(Command::Login(arguments)) => return login::login(*arguments, &config, &line.roots),
        Some(Command::Logout(target)) => return login::logout(&target, &config, &line.roots),
        Some(Command::Secret(arguments)) => return secret::run(arguments, settings),
        Some(Command::InstallBru { cli_version }) => {
            return install_bru::run(&settings.run.managed_cli_folder, &cli_version);
        }
        Some(Command::Shared(command)) => Some(command),
        None => None,
    };
    let selection = Selection { read_only: config.bruno.read_only, toolsets: &config.bruno.toolsets };
    super::run(
        command,
        super::dispatcher(connect_for_runs(settings, &config)?, &selection, &config)?,
        &config,
        CommandLine::command,
    )
}

impl Binary for Bruno {
    const ENTRY: &str = "bruno";
    const ADVICE: &[&str] = bruno_checks::ADVICE;

    fn mount(&self, _: &Config) -> Mount {
        let mut mount = Mount { programs: Vec::new(), needs: NETWORK_VARIABLES, notes: Vec::new() };
        match self.cli_status() {
            Ok(cli) => {
                mount
                    .programs
                    .extend(PROGRAM_VARIABLES.into_iter().zip([cli.path].into_iter().chain(cli.node)));
            }
            Err(error) => mount.notes.push(format!(
                "{} For runs, use `bruno-mcp install-bru` and install again.",
                error.message()
            )),
        }
        if self.survey_workspaces().problem.is_some() {
            mount
                .notes
                .push("Unless the entry has --root DIR, no folder of collections is allowed yet.".into());
        }
        mount
    }

    fn examine(&self, config: &Config) -> Vec<Check> {
        bruno_checks::all(self, config)
    }
}

/// The use cases on the real adapters, for a command that sends nothing.
pub(super) fn connect(settings: Settings) -> Bruno {
    connect_with(adapter(&settings), settings)
}

/// The same with all that the user has configured for runs.
pub(super) fn connect_for_runs(settings: Settings, config: &Config) -> Result<Bruno> {
    let bru = adapter(&settings).with_fast_scripts(config.bruno.fast_scripts);
    Ok(connect_with(bru, settings).with_policy(policy(config)?))
}

pub(super) fn connect_with(bru: BruCli, settings: Settings) -> Bruno {
    Bruno::with_bru(brukit_adapters::ports(), Arc::new(Keychain::default()), Arc::new(bru), settings)
}

pub(super) fn adapter(settings: &Settings) -> BruCli {
    BruCli::new(brukit_adapters::ports(), Arc::new(TokioProcesses::default()), settings.run.clone())
}

/// A call of `tool` by the person at the terminal.
pub(super) fn terminal_call(tool: &'static str, arguments: &Value) -> Call {
    Call {
        tool,
        arguments: arguments.as_object().cloned().unwrap_or_default(),
        client: Some(Client { name: Bruno::NAME.into(), version: Some(env!("CARGO_PKG_VERSION").into()) }),
        caller: Arc::new(Terminal),
    }
}

/// The outcome of a call that may have changed files, once it is in the audit log.
pub(super) fn observed(bruno: &Bruno, call: &Call, outcome: Result<Value>) -> Result<Value> {
    let mut outcome = outcome.map(Reply::Json);
    bruno.observe(call, &mut outcome);
    match outcome? {
        Reply::Json(reply) => Ok(reply),
        Reply::Text { .. } => Ok(Value::Null),
    }
}

/// The input of a use case, from arguments that a command has put together.
pub(super) fn typed<Input: DeserializeOwned>(arguments: &Value) -> Result<Input> {
    Input::deserialize(arguments)
        .map_err(|_| Error::new(Code::Internal, "The command built a wrong input.", "Please report this."))
}

/// A malformed host stops the start, as any other bad setting does.
fn policy(config: &Config) -> Result<Policy> {
    let hosts = |key: &str, given: Option<&[String]>| {
        let source = config.provenance.iter().find(|setting| setting.key == key);
        let source = source.map_or("default", |setting| &setting.source);
        given.map(Hosts::parse).transpose().map_err(|error| error.within(format!("{source}: {key}")))
    };
    let (mut policy, bruno) = (Policy::default(), &config.bruno);
    policy.allowed_hosts = hosts("bruno.allowed_hosts", bruno.allowed_hosts.as_deref())?;
    policy.read_only_hosts = hosts("bruno.read_only_hosts", bruno.read_only_hosts.as_deref())?;
    policy.allow_unguarded_cli = bruno.allow_unguarded_cli;
    policy.mask_response_credentials = bruno.mask_response_credentials;
    Ok(policy)
}

pub(super) fn settings(config: &Config) -> Settings {
    let bruno = &config.bruno;
    let limit = |most, setting| Limit { most, setting };
    Settings {
        workspace_paths: bruno.workspace_paths.clone(),
        allowed_roots: bruno.allowed_roots.clone(),
        desktop_folder: bruno.desktop_dir.clone(),
        state_folder: config.state_dir.clone(),
        file_limit: limit(bruno.source_file_limit_bytes, "BRUNO_MCP_SOURCE_FILE_LIMIT_BYTES"),
        snapshot_byte_limit: limit(
            bruno.collection_snapshot_limit_bytes,
            "BRUNO_MCP_COLLECTION_SNAPSHOT_LIMIT_BYTES",
        ),
        snapshot_file_limit: limit(
            bruno.collection_snapshot_file_limit,
            "BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT",
        ),
        run: RunSettings {
            cli_path: bruno.cli_path.clone(),
            node_path: bruno.node_path.clone(),
            managed_cli_folder: config.data_dir.join("bru"),
            temporary_folder: std::env::temp_dir(),
            timeout: Duration::from_millis(bruno.run_timeout_ms),
            output_limit: limit(bruno.run_output_limit_bytes, "BRUNO_MCP_RUN_OUTPUT_LIMIT_BYTES"),
            report_limit: limit(bruno.run_report_limit_bytes, "BRUNO_MCP_RUN_REPORT_LIMIT_BYTES"),
            concurrency: limit(bruno.run_concurrency, "BRUNO_MCP_RUN_CONCURRENCY"),
            server_environment: std::env::vars_os().collect(),
            pass_environment: bruno.run_pass_env.clone(),
            allow_developer_sandbox: bruno.allow_developer_sandbox,
            allow_insecure_tls: bruno.allow_insecure_tls,
            warm_for: bruno.warm_cli.then(|| Duration::from_millis(bruno.warm_cli_idle_ms)),
        },
    }
}
