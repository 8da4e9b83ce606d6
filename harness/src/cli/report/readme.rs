//! The README's copy of the leaderboard: one row for each board.

use super::escape;
use super::leaderboard::format_link;
use crate::judge::leaderboard::{LeaderboardRow, split_boards};
use anyhow::{Result, bail};

const START_MARKER: &str = "<!-- leaderboard: `cargo golf bytes --write-readme` rewrites this -->";
const END_MARKER: &str = "<!-- end of leaderboard -->";

/// Changes nothing outside the markers. A README with neither gains a section.
pub fn replace_leaderboard(readme: &str, rows: &[LeaderboardRow]) -> Result<String> {
    let marked = format!("{START_MARKER}\n{}{END_MARKER}", format_summary(rows));
    let (before, section, after) = match (readme.find(START_MARKER), readme.find(END_MARKER)) {
        (Some(start), Some(end)) if start < end => {
            (&readme[..start], marked, &readme[end + END_MARKER.len()..])
        }
        (None, None) => (readme, format!("\n## Leaderboard\n\n{marked}\n"), ""),
        _ => bail!(
            "README.md must have these two lines around its leaderboard:\n{START_MARKER}\n{END_MARKER}"
        ),
    };
    let newline = if readme.contains("\r\n") { "\r\n" } else { "\n" };
    Ok([before, &section.replace('\n', newline), after].concat())
}

fn format_summary(rows: &[LeaderboardRow]) -> String {
    let mut table =
        "| Puzzle | Division | Bytes | First place | Entries |\n|:--|:--|--:|:--|--:|\n".to_owned();
    for board in split_boards(rows).filter(|board| board[0].rank.is_some()) {
        let LeaderboardRow { puzzle, division, bytes, .. } = &board[0];
        let statement = escape::encode_link(&format!("cases/{puzzle}"));
        let puzzle = escape::escape_markdown(puzzle);
        let leaders = board.iter().filter(|row| row.rank == Some(1));
        let leaders = leaders.map(format_link).collect::<Vec<_>>().join(", ");
        let ranked_count = board.iter().filter(|row| row.rank.is_some()).count();
        table += &format!(
            "| [{puzzle}]({statement}) | {division} | **{bytes}** | {leaders} | {ranked_count} |\n"
        );
    }
    table
}
