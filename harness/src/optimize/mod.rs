//! Tools that make an entry shorter.

pub mod shorten;
mod syntax;
pub mod template;

pub use expression_search as search;
pub use syntax::token::minify;

use crate::entry::Source;
use crate::limits::MAX_ENTRY_SIZE;

/// The size of `source` without comments and whitespace, or its own size if it does not lex.
pub fn get_minified_size(source: &Source) -> usize {
    let text = str::from_utf8(source.bytes()).ok().filter(|text| text.len() <= MAX_ENTRY_SIZE);
    text.and_then(minify).map_or(source.score(), |minified| minified.len().min(source.score()))
}
