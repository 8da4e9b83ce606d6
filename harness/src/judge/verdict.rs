//! The judge's result, with its evidence.

use super::{Case, Exhaustion};
use crate::compile::Rejection;
use crate::process::ProcessOutput;

#[derive(Debug)]
pub struct Verdict {
    /// The fresh processes that were judged.
    pub run_count: usize,
    /// All inputs that were tried, in a fresh process or in persistent mode.
    pub case_count: usize,
    pub exhaustion: Option<Exhaustion>,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Passed,
    /// Every interactive run was correct, but their statistics were not judged.
    PassedWithoutFairness(FairnessSkipReason),
    Failed(Box<Failure>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FairnessSkipReason {
    TooFewRuns {
        required_count: usize,
    },
    /// The entry seeds from an address, and this system randomises addresses too little.
    WeakAddressRandomization,
}

#[derive(Debug)]
pub enum Failure {
    Rejected(Rejection),
    Case(FailedCase),
    Interaction(FailedInteraction),
    /// The interactor's message about the statistics of all runs.
    Unfair(String),
}

#[derive(Debug)]
pub struct FailedCase {
    pub case: Case,
    pub output: ProcessOutput,
    pub checker_message: Option<String>,
}

#[derive(Debug)]
pub struct FailedInteraction {
    pub run_index: usize,
    /// `None` if the dialogue was correct, and the entry then exceeded a limit.
    pub interactor_message: Option<String>,
    /// The entry's output, with each reply on its own line after `> `.
    pub transcript: Vec<u8>,
    /// Everything that the interactor sent to the entry.
    pub input: String,
    pub output: ProcessOutput,
}

impl Verdict {
    /// For a check that used one fresh process for each case.
    pub fn from_runs(run_count: usize, outcome: Outcome) -> Self {
        Self { run_count, case_count: run_count, exhaustion: None, outcome }
    }

    pub fn is_pass(&self) -> bool {
        self.outcome.failure().is_none()
    }
}

impl Outcome {
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            Self::Passed | Self::PassedWithoutFairness(_) => None,
        }
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}
