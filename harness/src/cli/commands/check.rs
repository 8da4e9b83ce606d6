//! `check`: judges entries, and shows the evidence for each failure.

use super::check_entry::{check_entry, validate_config};
use super::watch::watch_file;
use crate::cli::context::{CommandContext, CommandStatus};
use crate::cli::report::check::{CheckReport, format_summary};
use crate::cli::report::{escape, output};
use crate::entry::Entry;
use crate::judge::{CheckLevel, JudgeConfig};
use crate::repository::Target;
use anyhow::{Result, bail};
use clap::builder::RangedU64ValueParser;
use std::collections::BTreeSet;
use std::path::PathBuf;

const MAX_CASE_COUNT: u64 = 10_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  golf check
  golf check PUZZLE --thorough --seed 7
  golf check idea.fn.rs --puzzle PUZZLE --watch")]
pub struct Args {
    /// What to judge [default: every entry]
    #[arg(value_name = "PUZZLE|FILE")]
    targets: Vec<PathBuf>,
    /// The puzzle of a file outside solutions/
    #[arg(long, value_name = "P")]
    puzzle: Option<String>,
    /// The seed of the generator or interactor
    #[arg(long, value_name = "N", default_value_t = JudgeConfig::DEFAULT.seed)]
    seed: u64,
    /// The number of generated cases, up to 10000000
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(..=MAX_CASE_COUNT))]
    runs: Option<usize>,
    /// Many more generated cases: 1,000,000, unless the puzzle sets another number
    #[arg(long)]
    thorough: bool,
    /// Judge one file again on every save
    #[arg(long, conflicts_with = "format")]
    watch: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run_command(context: &CommandContext, args: Args) -> Result<CommandStatus> {
    let level = if args.thorough { CheckLevel::Thorough } else { CheckLevel::Default };
    let config = JudgeConfig { seed: args.seed, level, case_count: args.runs };
    if args.watch {
        return match args.targets.as_slice() {
            [file] if file.extension().is_some() => {
                watch_file(context, file, args.puzzle.as_deref(), &config)
            }
            _ => bail!("--watch takes one file, as in `check idea.rs --puzzle PUZZLE --watch`"),
        };
    }

    let (puzzle_names, entries) = select_entries(context, &args)?;
    let puzzles = context.load_puzzles(puzzle_names)?;
    puzzles.iter().try_for_each(|puzzle| validate_config(puzzle, &config))?;
    let mut reports = Vec::new();
    for entry in &entries {
        let puzzle = puzzles.iter().find(|puzzle| puzzle.name == entry.puzzle);
        let report = check_entry(context, puzzle.expect("it was loaded"), entry, &config)?;
        if args.format == Format::Text {
            output::write_stdout(&report.format_text())?;
        }
        reports.push(report);
    }
    output::write_stdout(&match args.format {
        Format::Text => format_summary(&reports),
        Format::Json => {
            escape::format_json(&Vec::from_iter(reports.iter().map(CheckReport::to_json)))
        }
    })?;
    Ok(CommandStatus::from_pass(reports.iter().all(|report| report.verdict.is_pass())))
}

/// Returns the names of the puzzles that `args` involve, and the entries to judge.
fn select_entries(context: &CommandContext, args: &Args) -> Result<(BTreeSet<String>, Vec<Entry>)> {
    let repository = &context.repository;
    let targets: Vec<_> = match (args.targets.as_slice(), &args.puzzle) {
        ([], None) => repository.list_puzzles()?.into_iter().map(Target::Puzzle).collect(),
        ([], Some(puzzle)) => vec![Target::Puzzle(puzzle.clone())],
        (arguments, puzzle) => arguments
            .iter()
            .map(|argument| repository.resolve_target(argument, puzzle.as_deref()))
            .collect::<Result<_>>()?,
    };
    if targets.iter().any(|target| matches!(target, Target::Puzzle(_))) {
        context.warn_about_ignored_files()?;
    }
    let (mut puzzle_names, mut entries) = (BTreeSet::new(), Vec::new());
    for target in targets {
        match target {
            Target::Puzzle(name) => {
                entries.extend(repository.load_entries(&name)?);
                puzzle_names.insert(name);
            }
            Target::File(entry) => {
                context.ensure_entry_trusted(&entry)?;
                puzzle_names.insert(entry.puzzle.clone());
                entries.push(entry);
            }
        }
    }
    Ok((puzzle_names, entries))
}
