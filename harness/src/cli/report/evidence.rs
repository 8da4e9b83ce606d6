//! The text report of a failure: the entry, the reason, and the evidence.

use super::diagnostics::{render_diagnostics, render_panic};
use super::diff::format_diff;
use super::escape::escape_path;
use super::failure_message::format_failure;
use super::fields::{INDENT, format_field, format_first_lines, format_last_lines, format_line};
use super::hints::{find_hint, find_input_hint};
use super::style::{FAILURE, format_count};
use crate::compile::Rejection;
use crate::entry::Entry;
use crate::judge::{FailedCase, Failure, normalize_output};
use crate::optimize::get_minified_size;
use crate::process::ProcessOutput;
use crate::repository::{InputMode, Puzzle};

pub fn format_failed_entry(puzzle: &Puzzle, entry: &Entry, failure: &Failure) -> String {
    let format_stderr = |output| format_stderr(entry, output, true);
    let evidence = match failure {
        Failure::Case(failed) => {
            let input = match puzzle.settings.input {
                InputMode::Stdin => format_first_lines("input", failed.case.input.as_bytes()),
                InputMode::Args => format_first_lines("arguments", failed.case.input.as_bytes()),
                InputMode::None => String::new(),
            };
            input + &format_comparison(failed) + &format_stderr(&failed.output)
        }
        Failure::Interaction(failed) => {
            format_last_lines("dialogue", &failed.transcript) + &format_stderr(&failed.output)
        }
        Failure::Rejected(Rejection::Compile(error)) if !error.diagnostics.is_empty() => {
            format_first_lines("rustc", render_diagnostics(entry, &error.diagnostics).as_bytes())
        }
        Failure::Rejected(_) | Failure::Unfair(_) => String::new(),
    };
    let hint = format_hint(find_hint(puzzle, entry, failure));
    format_heading(entry, &format_failure(failure)) + &evidence + &hint
}

/// For `run`. `shows_stderr` is false if the user has already seen standard error.
pub fn format_failed_run(
    puzzle: &Puzzle,
    entry: &Entry,
    message: &str,
    output: &ProcessOutput,
    shows_stderr: bool,
) -> String {
    format_heading(entry, message)
        + &format_stderr(entry, output, shows_stderr)
        + &format_hint(find_input_hint(puzzle, entry))
}

/// A single line is quoted, so that leading spaces are visible. Several lines get a diff.
pub fn format_comparison(failed: &FailedCase) -> String {
    let (expected, actual) =
        (failed.case.expected.as_bytes(), &normalize_output(&failed.output.stdout));
    let format_quoted = |label, line| format_field(label, &format!("\"{}\"", format_line(line)));
    let comparison = match expected.contains(&b'\n') || actual.contains(&b'\n') {
        true if expected == actual => String::new(),
        true => format_diff(expected, actual),
        false => format_quoted("expected", expected) + &format_quoted("actual", actual),
    };
    let checker_message = failed.checker_message.as_deref().unwrap_or_default();
    comparison + &format_last_lines("checker", checker_message.as_bytes())
}

/// The entry's path and size.
pub fn format_title(entry: &Entry) -> String {
    let (size, minified_size) = (entry.source.score(), get_minified_size(&entry.source));
    let minified =
        if minified_size < size { format!(" ({minified_size} minified)") } else { String::new() };
    format!("{}  {}{minified}", escape_path(&entry.path), format_count(size, "byte"))
}

fn format_heading(entry: &Entry, message: &str) -> String {
    format!("{FAILURE}FAIL{FAILURE:#}  {}\n{INDENT}{message}\n", format_title(entry))
}

/// An excerpt of the source replaces the standard library's report of a panic.
fn format_stderr(entry: &Entry, output: &ProcessOutput, shows_stderr: bool) -> String {
    let panic = output.find_panic().and_then(|panic| Some((render_panic(entry, &panic)?, panic)));
    let (stderr, excerpt) = match &panic {
        Some((excerpt, panic)) => {
            (panic.earlier_stderr.as_bytes(), format_first_lines("source", excerpt.as_bytes()))
        }
        None => (&output.stderr[..], String::new()),
    };
    format_last_lines("stderr", if shows_stderr { stderr } else { &[] }) + &excerpt
}

fn format_hint(hint: Option<&str>) -> String {
    hint.map(|hint| format_field("hint", hint)).unwrap_or_default()
}
