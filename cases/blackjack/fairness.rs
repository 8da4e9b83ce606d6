//! Statistical tests of whether many hands were dealt from a shuffled deck.
//!
//! The bounds depend on the referee's strategy. They allow for the bias of a `HashSet`'s
//! iteration order, and for a seed of 28 bits.

use super::card::{Card, DECK_SIZE, sum_points};
use super::hand::Hand;
use std::ops::RangeInclusive;

/// The bounds below are for exactly this many hands.
pub const DEFAULT_HAND_COUNT: usize = 10_000;
const SHARE: RangeInclusive<f64> = 0.1..=3.0;
const MAX_SEQUENCE_COUNT: usize = 80;
const MAX_REPEATED_OPENING_COUNT: usize = 100;
const MAX_COLLISION_RATIO: f64 = 1.45;
const PLAYER_BUST_COUNT: RangeInclusive<usize> = 3700..=4700;
const DEALER_BUST_COUNT: RangeInclusive<usize> = 1950..=2850;

/// From this many hands, the shares over all hands have narrower bounds.
const LARGE_HAND_COUNT: usize = 50_000;
const LARGE_SAMPLE_SHARE: RangeInclusive<f64> = 0.4..=2.0;

#[derive(Clone, Copy)]
enum DealPosition {
    PlayerFirst,
    PlayerSecond,
    UpCard,
    HoleCard,
    Hits,
    DealerDraws,
}

use DealPosition::*;

impl DealPosition {
    fn get_cards(self, hand: &Hand) -> &[Card] {
        match self {
            PlayerFirst => hand.player.get(0..1),
            PlayerSecond => hand.player.get(1..2),
            Hits => hand.player.get(2..),
            UpCard => hand.dealer.get(0..1),
            HoleCard => hand.dealer.get(1..2),
            DealerDraws => hand.dealer.get(2..),
        }
        .unwrap_or_default()
    }

    fn count_cards(self, hands: &[Hand]) -> [usize; DECK_SIZE] {
        let mut counts = [0; DECK_SIZE];
        for card in hands.iter().flat_map(|hand| self.get_cards(hand)) {
            counts[card.index()] += 1;
        }
        counts
    }

    fn description(self) -> &'static str {
        match self {
            PlayerFirst => "the player's first cards",
            PlayerSecond => "the player's second cards",
            UpCard => "the up cards",
            HoleCard => "the hole cards",
            Hits => "the hits",
            DealerDraws => "the dealer's draws",
        }
    }
}

pub fn check_hands(all_hands: &[Hand]) -> Result<(), String> {
    let Some(hands) = all_hands.get(..DEFAULT_HAND_COUNT) else {
        return check_small_sample(all_hands);
    };
    check_shares(hands, SHARE)?;
    check_draw_order(hands)?;
    let openings = hands.iter().filter(|hand| hand.dealer.len() >= 2);
    check_openings(openings, 2, MAX_REPEATED_OPENING_COUNT)?;
    check_independence(hands, PlayerFirst, PlayerSecond)?;
    check_independence(hands, PlayerFirst, UpCard)?;
    check_independence(hands, PlayerSecond, UpCard)?;
    check_busts(hands, "player", |hand| &hand.player, PLAYER_BUST_COUNT)?;
    check_busts(hands, "dealer", |hand| &hand.dealer, DEALER_BUST_COUNT)?;
    if all_hands.len() >= LARGE_HAND_COUNT {
        check_shares(all_hands, LARGE_SAMPLE_SHARE)?;
    }
    Ok(())
}

/// A smoke test, which detects only a missing card or a deck that is hardly shuffled.
fn check_small_sample(hands: &[Hand]) -> Result<(), String> {
    let max_count = 8 + hands.len() / 16;
    for position in [PlayerFirst, PlayerSecond, UpCard] {
        let mut counts = Card::all().zip(position.count_cards(hands));
        if let Some((card, count)) = counts.find(|&(_, count)| count > max_count) {
            let position = position.description();
            return Err(format!("the {card} was {count} of {position} ({max_count} allowed)"));
        }
    }
    let missing_card = Card::all().find(|&card| !hands.iter().any(|hand| hand.contains(card)));
    if let Some(card) = missing_card.filter(|_| hands.len() >= 5 * DECK_SIZE) {
        return Err(format!("every card must turn up, but the {card} never did"));
    }
    check_openings(hands.iter(), 1, 2 + hands.len() / 4)
}

