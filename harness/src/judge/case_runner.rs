//! Runs an entry on cases, and decides whether each run is right.

use super::compiled_puzzle::CompiledPuzzle;
use super::executor::Executor;
use super::oracle::{Comparison, Oracle};
use super::puzzle_error::{create_crash_error, quote_excerpt};
use super::{Budget, Case, FailedCase};
use crate::process::{ProcessOutput, Program, Termination};
use crate::repository::PuzzleFile;
use anyhow::Result;

/// Each thread needs its own.
pub struct CaseRunner<'a> {
    puzzle: &'a CompiledPuzzle<'a>,
    pub entry: Executor<'a>,
    pub oracle: Oracle<'a>,
}

impl<'a> CaseRunner<'a> {
    pub fn new(puzzle: &'a CompiledPuzzle<'a>, program: &'a Program) -> Self {
        let entry = Executor::new(program, puzzle.definition.settings.input);
        Self { puzzle, entry, oracle: Oracle::new(puzzle) }
    }

    /// Runs `case` in a fresh process. Every failure that the judge reports comes from here.
    pub fn run_fresh(&mut self, case: &Case) -> Result<Option<FailedCase>> {
        let output = self.entry.run_fresh(&case.input)?;
        self.judge_output(case, output)
    }

    pub fn judge_output(
        &mut self,
        case: &Case,
        output: ProcessOutput,
    ) -> Result<Option<FailedCase>> {
        let is_within_limits = output.get_violation().is_none();
        if is_within_limits
            && self.oracle.compare_output(case, &output.stdout)? == Comparison::Right
        {
            return Ok(None);
        }
        self.ensure_driver_did_not_panic(case, &output)?;
        // The expected output may have come from persistent mode.
        let mut case = case.clone();
        self.oracle.confirm_expected_output(&mut case)?;
        let checker_message = match is_within_limits
            .then(|| self.oracle.compare_output(&case, &output.stdout))
            .transpose()?
        {
            Some(Comparison::Right) => return Ok(None),
            Some(Comparison::Wrong { checker_message }) => checker_message,
            None => None,
        };
        Ok(Some(FailedCase { case, output, checker_message }))
    }

    /// Runs `cases` in persistent mode until one fails or `budget` is exhausted. A case that does
    /// not pass there runs in a fresh process, which decides.
    pub fn find_failure(
        &mut self,
        mut cases: &[Case],
        budget: &Budget,
    ) -> Result<Option<FailedCase>> {
        let preload = self.puzzle.get_preload()?;
        while !cases.is_empty() && !budget.is_exhausted() {
            let inputs = cases.iter().map(|case| case.input.as_str());
            let outputs = self.entry.run_persistent(preload, inputs)?;
            let length =
                if outputs.is_empty() { cases.len() } else { outputs.len().min(cases.len()) };
            let batch = cases.split_off(..length).expect("the length is in range");

            let mut suspects = Vec::new();
            for (index, case) in batch.iter().enumerate() {
                match outputs.get(index) {
                    Some(output)
                        if !matches!(output.termination, Termination::LimitExceeded(_))
                            && self.oracle.compare_output(case, &output.stdout)?
                                == Comparison::Right => {}
                    _ => suspects.push(case),
                }
            }
            budget.count_cases(batch.len() - suspects.len());
            self.charge_time(budget);
            for case in suspects.into_iter().take_while(|_| !budget.is_exhausted()) {
                budget.count_cases(1);
                budget.charge_fresh_run();
                if let Some(failure) = self.run_fresh(case)? {
                    return Ok(Some(failure));
                }
                self.charge_time(budget);
            }
        }
        Ok(None)
    }

    /// Replaces the signal in `output` with the real cause of the crash, where that can be found.
    pub fn diagnose_crash(&mut self, input: &str, output: &mut ProcessOutput) -> Result<()> {
        self.entry.diagnose_crash(self.puzzle, input, output)
    }

    fn ensure_driver_did_not_panic(&self, case: &Case, output: &ProcessOutput) -> Result<()> {
        if let Some(driver) = self.puzzle.definition.sources.get(&PuzzleFile::Driver)
            && let Some(panic) = output.find_panic()
            && driver.files.contains_key(&panic.path)
        {
            let context = format!("on the input {}", quote_excerpt(&case.input));
            return Err(create_crash_error(&panic.path, &context, output));
        }
        Ok(())
    }

    pub(super) fn charge_time(&mut self, budget: &Budget) {
        budget.charge_time(self.entry.take_used_time() + self.oracle.take_used_time());
    }
}
