//! Likely causes of a failure that its evidence does not show.

use crate::entry::Entry;
use crate::judge::Failure;
use crate::process::{LimitViolation, Termination};
use crate::repository::{InputMode, Puzzle};
use crate::tokens::{Token, tokenize};
use rustix::process::Signal;

const STDIN_PATH_SUFFIXES: [&str; 2] = ["/stdin\"", "/fd/0\""];

pub fn find_hint(puzzle: &Puzzle, entry: &Entry, failure: &Failure) -> Option<&'static str> {
    match failure {
        Failure::Interaction(interaction) => match interaction.output.termination {
            Termination::LimitExceeded(LimitViolation::BlockedTime) => Some(
                "the entry and the judge were each waiting for the other; \
                 flush each prompt, or end it with a newline, and exit when done",
            ),
            Termination::Signaled(signal) if signal == Signal::SEGV.as_raw() => {
                Some("in the sandbox, a stack overflow and abort() also end with this signal")
            }
            _ => find_input_hint(puzzle, entry),
        },
        Failure::Case(_) => find_input_hint(puzzle, entry),
        Failure::Rejected(_) | Failure::Unfair(_) => None,
    }
}

/// Recognises an entry that looks for its input where the puzzle does not provide it.
pub fn find_input_hint(puzzle: &Puzzle, entry: &Entry) -> Option<&'static str> {
    let tokens = tokenize(&String::from_utf8_lossy(entry.source.bytes())).ok()?;
    let has_ident = |name: &str| {
        tokens.iter().any(|token| matches!(token, Token::Ident(ident) if ident == name))
    };
    let has_stdin_path = tokens.iter().any(|token| {
        matches!(token, Token::Literal(text) if STDIN_PATH_SUFFIXES.iter().any(|end| text.ends_with(end)))
    });
    let opens_file = has_ident("fs") && !has_stdin_path;
    let reads_stdin = has_ident("stdin") || has_stdin_path;
    let reads_arguments = has_ident("env") && (has_ident("args") || has_ident("args_os"));
    match puzzle.settings.input {
        InputMode::Stdin if opens_file => {
            Some("the entry opens a file, which is not allowed; the input is on standard input")
        }
        InputMode::Stdin if reads_arguments => {
            Some("the entry reads arguments, but gets none; the input is on standard input")
        }
        InputMode::Args if (reads_stdin || opens_file) && !reads_arguments => {
            Some("this puzzle passes its input as arguments, and standard input is empty")
        }
        _ => None,
    }
}
