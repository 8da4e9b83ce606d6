//! The request loop of the prefilter: a program that calls the template for each candidate of a
//! block, and reports those that it cannot reject.
//!
//! A request is the number of cases; each case's standard input, arguments and expected output;
//! and for each placeholder its first value, its value count and the bytecode of those values.
//! The response is the number of candidates tried, the number that each case rejected, and the
//! offsets of the survivors in the block. An empty request ends the process.

use super::message::{Fields, Message};
use super::placeholders::{IS_PREFILTER, STEPS_LEFT, StepLimitExceeded, set_bytecode, set_literal};
use super::protocol::Bytecode;
use super::streams::{Streams, has_mismatch, is_output_complete, print_arguments};
use std::any::Any;
use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

/// A candidate that needs more steps survives, and the harness runs it with a higher limit.
const BASE_STEP_LIMIT: u64 = 1 << 13;
const STEP_LIMIT_PER_BYTE: u64 = 16;
/// A response is sent early when it reaches either limit.
const MAX_SURVIVOR_COUNT: usize = 1000;
const MAX_RESPONSE_TIME: Duration = Duration::from_millis(50);
/// The number of batches between two readings of the clock.
const CLOCK_INTERVAL: u32 = 32;
/// A batch is up to this many consecutive values of the last placeholder. A mask has a bit for each.
const LANE_COUNT: u64 = u32::BITS as u64;

struct Case {
    streams: Streams,
    expected_integer: Option<i128>,
    step_limit: u64,
    rejection_count: u64,
}

/// The values of one placeholder in a block.
struct Axis<'a> {
    first: u64,
    count: u64,
    offset: u64,
    bytecode: &'a [Bytecode],
}

/// Serves a template that does its own I/O.
pub fn serve_program(call_main: impl Fn()) {
    serve_requests(
        |_, _| u32::MAX,
        |case| {
            case.streams.open();
            match panic::catch_unwind(AssertUnwindSafe(&call_main)) {
                Err(cause) if cause.is::<StepLimitExceeded>() => has_mismatch(),
                _ => !is_output_complete(),
            }
        },
    );
}

/// Serves a closure that only returns its answer. An integer is compared without formatting.
pub fn serve_closure<T: Display + 'static>(
    filter_batch: impl Fn(u64, u32) -> u32,
    call_closure: impl Fn(&'static str) -> T,
) {
    serve_requests(filter_batch, |case| {
        let is_wrong = || {
            let answer = call_closure(case.streams.stdin);
            if let Some(integer) = convert_to_integer(&answer) {
                return case.expected_integer != Some(integer);
            }
            case.streams.open();
            print_arguments(format_args!("{answer}"));
            !is_output_complete()
        };
        panic::catch_unwind(AssertUnwindSafe(is_wrong)).unwrap_or_else(|cause| {
            !cause.is::<StepLimitExceeded>() && !case.streams.expected.is_empty()
        })
    });
}

/// Returns a mask of the `count` literals from `first` that may be right for placeholder `INDEX`.
///
/// `compute_answer` calls the closure on a constant input, so that the compiler can unroll its
/// loops, and then vectorize this one.
#[inline(always)]
pub fn filter_literals<const INDEX: usize, T: 'static>(
    (first, count): (u64, u32),
    compute_answer: impl Fn() -> T,
    expected: i128,
) -> u32 {
    let compute_mask = || {
        (0..count).fold(0, |mask, lane| {
            set_literal(INDEX, first + u64::from(lane));
            STEPS_LEFT.set(BASE_STEP_LIMIT);
            let may_be_right =
                convert_to_integer(&compute_answer()).is_none_or(|answer| answer == expected);
            mask | u32::from(may_be_right) << lane
        })
    };
    panic::catch_unwind(AssertUnwindSafe(compute_mask)).unwrap_or(u32::MAX)
}

/// The type tests are resolved at compile time.
#[inline(always)]
fn convert_to_integer<T: 'static>(answer: &T) -> Option<i128> {
    macro_rules! try_types {
        ($($name:ty),*) => {
            None$(.or((answer as &dyn Any).downcast_ref::<$name>().map(|&value| value as i128)))*
        };
    }
    try_types!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize)
}

