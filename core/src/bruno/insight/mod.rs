//! What a collection means.

#[derive(Default)]
pub(super) struct Cache {}
