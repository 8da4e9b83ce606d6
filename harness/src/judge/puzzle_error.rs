//! Errors in a puzzle's own code. They end the command, and are never a verdict.

use crate::limits::{MIB, PUZZLE_LIMITS};
use crate::process::{LimitViolation, ProcessOutput, Termination};
use std::path::Path;

/// `context` says what the file was given, as in `on index 3`.
pub fn create_crash_error(path: &Path, context: &str, output: &ProcessOutput) -> anyhow::Error {
    let cause = match output.termination {
        Termination::Exited(101) => "panicked".to_owned(),
        Termination::Exited(status) => format!("exited with status {status}"),
        Termination::LimitExceeded(LimitViolation::CpuTime | LimitViolation::BlockedTime) => {
            format!("did not finish within {:?}", PUZZLE_LIMITS.time)
        }
        Termination::LimitExceeded(LimitViolation::MemorySize) => {
            format!("exceeded {} MiB of memory", PUZZLE_LIMITS.memory_size / MIB)
        }
        Termination::LimitExceeded(LimitViolation::OutputSize) => "printed too much".to_owned(),
        Termination::LimitExceeded(LimitViolation::ForbiddenSyscall) => {
            "tried to start a process or thread, or to use the network".to_owned()
        }
        Termination::Signaled(_) | Termination::StackOverflow | Termination::Killed => {
            "crashed".to_owned()
        }
    };
    let stderr = String::from_utf8_lossy(&output.stderr);
    let message =
        format!("{} {cause} {context}; correct that file\n{}", path.display(), stderr.trim());
    anyhow::Error::msg(message.trim_end().to_owned())
}

/// Quotes the start of `text` for an error message.
pub fn quote_excerpt(text: &str) -> String {
    const MAX_LENGTH: usize = 200;
    let excerpt = String::from_iter(text.chars().take(MAX_LENGTH));
    format!("{excerpt:?}{}", if excerpt.len() < text.len() { "..." } else { "" })
}
