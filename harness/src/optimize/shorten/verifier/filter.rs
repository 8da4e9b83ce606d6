//! Predicts the judge's verdict, for many candidates at once.

use super::batch::{build_batch, format_selector};
use crate::compile::Compiler;
use crate::entry::{Charset, Division, Source};
use crate::judge::{Budget, Case, CaseRunner, CompiledPuzzle, DialogueRunner, Oracle};
use crate::limits::{ENTRY_LIMITS, KIB};
use crate::optimize::shorten::{Candidate, SampleSize};
use crate::parallel::{get_worker_count, run_workers};
use crate::process::Program;
use crate::repository::PuzzleFile;
use anyhow::Result;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Each worker runs a `rustc`, and these two bound their memory.
const MAX_WORKER_COUNT: usize = 3;
const MAX_BATCH_SOURCE_SIZE: usize = 48 * KIB;

/// The sample is drawn from this many generated cases.
const GENERATED_POOL_SIZE: usize = 2000;
pub const SAMPLE_CASE_COUNT: usize = 200;
const MAX_SAMPLE_INPUT_SIZE: usize = 4 * KIB;

#[derive(Clone, Copy, PartialEq)]
enum BuildMode {
    Batched,
    /// For an entry that needs optimisation, or its own crate.
    Separate,
}

pub struct CandidateFilter<'a> {
    compiler: &'a Compiler,
    puzzle: &'a CompiledPuzzle<'a>,
    division: Division,
    build_mode: BuildMode,
    /// A run that takes longer counts as an infinite loop.
    run_timeout: Duration,
    longest_run_time: Mutex<Duration>,
    /// The most recent counterexamples come first.
    cases: Mutex<Arc<Vec<Case>>>,
}

impl<'a> CandidateFilter<'a> {
    pub fn new(
        compiler: &'a Compiler,
        puzzle: &'a CompiledPuzzle<'a>,
        division: Division,
    ) -> Result<Self> {
        Ok(Self {
            compiler,
            puzzle,
            division,
            build_mode: BuildMode::Batched,
            run_timeout: ENTRY_LIMITS.time,
            longest_run_time: Mutex::default(),
            cases: Mutex::new(sample_cases(puzzle)?.into()),
        })
    }

