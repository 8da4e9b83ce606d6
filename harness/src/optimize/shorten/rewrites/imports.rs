//! Rewrites of modules, imports and paths.

use crate::optimize::syntax::{Edit, Match, Node, Span, Tree, token};
use std::collections::BTreeSet;

/// Replaces a module by its items.
pub fn inline_modules(tree: &Tree) -> Vec<Edit> {
    let inline = |found: Match| {
        let mut edit = tree.rewrite_match(&found, "$any");
        for owner in [&tree[found["name"].start], "super", "crate"] {
            for reference in ["use @::$name;", "use @::*;", "use @::{$any};", "@::"] {
                let references = tree.find_matches(&reference.replace('@', owner));
                references.iter().for_each(|reference| edit.replace(reference.span, ""));
            }
        }
        edit
    };
    tree.find_matches("mod $name{$any}").into_iter().map(inline).collect()
}

/// Removes one name from a `use std::{...}` list.
pub fn remove_imported_names(tree: &Tree) -> Vec<Edit> {
    let is_member = |&index: &usize| {
        matches!(tree.get_previous(index), "{" | ",") && matches!(&tree[index + 1], "," | "}")
    };
    let members = find_std_imports(tree).into_iter().flat_map(Span::range).filter(is_member);
    members.map(|index| Edit::new(tree.include_comma(Span::single(index)), "")).collect()
}

/// Replaces the `std` imports by a glob import of one module, or by fully qualified paths.
pub fn reorganize_imports(tree: &Tree) -> Vec<Edit> {
    let statements = find_std_imports(tree);
    let mut imports = Vec::new();
    for statement in &statements {
        flatten_use_tree(tree, statement.inner(), "", &mut imports);
    }
    let paths = resolve_std_paths(tree, &statements, &imports);
    // An import that no path names is a trait or a glob, and must stay.
    let is_named = |import: &str| paths.iter().any(|(_, path)| path.starts_with(import));

    let with_glob = |module: Option<&str>| {
        let in_glob = |path| str::strip_prefix(path, module?);
        let is_globbed = |import| in_glob(import).is_some_and(|rest| !rest.contains("::"));
        let kept = imports.iter().filter(|import| !is_named(import) && !is_globbed(import));
        let uses = kept.cloned().chain(module.map(|module| format!("{module}*")));
        let header: String = uses.map(|path| format!("use {path};")).collect();

        let mut edit = Edit::new(Span::empty_at(0), &header);
        statements.iter().for_each(|&statement| edit.replace(statement, ""));
        paths.iter().for_each(|(span, path)| edit.replace(*span, in_glob(path).unwrap_or(path)));
        edit
    };
    let all = imports.iter().chain(paths.iter().map(|(_, path)| path));
    let modules =
        all.flat_map(|path| path.match_indices("::").map(|(index, _)| &path[..index + 2]));
    // A closure entry has no item level to hold the import.
    let is_closure = tree.is_node(Node::Expr, tree.span());
    let globs = BTreeSet::from_iter(modules.filter(|_| !is_closure));
    globs.into_iter().map(Some).chain([None]).map(with_glob).collect()
}

pub fn find_std_imports(tree: &Tree) -> Vec<Span> {
    let starts = tree.find_token("use").into_iter().filter(|&index| &tree[index + 1] == "std");
    starts.filter_map(|index| tree.find_enclosing(Node::Stmt, Span::single(index))).collect()
}

/// Turns `std::io::{self, Read}` into `std::io` and `std::io::Read`.
fn flatten_use_tree(tree: &Tree, span: Span, prefix: &str, imports: &mut Vec<String>) {
    let (mut path, mut index) = (prefix.to_owned(), span.start);
    while index <= span.end {
        let group = tree.get_group(index);
        if index == span.end || &tree[index] == "," {
            let finished = std::mem::replace(&mut path, prefix.to_owned());
            imports.extend((!finished.ends_with("::")).then(|| finished.replace("::self", "")));
        } else if &tree[index] == "{" {
            flatten_use_tree(tree, group.inner(), &path, imports);
        } else {
            path += if &tree[index] == "as" { " as " } else { &tree[index] };
        }
        index = group.end.max(index + 1);
    }
}

/// Returns each path into `std` outside the `use` statements, fully qualified.
fn resolve_std_paths(tree: &Tree, statements: &[Span], imports: &[String]) -> Vec<(Span, String)> {
    let path = |start: usize| {
        let first = &tree[start];
        let mut import = imports.iter().filter(|import| import.rsplit("::").next() == Some(first));
        let mut path = if first == "std" { first.to_owned() } else { import.next()?.clone() };
        let mut end = start + 1;
        while &tree[end] == "::" && token::is_name(&tree[end + 1]) {
            path += &format!("::{}", &tree[end + 1]);
            end += 2;
        }
        Some((Span::new(start, end), path))
    };
    let may_start = |&index: &usize| {
        token::is_name(&tree[index])
            && !matches!(tree.get_previous(index), "::" | "." | "fn")
            && !statements.iter().any(|statement| statement.contains(index))
    };
    tree.span().range().filter(may_start).filter_map(path).collect()
}
