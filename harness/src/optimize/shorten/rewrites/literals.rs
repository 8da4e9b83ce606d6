//! Shorter literals, and constant folding.

use super::types::INTEGER_TYPES;
use crate::optimize::shorten::proposal::Soundness::{self, *};
use crate::optimize::syntax::{Edit, Node, Span, Tree, token};

/// Returns the value of `span` if it is an integer, byte or character literal.
pub fn parse_integer(tree: &Tree, span: Span) -> Option<i128> {
    let is_literal = span.token_count() == 1 && token::is_literal(&tree[span.start]);
    match syn::parse_str(is_literal.then(|| &tree[span.start])?).ok()? {
        syn::Lit::Int(int) if !int.suffix().starts_with('f') => {
            int.base10_parse::<u64>().ok().map(i128::from)
        }
        syn::Lit::Byte(byte) => Some(byte.value().into()),
        syn::Lit::Char(character) => Some(u32::from(character.value()).into()),
        _ => None,
    }
}

pub fn shorten_literals(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut edits = Vec::new();
    for (index, literal) in tree.tokens.iter().enumerate() {
        let span = Span::single(index);
        let mut add = |text: &str, soundness| edits.push((Edit::new(span, text), soundness));
        match &**literal {
            "true" if tree.is_node(Node::Expr, span) => add(&tree.parenthesize(span, "1>0"), Sound),
            "false" if tree.is_node(Node::Expr, span) => {
                add(&tree.parenthesize(span, "0>1"), Sound)
            }
            text if text.starts_with('"') => {
                let Ok(string) = syn::parse_str::<syn::LitStr>(text) else { continue };
                let escaped =
                    string.value().replace('\\', r"\\").replace('"', "\\\"").replace('\r', r"\r");
                add(&format!("\"{escaped}\""), Sound);
            }
            text if text.starts_with('\'') => {}
            text if token::is_number(text) && text.ends_with(".0") => {
                add(&text[..text.len() - 1], Sound)
            }
            text if let Some(number) = parse_integer(tree, span) => {
                add(&number.to_string(), TypeDependent);
                if let Some(suffix) = INTEGER_TYPES.iter().find(|suffix| text.ends_with(**suffix)) {
                    add(&format!("{number}{suffix}"), Sound);
                }
            }
            _ => {}
        }
    }
    edits
}

/// Evaluates an operator on two literals, or adds the two literals that end a sum.
pub fn fold_constants(tree: &Tree) -> Vec<Edit> {
    type Operation = fn(i128, i128) -> Option<i128>;
    let operations: [(&str, Operation); 8] = [
        ("$a+$b", i128::checked_add),
        ("$a-$b", i128::checked_sub),
        ("$a*$b", i128::checked_mul),
        ("$a/$b", i128::checked_div),
        ("$c+$a+$b", i128::checked_add),
        ("$c+$a-$b", i128::checked_sub),
        ("$c-$a+$b", |left, right| right.checked_sub(left)),
        ("$c-$a-$b", |left, right| (-left).checked_sub(right)),
    ];
    let mut edits = Vec::new();
    for (pattern, operation) in operations {
        for found in tree.find_matches(pattern) {
            let operands = parse_integer(tree, found["a"]).zip(parse_integer(tree, found["b"]));
            let Some(result) = operands.and_then(|(a, b)| operation(a, b)) else { continue };
            edits.push(match found.get("c") {
                Some(term) if result == 0 => Edit::delete(Span::new(term.end, found.span.end)),
                Some(term) => {
                    Edit::new(Span::new(term.end, found.span.end), &format!("{result:+}"))
                }
                None => Edit::replace_expression(tree, found.span, &result.to_string()),
            });
        }
    }
    edits
}

/// Rewrites `>=25` to `>24`, `==0` to `<1`, and so on.
pub fn shorten_comparisons(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut edits = Vec::new();
    for (old, new, step, soundness) in [
        (">=", ">", -1, Sound),
        ("<=", "<", 1, Sound),
        ("..=", "..", 1, Sound),
        ("==", "<", 1, Speculative),
        ("==", ">", -1, Speculative),
    ] {
        for found in tree.find_matches(&format!("$a{old}$int")) {
            let Some(bound) = parse_integer(tree, found["int"]) else { continue };
            let comparison = format!("{new}{}", bound + step);
            edits.push((
                Edit::new(Span::new(found["a"].end, found.span.end), &comparison),
                soundness,
            ));
            // Earlier arms may already cover the start of a range pattern.
            if tree.is_node(Node::Pat, found.span) {
                edits.push((Edit::new(found.span, &comparison), Speculative));
            }
        }
    }
    edits
}
