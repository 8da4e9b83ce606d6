//! `search FILE`: the shortest entry that fills a template's placeholders.

use super::interrupt::install_interrupt_handler;
use crate::cli::context::{CommandContext, CommandStatus};
use crate::cli::report::{output, search_template as report};
use crate::entry::{Division, Entry};
use crate::judge::{CheckLevel, CompiledPuzzle, JudgeConfig};
use crate::limits::MIB;
use crate::optimize::template::{Event, SearchConfig, Stop, Template, search_template};
use crate::progress::Progress;
use crate::repository::{InputMode, PuzzleFile};
use anyhow::{Context, Result, ensure};
use std::time::Duration;

pub fn run_command(
    context: &CommandContext,
    entry: &Entry,
    timeout: Duration,
    memory_mib: u32,
) -> Result<CommandStatus> {
    let describe_template = || format!("invalid template {}", entry.path.display());
    let text = str::from_utf8(entry.source.bytes()).with_context(describe_template)?;
    let template = Template::parse(text).with_context(describe_template)?;
    ensure!(
        entry.source.division == Division::Closure || !text.trim_start().starts_with('|'),
        "{} is a closure; rename it to end in .fn.rs",
        entry.path.display()
    );
    let puzzle = context.load_puzzle(&entry.puzzle)?;
    ensure!(
        puzzle.has_generated_cases() || puzzle.settings.input == InputMode::None,
        "the puzzle `{}` has input but no generator, so a search would only fit its case files; add {}",
        puzzle.name,
        puzzle.get_path(PuzzleFile::Generator).display()
    );

    let interrupt = install_interrupt_handler(report::INTERRUPTED)?;
    let spinner = Progress::Labelled("compiling".to_owned()).start_spinner();
    let fresh_config = JudgeConfig::with_random_seed(CheckLevel::Default);
    let outcome = search_template(&SearchConfig {
        judge: &context.judge,
        puzzle: &CompiledPuzzle::new(&context.judge.compiler, &puzzle)?,
        template: &template,
        division: entry.source.division,
        fresh_config,
        timeout,
        memory_size: (memory_mib as usize).saturating_mul(MIB),
        is_interrupted: &|| interrupt.is_cancelled(),
        on_event: &|event| match event {
            Event::Estimated(estimate) => {
                spinner
                    .suspend(|| output::write_stderr(&report::format_estimate(estimate, timeout)));
            }
            Event::Searching { length, position, candidate_count } => {
                spinner.set_message(report::format_level(length, position, candidate_count));
            }
            Event::Judging { length } => spinner.set_message(report::format_judging(length)),
        },
    });
    spinner.finish_and_clear();
    let outcome = outcome?;

    if let Stop::Found(source) = &outcome.stop {
        output::write_raw_stdout(source.bytes())?;
    }
    let fresh_seed = puzzle.has_generated_cases().then_some(fresh_config.seed);
    output::write_stderr(&report::format_outcome(&outcome, fresh_seed));
    Ok(CommandStatus::from_pass(matches!(outcome.stop, Stop::Found(_))))
}
