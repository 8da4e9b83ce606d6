//! Structural search and replace.
//!
//! A pattern is Rust with metavariables, whose names are listed in [`Fragment::from_name`].
//! A metavariable that appears twice must match the same tokens both times.

use super::precedence::needs_parentheses;
use super::token::{self, Token};
use super::{Edit, Node, Span, Tree};
use std::cell::RefCell;
use std::collections::HashMap;
use std::iter::successors;
use std::ops::Index;
use std::rc::Rc;

/// A pattern may match every pair of statements, so the matches of one rewrite are limited.
const MAX_MATCH_COUNT: usize = 300;

/// What a metavariable matches.
#[derive(Clone, Copy, PartialEq)]
enum Fragment {
    Node(Node),
    Identifier,
    Number,
    String,
    /// Zero or more statements.
    Statements,
    /// Zero or more tokens and bracketed groups.
    TokenTrees,
}

impl Fragment {
    /// Trailing digits distinguish metavariables of one kind, as in `$pat` and `$pat2`.
    fn from_name(name: &str) -> Self {
        match name.trim_end_matches(char::is_numeric) {
            "a" | "b" | "c" | "d" | "e" => Self::Node(Node::Expr),
            "ty" => Self::Node(Node::Type),
            "pat" => Self::Node(Node::Pat),
            "name" => Self::Identifier,
            "int" => Self::Number,
            "str" => Self::String,
            "stmts" => Self::Statements,
            "any" => Self::TokenTrees,
            _ => panic!("unknown metavariable ${name}"),
        }
    }
}

enum Part {
    Token(Token),
    Metavariable(Token, Fragment),
}

#[derive(Clone)]
pub struct Match {
    pub span: Span,
    captures: Vec<(Token, Span)>,
}

impl Match {
    pub fn get(&self, name: &str) -> Option<&Span> {
        self.captures.iter().find(|(other, _)| &**other == name).map(|(_, span)| span)
    }
}

impl Index<&str> for Match {
    type Output = Span;

    fn index(&self, name: &str) -> &Span {
        self.get(name).expect("the pattern has this metavariable")
    }
}

impl Tree {
    pub fn find_matches(&self, pattern: &str) -> Vec<Match> {
        self.iter_matches(pattern).collect()
    }

    fn iter_matches(&self, pattern: &str) -> impl Iterator<Item = Match> {
        let parts = parse(pattern);
        // Otherwise `$a+$b` would match in `x*y+z`, and `($a)` in `f(x)`.
        let must_be_node = [parts.first(), parts.last()].into_iter().flatten().any(is_expression)
            || ["(", "[", "{", "if"].iter().any(|start| pattern.starts_with(start));
        let is_absent =
            |part: &Part| matches!(part, Part::Token(token) if self.find_token(token).is_empty());
        let starts = match parts.first() {
            _ if parts.iter().any(is_absent) => Vec::new(),
            Some(Part::Token(token)) => self.find_token(token),
            _ => self.span().range().collect(),
        };
        let all = starts.into_iter().flat_map(move |start| self.find_matches_at(start, &parts));
        all.filter(move |found| !must_be_node || self.is_any_node(found.span))
    }

    /// Matches `pattern` against the whole of `span`.
    pub fn match_span(&self, span: Span, pattern: &str) -> Option<Match> {
        self.find_matches_at(span.start, &parse(pattern))
            .into_iter()
            .find(|found| found.span == span)
    }

    /// Replaces each match of `pattern` by `template`, in one edit for each match.
    pub fn rewrite_matches(&self, pattern: &str, template: &str) -> Vec<Edit> {
        let matches = self.iter_matches(pattern).take(MAX_MATCH_COUNT);
        matches.map(|found| self.rewrite_match(&found, template)).collect()
    }

    /// Replaces `found` by `template`. Captures that keep their order are not part of the edit,
    /// so that other edits can apply inside them.
    pub fn rewrite_match(&self, found: &Match, template: &str) -> Edit {
        let mut pieces = self.expand_template(found, template);
        let before = &self.tokens[..found.span.start];
        let whole: Vec<_> = pieces.iter().flat_map(|(tokens, _)| tokens.clone()).collect();
        if self.is_node(Node::Expr, found.span)
            && needs_parentheses(before, &whole, &self[found.span.end])
        {
            pieces.insert(0, (vec!["(".into()], None));
            pieces.push((vec![")".into()], None));
        }
        if self.needs_semicolon(found.span, &whole) {
            pieces.push((vec![";".into()], None));
        }

        let mut edit = Edit::default();
        let (mut copied_until, mut pending) = (found.span.start, Vec::new());
        pieces.push((vec![], Some(Span::empty_at(found.span.end))));
        for (tokens, source) in pieces {
            let Some(kept) = source.filter(|source| source.start >= copied_until) else {
                pending.extend(tokens);
                continue;
            };
            let (gap, new) = (Span::new(copied_until, kept.start), std::mem::take(&mut pending));
            if self.tokens[gap.range()] != new {
                edit.splice(gap, new);
            }
            copied_until = kept.end;
        }
        edit
    }

