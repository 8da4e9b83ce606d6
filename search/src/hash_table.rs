//! A set of 64-bit hashes, each with a small payload.
//!
//! Lookups are bound by memory latency. Unlike `HashMap`, this table touches one cache line for
//! each, and can load the lines of a whole block at once.

use std::hint::black_box;

pub const PAYLOAD_BITS: u32 = 11;
const PAYLOAD_MASK: u64 = (1 << PAYLOAD_BITS) - 1;

/// Open addressing with linear probing. A slot has the high bits of a hash and a non-zero payload,
/// or is 0.
pub struct HashTable {
    slots: Vec<u64>,
    len: usize,
}

impl HashTable {
    pub fn new() -> Self {
        Self { slots: vec![0; 256], len: 0 }
    }

    #[inline]
    fn get_home_index(&self, hash: u64) -> usize {
        (hash >> (self.slots.len() as u64).leading_zeros().wrapping_add(1)) as usize
    }

    /// Returns the index of the slot that has `hash`, or else of the one where it belongs.
    #[inline]
    fn find_slot(&self, hash: u64) -> usize {
        let mut index = self.get_home_index(hash);
        while self.slots[index] != 0 && self.slots[index] ^ hash > PAYLOAD_MASK {
            index = index.wrapping_add(1) & self.slots.len().wrapping_sub(1);
        }
        index
    }

    /// Loads the slots of `hashes` into the cache, with their latencies overlapping.
    #[inline]
    pub fn prefetch(&self, hashes: &[u64]) {
        black_box(hashes.iter().fold(0, |sum, &hash| sum ^ self.slots[self.get_home_index(hash)]));
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<u16> {
        let slot = self.slots[self.find_slot(hash)];
        (slot != 0).then_some((slot & PAYLOAD_MASK) as u16)
    }

    /// `payload` must be non-zero and have at most `PAYLOAD_BITS` bits.
    #[inline]
    pub fn insert(&mut self, hash: u64, payload: u16) {
        let index = self.find_slot(hash);
        self.len += usize::from(self.slots[index] == 0);
        self.slots[index] = hash & !PAYLOAD_MASK | u64::from(payload);
        if self.len > self.slots.len() / 2 {
            self.double_capacity();
        }
    }

    #[cold]
    fn double_capacity(&mut self) {
        let slots = vec![0; self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, slots) {
            if slot != 0 {
                let index = self.find_slot(slot);
                self.slots[index] = slot;
            }
        }
    }
}
