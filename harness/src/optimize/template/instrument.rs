//! Rewrites a template into Rust that takes its placeholders' values at run time.

use super::placeholder::{PlaceholderKind, Template, count_group_tokens};
use crate::optimize::search::Type;
use crate::tokens::{Token, tokenize_with_ranges};
use proc_macro2::Delimiter;
use std::ops::Range;

const RUNTIME: &str = "crate::golf_template";

/// What determines the type of an expression placeholder, in order of preference.
#[derive(Clone, Copy, PartialEq)]
pub enum Witness {
    FirstVariable,
    /// The type that the context requires, or `i32`.
    Integer,
    Bool,
}

/// The choices in instrumenting a template. Only the compiler can tell which are valid.
#[derive(Clone)]
pub struct Instrumentation {
    /// One for each placeholder.
    pub witnesses: Vec<Witness>,
    /// A loop in a constant cannot count steps.
    pub counts_loop_steps: bool,
}

/// A text with some byte ranges replaced.
pub struct EditedText {
    pub text: String,
    /// Each replaced range with the length of its replacement, in order.
    edits: Vec<(Range<usize>, usize)>,
}

impl EditedText {
    fn new(original: &str, mut edits: Vec<(Range<usize>, String)>) -> Self {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = original.to_owned();
        edits.iter().rev().for_each(|(range, new)| text.replace_range(range.clone(), new));
        Self { text, edits: edits.into_iter().map(|(range, new)| (range, new.len())).collect() }
    }

    /// An offset inside a replacement maps to the start of the range that it replaced.
    pub fn get_original_offset(&self, mut offset: usize) -> usize {
        for (range, length) in &self.edits {
            if offset < range.start + length {
                return offset.min(range.start);
            }
            offset = offset - length + range.len();
        }
        offset
    }
}

pub fn instrument_template(template: &Template, instrumentation: &Instrumentation) -> EditedText {
    let mut edits = Vec::new();
    for (index, placeholder) in template.placeholders.iter().enumerate() {
        let call = match &placeholder.kind {
            PlaceholderKind::Literal { suffix, .. } => {
                let suffix = suffix.or(find_cast_type(&template.text[placeholder.range.end..]));
                format!(
                    "placeholders::get_literal::<{index},_>(0{})",
                    suffix.map_or("", Type::get_name)
                )
            }
            PlaceholderKind::Expression { variables } => {
                let witness = match instrumentation.witnesses[index] {
                    Witness::FirstVariable => &variables[0],
                    Witness::Integer => "0",
                    Witness::Bool => "false",
                };
                let format_operand = |(operand, variable)| {
                    format!(
                        "{RUNTIME}::expressions::read_variable::<{index},{operand},_>({variable}),"
                    )
                };
                let operands = String::from_iter((1..).zip(variables).map(format_operand));
                format!("expressions::evaluate_expression::<{index},_>({witness},&[{operands}])")
            }
        };
        edits.push((placeholder.range.clone(), format!(" {RUNTIME}::{call}")));
    }
    if instrumentation.counts_loop_steps {
        let is_outside_placeholders = |(offset, _): &(usize, String)| {
            let mut ranges = template.placeholders.iter().map(|placeholder| &placeholder.range);
            !ranges.any(|range| range.start < *offset && *offset < range.end)
        };
        let insertions = find_loop_insertions(&template.text).into_iter();
        edits.extend(
            insertions.filter(is_outside_placeholders).map(|(offset, code)| (offset..offset, code)),
        );
    }
    edits.extend(find_main_insertion(&template.text));
    EditedText::new(&template.text, edits)
}

/// Makes the `main` of a wrapper or a driver load the candidate.
pub fn instrument_main(text: &str) -> String {
    EditedText::new(text, Vec::from_iter(find_main_insertion(text))).text
}

/// Makes `text` do its I/O through `mock_std`, and renames its `main` to `golf_main`.
pub fn redirect_to_mock_std(text: &str) -> Option<String> {
    let tokens = tokenize_with_ranges(text).ok()?;
    let find_edit = |index: usize| {
        let range = tokens[index].1.clone();
        let replacement = match (&text[range.clone()], &tokens[index + 1..]) {
            ("main", _) => "golf_main".to_owned(),
            ("std", _) => format!(" {RUNTIME}::mock_std"),
            (name @ ("print" | "println"), [(Token::Punct('!'), _), ..]) => {
                format!(" {RUNTIME}::mock_std::{name}")
            }
            _ => return None,
        };
        Some((range, replacement))
    };
    Some(EditedText::new(text, (0..tokens.len()).filter_map(find_edit).collect()).text)
}

/// A literal takes the type that it is cast to, but the result of a call does not.
fn find_cast_type(following_text: &str) -> Option<Type> {
    let rest = following_text.trim_start().strip_prefix("as")?.trim_start();
    let name = rest.split(|character: char| !character.is_ascii_alphanumeric()).next()?;
    if name == "char" { Some(Type::U8) } else { Type::from_name(name) }
}

fn find_main_insertion(text: &str) -> Option<(Range<usize>, String)> {
    let tokens = tokenize_with_ranges(text).ok()?;
    let mut rest = tokens.as_slice();
    while !matches!(rest, [(Token::Ident(keyword), _), (Token::Ident(name), _), ..] if keyword == "fn" && name == "main")
    {
        rest = rest.get(count_group_tokens(rest).max(1)..)?;
    }
    let offset = find_block_start(rest)?;
    Some((offset..offset, format!("let _golf_guard={RUNTIME}::placeholders::load_candidate();")))
}

/// Returns the byte offsets and the code that count a step in each iteration of each loop.
/// Tokens are used instead of a syntax tree, because many loops are inside macro calls.
fn find_loop_insertions(text: &str) -> Vec<(usize, String)> {
    let tokens = tokenize_with_ranges(text).expect("the template was parsed");
    let find_insertion = |index: usize| {
        let (_, range) = &tokens[index];
        let body_search_start = match &text[range.clone()] {
            "while" => {
                return Some((range.end, format!(" {RUNTIME}::placeholders::count_step()&&")));
            }
            "loop" => index,
            // The iterator may begin with a block.
            "in" => index + 1 + count_group_tokens(&tokens[index + 1..]),
            _ => return None,
        };
        let offset = find_block_start(tokens.get(body_search_start..)?)?;
        Some((offset, format!("{RUNTIME}::placeholders::count_step();")))
    };
    (0..tokens.len()).filter_map(find_insertion).collect()
}

/// Returns the byte offset after the first `{` at the nesting depth of `tokens[0]`.
fn find_block_start(mut tokens: &[(Token, Range<usize>)]) -> Option<usize> {
    loop {
        match tokens.first()? {
            (Token::Open(Delimiter::Brace), range) => return Some(range.end),
            (Token::Close(_), _) => return None,
            _ => tokens = &tokens[count_group_tokens(tokens)..],
        }
    }
}
