//! Scans the text of a format string.

use super::token;
use std::ops::Range;

/// Returns the byte ranges of the variables that `text` captures: `{name}` and `{:width$}`.
pub fn find_captures(text: &str) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    for placeholder in find_placeholders(text) {
        let mut start = placeholder.start;
        for word in text[placeholder.clone()].split(|c| !token::is_identifier_char(c)) {
            let end = start + word.len();
            let is_argument = start == placeholder.start || text[end..].starts_with('$');
            if token::is_name(word) && is_argument {
                names.push(start..end);
            }
            start = end + 1;
        }
    }
    names
}

/// Returns the byte range between the braces of each placeholder.
pub fn find_placeholders(text: &str) -> Vec<Range<usize>> {
    let mut placeholders = Vec::new();
    let mut offset = 0;
    while offset < text.len() {
        offset += match &text.as_bytes()[offset..] {
            [b'{', b'{', ..] | [b'\\', b'\\', ..] => 2,
            [b'\\', b'u', b'{', ..] => 3,
            [b'{', ..] if let Some(length) = text[offset..].find('}') => {
                placeholders.push(offset + 1..offset + length);
                length
            }
            _ => 1,
        };
    }
    placeholders
}
