//! Rust source text as a flat list of tokens with byte ranges.

use proc_macro2::{Delimiter, LexError, TokenStream, TokenTree};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// An identifier or a keyword, without any `r#` prefix.
    Ident(String),
    Literal(String),
    /// One character of an operator, or the `'` of a lifetime.
    Punct(char),
    Open(Delimiter),
    Close(Delimiter),
}

/// Returns the tokens of `text`, without whitespace, comments or doc comments.
pub fn tokenize(text: &str) -> Result<Vec<Token>, LexError> {
    Ok(tokenize_with_ranges(text)?.into_iter().map(|(token, _)| token).collect())
}

/// Like [`tokenize`], with each token's byte range in `text`.
///
/// The traversal is iterative, because an entry may nest brackets 32,000 deep.
pub fn tokenize_with_ranges(text: &str) -> Result<Vec<(Token, Range<usize>)>, LexError> {
    let mut tokens = Vec::new();
    let mut open_groups = vec![(text.parse::<TokenStream>()?.into_iter(), None)];
    while let Some((trees, closing_token)) = open_groups.last_mut() {
        let Some(tree) = trees.next() else {
            tokens.extend(closing_token.take());
            open_groups.pop();
            continue;
        };
        let range = tree.span().byte_range();
        // The lexer expands a doc comment to an attribute whose tokens all span the comment.
        if ["//", "/*"].iter().any(|opener| text[range.clone()].starts_with(opener)) {
            continue;
        }
        tokens.push(match tree {
            TokenTree::Ident(ident) => {
                (Token::Ident(ident.to_string().trim_start_matches("r#").to_owned()), range)
            }
            TokenTree::Literal(literal) => (Token::Literal(literal.to_string()), range),
            TokenTree::Punct(punct) => (Token::Punct(punct.as_char()), range),
            TokenTree::Group(group) => {
                let closing_token = (Token::Close(group.delimiter()), range.end - 1..range.end);
                open_groups.push((group.stream().into_iter(), Some(closing_token)));
                (Token::Open(group.delimiter()), range.start..range.start + 1)
            }
        });
    }
    Ok(tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_byte_offsets_and_skip_comments() {
        let text = "/// é\nr#fn /* ü */ ('a, \"ß\") /** d */ +=";
        let tokens = tokenize_with_ranges(text).unwrap();
        let spellings: Vec<_> = tokens.iter().map(|(_, range)| &text[range.clone()]).collect();
        assert_eq!(spellings, ["r#fn", "(", "'", "a", ",", "\"ß\"", ")", "+", "="]);
        assert_eq!(tokens[0].0, Token::Ident("fn".into()));
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let text = "(".repeat(32_000) + &")".repeat(32_000);
        assert_eq!(tokenize(&text).unwrap().len(), 64_000);
    }
}
