//! Finds the code whose value may be a function of a few inputs.

use crate::optimize::shorten::rewrites::find_selections;
use crate::optimize::syntax::{Match, Node, Span, Tree, token};
use std::cmp::Reverse;
use std::collections::HashSet;

const MAX_INPUT_COUNT: usize = 6;
/// No literal that is shorter than this has a shorter spelling as an expression.
const MIN_LITERAL_BYTES: usize = 5;

/// Expressions that have no integer value, or that must remain place expressions.
const EXCLUDED_KEYWORDS: [&str; 10] =
    ["&", "|", "||", "move", "return", "break", "for", "while", "loop", "let"];
#[rustfmt::skip]
const EXCLUDED_EXPRESSIONS: [&str; 13] = [
    "{$any}", "($any)", "[$any]", "*$a", "$a.$name", "$a.$int", "$a=$b", "$a+=$b", "$a-=$b", "$a..$b",
    "$a[..$any]", "$a[$b..$any]", "$a&&let $any", 
];

pub struct Site {
    /// What a replacement would replace.
    pub span: Span,
    pub output: Output,
    /// The variables, fields and elements that it reads from outside.
    pub inputs: Vec<Span>,
}

/// The integer that is recorded for a site.
pub enum Output {
    /// The value of `expr`, which ends the site, less that of `base`, a fold's accumulator.
    Value { expr: Span, base: Option<Span> },
    /// The amount that the site's statements add to `accumulator`.
    Increment { accumulator: Span },
    /// The index of the branch that runs. Equal branches share one.
    Branch { branches: Vec<Span> },
}

impl Output {
    pub fn get_base(&self) -> Option<Span> {
        match *self {
            Self::Value { base, .. } => base,
            Self::Increment { accumulator } => Some(accumulator),
            Self::Branch { .. } => None,
        }
    }
}

/// Returns the sites of `tree`, the longest first.
pub fn find_sites(tree: &Tree) -> Vec<Site> {
    let selections = find_selections(tree).into_iter().filter(|&(span, _)| is_value(tree, span));
    let branches = selections.map(|(span, branches)| (span, Output::Branch { branches }));
    let outputs = find_values(tree).into_iter().chain(find_increments(tree)).chain(branches);
    let sites = outputs.filter_map(|(span, output)| create_site(tree, span, output));
    let mut sites = Vec::from_iter(sites);
    sites.sort_by_key(|site| Reverse(site.span.token_count()));
    sites
}

/// Returns each run of statements that ends a block.
fn find_block_suffixes(tree: &Tree) -> impl Iterator<Item = (Span, Vec<Span>)> {
    tree.find_nodes(Node::Block).flat_map(|block| {
        let statements = tree.find_children(Node::Stmt, block.inner());
        (0..statements.len()).map(move |first| {
            (Span::new(statements[first].start, block.end - 1), statements[first..].to_vec())
        })
    })
}

/// Finds each expression, and each run of statements that ends in a block's value.
fn find_values(tree: &Tree) -> Vec<(Span, Output)> {
    let expressions = tree.find_nodes(Node::Expr).filter(|&expr| is_value(tree, expr));
    let suffixes =
        find_block_suffixes(tree).filter_map(|(span, statements)| match statements[..] {
            [_, .., tail] if tree.is_node(Node::Expr, tail) => Some((span, tail)),
            _ => None,
        });
    let folds = tree.find_matches("$a.fold($b,|$name,$any|$c)");
    let create_output = |(span, expr): (Span, Span)| {
        let is_result = |fold: &&Match| fold["c"].covers(span) && fold["c"].end <= span.end + 1;
        let accumulators = folds.iter().filter(is_result).map(|fold| fold["name"].start);
        let base =
            accumulators.flat_map(|name| tree.find_uses(name)).find(|&index| span.contains(index));
        (span, Output::Value { expr, base: base.map(Span::single) })
    };
    expressions.map(|expr| (expr, expr)).chain(suffixes).map(create_output).collect()
}

/// Finds each run of statements that ends with a block's last assignment to an outer variable.
fn find_increments(tree: &Tree) -> Vec<(Span, Output)> {
    let assignments = ["$a+=$b", "$a-=$b", "$a=$b"].map(|pattern| tree.find_matches(pattern));
    let mut targets = Vec::from_iter(assignments.iter().flatten().map(|found| found["a"]));
    targets.sort_by_key(|&target| Reverse(target));
    let mut outputs = Vec::new();
    for (suffix, statements) in find_block_suffixes(tree) {
        let mut targets = targets.clone();
        targets.retain(|&target| suffix.covers(target) && is_defined_outside(tree, target, suffix));
        for accumulator in select_distinct(tree, &targets) {
            let last = statements.iter().find(|statement| statement.covers(accumulator));
            let span = Span::new(suffix.start, last.unwrap_or(&suffix).end);
            outputs.push((span, Output::Increment { accumulator }));
        }
    }
    outputs
}

