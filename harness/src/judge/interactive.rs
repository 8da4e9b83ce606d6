//! Judges an interactive puzzle: each run by the interactor, then the statistics of all runs.

use super::compiled_puzzle::CompiledPuzzle;
use super::dialogue::DialogueRunner;
use super::{Failure, FairnessSkipReason, JudgeConfig, Outcome, Verdict};
use crate::parallel::find_first;
use crate::process::Program;
use crate::progress::Progress;
use anyhow::Result;
use std::sync::Mutex;

pub fn judge_dialogues(
    puzzle: &CompiledPuzzle,
    program: &Program,
    config: &JudgeConfig,
    progress: &Progress,
) -> Result<Verdict> {
    let run_count = config.get_case_count(puzzle.definition);
    let bar = progress.start_bar(run_count);
    let records = Mutex::new(vec![String::new(); run_count]);
    let create_runner = || DialogueRunner::new(puzzle, program);
    let failure = find_first(run_count, create_runner, |runner, index| {
        bar.inc(1);
        let result = runner.run_dialogue(config.seed, index)?;
        Ok(result.map(|record| records.lock().expect("no worker panics")[index] = record).err())
    })?;
    let mut runner = create_runner()?;
    if let Some(mut failure) = failure {
        runner.entry.diagnose_crash(puzzle, &failure.input, &mut failure.output)?;
        return Ok(Verdict::from_runs(failure.run_index + 1, Failure::Interaction(failure).into()));
    }

    let required_count = JudgeConfig::DEFAULT.get_case_count(puzzle.definition);
    let outcome = if run_count < required_count && runner.has_fairness_check() {
        Outcome::PassedWithoutFairness(FairnessSkipReason::TooFewRuns { required_count })
    } else {
        let unfairness =
            runner.find_unfairness(&records.into_inner().expect("no worker panics"))?;
        unfairness.map_or(Outcome::Passed, |message| Failure::Unfair(message).into())
    };
    Ok(Verdict::from_runs(run_count, outcome))
}
