//! The client of a template's prefilter. `runtime::prefilter` describes the messages.

use super::domain::Domain;
use super::space::Block;
use super::suite::Test;
use crate::limits::KIB;
use crate::process::message::Message;
use crate::process::{Program, Runner, Server};
use crate::repository::InputMode;
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

const MAX_CASE_COUNT: usize = 12;
const MAX_INPUT_SIZE: usize = 64 * KIB;
/// The most expressions of one placeholder that a request contains.
const MAX_BYTECODE_COUNT: u64 = 1 << 13;
/// The process is then replaced, which frees the memory that its runs have leaked.
const MAX_PROCESS_AGE: Duration = Duration::from_millis(250);

/// Each thread needs its own.
pub struct Prefilter<'a> {
    server: Server<'a>,
    domains: &'a [Domain],
    input_mode: InputMode,
    start_time: Instant,
}

/// The result of filtering a non-empty prefix of a block.
pub struct Survivors {
    pub tried_count: u64,
    pub offsets: Vec<u64>,
}

impl<'a> Prefilter<'a> {
    pub fn new(program: &'a Program, domains: &'a [Domain], input_mode: InputMode) -> Result<Self> {
        let server = Server::new(Runner::new(program)?);
        Ok(Self { server, domains, input_mode, start_time: Instant::now() })
    }

    /// Returns `None` if a candidate terminates the process or exceeds `time_limit`.
    pub fn filter_block(
        &mut self,
        block: &Block,
        tests: &[&Test],
        time_limit: Duration,
    ) -> Result<Option<Survivors>> {
        self.server.runner.limits.time = time_limit;
        if self.start_time.elapsed() > MAX_PROCESS_AGE {
            let _ = self.server.send_request(&Message::default())?;
            self.start_time = Instant::now();
        }
        let small_tests =
            tests.iter().copied().filter(|test| test.get_input_size() <= MAX_INPUT_SIZE);
        let tests = Vec::from_iter(small_tests.take(MAX_CASE_COUNT));
        let request = self.create_request(block.clone(), &tests);
        let Ok(response) = self.server.send_request(&request)? else { return Ok(None) };

        let mut fields = response.fields();
        let mut numbers = std::iter::from_fn(|| fields.next_number());
        let tried_count = numbers.next().context("the prefilter's response is invalid")?;
        let rejection_counts = Vec::from_iter(numbers.by_ref().take(tests.len()));
        let offsets = Vec::from_iter(numbers);
        let mut run_count = offsets.len() as u64;
        for (test, rejection_count) in tests.iter().zip(rejection_counts).rev() {
            run_count += rejection_count;
            test.record_runs(run_count, rejection_count);
        }
        Ok(Some(Survivors { tried_count, offsets }))
    }

    fn create_request(&self, mut block: Block, tests: &[&Test]) -> Message {
        let mut request = Message::default();
        request.push_number(tests.len() as u64);
        for case in tests.iter().filter_map(|test| test.get_case()) {
            for input_mode in [InputMode::Stdin, InputMode::Args] {
                request.push(if input_mode == self.input_mode { &case.input } else { "" });
            }
            request.push(&case.expected);
        }
        for (index, _) in
            self.domains.iter().enumerate().filter(|(_, domain)| domain.is_expression())
        {
            block.truncate_axis(index, MAX_BYTECODE_COUNT);
        }
        for (domain, &axis) in self.domains.iter().zip(&block.0) {
            request.push_number(axis.first).push_number(axis.count).push(domain.get_bytecode(axis));
        }
        request
    }
}
