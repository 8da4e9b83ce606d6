//! One input with its expected output, and how outputs are compared.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Case {
    pub origin: CaseOrigin,
    pub input: String,
    /// In the form that [`normalize_output`] gives.
    pub expected: String,
}

/// Paths are relative to the repository's root.
#[derive(Clone, Debug, PartialEq)]
pub enum CaseOrigin {
    File(PathBuf),
    /// A smaller input, derived from this file.
    ShrunkFile(PathBuf),
    Generated,
}

impl Case {
    pub fn matches_expected_output(&self, stdout: &[u8]) -> bool {
        let expected = self.expected.as_bytes();
        stdout.trim_ascii_end() == expected || normalize_output(stdout) == expected
    }
}

/// Removes trailing whitespace from every line and from the end.
pub fn normalize_output(output: &[u8]) -> Vec<u8> {
    let mut normalized = Vec::with_capacity(output.len());
    for line in output.trim_ascii_end().split(|&byte| byte == b'\n') {
        normalized.extend_from_slice(line.trim_ascii_end());
        normalized.push(b'\n');
    }
    normalized.pop();
    normalized
}
