//! The command line, through the real binary and the real `rustc`, in temporary repositories.

#[path = "../common/mod.rs"]
mod common;

mod bytes;
mod cache;
mod cases;
mod check;
mod new;
mod puzzle_errors;
mod puzzle_kinds;
mod reports;
mod rules;
mod run;
mod search;
mod search_template;
mod shorten;
mod shrinking;
mod submit;
mod timeouts;
mod watch;

use common::{DOUBLE, GOLF, TestRepository, assert_contains, create_process_in};
use predicates::str::contains;

/// A closure for `rps-1`, so that these tests depend on no entry. It panics unless the input is
/// normalized.
const RPS: &str = r#"|s:&str|s.split_inclusive('\n').map(|round|1+["B X\n","C Y\n","A Z\n","A X\n","B Y\n","C Z\n","C X\n","A Y\n","B Z\n"].iter().position(|r|*r==round).unwrap()).sum::<usize>()"#;

#[test]
fn repository_is_found_from_a_subdirectory_or_by_root() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.rs", DOUBLE);
    let outside = tempfile::tempdir().unwrap();
    let create_command = |path| assert_cmd::Command::from_std(create_process_in(path, GOLF));
    let (root, subdirectory) = (repository.get_path(""), repository.get_path("solutions/double"));
    create_command(&subdirectory).args(["check", "a.rs"]).assert().success();
    create_command(outside.path()).args(["bytes", "--root"]).arg(root).assert().success();
    create_command(outside.path()).arg("bytes").assert().code(2).stderr(contains("--root DIR"));
}

#[test]
fn unknown_puzzle_error_lists_the_puzzles() {
    let repository = TestRepository::with_puzzle("rps-1");
    repository.write_file("a.rs", DOUBLE);
    for command in ["bytes rps", "check rps", "run rps", "check a.rs --puzzle rps"] {
        assert_contains(&repository.capture_stderr(command, 2), "the puzzles are: double, rps-1");
    }
}

#[test]
fn closed_output_pipe_is_not_an_error() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.rs", DOUBLE);
    for command in ["bytes", "check", "check solutions/double/a.rs --watch"] {
        let create_closed_pipe = || std::io::pipe().unwrap().1;
        let mut golf = repository.create_process(command);
        let status = golf.stdout(create_closed_pipe()).stderr(create_closed_pipe()).status();
        assert_eq!(status.unwrap().code(), Some(0), "{command}");
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let directory = TestRepository::new_empty();
    let help = directory.capture_stdout("--help", 0);
    let rows = help.split_once("Commands:\n").unwrap().1.lines().take_while(|row| !row.is_empty());
    let commands = Vec::from_iter(rows.flat_map(|row| row.split_whitespace().next()));
    assert!(commands.contains(&"check"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = directory.capture_stdout(&format!("{command} --help"), 0);
        assert_contains(&help, &format!("  golf {command} "));
    }
}
