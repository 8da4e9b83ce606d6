//! The real [`Verifier`]: the only part of `shorten` that compiles or runs anything.

mod batch;
mod filter;

use super::{Budget, Candidate, Coverage, JudgeLevel, Verifier};
use crate::compile::SourceTree;
use crate::entry::{Division, Source};
use crate::judge::{CaseRunner, CheckLevel, CompiledPuzzle, Failure, Judge, JudgeConfig};
use crate::limits::PUZZLE_LIMITS;
use crate::progress::Progress;
use crate::repository::{InputMode, PuzzleFile};
use anyhow::Result;
use filter::CandidateFilter;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// No further case is traced after the instrumented entry has run for this long.
const MAX_TRACE_TIME: Duration = Duration::from_secs(1);

pub struct JudgeVerifier<'a> {
    judge: &'a Judge,
    puzzle: &'a CompiledPuzzle<'a>,
    division: Division,
    filter: CandidateFilter<'a>,
    /// The configuration of the latest fresh-seed check.
    pub fresh_config: JudgeConfig,
}

impl<'a> JudgeVerifier<'a> {
    pub fn new(
        judge: &'a Judge,
        puzzle: &'a CompiledPuzzle<'a>,
        division: Division,
    ) -> Result<Self> {
        let filter = CandidateFilter::new(&judge.compiler, puzzle, division)?;
        let fresh_config = JudgeConfig::with_random_seed(CheckLevel::Default);
        Ok(Self { judge, puzzle, division, filter, fresh_config })
    }

    fn create_crate(&self, text: &str) -> SourceTree {
        self.puzzle.definition.get_entry_format().create_crate(self.division, text.as_bytes())
    }
}

impl Verifier for JudgeVerifier<'_> {
    fn coverage(&self) -> Coverage {
        match self.puzzle.definition {
            puzzle if puzzle.has(PuzzleFile::Interactor) => Coverage::Interactive,
            puzzle if puzzle.has(PuzzleFile::Generator) => Coverage::GeneratedCases,
            puzzle if puzzle.settings.input == InputMode::None => Coverage::NoInput,
            _ => Coverage::CaseFiles,
        }
    }

    fn calibrate(&mut self, text: &str, budget: &Budget) -> Result<bool> {
        run_within(self.judge, budget, || self.filter.calibrate(text))
    }

    fn get_batch_size(&self, byte_count: usize) -> usize {
        self.filter.get_batch_size(byte_count)
    }

    fn filter(&mut self, candidates: &[Candidate], budget: &Budget) -> Result<Vec<bool>> {
        run_within(self.judge, budget, || self.filter.filter_candidates(candidates))
    }

    fn judge(&mut self, text: &str, level: JudgeLevel, budget: &Budget) -> Result<bool> {
        let (judge, puzzle) = (self.judge, self.puzzle.definition);
        let (source, progress) = (&Source::new(self.division, text.as_bytes()), &Progress::Hidden);
        let outcome = run_within(judge, budget, || match level {
            JudgeLevel::FreshSeed if puzzle.has_generated_cases() => {
                self.fresh_config = JudgeConfig::with_random_seed(CheckLevel::Default);
                Ok(judge.check_entry(puzzle, source, &self.fresh_config, progress)?.outcome)
            }
            _ => judge.check_entry_cached(puzzle, source, progress),
        })?;
        if let Some(Failure::Case(failed)) = outcome.failure() {
            self.filter.add_counterexample(failed.case.clone());
        }
        Ok(outcome.failure().is_none())
    }

    fn emit_mir(&mut self, text: &str, budget: &Budget) -> Result<Option<String>> {
        run_within(self.judge, budget, || self.judge.compiler.emit_mir(&self.create_crate(text)))
    }

    fn collect_output(&mut self, text: &str, budget: &Budget) -> Result<Option<String>> {
        run_within(self.judge, budget, || {
            let compiler = &self.judge.compiler;
            let Ok(program) =
                compiler.build_program(&self.create_crate(text), &batch::FLAGS, PUZZLE_LIMITS)?
            else {
                return Ok(None);
            };
            let (mut runner, cases) =
                (CaseRunner::new(self.puzzle, &program), self.filter.get_cases());
            let (mut stdout, mut used_time) = (String::new(), Duration::ZERO);
            for case in cases.iter().take(filter::SAMPLE_CASE_COUNT) {
                let output = runner.entry.run_fresh(&case.input)?;
                stdout += &String::from_utf8_lossy(&output.stdout);
                used_time += output.used_time;
                if used_time > MAX_TRACE_TIME {
                    break;
                }
            }
            Ok(Some(stdout))
        })
    }
}

/// Runs `work`, and cancels its compilations and processes once `budget` is exhausted.
fn run_within<T>(judge: &Judge, budget: &Budget, work: impl FnOnce() -> Result<T>) -> Result<T> {
    budget.check()?;
    let result = thread::scope(|scope| {
        let (_completion, receiver) = mpsc::channel::<()>();
        scope.spawn(move || {
            while receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if budget.check().is_err() {
                    judge.cancellation.cancel();
                }
            }
        });
        work()
    });
    judge.cancellation.reset();
    result
}
