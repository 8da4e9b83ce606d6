//! `run`: an entry on the user's own input.

use super::play::play_interactively;
use super::ranking::find_shortest_passing_entry;
use crate::cli::context::{CommandContext, CommandStatus, create_progress};
use crate::cli::report::{evidence, failure_message, output};
use crate::encoding::read_text;
use crate::entry::{Division, Entry};
use crate::judge::{Case, CaseOrigin, CaseRunner, CompiledPuzzle, Failure};
use crate::process::{ProcessOutput, Program, StderrSink};
use crate::repository::{IncompleteCases, InputMode, Puzzle, PuzzleFile, Target};
use anyhow::{Context, Result, anyhow, bail};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  golf run PUZZLE < input.txt
  golf run idea.fn.rs --puzzle PUZZLE < input.txt")]
pub struct Args {
    /// A puzzle, for its best program, or any entry
    #[arg(value_name = "PUZZLE|FILE")]
    target: PathBuf,
    /// The puzzle of a file outside solutions/
    #[arg(long, value_name = "P")]
    puzzle: Option<String>,
}

pub fn run_command(context: &CommandContext, args: Args) -> Result<CommandStatus> {
    let load_puzzle = |name: &str| context.repository.load_puzzle_with(name, IncompleteCases::Skip);
    // A record may panic on purpose, so only a named file's standard error is shown.
    let (puzzle, entry, stderr_sink) =
        match context.repository.resolve_target(&args.target, args.puzzle.as_deref())? {
            Target::File(entry) => {
                context.ensure_entry_trusted(&entry)?;
                (load_puzzle(&entry.puzzle)?, entry, Some(output::write_raw_stderr as StderrSink))
            }
            Target::Puzzle(name) => {
                let puzzle = load_puzzle(&name)?;
                let entry = find_best_entry(context, &puzzle)?;
                (puzzle, entry, None)
            }
        };

    let compiler = &context.judge.compiler;
    let spinner = create_progress(&entry).start_compile_spinner();
    let compiled_puzzle = CompiledPuzzle::new(compiler, &puzzle)?;
    let program = compiler.compile_entry(&entry.source, puzzle.get_entry_format())?;
    drop(spinner);
    let program = match program {
        Ok(program) => program,
        Err(rejection) => {
            output::write_stderr(&evidence::format_failed_entry(
                &puzzle,
                &entry,
                &Failure::Rejected(rejection),
            ));
            return Ok(CommandStatus::EntryFailed);
        }
    };
    let run = if puzzle.has(PuzzleFile::Interactor) {
        play_interactively(&compiled_puzzle, &program, stderr_sink)?
    } else {
        run_on_stdin(&compiled_puzzle, &program, stderr_sink)?
    };
    let Some(message) = failure_message::format_missing_answer(&run) else {
        return Ok(CommandStatus::Success);
    };
    let shows_stderr = stderr_sink.is_none();
    output::write_stderr(&evidence::format_failed_run(
        &puzzle,
        &entry,
        &message,
        &run,
        shows_stderr,
    ));
    Ok(CommandStatus::EntryFailed)
}

fn find_best_entry(context: &CommandContext, puzzle: &Puzzle) -> Result<Entry> {
    for division in [Division::Program, Division::Closure] {
        let is_eligible = |entry: &Entry| entry.source.division == division;
        if let Some(entry) = find_shortest_passing_entry(context, puzzle, is_eligible)? {
            return Ok(entry);
        }
    }
    bail!("no entry passes `{}`, so there is none to run; name a file instead", puzzle.name)
}

fn run_on_stdin(
    puzzle: &CompiledPuzzle,
    program: &Program,
    stderr_sink: Option<StderrSink>,
) -> Result<ProcessOutput> {
    let mut runner = CaseRunner::new(puzzle, program);
    let text = read_input(puzzle.definition).context("bad input")?;
    let input =
        runner.oracle.normalize_input(&text)?.map_err(|message| anyhow!("bad input: {message}"))?;
    runner.entry.get_fresh_runner()?.stderr_sink = stderr_sink;
    let mut run = runner.entry.run_fresh(&input)?;
    if failure_message::format_missing_answer(&run).is_some() {
        runner.diagnose_crash(&input, &mut run)?;
        return Ok(run);
    }

    let line_end: &[u8] = if run.stdout.ends_with(b"\n") { b"" } else { b"\n" };
    output::write_raw_stdout(&[&run.stdout, line_end].concat())?;
    if puzzle.definition.has(PuzzleFile::Reference) {
        let mut case = Case { origin: CaseOrigin::Generated, input, expected: String::new() };
        match runner.oracle.confirm_expected_output(&mut case) {
            Err(error) if !puzzle.definition.has(PuzzleFile::Validator) => {
                return Err(error.context("either the input is illegal or the reference is wrong"));
            }
            result => result?,
        }
        if let Some(failure) = runner.judge_output(&case, run.clone())? {
            output::print_note("this answer differs from the reference's");
            output::write_stderr(&evidence::format_comparison(&failure));
        }
    }
    Ok(run)
}

fn read_input(puzzle: &Puzzle) -> Result<String> {
    if puzzle.settings.input == InputMode::None {
        return Ok(String::new());
    }
    if io::stdin().is_terminal() {
        output::print_note("type the input, and end it with Ctrl-D");
    }
    read_text(io::stdin())
}
