//! Turns a solution of a truth table into code for its site.

use super::sites::{Output, Site, select_distinct};
use super::solver::COLUMN_NAMES;
use super::table::TruthTable;
use crate::optimize::shorten::names::create_unused_local;
use crate::optimize::shorten::rewrites::format_indexed_print;
use crate::optimize::syntax::{Edit, Node, Span, Tree, parenthesize_operand};

/// Returns the edit that replaces `site` by `solution`, an expression in [`COLUMN_NAMES`].
pub fn replace_site(tree: &Tree, site: &Site, table: &TruthTable, solution: &str) -> Edit {
    let (binding, columns) = format_columns(tree, site, table);
    let (solution, mut substitution) = (Tree::parse(solution), Edit::default());
    for (name, column) in COLUMN_NAMES.iter().zip(&columns) {
        for index in solution.find_token(name) {
            substitution.merge(&Edit::replace_expression(&solution, Span::single(index), column));
        }
    }
    let expr = substitution.get_text(&solution, solution.span());
    let base = site.output.get_base().map(|base| tree.get_text(base)).unwrap_or_default();
    let code = match &site.output {
        Output::Value { base: None, .. } => expr,
        Output::Value { .. } => format!("{base}+{}", parenthesize_operand(&expr)),
        Output::Increment { .. } => {
            return Edit::new(site.span, &format!("{binding}{base}+={expr};"));
        }
        Output::Branch { branches } => {
            let branches = select_distinct(tree, branches);
            let elements = Vec::from_iter(branches.iter().map(|&branch| tree.get_text(branch)));
            let lookup = format!("[{}][{expr}]", elements.join(","));
            format_indexed_print(tree, &branches, &expr).unwrap_or(lookup)
        }
    };
    if !tree.is_node(Node::Expr, site.span) || tree.is_node(Node::Stmt, site.span) {
        return Edit::new(site.span, &(binding + &code));
    }
    let code = if binding.is_empty() { code } else { format!("{{{binding}{code}}}") };
    Edit::replace_expression(tree, site.span, &code)
}

/// Returns a `let` that the columns need, if any, and an expression for each column.
fn format_columns(tree: &Tree, site: &Site, table: &TruthTable) -> (String, Vec<String>) {
    let mut columns = Vec::new();
    for (feature, column_type) in table.features.iter().zip(table.list_column_types()) {
        let mut text = feature.template.clone();
        for (index, &input) in site.inputs.iter().enumerate() {
            text = text.replace(&format!("${index}"), &tree.get_text(input));
        }
        columns.push(feature.value_type.map_or(format!("{text} as {column_type}"), |_| text));
    }
    // A conversion to bytes that is needed twice is bound to a variable.
    if let [first, second, ..] = &columns[..]
        && let Some(bytes) = first.rfind(")[").map(|end| &first[..=end])
        && second.starts_with(bytes)
    {
        let name = create_unused_local(tree, site.span.start);
        let columns = columns.iter().map(|column| column.replace(bytes, &name)).collect();
        return (format!("let {name}={bytes};"), columns);
    }
    (String::new(), columns)
}
