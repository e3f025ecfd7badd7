//! The rules and use cases of brukit.
//!
//! Nothing here touches the disk, the environment, a process or the clock except through [`ports`].
//! [`bruto`] and [`bruno`] never import each other; what they share is `text`, `write` and `receipt`.

pub mod bruno;
pub mod bruto;
mod folder;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod openapi;
pub mod ports;
mod receipt;
pub mod registry;
mod revision;
mod sync;
mod text;
mod write;

pub use brukit_ports::{Call, Caller, Client, Code, Error, Location, RelPath, Result, without_dots};
pub use text::suggest::nearest;
