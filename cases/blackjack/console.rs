//! `golf run`: a person plays one hand.

use super::referee::{Move, PROMPTS};
use crate::{Entry, User};

pub fn play(entry: &mut Entry, user: &mut User) {
    let mut printed_length = 0;
    loop {
        let is_running = entry.read_more();
        let turn = entry.output()[printed_length..].trim_ascii();
        if !is_running {
            return user.print(&(format_turn(turn) + "\n"));
        }
        if PROMPTS.iter().any(|prompt| turn.ends_with(prompt.as_bytes())) {
            user.print(&(format_turn(turn) + " "));
            printed_length = entry.output().len();
            let Some(choice) = read_move(user) else { return };
            entry.send(choice.as_line());
        }
    }
}

/// Asks until the reply is a move. Returns `None` at the end of input.
fn read_move(user: &mut User) -> Option<Move> {
    loop {
        match user.read_line()?.to_lowercase().as_str() {
            "h" | "hit" => return Some(Move::Hit),
            "s" | "stay" => return Some(Move::Stay),
            _ => user.print(&format!("Please type h or s. {} ", PROMPTS[0])),
        }
    }
}

/// Puts each card, heading and sentence on its own line, whatever the entry's spacing.
fn format_turn(output: &[u8]) -> String {
    let mut text = String::new();
    let mut previous_word = "";
    for word in String::from_utf8_lossy(output).split_ascii_whitespace() {
        text += word;
        text.push(if previous_word == "of" || word.ends_with([':', '.']) { '\n' } else { ' ' });
        previous_word = word;
    }
    text.trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_gets_its_own_line() {
        assert_eq!(
            format_turn(b" You have 4.  Two of Clubs\tAce of Clubs The dealer has 13. "),
            "You have 4.\nTwo of Clubs\nAce of Clubs\nThe dealer has 13."
        );
    }
}
