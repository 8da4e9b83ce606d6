use crate::common::{
    DOUBLE, DOUBLE_CLOSURE, TestRepository, assert_contains, get_fixture_path, wait_until,
};
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::process::Stdio;

const READABLE: &str = r#"
use std::io::{self, Read};

/// Returns 2 × `number`.
fn double(number: i32) -> i32 {
    return number * 2;
}

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).expect("there is input");
    let number: i32 = input.trim().parse().expect("it is a number");
    println!("{}", double(number));
}
"#;

/// Shortens `text` as `file`, and asserts that the result passes.
#[track_caller]
fn shorten_and_check(repository: &TestRepository, puzzle: &str, file: &str, text: &str) -> String {
    let arguments = format!("shorten {file} --puzzle {puzzle} --time 600");
    let result = repository.write_file(file, text).capture_stdout(&arguments, 0);
    let check = format!("check short-{file} --puzzle {puzzle}");
    repository.write_file(&format!("short-{file}"), &result).run_golf(&check).success();
    result
}

fn read_fixture(path: &str) -> String {
    fs::read_to_string(get_fixture_path(path)).unwrap()
}

#[test]
fn minify_removes_only_comments_and_whitespace_and_needs_no_repository() {
    let directory = TestRepository::new_empty();
    let draft = "\u{feff}// Größe\r\nfn main() {\r\n    let size = \"a  é\"; /* ½ */\r\n}\r\n";
    let minified = directory.write_file("a.rs", draft).capture_stdout("minify a.rs", 0);
    assert_eq!(minified, "fn main(){let size=\"a  é\";}");

    directory.write_file("b.rs", "fn main() {");
    assert_contains(&directory.capture_stderr("minify b.rs", 2), "b.rs is not valid Rust tokens");
    assert_contains(&directory.capture_stderr("minify c.rs", 2), "cannot read c.rs");
}

#[test]
fn a_failing_entry_gets_the_usual_report_and_no_result() {
    let repository = TestRepository::new();
    let shorten =
        repository.write_file("a.rs", "fn main(){}").run_golf("shorten a.rs --puzzle double");
    shorten.code(1).stdout("").stderr(contains("wrong answer"));
}

#[test]
fn an_entry_that_cannot_improve_is_returned_unchanged() {
    let repository = TestRepository::new();
    let entry = "|s|2*str::trim(s).parse::<i32>().unwrap()";
    let shorten =
        repository.write_file("a.fn.rs", entry).run_golf("shorten a.fn.rs --puzzle double");
    shorten.success().stdout(entry).stderr(contains("unchanged"));
}

#[test]
fn without_a_generator_a_type_that_no_case_needs_is_kept() {
    let repository = TestRepository::with_sample_puzzle("square-sum");
    let readable = read_fixture("puzzles/square-sum/accepted/readable.rs");
    let result = shorten_and_check(&repository, "square-sum", "a.rs", &readable);
    assert_eq!(result.matches("u64").count(), 1, "the second annotation is redundant: {result}");
    let mut run = repository.create_command("run short-a.rs --puzzle square-sum");
    run.write_stdin("100000\n").assert().stdout(contains("333338333350000"));
}

#[test]
fn ctrl_c_still_gives_a_result_that_passes() {
    let repository = TestRepository::new();
    let mut shorten =
        repository.write_file("a.rs", READABLE).create_process("shorten a.rs --puzzle double");
    let shorten = shorten.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let builds = repository.get_path("target/golf/builds");
    wait_until("it compiles", || fs::read_dir(&builds).is_ok_and(|builds| builds.count() > 0));
    kill_process(Pid::from_child(&shorten), Signal::INT).unwrap();

    let output = shorten.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.len() < READABLE.len() * 3 / 4);
    assert_contains(&String::from_utf8_lossy(&output.stderr), "until Ctrl-C");
    repository
        .write_file("short.rs", output.stdout)
        .run_golf("check short.rs --puzzle double")
        .success();
}

