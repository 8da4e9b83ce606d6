//! Removes the handling of errors that do not occur.

use super::calls::find_calls;
use crate::optimize::shorten::proposal::Soundness;
use crate::optimize::syntax::{Edit, Node, Span, Tree};

/// Makes a function, or an expression that is immediately unwrapped, yield `T` in place of
/// `Result<T, E>` or `Option<T>`.
pub fn unwrap_results(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut edits = Vec::new();
    for function in &tree.functions {
        let is_fallible = |&ty: &Span| {
            tree.contains_token(ty, "Result")
                || &tree[ty.start] == "Option"
                || tree.contains_token(function.body, "Ok")
        };
        let Some(return_type) = function.return_type.filter(is_fallible) else { continue };
        let Some(&value) = tree
            .find_children(Node::Type, Span::new(return_type.start + 1, return_type.end))
            .first()
        else {
            continue;
        };
        let mut edit = make_infallible(tree, function.body);
        if tree.match_span(value, "()").is_some() {
            edit.replace(Span::new(return_type.start - 1, return_type.end), "");
            edit.replace(Span::empty_at(function.body.end - 1), ";");
        } else {
            edit.replace(return_type, &tree.get_text(value));
        }
        for call in find_calls(tree, function) {
            edit.replace(find_unwrap(tree, call.span.end), "");
        }
        // No caller handles an error from `main`, but a closure's error is its own.
        let is_sound = &tree[function.name] == "main"
            && edit.splices().iter().all(|&(span, _)| {
                !function.body.inner().contains(span.start)
                    || !tree.is_in_closure(span, function.body)
                        && ["?", "Ok(())"].iter().any(|code| tree.match_span(span, code).is_some())
            });
        edits.push((edit, Soundness::sound_if(is_sound)));
    }
    for value in tree.find_nodes(Node::Expr) {
        let unwrapped = find_unwrap(tree, value.end);
        if unwrapped.start < unwrapped.end
            && ["match", "if", "{", "(", "Ok", "Some"].contains(&&tree[value.start])
            && (tree.contains_token(value, "Ok") || tree.contains_token(value, "Some"))
        {
            edits.push((make_infallible(tree, value).and(unwrapped, ""), Soundness::Heuristic));
        }
    }
    edits
}

/// Returns the `?` or `.unwrap()` at `index`, or an empty span.
fn find_unwrap(tree: &Tree, index: usize) -> Span {
    match (&tree[index], &tree[index + 1]) {
        ("?", _) => Span::single(index),
        (".", "unwrap" | "expect") => Span::new(index, tree.get_group(index + 2).end),
        _ => Span::empty_at(index),
    }
}

fn make_infallible(tree: &Tree, body: Span) -> Edit {
    let mut edit = Edit::default();
    for index in body.range() {
        let constructor = Span::new(index, tree.get_group(index + 1).end);
        match &tree[index] {
            "?" => edit.replace(Span::single(index), ".unwrap()"),
            "Ok" if tree.match_span(constructor, "Ok(())").is_some() => {
                edit.replace(constructor, "")
            }
            "Ok" | "Some" if tree.is_node(Node::Expr, constructor) => {
                edit.replace(Span::single(index), "")
            }
            "Err" if tree.is_node(Node::Expr, constructor) => edit.replace(constructor, "todo!()"),
            "None" if !tree.is_node(Node::Pat, Span::single(index)) => {
                edit.replace(Span::single(index), "todo!()")
            }
            _ => {}
        }
    }
    edit
}
