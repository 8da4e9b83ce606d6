//! The standard library as an entry sees it in the prefilter: its I/O goes to `streams`.

pub use std::*;

macro_rules! print_to_streams {
    ($($token:tt)*) => {
        crate::golf_template::streams::print_arguments(::std::format_args!($($token)*))
    };
}

/// Whitespace is ignored, so this serves `println!` too.
macro_rules! print_if_any {
    () => {()};
    ($($token:tt)*) => { crate::golf_template::mock_std::print!($($token)*) };
}

pub(crate) use {print_if_any as println, print_to_streams as print};

pub mod io {
    pub use super::super::streams::{Stdin, Stdin as StdinLock, Stdout, Stdout as StdoutLock};
    pub use std::io::*;

    pub fn stdin() -> Stdin {
        Stdin
    }

    pub fn stdout() -> Stdout {
        Stdout
    }
}

/// The only file that an entry can usefully read is its standard input.
pub mod fs {
    use std::io::{self, Read};
    use std::path::Path;

    pub fn read(_: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        super::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn read_to_string(_: impl AsRef<Path>) -> io::Result<String> {
        io::read_to_string(super::io::stdin())
    }
}

pub mod env {
    pub fn args() -> impl DoubleEndedIterator<Item = String> + ExactSizeIterator {
        let arguments = super::super::streams::ARGUMENTS.get().lines();
        Vec::from_iter(["entry"].into_iter().chain(arguments)).into_iter().map(str::to_owned)
    }
}

pub mod process {
    pub use std::process::ExitCode;

    pub fn exit(_status: i32) -> ! {
        std::panic::resume_unwind(Box::new(()))
    }
}
