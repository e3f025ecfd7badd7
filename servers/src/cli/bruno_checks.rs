//! What `bruno-mcp doctor` looks at.

use brukit_adapters::Keychain;
use brukit_config::Config;
use brukit_core::Code;
use brukit_core::bruno::Bruno;
use brukit_core::bruno::run::Cli;
use brukit_core::bruno::structure::{Status, Survey};
use brukit_core::ports::secrets::SecretStore;
use tokio::runtime::Handle;

use super::doctor::Check;
use super::install::PROGRAM_VARIABLES;
use super::install_bru::VALIDATED;
use super::{Terminal, bruno_guards, count};

/// The troubles that no check can see.
pub(super) const ADVICE: &[&str] = &[
    "REVISION_CONFLICT: the file changed since it was read. Read it again and use the new revision.",
    "CROSS_DEVICE_MOVE_UNSUPPORTED: folders move only within one filesystem. Copy it yourself and register the copy.",
    "RUN_FAILED: bru ended early. Try the same target with `bru run` in the collection's folder.",
    "Desktop shows an old state: the files are saved, so close and reopen the collection there.",
    "A changed setting has no effect: restart the server in your client.",
];

pub(super) fn all(bruno: &Bruno, config: &Config) -> Vec<Check> {
    let mut checks = places(bruno.survey_workspaces(), config);
    let bru =
        bruno.cli_status().map_or_else(|error| Check::of("bru", Err(error)), |cli| started(bruno, &cli));
    let can_run = bru.ok;
    checks.push(bru);
    if can_run {
        checks.extend(stale_paths(config));
        checks.extend(bruno_guards::prove(config));
    }
    checks.push(Check::of(
        "keychain",
        Keychain::default().check().map(|()| "available".into()).map_err(Into::into),
    ));
    checks.push(match brukit_adapters::trash_status() {
        Ok(place) => Check::fine("trash", place),
        Err(reason) => Check::problem(
            "trash",
            reason,
            "Make it writable, or set XDG_DATA_HOME. Until then deletes are refused.",
        ),
    });
    checks
}

fn places(survey: Survey, config: &Config) -> Vec<Check> {
    let mut checks = Vec::new();
    for workspace in survey.workspaces {
        let path = workspace.path.display();
        // Desktop is optional, so its workspace may be missing where the user named none.
        let is_optional = config.bruno.workspace_paths.is_empty() && workspace.status == Status::Missing;
        checks.push(match workspace.problem {
            Some(_) if is_optional => Check::fine("workspace", format!("none at {path}, and none is needed")),
            Some(problem) => Check::of("workspace", Err(problem)),
            None => Check::fine(
                "workspace",
                format!("{path}, with {}", count(workspace.collections.len(), "collection")),
            ),
        });
        let problems = workspace.collections.into_iter().filter_map(|collection| collection.problem);
        checks.extend(problems.map(|problem| Check::of("collection", Err(problem))));
    }
    let origin = if survey.has_default_roots { ", because a workspace has a collection in it" } else { "" };
    for root in survey.roots {
        checks.push(Check::of(
            "root",
            root.problem.map_or(Ok(format!("{}{origin}", root.path.display())), Err),
        ));
    }
    checks.extend(survey.problem.map(|problem| Check::of("root", Err(problem))));
    checks
}

/// Runs go on with what a search finds, which may not be what the user meant.
fn stale_paths(config: &Config) -> Vec<Check> {
    let mut checks = Vec::new();
    for (name, path) in PROGRAM_VARIABLES.into_iter().zip([&config.bruno.cli_path, &config.bruno.node_path]) {
        if let Some(path) = path.as_ref().filter(|path| path.is_absolute() && !path.exists()) {
            let detail =
                format!("{name} names {}, which is gone, so a search took its place.", path.display());
            checks.push(Check::problem("settings", detail, "Repeat `bruno-mcp install`, or unset it."));
        }
    }
    checks
}

/// Starts the CLI for real, since being there does not mean that it runs.
fn started(bruno: &Bruno, cli: &Cli) -> Check {
    let place = match &cli.node {
        Some(node) => format!("{}, run by {}", cli.path.display(), node.display()),
        None => cli.path.display().to_string(),
    };
    let fix = "Run `bruno-mcp install-bru` and set BRUNO_CLI_PATH to what it installs. It needs Node.js 20 or newer.";
    let version = match Handle::current().block_on(bruno.ask_cli_version(&Terminal)) {
        Ok(version) => version,
        Err(error) if matches!(error.code(), Code::RunFailed | Code::RunTimeout) => {
            return Check::problem("bru", format!("{place}: {}", error.message()), fix);
        }
        Err(error) => return Check::of("bru", Err(error)),
    };
    let tested = VALIDATED.join(" and ");
    match version.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(_) if VALIDATED.contains(&version.as_str()) => {
            Check::fine("bru", format!("{version} at {place}"))
        }
        Some(4..) => Check::fine("bru", format!("{version} at {place}; the tested versions are {tested}")),
        _ => Check::problem(
            "bru",
            format!("{place} has version {version:?}, and runs need 4.0.0 or newer."),
            fix,
        ),
    }
}
