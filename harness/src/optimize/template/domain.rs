//! The values that one placeholder can take, grouped by length.

use super::expressions::ExpressionSource;
use super::placeholder::{PlaceholderKind, Template};
use super::programs::TemplatePrograms;
use super::space::{Axis, Tiers};
use crate::cancel::Cancelled;
use crate::optimize::search::{Bytecode, Options, Type};
use anyhow::{Context, Result, ensure};
use std::ops::RangeInclusive;

pub struct Domain {
    index: usize,
    /// The length of the values in the first tier, with their spaces and suffix.
    pub min_length: usize,
    pub tiers: Tiers,
    values: Values,
}

enum Values {
    Literals { suffix: &'static str },
    Expressions(Box<ExpressionList>),
}

/// The expressions so far. A value is an index into `texts` and `bytecode`.
struct ExpressionList {
    source: ExpressionSource,
    texts: Vec<String>,
    bytecode: Vec<Bytecode>,
    /// Once the list has reached the memory limit, the length up to which it is complete.
    truncated_length: Option<usize>,
}

impl Domain {
    pub fn new(template: &Template, index: usize, programs: &TemplatePrograms) -> Result<Self> {
        let placeholder = &template.placeholders[index];
        let location = template.format_location(placeholder.range.start);
        let find_type = |operand| programs.find_type(index, operand);
        match &placeholder.kind {
            PlaceholderKind::Literal { values, suffix } => {
                let literal_type = find_type(0).unwrap_or(Type::I32);
                let max_value = u128::from(*values.end()).min(literal_type.get_max()) as u64;
                ensure!(
                    *values.start() <= max_value,
                    "{location}: {} is out of range for the literal's type, {literal_type}",
                    values.start()
                );
                let suffix = suffix.map_or("", Type::get_name);
                let min_length = format_literal(template, index, *values.start(), suffix).len();
                let tiers = split_by_digit_count(*values.start()..=max_value);
                Ok(Self { index, min_length, tiers, values: Values::Literals { suffix } })
            }
            PlaceholderKind::Expression { variables } => {
                let types: Option<Vec<_>> = (0..=variables.len()).map(find_type).collect();
                let types = types
                    .with_context(|| format!("{location}: the placeholder is in dead code"))?;
                let variables = Vec::from_iter(
                    variables.iter().map(String::as_str).zip(types[1..].iter().copied()),
                );
                let source = ExpressionSource::new(template, index, &variables, types[0]);
                let list = ExpressionList {
                    source,
                    texts: vec![],
                    bytecode: vec![],
                    truncated_length: None,
                };
                Ok(Self {
                    index,
                    min_length: 1,
                    tiers: Vec::new(),
                    values: Values::Expressions(list.into()),
                })
            }
        }
    }

    pub fn is_expression(&self) -> bool {
        matches!(self.values, Values::Expressions(_))
    }

    /// Whether [`Self::extend_tiers`] can add values.
    pub fn can_grow(&self) -> bool {
        matches!(&self.values, Values::Expressions(list) if list.truncated_length.is_none())
    }

    pub fn get_truncated_length(&self) -> Option<usize> {
        let Values::Expressions(list) = &self.values else { return None };
        list.truncated_length
    }

    /// Lists the expressions of the first `tier_count` lengths. This renumbers them.
    pub fn extend_tiers(
        &mut self,
        template: &Template,
        tier_count: usize,
        options: &Options,
    ) -> Result<()> {
        let is_needed = self.can_grow() && self.tiers.len() < tier_count;
        let (true, Values::Expressions(list)) = (is_needed, &mut self.values) else {
            return Ok(());
        };
        (list.texts, list.bytecode) = Default::default();
        let (mut expressions, complete_length) =
            list.source.list_expressions(tier_count, options)?;
        if (options.is_cancelled)() {
            return Err(Cancelled.into());
        }
        for (text, _) in &mut expressions {
            template.pad_replacement(self.index, text);
        }
        expressions.sort_by_key(|(text, _)| text.len());
        (list.texts, list.bytecode) = expressions.into_iter().unzip();
        list.truncated_length = (complete_length < tier_count).then_some(complete_length);
        let count_shorter = |length| list.texts.partition_point(|text| text.len() < length) as u64;
        self.tiers = Vec::from_iter((1..=tier_count).map(|length| {
            let first = count_shorter(length);
            Axis { first, count: count_shorter(length + 1) - first }
        }));
        Ok(())
    }

    /// Returns the text that replaces the placeholder.
    pub fn format_value(&self, template: &Template, value: u64) -> String {
        match &self.values {
            Values::Literals { suffix } => format_literal(template, self.index, value, suffix),
            Values::Expressions(list) => list.texts[value as usize].clone(),
        }
    }

    /// Returns the concatenated bytecode of the values on `axis`, which is empty for literals.
    pub fn get_bytecode(&self, axis: Axis) -> &[u8] {
        let Values::Expressions(list) = &self.values else { return &[] };
        list.bytecode[axis.first as usize..][..axis.count as usize].as_flattened()
    }
}

pub fn get_tiers(domains: &[Domain]) -> Vec<&Tiers> {
    domains.iter().map(|domain| &domain.tiers).collect()
}

fn format_literal(template: &Template, index: usize, value: u64, suffix: &str) -> String {
    let mut text = format!("{value}{suffix}");
    template.pad_replacement(index, &mut text);
    text
}

fn split_by_digit_count(values: RangeInclusive<u64>) -> Tiers {
    let (mut first, last) = (u128::from(*values.start()), u128::from(*values.end()));
    let mut tiers = Vec::new();
    while first <= last {
        let end = 10_u128.pow(first.max(1).ilog10() + 1).min(last + 1);
        tiers.push(Axis { first: first as u64, count: (end - first) as u64 });
        first = end;
    }
    tiers
}
