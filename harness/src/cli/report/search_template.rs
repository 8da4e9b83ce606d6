//! What `search` says on standard error about a template.

use super::failure_message::format_failure;
use super::style::{BOLD, format_count};
use crate::optimize::template::{Estimate, Outcome, Stop};
use std::io::{self, IsTerminal};
use std::time::Duration;

pub const INTERRUPTED: &str = "stopping after the current check; Ctrl-C again quits at once";

pub fn format_estimate(estimate: &Estimate, timeout: Duration) -> String {
    let Estimate { min_length, counts, is_unbounded, candidates_per_second: rate } = estimate;
    let max_length = min_length + counts.len() - 1;
    let total_count: f64 = counts.iter().sum();
    let mut text = format!(
        "Search space: {} of up to {}{}.\nEstimated time: {} at {} a second",
        format_candidates(total_count),
        format_count(max_length, "byte"),
        if *is_unbounded { ", then more with longer expressions" } else { "" },
        format_seconds(total_count / rate),
        format_large_number(*rate),
    );
    let mut reachable_count = rate * timeout.as_secs_f64();
    let is_unreachable = |count: &f64| {
        reachable_count -= count;
        reachable_count < 0.0
    };
    if let Some(extra_length) = counts.iter().position(is_unreachable) {
        let length = format_count(min_length + extra_length, "byte");
        text += &format!("; --time {} ends during {length}", timeout.as_secs_f64());
    }
    text + ".\n"
}

pub fn format_level(length: usize, position: u64, candidate_count: u64) -> String {
    let percentage = 100.0 * position as f64 / candidate_count as f64;
    format!(
        "{}, {percentage:.0}% of {}",
        format_count(length, "byte"),
        format_candidates(candidate_count as f64)
    )
}

pub fn format_judging(length: usize) -> String {
    format!("{}, judging", format_count(length, "byte"))
}

pub fn format_outcome(outcome: &Outcome, fresh_seed: Option<u64>) -> String {
    let exhausted = match outcome.exhausted_length {
        Some(length) => format!("Exhausted {}.", format_count(length, "byte")),
        None => "No length was exhausted.".to_owned(),
    };
    let mut text = match &outcome.stop {
        Stop::Found(source) => format!(
            // The result has no final newline, and may be on the same terminal.
            "{}Found {BOLD}{}{BOLD:#}. It passes{}.\n",
            if io::stdout().is_terminal() { "\n\n" } else { "" },
            format_count(source.score(), "byte"),
            fresh_seed
                .map_or(String::new(), |seed| format!(" on the default seed, and on seed {seed}"))
        ),
        Stop::Rejected(failure) => {
            return format!("No candidate can pass: {}\n", format_failure(failure));
        }
        Stop::Exhausted => format!("No candidate passes. {exhausted}\n"),
        Stop::Timeout => format!("No result within --time. {exhausted}\n"),
        Stop::Interrupted => format!("No result before Ctrl-C. {exhausted}\n"),
    };
    let seconds = outcome.filter_time.as_secs_f64();
    text += &format!(
        "Tried {} in {seconds:.2} s, and judged {}.\n",
        format_count(outcome.tried_count as usize, "candidate"),
        outcome.judged_count
    );
    if outcome.hang_count > 0 {
        text += &format!(
            "Stopped {} for running too long.\n",
            format_count(outcome.hang_count as usize, "run")
        );
    }
    if let Some(length) = outcome.truncated_length {
        text += &format!(
            "--memory excluded some expressions of more than {}.\n",
            format_count(length, "byte")
        );
    }
    text
}

fn format_candidates(count: f64) -> String {
    format!("{} candidate{}", format_large_number(count), if count == 1.0 { "" } else { "s" })
}

/// `950`, `4.6 million`, `4.6e18`.
fn format_large_number(number: f64) -> String {
    match number {
        ..1e6 => format!("{number:.0}"),
        ..1e9 => format!("{:.1} million", number / 1e6),
        ..1e12 => format!("{:.1} billion", number / 1e9),
        _ => format!("{number:.1e}"),
    }
}

fn format_seconds(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (1.0, "seconds"),
    ];
    match UNITS.into_iter().find(|(unit, _)| seconds >= 2.0 * unit) {
        Some((unit, name)) => format!("{} {name}", format_large_number(seconds / unit)),
        None => "under 2 seconds".to_owned(),
    }
}
