//! A failing input is replaced by a minimal legal one.

use crate::RPS;
use crate::common::{TestRepository, get_repository_root};

#[test]
fn failing_case_file_is_named_and_shrunk_to_one_line() {
    let repository = TestRepository::with_puzzle("rps-1");
    let all_rounds = get_repository_root().join("cases/rps-1/all-nine-rounds.in");
    repository
        .write_file("cases/rps-1/all-nine-rounds.in", std::fs::read(all_rounds).unwrap())
        .write_file("solutions/rps-1/a.fn.rs", format!("{RPS}+s.contains(\"A X\")as usize"));
    let failure = &repository.capture_json("check", 1)[0]["failure"];
    assert_eq!(failure["message"], "wrong answer on cases/rps-1/all-nine-rounds.in (shrunk)");
    assert_eq!([&failure["input"], &failure["expected"], &failure["actual"]], ["A X\n", "4", "5"]);
}

#[test]
fn tokens_are_simplified_within_what_the_validator_allows() {
    let repository = TestRepository::with_puzzle("shuffle");
    repository
        .write_file("cases/shuffle/example-0.in", "40 9 8 7\n30 20 10\n")
        .write_file("solutions/shuffle/a.fn.rs", "|_|0");
    let failure = &repository.capture_json("check", 1)[0]["failure"];
    assert_eq!(failure["case"], "cases/shuffle/example-0.in");
    assert_eq!(failure["input"], "1 1\n");
}

#[test]
fn input_is_not_edited_without_a_validator() {
    let repository = TestRepository::with_generator();
    repository.write_file("solutions/double/a.fn.rs", "|_|1");
    assert_eq!(repository.capture_json("check", 1)[0]["failure"]["input"], "21\n");
}
