//! The whole leaderboard, for a terminal or as Markdown.

use super::escape;
use super::style::{BOLD, DIM, FAILURE, SUCCESS};
use crate::judge::leaderboard::{LeaderboardRow, split_boards};
use anstyle::Style;

pub fn format_table(rows: &[LeaderboardRow]) -> String {
    let format_row = |row: &LeaderboardRow| {
        let style = match row.rank {
            Some(1) => SUCCESS,
            Some(_) => Style::new(),
            None => FAILURE,
        };
        let [rank, bytes, behind] = format_numbers(row);
        let name = escape::escape_line(&row.name);
        let failure = row.failure.as_ref().map(|reason| format!("  fails: {reason}"));
        let failure = failure.unwrap_or_default();
        format!("{style}{rank:>6}{bytes:>7}{behind:>8}  {name}{style:#}{failure}\n")
    };
    format_boards(rows, format_row, |first| {
        let title = format!("{}, {}", escape::escape_line(&first.puzzle), first.division);
        format!("{BOLD}{title}{BOLD:#}\n{DIM}  Rank  Bytes  Behind  Entry{DIM:#}\n")
    })
}

pub fn format_markdown(rows: &[LeaderboardRow]) -> String {
    let format_row = |row: &LeaderboardRow| {
        let [rank, bytes, behind] = format_numbers(row);
        let failure = row
            .failure
            .as_ref()
            .map(|reason| format!(" fails: {}", escape::escape_markdown(reason)));
        let entry = format_link(row) + &failure.unwrap_or_default();
        format!("| {rank} | {bytes} | {behind} | {entry} |\n")
    };
    format_boards(rows, format_row, |first| {
        let title = format!("{}, {}", escape::escape_markdown(&first.puzzle), first.division);
        format!("### {title}\n\n| Rank | Bytes | Behind | Entry |\n|--:|--:|--:|:--|\n")
    })
}

pub(super) fn format_link(row: &LeaderboardRow) -> String {
    format!("[{}]({})", escape::escape_markdown(&row.name), escape::encode_link(&row.path))
}

fn format_boards(
    rows: &[LeaderboardRow],
    format_row: impl Fn(&LeaderboardRow) -> String,
    format_heading: impl Fn(&LeaderboardRow) -> String,
) -> String {
    if rows.is_empty() {
        return "There are no entries to rank.\n".to_owned();
    }
    let format_board = |board: &[LeaderboardRow]| {
        format_heading(&board[0]) + &String::from_iter(board.iter().map(&format_row))
    };
    split_boards(rows).map(format_board).collect::<Vec<_>>().join("\n")
}

/// Rank, bytes and bytes behind.
fn format_numbers(row: &LeaderboardRow) -> [String; 3] {
    let behind = row.behind.filter(|&behind| behind > 0);
    [
        row.rank.map_or("-".to_owned(), |rank| rank.to_string()),
        row.bytes.to_string(),
        behind.map_or(String::new(), |behind| format!("+{behind}")),
    ]
}
