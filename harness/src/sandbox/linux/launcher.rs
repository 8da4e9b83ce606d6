//! Spawns one program many times in the sandbox, at about the cost of an unsandboxed spawn.
//!
//! Installing a seccomp filter is slow, so one thread installs it once and every process that
//! the thread spawns inherits it. That thread needs `clone` and `execveat`, which entries must
//! not have. The filter allows them only with a random secret in an unused argument, and `exec`
//! discards the memory and registers that hold it.
//!
//! Landlock is cheap, and is applied in each process. That gives the process its own domain,
//! from which it cannot open the harness's descriptors through `/proc`.

use super::{MAX_CORE_DUMP_SIZE, check_errno, clamp_limit, landlock_rules, seccomp_filters};
use crate::limits::{ENTRY_LIMITS, KIB, STACK_SIZE};
use crate::sandbox::{SpawnConfig, SpawnedProcess, split_preload_path};
use anyhow::{Result, ensure};
use libc::{c_char, c_int, c_long, c_void};
use rustix::process::{Pid, Resource, WaitOptions, waitpid};
use std::ffi::CString;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, ptr, thread};

const MAX_OPEN_FILES: usize = 64;

pub struct Launcher {
    requests: Sender<SpawnRequest>,
    responses: Receiver<io::Result<SpawnResponse>>,
}

struct SpawnRequest {
    arguments: Vec<CString>,
    streams: [RawFd; 3],
}

struct SpawnResponse {
    process: SpawnedProcess,
    /// Why the process exited without executing the program.
    error: Option<io::Error>,
}

impl Launcher {
    pub(super) fn new(config: SpawnConfig) -> Result<Self> {
        let setup = ChildSetup::new(config)?;
        let filters = seccomp_filters::create_program_filters(setup.secret)?;
        let (requests, request_receiver) = mpsc::channel();
        let (response_sender, responses) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let installed = filters.iter().try_for_each(|filter| seccompiler::apply_filter(filter));
            let mut stack = vec![0; 4096];
            for request in request_receiver {
                let _ = response_sender.send(match &installed {
                    Ok(()) => setup.clone_process(&request, &mut stack),
                    Err(error) => Err(io::Error::other(error.to_string())),
                });
            }
        })?;
        Ok(Self { requests, responses })
    }

    /// `arguments` starts with the program's name. `streams` are standard input, output and error.
    pub fn spawn(
        &mut self,
        arguments: &[&str],
        streams: [BorrowedFd; 3],
    ) -> io::Result<SpawnedProcess> {
        let arguments = arguments.iter().copied().map(CString::new).collect::<Result<_, _>>()?;
        let request = SpawnRequest { arguments, streams: streams.map(|stream| stream.as_raw_fd()) };
        self.requests.send(request).map_err(io::Error::other)?;
        let SpawnResponse { process, error } =
            self.responses.recv().map_err(io::Error::other)??;
        if let Some(error) = error {
            waitpid(Some(process.pid), WaitOptions::empty())?;
            return Err(error);
        }
        Ok(process)
    }
}

/// Everything that the child needs before `exec`, prepared in advance because it must not allocate.
struct ChildSetup {
    secret: u64,
    executable: File,
    working_directory: Option<File>,
    environment: Vec<CString>,
    ruleset: OwnedFd,
    process_group: Pid,
    limits: [(Resource, u64); 5],
}

