//! Updates the README's leaderboard.

use crate::cli::atomic_file::{create_file, replace_file};
use crate::cli::context::CommandContext;
use crate::cli::report::readme::replace_leaderboard;
use crate::judge::leaderboard::LeaderboardRow;
use anyhow::{Context, Result};
use std::{fs, io};

const README: &str = "README.md";

/// Fails as [`update_readme`] would, but writes nothing.
pub fn validate_readme(context: &CommandContext) -> Result<()> {
    replace_leaderboard(&read_readme(context)?.unwrap_or_default(), &[]).map(drop)
}

/// `rows` must cover every puzzle.
pub fn update_readme(context: &CommandContext, rows: &[LeaderboardRow]) -> Result<()> {
    let path = context.repository.root.join(README);
    let cache = &context.judge.compiler.cache;
    let old_text = read_readme(context)?;
    let new_text = replace_leaderboard(old_text.as_deref().unwrap_or_default(), rows)?;
    match old_text {
        None => create_file(cache, &path, new_text.as_bytes()),
        Some(old_text) if old_text == new_text => Ok(()),
        Some(_) => replace_file(cache, &path, new_text.as_bytes()),
    }
}

fn read_readme(context: &CommandContext) -> Result<Option<String>> {
    match fs::read_to_string(context.repository.root.join(README)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("cannot read {README}")),
    }
}
