//! Blackjack: a referee for one hand, and statistics over many.

mod card;
mod console;
mod fairness;
mod hand;
mod reader;
mod referee;
mod strategy;

use crate::{Entry, Rng};
use hand::Hand;
use strategy::Strategy;

pub use console::play;

/// Plays one hand, and returns its record.
pub fn interact(entry: &mut Entry, index: usize, rng: &mut Rng) -> Result<String, String> {
    let strategy = Strategy::select(index, rng);
    let hand = referee::play_hand(entry, &mut |hand| strategy.choose_move(hand, rng))?;
    Ok(hand.encode())
}

pub fn check_fairness(records: &[&str]) -> Result<(), String> {
    let hands = Vec::from_iter(records.iter().map(|record| Hand::decode(record)));
    fairness::check_hands(&hands).map_err(|cause| format!("unfair deck: {cause}"))
}
