//! Operator precedence: whether a substituted expression needs parentheses.

use super::span::Span;
use super::syntax_index::Node;
use super::token::{self, Token, ends_operand};
use super::tree::Tree;

/// Lowest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Jump,
    Assign,
    Range,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

impl Tree {
    /// Returns `expr` with any parentheses or semicolon that it needs to replace `span`.
    pub fn parenthesize(&self, span: Span, expr: &str) -> String {
        let tokens = token::split(expr);
        let is_needed = needs_parentheses(&self.tokens[..span.start], &tokens, &self[span.end]);
        let end = if self.needs_semicolon(span, &tokens) { ";" } else { "" };
        if is_needed { format!("({expr}){end}") } else { format!("{expr}{end}") }
    }

    /// Returns whether `replacement` needs a semicolon that the block-like statement `span` lacks.
    pub fn needs_semicolon(&self, span: Span, replacement: &[Token]) -> bool {
        self.is_node(Node::Stmt, span)
            && self.get_previous(span.end) == "}"
            && !matches!(&self[span.end], "}" | "")
            && replacement.last().is_some_and(|last| !matches!(&**last, "}" | ";"))
    }
}

/// Returns `expr`, in parentheses unless it can take a postfix operator as it is.
pub fn parenthesize_operand(expr: &str) -> String {
    let is_needed = needs_parentheses(&[], &token::split(expr), ".");
    if is_needed { format!("({expr})") } else { expr.to_owned() }
}

pub fn needs_parentheses(before: &[Token], expr: &[Token], after: &str) -> bool {
    let precedence = find_lowest_precedence(expr);
    let get_previous =
        |distance| before.len().checked_sub(distance).map_or("", |index| &*before[index]);
    // A `|` closes a closure's parameters if the nearest earlier `|` does not follow an operand.
    let opening_bar = (2..20).find(|&distance| get_previous(distance) == "|");
    let closes_parameters = get_previous(1) == "|"
        && opening_bar.is_some_and(|distance| !ends_operand(get_previous(distance + 1)));
    let left = match get_previous(1) {
        _ if closes_parameters => None,
        "mut" | "!" => Some(Precedence::Prefix),
        operator if ends_operand(get_previous(2)) => get_infix_precedence(operator),
        operator => get_prefix_precedence(operator).filter(|left| *left != Precedence::Jump),
    };
    let right = if matches!(after, "." | "[" | "(" | "?") {
        Some(Precedence::Postfix)
    } else {
        get_infix_precedence(after)
    };
    let looks_generic =
        matches!(after, "<" | "<<") && expr.iter().rev().nth(1) == Some(&"as".into());
    let ends_statement = matches!(get_previous(1), "{" | "}" | ";" | "=>")
        && expr.first().is_some_and(|first| ["if", "match", "{"].contains(&&**first))
        && (get_infix_precedence(after).is_some() || after == "[");
    let binds_left =
        |left| precedence < left || (precedence == left && precedence != Precedence::Prefix);
    let binds_right =
        |right| precedence < right || (precedence == right && precedence == Precedence::Compare);
    left.filter(|left| *left != Precedence::Assign).is_some_and(binds_left)
        || right.is_some_and(binds_right)
        || looks_generic
        || ends_statement
}

/// Considers only the operators that are outside all brackets.
fn find_lowest_precedence(expr: &[Token]) -> Precedence {
    let mut lowest = Precedence::Postfix;
    let (mut bracket_depth, mut angle_depth, mut in_header) = (0, 0, false);
    let mut last = "";
    for token in expr {
        match &**token {
            "(" | "[" | "{" => bracket_depth += 1,
            ")" | "]" | "}" => {
                bracket_depth -= 1;
                in_header &= bracket_depth > 0 || &**token != "}";
            }
            _ if bracket_depth > 0 || in_header => {}
            "if" | "match" | "while" | "for" => in_header = true,
            "<" if angle_depth > 0 || !ends_operand(last) => angle_depth += 1,
            ">" | ">>" if angle_depth > 0 => angle_depth -= token.len().min(angle_depth),
            _ if angle_depth > 0 => {}
            "!" if token::is_name(last) => {}
            operator => {
                let precedence = if ends_operand(last) {
                    get_infix_precedence(operator)
                } else {
                    get_prefix_precedence(operator)
                };
                lowest = precedence.filter(|precedence| *precedence < lowest).unwrap_or(lowest);
            }
        }
        last = token;
    }
    lowest
}

fn get_prefix_precedence(operator: &str) -> Option<Precedence> {
    match operator {
        "-" | "!" | "*" | "&" | "&&" => Some(Precedence::Prefix),
        ".." | "..=" => Some(Precedence::Range),
        "|" | "||" | "return" | "break" => Some(Precedence::Jump),
        _ => None,
    }
}

fn get_infix_precedence(operator: &str) -> Option<Precedence> {
    Some(match operator {
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "^=" | "&=" | "|=" | "<<=" | ">>=" => {
            Precedence::Assign
        }
        ".." | "..=" => Precedence::Range,
        "||" => Precedence::Or,
        "&&" => Precedence::And,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => Precedence::Compare,
        "|" => Precedence::BitOr,
        "^" => Precedence::BitXor,
        "&" => Precedence::BitAnd,
        "<<" | ">>" => Precedence::Shift,
        "+" | "-" => Precedence::Sum,
        "*" | "/" | "%" => Precedence::Product,
        "as" => Precedence::Cast,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parenthesize_adds_only_necessary_parentheses() {
        for (context, expr, needed) in [
            ("X*c", "a+b", true),
            ("X+c", "a+b", false),
            ("c-X", "a+b", true),
            ("X.f()", "&a", true),
            ("X.f()", "a.g::<Vec<u8>>()", false),
            ("X<c", "a as u8", true),
            ("X>c", "a as u8", false),
            ("c*X", "if a<b{1}else{2}", false),
            ("f(|c|X)", "a==b", false),
            ("c|X", "a==b", true),
            ("|c|c|X", "a&&b", true),
            ("{}!X", "a==b", true),
            ("X(1)", "|a|a", true),
        ] {
            let tree = Tree::parse(context);
            let result = tree.parenthesize(Span::single(tree.find_token("X")[0]), expr);
            assert_eq!(result != expr, needed, "{expr} in {context}");
        }
    }
}
