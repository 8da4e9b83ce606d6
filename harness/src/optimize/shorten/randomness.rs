//! Detects edits to a pseudorandom number generator (PRNG). An interactor's fairness test is
//! statistical, so a weakened PRNG might pass once and fail later.

use crate::optimize::syntax::{Edit, Node, Span, Tree, token};

/// Returns whether `edit` changes a statement that mixes bits, or removes an increment.
pub fn may_weaken_prng(tree: &Tree, edit: &Edit) -> bool {
    let mixes_bits = |index| match &tree[index] {
        "^" | "^=" | "<<" | ">>" => true,
        token => token.starts_with("wrapping_") || (token::is_number(token) && token.len() > 4),
    };
    let advances_state =
        |span| ["$a+=$b;", "$a+=$b"].iter().any(|step| tree.match_span(span, step).is_some());
    let weakens = |span: Span| {
        advances_state(span)
            || tree
                .find_enclosing(Node::Stmt, span)
                .is_some_and(|statement| statement.range().any(mixes_bits))
    };
    edit.splices().iter().any(|(span, _)| weakens(*span))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_prng_statements_are_protected() {
        let is_deletion_risky = |part: &str| {
            let tree = Tree::parse("fn main(){a^=a<<13;b=b*48271+c;d.wrapping_mul(e);f+=g;h();}");
            may_weaken_prng(&tree, &Edit::delete(tree.find_matches(part)[0].span))
        };
        assert_eq!(["13", "c", "e", "f+=g;"].map(is_deletion_risky), [true; 4]);
        assert_eq!(["g", "h();"].map(is_deletion_risky), [false; 2]);
    }
}
