//! An expression as postfix instructions, which a template's program evaluates.
//!
//! This file is also compiled into that program, with `operator`, `types` and `word`.

use super::operator::{Operation, Operator};
use super::types::Type;

const MAX_INSTRUCTION_COUNT: usize = 16;
const INSTRUCTION_SIZE: usize = 4;

/// Each instruction is an opcode and three operands. Unused instructions are zero.
pub type Bytecode = [u8; MAX_INSTRUCTION_COUNT * INSTRUCTION_SIZE];

const END: u8 = 0;
const VARIABLE: u8 = 1;
const LITERAL: u8 = 2;
/// Plus an index into `Operator::ALL`. The operands are indexes into `Type::ALL`.
const OPERATION: u8 = 3;

pub enum Instruction {
    Variable(u8),
    Literal(u16),
    Operation(Operation),
}

/// Returns `None` if there are too many instructions.
pub fn encode_instructions(instructions: &[Instruction]) -> Option<Bytecode> {
    let mut bytecode: Bytecode = [0; _];
    let slots = bytecode.as_chunks_mut().0.get_mut(..instructions.len())?;
    for (slot, instruction) in slots.iter_mut().zip(instructions) {
        *slot = match *instruction {
            Instruction::Variable(index) => [VARIABLE, index, 0, 0],
            Instruction::Literal(value) => [LITERAL, value as u8, (value >> 8) as u8, 0],
            Instruction::Operation(Operation { operator, left_type, right_type, result_type }) => {
                [OPERATION + operator as u8, left_type as u8, right_type as u8, result_type as u8]
            }
        };
    }
    Some(bytecode)
}

/// Returns the expression's value, or `None` if it panics.
pub fn evaluate_bytecode(bytecode: &Bytecode, variables: &[i128]) -> Option<i128> {
    // The top of the stack is `top`.
    let (mut stack, mut depth, mut top) = ([0; MAX_INSTRUCTION_COUNT / 2], 0, 0);
    for &[opcode, a, b, c] in bytecode.as_chunks().0 {
        match opcode {
            END => break,
            VARIABLE | LITERAL => {
                stack[depth] = top;
                depth += 1;
                let literal = u16::from_le_bytes([a, b]).into();
                top = if opcode == LITERAL { literal } else { variables[usize::from(a)] };
            }
            _ => {
                let operator = Operator::ALL[usize::from(opcode - OPERATION)];
                let [left_type, right_type, result_type] =
                    [a, b, c].map(|index| Type::ALL[usize::from(index)]);
                depth -= usize::from(!operator.is_unary());
                let left = if operator.is_unary() { top } else { stack[depth] };
                top =
                    Operation { operator, left_type, right_type, result_type }.apply(left, top)?;
            }
        }
    }
    Some(top)
}
