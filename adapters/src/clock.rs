//! The system's clock and random numbers.

use std::time::{Duration, Instant};

use brukit_ports::clock::Clock;
use jiff::Timestamp;

pub(crate) struct SystemClock {
    started: Instant,
}

impl SystemClock {
    pub(crate) fn start() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn pause(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    fn new_id(&self) -> String {
        uuid::Uuid::new_v4().to_string()
    }
}
