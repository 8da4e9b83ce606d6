//! Propagates a constraint from the result of an operation to one of its operands.

use crate::constraint::{Constraint, get_low_mask, get_type_mask};
use crate::operator::{Operation, Operator, Side};
use crate::types::Type;

/// A necessary condition on an operand.
#[derive(Clone, Copy, Debug)]
struct Inverse {
    constraint: Constraint,
    /// Whether the condition is also sufficient.
    is_precise: bool,
}

/// Inverts each row's constraint into `inverses`, given the low 64 bits of the other operand.
/// Returns whether every inverse is precise, or `None` if one is unsatisfiable.
#[inline(never)]
pub fn invert_rows(
    operation: Operation,
    side: Side,
    constraints: &[Constraint],
    operands: &[u64],
    inverses: &mut [Constraint],
) -> Option<bool> {
    #[inline(always)]
    fn invert_all<'a>(
        operation: Operation,
        side: Side,
        rows: impl Iterator<Item = ((&'a Constraint, &'a u64), &'a mut Constraint)>,
    ) -> Option<bool> {
        let mut is_precise = true;
        for ((constraint, &bits), inverse) in rows {
            let is_signed = operation.get_operand_type(side.get_opposite()).is_signed();
            let result = constraint.invert(
                operation,
                side,
                if is_signed { (bits as i64).into() } else { bits.into() },
            )?;
            *inverse = result.constraint;
            is_precise &= result.is_precise;
        }
        Some(is_precise)
    }

    let rows = constraints.iter().zip(operands).zip(inverses);
    // The most common case is compiled again with constant types.
    let (left_type, right_type, result_type) = (Type::I32, Type::I32, Type::I32);
    let specialized = Operation { left_type, right_type, result_type, ..operation };
    if operation == specialized {
        invert_all(specialized, side, rows)
    } else {
        invert_all(operation, side, rows)
    }
}

impl Constraint {
    /// Returns what the operand on `side` must satisfy for the result of `operation` to satisfy
    /// `self`, given the `other` operand. Returns `None` if no operand can.
    #[inline(always)]
    fn invert(self, operation: Operation, side: Side, other: i128) -> Option<Inverse> {
        use {Operator::*, Side::*};
        let value_type = operation.get_operand_type(side);
        let bits = other as u64;
        let is_wide = operation.left_type.get_bit_count() > 64 || value_type.get_bit_count() > 64;
        match (operation.operator, side) {
            (Add, _) => self.add_offset(value_type, bits.wrapping_neg()),
            (Subtract, Left) => self.add_offset(value_type, bits),
            (Subtract, Right) => {
                self.complement(value_type).add_offset(value_type, bits.wrapping_add(1))
            }
            (Negate, _) => self.complement(value_type).add_offset(value_type, 1),
            (Not, _) => make_inverse(self.complement(value_type), true),
            (BitXor | BitAnd | BitOr | And | Or, _) => {
                self.invert_bitwise(operation.operator, value_type, bits)
            }
            (Multiply, _) => self.invert_product(value_type, bits),
            _ if is_wide => make_unknown(value_type),
            (ShiftLeft | ShiftRight, Right) => self.invert_shift_amount(operation, other),
            (ShiftLeft, Left) => self.invert_left_shift(value_type, bits),
            (ShiftRight, Left) => self.invert_right_shift(value_type, bits),
            (Divide, Left) => self.invert_dividend(value_type, other),
            (Remainder, Left) => self.invert_remainder_dividend(value_type, other),
            (Divide | Remainder, Right) => self.invert_divisor(operation, other),
            (Min | Max, _) => self.invert_extremum(operation, other),
            (Cast, _) => self.invert_cast(operation),
            (Abs, _) if self.get_bounds(value_type).1 < 0 => {
                let min = value_type.get_min();
                make_inverse(Self::from_bounds(value_type, min, min)?, false)
            }
            (Abs | Pow, _) => make_unknown(value_type),
            (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, _) => {
                self.invert_comparison(operation, side, other)
            }
        }
    }

    #[inline(always)]
    fn complement(self, value_type: Type) -> Self {
        let start = !self.start.wrapping_add(self.span);
        Self::new(value_type, start, self.span, self.known_mask, !self.known_bits)
    }

