//! Compiles a template once, into the programs that run all its candidates.

use super::crates::TemplateCrates;
use super::instrument::{Instrumentation, Witness, instrument_template};
use super::placeholder::{PlaceholderKind, Template};
use super::runtime::protocol::TYPE_RECORD_MARKER;
use crate::compile::{CompileError, Compiler, ENTRY_FILE};
use crate::limits::ENTRY_LIMITS;
use crate::optimize::search::Type;
use crate::parallel::run_workers;
use crate::process::Program;
use anyhow::{Result, anyhow};
use std::fs;

/// A lint that rejects the instrumented text may not reject a candidate, and the reverse.
const FLAGS: [&str; 4] = ["-O", "--cap-lints=allow", "-Cstrip=symbols", "-Ctarget-cpu=native"];
const TYPE_CHECK_FLAGS: [&str; 2] = ["--emit=metadata", "--cap-lints=allow"];
/// Enough for every choice in three expression placeholders.
const MAX_ASSIGNMENT_COUNT: usize = 27;

pub struct TemplatePrograms {
    /// Behaves as the entry does, once it has read a candidate from standard input.
    pub entry: Program,
    /// Rejects most candidates, many times faster than `entry` can.
    pub prefilter: Option<Program>,
    type_records: Vec<[u8; 4]>,
}

impl TemplatePrograms {
    pub fn compile(compiler: &Compiler, crates: &TemplateCrates) -> Result<Self> {
        let instrumentation = find_instrumentation(compiler, crates)?;
        let text = instrument_template(crates.template, &instrumentation).text;
        let mut trees = vec![crates.create_entry_crate(&text)];
        trees.extend(crates.create_prefilter_crate(&text));
        let build_program = |index| compiler.build_program(&trees[index], &FLAGS, ENTRY_LIMITS);
        let mut results = run_workers(trees.len(), build_program)?;
        let entry = results.remove(0);
        let entry =
            entry.map_err(|error| explain_error(crates.template, &instrumentation, &error))?;
        // The prefilter does not compile if the template needs something that `mock_std` lacks.
        let prefilter = results.pop().and_then(Result::ok);

        let executable = fs::read(&entry.path)?;
        let (first_byte, rest) = TYPE_RECORD_MARKER.split_first().expect("it is not empty");
        let parse_record = |part: &[u8]| part.strip_prefix(rest)?.first_chunk().copied();
        let type_records =
            executable.split(|byte| byte == first_byte).filter_map(parse_record).collect();
        Ok(Self { entry, prefilter, type_records })
    }

    /// Returns the type of `operand` of placeholder `index`: 0 is the placeholder itself, and its
    /// variables follow. Dead code has no type. Of a macro's expansions, the narrowest decides.
    pub fn find_type(&self, index: usize, operand: usize) -> Option<Type> {
        let parse_type = |record: &[u8; 4]| {
            let &[bit_count, is_signed] = record.strip_prefix(&[index as u8, operand as u8])?
            else {
                return None;
            };
            Type::from_name(&match (bit_count, if is_signed == 1 { 'i' } else { 'u' }) {
                (0, letter) => format!("{letter}size"),
                (1, _) => "bool".to_owned(),
                (_, letter) => format!("{letter}{bit_count}"),
            })
        };
        self.type_records.iter().filter_map(parse_type).min_by_key(|found| found.get_max())
    }
}

/// Returns the first instrumentation that passes the type checker.
fn find_instrumentation(compiler: &Compiler, crates: &TemplateCrates) -> Result<Instrumentation> {
    let check_types = |instrumentation: &Instrumentation| {
        let text = instrument_template(crates.template, instrumentation).text;
        compiler
            .run_build(&crates.create_entry_crate(&text), &TYPE_CHECK_FLAGS)
            .map(|build| build.error)
    };
    let mut errors = Vec::new();
    for counts_loop_steps in [true, false] {
        for witnesses in list_witness_assignments(crates.template) {
            let instrumentation = Instrumentation { witnesses, counts_loop_steps };
            match check_types(&instrumentation)? {
                None => return Ok(instrumentation),
                Some(error) => errors.push((instrumentation, error)),
            }
        }
    }
    // A wrong choice only adds errors to those of the template.
    let fewest = errors.iter().min_by_key(|(_, error)| error.diagnostics.len());
    let (instrumentation, error) = fewest.expect("there is at least one assignment");
    Err(explain_error(crates.template, instrumentation, error))
}

/// The assignments with the most preferred witnesses come first.
fn list_witness_assignments(template: &Template) -> Vec<Vec<Witness>> {
    let mut assignments = vec![Vec::new()];
    for placeholder in &template.placeholders {
        let witnesses: &[_] = match placeholder.kind {
            PlaceholderKind::Literal { .. } => &[Witness::Integer],
            _ => &[Witness::FirstVariable, Witness::Integer, Witness::Bool],
        };
        let extend = |assignment: &Vec<_>| {
            Vec::from_iter(witnesses.iter().map(|&last| [assignment, &[last][..]].concat()))
        };
        assignments = assignments.iter().flat_map(extend).collect();
        assignments.sort_by_key(|assignment| {
            assignment.iter().map(|&witness| witness as usize).sum::<usize>()
        });
        assignments.truncate(MAX_ASSIGNMENT_COUNT);
    }
    assignments
}

/// Locates each of rustc's errors in the template, because the user has not seen the
/// instrumented text.
fn explain_error(
    template: &Template,
    instrumentation: &Instrumentation,
    error: &CompileError,
) -> anyhow::Error {
    let instrumented = instrument_template(template, instrumentation);
    let mut lines = Vec::new();
    let mut is_at_placeholder = false;
    for diagnostic in &error.diagnostics {
        let spans = diagnostic.spans.iter().filter(|span| span.is_primary);
        let mut spans = spans.flat_map(|span| span.iter_expansions());
        let Some(span) = spans.find(|span| span.file_name.ends_with(ENTRY_FILE)) else {
            continue;
        };
        let offset = instrumented.get_original_offset(span.byte_start);
        let mut ranges = template.placeholders.iter().map(|placeholder| &placeholder.range);
        is_at_placeholder |= ranges.any(|range| (range.start..=range.end).contains(&offset));
        let line = format!("{}: {}", template.format_location(offset), diagnostic.message);
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if lines.is_empty() {
        lines.push(error.render());
    }
    if is_at_placeholder {
        lines.push(
            "a placeholder is an integer or a `bool` that is computed at run time, so it cannot \
                 be in a pattern, a constant, an array length or a tuple index"
                .to_owned(),
        );
    }
    anyhow!("the template does not compile\n{}", lines.join("\n"))
}
