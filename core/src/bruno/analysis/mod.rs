//! What models mean: their variables, scripts and credentials. Nothing here uses a port or a format.

pub(crate) mod credentials;
pub(crate) mod digest;
pub(crate) mod scripts;
pub(crate) mod variables;
