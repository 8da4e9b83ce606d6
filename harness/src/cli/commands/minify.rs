//! `minify`: a file without its comments and whitespace.

use crate::cli::context::CommandStatus;
use crate::cli::report::escape::escape_path;
use crate::cli::report::shorten::print_source;
use crate::encoding::read_text;
use crate::optimize::minify;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  golf minify draft.rs > entry.rs

FILE is never changed. Names are kept, and nothing is compiled or judged.")]
pub struct Args {
    /// A program or a closure
    file: PathBuf,
}

pub fn run_command(args: Args) -> Result<CommandStatus> {
    let path = escape_path(&args.file);
    let read_file = || read_text(File::open(&args.file)?);
    let text = read_file().with_context(|| format!("cannot read {path}"))?;
    let minified = minify(&text).with_context(|| {
        format!("{path} is not valid Rust tokens: a bracket, string or comment may be unclosed")
    })?;
    print_source(&minified)?;
    Ok(CommandStatus::Success)
}
