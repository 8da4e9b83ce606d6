//! Parses a template: the source of an entry in which placeholders replace some expressions.

use crate::optimize::search::Type;
use crate::optimize::syntax::token::{is_identifier_char, is_name, is_number};
use crate::tokens::{Token, tokenize_with_ranges};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::ops::{Range, RangeInclusive};

pub use super::runtime::protocol::{MAX_PLACEHOLDER_COUNT, MAX_VARIABLE_COUNT};

const SYNTAX: &str =
    "a placeholder is `$`, a range such as `$(2..100)`, or variables such as `$(a,b)`";

pub struct Template {
    pub text: String,
    /// In source order. There is at least one.
    pub placeholders: Vec<Placeholder>,
}

#[derive(Debug, PartialEq)]
pub struct Placeholder {
    /// The byte range in the template, which includes any suffix.
    pub range: Range<usize>,
    pub kind: PlaceholderKind,
}

#[derive(Debug, PartialEq)]
pub enum PlaceholderKind {
    /// `$`, `$(2..100)` or `$u8`
    Literal { values: RangeInclusive<u64>, suffix: Option<Type> },
    /// `$(a,b)`
    Expression { variables: Vec<String> },
}

type SpannedToken = (Token, Range<usize>);

impl Template {
    /// An error begins with the line and column of its cause.
    pub fn parse(text: &str) -> Result<Self> {
        let tokens = tokenize_with_ranges(text).map_err(|error| {
            let location = format_location(text, error.span().byte_range().start);
            anyhow!("{location}: unbalanced delimiter or invalid token")
        })?;
        let mut placeholders = Vec::new();
        let (mut index, mut macro_end) = (0, 0);
        while let Some((token, range)) = tokens.get(index) {
            match (token, &tokens[index + 1..]) {
                (Token::Ident(name), [(Token::Punct('!'), _), _, body @ ..])
                    if name == "macro_rules" =>
                {
                    macro_end = macro_end.max(index + 3 + count_group_tokens(body));
                }
                (Token::Punct('$'), rest) if index >= macro_end || !is_macro_syntax(rest) => {
                    let location = || format_location(text, range.start);
                    placeholders
                        .push(parse_placeholder(text, &tokens, index).with_context(location)?);
                    ensure!(
                        placeholders.len() <= MAX_PLACEHOLDER_COUNT,
                        "{}: a template has at most {MAX_PLACEHOLDER_COUNT} placeholders",
                        location()
                    );
                }
                _ => {}
            }
            index += 1;
        }
        ensure!(!placeholders.is_empty(), "it has no placeholder; {SYNTAX}");
        Ok(Self { text: text.to_owned(), placeholders })
    }

    /// Returns the text with each placeholder replaced by `get_replacement(index)`.
    pub fn fill_placeholders(&self, get_replacement: &dyn Fn(usize) -> String) -> String {
        let mut text = self.text.clone();
        for (index, placeholder) in self.placeholders.iter().enumerate().rev() {
            text.replace_range(placeholder.range.clone(), &get_replacement(index));
        }
        text
    }

    /// Adds any space that must separate `replacement` from the neighbors of placeholder `index`.
    pub fn pad_replacement(&self, index: usize, replacement: &mut String) {
        let range = &self.placeholders[index].range;
        if would_join(&self.text[..range.start], replacement) {
            replacement.insert(0, ' ');
        }
        if would_join(replacement, &self.text[range.end..]) {
            replacement.push(' ');
        }
    }

    /// The bytes outside the placeholders.
    pub fn get_fixed_length(&self) -> usize {
        self.fill_placeholders(&|_| String::new()).len()
    }

    pub fn format_location(&self, byte_offset: usize) -> String {
        format_location(&self.text, byte_offset)
    }
}

/// Whether the last token of `left` and the first of `right` would become one.
fn would_join(left: &str, right: &str) -> bool {
    match (left.as_bytes(), right.as_bytes()) {
        ([.., b'<'], [b'-', ..]) => true,
        (&[.., last], &[first, ..]) => {
            is_identifier_char(last.into()) && is_identifier_char(first.into())
        }
        _ => false,
    }
}

fn format_location(text: &str, byte_offset: usize) -> String {
    let before = &text[..text.floor_char_boundary(byte_offset)];
    let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
    format!("line {}, column {column}", before.matches('\n').count() + 1)
}

/// Returns the number of tokens in the group that `tokens` begins with, or 1 for another token.
pub fn count_group_tokens(tokens: &[SpannedToken]) -> usize {
    let mut depth = 0;
    let is_group_end = |(token, _): &SpannedToken| {
        depth += i32::from(matches!(token, Token::Open(_)));
        depth -= i32::from(matches!(token, Token::Close(_)));
        depth <= 0
    };
    tokens.iter().position(is_group_end).map_or(0, |index| index + 1)
}