/// `filter_batch` takes the first value of a batch and its length, and returns the mask to test.
fn serve_requests(filter_batch: impl Fn(u64, u32) -> u32, is_rejected_by: impl Fn(&Case) -> bool) {
    IS_PREFILTER.set(true);
    panic::set_hook(Box::new(|_| {}));
    let mut leaked_texts = Vec::new();
    while let Ok(request) = Message::read_from(io::stdin()) {
        let mut fields = request.fields();
        let Some(case_count) = fields.next_number() else { return };
        let mut cases =
            Vec::from_iter((0..case_count).flat_map(|_| read_case(&mut fields, &mut leaked_texts)));
        let mut axes = Vec::from_iter(std::iter::from_fn(|| read_axis(&mut fields)));
        let (tried_count, survivors) =
            run_block(&mut axes, &mut cases, &filter_batch, &is_rejected_by);

        let mut response = Message::default();
        let rejection_counts = cases.iter().map(|case| case.rejection_count);
        for number in [tried_count].into_iter().chain(rejection_counts).chain(survivors) {
            response.push_number(number);
        }
        let mut stdout = io::stdout();
        stdout.write_all(response.as_bytes()).and_then(|()| stdout.flush()).expect("it is open");
    }
}

/// Returns the number of candidates tried, and the offsets of those that survive.
fn run_block(
    axes: &mut [Axis],
    cases: &mut [Case],
    filter_batch: &impl Fn(u64, u32) -> u32,
    is_rejected_by: &impl Fn(&Case) -> bool,
) -> (u64, Vec<u64>) {
    let (last_axis, outer_axes) = axes.split_last_mut().expect("there is a placeholder");
    outer_axes.iter().enumerate().for_each(|(index, axis)| axis.select_value(index, 0));
    let start_time = Instant::now();
    let (mut tried_count, mut survivors) = (0, Vec::new());
    for batch_number in 1_u32.. {
        let count = LANE_COUNT.min(last_axis.count - last_axis.offset);
        let mut mask = filter_batch(last_axis.first + last_axis.offset, count as u32);
        mask &= u32::MAX >> (LANE_COUNT - count);
        while mask != 0 {
            let lane = u64::from(mask.trailing_zeros());
            mask &= mask - 1;
            last_axis.select_value(outer_axes.len(), lane);
            let rejects = |case: &&mut Case| {
                STEPS_LEFT.set(case.step_limit);
                is_rejected_by(case)
            };
            match cases.iter_mut().find(rejects) {
                Some(case) => case.rejection_count += 1,
                None => survivors.push(tried_count + lane),
            }
        }
        tried_count += count;
        if !(last_axis.advance(count) || advance_axes(outer_axes))
            || survivors.len() >= MAX_SURVIVOR_COUNT
            || batch_number % CLOCK_INTERVAL == 0 && start_time.elapsed() > MAX_RESPONSE_TIME
        {
            break;
        }
    }
    (tried_count, survivors)
}

/// Selects the next combination of values. Returns false after the last.
fn advance_axes(axes: &mut [Axis]) -> bool {
    axes.iter_mut().enumerate().rev().any(|(index, axis)| {
        let has_value = axis.advance(1);
        axis.select_value(index, 0);
        has_value
    })
}

/// A closure's parameter is `&'static str`, so each distinct text is leaked once.
fn read_case(fields: &mut Fields, leaked_texts: &mut Vec<&'static str>) -> Option<Case> {
    let mut leak_text = |text: &str| {
        let leaked = leaked_texts.iter().copied().find(|&leaked| leaked == text);
        leaked.unwrap_or_else(|| *leaked_texts.push_mut(text.to_owned().leak()))
    };
    let (stdin, arguments) = (leak_text(fields.next_text()?), leak_text(fields.next_text()?));
    let expected = leak_text(&String::from_iter(fields.next_text()?.split_ascii_whitespace()));
    let size = stdin.len() + arguments.len() + expected.len();
    Some(Case {
        streams: Streams { stdin, arguments, expected },
        expected_integer: expected.parse().ok(),
        step_limit: BASE_STEP_LIMIT + STEP_LIMIT_PER_BYTE * size as u64,
        rejection_count: 0,
    })
}

fn read_axis<'a>(fields: &mut Fields<'a>) -> Option<Axis<'a>> {
    let (first, count) = (fields.next_number()?, fields.next_number()?);
    Some(Axis { first, count, offset: 0, bytecode: fields.next()?.as_chunks().0 })
}

impl Axis<'_> {
    /// Returns false if that wraps around to the first value.
    #[inline(always)]
    fn advance(&mut self, count: u64) -> bool {
        self.offset = if self.offset + count == self.count { 0 } else { self.offset + count };
        self.offset != 0
    }

    /// Gives placeholder `index` the value that is `lane` after the current one.
    #[inline(always)]
    fn select_value(&self, index: usize, lane: u64) {
        match self.bytecode.get((self.offset + lane) as usize) {
            Some(&bytecode) => set_bytecode(index, bytecode),
            None => set_literal(index, self.first + self.offset + lane),
        }
    }
}
