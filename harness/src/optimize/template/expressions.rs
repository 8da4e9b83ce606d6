//! Lists the expressions that can fill a placeholder such as `$(a,b)`.

use super::placeholder::Template;
use crate::optimize::search::{
    Bytecode, Enumeration, Grammar, Options, Precedence, Solution, Table, Target, Type, Variable,
    enumerate_expressions, evaluate_bytecode,
};
use crate::optimize::syntax::needs_parentheses;
use crate::optimize::syntax::token::{ends_operand, split};
use anyhow::Result;

/// Expressions that are equal on every row are merged. Each variable takes every value in this
/// range, which includes each literal of an expression, and some random values.
const SMALL_VALUES: std::ops::Range<i128> = -9..101;
const RANDOM_VALUE_COUNT: usize = 18;

/// An expression of each precedence, lowest first.
const PRECEDENCE_EXAMPLES: [(Precedence, &str); 12] = [
    (Precedence::Or, "a||a"),
    (Precedence::And, "a&&a"),
    (Precedence::Comparison, "a==a"),
    (Precedence::BitOr, "a|a"),
    (Precedence::BitXor, "a^a"),
    (Precedence::BitAnd, "a&a"),
    (Precedence::Shift, "a<<a"),
    (Precedence::Sum, "a+a"),
    (Precedence::Product, "a*a"),
    (Precedence::Cast, "a as u8"),
    (Precedence::Prefix, "!a"),
    (Precedence::Postfix, "a"),
];

pub struct ExpressionSource {
    /// The variables on rows with all kinds of values.
    general_columns: Vec<Variable>,
    /// The variables on rows with positive values, where they are valid divisors.
    positive_columns: Vec<Variable>,
    result_type: Type,
    /// An expression of lower precedence needs parentheses in the template.
    min_precedence: Precedence,
    /// A `<` after a cast would open the type's generic arguments.
    precedes_angle_bracket: bool,
}

impl ExpressionSource {
    pub fn new(
        template: &Template,
        index: usize,
        variables: &[(&str, Type)],
        result_type: Type,
    ) -> Self {
        let following_text = template.text[template.placeholders[index].range.end..].trim_start();
        Self {
            general_columns: generate_columns(variables, SMALL_VALUES, i128::MIN),
            positive_columns: generate_columns(variables, 1..SMALL_VALUES.end, 1),
            result_type,
            min_precedence: find_min_precedence(template, index),
            precedes_angle_bracket: following_text.starts_with('<')
                && !following_text.starts_with("<="),
        }
    }

    /// Returns each expression of up to `max_length` bytes, with the parentheses that it needs,
    /// and the length up to which the list is complete.
    pub fn list_expressions(
        &self,
        max_length: usize,
        options: &Options,
    ) -> Result<(Vec<(String, Bytecode)>, usize)> {
        let grammar =
            Grammar { max_length, min_precedence: self.min_precedence, ..Grammar::default() };
        let enumerate = |columns: &[Variable]| -> Result<Enumeration> {
            let targets = vec![Target::Any; columns[0].values.len()];
            let table = Table::new(columns.to_vec(), self.result_type, targets)?;
            Ok(enumerate_expressions(&table, &grammar, options))
        };
        // An expression that panics on some row is missing from the first list, but may be right.
        let (total, mut partial) =
            (enumerate(&self.general_columns)?, enumerate(&self.positive_columns)?);
        let get_row =
            |row| Vec::from_iter(self.general_columns.iter().map(|column| column.values[row]));
        let mut rows = Vec::from_fn(self.general_columns[0].values.len(), get_row);
        rows.retain(|row| row.iter().any(|&value| value <= 0));
        partial.expressions.retain(|(solution, bytecode)| {
            solution.text.contains(['/', '%'])
                && rows.iter().any(|row| evaluate_bytecode(bytecode, row).is_none())
        });

        let expressions = total.expressions.into_iter().chain(partial.expressions);
        let expressions =
            expressions.map(|(solution, bytecode)| (self.format_solution(solution), bytecode));
        Ok((expressions.collect(), total.complete_length.min(partial.complete_length)))
    }

    fn format_solution(&self, Solution { text, precedence }: Solution) -> String {
        let is_ambiguous = self.precedes_angle_bracket
            && text.rsplit_once("as ").is_some_and(|(_, name)| Type::from_name(name).is_some());
        if precedence < self.min_precedence || is_ambiguous { format!("({text})") } else { text }
    }
}

