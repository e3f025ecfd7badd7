//! The real things behind the ports of `brukit-core`, each named for its technology.

mod clock;
mod filesystem;
mod git;
mod jsonl;
mod keychain;
mod process;

use std::sync::Arc;

use brukit_ports::Ports;
pub use filesystem::trash::status as trash_status;
pub use keychain::Keychain;
pub use process::TokioProcesses;

/// The ports that every product needs, on this machine. Making them does no work.
pub fn ports() -> Ports {
    Ports {
        storage: Arc::new(filesystem::Filesystem),
        audit: Arc::new(jsonl::JsonLines),
        repositories: Arc::new(git::Git),
        clock: Arc::new(clock::SystemClock::start()),
    }
}
