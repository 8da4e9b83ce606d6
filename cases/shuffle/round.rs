//! A round splits the deck into piles and reverses their order. The first pile stays on the
//! table, and the others are the packets.

use crate::Rng;
use std::iter;

pub const CARD_COUNT: usize = 52;

/// The top card is at index 0.
pub type Deck = [u8; CARD_COUNT];

/// A bit set. Bit `i` is the gap above the card at index `i`.
pub type Gaps = u64;

/// The gaps between two cards: 1 to 51.
pub const ALL_GAPS: Gaps = (1 << CARD_COUNT) - 2;

/// One line of input.
#[derive(Clone, Copy)]
pub struct Round {
    /// Where the deck is split. Not empty.
    pub gaps: Gaps,
    /// Whether the line lists the last of several packets, or leaves it in the hand. The
    /// resulting deck is the same.
    pub lists_last_packet: bool,
}

impl Round {
    pub fn new(gaps: Gaps, rng: &mut Rng) -> Self {
        Self { gaps, lists_last_packet: rng.bool() }
    }

    /// Splits the deck above each of `indexes`. Returns `None` if all of them are 0 or 52.
    pub fn split_at(indexes: &[usize], rng: &mut Rng) -> Option<Self> {
        let gaps = indexes.iter().fold(0, |gaps, index| gaps | 1 << index) & ALL_GAPS;
        (gaps != 0).then(|| Self::new(gaps, rng))
    }

    /// Moves the bottom `card_count` cards to the top.
    pub fn cut(card_count: usize) -> Self {
        Self { gaps: 1 << (CARD_COUNT - card_count), lists_last_packet: true }
    }

    pub fn generate(rng: &mut Rng) -> Self {
        let max_gap_count = [2, 3, 7, 19, 51][rng.usize(..5)];
        Self::with_gap_count(rng.usize(1..=max_gap_count), rng)
    }

    pub fn with_gap_count(gap_count: usize, rng: &mut Rng) -> Self {
        Self::new(choose_gaps(ALL_GAPS, gap_count, rng), rng)
    }

    /// Returns a round that undoes this one.
    pub fn invert(self, rng: &mut Rng) -> Self {
        Self::new(self.gaps.reverse_bits() >> (63 - CARD_COUNT), rng)
    }

    pub fn apply(self, deck: &Deck) -> Deck {
        let mut new_deck = [0; CARD_COUNT];
        for (start, end) in split_into_piles(self.gaps) {
            new_deck[CARD_COUNT - end..CARD_COUNT - start].copy_from_slice(&deck[start..end]);
        }
        new_deck
    }

    pub fn append_line(self, input: &mut String) {
        let mut append_number = |number: usize| {
            if number >= 10 {
                input.push(char::from(b'0' + (number / 10) as u8));
            }
            input.extend([char::from(b'0' + (number % 10) as u8), ' ']);
        };
        append_number(CARD_COUNT - self.gaps.trailing_zeros() as usize);
        let packet_count = self.gaps.count_ones() as usize - usize::from(!self.lists_last_packet);
        for (start, end) in split_into_piles(self.gaps).skip(1).take(packet_count.max(1)) {
            append_number(end - start);
        }
        input.pop();
        input.push('\n');
    }
}

/// Returns the start and end index of each pile, from the top.
pub fn split_into_piles(gaps: Gaps) -> impl Iterator<Item = (usize, usize)> {
    let (mut start, mut ends) = (0, gaps | 1 << CARD_COUNT);
    iter::from_fn(move || {
        (ends != 0).then(|| {
            let end = ends.trailing_zeros() as usize;
            ends &= ends - 1;
            (std::mem::replace(&mut start, end), end)
        })
    })
}

/// Chooses `count` of the `candidates`. The gaps next to the top and bottom cards are favoured.
pub fn choose_gaps(candidates: Gaps, count: usize, rng: &mut Rng) -> Gaps {
    let (mut gaps, mut remaining_count) = (0, count);
    let mut draw_count = 0;
    while remaining_count > 0 {
        let index = match (draw_count, rng.u8(..10)) {
            (0 | 1, 0) => 1,
            (0 | 1, 1) => CARD_COUNT - 1,
            _ => rng.usize(1..CARD_COUNT),
        };
        let new_gap = 1 << index & candidates & !gaps;
        gaps |= new_gap;
        remaining_count -= usize::from(new_gap != 0);
        draw_count += 1;
    }
    gaps
}

/// Applies `rounds` to the sorted deck.
pub fn apply_rounds(rounds: &[Round]) -> Deck {
    rounds.iter().fold(std::array::from_fn(|card| card as u8), |deck, round| round.apply(&deck))
}

/// Returns the gaps between cards that were neighbours, in the same order, at the start.
pub fn find_pairs(deck: &Deck) -> Gaps {
    (1..CARD_COUNT).map(|index| Gaps::from(deck[index - 1] + 1 == deck[index]) << index).sum()
}

pub fn count_pairs(deck: &Deck) -> usize {
    find_pairs(deck).count_ones() as usize
}
