//! Recorded passes: when they are reused, and what invalidates them.

use crate::common::{DOUBLE, TestRepository, assert_contains, replace_text};
use std::fs;
use std::process::Stdio;

const ENTRY: &str = "solutions/double/a.rs";

/// Whether `command` compiled the entry. It must if it judges it, because no program is cached.
#[track_caller]
fn is_judged_by(repository: &TestRepository, command: &str) -> bool {
    fs::remove_dir_all(repository.get_path("target/golf/programs")).unwrap();
    repository.run_script(command).success();
    repository.count_cache_files("programs") > 0
}

#[test]
fn bytes_reuses_a_pass_and_check_does_not() {
    let repository = TestRepository::new();
    repository.write_file(ENTRY, DOUBLE).run_golf("bytes").success();
    assert!(!is_judged_by(&repository, r#""$0" bytes"#));
    assert!(is_judged_by(&repository, r#""$0" check"#));
}

#[test]
fn changed_harness_or_toolchain_invalidates_a_pass() {
    let repository = TestRepository::new();
    repository.write_file(ENTRY, DOUBLE).run_golf("bytes").success();
    assert!(is_judged_by(&repository, r#"cp "$0" golf && ./golf bytes"#));

    repository.write_executable("bin/rustc", "#!/bin/sh\nPATH=${PATH#*:} exec rustc \"$@\"\n");
    assert!(is_judged_by(&repository, r#"PATH="$PWD/bin:$PATH" "$0" bytes"#));
}

#[test]
fn changed_entry_case_or_setting_invalidates_a_pass() {
    let repository = TestRepository::new();
    repository.write_file(ENTRY, DOUBLE).write_file("cases/double/puzzle.toml", "");
    for (path, text) in [
        (ENTRY, "fn main(){}"),
        ("cases/double/minus.in", "-5\n"),
        ("cases/double/minus.out", "-9\n"),
        ("cases/double/puzzle.toml", "divisions = [\"closure\"]"),
    ] {
        let original = repository.read_file(path);
        repository.run_golf("bytes").success();
        repository.write_file(path, text).run_golf("bytes").code(1);
        repository.write_file(path, original);
    }
}

#[test]
fn changed_module_of_a_puzzle_file_invalidates_a_pass() {
    let repository = TestRepository::new();
    for name in ["example.out", "minus.out"] {
        fs::remove_file(repository.get_path("cases/double").join(name)).unwrap();
    }
    let reference = replace_text(DOUBLE, "2*", "outer::inner::FACTOR*");
    repository
        .write_file("cases/double/reference.rs", format!("mod outer;{reference}"))
        .write_file("cases/double/outer.rs", "#[path = \"../factor.rs\"] pub mod inner;")
        .write_file("cases/factor.rs", "pub const FACTOR: i32 = 2;");
    repository.write_file(ENTRY, DOUBLE).run_golf("bytes").success();
    repository.write_file("cases/factor.rs", "pub const FACTOR: i32 = 3;");
    assert_contains(
        &repository.capture_stdout("bytes", 1),
        "wrong answer on cases/double/example.in",
    );
}

#[test]
fn only_the_default_check_is_recorded_and_any_failure_erases_it() {
    let repository = TestRepository::with_generator();
    repository.write_file("cases/double/puzzle.toml", "default_case_count = 20");
    let create_entry =
        |limit| replace_text(DOUBLE, ".unwrap())", &format!(".unwrap().min({limit}))"));

    repository
        .write_file("cases/double/example.in", "1")
        .write_file("cases/double/example.out", "2");
    repository.write_file(ENTRY, create_entry(10)).run_golf("check --runs 10").success();
    assert_contains(&repository.capture_stdout("bytes", 1), "wrong answer on a generated case");

    repository.write_file(ENTRY, create_entry(30)).run_golf("check").success();
    let pass_count = repository.count_cache_files("passes");
    repository.run_golf("check --runs 40").code(1);
    assert_eq!(repository.count_cache_files("passes"), pass_count - 1);
}

#[test]
#[ignore = "slow"]
fn concurrent_commands_agree() {
    let repository = TestRepository::new_without_programs();
    repository.write_file(ENTRY, DOUBLE).write_file("solutions/double/b.rs", "fn main(){}");
    let spawn_bytes =
        |_| repository.create_process("bytes").stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    for process in Vec::from_fn(4, spawn_bytes) {
        let stdout = process.unwrap().wait_with_output().unwrap().stdout;
        assert_eq!(String::from_utf8(stdout).unwrap(), repository.capture_stdout("bytes", 1));
    }
}

#[test]
fn repository_without_a_writable_cache_is_still_judged() {
    let repository = TestRepository::new_without_programs();
    repository.write_file(ENTRY, DOUBLE).write_file("target", "not a directory");
    assert_eq!(repository.capture_json("bytes", 0)[0]["rank"], 1);
}
