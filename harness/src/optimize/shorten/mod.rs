//! Shortens an entry: rewrites propose, a fast filter selects, and the judge decides.

mod budget;
mod history;
mod names;
mod numeric_types;
mod proposal;
mod randomness;
mod rewrites;
mod search;
#[cfg(test)]
mod tests;
mod trace;
mod verification;
mod verifier;

pub use budget::Budget;
pub use proposal::Technique;
pub use verification::{Candidate, Coverage, JudgeLevel, SampleSize, Verifier};
pub use verifier::JudgeVerifier;

use crate::cancel::Cancelled;
use anyhow::Result;
use history::{Version, find_first_failure, find_shortest};
use search::Search;
use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

/// Enough for `syn` on the most deeply nested text that it is given.
const STACK_BYTES: usize = 128 << 20;
/// Between two checkpoints, the search runs this many times as long as the judge takes.
const CHECKPOINT_INTERVAL_FACTOR: u32 = 8;

pub struct Job<'a> {
    /// The entry. It has passed the default check.
    pub text: &'a str,
    /// How long that check took.
    pub judging_time: Duration,
    /// Bounds the search and any bisection, but not the judging of the result.
    pub budget: Budget,
    pub on_progress: &'a (dyn Fn(Activity) + Sync),
}

pub enum Activity {
    Searching { byte_count: usize, candidate_count: usize },
    Judging { byte_count: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopReason {
    Exhausted,
    Timeout,
    Interrupted,
}

pub struct Shortened {
    /// The entry itself, if nothing shorter passes.
    pub text: String,
    pub savings: BTreeMap<Technique, isize>,
    pub candidate_count: usize,
    pub stop_reason: StopReason,
}

impl Job<'_> {
    pub fn run(&self, verifier: &mut dyn Verifier) -> Result<Shortened> {
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            worker
                .spawn_scoped(scope, || self.shorten(verifier))?
                .join()
                .expect("the search does not panic")
        })
    }

    fn shorten(&self, verifier: &mut dyn Verifier) -> Result<Shortened> {
        let mut search = Search::new(verifier, history::create_initial_versions(self.text));
        unless_cancelled(search.calibrate(&self.budget))?;
        // Where to revert to without time to bisect: the last checkpoint, then the minified entry.
        let mut fallback_counts = vec![1];
        loop {
            let stop_reason = self.search_until_checkpoint(&mut search)?;
            let (version_count, text) = self.find_best_result(&search);
            let levels = [JudgeLevel::Default]
                .into_iter()
                .chain(stop_reason.and(Some(JudgeLevel::FreshSeed)));
            let mut failed_level = None;
            for level in levels.filter(|_| version_count > 0) {
                (self.on_progress)(Activity::Judging { byte_count: text.len() });
                if !search.verifier.judge(&text, level, &Budget::unlimited())? {
                    failed_level = Some(level);
                    break;
                }
            }
            match (failed_level, stop_reason) {
                (None, None) => fallback_counts = vec![1, version_count],
                (None, Some(stop_reason)) => {
                    let savings =
                        history::count_savings(self.text, &search.versions[..version_count]);
                    return Ok(Shortened {
                        text,
                        savings,
                        candidate_count: search.candidate_count,
                        stop_reason,
                    });
                }
                (Some(level), _) => {
                    search.truncate(version_count);
                    match unless_cancelled(self.bisect(&mut search, level))? {
                        Some(index) => search.ban(index),
                        None => search.truncate(
                            fallback_counts
                                .iter()
                                .copied()
                                .rfind(|&count| count < version_count)
                                .unwrap_or(0),
                        ),
                    }
                    fallback_counts.retain(|&count| count <= search.versions.len());
                }
            }
        }
    }

    /// Returns `None` at a checkpoint, so that little is built on an edit that the judge rejects.
    fn search_until_checkpoint(&self, search: &mut Search) -> Result<Option<StopReason>> {
        let started = Instant::now();
        loop {
            let (byte_count, candidate_count) =
                (self.find_best_result(search).1.len(), search.candidate_count);
            (self.on_progress)(Activity::Searching { byte_count, candidate_count });
            match unless_cancelled(search.run_round(&self.budget))? {
                Some(flow) if flow.is_break() => return Ok(Some(StopReason::Exhausted)),
                Some(_) if started.elapsed() > CHECKPOINT_INTERVAL_FACTOR * self.judging_time => {
                    return Ok(None);
                }
                Some(_) => {}
                None if self.budget.is_interrupted() => return Ok(Some(StopReason::Interrupted)),
                None => return Ok(Some(StopReason::Timeout)),
            }
        }
    }

    /// Returns the index of the first version that fails at `level`, given that the last does.
    fn bisect(&self, search: &mut Search, level: JudgeLevel) -> Result<usize> {
        self.budget.check()?;
        let Search { verifier, versions, .. } = search;
        let mut passes_filter = |version: &Version| {
            let candidate =
                Candidate { text: version.text.clone(), sample_size: SampleSize::Large };
            Ok(verifier.filter(&[candidate], &self.budget)? == [true])
        };
        // The filter is faster, and has usually learned the judge's counterexample.
        if !passes_filter(versions.last().expect("it was just judged"))? {
            return find_first_failure(versions, passes_filter);
        }
        find_first_failure(versions, |version| {
            verifier.judge(&version.format_result(), level, &self.budget)
        })
    }

    /// Returns the shortest result, and the number of versions up to it: 0 for the entry itself.
    fn find_best_result(&self, search: &Search) -> (usize, String) {
        let best = find_shortest(&search.versions)
            .map(|index| (index + 1, search.versions[index].format_result()));
        best.filter(|(_, text)| text.len() < self.text.len()).unwrap_or((0, self.text.to_owned()))
    }
}

fn unless_cancelled<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is::<Cancelled>() => Ok(None),
        result => result.map(Some),
    }
}