/// Whether a `$` in a macro definition, followed by `rest`, is a metavariable or a repetition.
fn is_macro_syntax(rest: &[SpannedToken]) -> bool {
    match rest {
        [(Token::Ident(name), _), ..] => name != "as",
        [(Token::Open(proc_macro2::Delimiter::Parenthesis), _), ..] => {
            let group = &rest[1..count_group_tokens(rest) - 1];
            let is_in_range = |(token, _): &SpannedToken| {
                matches!(token, Token::Literal(_) | Token::Punct('.' | '='))
            };
            !(group.len() > 2 && group.iter().all(is_in_range))
        }
        _ => false,
    }
}

/// `tokens[index]` is the `$`.
fn parse_placeholder(text: &str, tokens: &[SpannedToken], index: usize) -> Result<Placeholder> {
    let mut range = tokens[index].1.clone();
    let mut rest = &tokens[index + 1..];
    let mut kind = PlaceholderKind::Literal { values: 0..=u64::MAX, suffix: None };
    if rest.first().is_some_and(|(_, next)| &text[next.clone()] == "(") {
        let group = rest.split_off(..count_group_tokens(rest)).expect("the group is in range");
        range.end = group[group.len() - 1].1.end;
        kind = parse_arguments(text, &group[1..group.len() - 1])?;
    }
    if let PlaceholderKind::Literal { suffix, .. } = &mut kind
        && let [(Token::Ident(name), name_range), ..] = rest
        && let Some(suffix_type) = Type::from_name(name).filter(|&found| found != Type::Bool)
    {
        (*suffix, range.end) = (Some(suffix_type), name_range.end);
        rest = &rest[1..];
    }

    let get_spelling = |(_, range): &SpannedToken| &text[range.clone()];
    let previous = tokens[..index].last().filter(|(_, previous)| previous.end == range.start);
    for neighbor in [previous, rest.first()].into_iter().flatten().map(get_spelling) {
        let is_operand = is_name(neighbor)
            || neighbor.contains(['"', '\''])
            || is_number(neighbor)
            || neighbor == "$";
        ensure!(!is_operand, "unexpected `{neighbor}` next to a placeholder; {SYNTAX}");
    }
    if let PlaceholderKind::Literal { values, .. } = &mut kind
        && values.contains(&0)
        && values.contains(&1)
        && is_divisor(&tokens[..index], rest)
    {
        // A division by the literal 0 does not compile, and its panic would slow the search.
        *values = 1..=*values.end();
    }
    Ok(Placeholder { range, kind })
}

/// Whether the operand between the tokens `before` and `after` is the right side of `/` or `%`.
fn is_divisor(before: &[SpannedToken], after: &[SpannedToken]) -> bool {
    use Token::{Ident, Punct};
    let is_receiver = matches!(after, [(Punct('.'), _), (Ident(_), _), ..]);
    !is_receiver
        && matches!(
            before,
            [.., (Punct('/' | '%'), _)] | [.., (Punct('/' | '%'), _), (Punct('='), _)]
        )
}

