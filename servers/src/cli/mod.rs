//! The command line that both binaries share.

pub(crate) mod bruno;
mod bruno_checks;
mod bruno_guards;
pub(crate) mod bruto;
mod bulk;
mod call;
mod check;
mod collection;
mod convert;
mod destination;
mod doctor;
mod import;
mod install;
mod install_bru;
mod login;
mod openapi;
mod progress;
mod registry;
mod run;
mod runtime;
mod secret;
mod sending;
mod servers;
mod uninstall;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use brukit_config::{Config, Flag, Invocation, Server};
use brukit_core::{Caller, Code, Error, Result, without_dots};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, Parser, Subcommand};
use serde_json::{Value, json};

use crate::catalogue::{Dispatcher, Product, Selection, reference};

/// What the shared commands need to know about one binary.
trait Binary: Product {
    /// The usual name of its entry in a client's configuration.
    const ENTRY: &str;
    /// What `doctor` says about the troubles that it cannot see.
    const ADVICE: &[&str];

    /// What an entry in a client's configuration needs.
    fn mount(&self, config: &Config) -> install::Mount;

    /// The state of all that this server depends on.
    fn examine(&self, config: &Config) -> Vec<doctor::Check>;
}

/// The flags of both binaries.
#[derive(Args)]
struct SharedFlags {
    /// Read this TOML file in place of brukit/config.toml in your configuration folder
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Offer only the tools that change nothing
    #[arg(long, global = true)]
    read_only: bool,
    /// Offer only these groups of tools, separated by commas
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    toolsets: Vec<String>,
}

/// The commands of both binaries.
#[derive(Subcommand)]
enum SharedCommand {
    /// List the tools
    Tools {
        /// Print them as tools/list does, with their schemas
        #[arg(long)]
        json: bool,
        /// Print the tool reference
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
    },
    /// Run one tool and print its result; exits with 1 if it fails
    Call {
        /// The tool's name
        tool: String,
        /// Its arguments as a JSON object, or - to read them from stdin
        #[arg(value_name = "JSON")]
        arguments: Option<String>,
    },
    /// Add this server to an MCP client, test it and switch it on
    Install(install::Install),
    /// Take this server out of an MCP client again
    Uninstall(destination::Destination),
    /// Manage the servers in an MCP client's configuration
    Servers(servers::Servers),
    /// Show the effective settings and find problems; exits with 1 if there are any
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Also check this server's entries in a client's file that is in an unusual place
        #[arg(long, value_name = "PATH")]
        file: Option<PathBuf>,
    },
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl SharedFlags {
    /// The configuration, with these flags and the binary's `own` on top.
    fn load(&self, server: Server, own: impl IntoIterator<Item = Option<Flag>>) -> Result<Config> {
        let (read_only, toolsets) = match server {
            Server::Bruto => ("bruto.read_only", "bruto.toolsets"),
            Server::Bruno => ("bruno.read_only", "bruno.toolsets"),
        };
        let shared = [
            self.read_only.then(|| flag("--read-only", read_only, json!(true))),
            (!self.toolsets.is_empty()).then(|| flag("--toolsets", toolsets, json!(self.toolsets))),
        ];
        let invocation = Invocation {
            file: self.config.clone(),
            variables: std::env::vars_os().collect(),
            flags: shared.into_iter().chain(own).flatten().collect(),
            working_folder: working_folder(),
        };
        let config = brukit_config::load(server, &invocation)
            .map_err(|error| Error::invalid(error.to_string(), "Correct or remove it, and start again."))?;
        runtime::start_logging(&config.log_level);
        config.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(config)
    }
}

