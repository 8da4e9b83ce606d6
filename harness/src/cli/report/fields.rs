//! The labelled, indented fields under a verdict.

use super::escape::escape_line;
use super::style::{DIM, format_count};
use std::iter;

pub const INDENT: &str = "      ";
pub const MAX_LINE_COUNT: usize = 30;
pub const MAX_LINE_SIZE: usize = 400;

/// `value` must already be escaped.
pub fn format_field(label: &str, value: &str) -> String {
    format!("{INDENT}{DIM}{label:<10}{DIM:#}{value}\n")
}

/// Labels the first of `rows`, which must already be escaped.
pub fn format_rows(label: &str, rows: impl IntoIterator<Item = String>) -> String {
    let labels = iter::once(label).chain(iter::repeat(""));
    labels.zip(rows).map(|(label, row)| format_field(label, &row)).collect()
}

pub fn format_first_lines(label: &str, text: &[u8]) -> String {
    format_lines(label, text, 0)
}

/// Returns nothing for blank `text`.
pub fn format_last_lines(label: &str, text: &[u8]) -> String {
    match text.trim_ascii() {
        [] => String::new(),
        text => format_lines(label, text, split_lines(text).count().saturating_sub(MAX_LINE_COUNT)),
    }
}

pub fn format_omission(line_count: usize) -> Option<String> {
    (line_count > 0).then(|| format!("... {}", format_count(line_count, "more line")))
}

/// Escapes `line`, and truncates it if it is too long.
pub fn format_line(line: &[u8]) -> String {
    let ellipsis = if line.len() > MAX_LINE_SIZE { " ..." } else { "" };
    escape_line(&line[..line.len().min(MAX_LINE_SIZE)]) + ellipsis
}

pub fn split_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_suffix(b"\n").split(|&byte| byte == b'\n')
}

fn format_lines(label: &str, text: &[u8], skip_count: usize) -> String {
    let lines = split_lines(text).skip(skip_count).take(MAX_LINE_COUNT).map(format_line);
    let rest =
        format_omission(split_lines(text).count().saturating_sub(skip_count + MAX_LINE_COUNT));
    format_rows(label, format_omission(skip_count).into_iter().chain(lines).chain(rest))
}
