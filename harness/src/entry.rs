//! An entry, and the scoring rule.

use crate::limits::{MAX_ENTRY_SIZE, MIB};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Division {
    Program,
    Closure,
}

impl Division {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Program => ".rs",
            Self::Closure => ".fn.rs",
        }
    }

    /// Splits `fold.fn.rs` into the entry's name and its division.
    pub fn parse_file_name(file_name: &str) -> Option<(&str, Self)> {
        [Self::Closure, Self::Program]
            .into_iter()
            .find_map(|division| Some((file_name.strip_suffix(division.extension())?, division)))
    }
}

impl fmt::Display for Division {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Program => "program",
            Self::Closure => "closure",
        })
    }
}

/// The characters that a puzzle allows in its entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Charset {
    Ascii,
    Utf8,
}

/// Exactly the bytes that are scored and compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub division: Division,
    bytes: Vec<u8>,
}

impl Source {
    /// Removes what an editor adds: a BOM, the CR of each CRLF, trailing whitespace.
    pub fn new(division: Division, contents: &[u8]) -> Self {
        let contents =
            contents.strip_prefix("\u{feff}".as_bytes()).unwrap_or(contents).trim_ascii_end();
        let bytes = (0..contents.len())
            .filter(|&offset| !contents[offset..].starts_with(b"\r\n"))
            .map(|offset| contents[offset])
            .collect();
        Self { division, bytes }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn score(&self) -> usize {
        self.bytes.len()
    }
}

/// Whether a file is part of the checkout, and therefore trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Solutions,
    Outside,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    pub origin: Origin,
    pub puzzle: String,
    pub name: String,
    pub source: Source,
}

impl Entry {
    pub fn from_file(path: &Path, origin: Origin, puzzle: &str) -> Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let (name, division) = Division::parse_file_name(&file_name).with_context(|| {
            format!("{}: an entry's name ends in .rs, or .fn.rs for a closure", path.display())
        })?;
        let contents =
            read_bounded(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            origin,
            puzzle: puzzle.to_owned(),
            name: name.to_owned(),
            source: Source::new(division, &contents),
        })
    }
}

/// Reads at most `MAX_READ_SIZE` bytes, which is enough to reject a larger file.
fn read_bounded(path: &Path) -> Result<Vec<u8>> {
    const MAX_READ_SIZE: usize = 4 * MIB;
    const { assert!(MAX_READ_SIZE > 2 * MAX_ENTRY_SIZE) };

    ensure!(fs::metadata(path)?.is_file(), "it is not a regular file");
    let mut contents = Vec::new();
    File::open(path)?.take(MAX_READ_SIZE as u64).read_to_end(&mut contents)?;
    if contents.len() == MAX_READ_SIZE {
        // Represents the unread bytes, so that trimming whitespace cannot make the entry short.
        contents.push(b'.');
    }
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_new_strips_bom_crlf_and_trailing_whitespace() {
        let source = Source::new(Division::Program, b"\xef\xbb\xbfa\r\nb \t\r\n\r\n");
        assert_eq!(source.bytes(), b"a\nb");
    }

    #[test]
    fn source_new_keeps_leading_whitespace_and_lone_cr() {
        assert_eq!(Source::new(Division::Program, b" a\rb").score(), 4);
    }
}
