//! The size of a search and its speed, measured before it starts.

use super::domain::{Domain, get_tiers};
use super::filter::{Filter, FilterContext};
use super::space::{Level, count_candidates_by_length};
use crate::parallel::get_worker_count;
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The rate is measured on random samples of the first level that has this many candidates.
const MIN_LEVEL_SIZE: f64 = 1e6;
const WARM_UP_TIME: Duration = Duration::from_millis(100);
/// A quicker sample would mostly measure the cost of a request.
const MIN_SAMPLE_TIME: Duration = Duration::from_millis(1);
/// The measurement ends when it reaches either limit.
const MAX_SAMPLE_COUNT: u64 = 50;
const MAX_MEASUREMENT_TIME: Duration = Duration::from_millis(400);
/// The estimate covers the expressions up to the first length that has this many.
const MIN_TIER_SIZE: u64 = 1000;
const MAX_TIER_COUNT: usize = 8;

pub struct Estimate {
    pub min_length: usize,
    /// The number of candidates of each length, from `min_length`.
    pub counts: Vec<f64>,
    /// Whether there are more, with longer expressions.
    pub is_unbounded: bool,
    pub candidates_per_second: f64,
}

/// Whether an estimate needs more than the first `tier_count` lengths of expressions.
pub fn needs_more_expressions(domains: &[Domain], tier_count: usize) -> bool {
    let mut tiers =
        domains.iter().filter(|domain| domain.is_expression()).flat_map(|domain| &domain.tiers);
    tier_count < MAX_TIER_COUNT && tiers.all(|axis| axis.count < MIN_TIER_SIZE)
}

pub fn estimate_search(context: &FilterContext, min_length: usize) -> Result<Estimate> {
    let tiers = get_tiers(&context.domains);
    let mut counts = count_candidates_by_length(&tiers);
    let growing_domains = context.domains.iter().filter(|domain| domain.can_grow());
    let complete_count = growing_domains.map(|domain| domain.tiers.len()).min();
    counts.truncate(complete_count.unwrap_or(usize::MAX));

    // Of equal maximums, `max_by_key` returns the last.
    let get_size = |&length: &usize| counts[length].min(MIN_LEVEL_SIZE) as u64;
    let level = Level::new(&tiers, (0..counts.len()).rev().max_by_key(get_size).unwrap_or(0));
    let candidates_per_second = measure_rate(context, &level)? * get_worker_count() as f64;
    context.tried_count.store(0, Relaxed);
    Ok(Estimate {
        min_length,
        counts,
        is_unbounded: complete_count.is_some(),
        candidates_per_second,
    })
}

/// Returns the candidates per second of one thread.
fn measure_rate(context: &FilterContext, level: &Level) -> Result<f64> {
    let (mut filter, mut rng) = (Filter::new(context)?, fastrand::Rng::with_seed(1));
    let level_size = level.count_candidates();
    let mut choose_positions = |size: u64| {
        let start = rng.u64(..=level_size - size.min(level_size));
        start..start + size.min(level_size)
    };
    // This starts the processes, and finds the first counterexamples.
    let start_time = Instant::now();
    for exponent in
        (0..=level_size.max(1).ilog2()).take_while(|_| start_time.elapsed() < WARM_UP_TIME)
    {
        filter.find_survivor(level, choose_positions(1 << exponent))?;
    }

    let (mut size, mut sample_count, mut elapsed) = (1, 0, Duration::ZERO);
    while sample_count < MAX_SAMPLE_COUNT && elapsed < MAX_MEASUREMENT_TIME {
        let (start_time, mut positions) = (Instant::now(), choose_positions(size));
        sample_count += 1;
        while !positions.is_empty() {
            positions.start += filter.run_active_tests(level, positions.clone())?.0;
        }
        elapsed += start_time.elapsed();
        if start_time.elapsed() < MIN_SAMPLE_TIME && size < level_size {
            (size, sample_count, elapsed) = (size.saturating_mul(2), 0, Duration::ZERO);
        }
    }
    Ok((sample_count * size.min(level_size)).max(1) as f64 / elapsed.as_secs_f64())
}
