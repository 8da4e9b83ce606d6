//! Compiles entries and puzzle programs, with `rustc` in the sandbox.

pub mod cache;
mod diagnostic;
mod entry_crate;
mod rejection;
mod source_tree;
pub mod toolchain;
mod validate;

pub use diagnostic::{Diagnostic, Level, Span};
pub use entry_crate::{ENTRY_FILE, EntryFormat};
pub use rejection::{CompileError, CompileErrorKind, ForbiddenFeature, Rejection};
pub use source_tree::SourceTree;

use crate::cancel::CancellationToken;
use crate::limits::{MIB, RunLimits};
use crate::process::{ProcessOutput, Program, Termination, run_compiler};
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, bail, ensure};
use cache::{Cache, CacheKey};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};
use tempfile::TempDir;
use toolchain::Toolchain;

/// The name of every crate, and so of its executable.
const CRATE_NAME: &str = "entry";
/// With less free space, a failure that points at no source is attributed to the disk.
const MIN_FREE_SPACE: usize = 32 * MIB;

pub struct Compiler {
    toolchain: Toolchain,
    toolchain_paths: OnceLock<Vec<PathBuf>>,
    sandbox: Option<Sandbox>,
    cancellation: CancellationToken,
    pub cache: Cache,
    /// Changes with the toolchain, the harness, and whether the sandbox is in use.
    pub identity: CacheKey,
}

/// One run of `rustc`. Dropping it deletes its files.
pub struct Build {
    pub directory: TempDir,
    pub error: Option<CompileError>,
}

impl Compiler {
    pub fn new(
        root: &Path,
        sandbox: Option<Sandbox>,
        cancellation: CancellationToken,
    ) -> Result<Self> {
        let (toolchain, cache) = (Toolchain::find(root)?, Cache::open(root)?);
        let identity = toolchain.identity.clone().with([u8::from(sandbox.is_some())]);
        let identity = identity.with_metadata_of(&env::current_exe()?)?;
        if !cache.has_pass(&identity) {
            toolchain.ensure_supported_version()?;
            cache.record_pass(&identity);
        }
        let toolchain_paths = OnceLock::new();
        Ok(Self { toolchain, toolchain_paths, sandbox, cancellation, cache, identity })
    }

    /// Builds a program that is deleted when dropped. The rules for entries do not apply.
    pub fn build_program(
        &self,
        tree: &SourceTree,
        flags: &[&str],
        limits: RunLimits,
    ) -> Result<Result<Program, CompileError>> {
        Ok(self.load_program(self.run_build(tree, flags)?, limits))
    }

    /// Like [`Self::build_program`], through the cache.
    pub fn compile_program(
        &self,
        tree: &SourceTree,
        flags: &[&str],
        limits: RunLimits,
    ) -> Result<Result<Program, CompileError>> {
        let key = tree.extend_key(self.toolchain.identity.clone().with(flags.join(" ")));
        self.get_or_build(&key, limits, || self.build_program(tree, flags, limits))
    }

    /// Fails if the machine, and not the source, makes `rustc` fail.
    pub fn run_build(&self, tree: &SourceTree, flags: &[&str]) -> Result<Build> {
        let build = self.run_rustc(tree, flags)?;
        let has_span = |diagnostic: &Diagnostic| !diagnostic.spans.is_empty();
        if build.error.as_ref().is_some_and(|error| !error.diagnostics.iter().any(has_span)) {
            self.ensure_toolchain_works(build.directory.path())?;
        }
        Ok(build)
    }

    /// Returns `None` if `tree` does not compile. The MIR has the arithmetic of `-O`, but is not
    /// optimised, so no code of the standard library is inlined.
    pub fn emit_mir(&self, tree: &SourceTree) -> Result<Option<String>> {
        let flags = ["--emit=mir", "-Cdebug-assertions=off", "-Coverflow-checks=off"];
        let build = self.run_build(tree, &flags)?;
        let mir = fs::read_to_string(build.directory.path().join("entry.mir"));
        Ok(mir.ok().filter(|_| build.error.is_none()))
    }

