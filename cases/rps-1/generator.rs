//! Inputs for part 1.

mod sequences;

/// The rounds that score 1 to 9.
const ROUNDS: sequences::Rounds =
    ["B X\n", "C Y\n", "A Z\n", "A X\n", "B Y\n", "C Z\n", "C X\n", "A Y\n", "B Z\n"];

pub fn generate_input(index: usize, rng: &mut crate::Rng) -> String {
    sequences::generate_input(&ROUNDS, index, rng)
}
