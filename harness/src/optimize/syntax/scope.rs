//! Name resolution for local variables.

use super::span::Span;
use super::syntax_index::{Node, PatternScope, SyntaxIndex};
use super::token::Token;
use super::{format_string, token};
use std::collections::HashMap;

pub struct Binding {
    /// There are several only in a pattern with alternatives.
    pub declarations: Vec<usize>,
    pub scope: Span,
    /// A use may be a format string that captures the variable.
    pub uses: Vec<usize>,
}

pub fn resolve_bindings(tokens: &[Token], syntax: &SyntaxIndex) -> Vec<Binding> {
    let mut by_name: HashMap<&str, Vec<Binding>> = HashMap::new();
    let mut is_declaration = vec![false; tokens.len()];
    for &PatternScope { pattern, scope } in &syntax.scopes {
        for index in pattern.range().filter(|&index| declares_variable(tokens, syntax, index)) {
            is_declaration[index] = true;
            let bindings = by_name.entry(&tokens[index]).or_default();
            match bindings.last_mut().filter(|last| last.scope == scope) {
                Some(alternative) => alternative.declarations.push(index),
                None => bindings.push(Binding { declarations: vec![index], scope, uses: vec![] }),
            }
        }
    }
    for index in (0..tokens.len()).filter(|&index| !is_declaration[index]) {
        for name in find_referenced_names(tokens, syntax, index) {
            let bindings = by_name.get_mut(name).into_iter().flatten();
            let in_scope = bindings.filter(|binding| binding.scope.contains(index));
            if let Some(innermost) = in_scope.max_by_key(|binding| binding.scope.start) {
                innermost.uses.push(index);
            }
        }
    }
    let mut bindings: Vec<_> = by_name.into_values().flatten().collect();
    bindings.sort_by_key(|binding| (binding.scope.start, binding.declarations[0]));
    bindings
}

/// A capitalised name in a pattern is assumed to be a constant or a variant.
fn declares_variable(tokens: &[Token], syntax: &SyntaxIndex, index: usize) -> bool {
    let (previous, name, next) = get_neighbors(tokens, index);
    let start = if matches!(previous, "mut" | "ref") { index - 1 } else { index };
    let is_pattern =
        |start: usize| syntax.nodes[start].contains(&(Node::Pat, Span::new(start, index + 1)));
    token::is_name(name)
        && name.starts_with(|first: char| first.is_lowercase() || first == '_')
        && !matches!(name, "_" | "true" | "false")
        && (is_pattern(index) || is_pattern(start) || next == "@")
}

fn find_referenced_names<'a>(
    tokens: &'a [Token],
    syntax: &SyntaxIndex,
    index: usize,
) -> Vec<&'a str> {
    let (previous, token, next) = get_neighbors(tokens, index);
    let starts_node = |kind| syntax.nodes[index].iter().any(|(node, _)| *node == kind);
    if starts_node(Node::FormatString) {
        return format_string::find_captures(token).into_iter().map(|name| &token[name]).collect();
    }
    let is_other_namespace = matches!(previous, "." | "::" | "$" | "fn")
        || matches!(next, "::" | ":" | "!")
        || starts_node(Node::Type);
    if is_other_namespace { vec![] } else { vec![token] }
}

/// Returns the tokens before, at and after `index`.
fn get_neighbors(tokens: &[Token], index: usize) -> (&str, &str, &str) {
    let get = |index| tokens.get(index).map_or("", |token: &Token| token);
    (get(index.wrapping_sub(1)), get(index), get(index + 1))
}
