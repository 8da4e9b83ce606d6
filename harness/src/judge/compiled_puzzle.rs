//! A puzzle together with its compiled programs.

use super::host::Host;
use super::support_programs::{compile_host, compile_preload, compile_reference};
use crate::compile::Compiler;
use crate::parallel::run_workers;
use crate::process::Program;
use crate::repository::Puzzle;
use anyhow::Result;
use std::path::Path;
use std::sync::OnceLock;

pub struct CompiledPuzzle<'a> {
    pub definition: &'a Puzzle,
    pub(super) compiler: &'a Compiler,
    pub(super) reference: Option<Program>,
    host: Option<Program>,
    preload: OnceLock<Option<Program>>,
}

impl<'a> CompiledPuzzle<'a> {
    pub fn new(compiler: &'a Compiler, definition: &'a Puzzle) -> Result<Self> {
        let compile_functions = [compile_host, compile_reference];
        let mut programs = run_workers(2, |index| compile_functions[index](compiler, definition))?;
        let (reference, host) = (programs.pop().flatten(), programs.pop().flatten());
        Ok(Self { definition, compiler, reference, host, preload: OnceLock::new() })
    }

    /// The puzzle must have a generator, validator, checker or interactor.
    pub(super) fn start_host(&self) -> Result<Host<'_>> {
        Host::new(self.definition, self.host.as_ref().expect("the puzzle has a host"))
    }

    /// The library for persistent mode, compiled on first use.
    pub fn get_preload(&self) -> Result<Option<&Path>> {
        if self.preload.get().is_none() {
            let _ = self.preload.set(compile_preload(self.compiler)?);
        }
        Ok(self.preload.wait().as_ref().map(|library| library.path.as_path()))
    }
}
