//! What a collection means.

pub(crate) mod variables;

#[derive(Default)]
pub(super) struct Cache {}
