//! The time limits of entries and puzzle programs.

use crate::common::{
    DOUBLE, TestRepository, append_statements, assert_contains, prepend_statements, replace_text,
};
use std::thread;

/// Each function mostly sleeps, so they run concurrently.
fn run_concurrently(tests: &[fn()]) {
    thread::scope(|scope| tests.iter().for_each(|&test| drop(scope.spawn(test))));
}

#[test]
fn blocked_entry_times_out() {
    run_concurrently(&[check_hang_after_answer, check_hang_on_late_case, check_unflushed_prompt]);
}

fn check_hang_after_answer() {
    let report = TestRepository::new().capture_failure(&append_statements("std::thread::park()"));
    assert_contains(&report, "it timed out: it slept or was blocked for 5s");
}

/// Only persistent mode reaches this case.
fn check_hang_on_late_case() {
    let repository = TestRepository::with_generator();
    let source =
        replace_text(DOUBLE, "i32>()", "i32>().inspect(|&n|if n==410{std::thread::park()})");
    repository.write_file("solutions/double/a.rs", source);
    let failure = &repository.capture_json("check --runs 420", 1)[0]["failure"];
    assert_eq!(failure["input"], "410\n");
    assert_contains(failure["message"].as_str().unwrap(), "timed out");
}

fn check_unflushed_prompt() {
    let repository = TestRepository::with_sample_puzzle("guess");
    repository.write_file("a.rs", "fn main(){print!(\"50\");std::io::stdin().lines().next();}");
    let report = repository.capture_stdout("check a.rs --puzzle guess", 1);
    assert_contains(&report, "timed out");
    assert_contains(&report, "flush each prompt");
}

#[test]
#[ignore = "slow"]
fn busy_loop_exceeds_the_cpu_time_limit() {
    let repository = TestRepository::new();
    let source = replace_text(DOUBLE, "i32>()", "i32>().inspect(|&n|while n>0{})");
    let report = repository.capture_failure(&source);
    assert_contains(&report, "it timed out: the limit is 5s of CPU time");
}

#[test]
#[ignore = "slow"]
fn entry_that_talks_to_the_user_may_wait_but_not_loop() {
    let repository = TestRepository::with_sample_puzzle("guess");
    repository.write_file("a.rs", "fn main(){std::io::stdin().lines().next();loop{}}");
    let result = repository.run_script("(sleep 10; echo =) | \"$0\" run a.rs --puzzle guess");
    result.code(1).stderr(predicates::str::contains("5s of CPU time"));
}

#[test]
#[ignore = "slow"]
fn puzzle_file_that_hangs_is_exit_2_and_is_named() {
    fn assert_hang_is_reported(name: &str, source: &str, context: &str) {
        let repository = TestRepository::with_generator();
        repository.write_file(&format!("cases/double/{name}"), source);
        repository.write_file("solutions/double/a.rs", "fn main(){}");
        let expected = format!("cases/double/{name} did not finish within 10s {context}");
        assert_contains(&repository.capture_stderr("check", 2), &expected);
    }
    run_concurrently(&[
        || {
            let source = "pub fn generate_input(index: usize, _: &mut crate::Rng) -> String {
                while index == 7 { std::thread::park() }
                index.to_string()
            }";
            assert_hang_is_reported("generator.rs", source, "on index 7");
        },
        || {
            let source = prepend_statements("std::thread::park()");
            assert_hang_is_reported("reference.rs", &source, r#"on the input "21\n""#);
        },
        || {
            let source = "pub fn normalize_input(_: &str) -> Result<String, String> { loop {} }";
            assert_hang_is_reported("validator.rs", source, r#"on the input "21\n""#);
        },
        || {
            let source = "pub fn check_output(_: &str, _: &str, _: &str) -> Result<(), String> {
                loop { std::thread::park() }
            }";
            assert_hang_is_reported("checker.rs", source, r#"on the input "21\n""#);
        },
    ]);
}
