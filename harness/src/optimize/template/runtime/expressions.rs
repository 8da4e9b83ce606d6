//! What replaces an expression placeholder in an instrumented template.

use super::bytecode::evaluate_bytecode;
use super::placeholders::{BYTECODE, OwnedValue, Value, count_step_and_record_type};

/// `_witness` guides the inference of `T`, and has no other effect.
#[inline(always)]
pub fn evaluate_expression<const INDEX: u8, T: OwnedValue>(_witness: T, variables: &[i128]) -> T {
    count_step_and_record_type::<INDEX, 0, T>();
    let bytecode = BYTECODE.with(|slots| slots[usize::from(INDEX)].get());
    T::from_bits(evaluate_bytecode(&bytecode, variables).expect("the division is defined"))
}

#[inline(always)]
pub fn read_variable<const INDEX: u8, const OPERAND: u8, T: Value>(variable: T) -> i128 {
    count_step_and_record_type::<INDEX, OPERAND, T>();
    variable.to_bits()
}
