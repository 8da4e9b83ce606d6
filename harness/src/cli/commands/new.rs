//! `new`: creates a small working puzzle, and a repository around it if there is none.

use super::names::ensure_safe_name;
use crate::cli::context::{CommandStatus, GlobalOptions, get_program_name};
use crate::cli::report::{escape, output};
use crate::repository::{CASES, Repository, SOLUTIONS};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

const PUZZLE_FILES: [(&str, &str); 5] = [
    ("README.md", include_str!("new/README.md.in")),
    ("example.in", "21\n"),
    ("example.out", "63\n"),
    ("reference.rs", include_str!("new/reference.rs.in")),
    ("generator.rs", include_str!("new/generator.rs.in")),
];
/// It also makes git track the directory.
const WRITE_UP: &str = "# `PUZZLE`\n\nHow the entries in this directory work.\n";
const REPOSITORY_FILES: [(&str, &str); 3] = [
    ("README.md", "# Rust golf\n\nRun `golf bytes` to rank the entries in `solutions/`.\n"),
    (".gitignore", "/target/\n/drafts/\n/idea.rs\n/idea.fn.rs\n"),
    (".gitattributes", "# Entries are scored by the byte.\nsolutions/**/*.rs -text\n"),
];

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  golf new my-puzzle")]
pub struct Args {
    /// The puzzle's name, in letters, digits, - and _
    puzzle: String,
}

pub fn run_command(options: &GlobalOptions, Args { puzzle }: Args) -> Result<CommandStatus> {
    ensure_safe_name(&puzzle)?;
    let directory = path::absolute(options.root.as_deref().unwrap_or(Path::new(".")))?;
    let mut files: Vec<(PathBuf, String)> = Vec::new();
    let repository = Repository::open(options.root.as_deref());
    let root = if should_create_repository(&directory, repository.as_ref().ok())? {
        files.extend(REPOSITORY_FILES.map(|(name, text)| (name.into(), text.to_owned())));
        directory
    } else {
        repository?.root
    };

    let puzzle_directory = Path::new(CASES).join(&puzzle);
    let mut siblings = fs::read_dir(root.join(CASES)).into_iter().flatten().flatten();
    // Some file systems are case-insensitive.
    ensure!(
        !siblings.any(|sibling| sibling.file_name().eq_ignore_ascii_case(&puzzle)),
        "{} already exists; choose another name",
        puzzle_directory.display()
    );
    files.extend(
        PUZZLE_FILES
            .map(|(name, text)| (puzzle_directory.join(name), text.replace("PUZZLE", &puzzle))),
    );
    files.push((
        Path::new(SOLUTIONS).join(&puzzle).join("README.md"),
        WRITE_UP.replace("PUZZLE", &puzzle),
    ));
    files.retain(|(path, _)| root.join(path).symlink_metadata().is_err());
    for (path, text) in &files {
        create_file(&root.join(path), text)
            .with_context(|| format!("cannot write {}", path.display()))?;
        output::write_stdout(&format!("Created {}\n", escape::escape_path(path)))?;
    }
    output::write_stdout(&format!(
        "\nEdit the files in {CASES}/{puzzle}/, write an entry, then run:\n  \
         {} check idea.rs --puzzle {puzzle} --watch\n",
        get_program_name()
    ))?;
    Ok(CommandStatus::Success)
}

/// Whether `directory` is missing or holds only hidden files, and is not part of a repository's
/// own `cases/` or `solutions/`.
fn should_create_repository(directory: &Path, repository: Option<&Repository>) -> Result<bool> {
    let is_inside =
        |root: &Path| [CASES, SOLUTIONS].iter().any(|name| directory.starts_with(root.join(name)));
    if repository.is_some_and(|repository| is_inside(&repository.root)) {
        return Ok(false);
    }
    match fs::read_dir(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        files => {
            Ok(files?.flatten().all(|file| file.file_name().as_encoded_bytes().starts_with(b".")))
        }
    }
}

fn create_file(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(text.as_bytes())
}
