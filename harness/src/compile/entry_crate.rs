//! Builds an entry as `rustc --edition=2024 -O` does, and applies the compile-time rules.

use super::validate::{SourceKind, validate_assembly, validate_dep_info, validate_source};
use super::{CompileError, CompileErrorKind, Compiler, Diagnostic, Rejection, SourceTree};
use crate::entry::{Charset, Division, Source};
use crate::limits::ENTRY_LIMITS;
use crate::process::Program;
use anyhow::{Result, ensure};
use std::fs;

/// Every entry is compiled under this name, so that its own name cannot carry data.
pub const ENTRY_FILE: &str = "entry.rs";
const WRAPPER: &str = include_str!("wrapper.rs.in");

/// What a puzzle requires of its entries' source.
#[derive(Clone, Copy)]
pub struct EntryFormat<'a> {
    pub charset: Charset,
    pub divisions: &'a [Division],
    /// Replaces the default wrapper of a closure.
    pub driver: Option<&'a SourceTree>,
}

impl EntryFormat<'_> {
    /// Returns the crate that contains `contents` as [`ENTRY_FILE`].
    pub fn create_crate(&self, division: Division, contents: &[u8]) -> SourceTree {
        match (division, self.driver) {
            (Division::Program, _) => SourceTree::new(ENTRY_FILE, contents),
            (Division::Closure, None) => {
                SourceTree::new("wrapper.rs", WRAPPER).with_file(ENTRY_FILE, contents)
            }
            (Division::Closure, Some(driver)) => {
                driver.clone().with_file(driver.root.with_file_name(ENTRY_FILE), contents)
            }
        }
    }
}

impl Compiler {
    /// Like [`Self::build_entry`], through the cache.
    pub fn compile_entry(
        &self,
        source: &Source,
        format: EntryFormat,
    ) -> Result<Result<Program, Rejection>> {
        let tree = format.create_crate(source.division, source.bytes());
        let rules = format!("{:?}", (format.charset, format.divisions));
        let key = tree.extend_key(self.identity.clone().with(rules));
        self.get_or_build(&key, ENTRY_LIMITS, || self.build_entry(source, format))
    }

    /// Builds a program that is deleted when dropped.
    pub fn build_entry(
        &self,
        source: &Source,
        format: EntryFormat,
    ) -> Result<Result<Program, Rejection>> {
        if !format.divisions.contains(&source.division) {
            return Ok(Err(Rejection::DivisionNotAllowed(source.division)));
        }
        let kind = match validate_source(source, format.charset) {
            Ok(kind) => kind,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let emit_flag = match kind {
            SourceKind::Ordinary => "--emit=link,dep-info",
            SourceKind::UsesAssembly => "--emit=link,dep-info,llvm-ir",
            SourceKind::InvalidTokens => "--emit=metadata,dep-info",
        };
        let tree = format.create_crate(source.division, source.bytes());
        let mut build = self.run_build(&tree, &["-O", emit_flag])?;

        let directory = build.directory.path();
        let read_output = |name| fs::read_to_string(directory.join(name)).unwrap_or_default();
        let dependencies = match validate_assembly(&read_output("entry.ll"))
            .and_then(|()| validate_dep_info(&read_output("entry.d"), directory))
        {
            Ok(dependencies) => dependencies,
            Err(rejection) => return Ok(Err(rejection)),
        };
        if format.driver.is_some() && source.division == Division::Closure {
            if build.error.is_some() {
                self.ensure_driver_compiles(format)?;
            }
            ensure!(
                build.error.is_some() || dependencies.iter().any(|path| path.ends_with(ENTRY_FILE)),
                "{} never calls the entry; add `include!(\"{ENTRY_FILE}\")` to it",
                tree.root.display()
            );
        }
        if kind == SourceKind::InvalidTokens && build.error.is_none() {
            let diagnostics = vec![Diagnostic::from_message("the text is not valid Rust tokens")];
            build.error = Some(CompileError { kind: CompileErrorKind::Diagnosed, diagnostics });
        }
        Ok(self.load_program(build, ENTRY_LIMITS).map_err(Rejection::Compile))
    }

    /// Uses an entry that is itself an error. rustc then reports nothing that depends on the
    /// entry's type, so any other error is the driver's.
    fn ensure_driver_compiles(&self, format: EntryFormat) -> Result<()> {
        let tree = format.create_crate(Division::Closure, br#"compile_error!("")"#);
        let Some(mut error) = self.run_build(&tree, &["--emit=metadata"])?.error else {
            return Ok(());
        };
        error.diagnostics.retain(|diagnostic| {
            !diagnostic.spans.iter().all(|span| span.file_name.ends_with(ENTRY_FILE))
        });
        ensure!(
            error.diagnostics.is_empty(),
            "{} does not compile; correct it\n{}",
            tree.root.display(),
            error.render()
        );
        Ok(())
    }
}
