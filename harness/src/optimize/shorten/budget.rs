//! The timeout of a search, and the flag that interrupts it.

use crate::cancel::{CancellationToken, Cancelled};
use std::time::{Duration, Instant};

pub struct Budget {
    start_time: Instant,
    timeout: Duration,
    interrupt: CancellationToken,
}

impl Budget {
    pub fn new(timeout: Duration, interrupt: CancellationToken) -> Self {
        Self { start_time: Instant::now(), timeout, interrupt }
    }

    pub fn unlimited() -> Self {
        Self::new(Duration::MAX, CancellationToken::default())
    }

    /// Returns a budget that starts now, and that the same token interrupts.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self::new(timeout, self.interrupt.clone())
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.is_cancelled()
    }

    pub fn remaining(&self) -> Duration {
        if self.is_interrupted() {
            Duration::ZERO
        } else {
            self.timeout.saturating_sub(self.elapsed())
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start_time.elapsed()
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.remaining().is_zero() { Err(Cancelled) } else { Ok(()) }
    }
}
