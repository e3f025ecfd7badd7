//! Workspaces and the allowed roots.

#[derive(Default)]
pub(super) struct Roots {}
