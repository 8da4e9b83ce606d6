//! Compiles the files of the shipped puzzles, which runs their unit tests, and tests each
//! puzzle's generator, validator and reference against each other.

#![allow(clippy::duplicate_mod, reason = "the two parts of RPS share files")]
#![allow(dead_code, reason = "only the harness calls `main`, `play` and parts of the runtime")]

#[path = "../src/judge/runtime/interaction.rs"]
mod interaction;
#[path = "../src/judge/runtime/rng.rs"]
mod rng;

#[path = "../../cases/blackjack/interactor.rs"]
pub mod blackjack;
#[path = "../../cases/rps-1/generator.rs"]
mod rps_1_generator;
#[path = "../../cases/rps-1/reference.rs"]
mod rps_1_reference;
#[path = "../../cases/rps-1/validator.rs"]
mod rps_1_validator;
#[path = "../../cases/rps-2/generator.rs"]
mod rps_2_generator;
#[path = "../../cases/rps-2/reference.rs"]
mod rps_2_reference;
#[path = "../../cases/rps-2/validator.rs"]
mod rps_2_validator;
#[path = "../../cases/shuffle/generator.rs"]
mod shuffle_generator;
#[path = "../../cases/shuffle/reference.rs"]
mod shuffle_reference;
#[path = "../../cases/shuffle/validator.rs"]
mod shuffle_validator;

pub use interaction::{Channel, Entry, User};
pub use rng::Rng;

struct Puzzle {
    generate_input: fn(usize, &mut Rng) -> String,
    normalize_input: fn(&str) -> Result<String, String>,
    compute_output: fn(&str) -> String,
}

const PUZZLES: [Puzzle; 3] = [
    Puzzle {
        generate_input: rps_1_generator::generate_input,
        normalize_input: rps_1_validator::normalize_input,
        compute_output: |input| rps_1_reference::compute_total(input).to_string(),
    },
    Puzzle {
        generate_input: rps_2_generator::generate_input,
        normalize_input: rps_2_validator::normalize_input,
        compute_output: |input| rps_2_reference::compute_total(input).to_string(),
    },
    Puzzle {
        generate_input: shuffle_generator::generate_input,
        normalize_input: shuffle_validator::normalize_input,
        compute_output: |input| shuffle_reference::classify_shuffle(input).to_owned(),
    },
];

impl Puzzle {
    fn generate_case(&self, index: usize) -> String {
        (self.generate_input)(index, &mut Rng::for_case(1, index))
    }
}

#[test]
fn generated_input_is_legal_and_in_the_exact_form() {
    for puzzle in PUZZLES {
        for index in 0..70_000 {
            let input = puzzle.generate_case(index);
            assert_eq!((puzzle.normalize_input)(&input), Ok(input), "index {index}");
        }
    }
}

#[test]
fn the_rps_generators_list_the_rounds_in_order_of_score() {
    for puzzle in &PUZZLES[..2] {
        for index in 0..9 {
            let output = (puzzle.compute_output)(&puzzle.generate_case(index));
            assert_eq!(output, (index + 1).to_string());
        }
    }
}

#[test]
fn the_shuffle_reference_agrees_with_the_pair_counts_of_the_generator() {
    let [.., shuffle] = PUZZLES;
    // The inputs from index 338 are built to have 0 to 51 pairs.
    let outputs = (338..390).map(|index| (shuffle.compute_output)(&shuffle.generate_case(index)));
    let expected = [vec!["fair"; 25], vec!["weak"; 26], vec!["trick"]].concat();
    assert_eq!(Vec::from_iter(outputs), expected);
}

#[test]
fn spacing_blank_lines_and_letter_case_change_nothing() {
    for puzzle in PUZZLES {
        let rng = &mut Rng::with_seed(2);
        for index in (0..800).step_by(7) {
            let input = puzzle.generate_case(index);
            let mut text = String::new();
            for character in input.trim_end().chars() {
                match character {
                    ' ' => text += [" ", "\t", "  ", "\u{a0}"][rng.usize(..4)],
                    '\n' => text += ["\n", " \n", "\n\n", "\n \t\n "][rng.usize(..4)],
                    _ if rng.bool() => text.push(character.to_ascii_lowercase()),
                    _ => text.push(character),
                }
            }
            assert_eq!((puzzle.normalize_input)(&text), Ok(input));
        }
    }
}

#[test]
fn a_typo_is_rejected_or_normalized_to_legal_input() {
    for puzzle in PUZZLES {
        let rng = &mut Rng::with_seed(3);
        let keys = Vec::from_iter("AaCXz0159 \n\t-+é".chars());
        let (mut accepted_count, mut rejected_count) = (0, 0);
        for index in (0..50).cycle().take(5000) {
            let mut text = puzzle.generate_case(index);
            let offset = rng.usize(..text.len());
            let key = keys[rng.usize(..keys.len())];
            text.replace_range(offset..offset + rng.usize(..2), &key.to_string());
            match (puzzle.normalize_input)(&text) {
                Ok(input) => {
                    assert!(!(puzzle.compute_output)(&input).is_empty());
                    assert_eq!((puzzle.normalize_input)(&input), Ok(input));
                    accepted_count += 1;
                }
                Err(_) => rejected_count += 1,
            }
        }
        assert!(accepted_count > 0 && rejected_count > 0);
    }
}
