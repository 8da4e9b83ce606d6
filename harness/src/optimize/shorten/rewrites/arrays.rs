//! Rewrites of array literals and of loops over arrays.

use crate::optimize::shorten::names;
use crate::optimize::syntax::{Edit, Node, Span, Tree, parenthesize_operand, token};

/// Replaces an indexed array of strings by a slice of one string of equally padded words.
pub fn convert_to_padded_strings(tree: &Tree) -> Vec<Edit> {
    let word = |literal: Span| {
        tree.match_span(literal, "$str").and(token::strip_quotes(&tree[literal.start]))
    };
    let mut edits = Vec::new();
    for found in tree.find_matches("[$any][$a]") {
        let words = tree.find_children(Node::Expr, found["any"]).into_iter().map(word);
        let Some(words) = Option::<Vec<_>>::from_iter(words) else { continue };
        let width = words.iter().map(|word| word.len()).max().unwrap_or(0);
        let all = String::from_iter(words.iter().map(|word| format!("{word:>width$}")));
        let index = parenthesize_operand(&tree.get_text(found["a"]));
        let slice = format!("\"{all}\"[{index}*{width}..][..{width}]");
        for lookup in [format!("&{slice}"), format!("{slice}.trim()")] {
            edits.push(Edit::replace_expression(tree, found.span, &lookup));
        }
    }
    edits
}

/// Replaces a loop over the indexes of an array by a loop over its elements.
pub fn iterate_over_elements(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for found in tree.find_matches("for $name in $a..$b.len(){$any}") {
        let [index, start, array] = ["name", "a", "b"].map(|name| tree.get_text(found[name]));
        let rest = if start == "0" { String::new() } else { format!("[{start}..]") };
        let header = Span::new(found["name"].start, found["any"].start - 1);
        let mut edit = Edit::new(header, &format!("&{index} in&{array}{rest}"));
        let elements = tree.find_matches(&format!("{array}[{index}]"));
        elements.iter().for_each(|element| edit.replace(element.span, &index));
        edits.extend((elements.len() == tree.find_uses(found["name"].start).len()).then_some(edit));
    }
    edits
}

/// Counts the adjacent pairs that satisfy a condition as the chunks that they separate.
pub fn count_chunks(tree: &Tree) -> Vec<Edit> {
    let [left, right] = ["left", "right"].map(names::local_placeholder);
    let mut edits = Vec::new();
    for found in tree.find_matches("$a.filter(|$pat|$b).count()") {
        let mut elements = tree.find_matches("$a[$b]");
        elements.retain(|element| found["b"].covers(element.span));
        let [first, second] = &elements[..] else { continue };
        let windows = tree.match_span(found["a"], "$a.windows(2)");
        let array = tree.get_text(windows.as_ref().unwrap_or(first)["a"]);
        for (one, other) in [(first, second), (second, first)] {
            let named = Edit::new(one.span, &left).and(other.span, &right);
            let condition = named.get_text(tree, found["b"]);
            let chunk_count =
                format!("{array}.chunk_by(|&{left},&{right}|!({condition})).count()-1");
            edits.push(Edit::replace_expression(tree, found.span, &chunk_count));
        }
    }
    edits
}
