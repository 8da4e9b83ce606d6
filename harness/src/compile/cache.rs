//! Compiled programs and recorded passes, in `target/golf`.
//!
//! A file is named by a hash of everything that determined it. It is either empty or created by
//! one rename, so concurrent and interrupted runs cannot corrupt it.

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

#[derive(Clone, Default)]
pub struct CacheKey(Sha256);

impl CacheKey {
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(part.as_ref().len().to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_encoded_bytes())
    }

    /// Identifies a file that is too large to hash on every run.
    pub fn with_metadata_of(self, path: &Path) -> Result<Self> {
        let file = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(self.with(format!("{:?}", (file.ino(), file.len(), file.modified()?))))
    }

    pub fn to_hex(&self) -> String {
        self.0.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

#[derive(Clone, Copy)]
struct CacheDirectory {
    name: &'static str,
    /// Pruning keeps this many files, the most recently used first.
    retained_count: usize,
    /// Pruning also keeps a file that was used this recently, since another process may need it.
    min_age: Duration,
}

const BUILDS: CacheDirectory =
    CacheDirectory { name: "builds", retained_count: 0, min_age: Duration::from_hours(24) };
const PROGRAMS: CacheDirectory =
    CacheDirectory { name: "programs", retained_count: 64, min_age: Duration::from_hours(1) };
const PASSES: CacheDirectory =
    CacheDirectory { name: "passes", retained_count: 4096, min_age: Duration::from_hours(1) };
const LOCKS: CacheDirectory =
    CacheDirectory { name: "locks", retained_count: 0, min_age: Duration::from_hours(1) };

pub struct Cache {
    directory: PathBuf,
    _temporary_directory: Option<TempDir>,
}

impl Cache {
    /// If `root` is read-only, the cache is temporary.
    pub fn open(root: &Path) -> Result<Self> {
        let directory = root.join("target/golf");
        if create_directories(&directory).is_ok() {
            return Ok(Self { directory, _temporary_directory: None });
        }
        let temporary = tempfile::tempdir().context("cannot create a directory to compile in")?;
        create_directories(temporary.path())?;
        Ok(Self { directory: temporary.path().to_owned(), _temporary_directory: Some(temporary) })
    }

    /// The directory's path is canonical.
    pub fn create_build_directory(&self) -> Result<TempDir> {
        self.prune(BUILDS);
        // `cargo clean` may have run since the cache was opened.
        create_directories(&self.directory)
            .and_then(|()| self.directory.join(BUILDS.name).canonicalize())
            .and_then(tempfile::tempdir_in)
            .with_context(|| format!("cannot write in {}", self.directory.display()))
    }

    pub fn find_program(&self, key: &CacheKey) -> Option<PathBuf> {
        self.find_file(PROGRAMS, key)
    }

    /// Blocks while another thread or process builds `key`. Without the lock, both would build it.
    pub fn lock_program(&self, key: &CacheKey) -> Option<File> {
        self.prune(LOCKS);
        File::create(self.get_path(LOCKS, key)).ok().filter(|file| file.lock().is_ok())
    }

    /// Moves `executable` into the cache, and returns its new path.
    pub fn store_program(&self, key: &CacheKey, executable: &Path) -> Result<PathBuf> {
        self.prune(PROGRAMS);
        let path = self.get_path(PROGRAMS, key);
        // Synced first, so that a power failure cannot leave a truncated program under its key.
        File::open(executable)
            .and_then(|file| file.sync_data())
            .and_then(|()| fs::rename(executable, &path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    pub fn has_pass(&self, key: &CacheKey) -> bool {
        self.find_file(PASSES, key).is_some()
    }

    /// A write error is ignored: the check will only be repeated.
    pub fn record_pass(&self, key: &CacheKey) {
        self.prune(PASSES);
        let _ = File::create(self.get_path(PASSES, key));
    }

    pub fn invalidate_pass(&self, key: &CacheKey) {
        let _ = fs::remove_file(self.get_path(PASSES, key));
    }

    fn get_path(&self, directory: CacheDirectory, key: &CacheKey) -> PathBuf {
        self.directory.join(directory.name).join(key.to_hex())
    }

    fn find_file(&self, directory: CacheDirectory, key: &CacheKey) -> Option<PathBuf> {
        let path = self.get_path(directory, key);
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    fn prune(&self, directory: CacheDirectory) {
        let listing = fs::read_dir(self.directory.join(directory.name)).into_iter().flatten();
        let mut files: Vec<_> = listing
            .flatten()
            .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
            .collect();
        files.sort_by_key(|(last_use, _)| Reverse(*last_use));
        for (last_use, path) in files.iter().skip(directory.retained_count) {
            if last_use.elapsed().is_ok_and(|age| age > directory.min_age) {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
            }
        }
    }
}

fn create_directories(parent: &Path) -> io::Result<()> {
    for directory in [BUILDS, PROGRAMS, PASSES, LOCKS] {
        let path = parent.join(directory.name);
        fs::create_dir_all(&path)?;
        rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?;
    }
    Ok(())
}