#[test]
#[ignore = "slow"]
fn a_readable_program_becomes_as_short_as_a_golfed_one() {
    let repository = TestRepository::with_generator();
    let draft = format!("\u{feff}{}", READABLE.replace('\n', "\r\n"));
    let shorten =
        repository.write_file("a.rs", &draft).run_golf("shorten a.rs --puzzle double --time 600");
    let shorten =
        shorten.success().stderr(contains("inlining")).stderr(contains("nothing more helped"));
    let (result, report) = (&shorten.get_output().stdout, &shorten.get_output().stderr);
    assert!(result.len() <= DOUBLE.len(), "{}", result.escape_ascii());
    assert_eq!(repository.read_file("a.rs"), draft);

    let report = String::from_utf8_lossy(report);
    let changes =
        report.lines().filter_map(|line| line.split_whitespace().next()?.parse::<isize>().ok());
    assert_eq!(READABLE.trim_end().len() as isize + changes.sum::<isize>(), result.len() as isize);
}

#[test]
#[ignore = "slow"]
fn an_edit_that_only_the_judge_rejects_is_reverted() {
    // The filter's sample is drawn from earlier cases than the first that needs `i64`.
    let repository = TestRepository::with_generator();
    let generator = "pub fn generate_input(index: usize, _: &mut crate::Rng) -> String {
        format!(\"{}\\n\", if index < 5000 { index } else { index << 20 })
    }";
    repository.write_file("cases/double/generator.rs", generator);
    repository.write_file("cases/double/reference.rs", DOUBLE.replace("i32", "i64"));
    let draft = "|text: &str| { let number: i64 = text.trim().parse().unwrap_or(0); number * 2 }";
    let result = shorten_and_check(&repository, "double", "a.fn.rs", draft);
    assert!(result.contains("i64") && result.len() <= DOUBLE_CLOSURE.len(), "{result}");
}

#[test]
#[ignore = "slow"]
fn the_result_is_never_longer_than_the_minified_entry() {
    let draft = read_fixture("shorten/annotated-shuffle.fn.rs");
    let result =
        shorten_and_check(&TestRepository::with_puzzle("shuffle"), "shuffle", "a.fn.rs", &draft);
    assert!(result.len() <= 178, "{result}");
}

#[test]
#[ignore = "slow"]
fn tracing_replaces_traits_and_enums_by_an_expression() {
    let draft = read_fixture("readable/tuning/rps-1/ord-trait.rs");
    let result = shorten_and_check(&TestRepository::with_puzzle("rps-1"), "rps-1", "a.rs", &draft);
    assert!(result.len() < 170, "{result}");
}

#[test]
#[ignore = "slow"]
fn every_kind_of_puzzle_is_supported() {
    for (puzzle, file) in [
        ("bars", "readable.rs"),
        ("fizz-buzz", "readable.rs"),
        ("goldbach", "readable.fn.rs"),
        ("guess", "readable.rs"),
        ("roman-args", "readable.rs"),
        ("run-lengths", "readable.fn.rs"),
    ] {
        let repository = TestRepository::with_sample_puzzle(puzzle);
        let draft = read_fixture(&format!("puzzles/{puzzle}/accepted/{file}"));
        let result = shorten_and_check(&repository, puzzle, file, &draft);
        let minified = repository.capture_stdout(&format!("minify {file}"), 0);
        assert!(result.len() < minified.len() * 9 / 10, "{puzzle}: {result}");
    }
}

#[test]
#[ignore = "slow"]
fn every_readable_fixture_is_a_correct_entry() {
    let list = |directory| fs::read_dir(directory).unwrap().map(|file| file.unwrap().path());
    for directory in list(get_fixture_path("readable")).flat_map(list) {
        let puzzle = directory.file_name().unwrap().to_string_lossy().into_owned();
        let repository = TestRepository::with_puzzle(&puzzle);
        for path in list(directory) {
            repository.write_file("a.rs", fs::read(&path).unwrap());
            let check = repository.run_golf(&format!("check a.rs --puzzle {puzzle} --runs 100"));
            check.append_context("fixture", path.display().to_string()).success();
        }
    }
}
