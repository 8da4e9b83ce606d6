//! Finds a large literal for the hole of a context.

use crate::context::Context;
use crate::operator::{Operator, Side};
use crate::sieve::Sieve;
use crate::simd::{LANE_COUNT, make_sequence, run_vectorized};
use crate::types::Type;
use crate::word::Word;
use std::ops::RangeInclusive;

/// Its methods add their cost to `work`, in the explorer's units.
pub struct LiteralFinder {
    max_literal: u128,
    sieve: Sieve,
}

impl LiteralFinder {
    pub fn new(max_literal: u128) -> Self {
        Self { max_literal, sieve: Sieve::default() }
    }

    /// Enumerates the literals of `digit_count` digits, if the hole's sibling has a variable.
    pub fn scan<W: Word>(
        &self,
        context: &mut Context<W>,
        digit_count: usize,
        work: &mut u64,
    ) -> Option<u64> {
        use Operator::*;
        let step = context.get_steps().last()?;
        let (siblings, _) = step.operand.filter(|(group, _)| !group.class.is_constant)?;
        let candidates = self.find_candidates(context, digit_count..=digit_count)?;
        let get_magnitude = |word: &W| word.to_value(siblings.class.value_type).unsigned_abs();
        let magnitude =
            step.operand_words[..context.probe_row_count].iter().map(get_magnitude).max()?;
        // Beyond these, a literal has no new effect, or is too rarely useful for its cost.
        let useful_max = match (step.operation.operator, step.hole_side) {
            (ShiftLeft | ShiftRight, Side::Right) => 127,
            (Divide | Remainder, Side::Right) | (BitAnd | BitOr | Min | Max, _) => {
                magnitude.min(99_999) as u64
            }
            (Multiply, _) | (ShiftLeft | ShiftRight, Side::Left) => 999_999,
            (Divide | Remainder, Side::Left) => 9_999,
            _ => 999,
        };
        let range = *candidates.range.start()..=useful_max.min(*candidates.range.end());
        *work += range.end().saturating_sub(*range.start()) / LANE_COUNT as u64;
        candidates.try_smallest(context).or_else(|| scan_literals(context, range))
    }

    /// Solves for a literal of at most `max_digits`, in a context of `context_length` bytes.
    pub fn solve<W: Word>(
        &mut self,
        context: &mut Context<W>,
        context_length: usize,
        max_digits: usize,
        work: &mut u64,
    ) -> Option<u64> {
        let candidates = self.find_candidates(context, 1..=max_digits.min(20))?;
        // Longer and deeper contexts are more numerous, so each gets less time.
        let max_work = (1 << 26) >> (context_length + 2 * context.get_steps().len()).clamp(6, 13);
        candidates.try_smallest(context).or_else(|| {
            let literal = self.sieve.solve(context, *candidates.range.end(), max_work);
            *work += self.sieve.work / 16;
            literal
        })
    }

    fn find_candidates<W: Word>(
        &self,
        context: &Context<W>,
        digit_counts: RangeInclusive<usize>,
    ) -> Option<Candidates> {
        let value_type = context.get_goal().value_type;
        let get_power = |exponent: usize| 10u64.saturating_pow(exponent as u32);
        let max = value_type.get_max().min(self.max_literal);
        let max = max.min((get_power(*digit_counts.end()) - 1).into()) as u64;
        Candidates::new(context, get_power(digit_counts.start() - 1)..=max)
            .filter(|_| value_type != Type::Bool)
    }
}

/// The literals that the probe rows' constraints leave possible.
struct Candidates {
    range: RangeInclusive<u64>,
    /// The bits that must be set.
    required_bits: u64,
}

impl Candidates {
    /// Intersects `range` with the constraints of all rows, since a literal has one value on all.
    fn new<W: Word>(context: &Context<W>, range: RangeInclusive<u64>) -> Option<Self> {
        let value_type = context.get_goal().value_type;
        let (mut min, mut max) = (i128::from(*range.start()), i128::from(*range.end()));
        let (mut known_mask, mut required_bits) = (0, 0);
        for constraint in context.get_constraints() {
            let (mask, bits) = constraint.get_known_bits(value_type);
            if (bits ^ required_bits) & mask & known_mask != 0 {
                return None;
            }
            (known_mask, required_bits) = (known_mask | mask, required_bits | bits);
            if value_type.get_bit_count() <= 64 {
                let bounds = constraint.get_bounds(value_type);
                (min, max) = (min.max(bounds.0), max.min(bounds.1));
            }
        }
        min = min.max(required_bits.into());
        (min <= max).then_some(Self { range: min as u64..=max as u64, required_bits })
    }

    /// Tries the smallest candidates, which suffices if the constraints are precise.
    fn try_smallest<W: Word>(&self, context: &mut Context<W>) -> Option<u64> {
        let literals = [*self.range.start(), self.range.start() | self.required_bits];
        literals.into_iter().find(|&literal| context.accepts_literal(literal))
    }
}

/// Tries every literal of `range`, in SIMD lanes, and returns the smallest that fits.
fn scan_literals<W: Word>(context: &mut Context<W>, range: RangeInclusive<u64>) -> Option<u64> {
    run_vectorized::<W, _>(
        #[inline(always)]
        || {
            for first in range.clone().step_by(LANE_COUNT) {
                let block = make_sequence(first);
                let Some(accepted) = context.match_block(|_| &block) else { continue };
                for (literal, accepted) in (first..=*range.end()).zip(accepted) {
                    if accepted != W::ZERO && context.accepts_literal(literal) {
                        return Some(literal);
                    }
                }
            }
            None
        },
    )
}
