//! Lists directories of the repository.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct DirectoryEntry {
    /// Relative to the repository's root.
    pub path: PathBuf,
    pub name: String,
    /// A symlink is not followed.
    pub kind: fs::FileType,
}

impl DirectoryEntry {
    pub fn is_hidden(&self) -> bool {
        self.name.starts_with('.')
    }

    pub fn is_backup(&self) -> bool {
        ["~", "#", ".swp", ".bak", ".orig"].iter().any(|suffix| self.name.ends_with(suffix))
    }

    pub fn is_visible_directory(&self) -> bool {
        self.kind.is_dir() && !self.is_hidden()
    }
}

/// The result is sorted by name. A missing directory is empty.
pub fn list_directory(root: &Path, directory: impl AsRef<Path>) -> Result<Vec<DirectoryEntry>> {
    let directory = directory.as_ref();
    let convert_entry = |file: io::Result<fs::DirEntry>| {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        Ok(DirectoryEntry { path: directory.join(file.file_name()), name, kind: file.file_type()? })
    };
    let files: io::Result<Vec<_>> = match fs::read_dir(root.join(directory)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listing => listing.and_then(|listing| listing.map(convert_entry).collect()),
    };
    let mut files = files.with_context(|| format!("cannot list {}", directory.display()))?;
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Returns the files at any depth under `directory`, except hidden files and backups.
pub fn list_recursively(root: &Path, directory: &Path) -> Result<Vec<DirectoryEntry>> {
    let mut files = Vec::new();
    for file in list_directory(root, directory)? {
        if file.is_visible_directory() {
            files.extend(list_recursively(root, &file.path)?);
        } else if !file.is_hidden() && !file.is_backup() {
            files.push(file);
        }
    }
    Ok(files)
}
