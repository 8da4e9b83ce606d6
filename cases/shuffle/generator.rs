//! Shuffles that end at a boundary between two answers.
//!
//! A random shuffle is nearly always `fair`, and so is a wrong entry's answer to it. So the
//! generator chooses the final deck or its number of pairs, and then finds rounds that produce it.

mod decks;
mod round;
mod route;

use crate::Rng;
use decks::{NEIGHBOUR_DECKS, generate_deck, generate_deck_with_ends};
use round::{ALL_GAPS, CARD_COUNT, Round};
use route::{pad_with_cuts, route_to_deck, route_to_pair_count};
use std::sync::LazyLock;

/// A number of inputs, and the function that generates each from its index within the family.
type Family = (usize, fn(usize, &mut Rng) -> Vec<Round>);

const MAX_ROUND_COUNT: usize = 1000;
/// The numbers of pairs on both sides of each change of answer.
const BOUNDARIES: [usize; 4] = [24, 25, 50, 51];

/// Every three indexes from 0 to 52, ascending. Each triple defines two adjacent blocks of cards,
/// and one line of two or three numbers.
static TRIPLES: LazyLock<Vec<[usize; 3]>> = LazyLock::new(|| {
    let mut triples = Vec::with_capacity(TRIPLE_COUNT);
    for first in 0..CARD_COUNT {
        for second in first + 1..CARD_COUNT {
            triples.extend((second + 1..=CARD_COUNT).map(|third| [first, second, third]));
        }
    }
    triples
});
const TRIPLE_COUNT: usize = 53 * 52 * 51 / 6;
/// The first triples start with 0, and their other indexes enumerate the swaps of two cards.
const SWAP_COUNT: usize = 52 * 51 / 2;

/// In index order. All later inputs are random.
const FAMILIES: &[Family] = &[
    // Every deck with 50 pairs is one cut from sorted.
    (51, |index, _| vec![Round::cut(index + 1)]),
    (51, |index, rng| append_inverse(Round::cut(index + 1), rng)),
    (51, |index, rng| swap_cards(index, index + 1, rng)),
    (60, |index, rng| route_to_pair_count(BOUNDARIES[index % 2], 1 + index / 20, rng)),
    // Each cut as the first line, with cards left in the hand.
    (50, |index, rng| {
        let gaps = 1 << (50 - index) | 1 << rng.usize(51 - index..CARD_COUNT);
        append_inverse(Round { gaps, lists_last_packet: false }, rng)
    }),
    // Each length of line, in case an entry's buffer is too small.
    (51, |index, rng| {
        let round = Round { lists_last_packet: true, ..Round::with_gap_count(index + 1, rng) };
        append_inverse(round, rng)
    }),
    (24, generate_wraparound_case),
    (CARD_COUNT, |index, rng| route_to_deck(&generate_deck(index, rng), rng.usize(..3), rng)),
    (8, |index, rng| {
        let round_count = [256, 257, MAX_ROUND_COUNT - 1, MAX_ROUND_COUNT][index / 2];
        let pair_count = if index % 2 == 0 { 51 } else { BOUNDARIES[rng.usize(..3)] };
        generate_long_case(pair_count, round_count, rng)
    }),
    // The maximum input size, and one line less.
    (2, |index, _| {
        vec![Round { gaps: ALL_GAPS, lists_last_packet: true }; MAX_ROUND_COUNT - index]
    }),
    (4 * CARD_COUNT, generate_end_card_case),
    // Almost any mishandled line changes a `trick`.
    (76, |index, rng| {
        route_to_deck(&generate_deck(51 - index % 3 / 2, rng), rng.usize(1..20), rng)
    }),
    (130, |index, rng| {
        route_to_deck(&NEIGHBOUR_DECKS[index % NEIGHBOUR_DECKS.len()], rng.usize(..3), rng)
    }),
    (1900, |index, rng| route_to_pair_count(BOUNDARIES[index % 2], rng.usize(1..=3), rng)),
    (SWAP_COUNT, |index, rng| swap_cards(TRIPLES[index][1] - 1, TRIPLES[index][2] - 1, rng)),
    (TRIPLE_COUNT, |index, _| vec![get_short_line(index)]),
    // Alone, a short line is `weak` even if it is mishandled. Before its inverse it is `trick`.
    (TRIPLE_COUNT.div_ceil(8), |index, rng| {
        let lines = (8 * index..TRIPLE_COUNT).take(8).map(get_short_line);
        lines.flat_map(|round| [round, round.invert(rng)]).collect()
    }),
    // With the short lines, the moved blocks include every deck that has 49 pairs.
    (TRIPLE_COUNT, |index, rng| reverse_piles(&TRIPLES[index], rng)),
];

