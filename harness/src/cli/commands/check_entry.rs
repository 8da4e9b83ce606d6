//! Judges one entry for a report.

use crate::cli::context::{CommandContext, create_progress, get_program_name};
use crate::cli::report::check::CheckReport;
use crate::cli::report::escape::quote_shell_word;
use crate::cli::report::warnings::warn_if_no_generator;
use crate::entry::{Entry, Origin};
use crate::judge::{CheckLevel, JudgeConfig};
use crate::repository::{Puzzle, SOLUTIONS};
use anyhow::{Result, ensure};
use std::path::Path;

/// Fails if `config` would pass every entry, and warns if it has no effect.
pub fn validate_config(puzzle: &Puzzle, config: &JudgeConfig) -> Result<()> {
    ensure!(
        config.case_count != Some(0) || !puzzle.case_files.is_empty(),
        "`{}` has no case files, so --runs 0 would try nothing",
        puzzle.name
    );
    if *config != JudgeConfig::DEFAULT {
        warn_if_no_generator(puzzle);
    }
    Ok(())
}

pub fn check_entry<'a>(
    context: &CommandContext,
    puzzle: &'a Puzzle,
    entry: &'a Entry,
    config: &JudgeConfig,
) -> Result<CheckReport<'a>> {
    let config = if puzzle.has_generated_cases() { config } else { &JudgeConfig::DEFAULT };
    let verdict =
        context.judge.check_entry(puzzle, &entry.source, config, &create_progress(entry))?;
    Ok(CheckReport {
        puzzle,
        entry,
        verdict,
        replay_command: format_replay_command(context, entry, config),
    })
}

fn format_replay_command(context: &CommandContext, entry: &Entry, config: &JudgeConfig) -> String {
    let path = match entry.origin {
        Origin::Solutions => context.get_relative_path(&entry.path),
        Origin::Outside => entry.path.clone(),
    };
    let looks_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = quote_shell_word(if looks_like_option { Path::new(".").join(path) } else { path });
    let implies_puzzle = entry.origin == Origin::Solutions
        && entry.path.starts_with(Path::new(SOLUTIONS).join(&entry.puzzle));
    let words = [
        Some(format!("{} check {path}", get_program_name())),
        (!implies_puzzle).then(|| format!("--puzzle {}", quote_shell_word(&entry.puzzle))),
        (config.seed != JudgeConfig::DEFAULT.seed).then(|| format!("--seed {}", config.seed)),
        config.case_count.map(|count| format!("--runs {count}")),
        (config.level == CheckLevel::Thorough).then(|| "--thorough".to_owned()),
        context.options.root.as_ref().map(|root| format!("--root {}", quote_shell_word(root))),
        context.options.no_sandbox.then(|| "--no-sandbox".to_owned()),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}
