//! Rock, paper, scissors, where the second letter is the outcome.

use std::io;

fn main() -> io::Result<()> {
    println!("{}", compute_total(&io::read_to_string(io::stdin())?));
    Ok(())
}

/// Shapes are 0, 1, 2 for rock, paper, scissors, so each beats the previous one.
/// Outcomes are 0, 1, 2 for a loss, a draw, a win.
pub fn compute_total(input: &str) -> u32 {
    let score_round = |&[first, _, second, _]: &[u8; 4]| {
        let (opponent_shape, outcome) = (first - b'A', second - b'X');
        let shape = (opponent_shape + outcome + 2) % 3;
        u32::from(shape + 1 + 3 * outcome)
    };
    input.as_bytes().as_chunks().0.iter().map(score_round).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nine_rounds_score_as_the_statement_says() {
        let rounds = "A X\nA Y\nA Z\nB X\nB Y\nB Z\nC X\nC Y\nC Z\n".split_inclusive('\n');
        assert_eq!(Vec::from_iter(rounds.map(compute_total)), [3, 4, 8, 1, 5, 9, 2, 6, 7]);
    }
}
