//! The cards of one hand, and their one-line record.

use super::card::Card;

/// The character that encodes the card with index 0.
const FIRST_CODE: u8 = b'A';

/// The cards that the entry has shown. If the player busts, the dealer has only the up card.
#[derive(Debug, Default, PartialEq)]
pub struct Hand {
    pub player: Vec<Card>,
    pub dealer: Vec<Card>,
}

impl Hand {
    pub fn contains(&self, card: Card) -> bool {
        self.player.contains(&card) || self.dealer.contains(&card)
    }

    /// One character for each card, and a space between the player's and the dealer's.
    pub fn encode(&self) -> String {
        let encode_card = |card: &Card| char::from(FIRST_CODE + card.0);
        let (player, dealer) = (self.player.iter(), self.dealer.iter());
        player.map(encode_card).chain([' ']).chain(dealer.map(encode_card)).collect()
    }

    pub fn decode(record: &str) -> Self {
        let decode_cards = |codes: &str| codes.bytes().map(|it| Card(it - FIRST_CODE)).collect();
        let (player, dealer) = record.split_once(' ').expect("a record contains a space");
        Self { player: decode_cards(player), dealer: decode_cards(dealer) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_preserves_every_card() {
        let hand = Hand { player: Card::all().collect(), dealer: vec![Card(51), Card(0)] };
        assert_eq!(Hand::decode(&hand.encode()), hand);
    }
}
