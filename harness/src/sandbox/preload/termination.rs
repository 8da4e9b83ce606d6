//! Turns an exit, an abort or a segmentation fault into the end of one case.

use crate::case_status::{SIGNALED, STACK_OVERFLOW};
use std::ffi::c_int;
use std::ptr;

const SIGABRT: c_int = 6;
const SIGSEGV: c_int = 11;
const SIG_IGN: usize = 1;
const SA_SIGINFO: c_int = 4;
const SA_ONSTACK: c_int = 0x0800_0000;
const SA_NODEFER: c_int = 0x4000_0000;

/// A fault at most this far below the server's frame is a stack overflow.
const STACK_REGION_SIZE: usize = 16 << 20;

/// `struct sigaction` in sigaction(2).
#[repr(C)]
struct SignalAction {
    handler: usize,
    mask: [u64; 16],
    flags: c_int,
    restorer: usize,
}

/// The start of `siginfo_t` in sigaction(2).
#[repr(C)]
struct SignalInfo {
    _number_errno_and_code: [c_int; 3],
    fault_address: usize,
}

/// `stack_t` in sigaltstack(2).
#[repr(C)]
struct SignalStack {
    start: *mut u8,
    flags: c_int,
    size: usize,
}

/// Larger than `jmp_buf` on every architecture.
static mut JUMP_BUFFER: [u128; 64] = [0; _];
static mut STATUS: u64 = 0;
static mut STACK_TOP: usize = 0;

unsafe extern "C" {
    fn _setjmp(buffer: *mut [u128; 64]) -> c_int;
    fn _longjmp(buffer: *mut [u128; 64], value: c_int) -> !;
    fn __sigaction(signal: c_int, action: &SignalAction, old_action: *mut SignalAction) -> c_int;
    fn sigaltstack(stack: &SignalStack, old_stack: *mut SignalStack) -> c_int;
}

/// Returns the status of the case, whether `call_main` returns or calls `end_case`.
///
/// `_setjmp` returns twice, so this frame must keep no local state across it.
#[inline(never)]
pub fn catch_termination(call_main: &mut dyn FnMut() -> c_int) -> u64 {
    // SAFETY: there is one thread. The frames that a jump skips belong to the finished case.
    unsafe {
        if _setjmp(&raw mut JUMP_BUFFER) == 0 {
            exit(call_main());
        }
        (&raw const STATUS).read_volatile()
    }
}

pub fn end_case(status: u64) -> ! {
    // SAFETY: only a running case calls this, so the frame of `catch_termination` is live.
    unsafe {
        STATUS = status;
        _longjmp(&raw mut JUMP_BUFFER, 1)
    }
}

pub fn install_fault_handler() {
    extern "C" fn handle_fault(signal: c_int, info: &SignalInfo) {
        // SAFETY: there is one thread.
        let depth = unsafe { STACK_TOP }.wrapping_sub(info.fault_address);
        end_case(if depth < STACK_REGION_SIZE { STACK_OVERFLOW } else { SIGNALED + signal as u64 });
    }

    let buffer = vec![0; 64 << 10].leak();
    let stack = SignalStack { start: buffer.as_mut_ptr(), flags: 0, size: buffer.len() };
    let flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    let handler = (handle_fault as *const ()).expose_provenance();
    // SAFETY: the stack is never freed, and the handler has the signature for `SA_SIGINFO`.
    unsafe {
        STACK_TOP = (&raw const stack).addr();
        sigaltstack(&stack, ptr::null_mut());
        let action = SignalAction { handler, mask: [0; _], flags, restorer: 0 };
        __sigaction(SIGSEGV, &action, ptr::null_mut());
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn exit(status: c_int) -> ! {
    end_case((status as u8).into())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn abort() -> ! {
    end_case(SIGNALED + SIGABRT as u64)
}

// The standard library calls the next three to install its signal handlers. Without them, each
// case would make a dozen system calls.

#[unsafe(no_mangle)]
extern "C" fn signal() -> usize {
    SIG_IGN
}

#[unsafe(no_mangle)]
extern "C" fn sigaction(_: c_int, _: usize, old_action: Option<&mut SignalAction>) -> c_int {
    if let Some(old_action) = old_action {
        old_action.handler = SIG_IGN;
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_getattr_np() -> c_int {
    const ENOSYS: c_int = 38;
    ENOSYS
}
