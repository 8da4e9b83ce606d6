//! What an instrumented template calls: the current candidate's values, and the step counter.
//!
//! A step is one iteration of a loop, or one evaluation of a placeholder.

use super::message::Message;
use super::protocol::*;
use std::cell::Cell;
use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::{hint, panic, process};

thread_local! {
    static LITERALS: [Cell<u64>; MAX_PLACEHOLDER_COUNT] = const { [const { Cell::new(0) }; _] };
    pub static BYTECODE: [Cell<Bytecode>; MAX_PLACEHOLDER_COUNT] =
        const { [const { Cell::new([0; _]) }; _] };
    pub static STEPS_LEFT: Cell<u64> = const { Cell::new(0) };
    /// The prefilter runs many candidates in one call of `main`, so it must not exit.
    pub static IS_PREFILTER: Cell<bool> = const { Cell::new(false) };
    static HAS_CANDIDATE: Cell<bool> = const { Cell::new(false) };
}

/// The payload with which the prefilter's run unwinds at its step limit.
pub struct StepLimitExceeded;

#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer type or `bool`")]
pub trait Value: Copy {
    const BIT_COUNT: u8;
    const IS_SIGNED: bool;
    fn to_bits(self) -> i128;
}

#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer type or `bool`")]
pub trait OwnedValue: Value {
    fn from_bits(bits: i128) -> Self;
}

macro_rules! implement_value {
    ($($name:ty: $bit_count:expr),*) => {$(
        impl Value for $name {
            const BIT_COUNT: u8 = $bit_count;
            const IS_SIGNED: bool = <$name>::MIN != 0;

            fn to_bits(self) -> i128 {
                self as i128
            }
        }

        impl OwnedValue for $name {
            #[inline(always)]
            fn from_bits(bits: i128) -> Self {
                bits as Self
            }
        }
    )*};
}

// A bit count of 0 is the width of a pointer.
implement_value!(i8: 8, i16: 16, i32: 32, i64: 64, i128: 128, isize: 0);
implement_value!(u8: 8, u16: 16, u32: 32, u64: 64, u128: 128, usize: 0);

impl Value for bool {
    const BIT_COUNT: u8 = 1;
    const IS_SIGNED: bool = false;

    fn to_bits(self) -> i128 {
        self.into()
    }
}

impl OwnedValue for bool {
    fn from_bits(bits: i128) -> Self {
        bits != 0
    }
}

impl<T: Value> Value for &T {
    const BIT_COUNT: u8 = T::BIT_COUNT;
    const IS_SIGNED: bool = T::IS_SIGNED;

    fn to_bits(self) -> i128 {
        (*self).to_bits()
    }
}

#[inline(always)]
pub fn set_literal(index: usize, literal: u64) {
    LITERALS.with(|literals| literals[index].set(literal));
}

#[inline(always)]
pub fn set_bytecode(index: usize, bytecode: Bytecode) {
    BYTECODE.with(|slots| slots[index].set(bytecode));
}

/// Replaces a literal. `_witness` is a real literal, so that `T` is inferred as a literal's type
/// is, with the fallback to `i32`.
#[inline(always)]
pub fn get_literal<const INDEX: u8, T: OwnedValue>(_witness: T) -> T {
    count_step_and_record_type::<INDEX, 0, T>();
    T::from_bits(LITERALS.with(|literals| literals[usize::from(INDEX)].get()).into())
}

/// Counts a step, and puts a record of `T` in the executable. Unlike a message at run time, the
/// record does not depend on an input that reaches the placeholder.
#[inline(always)]
pub fn count_step_and_record_type<const INDEX: u8, const OPERAND: u8, T: Value>() {
    #[repr(C)]
    struct TypeRecord([u8; TYPE_RECORD_MARKER.len()], [u8; 4]);

    if !consume_step() {
        hint::black_box(
            &const { TypeRecord(TYPE_RECORD_MARKER, [INDEX, OPERAND, T::BIT_COUNT, T::IS_SIGNED as u8]) },
        );
        stop_run();
    }
}

/// Always returns true, so that it can precede the condition of a `while`.
#[inline(always)]
pub fn count_step() -> bool {
    consume_step() || stop_run()
}

#[inline(always)]
fn consume_step() -> bool {
    let (steps_left, is_exhausted) = STEPS_LEFT.get().overflowing_sub(1);
    STEPS_LEFT.set(steps_left);
    !is_exhausted
}

#[cold]
fn stop_run() -> ! {
    if !IS_PREFILTER.get() {
        process::exit(STEP_LIMIT_STATUS);
    }
    panic::resume_unwind(Box::new(StepLimitExceeded))
}

/// Reports the step count in the exit status when it is dropped.
pub struct RunGuard {
    step_limit: u64,
}

impl Drop for RunGuard {
    fn drop(&mut self) {
        let step_count = self.step_limit - STEPS_LEFT.get();
        process::exit(STEP_COUNT_STATUS + step_count.max(1).ilog2() as i32);
    }
}

/// The first statement of `main`. Reads the message that precedes the input: the step limit, then
/// each placeholder's literal or bytecode. Returns `None` if there already is a candidate.
pub fn load_candidate() -> Option<RunGuard> {
    if IS_PREFILTER.get() || HAS_CANDIDATE.replace(true) {
        return None;
    }
    panic::set_hook(Box::new(|_| {}));
    // SAFETY: descriptor 0 is standard input, and is never closed here. `Stdin` would buffer the
    // input that follows, and so hide it from an entry that opens `/dev/stdin`.
    #[expect(unsafe_code)]
    let stdin = ManuallyDrop::new(unsafe { File::from_raw_fd(0) });
    let message = Message::read_from(&*stdin).ok()?;
    let mut fields = message.fields();
    let step_limit = fields.next_number()?;
    STEPS_LEFT.set(step_limit);
    for (index, field) in fields.enumerate() {
        match field.try_into() {
            Ok(bytes) => set_literal(index, u64::from_le_bytes(bytes)),
            Err(_) => set_bytecode(index, field.try_into().ok()?),
        }
    }
    Some(RunGuard { step_limit })
}
