//! What the core needs from the outside world. The traits are a crate of their own, `brukit-ports`,
//! so that an adapter does not depend on the use cases.

pub(crate) use brukit_ports::windows;
pub use brukit_ports::{Ports, audit, bru, clock, process, revisions, secrets, storage};
