//! Keeps a tool from doing the work of a toolset that the user withheld.

use super::Store;
use crate::bruno::settings::Toolset;
use crate::sync::lock;
use crate::{Code, Error, Result};

impl Store {
    pub(crate) fn withhold(&self, toolsets: &[Toolset]) {
        lock(&self.withheld).extend_from_slice(toolsets);
    }

    pub(crate) fn offers(&self, toolset: Toolset) -> bool {
        !lock(&self.withheld).contains(&toolset)
    }

    /// Refuses `work`, such as "Copying an environment", if its toolset is withheld.
    pub(crate) fn require(&self, toolset: Toolset, work: &str) -> Result<()> {
        if self.offers(toolset) {
            return Ok(());
        }
        Err(Error::new(
            Code::Refused,
            format!("{work} needs the toolset {}, which the user switched off.", toolset.name()),
            "Nothing was done. Only the user can add it to the server's toolsets.",
        ))
    }
}
