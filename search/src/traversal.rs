//! Which contexts each pass of the top-down search visits.

use crate::context::Context;
use crate::index::BankIndex;
use crate::operator::{Operator, Side};
use crate::production::Production;
use crate::word::Word;

/// The fewest digits of a literal that is not in the bank.
pub const MIN_LARGE_DIGITS: usize = 3;

/// A way to traverse contexts. Each is run at increasing lengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Every expression of the length. The hole is always the longer operand.
    Exhaustive,
    /// Contexts of the length whose goal is a key, with any expression of the bank in the hole.
    Inverse,
    /// Expressions of the length with one large literal, which is enumerated.
    LiteralScan,
    /// Contexts of the length with a dividend or a shifted value as the hole, which is solved for.
    LiteralSolve,
}

impl Strategy {
    pub fn has_large_literal(self) -> bool {
        matches!(self, Self::LiteralScan | Self::LiteralSolve)
    }
}

/// A strategy, limited to contexts of at most `max_depth` steps. Shallow contexts are far fewer, so
/// a shallow traversal reaches greater lengths.
#[derive(Clone, Copy, Debug)]
pub struct Traversal {
    pub strategy: Strategy,
    pub max_depth: usize,
    /// Whether to skip the contexts that are unlikely to have a solution.
    pub is_selective: bool,
}

impl Traversal {
    pub const EXHAUSTIVE: Self = Self::new(Strategy::Exhaustive, usize::MAX, false);

    pub const fn new(strategy: Strategy, max_depth: usize, is_selective: bool) -> Self {
        Self { strategy, max_depth, is_selective }
    }

    /// Returns how much of `length` is left after `production`, or `None` if the traversal skips it
    /// in `context`.
    #[inline(always)]
    pub fn get_remaining_length<W: Word>(
        self,
        index: &BankIndex<W>,
        context: &Context<W>,
        production: &Production<W>,
        length: usize,
    ) -> Option<usize> {
        use Operator::*;
        let Production { operation, hole_side, precedence, has_variable, operand_length, .. } =
            *production;
        let operator = operation.operator;
        let parentheses_length = precedence.measure(0, context.get_goal().min_precedence);
        let length = length.checked_sub(parentheses_length)?;
        let remaining = length.checked_sub(production.length)?;
        // Whether a literal in the hole can give different results on different rows.
        let can_separate_rows = has_variable
            && !(production.operands.is_some_and(|group| group.has_collision)
                && context.get_goal().is_context_constant);
        let is_last_step = context.get_steps().len() + 1 == self.max_depth;
        let is_included = match self.strategy {
            Strategy::Exhaustive => {
                length > index.bank.complete_length
                    && remaining >= operand_length.max(1) + usize::from(hole_side == Side::Right)
            }
            Strategy::Inverse if is_last_step && remaining > 0 => false,
            Strategy::Inverse => {
                matches!(operator, Add | Subtract | BitXor | Multiply) || operand_length <= 2
            }
            Strategy::LiteralScan => {
                remaining >= MIN_LARGE_DIGITS + if has_variable { 0 } else { 2 }
            }
            Strategy::LiteralSolve if remaining == 0 => {
                can_separate_rows
                    && hole_side == Side::Left
                    && matches!(operator, Remainder | Divide | ShiftRight)
            }
            Strategy::LiteralSolve => !is_last_step && remaining >= 2 && operand_length <= 3,
        };
        is_included.then_some(remaining)
    }
}
