//! The command line of bruto-mcp.

use std::process::ExitCode;

use brukit_config::{Config, Server};
use brukit_core::Result;
use brukit_core::bruto::{Bruto, Settings, Survey};
use brukit_core::ports::storage::Limit;
use clap::{CommandFactory, Parser};
use serde_json::json;

use super::doctor::Check;
use super::install::Mount;
use super::{Binary, SharedCommand, SharedFlags, count, flag};
use crate::catalogue::{Product, Selection};

/// Lets AI agents read, claim and answer the notes of a Bruto task board.
///
/// Without a command it is an MCP server on stdin and stdout.
#[derive(Parser)]
#[command(name = Bruto::NAME, version)]
struct CommandLine {
    /// The folder with the board [default: the nearest one, going up]
    #[arg(long, global = true, value_name = "DIR")]
    project: Option<String>,
    /// In a git worktree, use its own board and not the main checkout's
    #[arg(long, global = true)]
    worktree_board: bool,
    #[command(flatten)]
    shared: SharedFlags,
    #[command(subcommand)]
    command: Option<SharedCommand>,
}

/// Runs bruto-mcp with the arguments of this process.
pub fn main() -> ExitCode {
    let line: CommandLine = super::parse();
    let owes_report = matches!(line.command, Some(SharedCommand::Doctor { json: true, .. }));
    super::finish(Bruto::NAME, run(line), owes_report)
}

fn run(line: CommandLine) -> Result<ExitCode> {
    let flags = [
        line.project.map(|project| flag("--project", "bruto.project", json!(project))),
        line.worktree_board.then(|| flag("--worktree-board", "bruto.worktree_board", json!(true))),
    ];
    let config = line.shared.load(Server::Bruto, flags)?;
    let selection = Selection { read_only: config.bruto.read_only, toolsets: &config.bruto.toolsets };
    let client_project = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
    let bruto = Bruto::new(brukit_adapters::ports(), settings(&config))
        .with_home_folder(std::env::home_dir())
        .with_client_project(client_project.map(Into::into));
    let dispatcher = super::dispatcher(bruto, &selection, &config)?;
    super::run(line.command, dispatcher, &config, CommandLine::command)
}

impl Binary for Bruto {
    const ENTRY: &str = "bruto";
    const ADVICE: &[&str] = &[
        "The agent sees another board: most clients start servers outside your project, so pass --project.",
        "Where no board is found, a running server also tries its client's roots, which doctor cannot see.",
    ];

    fn mount(&self, config: &Config) -> Mount {
        let note = "Unless the entry has --project, the server looks for a board upward from where the client starts it, and then from the folders that the client has open.";
        let notes = config.bruto.project.is_none().then(|| note.to_owned());
        Mount { programs: Vec::new(), needs: &[], notes: notes.into_iter().collect() }
    }

    fn examine(&self, _: &Config) -> Vec<Check> {
        vec![match self.survey() {
            Ok(Survey { board: None, reason, .. }) => Check::problem(
                "board",
                reason,
                "Pass --project DIR, or start the server in a project that has a board.",
            ),
            Ok(Survey { board: Some(board), reason, notes, .. }) => Check::of(
                "board",
                notes.map(|notes| format!("{}, with {}. {reason}", board.display(), count(notes, "note"))),
            ),
            Err(error) => Check::of("board", Err(error)),
        }]
    }
}

fn settings(config: &Config) -> Settings {
    Settings {
        project: config.bruto.project.clone(),
        working_folder: super::working_folder(),
        worktree_board: config.bruto.worktree_board,
        agent: config.bruto.agent.clone(),
        board_limit: Limit { most: config.bruto.board_limit_bytes, setting: "BRUTO_BOARD_LIMIT_BYTES" },
        state_folder: config.state_dir.clone(),
    }
}
