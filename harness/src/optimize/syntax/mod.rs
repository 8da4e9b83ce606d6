//! Rust source as tokens with an index of syntax nodes. Source is never reprinted from a parse.

mod edit;
pub mod format;
pub mod format_string;
mod pattern;
mod precedence;
mod scope;
mod span;
mod syntax_index;
pub mod token;
mod tree;

pub use edit::Edit;
pub use pattern::Match;
pub use precedence::{needs_parentheses, parenthesize_operand};
pub use scope::Binding;
pub use span::Span;
pub use syntax_index::{Function, Node};
pub use tree::Tree;
