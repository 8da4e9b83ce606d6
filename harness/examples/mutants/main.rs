//! Measures the judge by mutation testing. A mutant that survives the default check gets five
//! times the cases on a fresh seed.
//!
//! `cargo run -p harness --example mutants -- [--puzzle P] [--operator NAME] FILE...`

mod conditions;
mod tokens;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use harness::internals::*;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

const LONG_CHECK_FACTOR: usize = 5;
/// How many bytes around a surviving mutation are printed.
const CONTEXT_SIZE: usize = 12;

#[derive(Parser)]
struct Args {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The puzzle of files outside solutions/
    #[arg(long)]
    puzzle: Option<String>,
    #[arg(long = "operator", value_enum, default_values = ["tokens", "conditions"])]
    operators: Vec<Operator>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Operator {
    /// Change one integer or operator
    Tokens,
    /// Replace one condition by a weaker one
    Conditions,
}

struct Mutation {
    range: Range<usize>,
    replacement: String,
}

#[derive(Debug, Default)]
struct Counts {
    compiled: usize,
    survived_default_check: usize,
    failed_only_long_check: usize,
}

fn main() -> Result<ExitCode> {
    let args = Args::parse();
    let repository = Repository::open(None)?;
    let judge = Judge::new(&repository.root, Some(Sandbox::probe()?))?;
    let mut missed_count = 0;
    for file in &args.files {
        let entry = repository.load_entry(file, args.puzzle.as_deref())?;
        let puzzle = repository.load_puzzle(&entry.puzzle)?;
        let puzzle = CompiledPuzzle::new(&judge.compiler, &puzzle)?;
        let text = str::from_utf8(entry.source.bytes())?;
        for operator in &args.operators {
            let mutations = match operator {
                Operator::Tokens => tokens::list_mutations(text)?,
                Operator::Conditions => conditions::list_mutations(text)?,
            };
            let (mutant_count, mut counts) = (mutations.len(), Counts::default());
            for Mutation { range, replacement } in mutations {
                let (before, after) = (&text[..range.start], &text[range.end..]);
                let mutant = format!("{before} {replacement} {after}");
                let mutant = Source::new(entry.source.division, mutant.as_bytes());
                if let Some(result) = check_mutant(&judge, &puzzle, &mutant, &mut counts)? {
                    let start =
                        before.floor_char_boundary(before.len().saturating_sub(CONTEXT_SIZE));
                    let (before, original) = (&before[start..], &text[range]);
                    let change =
                        format!("{before}[{original} -> {replacement}]{after:.CONTEXT_SIZE$}");
                    println!("  {change:?}  {result}");
                }
            }
            println!("{} {operator:?}: {mutant_count} mutants, {counts:?}", file.display());
            missed_count += counts.failed_only_long_check;
        }
    }
    Ok(ExitCode::from(u8::from(missed_count > 0)))
}

/// Returns the result of the long check, if `mutant` survives the default check.
fn check_mutant(
    judge: &Judge,
    puzzle: &CompiledPuzzle,
    mutant: &Source,
    counts: &mut Counts,
) -> Result<Option<String>> {
    let Ok(program) = judge.compiler.build_entry(mutant, puzzle.definition.get_entry_format())?
    else {
        return Ok(None);
    };
    counts.compiled += 1;
    let run_check = |config| puzzle.check_program(&program, &config, &Progress::Hidden);
    if !run_check(JudgeConfig::DEFAULT)?.is_pass() {
        return Ok(None);
    }
    counts.survived_default_check += 1;
    let case_count =
        Some(LONG_CHECK_FACTOR * JudgeConfig::DEFAULT.get_case_count(puzzle.definition));
    let verdict = run_check(JudgeConfig {
        case_count,
        ..JudgeConfig::with_random_seed(CheckLevel::Default)
    })?;
    counts.failed_only_long_check += usize::from(!verdict.is_pass());
    Ok(Some(verdict.outcome.failure().map_or("passes the long check".to_owned(), format_failure)))
}
