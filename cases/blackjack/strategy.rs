//! How the referee chooses between hit and stay.
//!
//! Long hands are rare, and expose entries that reserve too few cards for one side. So most
//! hands try to become long, and the others cover the stays that this omits.

use super::card::{Card, sum_points};
use super::fairness::DEFAULT_HAND_COUNT;
use super::hand::Hand;
use super::referee::Move;
use crate::Rng;

#[derive(Clone, Copy)]
pub enum Strategy {
    /// Hits while the player can still be dealt this many cards.
    LongHand(usize),
    /// Covers the dealer's turn against the lowest totals.
    Stay,
    Random,
}

impl Strategy {
    pub fn select(hand_index: usize, rng: &mut Rng) -> Self {
        match rng.u8(..32) {
            _ if hand_index >= DEFAULT_HAND_COUNT => Self::LongHand(8),
            0 => Self::Random,
            1..=4 => Self::Stay,
            _ => Self::LongHand(7),
        }
    }

    pub fn choose_move(self, hand: &Hand, rng: &mut Rng) -> Move {
        match self {
            Self::Stay => Move::Stay,
            Self::LongHand(card_count) if can_reach(hand, card_count) => Move::Hit,
            Self::LongHand(_) if favours_long_dealer_hand(hand) => Move::Stay,
            _ if rng.bool() => Move::Hit,
            _ => Move::Stay,
        }
    }
}

/// Whether the lowest unseen cards would let the player ask for card number `card_count`.
fn can_reach(hand: &Hand, card_count: usize) -> bool {
    let unseen_cards = Card::all().filter(|&card| !hand.contains(card));
    let hits = unseen_cards.take((card_count - 1).saturating_sub(hand.player.len()));
    sum_points(&hand.player) + hits.map(Card::points).sum::<u32>() <= 21
}

fn favours_long_dealer_hand(hand: &Hand) -> bool {
    sum_points(&hand.player) >= 19 && sum_points(&hand.dealer) <= 4
}

/// Plays hand number `hand_index` by the rules, with the cards in the order of `deck`.
#[cfg(test)]
pub fn simulate_hand(deck: &[Card], hand_index: usize, rng: &mut Rng) -> Hand {
    let strategy = Strategy::select(hand_index, rng);
    let mut hand = Hand { player: deck[..2].to_vec(), dealer: vec![deck[2]] };
    let mut draws = deck[4..].iter();
    while sum_points(&hand.player) <= 21 {
        if strategy.choose_move(&hand, rng) == Move::Stay {
            hand.dealer.push(deck[3]);
            while sum_points(&hand.dealer) < sum_points(&hand.player) {
                hand.dealer.extend(draws.next());
            }
            break;
        }
        hand.player.extend(draws.next());
    }
    hand
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thorough_check_misses_no_eighth_card() {
        let rng = &mut Rng::with_seed(1);
        // The up card and the hole card are aces. The first seven other cards total 21.
        let deck = [16, 0, 51, 50, 1, 4, 2, 5, 6, 49].map(Card);
        for hand_index in DEFAULT_HAND_COUNT..DEFAULT_HAND_COUNT + 100 {
            assert_eq!(simulate_hand(&deck, hand_index, rng).player.len(), 8);
        }
    }

    #[test]
    fn a_default_check_stays_at_every_total_and_has_long_hands_on_both_sides() {
        let rng = &mut Rng::with_seed(1);
        let mut deck = Vec::from_iter(Card::all());
        let hands = Vec::from_iter((0..DEFAULT_HAND_COUNT).map(|hand_index| {
            rng.shuffle(&mut deck);
            simulate_hand(&deck, hand_index, rng)
        }));
        for total in 4..=21 {
            assert!(hands.iter().any(|it| it.dealer.len() > 1 && sum_points(&it.player) == total));
        }
        assert!(hands.iter().any(|hand| hand.player.len() >= 7));
        assert!(hands.iter().any(|hand| hand.dealer.len() >= 6));
    }
}
