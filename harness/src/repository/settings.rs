//! `puzzle.toml`.

use crate::encoding::read_text;
use crate::entry::Division;
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::fs::File;
use std::path::Path;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub input: InputMode,
    pub ascii: bool,
    pub divisions: Vec<Division>,
    pub default_case_count: Option<usize>,
    pub thorough_case_count: Option<usize>,
}

/// How an entry receives a case's input.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputMode {
    Stdin,
    /// One argument for each line.
    Args,
    None,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            input: InputMode::Stdin,
            ascii: true,
            divisions: vec![Division::Program, Division::Closure],
            default_case_count: None,
            thorough_case_count: None,
        }
    }
}

impl Settings {
    pub fn from_file(path: &Path) -> Result<Self> {
        let settings: Self = toml::from_str(&read_text(File::open(path)?)?)?;
        ensure!(!settings.divisions.is_empty(), "`divisions` is empty");
        let counts = [settings.default_case_count, settings.thorough_case_count];
        ensure!(!counts.contains(&Some(0)), "a case count is 0");
        Ok(settings)
    }
}
