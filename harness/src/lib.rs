//! Judges and ranks Rust code-golf entries. This library exists for the `golf` binary and its
//! tests; it is not a stable API.

mod cancel;
mod cli;
mod compile;
mod encoding;
mod entry;
mod judge;
mod limits;
mod optimize;
mod parallel;
mod process;
mod progress;
mod repository;
mod sandbox;
mod tokens;

pub use cli::run_command_line;

/// What the tests, benchmarks and examples need besides the binary.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::report::failure_message::format_failure;
    pub use crate::cli::report::readme::replace_leaderboard;
    pub use crate::entry::Source;
    pub use crate::judge::leaderboard::LeaderboardRow;
    pub use crate::judge::{CheckLevel, CompiledPuzzle, Judge, JudgeConfig};
    pub use crate::progress::Progress;
    pub use crate::repository::Repository;
    pub use crate::sandbox::Sandbox;
    pub use crate::tokens::{Token, tokenize, tokenize_with_ranges};
}
