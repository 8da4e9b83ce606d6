//! One-line notes that change no verdict.

use super::output::print_note;
use super::style::format_count;
use crate::entry::Entry;
use crate::judge::{Exhaustion, FairnessSkipReason};
use crate::optimize::get_minified_size;
use crate::repository::{IgnoreReason, IgnoredFile, InputMode, Puzzle, PuzzleFile};

pub const FAIRNESS_NOT_JUDGED: &str = "fairness was not judged";

pub fn warn_about_ignored_file(file: &IgnoredFile) {
    let reason = match file.reason {
        IgnoreReason::Symlink => "it is a symlink; replace it with a copy",
        IgnoreReason::Backup => "it is an editor's backup; do not commit it",
        IgnoreReason::OutsidePuzzleDirectory => "an entry goes in solutions/<puzzle>/",
        IgnoreReason::NotAnEntry => "an entry is a file named <name>.rs or <name>.fn.rs",
        IgnoreReason::UndeclaredModule => "it is not a puzzle file, and no `mod` declares it",
    };
    print_note(&format!("skipped {}: {reason}", file.path.display()));
}

/// A puzzle without input needs no generator.
pub fn warn_if_no_generator(puzzle: &Puzzle) {
    if !puzzle.has_generated_cases() && puzzle.settings.input != InputMode::None {
        print_note(&format!(
            "`{}` has no generator, so only its {} can be tried; to try more, add {} and \
             reference.rs (`golf new` writes examples of both)",
            puzzle.name,
            format_count(puzzle.case_files.len(), "case file"),
            puzzle.get_path(PuzzleFile::Generator).display(),
        ));
    }
}

pub fn warn_if_not_minified(entry: &Entry) {
    let saved_size = entry.source.score() - get_minified_size(&entry.source);
    if saved_size > 0 {
        print_note(&format!("`golf minify` would save {}", format_count(saved_size, "byte")));
    }
}

pub fn format_no_sandbox(reason: &str) -> String {
    format!("entries run without a sandbox, with only the time and output limits ({reason})")
}

pub fn format_skipped_fairness(reason: FairnessSkipReason) -> String {
    match reason {
        FairnessSkipReason::TooFewRuns { required_count } => {
            format!("{FAIRNESS_NOT_JUDGED}: that takes {required_count} runs")
        }
        FairnessSkipReason::WeakAddressRandomization => format!(
            "{FAIRNESS_NOT_JUDGED}: the entry seeds from an address, \
             and this system randomises addresses too little"
        ),
    }
}

pub fn format_exhaustion(exhaustion: Exhaustion) -> &'static str {
    match exhaustion {
        Exhaustion::Time => "the CPU time budget ended the check early; --runs N has no budget",
        Exhaustion::FreshRuns => "persistent mode cannot run this entry, so fewer cases were tried",
    }
}
