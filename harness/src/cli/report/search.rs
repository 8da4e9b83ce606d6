//! What `search` prints for a table.

use super::style::{BOLD, DIM, format_count};
use crate::optimize::search::{Event, Grammar, Outcome, Solution};
use std::collections::BTreeMap;
use std::time::Duration;

pub const INTERRUPTED: &str = "checking the best results so far; Ctrl-C again quits without them";

/// Shorter lengths are exhausted at once.
const MIN_REPORTED_LENGTH: usize = 9;
/// An improvement is cut off after this many characters.
const MAX_PREVIEW_LENGTH: usize = 56;

/// Returns a line of progress, or nothing if `event` is not worth one.
pub fn format_event(event: &Event, elapsed: Duration) -> String {
    let message = match *event {
        Event::Improved(Solution { text, .. }) => {
            let preview: String = text.chars().take(MAX_PREVIEW_LENGTH).collect();
            let ellipsis = if preview.len() < text.len() { "..." } else { "" };
            format!("{}: {BOLD}{preview}{BOLD:#}{ellipsis}", format_count(text.len(), "byte"))
        }
        Event::Exhausted(..MIN_REPORTED_LENGTH) => return String::new(),
        Event::Exhausted(length) => format!("exhausted {}", format_count(length, "byte")),
    };
    format!("{DIM}{:6.2} s{DIM:#}  {message}\n", elapsed.as_secs_f64())
}

pub fn format_summary(outcome: &Outcome, grammar: &Grammar, memory_mib: u32) -> String {
    let mut summary = match outcome.solutions.first() {
        Some(solution) => {
            format!("Shortest result: {}.", format_count(solution.text.len(), "byte"))
        }
        None => "No result within the limits.".into(),
    };
    summary += &format!(
        " Exhausted {}, with literals up to {}.\n",
        format_count(outcome.exhausted_length, "byte"),
        grammar.get_max_small_literal()
    );
    if outcome.reached_memory_limit {
        summary += &format!("The search continued within the memory limit of {memory_mib} MiB.\n");
    }
    summary
}

pub fn format_solutions(solutions: &[Solution]) -> String {
    solutions.iter().map(|solution| format!("{}\n", solution.text)).collect()
}

/// Formats each solution with its value for each of `labels`, in a comment, lowest value first.
pub fn format_labeled_solutions(
    solutions: &[Solution],
    labels: &[String],
    assignments: &[Vec<usize>],
) -> String {
    let format_line = |(solution, values): (&Solution, &Vec<usize>)| {
        let pairs = BTreeMap::from_iter(values.iter().zip(labels));
        let comment: String =
            pairs.iter().map(|(value, name)| format!(" {name}={value}")).collect();
        format!("{}  //{comment}\n", solution.text)
    };
    solutions.iter().zip(assignments).map(format_line).collect()
}
