//! Loads a puzzle's Rust file together with the modules and files that it refers to.
//!
//! The scan is textual, because it runs before every cache lookup. It may find too much. A file
//! that it misses is not given to `rustc`, so that is a compile error and never a stale cache.

use super::CASES;
use crate::compile::SourceTree;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Component, Path, PathBuf};

pub fn load_source_tree(root: &Path, crate_root: &Path) -> Result<SourceTree> {
    let mut tree = SourceTree { root: crate_root.to_owned(), files: Default::default() };
    let mut pending_paths = vec![crate_root.to_owned()];
    while let Some(path) = pending_paths.pop() {
        if tree.files.contains_key(&path) {
            continue;
        }
        let contents = fs::read(root.join(&path))
            .with_context(|| format!("cannot read {}", path.display()))?;
        let references = find_references(&path, &String::from_utf8_lossy(&contents));
        pending_paths.extend(references.into_iter().filter(|path| is_puzzle_file(root, path)));
        tree.files.insert(path, contents);
    }
    Ok(tree)
}

/// Returns every path that a `mod` declaration or a string literal in `text` could refer to.
fn find_references(path: &Path, text: &str) -> Vec<PathBuf> {
    let directory = path.parent().unwrap_or(path);
    let mut references = Vec::new();
    for (offset, keyword) in text.match_indices("mod") {
        let after_keyword = text[offset + keyword.len()..].trim_start();
        let mut words = after_keyword.split(|c: char| c != '_' && !c.is_alphanumeric());
        let name = words.next().unwrap_or_default();
        for parent in [directory, &path.with_extension("")] {
            references
                .extend([parent.join(format!("{name}.rs")), parent.join(name).join("mod.rs")]);
        }
    }
    let literals =
        text.split('"').filter(|literal| literal.contains('.') && !literal.contains('\n'));
    references.extend(literals.map(|literal| normalize_path(&directory.join(literal))));
    references
}

fn normalize_path(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normalized, component| {
        match component {
            Component::ParentDir => _ = normalized.pop(),
            _ => normalized.push(component),
        }
        normalized
    })
}

/// Whether `path` is a regular file under `cases/`, reached through no symlink below that.
fn is_puzzle_file(root: &Path, path: &Path) -> bool {
    let mut ancestors = path.ancestors().take_while(|&ancestor| ancestor != CASES);
    path.starts_with(CASES)
        && root.join(path).is_file()
        && ancestors.all(|ancestor| !root.join(ancestor).is_symlink())
}
