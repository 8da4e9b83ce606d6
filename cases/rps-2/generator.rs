//! Inputs for part 2.

#[path = "../rps-1/sequences.rs"]
mod sequences;

/// The rounds that score 1 to 9.
const ROUNDS: sequences::Rounds =
    ["B X\n", "C X\n", "A X\n", "A Y\n", "B Y\n", "C Y\n", "C Z\n", "A Z\n", "B Z\n"];

pub fn generate_input(index: usize, rng: &mut crate::Rng) -> String {
    sequences::generate_input(&ROUNDS, index, rng)
}