pub fn generate_input(index: usize, rng: &mut Rng) -> String {
    let mut input = String::with_capacity(256);
    for round in generate_rounds(index, rng) {
        round.append_line(&mut input);
    }
    input
}

fn generate_rounds(mut index: usize, rng: &mut Rng) -> Vec<Round> {
    for &(count, generate) in FAMILIES {
        if index < count {
            return generate(index, rng);
        }
        index -= count;
    }
    let pair_count = BOUNDARIES[rng.usize(..4)];
    match rng.usize(..4000) {
        0 => generate_long_case(pair_count, rng.usize(120..=MAX_ROUND_COUNT), rng),
        1..40 => route_to_deck(&generate_deck(pair_count, rng), rng.usize(..6), rng),
        40..200 => (0..rng.usize(1..8)).map(|_| Round::generate(rng)).collect(),
        200..1400 => generate_nearly_sorted_case(rng),
        _ => route_to_pair_count(BOUNDARIES[rng.usize(..2)], rng.usize(1..=4), rng),
    }
}

/// Returns one of the lines of two or three numbers.
fn get_short_line(index: usize) -> Round {
    let [first, second, third] = TRIPLES[index];
    let gaps = (1 << first | 1 << second | 1 << third) & ALL_GAPS;
    Round { gaps, lists_last_packet: third == CARD_COUNT }
}

fn append_inverse(round: Round, rng: &mut Rng) -> Vec<Round> {
    vec![round, round.invert(rng)]
}

/// Reverses the order of the piles between the ascending `indexes`, and moves no other card.
fn reverse_piles(indexes: &[usize], rng: &mut Rng) -> Vec<Round> {
    let ends = [CARD_COUNT - indexes[0], CARD_COUNT - indexes[indexes.len() - 1]];
    [Round::split_at(indexes, rng), Round::split_at(&ends, rng)].into_iter().flatten().collect()
}

fn swap_cards(upper_index: usize, lower_index: usize, rng: &mut Rng) -> Vec<Round> {
    reverse_piles(&[upper_index, upper_index + 1, lower_index, lower_index + 1], rng)
}

/// The end cards would be a pair if the deck, or the card numbers, wrapped around.
fn generate_wraparound_case(index: usize, rng: &mut Rng) -> Vec<Round> {
    let card = rng.u8(1..52);
    let ends = [(0, 51), (51, 0), (1, 0), (0, 1), (card, card - 1), (card - 1, card)][index / 4];
    route_to_deck(&generate_deck_with_ends(BOUNDARIES[index % 2], ends, rng), 0, rng)
}

/// Each card at the top and each at the bottom, in case it equals an entry's sentinel.
fn generate_end_card_case(index: usize, rng: &mut Rng) -> Vec<Round> {
    let card = (index / 4) as u8;
    let other_card = (card + rng.u8(1..52)) % 52;
    let ends = if index % 4 < 2 { (card, other_card) } else { (other_card, card) };
    route_to_deck(&generate_deck_with_ends(BOUNDARIES[index % 2], ends, rng), 0, rng)
}

/// `round_count` is at least 120.
fn generate_long_case(pair_count: usize, round_count: usize, rng: &mut Rng) -> Vec<Round> {
    let rounds = route_to_deck(&generate_deck(pair_count, rng), round_count - 120, rng);
    pad_with_cuts(rounds, round_count, rng)
}

