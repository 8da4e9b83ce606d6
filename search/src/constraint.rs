//! An abstract domain for the values that one row accepts.

use crate::operator::wrap_word;
use crate::table::Target;
use crate::types::Type;
use crate::word::Word;

/// The intersection of a wrapping interval and a pattern of known bits.
///
/// It constrains the bit pattern of a value, or the low 64 bits of a 128-bit one. A single value
/// has `span` 0 and every bit known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Constraint {
    pub start: u64,
    /// The interval is `start..=start + span`, modulo the width of the type.
    pub span: u64,
    pub known_mask: u64,
    pub known_bits: u64,
}

/// Returns the bits of a `value_type` that a constraint covers.
#[inline(always)]
pub fn get_type_mask(value_type: Type) -> u64 {
    get_low_mask(value_type.get_bit_count())
}

#[inline(always)]
pub fn get_low_mask(bit_count: u32) -> u64 {
    !u64::MAX.unbounded_shl(bit_count)
}

impl Constraint {
    #[inline(always)]
    pub fn new(value_type: Type, start: u64, span: u64, known_mask: u64, known_bits: u64) -> Self {
        let type_mask = get_type_mask(value_type);
        let known_mask = known_mask & type_mask;
        if span == 0 || known_mask == type_mask {
            let value = if span == 0 { start } else { known_bits } & type_mask;
            return Self { start: value, span: 0, known_mask: type_mask, known_bits: value };
        }
        let start = if span >= type_mask { 0 } else { start & type_mask };
        Self { start, span: span.min(type_mask), known_mask, known_bits: known_bits & known_mask }
    }

    #[inline(always)]
    pub fn from_bits(value_type: Type, known_mask: u64, known_bits: u64) -> Self {
        Self::new(value_type, 0, u64::MAX, known_mask, known_bits)
    }

    /// Returns `None` if no value of `value_type` is in `min..=max`.
    #[inline(always)]
    pub fn from_bounds(value_type: Type, min: i128, max: i128) -> Option<Self> {
        let (min, max) = (min.max(value_type.get_min()), max.min(value_type.get_max() as i128));
        if min > max {
            return None;
        }
        Some(Self::new(value_type, min as u64, (max - min) as u64, 0, 0))
    }

    /// Returns a constraint that every value accepted by `target` satisfies.
    pub fn from_target(target: &Target, value_type: Type) -> Self {
        let Target::Ranges(ranges) = target else { return Self::from_bits(value_type, 0, 0) };
        let bounds = || ranges.iter().flat_map(|range| [*range.start(), *range.end()]);
        let (min, max) = (bounds().min().unwrap_or(0), bounds().max().unwrap_or(0));
        let span = u64::try_from(max.abs_diff(min)).unwrap_or(u64::MAX);
        Self::new(value_type, min as u64, span, 0, 0)
    }

    #[inline(always)]
    pub fn contains(self, value_type: Type, bits: u64) -> bool {
        bits.wrapping_sub(self.start) & get_type_mask(value_type) <= self.span
            && bits & self.known_mask == self.known_bits
    }

    /// Whether the known bits alone describe the constraint.
    #[inline(always)]
    pub fn is_bit_pattern(self, value_type: Type) -> bool {
        self.span == 0 || self.span == get_type_mask(value_type)
    }

    /// Returns the known mask and bits, with the high bits that the whole interval shares.
    #[inline(always)]
    pub fn get_known_bits(self, value_type: Type) -> (u64, u64) {
        let type_mask = get_type_mask(value_type);
        let Some(end) = self.start.checked_add(self.span).filter(|&end| end <= type_mask) else {
            return (self.known_mask, self.known_bits);
        };
        let prefix_mask = type_mask & !get_low_mask(64 - (self.start ^ end).leading_zeros());
        (self.known_mask | prefix_mask, self.known_bits | self.start & prefix_mask)
    }

    /// Returns bounds on the values, for a type of at most 64 bits.
    #[inline(always)]
    pub fn get_bounds(self, value_type: Type) -> (i128, i128) {
        let to_value = |bits: u64| wrap_word(value_type, bits as i64).to_value(value_type);
        let start = to_value(self.start);
        if self.span == 0 {
            return (start, start);
        }
        let sign_bit = value_type.get_min() as u64;
        let min = to_value(self.known_bits | !self.known_mask & sign_bit);
        let max = to_value(self.known_bits | !self.known_mask & !sign_bit);
        let end = start + i128::from(self.span);
        if end > value_type.get_max() as i128 { (min, max) } else { (min.max(start), max.min(end)) }
    }

    /// Narrows `min..=max` to the values that have the known low bits, if there are any.
    #[inline(always)]
    pub fn align_bounds(self, min: i128, max: i128) -> Option<(i128, i128)> {
        let low_mask = get_low_mask(self.known_mask.trailing_ones());
        let min = min + i128::from(self.known_bits.wrapping_sub(min as u64) & low_mask);
        let max = max - i128::from((max as u64).wrapping_sub(self.known_bits) & low_mask);
        (min <= max).then_some((min, max))
    }

    /// Whether `get_bounds` alone describes the constraint.
    #[inline(always)]
    pub fn is_interval(self, value_type: Type) -> bool {
        let (min, max) = self.get_bounds(value_type);
        self.span == 0 || self.known_mask == 0 && (max - min) as u64 == self.span
    }
}
