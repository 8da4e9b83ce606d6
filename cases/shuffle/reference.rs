//! Applies the rounds to a deck, and counts the pairs that remain.

use std::io;

const CARD_COUNT: usize = 52;

fn main() -> io::Result<()> {
    println!("{}", classify_shuffle(&io::read_to_string(io::stdin())?));
    Ok(())
}

pub fn classify_shuffle(input: &str) -> &'static str {
    let deck: [u8; CARD_COUNT] = std::array::from_fn(|card| card as u8);
    match count_pairs(&input.lines().fold(deck, apply_round)) {
        ..25 => "fair",
        25..=50 => "weak",
        _ => "trick",
    }
}

/// The top card is at index 0.
fn apply_round<const N: usize>(deck: [u8; N], line: &str) -> [u8; N] {
    let mut numbers = line.split_ascii_whitespace().map(|word| word.parse().expect("a number"));
    let cut: usize = numbers.next().expect("a cut");
    let (table, mut hand) = deck.split_at(N - cut);

    // The new deck is filled from the bottom, so the cards in the hand equal the free slots.
    let mut new_deck = [0; N];
    new_deck[cut..].copy_from_slice(table);
    for packet_size in numbers {
        let (packet, rest) = hand.split_at(packet_size);
        new_deck[rest.len()..hand.len()].copy_from_slice(packet);
        hand = rest;
    }
    new_deck[..hand.len()].copy_from_slice(hand);
    new_deck
}

fn count_pairs(deck: &[u8]) -> usize {
    deck.array_windows().filter(|&&[above, below]| above + 1 == below).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_cards_move_as_the_statement_says() {
        let first = apply_round([0, 1, 2, 3, 4, 5, 6, 7, 8, 9], "5 3 1");
        assert_eq!(first, [9, 8, 5, 6, 7, 0, 1, 2, 3, 4]);
        let second = apply_round(first, "4 2 2");
        assert_eq!(second, [3, 4, 1, 2, 9, 8, 5, 6, 7, 0]);
        assert_eq!(count_pairs(&second), 4);
    }
}
