//! A puzzle's directory, loaded but not yet compiled.

use super::cases::{CaseFile, CaseLoader, IncompleteCases};
use super::directory::{DirectoryEntry, list_recursively};
use super::modules::load_source_tree;
use super::settings::{InputMode, Settings};
use super::{CASES, IgnoreReason, IgnoredFile, SOLUTIONS};
use crate::compile::cache::CacheKey;
use crate::compile::{EntryFormat, SourceTree};
use crate::entry::Charset;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const SETTINGS_FILE: &str = "puzzle.toml";
/// These hold entries for the tests.
const FIXTURE_DIRECTORIES: [&str; 2] = ["wrong", "accepted"];

/// The Rust files that a puzzle may have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PuzzleFile {
    Reference,
    Generator,
    Validator,
    Checker,
    Driver,
    Interactor,
}

impl PuzzleFile {
    const ALL: [Self; 6] = {
        use PuzzleFile::*;
        [Reference, Generator, Validator, Checker, Driver, Interactor]
    };

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Reference => "reference.rs",
            Self::Generator => "generator.rs",
            Self::Validator => "validator.rs",
            Self::Checker => "checker.rs",
            Self::Driver => "driver.rs",
            Self::Interactor => "interactor.rs",
        }
    }
}

pub struct Puzzle {
    pub name: String,
    pub settings: Settings,
    pub case_files: Vec<CaseFile>,
    pub sources: BTreeMap<PuzzleFile, SourceTree>,
    pub ignored_files: Vec<IgnoredFile>,
    /// Changes with anything that can change a verdict.
    pub fingerprint: String,
}

impl Puzzle {
    pub(super) fn load(root: &Path, name: &str, incomplete_cases: IncompleteCases) -> Result<Self> {
        let directory = Path::new(CASES).join(name);
        let files = list_recursively(root, &directory)?;
        for file in files.iter().filter(|file| !file.kind.is_file()) {
            let is_document = file.name.ends_with(".md");
            let path = file.path.display();
            ensure!(is_document, "{path} is not a regular file; replace it with a copy");
        }
        let find_path =
            |name| files.iter().map(|file| &file.path).find(|&path| *path == directory.join(name));

        let settings = match find_path(SETTINGS_FILE) {
            Some(path) => Settings::from_file(&root.join(path))
                .with_context(|| format!("invalid settings in {}", path.display()))?,
            None => Settings::default(),
        };
        let mut sources = BTreeMap::new();
        for file in PuzzleFile::ALL {
            if let Some(path) = find_path(file.file_name()) {
                sources.insert(file, load_source_tree(root, path)?);
            }
        }
        let has_reference = sources.contains_key(&PuzzleFile::Reference);
        let loader =
            CaseLoader { root, input_mode: settings.input, has_reference, incomplete_cases };
        let mut case_files = loader.load_cases(&files)?;
        if case_files.is_empty() && has_reference && settings.input == InputMode::None {
            let path = directory.join(PuzzleFile::Reference.file_name());
            case_files.push(CaseFile { path, input: String::new(), output: None });
        }

        let ignored_files = find_unused_files(&directory, &files, &sources)?;
        let fingerprint = compute_fingerprint(&settings, &case_files, &sources);
        let puzzle = Self {
            name: name.to_owned(),
            settings,
            case_files,
            sources,
            ignored_files,
            fingerprint,
        };
        puzzle.ensure_consistent()?;
        ensure!(
            puzzle.has_generated_cases()
                || !puzzle.case_files.is_empty()
                || incomplete_cases == IncompleteCases::Skip,
            "the puzzle `{name}` has no cases; add {CASES}/{name}/example.in and example.out, or a \
             generator.rs or interactor.rs, or rename {SOLUTIONS}/{name}/ to match its directory \
             in {CASES}/"
        );
        Ok(puzzle)
    }

