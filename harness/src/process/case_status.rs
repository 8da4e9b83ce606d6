//! How the preloaded library encodes the termination of one case. A value below 256 is an exit
//! status. This file is also compiled into that library.

/// Plus the signal's number.
pub const SIGNALED: u64 = 256;
pub const STACK_OVERFLOW: u64 = 512;
