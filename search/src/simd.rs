//! Operators on blocks of candidates, in the widest vector instructions that the CPU has.
//!
//! The loops are plain Rust that the compiler vectorizes, once for each instruction set.

use crate::operator::{Operation, Operator, Side, wrap_word};
use crate::word::{GOLDEN_RATIO, Word};

pub const LANE_COUNT: usize = 64;

/// The values of `LANE_COUNT` candidates on one row.
pub type Block<W> = [W; LANE_COUNT];

/// AVX2 code for any other word would only lengthen the build.
const fn has_vector_lanes<W: Word>() -> bool {
    W::BITS <= 64
}

/// Calls `function`, compiled for AVX2 if the CPU has it. Only inlined code is affected, so
/// `function` must be `#[inline(always)]`.
#[inline(always)]
pub fn run_vectorized<W: Word, R>(function: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if const { has_vector_lanes::<W>() } && is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn run_with_avx2<R>(function: impl FnOnce() -> R) -> R {
            function()
        }
        // SAFETY: the only precondition is that the CPU has AVX2, which was just detected.
        #[expect(unsafe_code)]
        return unsafe { run_with_avx2(function) };
    }
    function()
}

/// Replaces each lane of `block` with the result of `operation`, in which that lane is the operand
/// on `side` and `other` is the other one. The result is unspecified where the operation panics.
#[inline(never)]
pub fn apply_to_block<W: Word>(operation: Operation, side: Side, block: &mut Block<W>, other: W) {
    run_vectorized::<W, _>(
        #[inline(always)]
        move || {
            let is_unsigned = operation.is_unsigned_in::<W>();
            let bit_count = operation.left_type.get_bit_count();
            let kernel = Kernel { block: &mut *block, other, bit_count };
            kernel.run_specialized(operation.operator, side, is_unsigned);
            if operation.result_type.get_bit_count() < W::BITS {
                for lane in block {
                    *lane = wrap_word(operation.result_type, *lane);
                }
            }
        },
    )
}

struct Kernel<'a, W> {
    block: &'a mut Block<W>,
    other: W,
    bit_count: u32,
}

impl<W: Word> Kernel<'_, W> {
    #[inline(always)]
    fn run(self, operator: Operator, side: Side, is_unsigned: bool) {
        for lane in self.block {
            let (left, right) = side.order_operands(*lane, self.other);
            *lane = operator.evaluate(self.bit_count, is_unsigned, left, right);
        }
    }

    /// Calls `run` with constant arguments wherever a variable one would prevent vectorization.
    #[inline(always)]
    fn run_specialized(self, operator: Operator, side: Side, is_unsigned: bool) {
        use {Operator::*, Side::*};
        macro_rules! dispatch {
            ([$($symmetric:ident)*] [$($ordered:ident)*] [$($signed:ident)*]) => {
                match (operator, side, is_unsigned) {
                    $(($symmetric, ..) => self.run($symmetric, Left, is_unsigned),)*
                    $(($ordered, Left, _) => self.run($ordered, Left, is_unsigned),)*
                    $(($ordered, Right, _) => self.run($ordered, Right, is_unsigned),)*
                    $(($signed, Left, false) => self.run($signed, Left, false),)*
                    $(($signed, Left, true) => self.run($signed, Left, true),)*
                    $(($signed, Right, false) => self.run($signed, Right, false),)*
                    $(($signed, Right, true) => self.run($signed, Right, true),)*
                }
            };
        }
        dispatch! {
            [Add Multiply BitAnd BitOr BitXor Equal NotEqual And Or Min Max Negate Not Cast Abs]
            [Subtract ShiftLeft Less LessOrEqual Greater GreaterOrEqual Pow]
            [Divide Remainder ShiftRight]
        }
    }
}

/// Extends the hash of a vector of values with its next element.
#[inline(always)]
pub fn extend_hash(hash: u64, bits: u64) -> u64 {
    let product = (hash ^ bits).wrapping_mul(GOLDEN_RATIO);
    product ^ product >> 32
}

/// Extends each lane's hash with the bits of `block` that are in `mask`.
#[inline(never)]
pub fn extend_hashes<W: Word>(hashes: &mut Block<u64>, block: &Block<W>, mask: W) {
    run_vectorized::<W, _>(
        #[inline(always)]
        move || {
            for (hash, &lane) in hashes.iter_mut().zip(block) {
                *hash = extend_hash(*hash, (lane & mask).fold_bits());
            }
        },
    )
}

/// Returns consecutive integers from `first`.
#[inline(always)]
pub fn make_sequence<W: Word>(first: u64) -> Block<W> {
    let first = W::from_value(first.into());
    std::array::from_fn(|lane| first.add(W::from_value(lane as i128)))
}
