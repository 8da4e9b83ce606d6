//! Why an entry has no program to run.

use super::Diagnostic;
use crate::entry::Division;

#[derive(Debug)]
pub enum Rejection {
    TooLarge,
    InvalidCharacter {
        line: usize,
        column: usize,
        /// `None` for a byte that is not UTF-8.
        character: Option<char>,
    },
    /// The source belongs to this division, and the file's extension to the other.
    WrongExtension(Division),
    NotAClosure,
    /// The puzzle does not have this division.
    DivisionNotAllowed(Division),
    Forbidden(ForbiddenFeature),
    Compile(CompileError),
}

#[derive(Clone, Copy, Debug)]
pub enum ForbiddenFeature {
    Include,
    Environment,
    ModuleFile,
    AssemblerFile,
    Link,
}

/// A failure of `rustc` that the source caused, and not the machine.
#[derive(Debug)]
pub struct CompileError {
    pub kind: CompileErrorKind,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CompileErrorKind {
    Diagnosed,
    Timeout,
    /// A signal killed `rustc`: it exceeded its memory, stack or file size limit.
    ResourceLimit,
    /// An attribute made the crate a library.
    NoExecutable,
}

impl CompileError {
    /// The diagnostics as `rustc` would print them.
    pub fn render(&self) -> String {
        let texts = Vec::from_iter(self.diagnostics.iter().map(Diagnostic::rendered));
        texts.join("\n")
    }
}
