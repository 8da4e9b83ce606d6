//! Persistent mode: a library for `LD_PRELOAD` that runs an unmodified program on many cases.
//!
//! It replaces the call to the program's `main` with a request loop. For each case it restores the
//! program's statics and thread-locals, empties its heap, and calls `main`. The standard streams
//! are memory buffers, so a typical case makes no system call.
//!
//! A request is the output limit, then each case's NUL-terminated arguments and standard input.
//! The response is the status and standard output of one or more of those cases, in order.
//!
//! Results are only a prediction: the judge repeats any wrong one in a fresh process. The
//! process has one thread, which every `unsafe` access to a static relies on.
#![cfg(all(target_os = "linux", target_env = "gnu"))]
#![allow(unsafe_code)]

#[path = "../../process/case_status.rs"]
mod case_status;
mod heap;
#[allow(dead_code, reason = "the harness uses the rest")]
#[path = "../../process/message.rs"]
mod message;
mod snapshot;
mod streams;
mod termination;

use message::Message;
use snapshot::Snapshot;
use std::ffi::{c_char, c_int, c_void};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{mem, ptr};

/// A response is sent early when it reaches either limit.
const MAX_RESPONSE_TIME: Duration = Duration::from_millis(100);
const MAX_RESPONSE_SIZE: usize = 1 << 20;

type Main = unsafe extern "C" fn(c_int, *const *const c_char, *const *const c_char) -> c_int;
type StartMain = unsafe extern "C" fn(Main, c_int, usize, usize, usize, usize, usize) -> c_int;

static PROGRAM_MAIN: OnceLock<Main> = OnceLock::new();

unsafe extern "C" {
    fn dlsym(handle: isize, name: *const c_char) -> *const c_void;
    safe fn clearenv() -> c_int;
    safe fn _exit(status: c_int) -> !;
}

/// The program's entry point calls this with the address of its `main`.
#[unsafe(no_mangle)]
unsafe extern "C" fn __libc_start_main(
    main: Main,
    argc: c_int,
    argv: usize,
    init: usize,
    fini: usize,
    rtld_fini: usize,
    stack_end: usize,
) -> c_int {
    const RTLD_NEXT: isize = -1;

    extern "C" fn run_server(_: c_int, _: *const *const c_char, _: *const *const c_char) -> c_int {
        _exit(serve_requests().is_err().into())
    }

    PROGRAM_MAIN.get_or_init(|| main);
    // SAFETY: glibc defines the symbol with this signature.
    unsafe {
        let start: StartMain = mem::transmute(dlsym(RTLD_NEXT, c"__libc_start_main".as_ptr()));
        start(run_server, argc, argv, init, fini, rtld_fini, stack_end)
    }
}

fn serve_requests() -> io::Result<()> {
    clearenv();
    let (requests, mut responses) = streams::take_standard_streams()?;
    termination::install_fault_handler();
    let snapshot = Snapshot::take().ok_or(io::ErrorKind::OutOfMemory)?;
    loop {
        let response = run_cases(&Message::read_from(&requests)?, &snapshot);
        responses.write_all(response.as_bytes())?;
    }
}

fn run_cases(request: &Message, snapshot: &Snapshot) -> Message {
    let main = PROGRAM_MAIN.get().expect("it is set before the server starts");
    let start_time = Instant::now();
    let mut fields = request.fields();
    let max_output_size = fields.next_number().expect("the request is complete") as usize;
    // The extra byte shows the harness that the limit was exceeded.
    let mut stdout = vec![0; max_output_size + 1];
    let (mut response, mut argv) = (Message::default(), Vec::new());
    while let (Some(arguments), Some(stdin)) = (fields.next(), fields.next()) {
        argv.clear();
        argv.push(c"entry".as_ptr());
        argv.extend(arguments.split_inclusive(|&byte| byte == 0).map(|a| a.as_ptr().cast()));
        let argc = argv.len();
        argv.push(ptr::null());

        snapshot.restore();
        let (status, output_size) = streams::redirect(stdin, &mut stdout, || {
            // SAFETY: `argv` is NULL-terminated, and its terminator is also the empty environment.
            let mut call_main = || unsafe { main(argc as c_int, argv.as_ptr(), &argv[argc]) };
            heap::use_arena(|| termination::catch_termination(&mut call_main))
        });
        response.push_number(status).push(&stdout[..output_size]);
        if start_time.elapsed() > MAX_RESPONSE_TIME || response.as_bytes().len() > MAX_RESPONSE_SIZE
        {
            break;
        }
    }
    response
}
