//! What a use case knows about the request that it serves.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};

/// One invocation of a tool.
#[derive(Clone)]
pub struct Call {
    /// The tool's name in its catalogue.
    pub tool: &'static str,
    /// The arguments as JSON, for logs. Use cases take them as a typed input instead.
    pub arguments: Map<String, Value>,
    /// The program that called, if it gave its name.
    pub client: Option<Client>,
    /// The way back to that program while the call lasts.
    pub caller: Arc<dyn Caller>,
}

/// How a calling program introduced itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Client {
    /// Such as `claude-code`.
    pub name: String,
    /// Such as `2.1.0`.
    pub version: Option<String>,
}

/// The waiting side of a long call.
pub trait Caller: Send + Sync {
    /// Whether nobody wants the answer any more.
    fn is_cancelled(&self) -> bool;

    /// Reports that `done` steps are complete. It never blocks, and may be dropped.
    fn progress(&self, done: u64, total: Option<u64>, message: &str);

    /// Says that the call is going to wait, so that later calls need not queue behind it. From then on it
    /// also counts as cancelled once the program has left. `false` means that too many calls wait already.
    fn start_waiting(&self) -> bool {
        true
    }

    /// The folders that the program has open, if it tells. This may block while the program is asked.
    fn roots(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}
