//! Runs candidates on tests, through the program that behaves as the entry does.

use super::domain::Domain;
use super::runtime::protocol::{STEP_COUNT_STATUS, STEP_LIMIT_STATUS};
use super::space::{Axis, Candidate};
use super::suite::{Test, TestInput};
use crate::judge::{Case, CaseRunner, Comparison, CompiledPuzzle, DialogueRunner};
use crate::limits::MIB;
use crate::process::message::Message;
use crate::process::{LimitViolation, Program, Termination};
use crate::repository::PuzzleFile;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A request to persistent mode ends at either limit.
const MAX_BATCH_LENGTH: usize = 2000;
const MAX_BATCH_SIZE: usize = MIB;
/// The most bytes of checker verdicts that are cached.
const MAX_CACHE_SIZE: usize = 4 * MIB;

/// A hang that takes no steps, such as a deadlock in a dialogue, is stopped by a time limit. That
/// falls from the sum of these two to the second, which exceeds persistent mode's response time.
const INITIAL_TIME_MARGIN: Duration = Duration::from_secs(2);
const MIN_TIME_LIMIT: Duration = Duration::from_millis(120);

/// How many runs were stopped, by the step limit and by the time limit.
#[derive(Default)]
pub struct HangCounts {
    step_limit_count: AtomicU64,
    timeout_count: AtomicU64,
}

pub type Run<'r> = (&'r Candidate, &'r Test);

/// Each thread needs its own.
pub struct Tester<'a> {
    puzzle: &'a CompiledPuzzle<'a>,
    domains: &'a [Domain],
    hang_counts: &'a HangCounts,
    case_runner: CaseRunner<'a>,
    dialogue_runner: Option<DialogueRunner<'a>>,
    /// The checker's verdict on each test, by address, and output.
    verdicts: HashMap<(usize, Vec<u8>), bool>,
    cache_size: usize,
    /// How many more runs need a fresh process, because a batch that contained them failed.
    fresh_run_count: usize,
}

impl HangCounts {
    pub fn get_total(&self) -> u64 {
        self.step_limit_count.load(Relaxed) + self.timeout_count.load(Relaxed)
    }

    pub fn get_time_limit(&self) -> Duration {
        let divisor = (1 + self.timeout_count.load(Relaxed).min(1000) as u32).pow(2);
        MIN_TIME_LIMIT + INITIAL_TIME_MARGIN / divisor
    }
}

impl<'a> Tester<'a> {
    pub fn new(
        puzzle: &'a CompiledPuzzle<'a>,
        program: &'a Program,
        domains: &'a [Domain],
        hang_counts: &'a HangCounts,
    ) -> Result<Self> {
        let is_interactive = puzzle.definition.has(PuzzleFile::Interactor);
        Ok(Self {
            puzzle,
            domains,
            hang_counts,
            case_runner: CaseRunner::new(puzzle, program),
            dialogue_runner: is_interactive
                .then(|| DialogueRunner::new(puzzle, program))
                .transpose()?,
            verdicts: HashMap::new(),
            cache_size: 0,
            fresh_run_count: 0,
        })
    }

    /// Returns whether each run passes, for a non-empty prefix of `runs`.
    pub fn run_tests(&mut self, runs: &[Run]) -> Result<Vec<bool>> {
        let (candidate, test) = runs[0];
        let case = match &test.input {
            TestInput::Case(case) => case,
            &TestInput::Dialogue { seed, index } => {
                return Ok(vec![self.run_dialogue(runs[0], seed, index)?]);
            }
        };
        self.case_runner.entry.time_limit = self.hang_counts.get_time_limit();
        if self.fresh_run_count == 0 {
            return self.run_batch(runs);
        }
        self.case_runner.entry.stdin_prefix = self.encode_run(candidate, test).as_bytes().to_vec();
        let output = self.case_runner.entry.run_fresh(&case.input)?;
        // A violation is probably what made the batch fail.
        self.fresh_run_count = output.get_violation().map_or(self.fresh_run_count - 1, |_| 0);
        Ok(vec![self.judge_run(test, case, output.termination, &output.stdout)?])
    }

