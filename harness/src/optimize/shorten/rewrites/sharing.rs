//! Declares repeated code once, and declares variables in fewer bytes.

use crate::optimize::shorten::names::create_unused_local;
use crate::optimize::syntax::format::{Format, Segment};
use crate::optimize::syntax::{Edit, Match, Node, Span, Tree, token};
use std::collections::BTreeMap;

/// Binding a string to a variable costs about this many bytes.
const MIN_SHARED_STRING_BYTES: usize = 12;

/// Binds a repeated expression to a variable, or to a closure if it must be evaluated each time.
pub fn extract_common_subexpressions(tree: &Tree) -> Vec<Edit> {
    let mut occurrences: BTreeMap<_, Vec<Span>> = BTreeMap::new();
    for expr in tree.find_nodes(Node::Expr).filter(|&expr| !tree.is_node(Node::FormatString, expr))
    {
        occurrences.entry(&tree.tokens[expr.range()]).or_default().push(expr);
    }
    let mut edits = Vec::new();
    for spans in occurrences.into_values().filter(|spans| spans.len() > 1) {
        let starts = Vec::from_iter(spans.iter().map(|span| span.start));
        let Some(position) = tree.find_insertion_point(&starts) else { continue };
        let (name, expr) = (create_unused_local(tree, starts[0]), tree.get_text(spans[0]));
        for (keyword, bars, call) in [("let", "", ""), ("let", "||", "()"), ("let mut", "||", "()")]
        {
            let edit = Edit::new(position, &format!("{keyword} {name}={bars}{expr};"));
            edits.push(
                spans.iter().fold(edit, |edit, &span| edit.and(span, &format!("{name}{call}"))),
            );
        }
    }
    edits
}

/// Binds a string to a variable, which then also serves a format string that contains it, or a
/// string that is its suffix.
pub fn share_strings(tree: &Tree) -> Vec<Edit> {
    let get_text = |literal: Span| token::strip_quotes(&tree[literal.start]).unwrap_or_default();
    let literals = tree.find_matches("$str").into_iter().map(|found| found.span);
    let literals = Vec::from_iter(literals.filter(|&literal| {
        !tree.is_node(Node::FormatString, literal)
            && tree[literal.start].len() > MIN_SHARED_STRING_BYTES
    }));
    let mut edits = Vec::new();
    for &literal in &literals {
        let (text, name) = (get_text(literal), create_unused_local(tree, literal.start));
        let in_formats = Format::find_all(tree)
            .filter_map(|format| Some((format.span, replace_text(format, text, &name)?)));
        let as_suffixes = literals.iter().filter(|&&other| other != literal).filter_map(|&other| {
            let slice = format!("&{name}[{}..]", text.strip_suffix(get_text(other))?.len());
            Some((other, tree.parenthesize(other, &slice)))
        });
        for (span, replacement) in in_formats.chain(as_suffixes) {
            let Some(position) = tree.find_insertion_point(&[literal.start, span.start]) else {
                continue;
            };
            let edit = Edit::new(position, &format!("let {name}=\"{text}\";"));
            edits.push(edit.and(literal, &name).and(span, &replacement));
        }
    }
    edits
}

/// Returns the source of `format` with the first occurrence of `text` replaced by `variable`.
fn replace_text(mut format: Format, text: &str, variable: &str) -> Option<String> {
    let (index, (before, after)) =
        format.segments.iter().enumerate().find_map(|(index, segment)| match segment {
            Segment::Text(whole) => Some((index, whole.split_once(text)?)),
            Segment::Value { .. } => None,
        })?;
    let value = Segment::Value { expr: variable.into(), spec: String::new() };
    format
        .segments
        .splice(index..=index, [Segment::Text(before.into()), value, Segment::Text(after.into())]);
    Some(format.to_source(|_| false))
}

/// Replaces `let(mut a,mut b)=` by one mutable tuple.
pub fn merge_mutable_variables(tree: &Tree) -> Vec<Edit> {
    let merge = |found: Match| {
        let name = create_unused_local(tree, found.span.start);
        let mut edit = Edit::new(tree.get_group(found.span.start + 1), &format!("mut {name}"));
        for (field, pattern) in tree.find_children(Node::Pat, found["any"]).iter().enumerate() {
            edit = edit.and_each(
                tree.get_binding(pattern.end - 1)?.uses.clone(),
                &format!("{name}.{field}"),
            );
        }
        Some(edit)
    };
    tree.find_matches("let($any)=").into_iter().filter_map(merge).collect()
}
