//! Both parts have the same input format.

#[path = "../rps-1/validator.rs"]
mod part_1;

pub use part_1::normalize_input;
