//! Final decks with a chosen number of pairs.

use super::round::{ALL_GAPS, CARD_COUNT, Deck, choose_gaps, count_pairs, split_into_piles};
use crate::Rng;
use std::ops::Range;
use std::sync::LazyLock;

/// Consecutive cards that stay together.
type Run = Range<u8>;

/// Decks with 24 pairs that together have every card directly below every other. If an entry
/// counts any two cards as a pair, as a masked comparison does, it calls one of these `weak`.
pub static NEIGHBOUR_DECKS: LazyLock<Vec<Deck>> = LazyLock::new(|| {
    let rng = &mut Rng::with_seed(0);
    // Bit `below` of element `above` is set until a deck has those two cards as neighbours.
    let mut uncovered: [u64; CARD_COUNT] =
        std::array::from_fn(|above| ((1 << CARD_COUNT) - 1) ^ 1 << above);
    let mut decks = Vec::new();
    while uncovered != [0; CARD_COUNT] {
        let is_uncovered = |above: u8, below: u8| uncovered[usize::from(above)] >> below & 1 == 1;
        let count_uncovered = |deck: &Deck| {
            deck.array_windows().filter(|&&[above, below]| is_uncovered(above, below)).count()
        };
        let chain_uncovered = |runs: &mut [Run]| {
            for index in 1..runs.len() {
                let above = runs[index - 1].end - 1;
                let offset = runs[index..].iter().position(|run| is_uncovered(above, run.start));
                runs.swap(index, index + offset.unwrap_or(0));
            }
        };
        let candidates =
            (0..4).map(|_| find_deck(24, &chain_uncovered, &|deck| count_uncovered(deck) > 0, rng));
        let deck = candidates.max_by_key(count_uncovered).expect("there are four candidates");
        for &[above, below] in deck.array_windows() {
            uncovered[usize::from(above)] &= !(1 << below);
        }
        decks.push(deck);
    }
    decks
});

pub fn generate_deck(pair_count: usize, rng: &mut Rng) -> Deck {
    find_deck(pair_count, &|_| {}, &|_| true, rng)
}

/// `pair_count` must be near 25, so that the end cards are often the ends of runs.
pub fn generate_deck_with_ends(pair_count: usize, (top, bottom): (u8, u8), rng: &mut Rng) -> Deck {
    let move_ends = |runs: &mut [Run]| {
        runs.sort_by_key(|run| (run.contains(&bottom), !run.contains(&top)));
    };
    find_deck(pair_count, &move_ends, &|deck| (deck[0], deck[CARD_COUNT - 1]) == (top, bottom), rng)
}

/// Splits the sorted deck into runs and permutes them, until no two runs form an extra pair.
fn find_deck(
    pair_count: usize,
    reorder_runs: &dyn Fn(&mut [Run]),
    is_acceptable: &dyn Fn(&Deck) -> bool,
    rng: &mut Rng,
) -> Deck {
    loop {
        let piles = split_into_piles(choose_gaps(ALL_GAPS, CARD_COUNT - 1 - pair_count, rng));
        let mut runs = Vec::from_iter(piles.map(|(start, end)| start as u8..end as u8));
        rng.shuffle(&mut runs);
        reorder_runs(&mut runs);
        let mut cards = runs.into_iter().flatten();
        let deck = std::array::from_fn(|_| cards.next().expect("the runs hold every card"));
        if count_pairs(&deck) == pair_count && is_acceptable(&deck) {
            return deck;
        }
    }
}
