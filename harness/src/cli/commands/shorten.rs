//! `shorten`: a shorter entry that passes the judge.

use super::check_entry::check_entry;
use super::interrupt::install_interrupt_handler;
use crate::cli::context::{CommandContext, CommandStatus};
use crate::cli::report::{output, shorten};
use crate::entry::{Entry, Source};
use crate::judge::{CompiledPuzzle, JudgeConfig};
use crate::optimize::minify;
use crate::optimize::shorten::{Budget, Job, JudgeVerifier, Verifier};
use crate::progress::Progress;
use crate::repository::Puzzle;
use anyhow::Result;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  golf shorten readable.rs --puzzle PUZZLE > short.rs

FILE is never changed. Ctrl-C ends the search, and its best result is still judged and printed.")]
pub struct Args {
    /// A program (.rs) or a closure (.fn.rs) that passes
    file: PathBuf,
    /// The puzzle of a file outside solutions/
    #[arg(long, value_name = "P")]
    puzzle: Option<String>,
    /// How long to search; judging the result may take a little longer
    #[arg(long, value_name = "SECS", default_value_t = 60)]
    time: u64,
}

pub fn run_command(context: &CommandContext, args: Args) -> Result<CommandStatus> {
    let mut entry = context.load_entry(&args.file, args.puzzle.as_deref())?;
    entry.source = blank_non_ascii_comments(entry.source);
    let puzzle = context.load_puzzle(&entry.puzzle)?;
    let (start_time, interrupt) =
        (Instant::now(), install_interrupt_handler(shorten::INTERRUPTED)?);
    if !check_and_report(context, &puzzle, &entry, &JudgeConfig::DEFAULT)? {
        return Ok(CommandStatus::EntryFailed);
    }

    let spinner = Progress::Labelled(String::new()).start_spinner();
    let job = Job {
        text: &String::from_utf8_lossy(entry.source.bytes()),
        judging_time: start_time.elapsed(),
        budget: Budget::new(Duration::from_secs(args.time), interrupt),
        on_progress: &|activity| spinner.set_message(shorten::format_activity(&activity)),
    };
    let compiled_puzzle = CompiledPuzzle::new(&context.judge.compiler, &puzzle)?;
    let mut verifier = JudgeVerifier::new(&context.judge, &compiled_puzzle, entry.source.division)?;
    let shortened = job.run(&mut verifier)?;
    spinner.finish_and_clear();
    // The shorter versions may have failed because the entry itself fails on the fresh seed.
    if shortened.text == job.text
        && !check_and_report(context, &puzzle, &entry, &verifier.fresh_config)?
    {
        return Ok(CommandStatus::EntryFailed);
    }

    shorten::print_source(&shortened.text)?;
    output::write_stderr(&shorten::format_summary(
        &entry,
        verifier.coverage(),
        verifier.fresh_config.seed,
        &shortened,
    ));
    Ok(CommandStatus::Success)
}

/// Comments are not part of the result, so the puzzle's ASCII rule does not apply to them.
fn blank_non_ascii_comments(source: Source) -> Source {
    if !str::from_utf8(source.bytes()).ok().and_then(minify).is_some_and(|code| code.is_ascii()) {
        return source;
    }
    let blank = |&byte: &u8| if byte.is_ascii() { byte } else { b' ' };
    Source::new(source.division, &Vec::from_iter(source.bytes().iter().map(blank)))
}

/// A failure is reported on standard error, because standard output is for the result.
fn check_and_report(
    context: &CommandContext,
    puzzle: &Puzzle,
    entry: &Entry,
    config: &JudgeConfig,
) -> Result<bool> {
    let report = check_entry(context, puzzle, entry, config)?;
    if !report.verdict.is_pass() {
        output::write_stderr(&report.format_text());
    }
    Ok(report.verdict.is_pass())
}
