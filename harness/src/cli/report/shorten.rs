//! The output of `shorten` and `minify`.

use super::style::{BOLD, format_count};
use super::{escape, output};
use crate::entry::Entry;
use crate::optimize::shorten::{Activity, Coverage, Shortened, StopReason, Technique};
use anyhow::Result;
use std::cmp::Reverse;
use std::io::{self, IsTerminal};

pub const INTERRUPTED: &str = "judging the best version so far; Ctrl-C again quits without it";

/// Writes exactly `text` to a file or a pipe. On a terminal, control characters are escaped.
pub fn print_source(text: &str) -> Result<()> {
    match io::stdout().is_terminal() {
        true => output::write_stdout(&(escape::escape_lines(text) + "\n"))?,
        false => output::write_raw_stdout(text.as_bytes())?,
    };
    Ok(())
}

pub fn format_activity(activity: &Activity) -> String {
    match *activity {
        Activity::Searching { byte_count, candidate_count } => {
            format!(
                "{}, {} tried",
                format_count(byte_count, "byte"),
                format_count(candidate_count, "candidate")
            )
        }
        Activity::Judging { byte_count } => {
            format!("{}, judging", format_count(byte_count, "byte"))
        }
    }
}

pub fn format_summary(
    entry: &Entry,
    coverage: Coverage,
    fresh_seed: u64,
    shortened: &Shortened,
) -> String {
    let mut text = String::from(if io::stdout().is_terminal() { "\n" } else { "" });
    let path = escape::escape_path(&entry.path);
    let (before, after) = (entry.source.score(), format_count(shortened.text.len(), "byte"));
    if shortened.text.as_bytes() == entry.source.bytes() {
        text += &format!("{path}: {BOLD}unchanged{BOLD:#} at {after}; found nothing shorter\n");
    } else {
        text += &format!("{path}: from {before} to {BOLD}{after}{BOLD:#}\n");
    }

    let mut savings: Vec<_> = shortened.savings.iter().collect();
    savings.sort_by_key(|&(_, saved)| Reverse(saved));
    for (&technique, saved) in savings {
        text += &format!("{:>+7}  {}\n", -saved, describe_technique(technique));
    }

    let reason = match shortened.stop_reason {
        StopReason::Exhausted => "nothing more helped",
        StopReason::Timeout => "the time ran out; a longer --time may find more",
        StopReason::Interrupted => "Ctrl-C",
    };
    text += &format!(
        "Tried {}, until {reason}.\n",
        format_count(shortened.candidate_count, "candidate")
    );
    text + &match coverage {
        Coverage::CaseFiles => {
            "This puzzle has no generator, so only rewrites that preserve behaviour were used.\n"
                .into()
        }
        Coverage::NoInput => "It passes the puzzle's only case.\n".into(),
        Coverage::GeneratedCases | Coverage::Interactive => {
            format!("It passes on the default seed, and on seed {fresh_seed}.\n")
        }
    }
}

fn describe_technique(technique: Technique) -> &'static str {
    match technique {
        Technique::Layout => "comments and whitespace",
        Technique::Names => "one-letter names",
        Technique::Punctuation => "braces, parentheses and other punctuation",
        Technique::Annotations => "annotations, attributes and casts",
        Technique::Unused => "unused code, and checks that never fail",
        Technique::Inlining => "inlining",
        Technique::Sharing => "merged lets and shared code",
        Technique::Types => "simpler types",
        Technique::Imports => "imports and paths",
        Technique::Literals => "literals and lookup tables",
        Technique::Printing => "printing",
        Technique::Operators => "operators",
        Technique::ControlFlow => "control flow",
        Technique::Tracing => "expressions found for traced values",
        Technique::Library => "shorter library calls",
    }
}