/// The arguments of this process. A stray word is not quoted back, because it is often a credential
/// that lost its `--env` or its `KEY=`.
fn parse<Line: Parser>() -> Line {
    Line::try_parse().unwrap_or_else(|mut error| {
        let is_flag = |word: &ContextValue| word.to_string().starts_with('-');
        if error.kind() == ErrorKind::UnknownArgument
            && !error.get(ContextKind::InvalidArg).is_some_and(is_flag)
        {
            let tip = "a word fits no place below; it is not shown, as it may be a credential";
            error.insert(ContextKind::InvalidArg, ContextValue::String("********".into()));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

fn flag(name: &'static str, key: &'static str, value: Value) -> Flag {
    Flag { name, key, value, adds: false }
}

/// Offers `product` with the chosen tools, or says which setting names an unknown toolset.
fn dispatcher<P: Product>(
    product: P,
    selection: &Selection<'_>,
    config: &Config,
) -> Result<Arc<Dispatcher<P>>> {
    Dispatcher::new(product, selection).map(Arc::new).map_err(|error| {
        let setting = config.provenance.iter().find(|setting| setting.key.ends_with(".toolsets"));
        let source = setting.map_or("toolsets", |setting| &setting.source);
        Error::invalid(format!("{source}: {}", error.message()), error.hint())
    })
}

/// Runs a shared command, or with none the server.
fn run<P: Binary>(
    command: Option<SharedCommand>,
    dispatcher: Arc<Dispatcher<P>>,
    config: &Config,
    definition: fn() -> clap::Command,
) -> Result<ExitCode> {
    match command {
        None => run_product(&dispatcher, async {
            crate::mcp::serve(dispatcher.clone()).await.map_err(|reason| {
                Error::new(Code::IoError, reason, "Start this server from an MCP client, or see --help.")
            })?;
            Ok(ExitCode::SUCCESS)
        }),
        Some(SharedCommand::Call { tool, arguments }) => call::run(&dispatcher, tool, arguments),
        Some(SharedCommand::Tools { json, markdown }) => {
            let tools = dispatcher.tools();
            print(match (json, markdown) {
                (true, _) => {
                    format!("{:#}", json!(tools.iter().map(crate::mcp::describe).collect::<Vec<_>>()))
                }
                (_, true) => reference::markdown(tools),
                _ => reference::summary(tools),
            });
            Ok(ExitCode::SUCCESS)
        }
        Some(SharedCommand::Install(install)) => {
            install::run(install, P::ENTRY, dispatcher.product().mount(config), config)
        }
        Some(SharedCommand::Uninstall(destination)) => uninstall::run(&destination, P::ENTRY, config),
        Some(SharedCommand::Servers(servers)) => servers::run(servers, config),
        Some(SharedCommand::Doctor { json, file }) => {
            let (examined, config) = (dispatcher.clone(), config.clone());
            run_blocking(&dispatcher, move || Ok(doctor::report(examined.product(), &config, file, json)))
        }
        Some(SharedCommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition(), P::NAME, &mut script);
            print(String::from_utf8_lossy(&script));
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// Runs `work`, and then ends whatever the product still has going.
fn run_product<P: Product>(
    dispatcher: &Arc<Dispatcher<P>>,
    work: impl Future<Output = Result<ExitCode>>,
) -> Result<ExitCode> {
    let dispatcher = dispatcher.clone();
    runtime::run(work, move || dispatcher.product().shutdown())
}

/// The same for `work` that blocks, so that a signal is still heard.
fn run_blocking<P: Product>(
    dispatcher: &Arc<Dispatcher<P>>,
    work: impl FnOnce() -> Result<ExitCode> + Send + 'static,
) -> Result<ExitCode> {
    run_product(dispatcher, runtime::blocking(work))
}

/// Ends a binary: a failure goes to stderr, with its hint.
fn finish(name: &str, outcome: Result<ExitCode>, owes_report: bool) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        if owes_report {
            doctor::report_bad_settings(name, &error);
        }
        complain(name, &error);
        ExitCode::FAILURE
    })
}

/// The same for a command whose 1 is a verdict, so that it exits with 2 if it could not do its work.
fn finish_with_verdict(name: &str, outcome: Result<ExitCode>, wants_json: bool) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        if wants_json {
            print(format!("{:#}", json!({ "error": error.to_json() })));
        }
        complain(name, &error);
        ExitCode::from(2)
    })
}

fn complain(name: &str, error: &Error) {
    drop(writeln!(std::io::stderr(), "{name}: {}\n{}", error.message(), for_the_user(error.hint())));
}

/// A hint that was written for a model, as it reads for the person whom the model would ask.
fn for_the_user(hint: &str) -> String {
    let mut parts = hint.split("Ask the user to ");
    let mut direct = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut letters = part.chars();
        direct.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        direct.extend(letters);
    }
    direct.replace(", or to ", ", or ")
}

/// Such as `1 tool` and `2 tools`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A count in a reply.
fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_default() as usize
}

/// A text in a reply; empty if there is none.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list in a reply; empty if there is none.
fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A list of texts in a reply.
fn texts(list: &Value) -> impl Iterator<Item = &str> {
    elements(list).iter().filter_map(Value::as_str)
}

/// Prints `text` as whole lines. Unlike `println!` it does not panic when the reader has left.
fn print(text: impl AsRef<str>) {
    drop(writeln!(std::io::stdout(), "{}", text.as_ref().trim_end_matches('\n')));
}

/// Lines as one text. Names come from files that anyone may have written, and must not steer the terminal.
fn printable(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| line.replace(char::is_control, "\u{fffd}")).collect::<Vec<_>>().join("\n")
}

/// The folder that the process was started in. A client may start it in one that is gone.
fn working_folder() -> PathBuf {
    std::env::current_dir().unwrap_or_else(|_| std::path::MAIN_SEPARATOR_STR.into())
}

/// A path from the command line, resolved against the working folder. It need not exist.
fn absolute(path: &Path) -> PathBuf {
    without_dots(&working_folder().join(path))
}

/// The person at the shell, as the caller of a use case.
pub(crate) struct Terminal;

impl Caller for Terminal {
    fn is_cancelled(&self) -> bool {
        runtime::is_stopping()
    }

    fn progress(&self, _done: u64, _total: Option<u64>, _message: &str) {}
}
