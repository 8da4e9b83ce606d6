//! A range of token indexes.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn single(index: usize) -> Self {
        Self::new(index, index + 1)
    }

    /// The insertion point before the token at `index`.
    pub fn empty_at(index: usize) -> Self {
        Self::new(index, index)
    }

    /// The span without its first and last tokens, which are usually brackets.
    pub fn inner(self) -> Self {
        Self::new(self.start + 1, self.end - 1)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn token_count(self) -> usize {
        self.end - self.start
    }

    pub fn contains(self, index: usize) -> bool {
        self.range().contains(&index)
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}
