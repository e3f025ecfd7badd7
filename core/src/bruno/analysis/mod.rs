//! What models mean: their variables, scripts and credentials, and what `bru` makes of them. Nothing
//! here uses a port or a format.

pub(crate) mod contract;
pub(crate) mod credentials;
pub(crate) mod digest;
pub(crate) mod exports;
pub(crate) mod fidelity;
pub(crate) mod scripts;
pub(crate) mod variables;
