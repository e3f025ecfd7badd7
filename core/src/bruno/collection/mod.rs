//! A collection on disk.

#[derive(Default)]
pub(super) struct Index {}
