//! Value tracing: records what the entry computes, and searches for shorter equivalent code.

mod instrument;
mod replacement;
mod sites;
mod solver;
mod table;

use super::budget::Budget;
use super::names::count_bytes;
use super::proposal::{Phase, Proposal, ProposalList, Soundness, Technique};
use super::rewrites::delete_unreachable_items;
use super::verification::{Coverage, Verifier};
use crate::optimize::syntax::{Edit, Span, Tree};
use anyhow::Result;
use replacement::replace_site;
use sites::{Output, Site};
use solver::COLUMN_NAMES;

pub use solver::{Effort, Solver};

/// If the probes do not compile, the sites are split in half, at most this many times over.
const MAX_SPLIT_DEPTH: usize = 3;
/// The sites inside one whose replacement saves this many bytes are not searched.
const MIN_OUTER_GAIN: isize = 16;
/// Nor are those inside one that is short enough for a deep search to cover.
const MAX_DEEP_SEARCH_SLACK: usize = 24;

/// Proposes a replacement for each site that has a shorter one that `is_untried`.
pub fn propose(
    tree: &Tree,
    verifier: &mut dyn Verifier,
    solver: &mut Solver,
    effort: Effort,
    is_untried: &dyn Fn(&Proposal) -> bool,
    budget: &Budget,
) -> Result<Vec<Proposal>> {
    let coverage = verifier.coverage();
    if !matches!(coverage, Coverage::GeneratedCases | Coverage::NoInput) {
        return Ok(Vec::new());
    }
    let sites = sites::find_sites(tree);
    let trace = collect_trace(tree, &sites, 0, MAX_SPLIT_DEPTH, verifier, budget)?;
    let tables = table::parse_tables(&trace, coverage == Coverage::NoInput);
    // The rest of the time is for filtering the proposals, and for what they make possible.
    let solver_budget = budget.with_timeout(budget.remaining() / 3);

    let dead_bytes = count_saved_bytes(tree, &delete_unreachable_items(tree, Span::empty_at(0)));
    let (mut proposals, mut finished_spans) = (ProposalList::new(tree), Vec::<Span>::new());
    for (id, site) in sites.iter().enumerate() {
        let is_nested = |outer: &Span| outer.covers(site.span) && *outer != site.span;
        let Some(table) = tables.get(&id).filter(|_| !finished_spans.iter().any(is_nested)) else {
            continue;
        };
        let dead_items = match site.output {
            Output::Branch { .. } => Edit::default(),
            _ => delete_unreachable_items(tree, site.span),
        };
        let replace = |expr: &str| {
            let mut edit = replace_site(tree, site, table, expr);
            edit.merge(&dead_items);
            (count_saved_bytes(tree, &edit) - dead_bytes, edit)
        };
        // An expression that uses each column once shows how long a gainful one can be.
        let sum = COLUMN_NAMES[..table.features.len().max(1)].join("+");
        let Ok(slack) = usize::try_from(replace(&sum).0 - 1) else { continue };
        let solutions = solver.find_solutions(table, sum.len() + slack, effort, &solver_budget);
        let mut edits = Vec::from_iter(solutions.iter().map(|expr| replace(expr)));
        edits.sort_by_key(|(gain, _)| -gain);
        let mut is_finished = effort == Effort::Deep && slack < MAX_DEEP_SEARCH_SLACK;
        for (gain, edit) in edits.into_iter().take(3).filter(|(gain, _)| *gain > 0) {
            let proposal =
                proposals.add(edit, Technique::Tracing, Phase::Direct, Soundness::Speculative);
            is_finished |= proposal.is_some_and(is_untried) && gain >= MIN_OUTER_GAIN;
        }
        finished_spans.extend(is_finished.then_some(site.span));
    }
    Ok(proposals.into_sorted())
}

fn count_saved_bytes(tree: &Tree, edit: &Edit) -> isize {
    count_bytes(&tree.tokens) - count_bytes(&edit.apply(tree))
}

/// Returns what the probes of `sites` print. A probe may violate a borrow, so if they do not
/// compile together, each half is tried by itself.
fn collect_trace(
    tree: &Tree,
    sites: &[Site],
    first_id: usize,
    split_depth: usize,
    verifier: &mut dyn Verifier,
    budget: &Budget,
) -> Result<String> {
    if sites.is_empty() {
        return Ok(String::new());
    }
    let instrumented = instrument::insert_probes(tree, sites, first_id);
    match verifier.collect_output(&instrumented, budget)? {
        None if split_depth > 0 && sites.len() > 1 => {
            let (first, second) = sites.split_at(sites.len() / 2);
            let mut collect =
                |sites, id| collect_trace(tree, sites, id, split_depth - 1, verifier, budget);
            Ok(collect(first, first_id)? + &collect(second, first_id + first.len())?)
        }
        trace => Ok(trace.unwrap_or_default()),
    }
}
