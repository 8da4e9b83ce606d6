//! How many cases a check tries, and which.

use super::budget::Budget;
use crate::repository::{Puzzle, PuzzleFile};
use std::time::Duration;

/// The first generated cases of a default check run in fresh processes.
pub const FRESH_CASE_COUNT: usize = 400;
/// A default check stops after this many later cases have needed a fresh process.
const MAX_FALLBACK_COUNT: usize = 5000;
/// A default check stops after the later cases have used this much CPU time.
const TIME_BUDGET: Duration = Duration::from_secs(20);
/// A thorough check multiplies the three values above by this.
const THOROUGH_FACTOR: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JudgeConfig {
    pub seed: u64,
    pub level: CheckLevel,
    /// The exact number of generated cases, instead of the puzzle's own number for `level`.
    pub case_count: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckLevel {
    Default,
    Thorough,
}

impl JudgeConfig {
    /// The check that `cargo test` and the leaderboard apply.
    pub const DEFAULT: Self = Self { seed: 1, level: CheckLevel::Default, case_count: None };

    pub fn with_random_seed(level: CheckLevel) -> Self {
        Self { seed: fastrand::u32(..).into(), level, case_count: None }
    }

    /// The number of generated cases, or of interactive runs.
    pub fn get_case_count(&self, puzzle: &Puzzle) -> usize {
        if !puzzle.has_generated_cases() {
            return 0;
        }
        let (default_count, thorough_count) =
            if puzzle.has(PuzzleFile::Interactor) { (1000, 25_000) } else { (50_000, 1_000_000) };
        let default_count = puzzle.settings.default_case_count.unwrap_or(default_count);
        self.case_count.unwrap_or(match self.level {
            CheckLevel::Default => default_count,
            CheckLevel::Thorough => {
                puzzle.settings.thorough_case_count.unwrap_or(thorough_count).max(default_count)
            }
        })
    }

    pub(super) fn get_fresh_case_count(&self) -> usize {
        FRESH_CASE_COUNT * self.get_factor()
    }

    /// An explicit `case_count` is always completed.
    pub(super) fn create_budget(&self) -> Budget {
        match (self.case_count, self.get_factor()) {
            (Some(_), _) => Budget::unlimited(),
            (None, factor) => Budget::new(TIME_BUDGET * factor as u32, MAX_FALLBACK_COUNT * factor),
        }
    }

    fn get_factor(&self) -> usize {
        if self.level == CheckLevel::Thorough { THOROUGH_FACTOR } else { 1 }
    }
}
