//! `submit` and `run` on each kind of puzzle. `fixtures.rs` covers `check`.

use crate::common::{DOUBLE, TestRepository, assert_contains, get_fixture_path};
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;
use std::fs;

/// Submits the sample puzzle's `accepted/<entry>`, then runs the puzzle on `input`.
#[track_caller]
fn submit_and_run(puzzle: &str, entry: &str, input: &str) -> String {
    let repository = TestRepository::with_sample_puzzle(puzzle);
    let directory = get_fixture_path("puzzles").join(puzzle);
    let settings = fs::read_to_string(directory.join("puzzle.toml")).unwrap_or_default();
    let settings = settings.split_inclusive('\n').filter(|line| !line.contains("_case_count"));
    let settings = String::from_iter(settings) + "default_case_count=10\nthorough_case_count=20";
    repository
        .write_file(&format!("cases/{puzzle}/puzzle.toml"), settings)
        .write_file(entry, fs::read(directory.join("accepted").join(entry)).unwrap());
    let report =
        repository.capture_stdout(&format!("submit {entry} --puzzle {puzzle} --name a"), 0);
    assert_contains(&report, &format!("Rank 1 of {puzzle}"));

    let result = repository.create_command(&format!("run {puzzle}")).write_stdin(input).assert();
    let result = result.success().stderr(contains("differs").not());
    String::from_utf8(result.get_output().stdout.clone()).unwrap()
}

#[test]
fn puzzle_with_arguments() {
    assert_eq!(submit_and_run("roman-args", "best.rs", "XIV\r\nMMXXVII"), "14\n2027\n");
}

#[test]
#[ignore = "slow"]
fn puzzle_without_input_and_with_unicode_source() {
    assert!(submit_and_run("bars", "best.rs", "ignored").starts_with("█ \n█ █ \n"));
}

#[test]
#[ignore = "slow"]
fn puzzle_with_a_checker() {
    let root: f64 = submit_and_run("sqrt", "best.fn.rs", "7").trim().parse().unwrap();
    assert!((root * root - 7.0).abs() < 1e-9);
}

#[test]
#[ignore = "slow"]
fn puzzle_with_a_driver() {
    assert_eq!(submit_and_run("run-lengths", "best.fn.rs", "[4, 4, -1]"), "[2, 1]\n");
}

#[test]
fn puzzle_with_an_interactor() {
    assert_eq!(submit_and_run("guess", "readable.rs", "<\r\n>\n=\n"), "50\n25\n37\n");
}

#[test]
fn settings_restrict_the_division_and_the_character_set() {
    let repository = TestRepository::new();
    let source = format!("{DOUBLE}//é");
    assert_contains(&repository.capture_failure(&source), "not ASCII at line 1, column 110");
    repository.write_file("cases/double/puzzle.toml", "\u{feff}ascii = false\r\n");
    assert_eq!(repository.capture_json("check", 0)[0]["bytes"], DOUBLE.len() + 4);
    repository.write_file("cases/double/puzzle.toml", "divisions = [\"closure\"]");
    assert_contains(&repository.capture_failure(DOUBLE), "this puzzle does not take programs");
}

#[test]
fn reference_alone_defines_a_puzzle_without_input() {
    let repository = TestRepository::new();
    repository
        .write_file("cases/hello/puzzle.toml", "input = \"none\"")
        .write_file("cases/hello/reference.rs", "fn main(){println!(\"Hello\")}")
        .write_file("solutions/hello/a.fn.rs", "|_|\"Hullo\"");
    assert_eq!(repository.capture_json("check hello", 1)[0]["failure"]["expected"], "Hello");
}

#[test]
#[ignore = "slow"]
fn renamed_puzzle_keeps_its_generator() {
    let repository = TestRepository::with_puzzle("rps-1");
    fs::rename(repository.get_path("cases/rps-1"), repository.get_path("cases/day 2")).unwrap();
    repository.write_file("solutions/day 2/a.fn.rs", "|_|15");
    assert_contains(&repository.capture_stdout("check", 1), "wrong answer on a generated case");
}
