//! The input generator of both parts. In each, the nine rounds score 1 to 9, so an input is
//! generated as a sequence of scores.

use crate::Rng;

/// The line of each round, in ascending order of score.
pub type Rounds = [&'static str; 9];
type Scores = Vec<u8>;
/// A number of inputs, and the function that generates each from its index within the family.
type Family = (usize, fn(usize, &mut Rng) -> Scores);

const MAX_ROUND_COUNT: usize = 25_000;
/// Just past an 8-bit count, an 8 KiB buffer, a 16-bit total and a 64 KiB pipe.
const BOUNDARY_LENGTHS: [usize; 9] =
    [256, 257, 2048, 2049, 2500, 7282, 16_385, MAX_ROUND_COUNT - 1, MAX_ROUND_COUNT];
/// The total of the nine different rounds.
const CYCLE_TOTAL: usize = 45;
const SWEEP_COUNT: usize = 8 * CYCLE_TOTAL;

/// In index order. All later inputs are random.
const FAMILIES: &[Family] = &[
    (9, |index, _| decode_sequence(index, 1)),
    (81, |index, _| decode_sequence(index, 2)),
    (9, |index, _| decode_sequence(index, 1).repeat(MAX_ROUND_COUNT)),
    (9, |index, rng| generate_random_scores(BOUNDARY_LENGTHS[index], rng)),
    // Each round after the highest total that it can follow.
    (8, |index, _| [vec![9; MAX_ROUND_COUNT - 1], decode_sequence(index, 1)].concat()),
    // The state of a fold may drift on one pair of rounds, too slowly to affect a short input.
    (81, |index, rng| decode_sequence(index, 2).repeat(rng.usize(100..500))),
    // It may also be wrong only while the total is small.
    (120, |index, _| find_low_triple(index)),
    (83, |_, rng| generate_random_sequence(rng)),
    (729, |index, _| decode_sequence(index, 3)),
    // Sweeps have the maximum size, so short inputs separate them.
    (SWEEP_COUNT * 10, |index, rng| match index % 10 {
        0 => generate_sweep(index / 10),
        _ => generate_random_sequence(rng),
    }),
    (6561, |index, _| decode_sequence(index, 4)),
];

pub fn generate_input(rounds: &Rounds, index: usize, rng: &mut Rng) -> String {
    let lines: [[u8; 4]; 9] =
        rounds.map(|round| round.as_bytes().try_into().expect("a round has four bytes"));
    let get_line = |&score: &u8| lines[usize::from(score) - 1];
    let lines = Vec::from_iter(generate_scores(index, rng).iter().map(get_line));
    String::from_utf8(lines.into_flattened()).expect("rounds are ASCII")
}

fn generate_scores(mut index: usize, rng: &mut Rng) -> Scores {
    for &(count, generate) in FAMILIES {
        if index < count {
            return generate(index, rng);
        }
        index -= count;
    }
    generate_random_sequence(rng)
}

/// Returns the sequence whose scores are the base-9 digits of `index`, each plus 1.
fn decode_sequence(index: usize, length: u32) -> Scores {
    (0..length).rev().map(|digit| (index / 9_usize.pow(digit) % 9 + 1) as u8).collect()
}

/// Returns one of the 120 sequences of three rounds that total 10 or less.
fn find_low_triple(index: usize) -> Scores {
    let triples = (0..729).map(|index| decode_sequence(index, 3));
    triples.filter(|scores| scores.iter().sum::<u8>() <= 10).nth(index).expect("index is below 120")
}

/// Together, the sweeps play each round after each total from 45 to 224,500.
///
/// A sweep reaches a start total in the fewest rounds, then repeats a cycle of the nine rounds. A
/// group of 45 sweeps with consecutive start totals covers every residue modulo the cycle's
/// total. Each group starts where the previous one reaches the maximum length.
fn generate_sweep(index: usize) -> Scores {
    let (group, offset) = (index / CYCLE_TOTAL, index % CYCLE_TOTAL);
    let group_start = (0..group).fold(0, |start, _| {
        let cycle_count = (MAX_ROUND_COUNT - (start + CYCLE_TOTAL).div_ceil(9)) / 9;
        start + (cycle_count - 1) * CYCLE_TOTAL
    });
    let start = group_start + offset;
    let mut scores = vec![9; start / 9];
    scores.extend(Some((start % 9) as u8).filter(|&score| score > 0));

    let mut cycle = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    Rng::with_seed(group as u64).shuffle(&mut cycle);
    scores.extend(cycle.iter().cycle().take(MAX_ROUND_COUNT - scores.len()));
    scores
}

/// Most are short. The rounds are drawn from a random multiset, so that some are frequent.
fn generate_random_sequence(rng: &mut Rng) -> Scores {
    let max_length = match rng.usize(..512) {
        0 => MAX_ROUND_COUNT,
        1..5 => 3000,
        5..100 => 300,
        100..320 => 40,
        _ => 8,
    };
    let choices = generate_random_scores(rng.usize(2..30), rng);
    (0..rng.usize(5..=max_length)).map(|_| choices[rng.usize(..choices.len())]).collect()
}

fn generate_random_scores(length: usize, rng: &mut Rng) -> Scores {
    (0..length).map(|_| rng.u8(1..=9)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    fn generate_all(count: usize) -> impl Iterator<Item = Scores> {
        (0..count).map(|index| generate_scores(index, &mut Rng::for_case(1, index)))
    }

    #[test]
    fn a_default_check_has_every_sequence_of_up_to_four_rounds() {
        let sequences: HashSet<_> = generate_all(50_000).filter(|it| it.len() <= 4).collect();
        assert_eq!(sequences.len(), 9 + 81 + 729 + 6561);
    }

    #[test]
    fn the_first_5400_inputs_play_each_round_after_each_total_up_to_224500() {
        let mut is_played = vec![[false; 9]; 9 * MAX_ROUND_COUNT];
        for scores in generate_all(5400) {
            let mut total = 0;
            for score in scores.into_iter().map(usize::from) {
                is_played[total][score - 1] = true;
                total += score;
            }
        }
        assert_eq!(is_played[..=224_500].iter().position(|rounds| rounds.contains(&false)), None);
        assert_eq!(is_played[9 * (MAX_ROUND_COUNT - 1)], [true; 9]);
    }
}