    pub fn has(&self, file: PuzzleFile) -> bool {
        self.sources.contains_key(&file)
    }

    /// Whether a seed and a case count have any effect.
    pub fn has_generated_cases(&self) -> bool {
        self.has(PuzzleFile::Generator) || self.has(PuzzleFile::Interactor)
    }

    /// The path is relative to the repository's root.
    pub fn get_path(&self, file: PuzzleFile) -> PathBuf {
        Path::new(CASES).join(&self.name).join(file.file_name())
    }

    pub fn get_entry_format(&self) -> EntryFormat<'_> {
        EntryFormat {
            charset: if self.settings.ascii { Charset::Ascii } else { Charset::Utf8 },
            divisions: &self.settings.divisions,
            driver: self.sources.get(&PuzzleFile::Driver),
        }
    }

    fn ensure_consistent(&self) -> Result<()> {
        use PuzzleFile::*;
        if self.has(Interactor) {
            let mut unused_paths = [Reference, Generator, Validator, Checker]
                .into_iter()
                .filter(|&file| self.has(file))
                .map(|file| self.get_path(file))
                .chain(self.case_files.iter().map(|case| case.path.clone()));
            let interactor = self.get_path(Interactor);
            if let Some(path) = unused_paths.next() {
                bail!(
                    "{} would not be used, because {} judges this puzzle; remove it",
                    path.display(),
                    interactor.display()
                );
            }
            let is_stdin = self.settings.input == InputMode::Stdin;
            ensure!(
                is_stdin,
                "{} requires input = \"stdin\" in {SETTINGS_FILE}",
                interactor.display()
            );
        }
        if self.has(Generator) {
            let generator = self.get_path(Generator);
            let generator = generator.display();
            ensure!(self.has(Reference), "{generator} requires a reference.rs beside it; add one");
            let has_input = self.settings.input != InputMode::None;
            ensure!(has_input, "{generator} has no use with input = \"none\"; remove it");
        }
        Ok(())
    }
}

/// Returns the `.rs` files that nothing uses. A misspelt puzzle file is an error, because
/// without it the judge could pass a wrong entry.
fn find_unused_files(
    directory: &Path,
    files: &[DirectoryEntry],
    sources: &BTreeMap<PuzzleFile, SourceTree>,
) -> Result<Vec<IgnoredFile>> {
    let known_names = PuzzleFile::ALL.map(PuzzleFile::file_name).into_iter().chain([SETTINGS_FILE]);
    let mut unused_files = Vec::new();
    for file in files {
        let is_used = file.path == directory.join(SETTINGS_FILE)
            || sources.values().any(|tree| tree.files.contains_key(&file.path))
            || FIXTURE_DIRECTORIES.iter().any(|name| file.path.starts_with(directory.join(name)));
        let name = file.name.to_lowercase();
        let name = name.trim_suffix(".txt");
        if is_used || ![".rs", ".toml"].iter().any(|extension| name.ends_with(extension)) {
            continue;
        }
        if let Some(known) = known_names.clone().find(|known| strsim::levenshtein(known, name) <= 2)
        {
            let (path, expected) = (file.path.display(), directory.join(known));
            bail!("{path} would not be used; rename it to {}, or remove it", expected.display());
        }
        if name.ends_with(".rs") {
            let path = file.path.clone();
            unused_files.push(IgnoredFile { path, reason: IgnoreReason::UndeclaredModule });
        }
    }
    Ok(unused_files)
}

fn compute_fingerprint(
    settings: &Settings,
    case_files: &[CaseFile],
    sources: &BTreeMap<PuzzleFile, SourceTree>,
) -> String {
    let mut key = CacheKey::default().with(format!("{settings:?}"));
    for CaseFile { input, output, .. } in case_files {
        key = key.with(input).with([output.is_some().into()]).with(output.as_deref().unwrap_or(""));
    }
    sources.values().fold(key, |key, tree| tree.extend_key(key)).to_hex()
}
