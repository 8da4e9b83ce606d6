//! The machine integers in which operators are evaluated.

use super::types::Type;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Holds a value of any type that is no wider than itself, extended by that type's signedness.
/// All arithmetic wraps.
pub trait Word:
    'static
    + Copy
    + Ord
    + Send
    + Sync
    + From<bool>
    + Into<i128>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    const BITS: u32;
    const ZERO: Self;
    const MIN: Self;

    fn from_value(value: i128) -> Self;
    /// Returns the low 64 bits, zero-extended.
    fn to_bits(self) -> u64;
    /// Returns 64 bits that depend on every bit of `self`.
    fn fold_bits(self) -> u64;
    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn multiply(self, other: Self) -> Self;
    /// The quotient is unspecified where Rust's division panics.
    fn divide(self, divisor: Self, is_unsigned: bool) -> Self;
    fn power(self, exponent: u32) -> Self;
    fn shift_left(self, amount: u32) -> Self;
    fn shift_right(self, amount: u32, is_unsigned: bool) -> Self;

    #[inline(always)]
    fn to_value(self, value_type: Type) -> i128 {
        let is_zero_extended = Self::BITS < 128 && !value_type.is_signed();
        if is_zero_extended { self.to_bits().into() } else { self.into() }
    }
}

macro_rules! implement_word {
    ($signed:ty, $unsigned:ty) => {
        impl Word for $signed {
            const BITS: u32 = <$signed>::BITS;
            const ZERO: Self = 0;
            const MIN: Self = <$signed>::MIN;

            #[inline(always)]
            fn from_value(value: i128) -> Self {
                value as Self
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                self as $unsigned as u64
            }

            #[inline(always)]
            fn fold_bits(self) -> u64 {
                let bits = self as $unsigned as u128;
                let folded = bits as u64 ^ ((bits >> 64) as u64).wrapping_mul(GOLDEN_RATIO);
                folded ^ folded >> 32
            }

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn subtract(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn multiply(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn divide(self, divisor: Self, is_unsigned: bool) -> Self {
                let (left, right) = (self as $unsigned, divisor as $unsigned);
                match (Self::BITS, is_unsigned) {
                    (32, true) => divide_as_floats(left as f64, right as f64) as Self,
                    (32, false) => divide_as_floats(self as f64, divisor as f64) as Self,
                    (_, true) => left.checked_div(right).unwrap_or(0) as Self,
                    (_, false) => self.checked_div(divisor).unwrap_or(0),
                }
            }

            #[inline(always)]
            fn power(self, exponent: u32) -> Self {
                self.wrapping_pow(exponent)
            }

            #[inline(always)]
            fn shift_left(self, amount: u32) -> Self {
                self.wrapping_shl(amount)
            }

            #[inline(always)]
            fn shift_right(self, amount: u32, is_unsigned: bool) -> Self {
                if is_unsigned {
                    (self as $unsigned).wrapping_shr(amount) as Self
                } else {
                    self.wrapping_shr(amount)
                }
            }
        }
    };
}

implement_word!(i32, u32);
implement_word!(i64, u64);
implement_word!(i128, u128);

/// 2^64 divided by the golden ratio: an odd multiplier that mixes bits well.
pub const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Returns the truncated quotient of two 32-bit integers in the low 32 bits. Unlike integer
/// division this vectorizes, and the reciprocal of a loop-invariant `divisor` is hoisted.
#[inline(always)]
fn divide_as_floats(dividend: f64, divisor: f64) -> u64 {
    // Exceeds the rounding error, yet cannot carry a 32-bit quotient to the next integer.
    const SCALE: f64 = 1.0 + 1.0 / (1u64 << 40) as f64;
    // Adding this moves an integer to the low bits of the mantissa, in two's complement.
    const MANTISSA_OFFSET: f64 = (3u64 << 51) as f64;
    ((dividend * (SCALE / divisor)).trunc() + MANTISSA_OFFSET).to_bits()
}
