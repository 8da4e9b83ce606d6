//! The random number generator that puzzle files get as `crate::Rng`.

use std::ops::{Bound, RangeBounds};

/// SplitMix64. Its sequence is fixed, so a seed gives the same cases with every release.
#[derive(Clone, Debug)]
pub struct Rng(u64);

/// Defines the method that returns a uniformly distributed integer of each type.
macro_rules! define_range_methods {
    ($($integer:ident),*) => {$(
        /// Panics if `range` is empty.
        #[inline]
        pub fn $integer(&mut self, range: impl RangeBounds<$integer>) -> $integer {
            let start = match range.start_bound() {
                Bound::Included(&start) => start as i128,
                Bound::Excluded(&start) => start as i128 + 1,
                Bound::Unbounded => $integer::MIN as i128,
            };
            let end = match range.end_bound() {
                Bound::Included(&end) => end as i128 + 1,
                Bound::Excluded(&end) => end as i128,
                Bound::Unbounded => $integer::MAX as i128 + 1,
            };
            assert!(start < end, "the range is empty");
            let offset = (u128::from(self.next_u64()) * (end - start) as u128) >> 64;
            (start + offset as i128) as $integer
        }
    )*};
}

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(seed)
    }

    /// Each case has its own generator, so that it does not depend on the order of generation.
    pub fn for_case(seed: u64, index: usize) -> Self {
        Self(Self(Self(seed).next_u64() ^ index as u64).next_u64())
    }

    define_range_methods!(u8, u16, u32, u64, usize, i32, i64);

    pub fn bool(&mut self) -> bool {
        self.next_u64() >> 63 == 1
    }

    /// Returns a value in `0.0..1.0`.
    pub fn f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.usize(..=index));
        }
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}
