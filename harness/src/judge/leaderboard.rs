//! The ranking rule.

use crate::entry::{Division, Entry};
use serde::{Deserialize, Serialize};

/// One entry's row in the leaderboard.
#[derive(Debug, Serialize, Deserialize)]
pub struct LeaderboardRow {
    pub puzzle: String,
    pub division: Division,
    pub name: String,
    pub path: String,
    pub bytes: usize,
    pub rank: Option<usize>,
    /// Bytes behind the leader.
    pub behind: Option<usize>,
    /// Why it is unranked, in one line.
    pub failure: Option<String>,
}

impl LeaderboardRow {
    pub fn new_unranked(entry: &Entry, failure: Option<String>) -> Self {
        Self {
            puzzle: entry.puzzle.clone(),
            division: entry.source.division,
            name: entry.name.clone(),
            path: entry.path.to_string_lossy().into_owned(),
            bytes: entry.source.score(),
            rank: None,
            behind: None,
            failure,
        }
    }

    fn is_same_board(&self, other: &Self) -> bool {
        self.puzzle == other.puzzle && self.division == other.division
    }
}

/// Sorts into boards, fewest bytes first and failing entries last. Ties share a rank.
pub fn rank_rows(mut rows: Vec<LeaderboardRow>) -> Vec<LeaderboardRow> {
    rows.sort_by_cached_key(|row| {
        (row.puzzle.clone(), row.division, row.failure.is_some(), row.bytes, row.name.clone())
    });
    for board in rows.chunk_by_mut(LeaderboardRow::is_same_board) {
        let passing = board.iter().filter(|row| row.failure.is_none());
        let scores: Vec<_> = passing.map(|row| row.bytes).collect();
        for (row, &bytes) in board.iter_mut().zip(&scores) {
            row.rank = Some(scores.partition_point(|&other| other < bytes) + 1);
            row.behind = Some(bytes - scores[0]);
        }
    }
    rows
}

/// Splits ranked rows into their boards, none of them empty.
pub fn split_boards(rows: &[LeaderboardRow]) -> impl Iterator<Item = &[LeaderboardRow]> {
    rows.chunk_by(LeaderboardRow::is_same_board)
}
