//! `run` on an interactive puzzle: the user talks to the entry.

use crate::cli::report::output;
use crate::judge::{CompiledPuzzle, Console, DialogueRunner};
use crate::process::{ProcessOutput, Program, RunningProcess, StderrSink};
use anyhow::Result;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::thread;

/// The rest of a longer line is discarded.
const MAX_LINE_SIZE: usize = 4096;

pub fn play_interactively(
    puzzle: &CompiledPuzzle,
    program: &Program,
    stderr_sink: Option<StderrSink>,
) -> Result<ProcessOutput> {
    let mut runner = DialogueRunner::new(puzzle, program)?;
    runner.entry.get_fresh_runner()?.stderr_sink = stderr_sink;
    match runner.play(&mut StandardStreams)? {
        Some(output) => Ok(output),
        None => connect_streams(runner.entry.get_fresh_runner()?.spawn_interactive()?),
    }
}

/// Copies the user's lines to the entry and its output to the user, without taking turns.
fn connect_streams(mut process: RunningProcess) -> Result<ProcessOutput> {
    let mut entry_stdin = process.take_stdin()?;
    thread::spawn(move || {
        while let Ok(Some(line)) = read_stdin_line()
            && entry_stdin.write_all(&[&line, &b"\n"[..]].concat()).is_ok()
        {}
    });
    let mut offset = 0;
    while process.read_more() {
        output::write_raw_stdout(&process.stdout()[offset..])?;
        offset = process.stdout().len();
    }
    process.kill()
}

struct StandardStreams;

impl Console for StandardStreams {
    fn read_line(&mut self) -> Result<Option<Vec<u8>>> {
        let line = read_stdin_line()?;
        // Only a terminal echoes the Enter that ends the prompt's line.
        if line.is_none() || !io::stdin().is_terminal() {
            output::write_stdout("\n")?;
        }
        Ok(line)
    }

    fn print(&mut self, text: &[u8]) -> Result<()> {
        output::write_raw_stdout(text).map(drop)
    }
}

/// Returns a line without a BOM or trailing whitespace, or `None` at the end of input.
fn read_stdin_line() -> io::Result<Option<Vec<u8>>> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    stdin.by_ref().take(MAX_LINE_SIZE as u64).read_until(b'\n', &mut line)?;
    if line.len() == MAX_LINE_SIZE && !line.ends_with(b"\n") {
        stdin.skip_until(b'\n')?;
    }
    Ok((!line.is_empty())
        .then(|| line.trim_prefix("\u{feff}".as_bytes()).trim_ascii_end().to_vec()))
}
