//! The adapters.

mod keychain;

pub use keychain::Keychain;
