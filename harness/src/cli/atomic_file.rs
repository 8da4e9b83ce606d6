//! Writes a file completely or not at all.
//!
//! The temporary file is in the cache, so that an interrupted write leaves nothing in the checkout.

use crate::compile::cache::Cache;
use anyhow::{Context, Result};
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use tempfile::NamedTempFile;

/// Fails if `path` exists.
pub fn create_file(cache: &Cache, path: &Path, contents: &[u8]) -> Result<()> {
    write_file(cache, path, contents, |file| Ok(file.persist_noclobber(path).map(drop)?))
}

/// Keeps the old file's permissions, and any symlink to it.
pub fn replace_file(cache: &Cache, path: &Path, contents: &[u8]) -> Result<()> {
    let path = &path.canonicalize()?;
    write_file(cache, path, contents, |file| {
        fs::set_permissions(&file, fs::metadata(path)?.permissions())?;
        Ok(file.persist(path).map(drop)?)
    })
}

fn write_file(
    cache: &Cache,
    path: &Path,
    contents: &[u8],
    rename_file: impl Fn(NamedTempFile) -> io::Result<()>,
) -> Result<()> {
    let directory = path.parent().context("a file has a parent directory")?;
    let write_through = |temporary_directory: &Path| {
        // The umask restricts these.
        let permissions = Permissions::from_mode(0o666);
        let mut file =
            tempfile::Builder::new().permissions(permissions).tempfile_in(temporary_directory)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        fs::create_dir_all(directory)?;
        rename_file(file)
    };
    match write_through(cache.create_build_directory()?.path()) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => write_through(directory),
        result => result,
    }
    .with_context(|| format!("cannot write {}", path.display()))
}
