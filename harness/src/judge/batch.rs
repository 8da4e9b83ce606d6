//! Judges a puzzle that is not interactive: its case files, then generated cases.

use super::case_runner::CaseRunner;
use super::compiled_puzzle::CompiledPuzzle;
use super::oracle::Oracle;
use super::shrink::shrink_failure;
use super::{Budget, FailedCase, Failure, JudgeConfig, Outcome, Verdict};
use crate::parallel::find_first;
use crate::process::Program;
use crate::progress::Progress;
use anyhow::Result;
use std::ops::Range;

/// How many generated cases a worker takes at a time.
const FRESH_TASK_SIZE: usize = 20;
const PERSISTENT_TASK_SIZE: usize = 1000;

pub fn judge_cases(
    puzzle: &CompiledPuzzle,
    program: &Program,
    config: &JudgeConfig,
    progress: &Progress,
) -> Result<Verdict> {
    let files = Oracle::new(puzzle).load_case_files()?;
    let generated_count = config.get_case_count(puzzle.definition);
    let fresh_count = config.get_fresh_case_count().min(generated_count);
    let bar = progress.start_bar(files.len() + generated_count);
    let create_runner = || Ok(CaseRunner::new(puzzle, program));
    let create_outcome = |failure: FailedCase, untried_indexes| -> Result<Outcome> {
        let runner = &mut create_runner()?;
        let mut failure =
            shrink_failure(puzzle.definition, runner, failure, config.seed, untried_indexes)?;
        runner.diagnose_crash(&failure.case.input, &mut failure.output)?;
        Ok(Failure::Case(failure).into())
    };

    let file_failure = find_first(files.len(), create_runner, |runner, index| {
        bar.inc(1);
        Ok(runner.run_fresh(&files[index])?.map(|failure| (index, failure)))
    })?;
    if let Some((index, failure)) = file_failure {
        return Ok(Verdict::from_runs(index + 1, create_outcome(failure, 0..0)?));
    }

    let tasks = split_range(0..fresh_count, FRESH_TASK_SIZE);
    let fresh_failure = find_first(tasks.len(), create_runner, |runner, task| {
        let mut indexes = tasks[task].clone();
        while !indexes.is_empty() {
            for case in runner.oracle.generate_cases(config.seed, indexes.clone())? {
                if let Some(failure) = runner.run_fresh(&case)? {
                    return Ok(Some((indexes.start, failure)));
                }
                indexes.start += 1;
                bar.inc(1);
            }
        }
        Ok(None)
    })?;
    if let Some((index, failure)) = fresh_failure {
        let outcome = create_outcome(failure, index..generated_count)?;
        return Ok(Verdict::from_runs(files.len() + index + 1, outcome));
    }

    let budget = config.create_budget();
    let tasks = split_range(fresh_count..generated_count, PERSISTENT_TASK_SIZE);
    let persistent_failure = find_first(tasks.len(), create_runner, |runner, task| {
        let failure = search_indexes(runner, config.seed, tasks[task].clone(), &budget)?;
        bar.inc(tasks[task].len() as u64);
        Ok(failure.map(|failure| (tasks[task].start, failure)))
    })?;
    let is_incomplete = fresh_count + budget.case_count() < generated_count;
    Ok(Verdict {
        run_count: files.len() + fresh_count + budget.fresh_run_count(),
        case_count: files.len() + fresh_count + budget.case_count(),
        exhaustion: budget.get_exhaustion().filter(|_| is_incomplete),
        outcome: match persistent_failure {
            Some((index, failure)) => create_outcome(failure, index..generated_count)?,
            None => Outcome::Passed,
        },
    })
}

fn search_indexes(
    runner: &mut CaseRunner,
    seed: u64,
    mut indexes: Range<usize>,
    budget: &Budget,
) -> Result<Option<FailedCase>> {
    while !indexes.is_empty() && !budget.is_exhausted() {
        let cases = runner.oracle.generate_cases(seed, indexes.clone())?;
        indexes.start += cases.len();
        if let Some(failure) = runner.find_failure(&cases, budget)? {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

fn split_range(range: Range<usize>, size: usize) -> Vec<Range<usize>> {
    range.clone().step_by(size).map(|start| start..range.end.min(start + size)).collect()
}
