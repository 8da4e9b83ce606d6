//! Plays one hand against an entry, and checks every card, total, draw and outcome.

use super::card::{Card, sum_points};
use super::hand::Hand;
use super::reader::Reader;
use crate::Entry;

pub const PROMPTS: [&str; 2] = ["Stay (s) or hit (h)?", "Stay (s) or hit (h) ?"];
const LISTING_RULE: &str = "each listing of the dealer's hand must start with the up card \
    and strictly extend the one before";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Hit,
    Stay,
}

impl Move {
    pub fn as_line(self) -> &'static str {
        match self {
            Self::Hit => "h\n",
            Self::Stay => "s\n",
        }
    }
}

/// Returns the cards that were shown, or the violated rule. `choose_move` answers each prompt.
pub fn play_hand(
    entry: &mut Entry,
    choose_move: &mut dyn FnMut(&Hand) -> Move,
) -> Result<Hand, String> {
    let reader = &mut Reader::new(entry);
    let mut hand = Hand::default();
    reader.expect_text("Your cards:")?;
    for _ in 0..2 {
        hand.player.push(ensure_unseen(reader.expect_card()?, &hand)?);
    }
    reader.expect_text("Dealer's cards:")?;
    hand.dealer.push(ensure_unseen(reader.expect_card()?, &hand)?);

    loop {
        if sum_points(&hand.player) > 21 {
            reader.expect_text("Over 21.")?;
            reader.expect_text("Sorry, you lose.")?;
            break;
        }
        if !reader.accept_text(PROMPTS[1])? {
            reader.expect_text(PROMPTS[0])?;
        }
        let choice = choose_move(&hand);
        reader.send_reply(choice.as_line());
        if choice == Move::Stay {
            check_dealer_turn(reader, &mut hand)?;
            break;
        }
        for card in &hand.player {
            reader.expect_text(card.name())?;
        }
        hand.player.push(ensure_unseen(reader.expect_card()?, &hand)?);
    }
    reader.expect_end()?;
    Ok(hand)
}

fn ensure_unseen(card: Card, hand: &Hand) -> Result<Card, String> {
    if hand.contains(card) {
        Err(format!("the {card} appears twice in one deal"))
    } else {
        Ok(card)
    }
}

fn check_dealer_turn(reader: &mut Reader, hand: &mut Hand) -> Result<(), String> {
    let player_total = sum_points(&hand.player);
    reader.expect_text(&format!("You have {player_total}."))?;

    let mut cards = Vec::new();
    for listing in read_listings(reader, hand.dealer[0])? {
        let is_extension = listing.starts_with(&cards) && listing.len() > cards.len();
        if !is_extension || listing[0] != hand.dealer[0] {
            return Err(LISTING_RULE.to_owned());
        }
        cards = listing;
    }
    for &card in &cards[1..] {
        let total = sum_points(&hand.dealer);
        if hand.dealer.len() >= 2 && total >= player_total {
            return Err(format!(
                "the dealer drew at {total}, which is not below the player's {player_total}"
            ));
        }
        hand.dealer.push(ensure_unseen(card, hand)?);
    }

    // Read first, so that a misspelt card is not reported as the dealer standing too early.
    let total = sum_points(&hand.dealer);
    reader.expect_text(&format!("The dealer has {total}."))?;
    if hand.dealer.len() < 2 {
        return Err("the dealer must have at least two cards".to_owned());
    }
    if total < player_total {
        return Err(format!("the dealer stood at {total}, below the player's {player_total}"));
    }
    reader.expect_text(if total > 21 { "You win." } else { "Sorry, you lose." })
}

