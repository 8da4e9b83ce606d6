//! Runs one program on inputs, in fresh processes or in persistent mode.

use super::compiled_puzzle::CompiledPuzzle;
use crate::limits::ENTRY_LIMITS;
use crate::process::case_status::{SIGNALED, STACK_OVERFLOW};
use crate::process::message::Message;
use crate::process::{
    Invocation, LimitViolation, ProcessOutput, Program, Runner, Server, Termination,
};
use crate::repository::InputMode;
use anyhow::Result;
use rustix::process::Signal;
use std::borrow::Cow;
use std::mem;
use std::path::Path;
use std::time::Duration;

/// A case that needs longer is left to a fresh process.
const PERSISTENT_TIME_LIMIT: Duration = Duration::from_secs(1);
/// The server responds early after 1 MiB of output, and then appends at most one more case.
const MAX_RESPONSE_SIZE: usize = 4 << 20;

pub struct Executor<'a> {
    program: &'a Program,
    input_mode: InputMode,
    /// Written to standard input before each case's own input.
    pub stdin_prefix: Vec<u8>,
    pub time_limit: Duration,
    fresh_runner: Option<Runner<'a>>,
    server: Option<Server<'a>>,
    unreported_time: Duration,
}

/// A prediction of what a fresh process would do.
pub struct PersistentOutput {
    pub termination: Termination,
    pub stdout: Vec<u8>,
}

impl<'a> Executor<'a> {
    pub fn new(program: &'a Program, input_mode: InputMode) -> Self {
        Self {
            program,
            input_mode,
            stdin_prefix: Vec::new(),
            time_limit: program.limits.time,
            fresh_runner: None,
            server: None,
            unreported_time: Duration::ZERO,
        }
    }

    pub fn get_fresh_runner(&mut self) -> Result<&mut Runner<'a>> {
        let runner = match &mut self.fresh_runner {
            Some(runner) => runner,
            empty => empty.insert(Runner::new(self.program)?),
        };
        runner.limits.time = self.time_limit;
        Ok(runner)
    }

    pub fn run_fresh(&mut self, input: &str) -> Result<ProcessOutput> {
        let invocation = create_invocation(self.input_mode, &self.stdin_prefix, input);
        let output = self.get_fresh_runner()?.run(&invocation)?;
        self.unreported_time += output.used_time;
        Ok(output)
    }

    /// Returns the outputs for a prefix of `inputs`. It is empty if persistent mode failed on
    /// any of them, or if there is no `preload` library.
    pub fn run_persistent<'i>(
        &mut self,
        preload: Option<&'a Path>,
        inputs: impl Iterator<Item = &'i str>,
    ) -> Result<Vec<PersistentOutput>> {
        let prefix = self.stdin_prefix.clone();
        let runs = Vec::from_iter(inputs.map(|input| (prefix.as_slice(), input)));
        self.run_persistent_with_prefixes(preload, &runs)
    }

    /// Like [`Self::run_persistent`], with a separate `stdin_prefix` for each input.
    pub fn run_persistent_with_prefixes(
        &mut self,
        preload: Option<&'a Path>,
        runs: &[(&[u8], &str)],
    ) -> Result<Vec<PersistentOutput>> {
        let Some(preload) = preload else { return Ok(Vec::new()) };
        Ok(self.send_inputs(preload, runs)?.unwrap_or_default())
    }

    /// The sandbox makes a stack overflow, an abort and oversized statics all look like a
    /// segmentation fault. Persistent mode tells them apart, so this runs `input` there and
    /// replaces the signal in `output` with the real cause.
    pub fn diagnose_crash(
        &mut self,
        puzzle: &'a CompiledPuzzle,
        input: &str,
        output: &mut ProcessOutput,
    ) -> Result<()> {
        let Termination::Signaled(_) = output.termination else { return Ok(()) };
        let Some(preload) = puzzle.get_preload()? else { return Ok(()) };
        let cause = match self.send_inputs(preload, &[(&self.stdin_prefix.clone(), input)])? {
            Ok(outputs) => outputs.first().map(|output| output.termination).filter(|termination| {
                matches!(termination, Termination::Signaled(_) | Termination::StackOverflow)
            }),
            // The server handles every fault after `exec`, so here `exec` could not map the statics.
            Err(output) => (output.termination == Termination::Signaled(Signal::SEGV.as_raw()))
                .then_some(Termination::LimitExceeded(LimitViolation::MemorySize)),
        };
        output.termination = cause.unwrap_or(output.termination);
        Ok(())
    }

    /// Returns the CPU time plus blocked time of all runs since the previous call.
    pub fn take_used_time(&mut self) -> Duration {
        let server_time = self.server.as_mut().map(Server::take_used_time);
        mem::take(&mut self.unreported_time) + server_time.unwrap_or_default()
    }

    fn send_inputs(
        &mut self,
        preload: &'a Path,
        runs: &[(&[u8], &str)],
    ) -> Result<Result<Vec<PersistentOutput>, ProcessOutput>> {
        let mut request = Message::default();
        request.push_number(ENTRY_LIMITS.output_size as u64);
        for (prefix, input) in runs {
            let Invocation { arguments, stdin } = create_invocation(self.input_mode, prefix, input);
            request
                .push(String::from_iter(arguments.iter().flat_map(|text| [text, "\0"])))
                .push(stdin);
        }
        let server = match &mut self.server {
            Some(server) => server,
            empty => empty.insert(Server::new(Runner::with_preload(self.program, Some(preload))?)),
        };
        server.runner.limits.time = self.time_limit.min(PERSISTENT_TIME_LIMIT);
        server.runner.limits.output_size = MAX_RESPONSE_SIZE;
        Ok(server.send_request(&request)?.map(|response| parse_response(&response)))
    }
}

fn create_invocation<'i>(
    input_mode: InputMode,
    stdin_prefix: &[u8],
    input: &'i str,
) -> Invocation<'i> {
    let (arguments, stdin) = match input_mode {
        InputMode::Stdin => (Vec::new(), input),
        InputMode::Args => (input.lines().collect(), ""),
        InputMode::None => (Vec::new(), ""),
    };
    let stdin = match stdin_prefix {
        [] => Cow::Borrowed(stdin.as_bytes()),
        prefix => Cow::Owned([prefix, stdin.as_bytes()].concat()),
    };
    Invocation { arguments, stdin }
}

fn parse_response(response: &Message) -> Vec<PersistentOutput> {
    let (mut fields, mut outputs) = (response.fields(), Vec::new());
    while let (Some(status), Some(stdout)) = (fields.next_number(), fields.next()) {
        let termination = match status {
            _ if stdout.len() > ENTRY_LIMITS.output_size => {
                Termination::LimitExceeded(LimitViolation::OutputSize)
            }
            ..SIGNALED => Termination::Exited(status as i32),
            STACK_OVERFLOW => Termination::StackOverflow,
            _ => Termination::Signaled((status - SIGNALED) as i32),
        };
        outputs.push(PersistentOutput { termination, stdout: stdout.to_vec() });
    }
    outputs
}
