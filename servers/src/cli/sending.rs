//! What `run` and `login` have in common: the flags that choose variables and connections, and the folders that
//! they may use.

use std::path::{Path, PathBuf};

use brukit_core::bruno::Settings;
use brukit_core::{Error, Result};
use clap::Args;
use serde_json::{Map, Value, json};

use super::absolute;
use super::collection::allowed_roots;

#[derive(Args)]
pub(super) struct Sending {
    /// The environment [default: the collection's own default]
    #[arg(short, long, visible_alias = "env", value_name = "NAME")]
    environment: Option<String>,
    /// An environment of the workspace
    #[arg(long, value_name = "NAME")]
    global_environment: Option<String>,
    /// Give a variable this value, which is not kept secret; repeatable
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// Trust the authorities in this PEM file too
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Present the client certificates that this JSON file lists
    #[arg(long, value_name = "FILE")]
    client_cert_config: Option<PathBuf>,
    /// Bypass every proxy
    #[arg(long)]
    no_proxy: bool,
    /// Skip TLS verification; needs --allow-insecure-tls
    #[arg(long)]
    insecure: bool,
    /// Accept that requests and secrets go to servers that are not verified
    #[arg(long)]
    allow_insecure_tls: bool,
}

impl Sending {
    /// The object `others` together with the options of a run that these flags stand for.
    pub(super) fn options(&self, others: Value) -> Result<Value> {
        let mut overrides = Map::new();
        for pair in &self.variables {
            let (name, value) = split(pair, "--var takes NAME=VALUE")?;
            overrides.insert(name.to_owned(), value.into());
        }
        let own = json!({
            "environment": self.environment,
            "globalEnvironment": self.global_environment,
            "runtimeOverrides": overrides,
            "insecure": self.insecure,
            "allowInsecureTls": self.allow_insecure_tls,
            "caCertPath": file(&self.ca_cert),
            "clientCertConfigPath": file(&self.client_cert_config),
            "noProxy": self.no_proxy,
        });
        Ok([own, others].iter().filter_map(Value::as_object).flat_map(Map::clone).collect())
    }

    /// Allows the folders that a command on the collection `root` needs, for these flags and its other `inputs`.
    pub(super) fn confine(
        &self,
        settings: &mut Settings,
        root: &Path,
        roots: &[String],
        inputs: &[&Option<PathBuf>],
    ) {
        let files = inputs.iter().copied().chain([&self.ca_cert, &self.client_cert_config]).flatten();
        settings.allowed_roots = allowed_roots(root, roots, files.map(PathBuf::as_path));
        if self.global_environment.is_some() {
            // In CI no Desktop knows the workspace, so it is found as `bru` finds it.
            let workspace = root.ancestors().find(|folder| folder.join("workspace.yml").is_file());
            settings.allowed_roots.extend(workspace.map(Path::to_owned));
        }
        settings.run.warm_for = None;
    }
}

/// A flag's file as an option has it.
pub(super) fn file(path: &Option<PathBuf>) -> Option<String> {
    path.as_ref().map(|path| absolute(path).to_string_lossy().into_owned())
}

/// What lacks its name is not quoted back, because it may be a credential.
pub(super) fn split<'a>(pair: &'a str, rule: &str) -> Result<(&'a str, &'a str)> {
    match pair.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim(), value)),
        _ => Err(Error::invalid(format!("{rule}."), "Write the name, = and the rest as one word.")),
    }
}
