//! Rewrites of `print!` calls and their format strings.

use crate::optimize::shorten::names;
use crate::optimize::shorten::proposal::Soundness::{self, *};
use crate::optimize::syntax::format::{Format, Segment};
use crate::optimize::syntax::{Edit, Node, Span, Tree, token};
use std::collections::BTreeSet;

/// Parses the `print!` or `println!` at `index`. Its newline, if any, is in the last segment.
fn parse_print(tree: &Tree, index: usize) -> Option<Format> {
    let newline_count = ["print", "println"].iter().position(|&name| name == &tree[index])?;
    let span = Span::new(index, tree.get_group(index + 2).end);
    let mut segments =
        if span.token_count() == 4 { vec![] } else { Format::parse(tree, index + 3)?.segments };
    segments.push(Segment::Text("\n".repeat(newline_count)));
    (&tree[index + 1] == "!").then_some(Format { span, segments })
}

fn replace_by_print(format: &Format) -> Edit {
    Edit::new(format.span, &format!("print!({})", format.to_source(|_| false)))
}

/// If all `branches` are prints, returns one print of the element at `index` of their texts.
pub fn format_indexed_print(tree: &Tree, branches: &[Span], index: &str) -> Option<String> {
    let parse =
        |branch: &Span| parse_print(tree, branch.start).filter(|print| print.span == *branch);
    let mut prints = branches.iter().map(parse).collect::<Option<Vec<_>>>()?;
    let has_newline = |branch: &Span| &tree[branch.start] == "println";
    let newline = if branches.iter().all(has_newline) { "\n" } else { "" };
    let texts = prints.iter_mut().map(|print| {
        print.segments.truncate(print.segments.len() - newline.len());
        let source = print.to_source(|_| false);
        if source.contains('{') { format!("&format!({source})") } else { source }
    });
    Some(format!("print!(\"{{}}{newline}\",[{}][{index}])", Vec::from_iter(texts).join(",")))
}

pub fn merge_prints(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let merge = |index| {
        let first = parse_print(tree, index).filter(|first| &tree[first.span.end] == ";")?;
        let second = parse_print(tree, first.span.end + 1)?;
        // A call in the second print's arguments would now precede the first print's output.
        let has_call = tree.contains_token(Span::new(second.span.start + 3, second.span.end), "(");
        let segments = [first.segments, second.segments].concat();
        let merged = Format { span: Span::new(index, second.span.end), segments };
        Some((replace_by_print(&merged), Soundness::sound_if(!has_call)))
    };
    tree.span().range().filter_map(merge).collect()
}

/// Replaces the `ln` of `println!` by a newline, and trims whitespace that may not be judged.
pub fn shorten_line_ends(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let prints = tree.span().range().filter_map(|index| parse_print(tree, index));
    let mut edits: Vec<_> = prints.map(|format| (replace_by_print(&format), Sound)).collect();
    for string in tree.find_nodes(Node::FormatString) {
        let Some(text) = token::strip_quotes(&tree[string.start]) else { continue };
        for trimmed in [text.trim_start(), text.trim_end(), &text.replace(" \n", "\n")] {
            edits.push((Edit::new(string, &format!("\"{trimmed}\"")), Heuristic));
        }
    }
    edits
}

/// Moves text between each argument of a format and its format string.
pub fn simplify_arguments(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for Format { span, segments } in Format::find_all(tree) {
        for (index, segment) in segments.iter().enumerate() {
            let Segment::Value { expr, spec } = segment else { continue };
            let Some(new) = simplify_argument(&Tree::parse(expr)).filter(|_| spec.is_empty())
            else {
                continue;
            };
            let segments = [&segments[..index], &new, &segments[index + 1..]].concat();
            edits.push(Edit::new(span, &Format { span, segments }.to_source(|_| false)));
        }
    }
    edits
}

/// Returns the segments that print the same as `{}` does with `argument`.
fn simplify_argument(argument: &Tree) -> Option<Vec<Segment>> {
    let find = |pattern| argument.match_span(argument.span(), pattern);
    let to_value = |expr, spec| Segment::Value { expr, spec };
    if find("$str").is_some() && !argument[0].contains(['{', '}']) {
        return Some(vec![Segment::Text(token::strip_quotes(&argument[0])?.into())]);
    } else if find("format!($any)").is_some() {
        return Some(Format::parse(argument, 3)?.segments);
    } else if let Some(slice) = find("&$a[..$int]") {
        return Some(vec![to_value(
            argument.get_text(slice["a"]),
            format!(":.{}", &argument[slice["int"].start]),
        )]);
    }
    // The last letter that all strings of an indexed array share moves into the format string.
    let strings = argument.find_children(Node::Expr, find("[$any][$a]")?["any"]);
    let letter = token::strip_quotes(&argument[strings.first()?.start])?.chars().last()?;
    let mut edit = Edit::default();
    for string in strings {
        let stem =
            token::strip_quotes(&argument.get_text(string))?.strip_suffix(letter)?.to_owned();
        edit.replace(string, &format!("\"{stem}\""));
    }
    Some(vec![
        to_value(edit.get_text(argument, argument.span()), String::new()),
        Segment::Text(letter.into()),
    ])
}

/// Replaces `impl Display` by a method. Types are unknown, so any one or two values may call it.
pub fn convert_display_to_method(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for found in tree.find_matches("impl $any for $name{fn fmt(&self,$name2:$ty)->$ty2{$stmts}}") {
        let (body, owner) = (found["stmts"], tree.get_text(found["name"]));
        let mut formatting = Edit::default();
        for index in body.range().filter(|&index| &tree[index] == "write") {
            formatting.replace(Span::single(index), "format");
            formatting.replace(Span::new(index + 3, index + 5), "");
        }
        let method = names::item_placeholder(format!("show_{owner}"));
        let body = formatting.get_text(tree, body);
        let function = format!("impl {owner}{{fn {method}(&self)->String{{{body}}}}}");
        let values = Format::find_all(tree).flat_map(|format| {
            tree.find_children(Node::Expr, Span::new(format.span.start + 1, format.span.end))
        });
        let values: Vec<_> = values.filter(|&value| !found.span.covers(value)).take(8).collect();
        for (position, first) in values.iter().enumerate() {
            for second in &values[position..] {
                let mut edit = Edit::new(found.span, &function);
                for end in BTreeSet::from([first.end, second.end]) {
                    edit.replace(Span::empty_at(end), &format!(".{method}()"));
                }
                edits.push(edit);
            }
        }
    }
    edits
}