    /// Finds a build mode in which `text` passes, and derives the timeout from its run time.
    pub fn calibrate(&mut self, text: &str) -> Result<bool> {
        let candidate = [Candidate { text: text.to_owned(), sample_size: SampleSize::Large }];
        let time_limit = ENTRY_LIMITS.time;
        for setting in [(BuildMode::Batched, time_limit / 5), (BuildMode::Separate, time_limit)] {
            (self.build_mode, self.run_timeout) = setting;
            self.longest_run_time = Mutex::default();
            if self.filter_candidates(&candidate)? == [true] {
                let run_time = *self.longest_run_time.lock().expect("no worker panics");
                self.run_timeout = time_limit.min(3 * run_time + Duration::from_millis(100));
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn get_batch_size(&self, byte_count: usize) -> usize {
        get_worker_count().min(MAX_WORKER_COUNT)
            * match self.build_mode {
                BuildMode::Batched => (MAX_BATCH_SOURCE_SIZE / byte_count).clamp(1, 48),
                BuildMode::Separate => 4,
            }
    }

    pub fn get_cases(&self) -> Arc<Vec<Case>> {
        self.cases.lock().expect("no worker panics").clone()
    }

    /// Moves or adds `case` to the front of the sample.
    pub fn add_counterexample(&self, case: Case) {
        let mut cases = self.cases.lock().expect("no worker panics");
        let cases = Arc::make_mut(&mut cases);
        cases.retain(|other| other.input != case.input);
        cases.insert(0, case);
    }

    pub fn filter_candidates(&self, candidates: &[Candidate]) -> Result<Vec<bool>> {
        let worker_count = get_worker_count().min(MAX_WORKER_COUNT).min(candidates.len());
        let results = run_workers(worker_count, |worker| {
            self.filter_batch(&Vec::from_iter(candidates.iter().skip(worker).step_by(worker_count)))
        })?;
        Ok(Vec::from_fn(candidates.len(), |index| {
            results[index % worker_count][index / worker_count]
        }))
    }

    fn filter_batch(&self, candidates: &[&Candidate]) -> Result<Vec<bool>> {
        let format = self.puzzle.definition.get_entry_format();
        let texts = Vec::from_iter(candidates.iter().map(|candidate| candidate.text.as_str()));
        let mut passed = vec![false; candidates.len()];
        if self.build_mode == BuildMode::Separate {
            for (index, candidate) in candidates.iter().enumerate() {
                let source = Source::new(self.division, candidate.text.as_bytes());
                if let Ok(program) = self.compiler.build_entry(&source, format)? {
                    let runner = &mut self.create_runner(&program)?;
                    passed[index] = self.run_candidate(runner, String::new(), candidate)?;
                }
            }
        } else if let Some(batch) = build_batch(self.compiler, format, self.division, &texts)? {
            let runner = &mut self.create_runner(&batch.program)?;
            for &index in &batch.members {
                passed[index] =
                    self.run_candidate(runner, format_selector(index), candidates[index])?;
            }
        }
        Ok(passed)
    }

    fn create_runner<'p>(&'p self, program: &'p Program) -> Result<CandidateRunner<'p>> {
        Ok(match self.puzzle.definition.has(PuzzleFile::Interactor) {
            true => CandidateRunner::Dialogues(DialogueRunner::new(self.puzzle, program)?.into()),
            false => CandidateRunner::Cases(CaseRunner::new(self.puzzle, program).into()),
        })
    }

    fn run_candidate(
        &self,
        runner: &mut CandidateRunner,
        selector: String,
        candidate: &Candidate,
    ) -> Result<bool> {
        if self.puzzle.definition.get_entry_format().charset == Charset::Ascii
            && !candidate.text.is_ascii()
        {
            return Ok(false);
        }
        let is_large = candidate.sample_size == SampleSize::Large;
        match runner {
            CandidateRunner::Cases(runner) => {
                (runner.entry.stdin_prefix, runner.entry.time_limit) =
                    (selector.into(), self.run_timeout);
                self.run_cases(runner, if is_large { usize::MAX } else { 20 })
            }
            CandidateRunner::Dialogues(runner) => {
                (runner.entry.stdin_prefix, runner.entry.time_limit) =
                    (selector.into(), self.run_timeout);
                self.run_dialogues(runner, if is_large { 300 } else { 16 })
            }
        }
    }

    fn run_cases(&self, runner: &mut CaseRunner, count: usize) -> Result<bool> {
        let cases = self.get_cases();
        let sample = &cases[..cases.len().min(count)];
        let failure = self.measure_run(|| runner.find_failure(sample, &Budget::unlimited()))?;
        Ok(failure.map(|failure| self.add_counterexample(failure.case)).is_none())
    }

    fn run_dialogues(&self, runner: &mut DialogueRunner, count: usize) -> Result<bool> {
        let (seed, mut records) = (fastrand::u64(..), Vec::new());
        for index in 0..count {
            match self.measure_run(|| runner.run_dialogue(seed, index))? {
                Ok(record) => records.push(record),
                Err(_) => return Ok(false),
            }
        }
        Ok(runner.find_unfairness(&records)?.is_none())
    }

    fn measure_run<T>(&self, run: impl FnOnce() -> Result<T>) -> Result<T> {
        let start_time = Instant::now();
        let result = run();
        let mut longest_run_time = self.longest_run_time.lock().expect("no worker panics");
        *longest_run_time = start_time.elapsed().max(*longest_run_time);
        result
    }
}

enum CandidateRunner<'a> {
    Cases(Box<CaseRunner<'a>>),
    Dialogues(Box<DialogueRunner<'a>>),
}

/// Returns a random sample of the case files and small generated cases, then the longest case.
fn sample_cases(puzzle: &CompiledPuzzle) -> Result<Vec<Case>> {
    let mut oracle = Oracle::new(puzzle);
    let mut cases = oracle.load_case_files()?;
    let mut longest_case: Option<Case> = None;
    if puzzle.definition.has(PuzzleFile::Generator) {
        let mut index = 0;
        while index < GENERATED_POOL_SIZE {
            for case in oracle.generate_cases(0, index..GENERATED_POOL_SIZE)? {
                index += 1;
                if case.input.len() < MAX_SAMPLE_INPUT_SIZE {
                    cases.push(case);
                } else if longest_case
                    .as_ref()
                    .is_none_or(|longest| longest.input.len() < case.input.len())
                {
                    longest_case = Some(case);
                }
            }
        }
        fastrand::Rng::with_seed(0).shuffle(&mut cases);
    }
    cases.truncate(SAMPLE_CASE_COUNT);
    cases.extend(longest_case);
    Ok(cases)
}
