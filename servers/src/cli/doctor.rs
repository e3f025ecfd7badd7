//! `doctor`: the effective settings, and each problem with its fix.

use std::path::PathBuf;
use std::process::ExitCode;

use brukit_config::Config;
use brukit_core::Error;
use brukit_core::registry::Target;
use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;

use super::registry::{Clients, folders, in_working_folder, own_binary};
use super::{Binary, count, for_the_user, print};

/// The state of one thing that a server depends on.
#[derive(Serialize)]
pub(super) struct Check {
    name: &'static str,
    pub(super) ok: bool,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

impl Check {
    pub(super) fn fine(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, ok: true, detail: detail.into(), fix: None }
    }

    pub(super) fn problem(name: &'static str, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { name, ok: false, detail: detail.into(), fix: Some(fix.into()) }
    }

    pub(super) fn of(name: &'static str, outcome: Result<String, Error>) -> Self {
        match outcome {
            Ok(detail) => Self::fine(name, detail),
            Err(error) => Self::problem(name, error.message(), for_the_user(error.hint())),
        }
    }
}

/// What `doctor --json` prints when the settings keep the server from starting at all.
pub(super) fn report_bad_settings(name: &str, error: &Error) {
    let checks = [Check::of("settings", Err(error.clone()))];
    let report = json!({"server": name, "version": env!("CARGO_PKG_VERSION"), "ok": false, "checks": checks});
    print(format!("{report:#}"));
}

/// This server's entries in the usual files of all clients, and in `file`.
fn entries(name: &str, config: &Config, file: Option<PathBuf>) -> Result<Vec<Check>, Error> {
    let (clients, binary) = (Clients::new(config), own_binary()?);
    let (mut targets, mut checks) = (Vec::new(), Vec::new());
    if let Ok(folders) = folders(config) {
        targets = clients.every_target(&folders);
        if let Some(file) = file.map(|file| in_working_folder(&file)) {
            targets.retain(|target| target.path() != file);
            targets.push(
                clients.registry.recognise(file.clone(), None, &folders)?.unwrap_or(Target::file(file)),
            );
        }
    }
    for target in &targets {
        let states = Handle::current().block_on(clients.registry.examine(target, name, &binary));
        checks.extend(states.into_iter().map(|state| Check::of("entry", state)));
    }
    if checks.is_empty() {
        checks.push(Check::fine("entry", "none in the clients' files; `install --all` adds one"));
    }
    Ok(checks)
}

pub(super) fn report<P: Binary>(
    product: &P,
    config: &Config,
    file: Option<PathBuf>,
    as_json: bool,
) -> ExitCode {
    let (name, mut checks) = (P::NAME, product.examine(config));
    checks
        .extend(entries(P::ENTRY, config, file).unwrap_or_else(|error| vec![Check::of("entry", Err(error))]));
    checks.extend(
        config.warnings.iter().map(|warning| Check::problem("settings", warning, "Rename or unset it.")),
    );
    let problems = checks.iter().filter(|check| !check.ok).count();
    let version = env!("CARGO_PKG_VERSION");
    let file = config.file.as_ref().map(|file| file.display().to_string());
    if as_json {
        let settings = &config.provenance;
        let report = json!({"server": name, "version": version, "ok": problems == 0, "configFile": file, "settings": settings, "checks": checks, "advice": P::ADVICE});
        print(format!("{report:#}"));
    } else {
        print(format!("{name} {version}\n\nSettings (file: {})", file.as_deref().unwrap_or("none")));
        for setting in &config.provenance {
            let value =
                if setting.value.is_null() { "not set".to_owned() } else { setting.value.to_string() };
            print(format!("  {} = {value}  ({})", setting.key, setting.source));
        }
        print("\nChecks");
        for Check { name, ok, detail, fix } in &checks {
            print(format!("  {:8}{name}: {detail}", if *ok { "ok" } else { "PROBLEM" }));
            fix.iter().for_each(|fix| print(format!("          fix: {fix}")));
        }
        print(format!("\nIf something else is wrong\n  {}", P::ADVICE.join("\n  ")));
        print(match problems {
            0 => "\nNo problems.".to_owned(),
            _ => format!("\n{}.", count(problems, "problem")),
        });
    }
    if problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
