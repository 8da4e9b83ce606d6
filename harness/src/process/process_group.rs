//! A process group that is killed when the harness terminates, even by `SIGKILL`.

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

/// Its leader is a shell that waits on a pipe from the harness, and kills the group when the
/// kernel closes that pipe. Unlike a parent-death signal, that reaches a linker that `rustc`
/// started, and works on macOS.
pub struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    pub fn new() -> Result<Self> {
        let _guard = lock_pipe_creation();
        let leader = Command::new("/bin/sh")
            .args(["-c", "read _; kill -s KILL 0"])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start /bin/sh")?;
        Ok(Self { leader })
    }

    pub fn id(&self) -> Pid {
        Pid::from_child(&self.leader)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = kill_process_group(self.id(), Signal::KILL);
        let _ = self.leader.wait();
    }
}

/// Must be held from creating pipes until their process has started. macOS marks a new pipe
/// close-on-exec in a second step, so another thread's child could keep it open.
pub fn lock_pipe_creation() -> Option<MutexGuard<'static, ()>> {
    static LOCK: Mutex<()> = Mutex::new(());
    if cfg!(target_os = "linux") { None } else { LOCK.lock().ok() }
}
