//! Inlines variables, constants, tuples and blocks.

use crate::optimize::shorten::names;
use crate::optimize::shorten::proposal::Soundness;
use crate::optimize::syntax::token::{self, Token};
use crate::optimize::syntax::{Edit, Node, Span, Tree};

/// A `let`, `const`, `static` or `type` that declares one name.
struct Definition {
    /// The whole statement, with its attributes.
    item: Span,
    name: usize,
    value: Span,
    /// `value`, with the annotated type as a turbofish if it needs one.
    text: String,
}

fn find_definitions(tree: &Tree, keyword: &str) -> Vec<Definition> {
    let patterns = ["$name=$any;", "$name:$ty=$any;"].map(|rest| format!("{keyword} {rest}"));
    let matches = patterns.iter().flat_map(|pattern| tree.find_matches(pattern));
    let definitions = matches.filter(|found| tree.is_any_node(found["any"])).map(|found| {
        let (name, value) = (found["name"].start, found["any"]);
        let typed = found.get("ty").map(|&ty| preserve_type(tree, value, &tree.get_text(ty)));
        let item = tree.find_enclosing(Node::Stmt, found.span).unwrap_or(found.span);
        Definition { item, name, value, text: typed.unwrap_or_default().get_text(tree, value) }
    });
    definitions.collect()
}

/// Moves `ty`, an annotation that is being removed, into the generic call that ends `value`.
pub fn preserve_type(tree: &Tree, value: Span, ty: &str) -> Edit {
    let wrappers = ["{$stmts $a}", "$a?", "$a.unwrap()", "$a.unwrap_or($b)", "$a.expect($b)"];
    if let Some(found) = wrappers.iter().find_map(|wrapper| tree.match_span(value, wrapper)) {
        return preserve_type(tree, found["a"], ty);
    }
    if let Some(found) = tree.match_span(value, "$a.collect::<Result<$ty,$ty2> >()") {
        return Edit::new(found["ty"], ty);
    }
    match &tree[value.end.wrapping_sub(3)] {
        "sum" | "product" | "collect" | "parse" => {
            Edit::new(Span::empty_at(value.end - 2), &format!("::<{ty}>"))
        }
        _ => Edit::default(),
    }
}

/// Splits the tokens of `expr` into a leading `&` or `&mut`, if any, and the rest.
pub fn split_borrow(expr: &str) -> (Vec<Token>, Vec<Token>) {
    let mut borrow = token::split(expr);
    let length = borrow
        .iter()
        .zip(["&", "mut"])
        .take_while(|(token, expected)| ***token == **expected)
        .count();
    let operand = borrow.split_off(length);
    (borrow, operand)
}

/// Replaces the name at `index` by `value`, omitting a borrow that is redundant there.
pub fn substitute(tree: &Tree, edit: &mut Edit, index: usize, value: &str) {
    let (borrow, operand) = split_borrow(value);
    let (name, dereference) = (Span::single(index), Span::new(index.saturating_sub(1), index + 1));
    let is_dereferenced = tree.get_previous(index) == "*" && tree.is_node(Node::Expr, dereference);
    let (span, value) = match &tree[index + 1] {
        "." | "[" => (name, operand.join(" ")),
        _ if is_dereferenced && !borrow.is_empty() => (dereference, operand.join(" ")),
        _ => (name, value.to_owned()),
    };
    let is_expression = tree.is_node(Node::Expr, span);
    edit.replace(span, &if is_expression { tree.parenthesize(span, &value) } else { value });
}

pub fn inline_definitions(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let mut edits = Vec::new();
    for keyword in ["let", "let mut", "const", "static", "type"] {
        for Definition { item, name, value, text } in find_definitions(tree, keyword) {
            let uses = tree.find_uses(name);
            if uses.is_empty()
                || keyword == "let mut" && uses.len() > 1 && text.contains(['(', '['])
            {
                continue;
            }
            let mut edit = Edit::delete(item);
            for &index in &uses {
                match tree.get_previous(index) {
                    // `Self::LIMIT` is replaced as a whole.
                    "::" => edit.merge(&Edit::replace_expression(
                        tree,
                        Span::new(index - 2, index + 1),
                        &text,
                    )),
                    _ => substitute(tree, &mut edit, index, &text),
                }
            }
            let is_used_next =
                matches!(uses[..], [only] if is_evaluated_first(tree, item.end, only));
            let is_sound = match keyword {
                "const" | "type" => !uses.iter().any(|index| tree.declarations.contains(index)),
                "let" => is_used_next || is_invariant(tree, value),
                // Unless the value is a call, the variable may be a mutable copy of another.
                "let mut" => is_used_next && &tree[value.end - 1] == ")",
                _ => false,
            };
            edits.push((edit, Soundness::type_dependent_if(is_sound)));
        }
    }
    edits
}

/// Returns whether `value` is arithmetic on literals and immutable variables.
fn is_invariant(tree: &Tree, value: Span) -> bool {
    value.range().all(|index| match &tree[index] {
        "." | "[" | "{" | "?" | "|" | "||" | "return" | "break" => false,
        "*" => token::ends_operand(tree.get_previous(index)),
        "(" | "!" => !token::ends_operand(tree.get_previous(index)),
        _ => tree.resolve_use(index).is_none_or(|binding| !tree.is_mutable(binding)),
    })
}