/// Returns one or more listings, none empty. A heading or the up card starts a new one.
fn read_listings(reader: &mut Reader, up_card: Card) -> Result<Vec<Vec<Card>>, String> {
    let mut listings: Vec<Vec<Card>> = Vec::new();
    loop {
        let has_heading =
            reader.accept_text("Dealer's cards:")? || reader.accept_text("Dealers' cards:")?;
        match listings.last_mut() {
            Some(listing) if !has_heading => match reader.accept_card()? {
                Some(card) if card == up_card => listings.push(vec![card]),
                Some(card) => listing.push(card),
                None => return Ok(listings),
            },
            _ => listings.push(vec![reader.expect_card()?]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Channel, Rng};

    /// Replays a transcript in random chunks, and never prints past a reply that it awaits.
    struct Script {
        /// The output after each remaining reply, last first.
        turns: Vec<String>,
        pending_output: Vec<u8>,
        rng: Rng,
    }

    impl Channel for Script {
        fn receive(&mut self) -> Option<Vec<u8>> {
            let length = self.pending_output.len().min(self.rng.usize(1..9));
            assert!(length > 0 || self.turns.is_empty(), "the referee reads instead of replying");
            (length > 0).then(|| self.pending_output.drain(..length).collect())
        }

        fn send(&mut self, _: &str) {
            self.pending_output.extend(self.turns.pop().unwrap_or_default().bytes());
        }
    }

    /// `<h>` and `<s>` mark the replies. Returns the error without the quoted output, or `ok`.
    /// The result must not depend on how the output is split.
    fn judge_transcript(transcript: &str) -> String {
        let parts = Vec::from_iter(transcript.split(['<', '>']));
        let mut results = (0..20).map(|seed| {
            let turns = parts.iter().step_by(2).rev().map(|part| part.to_string()).collect();
            let mut script = Script { turns, pending_output: vec![], rng: Rng::with_seed(seed) };
            script.send("");
            let mut replies = parts.iter().skip(1).step_by(2);
            let mut choose_move =
                |_: &Hand| if replies.next() == Some(&"h") { Move::Hit } else { Move::Stay };
            match play_hand(&mut Entry::new(script), &mut choose_move) {
                Ok(_) => "ok".to_owned(),
                Err(message) => message.split(", but ").next().unwrap().to_owned(),
            }
        });
        let first = results.next().unwrap();
        assert!(results.all(|other| other == first));
        first
    }

    const DEAL: &str = "Your cards: King of Hearts Seven of Hearts \
        Dealer's cards: Nine of Clubs Stay (s) or hit (h)?";

    fn judge_dealer_turn(output: &str) -> String {
        judge_transcript(&format!("{DEAL}<s>You have 17. {output}"))
    }

    #[test]
    fn the_dealer_may_be_listed_once_or_as_the_hand_grows() {
        let end = "Nine of Clubs Two of Clubs Ace of Clubs The dealer has 22.\n\tYou win.\n";
        assert_eq!(judge_dealer_turn(end), "ok");
        assert_eq!(judge_dealer_turn(&format!("Nine of Clubs Two of Clubs {end}")), "ok");
        let headed = format!("Dealer's cards: Nine of Clubs Two of Clubs Dealers' cards: {end}");
        assert_eq!(judge_dealer_turn(&headed), "ok");
    }

    #[test]
    fn a_listing_must_extend_the_one_before() {
        for listings in [
            "Nine of Clubs Ten of Clubs Nine of Clubs Ten of Clubs",
            "Nine of Clubs Two of Clubs Nine of Clubs Six of Clubs Two of Clubs",
            "Ten of Clubs Nine of Clubs",
            "Nine of Clubs Two of Clubs Dealer's cards: Six of Clubs",
        ] {
            assert_eq!(judge_dealer_turn(listings), LISTING_RULE, "{listings}");
        }
    }

    #[test]
    fn the_dealer_draws_exactly_while_behind_and_wins_ties() {
        for (output, expected) in [
            ("Eight of Clubs The dealer has 17. Sorry, you lose.", "ok"),
            ("Eight of Clubs The dealer has 17. You win.", "expected `Sorry, you lose.`"),
            (
                "Eight of Clubs Two of Clubs The dealer has 19.",
                "the dealer drew at 17, which is not below the player's 17",
            ),
            (
                "Seven of Clubs The dealer has 16. You win.",
                "the dealer stood at 16, below the player's 17",
            ),
            ("The dealer has 9.", "the dealer must have at least two cards"),
        ] {
            assert_eq!(judge_dealer_turn(&format!("Nine of Clubs {output}")), expected);
        }
    }

    #[test]
    fn no_card_appears_twice() {
        assert_eq!(
            judge_dealer_turn("Nine of Clubs King of Hearts"),
            "the King of Hearts appears twice in one deal"
        );
        assert_eq!(
            judge_transcript(&format!("{DEAL}<h>King of Hearts Seven of Hearts Nine of Clubs")),
            "the Nine of Clubs appears twice in one deal"
        );
    }

    #[test]
    fn the_entry_prompts_at_21_and_not_at_22() {
        let hit = format!("{DEAL}<h>King of Hearts Seven of Hearts");
        let aces = "Your cards: Ace of Clubs Ace of Hearts Dealer's cards: Two of Clubs";
        for (transcript, expected) in [
            (format!("{hit} Five of Clubs Over 21. Sorry, you lose."), "ok"),
            (format!("{hit} Four of Clubs You have 21."), "expected `Stay (s) or hit (h)?`"),
            (format!("{aces} Over 21. Sorry, you lose."), "ok"),
            (format!("{aces} Stay (s) or hit (h)?"), "expected `Over 21.`"),
        ] {
            assert_eq!(judge_transcript(&transcript), expected);
        }
    }

    #[test]
    fn spacing_is_free_between_items_and_fixed_within_them() {
        let end = "<s>You have 17. Nine of Clubs Ten of Clubs The dealer has 19. Sorry, you lose.";
        let judge_edit = |old, new| judge_transcript(&format!("{DEAL}{end}").replacen(old, new, 1));
        assert_eq!(judge_edit("(h)?", "(h) ?\r\n"), "ok");
        assert_eq!(judge_edit(": King", ":King"), "expected whitespace between items");
        assert_eq!(judge_edit("King of", "King  of"), "expected a card");
        assert_eq!(judge_edit("have 17", "have 017"), "expected `You have 17.`");
        assert_eq!(judge_edit("lose.", "lose. Bye"), "expected nothing more");
    }
}
