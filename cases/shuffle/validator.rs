//! The input format: 1 to 1,000 lines, each a cut and its packets.

use std::fmt::Write;

const MAX_LINE_COUNT: usize = 1000;

/// Accepts any spacing and blank lines.
pub fn normalize_input(text: &str) -> Result<String, String> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut input = String::with_capacity(text.len());
    for (round_index, (line_number, line)) in lines.enumerate() {
        let result = match round_index {
            ..MAX_LINE_COUNT => append_round(line, &mut input),
            _ => Err(format!("the puzzle allows at most {MAX_LINE_COUNT} lines")),
        };
        result.map_err(|cause| format!("line {line_number}: {cause}"))?;
    }
    if input.is_empty() {
        return Err("it is empty, and the puzzle needs at least one line".to_owned());
    }
    Ok(input)
}

/// Appends the exact form of `line`, which is not blank, to `input`.
fn append_round(line: &str, input: &mut String) -> Result<(), String> {
    let mut words = line.split_whitespace();
    let cut = parse_number(words.next().unwrap_or_default())?;
    write!(input, "{cut}").expect("writing to a string cannot fail");
    let mut packet_total = 0;
    for word in words {
        let packet = parse_number(word)?;
        packet_total += packet;
        write!(input, " {packet}").expect("writing to a string cannot fail");
    }
    input.push('\n');
    if packet_total == 0 {
        Err("expected a cut and at least one packet".to_owned())
    } else if packet_total > cut {
        Err(format!("the packets add up to {packet_total}, but only {cut} cards are cut"))
    } else {
        Ok(())
    }
}

fn parse_number(word: &str) -> Result<usize, String> {
    word.parse().ok().filter(|number| (1..=51).contains(number)).ok_or_else(|| {
        let ellipsis = if word.chars().nth(30).is_some() { "..." } else { "" };
        format!("`{word:.30}{ellipsis}` is not a number from 1 to 51")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_the_line_and_the_cause() {
        for (text, error) in [
            ("5 3\n\n52 1\n", "line 3: `52` is not a number from 1 to 51"),
            ("5 0\n", "line 1: `0` is not a number from 1 to 51"),
            ("5\n", "line 1: expected a cut and at least one packet"),
            ("5 3 3\n", "line 1: the packets add up to 6, but only 5 cards are cut"),
            (&"1 1\n".repeat(1001), "line 1001: the puzzle allows at most 1000 lines"),
            (" \n", "it is empty, and the puzzle needs at least one line"),
        ] {
            assert_eq!(normalize_input(text).unwrap_err(), error);
        }
    }
}
