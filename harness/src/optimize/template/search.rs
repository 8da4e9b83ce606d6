//! The search loop: one level of candidates at a time, with the judge as the last test.

use super::crates::TemplateCrates;
use super::domain::{Domain, get_tiers};
use super::estimate::{Estimate, estimate_search, needs_more_expressions};
use super::filter::{Filter, FilterContext};
use super::placeholder::Template;
use super::programs::TemplatePrograms;
use super::space::{Candidate, Level, count_candidates_by_length};
use super::suite::{Test, TestInput, TestSuite};
use crate::cancel::Cancelled;
use crate::compile::Rejection;
use crate::entry::{Division, Source};
use crate::judge::{CompiledPuzzle, Failure, Judge, JudgeConfig};
use crate::optimize::search::Options;
use crate::parallel::{find_first, get_worker_count};
use crate::progress::Progress;
use anyhow::Result;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How long one task of a worker should take.
const TASK_TIME: Duration = Duration::from_millis(20);
/// After each worker has run about this many tasks, their size is adjusted.
const ROUND_TASK_COUNT: u64 = 50;

pub struct SearchConfig<'a> {
    pub judge: &'a Judge,
    pub puzzle: &'a CompiledPuzzle<'a>,
    pub template: &'a Template,
    pub division: Division,
    /// A result passes this check, besides the default one.
    pub fresh_config: JudgeConfig,
    /// Begins after the template is compiled. A check that has begun is always completed.
    pub timeout: Duration,
    /// The limit for the lists of expressions.
    pub memory_size: usize,
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
    pub on_event: &'a dyn Fn(Event),
}

pub enum Event<'a> {
    Estimated(&'a Estimate),
    Searching { length: usize, position: u64, candidate_count: u64 },
    Judging { length: usize },
}

pub struct Outcome {
    pub stop: Stop,
    /// Every candidate of at most this length has been tried.
    pub exhausted_length: Option<usize>,
    /// The memory limit has excluded some expressions that are longer than this.
    pub truncated_length: Option<usize>,
    pub tried_count: u64,
    /// The time spent on the tried candidates, without the judge's.
    pub filter_time: Duration,
    pub judged_count: usize,
    /// The runs that were stopped at the step limit or the time limit.
    pub hang_count: u64,
}

pub enum Stop {
    Found(Source),
    /// The judge rejects every candidate, for a reason that no placeholder affects.
    Rejected(Failure),
    Exhausted,
    Timeout,
    Interrupted,
}

struct Search<'a> {
    config: &'a SearchConfig<'a>,
    context: FilterContext<'a>,
    min_length: usize,
    /// The number of candidates in one task.
    task_size: u64,
    exhausted_length: Option<usize>,
    filter_time: Duration,
    judged_count: usize,
}

pub fn search_template(config: &SearchConfig) -> Result<Outcome> {
    let SearchConfig { judge, puzzle, template, division, .. } = *config;
    let suite = TestSuite::load(puzzle)?;
    let crates = TemplateCrates { puzzle: puzzle.definition, template, division, suite: &suite };
    let programs = TemplatePrograms::compile(&judge.compiler, &crates)?;
    let create_domain = |index| Domain::new(template, index, &programs);
    let domains: Vec<_> =
        (0..template.placeholders.len()).map(create_domain).collect::<Result<_>>()?;
    // This compiles the library now, before any time is measured.
    puzzle.get_preload()?;

    let (start_time, timeout, is_interrupted) =
        (Instant::now(), config.timeout, config.is_interrupted);
    let should_stop = || start_time.elapsed() > timeout || is_interrupted();
    let min_length =
        template.get_fixed_length() + domains.iter().map(|domain| domain.min_length).sum::<usize>();
    let (hang_counts, tried_count) = Default::default();
    let mut search = Search {
        config,
        context: FilterContext {
            puzzle,
            programs,
            domains,
            suite,
            hang_counts,
            should_stop: &should_stop,
            tried_count,
        },
        min_length,
        task_size: 1,
        exhausted_length: None,
        filter_time: Duration::ZERO,
        judged_count: 0,
    };
    let stop = match search.search_levels() {
        Err(error) if error.is::<Cancelled>() && is_interrupted() => Stop::Interrupted,
        Err(error) if error.is::<Cancelled>() => Stop::Timeout,
        result => result?,
    };
    let truncated_length = search.get_truncated_length();
    let Search { context, exhausted_length, filter_time, judged_count, .. } = search;
    Ok(Outcome {
        stop,
        exhausted_length,
        truncated_length,
        tried_count: context.tried_count.into_inner(),
        filter_time,
        judged_count,
        hang_count: context.hang_counts.get_total(),
    })
}

