//! Every rewrite. A rewrite knows syntax but no types, so it only proposes edits.
//!
//! To add one, add a rule to [`rules`] or a function to [`PASSES`], and an example of it to
//! `tests/fixtures/shorten/rewrites.txt`.

mod arrays;
mod branches;
mod calls;
mod dead_code;
mod deletion;
mod errors;
mod imports;
mod inference;
mod inline;
mod literals;
mod loops;
mod printing;
mod rules;
mod sharing;
#[cfg(test)]
mod tests;
mod types;

pub use branches::find_selections;
pub use dead_code::delete_unreachable_items;
pub use printing::format_indexed_print;

use super::budget::Budget;
use super::names;
use super::proposal::{Phase, Proposal, ProposalList, Soundness, Technique};
use crate::cancel::Cancelled;
use crate::optimize::syntax::{Edit, Tree};

#[derive(Clone, Copy)]
enum Pass {
    /// All its edits have the same soundness.
    Uniform(Soundness, fn(&Tree) -> Vec<Edit>),
    Graded(fn(&Tree) -> Vec<(Edit, Soundness)>),
    /// A pattern and its replacement.
    Rule(Soundness, &'static str, &'static str),
}

const PASSES: &[(Technique, Phase, Pass)] = {
    use {Pass::*, Phase::*, Soundness::*, Technique::*};
    &[
        (Names, Direct, Graded(names::rename_items)),
        (Punctuation, Direct, Graded(deletion::remove_redundant_tokens)),
        (Punctuation, Direct, Graded(inline::flatten_blocks)),
        (Annotations, Direct, Graded(deletion::remove_annotations)),
        (Annotations, Direct, Graded(deletion::shorten_lifetimes)),
        (Annotations, Deferred, Uniform(Sound, inference::call_method_by_path)),
        (Annotations, Deferred, Uniform(Heuristic, inference::append_to_string_array)),
        (Annotations, Enabling, Uniform(Heuristic, inference::qualify_conversions)),
        (Unused, Direct, Uniform(Sound, dead_code::remove_dead_code)),
        (Unused, Direct, Graded(deletion::remove_items)),
        (Unused, Direct, Uniform(Speculative, deletion::remove_statements)),
        (Unused, Direct, Uniform(Speculative, branches::remove_arms)),
        (Unused, Direct, Graded(errors::unwrap_results)),
        (Inlining, Direct, Graded(inline::inline_definitions)),
        (Inlining, Direct, Uniform(TypeDependent, inline::convert_constants_to_variables)),
        (Inlining, Direct, Uniform(Heuristic, inline::inline_tuple_elements)),
        (Inlining, Direct, Uniform(Heuristic, inline::split_tuple_variables)),
        (Inlining, Direct, Graded(calls::inline_functions)),
        (Inlining, Enabling, Graded(calls::convert_to_closures)),
        (Types, Direct, Uniform(Heuristic, types::convert_enums_to_integers)),
        (Types, Enabling, Uniform(Heuristic, types::convert_structs_to_tuples)),
        (Types, Enabling, Uniform(Heuristic, types::convert_tuple_structs)),
        (Types, Direct, Uniform(Speculative, types::unify_integer_types)),
        (Types, Direct, Uniform(Heuristic, printing::convert_display_to_method)),
        (Imports, Direct, Uniform(Heuristic, imports::inline_modules)),
        (Imports, Direct, Uniform(Sound, imports::remove_imported_names)),
        (Imports, Deferred, Uniform(Sound, imports::reorganize_imports)),
        (Literals, Direct, Graded(literals::shorten_literals)),
        (Literals, Direct, Uniform(TypeDependent, literals::fold_constants)),
        (Literals, Direct, Uniform(Speculative, branches::convert_matches_to_arrays)),
        (Literals, Deferred, Uniform(Heuristic, arrays::convert_to_padded_strings)),
        (Operators, Direct, Graded(literals::shorten_comparisons)),
        (ControlFlow, Direct, Uniform(Sound, branches::merge_equal_arms)),
        (ControlFlow, Direct, Uniform(Heuristic, arrays::iterate_over_elements)),
        (ControlFlow, Enabling, Uniform(Speculative, loops::fuse_iterator_chains)),
        (Library, Direct, Uniform(Speculative, loops::convert_read_line_loops)),
        (Library, Deferred, Uniform(Heuristic, loops::unwrap_items)),
        (Library, Direct, Uniform(Heuristic, arrays::count_chunks)),
        (Printing, Direct, Graded(printing::merge_prints)),
        (Printing, Direct, Uniform(Heuristic, printing::simplify_arguments)),
        (Printing, Deferred, Graded(printing::shorten_line_ends)),
        (Sharing, Deferred, Uniform(Heuristic, sharing::extract_common_subexpressions)),
        (Sharing, Deferred, Uniform(Heuristic, sharing::share_strings)),
        (Sharing, Deferred, Uniform(Heuristic, sharing::merge_mutable_variables)),
    ]
};

impl Pass {
    fn find_edits(self, tree: &Tree) -> Vec<(Edit, Soundness)> {
        let (soundness, edits) = match self {
            Self::Graded(find_edits) => return find_edits(tree),
            Self::Uniform(soundness, find_edits) => (soundness, find_edits(tree)),
            Self::Rule(soundness, pattern, template) => {
                (soundness, tree.rewrite_matches(pattern, template))
            }
        };
        edits.into_iter().map(|edit| (edit, soundness)).collect()
    }
}

fn list_passes() -> impl Iterator<Item = (Technique, Phase, Pass)> {
    let rules = rules::RULE_GROUPS.iter().flat_map(|&(technique, phase, soundness, rules)| {
        rules.iter().map(move |rule| (technique, phase, Pass::Rule(soundness, rule.0, rule.1)))
    });
    PASSES.iter().copied().chain(rules)
}

/// Returns the edits of every rewrite, the largest saving first. A saving may be negative.
pub fn propose(tree: &Tree, budget: &Budget) -> Result<Vec<Proposal>, Cancelled> {
    let mut proposals = ProposalList::new(tree);
    for (technique, phase, pass) in list_passes() {
        budget.check()?;
        for (edit, soundness) in pass.find_edits(tree) {
            proposals.add(edit, technique, phase, soundness);
        }
    }
    Ok(proposals.into_sorted())
}
