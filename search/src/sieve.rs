//! Solves for a literal that is reduced by a different modulus on each row, as in `393%n%12`.

use crate::context::Context;
use crate::operator::{Operator, Side};
use crate::simd::{LANE_COUNT, make_sequence, run_vectorized};
use crate::word::Word;

/// The longest period for which a row's accepted residues are tabulated.
const MAX_PERIOD: u64 = 1 << 12;

/// The literals that one row accepts, which repeat with a period.
struct Congruence {
    period: u64,
    /// The index in `Sieve::is_accepted` of residue 0.
    offset: usize,
    accepted_count: u64,
}

/// Combines the rows' accepted residues as the Chinese remainder theorem does, so that it
/// visits only the literals that all earlier rows accept.
#[derive(Default)]
pub struct Sieve {
    congruences: Vec<Congruence>,
    is_accepted: Vec<bool>,
    /// The least common multiple of the periods before each congruence, and of all of them.
    strides: Vec<u64>,
    /// The number of residues tested.
    pub work: u64,
    max_work: u64,
}

impl Sieve {
    /// Returns a literal of at most `max_literal` with the fewest digits. Gives up after testing
    /// `max_work` residues.
    pub fn solve<W: Word>(
        &mut self,
        context: &mut Context<W>,
        max_literal: u64,
        max_work: u64,
    ) -> Option<u64> {
        (self.work, self.max_work) = (0, max_work);
        self.tabulate_rows(context)?;
        let mut limit = 999_999;
        let mut literal = None;
        while literal.is_none() && self.work < max_work {
            literal = self.extend_residue(context, 0, 0, limit.min(max_literal));
            if limit >= max_literal.min(*self.strides.last()?) {
                break;
            }
            limit = limit.saturating_mul(10).saturating_add(9);
        }
        while let Some(digit_count) = literal?.checked_ilog10().filter(|&count| count > 0)
            && let Some(shorter) = self.extend_residue(context, 0, 0, 10u64.pow(digit_count) - 1)
        {
            literal = Some(shorter);
        }
        literal
    }

    /// Returns `None` if a row accepts no literal, or if no row is periodic.
    fn tabulate_rows<W: Word>(&mut self, context: &Context<W>) -> Option<()> {
        self.congruences.clear();
        self.is_accepted.clear();
        for row in 0..context.probe_row_count {
            let Some(period) = find_period(context, row) else { continue };
            let offset = self.is_accepted.len();
            run_vectorized::<W, _>(
                #[inline(always)]
                || {
                    for first in (0..period).step_by(LANE_COUNT) {
                        let mut accepted = [!W::ZERO; LANE_COUNT];
                        context.filter_block(row, &make_sequence(first), &mut accepted);
                        self.is_accepted.extend(accepted.map(|lane| lane != W::ZERO));
                    }
                },
            );
            self.work += period / 4;
            let residues = &self.is_accepted[offset..][..period as usize];
            let accepted_count = residues
                .iter()
                .map(|&accepted| u32::from(accepted))
                .fold(0, u32::wrapping_add)
                .into();
            if accepted_count == 0 {
                return None;
            }
            // A row with few residues multiplies the number of partial solutions least.
            let position =
                self.congruences.partition_point(|other| other.accepted_count <= accepted_count);
            self.congruences.insert(position, Congruence { period, offset, accepted_count });
        }
        self.strides.clear();
        self.strides.push(1);
        for congruence in &self.congruences {
            let stride = *self.strides.last()?;
            let factor = congruence.period / compute_gcd(stride, congruence.period);
            self.strides.push(stride.saturating_mul(factor));
        }
        (!self.congruences.is_empty()).then_some(())
    }

    /// Finds a solution up to `limit` that is congruent to `residue` modulo `strides[depth]`.
    fn extend_residue<W: Word>(
        &mut self,
        context: &mut Context<W>,
        depth: usize,
        residue: u64,
        limit: u64,
    ) -> Option<u64> {
        let stride = self.strides[depth];
        let Some(&Congruence { period, offset, .. }) = self.congruences.get(depth) else {
            // Rows that were not tabulated may accept any member of the residue class.
            let mut literals = (residue..=limit).step_by(stride.try_into().ok()?);
            return literals
                .find(|&literal| {
                    self.work += 16;
                    self.work >= self.max_work || context.accepts_literal(literal)
                })
                .filter(|_| self.work < self.max_work);
        };
        let end = limit.min(self.strides[depth + 1] - 1);
        let (mut literal, mut remainder, increment) = (residue, residue % period, stride % period);
        self.work += 8;
        while literal <= end && self.work < self.max_work {
            self.work += 1;
            if self.is_accepted[offset + remainder as usize]
                && let Some(solution) = self.extend_residue(context, depth + 1, literal, limit)
            {
                return Some(solution);
            }
            literal = literal.checked_add(stride)?;
            remainder += increment;
            remainder -= if remainder >= period { period } else { 0 };
        }
        None
    }
}

/// Returns a period of `row`'s result as a function of the literal, disregarding overflow and sign.
fn find_period<W: Word>(context: &Context<W>, row: usize) -> Option<u64> {
    let mut scale: u64 = 1;
    for step in context.get_steps().iter().rev() {
        let operand: i128 = step.operand_words[row].into();
        let magnitude = u64::try_from(operand.unsigned_abs()).ok()?;
        let modulus = match (step.operation.operator, step.hole_side) {
            (Operator::Remainder, Side::Left) => magnitude,
            (Operator::BitAnd, _) => magnitude.checked_add(1)?.checked_next_power_of_two()?,
            (Operator::Divide, Side::Left) => {
                scale = scale.checked_mul(magnitude)?;
                continue;
            }
            (Operator::Add | Operator::Subtract | Operator::Multiply | Operator::BitXor, _) => {
                continue;
            }
            _ => return None,
        };
        return scale.checked_mul(modulus).filter(|period| (1..=MAX_PERIOD).contains(period));
    }
    None
}

fn compute_gcd(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { compute_gcd(right, left % right) }
}
