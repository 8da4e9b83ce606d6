//! Replaces declared types by integers and tuples.

use super::inline::preserve_type;
use crate::optimize::syntax::{Edit, Match, Node, Span, Tree};

pub const INTEGER_TYPES: [&str; 12] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "u128", "i128", "usize", "isize"];

/// Returns the matches of `pattern` that have no `impl`, each with the edit that removes it.
fn find_removable_types(tree: &Tree, pattern: &str) -> Vec<(Match, Edit)> {
    let impls = tree.find_matches("impl $any{$stmts}");
    let remove = |found: Match| {
        let has_impl =
            impls.iter().any(|block| tree.contains_token(block["any"], &tree[found["name"].start]));
        let item = tree.find_enclosing(Node::Stmt, found.span).filter(|_| !has_impl)?;
        Some((found, Edit::delete(item)))
    };
    tree.find_matches(pattern).into_iter().filter_map(remove).collect()
}

pub fn convert_enums_to_integers(tree: &Tree) -> Vec<Edit> {
    let convert = |(found, mut edit): (Match, Edit)| {
        let name = &tree[found["name"].start];
        let mut next = 0;
        for variant in tree.find_children(Node::Member, found["any"]) {
            let value = match variant.token_count() {
                1 => next,
                _ => tree.get_text(tree.match_span(variant, "$name=$int")?["int"]).parse().ok()?,
            };
            next = value + 1u64;
            for index in tree.find_uses(variant.start) {
                match (&tree[index.wrapping_sub(2)], tree.get_previous(index)) {
                    (owner, "::") if owner == name => {
                        edit.replace(Span::new(index - 2, index + 1), &value.to_string())
                    }
                    (_, "::") => {}
                    _ if tree.is_node(Node::Member, Span::single(index)) => {}
                    _ => edit.replace(Span::single(index), &value.to_string()),
                }
            }
        }
        tree.find_matches(&format!("use {name}::*;"))
            .iter()
            .for_each(|import| edit.replace(import.span, ""));
        let as_type = tree.find_token(name).into_iter().filter(|&index| &tree[index + 1] != "::");
        as_type.for_each(|index| edit.replace(Span::single(index), "u8"));
        Some(edit)
    };
    find_removable_types(tree, "enum $name{$any}").into_iter().filter_map(convert).collect()
}

/// A struct with one field is replaced by that field.
pub fn convert_structs_to_tuples(tree: &Tree) -> Vec<Edit> {
    let convert = |(found, mut edit): (Match, Edit)| {
        let declared = find_fields(tree, found["any"]);
        for (position, (field, _)) in declared.iter().enumerate() {
            let access = if declared.len() == 1 { String::new() } else { format!(".{position}") };
            let mut accesses = tree.find_matches(&format!(".{field}"));
            accesses.retain(|access| &tree[access.span.end] != "(");
            accesses.iter().for_each(|found| edit.replace(found.span, &access));
        }
        for index in tree.find_uses(found["name"].start) {
            let default = Span::new(index, index + 5);
            if tree.match_span(default, "$name::default()").is_some() {
                edit.replace(default, &format!("({})", vec!["0"; declared.len()].join(",")));
                continue;
            }
            let braces = tree.get_group(index + 1);
            let (span, given) = match tree.is_node(Node::Type, Span::single(index)) {
                true => (Span::single(index), declared.clone()),
                false => (Span::new(index, braces.end), find_fields(tree, braces)),
            };
            let part = |&(field, ty): &(&str, Span)| {
                let Some(&(_, value)) = given.iter().find(|(name, _)| *name == field) else {
                    return "_".to_owned();
                };
                let mut typed = preserve_type(tree, value, &tree.get_text(ty));
                typed.merge(&edit);
                typed.get_text(tree, value)
            };
            let parts: Vec<_> = declared.iter().map(part).collect();
            edit.replace(span, &format!("({})", parts.join(",")));
        }
        edit
    };
    find_removable_types(tree, "struct $name{$any}").into_iter().map(convert).collect()
}

/// Returns each field's name, with its type, value or pattern.
fn find_fields(tree: &Tree, braces: Span) -> Vec<(&str, Span)> {
    let split =
        |field: Span| Some((&tree[field.start], tree.match_span(field, "$name:$any")?["any"]));
    tree.find_children(Node::Member, braces).into_iter().filter_map(split).collect()
}

pub fn convert_tuple_structs(tree: &Tree) -> Vec<Edit> {
    let convert = |(found, mut edit): (Match, Edit)| {
        let is_single = tree.find_children(Node::Member, found["any"]).len() == 1;
        let comma = if is_single { "," } else { "" };
        for index in tree.find_uses(found["name"].start) {
            if tree.is_node(Node::Type, Span::single(index)) {
                edit.replace(
                    Span::single(index),
                    &format!("({}{comma})", tree.get_text(found["any"])),
                );
            } else {
                let values = tree.get_group(index + 1).inner();
                edit.replace(Span::single(index), "");
                if is_single {
                    edit.merge(&preserve_type(tree, values, &tree.get_text(found["any"])));
                }
                edit.replace(Span::empty_at(values.end), comma);
            }
        }
        edit
    };
    find_removable_types(tree, "struct $name($any);").into_iter().map(convert).collect()
}

/// Narrows one integer type to `u8`, or replaces all by one type and removes the casts.
pub fn unify_integer_types(tree: &Tree) -> Vec<Edit> {
    let retype = |old: &[&str], new: &str| {
        let mut edit = Edit::default();
        for index in tree.span().range().filter(|&index| old.contains(&&tree[index])) {
            match tree.get_previous(index) {
                "as" if old.len() > 1 => edit.replace(Span::new(index - 1, index + 1), ""),
                _ => edit.replace(Span::single(index), new),
            }
        }
        edit
    };
    let narrowed = INTEGER_TYPES.iter().map(|&old| retype(&[old], "u8"));
    narrowed.chain(["usize", "i32"].map(|new| retype(&INTEGER_TYPES, new))).collect()
}
