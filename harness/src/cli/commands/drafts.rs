//! Keeps the shortest passing version of a watched file, so that an experiment cannot lose it.

use crate::cli::atomic_file::create_file;
use crate::cli::context::CommandContext;
use crate::entry::{Division, Entry};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

const DRAFTS: &str = "drafts";

/// Saves `entry` as `drafts/<puzzle>/<name>-<size>.rs`, unless a draft of it is at least as short.
/// Returns the path of the shortest draft. No draft is ever overwritten or deleted.
pub fn keep_shortest_draft(
    context: &CommandContext,
    entry: &Entry,
    size: usize,
) -> Result<PathBuf> {
    let (root, directory) = (&context.repository.root, Path::new(DRAFTS).join(&entry.puzzle));
    let division = entry.source.division;
    let get_path = |size| directory.join(format!("{}-{size}{}", entry.name, division.extension()));
    let parse_size = |file: fs::DirEntry| {
        let file_name = file.file_name().into_string().ok()?;
        let (stem, _) =
            Division::parse_file_name(&file_name).filter(|parsed| parsed.1 == division)?;
        stem.strip_prefix(&entry.name)?.strip_prefix('-')?.parse::<usize>().ok()
    };
    let files = fs::read_dir(root.join(&directory)).into_iter().flatten().flatten();
    let best_size = files.filter_map(parse_size).min().filter(|&best_size| best_size <= size);
    if best_size.is_none() {
        create_file(
            &context.judge.compiler.cache,
            &root.join(get_path(size)),
            entry.source.bytes(),
        )?;
    }
    Ok(context.get_relative_path(&get_path(best_size.unwrap_or(size))))
}
