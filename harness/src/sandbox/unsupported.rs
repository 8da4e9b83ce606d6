//! Platforms without a sandbox. These types are uninhabited, so their methods never run.

use super::{SpawnConfig, SpawnedProcess};
use anyhow::{Result, bail};
use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy)]
pub struct Sandbox(!);

pub struct Launcher(!);

impl Sandbox {
    pub fn probe() -> Result<Self> {
        bail!("it requires Linux on x86-64 or AArch64")
    }

    pub fn restrict_compiler(self, _: &mut Command, _: &[PathBuf], _: &Path) -> Result<()> {
        self.0
    }

    pub fn create_launcher(self, _: SpawnConfig) -> Result<Launcher> {
        self.0
    }
}

impl Launcher {
    pub fn spawn(&mut self, _: &[&str], _: [BorrowedFd; 3]) -> io::Result<SpawnedProcess> {
        self.0
    }
}
