//! What the commands share: the global options, a repository and a judge.

use super::report::{escape, output, warnings};
use crate::entry::{Entry, Origin};
use crate::judge::Judge;
use crate::progress::Progress;
use crate::repository::{Puzzle, Repository};
use crate::sandbox::Sandbox;
use anyhow::{Result, bail};
use std::convert::Infallible;
use std::env;
use std::path::{Path, PathBuf};

#[derive(Clone, clap::Args)]
pub struct GlobalOptions {
    /// The repository [default: found by searching upward]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Compile and run entries without the sandbox
    #[arg(long, global = true, env = "GOLF_NO_SANDBOX", value_parser = parse_switch)]
    pub no_sandbox: bool,
}

/// Any other value, including an empty one, keeps the sandbox on.
fn parse_switch(value: &str) -> Result<bool, Infallible> {
    Ok(["1", "true", "yes"].contains(&value.to_lowercase().as_str()))
}

/// The result of a command that could do its job.
pub enum CommandStatus {
    Success,
    EntryFailed,
}

impl CommandStatus {
    pub fn from_pass(is_pass: bool) -> Self {
        if is_pass { Self::Success } else { Self::EntryFailed }
    }
}

pub struct CommandContext {
    pub repository: Repository,
    pub judge: Judge,
    pub options: GlobalOptions,
    /// Why there is no sandbox, although the user did not turn it off.
    sandbox_error: Option<String>,
}

impl CommandContext {
    pub fn open(options: &GlobalOptions) -> Result<Self> {
        let repository = Repository::open(options.root.as_deref())?;
        let (sandbox, sandbox_error) = match (!options.no_sandbox).then(Sandbox::probe) {
            Some(Ok(sandbox)) => (Some(sandbox), None),
            Some(Err(error)) => (None, Some(format!("this system has no sandbox: {error}"))),
            None => (None, None),
        };
        if sandbox.is_none() {
            let reason = sandbox_error.as_deref().unwrap_or("--no-sandbox");
            output::print_note(&warnings::format_no_sandbox(reason));
        }
        let judge = Judge::new(&repository.root, sandbox)?;
        Ok(Self { repository, judge, options: options.clone(), sandbox_error })
    }

    /// Refuses a file from outside the checkout if it would run without a sandbox.
    pub fn ensure_entry_trusted(&self, entry: &Entry) -> Result<()> {
        if let (Origin::Outside, Some(error)) = (entry.origin, &self.sandbox_error) {
            let path = entry.path.display();
            bail!("{path} is outside solutions/, and {error}; if you trust it, add --no-sandbox");
        }
        Ok(())
    }

    pub fn load_entry(&self, file: &Path, puzzle: Option<&str>) -> Result<Entry> {
        let entry = self.repository.load_entry(file, puzzle)?;
        self.ensure_entry_trusted(&entry)?;
        Ok(entry)
    }

    /// Fails if any of the puzzle's files is broken, so that this is found before judging starts.
    pub fn load_puzzle(&self, name: &str) -> Result<Puzzle> {
        let puzzle = self.repository.load_puzzle(name)?;
        puzzle.ignored_files.iter().for_each(warnings::warn_about_ignored_file);
        let _spinner = Progress::Labelled(escape::escape_line(name)).start_compile_spinner();
        self.judge.validate_puzzle(&puzzle)?;
        Ok(puzzle)
    }

    pub fn load_puzzles(&self, names: impl IntoIterator<Item = String>) -> Result<Vec<Puzzle>> {
        names.into_iter().map(|name| self.load_puzzle(&name)).collect()
    }

    pub fn warn_about_ignored_files(&self) -> Result<()> {
        self.repository.find_ignored_files()?.iter().for_each(warnings::warn_about_ignored_file);
        Ok(())
    }

    /// Returns `path`, which is relative to the root, as seen from the current directory.
    pub fn get_relative_path(&self, path: &Path) -> PathBuf {
        let path = self.repository.root.join(path);
        path.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(&path).to_owned()
    }
}

pub fn create_progress(entry: &Entry) -> Progress {
    Progress::Labelled(escape::escape_path(&entry.path))
}

/// How the user runs the harness. Cargo sets `CARGO` for the programs that it runs.
pub fn get_program_name() -> &'static str {
    if env::var_os("CARGO").is_some() { "cargo golf" } else { "golf" }
}
