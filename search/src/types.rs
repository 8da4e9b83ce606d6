//! The primitive types of variables and results.

use std::fmt;

/// An integer type or `bool`.
///
/// A value of any type is passed as an `i128`: a `bool` as 0 or 1, and a `u128` as its bit pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    Isize,
    U8,
    U16,
    U32,
    U64,
    U128,
    Usize,
}

use Type::*;

impl Type {
    pub const ALL: [Self; 13] =
        [Bool, I8, I16, I32, I64, I128, Isize, U8, U16, U32, U64, U128, Usize];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|candidate| candidate.get_name() == name)
    }

    pub fn get_name(self) -> &'static str {
        match self {
            Bool => "bool",
            I8 => "i8",
            I16 => "i16",
            I32 => "i32",
            I64 => "i64",
            I128 => "i128",
            Isize => "isize",
            U8 => "u8",
            U16 => "u16",
            U32 => "u32",
            U64 => "u64",
            U128 => "u128",
            Usize => "usize",
        }
    }

    #[inline]
    pub fn get_bit_count(self) -> u32 {
        match self {
            Bool => 1,
            I8 | U8 => 8,
            I16 | U16 => 16,
            I32 | U32 => 32,
            I64 | U64 => 64,
            I128 | U128 => 128,
            Isize | Usize => usize::BITS,
        }
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64 | I128 | Isize)
    }

    #[inline]
    pub fn get_min(self) -> i128 {
        if self.is_signed() { !(self.get_max() as i128) } else { 0 }
    }

    #[inline]
    pub fn get_max(self) -> u128 {
        match self {
            Bool => 1,
            I8 => i8::MAX as u128,
            I16 => i16::MAX as u128,
            I32 => i32::MAX as u128,
            I64 => i64::MAX as u128,
            I128 => i128::MAX as u128,
            Isize => isize::MAX as u128,
            U8 => u8::MAX.into(),
            U16 => u16::MAX.into(),
            U32 => u32::MAX.into(),
            U64 => u64::MAX.into(),
            U128 => u128::MAX,
            Usize => usize::MAX as u128,
        }
    }

    /// Truncates `value` to this type, as a cast does.
    #[inline]
    pub fn wrap_value(self, value: i128) -> i128 {
        let unused_bits = 128 - self.get_bit_count();
        if self.is_signed() {
            value << unused_bits >> unused_bits
        } else {
            ((value as u128) << unused_bits >> unused_bits) as i128
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.get_name())
    }
}
