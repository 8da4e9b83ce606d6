//! Changes one integer by up to 2, or one operator to another of its group.

use crate::Mutation;
use anyhow::{Result, anyhow};
use harness::internals::{Token, tokenize_with_ranges};

const OPERATOR_GROUPS: [&[&str]; 5] = [
    &["..=", ".."],
    &["&&", "||"],
    &["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["!", "-", ""],
];

pub fn list_mutations(text: &str) -> Result<Vec<Mutation>> {
    let mut mutations: Vec<Mutation> = Vec::new();
    for (token, mut range) in tokenize_with_ranges(text).map_err(|error| anyhow!("{error}"))? {
        let is_inside_operator = mutations.last().is_some_and(|last| last.range.end > range.start);
        let replacements: Vec<String> = match token {
            Token::Literal(literal) => {
                let Ok(number) = literal.parse::<i64>() else { continue };
                [-2, -1, 1, 2].map(|offset| (number + offset).to_string()).into()
            }
            Token::Punct(_) if !is_inside_operator => {
                let Some((operator, group)) = find_operator(&text[range.start..]) else { continue };
                range.end = range.start + operator.len();
                group
                    .iter()
                    .filter(|&&other| other != operator)
                    .map(|&other| other.into())
                    .collect()
            }
            _ => continue,
        };
        let create_mutation = |replacement| Mutation { range: range.clone(), replacement };
        mutations.extend(replacements.into_iter().map(create_mutation));
    }
    Ok(mutations)
}

/// Returns the longest operator that starts `text`, with the first group that has it.
fn find_operator(text: &str) -> Option<(&'static str, &'static [&'static str])> {
    OPERATOR_GROUPS
        .into_iter()
        .flat_map(|group| group.iter().map(move |&operator| (operator, group)))
        .filter(|(operator, _)| !operator.is_empty() && text.starts_with(operator))
        .rev()
        .max_by_key(|(operator, _)| operator.len())
}
