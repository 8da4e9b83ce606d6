//! Measures a process's CPU time and blocked time, neither of which includes waiting for a core.
//!
//! Both are sampled from `/proc`. On a system without it, all elapsed time counts as blocked.

use super::LimitViolation;
use rustix::process::Pid;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(20);
/// A longer interval means that the harness itself was suspended or waiting for a core.
const MAX_SAMPLE_INTERVAL: Duration = Duration::from_millis(100);

pub struct Timer {
    pid: Pid,
    pub limit: Duration,
    /// If set, `limit` applies only to CPU time.
    pub allows_blocking: bool,
    /// Time that the harness has waited for the process since the last sample.
    unsampled_time: Duration,
    /// The CPU time at which the limit began to apply. `None` means at the next sample.
    initial_cpu_time: Option<Duration>,
    pub blocked_time: Duration,
}

impl Timer {
    pub fn new(pid: Pid, limit: Duration) -> Self {
        let zero = Duration::ZERO;
        Self {
            pid,
            limit,
            allows_blocking: false,
            unsampled_time: zero,
            initial_cpu_time: Some(zero),
            blocked_time: zero,
        }
    }

    pub fn restart(&mut self) {
        *self = Self { initial_cpu_time: None, ..Self::new(self.pid, self.limit) };
    }

    /// Accounts for `elapsed` time of waiting for the process.
    pub fn advance(&mut self, elapsed: Duration) -> Option<LimitViolation> {
        self.unsampled_time += elapsed;
        if self.unsampled_time < SAMPLE_INTERVAL {
            return None;
        }
        let interval = std::mem::take(&mut self.unsampled_time).min(MAX_SAMPLE_INTERVAL);
        if !self.allows_blocking && !self.is_runnable() {
            self.blocked_time += interval;
        }
        let cpu_time = self.read_cpu_time();
        if cpu_time.saturating_sub(*self.initial_cpu_time.get_or_insert(cpu_time)) > self.limit {
            return Some(LimitViolation::CpuTime);
        }
        (self.blocked_time > self.limit).then_some(LimitViolation::BlockedTime)
    }

    /// The total since the process started.
    pub fn read_cpu_time(&self) -> Duration {
        const UTIME_INDEX: usize = 11;
        let stat = read_stat(&self.get_proc_directory());
        let utime_and_stime = stat.split(' ').skip(UTIME_INDEX).take(2);
        let tick_count: u64 = utime_and_stime.flat_map(str::parse::<u64>).sum();
        Duration::from_secs(tick_count) / rustix::param::clock_ticks_per_second() as u32
    }

    /// Whether any thread is running, or waiting for a core or for the disk.
    fn is_runnable(&self) -> bool {
        let threads = fs::read_dir(self.get_proc_directory().join("task")).into_iter().flatten();
        threads.flatten().any(|thread| read_stat(&thread.path()).starts_with(['R', 'D']))
    }

    fn get_proc_directory(&self) -> PathBuf {
        format!("/proc/{}", self.pid.as_raw_pid()).into()
    }
}

/// Returns the fields of proc_pid_stat(5) that follow the command name.
fn read_stat(directory: &Path) -> String {
    let stat = fs::read_to_string(directory.join("stat")).unwrap_or_default();
    stat.rsplit_once(") ").map_or("", |(_, fields)| fields).to_owned()
}
