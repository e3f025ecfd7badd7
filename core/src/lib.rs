//! The rules and use cases of brukit.
//!
//! Nothing here touches the disk, the environment, a process or the clock except through [`ports`].
//! [`bruto`] and [`bruno`] never import each other; what they share is `text` and `write`.

pub mod bruno;
pub mod bruto;
mod call;
mod error;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod path;
pub mod ports;
pub mod registry;
mod text;
mod write;

pub use call::{Call, Caller, Client};
pub use error::{Code, Error, Result};
pub use path::{Location, RelPath, without_dots};
pub use text::suggest::nearest;
