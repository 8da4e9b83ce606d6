//! What a finished process printed, and how it terminated.

use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct ProcessOutput {
    pub stdout: Vec<u8>,
    /// Only the last few KiB, which hold a panic's message.
    pub stderr: Vec<u8>,
    pub termination: Termination,
    /// CPU time plus time spent blocked.
    pub used_time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Termination {
    Exited(i32),
    Signaled(i32),
    StackOverflow,
    /// The harness killed the process before it exited.
    Killed,
    LimitExceeded(LimitViolation),
}

/// A violation fails a run regardless of its output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitViolation {
    CpuTime,
    BlockedTime,
    OutputSize,
    MemorySize,
    ForbiddenSyscall,
}

pub struct Panic {
    pub path: PathBuf,
    pub line_index: usize,
    pub column_index: usize,
    pub message: String,
    /// What the process wrote to standard error before it panicked.
    pub earlier_stderr: String,
}

impl ProcessOutput {
    /// Parses the standard library's report of the last panic in `stderr`.
    pub fn find_panic(&self) -> Option<Panic> {
        let stderr = String::from_utf8_lossy(&self.stderr);
        let (before, report) = stderr.rsplit_once("panicked at ")?;
        let earlier_stderr = before.rsplit_once("thread '")?.0.to_owned();
        let (location, message) = report.split_once(":\n")?;
        let mut parts = location.rsplitn(3, ':');
        let mut parse_index = || parts.next()?.parse::<usize>().ok()?.checked_sub(1);
        let (column_index, line_index) = (parse_index()?, parse_index()?);
        // An entry gets no environment, so the advice to set this variable does not apply.
        let lines = message.lines().filter(|line| !line.contains("RUST_BACKTRACE"));
        let message = Vec::from_iter(lines).join("\n");
        let path = parts.next()?.into();
        Some(Panic { path, line_index, column_index, message, earlier_stderr })
    }

    pub fn is_success(&self) -> bool {
        self.termination == Termination::Exited(0)
    }

    pub fn is_timeout(&self) -> bool {
        matches!(self.get_violation(), Some(LimitViolation::CpuTime | LimitViolation::BlockedTime))
    }

    pub fn get_violation(&self) -> Option<LimitViolation> {
        match self.termination {
            Termination::LimitExceeded(violation) => Some(violation),
            _ => None,
        }
    }
}
