//! What a puzzle's files say: which inputs are legal, and which outputs are right.

use super::case::{Case, CaseOrigin, normalize_output};
use super::compiled_puzzle::CompiledPuzzle;
use super::executor::Executor;
use super::host::{Host, PuzzleResult};
use super::puzzle_error::{create_crash_error, quote_excerpt};
use crate::limits::{ENTRY_LIMITS, KIB};
use crate::process::Termination;
use crate::repository::{CaseFile, InputMode, PuzzleFile};
use anyhow::{Result, anyhow, ensure};
use std::ops::Range;
use std::time::{Duration, Instant};

/// When the reference needs fresh processes, a batch ends after this time.
const MAX_FRESH_BATCH_TIME: Duration = Duration::from_secs(1);

/// Its processes start on first use. Each thread needs its own.
pub struct Oracle<'a> {
    puzzle: &'a CompiledPuzzle<'a>,
    host: Option<Host<'a>>,
    reference: Option<Executor<'a>>,
    /// Whether persistent mode runs the reference correctly. `None` until that has been tested.
    is_reference_persistent: Option<bool>,
}

/// The result of comparing an output with a case.
#[derive(PartialEq)]
pub enum Comparison {
    Right,
    Wrong { checker_message: Option<String> },
}

impl<'a> Oracle<'a> {
    pub fn new(puzzle: &'a CompiledPuzzle<'a>) -> Self {
        let input_mode = puzzle.definition.settings.input;
        let reference = puzzle.reference.as_ref().map(|program| Executor::new(program, input_mode));
        Self { puzzle, host: None, reference, is_reference_persistent: None }
    }

    /// Returns the case files, having checked them against the validator and the reference.
    pub fn load_case_files(&mut self) -> Result<Vec<Case>> {
        let files = &self.puzzle.definition.case_files;
        let mut cases = Vec::new();
        for file in files {
            let input = self.normalize_input(&file.input)?.map_err(|message| {
                anyhow!("invalid test case file {}: {message}", file.path.display())
            })?;
            let expected = decode_output(file.output.as_deref().unwrap_or("").as_bytes());
            cases.push(Case { origin: CaseOrigin::File(file.path.clone()), input, expected });
        }
        if self.reference.is_some() {
            let mut solved_count = 0;
            while solved_count < cases.len() {
                solved_count += self.compute_expected_outputs(&mut cases[solved_count..])?;
            }
            files
                .iter()
                .zip(&mut cases)
                .try_for_each(|(file, case)| self.ensure_agreement(file, case))?;
        }
        Ok(cases)
    }

    /// Returns the cases for a non-empty prefix of `indexes`. The puzzle must have a generator.
    pub fn generate_cases(&mut self, seed: u64, indexes: Range<usize>) -> Result<Vec<Case>> {
        let inputs = self.get_host()?.generate_inputs(seed, indexes)?;
        let create_case =
            |input| Case { origin: CaseOrigin::Generated, input, expected: String::new() };
        let mut cases = Vec::from_iter(inputs.into_iter().map(create_case));
        let solved_count = self.compute_expected_outputs(&mut cases)?;
        cases.truncate(solved_count);
        Ok(cases)
    }

    /// Returns the exact form of `text`, or why it is not a legal input.
    pub fn normalize_input(&mut self, text: &str) -> Result<PuzzleResult> {
        let puzzle = self.puzzle.definition;
        if puzzle.settings.input == InputMode::Args && text.contains('\0') {
            return Ok(Err("an argument cannot contain a NUL byte".to_owned()));
        }
        if !puzzle.has(PuzzleFile::Validator) {
            return Ok(Ok(text.to_owned()));
        }
        self.get_host()?.normalize_input(text)
    }

