//! Times as files and logs spell them.

use jiff::Timestamp;

/// `time` in UTC with exactly three decimals, so that such texts sort as the times do.
pub(crate) fn iso(time: Timestamp) -> String {
    format!("{time:.3}")
}