    /// Carries make only the lowest run of known bits predictable.
    #[inline(always)]
    fn add_offset(self, value_type: Type, offset: u64) -> Option<Inverse> {
        let low_mask = get_low_mask(self.known_mask.trailing_ones());
        let (start, bits) = (self.start.wrapping_add(offset), self.known_bits.wrapping_add(offset));
        let constraint = Self::new(value_type, start, self.span, low_mask, bits);
        make_inverse(constraint, low_mask == self.known_mask)
    }

    #[inline(always)]
    fn invert_bitwise(self, operator: Operator, value_type: Type, other: u64) -> Option<Inverse> {
        let (mask, bits) = self.get_known_bits(value_type);
        let (mask, bits) = match operator {
            Operator::BitXor => (mask, bits ^ other),
            Operator::BitAnd | Operator::And => {
                (bits & !other == 0).then_some((mask & other, bits))?
            }
            _ => (other & mask & !bits == 0).then_some((mask & !other, bits))?,
        };
        make_inverse(Self::from_bits(value_type, mask, bits), self.is_bit_pattern(value_type))
    }

    /// The odd part of `factor` has an inverse modulo any power of two.
    #[inline(always)]
    fn invert_product(self, value_type: Type, factor: u64) -> Option<Inverse> {
        let (low_count, shift) = (self.known_mask.trailing_ones(), factor.trailing_zeros());
        if self.known_bits & get_low_mask(shift) != 0 {
            return None;
        }
        let odd = factor.unbounded_shr(shift);
        // Newton's method doubles the number of correct bits in each step, from 5.
        let mut reciprocal = odd.wrapping_mul(3) ^ 2;
        for _ in 0..if low_count > 40 { 4 } else { 3 } {
            reciprocal = reciprocal.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(reciprocal)));
        }
        let mask = get_low_mask(low_count.saturating_sub(shift));
        let bits = self.known_bits.unbounded_shr(shift).wrapping_mul(reciprocal);
        let is_precise =
            self.is_bit_pattern(value_type) && self.known_mask == get_low_mask(low_count);
        make_inverse(Self::from_bits(value_type, mask, bits), is_precise)
    }

    #[inline(always)]
    fn invert_left_shift(self, value_type: Type, amount: u64) -> Option<Inverse> {
        let amount = amount as u32 & (value_type.get_bit_count() - 1);
        let (mask, bits) = self.get_known_bits(value_type);
        let constraint = Self::from_bits(value_type, mask >> amount, bits >> amount);
        make_inverse(constraint, self.is_bit_pattern(value_type))
            .filter(|_| bits & get_low_mask(amount) == 0)
    }

    #[inline(always)]
    fn invert_right_shift(self, value_type: Type, amount: u64) -> Option<Inverse> {
        let amount = amount as u32 & (value_type.get_bit_count() - 1);
        let (min, max) = self.get_bounds(value_type);
        let interval =
            Self::from_bounds(value_type, min << amount, max << amount | ((1 << amount) - 1))?;
        let (mask, bits) = (self.known_mask << amount, self.known_bits << amount);
        let constraint = Self::new(value_type, interval.start, interval.span, mask, bits);
        let is_precise = self.is_interval(value_type)
            || self.known_mask <= get_type_mask(value_type) >> amount
                && (self.is_bit_pattern(value_type) || min >= 0 && self.start == min as u64);
        make_inverse(constraint, is_precise)
    }

    /// Tries every amount, and keeps the bits that the successful ones share.
    #[inline(always)]
    fn invert_shift_amount(self, operation: Operation, shifted: i128) -> Option<Inverse> {
        let bit_count = operation.left_type.get_bit_count();
        let (mut first, mut mask, mut count) = (0, u64::from(bit_count - 1), 0);
        let mut value = shifted as u64;
        for amount in 0..u64::from(bit_count) {
            if self.contains(operation.left_type, value) {
                first = if count == 0 { amount } else { first };
                mask &= !(first ^ amount);
                count += 1;
            }
            value = match operation.operator {
                Operator::ShiftLeft => value << 1,
                _ => value >> 1 | u64::from(shifted < 0) << 63,
            };
        }
        let is_precise = count << mask.count_ones() == bit_count;
        make_inverse(Self::from_bits(operation.right_type, mask, first), is_precise)
            .filter(|_| count > 0)
    }

    #[inline(always)]
    fn invert_dividend(self, value_type: Type, divisor: i128) -> Option<Inverse> {
        let (min, max) = self.get_bounds(value_type);
        // A quotient is at least this many bits shorter than its type.
        let limit = (value_type.get_max() as i128 + 1) >> divisor.unsigned_abs().checked_ilog2()?;
        let (min, max) = self.align_bounds(min.max(-limit), max.min(limit))?;
        let is_precise =
            min == max && self.contains(value_type, min as u64) || self.is_interval(value_type);
        let (min, max) = match divisor {
            1.. => (min, max),
            _ => (-max, -min),
        };
        // Truncation widens the interval away from zero.
        let (scale, slack) = (divisor.abs(), divisor.abs() - 1);
        let min = min.saturating_mul(scale).saturating_sub(if min <= 0 { slack } else { 0 });
        let max = max.saturating_mul(scale).saturating_add(if max >= 0 { slack } else { 0 });
        make_inverse(Self::from_bounds(value_type, min, max)?, is_precise)
    }

    /// A remainder has its dividend's sign, and its low bits up to the lowest set bit of `divisor`.
    #[inline(always)]
    fn invert_remainder_dividend(self, value_type: Type, divisor: i128) -> Option<Inverse> {
        let (min, max) = self.get_bounds(value_type);
        let (min, max) =
            self.align_bounds(min.max(1 - divisor.abs()), max.min(divisor.abs() - 1))?;
        let interval = Self::from_bounds(
            value_type,
            if min > 0 { min } else { i128::MIN },
            if max < 0 { max } else { i128::MAX },
        )?;
        let mask = self.known_mask & get_low_mask(divisor.trailing_zeros());
        let constraint =
            Self::new(value_type, interval.start, interval.span, mask, self.known_bits);
        make_inverse(constraint, self.span == 0 && divisor.unsigned_abs().is_power_of_two())
    }

    #[inline(always)]
    fn invert_divisor(self, operation: Operation, dividend: i128) -> Option<Inverse> {
        let value_type = operation.left_type;
        let (min, max) = self.get_bounds(value_type);
        let magnitude = dividend.abs();
        if operation.operator == Operator::Remainder {
            // A remainder is the dividend itself, or less than half of it with the same sign.
            let (min, max) = if dividend < 0 { (-max, -min) } else { (min, max) };
            let is_possible = max >= 0 && 2 * min < magnitude || (min..=max).contains(&magnitude);
            return make_unknown(value_type).filter(|_| is_possible);
        }
        let (sign, smallest, largest) = match (min, max) {
            (1.., _) => (dividend.signum(), min, max),
            (_, ..0) => (-dividend.signum(), -max, -min),
            _ => return make_unknown(value_type),
        };
        if smallest > magnitude.min(largest) {
            return None;
        }
        let divide = |divisor: i128| i128::from(magnitude as u64 / divisor as u64);
        let lowest = if largest < magnitude { divide(largest + 1) + 1 } else { 1 };
        let (min, max) =
            if sign > 0 { (lowest, divide(smallest)) } else { (-divide(smallest), -lowest) };
        make_inverse(Self::from_bounds(value_type, min, max)?, self.is_interval(value_type))
    }

    #[inline(always)]
    fn invert_extremum(self, operation: Operation, other: i128) -> Option<Inverse> {
        let value_type = operation.left_type;
        let (min, max) = self.get_bounds(value_type);
        let is_min = operation.operator == Operator::Min;
        if if is_min { other < min } else { other > max } {
            return None;
        }
        if !self.contains(value_type, other as u64) {
            return make_inverse(self, self.is_interval(value_type));
        }
        let (min, max) = if is_min { (min, i128::MAX) } else { (i128::MIN, max) };
        make_inverse(Self::from_bounds(value_type, min, max)?, self.is_interval(value_type))
    }

    #[inline(always)]
    fn invert_cast(self, operation: Operation) -> Option<Inverse> {
        let Operation { left_type: source_type, result_type, .. } = operation;
        let accepts =
            |bits: u64| self.contains(result_type, source_type.wrap_value(bits.into()) as u64);
        if source_type == Type::Bool {
            let (accepts_false, accepts_true) = (accepts(0), accepts(1));
            let (min, max) = ((!accepts_false).into(), accepts_true.into());
            return make_inverse(Self::from_bounds(source_type, min, max)?, true);
        }
        if self.span == 0 && !accepts(self.start) {
            return None;
        }
        let is_precise = self.span == 0
            || self.is_bit_pattern(result_type) && self.known_mask <= get_type_mask(source_type);
        make_inverse(Self::from_bits(source_type, self.known_mask, self.known_bits), is_precise)
    }

    #[inline(always)]
    fn invert_comparison(self, operation: Operation, side: Side, other: i128) -> Option<Inverse> {
        let value_type = operation.left_type;
        // The outcomes for an operand that is less than, equal to and greater than `other`.
        let outcomes = [-1, 0, 1].map(|ordering: i32| {
            let (left, right) = side.order_operands(ordering, 0);
            self.contains(Type::Bool, operation.operator.evaluate(32, false, left, right) as u64)
        });
        let constraint = match outcomes {
            [true, false, true] => {
                let start = (other as u64).wrapping_add(1);
                Self::new(value_type, start, get_type_mask(value_type) - 1, 0, 0)
            }
            [accepts_less, accepts_equal, accepts_greater] => Self::from_bounds(
                value_type,
                if accepts_less { i128::MIN } else { other + i128::from(!accepts_equal) },
                if accepts_greater { i128::MAX } else { other - i128::from(!accepts_equal) },
            )?,
        };
        make_inverse(constraint, true)
    }
}

