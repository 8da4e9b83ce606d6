//! Landlock rulesets: which files a sandboxed process may open.

use crate::sandbox::SpawnConfig;
use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    path_beneath_rules,
};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

/// The newest access rights that are requested. An older kernel enforces those that it supports.
const LANDLOCK_ABI: ABI = ABI::V5;

const SHARED_LIBRARY_PATHS: [&str; 6] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store", "/etc/ld.so.cache"];
const LINKER_PATHS: [&str; 2] = ["/usr", "/bin"];

pub fn create_empty_ruleset() -> Result<OwnedFd> {
    into_descriptor(deny_all()?)
}

/// `/dev/stdin` needs no rule: it resolves to a pipe, and Landlock does not restrict pipes.
pub fn create_program_ruleset(config: SpawnConfig) -> Result<OwnedFd> {
    let execute = AccessFs::ReadFile | AccessFs::Execute;
    into_descriptor(
        deny_all()?
            .add_rules(path_beneath_rules([config.executable], execute))?
            .add_rules(path_beneath_rules(config.preload, execute))?
            .add_rules(path_beneath_rules(SHARED_LIBRARY_PATHS, execute))?,
    )
}

pub fn create_compiler_ruleset(
    toolchain_paths: &[PathBuf],
    build_directory: &Path,
) -> Result<OwnedFd> {
    let read = AccessFs::from_read(LANDLOCK_ABI);
    let write = AccessFs::from_all(LANDLOCK_ABI);
    into_descriptor(
        deny_all()?
            .add_rules(path_beneath_rules(SHARED_LIBRARY_PATHS.iter().chain(&LINKER_PATHS), read))?
            .add_rules(path_beneath_rules(toolchain_paths, read))?
            .add_rules(path_beneath_rules([build_directory, Path::new("/dev/null")], write))?,
    )
}

fn deny_all() -> Result<RulesetCreated> {
    Ok(Ruleset::default().handle_access(AccessFs::from_all(LANDLOCK_ABI))?.create()?)
}

fn into_descriptor(ruleset: RulesetCreated) -> Result<OwnedFd> {
    Option::from(ruleset).context("no Landlock")
}
