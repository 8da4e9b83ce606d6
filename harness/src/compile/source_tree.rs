//! The source files of one crate, in memory.

use super::cache::CacheKey;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Paths are relative to the build directory.
#[derive(Clone)]
pub struct SourceTree {
    pub root: PathBuf,
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

impl SourceTree {
    pub fn new(root: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        let root = root.into();
        Self { files: [(root.clone(), contents.into())].into(), root }
    }

    pub fn with_file(mut self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.into(), contents.into());
        self
    }

    pub fn extend_key(&self, key: CacheKey) -> CacheKey {
        self.files.iter().fold(key.with_path(&self.root), |key, (path, contents)| {
            key.with_path(path).with(contents)
        })
    }

    pub fn write_files(&self, directory: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(path, contents)| {
            let path = directory.join(path);
            fs::create_dir_all(path.parent().unwrap_or(directory))?;
            fs::write(path, contents)
        })
    }
}
