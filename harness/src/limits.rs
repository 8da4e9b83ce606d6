//! The size and resource limits of entries, puzzle programs and the compiler.

use std::time::Duration;

pub const KIB: usize = 1024;
pub const MIB: usize = 1024 * KIB;

pub const MAX_ENTRY_SIZE: usize = 64 * KIB;
pub const MAX_INPUT_SIZE: usize = 16 * MIB;
pub const MAX_COMPILER_FILE_SIZE: usize = 256 * MIB;
pub const STACK_SIZE: usize = 8 * MIB;

/// The limits of one process, or of one request to a long-lived process.
#[derive(Clone, Copy)]
pub struct RunLimits {
    /// Applies to CPU time and, separately, to time spent blocked. Waiting for a core is neither.
    pub time: Duration,
    pub memory_size: usize,
    pub output_size: usize,
}

pub const ENTRY_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(5), memory_size: 256 * MIB, output_size: 64 * KIB };

pub const PUZZLE_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(10), memory_size: 2048 * MIB, output_size: 64 * MIB };

pub const COMPILER_LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(30), memory_size: 2048 * MIB, output_size: 64 * MIB };
