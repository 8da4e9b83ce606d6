//! The input format: 1 to 25,000 lines such as `A Y`.

const MAX_LINE_COUNT: usize = 25_000;

/// Accepts any spacing, blank lines and lower case.
pub fn normalize_input(text: &str) -> Result<String, String> {
    if is_normalized(text) {
        return Ok(text.to_owned());
    }
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut input = String::new();
    for (round_index, (line_number, line)) in lines.enumerate() {
        let round = match round_index {
            ..MAX_LINE_COUNT => normalize_round(line),
            _ => Err(format!("the puzzle allows at most {MAX_LINE_COUNT} lines")),
        };
        input += &round.map_err(|cause| format!("line {line_number}: {cause}"))?;
    }
    if input.is_empty() {
        return Err("it is empty, and the puzzle needs at least one line".to_owned());
    }
    Ok(input)
}

/// The fast path, which every generated input takes.
fn is_normalized(text: &str) -> bool {
    let (rounds, remainder) = text.as_bytes().as_chunks();
    remainder.is_empty()
        && (1..=MAX_LINE_COUNT).contains(&rounds.len())
        && rounds.iter().all(|round| matches!(round, [b'A'..=b'C', b' ', b'X'..=b'Z', b'\n']))
}

fn normalize_round(line: &str) -> Result<String, String> {
    // The message quotes at most 30 characters, so later words are irrelevant.
    let words = Vec::from_iter(line.split_whitespace().take(30)).join(" ");
    let round = words.to_ascii_uppercase() + "\n";
    if is_normalized(&round) {
        return Ok(round);
    }
    let ellipsis = if words.chars().nth(30).is_some() { "..." } else { "" };
    Err(format!("expected A, B or C, a space, then X, Y or Z; found `{words:.30}{ellipsis}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        let get_error = |text: &str| normalize_input(text).unwrap_err();
        assert_eq!(
            get_error("A Y\n\nB  W\n"),
            "line 3: expected A, B or C, a space, then X, Y or Z; found `B W`"
        );
        assert!(get_error(&"A ".repeat(99)).ends_with(&format!("`{}...`", "A ".repeat(15))));
        assert!(get_error(" \n").starts_with("it is empty"));
        assert_eq!(
            get_error(&"A X\n".repeat(25_001)),
            "line 25001: the puzzle allows at most 25000 lines"
        );
    }
}
