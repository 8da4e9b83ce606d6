//! A change to a tree, as a list of token ranges and their replacements.

use super::span::Span;
use super::token::{self, Token};
use super::tree::Tree;

#[derive(Clone, Default, PartialEq)]
pub struct Edit {
    /// Sorted by span. A splice that starts inside an earlier one has no effect.
    splices: Vec<(Span, Vec<Token>)>,
}

impl Edit {
    pub fn new(span: Span, text: &str) -> Self {
        Self::default().and(span, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::new(span, "")
    }

    /// Replaces the expression `span` by `expr`, in parentheses if its context needs them.
    pub fn replace_expression(tree: &Tree, span: Span, expr: &str) -> Self {
        Self::new(span, &tree.parenthesize(span, expr))
    }

    /// Returns the single splice that turns `tree` into `tokens`.
    pub fn from_difference(tree: &Tree, tokens: &[Token]) -> Self {
        let prefix = tree.tokens.iter().zip(tokens).take_while(|(old, new)| old == new).count();
        let pairs = tree.tokens[prefix..].iter().rev().zip(tokens[prefix..].iter().rev());
        let suffix = pairs.take_while(|(old, new)| old == new).count();
        let span = Span::new(prefix, tree.tokens.len() - suffix);
        Self { splices: vec![(span, tokens[prefix..tokens.len() - suffix].to_vec())] }
    }

    pub fn and(mut self, span: Span, text: &str) -> Self {
        self.replace(span, text);
        self
    }

    pub fn replace(&mut self, span: Span, text: &str) {
        self.splice(span, token::split(text));
    }

    /// Replaces the token at each of `indexes` by `text`.
    pub fn and_each(self, indexes: impl IntoIterator<Item = usize>, text: &str) -> Self {
        indexes.into_iter().fold(self, |edit, index| edit.and(Span::single(index), text))
    }

    pub fn splice(&mut self, span: Span, tokens: Vec<Token>) {
        let position = self.splices.partition_point(|(other, _)| *other <= span);
        self.splices.insert(position, (span, tokens));
    }

    pub fn merge(&mut self, other: &Self) {
        other.splices.iter().for_each(|(span, tokens)| self.splice(*span, tokens.clone()));
    }

    pub fn splices(&self) -> &[(Span, Vec<Token>)] {
        &self.splices
    }

    pub fn is_empty(&self) -> bool {
        self.splices.is_empty()
    }

    /// Returns the span from the first change to the last.
    pub fn get_extent(&self) -> Option<Span> {
        let end = self.splices.iter().map(|(span, _)| span.end).max()?;
        Some(Span::new(self.splices[0].0.start, end))
    }

    /// Returns whether the two edits overlap or are adjacent.
    pub fn touches(&self, other: &Self) -> bool {
        let adjoin = |a: &Span, b: &Span| a.start <= b.end && b.start <= a.end;
        self.splices.iter().any(|(a, _)| other.splices.iter().any(|(b, _)| adjoin(a, b)))
    }

    pub fn apply(&self, tree: &Tree) -> Vec<Token> {
        self.apply_within(tree, tree.span())
    }

    /// Returns the text of `span` with this edit applied.
    pub fn get_text(&self, tree: &Tree, span: Span) -> String {
        self.apply_within(tree, span).join(" ")
    }

    pub fn apply_within(&self, tree: &Tree, within: Span) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut copied_until = within.start;
        for (span, replacement) in &self.splices {
            if copied_until <= span.start && span.end <= within.end {
                tokens.extend_from_slice(&tree.tokens[copied_until..span.start]);
                tokens.extend_from_slice(replacement);
                copied_until = span.end;
            }
        }
        tokens.extend_from_slice(&tree.tokens[copied_until..within.end]);
        tokens
    }
}
