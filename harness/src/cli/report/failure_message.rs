//! Why an entry failed, in one line that names the rule.

use super::escape::{escape_line, escape_path};
use crate::compile::{CompileErrorKind, ForbiddenFeature, Rejection};
use crate::entry::Division;
use crate::judge::{CaseOrigin, FailedCase, FailedInteraction, Failure};
use crate::limits::*;
use crate::process::{LimitViolation, ProcessOutput, Termination};
use rustix::process::Signal;

pub fn format_failure(failure: &Failure) -> String {
    match failure {
        Failure::Rejected(rejection) => format_rejection(rejection),
        Failure::Case(FailedCase { case, output, .. }) => {
            let origin = match &case.origin {
                CaseOrigin::File(path) => escape_path(path),
                CaseOrigin::ShrunkFile(path) => format!("{} (shrunk)", escape_path(path)),
                CaseOrigin::Generated => "a generated case".to_owned(),
            };
            match output.get_violation() {
                Some(violation) => format!("on {origin}, {}", format_limit_violation(violation)),
                None => format!("wrong answer on {origin}{}", format_crash(output)),
            }
        }
        Failure::Interaction(FailedInteraction {
            run_index, interactor_message, output, ..
        }) => {
            let violation = output.get_violation().map(format_limit_violation);
            let reason =
                violation.or(interactor_message.as_ref().map(escape_line)).unwrap_or_default();
            format!("in run {}, {reason}{}", run_index + 1, format_crash(output))
        }
        Failure::Unfair(message) => escape_line(message),
    }
}

/// Returns why a run on the user's own input gave no answer, if it gave none.
pub fn format_missing_answer(output: &ProcessOutput) -> Option<String> {
    let has_failed_silently = output.stdout.trim_ascii().is_empty() && !output.is_success();
    let silent_failure = || format!("it failed before printing anything{}", format_crash(output));
    output.get_violation().map(format_limit_violation).or(has_failed_silently.then(silent_failure))
}

fn format_limit_violation(violation: LimitViolation) -> String {
    let RunLimits { time, memory_size, output_size } = ENTRY_LIMITS;
    match violation {
        LimitViolation::CpuTime => format!("it timed out: the limit is {time:?} of CPU time"),
        LimitViolation::BlockedTime => {
            format!("it timed out: it slept or was blocked for {time:?}")
        }
        LimitViolation::OutputSize => {
            format!("it exceeded the output limit of {} KiB", output_size / KIB)
        }
        LimitViolation::MemorySize => {
            format!("it exceeded the memory limit of {} MiB", memory_size / MIB)
        }
        LimitViolation::ForbiddenSyscall => "it made a forbidden system call \
            (the rules allow one process, one thread, no network, no other programs)"
            .to_owned(),
    }
}

fn format_crash(output: &ProcessOutput) -> String {
    match output.termination {
        Termination::StackOverflow => {
            format!("; it overflowed its stack of {} MiB", STACK_SIZE / MIB)
        }
        Termination::Signaled(signal) => match Signal::from_named_raw(signal) {
            Some(Signal::ABORT) => "; it aborted".to_owned(),
            Some(Signal::SEGV) => "; a segmentation fault killed it".to_owned(),
            _ => format!("; signal {signal} killed it"),
        },
        Termination::Exited(_) | Termination::Killed | Termination::LimitExceeded(_) => {
            String::new()
        }
    }
}

fn format_rejection(rejection: &Rejection) -> String {
    match rejection {
        Rejection::TooLarge => format!("it is over the size limit of {} KiB", MAX_ENTRY_SIZE / KIB),
        Rejection::InvalidCharacter { line, column, character: Some(character) } => {
            format!("not ASCII at line {line}, column {column}: {}", describe_character(*character))
        }
        Rejection::InvalidCharacter { line, column, character: None } => {
            format!("not UTF-8 at line {line}, column {column}; save the file as UTF-8")
        }
        Rejection::WrongExtension(division) => format!(
            "this is a {division}, but is not named as one; rename it to <name>{}",
            division.extension()
        ),
        Rejection::NotAClosure => format!(
            "a {} file must be one closure expression, such as |s:&str|s.len()",
            Division::Closure.extension()
        ),
        Rejection::DivisionNotAllowed(division) => format!("this puzzle does not take {division}s"),
        Rejection::Forbidden(feature) => {
            let description = match feature {
                ForbiddenFeature::Include => {
                    "files (include!, include_str!, include_bytes!, mod x;)"
                }
                ForbiddenFeature::Environment => "environment (env!, option_env!)",
                ForbiddenFeature::ModuleFile => "files (mod x;, #[path])",
                ForbiddenFeature::AssemblerFile => "files (.incbin, .include, assembler macros)",
                ForbiddenFeature::Link => "other libraries (#[link])",
            };
            format!("compile-time loophole: the rules allow no {description}")
        }
        Rejection::Compile(error) => match error.kind {
            CompileErrorKind::Diagnosed => "it does not compile".to_owned(),
            CompileErrorKind::NoExecutable => "it does not compile to an executable".to_owned(),
            CompileErrorKind::Timeout => {
                format!("compiling timed out: the limit is {:?} of CPU time", COMPILER_LIMITS.time)
            }
            CompileErrorKind::ResourceLimit => format!(
                "it does not compile within rustc's stack, {} MiB of memory and {} MiB a file",
                COMPILER_LIMITS.memory_size / MIB,
                MAX_COMPILER_FILE_SIZE / MIB
            ),
        },
    }
}

fn describe_character(character: char) -> String {
    let remedy = match character {
        '\u{201c}' | '\u{201d}' => ", a curly quote; type \" instead",
        '\u{2018}' | '\u{2019}' => ", a curly quote; type ' instead",
        '\u{2013}' | '\u{2014}' | '\u{2212}' => ", a dash; type - instead",
        '\u{a0}' => ", a no-break space; type a space instead",
        _ => "",
    };
    format!("{} (U+{:04X}){remedy}", escape_line(character.to_string()), u32::from(character))
}
