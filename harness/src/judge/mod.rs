//! Compiles an entry, runs it against its puzzle, and records passes.

mod address_seed;
mod batch;
mod budget;
mod case;
mod case_runner;
mod compiled_puzzle;
mod config;
mod dialogue;
mod executor;
mod host;
mod interactive;
pub mod leaderboard;
mod oracle;
mod puzzle_error;
mod runtime;
mod shrink;
mod support_programs;
mod verdict;

pub use budget::{Budget, Exhaustion};
pub use case::{Case, CaseOrigin, normalize_output};
pub use case_runner::CaseRunner;
pub use compiled_puzzle::CompiledPuzzle;
pub use config::{CheckLevel, FRESH_CASE_COUNT, JudgeConfig};
pub use dialogue::{Console, DialogueRunner};
pub use oracle::{Comparison, Oracle};
pub use verdict::{FailedCase, FailedInteraction, Failure, FairnessSkipReason, Outcome, Verdict};

use crate::cancel::CancellationToken;
use crate::compile::Compiler;
use crate::compile::cache::CacheKey;
use crate::entry::Source;
use crate::process::Program;
use crate::progress::Progress;
use crate::repository::{Puzzle, PuzzleFile};
use crate::sandbox::Sandbox;
use anyhow::Result;
use std::path::Path;

pub struct Judge {
    pub compiler: Compiler,
    /// Makes every running compilation and check fail with [`crate::cancel::Cancelled`].
    pub cancellation: CancellationToken,
}

impl Judge {
    pub fn new(root: &Path, sandbox: Option<Sandbox>) -> Result<Self> {
        let cancellation = CancellationToken::default();
        Ok(Self { compiler: Compiler::new(root, sandbox, cancellation.clone())?, cancellation })
    }

    /// Fails unless the puzzle's files compile and agree with its cases. Success is recorded.
    pub fn validate_puzzle(&self, puzzle: &Puzzle) -> Result<()> {
        let key = self.get_puzzle_key(puzzle);
        if !self.compiler.cache.has_pass(&key) {
            let compiled_puzzle = CompiledPuzzle::new(&self.compiler, puzzle)?;
            let mut oracle = Oracle::new(&compiled_puzzle);
            oracle.load_case_files()?;
            if puzzle.has(PuzzleFile::Generator) {
                let config = JudgeConfig::DEFAULT;
                oracle.generate_cases(
                    config.seed,
                    0..config.get_case_count(puzzle).min(FRESH_CASE_COUNT),
                )?;
            }
            self.compiler.cache.record_pass(&key);
        }
        Ok(())
    }

    /// Always runs the entry. A full pass of the default check is recorded.
    pub fn check_entry(
        &self,
        puzzle: &Puzzle,
        source: &Source,
        config: &JudgeConfig,
        progress: &Progress,
    ) -> Result<Verdict> {
        let spinner = progress.start_compile_spinner();
        let compiled_puzzle = CompiledPuzzle::new(&self.compiler, puzzle)?;
        let program = self.compiler.compile_entry(source, puzzle.get_entry_format())?;
        drop(spinner);
        let mut verdict = match program {
            Ok(program) => compiled_puzzle.check_program(&program, config, progress)?,
            Err(rejection) => Verdict::from_runs(0, Failure::Rejected(rejection).into()),
        };
        if let Some(Failure::Unfair(_)) = verdict.outcome.failure()
            && address_seed::has_weak_address_randomization(&self.compiler)?
            && address_seed::reads_address(&self.compiler, source, puzzle.get_entry_format())?
        {
            verdict.outcome =
                Outcome::PassedWithoutFairness(FairnessSkipReason::WeakAddressRandomization);
        }

        let (cache, key) = (&self.compiler.cache, self.get_pass_key(puzzle, source));
        match verdict.outcome {
            Outcome::Passed if *config == JudgeConfig::DEFAULT => cache.record_pass(&key),
            Outcome::Failed(_) => cache.invalidate_pass(&key),
            Outcome::Passed | Outcome::PassedWithoutFairness(_) => {}
        }
        Ok(verdict)
    }

    /// Returns the outcome of the default check, without running it if a pass is recorded.
    pub fn check_entry_cached(
        &self,
        puzzle: &Puzzle,
        source: &Source,
        progress: &Progress,
    ) -> Result<Outcome> {
        if self.compiler.cache.has_pass(&self.get_pass_key(puzzle, source)) {
            return Ok(Outcome::Passed);
        }
        Ok(self.check_entry(puzzle, source, &JudgeConfig::DEFAULT, progress)?.outcome)
    }

    fn get_puzzle_key(&self, puzzle: &Puzzle) -> CacheKey {
        self.compiler.identity.clone().with(&puzzle.fingerprint)
    }

    fn get_pass_key(&self, puzzle: &Puzzle, source: &Source) -> CacheKey {
        self.get_puzzle_key(puzzle).with(source.division.extension()).with(source.bytes())
    }
}

impl CompiledPuzzle<'_> {
    /// Judges a program that is already built, and records nothing.
    pub fn check_program(
        &self,
        program: &Program,
        config: &JudgeConfig,
        progress: &Progress,
    ) -> Result<Verdict> {
        if self.definition.has(PuzzleFile::Interactor) {
            interactive::judge_dialogues(self, program, config, progress)
        } else {
            batch::judge_cases(self, program, config, progress)
        }
    }
}
