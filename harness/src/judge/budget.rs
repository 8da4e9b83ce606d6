//! Counts the work of one check across its threads, and bounds it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub struct Budget {
    remaining_time: Mutex<Duration>,
    max_fresh_run_count: usize,
    fresh_run_count: AtomicUsize,
    case_count: AtomicUsize,
}

/// Why a check tried fewer cases than planned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exhaustion {
    Time,
    /// Persistent mode cannot run the entry.
    FreshRuns,
}

impl Budget {
    pub fn new(time: Duration, max_fresh_run_count: usize) -> Self {
        let (fresh_run_count, case_count) = Default::default();
        Self { remaining_time: Mutex::new(time), max_fresh_run_count, fresh_run_count, case_count }
    }

    pub fn unlimited() -> Self {
        Self::new(Duration::MAX, usize::MAX)
    }

    pub fn charge_time(&self, time: Duration) {
        let mut remaining_time = self.remaining_time.lock().expect("no worker panics");
        *remaining_time = remaining_time.saturating_sub(time);
    }

    pub fn charge_fresh_run(&self) {
        self.fresh_run_count.fetch_add(1, Relaxed);
    }

    pub fn count_cases(&self, count: usize) {
        self.case_count.fetch_add(count, Relaxed);
    }

    pub fn fresh_run_count(&self) -> usize {
        self.fresh_run_count.load(Relaxed)
    }

    pub fn case_count(&self) -> usize {
        self.case_count.load(Relaxed)
    }

    pub fn get_exhaustion(&self) -> Option<Exhaustion> {
        if self.remaining_time.lock().expect("no worker panics").is_zero() {
            return Some(Exhaustion::Time);
        }
        (self.fresh_run_count() >= self.max_fresh_run_count).then_some(Exhaustion::FreshRuns)
    }

    pub fn is_exhausted(&self) -> bool {
        self.get_exhaustion().is_some()
    }
}