#[inline(always)]
fn make_inverse(constraint: Constraint, is_precise: bool) -> Option<Inverse> {
    Some(Inverse { constraint, is_precise })
}

#[inline(always)]
fn make_unknown(value_type: Type) -> Option<Inverse> {
    make_inverse(Constraint::from_bits(value_type, 0, 0), false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grammar::Grammar;
    use crate::tests::generate_value;

    /// Returns a random constraint that contains `value`.
    fn generate_constraint(rng: &mut fastrand::Rng, value_type: Type, value: i128) -> Constraint {
        let span = [0, rng.u64(..8), rng.u64(..256), u64::MAX, u64::MAX][rng.usize(..5)];
        let mask = [0, 0, get_low_mask(rng.u32(..8)), rng.u64(..)][rng.usize(..4)];
        let span = span.min(get_type_mask(value_type));
        let start = (value as u64).wrapping_sub(rng.u64(..=span));
        Constraint::new(value_type, start, span, mask, value as u64)
    }

    #[test]
    fn inverse_is_necessary_and_is_sufficient_when_precise() {
        let operations = Grammar::default().list_operations(&Type::ALL);
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut rejected_count = 0;
        for _ in 0..300_000 {
            let operation = operations[rng.usize(..operations.len())];
            let is_left = operation.operator.is_unary() || rng.bool();
            let side = if is_left { Side::Left } else { Side::Right };
            let operand_type = operation.get_operand_type(side);
            let other = generate_value(rng, operation.get_operand_type(side.get_opposite()));
            let evaluate = |operand| {
                let (left, right) = side.order_operands(operand, other);
                operation.apply(left, right)
            };
            let witness = generate_value(rng, operand_type);
            let Some(result) = evaluate(witness) else { continue };
            let result =
                if rng.bool() { result } else { generate_value(rng, operation.result_type) };
            let constraint = generate_constraint(rng, operation.result_type, result);
            let inverse = constraint.invert(operation, side, other);
            rejected_count += usize::from(inverse.is_none());
            for operand in [witness, witness ^ 1, !witness, generate_value(rng, operand_type)] {
                let operand = operand_type.wrap_value(operand);
                let Some(result) = evaluate(operand) else { continue };
                let expected = constraint.contains(operation.result_type, result as u64);
                let actual = inverse.is_some_and(|inverse| {
                    inverse.constraint.contains(operand_type, operand as u64)
                });
                let is_precise = inverse.is_none_or(|inverse| inverse.is_precise);
                assert!(
                    actual == expected || actual && !is_precise,
                    "{operation:?} {side:?} {operand} with {other}: {constraint:?} gives {inverse:?}"
                );
            }
        }
        assert!(rejected_count > 10_000, "only {rejected_count} constraints were unsatisfiable");
    }
}