    fn run_batch(&mut self, runs: &[Run]) -> Result<Vec<bool>> {
        let (mut batch, mut batch_size) = (Vec::new(), 0);
        for &(candidate, test) in runs.iter().take(MAX_BATCH_LENGTH) {
            let Some(case) = test.get_case().filter(|_| batch_size < MAX_BATCH_SIZE) else { break };
            batch_size += case.input.len();
            batch.push((self.encode_run(candidate, test), test, case));
        }
        let inputs = batch.iter().map(|(prefix, _, case)| (prefix.as_bytes(), case.input.as_str()));
        let preload = self.puzzle.get_preload()?;
        let outputs = self
            .case_runner
            .entry
            .run_persistent_with_prefixes(preload, &Vec::from_iter(inputs))?;
        if outputs.is_empty() {
            self.fresh_run_count = batch.len();
            return self.run_tests(runs);
        }
        (batch.iter().zip(outputs))
            .map(|((_, test, case), output)| {
                self.judge_run(test, case, output.termination, &output.stdout)
            })
            .collect()
    }

    fn run_dialogue(&mut self, (candidate, test): Run, seed: u64, index: usize) -> Result<bool> {
        let prefix = self.encode_run(candidate, test);
        let runner = self.dialogue_runner.as_mut().expect("the puzzle has an interactor");
        runner.entry.stdin_prefix = prefix.as_bytes().to_vec();
        runner.entry.time_limit = self.hang_counts.get_time_limit();
        let result = runner.run_dialogue(seed, index)?;
        Ok(result
            .inspect_err(|failure| _ = self.record_termination(test, failure.output.termination))
            .is_ok())
    }

    /// Returns the message that `load_candidate` reads.
    fn encode_run(&self, candidate: &Candidate, test: &Test) -> Message {
        let mut message = Message::default();
        message.push_number(test.get_step_limit());
        for (domain, &value) in self.domains.iter().zip(candidate) {
            match domain.get_bytecode(Axis { first: value, count: 1 }) {
                [] => message.push_number(value),
                bytecode => message.push(bytecode),
            };
        }
        message
    }

    fn judge_run(
        &mut self,
        test: &Test,
        case: &Case,
        termination: Termination,
        stdout: &[u8],
    ) -> Result<bool> {
        if !self.record_termination(test, termination) {
            return Ok(false);
        }
        if !self.puzzle.definition.has(PuzzleFile::Checker) {
            return Ok(case.matches_expected_output(stdout));
        }
        let key = (std::ptr::from_ref(test).addr(), stdout.to_vec());
        if let Some(&is_right) = self.verdicts.get(&key) {
            return Ok(is_right);
        }
        let is_right = self.case_runner.oracle.compare_output(case, stdout)? == Comparison::Right;
        self.cache_size += size_of_val(&key) + stdout.len();
        if self.cache_size > MAX_CACHE_SIZE {
            (self.verdicts, self.cache_size) = Default::default();
        }
        self.verdicts.insert(key, is_right);
        Ok(is_right)
    }

    /// Returns whether the run stayed within all limits.
    fn record_termination(&self, test: &Test, termination: Termination) -> bool {
        match termination {
            Termination::Exited(STEP_LIMIT_STATUS) => {
                self.hang_counts.step_limit_count.fetch_add(1, Relaxed);
                test.record_hang();
                return false;
            }
            Termination::LimitExceeded(violation) => {
                let is_timeout =
                    matches!(violation, LimitViolation::CpuTime | LimitViolation::BlockedTime);
                self.hang_counts.timeout_count.fetch_add(is_timeout.into(), Relaxed);
                return false;
            }
            Termination::Exited(status) if (0..32).contains(&(status - STEP_COUNT_STATUS)) => {
                test.record_step_count(1 << (status - STEP_COUNT_STATUS));
            }
            _ => {}
        }
        true
    }
}
