//! The test harness.

mod keyring;

pub use keyring::Keyring;
