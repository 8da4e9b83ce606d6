//! Replaces the program's standard streams with memory buffers.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs::File;
use std::os::fd::{FromRawFd, OwnedFd};
use std::{io, ptr, slice};

/// One `read` of a pipe returns at most this many bytes.
const PIPE_CAPACITY: usize = 64 << 10;
const STDIN_PATHS: [&CStr; 3] = [c"/dev/stdin", c"/dev/fd/0", c"/proc/self/fd/0"];

static mut UNREAD_STDIN: *const [u8] = &[];
static mut UNUSED_STDOUT: *mut [u8] = &mut [];

unsafe extern "C" {
    fn __read(descriptor: c_int, buffer: *mut c_void, size: usize) -> isize;
    fn __write(descriptor: c_int, buffer: *const c_void, size: usize) -> isize;
    fn __open64(path: *const c_char, flags: c_int, ...) -> c_int;
}

/// Moves descriptors 0 and 1 to other numbers, so that a call that is not intercepted here fails
/// instead of corrupting the protocol.
pub fn take_standard_streams() -> io::Result<(File, File)> {
    // SAFETY: both descriptors are open, and nothing else owns them.
    let [stdin, stdout] = unsafe { [OwnedFd::from_raw_fd(0), OwnedFd::from_raw_fd(1)] };
    Ok((stdin.try_clone()?.into(), stdout.try_clone()?.into()))
}

/// Returns the result of `run_case` and the number of bytes that it wrote to `stdout`.
pub fn redirect<T>(stdin: &[u8], stdout: &mut [u8], run_case: impl FnOnce() -> T) -> (T, usize) {
    let capacity = stdout.len();
    // SAFETY: there is one thread, and the program runs only while both buffers are borrowed.
    unsafe {
        (UNREAD_STDIN, UNUSED_STDOUT) = (stdin, stdout);
        (run_case(), capacity - UNUSED_STDOUT.len())
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn read(descriptor: c_int, buffer: *mut c_void, size: usize) -> isize {
    // SAFETY: `buffer` has room for `size` bytes, and `redirect` has set the static.
    unsafe {
        if descriptor != 0 {
            return __read(descriptor, buffer, size);
        }
        let (chunk, rest) =
            (*UNREAD_STDIN).split_at(UNREAD_STDIN.len().min(size).min(PIPE_CAPACITY));
        ptr::copy_nonoverlapping(chunk.as_ptr(), buffer.cast(), chunk.len());
        UNREAD_STDIN = rest;
        chunk.len() as isize
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn write(descriptor: c_int, buffer: *const c_void, size: usize) -> isize {
    // SAFETY: `buffer` holds `size` bytes, and `redirect` has set the static.
    unsafe {
        match descriptor {
            1 => {
                let (chunk, rest) = (*UNUSED_STDOUT).split_at_mut(UNUSED_STDOUT.len().min(size));
                chunk.copy_from_slice(slice::from_raw_parts(buffer.cast(), chunk.len()));
                UNUSED_STDOUT = rest;
                if UNUSED_STDOUT.is_empty() {
                    crate::termination::end_case(0);
                }
            }
            2 => {}
            _ => return __write(descriptor, buffer, size),
        }
    }
    size as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open64(path: *const c_char, flags: c_int, mut rest: ...) -> c_int {
    // SAFETY: `path` is a C string, and the standard library always passes a mode.
    unsafe {
        let is_stdin = STDIN_PATHS.contains(&CStr::from_ptr(path));
        if is_stdin { 0 } else { __open64(path, flags, rest.next_arg::<c_int>()) }
    }
}

/// The standard library polls descriptors 0 to 2 at start-up, and would reopen the closed ones.
#[unsafe(no_mangle)]
extern "C" fn poll() -> c_int {
    0
}
