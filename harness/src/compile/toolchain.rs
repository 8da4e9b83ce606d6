//! Finds `rustc`, its version and the files that it needs.

use super::cache::CacheKey;
use anyhow::{Context, Result, ensure};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const REMEDY: &str = "install Rust from https://rustup.rs, and check that `rustc --version` works";
const MIN_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

pub struct Toolchain {
    sysroot: PathBuf,
    /// The compiler itself. The one on `PATH` is usually rustup's proxy, which is slower and
    /// would need access to the home directory.
    pub rustc: PathBuf,
    pub identity: CacheKey,
}

impl Toolchain {
    /// Runs `rustc` in `directory`, so that a toolchain file there applies.
    pub fn find(directory: &Path) -> Result<Self> {
        let proxy = env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .flat_map(|directory| path::absolute(directory.join("rustc")))
            .find(|rustc| rustc.is_file())
            .with_context(|| format!("there is no rustc on PATH; {REMEDY}"))?;
        let sysroot =
            read_stdout(Command::new(&proxy).arg("--print=sysroot").current_dir(directory))?;
        let sysroot = PathBuf::from(sysroot.trim_end());
        let rustc = sysroot.join("bin/rustc");
        let identity = CacheKey::default().with_metadata_of(&proxy)?;
        Ok(Self { identity: identity.with_metadata_of(&rustc).context(REMEDY)?, sysroot, rustc })
    }

    pub fn ensure_supported_version(&self) -> Result<()> {
        let parse_version =
            |version: &str| Vec::from_iter(version.split('.').take(2).flat_map(str::parse::<u32>));
        let details = read_stdout(Command::new(&self.rustc).arg("-vV"))?;
        let version = details.lines().find_map(|line| line.strip_prefix("release: "));
        let version = version.unwrap_or("of unknown version");
        ensure!(
            parse_version(version) >= parse_version(MIN_VERSION),
            "{} is Rust {version}, but the rules require {MIN_VERSION} or later; \
             run `rustup update`, or select another toolchain",
            self.rustc.display()
        );
        Ok(())
    }

    /// The sysroot, and what a packaged toolchain keeps outside it: the targets of its symlinks,
    /// and the shared libraries of `rustc`.
    pub fn list_required_paths(&self) -> Vec<PathBuf> {
        let mut paths =
            Vec::from(["", "bin/rustc", "lib", "lib/rustlib"].map(|path| self.sysroot.join(path)));
        collect_symlinks(&self.sysroot.join("lib/rustlib"), &mut paths);
        // See ld.so(8). Each line is `NAME => PATH (ADDRESS)`, or `PATH (ADDRESS)`.
        let mut loader = Command::new(&self.rustc);
        let libraries = read_stdout(loader.env_clear().env("LD_TRACE_LOADED_OBJECTS", "1"));
        paths.extend(
            libraries.unwrap_or_default().lines().filter_map(|line| {
                Some(PathBuf::from(line.get(line.find('/')?..line.rfind(" (")?)?))
            }),
        );
        paths
    }
}

/// A Landlock rule for a symlink applies to its target.
fn collect_symlinks(directory: &Path, paths: &mut Vec<PathBuf>) {
    for file in fs::read_dir(directory).into_iter().flatten().flatten() {
        match file.file_type() {
            Ok(kind) if kind.is_symlink() => paths.push(file.path()),
            Ok(kind) if kind.is_dir() && file.file_name() != "src" => {
                collect_symlinks(&file.path(), paths);
            }
            _ => {}
        }
    }
}

fn read_stdout(command: &mut Command) -> Result<String> {
    let output = command.output();
    let program = command.get_program().display();
    let output = output.with_context(|| format!("cannot run {program}; {REMEDY}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} fails; {REMEDY}\n{}", stderr.trim_end());
    Ok(String::from_utf8(output.stdout)?)
}
