//! Bruto task boards: the use cases are the methods of [`Bruto`], and their results are text.

mod answer;
mod board;
mod cache;
mod change;
mod checkout;
mod claim;
mod connect;
mod context;
mod create;
mod describe;
mod edit;
mod evidence;
mod feedback;
mod files;
mod handover;
mod history;
mod holders;
mod linked;
mod list;
mod log;
mod news;
mod project;
mod read;
mod settings;
mod status;
mod view;
mod wait;
mod words;

use std::sync::OnceLock;

pub use answer::AnswerNote;
pub use claim::ClaimNote;
pub use connect::ConnectNotes;
pub use context::GetContext;
pub use create::{CreateNote, CreateNotes};
pub use edit::UpdateNote;
pub use history::GetHistory;
pub use list::{ListNotes, SearchNotes};
pub use project::Survey;
pub use read::{GetNote, Illustrated, Image};
pub use settings::Settings;
pub use status::{SetEnvironment, SetStatus};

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
    log_index: log::Index,
    server_id: OnceLock<String>,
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
            log_index: Default::default(),
            server_id: Default::default(),
            search: Default::default(),
        }
    }
}
