//! A fault in a puzzle's own files is exit 2, and never a verdict on an entry.

use crate::common::{
    DOUBLE, DOUBLE_CLOSURE, DOUBLE_GENERATOR, TestRepository, assert_contains, replace_text,
};
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

/// Adds `files` to `double`, and asserts that `command` prints only an error with every part.
#[track_caller]
fn assert_error(command: &str, files: &[(&str, &str)], expected_parts: &[&str]) {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.fn.rs", DOUBLE_CLOSURE);
    for (name, text) in files {
        repository.write_file(&format!("cases/double/{name}"), text);
    }
    let result = repository.run_golf(command).code(2).stdout("");
    let stderr = String::from_utf8_lossy(&result.get_output().stderr);
    expected_parts.iter().for_each(|part| assert_contains(&stderr, part));
}

#[test]
fn invalid_settings_name_the_file_and_the_value() {
    for (settings, cause) in [
        ("inptu = \"args\"", "inptu"),
        ("input = \"file\"", "file"),
        ("input = args", "line 1"),
        ("ascii = \"no\"", "ascii"),
        ("divisions = [\"script\"]", "script"),
        ("divisions = []", "`divisions` is empty"),
        ("default_case_count = 0", "case count is 0"),
    ] {
        assert_error("bytes", &[("puzzle.toml", settings)], &["cases/double/puzzle.toml", cause]);
    }
}

#[test]
fn misnamed_or_unusable_puzzle_file_is_an_error() {
    for (name, remedy) in [
        ("generater.rs", "rename it to cases/double/generator.rs"),
        ("Checker.rs", "rename it to cases/double/checker.rs"),
        ("validator.rs.txt", "rename it to cases/double/validator.rs"),
        ("puzzles.toml", "rename it to cases/double/puzzle.toml"),
        ("generator.rs", "requires a reference.rs"),
    ] {
        assert_error("bytes", &[(name, "")], &[&format!("cases/double/{name}"), remedy]);
    }
}

#[test]
fn rust_file_that_no_module_declares_is_reported() {
    let repository = TestRepository::new();
    repository.write_file("cases/double/tables.rs", "").write_file("cases/double/wrong/a.rs", "");
    assert_eq!(
        repository.capture_stderr("check", 0),
        "note: skipped cases/double/tables.rs: it is not a puzzle file, and no `mod` declares it\n"
    );
}

#[test]
fn puzzle_file_that_does_not_compile_is_named() {
    let type_error = "const _: u8 = \"\";";
    let generator = format!("mod tables; {DOUBLE_GENERATOR}");
    let driver = format!("{type_error} fn main() {{ include!(\"entry.rs\")(\"1\"); }}");
    for (name, files) in [
        ("reference.rs", &[("reference.rs", type_error)][..]),
        (
            "tables.rs",
            &[("reference.rs", DOUBLE), ("generator.rs", &generator), ("tables.rs", type_error)],
        ),
        ("validator.rs", &[("validator.rs", "pub fn normalize() {}")]),
        ("checker.rs", &[("checker.rs", "pub fn check_output(_: &str) -> bool { true }")]),
        ("driver.rs", &[("driver.rs", &driver)]),
    ] {
        assert_error("bytes", files, &[&format!("cases/double/{name} does not compile; correct")]);
    }
}

#[test]
fn driver_that_omits_the_entry_passes_nothing() {
    assert_error(
        "bytes",
        &[("driver.rs", DOUBLE)],
        &["cases/double/driver.rs never calls the entry"],
    );
}