impl Search<'_> {
    fn search_levels(&mut self) -> Result<Stop> {
        let mut tier_count = 0;
        while needs_more_expressions(&self.context.domains, tier_count) {
            tier_count += 1;
            self.extend_domains(tier_count)?;
        }
        let estimate = estimate_search(&self.context, self.min_length)?;
        (self.config.on_event)(Event::Estimated(&estimate));
        self.set_task_size(estimate.candidates_per_second);
        for extra_length in 0.. {
            self.extend_domains(extra_length + 1)?;
            if extra_length >= count_candidates_by_length(&get_tiers(&self.context.domains)).len() {
                break;
            }
            let length = self.min_length + extra_length;
            if let Some(stop) = self.search_level(
                &Level::new(&get_tiers(&self.context.domains), extra_length),
                length,
            )? {
                return Ok(stop);
            }
            if self
                .get_truncated_length()
                .is_none_or(|complete_length| extra_length < complete_length)
            {
                self.exhausted_length = Some(length);
            }
        }
        Ok(Stop::Exhausted)
    }

    fn search_level(&mut self, level: &Level, length: usize) -> Result<Option<Stop>> {
        let (mut start, candidate_count) = (0, level.count_candidates());
        while start < candidate_count {
            (self.config.on_event)(Event::Searching { length, position: start, candidate_count });
            let round_size =
                self.task_size.saturating_mul(ROUND_TASK_COUNT * get_worker_count() as u64);
            let positions = start..candidate_count.min(start.saturating_add(round_size));
            start = positions.end;
            if let Some((position, candidate)) = self.find_survivor(level, positions)? {
                (self.config.on_event)(Event::Judging { length });
                if let Some(stop) = self.judge_candidate(&candidate)? {
                    return Ok(Some(stop));
                }
                start = position + 1;
            }
        }
        Ok(None)
    }

    /// Returns the first candidate in `positions` that passes the filter.
    fn find_survivor(
        &mut self,
        level: &Level,
        Range { start, end }: Range<u64>,
    ) -> Result<Option<(u64, Candidate)>> {
        let (context, task_size) = (&self.context, self.task_size);
        let (start_time, initial_count) = (Instant::now(), context.tried_count.load(Relaxed));
        let task_count = (end - start).div_ceil(task_size) as usize;
        let survivor = find_first(
            task_count,
            || Filter::new(context),
            |filter, task| {
                let task_start = start + task as u64 * task_size;
                filter
                    .find_survivor(level, task_start..end.min(task_start.saturating_add(task_size)))
            },
        );
        let (elapsed, tried_count) =
            (start_time.elapsed(), context.tried_count.load(Relaxed) - initial_count);
        self.filter_time += elapsed;
        // A short round would mostly measure the start of its processes.
        if task_count as u64 >= ROUND_TASK_COUNT || elapsed > 4 * TASK_TIME {
            self.set_task_size(tried_count as f64 / elapsed.as_secs_f64());
        }
        survivor
    }

    fn get_truncated_length(&self) -> Option<usize> {
        self.context.domains.iter().filter_map(Domain::get_truncated_length).min()
    }

    fn set_task_size(&mut self, candidates_per_second: f64) {
        let task_size = candidates_per_second / get_worker_count() as f64 * TASK_TIME.as_secs_f64();
        self.task_size = (task_size as u64).max(1);
    }

    /// Returns `None` if `candidate` fails, having added any counterexample to the suite.
    fn judge_candidate(&mut self, candidate: &Candidate) -> Result<Option<Stop>> {
        let SearchConfig { judge, puzzle, template, division, fresh_config, .. } = *self.config;
        let format_value =
            |index: usize| self.context.domains[index].format_value(template, candidate[index]);
        let source = Source::new(division, template.fill_placeholders(&format_value).as_bytes());
        self.judged_count += 1;
        let config_count = if puzzle.definition.has_generated_cases() { 2 } else { 1 };
        for config in &[JudgeConfig::DEFAULT, fresh_config][..config_count] {
            let verdict =
                judge.check_entry(puzzle.definition, &source, config, &Progress::Hidden)?;
            let crate::judge::Outcome::Failed(failure) = verdict.outcome else { continue };
            let counterexample = match *failure {
                Failure::Case(failure) => TestInput::Case(failure.case),
                Failure::Interaction(failure) => {
                    TestInput::Dialogue { seed: config.seed, index: failure.run_index }
                }
                // A lint may reject one candidate, as it does `1<<99`.
                Failure::Unfair(_) | Failure::Rejected(Rejection::Compile(_)) => return Ok(None),
                failure @ Failure::Rejected(_) => return Ok(Some(Stop::Rejected(failure))),
            };
            self.context.suite.add_counterexample(Test::new(counterexample));
            self.context.suite.extend_sample(puzzle)?;
            return Ok(None);
        }
        Ok(Some(Stop::Found(source)))
    }

    fn extend_domains(&mut self, tier_count: usize) -> Result<()> {
        let FilterContext { domains, should_stop, .. } = &mut self.context;
        // A finished list takes under a third of the memory that enumerating it does.
        let list_count = domains.iter().filter(|domain| domain.is_expression()).count();
        let options = Options {
            memory_bytes: self.config.memory_size / (3 + list_count) * 3,
            is_cancelled: *should_stop,
            ..Options::new(Duration::MAX)
        };
        domains
            .iter_mut()
            .try_for_each(|domain| domain.extend_tiers(self.config.template, tier_count, &options))
    }
}
