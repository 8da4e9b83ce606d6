//! The interface through which the search tests its candidates.

use super::budget::Budget;
use anyhow::Result;

/// Which inputs the judge can try, and so which rewrites it can validate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// Only the case files, which say nothing about other inputs.
    CaseFiles,
    /// Any number of generated cases.
    GeneratedCases,
    /// The puzzle has no input, so its one case is a proof.
    NoInput,
    /// Dialogues with an interactor, whose verdict may be statistical.
    Interactive,
}

/// How many cases the filter runs on a candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleSize {
    /// For a rewrite that is meant to preserve behaviour.
    Small,
    /// For a rewrite that assumes something about the input.
    Large,
}

#[derive(Clone)]
pub struct Candidate {
    pub text: String,
    pub sample_size: SampleSize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JudgeLevel {
    /// The default check, on the default seed.
    Default,
    /// More cases than the default check, on a seed that the search has not seen.
    FreshSeed,
}

/// Decides whether source text solves the puzzle.
///
/// A method that takes a `budget` fails with `Cancelled` soon after it is exhausted.
pub trait Verifier: Send {
    fn coverage(&self) -> Coverage;

    /// Chooses the filter's build mode and timeout from `text`, which is known to be correct.
    /// Returns false if `text` fails the filter in every mode.
    fn calibrate(&mut self, text: &str, budget: &Budget) -> Result<bool>;

    /// Returns how many candidates of `byte_count` bytes one call of `filter` should take.
    fn get_batch_size(&self, byte_count: usize) -> usize;

    /// Predicts the judge's verdict on each candidate. It is fast, and may pass a wrong one.
    fn filter(&mut self, candidates: &[Candidate], budget: &Budget) -> Result<Vec<bool>>;

    /// Returns whether the judge passes `text`. A counterexample is added to the filter's cases.
    fn judge(&mut self, text: &str, level: JudgeLevel, budget: &Budget) -> Result<bool>;

    /// Returns the MIR of `text`, or `None` if it does not compile.
    fn emit_mir(&mut self, text: &str, budget: &Budget) -> Result<Option<String>>;

    /// Runs `text` on a sample of cases, each in a fresh process, and returns all that it printed.
    /// Returns `None` if it does not compile.
    fn collect_output(&mut self, text: &str, budget: &Budget) -> Result<Option<String>>;
}
