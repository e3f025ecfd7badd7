//! Append-only records of what was done.

use serde_json::Value;

use super::storage::StorageError;
use crate::Location;

/// A log with one JSON object on each line.
pub trait AuditLog: Send + Sync {
    /// Adds `record` as one whole line, also when other processes append at the same time or the
    /// last line was cut short. The log is created if it is missing; its folder must exist.
    fn append(&self, log: &Location, record: &Value) -> Result<(), StorageError>;
}