    /// Returns `template` with its metavariables replaced by the captures of `found`.
    pub fn format_template(&self, found: &Match, template: &str) -> String {
        let pieces = self.expand_template(found, template).into_iter();
        pieces.flat_map(|(tokens, _)| tokens).collect::<Vec<_>>().join(" ")
    }

    /// Returns the tokens of `template` in pieces, each with the span that it copies, if any.
    fn expand_template(&self, found: &Match, template: &str) -> Vec<(Vec<Token>, Option<Span>)> {
        let parts = parse(template);
        let mut pieces: Vec<(Vec<Token>, _)> = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let span = match part {
                Part::Token(token) => {
                    pieces.push((vec![token.clone()], None));
                    continue;
                }
                Part::Metavariable(name, _) => found[&**name],
            };
            let tokens = self.tokens[span.range()].to_vec();
            let before: Vec<_> = pieces.iter().flat_map(|(tokens, _)| tokens.clone()).collect();
            let after = if let Some(Part::Token(next)) = parts.get(index + 1) { next } else { "" };
            if is_expression(part) && needs_parentheses(&before, &tokens, after) {
                let bracket = |bracket: &str| (vec![bracket.into()], None);
                pieces.extend([bracket("("), (tokens, Some(span)), bracket(")")]);
            } else {
                pieces.push((tokens, Some(span)));
            }
        }
        pieces
    }

    fn find_matches_at(&self, start: usize, parts: &[Part]) -> Vec<Match> {
        let mut matches = Vec::new();
        self.extend_match(
            Match { span: Span::empty_at(start), captures: vec![] },
            parts,
            &mut matches,
        );
        matches
    }

    fn extend_match(&self, mut partial: Match, parts: &[Part], matches: &mut Vec<Match>) {
        let index = partial.span.end;
        match parts {
            [] => matches.push(partial),
            [Part::Token(token), rest @ ..] => {
                if self[index] == **token {
                    partial.span.end += 1;
                    self.extend_match(partial, rest, matches);
                }
            }
            [Part::Metavariable(name, fragment), rest @ ..] => {
                for end in self.find_fragment_ends(*fragment, index) {
                    let is_same =
                        |earlier: &Span| self.tokens[earlier.range()] == self.tokens[index..end];
                    if partial.get(name).is_none_or(is_same) {
                        let mut extended = partial.clone();
                        extended.span.end = end;
                        extended.captures.push((name.clone(), Span::new(index, end)));
                        self.extend_match(extended, rest, matches);
                    }
                }
            }
        }
    }

    /// Returns the end of every `fragment` that starts at `index`.
    fn find_fragment_ends(&self, fragment: Fragment, index: usize) -> Vec<usize> {
        let node_ends = |node, index| self.find_nodes_at(node, index).map(|span| span.end);
        let token_end_if = |is_match: bool| Vec::from_iter(is_match.then_some(index + 1));
        let group_end = |&index: &usize| {
            let is_closing = matches!(&self[index], ")" | "]" | "}" | "");
            (!is_closing).then(|| self.get_group(index).end)
        };
        match fragment {
            Fragment::Node(node) => node_ends(node, index).collect(),
            Fragment::Identifier => token_end_if(token::is_name(&self[index])),
            Fragment::Number => token_end_if(token::is_number(&self[index])),
            Fragment::String => token_end_if(self[index].starts_with('"')),
            Fragment::Statements => {
                successors(Some(index), |&index| node_ends(Node::Stmt, index).next()).collect()
            }
            Fragment::TokenTrees => successors(Some(index), group_end).collect(),
        }
    }
}

fn is_expression(part: &Part) -> bool {
    matches!(part, Part::Metavariable(_, Fragment::Node(Node::Expr)))
}

/// The search matches every pattern thousands of times, so each is parsed only once.
fn parse(pattern: &str) -> Rc<[Part]> {
    thread_local!(static CACHE: RefCell<HashMap<String, Rc<[Part]>>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        cache
            .entry(pattern.into())
            .or_insert_with(|| {
                let mut tokens = token::split(pattern).into_iter();
                let parts = std::iter::from_fn(|| {
                    Some(match tokens.next()? {
                        token
                            if &*token == "$"
                                && let Some(name) = tokens.next() =>
                        {
                            Part::Metavariable(name.clone(), Fragment::from_name(&name))
                        }
                        token => Part::Token(token),
                    })
                });
                parts.collect()
            })
            .clone()
    })
}
