//! Rewrites of `match` expressions and `if` chains.

use super::literals::parse_integer;
use crate::optimize::syntax::{Edit, Match, Node, Span, Tree, parenthesize_operand};

struct Arm {
    span: Span,
    /// With any guard.
    pattern: Span,
    body: Span,
}

/// Returns each `match`, with its scrutinee as `$a`, and its arms.
fn find_match_expressions(tree: &Tree) -> Vec<(Match, Vec<Arm>)> {
    let parse_arm = |span| {
        tree.match_span(span, "$any=>$a").map(|arm| Arm {
            span,
            pattern: arm["any"],
            body: arm["a"],
        })
    };
    let parse = |found: Match| {
        let arms = tree.find_children(Node::Arm, found["any"]).into_iter().map(parse_arm);
        Some((found, arms.collect::<Option<Vec<_>>>().filter(|arms| !arms.is_empty())?))
    };
    tree.find_matches("match $a{$any}").into_iter().filter_map(parse).collect()
}

/// Returns each `match` and `if` chain in which every branch is one expression, with those.
pub fn find_selections(tree: &Tree) -> Vec<(Span, Vec<Span>)> {
    let matches = find_match_expressions(tree).into_iter();
    let mut selections = Vec::from_iter(
        matches.map(|(found, arms)| (found.span, arms.iter().map(|arm| arm.body).collect())),
    );
    for chain in tree.find_matches("if $a{$any}else $e") {
        let (mut branches, mut rest) = (Vec::new(), chain.span);
        while let Some(found) = tree.match_span(rest, "if $a{$any}else $e") {
            branches.push(tree.get_group(found["a"].end));
            rest = found["e"];
        }
        if tree.get_previous(chain.span.start) != "else" && &tree[rest.start] == "{" {
            selections.push((chain.span, [branches, vec![rest]].concat()));
        }
    }
    let strip_braces = |branch: Span| match &tree[branch.start] {
        "{" => {
            ["{$a}", "{$a;}"].iter().find_map(|block| Some(tree.match_span(branch, block)?["a"]))
        }
        _ => Some(branch),
    };
    let simplify = |(span, branches): (_, Vec<_>)| {
        Some((span, branches.into_iter().map(strip_braces).collect::<Option<_>>()?))
    };
    selections.into_iter().filter_map(simplify).collect()
}

/// Removes an arm, or makes the last arm a wildcard.
pub fn remove_arms(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (_, arms) in find_match_expressions(tree) {
        let delete = |arm: &Arm| Edit::delete(tree.include_comma(arm.span));
        let Some((last, earlier)) = arms.split_last() else { continue };
        edits.push(Edit::new(last.pattern, "_"));
        edits.extend(earlier.iter().map(delete));
        edits.extend(earlier.last().map(|arm| delete(last).and(arm.pattern, "_")));
    }
    edits
}

/// Joins the patterns of adjacent arms that have equal bodies and no guards.
pub fn merge_equal_arms(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (_, arms) in find_match_expressions(tree) {
        for [first, second] in arms.array_windows() {
            let has_guard =
                [first, second].iter().any(|arm| tree.contains_token(arm.pattern, "if"));
            if !has_guard && tree.get_text(first.body) == tree.get_text(second.body) {
                edits.push(Edit::new(Span::new(first.pattern.end, second.span.start), "|"));
            }
        }
    }
    edits
}

/// Assumes that the patterns are consecutive integers, and indexes an array of the arms' bodies.
pub fn convert_matches_to_arrays(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (found, arms) in find_match_expressions(tree) {
        let Some(first) = parse_integer(tree, arms[0].pattern) else { continue };
        let bodies = Vec::from_iter(arms.iter().map(|arm| tree.get_text(arm.body))).join(",");
        let offset = if first == 0 { String::new() } else { format!("-{first}") };
        for cast in ["", " as usize"] {
            let index = parenthesize_operand(&tree.get_text(found["a"])) + cast;
            edits.push(Edit::replace_expression(
                tree,
                found.span,
                &format!("[{bodies}][{index}{offset}]"),
            ));
        }
    }
    edits
}
