//! Every version from the entry to the latest edit.

use super::names;
use super::proposal::{Key, Soundness, Technique};
use crate::optimize::syntax::{format, token};
use anyhow::Result;
use std::collections::BTreeMap;

pub struct Version {
    /// With placeholders for names.
    pub text: String,
    pub technique: Technique,
    pub soundness: Soundness,
    /// The proposal that led here.
    pub key: Option<Key>,
    /// The length of [`Self::format_result`], if this exact version has passed the filter.
    pub verified_length: Option<usize>,
}

impl Version {
    /// Returns the text as it would be printed.
    pub fn format_result(&self) -> String {
        if self.technique == Technique::Layout {
            return self.text.clone();
        }
        let is_capturable = |value: &str| {
            value.chars().all(token::is_identifier_char)
                && token::is_name(value)
                && !matches!(value, "true" | "false")
        };
        names::assign_short_names(&format::set_captures(&self.text, is_capturable))
    }

    pub fn mark_verified(&mut self) {
        self.verified_length = Some(self.format_result().len());
    }
}

/// Returns the versions that need no search: minified, and then with placeholders for names.
pub fn create_initial_versions(entry: &str) -> Vec<Version> {
    let minified = token::minify(entry).unwrap_or(entry.to_owned());
    let renamed = names::assign_placeholders(&format::set_captures(&minified, |_| false));
    let create = |(text, technique)| {
        let mut version = Version {
            text,
            technique,
            soundness: Soundness::Sound,
            key: None,
            verified_length: None,
        };
        version.mark_verified();
        version
    };
    [(minified, Technique::Layout), (renamed, Technique::Names)].map(create).into()
}

/// Returns the index of the shortest verified version, and of the latest among equals.
pub fn find_shortest(versions: &[Version]) -> Option<usize> {
    let lengths = versions.iter().enumerate().rev();
    lengths
        .filter_map(|(index, version)| Some((index, version.verified_length?)))
        .min_by_key(|pair| pair.1)
        .map(|pair| pair.0)
}

/// Returns the bytes that each technique saved. They add up to the total saving.
pub fn count_savings(entry: &str, versions: &[Version]) -> BTreeMap<Technique, isize> {
    let mut savings = BTreeMap::new();
    let mut length = entry.len() as isize;
    for version in versions {
        let new_length = names::count_bytes(&token::split(&version.text));
        *savings.entry(version.technique).or_default() += length - new_length;
        length = new_length;
    }
    if let Some(last) = versions.last() {
        *savings.entry(Technique::Names).or_default() +=
            length - last.format_result().len() as isize;
    }
    savings.retain(|_, saved| *saved != 0);
    savings
}

/// Finds the first version that fails, by bisection, given that the last one does.
/// Speculative steps are the likeliest cause, so the versions around them are probed first.
pub fn find_first_failure(
    versions: &[Version],
    mut passes: impl FnMut(&Version) -> Result<bool>,
) -> Result<usize> {
    let (mut first, mut last) = (0, versions.len() - 1);
    while first < last {
        let is_speculative = |version: &Version| version.soundness == Soundness::Speculative;
        let suspects: Vec<_> = (first..last)
            .filter(|&index| versions[index..][..2].iter().any(is_speculative))
            .collect();
        let probe = suspects.get(suspects.len() / 2).copied().unwrap_or(first.midpoint(last));
        if passes(&versions[probe])? { first = probe + 1 } else { last = probe }
    }
    Ok(first)
}
