//! Deletes tokens, annotations, statements and items.

use super::imports::find_std_imports;
use crate::optimize::shorten::proposal::Soundness::{self, *};
use crate::optimize::syntax::{Edit, Node, Span, Tree, token};
use std::collections::BTreeSet;

pub fn remove_redundant_tokens(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let classify = |index: usize| match (tree.get_previous(index), &tree[index], &tree[index + 1]) {
        (_, "," | ";", ")" | "]" | "}") | (_, "pub", _) | ("[", "0", "..") => Some(Sound),
        ("}", ",", _) => tree.find_nodes_at(Node::Arm, index + 1).next().and(Some(Sound)),
        ("}", ";", _) => {
            let statement = tree.find_enclosing(Node::Stmt, Span::single(index))?;
            (&tree[statement.start] != "let").then_some(Sound)
        }
        (previous, "mut", _) if previous != "&" => Some(Sound),
        (_, "move" | "ref", _) => Some(Heuristic),
        (previous, "&" | "*", next) if !token::ends_operand(previous) && next != "mut" => {
            Some(Heuristic)
        }
        _ => None,
    };
    let delete = |index| Some((Edit::delete(Span::single(index)), classify(index)?));
    tree.span().range().filter_map(delete).collect()
}

pub fn remove_annotations(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut spans = Vec::new();
    for (pattern, soundness) in [
        ("#[derive($any)]", Sound),
        ("#[allow($any)]", Sound),
        ("#![allow($any)]", Sound),
        ("pub(crate)", Sound),
        ("::<$ty>", TypeDependent),
        ("#[$any]", Heuristic),
        ("#![$any]", Heuristic),
        ("as $ty", Heuristic),
    ] {
        spans.extend(tree.find_matches(pattern).iter().map(|found| (found.span, soundness)));
    }
    for derive in tree.find_matches("#[derive($any)]") {
        let traits = derive["any"].range().filter(|&index| &tree[index] != ",");
        spans.extend(traits.map(|index| (tree.include_comma(Span::single(index)), Sound)));
    }
    let mut edits =
        Vec::from_iter(spans.into_iter().map(|(span, soundness)| (Edit::delete(span), soundness)));

    // A type can be inferred only inside a function's body.
    let is_inferable = |&ty: &Span| {
        let mut functions = tree.functions.iter().filter(|f| tree.get_previous(f.name) == "fn");
        tree.find_enclosing(Node::Expr, ty).or(tree.find_enclosing(Node::Block, ty)).is_some()
            && !functions.any(|function| Span::new(function.name, function.body.start).covers(ty))
    };
    for ty in tree.find_nodes(Node::Type).filter(is_inferable) {
        edits.push(match tree.get_previous(ty.start) {
            ":" | "->" => (Edit::delete(Span::new(ty.start - 1, ty.end)), TypeDependent),
            "as" => (Edit::new(ty, "_"), Heuristic),
            _ => (Edit::new(ty, "_"), TypeDependent),
        });
    }
    edits
}

/// Removes every occurrence of a label or a lifetime, or renames it to its first letter.
pub fn shorten_lifetimes(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let is_lifetime = |token: &&str| token.starts_with('\'') && !token::is_literal(token);
    let mut edits = Vec::new();
    for name in BTreeSet::from_iter(tree.tokens.iter().map(|token| &**token).filter(is_lifetime)) {
        let (indexes, mut removal) = (tree.find_token(name), Edit::default());
        for &index in &indexes {
            let span = match (tree.get_previous(index), &tree[index + 1]) {
                ("<", ">") => Span::new(index - 1, index + 2),
                (_, ":") => Span::new(index, index + 2),
                _ => Span::single(index),
            };
            removal.replace(span, "");
        }
        let is_label =
            indexes.iter().any(|&index| matches!(tree.get_previous(index), "break" | "continue"));
        let short_name = String::from_iter(name.chars().take(2));
        let is_unique = tree.find_token(&short_name).is_empty();
        edits.push((removal, Soundness::sound_if(!is_label)));
        edits
            .push((Edit::default().and_each(indexes, &short_name), Soundness::sound_if(is_unique)));
    }
    edits
}

/// Removes one import, `impl`, field or variant. These can matter without being named.
pub fn remove_items(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let keywords = [tree.find_token("use"), tree.find_token("impl")].concat();
    let items = keywords
        .into_iter()
        .filter_map(|index| tree.find_enclosing(Node::Stmt, Span::single(index)));
    let members = tree.find_nodes(Node::Member).filter(|member| {
        tree.declarations.contains(&member.start) && tree.find_uses(member.start).is_empty()
    });
    let std_imports = find_std_imports(tree);
    // Without its import, a constant or a variant in a pattern would match every value.
    let has_match = !tree.find_token("=>").is_empty();
    let is_sound =
        |span| std_imports.contains(&span) && !(has_match && tree.contains_token(span, "*"));
    let spans = items.chain(members.map(|member| tree.include_comma(member)));
    spans.map(|span| (Edit::delete(span), Soundness::sound_if(is_sound(span)))).collect()
}

pub fn remove_statements(tree: &Tree) -> Vec<Edit> {
    let blocks = tree.find_nodes(Node::Block);
    let statements = blocks.flat_map(|block| tree.find_children(Node::Stmt, block.inner()));
    statements
        .filter(|&statement| !tree.has_escaping_binding(statement))
        .map(Edit::delete)
        .collect()
}
