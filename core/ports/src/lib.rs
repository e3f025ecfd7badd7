//! What the core needs from the outside world. Each port is a trait over plain data, with its
//! error type beside it. The core re-exports all of this, and adapters need nothing else.
//!
//! Only [`process`] and [`bru`] are asynchronous, because they wait on several things at once. The others block,
//! and every call has a thread of its own.

pub mod audit;
pub mod bru;
mod call;
pub mod clock;
mod error;
mod path;
pub mod process;
pub mod revisions;
pub mod secrets;
pub mod storage;
#[doc(hidden)]
pub mod threads;
#[doc(hidden)]
pub mod windows;

use std::sync::Arc;

pub use call::{Call, Caller, Client};
pub use error::{Code, Error, Result};
pub use path::{Location, RelPath, without_dots};

/// The ports that every product needs.
#[derive(Clone)]
pub struct Ports {
    /// Files, folders, locks and the trash.
    pub storage: Arc<dyn storage::Storage>,
    /// Append-only logs.
    pub audit: Arc<dyn audit::AuditLog>,
    /// Version control.
    pub repositories: Arc<dyn revisions::Repositories>,
    /// Time and fresh ids.
    pub clock: Arc<dyn clock::Clock>,
}
