//! What the user configured.

use std::path::PathBuf;

use crate::ports::storage::Limit;

/// The settings of bruto-mcp.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The project of calls that name none. A relative path starts at `working_folder`.
    pub project: Option<PathBuf>,
    /// The absolute folder that the server was started in.
    pub working_folder: PathBuf,
    /// Whether a git worktree uses its own board instead of the main checkout's.
    pub worktree_board: bool,
    /// The agent id of calls that give none.
    pub agent: Option<String>,
    /// The most bytes that a board may have.
    pub board_limit: Limit,
    /// The user's own folder for brukit's state.
    pub state_folder: PathBuf,
}
