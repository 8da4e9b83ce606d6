//! The resources of one search, and its connection to the caller.

use crate::solutions::Solution;
use std::time::Duration;

pub const DEFAULT_MEMORY_BYTES: usize = 2 << 30;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub timeout: Duration,
    pub thread_count: usize,
    pub memory_bytes: usize,
    /// Polled often, from every thread. The search returns its best results once this is true.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

impl Options<'_> {
    /// One thread, the default memory limit, no cancellation and no events.
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            thread_count: 1,
            memory_bytes: DEFAULT_MEMORY_BYTES,
            is_cancelled: &|| false,
            on_event: &|_| {},
        }
    }
}

pub enum Event<'a> {
    /// A solution that is shorter than all earlier ones.
    Improved(&'a Solution),
    /// Every expression of this many bytes, with only small literals, has been tried.
    Exhausted(usize),
}
