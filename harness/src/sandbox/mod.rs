//! The sandbox for `rustc`, entries and puzzle programs. The `golf` binary has no other `unsafe`
//! code, apart from the vector dispatch of the expression search.
//!
//! `preload/` is not a submodule: it is the source of the library that implements persistent
//! mode inside the sandbox, and the harness compiles it with `rustc`.
#![allow(unsafe_code)]

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod linux;
        pub use linux::{Launcher, Sandbox};
    }
    _ => {
        mod unsupported;
        pub use unsupported::{Launcher, Sandbox};
    }
}
mod wait;

pub use wait::{restore_child_signal, try_wait};

use rustix::process::Pid;
use std::os::fd::OwnedFd;
use std::path::Path;

/// How to start a program.
#[derive(Clone, Copy)]
pub struct SpawnConfig<'a> {
    pub executable: &'a Path,
    /// A shared library for `LD_PRELOAD`.
    pub preload: Option<&'a Path>,
    pub memory_size: usize,
    pub process_group: Pid,
}

/// A child process that has not been waited for.
pub struct SpawnedProcess {
    pub pid: Pid,
    /// Becomes readable when the process exits.
    pub pidfd: Option<OwnedFd>,
}

/// Returns a working directory for the process and the value of `LD_PRELOAD` relative to it,
/// because that variable cannot hold a path with a space or a colon.
pub fn split_preload_path(library: &Path) -> (&Path, String) {
    let file_name = library.file_name().unwrap_or_default();
    (library.parent().unwrap_or(library), format!("./{}", file_name.display()))
}
