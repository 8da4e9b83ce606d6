//! Judges the entries in `solutions/` in order to rank them.

use crate::cli::context::{CommandContext, create_progress};
use crate::cli::report::failure_message::format_failure;
use crate::cli::report::{escape, output, warnings};
use crate::entry::Entry;
use crate::judge::Outcome;
use crate::judge::leaderboard::{LeaderboardRow, rank_rows};
use crate::repository::Puzzle;
use anyhow::Result;

pub fn build_leaderboard(
    context: &CommandContext,
    puzzles: &[Puzzle],
) -> Result<Vec<LeaderboardRow>> {
    let mut rows = Vec::new();
    for puzzle in puzzles {
        for entry in context.repository.load_entries(&puzzle.name)? {
            let outcome = judge_entry(context, puzzle, &entry)?;
            rows.push(LeaderboardRow::new_unranked(&entry, outcome.failure().map(format_failure)));
        }
    }
    Ok(rank_rows(rows))
}

/// Longer entries are not judged.
pub fn find_shortest_passing_entry(
    context: &CommandContext,
    puzzle: &Puzzle,
    is_eligible: impl Fn(&Entry) -> bool,
) -> Result<Option<Entry>> {
    let mut entries = context.repository.load_entries(&puzzle.name)?;
    entries.sort_by_key(|entry| entry.source.score());
    for entry in entries.into_iter().filter(is_eligible) {
        if judge_entry(context, puzzle, &entry)?.failure().is_none() {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

fn judge_entry(context: &CommandContext, puzzle: &Puzzle, entry: &Entry) -> Result<Outcome> {
    let outcome =
        context.judge.check_entry_cached(puzzle, &entry.source, &create_progress(entry))?;
    if let Outcome::PassedWithoutFairness(reason) = outcome {
        let path = escape::escape_path(&entry.path);
        output::print_note(&format!("{path}: {}", warnings::format_skipped_fairness(reason)));
    }
    Ok(outcome)
}
