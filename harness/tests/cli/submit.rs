//! `submit`: what it checks, writes and refuses.

use crate::common::{DOUBLE, DOUBLE_CLOSURE, TestRepository, assert_contains, replace_text};
use insta::assert_snapshot;
use predicates::str::contains;
use std::fs;

fn create_repository_with_record() -> TestRepository {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/indented.rs", format!("   {DOUBLE}"));
    repository.write_file("README.md", "# Title\n").run_golf("bytes --write-readme").success();
    repository
}

#[test]
fn new_record_is_added_to_solutions_and_the_readme() {
    let repository = create_repository_with_record();
    repository.write_file("idea.rs", format!("\u{feff}{DOUBLE}\r\n"));
    let result = repository.run_golf("submit idea.rs --puzzle double --name plain").success();
    let output = result.stderr(contains("add cases/double/generator.rs")).get_output().clone();
    assert_snapshot!("record", String::from_utf8(output.stdout).unwrap());
    assert!(!String::from_utf8(output.stderr).unwrap().contains("minify"));
    assert_eq!(repository.read_file("solutions/double/plain.rs"), DOUBLE);
    assert_contains(&repository.read_file("README.md"), "[plain](solutions/double/plain.rs) | 2 |");

    let closure = format!("  {DOUBLE_CLOSURE}");
    repository.write_file("idea.fn.rs", &closure);
    let notes = repository.capture_stderr("submit idea.fn.rs --puzzle double --name plain", 0);
    assert_contains(&notes, "`golf minify` would save 2 bytes");
    assert_eq!(repository.read_file("solutions/double/plain.fn.rs"), closure);
}

#[test]
fn refused_submission_changes_nothing_and_names_the_cause() {
    let repository = create_repository_with_record();
    let readme = repository.read_file("README.md");
    repository
        .write_file("idea.rs", DOUBLE)
        .write_file("copy.rs", format!("   {DOUBLE}\r\n"))
        .write_file("wrong.rs", "fn main(){}");
    for (file, name, status, message) in [
        ("wrong.rs", "new", 1, "Nothing was added"),
        ("idea.rs", "indented", 2, "the name is taken by solutions/double/indented.rs"),
        ("idea.rs", "INDENTED", 2, "the name is taken"),
        ("idea.rs", "../escape", 2, "not a safe name"),
        ("idea.rs", "new.fn", 2, "not a safe name"),
        ("idea.rs", "", 2, "not a safe name"),
        ("copy.rs", "new", 2, "an exact copy of solutions/double/indented.rs"),
    ] {
        let mut submit =
            repository.create_command(&format!("submit {file} --puzzle double --name"));
        let output = submit.arg(name).assert().code(status).get_output().clone();
        let output = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_contains(&output, message);
        assert_eq!(fs::read_dir(repository.get_path("solutions/double")).unwrap().count(), 1);
        assert_eq!(repository.read_file("README.md"), readme);
    }
}

#[test]
fn entry_that_passes_only_the_default_check_is_refused() {
    let repository = TestRepository::with_generator();
    repository
        .write_file("cases/double/puzzle.toml", "default_case_count = 64")
        .write_file("a.rs", replace_text(DOUBLE, "i32", "i8"));
    let report = repository.capture_stdout("submit a.rs --puzzle double --name a", 1);
    assert_contains(&report, "pass  a.rs");
    let seed = report.split_once("thoroughly on seed ").unwrap().1.split_once('.').unwrap().0;
    assert_contains(&report, &format!("--seed {seed} --thorough"));
    assert!(!repository.get_path("solutions/double/a.rs").exists());
}
