//! Bruto task boards: the use cases are the methods of [`Bruto`].

mod settings;

pub use settings::Settings;

use crate::Location;
use crate::ports::Ports;
use crate::write::Writer;

/// Everything that bruto-mcp can do. Making one does no work.
pub struct Bruto {
    ports: Ports,
    settings: Settings,
    writer: Writer,
}

impl Bruto {
    /// Connects the use cases to their ports.
    pub fn new(ports: Ports, settings: Settings) -> Self {
        let writer = Writer::new(ports.clone(), Location::trusted(settings.state_folder.as_path()));
        Self { ports, settings, writer }
    }
}
