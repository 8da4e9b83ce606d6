//! The constants that the harness and a template's programs share.

pub const MAX_PLACEHOLDER_COUNT: usize = 16;
pub const MAX_VARIABLE_COUNT: usize = 8;

/// An expression, as `optimize::search::bytecode` encodes it.
#[allow(dead_code, reason = "the harness uses the definition in `search`")]
pub type Bytecode = [u8; 64];

/// The exit status of a run that exceeds its step limit.
pub const STEP_LIMIT_STATUS: i32 = 211;
/// The exit status of any other run is this plus the base 2 logarithm of its step count.
pub const STEP_COUNT_STATUS: i32 = 128;

/// Begins each type record in the executable, and its first byte occurs nowhere else in one.
/// The bytes after it are the placeholder's index, the operand (0 for the placeholder itself,
/// then each variable), the bit count and the signedness.
pub const TYPE_RECORD_MARKER: [u8; 12] = *b"\xfegolf-record";
