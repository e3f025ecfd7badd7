//! Time and fresh ids.

use std::time::Duration;

use jiff::Timestamp;

/// The source of everything that differs between two identical calls.
pub trait Clock: Send + Sync {
    /// The time of day.
    fn now(&self) -> Timestamp;

    /// Time since some fixed point. It never goes back, so deadlines use this.
    fn elapsed(&self) -> Duration;

    /// Blocks the calling thread.
    fn pause(&self, duration: Duration);

    /// A random UUID in its usual lower-case form.
    fn new_id(&self) -> String;
}
