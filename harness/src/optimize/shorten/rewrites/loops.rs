//! Rewrites of loops and iterator chains.

use crate::optimize::shorten::names::create_unused_local;
use crate::optimize::syntax::{Edit, Match, Node, Span, Tree, parenthesize_operand};

/// Loops over the iterator `$a`. In each replacement, `#SOURCE` is what remains of `$a`, and
/// `#LETS` computes the original item from the source's `#ITEM`.
const CONSUMERS: [(&str, &str); 5] = [
    ("for $pat in $a{$any}", "for #ITEM in #SOURCE{#LETS $any}"),
    ("$a.fold($b,|$name,$pat|$c)", "#SOURCE.fold($b,|$name,#ITEM|{#LETS $c})"),
    ("$a.sum()", "#SOURCE.fold(0,|zq_sum,#ITEM|{#LETS zq_sum+zq_term})"),
    ("$a.sum::<$ty>()", "#SOURCE.fold(0,|zq_sum,#ITEM|{#LETS zq_sum+zq_term})"),
    (
        "$a.sum::<Result<$any> >().unwrap()",
        "#SOURCE.fold(0,|zq_sum,#ITEM|{#LETS zq_sum+zq_term.unwrap()})",
    ),
];

/// Adapters of the iterator `$a`, each with its item in terms of the `#ITEM` of `$a`.
/// If there is an `$any`, that pattern binds the item of `$a`.
const ADAPTERS: [(&str, &str); 10] = [
    ("$a.map(|$any|$b)", "$b"),
    ("$a.map($b)", "$b(#ITEM)"),
    ("$a.flat_map(|$any|$b)", "$b.unwrap()"),
    ("$a.flat_map($b)", "$b(#ITEM).unwrap()"),
    ("Vec::from_iter($a)", "#ITEM"),
    ("$a.collect::<Vec<$ty> >()", "{let zq_typed:$ty=#ITEM;zq_typed}"),
    (
        "$a.collect::<Result<Vec<$ty>$any2> >().unwrap()",
        "{let zq_typed:$ty=#ITEM.unwrap();zq_typed}",
    ),
    ("$a.into_iter()", "#ITEM"),
    ("$a.iter()", "&#ITEM"),
    ("&$a", "&#ITEM"),
];

/// Moves the adapters of an iterator chain into the body of the loop that consumes it, so that
/// the work for one item becomes one block.
pub fn fuse_iterator_chains(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (consumer, template) in CONSUMERS {
        for found in tree.find_matches(consumer) {
            let mut pattern = found.get("pat").map_or("zq_term".into(), |&pat| tree.get_text(pat));
            let (mut source, mut lets, mut fused) = (found["a"], String::new(), None);
            while let Some((adapter, value)) = match_adapter(tree, source) {
                let item = create_unused_local(tree, source.end);
                lets = format!(
                    "let {pattern}={};{lets}",
                    expand(tree, &adapter, value, &[("ITEM", &item)])
                );
                pattern = adapter.get("any").map_or(item.clone(), |&any| tree.get_text(any));
                source = adapter["a"];
                // A collection stays a collection unless it was built from an iterator.
                if !matches!(
                    tree.get_previous(adapter.span.end.wrapping_sub(2)),
                    "iter" | "into_iter"
                ) && &tree[adapter.span.start] != "&"
                {
                    let (source, lets) = (
                        parenthesize_operand(&tree.get_text(source)),
                        format!("let {pattern}={item};{lets}"),
                    );
                    fused = Some(expand(
                        tree,
                        &found,
                        template,
                        &[("ITEM", &item), ("SOURCE", &source), ("LETS", &lets)],
                    ));
                }
            }
            edits.extend(fused.map(|text| Edit::replace_expression(tree, found.span, &text)));
        }
    }
    edits
}

fn match_adapter(tree: &Tree, span: Span) -> Option<(Match, &'static str)> {
    ADAPTERS.iter().find_map(|&(pattern, item)| Some((tree.match_span(span, pattern)?, item)))
}

/// Expands the metavariables of `template`, and then each `#NAME` that is in `values`.
fn expand(tree: &Tree, found: &Match, template: &str, values: &[(&str, &str)]) -> String {
    let text = tree.format_template(found, template);
    values.iter().fold(text, |text, (name, value)| text.replace(&format!("# {name}"), value))
}

/// Replaces a loop that calls `read_line` by a loop over `lines()`, which needs no buffer and no
/// test for the end of input.
pub fn convert_read_line_loops(tree: &Tree) -> Vec<Edit> {
    let loops = [tree.find_matches("loop{$stmts}"), tree.find_matches("while $a{$stmts}")].concat();
    let convert = |call: Match| {
        let found = loops
            .iter()
            .filter(|found| found.span.covers(call.span))
            .max_by_key(|found| found.span)?;
        let (buffer, body) = (&tree[call["name"].start], found["stmts"]);
        let mut cleanup = Edit::default();
        for pattern in ["if $a{break}", "if $a{break;}", "#.clear();", "#.clear()", "let mut #=$a;"]
        {
            for statement in tree.find_matches(&pattern.replace('#', buffer)) {
                cleanup.replace(statement.span, "");
            }
        }
        let statements = tree.find_children(Node::Stmt, body);
        if let Some(&reader) = statements.iter().find(|statement| statement.covers(call.span)) {
            // In a `match` or an `if` on the call's result, the longest branch handles the line.
            let arms = tree.find_children(Node::Arm, reader).into_iter();
            let bodies = arms.filter_map(|arm| Some(tree.match_span(arm, "$any=>$a")?["a"]));
            let branches = bodies.chain(tree.find_children(Node::Block, reader));
            let branch = branches
                .filter(|branch| branch.token_count() > 4)
                .max_by_key(|branch| branch.token_count());
            let text = branch.map(|branch| cleanup.get_text(tree, branch)).unwrap_or_default();
            cleanup.replace(reader, &text);
        }
        let lines = tree.format_template(&call, "$a.lines().flatten()");
        Some(Edit::new(
            found.span,
            &format!("for {buffer} in {lines}{{{}}}", cleanup.get_text(tree, body)),
        ))
    };
    tree.find_matches("$a.read_line(&mut $name)").into_iter().filter_map(convert).collect()
}

/// Replaces `.flatten()` on an iterator of `Result`s by `.unwrap()` at the item's only use.
pub fn unwrap_items(tree: &Tree) -> Vec<Edit> {
    let patterns = [
        "for $name in $a.flatten(){$any}",
        "$a.flatten().fold($b,|$pat,$name|$c)",
        "$a.flatten().map(|$name|$c)",
    ];
    let rewrite = |found: Match| {
        let [only_use] = tree.find_uses(found["name"].start)[..] else { return None };
        let flatten = Span::new(found["a"].end, found["a"].end + 4);
        Some(Edit::delete(flatten).and(Span::empty_at(only_use + 1), ".unwrap()"))
    };
    patterns.iter().flat_map(|pattern| tree.find_matches(pattern)).filter_map(rewrite).collect()
}
