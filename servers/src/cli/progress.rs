//! One line on a terminal that says how far a command is. A log gets none.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use brukit_core::Caller;

use super::{Terminal, printable};

/// A line that wraps cannot be written over.
const WIDTH: usize = 70;

pub(super) struct Progress {
    /// The characters that are shown now.
    shown: AtomicUsize,
}

impl Progress {
    pub(super) fn start(status: &str) -> Self {
        let progress = Self { shown: AtomicUsize::new(0) };
        progress.show(status);
        progress
    }

    pub(super) fn clear(&self) {
        self.show("");
    }

    fn show(&self, status: &str) {
        let mut terminal = std::io::stderr();
        if terminal.is_terminal() {
            let line: String = printable(std::iter::once(status.to_owned())).chars().take(WIDTH).collect();
            let before = self.shown.swap(line.chars().count(), Ordering::Relaxed);
            drop(write!(terminal, "\r{}\r{line}", " ".repeat(before)));
        }
    }
}

impl Caller for Progress {
    fn is_cancelled(&self) -> bool {
        Terminal.is_cancelled()
    }

    fn progress(&self, done: u64, total: Option<u64>, message: &str) {
        let total = total.map(|total| format!("/{total}")).unwrap_or_default();
        self.show(&format!("[{done}{total}] {message}"));
    }
}
