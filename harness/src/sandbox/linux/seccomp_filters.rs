//! Seccomp filters: which system calls a sandboxed process may make.

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;

/// A system call matches if any of its rules does, or if it has none.
type SyscallRules = BTreeMap<c_long, Vec<SeccompRule>>;

/// What a program needs to start, compute, use the standard streams and panic.
const ALLOWED_SYSCALLS: &[c_long] = &[
    SYS_read,
    SYS_readv,
    SYS_pread64,
    SYS_write,
    SYS_writev,
    SYS_lseek,
    SYS_fstat,
    SYS_close,
    SYS_dup,
    SYS_ppoll,
    SYS_brk,
    SYS_mmap,
    SYS_mremap,
    SYS_mprotect,
    SYS_munmap,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sigaltstack,
    SYS_restart_syscall,
    SYS_getrandom,
    SYS_clock_gettime,
    SYS_gettimeofday,
    SYS_clock_nanosleep,
    SYS_nanosleep,
    SYS_sched_yield,
    SYS_exit,
    SYS_exit_group,
    #[cfg(target_arch = "x86_64")]
    SYS_poll,
    #[cfg(target_arch = "x86_64")]
    SYS_arch_prctl,
];

/// Calls that create a process, thread or socket. They kill the caller.
const FATAL_SYSCALLS: &[c_long] = &[
    SYS_clone3,
    SYS_execve,
    SYS_pipe2,
    SYS_socket,
    SYS_socketpair,
    SYS_kill,
    SYS_ptrace,
    SYS_io_uring_setup,
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

/// The launcher's own calls, each with the index of the unused argument that holds the secret.
const LAUNCHER_SYSCALLS: [(c_long, u8); 8] = [
    (SYS_clone, 4),
    (SYS_setpgid, 5),
    (SYS_dup3, 5),
    (SYS_close_range, 5),
    (SYS_prlimit64, 5),
    (SYS_fchdir, 5),
    (SYS_landlock_restrict_self, 5),
    (SYS_execveat, 5),
];

/// The network, access to other processes, signals, and leaving the process group.
const COMPILER_DENIED_SYSCALLS: &[c_long] = &[
    SYS_socket,
    SYS_bind,
    SYS_connect,
    SYS_io_uring_setup,
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_pidfd_getfd,
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_pidfd_send_signal,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
    SYS_setsid,
    SYS_setpgid,
];

/// The two filters that a launcher and its processes share. The stricter action applies.
///
/// A call on neither list fails with `ENOSYS`. That includes `getpid` and `gettid`,
/// which cannot be fatal, because a panic or an abort makes them.
pub fn create_program_filters(secret: u64) -> Result<[BpfProgram; 2]> {
    let mut allowed = match_syscalls(ALLOWED_SYSCALLS);
    let mut fatal = match_syscalls(FATAL_SYSCALLS);
    let mut allow = |syscall, rule| allowed.entry(syscall).or_default().push(rule);

    // Read-only, so that no file is truncated on a kernel whose Landlock does not prevent that.
    let other_flags = !(O_CLOEXEC | O_LARGEFILE) as u32;
    allow(SYS_openat, match_int(2, SeccompCmpOp::MaskedEq(other_flags.into()), O_RDONLY)?);
    // Other commands can direct signals to other processes.
    for command in [F_GETFD, F_GETFL, F_DUPFD_CLOEXEC] {
        allow(SYS_fcntl, match_int(1, SeccompCmpOp::Eq, command)?);
    }
    // Other operations reveal the thread id.
    for operation in [FUTEX_WAIT, FUTEX_WAIT_BITSET, FUTEX_WAKE] {
        allow(SYS_futex, match_int(1, SeccompCmpOp::Eq, operation | FUTEX_PRIVATE_FLAG)?);
    }
    // glibc's dynamic loader implements `fstat` with this call.
    allow(SYS_newfstatat, match_int(3, SeccompCmpOp::Eq, AT_EMPTY_PATH)?);

    for (syscall, argument_index) in LAUNCHER_SYSCALLS {
        allow(syscall, match_long(argument_index, SeccompCmpOp::Eq, secret)?);
        if [SYS_clone, SYS_execveat].contains(&syscall) {
            fatal.insert(syscall, vec![match_long(argument_index, SeccompCmpOp::Ne, secret)?]);
        }
    }
    // The allow-list is last, because it forbids adding a filter.
    Ok([
        compile_filter(fatal, SeccompAction::KillProcess, SeccompAction::Allow)?,
        compile_filter(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?,
    ])
}

/// A deny-list, because `rustc` runs none of an entry's code natively and linkers differ.
pub fn create_compiler_filter() -> Result<BpfProgram> {
    let mut denied = match_syscalls(COMPILER_DENIED_SYSCALLS);
    // `rustc` starts the linker over such a pair, which can reach no other socket.
    let other_type = match_int(1, SeccompCmpOp::Ne, SOCK_SEQPACKET | SOCK_CLOEXEC)?;
    denied.insert(SYS_socketpair, vec![match_int(0, SeccompCmpOp::Ne, AF_UNIX)?, other_type]);
    compile_filter(denied, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

fn match_syscalls(syscalls: &[c_long]) -> SyscallRules {
    syscalls.iter().map(|&syscall| (syscall, Vec::new())).collect()
}

fn match_int(argument_index: u8, operator: SeccompCmpOp, value: c_int) -> Result<SeccompRule> {
    let condition = SeccompCondition::new(argument_index, Dword, operator, value as u64)?;
    Ok(SeccompRule::new(vec![condition])?)
}

fn match_long(argument_index: u8, operator: SeccompCmpOp, value: u64) -> Result<SeccompRule> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(argument_index, Qword, operator, value)?])?)
}

fn compile_filter(
    rules: SyscallRules,
    match_action: SeccompAction,
    default_action: SeccompAction,
) -> Result<BpfProgram> {
    let architecture = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, default_action, match_action, architecture)?.try_into()?)
}
