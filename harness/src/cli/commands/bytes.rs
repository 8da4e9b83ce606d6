//! `bytes`: the leaderboard.

use super::ranking::build_leaderboard;
use super::readme::update_readme;
use crate::cli::context::{CommandContext, CommandStatus};
use crate::cli::report::{escape, leaderboard, output};
use anyhow::Result;
use std::collections::BTreeSet;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  golf bytes
  golf bytes PUZZLE --format markdown
  golf bytes --write-readme")]
pub struct Args {
    /// The puzzles to show [default: all]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<String>,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Also update the README's copy, which covers every puzzle
    #[arg(long)]
    write_readme: bool,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    Table,
    Markdown,
    Json,
}

pub fn run_command(context: &CommandContext, args: Args) -> Result<CommandStatus> {
    context.warn_about_ignored_files()?;
    let rank_puzzles = |names| build_leaderboard(context, &context.load_puzzles(names)?);
    let all_names = BTreeSet::from_iter(context.repository.list_puzzles()?);
    let shows_all = args.puzzles.is_empty();
    let rows = rank_puzzles(if shows_all {
        all_names.clone()
    } else {
        BTreeSet::from_iter(args.puzzles)
    })?;
    output::write_stdout(&match args.format {
        Format::Table => leaderboard::format_table(&rows),
        Format::Markdown => leaderboard::format_markdown(&rows),
        Format::Json => escape::format_json(&rows),
    })?;
    if args.write_readme && shows_all {
        update_readme(context, &rows)?;
    } else if args.write_readme {
        update_readme(context, &rank_puzzles(all_names)?)?;
    }
    Ok(CommandStatus::from_pass(rows.iter().all(|row| row.rank.is_some())))
}
