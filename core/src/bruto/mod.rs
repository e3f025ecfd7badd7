//! Bruto task boards: the use cases are the methods of [`Bruto`], and their results are text.

mod board;
mod cache;
mod change;
mod claim;
mod context;
mod create;
mod describe;
mod feedback;
mod files;
mod history;
mod holders;
mod list;
mod log;
mod project;
mod read;
mod settings;
mod update;
mod words;

pub use claim::ClaimNote;
pub use context::GetContext;
pub use create::{ConnectNotes, CreateNote, CreateNotes};
pub use history::GetHistory;
pub use list::{ListNotes, SearchNotes};
pub use project::Survey;
pub use read::{GetNote, Illustrated, Image};
pub use settings::Settings;
pub use update::{AnswerNote, SetEnvironment, SetStatus};

use crate::Location;
use crate::ports::Ports;
use crate::sync::lock;
use crate::write::Writer;

/// Everything that bruto-mcp can do. Making one does no work.
pub struct Bruto {
    ports: Ports,
    settings: Settings,
    writer: Writer,
    cache: cache::Cache,
    holders: holders::Holders,
    shown: feedback::Shown,
    search: project::Search,
}

impl Bruto {
    /// Connects the use cases to their ports.
    pub fn new(ports: Ports, settings: Settings) -> Self {
        let writer = Writer::new(ports.clone(), Location::trusted(settings.state_folder.as_path()));
        Self {
            ports,
            settings,
            writer,
            cache: Default::default(),
            holders: Default::default(),
            shown: Default::default(),
            search: Default::default(),
        }
    }
}