fn check_shares(hands: &[Hand], allowed: RangeInclusive<f64>) -> Result<(), String> {
    for position in [PlayerFirst, PlayerSecond, UpCard, HoleCard, Hits, DealerDraws] {
        let counts = position.count_cards(hands);
        let fair_count = counts.iter().sum::<usize>().max(1) as f64 / DECK_SIZE as f64;
        for card in Card::all() {
            let share = counts[card.index()] as f64 / fair_count;
            if !allowed.contains(&share) {
                let (position, min, max) = (position.description(), allowed.start(), allowed.end());
                return Err(format!(
                    "every card must turn up, but the {card} had {share:.2} times its fair share \
                     of {position} ({min} to {max} allowed)"
                ));
            }
        }
    }
    Ok(())
}

fn check_draw_order(hands: &[Hand]) -> Result<(), String> {
    let mut counts = [[0; DECK_SIZE]; DECK_SIZE];
    for hand in hands {
        let draws = [Hits.get_cards(hand), DealerDraws.get_cards(hand)].concat();
        for [first, second] in draws.array_windows() {
            counts[first.index()][second.index()] += 1;
        }
    }
    let pairs = Card::all().flat_map(|first| Card::all().map(move |second| (first, second)));
    match pairs.map(|(first, second)| (counts[first.index()][second.index()], first, second)).max()
    {
        Some((count, first, second)) if count > MAX_SEQUENCE_COUNT => Err(format!(
            "a fixed order: the {second} followed the {first} {count} times \
             ({MAX_SEQUENCE_COUNT} allowed)"
        )),
        _ => Ok(()),
    }
}

/// An opening is the player's first two cards and the dealer's first `dealer_card_count`.
fn check_openings<'a>(
    hands: impl Iterator<Item = &'a Hand>,
    dealer_card_count: usize,
    max_repeat_count: usize,
) -> Result<(), String> {
    let encode_opening = |hand: &Hand| {
        let cards = hand.player[..2].iter().chain(&hand.dealer[..dealer_card_count]);
        cards.fold(0, |code, card| code * DECK_SIZE + card.index())
    };
    let mut openings = Vec::from_iter(hands.map(encode_opening));
    openings.sort_unstable();
    let repeat_count = openings.array_windows().filter(|[first, second]| first == second).count();
    if repeat_count > max_repeat_count {
        return Err(format!(
            "too few different deals: {repeat_count} hands repeated an opening \
             ({max_repeat_count} allowed)"
        ));
    }
    Ok(())
}

/// A collision test. If one card helps to predict the other, then two hands agree on both cards
/// more often than with a fair deck. The ratio is 1 plus the variance of the pairs' shares.
fn check_independence(
    hands: &[Hand],
    first: DealPosition,
    second: DealPosition,
) -> Result<(), String> {
    let mut counts = [[0; DECK_SIZE]; DECK_SIZE];
    let mut collision_count = 0;
    for hand in hands {
        let count =
            &mut counts[first.get_cards(hand)[0].index()][second.get_cards(hand)[0].index()];
        collision_count += *count;
        *count += 1;
    }
    let comparison_count = hands.len() * (hands.len() - 1) / 2;
    let ratio = (collision_count * DECK_SIZE * (DECK_SIZE - 1)) as f64 / comparison_count as f64;
    if ratio > MAX_COLLISION_RATIO {
        let (first, second) = (first.description(), second.description());
        return Err(format!(
            "predictable cards: pairs from {first} and {second} recurred {ratio:.2} times as \
             often as with a fair deck ({MAX_COLLISION_RATIO} allowed)"
        ));
    }
    Ok(())
}

