//! The configuration of the brukit servers: defaults < TOML file < environment < flags.
//!
//! The file is the one that `--config` names, else `brukit/config.toml` in the platform's
//! configuration folder. Nothing is ever read from a project or a collection, because a cloned
//! repository must not be able to widen what an agent may do.

mod layers;
mod table;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

use figment::Figment;
use serde::Deserialize;
use serde_json::Value;

pub use table::Server;

/// All settings, with where each came from. Paths are absolute. `examples/config.toml` explains them.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs, reason = "the example file is their documentation")]
#[non_exhaustive]
pub struct Config {
    pub state_dir: PathBuf,
    pub data_dir: PathBuf,
    pub log_level: String,
    pub bruto: BrutoConfig,
    pub bruno: BrunoConfig,
    /// The file that was read, if there was one.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The effective value and the source of each setting that concerns this server.
    #[serde(skip)]
    pub provenance: Vec<Provenance>,
    /// The flags that were given, `--config` included, with their paths made absolute.
    #[serde(skip)]
    pub flags: Vec<Flag>,
    /// Variables that look like ours and are not, each with advice.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The `[bruto]` section.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs, reason = "the example file is their documentation")]
#[non_exhaustive]
pub struct BrutoConfig {
    pub read_only: bool,
    pub toolsets: Vec<String>,
    pub project: Option<PathBuf>,
    pub worktree_board: bool,
    pub agent: Option<String>,
    pub board_limit_bytes: u64,
}

/// The `[bruno]` section.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs, reason = "the example file is their documentation")]
#[non_exhaustive]
pub struct BrunoConfig {
    pub read_only: bool,
    pub toolsets: Vec<String>,
    pub workspace_paths: Vec<PathBuf>,
    pub allowed_roots: Vec<PathBuf>,
    pub desktop_dir: Option<PathBuf>,
    pub source_file_limit_bytes: u64,
    pub collection_snapshot_limit_bytes: u64,
    pub collection_snapshot_file_limit: u64,
    pub cli_path: Option<PathBuf>,
    pub node_path: Option<PathBuf>,
    pub run_timeout_ms: u64,
    pub run_output_limit_bytes: u64,
    pub run_report_limit_bytes: u64,
    pub run_concurrency: u64,
    pub run_pass_env: Vec<String>,
    pub allow_developer_sandbox: bool,
    pub allow_insecure_tls: bool,
    pub allow_unguarded_cli: bool,
    pub allowed_hosts: Option<Vec<String>>,
    pub read_only_hosts: Option<Vec<String>>,
    pub mask_response_credentials: bool,
    pub warm_cli: bool,
    pub warm_cli_idle_ms: u64,
    pub fast_scripts: bool,
}

/// One effective setting.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Provenance {
    /// Such as `bruno.cli_path`.
    pub key: &'static str,
    /// Its value.
    pub value: Value,
    /// Such as `default`, `variable BRUNO_CLI_PATH` or `flag --root`.
    pub source: String,
}

/// What the process was started with.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// The value of `--config`.
    pub file: Option<PathBuf>,
    /// The environment.
    pub variables: Vec<(OsString, OsString)>,
    /// The flags that were given.
    pub flags: Vec<Flag>,
    /// What relative paths in variables and flags start from.
    pub working_folder: PathBuf,
}

/// A flag that sets a setting.
#[derive(Clone, Debug)]
pub struct Flag {
    /// Such as `--project`.
    pub name: &'static str,
    /// Such as `bruto.project`.
    pub key: &'static str,
    /// The value, in the shape that the file would give it.
    pub value: Value,
    /// Whether this list adds to the configured one and does not replace it.
    pub adds: bool,
}

/// A reason not to start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}: {problem}")]
pub struct ConfigError {
    /// The file, variable or flag at fault.
    origin: String,
    problem: String,
}

/// Where the value of `key` comes from. A list that a flag adds to keeps the source of its first part.
fn source_of(key: &str, figment: &Figment, flags: &[Flag]) -> String {
    let source = figment.find_metadata(key).map_or("default", |source| &source.name);
    match flags.iter().find(|flag| flag.key == key) {
        Some(flag) if source == "default" => format!("flag {}", flag.name),
        _ => source.to_owned(),
    }
}

/// Reads and checks the configuration. Only the variables that concern `server` count.
pub fn load(server: Server, invocation: &Invocation) -> Result<Config, ConfigError> {
    let file = invocation.file.as_deref().map(|file| layers::absolute(file, &invocation.working_folder));
    let file = file.or_else(|| {
        Some(dirs::config_dir()?.join("brukit").join("config.toml")).filter(|file| file.exists())
    });

    let mut figment = Figment::from(layers::defaults());
    let from_file = file.as_deref().map(layers::file).transpose()?;
    for layer in from_file.into_iter().chain(layers::variables(server, invocation)?) {
        figment = figment.merge(layer);
    }
    let named_file = file.as_ref().filter(|_| invocation.file.is_some());
    let mut flags = Vec::from_iter(named_file.map(|file| Flag {
        name: "--config",
        key: "",
        value: file.to_string_lossy().into(),
        adds: false,
    }));
    for flag in &invocation.flags {
        let layer = layers::flag(flag, &invocation.working_folder)?;
        flags.push(Flag { value: layer.get(flag.key).clone(), ..flag.clone() });
        figment = if flag.adds { figment.admerge(layer) } else { figment.merge(layer) };
    }

    let unexpected =
        |error: figment::Error| ConfigError { origin: "configuration".into(), problem: error.to_string() };
    let mut config: Config = figment.extract().map_err(unexpected)?;
    config.file = file;
    config.flags = flags;
    config.warnings = layers::unknown_variables(server, invocation);
    config.provenance = table::settings_of(server)
        .map(|setting| Provenance {
            key: setting.key,
            value: figment.extract_inner(setting.key).unwrap_or(Value::Null),
            source: source_of(setting.key, &figment, &invocation.flags),
        })
        .collect();
    Ok(config)
}
