//! A line diff between the expected and the actual output.

use super::escape::escape_line;
use super::fields::{MAX_LINE_COUNT, format_line, format_omission, format_rows, split_lines};
use super::style::{DIM, FAILURE, SUCCESS};
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};
use std::iter;

const CONTEXT_LINE_COUNT: usize = 2;
/// A longer block of expected lines would leave no room for the actual ones.
const MAX_BLOCK_LINE_COUNT: usize = 10;
/// Diffing is quadratic at worst, so only this many lines from the first difference are compared.
const MAX_COMPARED_LINE_COUNT: usize = 500;
/// How many bytes are shown before the first difference in a long line.
const MAX_PREFIX_SIZE: usize = 60;

pub fn format_diff(expected: &[u8], actual: &[u8]) -> String {
    let [expected, actual] = [expected, actual]
        .map(|text| Vec::from_iter(split_lines(text).filter(|_| !text.is_empty())));
    let line_index = count_equal_items(&expected, &actual);
    let [expected_line, actual_line] =
        [&expected, &actual].map(|lines| lines.get(line_index).copied().unwrap_or_default());
    let common_prefix =
        String::from_utf8_lossy(&expected_line[..count_equal_items(expected_line, actual_line)]);
    let common_prefix = common_prefix.trim_end_matches(char::REPLACEMENT_CHARACTER);
    let hidden_size =
        common_prefix.ceil_char_boundary(common_prefix.len().saturating_sub(MAX_PREFIX_SIZE));

    let start = line_index.saturating_sub(CONTEXT_LINE_COUNT);
    let [old, new] = [&expected, &actual]
        .map(|lines| &lines[start..lines.len().min(start + MAX_COMPARED_LINE_COUNT)]);
    let groups =
        group_diff_ops(capture_diff_slices(Algorithm::Myers, old, new), CONTEXT_LINE_COUNT);
    let (mut rows, mut is_marked) = (Vec::new(), false);
    for (group_index, group) in groups.iter().enumerate() {
        rows.extend((group_index > 0).then(|| "...".to_owned()));
        let changes = Vec::from_iter(group.iter().flat_map(|op| op.iter_changes(old, new)));
        for block in changes.chunk_by(|left, right| left.tag() == right.tag()) {
            for change in block.iter().take(MAX_BLOCK_LINE_COUNT) {
                let (sign, style, index) = match change.tag() {
                    ChangeTag::Equal => (' ', DIM, None),
                    ChangeTag::Delete => ('-', SUCCESS, change.old_index()),
                    ChangeTag::Insert => ('+', FAILURE, change.new_index()),
                };
                let is_first_difference = index == Some(line_index - start);
                let offset = if is_first_difference { hidden_size } else { 0 };
                let ellipsis = if offset > 0 { "..." } else { "" };
                rows.push(format!(
                    "{style}{sign} {ellipsis}{}{style:#}",
                    format_line(&change.value()[offset..])
                ));
                if is_first_difference && !is_marked {
                    let column =
                        2 + ellipsis.len() + escape_line(&common_prefix[offset..]).chars().count();
                    rows.push(format!("{:column$}^", ""));
                    is_marked = true;
                }
            }
            rows.extend(format_omission(block.len().saturating_sub(MAX_BLOCK_LINE_COUNT)));
        }
    }
    let omission = format_omission(rows.len().saturating_sub(MAX_LINE_COUNT));
    rows.truncate(MAX_LINE_COUNT);
    let heading = format!(
        "- expected, + actual; the first difference is at line {}, column {}",
        line_index + 1,
        common_prefix.chars().count() + 1
    );
    format_rows("diff", iter::once(heading).chain(rows).chain(omission))
}

fn count_equal_items<T: PartialEq>(left: &[T], right: &[T]) -> usize {
    iter::zip(left, right).take_while(|(left, right)| left == right).count()
}