/// Returns whether the token at `index` is evaluated exactly once, and before any other call or
/// variable, when execution reaches the statement that begins at `start`.
fn is_evaluated_first(tree: &Tree, start: usize, index: usize) -> bool {
    let is_barrier = |earlier: usize| {
        matches!(&tree[earlier], "{" | "|" | "||" | "&&" | "while" | "=>" | ";" | ")" | "]" | "?")
            || tree[earlier].contains("assert")
            || tree.resolve_use(earlier).is_some()
    };
    !tree[index].starts_with('"') && !(start..index).any(is_barrier)
}

pub fn convert_constants_to_variables(tree: &Tree) -> Vec<Edit> {
    let convert = |Definition { item, name, text, .. }| {
        let (uses, variable) = (tree.find_uses(name), names::local_placeholder(&tree[name]));
        // In a pattern, a variable would match every value.
        let is_expression = |&index: &usize| tree.is_node(Node::Expr, Span::single(index));
        let position =
            tree.find_insertion_point(&uses).filter(|_| uses.iter().all(is_expression))?;
        let edit = Edit::delete(item).and(position, &format!("let {variable}={text};"));
        Some(edit.and_each(uses, &variable))
    };
    find_definitions(tree, "const").into_iter().filter_map(convert).collect()
}

/// Inlines one element of a `let` that destructures a tuple expression.
pub fn inline_tuple_elements(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for found in tree.find_matches("let($any)=($any2);") {
        let values = tree.find_children(Node::Expr, found["any2"]);
        for (pattern, value) in tree.find_children(Node::Pat, found["any"]).into_iter().zip(values)
        {
            let Some(binding) = tree.get_binding(pattern.end - 1) else { continue };
            if pattern.token_count() == 1 || binding.uses.is_empty() {
                let mut edit =
                    Edit::delete(tree.include_comma(pattern)).and(tree.include_comma(value), "");
                for &index in &binding.uses {
                    substitute(tree, &mut edit, index, &tree.get_text(value));
                }
                edits.push(edit);
            }
        }
    }
    edits
}

/// Replaces a tuple that is only accessed by field with one variable for each field.
pub fn split_tuple_variables(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for keyword in ["let", "let mut"] {
        for found in tree.find_matches(&format!("{keyword} $name=($any);")) {
            let (name, uses) = (&tree[found["name"].start], tree.find_uses(found["name"].start));
            let values = tree.find_children(Node::Expr, found["any"]).into_iter().enumerate();
            let lets = values.map(|(field, value)| {
                format!("{keyword} {name}_{field}={};", tree.get_text(value))
            });
            let mut edit = Edit::new(found.span, &String::from_iter(lets));
            for &index in &uses {
                edit.replace(Span::new(index, index + 3), &format!("{name}_{}", &tree[index + 2]));
            }
            edits.extend(uses.iter().all(|&index| &tree[index + 1] == ".").then_some(edit));
        }
    }
    edits
}

/// Replaces a block by its value, and moves its other statements into the enclosing block.
pub fn flatten_blocks(tree: &Tree) -> Vec<(Edit, Soundness)> {
    let flatten = |block: Span| {
        let statements = tree.find_children(Node::Stmt, block.inner());
        let last = *statements.last()?;
        let tail = Span::new(last.start, last.end - usize::from(&tree[last.end - 1] == ";"));
        let (previous, next) = (tree.get_previous(block.start), &tree[block.end]);
        let needs_comma = previous == "=>" && !matches!(next, "," | "}");
        let value =
            tree.parenthesize(block, &tree.get_text(tail)) + if needs_comma { "," } else { "" };
        let edit = match tree.find_enclosing(Node::Stmt, block) {
            Some(outer) if outer == block => {
                let needs_semicolon = tail == last && &tree[tail.end - 1] != "}" && next != "}";
                Edit::new(
                    block,
                    &(tree.get_text(block.inner()) + if needs_semicolon { ";" } else { "" }),
                )
            }
            _ if previous == "else" => return None,
            _ if statements.len() == 1 => Edit::new(block, &value),
            // Statements that left an arm or a closure would run at the wrong time.
            Some(outer) if previous != "=>" && !tree.is_in_closure(block, outer) => {
                let hoisted = tree.get_text(Span::new(block.start + 1, last.start));
                Edit::new(Span::empty_at(outer.start), &hoisted).and(block, &value)
            }
            _ => return None,
        };
        // `{x}` copies `x`, so `&mut{x}` and `{x}.next()` leave it unchanged.
        let is_sound =
            statements.len() == 1 && previous != "mut" && !matches!(next, "." | "[" | "(");
        Some((edit, Soundness::sound_if(is_sound)))
    };
    let blocks = tree.find_nodes(Node::Block).filter(|&block| tree.is_node(Node::Expr, block));
    blocks.filter_map(flatten).collect()
}
