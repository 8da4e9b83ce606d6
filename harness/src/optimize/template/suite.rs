//! The tests that candidates run, ranked by how cheaply they reject.

use crate::judge::{Case, CompiledPuzzle, JudgeConfig, Oracle};
use crate::limits::MIB;
use crate::repository::PuzzleFile;
use anyhow::Result;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The sample begins with this many generated tests, which are enough for most templates.
const INITIAL_SAMPLE_COUNT: usize = 1000;
/// Generating a sample ends at either limit.
const MAX_SAMPLING_TIME: Duration = Duration::from_secs(5);
const MAX_SAMPLE_SIZE: usize = 64 * MIB;
const INITIAL_ACTIVE_COUNT: usize = 4;

const MAX_STEP_LIMIT: u64 = 1 << 27;
const MIN_STEP_LIMIT: u64 = 1 << 16;
/// The step limit is at least this multiple of the mean step count of the runs that terminated.
const STEP_LIMIT_MARGIN: u64 = 64;

pub enum TestInput {
    Case(Case),
    Dialogue { seed: u64, index: usize },
}

/// One input, with statistics that all threads update.
pub struct Test {
    pub input: TestInput,
    run_count: AtomicU64,
    rejection_count: AtomicU64,
    hang_count: AtomicU64,
    /// The runs that reported their step count, and the sum of those counts.
    measured_count: AtomicU64,
    total_step_count: AtomicU64,
}

pub struct TestSuite {
    /// The case files and generated tests of the default check, smallest first.
    pub sample: Vec<Arc<Test>>,
    is_sample_extended: bool,
    /// The smallest tests, and every counterexample so far.
    active: Mutex<Vec<Arc<Test>>>,
}

impl Test {
    pub fn new(input: TestInput) -> Arc<Self> {
        let [run_count, rejection_count, hang_count, measured_count, total_step_count] =
            Default::default();
        Arc::new(Self {
            input,
            run_count,
            rejection_count,
            hang_count,
            measured_count,
            total_step_count,
        })
    }

    pub fn get_case(&self) -> Option<&Case> {
        match &self.input {
            TestInput::Case(case) => Some(case),
            TestInput::Dialogue { .. } => None,
        }
    }

    pub fn get_input_size(&self) -> usize {
        self.get_case().map_or(0, |case| case.input.len())
    }

    pub fn record_runs(&self, run_count: u64, rejection_count: u64) {
        self.run_count.fetch_add(run_count, Relaxed);
        self.rejection_count.fetch_add(rejection_count, Relaxed);
    }

    pub fn record_hang(&self) {
        self.hang_count.fetch_add(1, Relaxed);
    }

    pub fn record_step_count(&self, step_count: u64) {
        self.measured_count.fetch_add(1, Relaxed);
        self.total_step_count.fetch_add(step_count, Relaxed);
    }

    /// The limit falls with each hang, so that a template with many hangs is not dominated by them.
    pub fn get_step_limit(&self) -> u64 {
        let mean = self.total_step_count.load(Relaxed) / self.measured_count.load(Relaxed).max(1);
        let limit = MAX_STEP_LIMIT / (1 + self.hang_count.load(Relaxed)).saturating_pow(2);
        limit.max(MIN_STEP_LIMIT + STEP_LIMIT_MARGIN * mean).min(MAX_STEP_LIMIT)
    }

    /// The expected cost of one rejection, in bytes of input.
    fn estimate_rejection_cost(&self) -> u64 {
        const OVERHEAD_SIZE: usize = 4;
        let runs_per_rejection = (self.run_count.load(Relaxed) + 2) as f64
            / (self.rejection_count.load(Relaxed) + 1) as f64;
        // The bits of positive floats are ordered as the floats are.
        (runs_per_rejection * (self.get_input_size() + OVERHEAD_SIZE) as f64).to_bits()
    }
}

impl TestSuite {
    pub fn load(puzzle: &CompiledPuzzle) -> Result<Self> {
        let sample = load_sample(puzzle, INITIAL_SAMPLE_COUNT)?;
        let active = Mutex::new(sample.iter().take(INITIAL_ACTIVE_COUNT).cloned().collect());
        Ok(Self { sample, is_sample_extended: false, active })
    }

    /// Extends the sample to all the tests of the default check.
    pub fn extend_sample(&mut self, puzzle: &CompiledPuzzle) -> Result<()> {
        if !mem::replace(&mut self.is_sample_extended, true) {
            self.sample = load_sample(puzzle, usize::MAX)?;
        }
        Ok(())
    }

    /// Returns the active tests, in the order in which to run them.
    pub fn rank_active_tests(&self) -> Vec<Arc<Test>> {
        let mut active = self.active.lock().expect("no worker panics");
        // The key is cached, because other threads change the statistics during the sort.
        active.sort_by_cached_key(|test| test.estimate_rejection_cost());
        active.clone()
    }

    pub fn add_counterexample(&self, test: Arc<Test>) {
        let mut active = self.active.lock().expect("no worker panics");
        if !active.iter().any(|other| Arc::ptr_eq(other, &test)) {
            active.push(test);
        }
    }
}

fn load_sample(puzzle: &CompiledPuzzle, max_count: usize) -> Result<Vec<Arc<Test>>> {
    let JudgeConfig { seed, .. } = JudgeConfig::DEFAULT;
    let count = JudgeConfig::DEFAULT.get_case_count(puzzle.definition).min(max_count);
    if puzzle.definition.has(PuzzleFile::Interactor) {
        return Ok(Vec::from_fn(count, |index| Test::new(TestInput::Dialogue { seed, index })));
    }
    let (mut oracle, mut cases, mut total_size) = (Oracle::new(puzzle), Vec::new(), 0);
    let start_time = Instant::now();
    while cases.len() < count
        && total_size < MAX_SAMPLE_SIZE
        && start_time.elapsed() < MAX_SAMPLING_TIME
    {
        let batch = oracle
            .generate_cases(seed, cases.len()..count.min(cases.len() + INITIAL_SAMPLE_COUNT))?;
        total_size +=
            batch.iter().map(|case| case.input.len() + case.expected.len()).sum::<usize>();
        cases.extend(batch);
    }
    cases.extend(oracle.load_case_files()?);
    cases.sort_by(|a, b| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
    cases.dedup_by(|a, b| a.input == b.input);
    Ok(cases.into_iter().map(TestInput::Case).map(Test::new).collect())
}
