//! The Linux sandbox: Landlock for files, seccomp for system calls, rlimits for sizes.

mod landlock_rules;
mod launcher;
mod seccomp_filters;

pub use launcher::Launcher;

use super::SpawnConfig;
use crate::limits::{COMPILER_LIMITS, MAX_COMPILER_FILE_SIZE, STACK_SIZE};
use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::ffi::OsString;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io, thread};

/// The kernel ignores a limit of 0 when core dumps are piped to a crash reporter, but not 1.
const MAX_CORE_DUMP_SIZE: usize = 1;

/// A value of this type exists only if the system supports the sandbox.
#[derive(Clone, Copy)]
pub struct Sandbox(());

impl Sandbox {
    /// Sandboxes a temporary thread, because a container may deny any of the steps.
    pub fn probe() -> Result<Self> {
        let restrict_current_thread = || -> Result<Self> {
            let ruleset = landlock_rules::create_empty_ruleset()?;
            let filter = seccomp_filters::create_compiler_filter()?;
            seccompiler::apply_filter(&filter).context("no seccomp")?;
            enforce_ruleset(&ruleset).context("no Landlock")?;
            Ok(Self(()))
        };
        thread::spawn(restrict_current_thread).join().expect("the probe does not panic")
    }

    /// Lets `rustc` and its linker read `toolchain_paths`, and write only in `build_directory`.
    pub fn restrict_compiler(
        self,
        rustc: &mut Command,
        toolchain_paths: &[PathBuf],
        build_directory: &Path,
    ) -> Result<()> {
        // The system's `cc` comes first: a wrapper such as ccache needs the home directory.
        let mut search_path = OsString::from("/usr/bin:");
        search_path.push(env::var_os("PATH").unwrap_or_default());
        rustc.env("PATH", search_path);

        let ruleset = landlock_rules::create_compiler_ruleset(toolchain_paths, build_directory)?;
        let filter = seccomp_filters::create_compiler_filter()?;
        let limits = [
            clamp_limit(Resource::Core, MAX_CORE_DUMP_SIZE),
            clamp_limit(Resource::Data, COMPILER_LIMITS.memory_size),
            // This is also the stack size of each linker thread, which counts as data.
            clamp_limit(Resource::Stack, STACK_SIZE),
            clamp_limit(Resource::Fsize, MAX_COMPILER_FILE_SIZE),
        ];
        let restrict_child = move || {
            for (resource, limit) in limits {
                setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
            }
            seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())?;
            enforce_ruleset(&ruleset)
        };
        // SAFETY: `restrict_child` only makes system calls. It neither allocates nor locks.
        unsafe { rustc.pre_exec(restrict_child) };
        Ok(())
    }

    pub fn create_launcher(self, config: SpawnConfig) -> Result<Launcher> {
        Launcher::new(config)
    }
}

/// Requires `no_new_privs`, which applying a seccomp filter sets.
fn enforce_ruleset(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes no pointers.
    check_errno(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

fn check_errno(return_value: libc::c_long) -> io::Result<()> {
    if return_value < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Lowers `limit` to the inherited hard limit, which a process cannot raise.
fn clamp_limit(resource: Resource, limit: usize) -> (Resource, u64) {
    (resource, getrlimit(resource).maximum.unwrap_or(u64::MAX).min(limit as u64))
}
