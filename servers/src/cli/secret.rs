//! `bruno-mcp secret`: managing values from a shell, so that they never pass through a model.

use std::io::{IsTerminal, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use brukit_adapters::Keychain;
use brukit_core::bruno::environment::{Scope, SecretOrigin};
use brukit_core::bruno::{Bruno, Hosts, Settings};
use brukit_core::ports::secrets::SecretStore;
use brukit_core::{Call, Code, Error, Result};
use clap::{ArgGroup, Args, Subcommand};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::bruno::{connect, terminal_call, typed};
use super::{absolute, print, texts, working_folder};
use crate::catalogue::{Product, Reply};

/// The most bytes read from stdin, so that an endless stream cannot fill the memory.
const LONGEST_VALUE: u64 = 1 << 20;

#[derive(Args)]
pub(super) struct Arguments {
    /// The collection's folder [default: the collection that the working folder is in]
    #[arg(long, global = true, value_name = "DIR")]
    collection: Option<PathBuf>,
    /// A workspace's folder or file, for its global environments
    #[arg(long, global = true, value_name = "DIR", conflicts_with = "collection")]
    workspace: Option<PathBuf>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Store a value from a hidden prompt or from stdin, and declare the secret if need be
    Set {
        #[command(flatten)]
        secret: Named,
        /// Give it only to runs that can reach nothing but these: name, name:port or *.name; repeatable
        #[arg(long = "host", value_name = "HOST", value_delimiter = ',')]
        hosts: Vec<String>,
        /// Clear its binding. Without this or --host it keeps the one that it has
        #[arg(long, conflicts_with = "hosts")]
        any_host: bool,
        // Caught here, because the parser's complaint about a stray word would print it.
        #[arg(hide = true)]
        stray: Vec<String>,
    },
    /// List the secrets and whether each has a value, with the hosts of those that are bound
    List {
        /// Only this environment
        #[arg(long, short, value_name = "NAME")]
        environment: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Delete a secret; its value is gone for good
    Delete {
        #[command(flatten)]
        secret: Named,
        /// Keep its name in the environment's file
        #[arg(long)]
        value_only: bool,
    },
    /// Bring the values along after a folder or an environment was renamed from outside
    #[command(group(ArgGroup::new("origin").required(true).multiple(true)))]
    Move {
        /// The folder's old path
        #[arg(long, value_name = "OLD", group = "origin")]
        from: Option<PathBuf>,
        /// The environment's old name
        #[arg(long, value_name = "OLD", group = "origin", requires = "environment")]
        from_environment: Option<String>,
        /// Only this environment
        #[arg(long, short, value_name = "NAME")]
        environment: Option<String>,
    },
}

#[derive(Args)]
struct Named {
    /// The environment that declares the secret
    #[arg(long, short, value_name = "NAME")]
    environment: String,
    /// The secret's name
    name: String,
}

pub(super) fn run(arguments: Arguments, mut settings: Settings) -> Result<ExitCode> {
    // A shell lacks the roots in the MCP client's configuration, and its user may name any folder.
    let (argument, path) = match (&arguments.workspace, &arguments.collection) {
        (Some(workspace), _) => {
            settings.workspace_paths = vec![absolute(workspace)];
            ("workspacePath", absolute(workspace))
        }
        (None, collection) => {
            let root = collection
                .as_deref()
                .map_or_else(|| enclosing_collection(&settings), |root| Ok(absolute(root)))?;
            settings.allowed_roots = vec![root.clone()];
            ("collectionRoot", root)
        }
    };
    let place = json!({ argument: path.to_string_lossy() });
    let shell = Shell { bruno: connect(settings), scope: typed(&place)?, place };
    match arguments.action {
        Action::Set { secret, stray, .. } if !stray.is_empty() || secret.name.contains('=') => {
            Err(Error::invalid(
                "The value is never an argument, because the shell's history and other users could see it.",
                "Run the command again with the name alone, and type the value or pipe it in. Each host needs its own --host.",
            ))
        }
        Action::Set { secret, hosts, any_host, .. } => shell.set(&secret, &hosts, any_host),
        Action::List { environment, json } => shell.list(environment.as_deref(), json),
        Action::Delete { secret, value_only } => shell.delete(&secret, value_only),
        Action::Move { from, from_environment, environment } => {
            let origin =
                SecretOrigin { folder: from.as_deref().map(absolute), environment: from_environment };
            shell.adopt(environment.as_deref(), &origin)
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

struct Shell {
    bruno: Bruno,
    scope: Scope,
    /// The scope as a tool's arguments.
    place: Value,
}

impl Shell {
    fn set(&self, secret: &Named, hosts: &[String], any_host: bool) -> Result<()> {
        // Nobody should type a value only to hear of a wrong name or a locked keychain.
        if !hosts.is_empty() {
            Hosts::parse(hosts)?;
        }
        self.bruno.declares_secret(&self.scope, &secret.environment, &secret.name)?;
        Keychain::default().check()?;
        let value = read_value(&secret.name)?;
        let (revision, _) = self.bruno.declares_secret(&self.scope, &secret.environment, &secret.name)?;
        let mut arguments = secret.arguments(&revision);
        arguments["value"] = value.into();
        if any_host || !hosts.is_empty() {
            arguments["hosts"] = hosts.into();
        }
        self.audited("secret set", arguments, |call| self.bruno.set_secret_as_user(call, input_of(call)?))?;
        let Named { environment, name } = secret;
        match self.bruno.secret_hosts(&self.scope, environment, name)? {
            Some(hosts) => print(format!("Stored {name} for {environment}, bound to {hosts}.")),
            None => print(format!("Stored {name} for {environment}.")),
        }
        Ok(())
    }

    fn list(&self, environment: Option<&str>, as_json: bool) -> Result<()> {
        let (secrets, unreadable) = self.bruno.list_secrets(&self.scope, environment)?;
        unreadable.iter().for_each(|why| note(why));
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        for secret in secrets {
            let state = if secret.present { "present" } else { "missing" };
            let (mut row, mut line) =
                (json!(secret), format!("{}\t{}\t{state}", secret.environment, secret.name));
            match self.bruno.secret_hosts(&self.scope, &secret.environment, &secret.name) {
                Ok(Some(hosts)) => {
                    row["hosts"] = hosts.to_vec().into();
                    line = format!("{line}\t{hosts}");
                }
                Ok(None) => {}
                Err(error) => note(&error.to_string()),
            }
            rows.push(row);
            lines.push(line);
        }
        if as_json {
            print(format!("{:#}", json!(rows)));
        } else if lines.is_empty() {
            note("No secrets are declared.");
        } else {
            print(lines.join("\n"));
        }
        Ok(())
    }

    fn delete(&self, secret: &Named, value_only: bool) -> Result<()> {
        let Named { environment, name } = secret;
        let declared = self.bruno.declares_secret(&self.scope, environment, name);
        let revision = declared.as_ref().map_or("", |(revision, _)| revision);
        let mut arguments = secret.arguments(revision);
        arguments["confirm"] = true.into();
        self.audited("secret delete", arguments, |call| match &declared {
            Ok((_, true)) if !value_only => self.bruno.delete_secret(call, input_of(call)?),
            // A value outlives a row or a file that was removed from outside.
            _ if self.bruno.forget_secret(&self.scope, environment, name)? => Ok(json!({})),
            Err(error) => Err(error.clone()),
            Ok(_) => Err(Error::new(
                Code::NotFound,
                format!("No value is stored for {name:?} in {environment:?} of this folder."),
                "See `bruno-mcp secret list`.",
            )),
        })?;
        print(format!("Deleted {name} from {environment}."));
        Ok(())
    }

    fn adopt(&self, environment: Option<&str>, origin: &SecretOrigin) -> Result<()> {
        self.audited("secret move", json!({ "environment": environment }), |_| {
            let adopted = self.bruno.adopt_secrets(&self.scope, environment, origin)?;
            adopted.iter().for_each(|it| print(format!("Brought {} for {}.", it.name, it.environment)));
            if adopted.is_empty() {
                return Err(Error::new(
                    Code::NotFound,
                    "No secret that lacks a value here has one under the old name.",
                    "Give the old path or name exactly. A value that is already here is never replaced.",
                ));
            }
            Ok(json!({}))
        })
    }

    /// Does `work`, logs it as a tool's call is logged, and shows its warnings.
    fn audited(
        &self,
        tool: &'static str,
        arguments: Value,
        work: impl FnOnce(&Call) -> Result<Value>,
    ) -> Result<()> {
        let members = [&self.place, &arguments].into_iter().filter_map(Value::as_object).flatten();
        let call = terminal_call(tool, &members.map(|(key, value)| (key.clone(), value.clone())).collect());
        let mut outcome = work(&call).map(Reply::Json);
        self.bruno.observe(&call, &mut outcome);
        if let Reply::Json(reply) = outcome? {
            texts(&reply["warnings"]).for_each(note);
        }
        Ok(())
    }
}

impl Named {
    fn arguments(&self, revision: &str) -> Value {
        json!({"environment": self.environment, "name": self.name, "expectedRevision": revision})
    }
}

fn input_of<Input: DeserializeOwned>(call: &Call) -> Result<Input> {
    typed(&call.arguments.clone().into())
}

/// Piped text loses one final line break, which `echo` and editors add, and a leading BOM.
fn read_value(name: &str) -> Result<String> {
    let unreadable = |error: std::io::Error| {
        Error::invalid(format!("The value cannot be read: {error}."), "Type it, or pipe it in as UTF-8 text.")
    };
    if std::io::stdin().is_terminal() {
        return rpassword::prompt_password(format!("Value of {name} (hidden): ")).map_err(unreadable);
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(LONGEST_VALUE + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > LONGEST_VALUE {
        return Err(Error::new(
            Code::LimitExceeded,
            "The value is longer than 1 MiB.",
            "Pipe in the secret alone.",
        ));
    }
    let text = std::io::read_to_string(bytes.as_slice()).map_err(unreadable)?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text).to_owned())
}

fn enclosing_collection(settings: &Settings) -> Result<PathBuf> {
    match connect(settings.clone()).collection_around(&working_folder()) {
        Ok((root, _)) => Ok(root),
        Err(error) => {
            Err(error.with_hint("Give --collection DIR, or --workspace DIR for global environments."))
        }
    }
}

fn note(text: &str) {
    drop(writeln!(std::io::stderr(), "{text}"));
}
