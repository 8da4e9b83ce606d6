//! Rounds that produce a chosen deck, or a chosen number of pairs.

use super::round::{
    ALL_GAPS, CARD_COUNT, Deck, Round, apply_rounds, choose_gaps, count_pairs, find_pairs,
};
use crate::Rng;
use std::iter;

/// Returns `random_count` random rounds, up to 102 that sort the deck, then a random one that
/// produces `target`.
pub fn route_to_deck(target: &Deck, random_count: usize, rng: &mut Rng) -> Vec<Round> {
    let mut rounds = Vec::from_iter((0..random_count).map(|_| Round::generate(rng)));
    let mut deck = apply_rounds(&rounds);

    // The sort always ends in the same way, so it does not supply the last round.
    let last_round = Round::with_gap_count(rng.usize(1..5), rng);
    let sorted = last_round.invert(rng).apply(target);

    let mut split_at = |deck: &mut Deck, indexes: &[usize]| {
        if let Some(round) = Round::split_at(indexes, rng) {
            *deck = round.apply(deck);
            rounds.push(round);
        }
    };
    // Grows a sorted block upward from the bottom card, by moving each next card onto it.
    for next in (0..CARD_COUNT - 1).rev() {
        let find_indexes = |deck: &Deck| {
            [sorted[next], sorted[next + 1]].map(|card| {
                deck.iter().position(|&other| other == card).expect("a deck has every card")
            })
        };
        let [card, block] = find_indexes(&deck);
        if card + 1 == block {
            continue;
        }
        if card < block {
            split_at(&mut deck, &[block]);
        }
        let [card, block] = find_indexes(&deck);
        let run = iter::zip(deck[block..=card].iter().rev(), sorted[..=next].iter().rev());
        let run_length = run.take_while(|(actual, expected)| actual == expected).count();
        split_at(&mut deck, &[block, card + 1 - run_length, card + 1]);
    }
    rounds.push(last_round);
    rounds
}

/// Returns exactly `round_count` rounds that leave `pair_count` pairs, which is near 25.
pub fn route_to_pair_count(pair_count: usize, round_count: usize, rng: &mut Rng) -> Vec<Round> {
    let mut rounds = Vec::with_capacity(round_count);
    loop {
        // A round with few gaps hardly changes the count, but makes distant cards neighbours.
        let mut generate_round = || {
            let max_gap_count = if rng.bool() { 4 } else { CARD_COUNT - pair_count };
            Round::with_gap_count(rng.usize(1..=max_gap_count), rng)
        };
        rounds.clear();
        rounds.extend((1..round_count).map(|_| generate_round()));
        let deck = apply_rounds(&rounds);

        // The last round splits the surplus pairs, and some other neighbours.
        let Some(surplus) = count_pairs(&deck).checked_sub(pair_count) else { continue };
        let pairs = find_pairs(&deck);
        let other_gaps = ALL_GAPS & !pairs & rng.u64(..) & rng.u64(..);
        let last_round = Round::new(choose_gaps(pairs, surplus, rng) | other_gaps, rng);
        if last_round.gaps != 0 && count_pairs(&last_round.apply(&deck)) == pair_count {
            rounds.push(last_round);
            return rounds;
        }
    }
}

/// Extends `rounds` by two or more to `round_count`, by prepending cuts that cancel out.
pub fn pad_with_cuts(rounds: Vec<Round>, round_count: usize, rng: &mut Rng) -> Vec<Round> {
    loop {
        let cuts = Vec::from_iter((rounds.len()..round_count).map(|_| rng.usize(1..CARD_COUNT)));
        if cuts.iter().sum::<usize>().is_multiple_of(CARD_COUNT) {
            return cuts.into_iter().map(Round::cut).chain(rounds).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::decks::generate_deck;
    use super::*;

    #[test]
    fn any_deck_can_be_reached() {
        let rng = &mut Rng::with_seed(4);
        for pair_count in (0..CARD_COUNT).cycle().take(500) {
            let target = generate_deck(pair_count, rng);
            assert_eq!(apply_rounds(&route_to_deck(&target, pair_count % 5, rng)), target);
        }
    }
}
