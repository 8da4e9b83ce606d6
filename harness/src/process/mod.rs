//! Child processes with resource limits, which never outlive the harness.

pub mod case_status;
mod child;
pub mod message;
mod output;
mod process_group;
mod program;
mod running;
mod server;
mod timer;

pub use child::run_compiler;
pub use output::{LimitViolation, Panic, ProcessOutput, Termination};
pub use program::{Invocation, Program, Runner};
pub use running::{RunningProcess, StderrSink};
pub use server::{Response, Server};