/// Parses the tokens between the parentheses.
fn parse_arguments(text: &str, tokens: &[SpannedToken]) -> Result<PlaceholderKind> {
    let spellings = Vec::from_iter(tokens.iter().map(|(_, range)| &text[range.clone()]));
    let mut before_groups =
        spellings.array_windows().take_while(|[first, _]| !["(", "["].contains(first));
    if let Some(index) = before_groups.position(|pair| *pair == [".", "."]) {
        let values = parse_range(&spellings[..index], &spellings[index + 2..])?;
        return Ok(PlaceholderKind::Literal { values, suffix: None });
    }

    let mut variables = Vec::new();
    let mut rest = tokens;
    while let [(_, first), ..] = rest {
        let mut length = 0;
        while rest.get(length).is_some_and(|(token, _)| *token != Token::Punct(',')) {
            length += count_group_tokens(&rest[length..]);
        }
        let variable = &text[first.start..rest[length.saturating_sub(1)].1.end];
        let variable = crate::optimize::minify(variable)
            .filter(|text| is_variable(text))
            .with_context(|| {
                format!("expected a variable, a field or an element, found `{variable}`; {SYNTAX}")
            })?;
        ensure!(!variables.contains(&variable), "the variable `{variable}` is listed twice");
        variables.push(variable);
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    ensure!(!variables.is_empty(), "the parentheses are empty; {SYNTAX}");
    ensure!(
        variables.len() <= MAX_VARIABLE_COUNT,
        "a placeholder has at most {MAX_VARIABLE_COUNT} variables"
    );
    Ok(PlaceholderKind::Expression { variables })
}

/// Whether `text` can be an operand without parentheses.
fn is_variable(text: &str) -> bool {
    use syn::Expr::{Field, Index, MethodCall, Paren, Path};
    matches!(syn::parse_str(text), Ok(Path(_) | Field(_) | Index(_) | MethodCall(_) | Paren(_)))
}

/// Parses the tokens before and after `..`.
fn parse_range(start: &[&str], end: &[&str]) -> Result<RangeInclusive<u64>> {
    let first = if start.is_empty() { 0 } else { parse_bound(start)? };
    let last = match end {
        [] => Some(u64::MAX),
        ["=", bound @ ..] => Some(parse_bound(bound)?),
        _ => parse_bound(end)?.checked_sub(1),
    };
    last.map(|last| first..=last).filter(|range| !range.is_empty()).context("the range is empty")
}

fn parse_bound(spellings: &[&str]) -> Result<u64> {
    let text = spellings.concat();
    ensure!(!text.starts_with('-'), "a literal cannot be negative; write `-$(1..10)`");
    match syn::parse_str(&spellings.join(" ")) {
        Ok(syn::Lit::Byte(byte)) => Ok(byte.value().into()),
        Ok(syn::Lit::Int(integer)) if integer.suffix().is_empty() => {
            integer.base10_parse().map_err(|_| anyhow!("the bound {text} exceeds u64::MAX"))
        }
        _ => bail!("expected an integer without a suffix as the range's bound, found `{text}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::tokenize;

    fn list_placeholders(text: &str) -> Vec<&str> {
        let placeholders = Template::parse(text).unwrap().placeholders;
        placeholders.into_iter().map(|placeholder| &text[placeholder.range]).collect()
    }

    fn parse_kind(text: &str) -> PlaceholderKind {
        Template::parse(text).unwrap().placeholders.remove(0).kind
    }

    #[test]
    fn ranges_are_read_as_in_rust_and_exclude_a_divisor_of_zero() {
        for (text, values) in [
            ("$", 0..=u64::MAX),
            ("a%$(..9)", 1..=8),
            ("a/$(..9).max(1)", 0..=8),
            ("$(2..100)", 2..=99),
            ("$ ( 2 ..= 1_00 )", 2..=100),
            ("$(..0x10)", 0..=15),
            ("$(b'A'..)", 65..=u64::MAX),
        ] {
            assert_eq!(parse_kind(text), PlaceholderKind::Literal { values, suffix: None });
        }
        let expected = PlaceholderKind::Literal { values: 1..=1, suffix: Some(Type::U8) };
        assert_eq!(parse_kind("$(1..2)u8"), expected);
    }

    #[test]
    fn variables_may_be_postfix_expressions() {
        let variables = ["a", "v[0]", "t.1", "s[1..].len()", "(a+b)"].map(String::from).into();
        let text = "$( a, v [0], t.1, s[1..].len(), (a + b), )";
        assert_eq!(parse_kind(text), PlaceholderKind::Expression { variables });
    }

    #[test]
    fn dollar_in_a_literal_a_comment_or_macro_syntax_is_not_a_placeholder() {
        assert_eq!(list_placeholders("f(\"{:1$}$\",'$',r#\"$\"#,$) /* $ */ // $"), ["$"]);
        let text = "macro_rules!m{($($x:expr),*$(,)?)=>{$($x*$+$(2..9))*}}m!($(a));$";
        assert_eq!(list_placeholders(text), ["$", "$(2..9)", "$(a)", "$"]);
    }

    #[test]
    fn errors_name_the_line_the_column_and_the_cause() {
        for (placeholder, cause) in [
            ("$()", "the parentheses are empty"),
            ("$(5..5)", "the range is empty"),
            ("$(..0)", "the range is empty"),
            ("$(-1..5)", "cannot be negative"),
            ("$(1..n)", "found `n`"),
            ("$(1...5)", "found `.5`"),
            ("$(0..99999999999999999999)", "exceeds u64::MAX"),
            ("$(5)", "found `5`"),
            ("$(a b)", "found `a b`"),
            ("$(a+b)", "found `a+b`"),
            ("$(a,,b)", "found `,`"),
            ("$(a,a)", "`a` is listed twice"),
            ("$(a,b,c,d,e,f,g,h,i)", "at most 8 variables"),
            ("$x", "unexpected `x`"),
            ("$1", "unexpected `1`"),
            ("$$", "unexpected `$`"),
        ] {
            let error = Template::parse(&format!("1\n'é'+{placeholder}")).err().unwrap();
            let message = format!("{error:#}");
            assert!(
                message.starts_with("line 2, column 5: ") && message.contains(cause),
                "{message}"
            );
        }
    }

    #[test]
    fn filling_never_joins_tokens_and_parsing_never_panics() {
        let words = "$ $ $ $(a) $(1..9) ( ) , . .. = < - in as u8 a 1 macro_rules! { } 'é' \"";
        let words = Vec::from_iter(words.split(' '));
        let mut rng = fastrand::Rng::with_seed(1);
        let mut valid_count = 0;
        for _ in 0..5000 {
            let text =
                String::from_iter((0..rng.usize(1..7)).map(|_| words[rng.usize(..words.len())]));
            let Ok(template) = Template::parse(&text) else { continue };
            let padded = template.fill_placeholders(&|index| {
                let mut replacement = "x".to_owned();
                template.pad_replacement(index, &mut replacement);
                replacement
            });
            let spaced = template.fill_placeholders(&|_| " x ".to_owned());
            assert_eq!(tokenize(&padded).ok(), tokenize(&spaced).ok(), "{text}");
            valid_count += 1;
        }
        assert!(valid_count > 200, "{valid_count}");
    }
}
