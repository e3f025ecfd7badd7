//! Bruno API collections: the use cases are the methods of [`Bruno`], and each public module holds
//! the inputs of one group of them.

mod audit;
pub mod batch;
mod bru;
mod collection;
pub mod environment;
pub(crate) mod format;
pub mod import;
pub mod insight;
pub mod items;
pub(crate) mod model;
pub mod run;
mod settings;
pub mod structure;
mod workspace;
mod yml;

use std::sync::Arc;

pub use settings::{RunSettings, Settings};

use crate::Location;
use crate::ports::Ports;
use crate::ports::process::Processes;
use crate::ports::secrets::SecretStore;
use crate::write::Writer;

/// Everything that bruno-mcp can do. Making one does no work.
pub struct Bruno {
    ports: Ports,
    secrets: Arc<dyn SecretStore>,
    processes: Arc<dyn Processes>,
    settings: Settings,
    writer: Writer,
    roots: workspace::Roots,
    index: collection::Index,
    runs: run::Runs,
    insights: insight::Cache,
}

impl Bruno {
    /// Connects the use cases to their ports.
    pub fn new(
        ports: Ports,
        secrets: Arc<dyn SecretStore>,
        processes: Arc<dyn Processes>,
        settings: Settings,
    ) -> Self {
        let writer = Writer::new(ports.clone(), Location::trusted(settings.state_folder.as_path()));
        Self {
            ports,
            secrets,
            processes,
            settings,
            writer,
            roots: Default::default(),
            index: Default::default(),
            runs: Default::default(),
            insights: Default::default(),
        }
    }
}
