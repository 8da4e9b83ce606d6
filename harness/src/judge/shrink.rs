//! Replaces a failing input with a smaller legal one that also fails.

use super::case_runner::CaseRunner;
use super::{Budget, Case, CaseOrigin, FailedCase};
use crate::repository::{Puzzle, PuzzleFile};
use anyhow::Result;
use std::ops::Range;
use std::slice;
use std::time::Duration;

/// The CPU time for all of the shrinking. Only a slow entry or a large input reaches it.
const SHRINK_TIME_BUDGET: Duration = Duration::from_secs(5);
/// An input with more lines is worth replacing by another generated case.
const MAX_SMALL_LINE_COUNT: usize = 3;
/// How many blocks of each size are tried. A fault that needs a long input fails them all.
const MAX_BLOCK_COUNT: usize = 16;
const MAX_SIMPLIFIED_TOKEN_COUNT: usize = 200;

/// `untried_indexes` are the generated cases among which to look for a shorter failure.
pub fn shrink_failure(
    puzzle: &Puzzle,
    runner: &mut CaseRunner,
    failure: FailedCase,
    seed: u64,
    untried_indexes: Range<usize>,
) -> Result<FailedCase> {
    let budget = Budget::new(SHRINK_TIME_BUDGET, usize::MAX);
    let mut shrinker = Shrinker { runner, budget, best: failure };
    // Without a validator, an edited input could be illegal, and its failure meaningless.
    let can_edit = puzzle.has(PuzzleFile::Validator) && puzzle.has(PuzzleFile::Reference);
    if can_edit {
        shrinker.remove_lines()?;
    }
    // Removing lines may not help: an input can fail only because of what all its lines add up to.
    if shrinker.best.case.input.lines().count() > MAX_SMALL_LINE_COUNT {
        shrinker.search_small_cases(seed, untried_indexes)?;
    }
    while can_edit && (shrinker.remove_lines()? | shrinker.simplify_tokens()?) {}
    Ok(shrinker.best)
}

struct Shrinker<'r, 'a> {
    runner: &'r mut CaseRunner<'a>,
    budget: Budget,
    best: FailedCase,
}

impl Shrinker<'_, '_> {
    fn is_finished(&self) -> bool {
        self.budget.is_exhausted() || self.best.output.is_timeout()
    }

    fn search_small_cases(&mut self, seed: u64, mut indexes: Range<usize>) -> Result<()> {
        while !indexes.is_empty() && !self.is_finished() {
            let mut cases = self.runner.oracle.generate_cases(seed, indexes.clone())?;
            indexes.start += cases.len();
            cases.retain(|case| case.input.lines().nth(MAX_SMALL_LINE_COUNT).is_none());
            if let Some(failure) = self.runner.find_failure(&cases, &self.budget)? {
                self.best = failure;
                break;
            }
            self.runner.charge_time(&self.budget);
        }
        Ok(())
    }

    /// Removes blocks of lines of decreasing size. Returns whether the input changed.
    fn remove_lines(&mut self) -> Result<bool> {
        let mut has_changed = false;
        let mut block_size = self.best.case.input.lines().count().div_ceil(2);
        while block_size > 0 {
            let input = self.best.case.input.clone();
            let lines = Vec::from_iter(input.split_inclusive('\n'));
            let block_ends = (block_size..=lines.len()).rev().step_by(block_size);
            let candidates = block_ends
                .take(MAX_BLOCK_COUNT)
                .map(|end| lines[..end - block_size].concat() + &lines[end..].concat());
            if self.adopt_first_failing(candidates)? {
                has_changed = true;
            } else {
                block_size /= 2;
            }
        }
        Ok(has_changed)
    }

    /// Simplifies each alphanumeric token as far as possible. Returns whether the input changed.
    fn simplify_tokens(&mut self) -> Result<bool> {
        let (mut has_changed, mut token_index) = (false, 0);
        loop {
            let input = self.best.case.input.clone();
            let tokens = find_tokens(&input);
            let token =
                tokens.get(token_index).filter(|_| tokens.len() <= MAX_SIMPLIFIED_TOKEN_COUNT);
            let Some(token) = token else { return Ok(has_changed) };
            let (before, after) = (&input[..token.start], &input[token.end..]);
            let without_token = before.trim_end_matches([' ', ',']).to_owned() + after;
            let replacements = list_simpler_tokens(&input[token.clone()]);
            let replaced = replacements.iter().map(|token| [before, token, after].concat());
            if self.adopt_first_failing([without_token].into_iter().chain(replaced))? {
                has_changed = true;
            } else {
                token_index += 1;
            }
        }
    }

    fn adopt_first_failing(&mut self, candidates: impl Iterator<Item = String>) -> Result<bool> {
        for text in candidates {
            if self.is_finished() {
                break;
            }
            let Ok(input) = self.runner.oracle.normalize_input(&text)? else { continue };
            // The validator may undo an edit, so progress is measured after it.
            let best = &self.best.case;
            if (input.len(), &input) >= (best.input.len(), &best.input) {
                continue;
            }
            let origin = match best.origin.clone() {
                CaseOrigin::File(path) => CaseOrigin::ShrunkFile(path),
                other => other,
            };
            let mut case = Case { origin, input, expected: String::new() };
            self.runner.oracle.compute_expected_outputs(slice::from_mut(&mut case))?;
            if let Some(failure) = self.runner.find_failure(&[case], &self.budget)? {
                self.best = failure;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Returns the byte ranges of the runs of ASCII letters and digits.
fn find_tokens(text: &str) -> Vec<Range<usize>> {
    let tokens = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !token.is_empty());
    let tokens = tokens.take(MAX_SIMPLIFIED_TOKEN_COUNT + 1);
    tokens.flat_map(|token| text.substr_range(token)).map(Into::into).collect()
}

/// Returns smaller numbers, or shorter and alphabetically earlier words, the simplest first.
fn list_simpler_tokens(token: &str) -> Vec<String> {
    if let Ok(number) = token.parse::<u64>() {
        let differences = (0..u64::BITS).map(|shift| number >> shift).take_while(|&d| d > 0);
        let smaller = differences.map(|difference| number - difference);
        return [0, 1].into_iter().chain(smaller).map(|number| number.to_string()).collect();
    }
    let (first, rest) = (token.as_bytes()[0], &token[1..]);
    let earlier = (first.saturating_sub(2)..first).filter(u8::is_ascii_alphabetic);
    let shorter = [&token[..token.len() / 2], &token[..token.len() - 1], rest].map(str::to_owned);
    shorter.into_iter().chain(earlier.map(|letter| format!("{}{rest}", letter as char))).collect()
}
