//! Exchanges data with a running process over pipes, within its time and output limits.

use super::child::Child;
use super::process_group::lock_pipe_creation;
use super::timer::{SAMPLE_INTERVAL, Timer};
use super::{LimitViolation, ProcessOutput, Termination};
use crate::cancel::CancellationToken;
use crate::limits::{KIB, RunLimits};
use crate::sandbox::SpawnedProcess;
use anyhow::Result;
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Signal;
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

const MAX_STDERR_SIZE: usize = 4 * KIB;

/// Receives standard error as it arrives.
pub type StderrSink = fn(&[u8]);

pub struct RunningProcess {
    child: Child,
    stdin: InputBuffer,
    stdout: OutputBuffer,
    stderr: OutputBuffer,
    pub(super) stderr_sink: Option<StderrSink>,
    /// Advances only while the harness waits for the process.
    pub(super) timer: Timer,
    max_output_size: usize,
    cancellation: CancellationToken,
    /// Set once there is nothing more to wait for.
    result: Option<Result<Termination>>,
}

impl RunningProcess {
    /// With `input`, standard input is closed after it. Without, it stays open.
    pub(super) fn start(
        input: Option<&[u8]>,
        limits: RunLimits,
        cancellation: &CancellationToken,
        spawn: impl FnOnce([BorrowedFd; 3]) -> Result<SpawnedProcess>,
    ) -> Result<Self> {
        cancellation.ensure_active()?;
        let _guard = lock_pipe_creation();
        let (child_stdin, stdin) = io::pipe()?;
        let (stdout, child_stdout) = io::pipe()?;
        let (stderr, child_stderr) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let mut stdin =
            InputBuffer { pipe: Some(stdin), bytes: VecDeque::new(), is_complete: input.is_some() };
        // Most inputs fit in the pipe, so the process never has to wait for them.
        stdin.write(input.unwrap_or_default());
        let process = spawn([child_stdin.as_fd(), child_stdout.as_fd(), child_stderr.as_fd()])?;
        Ok(Self {
            timer: Timer::new(process.pid, limits.time),
            child: Child::new(process),
            stdin,
            stdout: OutputBuffer { pipe: Some(stdout), bytes: Vec::new() },
            stderr: OutputBuffer { pipe: Some(stderr), bytes: Vec::new() },
            stderr_sink: None,
            max_output_size: limits.output_size,
            cancellation: cancellation.clone(),
            result: None,
        })
    }

    /// The standard output that has been read so far.
    pub fn stdout(&mut self) -> &mut Vec<u8> {
        &mut self.stdout.bytes
    }

    /// Waits for more output. Returns false once the process has terminated or exceeded a limit.
    pub fn read_more(&mut self) -> bool {
        let initial_size = self.stdout.bytes.len();
        let mut poll_interval = Duration::from_micros(50);
        while self.result.is_none() && self.stdout.bytes.len() == initial_size {
            self.result = self.handle_next_event(&mut poll_interval).transpose();
        }
        self.result.is_none()
    }

    /// Never blocks. If the process has closed its standard input, `bytes` are discarded.
    pub fn write_stdin(&mut self, bytes: &[u8]) {
        self.stdin.write(bytes);
    }

    /// Gives the caller a blocking standard input. Waiting for it is not limited.
    pub fn take_stdin(&mut self) -> io::Result<PipeWriter> {
        let pipe = self.stdin.pipe.take().ok_or(io::ErrorKind::BrokenPipe)?;
        rustix::io::ioctl_fionbio(&pipe, false)?;
        self.timer.allows_blocking = true;
        Ok(pipe)
    }

    pub fn wait(mut self) -> Result<ProcessOutput> {
        while self.read_more() {}
        self.kill()
    }

    /// Kills the process unless it has terminated.
    pub fn kill(self) -> Result<ProcessOutput> {
        let cpu_time = self.child.final_cpu_time.unwrap_or_else(|| self.timer.read_cpu_time());
        Ok(ProcessOutput {
            termination: self.result.unwrap_or(Ok(Termination::Killed))?,
            used_time: cpu_time + self.timer.blocked_time,
            stdout: self.stdout.bytes,
            stderr: self.stderr.bytes,
        })
    }

