//! Runs through `bru`.

#[derive(Default)]
pub(super) struct Runs {}

impl super::Bruno {
    /// Ends every program that a run started and removes every private folder.
    pub fn shutdown(&self) {
        self.processes.shutdown();
    }
}
