//! Turns the lines that the probes printed into a truth table for each site.

use crate::optimize::search::Type;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Starts each line that a probe prints.
pub const MARKER: &str = "zq_trace";
/// A site with more distinct evaluations than this is not searched.
pub const MAX_ROW_COUNT: usize = 128;
const MAX_COLUMN_COUNT: usize = 3;

/// An integer that can be read from a site's inputs.
#[derive(Clone, PartialEq)]
pub struct Feature {
    /// An expression in which `$0`, `$1` and so on stand for the inputs.
    pub template: String,
    /// `None` for a `char` or an enum, which can be cast to any integer type.
    pub value_type: Option<Type>,
}

/// The output of a site as a function of some of its features.
pub struct TruthTable {
    pub features: Vec<Feature>,
    pub output_type: Type,
    pub rows: BTreeMap<Vec<i128>, i128>,
}

impl TruthTable {
    /// A feature that needs a cast takes the output's type.
    pub fn list_column_types(&self) -> Vec<Type> {
        let cast_type = if self.output_type == Type::Bool { Type::U8 } else { self.output_type };
        self.features.iter().map(|feature| feature.value_type.unwrap_or(cast_type)).collect()
    }
}

/// Returns the table of each site whose output is determined by few features with few values.
/// Unless the trace `is_exhaustive`, a site's rows must recur, as evidence that few are missing.
pub fn parse_tables(trace: &str, is_exhaustive: bool) -> HashMap<usize, TruthTable> {
    let mut lines_by_site: HashMap<usize, Vec<&str>> = HashMap::new();
    for line in trace.lines().filter_map(|line| line.strip_prefix(MARKER)) {
        if let Some((Ok(id), values)) =
            line.trim_start().split_once('\t').map(|(id, rest)| (id.parse(), rest))
        {
            lines_by_site.entry(id).or_default().push(values);
        }
    }
    let parse = |(id, lines): (usize, Vec<&str>)| {
        let distinct = BTreeSet::from_iter(&lines);
        let is_saturated = is_exhaustive || 2 * distinct.len() <= lines.len();
        let rows = distinct.iter().map(|line| line.split('\t').map(parse_value).collect());
        let rows = rows
            .collect::<Option<Vec<_>>>()
            .filter(|rows| is_saturated && rows.len() <= MAX_ROW_COUNT)?;
        Some((id, build_table(&rows)?))
    };
    lines_by_site.into_iter().filter_map(parse).collect()
}

fn parse_value(text: &str) -> Option<(Feature, i128)> {
    let [template, type_name, value] = *text.split(';').collect::<Vec<_>>() else { return None };
    Some((
        Feature { template: template.into(), value_type: Type::from_name(type_name) },
        value.parse().ok()?,
    ))
}

/// Each of `evaluations` holds the output, and then the features.
fn build_table(evaluations: &[Vec<(Feature, i128)>]) -> Option<TruthTable> {
    let output_type = evaluations[0][0].0.value_type?;
    // Returns `None` if a feature is absent, or if the features do not determine the output.
    let project = |features: &[Feature]| {
        let mut rows = BTreeMap::new();
        for evaluation in evaluations {
            let get_value =
                |feature| Some(evaluation[1..].iter().find(|(other, _)| other == feature)?.1);
            let key = features.iter().map(get_value).collect::<Option<Vec<_>>>()?;
            let output = output_type.wrap_value(evaluation[0].1);
            (*rows.entry(key).or_insert(output) == output).then_some(())?;
        }
        Some(rows)
    };
    let mut features =
        Vec::from_iter(evaluations[0][1..].iter().map(|(feature, _)| feature.clone()));
    features.retain(|feature| {
        evaluations.iter().all(|row| row[1..].iter().any(|(other, _)| other == feature))
    });
    // The longest are the first to be dropped.
    features.sort_by_key(|feature| feature.template.len());
    for index in (0..features.len()).rev() {
        let others = [&features[..index], &features[index + 1..]].concat();
        if project(&others).is_some() {
            features = others;
        }
    }
    let rows = project(&features).filter(|_| features.len() <= MAX_COLUMN_COUNT)?;
    Some(TruthTable { features, output_type, rows })
}