/// Random rounds and their inverses, then nothing, a cut, or a few small changes.
fn generate_nearly_sorted_case(rng: &mut Rng) -> Vec<Round> {
    let mut rounds = Vec::from_iter((0..rng.usize(1..=2)).map(|_| Round::generate(rng)));
    for index in (0..rounds.len()).rev() {
        rounds.push(rounds[index].invert(rng));
    }
    match rng.usize(..4) {
        0 => rounds.push(Round::cut(rng.usize(1..CARD_COUNT))),
        1 => {
            for _ in 0..rng.usize(1..=2) {
                let start = rng.usize(..=CARD_COUNT - 2);
                let end = rng.usize(start + 2..=CARD_COUNT.min(start + 6));
                rounds.extend(reverse_piles(&[start, start + 1, end - 1, end], rng));
            }
        }
        _ => {}
    }
    rounds
}

#[cfg(test)]
mod tests {
    use super::round::{Deck, apply_rounds, count_pairs};
    use super::*;
    use std::collections::HashSet;

    const DEFAULT_CASE_COUNT: usize = 60_000;

    fn generate_cases(seed: u64, count: usize) -> Vec<Vec<Round>> {
        (0..count).map(|index| generate_rounds(index, &mut Rng::for_case(seed, index))).collect()
    }

    #[test]
    fn every_seed_covers_each_end_card_each_two_neighbours_and_each_count() {
        for seed in 0..3 {
            let cases = generate_cases(seed, 814);
            let decks = Vec::from_iter(cases.iter().map(|rounds| apply_rounds(rounds)));
            for end in [0, CARD_COUNT - 1] {
                let seen: HashSet<_> = decks.iter().map(|it| (count_pairs(it), it[end])).collect();
                assert!((0..52).all(|card| seen.contains(&(24, card))));
                assert!((0..52).all(|card| seen.contains(&(25, card))));
            }
            let fair_decks = decks.iter().filter(|deck| count_pairs(deck) == 24);
            let neighbours: HashSet<_> = fair_decks.flat_map(|deck| deck.windows(2)).collect();
            assert_eq!(neighbours.len(), CARD_COUNT * (CARD_COUNT - 1));
            assert_eq!(decks.iter().map(count_pairs).collect::<HashSet<_>>().len(), CARD_COUNT);
            assert_eq!(cases[..400].iter().map(Vec::len).max(), Some(MAX_ROUND_COUNT));
        }
    }

    #[test]
    fn a_default_check_has_every_swap_every_moved_block_and_every_deck_with_49_pairs() {
        let cases = generate_cases(1, DEFAULT_CASE_COUNT);
        let decks: HashSet<Deck> = cases.iter().map(|rounds| apply_rounds(rounds)).collect();
        for start in 0..CARD_COUNT {
            for last in start + 1..CARD_COUNT {
                let mut swapped = apply_rounds(&[]);
                swapped.swap(start, last);
                assert!(decks.contains(&swapped), "{swapped:?}");
                let mut moved = apply_rounds(&[]);
                for _ in start..last {
                    moved[start..=last].rotate_left(1);
                    assert!(decks.contains(&moved), "{moved:?}");
                }
            }
        }
        // Three runs, in one of the three orders in which no run follows its predecessor.
        assert_eq!(decks.iter().filter(|deck| count_pairs(deck) == 49).count(), 3 * 51 * 50 / 2);
    }

    #[test]
    fn a_default_check_has_every_line_of_two_or_three_numbers() {
        let generate = |index| generate_input(index, &mut Rng::for_case(1, index));
        let inputs: HashSet<_> = (0..DEFAULT_CASE_COUNT).map(generate).collect();
        for cut in 1..CARD_COUNT {
            for first in 1..=cut {
                assert!(inputs.contains(&format!("{cut} {first}\n")));
                for second in 1..=cut - first {
                    assert!(inputs.contains(&format!("{cut} {first} {second}\n")));
                }
            }
        }
    }
}