fn check_busts(
    hands: &[Hand],
    side: &str,
    get_cards: fn(&Hand) -> &[Card],
    allowed: RangeInclusive<usize>,
) -> Result<(), String> {
    let count = hands.iter().filter(|hand| sum_points(get_cards(hand)) > 21).count();
    if !allowed.contains(&count) {
        let (min, max) = allowed.into_inner();
        return Err(format!(
            "a rigged outcome: the {side} bust {count} times ({min} to {max} allowed)"
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::strategy::simulate_hand;
    use super::*;
    use crate::Rng;
    use std::collections::HashSet;

    /// Returns the error, or `ok`, for decks that `edit_deck` changes after a fair shuffle.
    fn judge_decks(hand_count: usize, edit_deck: fn(&mut [Card], &mut Rng)) -> String {
        let rng = &mut Rng::with_seed(5);
        let hands = Vec::from_iter((0..hand_count).map(|hand_index| {
            let mut deck = Vec::from_iter(Card::all());
            rng.shuffle(&mut deck);
            edit_deck(&mut deck, rng);
            simulate_hand(&deck, hand_index, rng)
        }));
        check_hands(&hands).err().unwrap_or("ok".to_owned())
    }

    #[track_caller]
    fn assert_rejected(hand_count: usize, expected: &str, edit_deck: fn(&mut [Card], &mut Rng)) {
        let actual = judge_decks(hand_count, edit_deck);
        assert!(actual.contains(expected), "{actual}");
    }

    #[test]
    fn a_fair_deck_passes() {
        for hand_count in [0, 1, 20, 300, 9_999, DEFAULT_HAND_COUNT, LARGE_HAND_COUNT] {
            assert_eq!(judge_decks(hand_count, |_, _| {}), "ok");
        }
    }

    #[test]
    fn the_order_of_a_hash_set_passes() {
        let result = judge_decks(LARGE_HAND_COUNT, |deck, _| {
            let indexes: HashSet<u8> = (0..52).collect();
            deck.copy_from_slice(&Vec::from_iter(indexes.into_iter().map(Card)));
        });
        assert_eq!(result, "ok");
    }

    #[test]
    fn a_card_that_is_never_the_hole_card_fails() {
        assert_rejected(DEFAULT_HAND_COUNT, "0.00 times its fair share of the hole", |deck, _| {
            if deck[3].index() == 0 {
                deck.swap(3, 51);
            }
        });
    }

    #[test]
    fn a_rare_card_fails_only_a_thorough_check() {
        let make_rare = |deck: &mut [Card], rng: &mut Rng| {
            if deck[0].index() == 0 && rng.u8(..4) > 0 {
                deck.swap(0, 51);
            }
        };
        assert_eq!(judge_decks(DEFAULT_HAND_COUNT, make_rare), "ok");
        assert_rejected(LARGE_HAND_COUNT, "(0.4 to 2 allowed)", make_rare);
    }

    #[test]
    fn draws_in_a_fixed_order_fail() {
        assert_rejected(DEFAULT_HAND_COUNT, "a fixed order", |deck, _| {
            let start = deck[4].index();
            deck[4..].sort_by_key(|card| (card.index() + DECK_SIZE - start) * 15 % DECK_SIZE);
        });
    }

    #[test]
    fn a_sixteen_bit_seed_fails() {
        assert_rejected(DEFAULT_HAND_COUNT, "too few different deals", |deck, rng| {
            deck.sort();
            Rng::with_seed(rng.u16(..).into()).shuffle(deck);
        });
    }

    #[test]
    fn a_second_card_that_always_has_the_opposite_parity_fails() {
        assert_rejected(DEFAULT_HAND_COUNT, "predictable cards", |deck, _| {
            let index = (1..DECK_SIZE).rfind(|&index| (deck[0].0 + deck[index].0) % 2 == 1);
            deck.swap(1, index.unwrap());
        });
    }

    #[test]
    fn a_deck_that_favours_the_player_fails() {
        assert_rejected(DEFAULT_HAND_COUNT, "a rigged outcome: the player", |deck, _| {
            for spare_index in 48..DECK_SIZE {
                if sum_points(&[deck[0], deck[1], deck[4]]) > 21 {
                    deck.swap(4, spare_index);
                }
            }
        });
    }

    #[test]
    fn a_small_sample_detects_a_broken_shuffle() {
        assert_rejected(300, "the Two of Spades was 300 of", |deck, _| deck.sort());
        assert_rejected(300, "the Ace of Clubs never did", |deck, _| {
            deck.sort_by_key(|&card| card == Card(51));
        });
        assert_rejected(300, "too few different deals", |deck, rng| {
            deck.sort();
            deck.rotate_left(rng.usize(..DECK_SIZE));
        });
    }
}
