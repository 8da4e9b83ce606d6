//! Finds the first candidate that passes every test, cheapest rejection first.

use super::domain::Domain;
use super::prefilter::{Prefilter, Survivors};
use super::programs::TemplatePrograms;
use super::space::{Candidate, Level};
use super::suite::{Test, TestSuite};
use super::tester::{HangCounts, Tester};
use crate::cancel::Cancelled;
use crate::judge::CompiledPuzzle;
use anyhow::Result;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The most candidates that are listed for the tester at once.
const MAX_LIST_LENGTH: u64 = 2000;
/// A candidate that has failed no test of the sample in this time is left to the judge.
const MAX_SAMPLE_TIME: Duration = Duration::from_secs(2);

/// What the filters of all threads share.
pub struct FilterContext<'a> {
    pub puzzle: &'a CompiledPuzzle<'a>,
    pub programs: TemplatePrograms,
    pub domains: Vec<Domain>,
    pub suite: TestSuite,
    pub hang_counts: HangCounts,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
    pub tried_count: AtomicU64,
}

/// Each thread needs its own.
pub struct Filter<'a> {
    context: &'a FilterContext<'a>,
    tester: Tester<'a>,
    prefilter: Option<Prefilter<'a>>,
    /// Falls when a candidate terminates the prefilter, which loses the rest of its block.
    max_block_size: u64,
}

/// Candidates, each with its position in the level.
type CandidateList = Vec<(u64, Candidate)>;

impl<'a> Filter<'a> {
    pub fn new(context: &'a FilterContext<'a>) -> Result<Self> {
        let FilterContext { puzzle, programs, domains, hang_counts, .. } = context;
        let tester = Tester::new(puzzle, &programs.entry, domains, hang_counts)?;
        let create_prefilter =
            |program| Prefilter::new(program, domains, puzzle.definition.settings.input);
        let prefilter = programs.prefilter.as_ref().map(create_prefilter).transpose()?;
        Ok(Self { context, tester, prefilter, max_block_size: u64::MAX })
    }

    /// Returns the first candidate in `positions` that passes the active tests and the sample.
    /// Fails with [`Cancelled`] once the search should stop.
    pub fn find_survivor(
        &mut self,
        level: &Level,
        mut positions: Range<u64>,
    ) -> Result<Option<(u64, Candidate)>> {
        while !positions.is_empty() {
            let (tried_count, mut candidates) = self.run_active_tests(level, positions.clone())?;
            while !candidates.is_empty() {
                let (position, candidate) = candidates.remove(0);
                let counterexamples = self.find_counterexamples(&candidate)?;
                if counterexamples.is_empty() {
                    self.context.tried_count.fetch_add(position - positions.start + 1, Relaxed);
                    return Ok(Some((position, candidate)));
                }
                for test in counterexamples {
                    self.context.suite.add_counterexample(test.clone());
                    self.retain_passing(&mut candidates, test)?;
                }
            }
            self.context.tried_count.fetch_add(tried_count, Relaxed);
            positions.start += tried_count;
        }
        Ok(None)
    }

    /// Tries a non-empty prefix of `positions`, and returns its length and its survivors.
    pub fn run_active_tests(
        &mut self,
        level: &Level,
        positions: Range<u64>,
    ) -> Result<(u64, CandidateList)> {
        self.ensure_active()?;
        let tests = self.context.suite.rank_active_tests();
        let tests = Vec::from_iter(tests.iter().map(|test| &**test));
        let end = positions.end.min(positions.start.saturating_add(self.max_block_size));
        let block = level.get_block(positions.start..end);
        let time_limit = self.context.hang_counts.get_time_limit();
        let survivors = match &mut self.prefilter {
            Some(prefilter) => prefilter.filter_block(&block, &tests, time_limit)?,
            None => None,
        };
        self.max_block_size = match survivors {
            Some(_) => self.max_block_size.saturating_mul(2),
            None => MAX_LIST_LENGTH.max(block.count_candidates() / 8),
        };
        let Survivors { tried_count, offsets } = survivors.unwrap_or_else(|| {
            let tried_count = block.count_candidates().min(MAX_LIST_LENGTH);
            Survivors { tried_count, offsets: (0..tried_count).collect() }
        });
        let get_candidate = |offset| (positions.start + offset, block.get_candidate(offset));
        let mut candidates = Vec::from_iter(offsets.into_iter().map(get_candidate));
        tests.iter().try_for_each(|test| self.retain_passing(&mut candidates, test))?;
        Ok((tried_count, candidates))
    }

    fn retain_passing(&mut self, candidates: &mut CandidateList, test: &Test) -> Result<()> {
        let runs = Vec::from_iter(candidates.iter().map(|(_, candidate)| (candidate, test)));
        let mut verdicts = Vec::new();
        while verdicts.len() < runs.len() {
            self.ensure_active()?;
            verdicts.extend(self.tester.run_tests(&runs[verdicts.len()..])?);
        }
        let (run_count, mut verdicts) = (runs.len(), verdicts.into_iter());
        candidates.retain(|_| verdicts.next() == Some(true));
        test.record_runs(run_count as u64, (run_count - candidates.len()) as u64);
        Ok(())
    }

    /// Returns the smallest and the largest test of the sample that `candidate` fails. If a literal
    /// is merely too small, only the largest also rejects the next values.
    fn find_counterexamples(&mut self, candidate: &Candidate) -> Result<Vec<&'a Arc<Test>>> {
        let sample = &self.context.suite.sample;
        let Some(smallest) = self.find_failing_test(candidate, &mut sample.iter())? else {
            return Ok(Vec::new());
        };
        let largest = self.find_failing_test(candidate, &mut sample.iter().rev())?;
        Ok([smallest].into_iter().chain(largest).collect())
    }

    fn find_failing_test(
        &mut self,
        candidate: &Candidate,
        tests: &mut dyn Iterator<Item = &'a Arc<Test>>,
    ) -> Result<Option<&'a Arc<Test>>> {
        let (start_time, mut batch, mut batch_length) = (Instant::now(), Vec::new(), 1);
        while start_time.elapsed() < MAX_SAMPLE_TIME {
            self.ensure_active()?;
            batch.extend(tests.take(batch_length - batch.len()));
            if batch.is_empty() {
                break;
            }
            let runs = Vec::from_iter(batch.iter().map(|&test| (candidate, &**test)));
            let verdicts = self.tester.run_tests(&runs)?;
            if let Some(index) = verdicts.iter().position(|&passes| !passes) {
                return Ok(Some(batch[index]));
            }
            batch.drain(..verdicts.len());
            // The batches grow, because most candidates fail early.
            batch_length = (batch_length + 2 * verdicts.len()).min(MAX_LIST_LENGTH as usize);
        }
        Ok(None)
    }

    fn ensure_active(&self) -> Result<(), Cancelled> {
        if (self.context.should_stop)() { Err(Cancelled) } else { Ok(()) }
    }
}
