//! Runs through `bru`.

#[derive(Default)]
pub(super) struct Runs {}
