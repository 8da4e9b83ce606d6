//! `check`: its options, its counts and its replay command.

use crate::RPS;
use crate::common::{DOUBLE, TestRepository, assert_contains, read_blackjack_entry, replace_text};
use insta::assert_snapshot;

#[test]
fn replay_command_gives_the_same_report() {
    let repository = TestRepository::with_puzzle("rps-1");
    repository.write_file("my idea.fn.rs", format!("{RPS}%200"));
    let mut check = repository.create_command("check --puzzle rps-1 --seed 9 --runs 95");
    let report = check.arg("my idea.fn.rs").assert().code(1).get_output().stdout.clone();
    let report = String::from_utf8(report).unwrap();
    assert_contains(&report, "--seed 9 --runs 95");
    let replay = shlex::split(report.split_once("cargo golf ").unwrap().1).unwrap();
    repository.create_command("").args(replay).assert().code(1).stdout(report);
}

#[test]
fn runs_and_the_puzzle_settings_choose_the_case_count() {
    let repository = TestRepository::with_generator();
    repository
        .write_file("solutions/double/a.rs", DOUBLE)
        .write_file("cases/double/puzzle.toml", "default_case_count=10\nthorough_case_count=30");
    for (options, generated_count) in
        [("", 10), ("--thorough", 30), ("--runs 0", 0), ("--runs 20 --thorough", 20)]
    {
        let report = &repository.capture_json(&format!("check {options}"), 0)[0];
        assert_eq!([&report["case_count"], &report["runs"]], [2 + generated_count; 2], "{options}");
    }
    repository.run_golf("check --runs 10000001").code(2);
}

#[test]
fn without_a_generator_no_seed_or_generated_case_is_claimed() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.rs", DOUBLE).write_file("wrong.rs", "fn main(){}");
    assert_eq!(repository.capture_stderr("check", 0), "");
    for options in ["--thorough", "--runs 500", "--seed 7"] {
        let command = format!("check {options}");
        assert!(repository.capture_stdout(&command, 0).ends_with("107 bytes, 2 cases\n"));
        assert_contains(&repository.capture_stderr(&command, 0), "add cases/double/generator.rs");
        let report = repository.capture_stdout(&format!("{command} wrong.rs --puzzle double"), 1);
        assert!(report.ends_with("cargo golf check wrong.rs --puzzle double\n"), "{report}");
    }
}

/// The two entries differ only in whether they require a static link.
#[test]
fn every_check_links_as_plain_rustc_does() {
    let is_static = cfg!(target_feature = "crt-static");
    let repository = TestRepository::new();
    for (condition, is_pass) in [
        ("target_feature=\"crt-static\"", is_static),
        ("not(target_feature=\"crt-static\")", !is_static),
    ] {
        repository.write_file("solutions/double/a.rs", format!("#[cfg({condition})]{DOUBLE}"));
        for command in ["check", "check --thorough"] {
            repository.run_golf(command).code(i32::from(!is_pass));
        }
    }
}

#[test]
fn interactive_check_shows_the_transcript_and_says_when_fairness_is_not_judged() {
    let repository = TestRepository::with_puzzle("blackjack");
    let game = read_blackjack_entry();
    repository.write_file("solutions/blackjack/a.rs", &game);
    let report = repository.capture_stdout("check --runs 50", 0);
    assert_contains(&report, "fairness was not judged: that takes 10000 runs");

    let unshuffled = replace_text(&game, "deck.swap(i, rng.below(i + 1));", "");
    let misspelt = replace_text(
        &unshuffled,
        "\"You have {}.\", total(&player));",
        "\"You got 21.\"); return;",
    );
    repository.write_file("solutions/blackjack/a.rs", misspelt);
    assert_snapshot!("blackjack", repository.capture_stdout("check", 1));
}

#[test]
fn check_that_would_try_nothing_is_exit_2() {
    let repository = TestRepository::with_sample_puzzle("guess");
    repository.write_file("solutions/guess/a.rs", "fn main(){}");
    assert_contains(&repository.capture_stderr("check --runs 0", 2), "would try nothing");
}

#[test]
fn file_outside_solutions_needs_its_puzzle() {
    let repository = TestRepository::new();
    repository.write_file("a.rs", DOUBLE);
    assert_contains(&repository.capture_stderr("check a.rs", 2), "add --puzzle");
    assert_contains(&repository.capture_stderr("check absent.rs", 2), "cannot read absent.rs");
}
