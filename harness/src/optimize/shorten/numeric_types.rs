//! Detects an edit that changes an inferred numeric type, by comparing MIR.
//!
//! Removing a type constraint either leaves inference unchanged, or makes it fail, or lets an
//! unsuffixed literal fall back to `i32` or `f64` or to the target type of a cast. MIR states the
//! type of every constant and generic argument, so the last outcome shows in their counts.

use crate::optimize::search::Type;
use std::collections::HashMap;

const FALLBACK_TYPES: [&str; 2] = ["i32", "f64"];

/// Returns whether no fallback type has gained a constant or a generic argument, and no other
/// numeric type has lost one.
pub fn are_types_preserved(old_mir: &str, new_mir: &str) -> bool {
    let (old_counts, new_counts) = (count_type_uses(old_mir), count_type_uses(new_mir));
    old_counts.iter().all(|(name, old_count)| match FALLBACK_TYPES.contains(name) {
        true => new_counts[name] <= *old_count,
        false => new_counts[name] >= *old_count,
    })
}

fn count_type_uses(mir: &str) -> HashMap<&'static str, usize> {
    let words = Vec::from_iter(mir.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)));
    let count_uses = |name| {
        let is_literal = |word: &&&str| word.starts_with(char::is_numeric) && word.ends_with(name);
        let paths = [format!("::<{name}>"), format!("{name}::MAX"), format!("{name}::MIN")];
        let path_count: usize = paths.iter().map(|path| mir.matches(path).count()).sum();
        (name, words.iter().filter(is_literal).count() + path_count)
    };
    Type::ALL.map(Type::get_name).into_iter().chain(["f32", "f64"]).map(count_uses).collect()
}