    /// Returns the termination if the event ends the run.
    fn handle_next_event(&mut self, poll_interval: &mut Duration) -> Result<Option<Termination>> {
        self.cancellation.ensure_active()?;
        let is_closed = self.stdout.pipe.is_none() && self.stderr.pipe.is_none();
        if is_closed && let Some(termination) = self.child.try_wait()? {
            return Ok(Some(classify_termination(termination, &self.stderr.bytes)));
        }

        // Without a descriptor to wait on, poll for the exit with exponential backoff.
        let must_poll = is_closed && self.child.pidfd().is_none();
        if must_poll {
            *poll_interval = SAMPLE_INTERVAL.min(*poll_interval * 2);
        }
        let stdin = self.stdin.pipe.as_ref().filter(|_| !self.stdin.bytes.is_empty());
        let start_time = Instant::now();
        let [stdin_is_ready, stdout_is_ready, stderr_is_ready, _] = poll_descriptors(
            [
                (stdin.map(AsFd::as_fd), PollFlags::OUT),
                (self.stdout.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
                (self.stderr.pipe.as_ref().map(AsFd::as_fd), PollFlags::IN),
                (self.child.pidfd().filter(|_| is_closed), PollFlags::IN),
            ],
            if must_poll { *poll_interval } else { SAMPLE_INTERVAL },
        )?;
        if stdin_is_ready {
            self.stdin.write(&[]);
        }
        if stdout_is_ready {
            self.stdout.read()?;
        }
        if stderr_is_ready {
            let new_bytes = self.stderr.read()?;
            self.stderr_sink.inspect(|sink| sink(new_bytes));
            self.stderr.bytes.drain(..self.stderr.bytes.len().saturating_sub(MAX_STDERR_SIZE));
        }
        let is_too_large = self.stdout.bytes.len() > self.max_output_size;
        let violation = is_too_large.then_some(LimitViolation::OutputSize);
        Ok(violation.or(self.timer.advance(start_time.elapsed())).map(Termination::LimitExceeded))
    }
}

struct InputBuffer {
    pipe: Option<PipeWriter>,
    /// Not yet written to the pipe.
    bytes: VecDeque<u8>,
    /// Whether to close the pipe once `bytes` is empty.
    is_complete: bool,
}

impl InputBuffer {
    /// Appends `bytes`, and writes as much as the pipe accepts.
    fn write(&mut self, bytes: &[u8]) {
        let Some(pipe) = &self.pipe else { return };
        self.bytes.extend(bytes);
        match rustix::io::write(pipe, self.bytes.make_contiguous()) {
            Ok(size) => drop(self.bytes.drain(..size)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => self.bytes.clear(),
        }
        if self.is_complete && self.bytes.is_empty() {
            self.pipe = None;
        }
    }
}

struct OutputBuffer {
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl OutputBuffer {
    /// Returns the bytes that it appended.
    fn read(&mut self) -> Result<&[u8]> {
        let initial_size = self.bytes.len();
        self.bytes.reserve(4 * KIB);
        if let Some(pipe) = &self.pipe
            && rustix::io::read(pipe, spare_capacity(&mut self.bytes))? == 0
        {
            self.pipe = None;
        }
        Ok(&self.bytes[initial_size..])
    }
}

/// Waits until a descriptor is ready or `timeout` has passed, and returns which are ready.
fn poll_descriptors(
    descriptors: [(Option<BorrowedFd>, PollFlags); 4],
    timeout: Duration,
) -> Result<[bool; 4]> {
    let to_poll_fd = |&(fd, flags): &(Option<_>, _)| Some(PollFd::from_borrowed_fd(fd?, flags));
    let mut poll_fds = Vec::from_iter(descriptors.iter().filter_map(to_poll_fd));
    match poll(&mut poll_fds, Some(&Timespec::try_from(timeout)?)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut readiness = poll_fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(descriptors.map(|(fd, _)| fd.is_some() && readiness.next() == Some(true)))
}

/// Recognises the signals that the sandbox's limits cause.
fn classify_termination(termination: Termination, stderr: &[u8]) -> Termination {
    match termination {
        Termination::Signaled(signal) if signal == Signal::SYS.as_raw() => {
            Termination::LimitExceeded(LimitViolation::ForbiddenSyscall)
        }
        // The standard library reports a failed allocation only with this message.
        Termination::Signaled(_)
            if String::from_utf8_lossy(stderr).contains("memory allocation of") =>
        {
            Termination::LimitExceeded(LimitViolation::MemorySize)
        }
        _ => termination,
    }
}
