//! What `--watch` and `submit` say about an entry's position on its board.

use super::escape::{escape_line, escape_path, quote_shell_word};
use super::fields::INDENT;
use super::style::format_count;
use crate::judge::leaderboard::LeaderboardRow;
use std::cmp::Ordering;
use std::path::Path;

/// `record_size` is that of the best other entry on the board.
pub fn format_progress(
    size: usize,
    previous_size: Option<usize>,
    record_size: Option<usize>,
    draft_path: Option<&Path>,
) -> String {
    let change = previous_size.map(|previous_size| match size.cmp(&previous_size) {
        Ordering::Less => format!("-{} since the last save; ", previous_size - size),
        Ordering::Equal => "no change since the last save; ".to_owned(),
        Ordering::Greater => format!("+{} since the last save; ", size - previous_size),
    });
    let draft = draft_path
        .map(|path| format!("{INDENT}the shortest passing version is in {}\n", escape_path(path)));
    let distance = format_distance(size, record_size);
    format!("{INDENT}{}{distance}\n{}", change.unwrap_or_default(), draft.unwrap_or_default())
}

/// `record_size` is the record before this entry. `git` is how to run git in the repository.
pub fn format_submission(row: &LeaderboardRow, record_size: Option<usize>, git: &str) -> String {
    let LeaderboardRow { puzzle, division, name, path, bytes, .. } = row;
    let rank = row.rank.unwrap_or_default();
    let size = format_count(*bytes, "byte");
    let distance = match record_size {
        Some(record_size) if record_size > *bytes => {
            format!("a new record, {} saved", format_count(record_size - bytes, "byte"))
        }
        _ => format_distance(*bytes, record_size),
    };
    let message = quote_shell_word(format!("Add {name} to {puzzle}: {size}"));
    format!(
        "\nAdded {}\nRank {rank} of {}, {division}: {size}, {distance}.\n\n\
         To commit it:\n  {git} add {} README.md\n  {git} commit -m {message}\n",
        escape_line(path),
        escape_line(puzzle),
        quote_shell_word(path),
    )
}

fn format_distance(size: usize, record_size: Option<usize>) -> String {
    let Some(record_size) = record_size else { return "no other entry on this board".to_owned() };
    let difference = format_count(size.abs_diff(record_size), "byte");
    match size.cmp(&record_size) {
        Ordering::Less => format!("{difference} under the record of {record_size}"),
        Ordering::Equal => format!("level with the record of {record_size}"),
        Ordering::Greater => format!("{difference} behind the record of {record_size}"),
    }
}
