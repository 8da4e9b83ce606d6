//! `submit`: judges an entry thoroughly, then adds it.

use super::check_entry::check_entry;
use super::names::ensure_safe_name;
use super::ranking::{build_leaderboard, find_shortest_passing_entry};
use super::readme::{update_readme, validate_readme};
use crate::cli::atomic_file::create_file;
use crate::cli::context::{CommandContext, CommandStatus};
use crate::cli::report::{escape, output, submission, warnings};
use crate::entry::Entry;
use crate::judge::{CheckLevel, JudgeConfig, Outcome};
use crate::repository::{Puzzle, SOLUTIONS};
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  golf submit idea.fn.rs --puzzle PUZZLE --name lookup-table")]
pub struct Args {
    /// A program (.rs) or a closure (.fn.rs)
    file: PathBuf,
    /// The puzzle that it solves
    #[arg(long, value_name = "P")]
    puzzle: String,
    /// The entry's technique, in letters, digits, - and _
    #[arg(long)]
    name: String,
}

pub fn run_command(context: &CommandContext, args: Args) -> Result<CommandStatus> {
    ensure_safe_name(&args.name)?;
    let puzzle = context.load_puzzle(&args.puzzle)?;
    let entry = context.load_entry(&args.file, Some(&args.puzzle))?;
    let division = entry.source.division;
    let path = Path::new(SOLUTIONS).join(&args.puzzle).join(args.name + division.extension());
    ensure_entry_is_new(context, &entry, &path)?;
    validate_readme(context)?;
    warnings::warn_if_not_minified(&entry);
    if !check_thoroughly(context, &puzzle, &entry)? {
        output::write_stdout("Nothing was added.\n")?;
        return Ok(CommandStatus::EntryFailed);
    }

    // All the slow work, and so any error in it, comes before the first write.
    let root = &context.repository.root;
    let puzzles = context.load_puzzles(context.repository.list_puzzles()?)?;
    build_leaderboard(context, &puzzles)?;
    // The lock serialises concurrent submissions, so that the README ends up with all of them.
    let lock_file = File::open(root.join(SOLUTIONS))?;
    let _ = lock_file.lock();
    ensure_entry_is_new(context, &entry, &path)?;
    let record =
        find_shortest_passing_entry(context, &puzzle, |other| other.source.division == division)?;
    create_file(&context.judge.compiler.cache, &root.join(&path), entry.source.bytes())?;
    let rows = build_leaderboard(context, &puzzles)?;
    update_readme(context, &rows)?;

    let row = rows.iter().find(|row| Path::new(&row.path) == path);
    let row = row.context("the new entry is not on the leaderboard")?;
    let record_size = record.map(|record| record.source.score());
    output::write_stdout(&submission::format_submission(
        row,
        record_size,
        &format_git_command(context),
    ))?;
    Ok(CommandStatus::Success)
}

/// Returns whether the entry passes.
fn check_thoroughly(context: &CommandContext, puzzle: &Puzzle, entry: &Entry) -> Result<bool> {
    let mut configs = vec![JudgeConfig::DEFAULT];
    if puzzle.has_generated_cases() {
        let thorough = JudgeConfig::with_random_seed(CheckLevel::Thorough);
        let seed = thorough.seed;
        output::write_stdout(&format!(
            "Checking on the default seed, then thoroughly on seed {seed}.\n"
        ))?;
        configs.push(thorough);
    } else {
        warnings::warn_if_no_generator(puzzle);
        output::write_stdout("Checking against the case files.\n")?;
    }
    for config in configs {
        let report = check_entry(context, puzzle, entry, &config)?;
        output::write_stdout(&report.format_text())?;
        match report.verdict.outcome {
            Outcome::Passed => {}
            Outcome::Failed(_) => return Ok(false),
            Outcome::PassedWithoutFairness(_) => bail!(
                "nothing was added, because fairness was not judged; \
                 submit on x86-64 Linux with address randomisation enabled"
            ),
        }
    }
    Ok(true)
}

fn ensure_entry_is_new(context: &CommandContext, entry: &Entry, path: &Path) -> Result<()> {
    let format_conflict =
        |path: &Path| format!("the name is taken by {}; choose another", path.display());
    for other in context.repository.load_entries(&entry.puzzle)? {
        // Some file systems are case-insensitive.
        ensure!(!other.path.as_os_str().eq_ignore_ascii_case(path), format_conflict(&other.path));
        ensure!(other.source != entry.source, "this is an exact copy of {}", other.path.display());
    }
    let absolute_path = context.repository.root.join(path);
    ensure!(absolute_path.symlink_metadata().is_err(), format_conflict(path));
    ensure!(
        !absolute_path.parent().is_some_and(Path::is_symlink),
        "{SOLUTIONS}/{} is a symlink; replace it with a directory",
        entry.puzzle
    );
    Ok(())
}

/// How to run git in the repository from the current directory.
fn format_git_command(context: &CommandContext) -> String {
    if context.get_relative_path(Path::new("")).as_os_str().is_empty() {
        return "git".to_owned();
    }
    format!("git -C {}", escape::quote_shell_word(&context.repository.root))
}
