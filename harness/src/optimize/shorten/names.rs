//! Placeholder names for the search, and the one-letter names that replace them in the result.
//!
//! A placeholder is unique, so code can move without capturing a name. It costs one byte.

use super::proposal::Soundness;
use crate::optimize::syntax::token::{self, Token};
use crate::optimize::syntax::{Binding, Edit, Node, Span, Tree, format_string};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;

const LOCAL_PREFIX: &str = "zq_";
const ITEM_PREFIX: &str = "Zq_";

pub fn local_placeholder(tag: impl Display) -> String {
    format!("{LOCAL_PREFIX}{tag}")
}

pub fn item_placeholder(tag: impl Display) -> String {
    format!("{ITEM_PREFIX}{tag}")
}

/// Returns a local placeholder that does not occur in `tree`. `seed` should be a token index
/// near the declaration, so that edits elsewhere choose other names.
pub fn create_unused_local(tree: &Tree, seed: usize) -> String {
    let mut names = (seed..).map(|number| local_placeholder(format!("new{number}")));
    names.find(|name| tree.find_token(name).is_empty()).expect("the range is unbounded")
}

pub fn is_placeholder(text: &str) -> bool {
    (text.starts_with(LOCAL_PREFIX) || text.starts_with(ITEM_PREFIX))
        && text.chars().all(token::is_identifier_char)
}

/// Returns the length of `tokens` in the result.
pub fn count_bytes(tokens: &[Token]) -> isize {
    let count = |(index, token): (usize, &Token)| {
        usize::from(token::needs_space(tokens, index))
            + if is_placeholder(token) { 1 } else { token.len() }
    };
    tokens.iter().enumerate().map(count).sum::<usize>() as isize
}

/// Renames every local variable to a unique placeholder.
pub fn assign_placeholders(text: &str) -> String {
    let tree = Tree::parse(text);
    let mut expansion = Edit::default();
    for field in tree.find_nodes(Node::Member).filter(|&field| is_shorthand(&tree, field)) {
        expansion.replace(Span::empty_at(field.start), &format!("{}:", &tree[field.end - 1]));
    }
    let tree = Tree::parse(&token::join(&expansion.apply(&tree)));
    let names: Vec<_> = (0..tree.bindings.len()).map(local_placeholder).collect();
    token::join(&rename_bindings(&tree, &names))
}

/// Renames each item, field and variant to a placeholder, unless a standard trait needs its name.
pub fn rename_items(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let names = BTreeSet::from_iter(tree.declarations.iter().map(|&index| &tree[index]));
    let is_external = |index: usize| {
        let owner = &tree[index.wrapping_sub(2)];
        tree.get_previous(index) == "::" && owner != "Self" && !names.contains(owner)
    };
    // `derive(Debug)` makes names part of the output.
    let prints_names =
        tree.find_nodes(Node::FormatString).any(|text| tree[text.start].contains("?}"));
    let rename = |name: &&str| {
        let indexes = tree.find_token(name).into_iter().filter(|&index| !is_external(index));
        (
            Edit::default().and_each(indexes, &item_placeholder(name)),
            Soundness::sound_if(!prints_names),
        )
    };
    let is_fixed = |name| ["main", "fmt", "from", "from_str", "try_from"].contains(&name);
    names.iter().filter(|name| !is_fixed(name) && !is_placeholder(name)).map(rename).collect()
}

fn is_shorthand(tree: &Tree, field: Span) -> bool {
    tree.is_node(Node::Expr, field) || tree.is_node(Node::Pat, field)
}

/// Replaces placeholders by letters. Two variables share one unless it would shadow a use.
pub fn assign_short_names(text: &str) -> String {
    let tree = Tree::parse(text);
    let reserved_names: HashSet<_> = tree.tokens.iter().map(|token| &**token).collect();
    let generate_names = || {
        (0..)
            .map(get_short_name)
            .filter(|name| !reserved_names.contains(&**name) && token::is_name(name))
    };

    let mut names: Vec<String> = Vec::new();
    for binding in &tree.bindings {
        let earlier = tree.bindings.iter().zip(&names);
        let taken: HashSet<_> = earlier
            .filter(|(other, _)| shadows_binding(binding, other))
            .map(|(_, name)| name)
            .collect();
        let old = &tree[binding.declarations[0]];
        let new =
            generate_names().find(|name| !taken.contains(name)).filter(|_| is_placeholder(old));
        names.push(new.unwrap_or(old.to_owned()));
    }

    let mut unused_names = generate_names().filter(|name| !names.contains(name));
    let mut items = HashMap::new();
    let mut shorten = |name: &str| match is_placeholder(name) {
        true => items.entry(name.to_owned()).or_insert_with(|| unused_names.next()).clone(),
        false => None,
    };
    let tokens = rename_bindings(&tree, &names);
    token::join(&tokens.iter().map(|token| rename_token(token, &mut shorten)).collect::<Vec<_>>())
}

fn shadows_binding(later: &Binding, earlier: &Binding) -> bool {
    later.scope == earlier.scope || earlier.uses.iter().any(|&index| later.scope.contains(index))
}

/// Returns the name at `index` in the sequence `a` to `Z`, `aa`, `ab` and so on.
fn get_short_name(index: usize) -> String {
    let letter = ('a'..='z').chain('A'..='Z').nth(index % 52).expect("there are 52 letters");
    format!("{}{letter}", if index < 52 { String::new() } else { get_short_name(index / 52 - 1) })
}

/// `names` holds the new name of each of `tree.bindings`.
fn rename_bindings(tree: &Tree, names: &[String]) -> Vec<Token> {
    let mut new_names = HashMap::new();
    for (binding, name) in tree.bindings.iter().zip(names) {
        let indexes = binding.declarations.iter().chain(&binding.uses);
        new_names.extend(indexes.map(|&index| ((index, &tree[binding.declarations[0]]), name)));
    }
    let new = |(index, token)| {
        rename_token(token, |old| new_names.get(&(index, old)).map(|new| new.to_string()))
    };
    tree.tokens.iter().enumerate().map(new).collect()
}

/// Renames an identifier, or the identifiers that a format string captures.
fn rename_token(token: &Token, mut new_name: impl FnMut(&str) -> Option<String>) -> Token {
    if !token.contains('"') {
        return new_name(token).map_or(token.clone(), Token::from);
    }
    let mut template = token.to_string();
    for capture in format_string::find_captures(token).into_iter().rev() {
        if let Some(name) = new_name(&token[capture.clone()]) {
            template.replace_range(capture, &name);
        }
    }
    template.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_are_reused_unless_they_would_shadow() {
        for (long, short) in [
            ("|one|{let two=one;let six=two;two+six}", "|a|{let a=a;let b=a;a+b}"),
            ("|one,two|one.one(|six|six)", "|a,b|a.one(|a|a)"),
            ("|one|P{one}", "|a|P{one:a}"),
            (r#"|one,two|print!("{one:two$}")"#, r#"|a,b|print!("{a:b$}")"#),
            ("|s|match s{A(n)|B(n)if n>s=>n,None=>s}", "|a|match a{A(b)|B(b)if b>a=>b,None=>a}"),
            ("|s|if let A(s)=s{s}else{s}", "|a|if let A(a)=a{a}else{a}"),
        ] {
            assert_eq!(assign_short_names(&assign_placeholders(long)), short);
        }
    }
}
