//! The adapters.

mod keychain;
mod process;

pub use keychain::Keychain;
pub use process::TokioProcesses;
