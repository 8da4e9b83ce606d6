//! One child process: spawning it with `Command`, waiting for it, and killing it.

use super::process_group::ProcessGroup;
use super::{ProcessOutput, RunningProcess, Termination};
use crate::cancel::CancellationToken;
use crate::limits::COMPILER_LIMITS;
use crate::sandbox::{SpawnedProcess, try_wait};
use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::Duration;

/// Dropping it kills the process.
pub struct Child {
    process: SpawnedProcess,
    /// Set once the process has been waited for.
    pub final_cpu_time: Option<Duration>,
}

impl Child {
    pub fn new(process: SpawnedProcess) -> Self {
        Self { process, final_cpu_time: None }
    }

    pub fn pidfd(&self) -> Option<BorrowedFd<'_>> {
        self.process.pidfd.as_ref().map(AsFd::as_fd)
    }

    /// Returns `None` while the process is running.
    pub fn try_wait(&mut self) -> Result<Option<Termination>> {
        let Some((status, cpu_time)) = try_wait(self.process.pid)? else { return Ok(None) };
        self.final_cpu_time = Some(cpu_time);
        let Some(signal) = status.signal() else {
            return Ok(status.code().map(Termination::Exited));
        };
        ensure!(
            ![Signal::KILL, Signal::XCPU].map(Signal::as_raw).contains(&signal),
            "the system killed a child process with signal {signal}; \
             check the free memory and `ulimit -t`, and try again"
        );
        Ok(Some(Termination::Signaled(signal)))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.final_cpu_time.is_none() {
            let pid = self.process.pid;
            let _ = kill_process(pid, Signal::KILL);
            let _ = rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()));
        }
    }
}

pub fn spawn_command(
    mut command: Command,
    group: &ProcessGroup,
    streams: [BorrowedFd; 3],
) -> io::Result<SpawnedProcess> {
    let [stdin, stdout, stderr] = streams.map(|stream| stream.try_clone_to_owned());
    command.stdin(stdin?).stdout(stdout?).stderr(stderr?).process_group(group.id().as_raw_pid());
    Ok(SpawnedProcess { pid: Pid::from_child(&command.spawn()?), pidfd: None })
}

/// Runs `command` to completion. Its standard error is merged into the result's `stdout`.
pub fn run_compiler(command: Command, cancellation: &CancellationToken) -> Result<ProcessOutput> {
    let group = ProcessGroup::new()?;
    let message = format!("cannot start {}", command.get_program().display());
    let spawn = |[stdin, stdout, _]: [BorrowedFd; 3]| {
        spawn_command(command, &group, [stdin, stdout, stdout]).context(message)
    };
    RunningProcess::start(Some(b""), COMPILER_LIMITS, cancellation, spawn)?.wait()
}