    fn get_or_build<E>(
        &self,
        key: &CacheKey,
        limits: RunLimits,
        build: impl FnOnce() -> Result<Result<Program, E>>,
    ) -> Result<Result<Program, E>> {
        let _lock = self.cache.find_program(key).is_none().then(|| self.cache.lock_program(key));
        let path = match self.cache.find_program(key) {
            Some(path) => path,
            None => match build()? {
                Ok(program) => self.cache.store_program(key, &program.path)?,
                error => return Ok(error),
            },
        };
        Ok(Ok(self.create_program(path, limits, None)))
    }

    fn load_program(&self, build: Build, limits: RunLimits) -> Result<Program, CompileError> {
        let path = build.directory.path().join(CRATE_NAME);
        match build.error {
            Some(error) => Err(error),
            None if path.is_file() => Ok(self.create_program(path, limits, Some(build.directory))),
            None => Err(CompileError { kind: CompileErrorKind::NoExecutable, diagnostics: vec![] }),
        }
    }

    fn create_program(
        &self,
        path: PathBuf,
        limits: RunLimits,
        directory: Option<TempDir>,
    ) -> Program {
        let cancellation = self.cancellation.clone();
        Program { path, limits, sandbox: self.sandbox, cancellation, _directory: directory }
    }

    fn ensure_toolchain_works(&self, build_directory: &Path) -> Result<()> {
        let file_system = rustix::fs::statvfs(build_directory)?;
        ensure!(
            file_system.f_bavail.saturating_mul(file_system.f_frsize) >= MIN_FREE_SPACE as u64,
            "no space left on the device of {}; compiling needs {} MiB free",
            build_directory.parent().unwrap_or(build_directory).display(),
            MIN_FREE_SPACE / MIB
        );
        let control = self.run_rustc(&SourceTree::new("main.rs", "fn main(){}"), &[])?;
        let Some(error) = control.error else { return Ok(()) };
        let sandbox_remedy = match self.sandbox {
            Some(_) => {
                ". If so, it cannot run in the sandbox: install Rust with rustup and `cc` \
                        under /usr, or add --no-sandbox"
            }
            None => "",
        };
        bail!(
            "rustc cannot build even an empty program; it needs a C compiler, `cc`, and room under \
             `ulimit -a` and any disk quota. Check that plain `rustc` works{sandbox_remedy}\n{}",
            error.render()
        )
    }

    fn run_rustc(&self, tree: &SourceTree, flags: &[&str]) -> Result<Build> {
        let directory = self.cache.create_build_directory()?;
        let path = directory.path();
        tree.write_files(path).with_context(|| format!("cannot write in {}", path.display()))?;

        let mut rustc = Command::new(&self.toolchain.rustc);
        rustc.args([
            "--edition=2024",
            "--error-format=json",
            "-Awarnings",
            "--crate-name",
            CRATE_NAME,
        ]);
        rustc.args(flags).arg(&tree.root).current_dir(path).env_clear().env("TMPDIR", path);
        // This makes a nightly compiler reject unstable features, as a stable one does.
        rustc.env("RUSTC_BOOTSTRAP", "-1");
        // The linker is found through these.
        for name in ["PATH", "SDKROOT", "DEVELOPER_DIR"] {
            rustc.envs(env::var_os(name).map(|value| (name, value)));
        }
        if let Some(sandbox) = self.sandbox {
            let readable =
                self.toolchain_paths.get_or_init(|| self.toolchain.list_required_paths());
            sandbox.restrict_compiler(&mut rustc, readable, path)?;
        }
        let error = parse_error(&run_compiler(rustc, &self.cancellation)?);
        Ok(Build { directory, error })
    }
}

fn parse_error(output: &ProcessOutput) -> Option<CompileError> {
    let kind = match output.termination {
        Termination::Exited(0) => return None,
        Termination::Exited(_) => CompileErrorKind::Diagnosed,
        _ if output.is_timeout() => CompileErrorKind::Timeout,
        _ => CompileErrorKind::ResourceLimit,
    };
    Some(CompileError { kind, diagnostics: Diagnostic::parse_errors(&output.stdout) })
}
