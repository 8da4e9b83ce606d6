//! Results go to standard output, and everything else to standard error.

use super::escape::{escape_line, escape_lines};
use super::style::{BOLD, FAILURE};
use anyhow::{Context, Result};
use std::io::{self, ErrorKind, IsTerminal, Write};

#[derive(PartialEq)]
pub enum PipeState {
    Open,
    /// This is not an error: the exit status still gives the verdict.
    Closed,
}

/// `text` must already be escaped. Its styles are removed unless the output supports them.
pub fn write_stdout(text: &str) -> Result<PipeState> {
    write_stream(anstream::stdout().lock(), text.as_bytes())
}

/// `text` must already be escaped.
pub fn write_stderr(text: &str) {
    let _ = write_stream(anstream::stderr(), text.as_bytes());
}

/// Writes the exact bytes, except that a terminal gets control characters escaped.
pub fn write_raw_stdout(bytes: &[u8]) -> Result<PipeState> {
    write_raw(io::stdout().lock(), bytes)
}

/// Like [`write_raw_stdout`].
pub fn write_raw_stderr(bytes: &[u8]) {
    let _ = write_raw(io::stderr().lock(), bytes);
}

pub fn print_note(message: &str) {
    write_stderr(&format!("{BOLD}note:{BOLD:#} {}\n", escape_line(message)));
}

pub fn print_error(error: &anyhow::Error) {
    write_stderr(&format!("{FAILURE}error:{FAILURE:#} {}\n", escape_lines(format!("{error:#}"))));
}

fn write_raw(stream: impl Write + IsTerminal, bytes: &[u8]) -> Result<PipeState> {
    if stream.is_terminal() {
        write_stream(stream, escape_lines(bytes).as_bytes())
    } else {
        write_stream(stream, bytes)
    }
}

fn write_stream(mut stream: impl Write, bytes: &[u8]) -> Result<PipeState> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(PipeState::Closed),
        result => result.map(|()| PipeState::Open).context("cannot write the result"),
    }
}
