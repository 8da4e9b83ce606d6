//! Reads the entry's output item by item, as it arrives.
//!
//! It waits for more output only while the unread output is a prefix of the expected item, so it
//! never waits for an entry that is waiting for a reply.

use super::card::Card;
use crate::Entry;

pub struct Reader<'a> {
    entry: &'a mut Entry,
    offset: usize,
    /// The offset at which the last item ended, if whitespace must follow it.
    item_end: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(entry: &'a mut Entry) -> Self {
        Self { entry, offset: 0, item_end: None }
    }

    /// Consumes the next item if it is `text`.
    pub fn accept_text(&mut self, text: &str) -> Result<bool, String> {
        self.skip_whitespace();
        while !self.get_unread().starts_with(text.as_bytes()) {
            if !text.as_bytes().starts_with(self.get_unread()) || !self.entry.read_more() {
                return Ok(false);
            }
        }
        if self.item_end == Some(self.offset) {
            return Err(self.format_mismatch("whitespace between items"));
        }
        self.offset += text.len();
        self.item_end = Some(self.offset);
        Ok(true)
    }

    pub fn accept_card(&mut self) -> Result<Option<Card>, String> {
        for card in Card::all() {
            if self.accept_text(card.name())? {
                return Ok(Some(card));
            }
        }
        Ok(None)
    }

    pub fn expect_text(&mut self, text: &str) -> Result<(), String> {
        if self.accept_text(text)? {
            Ok(())
        } else {
            Err(self.format_mismatch(&format!("`{text}`")))
        }
    }

    pub fn expect_card(&mut self) -> Result<Card, String> {
        self.accept_card()?.ok_or_else(|| self.format_mismatch("a card"))
    }

    pub fn expect_end(&mut self) -> Result<(), String> {
        self.skip_whitespace();
        if self.get_unread().is_empty() {
            Ok(())
        } else {
            Err(self.format_mismatch("nothing more"))
        }
    }

    /// Answers a prompt. The entry's next item needs no whitespace before it.
    pub fn send_reply(&mut self, line: &str) {
        self.item_end = None;
        self.entry.send(line);
    }

    fn get_unread(&self) -> &[u8] {
        &self.entry.output()[self.offset..]
    }

    fn skip_whitespace(&mut self) {
        loop {
            self.offset = self.entry.output().len() - self.get_unread().trim_ascii_start().len();
            if !self.get_unread().is_empty() || !self.entry.read_more() {
                return;
            }
        }
    }

    fn format_mismatch(&self, expected: &str) -> String {
        let line = self.get_unread().split(|&byte| byte == b'\n').next().unwrap_or_default();
        if line.is_empty() {
            return format!("expected {expected}, but the output ended");
        }
        format!("expected {expected}, but found `{:.40}`", String::from_utf8_lossy(line))
    }
}
