//! Loads puzzles, cases and entries from disk.

mod cases;
mod directory;
mod modules;
mod puzzle;
mod settings;

pub use cases::{CaseFile, IncompleteCases};
pub use puzzle::{Puzzle, PuzzleFile};
pub use settings::InputMode;

use crate::entry::{Division, Entry, Origin};
use anyhow::{Context, Result, bail, ensure};
use directory::{DirectoryEntry, list_directory};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

pub const SOLUTIONS: &str = "solutions";
pub const CASES: &str = "cases";

pub struct Repository {
    pub root: PathBuf,
}

/// What a command-line argument names.
pub enum Target {
    Puzzle(String),
    File(Entry),
}

/// A file that is skipped, although it may have been meant to count.
pub struct IgnoredFile {
    pub path: PathBuf,
    pub reason: IgnoreReason,
}

pub enum IgnoreReason {
    Symlink,
    Backup,
    OutsidePuzzleDirectory,
    NotAnEntry,
    UndeclaredModule,
}

impl Repository {
    /// Opens `root`, or else the repository that contains the current directory.
    pub fn open(root: Option<&Path>) -> Result<Self> {
        let is_root = |path: &&Path| [SOLUTIONS, CASES].iter().all(|name| path.join(name).is_dir());
        let current_directory = env::current_dir()?;
        let root = match root {
            Some(root) => Some(root).filter(is_root).with_context(|| {
                format!("--root {} must contain solutions/ and cases/", root.display())
            }),
            None => current_directory.ancestors().find(is_root).context(
                "no directory at or above this one contains solutions/ and cases/; \
                 pass --root DIR, or run `golf new PUZZLE` in an empty directory",
            ),
        };
        Ok(Self { root: root?.canonicalize()? })
    }

    pub fn list_puzzles(&self) -> Result<Vec<String>> {
        let files = [list_directory(&self.root, SOLUTIONS)?, list_directory(&self.root, CASES)?];
        let directories = files.into_iter().flatten().filter(DirectoryEntry::is_visible_directory);
        Ok(Vec::from_iter(BTreeSet::from_iter(directories.map(|directory| directory.name))))
    }

    pub fn load_puzzle(&self, name: &str) -> Result<Puzzle> {
        self.load_puzzle_with(name, IncompleteCases::Reject)
    }

    pub fn load_puzzle_with(
        &self,
        name: &str,
        incomplete_cases: IncompleteCases,
    ) -> Result<Puzzle> {
        self.ensure_puzzle_exists(name)?;
        Puzzle::load(&self.root, name, incomplete_cases)
    }

    pub fn load_entries(&self, puzzle: &str) -> Result<Vec<Entry>> {
        let directory = Path::new(SOLUTIONS).join(puzzle);
        if self.root.join(&directory).is_symlink() {
            return Ok(Vec::new());
        }
        let files = list_directory(&self.root, directory)?.into_iter().filter(is_entry);
        files.map(|file| self.load_solution(file.path, puzzle)).collect()
    }

    /// Returns the files under `solutions/` that are not judged.
    pub fn find_ignored_files(&self) -> Result<Vec<IgnoredFile>> {
        let mut ignored_files = Vec::new();
        for top_level in list_directory(&self.root, SOLUTIONS)? {
            if top_level.is_visible_directory() {
                let files = list_directory(&self.root, &top_level.path)?.into_iter();
                let files = files.filter(|file| !is_entry(file));
                ignored_files.extend(
                    files.flat_map(|file| classify_ignored(file, IgnoreReason::NotAnEntry)),
                );
            } else {
                ignored_files
                    .extend(classify_ignored(top_level, IgnoreReason::OutsidePuzzleDirectory));
            }
        }
        Ok(ignored_files)
    }

    /// `argument` is a puzzle's name, its directory, or a file. `puzzle` is the file's puzzle.
    pub fn resolve_target(&self, argument: &Path, puzzle: Option<&str>) -> Result<Target> {
        let name = argument.file_name().unwrap_or(argument.as_os_str()).to_string_lossy();
        if name.ends_with(".rs") || argument.is_file() && self.ensure_puzzle_exists(&name).is_err()
        {
            return self.load_entry(argument, puzzle).map(Target::File);
        }
        self.ensure_puzzle_exists(&name)?;
        Ok(Target::Puzzle(name.into_owned()))
    }

    /// A file in `solutions/<puzzle>/` needs no `puzzle`. A symlink counts as its target.
    pub fn load_entry(&self, file: &Path, puzzle: Option<&str>) -> Result<Entry> {
        let canonical_path =
            file.canonicalize().with_context(|| format!("cannot read {}", file.display()))?;
        if let Some(directory) = canonical_path.parent()
            && directory.parent() == Some(&self.root.join(SOLUTIONS))
        {
            let directory_name = directory.file_name().unwrap_or_default().to_string_lossy();
            let path = canonical_path.strip_prefix(&self.root)?;
            return self.load_solution(path.into(), puzzle.unwrap_or(&directory_name));
        }
        let Some(puzzle) = puzzle else {
            bail!(
                "{} is {}outside solutions/<puzzle>/; add --puzzle with one of: {}",
                file.display(),
                if file.is_symlink() { "a symlink to a file " } else { "" },
                self.list_puzzles()?.join(", ")
            );
        };
        Entry::from_file(file, Origin::Outside, puzzle)
    }

    fn load_solution(&self, path: PathBuf, puzzle: &str) -> Result<Entry> {
        let entry = Entry::from_file(&self.root.join(&path), Origin::Solutions, puzzle)?;
        Ok(Entry { path, ..entry })
    }

    fn ensure_puzzle_exists(&self, puzzle: &str) -> Result<()> {
        let puzzles = self.list_puzzles()?;
        ensure!(
            puzzles.iter().any(|name| name == puzzle),
            "there is no puzzle `{puzzle}`; the puzzles are: {}",
            puzzles.join(", ")
        );
        Ok(())
    }
}

fn is_entry(file: &DirectoryEntry) -> bool {
    file.kind.is_file() && !file.is_hidden() && Division::parse_file_name(&file.name).is_some()
}

/// Returns `None` for a write-up, and for a hidden file such as `.DS_Store`.
fn classify_ignored(file: DirectoryEntry, default_reason: IgnoreReason) -> Option<IgnoredFile> {
    let reason = match () {
        () if file.is_backup() => IgnoreReason::Backup,
        () if file.name == "README.md" => return None,
        () if file.is_hidden() && !file.name.ends_with(".rs") => return None,
        () if file.kind.is_symlink() => IgnoreReason::Symlink,
        () => default_reason,
    };
    Some(IgnoredFile { path: file.path, reason })
}
