//! A parsed entry: its tokens, and queries on the syntax nodes that they form.

use super::scope::{self, Binding};
use super::span::Span;
use super::syntax_index::{Function, Node, SyntaxIndex};
use super::token::{self, Token};
use std::collections::HashMap;
use std::ops::Index;

pub struct Tree {
    pub tokens: Vec<Token>,
    pub functions: Vec<Function>,
    pub bindings: Vec<Binding>,
    /// The index of the name of each declared item, field, variant and type parameter.
    pub declarations: Vec<usize>,
    /// For each token, the nodes that start there, longest first.
    nodes: Vec<Vec<(Node, Span)>>,
    /// For each token, the end of the bracketed group that it opens, or else its own end.
    group_ends: Vec<usize>,
    token_indexes: HashMap<Token, Vec<usize>>,
}

impl Index<usize> for Tree {
    type Output = str;

    /// Returns the token at `index`, or `""` if `index` is out of bounds.
    fn index(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token)
    }
}

impl Tree {
    /// Text with a syntax error still has its tokens, but no nodes.
    pub fn parse(text: &str) -> Self {
        let (tokens, syntax) = SyntaxIndex::build(token::split(text));
        // The lexer retains every text that it has seen, until told that no span is in use.
        proc_macro2::extra::invalidate_current_thread_spans();

        let mut group_ends: Vec<_> = (1..=tokens.len()).collect();
        let (mut open_brackets, mut token_indexes) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (index, token) in tokens.iter().enumerate() {
            token_indexes.entry(token.clone()).or_default().push(index);
            match &**token {
                "(" | "[" | "{" => open_brackets.push(index),
                ")" | "]" | "}" => {
                    group_ends[open_brackets.pop().expect("brackets are balanced")] = index + 1
                }
                _ => {}
            }
        }
        let bindings = scope::resolve_bindings(&tokens, &syntax);
        let SyntaxIndex { functions, declarations, nodes, .. } = syntax;
        Self { tokens, functions, bindings, declarations, nodes, group_ends, token_indexes }
    }

    pub fn span(&self) -> Span {
        Span::new(0, self.tokens.len())
    }

    /// Extends `span` by three tokens on each side, which determine its spacing.
    pub fn add_context(&self, span: Span) -> Span {
        Span::new(span.start.saturating_sub(3), self.tokens.len().min(span.end + 3))
    }

    /// Returns the token before `index`, or `""` if there is none.
    pub fn get_previous(&self, index: usize) -> &str {
        &self[index.wrapping_sub(1)]
    }

    /// Returns the tokens of `span` separated by spaces, so that none can fuse with another.
    pub fn get_text(&self, span: Span) -> String {
        self.tokens[span.range()].join(" ")
    }

    /// Returns the bracketed group that opens at `index`, or else that one token.
    pub fn get_group(&self, index: usize) -> Span {
        Span::new(index, self.group_ends.get(index).copied().unwrap_or(index))
    }

    pub fn find_token(&self, token: &str) -> Vec<usize> {
        self.token_indexes.get(token).cloned().unwrap_or_default()
    }

    pub fn contains_token(&self, span: Span, token: &str) -> bool {
        span.range().any(|index| &self[index] == token)
    }

    pub fn find_nodes_at(&self, node: Node, index: usize) -> impl Iterator<Item = Span> {
        let nodes = self.nodes.get(index).into_iter().flatten();
        nodes.filter(move |found| found.0 == node).map(|found| found.1)
    }

    pub fn find_nodes(&self, node: Node) -> impl Iterator<Item = Span> {
        self.span().range().flat_map(move |index| self.find_nodes_at(node, index))
    }

    pub fn is_node(&self, node: Node, span: Span) -> bool {
        self.find_nodes_at(node, span.start).any(|found| found == span)
    }

    pub fn is_any_node(&self, span: Span) -> bool {
        self.nodes[span.start].iter().any(|found| found.1 == span)
    }

    /// Returns the smallest `node` that covers `span`.
    pub fn find_enclosing(&self, node: Node, span: Span) -> Option<Span> {
        let covering =
            |index| self.find_nodes_at(node, index).filter(|found| found.covers(span)).last();
        (0..=span.start).rev().find_map(covering)
    }

    /// Returns the outermost nodes of kind `node` in `span`, such as the elements of a list.
    pub fn find_children(&self, node: Node, span: Span) -> Vec<Span> {
        let mut children = Vec::new();
        let mut index = span.start;
        while index < span.end {
            let child = self.find_nodes_at(node, index).find(|&found| span.covers(found));
            index = child.map_or(index + 1, |child| child.end);
            children.extend(child);
        }
        children
    }

    /// Returns the last position at which a new `let` would be in scope at all of `indexes`.
    pub fn find_insertion_point(&self, indexes: &[usize]) -> Option<Span> {
        let (&first, &last) = (indexes.iter().min()?, indexes.iter().max()?);
        let block = self.find_enclosing(Node::Block, Span::new(first, last + 1))?;
        let statements = self.find_children(Node::Stmt, block.inner());
        statements
            .iter()
            .find(|statement| statement.contains(first))
            .map(|s| Span::empty_at(s.start))
    }

    /// Extends `span` over a following comma, if there is one.
    pub fn include_comma(&self, span: Span) -> Span {
        Span::new(span.start, span.end + usize::from(&self[span.end] == ","))
    }

    pub fn get_binding(&self, declaration: usize) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.declarations.contains(&declaration))
    }

    /// Returns the local variable that the token at `index` refers to.
    pub fn resolve_use(&self, index: usize) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.uses.contains(&index))
    }

    /// Returns whether `span` declares a variable that is used outside it.
    pub fn has_escaping_binding(&self, span: Span) -> bool {
        let mut declared =
            self.bindings.iter().filter(|binding| span.contains(binding.declarations[0]));
        declared.any(|binding| binding.uses.iter().any(|&index| !span.contains(index)))
    }

    pub fn is_mutable(&self, binding: &Binding) -> bool {
        self.get_previous(binding.declarations[0]) == "mut"
    }

    /// Returns whether a closure that starts in `outer` contains `span`.
    pub fn is_in_closure(&self, span: Span, outer: Span) -> bool {
        let starts = outer.range().filter(|&index| matches!(&self[index], "|" | "||" | "move"));
        starts.flat_map(|index| self.find_nodes_at(Node::Expr, index)).any(|body| body.covers(span))
    }

    /// Returns the other occurrences of the name that is declared at `index`.
    pub fn find_uses(&self, index: usize) -> Vec<usize> {
        match self.get_binding(index) {
            Some(binding) => binding.uses.clone(),
            None => {
                self.find_token(&self[index]).into_iter().filter(|&other| other != index).collect()
            }
        }
    }
}
