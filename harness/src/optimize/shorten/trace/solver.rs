//! Runs the expression search on truth tables, and caches its solutions.

use super::table::TruthTable;
use crate::optimize::search::{self, Grammar, Operator, Options, Table, Target, Type, Variable};
use crate::optimize::shorten::budget::Budget;
use crate::optimize::syntax::parenthesize_operand;
use crate::parallel::get_worker_count;
use rustix::time::{ClockId, clock_gettime};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

/// The variables of a solution.
pub const COLUMN_NAMES: [&str; 3] = ["x", "y", "z"];
const MAX_SOLUTION_COUNT: usize = 32;
const MEMORY_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effort {
    /// While the code is still changing.
    Quick,
    Deep,
}

#[derive(PartialEq, Eq, Hash)]
struct Query {
    column_types: Vec<Type>,
    output_type: Type,
    rows: BTreeMap<Vec<i128>, i128>,
    effort: Effort,
}

#[derive(Default)]
pub struct Solver {
    /// The maximum length that each query was run with, and its solutions.
    cache: HashMap<Query, (usize, Vec<String>)>,
}

impl Solver {
    pub fn find_solutions(
        &mut self,
        table: &TruthTable,
        max_length: usize,
        effort: Effort,
        budget: &Budget,
    ) -> Vec<String> {
        let mut solve = |output_type, max_length| {
            let query = Query {
                column_types: table.list_column_types(),
                output_type,
                rows: table.rows.clone(),
                effort,
            };
            match self.cache.get(&query) {
                Some((length, solutions)) if *length >= max_length || !solutions.is_empty() => {
                    solutions.clone()
                }
                _ => {
                    let solutions = run_query(&query, max_length, budget);
                    self.cache.insert(query, (max_length, solutions.clone()));
                    solutions
                }
            }
        };
        let mut solutions = solve(table.output_type, max_length);
        // The search reaches longer expressions if it need not find the final cast by itself.
        if let Some(&column_type) = table.list_column_types().first()
            && column_type != table.output_type
            && ![column_type, table.output_type].contains(&Type::Bool)
        {
            let cast = format!(" as {}", table.output_type);
            let uncast = solve(column_type, max_length.saturating_sub(cast.len()));
            solutions.extend(uncast.iter().map(|expr| parenthesize_operand(expr) + &cast));
        }
        solutions
    }
}

fn run_query(query: &Query, max_length: usize, budget: &Budget) -> Vec<String> {
    let create_variable = |(index, &value_type): (usize, _)| {
        let values = query.rows.keys().map(|row| row[index]).collect();
        Variable { name: COLUMN_NAMES[index].into(), value_type, values }
    };
    let variables = query.column_types.iter().enumerate().map(create_variable).collect();
    let targets = query.rows.values().copied().map(Target::from_value).collect();
    // A value may be out of range for a type that the query only guesses.
    let Ok(table) = Table::new(variables, query.output_type, targets) else { return Vec::new() };

    let (mut grammar, mut cpu_millis_per_byte) =
        (Grammar { max_length, ..Grammar::default() }, 100);
    if query.effort == Effort::Quick {
        // Later rewrites may make a literal fall back to `i32`, and cannot simplify `!` or `-`.
        grammar.max_literal = i32::MAX as u128;
        grammar.operators.retain(|operator| !matches!(operator, Operator::Not | Operator::Negate));
        cpu_millis_per_byte = 5;
    }
    // A limit on CPU time gives the same result on a busy machine as on an idle one.
    let cpu_limit =
        get_cpu_time() + Duration::from_millis(cpu_millis_per_byte * max_length.min(40) as u64);
    let is_cancelled = &|| get_cpu_time() > cpu_limit || budget.check().is_err();
    let options = Options {
        thread_count: get_worker_count(),
        memory_bytes: MEMORY_BYTES,
        is_cancelled,
        ..Options::new(budget.remaining())
    };
    let outcome = search::find_expressions(&table, &grammar, &options);
    outcome.solutions.into_iter().take(MAX_SOLUTION_COUNT).map(|solution| solution.text).collect()
}

fn get_cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}
