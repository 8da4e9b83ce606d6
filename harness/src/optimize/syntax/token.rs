//! Splits text into tokens, and joins them with no more spaces than they need.

use crate::tokens::{self, tokenize_with_ranges};
use std::rc::Rc;

/// The source text of an identifier, literal, lifetime, bracket or complete operator.
pub type Token = Rc<str>;

const OPERATORS: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>", "<<=", ">>=", "..", "..=", "...", "<-",
];

const KEYWORDS: [&str; 24] = [
    "as", "break", "const", "continue", "dyn", "else", "enum", "fn", "for", "if", "impl", "in",
    "let", "loop", "match", "move", "mut", "pub", "ref", "return", "static", "struct", "use",
    "while",
];

/// Removes comments and whitespace, and nothing else. Returns `None` if `text` does not lex.
pub fn minify(text: &str) -> Option<String> {
    Some(join(&try_split(strip_shebang(text))?))
}

/// `rustc` skips a first line that starts with `#!`, unless it starts an inner attribute.
fn strip_shebang(text: &str) -> &str {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => {
            rest.split_once('\n').map_or("", |(_, program)| program)
        }
        _ => text,
    }
}

/// Returns the tokens of `text` without comments, or no tokens if it does not lex.
pub fn split(text: &str) -> Vec<Token> {
    try_split(text).unwrap_or_default()
}

fn try_split(text: &str) -> Option<Vec<Token>> {
    let mut tokens: Vec<Token> = Vec::new();
    // The byte range of the last token, if it is punctuation that the next may extend.
    let mut punctuation: Option<std::ops::Range<usize>> = None;
    for (token, mut range) in tokenize_with_ranges(text).ok()? {
        if let Some(previous) = punctuation.filter(|previous| previous.end == range.start)
            && let combined = &text[previous.start..range.end]
            && (combined.starts_with('\'') || OPERATORS.contains(&combined))
        {
            tokens.pop();
            range.start = previous.start;
        }
        tokens.push(text[range.clone()].into());
        punctuation = matches!(token, tokens::Token::Punct(_)).then_some(range);
    }
    Some(tokens)
}

pub fn join(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if needs_space(tokens, index) {
            text.push(' ');
        }
        text += token;
    }
    text
}

/// Returns whether the token at `index` must be preceded by a space.
pub fn needs_space(tokens: &[Token], index: usize) -> bool {
    let ([earlier @ .., last], [next, later @ ..]) = tokens.split_at(index) else { return false };
    let earlier = earlier.last().map_or("", |token| token);
    // Without a space, an identifier becomes a literal's prefix or suffix.
    let ends_word = last.ends_with(is_identifier_char) || is_literal(last);
    if next.starts_with(is_identifier_char) {
        return ends_word;
    }
    // Unless a name follows, the dot would join the number.
    if &**next == "." && is_number(last) && !later.first().is_some_and(|name| is_name(name)) {
        return true;
    }
    if next.starts_with(['"', '\'', '#']) {
        return ends_word || &**last == "#";
    }
    match (&**last, &next[..1]) {
        (_, ".") if last.ends_with('.') => true,
        ("/", "/" | "*") => true,
        // The parser splits these again.
        (">" | ">>", ">" | "=") | ("|", "|") => false,
        ("&", "&") => ends_operand(earlier),
        (last, first) => OPERATORS.iter().any(|whole| whole.strip_prefix(last) == Some(first)),
    }
}

pub fn is_identifier_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(is_identifier_char) && !is_literal(token) && !KEYWORDS.contains(&token)
}

pub fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// Returns the contents of a plain string literal, with its escapes unprocessed.
pub fn strip_quotes(token: &str) -> Option<&str> {
    token.strip_circumfix('"', '"')
}

pub fn is_literal(token: &str) -> bool {
    is_number(token) || token.contains('"') || token.ends_with('\'')
}

/// Returns whether a `-`, `*`, `&` or `|` after this token is a binary operator.
pub fn ends_operand(token: &str) -> bool {
    is_name(token) || is_literal(token) || matches!(token, ")" | "]" | "}" | "?")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::tokenize;

    #[test]
    fn minify_removes_comments_and_unneeded_spaces() {
        for (text, joined) in [
            ("//! a\n/// b\nfn f ( ) /* c */ { /** d */ }", "fn f(){}"),
            ("1. .. 2.", "1. ..2."),
            ("0 .. 2", "0..2"),
            ("a < - b", "a< -b"),
            ("for c in \"a b\" . chars ( ) { }", "for c in \"a b\".chars(){}"),
            ("a & & b", "a& &b"),
            ("( & & b )", "(&&b)"),
            ("a / * b", "a/ *b"),
            ("let a : V < V < _ > > = 'a' as u8", "let a:V<V<_>>='a' as u8"),
            ("#!/bin/sh\nlet é = \"ü \" ; // ß", "let é=\"ü \";"),
            ("break 'a ; & 'a str", "break 'a;&'a str"),
        ] {
            assert_eq!(minify(text).unwrap(), joined);
        }
    }

    #[test]
    fn join_preserves_the_token_sequence() {
        let others = r##"a b r e3 _ in r#fn 'a 'a' b'a' "s" b"s" c"s" r"s" r#"s"# 0 1 1. 1.5 1e3 1u8
            0xe + - * / % ^ ! & | = < > @ . , ; : # $ ? ~ () [] {}"##;
        let alphabet: Vec<_> = others.split_whitespace().chain(OPERATORS).collect();
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let words: Vec<_> = (0..5).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
            let spaced = words.join(" ");
            let tokens = split(&spaced);
            let joined = join(&tokens);
            assert_eq!(tokenize(&joined).ok(), Some(tokenize(&spaced).unwrap()), "{spaced}");

            // `tokenize` sees operators one character at a time, so check that none fused.
            let parser_splits =
                tokens.iter().any(|token| [">", ">>", "|", "&"].contains(&&**token));
            assert!(parser_splits || split(&joined) == tokens, "{spaced} became {joined}");
        }
    }
}
