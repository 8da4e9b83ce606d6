//! The input and output of the prefilter's current run. Output is compared as it is written.

use super::placeholders::{STEPS_LEFT, count_step};
use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read, Write};

/// Unwinding costs about this many steps, so a run with wrong output may take them to finish.
const STEPS_AFTER_MISMATCH: u64 = 500;

thread_local! {
    static UNREAD_INPUT: Cell<&'static [u8]> = const { Cell::new(&[]) };
    /// One argument on each line.
    pub static ARGUMENTS: Cell<&'static str> = const { Cell::new("") };
    /// Without whitespace. `None` after a mismatch.
    static MISSING_OUTPUT: Cell<Option<&'static [u8]>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Streams {
    pub stdin: &'static str,
    pub arguments: &'static str,
    /// Without whitespace. The prefilter ignores it, and so accepts more than the judge does.
    pub expected: &'static str,
}

impl Streams {
    #[inline(always)]
    pub fn open(&self) {
        UNREAD_INPUT.set(self.stdin.as_bytes());
        ARGUMENTS.set(self.arguments);
        MISSING_OUTPUT.set(Some(self.expected.as_bytes()));
    }
}

pub fn has_mismatch() -> bool {
    MISSING_OUTPUT.get().is_none()
}

pub fn is_output_complete() -> bool {
    MISSING_OUTPUT.get().is_some_and(<[u8]>::is_empty)
}

#[inline]
pub fn print_arguments(arguments: fmt::Arguments) {
    count_step();
    if !has_mismatch() {
        let _ = fmt::write(&mut Stdout, arguments);
    }
}

#[inline]
fn compare_output(bytes: &[u8]) {
    let mut missing = MISSING_OUTPUT.get();
    for byte in bytes.iter().filter(|byte| !byte.is_ascii_whitespace()) {
        missing = missing.and_then(|missing| missing.strip_prefix(&[*byte]));
    }
    MISSING_OUTPUT.set(missing);
    if missing.is_none() {
        STEPS_LEFT.set(STEPS_LEFT.get().min(STEPS_AFTER_MISMATCH));
    }
}

/// Stands for both `Stdin` and `StdinLock`.
pub struct Stdin;

impl Stdin {
    pub fn lock(&self) -> Self {
        Self
    }

    pub fn read_line(&self, line: &mut String) -> io::Result<usize> {
        BufRead::read_line(&mut Self, line)
    }

    pub fn lines(self) -> io::Lines<Self> {
        BufRead::lines(self)
    }
}

impl Read for Stdin {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = UNREAD_INPUT.get();
        input.read(buffer).inspect(|_| UNREAD_INPUT.set(input))
    }
}

impl BufRead for Stdin {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(UNREAD_INPUT.get())
    }

    #[inline]
    fn consume(&mut self, size: usize) {
        UNREAD_INPUT.set(UNREAD_INPUT.get().get(size..).unwrap_or_default());
    }
}

/// Stands for both `Stdout` and `StdoutLock`.
pub struct Stdout;

impl Stdout {
    pub fn lock(&self) -> Self {
        Self
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        compare_output(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Write for Stdout {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        compare_output(text.as_bytes());
        Ok(())
    }
}
