//! Finds the items that `main` cannot reach, including those that only refer to each other.

use crate::optimize::syntax::{Edit, Node, Span, Tree, format_string};
use std::collections::HashSet;

const ITEM_KEYWORDS: [&str; 8] =
    ["const", "enum", "fn", "mod", "static", "struct", "trait", "type"];

/// An item, and the condition under which it is needed.
struct Item<'a> {
    span: Span,
    /// It is needed if one of these names is referenced, or if the list is empty...
    any_of: Vec<&'a str>,
    /// ...and all of these are: the entry's own types and traits in an `impl` header or a `use`.
    all_of: Vec<&'a str>,
}

pub fn remove_dead_code(tree: &Tree) -> Vec<Edit> {
    vec![delete_unreachable_items(tree, Span::empty_at(0))]
}

/// Deletes the items that are unreachable if the tokens of `ignored` refer to nothing.
pub fn delete_unreachable_items(tree: &Tree, ignored: Span) -> Edit {
    let mut dead_items = find_items(tree);
    loop {
        let is_live = |&index: &usize| {
            !ignored.contains(index) && !dead_items.iter().any(|item| item.span.contains(index))
        };
        let mut referenced = HashSet::from(["main"]);
        for token in tree.span().range().filter(is_live).map(|index| &tree[index]) {
            let captures = format_string::find_captures(token).into_iter();
            referenced.extend(captures.map(|name| &token[name]).chain([token]));
        }
        let dead_count = dead_items.len();
        dead_items.retain(|Item { any_of, all_of, .. }| {
            let is_referenced = |name| referenced.contains(name);
            !(all_of.iter().all(is_referenced)
                && (any_of.is_empty() || any_of.iter().any(is_referenced)))
        });
        if dead_items.len() == dead_count {
            break;
        }
    }
    let spans = dead_items.iter().map(|item| item.span).filter(|span| !ignored.covers(*span));
    spans.fold(Edit::default(), |edit, span| edit.and(span, ""))
}

fn find_items(tree: &Tree) -> Vec<Item<'_>> {
    let trait_impls = tree.find_matches("impl $any for $any2{$stmts}");
    let mut items = Vec::new();
    let mut type_names = HashSet::new();
    for &name in &tree.declarations {
        let keyword = tree.get_previous(name);
        let Some(span) = tree.find_enclosing(Node::Stmt, Span::single(name)) else { continue };
        // The standard library calls trait methods that the entry never names.
        let is_trait_member = trait_impls.iter().any(|block| block["stmts"].contains(name));
        if !ITEM_KEYWORDS.contains(&keyword) || is_trait_member {
            continue;
        }
        let mut any_of = vec![&tree[name]];
        if matches!(keyword, "enum" | "trait" | "mod") {
            let members = tree.declarations.iter().filter(|&&index| span.contains(index));
            any_of.extend(members.map(|&index| &tree[index]));
        }
        if matches!(keyword, "enum" | "trait" | "struct") {
            type_names.insert(&tree[name]);
        }
        items.push(Item { span, any_of, all_of: vec![] });
    }
    for found in [tree.find_matches("impl $any{$stmts}"), tree.find_matches("use $any;")].concat() {
        let names = found["any"].range().map(|index| &tree[index]);
        let all_of = names.filter(|name| type_names.contains(name)).collect();
        if tree.is_node(Node::Stmt, found.span) {
            items.push(Item { span: found.span, any_of: vec![], all_of });
        }
    }
    items
}