    /// Sets `expected` in a non-empty prefix of `cases`, and returns the length of that prefix.
    /// The puzzle must have a reference.
    pub fn compute_expected_outputs(&mut self, cases: &mut [Case]) -> Result<usize> {
        const MAX_BATCH_LENGTH: usize = 1000;
        let preload = self.puzzle.get_preload()?;
        let preload = preload.filter(|_| self.is_reference_persistent != Some(false));
        let inputs = cases.iter().take(MAX_BATCH_LENGTH).map(|case| case.input.as_str());
        let mut outputs = self.get_reference().run_persistent(preload, inputs)?;
        // A reference that bypasses the redirected streams would get every expected output wrong.
        if self.is_reference_persistent.is_none()
            && let Some((case, output)) = cases.iter_mut().zip(&outputs).next_back()
        {
            self.confirm_expected_output(case)?;
            self.is_reference_persistent = Some(case.matches_expected_output(&output.stdout));
            if self.is_reference_persistent == Some(false) {
                outputs.clear();
            }
        }
        let solved_count = if outputs.is_empty() { cases.len() } else { outputs.len() };
        let start_time = Instant::now();
        for (index, case) in cases.iter_mut().take(solved_count).enumerate() {
            match outputs.get(index).filter(|output| output.termination == Termination::Exited(0)) {
                Some(output) => case.expected = decode_output(&output.stdout),
                None if index > 0 && start_time.elapsed() > MAX_FRESH_BATCH_TIME => {
                    return Ok(index);
                }
                None => self.confirm_expected_output(case)?,
            }
        }
        Ok(solved_count.min(cases.len()))
    }

    /// Sets `expected` from the reference in a fresh process, if there is a reference.
    pub fn confirm_expected_output(&mut self, case: &mut Case) -> Result<()> {
        let Some(reference) = &mut self.reference else { return Ok(()) };
        let output = reference.run_fresh(&case.input)?;
        let path = self.puzzle.definition.get_path(PuzzleFile::Reference);
        let context = || format!("on the input {}", quote_excerpt(&case.input));
        if !output.is_success() {
            return Err(create_crash_error(&path, &context(), &output));
        }
        ensure!(
            output.stdout.len() <= ENTRY_LIMITS.output_size
                && str::from_utf8(&output.stdout).is_ok(),
            "{} must print at most {} KiB of UTF-8, but does not {}; correct it or the input",
            path.display(),
            ENTRY_LIMITS.output_size / KIB,
            context()
        );
        case.expected = decode_output(&output.stdout);
        Ok(())
    }

    pub fn compare_output(&mut self, case: &Case, stdout: &[u8]) -> Result<Comparison> {
        if case.matches_expected_output(stdout) {
            return Ok(Comparison::Right);
        }
        if !self.puzzle.definition.has(PuzzleFile::Checker) {
            return Ok(Comparison::Wrong { checker_message: None });
        }
        let actual = decode_output(stdout);
        Ok(match self.get_host()?.check_output(&case.input, &case.expected, &actual)? {
            Ok(_) => Comparison::Right,
            Err(message) => Comparison::Wrong { checker_message: Some(message) },
        })
    }

    /// Returns the time that the puzzle's programs have used since the previous call.
    pub fn take_used_time(&mut self) -> Duration {
        let host_time = self.host.as_mut().map(Host::take_used_time).unwrap_or_default();
        host_time + self.reference.as_mut().map(Executor::take_used_time).unwrap_or_default()
    }

    /// A person wrote the `.out` file, so its letter case and outer whitespace are ignored.
    fn ensure_agreement(&mut self, file: &CaseFile, case: &mut Case) -> Result<()> {
        let Some(stored) = &file.output else { return Ok(()) };
        let stored = decode_output(stored.as_bytes());
        let is_equivalent = |case: &Case| stored.trim().eq_ignore_ascii_case(case.expected.trim());
        if !is_equivalent(case) {
            self.confirm_expected_output(case)?;
        }
        ensure!(
            is_equivalent(case)
                || self.compare_output(case, stored.as_bytes())? == Comparison::Right,
            "{} says {}, but reference.rs prints {} for {}; correct one of them",
            file.path.with_extension("out").display(),
            quote_excerpt(stored.trim()),
            quote_excerpt(&case.expected),
            file.path.display()
        );
        Ok(())
    }

    fn get_reference(&mut self) -> &mut Executor<'a> {
        self.reference.as_mut().expect("the puzzle has a reference")
    }

    fn get_host(&mut self) -> Result<&mut Host<'a>> {
        Ok(match &mut self.host {
            Some(host) => host,
            empty => empty.insert(self.puzzle.start_host()?),
        })
    }
}

fn decode_output(stdout: &[u8]) -> String {
    String::from_utf8_lossy_owned(normalize_output(stdout))
}
