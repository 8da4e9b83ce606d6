//! The command line.

mod atomic_file;
mod commands;
mod context;
pub mod report;

use crate::sandbox::restore_child_signal;
use anyhow::Result;
use clap::{Parser, Subcommand};
use commands::{bytes, check, minify, new, run, search, shorten, submit};
use context::{CommandContext, CommandStatus, GlobalOptions};
use std::process::ExitCode;

/// Judges and ranks Rust code-golf entries.
#[derive(Parser)]
#[command(
    name = "golf",
    version,
    after_help = "\
Examples:
  golf bytes
  golf check idea.rs --puzzle PUZZLE --watch
  golf submit idea.rs --puzzle PUZZLE --name lookup-table
  golf run PUZZLE < input.txt

Exit status: 0 success, 1 an entry fails, 2 the harness could not judge."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Options for every command")]
    options: GlobalOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Show the leaderboard
    Bytes(bytes::Args),
    /// Judge entries, all of them by default
    Check(check::Args),
    /// Judge an entry thoroughly, then add it to the repository
    Submit(submit::Args),
    /// Run an entry on your own input, or play an interactive puzzle
    Run(run::Args),
    /// Print a shorter entry that passes the judge
    Shorten(shorten::Args),
    /// Find the shortest expression for a table of values
    Search(search::Args),
    /// Print a file without its comments and whitespace
    Minify(minify::Args),
    /// Create a puzzle and, in an empty directory, a repository
    New(new::Args),
}

pub fn run_command_line() -> ExitCode {
    restore_child_signal();
    match run_command(Cli::parse()) {
        Ok(CommandStatus::Success) => ExitCode::SUCCESS,
        Ok(CommandStatus::EntryFailed) => ExitCode::from(1),
        Err(error) => {
            report::output::print_error(&error);
            ExitCode::from(2)
        }
    }
}

fn run_command(Cli { command, options }: Cli) -> Result<CommandStatus> {
    let open_context = || CommandContext::open(&options);
    match command {
        Command::Bytes(args) => bytes::run_command(&open_context()?, args),
        Command::Check(args) => check::run_command(&open_context()?, args),
        Command::Submit(args) => submit::run_command(&open_context()?, args),
        Command::Run(args) => run::run_command(&open_context()?, args),
        Command::Shorten(args) => shorten::run_command(&open_context()?, args),
        Command::Search(args) => search::run_command(&options, args),
        Command::Minify(args) => minify::run_command(args),
        Command::New(args) => new::run_command(&options, args),
    }
}
