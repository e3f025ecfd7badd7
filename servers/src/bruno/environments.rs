//! Tools.

use brukit_core::bruno::Bruno;

use crate::catalogue::Tool;

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    Vec::new()
}