#[test]
fn panic_in_the_driver_is_an_error_and_one_in_the_entry_is_not() {
    let driver = "fn main() {
        let closure = include!(\"entry.rs\");
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        print!(\"{}\", closure(input.trim().parse::<u32>().unwrap()));
    }";
    let repository = TestRepository::new();
    repository.write_file("cases/double/driver.rs", driver);
    repository.write_file("solutions/double/a.fn.rs", "|n:u32|2*n+1/(n-1)");
    let error = r#"cases/double/driver.rs panicked on the input "-4\n""#;
    assert_contains(&repository.capture_stderr("check", 2), error);
    repository.write_file("cases/double/example.in", "1");
    for name in ["minus.in", "minus.out"] {
        std::fs::remove_file(repository.get_path("cases/double").join(name)).unwrap();
    }
    assert_contains(&repository.capture_stdout("check", 1), "--> solutions/double/a.fn.rs:1:12");
}

#[test]
fn entry_that_does_not_fit_the_driver_is_the_entrys_failure() {
    let repository = TestRepository::with_sample_puzzle("run-lengths");
    for source in ["|s:&str|s.len()", "|_|missing"] {
        repository.write_file("solutions/run-lengths/a.fn.rs", source);
        assert_contains(&repository.capture_stdout("check", 1), "it does not compile");
    }
}

/// Each function has a fault on one input, so one compilation serves every assertion.
#[test]
fn puzzle_file_that_fails_at_run_time_is_named_with_the_input() {
    let reference = replace_text(DOUBLE, "i32>()", "i32>().inspect(|&n|assert!(n!=-1,\"fault\"))");
    let generator = "pub fn generate_input(index: usize, rng: &mut crate::Rng) -> String {
        println!(\"debugging output\");
        let value = rng.u64(..);
        let is_seed = |seed| index == 5 && crate::Rng::for_case(seed, index).u64(..) == value;
        assert!(!is_seed(2), \"fault\");
        if is_seed(3) { \"five\".to_owned() } else { index.to_string() }
    }";
    let validator = "pub fn normalize_input(text: &str) -> Result<String, String> {
        assert!(text != \"-2\\n\", \"fault\");
        text.trim().parse::<i32>().map(|n| format!(\"{n}\\n\")).or(Err(\"not a number\".into()))
    }";
    let checker = "pub fn check_output(_: &str, _: &str, _: &str) -> Result<(), String> { panic!(\"fault\") }";
    let repository = TestRepository::new();
    repository
        .write_file("cases/double/reference.rs", reference)
        .write_file("cases/double/generator.rs", generator)
        .write_file("cases/double/validator.rs", validator)
        .write_file("cases/double/checker.rs", checker)
        .write_file("cases/double/puzzle.toml", "default_case_count = 10")
        .write_file("solutions/double/a.rs", replace_text(DOUBLE, "i32", "i8"));
    repository.run_golf("check").success();

    for (input, seed, error) in [
        ("-1", 1, r#"cases/double/reference.rs panicked on the input "-1\n"; correct that file"#),
        ("-2", 1, r#"cases/double/validator.rs panicked on the input "-2\n"; correct that file"#),
        ("64", 1, r#"cases/double/checker.rs panicked on the input "64\n" with the output "-128""#),
        ("1", 2, "cases/double/generator.rs panicked on index 5 with seed 2; correct that file"),
    ] {
        repository.write_file("cases/double/x.in", input);
        let result = repository.run_golf(&format!("check --seed {seed}"));
        result.code(2).stdout("").stderr(contains(error).and(contains("fault")));
    }
    assert_contains(
        &repository.capture_stderr("check --seed 3", 2),
        r#"generator.rs returned "five\n" on index 5 with seed 3, which validator.rs rejects: not a number"#,
    );
}

#[test]
fn interactor_that_panics_is_named_with_the_index() {
    let repository = TestRepository::new();
    let interactor = "use crate::{Entry, Rng};
        pub fn interact(_: &mut Entry, index: usize, _: &mut Rng) -> Result<String, String> {
            assert!(index != 3);
            Ok(String::new())
        }";
    repository
        .write_file("cases/game/interactor.rs", interactor)
        .write_file("solutions/game/a.rs", "fn main(){}");
    let error = repository.capture_stderr("check game", 2);
    assert_contains(&error, "cases/game/interactor.rs panicked on index 3 with seed 1");
}
