//! Rewrites that change where type inference gets its information.

use crate::optimize::syntax::{Edit, Span, Tree};

/// Names the target type of a conversion, so that the annotation that implied it can be removed.
pub fn qualify_conversions(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for found in tree.find_matches("impl $any for $name{$stmts}") {
        for (pattern, template) in [
            ("$a.into()", "#::from($a)"),
            ("$a.try_into()", "#::try_from($a)"),
            ("$a.parse()", "$a.parse::<#>()"),
        ] {
            if found["any"].range().any(|index| tree[index].contains("From")) {
                edits.extend(
                    tree.rewrite_matches(
                        pattern,
                        &template.replace('#', &tree[found["name"].start]),
                    ),
                );
            }
        }
    }
    edits
}

/// Calls a `&str` parameter's first method by its path: `|s:&str|s.bytes()` to `|s|str::bytes(s)`.
pub fn call_method_by_path(tree: &Tree) -> Vec<Edit> {
    let rewrite = |annotation: Span| {
        let (name, index) =
            (&tree[annotation.start - 1], *tree.get_binding(annotation.start - 1)?.uses.first()?);
        let comma = if &tree[index + 4] == ")" { "" } else { "," };
        let edit = Edit::delete(annotation).and(Span::new(index, index + 2), "str::");
        let is_receiver = &tree[index + 1] == "." && &tree[index + 3] == "(";
        is_receiver.then(|| edit.and(Span::empty_at(index + 4), &format!("{name}{comma}")))
    };
    tree.find_matches(":&str").iter().filter_map(|found| rewrite(found.span)).collect()
}

/// Appends a `&str` parameter to an array of strings, in place of its annotation or a `str::` path.
pub fn append_to_string_array(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (pattern, template) in [("$name:&str", "$name"), ("str::$name2($name)", "$name.$name2()")] {
        for found in tree.find_matches(pattern) {
            let element = format!(",{}", &tree[found["name"].start]);
            for array in tree.find_matches("[$any,$str]") {
                let position = Span::empty_at(array.span.end - 1);
                edits.push(tree.rewrite_match(&found, template).and(position, &element));
            }
        }
    }
    edits
}
