//! The syntactic properties that decide where an expression can be an operand, and at what length.

use crate::operator::{Operation, Operator, Precedence, Side};
use crate::types::Type;

/// The last token of an expression, where it matters to the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tail {
    /// Needs no space before `as`.
    Bracket,
    /// Cannot precede `<` or `<<`.
    Type,
    Other,
}

/// Expressions of one class are interchangeable as operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    pub value_type: Type,
    pub length: usize,
    pub precedence: Precedence,
    /// Contains no variable.
    pub is_constant: bool,
    /// Has `value_type` in any context. Otherwise it is `{integer}`, which falls back to `i32`.
    pub is_typed: bool,
    tail: Tail,
}

impl Class {
    pub fn from_variable(name: &str, value_type: Type) -> Self {
        let tail = if name.ends_with([')', ']']) { Tail::Bracket } else { Tail::Other };
        let literal = Self::from_literal(name.len(), value_type);
        Self { is_constant: false, is_typed: true, tail, ..literal }
    }

    pub fn from_literal(length: usize, value_type: Type) -> Self {
        let (precedence, tail) = (Precedence::Postfix, Tail::Other);
        Self { value_type, length, precedence, is_constant: true, is_typed: false, tail }
    }

    /// Returns the class of `operation`'s result, or `None` if the operands do not compile as
    /// intended or a mirrored form covers them. A unary operator's operand is passed twice.
    pub fn from_operation(operation: Operation, left: Self, right: Self) -> Option<Self> {
        let operator = operation.operator;
        let precedence = operator.get_precedence();
        let is_constant = left.is_constant && right.is_constant;
        let is_useful = match operator {
            Operator::Cast | Operator::Min | Operator::Max => !is_constant,
            Operator::Negate | Operator::Not | Operator::ShiftLeft => true,
            _ if operator.is_comparison() => {
                left.is_typed || right.is_typed || left.value_type == Type::I32
            }
            // With any other operator, two literals are longer than their result.
            _ => !(left.is_literal() && right.is_literal()),
        };
        let mut length = operation.get_length() + left.get_operand_length(operation, Side::Left)?;
        if !operator.is_unary() {
            length += right.get_operand_length(operation, Side::Right)?;
        }
        let is_typed = match operator {
            Operator::ShiftLeft | Operator::ShiftRight | Operator::Pow => left.is_typed,
            _ if operator == Operator::Cast || operator.is_comparison() => true,
            _ => left.is_typed || right.is_typed,
        };
        let last_side = if operator.is_unary() { Side::Left } else { Side::Right };
        let is_parenthesized = right.needs_parentheses(operator, last_side);
        let tail = match precedence {
            Precedence::Postfix => Tail::Bracket,
            Precedence::Prefix if is_parenthesized => Tail::Bracket,
            Precedence::Prefix => right.tail,
            Precedence::Cast => Tail::Type,
            _ if right.tail == Tail::Type && !is_parenthesized => Tail::Type,
            _ => Tail::Other,
        };
        let value_type = operation.result_type;
        is_useful.then_some(Self { value_type, length, precedence, is_constant, is_typed, tail })
    }

    pub fn is_literal(self) -> bool {
        self.is_constant && self.precedence == Precedence::Postfix
    }

    /// Returns the length in a position that requires `min_precedence`.
    pub fn get_length_at(self, min_precedence: Precedence) -> usize {
        self.precedence.measure(self.length, min_precedence)
    }

    /// Returns the length as the operand on `side` of `operation`, with its parentheses or space.
    /// Returns `None` if it cannot be that operand.
    pub fn get_operand_length(self, operation: Operation, side: Side) -> Option<usize> {
        let operator = operation.operator;
        let keeps_type = match (operator, side) {
            (Operator::Pow | Operator::Abs, Side::Left) => self.is_typed,
            (Operator::Cast, _) | (Operator::ShiftLeft | Operator::ShiftRight, Side::Right) => {
                self.is_typed || self.value_type == Type::I32
            }
            _ => true,
        };
        let extra_length = if self.needs_parentheses(operator, side) {
            "()".len()
        } else {
            usize::from(operator == Operator::Cast && self.tail != Tail::Bracket)
        };
        let is_valid = keeps_type && self.value_type == operation.get_operand_type(side);
        is_valid.then_some(self.length + extra_length)
    }

    fn needs_parentheses(self, operator: Operator, side: Side) -> bool {
        let precedes_angle_bracket =
            side == Side::Left && matches!(operator, Operator::Less | Operator::ShiftLeft);
        self.precedence < operator.get_operand_precedence(side)
            || precedes_angle_bracket && self.tail == Tail::Type
    }
}