/// Every variable has all of `small_values` in its own order, then random values of at least
/// `min_value`. On the last row, the variables are equal.
fn generate_columns(
    variables: &[(&str, Type)],
    small_values: std::ops::Range<i128>,
    min_value: i128,
) -> Vec<Variable> {
    let mut rng = fastrand::Rng::with_seed(1);
    let generate_column = |&(name, value_type): &(&str, Type)| {
        let bit_count = value_type.get_bit_count();
        let mut values = Vec::from_iter(small_values.clone());
        values.extend(
            (0..RANDOM_VALUE_COUNT)
                .map(|_| rng.i128(..) >> (128 - rng.u32(bit_count.min(8)..=bit_count))),
        );
        rng.shuffle(&mut values);
        values.push(7);
        for value in &mut values {
            *value = value_type.wrap_value(*value);
            if *value < min_value && value_type != Type::Bool {
                *value = value_type.wrap_value(!*value).max(min_value);
            }
        }
        Variable { name: name.to_owned(), value_type, values }
    };
    variables.iter().map(generate_column).collect()
}

fn find_min_precedence(template: &Template, index: usize) -> Precedence {
    const MARKER: &str = "golf_placeholder";
    let get_replacement = |other| format!(" {} ", if other == index { MARKER } else { "1" });
    let tokens = split(&template.fill_placeholders(&get_replacement));
    let position = tokens.iter().position(|token| &**token == MARKER).unwrap_or_default();
    let (before, after) = (&tokens[..position], tokens.get(position + 1).map_or("", |token| token));
    let is_valid = |&(_, example): &(Precedence, &str)| {
        let example = split(example);
        // `a+(b-c)` equals `a+b-c`, because arithmetic wraps.
        let is_associative = matches!(before, [.., operand, operator] if ends_operand(operand)
            && ["+", "&", "|", "^"].contains(&&**operator) && example.get(1) == Some(operator));
        !needs_parentheses(if is_associative { &[] } else { before }, &example, after)
    };
    PRECEDENCE_EXAMPLES
        .into_iter()
        .find(is_valid)
        .map_or(Precedence::Postfix, |(precedence, _)| precedence)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    /// Lists the expressions of type `i32` for the placeholder `$(a)` in `text`.
    fn list_texts(text: &str, max_length: usize) -> Vec<String> {
        let template = Template::parse(text).unwrap();
        let source = ExpressionSource::new(&template, 0, &[("a", Type::I32)], Type::I32);
        let (expressions, _) =
            source.list_expressions(max_length, &Options::new(Duration::MAX)).unwrap();
        expressions.into_iter().map(|(text, _)| text).collect()
    }

    #[test]
    fn context_decides_the_lowest_precedence_without_parentheses() {
        for (text, expected) in [
            ("f($(a))", Precedence::Or),
            ("|a|$(a)", Precedence::Or),
            ("b+$(a)", Precedence::Sum),
            ("b-$(a)", Precedence::Product),
            ("b+$(a)*2", Precedence::Product),
            ("b*$(a)", Precedence::Cast),
            ("b^$(a)", Precedence::BitXor),
            ("$(a)<<1", Precedence::Shift),
            ("$(a)as u8", Precedence::Cast),
            ("-$(a)", Precedence::Prefix),
            ("$(a).abs()", Precedence::Postfix),
        ] {
            assert_eq!(find_min_precedence(&Template::parse(text).unwrap(), 0), expected, "{text}");
        }
    }

    #[test]
    fn list_has_parentheses_where_the_context_needs_them() {
        let texts = list_texts("2*$(a)", 5);
        assert!(texts.contains(&"(a%3)".to_owned()) && !texts.contains(&"a%3".to_owned()));
    }

    #[test]
    fn list_has_divisions_by_a_variable_and_merges_equivalent_expressions() {
        let texts = list_texts("$(a)", 4);
        let count_texts =
            |forms: &[&str]| texts.iter().filter(|text| forms.contains(&text.as_str())).count();
        assert_eq!(count_texts(&["99%a"]), 1);
        assert_eq!(count_texts(&["a+a", "a*2", "2*a", "a<<1"]), 1);
        assert_eq!(count_texts(&["a/2", "a>>1"]), 2);
    }
}