/// Returns whether `expr` computes a value, and may be wrapped in a call.
fn is_value(tree: &Tree, expr: Span) -> bool {
    let (previous, next) = (tree.get_previous(expr.start), &tree[expr.end]);
    let statement = Span::new(expr.start, expr.end + usize::from(next == ";"));
    let needs_separator = tree.is_node(Node::Stmt, statement) || previous == "=>";
    let is_indexing = tree.match_span(expr, "$a[$b]").is_some();
    let is_place = is_variable(tree, expr.start) && (expr.token_count() == 1 || is_indexing);
    let is_excluded = |pattern: &&str| tree.match_span(expr, pattern).is_some();
    !(needs_separator && !matches!(next, "}" | ","))
        && previous != "else"
        && !is_place
        && !EXCLUDED_KEYWORDS.contains(&&tree[expr.start])
        && !EXCLUDED_EXPRESSIONS.iter().any(is_excluded)
}

fn create_site(tree: &Tree, span: Span, output: Output) -> Option<Site> {
    let base = output.get_base().map(|base| tree.get_text(base));
    // Range patterns show that the scrutinee is an integer, whatever it is computed from.
    let has_ranges = |arms| ["..", "..="].iter().any(|range| tree.contains_token(arms, range));
    let patterns = ["match $a-$int{$any}", "match $a{$any}"];
    let found = patterns.iter().find_map(|pattern| tree.match_span(span, pattern));
    let mut inputs =
        Vec::from_iter(found.filter(|found| has_ranges(found["any"])).map(|found| found["a"]));
    let mut index = inputs.first().map_or(span.start, |scrutinee| scrutinee.end);
    while index < span.end {
        let mut place = Span::single(index);
        if is_variable(tree, index) && is_defined_outside(tree, place, span) {
            place.end = find_place_end(tree, index, span);
            inputs.extend((Some(tree.get_text(place)) != base).then_some(place));
        }
        index = place.end;
    }
    let inputs = select_distinct(tree, &inputs);
    let has_inputs = (1..=MAX_INPUT_COUNT).contains(&inputs.len());
    let has_print = ["print", "println"].iter().any(|name| tree.contains_token(span, name));
    let is_replaceable = !has_print || matches!(output, Output::Branch { .. });
    let is_site = has_inputs && is_replaceable && !tree.has_escaping_binding(span);
    (is_site || is_long_literal(tree, span)).then_some(Site { span, output, inputs })
}

/// Excludes a literal in a constant, a pattern or an array's length, where no probe can run.
fn is_long_literal(tree: &Tree, span: Span) -> bool {
    let keyword = tree.find_enclosing(Node::Stmt, span).map_or("", |item| &tree[item.start]);
    tree.match_span(span, "$int").is_some()
        && tree[span.start].len() >= MIN_LITERAL_BYTES
        && !matches!(tree.get_previous(span.start), ";" | "..=" | "..")
        && !matches!(keyword, "const" | "static")
}

fn is_variable(tree: &Tree, index: usize) -> bool {
    token::is_name(&tree[index]) && (&tree[index] == "self" || tree.resolve_use(index).is_some())
}

/// Returns whether `place` has no call, and all its variables are declared outside `span`.
fn is_defined_outside(tree: &Tree, place: Span, span: Span) -> bool {
    let is_local = |index| {
        tree.resolve_use(index).is_some_and(|binding| span.contains(binding.declarations[0]))
    };
    !place.range().any(|index| is_local(index) || matches!(&tree[index], "(" | "{"))
}

/// Returns the end of the chain of fields and indexes after the variable at `index`, as far as
/// it can be evaluated before `span`.
fn find_place_end(tree: &Tree, index: usize, span: Span) -> usize {
    let mut end = index + 1;
    loop {
        end = match (&tree[end], &tree[end + 2]) {
            (".", next) if !matches!(next, "(" | "::") => end + 2,
            ("[", _) if is_defined_outside(tree, tree.get_group(end), span) => {
                tree.get_group(end).end
            }
            _ => return end,
        };
    }
}

/// Returns `spans` without those whose tokens repeat an earlier one's.
pub fn select_distinct(tree: &Tree, spans: &[Span]) -> Vec<Span> {
    let mut seen = HashSet::new();
    spans.iter().copied().filter(|span| seen.insert(&tree.tokens[span.range()])).collect()
}