impl ChildSetup {
    fn new(config: SpawnConfig) -> Result<Self> {
        // Under a lower inherited limit, a correct entry could fail.
        for (resource, option, size) in [
            (Resource::Stack, 's', STACK_SIZE),
            (Resource::As, 'v', ENTRY_LIMITS.memory_size),
            (Resource::Data, 'd', ENTRY_LIMITS.memory_size),
        ] {
            ensure!(
                clamp_limit(resource, size).1 == size as u64,
                "`ulimit -H{option}` is below the {} KiB that entries may use; raise it",
                size / KIB
            );
        }
        let (directory, library) = config.preload.map(split_preload_path).unzip();
        let variable = library.map(|library| CString::new(format!("LD_PRELOAD={library}")));
        Ok(Self {
            // The system's random source keys every `RandomState`.
            secret: RandomState::new().hash_one(()),
            executable: File::open(config.executable)?,
            working_directory: directory.map(File::open).transpose()?,
            environment: Vec::from_iter(variable.transpose()?),
            ruleset: landlock_rules::create_program_ruleset(config)?,
            process_group: config.process_group,
            limits: [
                clamp_limit(Resource::Core, MAX_CORE_DUMP_SIZE),
                clamp_limit(Resource::As, config.memory_size),
                clamp_limit(Resource::Data, config.memory_size),
                clamp_limit(Resource::Stack, STACK_SIZE),
                clamp_limit(Resource::Nofile, MAX_OPEN_FILES),
            ],
        })
    }

    fn clone_process(
        &self,
        request: &SpawnRequest,
        stack: &mut [u128],
    ) -> io::Result<SpawnResponse> {
        extern "C" fn run_child(closure: *mut c_void) -> c_int {
            // SAFETY: this is `closure` below, whose thread is suspended until `exec` or exit.
            unsafe { (*closure.cast::<&mut dyn FnMut()>())() };
            127
        }

        let [argv, envp] = [&request.arguments, &self.environment].map(|strings| {
            Vec::from_iter(strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]))
        });
        let mut error = None;
        let mut closure: &mut dyn FnMut() =
            &mut || error = self.execute_program(request.streams, &argv, &envp).err();
        let mut pidfd: RawFd = -1;
        // SAFETY: the child shares this memory, but runs on `stack` and only makes system calls.
        // No flag makes the kernel read the last two arguments, which architectures order
        // differently, so both hold the secret.
        let pid = unsafe {
            libc::clone(
                run_child,
                stack.as_mut_ptr_range().end.cast(),
                libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD,
                (&raw mut closure).cast(),
                &raw mut pidfd,
                self.secret,
                self.secret,
            )
        };
        check_errno(pid.into())?;
        let process = SpawnedProcess {
            pid: Pid::from_raw(pid).expect("a process id is positive"),
            // SAFETY: `clone` has just opened this descriptor.
            pidfd: Some(unsafe { OwnedFd::from_raw_fd(pidfd) }),
        };
        Ok(SpawnResponse { process, error })
    }

    /// Runs in the child, and returns only on failure.
    fn execute_program(
        &self,
        streams: [RawFd; 3],
        argv: &[*const c_char],
        envp: &[*const c_char],
    ) -> io::Result<()> {
        let call = |number, [a, b, c, d, e]: [c_long; 5]| {
            // SAFETY: each pointer below is to a live value of the type that its call reads.
            check_errno(unsafe { libc::syscall(number, a, b, c, d, e, self.secret) })
        };
        call(libc::SYS_setpgid, [0, self.process_group.as_raw_pid().into(), 0, 0, 0])?;
        for (descriptor, stream) in (0..).zip(streams) {
            call(libc::SYS_dup3, [stream.into(), descriptor, 0, 0, 0])?;
        }
        // The harness may have inherited descriptors without close-on-exec.
        call(libc::SYS_close_range, [3, u32::MAX.into(), libc::CLOSE_RANGE_CLOEXEC.into(), 0, 0])?;
        for (resource, limit) in self.limits {
            let soft_and_hard = [limit; 2];
            let pointer = soft_and_hard.as_ptr() as c_long;
            call(libc::SYS_prlimit64, [0, resource as c_long, pointer, 0, 0])?;
        }
        if let Some(directory) = &self.working_directory {
            call(libc::SYS_fchdir, [directory.as_raw_fd().into(), 0, 0, 0, 0])?;
        }
        call(libc::SYS_landlock_restrict_self, [self.ruleset.as_raw_fd().into(), 0, 0, 0, 0])?;
        call(
            libc::SYS_execveat,
            [
                self.executable.as_raw_fd().into(),
                c"".as_ptr() as c_long,
                argv.as_ptr() as c_long,
                envp.as_ptr() as c_long,
                libc::AT_EMPTY_PATH.into(),
            ],
        )
    }
}
