//! A long-lived child process that answers requests. It is restarted after a failure.

use super::message::Message;
use super::{ProcessOutput, Runner, RunningProcess};
use anyhow::Result;
use std::mem;
use std::time::Duration;

/// A message, or how the process terminated without sending one.
pub type Response = Result<Message, ProcessOutput>;

pub struct Server<'a> {
    process: Option<RunningProcess>,
    /// Its limits apply to each response.
    pub runner: Runner<'a>,
    /// The current process's CPU time when `take_used_time` last read it.
    reported_cpu_time: Duration,
    unreported_time: Duration,
}

impl<'a> Server<'a> {
    pub fn new(runner: Runner<'a>) -> Self {
        let zero = Duration::ZERO;
        Self { process: None, runner, reported_cpu_time: zero, unreported_time: zero }
    }

    pub fn send_request(&mut self, request: &Message) -> Result<Response> {
        self.start_process()?.write_stdin(request.as_bytes());
        self.receive_response()
    }

    pub fn receive_response(&mut self) -> Result<Response> {
        let time_limit = self.runner.limits.time;
        let process = self.start_process()?;
        process.timer.limit = time_limit;
        process.timer.restart();
        loop {
            if let Some(message) = Message::take_from(process.stdout()) {
                let blocked_time = process.timer.blocked_time;
                self.unreported_time += blocked_time;
                return Ok(Ok(message));
            }
            if !process.read_more() {
                let output = self.process.take().expect("it was just started").kill()?;
                let reported_time = mem::take(&mut self.reported_cpu_time);
                self.unreported_time += output.used_time.saturating_sub(reported_time);
                return Ok(Err(output));
            }
        }
    }

    /// Returns the CPU time plus blocked time since the previous call.
    pub fn take_used_time(&mut self) -> Duration {
        if let Some(process) = &self.process {
            let cpu_time = process.timer.read_cpu_time();
            let reported_time = mem::replace(&mut self.reported_cpu_time, cpu_time);
            self.unreported_time += cpu_time.saturating_sub(reported_time);
        }
        mem::take(&mut self.unreported_time)
    }

    /// Does nothing if the process is running.
    fn start_process(&mut self) -> Result<&mut RunningProcess> {
        Ok(match &mut self.process {
            Some(process) => process,
            empty => empty.insert(self.runner.spawn_interactive()?),
        })
    }
}
