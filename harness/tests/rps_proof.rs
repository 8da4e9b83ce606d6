//! Proves the rock-paper-scissors folds correct on every legal input, by visiting every
//! accumulator that they can reach.
#![allow(clippy::precedence, reason = "the folds are spelled as in the entries")]

use std::fs;

const MAX_LINE_COUNT: usize = 25_000;

/// The score of each round, by its first and second letter.
type Scores = [[i32; 3]; 3];
const RPS_1: Scores = [[4, 8, 3], [1, 5, 9], [7, 2, 6]];
const RPS_2: Scores = [[3, 4, 8], [1, 5, 9], [2, 6, 7]];

/// `|s|str::bytes(s).fold(start,step)/divisor`
struct Fold {
    start: i32,
    step: Box<dyn Fn(i32, u8) -> i32>,
    divisor: i32,
}

/// An `i32` whose `<<` and `>>` mask their amount, as they do in an entry.
struct Shifted(i32);

impl std::ops::Shl<u8> for Shifted {
    type Output = i32;

    fn shl(self, amount: u8) -> i32 {
        self.0.wrapping_shl(amount.into())
    }
}

impl std::ops::Shr<u8> for Shifted {
    type Output = i32;

    fn shr(self, amount: u8) -> i32 {
        self.0.wrapping_shr(amount.into())
    }
}

/// Returns the fold, having asserted that the closure and the program named `$name` contain it.
macro_rules! load_fold {
    ($name:literal, $start:literal, $step:expr, $divisor:literal) => {{
        assert_entries_match($name, stringify!(.fold($start, $step) / $divisor));
        Fold { start: $start, step: Box::new($step), divisor: $divisor }
    }};
}

fn assert_entries_match(name: &str, fold: &str) {
    let fold = fold.replace(char::is_whitespace, "");
    let (before, rest) = fold.split_once("Shifted(").unwrap();
    let fold = before.to_owned() + &rest.replacen(')', "", 1);
    let read_entry = |extension| {
        let path = format!("{}/../solutions/{name}{extension}", env!("CARGO_MANIFEST_DIR"));
        fs::read_to_string(path).unwrap().trim_end().to_owned()
    };
    assert_eq!(read_entry(".fn.rs"), format!("|s|str::bytes(s){fold}"));
    assert_eq!(
        read_entry(".rs").replace("b.unwrap()", "b"),
        format!(r#"use std::io::*;fn main(){{print!("{{}}",stdin().bytes(){fold})}}"#)
    );
}

/// Whether `fold` gives the total of every input of 1 to `MAX_LINE_COUNT` lines.
///
/// The search is breadth first, one line at a time. An accumulator is kept only if it divides to
/// the right total, so two inputs that reach the same accumulator are equivalent, and the shorter
/// one represents both. Nothing is assumed about `step`.
fn is_correct(fold: &Fold, scores: Scores) -> bool {
    let mut is_visited = vec![false; (9 * MAX_LINE_COUNT + 1) * fold.divisor as usize];
    let mut frontier = vec![(fold.start, 0)];
    for _ in 0..MAX_LINE_COUNT {
        for (accumulator, total) in std::mem::take(&mut frontier) {
            for (first_letter, row) in (b'A'..).zip(scores) {
                for (second_letter, score) in (b'X'..).zip(row) {
                    let line = [first_letter, b' ', second_letter, b'\n'];
                    let next = line.into_iter().fold(accumulator, &fold.step);
                    if next / fold.divisor != total + score {
                        return false;
                    }
                    if !std::mem::replace(&mut is_visited[next as usize], true) {
                        frontier.push((next, total + score));
                    }
                }
            }
        }
    }
    true
}

fn load_rps_2_record() -> Fold {
    load_fold!("rps-2/xor-state", 4, |a, b| a + (Shifted(1416) << b ^ a % 6 * 321) % 26, 6)
}

#[test]
fn rps_1_entries_are_correct() {
    let folds = [
        load_fold!("rps-1/xor-offset", 0, |a, b| a - !-!(Shifted(241) << b ^ a % 6 * 5) % 39, 6),
        load_fold!(
            "rps-1/state-fold",
            1,
            |a, b| a - (Shifted(41365512) >> b) % (a % 7 * 6 + 45) + 25,
            7
        ),
    ];
    assert!(folds.iter().all(|fold| is_correct(fold, RPS_1)));
}

#[test]
fn rps_2_entries_are_correct() {
    let state_fold = load_fold!(
        "rps-2/state-fold",
        5,
        |a, b| a - (Shifted(499961866) >> b) % (a % 6 + 35) + 28,
        6
    );
    assert!(is_correct(&load_rps_2_record(), RPS_2));
    assert!(is_correct(&state_fold, RPS_2));
}

#[test]
fn proof_rejects_a_fold_for_the_other_puzzle() {
    assert!(!is_correct(&load_rps_2_record(), RPS_1));
}

#[test]
fn proof_rejects_a_fold_that_fails_only_on_the_largest_total() {
    let Fold { start, step, divisor } = load_rps_2_record();
    let max_accumulator = 9 * MAX_LINE_COUNT as i32 * divisor - 1;
    let step = Box::new(move |a, b| step(a, b).min(max_accumulator));
    assert!(!is_correct(&Fold { start, step, divisor }, RPS_2));
}
