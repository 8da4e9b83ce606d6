//! A compiled program, and the runner that spawns it repeatedly.

use super::child::spawn_command;
use super::process_group::ProcessGroup;
use super::running::StderrSink;
use super::{ProcessOutput, RunningProcess};
use crate::cancel::CancellationToken;
use crate::limits::RunLimits;
use crate::sandbox::{Launcher, Sandbox, SpawnConfig, split_preload_path};
use anyhow::{Result, anyhow};
use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub struct Program {
    pub path: PathBuf,
    pub limits: RunLimits,
    pub sandbox: Option<Sandbox>,
    pub cancellation: CancellationToken,
    /// The build directory that contains `path`, unless the program is in the cache.
    pub _directory: Option<TempDir>,
}

/// What one run of a program is given.
#[derive(Default)]
pub struct Invocation<'a> {
    /// Without the program's name.
    pub arguments: Vec<&'a str>,
    pub stdin: Cow<'a, [u8]>,
}

/// Spawns one program repeatedly. Dropping it kills the processes.
pub struct Runner<'a> {
    program: &'a Program,
    preload: Option<&'a Path>,
    launcher: Option<Launcher>,
    group: ProcessGroup,
    /// A change to the time or output limit applies from the next process.
    pub limits: RunLimits,
    pub stderr_sink: Option<StderrSink>,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program) -> Result<Self> {
        Self::with_preload(program, None)
    }

    pub fn with_preload(program: &'a Program, preload: Option<&'a Path>) -> Result<Self> {
        let (group, limits) = (ProcessGroup::new()?, program.limits);
        let config = SpawnConfig {
            executable: &program.path,
            preload,
            memory_size: limits.memory_size,
            process_group: group.id(),
        };
        let launcher =
            program.sandbox.map(|sandbox| sandbox.create_launcher(config)).transpose()?;
        Ok(Self { program, preload, launcher, group, limits, stderr_sink: None })
    }

    /// Runs the program in a fresh process, to completion.
    pub fn run(&mut self, invocation: &Invocation) -> Result<ProcessOutput> {
        self.spawn(&invocation.arguments, Some(&invocation.stdin))?.wait()
    }

    /// Spawns the program with its standard input held open.
    pub fn spawn_interactive(&mut self) -> Result<RunningProcess> {
        self.spawn(&[], None)
    }

    fn spawn(&mut self, arguments: &[&str], stdin: Option<&[u8]>) -> Result<RunningProcess> {
        let Self { program, preload, launcher, group, limits, stderr_sink } = self;
        let argv = [&["entry"], arguments].concat();
        let mut process =
            RunningProcess::start(stdin, *limits, &program.cancellation, |streams| {
                match launcher {
                    Some(launcher) => launcher.spawn(&argv, streams),
                    None => spawn_command(
                        create_command(&program.path, &argv, *preload),
                        group,
                        streams,
                    ),
                }
                .map_err(|error| explain_spawn_error(&program.path, error))
            })?;
        process.stderr_sink = *stderr_sink;
        Ok(process)
    }
}

fn create_command(executable: &Path, argv: &[&str], preload: Option<&Path>) -> Command {
    let mut command = Command::new(executable);
    command.arg0(argv[0]).args(&argv[1..]).env_clear();
    if let Some((directory, library)) = preload.map(split_preload_path) {
        command.current_dir(directory).env("LD_PRELOAD", library);
    }
    command
}

fn explain_spawn_error(executable: &Path, error: io::Error) -> anyhow::Error {
    let directory = executable.parent().unwrap_or(executable).display();
    match error.kind() {
        ErrorKind::PermissionDenied => anyhow!(
            "cannot execute programs in {directory}: {error}; if it is mounted noexec, remount \
             it, or make target/golf a symlink to a directory on another file system"
        ),
        _ => anyhow!("cannot start a program in {directory}: {error}"),
    }
}
