//! The two calls for collecting a child process that `rustix` does not provide.

use rustix::process::Pid;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;
use std::{io, mem};

/// An inherited ignored `SIGCHLD` makes the kernel discard exit statuses, in `rustc` too.
pub fn restore_child_signal() {
    // SAFETY: the default disposition runs no code.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Returns the exit status and the CPU time of `pid`, if it has terminated.
pub fn try_wait(pid: Pid) -> io::Result<Option<(ExitStatus, Duration)>> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values of the types that the call writes.
    match unsafe { libc::wait4(pid.as_raw_pid(), &mut status, libc::WNOHANG, &mut usage) } {
        ..0 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => {
            let [user_time, system_time] = [usage.ru_utime, usage.ru_stime]
                .map(|time| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32));
            Ok(Some((ExitStatus::from_raw(status), user_time + system_time)))
        }
    }
}
