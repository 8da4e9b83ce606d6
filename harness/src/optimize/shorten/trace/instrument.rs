//! Inserts calls to the runtime in `probe.rs.in`.

use super::sites::{Output, Site, select_distinct};
use super::table::{MARKER, MAX_ROW_COUNT};
use crate::optimize::syntax::{Match, Node, Span, Tree};
use std::cmp::Reverse;

/// Statements sort first, because a probe statement must precede an expression's opening call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Statement,
    Expression,
}

/// Returns `tree` with the probes of `sites`, whose ids start at `first_id`.
pub fn insert_probes(tree: &Tree, sites: &[Site], first_id: usize) -> String {
    let is_closure = tree.is_node(Node::Expr, tree.span());
    let probe = if is_closure { "zq_probe" } else { "crate::zq_probe" };
    let mut wrappers = Vec::new();
    for (id, &Site { span, ref output, ref inputs }) in (first_id..).zip(sites) {
        let mut wrap = |level, span, prefix: &str, suffix: &str| {
            wrappers.push((level, span, prefix.to_owned(), suffix.to_owned()));
        };
        let inputs = inputs.iter().map(|&input| tree.get_text(input)).enumerate();
        let inputs: String = inputs
            .map(|(index, input)| format!("+&{probe}::describe({index},&({input}))"))
            .collect();
        let base = output.get_base().map_or("0".into(), |base| tree.get_text(base));
        let enter = format!("{probe}::enter({id},&{base},&||String::new(){inputs})");
        let exit = format!("{probe}::exit({id},");
        match *output {
            Output::Increment { .. } => {
                wrap(Level::Statement, span, &(enter + ";"), &format!(";{exit}&{base});"))
            }
            Output::Value { expr, .. } if expr != span => {
                wrap(Level::Statement, span, &(enter + ";"), "");
                wrap(Level::Expression, expr, &exit, ")");
            }
            _ => wrap(Level::Expression, span, &format!("{probe}::exit({enter},"), ")"),
        }
        if let Output::Branch { branches } = output {
            for (index, &first) in select_distinct(tree, branches).iter().enumerate() {
                let is_equal = |&&other: &&Span| tree.get_text(other) == tree.get_text(first);
                for &branch in branches.iter().filter(is_equal) {
                    wrap(Level::Expression, branch, &format!("{{{exit}{index}usize);"), "}");
                }
            }
        }
    }
    // The outermost wrapper comes first.
    wrappers.sort_by_key(|&(level, span, ..)| (level, Reverse(span.token_count())));
    let mut pieces =
        Vec::from_fn(tree.tokens.len(), |index| ["", &tree[index], ""].map(String::from));
    for (_, span, prefix, suffix) in wrappers {
        pieces[span.start][0] += &prefix;
        pieces[span.end - 1][2].insert_str(0, &suffix);
    }
    let (code, runtime) = (pieces.concat().join(" "), format_runtime(tree));
    if is_closure { format!("{{{runtime}{code}}}") } else { code + &runtime }
}

fn format_runtime(tree: &Tree) -> String {
    let has_fields =
        |found: &Match| ["(", "{"].iter().any(|open| tree.contains_token(found["any"], open));
    let enums =
        tree.find_matches("enum $name{$any}").into_iter().filter(|found| !has_fields(found));
    let names = Vec::from_iter(enums.map(|found| &tree[found["name"].start]));
    format!(
        "mod zq_probe {{ {}
            const MARKER: &str = {MARKER:?};
            const MAX_ROW_COUNT: usize = {MAX_ROW_COUNT};
            const FIELDLESS_ENUMS: &[&str] = &{names:?};
        }}",
        include_str!("probe.rs.in")
    )
}
